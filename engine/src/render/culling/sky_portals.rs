//! The faces that show the sky, and so let the sun in whatever lies outside them.

use glam::{DVec3, DVec4};

use crate::{
    camera::Frustum,
    geometry::Aabb,
    render::{
        scene::{
            GpuScene,
            mesh::{EDGE_ON_MARGIN, FaceRole, Fan, PieceKind},
        },
        view::View,
    },
    world::Pass,
};

struct SkyPortal {
    fan: Fan,
    /// Turned to face the sun.
    plane: DVec4,
    /// Of its brush, or of that section of it.
    bounds: Aabb,
}

/// Those within one shadow map's volume.
#[derive(Default)]
pub struct SkyPortals {
    toward_sun: DVec3,
    portals: Vec<SkyPortal>,
}

impl SkyPortals {
    pub fn clear(&mut self) {
        self.portals.clear();
    }

    pub fn find(&mut self, scene: &GpuScene, view: &View, volume: &Frustum, toward_sun: DVec3) {
        self.toward_sun = toward_sun;
        let is_portal = |fan: &&Fan| {
            fan.role != FaceRole::Buried && scene.store.materials.key_of_material(fan.material).pass == Pass::Portal
        };
        for chunk in scene.chunks.index.matching(|bounds| volume.may_see(bounds)).map(|at| &scene.chunks.stored[at]) {
            for piece in chunk.dynamic_pieces.iter().map(|at| &chunk.pieces[*at as usize]) {
                let is_still = matches!(piece.kind, PieceKind::Brush | PieceKind::Section) && piece.is_fixed();
                if !is_still || !volume.may_see(&piece.bounds) || view.hides(piece.brush) {
                    continue;
                }
                for fan in chunk.fans[piece.fans()].iter().filter(is_portal) {
                    let plane = fan.plane.as_dvec4();
                    let plane = plane * plane.truncate().dot(toward_sun).signum();
                    self.portals.push(SkyPortal { fan: *fan, plane, bounds: piece.bounds });
                }
            }
        }
    }

    /// Whether something within these bounds may lie between a portal and the sun.
    pub fn may_be_shaded_by(&self, bounds: &Aabb) -> bool {
        self.portals.iter().any(|portal| {
            let reach = portal.plane.truncate().abs().dot(bounds.size() / 2.0);
            let margin = portal.bounds.size() / 2.0;
            let swept = Aabb { min: bounds.min - margin, max: bounds.max + margin };
            portal.plane.dot(bounds.centre().extend(1.0)) + reach > EDGE_ON_MARGIN.into()
                && swept.ray_entry(portal.bounds.centre(), self.toward_sun).is_some()
        })
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.portals.iter().flat_map(|portal| portal.fan.triangles().flatten())
    }
}
