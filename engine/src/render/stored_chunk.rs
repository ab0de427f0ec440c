use std::ops::Range;

use glam::{DVec3, Vec3};

use super::{
    RenderError,
    arena::Allotment,
    groups::Group,
    lights::Lights,
    materials::Materials,
    mesh::{ChunkMesh, Fan, Kind, Piece, Role},
    pools::{Pools, shifted},
    store::Store,
};
use crate::{
    geometry::Aabb,
    gl::GlError,
    stamp::Stamp,
    world::{Chunk, Pass},
};

/// Its fans name vertices by their place in the arena, and materials by theirs in the table.
pub struct StoredChunk {
    pub stamp: Stamp,
    /// The lights that `Fan::is_lamp_lit` is about.
    lit_by: Option<Stamp>,
    vertices: Allotment,
    pub bounds: Aabb,
    pub brush_count: usize,
    pub fans: Vec<Fan>,
    pub pieces: Vec<Piece>,
    pub groups: Vec<Group>,
    pub outlines: Vec<Vec3>,
    /// Made when the chunk is first drawn whole.
    pub ranges: Option<Ranges>,
}

/// The triangles that need no choice or order from frame to frame, ready to draw.
pub struct Ranges {
    indices: Allotment,
    /// For each batch, without lamps and with.
    pub runs: Vec<(usize, bool, Range<usize>)>,
    /// The places of the pieces that have other faces too.
    pub loose: Vec<u32>,
}

/// Whether a chunk's ranges stand for a face.
pub fn is_in_ranges(piece: &Piece, fan: &Fan, materials: &Materials) -> bool {
    piece.is_fixed()
        && matches!(materials.batches()[materials.batch_id(fan.material)].key.pass, Pass::Opaque | Pass::Masked)
}

impl StoredChunk {
    pub fn new(mut mesh: ChunkMesh, chunk: &Chunk, store: &mut Store) -> Result<Self, RenderError> {
        let ids = mesh.materials.iter().map(|material| store.materials.id(material)).collect::<Result<Vec<_>, _>>()?;
        mesh.vertices.iter_mut().for_each(|vertex| vertex.material = ids[usize::from(vertex.material)]);
        let vertices = store.vertices.store(&mesh.vertices)?;
        for fan in &mut mesh.fans {
            (fan.first, fan.material) = (fan.first + vertices.first as u32, ids[usize::from(fan.material)]);
        }
        let ChunkMesh { fans, pieces, groups, outlines, .. } = mesh;
        let bounds = Aabb::enclosing(pieces.iter().map(|piece| piece.bounds));
        let (stamp, brush_count) = (chunk.stamp(), chunk.brushes().len());
        Ok(Self { stamp, lit_by: None, vertices, bounds, brush_count, fans, pieces, groups, outlines, ranges: None })
    }

    pub fn free(self, store: &mut Store) {
        store.vertices.free(self.vertices);
        self.ranges.into_iter().for_each(|ranges| store.indices.free(ranges.indices));
    }

    pub fn indexed_bounds(&self) -> Option<Aabb> {
        (!self.pieces.is_empty()).then(|| self.bounds.with_cull_margin())
    }

    /// Finds the faces that no lamp reaches, which can do without the light loop.
    pub fn light(&mut self, lights: &Lights, store: &mut Store) {
        if self.lit_by.replace(lights.stamp()) == Some(lights.stamp()) {
            return;
        }
        let (is_any_lit, mut has_changed) = (lights.any_lamp(self.bounds, |_, _| true), false);
        for piece in &self.pieces {
            let is_near_lamp = is_any_lit && lights.any_lamp(piece.bounds, |_, _| true);
            for fan in &mut self.fans[piece.fans()] {
                let plane = fan.plane.as_dvec4();
                // Lamps behind a face count too, since they light the fog in front of it.
                let reaches = |lamp: DVec3, radius: f64| plane.dot(lamp.extend(1.0)).abs() <= radius + 0.01;
                let is_lit = is_near_lamp && lights.any_lamp(piece.bounds, reaches);
                has_changed |= std::mem::replace(&mut fan.is_lamp_lit, is_lit) != is_lit;
            }
        }
        self.ranges.take_if(|_| has_changed).into_iter().for_each(|ranges| store.indices.free(ranges.indices));
    }

    pub fn make_ranges(&mut self, lights: &Lights, store: &mut Store) -> Result<&Ranges, GlError> {
        self.light(lights, store);
        if let Some(ranges) = self.ranges.take() {
            return Ok(self.ranges.insert(ranges));
        }
        let (materials, mut pools, mut loose) = (&store.materials, Pools::default(), Vec::new());
        for (place, piece) in (0..).zip(&self.pieces) {
            let fans = self.fans[piece.fans()].iter();
            loose.extend(fans.clone().any(|fan| !is_in_ranges(piece, fan, materials)).then_some(place));
            let shown = fans.filter(|fan| matches!(fan.role, Role::Plain | Role::Union));
            for fan in shown.filter(|fan| {
                !matches!(piece.kind, Kind::Section | Kind::Coarse) && is_in_ranges(piece, fan, materials)
            }) {
                pools.of(materials.batch_id(fan.material), fan.is_lamp_lit).extend(fan.triangles().flatten());
            }
        }
        pools.collect(materials);
        let indices = store.indices.store(&pools.items)?;
        let runs =
            pools.runs.iter().map(|run| (run.batch, run.is_lamp_lit, shifted(&run.indices, indices.first))).collect();
        Ok(self.ranges.insert(Ranges { indices, runs, loose }))
    }
}
