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
    scene::{Influence, LightScene},
};
use crate::geometry::Aabb;

/// Where an edit has changed what light is computed from.
pub struct LightDamage {
    is_everywhere: bool,
    /// Around occluders that came or went.
    geometry: Vec<Aabb>,
    around_geometry: Aabb,
    /// Around all that lamps which came or went can reach.
    lamps: Vec<Aabb>,
}

impl LightDamage {
    pub fn new(is_everywhere: bool, geometry: Vec<Aabb>, lamps: Vec<Aabb>) -> Self {
        let around_geometry = Aabb::enclosing(geometry.iter().copied());
        Self { is_everywhere, geometry: fewer(geometry), around_geometry, lamps: fewer(lamps) }
    }

    fn reaches(&self, influence: &Influence) -> bool {
        let is_near_geometry = || !self.geometry.is_empty() && influence.touches(&self.around_geometry);
        self.is_everywhere
            || self.lamps.iter().any(|reach| reach.touches(&influence.receivers))
            || is_near_geometry() && self.geometry.iter().any(|bounds| influence.touches(bounds))
    }
}

/// Many boxes become one, so that the cost of an edit is not theirs times the regions'.
fn fewer(boxes: Vec<Aabb>) -> Vec<Aabb> {
    const MOST: usize = 64;
    if boxes.len() > MOST { vec![Aabb::enclosing(boxes)] } else { boxes }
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
            // The whole influence holds the direct one.
            if damage.reaches(&light.whole) {
                self.is_stale = true;
                self.needs_draft |= damage.reaches(&light.direct);
            }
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

    /// The level of its light, if that is final.
    pub fn final_level(&self) -> Option<u8> {
        self.light.as_ref().filter(|_| !self.is_stale && self.job.is_none()).map(|light| light.level)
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
