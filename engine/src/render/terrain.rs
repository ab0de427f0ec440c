//! Heightmaps, in tiles that are culled and drawn near to far.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, UVec2};
use rayon::prelude::*;

use super::{
    RenderError, View,
    arena::Allotment,
    detail::{Tolerance, simplified},
    lights::Lights,
    painter::{Painter, Run, Source},
    pools::Pools,
    store::{Store, TRIANGLES_A_BOX},
    vertex::Vertex,
    visibility::Visibility,
};
use crate::{
    camera::Frustum,
    diagnostics::System,
    document::LineId,
    geometry::Aabb,
    gl::{Command, GlError, Gpu, VertexArray},
    profile_count,
    world::{Terrain, grid},
};

/// In cells.
const TILE_SIDE: u32 = 32;
const BOX_SIDE: u32 = (TRIANGLES_A_BOX as u32 / 2).isqrt();

struct Tile {
    bounds: Aabb,
    run: Run,
    /// Fewer triangles, and their error.
    coarse: Option<(Range<usize>, f32)>,
}

struct Stored {
    line: LineId,
    vertices: Allotment,
    indices: Allotment,
    tiles: Vec<Tile>,
    /// The same triangles in small squares, for shadow maps.
    boxes: Vec<(Aabb, UVec2)>,
    terrain: Arc<Terrain>,
}

pub struct Terrains {
    stored: Vec<Stored>,
    vertices: VertexArray,
    /// The distance and the triangles of each tile in view.
    visible: Vec<(u32, Run)>,
    commands: Pools<Command>,
    /// Where its commands start in the store's list.
    first_command: usize,
}

impl Terrains {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (stored, visible, commands, first_command) = Default::default();
        Ok(Self { stored, vertices: VertexArray::new(gpu)?, visible, commands, first_command })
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
        for Tile { bounds, run, .. } in self.stored.iter_mut().flat_map(|stored| &mut stored.tiles) {
            run.is_lamp_lit = lights.any_lamp(*bounds, |_, _| true);
        }
        Ok(())
    }

    pub fn list_casters(&self, view: &View, volume: &Frustum, indices: &mut Vec<u32>) {
        for stored in self.stored.iter().filter(|s| !view.hides(Some(s.line)) && volume.may_see(&s.terrain.bounds())) {
            for (_, start) in stored.boxes.iter().filter(|(bounds, _)| volume.may_see(bounds)) {
                indices.extend(
                    square(&stored.terrain, *start, BOX_SIDE).map(|at| index_of(at, &stored.terrain, &stored.vertices)),
                );
            }
        }
    }

    /// Adds the tiles in view to the `commands` that the store's list is to get.
    pub fn list(
        &mut self,
        view: &View,
        visibility: &Visibility,
        tolerance: Tolerance,
        (store, lights): (&Store, &Lights),
        commands: &mut Vec<Command>,
    ) {
        self.visible.clear();
        let shown = self.stored.iter().filter(|stored| !view.hides(Some(stored.line)));
        for Tile { bounds, run, coarse } in shown.flat_map(|stored| &stored.tiles) {
            if visibility.may_see(&bounds.grown(0.1)) {
                let coarse = coarse.as_ref().filter(|(_, error)| *error < tolerance.within(view, bounds));
                profile_count!("lod.tiles", usize::from(coarse.is_some()));
                let indices = coarse.map_or(&run.indices, |(indices, _)| indices).clone();
                let is_lamp_lit = lights.is_lamp_lit(view, run.is_lamp_lit, bounds);
                self.visible.push((view.near_to_far(bounds), Run { batch: run.batch, is_lamp_lit, indices }));
            }
        }
        profile_count!("draw.faces", self.visible.len());
        self.visible.sort_unstable_by_key(|(distance, run)| (*distance, run.indices.start));
        if view.switches.on(System::Multidraw) {
            for (_, run) in self.visible.drain(..) {
                self.commands.of(run.batch, run.is_lamp_lit).push(Command::new(&run.indices));
            }
        }
        self.commands.collect(&store.materials);
        self.first_command = commands.len();
        commands.extend(&self.commands.items);
    }

    pub fn draw(&mut self, painter: &mut Painter, store: &Store) -> Result<(), GlError> {
        let vertices = store.vertices.point::<Vertex>(&mut self.vertices).index(store.indices.buffer());
        for run in &self.commands.runs {
            let run = Run { indices: shifted(&run.indices, self.first_command), ..run.clone() };
            painter.draw(&store.materials, vertices, &run, Some(&store.list), Source::Terrain)?;
        }
        self.visible
            .iter()
            .try_for_each(|(_, run)| painter.draw(&store.materials, vertices, run, None, Source::Terrain))
    }
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

impl Stored {
    fn new(line: LineId, terrain: &Arc<Terrain>, store: &mut Store) -> Result<Self, RenderError> {
        let material = store.materials.id(terrain.material())?;
        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), DVec3::Z, material);
        let vertices = store.vertices.store(&Vec::from_iter(grid(UVec2::ZERO, terrain.size()).map(vertex)))?;
        let squares_of_tiles = Vec::from_iter(squares(terrain, TILE_SIDE));
        let coarse: Vec<_> =
            squares_of_tiles.par_iter().map(|(_, start)| coarse_tile(terrain, *start, &vertices)).collect();
        let (batch, mut indices, mut tiles) = (store.materials.batch_id(material), Vec::new(), Vec::new());
        for ((bounds, start), coarse) in squares_of_tiles.into_iter().zip(coarse) {
            let first = indices.len();
            indices.extend(square(terrain, start, TILE_SIDE).map(|at| index_of(at, terrain, &vertices)));
            let run = Run { batch, is_lamp_lit: true, indices: first..indices.len() };
            indices.extend(coarse.iter().flat_map(|(fewer, _)| fewer));
            tiles.push(Tile { bounds, coarse: coarse.map(|(_, error)| (run.indices.end..indices.len(), error)), run });
        }
        let indices = store.indices.store(&indices)?;
        for Tile { run, coarse, .. } in &mut tiles {
            let ranges = coarse.iter_mut().map(|(range, _)| range).chain([&mut run.indices]);
            ranges.for_each(|range| *range = shifted(range, indices.first));
        }
        Ok(Self {
            line,
            vertices,
            indices,
            tiles,
            boxes: squares(terrain, BOX_SIDE).collect(),
            terrain: terrain.clone(),
        })
    }
}

/// Each triangle is shaded by its own slope at any distance, so only those that nearly share a plane can merge.
fn coarse_tile(terrain: &Terrain, start: UVec2, vertices: &Allotment) -> Option<(Vec<u32>, f32)> {
    const MOST_TILT: f64 = 0.01;
    let (end, origin) = ((start + TILE_SIDE + 1).min(terrain.size()), terrain.vertex(start));
    let corners = Vec::from_iter(grid(start, end));
    let positions = Vec::from_iter(corners.iter().map(|at| (terrain.vertex(*at) - origin).as_vec3()));
    let all =
        Vec::from_iter(square(terrain, start, TILE_SIDE).map(|at| (at - start).dot(UVec2::new(1, end.x - start.x))));
    let cell = (terrain.vertex(start + 1) - origin).truncate().min_element();
    let (kept, error) = simplified(&all, &positions, &[], 0, (cell * MOST_TILT) as f32)?;
    Some((kept.iter().map(|at| index_of(corners[*at as usize], terrain, vertices)).collect(), error))
}

/// The bounds and the first cell of each square of this many cells a side.
fn squares(terrain: &Terrain, side: u32) -> impl Iterator<Item = (Aabb, UVec2)> {
    let starts = grid(UVec2::ZERO, (terrain.size() - 2) / side + 1).map(move |square| square * side);
    starts.map(move |start| {
        (Aabb::of(grid(start, (start + side + 1).min(terrain.size())).map(|at| terrain.vertex(at))), start)
    })
}

/// The corners of a square's triangles.
fn square(terrain: &Terrain, start: UVec2, side: u32) -> impl Iterator<Item = UVec2> + use<> {
    grid(start, (start + side).min(terrain.size() - 1)).flat_map(Terrain::cell_triangles).flatten()
}

fn index_of(corner: UVec2, terrain: &Terrain, vertices: &Allotment) -> u32 {
    vertices.first as u32 + corner.y * terrain.size().x + corner.x
}
