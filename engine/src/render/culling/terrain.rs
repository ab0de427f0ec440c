//! Lists the triangles of terrain in view, from near to far.

use glam::{DVec2, DVec3};

use super::{
    flashes::VisibleFlashes,
    fog::fog_mode,
    hidden_faces::HiddenFaces,
    lod::LodTolerance,
    tessellation::{TerrainViewer, TessellatedTile, Tessellator},
    visibility::Visibility,
};
use crate::{
    geometry::Aabb,
    profile_count, profile_scope,
    render::{
        resources::runs::{BatchRun, FogMode, RunBuilder, RunLighting, shifted},
        scene::{
            GpuScene,
            terrain::{StoredTerrain, is_below_eye},
        },
        strategy::FrameParams,
        view::View,
    },
};

struct VisibleTile {
    /// As a sort key.
    depth: u32,
    /// Its heightmap's place among the scene's.
    terrain: usize,
    tile: TessellatedTile,
}

#[derive(Default)]
pub struct TerrainList {
    /// Of the indices that it was listed into.
    pub runs: Vec<BatchRun>,
    by_batch: RunBuilder<u32>,
    tessellator: Tessellator,
    tiles: Vec<VisibleTile>,
    /// What `tiles` point into.
    unsorted: Vec<u32>,
}

impl TerrainList {
    pub(super) fn cull(&mut self, scene: &GpuScene, frame: &FrameParams, visibility: &Visibility) {
        profile_scope!("ozone.cull");
        let view = frame.view;
        let tolerance = LodTolerance::new(frame);
        self.tiles.clear();
        self.unsorted.clear();
        for (at, terrain) in scene.terrains.stored.iter().enumerate().filter(|(_, one)| !view.hides(Some(one.line))) {
            let viewer = EyeViewer { view, visibility, tolerance, covers_below: covers_below_eye(terrain, frame) };
            self.tessellator.tessellate(terrain, &viewer, &mut self.unsorted, |tile| {
                self.tiles.push(VisibleTile { depth: view.near_to_far(&tile.bounds), terrain: at, tile });
            });
        }
        self.tiles.sort_unstable_by_key(|visible| (visible.depth, visible.tile.indices.start));
    }

    /// The corners of each triangle, or `None` if a span buffer cannot tell whether it shows.
    pub(super) fn triangles(&self, scene: &GpuScene) -> impl Iterator<Item = Option<[DVec3; 3]>> {
        self.tiles.iter().flat_map(|VisibleTile { terrain, tile, .. }| {
            let stored = &scene.terrains.stored[*terrain];
            // Where heightmaps run through each other, the driver's rounding decides which shows.
            let is_testable = stored.terrain.tile_material(tile.index).hides_inside() && stored.covers.is_empty();
            let triangles = self.unsorted[tile.indices.clone()].as_chunks().0;
            triangles.iter().map(move |triangle| is_testable.then(|| corners_of(stored, tile, triangle)))
        })
    }

    /// Adds to `indices`.
    pub(super) fn list(
        &mut self,
        scene: &GpuScene,
        view: &View,
        flashes: &VisibleFlashes,
        hidden: &HiddenFaces,
        indices: &mut Vec<u32>,
    ) {
        profile_scope!("ozone.gather");
        let lighting_of = |bounds: &Aabb| RunLighting {
            flashes: flashes.reaching(bounds).shader_count(),
            is_sunless: false,
            fog: fog_mode(view, bounds),
        };
        let mut places = 0..;
        for VisibleTile { terrain, tile, .. } in &self.tiles {
            let terrain @ StoredTerrain { tiles, materials, .. } = &scene.terrains.stored[*terrain];
            let stored = &tiles[tile.index];
            let of_tile = lighting_of(&tile.bounds);
            let may_vary = of_tile.flashes > 0 || of_tile.fog == FogMode::PerPixel;
            let triangles = self.unsorted[tile.indices.clone()].as_chunks::<3>().0.iter().zip(&mut places);
            for (triangle, _) in triangles.filter(|(_, at)| !hidden.contains_triangle(*at)) {
                let corners = triangle.map(|index| index - stored.vertices.first as u32);
                let batch = if stored.layers.mixes(corners) { materials.mixing_batch } else { materials.plain_batch };
                let own_lighting = || lighting_of(&Aabb::of(corners_of(terrain, tile, triangle)));
                let lighting = if may_vary { own_lighting() } else { of_tile };
                let lighting = lighting.with_a_shader(scene.store.materials.key(batch).features);
                self.by_batch.bucket(batch, lighting).extend_from_slice(triangle);
            }
        }
        self.by_batch.finish(&scene.store.materials);
        self.runs.clear();
        self.runs.extend(
            self.by_batch.runs.iter().map(|run| BatchRun { range: shifted(&run.range, indices.len()), ..*run }),
        );
        indices.extend_from_slice(&self.by_batch.items);
    }

    pub fn count(&self) {
        profile_count!("draw.faces", self.tiles.len());
        profile_count!("lod.tiles", self.tiles.iter().filter(|visible| visible.tile.is_coarse).count());
    }
}

fn corners_of(stored: &StoredTerrain, tile: &TessellatedTile, triangle: &[u32; 3]) -> [DVec3; 3] {
    let tile = &stored.tiles[tile.index];
    triangle.map(|index| stored.terrain.vertex(tile.tree.rect.vertex_at(index - tile.vertices.first as u32)))
}

struct EyeViewer<'a> {
    view: &'a View<'a>,
    visibility: &'a Visibility,
    tolerance: LodTolerance,
    covers_below: u8,
}

impl TerrainViewer for EyeViewer<'_> {
    fn position(&self) -> DVec2 {
        self.view.camera.eye.truncate()
    }

    fn may_see_tile(&self, bounds: &Aabb) -> bool {
        self.visibility.may_see_mesh(bounds)
    }

    fn may_see_part(&self, bounds: &Aabb) -> bool {
        /// In radians. Drawing a smaller part costs no more than testing it.
        const SMALL: f64 = 0.025;
        let width = bounds.max.x - bounds.min.x;
        width * width < SMALL * SMALL * bounds.distance_squared(self.view.camera.eye) || self.may_see_tile(bounds)
    }

    fn tolerance(&self, bounds: &Aabb) -> f32 {
        self.tolerance.for_meshes(bounds)
    }

    fn hiding_covers(&self) -> u8 {
        self.covers_below
    }
}

/// A bit for each of the covers that the eye is above, so that it cannot see what they bury.
fn covers_below_eye(terrain: &StoredTerrain, frame: &FrameParams) -> u8 {
    if !frame.strategy.drops_buried_faces || !frame.view.is_perspective() {
        return 0;
    }
    let camera = &frame.view.camera;
    terrain.covers.iter().enumerate().map(|(bit, cover)| u8::from(is_below_eye(cover, camera)) << bit).sum()
}
