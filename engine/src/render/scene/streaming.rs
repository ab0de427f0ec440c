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

use super::meshed_chunk::MeshedChunk;
use crate::{
    render::view::sort_key,
    stamp::Stamp,
    world::{ChunkKey, World},
};

/// How many meshes may wait for their upload, so that a large world is never in memory twice.
const MOST_UNTAKEN: usize = 128;
/// How far the eye moves before the queue is put in order again.
const STRIDE: f64 = 48.0;

pub struct StreamedChunk {
    pub key: ChunkKey,
    /// Of the chunk that the mesh was made of.
    pub stamp: Stamp,
    pub mesh: MeshedChunk,
}

/// Its threads end when it is dropped.
pub struct ChunkStreamer {
    /// A copy, which edits leave alone.
    world: Arc<World>,
    /// The nearest is last.
    queue: Arc<Mutex<Vec<ChunkKey>>>,
    centre: DVec3,
    /// Those that are yet to be taken, each with the stamp that it had when the work began.
    promised: FxHashMap<ChunkKey, Stamp>,
    meshes: Receiver<(ChunkKey, MeshedChunk)>,
}

impl ChunkStreamer {
    pub fn start(world: &World, chunks: Vec<ChunkKey>, eye: DVec3, has_buried: bool) -> Self {
        let (sender, meshes) = sync_channel(MOST_UNTAKEN);
        let promised = chunks.iter().map(|key| (*key, world.chunks()[key].stamp())).collect();
        let mut streamer = Self {
            world: Arc::new(world.clone()),
            queue: Arc::new(Mutex::new(chunks)),
            centre: DVec3::INFINITY,
            promised,
            meshes,
        };
        streamer.follow(eye);
        // On the shared pool, an edit would queue behind the whole world.
        for _ in 0..rayon::current_num_threads() {
            let world = streamer.world.clone();
            let queue = streamer.queue.clone();
            let sender = sender.clone();
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
            thread::spawn(move || {
                while let Some(key) = next() {
                    let mesh = MeshedChunk::new(&world, key, has_buried);
                    if sender.send((key, mesh)).is_err() {
                        break;
                    }
                }
            });
        }
        streamer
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

    pub fn take(&mut self) -> Option<StreamedChunk> {
        let (key, mesh) = self.meshes.try_recv().ok()?;
        Some(StreamedChunk { key, stamp: self.promised.remove(&key)?, mesh })
    }
}
