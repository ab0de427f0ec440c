//! The brushes and terrain that one pane draws. The lists are kept for as long as they hold.
//!
//! A software rasteriser pays dearly for each triangle, so it is sent only the front faces of brushes that show.
//! A GPU draws whole chunks sooner than the CPU could choose among them, unless occlusion removes nearly all.

use std::hash::{Hash, Hasher};

use glam::UVec2;
use rustc_hash::FxHasher;

use super::{
    faces::{FaceFilter, FaceList},
    hidden_faces::HiddenFaces,
    terrain::TerrainList,
    visibility::{PieceQuery, Visibility, is_occluder},
    whole_chunks::WholeChunks,
};
use crate::{
    camera::{Camera, Frustum},
    diagnostics::Switches,
    profile_count,
    render::{
        scene::GpuScene,
        strategy::{FrameParams, Strategy},
        view::{Shading, View},
    },
    stamp::Stamp,
    world::Fog,
};

/// A GPU draws this many pieces faster than the CPU could find that they are hidden.
const FEW_FOR_A_GPU: usize = 2000;
/// With more pieces in view they are small, and drawing them costs less than testing their faces.
const MOST_FOR_SPANS: usize = 1000;

/// All that the lists depend on, but for the camera.
#[derive(Clone, Copy, PartialEq)]
struct ContentKey {
    chunks: Stamp,
    scenery: Option<Stamp>,
    strategy: Strategy,
    switches: Switches,
    shading: Shading,
    hidden: u64,
    may_draw_whole: bool,
    has_sun_shadows: bool,
    fog: Fog,
    is_multisampled: bool,
    size: UVec2,
    aspect: f64,
}

/// What the lists of faces depend on besides. Whole chunks outlast a change in it.
#[derive(Clone, Copy, PartialEq)]
struct CameraKey {
    camera: Camera,
    observer: Option<Frustum>,
    filter: FaceFilter,
    moving: u64,
}

#[derive(Default)]
pub struct VisibleBrushes {
    content: Option<ContentKey>,
    camera: Option<CameraKey>,
    pub visibility: Visibility,
    hidden_faces: HiddenFaces,
    pub faces: FaceList,
    /// Its triangles follow those of the faces.
    pub terrain: TerrainList,
    pub whole_chunks: WholeChunks,
    /// If so, `faces` has only what the chunks' static indices lack.
    pub draws_whole_chunks: bool,
    is_reused: bool,
    /// Of the sunlit vertices, when `faces` was listed.
    listed: Option<Stamp>,
}

impl VisibleBrushes {
    /// Finds the chunks and pieces in view, unless the last frame's still hold.
    pub fn cull(&mut self, scene: &GpuScene, frame: &FrameParams, filter: FaceFilter) {
        let view = frame.view;
        let content = ContentKey {
            chunks: scene.chunks.stamp,
            scenery: scene.scenery,
            strategy: frame.strategy,
            switches: view.switches,
            shading: view.shading,
            hidden: view.hidden_digest(),
            may_draw_whole: frame.strategy.may_draw_whole_chunks && filter.matches_static_indices(),
            has_sun_shadows: view.shows_sun_shadows(),
            fog: view.atmosphere.fog,
            is_multisampled: view.is_multisampled(),
            size: frame.size,
            aspect: frame.aspect,
        };
        if self.content.replace(content) != Some(content) || !frame.strategy.reuses_lists {
            self.camera = None;
            self.whole_chunks.invalidate();
        }
        let camera = CameraKey { camera: view.camera, observer: view.observer, filter, moving: digest(view) };
        self.is_reused = self.camera.replace(camera) == Some(camera);
        if self.is_reused {
            return;
        }
        self.listed = None;
        if content.may_draw_whole {
            self.cull_for_a_gpu(scene, frame);
        } else {
            self.draws_whole_chunks = false;
            self.visibility.find(scene, frame, PieceQuery::All);
        }
        self.terrain.cull(scene, frame, &self.visibility);
        self.hidden_faces.clear();
        let has_few = self.visibility.pieces.len() <= MOST_FOR_SPANS;
        if frame.strategy.culls_hidden_faces && has_few && !self.draws_whole_chunks {
            self.hidden_faces.start(scene, frame, &self.visibility.pieces, self.terrain.triangles(scene));
        }
    }

    fn cull_for_a_gpu(&mut self, scene: &GpuScene, frame: &FrameParams) {
        let has_enough = self.whole_chunks.are_enough_for(frame);
        if !has_enough {
            self.whole_chunks.cull(scene, frame);
            self.draws_whole_chunks = self.whole_chunks.piece_count <= FEW_FOR_A_GPU || !frame.strategy.culls_occluded;
        }
        if !self.draws_whole_chunks {
            let occlusion_pays = self.visibility.find(scene, frame, PieceQuery::AtMost(FEW_FOR_A_GPU / 2));
            self.draws_whole_chunks = !occlusion_pays;
        }
        if self.draws_whole_chunks {
            self.visibility.find(scene, frame, PieceQuery::Dynamic);
        }
        self.is_reused = has_enough && self.draws_whole_chunks;
    }

    /// Returns false if the last frame's list still holds.
    pub fn list_faces(&mut self, scene: &GpuScene, frame: &FrameParams, filter: &FaceFilter) -> bool {
        let sunlit = scene.light.sunlit().stamp();
        let is_stale = self.listed.replace(sunlit) != Some(sunlit);
        if is_stale {
            self.hidden_faces.finish();
            self.faces.gather(scene, frame, &self.visibility, &self.hidden_faces, filter, self.draws_whole_chunks);
            let flashes = &self.visibility.flashes;
            self.terrain.list(scene, frame.view, flashes, &self.hidden_faces, &mut self.faces.indices.items);
        }
        is_stale
    }

    pub fn count(&self, scene: &GpuScene) {
        let counts = &self.faces.counts;
        let listed = counts.fast_brushes + counts.per_face_brushes;
        profile_count!("cull.reused", usize::from(self.is_reused));
        profile_count!("cull.occluded", self.visibility.occluded);
        profile_count!("lod.brushes", self.visibility.coarse);
        profile_count!("brush.total", if self.draws_whole_chunks { self.whole_chunks.brush_count } else { listed });
        profile_count!("brush.world", scene.chunks.brush_count);
        profile_count!("brush.fast", counts.fast_brushes);
        profile_count!("brush.perface", counts.per_face_brushes);
        profile_count!("draw.faces", counts.faces);
        self.terrain.count();
    }
}

/// Of what the flashes reach, and of what the movers hide.
fn digest(view: &View) -> u64 {
    let mut hasher = FxHasher::default();
    for mover in view.movers.iter().filter(|mover| is_occluder(mover)) {
        mover.placement().origin.to_array().map(f64::to_bits).hash(&mut hasher);
        mover.placement().rotation.to_cols_array().map(f64::to_bits).hash(&mut hasher);
    }
    for flash in view.flashes {
        flash.position.extend(flash.radius.unwrap_or(0.0)).to_array().map(f64::to_bits).hash(&mut hasher);
    }
    hasher.finish()
}
