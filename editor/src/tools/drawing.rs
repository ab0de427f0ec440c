//! Where a drawing, a cut or a new entity lands, and how a drag becomes a box.

use glam::DVec3;
use ozone_engine::{
    document::Op,
    geometry::{Aabb, EPSILON, Plane},
};

use super::Pointer;
use crate::{
    Editor,
    edit::{
        rounded,
        shapes::{Figure, Span},
        tidy,
    },
    view::{Ray, cast},
};

/// A snapped point on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub point: DVec3,
    /// The axis nearest to the surface's normal.
    pub normal: DVec3,
}

impl Footing {
    pub fn axis(&self) -> usize {
        self.normal.abs().max_position()
    }

    pub fn plane(&self) -> Plane {
        Plane::through(self.point, self.normal)
    }
}

/// A drag that draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub start: Footing,
    end: DVec3,
    /// How far it reaches along the normal, behind the surface and in front of it.
    reach: [f64; 2],
    /// While Alt is down: where along the normal the pointer took hold, less the reach at that time.
    lift: Option<f64>,
}

impl Editor {
    /// The surface under the pointer in 3D, or else the plane that the pane draws on.
    pub fn footing(&self, pointer: Pointer) -> Footing {
        let viewport = self.panes.viewport(pointer.pane);
        let (ray, pen) = (viewport.ray(pointer.at), &self.tools.pen);
        let (point, normal) = match viewport.flat_axis() {
            Some(2) => (viewport.unproject(pointer.at, 0.0).with_z(pen.base), DVec3::Z),
            Some(_) => (self.options.snapped(viewport.unproject(pointer.at, 0.0)), -viewport.camera.forward()),
            None => cast::surface(&self.session, ray, &|line| self.session.is_ground(line)).map_or_else(
                || {
                    let ground = ray.meets(Plane::through(DVec3::Z * pen.base, DVec3::Z));
                    (ground.filter(|point| point.distance(ray.origin) < 200.0).unwrap_or(ray.at(12.0)), DVec3::Z)
                },
                |hit| (hit.point, hit.normal),
            ),
        };
        self.footing_at(point, normal)
    }

    pub(super) fn footing_at(&self, point: DVec3, normal: DVec3) -> Footing {
        let axis = normal.abs().max_position();
        let mut snapped = self.options.snapped(point);
        snapped[axis] = rounded::<3>(point[axis]);
        Footing { point: snapped, normal: DVec3::AXES[axis] * normal[axis].signum() }
    }

    /// Where an entity lands. From above, that is on the floor nearest the base height, not on the roof.
    pub fn landing(&self, pointer: Pointer) -> Footing {
        let footing = self.footing(pointer);
        match self.panes.viewport(pointer.pane).flat_axis() {
            Some(2) => {
                let down = |height: f64| Ray { origin: footing.point + DVec3::Z * height, direction: DVec3::NEG_Z };
                let ground = |height| cast::surface(&self.session, down(height), &|line| self.session.is_ground(line));
                let is_buried = self.is_solid_at(down(1.0).origin);
                let heights = [1.0, 2.5, 3.5, 6.0, 12.0, 1000.0].into_iter();
                let above = |hit: &cast::Hit| !is_buried || hit.point.z > footing.point.z;
                heights.filter_map(ground).find(above).map_or(footing, |hit| self.footing_at(hit.point, DVec3::Z))
            }
            Some(_) => Footing { normal: DVec3::Z, ..footing },
            None => footing,
        }
    }

    fn is_solid_at(&self, point: DVec3) -> bool {
        let around = self.session.world().brushes_touching(Aabb::of([point])).filter(|b| b.contains(point, 0.0));
        let last = around.max_by_key(|brush| self.session.world().document().position(brush.line()));
        last.is_some_and(|brush| brush.op() == Op::Add)
    }

    pub(super) fn start_drawing(&self, pointer: Pointer) -> Drawing {
        let (start, pen) = (self.footing(pointer), &self.tools.pen);
        let reach = match self.panes.viewport(pointer.pane).flat_axis() {
            Some(0 | 1) => [self.options.step(pen.depth() / 2.0), pen.depth() - self.options.step(pen.depth() / 2.0)],
            None if pen.op == Op::Sub => [self.wall_thickness(start).unwrap_or(pen.depth()), 0.0],
            // What is drawn on a wall is a ledge or a frame more often than a tower lying down.
            None if start.axis() != 2 => [0.0, pen.depth().min(1.0)],
            _ => [0.0, pen.depth()],
        };
        Drawing { start, end: start.point, reach, lift: None }
    }

    /// How deep a cutter must go to come out on the other side, if that is near.
    fn wall_thickness(&self, start: Footing) -> Option<f64> {
        // Off the grid line that the footing is on, which is often where two brushes meet.
        let origin = start.point + (DVec3::ONE - start.normal.abs()) * 0.01;
        let (ray, mut depth) = (Ray { origin, direction: -start.normal }, 0.0);
        while depth <= self.tools.pen.depth().max(4.0) {
            let inside = Ray { origin: ray.at(depth + 10.0 * EPSILON), ..ray };
            let around = self.session.world().brushes_touching(Aabb::of([inside.origin]));
            let solids = around.filter(|brush| brush.op() == Op::Add && brush.contains(inside.origin, 0.0));
            match solids.filter_map(|brush| cast::whole_hit(brush, inside)).map(|hit| hit.distance).reduce(f64::max) {
                Some(distance) => depth = tidy(depth + 10.0 * EPSILON + distance),
                None => return (depth > 0.0).then_some(depth),
            }
        }
        None
    }

    /// The box that the drag spans now. With Alt, the pointer sets its depth.
    pub(super) fn span(&self, drawing: &mut Drawing, pointer: Pointer) -> Span {
        let viewport = self.panes.viewport(pointer.pane);
        let (ray, start, grid) = (viewport.ray(pointer.at), drawing.start, self.options.grid);
        let side = usize::from(drawing.reach[1] > 0.0);
        let outward = start.normal * if side == 1 { 1.0 } else { -1.0 };
        if let Some(along) = ray.passes(drawing.end, outward).filter(|_| pointer.keys.alt) {
            let lift = *drawing.lift.get_or_insert(along - drawing.reach[side]);
            drawing.reach[side] = self.options.step(along - lift).max(grid);
        } else if let Some(point) = ray.meets(start.plane()).filter(|_| drawing.lift.is_none()) {
            drawing.end = self.options.snapped(point);
            drawing.end[start.axis()] = start.point[start.axis()];
        }

        let figure = self.tools.pen.figure;
        let in_plane = DVec3::ONE - start.normal.abs();
        let stroke = drawing.end - start.point;
        let mut size = stroke.abs().max(DVec3::splat(grid)) * in_plane;
        if figure.is_round() || pointer.keys.shift {
            size = in_plane * size.max_element();
        }
        let [behind, in_front] = match (figure, drawing.reach) {
            (Figure::Plane, _) => [-0.01, 0.01],
            (Figure::Sphere, [behind, in_front]) => {
                [behind, in_front].map(|r| r / (behind + in_front) * size.max_element())
            }
            (_, reach) => reach,
        };
        let corners =
            [start.point - start.normal * behind, start.point + size.copysign(stroke) + start.normal * in_front];
        Span { bounds: Aabb::of(corners), normal: start.normal, stroke }
    }
}
