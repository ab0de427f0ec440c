//! One region's light, and the work that it still needs.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use super::{
    cache::LightCache,
    detail::COARSEST_LEVEL,
    jobs::{BakeJob, BakedLight},
    region::LightRegion,
    scene::LightScene,
};
use crate::geometry::Aabb;

/// Where an edit has changed what light is computed from.
#[derive(Default)]
pub struct LightDamage {
    pub is_everywhere: bool,
    /// Around occluders that came or went.
    pub geometry: Vec<Aabb>,
    /// Around all that lamps which came or went can reach.
    pub lamps: Vec<Aabb>,
}

pub struct RegionEntry {
    pub region: Arc<LightRegion>,
    pub light: Option<BakedLight>,
    /// Something that its light may depend on has changed since its last final job began.
    is_stale: bool,
    /// Its direct light may have changed since its last job began.
    needs_draft: bool,
    /// It takes the place of a surface that was lit, which must not go dark meanwhile.
    pub is_replacement: bool,
    pub is_planned: bool,
    pub last_seen: u64,
    pub job: Option<Arc<BakeJob>>,
}

impl RegionEntry {
    /// `twin` is a region of the same shape that has just been removed.
    pub fn new(region: LightRegion, twin: Option<Self>, is_replacement: bool) -> Self {
        let region = Arc::new(region);
        match twin {
            Some(twin) => Self { region, ..twin },
            None => Self {
                region,
                light: None,
                is_stale: true,
                needs_draft: true,
                is_replacement,
                is_planned: false,
                last_seen: 0,
                job: None,
            },
        }
    }

    pub fn is_active(&self) -> bool {
        self.light.is_some() || self.job.is_some()
    }

    pub fn take_damage(&mut self, damage: &LightDamage) {
        // A draft that has begun goes on, or nothing would show for as long as a drag lasts.
        if self.job.as_ref().is_some_and(|job| job.is_draft && job.is_taken.load(Ordering::Relaxed)) {
            self.needs_draft = true;
        } else {
            self.cancel();
        }
        if let Some(light) = &self.light {
            let [whole, direct] = [&light.whole, &light.direct].map(|influence| {
                damage.is_everywhere
                    || damage.lamps.iter().any(|reach| reach.touches(&influence.receivers))
                    || damage.geometry.iter().any(|bounds| influence.touches(bounds))
            });
            self.is_stale |= whole;
            self.needs_draft |= direct;
        }
    }

    pub fn cancel(&mut self) {
        if let Some(job) = self.job.take() {
            job.is_cancelled.store(true, Ordering::Relaxed);
            self.is_stale = true;
            self.needs_draft |= job.is_draft || self.light.is_none();
        }
    }

    pub fn drop_light(&mut self) {
        self.cancel();
        self.light = None;
        self.is_stale = true;
        self.needs_draft = true;
    }

    /// Whether it has its final light, at one of these levels.
    pub fn is_final(&self, levels: std::ops::RangeInclusive<u8>) -> bool {
        !self.is_stale && self.job.is_none() && self.light.as_ref().is_some_and(|light| levels.contains(&light.level))
    }

    pub fn needs_draft(&self) -> bool {
        self.needs_draft
    }

    /// Gives it a job in place of any other. `level` is that of its final light.
    pub fn start_job(&mut self, scene: &Arc<LightScene>, cache: &Option<Arc<LightCache>>, level: u8, is_draft: bool) {
        const FINEST_DRAFT: u8 = 2;
        self.cancel();
        self.is_stale = is_draft;
        self.needs_draft = false;
        self.job = Some(Arc::new(BakeJob {
            region: self.region.clone(),
            scene: scene.clone(),
            cache: cache.clone(),
            level: if is_draft { (level + 1).clamp(FINEST_DRAFT, COARSEST_LEVEL) } else { level },
            is_draft,
            old: self.light.clone(),
            is_taken: AtomicBool::new(false),
            is_cancelled: AtomicBool::new(false),
            result: OnceLock::new(),
        }));
    }

    /// Takes the result of its job, and says whether there was one.
    pub fn collect(&mut self) -> bool {
        let Some(job) = self.job.take_if(|job| job.result.get().is_some()) else { return false };
        self.light = job.result.get().cloned().flatten();
        true
    }
}
