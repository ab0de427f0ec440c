//! The world's chunks, meshed and stored, kept in step with it by their stamps.

use glam::DVec3;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{
    RenderError,
    arena::Allotment,
    lights::Lights,
    mesh::{ChunkMesh, Fan, Piece},
    store::Store,
    vertex::Vertex,
};
use crate::{
    geometry::{Aabb, SpatialIndex},
    stamp::Stamp,
    world::{ChunkKey, World},
};

/// Its fans name vertices by their place in the arena, and materials by theirs in the table.
pub struct StoredChunk {
    stamp: Stamp,
    /// The lights that `Fan::is_lamp_lit` is about.
    lit_by: Option<Stamp>,
    vertices: Allotment,
    pub bounds: Aabb,
    pub fans: Vec<Fan>,
    pub pieces: Vec<Piece>,
}

#[derive(Default)]
pub struct Chunks {
    pub stored: IndexMap<ChunkKey, StoredChunk, FxBuildHasher>,
    /// Over their bounds with the cull margin, by their place in `stored`.
    pub index: SpatialIndex,
    pub brush_count: usize,
}

impl Chunks {
    /// Adds to `damage` where faces have come or gone.
    pub fn sync(&mut self, world: &World, store: &mut Store, damage: &mut Vec<Aabb>) -> Result<(), RenderError> {
        let is_current =
            |key: &ChunkKey, stored: &StoredChunk| world.chunks().get(key).is_some_and(|c| c.stamp() == stored.stamp);
        for at in (0..self.stored.len()).rev() {
            if let Some((key, stored)) = self.stored.get_index(at)
                && !is_current(key, stored)
            {
                damage.extend(stored.indexed_bounds());
                self.remove(at, store);
            }
        }

        let mut missing: Vec<_> = world.chunks().iter().filter(|(key, _)| !self.stored.contains_key(*key)).collect();
        missing.sort_unstable_by_key(|(key, _)| **key);
        let is_first = self.stored.is_empty();
        let brushes = missing.iter().flat_map(|(_, chunk)| chunk.brushes()).filter_map(|line| world.brush(line));
        let corners: usize =
            brushes.flat_map(|brush| brush.drawn().faces()).map(|face| face.polygon.points.len()).sum();
        // Welding adds a few.
        store.vertices.reserve((corners + corners / 16) * size_of::<Vertex>())?;
        // A few at a time, so that a large world is never in memory twice.
        for batch in missing.chunks(16 * rayon::current_num_threads()) {
            let meshes: Vec<ChunkMesh> = batch.par_iter().map(|(_, chunk)| ChunkMesh::new(world, chunk)).collect();
            for ((key, chunk), mesh) in batch.iter().zip(meshes) {
                let stored = StoredChunk::new(mesh, chunk.stamp(), store)?;
                self.brush_count += stored.brush_count();
                damage.extend(stored.indexed_bounds());
                if !is_first {
                    self.index.set(self.stored.len(), stored.indexed_bounds());
                }
                self.stored.insert(**key, stored);
            }
        }
        if is_first {
            let bounds = self.stored.values().enumerate().filter_map(|(at, chunk)| Some((at, chunk.indexed_bounds()?)));
            self.index = SpatialIndex::new(bounds);
        }
        Ok(())
    }

    fn remove(&mut self, at: usize, store: &mut Store) {
        let Some((_, removed)) = self.stored.swap_remove_index(at) else { return };
        self.index.set(self.stored.len(), None);
        self.index.set(at, self.stored.get_index(at).and_then(|(_, moved)| moved.indexed_bounds()));
        self.brush_count -= removed.brush_count();
        store.vertices.free(removed.vertices);
    }
}

impl StoredChunk {
    fn new(mut mesh: ChunkMesh, stamp: Stamp, store: &mut Store) -> Result<Self, RenderError> {
        let ids = mesh.materials.iter().map(|material| store.materials.id(material)).collect::<Result<Vec<_>, _>>()?;
        mesh.vertices.iter_mut().for_each(|vertex| vertex.material = ids[usize::from(vertex.material)]);
        let vertices = store.vertices.store_vertices(&mesh.vertices)?;
        for fan in &mut mesh.fans {
            (fan.first, fan.material) = (fan.first + vertices.first as u32, ids[usize::from(fan.material)]);
        }
        mesh.fans.shrink_to_fit();
        mesh.pieces.shrink_to_fit();
        let bounds = Aabb::enclosing(mesh.pieces.iter().map(|piece| piece.bounds));
        Ok(Self { stamp, lit_by: None, vertices, bounds, fans: mesh.fans, pieces: mesh.pieces })
    }

    pub fn indexed_bounds(&self) -> Option<Aabb> {
        (!self.pieces.is_empty()).then(|| self.bounds.with_cull_margin())
    }

    fn brush_count(&self) -> usize {
        self.pieces.iter().filter(|piece| piece.brush.is_some()).count()
    }

    /// Finds the faces that no lamp reaches, which can do without the light loop.
    pub fn light(&mut self, lights: &Lights) {
        if self.lit_by.replace(lights.stamp()) == Some(lights.stamp()) {
            return;
        }
        for piece in &self.pieces {
            let is_near_lamp = lights.any_lamp(piece.bounds, |_, _| true);
            for fan in &mut self.fans[piece.fans.clone()] {
                let plane = fan.plane.as_dvec4();
                // Lamps behind a face count too, since they light the fog in front of it.
                let reaches = |lamp: DVec3, radius: f64| plane.dot(lamp.extend(1.0)).abs() <= radius + 0.01;
                fan.is_lamp_lit = is_near_lamp && lights.any_lamp(piece.bounds, reaches);
            }
        }
    }
}
