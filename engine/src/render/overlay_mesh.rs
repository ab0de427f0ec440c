//! Coloured lines and triangles over the world, for outlines, grids and handles.

use glam::DVec3;

use super::resources::vertex::OverlayVertex;
use crate::{
    geometry::{Aabb, Polygon},
    world::World,
};

/// It is uploaded once, and stays on the GPU while its `Arc` lives.
#[derive(Clone, Debug, Default)]
pub struct OverlayMesh {
    /// Whether the world in front of it leaves it visible.
    pub is_on_top: bool,
    pub(super) triangles: Vec<OverlayVertex>,
    pub(super) lines: Vec<OverlayVertex>,
}

fn vertex(point: DVec3, colour: [u8; 4]) -> OverlayVertex {
    OverlayVertex { position: point.as_vec3(), colour }
}

impl OverlayMesh {
    pub fn on_top() -> Self {
        Self { is_on_top: true, ..Self::default() }
    }

    /// The faces within `bounds` that a body collides with. Those that are not drawn are filled in.
    pub fn of_solids(world: &World, bounds: Aabb) -> Self {
        const SEEN: [u8; 4] = [40, 255, 255, 255];
        const UNSEEN: [u8; 4] = [255, 160, 40, 255];
        let mut mesh = Self::default();
        for brush in world.brushes_touching(bounds).filter(|brush| brush.is_solid()) {
            for (_, face) in brush.carved().touching(bounds) {
                if brush.is_drawn() && !brush.is_quantum() && world.material(face).pass().is_some() {
                    mesh.outline(&face.polygon, SEEN);
                } else {
                    mesh.outline(&face.polygon, UNSEEN);
                    mesh.fill(&face.polygon, [UNSEEN[0], UNSEEN[1], UNSEEN[2], 40]);
                }
            }
        }
        for [a, b, c] in world.entity_lists().terrains.iter().flat_map(|(_, terrain)| terrain.triangles_near(bounds)) {
            // The third edge is a neighbour's.
            mesh.line(a, b, [SEEN[0], SEEN[1], SEEN[2], 90]);
            mesh.line(a, c, [SEEN[0], SEEN[1], SEEN[2], 90]);
        }
        mesh
    }

    pub fn line(&mut self, from: DVec3, to: DVec3, colour: [u8; 4]) {
        self.lines.extend([vertex(from, colour), vertex(to, colour)]);
    }

    pub fn triangle(&mut self, corners: [DVec3; 3], colour: [u8; 4]) {
        self.triangles.extend(corners.map(|corner| vertex(corner, colour)));
    }

    pub fn outline(&mut self, polygon: &Polygon, colour: [u8; 4]) {
        polygon.edges().for_each(|(from, to)| self.line(from, to, colour));
    }

    pub fn fill(&mut self, polygon: &Polygon, colour: [u8; 4]) {
        polygon.points[1..].windows(2).for_each(|edge| self.triangle([polygon.points[0], edge[0], edge[1]], colour));
    }
}
