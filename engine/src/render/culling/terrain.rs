//! Lists the terrain tiles in view, from near to far.

use std::ops::Range;

use glam::DVec3;

use super::{lod::LodTolerance, visibility::Visibility};
use crate::{
    geometry::Aabb,
    gl::DrawCommand,
    profile_count,
    render::{
        resources::runs::{BatchRun, RunBuilder},
        scene::{
            GpuScene,
            terrain::{StoredTerrain, TerrainTile},
        },
        strategy::FrameParams,
    },
    world::Terrain,
};

pub struct VisibleTile {
    /// As a sort key.
    depth: u32,
    pub run: BatchRun,
}

#[derive(Default)]
pub struct TerrainList {
    /// Those that take a call each.
    pub tiles: Vec<VisibleTile>,
    /// Those that share multi-draws.
    pub commands: RunBuilder<DrawCommand>,
}

impl TerrainList {
    pub fn list(&mut self, scene: &GpuScene, frame: &FrameParams, visibility: &Visibility) {
        let view = frame.view;
        let tolerance = LodTolerance::new(frame);
        self.tiles.clear();
        for terrain in scene.terrains.stored.iter().filter(|terrain| !view.hides(Some(terrain.line))) {
            let covers_below = covers_below_eye(terrain, frame);
            for tile in terrain.tiles.iter().filter(|tile| visibility.may_see_mesh(&tile.bounds)) {
                let range = fewest_triangles(tile, tolerance.within(view, &tile.bounds), covers_below);
                if !range.is_empty() {
                    let is_flashed = view.is_flashed(&tile.bounds);
                    let run = BatchRun { batch: tile.run.batch, is_flashed, is_sunless: false, range };
                    self.tiles.push(VisibleTile { depth: view.near_to_far(&tile.bounds), run });
                }
            }
        }
        profile_count!("draw.faces", self.tiles.len());
        self.tiles.sort_unstable_by_key(|tile| (tile.depth, tile.run.range.start));
        if frame.strategy.multi_draws_terrain {
            for VisibleTile { run, .. } in self.tiles.drain(..) {
                self.commands.bucket(run.batch, run.is_flashed).push(DrawCommand::new(&run.range));
            }
        }
        self.commands.finish(&scene.store.materials);
    }
}

/// The shortest of a tile's lists of indices that looks like the whole.
fn fewest_triangles(tile: &TerrainTile, unseen_error: f32, covers_below: u8) -> Range<usize> {
    let coarse = tile.coarse.as_ref().filter(|lod| lod.error < unseen_error).map(|lod| &lod.indices);
    let exposed = (tile.buried_by & !covers_below == 0).then_some(&tile.exposed);
    let fewest = exposed.into_iter().chain(coarse).min_by_key(|indices| indices.len()).unwrap_or(&tile.run.range);
    profile_count!("lod.tiles", usize::from(coarse == Some(fewest)));
    fewest.clone()
}

/// A bit for each of the covers that the eye is above, so that it cannot see what they bury.
fn covers_below_eye(terrain: &StoredTerrain, frame: &FrameParams) -> u8 {
    if !frame.strategy.drops_buried_faces || !frame.view.is_perspective() {
        return 0;
    }
    let camera = &frame.view.camera;
    let around_near_plane = Aabb::around(camera.eye, DVec3::splat(4.0 * camera.near));
    let is_below = |cover: &Terrain| {
        cover.height_at(camera.eye.truncate()).is_some_and(|top| top < camera.eye.z)
            && cover.triangles_near(around_near_plane).next().is_none()
    };
    terrain.covers.iter().enumerate().map(|(bit, cover)| u8::from(is_below(cover)) << bit).sum()
}
