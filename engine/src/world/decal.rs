//! The pieces of surface that a mark covers, so that it never hangs over an edge.

use glam::{DMat3, DVec2, DVec3};

use super::{Pass, TraceFilter, World};
use crate::geometry::{Aabb, Plane, Polygon, TraceRay};

/// A face that is turned farther than this cosine from a mark's own surface would only stretch it.
const LEAST_FACING: f64 = 0.45;
/// How far a mark reaches before and behind its own surface, as a share of its size.
const DEPTH: f64 = 0.2;
/// On terrain, a mark is this many squares a side.
const TERRAIN_SQUARES: u8 = 2;
/// Those squares bridge the ground's creases, so they lie this share of the mark's size above it.
const TERRAIN_LIFT: f64 = 0.02;

/// A square picture that is projected onto the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecalProjector {
    pub centre: DVec3,
    /// The picture's right and up, and the normal of its surface.
    pub axes: DMat3,
    pub size: f64,
}

impl DecalProjector {
    /// Where a point lies in the picture, from -1 to 1 rightward and upward.
    pub fn place_of(&self, point: DVec3) -> DVec2 {
        (self.axes.transpose() * (point - self.centre)).truncate() / (self.size / 2.0)
    }

    /// From its centre to a side, a side, and its front.
    fn reach(&self) -> DVec3 {
        DVec3::new(0.5, 0.5, DEPTH) * self.size
    }

    fn clip(&self, polygon: &Polygon) -> Option<Polygon> {
        let mut sides = (0..3).flat_map(|axis| [1.0, -1.0].map(|way| (self.axes.col(axis) * way, self.reach()[axis])));
        sides.try_fold(polygon.clone(), |piece, (outward, reach)| {
            piece.split(&Plane::through(self.centre + outward * reach, outward)).1
        })
    }
}

impl World {
    /// At most `most` pieces of the fixed, opaque solids and the terrain that the picture falls on.
    pub fn decal(&self, projector: &DecalProjector, most: usize) -> Vec<Polygon> {
        let bounds = Aabb::around(projector.centre, projector.axes.abs() * projector.reach());
        let is_near = |other: &Aabb| other.touches(&bounds);
        let brushes =
            self.brushes_matching(is_near).filter(|brush| (TraceFilter::SOLID.brush)(brush) && brush.is_drawn());
        let faces = brushes
            .flat_map(|brush| brush.cells_matching(is_near))
            .flat_map(|cell| self.trimmed(cell).matching(is_near))
            .filter(|(_, face)| face.polygon.plane.normal.dot(projector.axes.z_axis) > LEAST_FACING)
            .filter(|(_, face)| self.material(face).pass() == Some(Pass::Opaque));
        let on_brushes = faces.filter_map(|(_, face)| projector.clip(&face.polygon));
        on_brushes.chain(self.decal_on_terrain(projector)).take(most).collect()
    }

    fn decal_on_terrain(&self, projector: &DecalProjector) -> impl Iterator<Item = Polygon> {
        let filter = TraceFilter { brush: &|_| false, ..TraceFilter::SOLID };
        let ground = move |[across, up]: [u8; 2]| {
            let place = DVec2::new(across.into(), up.into()) / f64::from(TERRAIN_SQUARES) * 2.0 - 1.0;
            let [from, to] =
                [1.0, -1.0].map(|depth| projector.centre + projector.axes * (place.extend(depth) * projector.reach()));
            let hit = self.trace(TraceRay::between(from, to), &filter)?;
            Some(hit.point + projector.axes.z_axis * TERRAIN_LIFT * projector.size)
        };
        let squares = (0..TERRAIN_SQUARES).flat_map(|x| (0..TERRAIN_SQUARES).map(move |y| (x, y)));
        let triangles =
            squares.flat_map(|(x, y)| [[[x, y], [x + 1, y], [x + 1, y + 1]], [[x, y], [x + 1, y + 1], [x, y + 1]]]);
        triangles.filter_map(move |[a, b, c]| Polygon::new([ground(a)?, ground(b)?, ground(c)?]))
    }
}
