//! The world's chunks, meshed and stored, kept in step with it by their stamps.
//!
//! Throughout, `damage` gets the places where faces have come or gone.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use glam::DVec3;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    meshed_chunk::MeshedChunk,
    stored_chunk::StoredChunk,
    streaming::{ChunkStreamer, StreamedChunk},
};
use crate::{
    geometry::{Aabb, SpatialIndex},
    profile_count,
    render::{
        error::RenderError,
        resources::{store::GpuStore, vertex::Vertex},
    },
    stamp::Stamp,
    world::{Brush, Chunk, ChunkKey, World},
};

/// No frame is drawn without the chunks this near to the eye.
const SURROUNDINGS: f64 = 80.0;
/// Meshing this many corners is too quick to be worth doing in the background.
const FEW_CORNERS: usize = 200_000;
/// Chunks are meshed this many to a thread at a time, so that a large world is never in memory twice.
const CHUNKS_A_THREAD: usize = 32;
/// A frame may spend a quarter of its time on uploads, within these bounds.
const LEAST_UPLOAD_TIME: Duration = Duration::from_millis(2);
const MOST_UPLOAD_TIME: Duration = Duration::from_millis(16);

/// What a frame asks of the chunks.
#[derive(Clone, Copy)]
pub struct ChunkRequest {
    /// If it is given, those far from it may come later.
    pub eye: Option<DVec3>,
    /// Where it needs buried faces.
    pub buried: Aabb,
}

struct Streaming {
    streamer: ChunkStreamer,
    /// When the last frame began its uploads.
    last_upload: Instant,
    /// Room for all that is to come is made in the second frame, to keep the first one quick.
    has_room: bool,
}

/// Of all that has been meshed, to guess the size of the rest.
#[derive(Default)]
struct MeshTotals {
    corners: usize,
    vertices: usize,
}

pub struct Chunks {
    pub stored: IndexMap<ChunkKey, StoredChunk, FxBuildHasher>,
    /// Over their bounds with the cull margin, by their place in `stored`.
    pub index: SpatialIndex,
    /// How many have gone into the index since it was built.
    added: usize,
    pub brush_count: usize,
    /// Changes with `stored`.
    pub stamp: Stamp,
    /// Those that have no mesh, or an old one that is drawn until the new one comes.
    waiting: FxHashSet<ChunkKey>,
    streaming: Option<Streaming>,
    /// Players hardly ever see buried faces, so a large world's meshes lack them until a view needs them.
    has_buried: bool,
    /// Those that have them all the same, because the eye has been inside a brush there.
    opened: FxHashSet<ChunkKey>,
    meshed: MeshTotals,
    /// A large world as it was opened. Few of its chunks are ever lit, so their charts are made again from this.
    large_world: Option<Arc<World>>,
}

impl Chunks {
    pub fn new(world: Arc<World>) -> Self {
        let is_large = world.chunks().values().map(Chunk::corners).sum::<usize>() > 2 * FEW_CORNERS;
        Self {
            stored: IndexMap::default(),
            index: SpatialIndex::default(),
            added: 0,
            brush_count: 0,
            stamp: Stamp::new(),
            waiting: FxHashSet::default(),
            streaming: None,
            has_buried: !is_large,
            opened: FxHashSet::default(),
            meshed: MeshTotals::default(),
            large_world: is_large.then_some(world),
        }
    }

    pub fn is_loading(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Has the chunks that touch a box meshed again with their buried faces, if they lack those.
    pub(super) fn include_buried(&mut self, world: &World, within: Aabb) {
        if self.has_buried || within.is_empty() {
            return;
        }
        for (key, chunk) in world.chunks() {
            if chunk.bounds().touches(&within) && self.opened.insert(*key) {
                self.invalidate(*key);
            }
        }
        let are_many_opened = self.opened.len() > world.chunks().len() / 8;
        if are_many_opened {
            world.chunks().keys().for_each(|key| self.invalidate(*key));
            self.has_buried = true;
            self.streaming = None;
            self.meshed = MeshTotals::default();
            self.opened.clear();
        }
    }

    fn invalidate(&mut self, key: ChunkKey) {
        if let Some(stored) = self.stored.get_mut(&key) {
            stored.stamp = Stamp::new();
        }
        self.waiting.insert(key);
    }

    /// Removes the chunks that the world has lost, and notes those that are new or have changed.
    pub(super) fn compare(&mut self, world: &World, store: &mut GpuStore, damage: &mut Vec<Aabb>) {
        for at in (0..self.stored.len()).rev() {
            if self.stored.get_index(at).is_some_and(|(key, _)| !world.chunks().contains_key(key)) {
                self.remove(at, store, damage);
            }
        }
        let is_stale = |key, chunk: &Chunk| self.stored.get(key).is_none_or(|stored| stored.stamp != chunk.stamp());
        self.waiting =
            world.chunks().iter().filter(|(key, chunk)| is_stale(*key, chunk)).map(|(key, _)| *key).collect();
        if self.waiting.is_empty() {
            self.streaming = None;
        }
    }

    /// Meshes what is waiting. Given an `eye`, it leaves a long job to the background, but for the surroundings.
    pub(super) fn load(
        &mut self,
        world: &World,
        eye: Option<DVec3>,
        store: &mut GpuStore,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        self.take_streamed(world, store, damage)?;
        let chunk = |key: &ChunkKey| &world.chunks()[key];
        let is_promised = |key: &ChunkKey| {
            self.streaming.as_ref().is_some_and(|streaming| streaming.streamer.promises(key, chunk(key).stamp()))
        };
        let corners: usize = self.waiting.iter().filter(|key| !is_promised(key)).map(|key| chunk(key).corners()).sum();
        let is_long = corners > FEW_CORNERS;
        let can_wait = |key: &ChunkKey| {
            eye.is_some_and(|eye| chunk(key).bounds().distance_squared(eye) > SURROUNDINGS * SURROUNDINGS)
                && (is_long || is_promised(key))
                && !self.opened.contains(key)
        };
        let mut urgent: Vec<ChunkKey> = self.waiting.iter().copied().filter(|key| !can_wait(key)).collect();
        urgent.sort_unstable();
        self.mesh_now(world, &urgent, store, damage)?;
        self.rebalance_index();
        profile_count!("chunk.waiting", self.waiting.len());

        match (eye.filter(|_| self.is_loading()), &mut self.streaming) {
            (None, _) => self.streaming = None,
            (Some(eye), Some(streaming)) if !is_long => streaming.streamer.follow(eye),
            (Some(eye), _) => {
                let streamer =
                    ChunkStreamer::start(world, self.waiting.iter().copied().collect(), eye, self.has_buried);
                self.streaming = Some(Streaming { streamer, last_upload: Instant::now(), has_room: false });
                register_materials(world, store)?;
            }
        }
        Ok(())
    }

    fn mesh_now(
        &mut self,
        world: &World,
        keys: &[ChunkKey],
        store: &mut GpuStore,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        for (at, batch) in keys.chunks(CHUNKS_A_THREAD * rayon::current_num_threads()).enumerate() {
            let meshes: Vec<MeshedChunk> = batch
                .par_iter()
                .map(|key| MeshedChunk::new(world, *key, self.has_buried || self.opened.contains(key)))
                .collect();
            self.meshed.corners += batch.iter().map(|key| world.chunks()[key].corners()).sum::<usize>();
            self.meshed.vertices += meshes.iter().map(|meshed| meshed.mesh.vertices.len()).sum::<usize>();
            if at == 0 {
                self.reserve(world, keys, store)?;
            }
            for (key, mesh) in batch.iter().zip(meshes) {
                self.put(*key, mesh, world, store, damage)?;
            }
        }
        Ok(())
    }

    /// A hierarchy that has grown chunk by chunk is lopsided.
    fn rebalance_index(&mut self) {
        if !self.is_loading() && self.added > self.stored.len() / 2 {
            let bounds = self.stored.values().enumerate().filter_map(|(at, chunk)| Some((at, chunk.indexed_bounds()?)));
            self.index = SpatialIndex::new(bounds);
            self.added = 0;
        }
    }

    fn take_streamed(
        &mut self,
        world: &World,
        store: &mut GpuStore,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        let Some(Streaming { mut streamer, last_upload, has_room }) = self.streaming.take() else { return Ok(()) };
        if !has_room {
            self.reserve(world, &self.waiting, store)?;
        }
        let start = Instant::now();
        let budget = (last_upload.elapsed() / 4).clamp(LEAST_UPLOAD_TIME, MOST_UPLOAD_TIME);
        while start.elapsed() < budget
            && let Some(StreamedChunk { key, stamp, mesh }) = streamer.take()
        {
            if self.waiting.contains(&key) && !self.opened.contains(&key) && stamp == world.chunks()[&key].stamp() {
                self.put(key, mesh, world, store, damage)?;
            }
        }
        self.streaming = Some(Streaming { streamer, last_upload: start, has_room: true });
        Ok(())
    }

    /// Growing the arena copies it, so this guesses its whole size from the meshes so far.
    fn reserve<'a>(
        &self,
        world: &World,
        keys: impl IntoIterator<Item = &'a ChunkKey>,
        store: &mut GpuStore,
    ) -> Result<(), RenderError> {
        const SLACK: f64 = 1.02;
        const MOST_VERTICES_A_CORNER: f64 = 2.0;
        let new = keys.into_iter().filter(|key| !self.stored.contains_key(*key));
        let corners: usize = new.map(|key| world.chunks()[key].corners()).sum();
        let per_corner = SLACK * (self.meshed.vertices + 1) as f64 / (self.meshed.corners + 1) as f64;
        Ok(store.vertices.reserve::<Vertex>((corners as f64 * per_corner.min(MOST_VERTICES_A_CORNER)) as usize)?)
    }

    fn put(
        &mut self,
        key: ChunkKey,
        mut meshed: MeshedChunk,
        world: &World,
        store: &mut GpuStore,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        profile_count!("chunk.stored");
        if let Some(old) = self.stored.get_index_of(&key) {
            self.remove(old, store, damage);
        }
        let chunk = &world.chunks()[&key];
        let is_unedited =
            |first: &&Arc<World>| first.chunks().get(&key).is_some_and(|own| own.stamp() == chunk.stamp());
        if let Some(first) = self.large_world.as_ref().filter(is_unedited) {
            meshed.defer_charts(first, key);
        }
        let stored = StoredChunk::new(meshed, chunk, store)?;
        damage.extend(stored.indexed_bounds());
        self.index.set(self.stored.len(), stored.indexed_bounds());
        self.brush_count += stored.brush_count;
        self.stamp = Stamp::new();
        self.stored.insert(key, stored);
        self.added += 1;
        self.waiting.remove(&key);
        Ok(())
    }

    fn remove(&mut self, at: usize, store: &mut GpuStore, damage: &mut Vec<Aabb>) {
        let Some((_, removed)) = self.stored.swap_remove_index(at) else { return };
        damage.extend(removed.indexed_bounds());
        self.index.set(self.stored.len(), None);
        self.index.set(at, self.stored.get_index(at).and_then(|(_, moved)| moved.indexed_bounds()));
        self.brush_count -= removed.brush_count;
        self.stamp = Stamp::new();
        removed.free(store);
    }
}

/// Stores every brush's materials now, so that no chunk brings a new image or shader in the middle of play.
fn register_materials(world: &World, store: &mut GpuStore) -> Result<(), RenderError> {
    let mut seen = FxHashSet::default();
    for surface in world.brushes().filter(|brush| brush.is_drawn() || brush.is_cutter()).flat_map(Brush::surfaces) {
        if seen.insert(std::ptr::from_ref(surface)) && surface.material.pass().is_some() {
            store.materials.id(&surface.material)?;
        }
    }
    Ok(())
}
