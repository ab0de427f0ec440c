//! Heightmaps, in tiles that are culled and drawn near to far.

mod tiles;

use std::{ops::Range, sync::Arc};

use glam::{DVec3, UVec2};
use rayon::prelude::*;

use super::{
    RenderError, Shading, View,
    arena::Allotment,
    detail::Tolerance,
    lights::Lights,
    painter::{Painter, Run, Source},
    pools::{Pools, shifted},
    store::{Store, TRIANGLES_A_BOX},
    vertex::Vertex,
    visibility::Visibility,
};
use crate::{
    camera::{Frustum, Lens},
    diagnostics::System,
    document::LineId,
    geometry::Aabb,
    gl::{Command, GlError, Gpu, VertexArray},
    profile_count,
    world::{Terrain, grid},
};
use tiles::{TILE_SIDE, coarse_tile, covers_of, exposed_tile, index_of, square, squares};

const BOX_SIDE: u32 = (TRIANGLES_A_BOX as u32 / 2).isqrt();

struct Tile {
    bounds: Aabb,
    run: Run,
    /// Fewer triangles, and their error.
    coarse: Option<(Range<usize>, f32)>,
    /// The triangles that no other heightmap buries, and a bit for each of the `covers` that buries the rest.
    exposed: (Range<usize>, u8),
}

struct Stored {
    line: LineId,
    vertices: Allotment,
    indices: Allotment,
    tiles: Vec<Tile>,
    /// The same triangles in small squares, for shadow maps.
    boxes: Vec<(Aabb, UVec2)>,
    terrain: Arc<Terrain>,
    /// Other heightmaps in the same place, as authors lay them to mix textures.
    covers: Vec<Arc<Terrain>>,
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
        for gone in self.stored.extract_if(.., |stored| {
            let is_there = terrains.iter().any(|(_, terrain)| terrain.stamp() == stored.terrain.stamp());
            !is_there
                || !covers_of(&stored.terrain, terrains)
                    .iter()
                    .map(|t| t.stamp())
                    .eq(stored.covers.iter().map(|t| t.stamp()))
        }) {
            damage.push(gone.terrain.bounds());
            store.vertices.free(gone.vertices);
            store.indices.free(gone.indices);
        }
        for (line, terrain) in terrains {
            if self.stored.iter().all(|stored| stored.terrain.stamp() != terrain.stamp()) {
                damage.push(terrain.bounds());
                self.stored.push(Stored::new(*line, terrain, covers_of(terrain, terrains), store)?);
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
        for (stored, seen_from_above) in shown.map(|stored| (stored, stored.covers_under(view))) {
            for Tile { bounds, run, coarse, exposed: (exposed, covers) } in
                stored.tiles.iter().filter(|tile| visibility.may_see(&tile.bounds.grown(0.1)))
            {
                let coarse = coarse.as_ref().filter(|(_, error)| *error < tolerance.within(view, bounds));
                let exposed = (covers & !seen_from_above == 0).then_some(exposed);
                let choices = exposed.into_iter().chain(coarse.map(|(indices, _)| indices));
                let indices = choices.min_by_key(|indices| indices.len()).unwrap_or(&run.indices).clone();
                profile_count!("lod.tiles", usize::from(coarse.is_some_and(|(own, _)| *own == indices)));
                let is_lamp_lit = lights.is_lamp_lit(view, run.is_lamp_lit, bounds);
                self.visible.push((view.near_to_far(bounds), Run { batch: run.batch, is_lamp_lit, indices }));
            }
        }
        self.visible.retain(|(_, run)| !run.indices.is_empty());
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

impl Stored {
    fn new(
        line: LineId,
        terrain: &Arc<Terrain>,
        covers: Vec<Arc<Terrain>>,
        store: &mut Store,
    ) -> Result<Self, RenderError> {
        let material = store.materials.id(terrain.material())?;
        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), DVec3::Z, material);
        let vertices = store.vertices.store(&Vec::from_iter(grid(UVec2::ZERO, terrain.size()).map(vertex)))?;
        let squares_of_tiles = Vec::from_iter(squares(terrain, TILE_SIDE));
        let coarse: Vec<_> = squares_of_tiles
            .par_iter()
            .map(|(_, start)| (coarse_tile(terrain, *start, &vertices), exposed_tile(terrain, *start, &covers)))
            .collect();
        let (batch, mut indices, mut tiles) = (store.materials.batch_id(material), Vec::new(), Vec::new());
        for ((bounds, start), (coarse, (exposed, used))) in squares_of_tiles.into_iter().zip(coarse) {
            let first = indices.len();
            indices.extend(square(terrain, start, TILE_SIDE).map(|at| index_of(at, terrain, &vertices)));
            let run = Run { batch, is_lamp_lit: true, indices: first..indices.len() };
            indices.extend(coarse.iter().flat_map(|(fewer, _)| fewer));
            let (coarse, first) = (coarse.map(|(_, error)| (run.indices.end..indices.len(), error)), indices.len());
            indices.extend(exposed.iter().filter(|_| used != 0).map(|at| index_of(*at, terrain, &vertices)));
            let exposed = if used == 0 { run.indices.clone() } else { first..indices.len() };
            tiles.push(Tile { bounds, run, coarse, exposed: (exposed, used) });
        }
        let indices = store.indices.store(&indices)?;
        for Tile { run, coarse, exposed, .. } in &mut tiles {
            let ranges = coarse.iter_mut().map(|(range, _)| range).chain([&mut run.indices, &mut exposed.0]);
            ranges.for_each(|range| *range = shifted(range, indices.first));
        }
        Ok(Self {
            line,
            vertices,
            indices,
            tiles,
            boxes: squares(terrain, BOX_SIDE).collect(),
            terrain: terrain.clone(),
            covers,
        })
    }

    /// A bit for each of the covers that the eye is above, so that it cannot see what they bury.
    fn covers_under(&self, view: &View) -> u8 {
        let (camera, on) = (&view.camera, |system| view.switches.on(system));
        let is_whole =
            on(System::Batching) && on(System::Buried) && view.shading != Shading::Wire && view.hidden.is_none();
        let around = Aabb::around(camera.eye, DVec3::splat(4.0 * camera.near));
        let is_under = |cover: &Terrain| {
            cover.height_at(camera.eye.truncate()).is_some_and(|top| top < camera.eye.z)
                && cover.triangles_near(around).next().is_none()
        };
        let covers = self.covers.iter().filter(|_| is_whole && matches!(camera.lens, Lens::Perspective(_)));
        covers.enumerate().map(|(bit, cover)| u8::from(is_under(cover)) << bit).sum()
    }
}
