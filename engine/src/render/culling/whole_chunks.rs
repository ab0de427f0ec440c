//! Lists chunks whole, from indices that stay on the GPU. They are culled for a wider view than the camera's, and
//! not again until it has left that.

use crate::{
    camera::{Camera, Frustum, Lens},
    gl::DrawCommand,
    profile_count, profile_scope,
    render::{resources::runs::RunBuilder, scene::GpuScene, strategy::FrameParams},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct VisibleChunk {
    /// As a sort key.
    depth: u32,
    place: usize,
}

#[derive(Default)]
pub struct WholeChunks {
    /// The view that `chunks` are enough for.
    culled_for: Option<Frustum>,
    chunks: Vec<VisibleChunk>,
    /// Their places, in rising order.
    places: Vec<usize>,
    /// What `places` was when `commands` were listed.
    listed: Vec<usize>,
    pub piece_count: usize,
    pub brush_count: usize,
    pub commands: RunBuilder<DrawCommand>,
}

impl WholeChunks {
    pub(super) fn invalidate(&mut self) {
        self.culled_for = None;
        self.listed.clear();
    }

    pub(super) fn are_enough_for(&self, frame: &FrameParams) -> bool {
        self.culled_for.is_some_and(|frustum| frustum.holds(&frame.view.camera.corners(frame.aspect)))
    }

    pub(super) fn cull(&mut self, scene: &GpuScene, frame: &FrameParams) {
        profile_scope!("ozone.cull");
        let frustum = widened(&frame.view.camera).frustum(frame.aspect);
        self.culled_for = Some(frustum);
        self.chunks.clear();
        self.places.clear();
        self.piece_count = 0;
        self.brush_count = 0;
        for place in scene.chunks.index.matching(|bounds| frustum.may_see(bounds)) {
            let chunk = &scene.chunks.stored[place];
            self.chunks.push(VisibleChunk { depth: frame.view.near_to_far(&chunk.bounds), place });
            self.places.push(place);
            self.piece_count += chunk.pieces.len();
            self.brush_count += chunk.brush_count;
        }
        self.places.sort_unstable();
    }

    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// False once a chunk has come into view or left it.
    pub fn is_listed(&self) -> bool {
        self.listed == self.places && !self.listed.is_empty()
    }

    /// The chunks must have their static indices.
    pub fn list(&mut self, scene: &GpuScene) {
        profile_count!("cull.listed", self.chunks.len());
        self.chunks.sort_unstable();
        for run in self.chunks.iter().flat_map(|chunk| scene.chunks.stored[chunk.place].static_runs()) {
            self.commands.bucket(run.batch, run.lighting).push(DrawCommand::new(&run.range));
        }
        self.commands.finish(&scene.store.materials);
        self.listed.clone_from(&self.places);
    }
}

/// It leaves room for a few steps and for a turn of several degrees.
fn widened(camera: &Camera) -> Camera {
    const WALK: f64 = 8.0;
    const EXTRA_DEPTH: f64 = 0.15;
    const EXTRA_HEIGHT: f64 = 1.3;
    let depth = EXTRA_DEPTH * (camera.far - camera.near);
    match camera.lens {
        Lens::Perspective(fov) => Camera {
            eye: camera.eye - camera.forward() * WALK,
            // A sixth of the way to a half turn.
            lens: Lens::Perspective(fov + (180.0 - fov) / 6.0),
            far: camera.far + depth + 2.0 * WALK,
            ..*camera
        },
        Lens::Orthographic(height) => Camera {
            lens: Lens::Orthographic(EXTRA_HEIGHT * height),
            near: camera.near - depth,
            far: camera.far + depth,
            ..*camera
        },
    }
}
