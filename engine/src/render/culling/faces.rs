//! Picks the brush faces that a view needs, and lists their triangles in as few runs as the path allows.

use std::cmp::Reverse;

use glam::{DVec2, Vec4};

use super::{fog::fog_mode, hidden_faces::HiddenFaces, visibility::Visibility};
use crate::{
    document::Side,
    geometry::Aabb,
    profile_scope,
    render::{
        resources::{
            materials::Materials,
            runs::{BatchRun, RunBuilder, RunLighting},
        },
        scene::{
            GpuScene,
            mesh::{EDGE_ON_MARGIN, FaceRole, Fan, PieceKind},
            stored_chunk::is_static,
        },
        strategy::{FrameParams, Strategy},
        view::{Shading, View, sort_key, viewpoint},
    },
    world::{Pass, World},
};

/// Which of a chunk's faces a view draws.
#[derive(Clone, Copy, PartialEq)]
pub struct FaceFilter {
    /// Where it may show buried faces.
    pub buried: Aabb,
    shows_unions: bool,
    shows_portals: bool,
    shows_backdrops: bool,
    /// Given if back faces are culled.
    viewpoint: Option<Vec4>,
}

impl FaceFilter {
    pub fn new(world: &World, view: &View, strategy: Strategy, aspect: f64) -> Self {
        Self {
            buried: if strategy.drops_buried_faces { buried_in_sight(world, view, aspect) } else { Aabb::EVERYWHERE },
            shows_unions: strategy.merges_faces,
            shows_portals: view.shows_pass(Pass::Portal),
            shows_backdrops: view.shows_pass(Pass::Backdrop),
            viewpoint: strategy.culls_back_faces.then(|| viewpoint(&view.camera).as_vec4()),
        }
    }

    /// Whether it wants of each chunk what that has in its static indices.
    pub(super) fn matches_static_indices(&self) -> bool {
        self.buried.is_empty() && self.shows_unions && self.viewpoint.is_some()
    }

    fn has_role(&self, role: FaceRole) -> bool {
        match role {
            FaceRole::Plain => true,
            FaceRole::Buried => !self.buried.is_empty(),
            FaceRole::Merged => !self.shows_unions,
            FaceRole::Union => self.shows_unions,
        }
    }

    fn has_pass(&self, pass: Pass) -> bool {
        (pass != Pass::Portal || self.shows_portals) && (pass != Pass::Backdrop || self.shows_backdrops)
    }

    fn faces_away(&self, fan: &Fan) -> bool {
        self.viewpoint.is_some_and(|viewpoint| fan.plane.dot(viewpoint) < -EDGE_ON_MARGIN)
    }
}

/// Buried faces show only where the near plane cuts into a brush.
fn buried_in_sight(world: &World, view: &View, aspect: f64) -> Aabb {
    let camera = &view.camera;
    if view.is_perspective() {
        let reach = camera.eye.distance(camera.unproject(aspect, DVec2::ONE, camera.near));
        return world.buried_in_sight(camera.eye, reach);
    }
    let near_plane = Aabb::of(camera.corners(aspect).into_iter().take(4));
    if world.brushes_touching(near_plane).next().is_some() { Aabb::EVERYWHERE } else { Aabb::EMPTY }
}

/// The direct path takes one call for a fast brush, and one for each side of any other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirectCall {
    /// The piece's place among the visible ones.
    piece: u32,
    side: u32,
}

/// A face that is drawn in its turn, and not pooled with the rest of its batch.
#[derive(Clone, Copy)]
pub struct OrderedFace {
    pass: Pass,
    /// Of its piece, as a sort key. It is 0 in passes that write depth.
    pub distance: u32,
    pub call: DirectCall,
    pub chunk: u32,
    pub fan: Fan,
    pub flashes: usize,
}

#[derive(Default)]
pub struct FaceCounts {
    pub fast_brushes: usize,
    pub per_face_brushes: usize,
    pub faces: usize,
}

/// Its vectors keep their room from frame to frame.
#[derive(Default)]
pub struct FaceList {
    /// Of all faces but the blended ones.
    pub indices: RunBuilder<u32>,
    pub counts: FaceCounts,
    /// Whether the main sun may reach any.
    pub has_sunlit: bool,
    /// Backdrops and blended faces from far to near, and on the direct path all others before them.
    ordered: Vec<OrderedFace>,
}

impl FaceList {
    /// With `skips_static`, it leaves out the faces that their chunk's static indices draw.
    pub(super) fn gather(
        &mut self,
        scene: &GpuScene,
        frame: &FrameParams,
        visibility: &Visibility,
        hidden: &HiddenFaces,
        filter: &FaceFilter,
        skips_static: bool,
    ) {
        profile_scope!("ozone.gather");
        let materials = &scene.store.materials;
        let view = frame.view;
        let is_pooled = frame.strategy.shares_calls;
        // A large carved brush is there twice: whole, and in sections.
        let duplicate = if is_pooled { PieceKind::SplitBrush } else { PieceKind::Section };
        let sunlit = view.shows_sun_shadows().then(|| scene.light.sunlit());
        self.has_sunlit = false;
        self.ordered.clear();
        self.counts = FaceCounts::default();
        for (order, visible) in (0..).zip(&visibility.pieces) {
            let (chunk, piece) = visible.place.resolve(scene);
            self.counts.fast_brushes += usize::from(piece.is_brush() && piece.is_fast);
            self.counts.per_face_brushes += usize::from(piece.is_brush() && !piece.is_fast);
            if piece.kind == duplicate {
                continue;
            }
            let fog = fog_mode(view, &piece.bounds);
            let near_flashes = visibility.flashes.reaching(&piece.bounds);
            for fan in chunk.fans[piece.fans()].iter().filter(|fan| filter.has_role(fan.role)) {
                let batch = materials.batch_id(fan.material);
                let key = materials.key(batch);
                let is_culled = !key.is_two_sided && filter.faces_away(fan) || hidden.contains(visible, fan);
                if is_culled || !filter.has_pass(key.pass) || skips_static && is_static(piece, fan, materials) {
                    continue;
                }
                self.counts.faces += 1;
                let flashes = visibility.flashes.reaching_plane(near_flashes, fan.plane.as_dvec4()).shader_count();
                let is_sunless = sunlit.is_some_and(|sunlit| !sunlit.contains(fan.first));
                self.has_sunlit |= !is_sunless;
                let needs_order = key.pass >= Pass::Backdrop;
                if is_pooled && !needs_order {
                    let lighting = RunLighting { flashes, is_sunless, fog }.with_a_shader(key.features);
                    emit(fan, view, self.indices.bucket(batch, lighting));
                    continue;
                }
                let side = if piece.is_fast { 0 } else { Side::facing(fan.plane.truncate().as_dvec3()) as u32 };
                self.ordered.push(OrderedFace {
                    pass: key.pass,
                    distance: if needs_order { sort_key(view.distance_to(piece.bounds.centre())) } else { 0 },
                    call: DirectCall { piece: order, side },
                    chunk: visible.place.chunk,
                    fan: *fan,
                    flashes,
                });
            }
        }
        self.indices.finish(materials);
        self.list_ordered(materials, frame);
    }

    /// They are left to the depth sort.
    pub fn blended(&self) -> &[OrderedFace] {
        &self.ordered[self.first_blended()..]
    }

    fn first_blended(&self) -> usize {
        self.ordered.partition_point(|face| face.pass < Pass::Blended)
    }

    fn list_ordered(&mut self, materials: &Materials, frame: &FrameParams) {
        self.ordered.sort_unstable_by_key(|face| (face.pass, Reverse(face.distance), face.call, face.fan.first));
        let unblended = &self.ordered[..self.first_blended()];
        for faces in unblended.chunk_by(|a, b| a.shares_call_with(b, materials, frame)) {
            let start = self.indices.items.len();
            for face in faces {
                emit(&face.fan, frame.view, &mut self.indices.items);
            }
            let mut run = BatchRun::new(materials.batch_id(faces[0].fan.material), start..self.indices.items.len());
            run.lighting.flashes = faces.iter().map(|face| face.flashes).max().unwrap_or(0);
            self.indices.runs.push(run);
        }
    }
}

impl OrderedFace {
    pub fn shares_call_with(&self, other: &Self, materials: &Materials, frame: &FrameParams) -> bool {
        materials.batch_id(self.fan.material) == materials.batch_id(other.fan.material)
            && (frame.strategy.shares_calls || self.call == other.call)
    }
}

/// Adds a face's triangles or, in a wire view, its edges.
pub fn emit(fan: &Fan, view: &View, indices: &mut Vec<u32>) {
    if view.shading == Shading::Wire {
        indices.extend(fan.outline().flatten());
    } else {
        fan.triangles().for_each(|triangle| indices.extend_from_slice(&triangle));
    }
}
