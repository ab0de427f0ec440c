//! Meshes a world's chunks in the background, on all cores, those nearest to the eye first.

use std::{
    cmp::Reverse,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{Receiver, sync_channel},
    },
    thread,
};

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{mesh::ChunkMesh, view::sort_key};
use crate::{
    stamp::Stamp,
    world::{ChunkKey, World},
};

/// How many meshes may wait for their upload, so that a large world is never in memory twice.
const MOST_UNTAKEN: usize = 128;
/// How far the eye moves before the queue is put in order again.
const STRIDE: f64 = 48.0;

/// Its threads end when it is dropped.
pub struct Rings {
    /// A copy, which edits leave alone.
    world: Arc<World>,
    /// The nearest is last.
    queue: Arc<Mutex<Vec<ChunkKey>>>,
    centre: DVec3,
    /// Those that are yet to be taken, each with the stamp that it had when the work began.
    promised: FxHashMap<ChunkKey, Stamp>,
    meshes: Receiver<(ChunkKey, ChunkMesh)>,
}

impl Rings {
    pub fn start(world: &World, chunks: Vec<ChunkKey>, eye: DVec3, has_buried: bool) -> Self {
        let (sender, meshes) = sync_channel(MOST_UNTAKEN);
        let promised = chunks.iter().map(|key| (*key, world.chunks()[key].stamp())).collect();
        let (world, queue) = (Arc::new(world.clone()), Arc::new(Mutex::new(chunks)));
        let mut rings = Self { world, queue, centre: DVec3::INFINITY, promised, meshes };
        rings.follow(eye);
        // On the shared pool, an edit would queue behind the whole world.
        for _ in 0..rayon::current_num_threads() {
            let (world, queue, sender) = (rings.world.clone(), rings.queue.clone(), sender.clone());
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
            thread::spawn(move || {
                std::iter::from_fn(next)
                    .all(|key| sender.send((key, ChunkMesh::new(&world, &world.chunks()[&key], has_buried))).is_ok())
            });
        }
        rings
    }

    pub fn follow(&mut self, eye: DVec3) {
        if self.centre.distance(eye) > STRIDE {
            self.centre = eye;
            let distance = |key: &ChunkKey| sort_key(self.world.chunks()[key].bounds().distance_squared(eye));
            self.queue.lock().unwrap_or_else(PoisonError::into_inner).sort_by_cached_key(|key| Reverse(distance(key)));
        }
    }

    /// Whether a mesh of the chunk with this stamp is still to come.
    pub fn promises(&self, key: &ChunkKey, stamp: Stamp) -> bool {
        self.promised.get(key) == Some(&stamp)
    }

    /// With the stamp of the chunk that the mesh was made of.
    pub fn take(&mut self) -> Option<(ChunkKey, Stamp, ChunkMesh)> {
        let (key, mesh) = self.meshes.try_recv().ok()?;
        Some((key, self.promised.remove(&key)?, mesh))
    }
}
