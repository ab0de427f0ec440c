//! The lighting of one region as a piece of work, and the threads that do it in the background.

use std::{
    sync::{
        Arc, Condvar, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use super::{
    bake::{Quality, bake_charts, bake_props, size_for_props},
    cache::LightCache,
    detail::{COARSEST_LEVEL, texel_width},
    digest,
    lightmap::Lightmap,
    packing::ChartPacking,
    region::{LightRegion, Receivers},
    scene::{Influence, LightScene},
};

/// With more lamps than this on a region, its texels grow, which bounds the work for any number of them.
const MOST_LAMPS: usize = 256;

/// A region's light, and what it was computed from.
#[derive(Clone)]
pub struct BakedLight {
    pub lightmap: Arc<Lightmap>,
    pub(super) level: u8,
    /// Of all that it depends on. A draft has none.
    pub(super) key: Option<u64>,
    /// Of all that its direct light depends on.
    pub(super) direct_key: u64,
    pub(super) direct: Influence,
    pub(super) whole: Influence,
}

impl BakedLight {
    pub fn is_draft(&self) -> bool {
        self.key.is_none()
    }
}

pub struct BakeJob {
    pub region: Arc<LightRegion>,
    pub scene: Arc<LightScene>,
    pub cache: Option<Arc<LightCache>>,
    pub level: u8,
    pub is_draft: bool,
    /// What the region has now. It is kept if nothing that it depends on has changed.
    pub old: Option<BakedLight>,
    pub is_taken: AtomicBool,
    pub is_cancelled: AtomicBool,
    /// `None` if it was cancelled.
    pub result: OnceLock<Option<BakedLight>>,
}

impl BakeJob {
    /// Does it, or waits for the thread that is doing it.
    pub fn finish(&self) {
        self.is_taken.store(true, Ordering::Relaxed);
        self.result.get_or_init(|| self.run());
    }

    fn run(&self) -> Option<BakedLight> {
        let (scene, region) = (&*self.scene, &*self.region);
        let is_cancelled = || self.is_cancelled.load(Ordering::Relaxed);
        if is_cancelled() {
            return None;
        }
        let lamps = scene.lamps.reaching(region.bounds.min.as_vec3(), region.bounds.max.as_vec3()).count()
            + scene.lamps.suns.len();
        let crowding = (lamps / MOST_LAMPS).checked_ilog(4).map_or(0, |log| log as u8 + 1);
        let level = (self.level + crowding).min(COARSEST_LEVEL);
        let texel = texel_width(scene.settings.texel, level);
        // Samples lie up to a texel beyond the charts, and indirect light is gathered up to four further.
        let direct = scene.direct_influence(region.bounds.grown(1.0));
        let whole = scene.whole_influence(region.bounds.grown(7.0 * f64::from(texel)));
        let direct_key = scene.digest(&direct).0;

        let (mut key, mut quality) = (None, Quality::DRAFT);
        if self.is_draft {
            if let Some(old) = self.old.as_ref().filter(|old| old.direct_key == direct_key) {
                return Some(old.clone());
            }
        } else {
            let (digest, has_indirect_light) = scene.digest(&whole);
            key = Some(digest::of(&[region.digest, level.into()], digest));
            quality = if region.is_props { Quality::PROP } else { Quality::of_level(level) };
            quality.gather_rays *= usize::from(has_indirect_light);
        }
        let unchanged = self.old.as_ref().filter(|old| key.is_some() && old.key == key);
        let lightmap = match unchanged {
            Some(old) => old.lightmap.clone(),
            None => Arc::new(self.load_or_bake(key, texel, quality, &is_cancelled)?),
        };
        Some(BakedLight { lightmap, level: self.level, key, direct_key, direct, whole })
    }

    fn load_or_bake(
        &self,
        key: Option<u64>,
        texel: f32,
        quality: Quality,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Lightmap> {
        let cached = |size, bake: &dyn Fn() -> Option<Lightmap>| {
            let Some((cache, key)) = self.cache.as_ref().zip(key) else { return bake() };
            cache.load(key, size).or_else(|| bake().inspect(|lightmap| cache.store(key, lightmap)))
        };
        match &*self.region.receivers() {
            Receivers::Charts(charts) => {
                let packing = ChartPacking::new(charts, texel);
                cached(packing.size, &|| bake_charts(&self.scene, charts, &packing, texel, quality, is_cancelled))
            }
            Receivers::Props(props) => cached(size_for_props(props), &|| Some(bake_props(&self.scene, props, quality))),
        }
    }
}

#[derive(Default)]
struct JobQueue {
    /// The most urgent is last. `None` ends the threads.
    jobs: Mutex<Option<Vec<Arc<BakeJob>>>>,
    has_changed: Condvar,
}

/// Its threads end when it is dropped. They leave one core to the frames.
pub struct Workers(Arc<JobQueue>);

impl Workers {
    pub fn start() -> Self {
        let queue = Arc::new(JobQueue { jobs: Mutex::new(Some(Vec::new())), has_changed: Condvar::new() });
        // On the shared pool, the meshing of an edit would queue behind the light.
        for _ in 0..rayon::current_num_threads().saturating_sub(1).max(1) {
            let queue = queue.clone();
            thread::spawn(move || {
                while let Some(job) = queue.next() {
                    if !job.is_taken.swap(true, Ordering::Relaxed) {
                        job.finish();
                    }
                }
            });
        }
        Self(queue)
    }

    /// In place of those that are still waiting, and the most urgent first.
    pub fn set_jobs(&self, jobs: impl DoubleEndedIterator<Item = Arc<BakeJob>>) {
        self.0.set(Some(jobs.rev().collect()));
    }
}

impl JobQueue {
    fn set(&self, jobs: Option<Vec<Arc<BakeJob>>>) {
        *self.jobs.lock().unwrap_or_else(PoisonError::into_inner) = jobs;
        self.has_changed.notify_all();
    }

    fn next(&self) -> Option<Arc<BakeJob>> {
        let jobs = self.jobs.lock().unwrap_or_else(PoisonError::into_inner);
        let jobs = self.has_changed.wait_while(jobs, |jobs| jobs.as_ref().is_some_and(Vec::is_empty));
        jobs.unwrap_or_else(PoisonError::into_inner).as_mut()?.pop()
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.set(None);
    }
}
