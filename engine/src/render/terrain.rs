//! Heightmaps, in tiles that are culled and drawn near to far.

use std::sync::Arc;

use glam::{DVec3, UVec2};

use super::{
    RenderError, View,
    arena::Allotment,
    lights::Lights,
    painter::{Painter, Run, Source},
    store::Store,
    vertex::Vertex,
};
use crate::{
    camera::Frustum,
    diagnostics::System,
    document::LineId,
    geometry::Aabb,
    gl::{GlError, Gpu, VertexArray},
    profile_count,
    stamp::Stamp,
    world::{Terrain, grid},
};

/// Each is a draw call, so a larger heightmap has larger tiles.
const MOST_TILES_A_SIDE: u32 = 6;

struct Stored {
    line: LineId,
    stamp: Stamp,
    vertices: Allotment,
    indices: Allotment,
    tiles: Vec<(Aabb, Run)>,
}

pub struct Terrains {
    stored: Vec<Stored>,
    vertices: VertexArray,
}

impl Terrains {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { stored: Vec::new(), vertices: VertexArray::new(gpu)? })
    }

    pub fn sync(
        &mut self,
        terrains: &[(LineId, Arc<Terrain>)],
        store: &mut Store,
        lights: &Lights,
    ) -> Result<(), RenderError> {
        for gone in self.stored.extract_if(.., |stored| terrains.iter().all(|(_, t)| t.stamp() != stored.stamp)) {
            store.vertices.free(gone.vertices);
            store.indices.free(gone.indices);
        }
        for (line, terrain) in terrains {
            if self.stored.iter().all(|stored| stored.stamp != terrain.stamp()) {
                self.stored.push(Stored::new(*line, terrain, store)?);
            }
        }
        for (bounds, run) in self.stored.iter_mut().flat_map(|stored| &mut stored.tiles) {
            run.is_lamp_lit = lights.any_lamp(*bounds, |_, _| true);
        }
        Ok(())
    }

    pub fn draw(
        &mut self,
        painter: &mut Painter,
        store: &Store,
        lights: &Lights,
        view: &View,
        frustum: Option<&Frustum>,
    ) -> Result<(), GlError> {
        for stored in self.stored.iter_mut().filter(|stored| !view.hides(Some(stored.line))) {
            self.vertices.point(store.vertices.buffer(), &Vertex::LAYOUT, 0).index(store.indices.buffer());
            let order =
                |(bounds, run): &(Aabb, Run)| (super::brushes::sort_key(view.distance_to(bounds)), run.indices.start);
            stored.tiles.sort_unstable_by_key(order);
            for (bounds, run) in &stored.tiles {
                if frustum.is_none_or(|frustum| frustum.may_see(&bounds.with_cull_margin())) {
                    let is_lamp_lit =
                        if view.switches.on(System::Batching) { run.is_lamp_lit } else { lights.has_lamps() };
                    painter.draw(
                        &store.materials,
                        &self.vertices,
                        &Run { is_lamp_lit, ..run.clone() },
                        Source::Terrain,
                    )?;
                    profile_count!("draw.faces");
                }
            }
        }
        Ok(())
    }
}

impl Stored {
    fn new(line: LineId, terrain: &Terrain, store: &mut Store) -> Result<Self, RenderError> {
        let (size, material) = (terrain.size(), store.materials.id(terrain.material())?);
        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), DVec3::Z, material);
        let vertices = store.vertices.store(&Vec::from_iter(grid(UVec2::ZERO, size).map(vertex)))?;
        let tile_size = (size - 1).map(|cells| cells.div_ceil(MOST_TILES_A_SIDE).max(16));
        let (mut indices, mut tiles) = (Vec::new(), Vec::new());
        for start in grid(UVec2::ZERO, (size - 2) / tile_size + 1).map(|tile| tile * tile_size) {
            let (end, first) = ((start + tile_size).min(size - 1), indices.len());
            let corners = grid(start, end).flat_map(Terrain::cell_triangles).flatten();
            indices.extend(corners.map(|at| vertices.first as u32 + at.y * size.x + at.x));
            tiles.push((Aabb::of(grid(start, end + 1).map(|at| terrain.vertex(at))), first..indices.len()));
        }
        let (indices, batch) = (store.indices.store(&indices)?, store.materials.batch_id(material));
        let run = |range: std::ops::Range<usize>| Run {
            batch,
            is_lamp_lit: true,
            indices: indices.first + range.start..indices.first + range.end,
        };
        let tiles = tiles.into_iter().map(|(bounds, range)| (bounds, run(range))).collect();
        Ok(Self { line, stamp: terrain.stamp(), vertices, indices, tiles })
    }
}
