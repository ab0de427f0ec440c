//! Keeps the light in step with the world and the view, by giving the regions that need it their jobs.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use slab::Slab;

use super::{
    cache::LightCache,
    detail::Viewer,
    entry::{LightDamage, RegionEntry},
    jobs::{BakedLight, Workers},
    plan::LightPlan,
    rays::Occluders,
    region::LightRegion,
    scene::LightScene,
};
use crate::{
    diagnostics::profiler,
    geometry::{Aabb, SpatialIndex},
    profile_count, profile_scope,
    stamp::Stamp,
    world::{Light, World},
};

/// No frame shows a surface this near to the eye without its direct light.
const SURROUNDINGS: f64 = 80.0;
/// What is not in the plan is dropped when it has been out of sight for this many frames.
const KEPT_FRAMES: u64 = 120;
/// While a world streams in, the plan is made anew once in this many frames.
const PLAN_FRAMES: u64 = 8;
const QUEUED_JOBS: usize = 192;

pub type RegionId = usize;

/// How much light a frame waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightWait {
    /// Direct light around the eye. The rest comes in later frames.
    Draft,
    /// The final light of all that is in view, as shots and benchmarks need.
    Final,
}

/// In regions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LightProgress {
    pub left: usize,
    pub total: usize,
    /// What has been computed is still fading in.
    pub is_settling: bool,
}

impl LightProgress {
    /// Whether later frames of the same view would show the same light.
    pub fn is_final(&self) -> bool {
        self.left == 0 && !self.is_settling
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Draft,
    InView,
    OutOfSight,
}

pub struct Lighting {
    scene: Arc<LightScene>,
    world: Stamp,
    lights: Vec<Light>,
    cache: Option<Arc<LightCache>>,
    entries: Slab<RegionEntry>,
    index: SpatialIndex,
    /// How many regions have gone into the index since it was built.
    inserted: usize,
    /// Lit regions that were removed since the last frame, by digest. A new mesh often has the same ones.
    removed: FxHashMap<u64, RegionEntry>,
    plan: LightPlan,
    /// Regions have come or gone since the plan was made.
    is_plan_stale: bool,
    /// The frame in which it was made.
    planned_in: u64,
    frame: u64,
    visible: Vec<RegionId>,
    /// The regions that have light or a job, and perhaps some others. Its order is of no account.
    active: Vec<RegionId>,
    /// The regions whose light is not final, each with its distance.
    unfinished: Vec<(Urgency, u32, RegionId)>,
    /// Something has happened that the jobs do not yet follow.
    are_jobs_stale: bool,
    changed: Vec<RegionId>,
    workers: Option<Workers>,
}

impl Lighting {
    pub fn new(world: &Arc<World>, cache: Option<Arc<LightCache>>) -> Self {
        Self {
            scene: Arc::new(LightScene::new(world, Arc::new(Occluders::new(world)))),
            world: world.stamp(),
            lights: world.entity_lists().lights.clone(),
            cache,
            entries: Slab::new(),
            index: SpatialIndex::default(),
            inserted: 0,
            removed: FxHashMap::default(),
            plan: LightPlan::default(),
            is_plan_stale: true,
            planned_in: 0,
            frame: 0,
            visible: Vec::new(),
            active: Vec::new(),
            unfinished: Vec::new(),
            are_jobs_stale: true,
            changed: Vec::new(),
            workers: None,
        }
    }

    pub(super) fn scene(&self) -> &Arc<LightScene> {
        &self.scene
    }

    /// Notes what has changed in the world. It comes before the regions of the change are removed and added.
    pub fn follow(&mut self, world: &World) {
        if std::mem::replace(&mut self.world, world.stamp()) == world.stamp() {
            return;
        }
        profile_scope!("light.follow");
        let (occluders, geometry) = match self.scene.occluders.after_edit(world) {
            Some((occluders, damage)) => (Arc::new(occluders), damage),
            None => (self.scene.occluders.clone(), Vec::new()),
        };
        let scene = LightScene::new(world, occluders);
        let lights = &world.entity_lists().lights;
        let lamps: Vec<Aabb> =
            changed_lights(&self.lights, lights).map(|light| light.reach().unwrap_or(Aabb::EVERYWHERE)).collect();
        let is_everywhere = scene.global_digest() != self.scene.global_digest();
        if !is_everywhere && lamps.is_empty() && Arc::ptr_eq(&scene.occluders, &self.scene.occluders) {
            return;
        }
        let damage = LightDamage::new(is_everywhere, geometry, lamps);
        self.lights.clone_from(lights);
        self.scene = Arc::new(scene);
        for id in &self.active {
            self.entries.get_mut(*id).into_iter().for_each(|entry| entry.take_damage(&damage));
        }
        self.is_plan_stale |= is_everywhere;
        self.are_jobs_stale = true;
    }

    pub fn add(&mut self, region: LightRegion) -> RegionId {
        let bounds = region.bounds;
        let twin = self.removed.remove(&region.digest);
        let id = self.entries.insert(RegionEntry::new(region, twin, !self.removed.is_empty()));
        if self.entries[id].is_active() {
            self.active.push(id);
            self.changed.push(id);
        }
        self.index.set(id, Some(bounds));
        self.inserted += 1;
        self.is_plan_stale = true;
        id
    }

    pub fn remove(&mut self, id: RegionId) {
        let mut entry = self.entries.remove(id);
        entry.cancel();
        self.index.set(id, None);
        self.is_plan_stale = true;
        self.are_jobs_stale = true;
        if entry.light.is_some() {
            self.removed.insert(entry.region.digest, entry);
        }
    }

    /// Call it once for each picture. `may_see` must pass every box around one that it passes.
    pub fn update(&mut self, pane: usize, viewer: Viewer, may_see: impl Fn(&Aabb) -> bool, wait: LightWait) {
        profile_scope!("light.schedule");
        self.frame += 1;
        self.removed.clear();
        let has_moved = self.plan.look_from(pane, viewer, self.frame);
        let may_wait = wait == LightWait::Draft && self.frame > 1 && self.frame < self.planned_in + PLAN_FRAMES;
        if has_moved || self.is_plan_stale && !may_wait {
            self.make_plan();
        }
        self.visible.clear();
        self.visible.extend(self.index.matching(may_see));
        for id in &self.visible {
            self.entries[*id].last_seen = self.frame;
        }
        match wait {
            LightWait::Final => self.finish_visible(),
            LightWait::Draft => {
                self.collect();
                self.draft_surroundings();
                self.queue_jobs();
            }
        }
        if self.frame.is_multiple_of(KEPT_FRAMES / 4) {
            self.drop_unseen();
        }
        profile_count!("light.regions", self.visible.len());
        profile_count!("light.waiting", self.unfinished.len());
    }

    fn make_plan(&mut self) {
        // A hierarchy that has grown region by region is lopsided.
        if self.inserted > self.entries.len() / 2 {
            self.index = SpatialIndex::new(self.entries.iter().map(|(id, entry)| (id, entry.region.bounds)));
            self.inserted = 0;
        }
        for id in self.plan.regions() {
            self.entries.get_mut(id).into_iter().for_each(|entry| entry.is_planned = false);
        }
        let entries = &self.entries;
        self.plan.make(&self.index, |id| &entries[id].region, self.scene.settings.texel);
        self.plan.regions().for_each(|id| self.entries[id].is_planned = true);
        self.is_plan_stale = false;
        self.planned_in = self.frame;
        self.are_jobs_stale = true;
    }

    fn level(&self, id: RegionId) -> u8 {
        self.plan.level(&self.entries[id].region, self.scene.settings.texel)
    }

    /// During play, light may stay a level finer than is needed, so that walking to and fro computes nothing.
    fn is_good_enough(&self, id: RegionId) -> bool {
        self.entries[id].final_level().is_some_and(|level| (level..=level + 1).contains(&self.level(id)))
    }

    fn start_job(&mut self, id: RegionId, is_draft: bool) {
        let level = self.level(id);
        let entry = &mut self.entries[id];
        self.active.extend((!entry.is_active()).then_some(id));
        entry.start_job(&self.scene, &self.cache, level, is_draft);
    }

    fn finish_visible(&mut self) {
        let is_wanted = |id: &RegionId| self.entries[*id].final_level() != Some(self.level(*id));
        let wanted: Vec<RegionId> = self.visible.iter().copied().filter(is_wanted).collect();
        self.unfinished.clear();
        self.are_jobs_stale = true;
        if !wanted.is_empty() {
            let waited = profiler::untimed(|| self.finish_now(&wanted, false));
            profile_count!("light.waitedMs", waited.as_millis() as usize);
        }
    }

    fn draft_surroundings(&mut self) {
        let is_wanted = |id: &RegionId| {
            let entry = &self.entries[*id];
            entry.light.is_none() && (entry.is_replacement || self.plan.distance_to(&entry.region) <= SURROUNDINGS)
        };
        let wanted: Vec<RegionId> = self.visible.iter().copied().filter(is_wanted).collect();
        if !wanted.is_empty() {
            profile_scope!("light.draft");
            self.finish_now(&wanted, true);
        }
    }

    /// On all cores.
    fn finish_now(&mut self, ids: &[RegionId], is_draft: bool) {
        ids.iter().for_each(|id| self.start_job(*id, is_draft));
        let jobs = ids.iter().filter_map(|id| self.entries[*id].job.as_ref());
        jobs.par_bridge().for_each(|job| job.finish());
        ids.iter().for_each(|id| self.collect_one(*id));
    }

    fn collect(&mut self) {
        if !self.unfinished.is_empty() {
            (0..self.active.len()).for_each(|at| self.collect_one(self.active[at]));
        }
    }

    fn collect_one(&mut self, id: RegionId) {
        if self.entries.get_mut(id).is_some_and(RegionEntry::collect) {
            profile_count!("light.computed");
            self.entries[id].is_replacement = false;
            self.changed.push(id);
            self.are_jobs_stale = true;
        }
    }

    fn queue_jobs(&mut self) {
        // A region that comes back into view may still have a job, which left the queue when it went.
        let is_idle = self.unfinished.is_empty();
        let is_neglected = |id: &RegionId| (is_idle || self.entries[*id].job.is_none()) && !self.is_good_enough(*id);
        if !self.are_jobs_stale && !self.visible.iter().any(is_neglected) {
            return;
        }
        self.are_jobs_stale = false;
        let mut unfinished = std::mem::take(&mut self.unfinished);
        unfinished.clear();
        let is_recent = |entry: &RegionEntry| entry.last_seen + self.plan.pane_count() as u64 > self.frame;
        let planned =
            self.plan.regions().filter(|id| self.entries.get(*id).is_some_and(|entry| entry.last_seen != self.frame));
        for id in self.visible.iter().copied().chain(planned).filter(|id| !self.is_good_enough(*id)) {
            let entry = &self.entries[id];
            let urgency = match &entry.job {
                _ if !is_recent(entry) => Urgency::OutOfSight,
                Some(job) if job.is_draft => Urgency::Draft,
                None if entry.needs_draft() => Urgency::Draft,
                _ => Urgency::InView,
            };
            unfinished.push((urgency, self.plan.distance_to(&entry.region) as u32, id));
        }
        let first = if unfinished.len() > QUEUED_JOBS {
            unfinished.select_nth_unstable(QUEUED_JOBS).0
        } else {
            &mut unfinished[..]
        };
        first.sort_unstable();
        for (urgency, _, id) in &*first {
            if self.entries[*id].job.is_none() {
                self.start_job(*id, *urgency == Urgency::Draft);
            }
        }
        // The first frame also compiles shaders, and is not to share the processor while a player waits for it.
        self.are_jobs_stale |= self.frame == 1;
        if !first.is_empty() && self.frame > 1 {
            let jobs = first.iter().filter_map(|(.., id)| self.entries[*id].job.clone());
            self.workers.get_or_insert_with(Workers::start).set_jobs(jobs);
        }
        self.unfinished = unfinished;
    }

    /// Drops the light of regions that are not in the plan, and have been out of sight for long.
    fn drop_unseen(&mut self) {
        self.active.sort_unstable();
        self.active.dedup();
        self.active.retain(|id| {
            let Some(entry) = self.entries.get_mut(*id).filter(|entry| entry.is_active()) else { return false };
            let is_kept = entry.is_planned || entry.last_seen + KEPT_FRAMES >= self.frame;
            if !is_kept {
                entry.drop_light();
                self.changed.push(*id);
            }
            is_kept
        });
    }

    /// Those that the last update found in view.
    pub fn visible(&self) -> &[RegionId] {
        &self.visible
    }

    /// A region whose lightmap may have changed since it was last returned. It may have been removed since.
    pub fn next_changed(&mut self) -> Option<RegionId> {
        self.changed.pop()
    }

    pub fn region(&self, id: RegionId) -> Option<&LightRegion> {
        self.entries.get(id).map(|entry| &*entry.region)
    }

    pub fn light(&self, id: RegionId) -> Option<&BakedLight> {
        self.entries.get(id)?.light.as_ref()
    }

    pub fn progress(&self) -> LightProgress {
        let left = self.unfinished.len() + usize::from(self.is_plan_stale && self.frame > 0);
        LightProgress { left, total: self.plan.regions().len().max(left), is_settling: false }
    }
}

impl Drop for Lighting {
    fn drop(&mut self) {
        self.entries.iter_mut().for_each(|(_, entry)| entry.cancel());
    }
}

/// Those of each list that lie between the start and the end which the two share.
fn changed_lights<'a>(old: &'a [Light], new: &'a [Light]) -> impl Iterator<Item = &'a Light> {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    // Two lamps that are dragged together leave those between them as they were.
    let is_kept = move |at: usize| old.len() == new.len() && old[at] == new[at];
    [old, new]
        .into_iter()
        .flat_map(move |lights| lights.iter().enumerate().filter(move |(at, _)| !is_kept(*at)))
        .map(|(_, light)| light)
}
