//! The world's chunks, meshed and stored, kept in step with it by their stamps.

use std::time::{Duration, Instant};

use glam::DVec3;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{RenderError, mesh::ChunkMesh, rings::Rings, store::Store, stored_chunk::StoredChunk, vertex::Vertex};
use crate::{
    geometry::{Aabb, SpatialIndex},
    profile_count,
    stamp::Stamp,
    world::{Brush, Chunk, ChunkKey, World},
};

/// No frame is drawn without the chunks this near to the eye.
const SURROUNDINGS: f64 = 80.0;
/// Meshing this many corners is too quick to be worth doing in the background.
const FEW_CORNERS: usize = 200_000;
/// A frame may spend a quarter of its time on uploads, within these bounds.
const UPLOAD_TIME: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(16)];

/// What a frame asks of the chunks.
#[derive(Clone, Copy)]
pub struct Demand {
    /// If it is given, those far from it may come later.
    pub eye: Option<DVec3>,
    /// Where it needs buried faces.
    pub buried: Aabb,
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
    /// With the time of the last frame's uploads.
    rings: Option<(Rings, Instant)>,
    /// Players hardly ever see buried faces, so a large world's meshes lack them until a view needs them.
    has_buried: bool,
    /// Those that have them all the same, because the eye has been inside a brush there.
    opened: FxHashSet<ChunkKey>,
    /// The corners and the vertices of all that has been meshed.
    meshed: [usize; 2],
    /// Room for all that the rings will bring is made in the second frame, to keep the first one quick.
    is_room_wanted: bool,
}

impl Chunks {
    pub fn new(world: &World) -> Self {
        let has_buried = world.chunks().values().map(Chunk::corners).sum::<usize>() <= 2 * FEW_CORNERS;
        let (stored, index, added, brush_count, waiting, rings, opened, meshed, is_room_wanted) = Default::default();
        Self {
            stored,
            index,
            added,
            brush_count,
            stamp: Stamp::new(),
            waiting,
            rings,
            has_buried,
            opened,
            meshed,
            is_room_wanted,
        }
    }

    pub fn is_loading(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn include_buried(&mut self, world: &World, within: Aabb) {
        if self.has_buried || within.is_empty() {
            return;
        }
        for (key, _) in
            world.chunks().iter().filter(|(key, c)| c.bounds().touches(&within) && self.opened.insert(**key))
        {
            self.stored.get_mut(key).into_iter().for_each(|stored| stored.stamp = Stamp::new());
            self.waiting.insert(*key);
        }
        if self.opened.len() > world.chunks().len() / 8 {
            self.stored.values_mut().for_each(|stored| stored.stamp = Stamp::new());
            self.waiting.extend(world.chunks().keys());
            (self.has_buried, self.rings, self.meshed) = (true, None, [0; 2]);
            self.opened.clear();
        }
    }

    /// Notes what has changed in the world. Here and below, `damage` gets where faces have come or gone.
    pub fn compare(&mut self, world: &World, store: &mut Store, damage: &mut Vec<Aabb>) {
        for at in (0..self.stored.len()).rev() {
            if self.stored.get_index(at).is_some_and(|(key, _)| !world.chunks().contains_key(key)) {
                self.remove(at, store, damage);
            }
        }
        let stale = world.chunks().iter().filter(|(key, c)| self.stored.get(*key).is_none_or(|s| s.stamp != c.stamp()));
        self.waiting = stale.map(|(key, _)| *key).collect();
        self.rings.take_if(|_| self.waiting.is_empty());
    }

    /// Meshes what is waiting. Given an `eye`, it leaves a long job to the background, but for the surroundings.
    pub fn load(
        &mut self,
        world: &World,
        eye: Option<DVec3>,
        store: &mut Store,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        self.take_arrivals(world, store, damage)?;
        let chunk = |key: &ChunkKey| &world.chunks()[key];
        let is_promised =
            |key: &ChunkKey| self.rings.as_ref().is_some_and(|(rings, _)| rings.promises(key, chunk(key).stamp()));
        let corners: usize = self.waiting.iter().filter(|key| !is_promised(key)).map(|key| chunk(key).corners()).sum();
        let is_long = corners > FEW_CORNERS;
        let can_wait = |key: &ChunkKey| {
            eye.is_some_and(|eye| chunk(key).bounds().distance_squared(eye) > SURROUNDINGS * SURROUNDINGS)
                && (is_long || is_promised(key))
                && !self.opened.contains(key)
        };
        let mut urgent: Vec<ChunkKey> = self.waiting.iter().copied().filter(|key| !can_wait(key)).collect();
        urgent.sort_unstable();
        // A few at a time, so that a large world is never in memory twice.
        for (at, batch) in urgent.chunks(32 * rayon::current_num_threads()).enumerate() {
            let meshes: Vec<ChunkMesh> = batch
                .par_iter()
                .map(|key| ChunkMesh::new(world, chunk(key), self.has_buried || self.opened.contains(key)))
                .collect();
            self.meshed[0] += batch.iter().map(|key| chunk(key).corners()).sum::<usize>();
            self.meshed[1] += meshes.iter().map(|mesh| mesh.vertices.len()).sum::<usize>();
            if at == 0 {
                self.reserve(world, &urgent, store)?;
            }
            batch.iter().zip(meshes).try_for_each(|(key, mesh)| self.put(*key, mesh, world, store, damage))?;
        }

        // A hierarchy that has grown chunk by chunk is lopsided.
        if !self.is_loading() && self.added > self.stored.len() / 2 {
            let bounds = self.stored.values().enumerate().filter_map(|(at, chunk)| Some((at, chunk.indexed_bounds()?)));
            (self.index, self.added) = (SpatialIndex::new(bounds), 0);
        }
        profile_count!("chunk.waiting", self.waiting.len());
        match (eye.filter(|_| self.is_loading()), &mut self.rings) {
            (None, _) => self.rings = None,
            (Some(eye), Some((rings, _))) if !is_long => rings.follow(eye),
            (Some(eye), rings) => {
                *rings = Some((
                    Rings::start(world, self.waiting.iter().copied().collect(), eye, self.has_buried),
                    Instant::now(),
                ));
                self.is_room_wanted = true;
                announce_materials(world, store)?;
            }
        }
        Ok(())
    }

    fn take_arrivals(&mut self, world: &World, store: &mut Store, damage: &mut Vec<Aabb>) -> Result<(), RenderError> {
        let Some((mut rings, last)) = self.rings.take() else { return Ok(()) };
        if self.is_room_wanted {
            self.reserve(world, &self.waiting, store)?;
            self.is_room_wanted = false;
        }
        let (start, budget) = (Instant::now(), (last.elapsed() / 4).clamp(UPLOAD_TIME[0], UPLOAD_TIME[1]));
        while start.elapsed() < budget
            && let Some((key, stamp, mesh)) = rings.take()
        {
            if self.waiting.contains(&key) && !self.opened.contains(&key) && stamp == world.chunks()[&key].stamp() {
                self.put(key, mesh, world, store, damage)?;
            }
        }
        self.rings = Some((rings, start));
        Ok(())
    }

    /// Growing the arena copies it, so this guesses its whole size from the meshes so far.
    fn reserve<'a>(
        &self,
        world: &World,
        keys: impl IntoIterator<Item = &'a ChunkKey>,
        store: &mut Store,
    ) -> Result<(), RenderError> {
        let new = keys.into_iter().filter(|key| !self.stored.contains_key(*key));
        let (corners, [meshed, vertices]) = (new.map(|key| world.chunks()[key].corners()).sum::<usize>(), self.meshed);
        let per_corner = (1.02 * (vertices + 1) as f64 / (meshed + 1) as f64).min(2.0);
        Ok(store.vertices.reserve::<Vertex>((corners as f64 * per_corner) as usize)?)
    }

    fn put(
        &mut self,
        key: ChunkKey,
        mesh: ChunkMesh,
        world: &World,
        store: &mut Store,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        profile_count!("chunk.stored");
        self.stored.get_index_of(&key).into_iter().for_each(|at| self.remove(at, store, damage));
        let stored = StoredChunk::new(mesh, &world.chunks()[&key], store)?;
        damage.extend(stored.indexed_bounds());
        self.index.set(self.stored.len(), stored.indexed_bounds());
        (self.brush_count, self.stamp) = (self.brush_count + stored.brush_count, Stamp::new());
        self.stored.insert(key, stored);
        self.added += 1;
        self.waiting.remove(&key);
        Ok(())
    }

    fn remove(&mut self, at: usize, store: &mut Store, damage: &mut Vec<Aabb>) {
        let Some((_, removed)) = self.stored.swap_remove_index(at) else { return };
        damage.extend(removed.indexed_bounds());
        self.index.set(self.stored.len(), None);
        self.index.set(at, self.stored.get_index(at).and_then(|(_, moved)| moved.indexed_bounds()));
        (self.brush_count, self.stamp) = (self.brush_count - removed.brush_count, Stamp::new());
        removed.free(store);
    }
}

/// So that no chunk brings a new image or shader in the middle of play.
fn announce_materials(world: &World, store: &mut Store) -> Result<(), RenderError> {
    let mut seen = FxHashSet::default();
    let surfaces = world.brushes().filter(|brush| brush.is_drawn()).flat_map(Brush::surfaces);
    let mut new =
        surfaces.filter(|surface| seen.insert(std::ptr::from_ref(*surface)) && surface.material.pass().is_some());
    new.try_for_each(|surface| store.materials.id(&surface.material).map(drop))
}
