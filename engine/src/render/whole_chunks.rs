//! Draws chunks whole, from indices that stay on the GPU. They are culled for a wider view than the camera's, and
//! not again until it has left that.

use super::{View, pools::Pools, scene::Scene};
use crate::{
    camera::{Camera, Frustum, Lens},
    gl::{Command, DrawList, GlError, Gpu},
    profile_count, profile_scope,
};

pub struct WholeChunks {
    /// The view that `chunks` are enough for.
    cover: Option<Frustum>,
    /// Each one's distance and place.
    chunks: Vec<(u32, usize)>,
    /// The places of those that the list draws, in order of place.
    listed: Vec<usize>,
    places: Vec<usize>,
    pub pieces: usize,
    pub brushes: usize,
    pub commands: Pools<Command>,
    pub list: DrawList,
}

impl WholeChunks {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (cover, chunks, listed, places, pieces, brushes, commands) = Default::default();
        Ok(Self { cover, chunks, listed, places, pieces, brushes, commands, list: DrawList::new(gpu)? })
    }

    pub fn forget(&mut self) {
        self.cover = None;
        self.listed.clear();
    }

    pub fn covers(&self, camera: &Camera, aspect: f64) -> bool {
        self.cover.is_some_and(|cover| cover.holds(&camera.corners(aspect)))
    }

    pub fn cull(&mut self, scene: &Scene, view: &View, aspect: f64) {
        profile_scope!("ozone.cull");
        let (cover, stored) = (widened(&view.camera).frustum(aspect), &scene.chunks.stored);
        self.chunks.clear();
        let seen = scene.chunks.index.matching(|bounds| cover.may_see(bounds));
        self.chunks.extend(seen.map(|at| (view.near_to_far(&stored[at].bounds), at)));
        self.cover = Some(cover);
        self.pieces = self.chunks.iter().map(|(_, at)| stored[*at].pieces.len()).sum();
        self.brushes = self.chunks.iter().map(|(_, at)| stored[*at].brush_count).sum();
        self.places.clear();
        self.places.extend(self.chunks.iter().map(|(_, at)| *at));
        self.places.sort_unstable();
    }

    /// Writes the list anew if a chunk has come into view or left it.
    pub fn list(&mut self, scene: &mut Scene) -> Result<(), GlError> {
        if self.listed == self.places && !self.listed.is_empty() {
            return Ok(());
        }
        profile_count!("cull.listed", self.chunks.len());
        self.chunks.sort_unstable();
        for (_, at) in &self.chunks {
            let ranges = scene.chunks.stored[*at].make_ranges(&scene.lights, &mut scene.store)?;
            for (batch, is_lamp_lit, indices) in &ranges.runs {
                self.commands.of(*batch, *is_lamp_lit).push(Command::new(indices));
            }
        }
        self.commands.collect(&scene.store.materials);
        self.listed.clone_from(&self.places);
        self.list.write(&self.commands.items)
    }
}

/// It leaves room for a few steps and for a turn of several degrees.
fn widened(camera: &Camera) -> Camera {
    const STEPS: f64 = 8.0;
    let depth = 0.15 * (camera.far - camera.near);
    match camera.lens {
        Lens::Perspective(fov) => Camera {
            eye: camera.eye - camera.forward() * STEPS,
            lens: Lens::Perspective(fov + (180.0 - fov) / 6.0),
            far: camera.far + depth + 2.0 * STEPS,
            ..*camera
        },
        Lens::Orthographic(height) => Camera {
            lens: Lens::Orthographic(1.3 * height),
            near: camera.near - depth,
            far: camera.far + depth,
            ..*camera
        },
    }
}
