//! Heightmaps, in tiles that are culled and drawn near to far.

use std::sync::Arc;

use glam::{DVec3, UVec2};

use super::{
    RenderError, View,
    arena::Allotment,
    lights::Lights,
    painter::{Painter, Run, Source},
    store::{Store, TRIANGLES_A_BOX},
    vertex::Vertex,
};
use crate::{
    camera::Frustum,
    document::LineId,
    geometry::Aabb,
    gl::{GlError, Gpu, VertexArray},
    profile_count,
    world::{Terrain, grid},
};

/// Each is a draw call, so a larger heightmap has larger tiles.
const MOST_TILES_A_SIDE: u32 = 6;
const BOX_SIDE: u32 = (TRIANGLES_A_BOX as u32 / 2).isqrt();

struct Stored {
    line: LineId,
    vertices: Allotment,
    indices: Allotment,
    tiles: Vec<(Aabb, Run)>,
    /// The same triangles in small squares, for shadow maps.
    boxes: Vec<(Aabb, UVec2)>,
    terrain: Arc<Terrain>,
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
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        for gone in
            self.stored.extract_if(.., |stored| terrains.iter().all(|(_, t)| t.stamp() != stored.terrain.stamp()))
        {
            damage.push(gone.terrain.bounds());
            store.vertices.free(gone.vertices);
            store.indices.free(gone.indices);
        }
        for (line, terrain) in terrains {
            if self.stored.iter().all(|stored| stored.terrain.stamp() != terrain.stamp()) {
                damage.push(terrain.bounds());
                self.stored.push(Stored::new(*line, terrain, store)?);
            }
        }
        for (bounds, run) in self.stored.iter_mut().flat_map(|stored| &mut stored.tiles) {
            run.is_lamp_lit = lights.any_lamp(*bounds, |_, _| true);
        }
        Ok(())
    }

    pub fn list_casters(&self, view: &View, volume: &Frustum, indices: &mut Vec<u32>) {
        for stored in self.stored.iter().filter(|s| !view.hides(Some(s.line)) && volume.may_see(&s.terrain.bounds())) {
            for (_, start) in stored.boxes.iter().filter(|(bounds, _)| volume.may_see(bounds)) {
                indices.extend(square(&stored.terrain, stored.vertices.first, *start, UVec2::splat(BOX_SIDE)));
            }
        }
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
            let order = |(bounds, run): &(Aabb, Run)| (view.near_to_far(bounds), run.indices.start);
            stored.tiles.sort_unstable_by_key(order);
            for (bounds, run) in &stored.tiles {
                if frustum.is_none_or(|frustum| frustum.may_see(&bounds.with_cull_margin())) {
                    let is_lamp_lit = lights.is_lamp_lit(view, run.is_lamp_lit, bounds);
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
    fn new(line: LineId, terrain: &Arc<Terrain>, store: &mut Store) -> Result<Self, RenderError> {
        let (size, material) = (terrain.size(), store.materials.id(terrain.material())?);
        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), DVec3::Z, material);
        let vertices = store.vertices.store_vertices(&Vec::from_iter(grid(UVec2::ZERO, size).map(vertex)))?;
        let tile_size = (size - 1).map(|cells| cells.div_ceil(MOST_TILES_A_SIDE).max(16));
        let (mut indices, mut tiles) = (Vec::new(), Vec::new());
        for (bounds, start) in squares(terrain, tile_size) {
            let first = indices.len();
            indices.extend(square(terrain, vertices.first, start, tile_size));
            tiles.push((bounds, first..indices.len()));
        }
        let boxes = squares(terrain, UVec2::splat(BOX_SIDE)).collect();
        let (indices, batch) = (store.indices.store(&indices)?, store.materials.batch_id(material));
        let run = |range: std::ops::Range<usize>| Run {
            batch,
            is_lamp_lit: true,
            indices: indices.first + range.start..indices.first + range.end,
        };
        let tiles = tiles.into_iter().map(|(bounds, range)| (bounds, run(range))).collect();
        Ok(Self { line, vertices, indices, tiles, boxes, terrain: terrain.clone() })
    }
}

/// The bounds and the first cell of each square of this many cells.
fn squares(terrain: &Terrain, cells: UVec2) -> impl Iterator<Item = (Aabb, UVec2)> {
    let starts = grid(UVec2::ZERO, (terrain.size() - 2) / cells + 1).map(move |square| square * cells);
    starts.map(move |start| {
        (Aabb::of(grid(start, (start + cells + 1).min(terrain.size())).map(|at| terrain.vertex(at))), start)
    })
}

fn square(terrain: &Terrain, first_vertex: usize, start: UVec2, cells: UVec2) -> impl Iterator<Item = u32> + use<> {
    let size = terrain.size();
    let corners = grid(start, (start + cells).min(size - 1)).flat_map(Terrain::cell_triangles).flatten();
    corners.map(move |at| first_vertex as u32 + at.y * size.x + at.x)
}
