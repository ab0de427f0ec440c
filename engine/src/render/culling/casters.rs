//! Lists the brushes and terrain that are drawn into a depth map.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, Vec4};

use super::{
    sky_portals::SkyPortals,
    tessellation::{TerrainViewer, Tessellator},
};
use crate::{
    camera::{Camera, Frustum, Lens},
    geometry::Aabb,
    limits,
    render::{
        resources::{materials::Materials, runs::BatchRun},
        scene::{
            GpuScene,
            mesh::{FaceRole, Fan, MeshPiece, PieceKind},
        },
        strategy::FrameParams,
        view::View,
    },
    world::Pass,
};

/// Which things a depth map shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Casters<'a> {
    Nothing,
    Still,
    Moving,
    /// Moving props, by their places.
    Listed(&'a [usize]),
}

/// What the casters stop.
#[derive(Clone, Copy)]
pub enum Blocked {
    /// With the light's viewpoint.
    Light(Vec4),
    Rain,
}

#[derive(Clone, Copy)]
pub struct CasterQuery<'a> {
    pub volume: Frustum,
    pub casters: Casters<'a>,
    pub blocked: Blocked,
}

/// Where a cascade is read.
#[derive(Clone, Copy)]
pub struct ShadowReceivers {
    pub view: Frustum,
    pub eye: DVec3,
    /// Across the light in two ways, and along it.
    pub axes: DMat3,
    /// Up to this far from the eye, across the light, a finer cascade is read instead.
    pub inner_reach: f64,
    /// How far around itself a point reads the map.
    pub margin: f64,
}

impl ShadowReceivers {
    pub fn may_be_shaded_by(&self, caster: &Aabb) -> bool {
        let caster = &caster.grown(self.margin);
        let to_light_axes = self.axes.transpose();
        let reach = (to_light_axes * (caster.centre() - self.eye)).abs() + to_light_axes.abs() * caster.size() / 2.0;
        reach.x.max(reach.y) > self.inner_reach && self.view.may_see_swept(caster, self.axes.z_axis)
    }
}

/// What picks the levels of detail in a depth map.
#[derive(Clone, Copy)]
pub struct CasterDetail {
    /// The width of a texel, or zero without levels of detail.
    pub error: f32,
    pub toward_light: DVec3,
}

impl CasterDetail {
    /// For a map that is this many texels high.
    pub fn new(frame: &FrameParams, camera: &Camera, texels: i32) -> Self {
        let error = match camera.lens {
            Lens::Orthographic(height) if frame.strategy.uses_levels_of_detail => height as f32 / texels as f32,
            _ => 0.0,
        };
        Self { error, toward_light: -camera.forward() }
    }
}

struct DepthMapViewer<'a> {
    volume: &'a Frustum,
    detail: CasterDetail,
}

impl TerrainViewer for DepthMapViewer<'_> {
    fn position(&self) -> DVec2 {
        self.detail.toward_light.truncate() * limits::COORDINATE
    }

    fn may_see_tile(&self, bounds: &Aabb) -> bool {
        self.volume.may_see(bounds)
    }

    fn may_see_part(&self, bounds: &Aabb) -> bool {
        self.volume.may_see(bounds)
    }

    /// Half, since a stitched leaf may stray by twice its error, and the ground must not shadow itself.
    fn tolerance(&self, _: &Aabb) -> f32 {
        self.detail.error / 2.0
    }

    fn hiding_covers(&self) -> u8 {
        0
    }
}

impl Blocked {
    pub(super) fn by_material(self, materials: &Materials, material: u16) -> bool {
        match self {
            Self::Light(_) => materials.casts_shadow(material),
            Self::Rain => materials.stops_rain(material),
        }
    }

    fn by_face(self, materials: &Materials, piece: &MeshPiece, fan: &Fan) -> bool {
        let key = materials.key_of_material(fan.material);
        let is_on_the_right_side = match self {
            Self::Light(viewpoint) => fan.plane.dot(viewpoint) > 0.0,
            // Ceilings count and not rooftops, so rain falls through a sky portal in a carved block. Water stops it
            // at the surface.
            Self::Rain => fan.plane.z < 0.0 || key.pass == Pass::Blended,
        };
        (is_on_the_right_side || key.is_two_sided || piece.is_sheet) && self.by_material(materials, fan.material)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MaskedTriangle {
    batch: usize,
    corners: [u32; 3],
}

/// What one query added to a [`CasterList`].
#[derive(Default)]
pub struct ListedCasters {
    /// Of `indices`: what may lie outside a sky portal. It is drawn first, and erased where the portals are.
    pub outer: Range<usize>,
    pub portals: Range<usize>,
    /// The rest of what needs positions alone.
    pub solid: Range<usize>,
    /// Of `masked_runs`.
    pub masked: Range<usize>,
}

/// The triangles for all of a frame's depth maps.
#[derive(Default)]
pub struct CasterList {
    pub indices: Vec<u32>,
    pub masked_runs: Vec<BatchRun>,
    /// This and what follows are of the last query.
    pub portals: SkyPortals,
    outer: Vec<u32>,
    masked: Vec<MaskedTriangle>,
    tessellator: Tessellator,
}

impl CasterList {
    pub fn clear(&mut self) {
        self.indices.clear();
        self.masked_runs.clear();
    }

    pub fn add(&mut self, scene: &GpuScene, view: &View, query: &CasterQuery, detail: CasterDetail) -> ListedCasters {
        self.portals.clear();
        if let Blocked::Light(viewpoint) = query.blocked {
            self.portals.find(scene, view, &query.volume, viewpoint.truncate().as_dvec3());
        }
        if query.casters != Casters::Still {
            return ListedCasters::default();
        }
        let first_index = self.indices.len();
        self.add_brushes(scene, view, query);
        for terrain in scene.terrains.stored.iter().filter(|terrain| !view.hides(Some(terrain.line))) {
            let is_outer = self.portals.may_be_shaded_by(&terrain.bounds());
            let indices = if is_outer { &mut self.outer } else { &mut self.indices };
            self.tessellator.tessellate(terrain, &DepthMapViewer { volume: &query.volume, detail }, indices, drop);
        }
        let solid = first_index..self.indices.len();
        self.indices.append(&mut self.outer);
        let outer = solid.end..self.indices.len();
        if !outer.is_empty() {
            self.indices.extend(self.portals.indices());
        }
        let portals = outer.end..self.indices.len();

        let first_run = self.masked_runs.len();
        self.masked.sort_unstable();
        for triangles in self.masked.chunk_by(|a, b| a.batch == b.batch) {
            let start = self.indices.len();
            self.indices.extend(triangles.iter().flat_map(|triangle| triangle.corners));
            let range = start..self.indices.len();
            self.masked_runs.push(BatchRun::new(triangles[0].batch, range));
        }
        self.masked.clear();
        ListedCasters { outer, portals, solid, masked: first_run..self.masked_runs.len() }
    }

    fn add_brushes(&mut self, scene: &GpuScene, view: &View, query: &CasterQuery) {
        let materials = &scene.store.materials;
        let may_see = |bounds: &_| query.volume.may_see(bounds);
        let is_caster = |piece: &&MeshPiece| {
            let stays_put = view.observer.is_none() || piece.is_fixed();
            matches!(piece.kind, PieceKind::Brush | PieceKind::Section)
                && stays_put
                && may_see(&piece.bounds)
                && !view.hides(piece.brush)
        };
        let shows_buried = view.hides_anything();
        for chunk in scene.chunks.index.matching(may_see).map(|at| &scene.chunks.stored[at]) {
            let groups = chunk.groups.iter().filter(|group| may_see(&group.bounds));
            for piece in groups.flat_map(|group| group.of(&chunk.pieces)).filter(is_caster) {
                let is_outer = self.portals.may_be_shaded_by(&piece.bounds);
                for fan in &chunk.fans[piece.fans()] {
                    if (shows_buried || fan.role != FaceRole::Buried) && query.blocked.by_face(materials, piece, fan) {
                        self.add_face(materials, fan, is_outer);
                    }
                }
            }
        }
    }

    /// The lightmaps alone have the shadow of an outer face with holes.
    fn add_face(&mut self, materials: &Materials, fan: &Fan, is_outer: bool) {
        let batch = materials.batch_id(fan.material);
        if materials.key(batch).pass != Pass::Masked {
            let indices = if is_outer { &mut self.outer } else { &mut self.indices };
            fan.triangles().for_each(|triangle| indices.extend_from_slice(&triangle));
        } else if !is_outer {
            self.masked.extend(fan.triangles().map(|corners| MaskedTriangle { batch, corners }));
        }
    }
}
