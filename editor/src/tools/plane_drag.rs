//! A point that follows the pointer across the pane's plane, which in 3D is level. With Alt it goes up and down.

use glam::{DVec2, DVec3};
use ozone_engine::geometry::Plane;

use crate::{input::Pointer, options::EditorOptions, view::Viewport};

/// The sine of the angle below which a ray runs too nearly along the plane to meet it usefully.
const EDGE_ON: f64 = 0.08;
/// Less travel than this along an axis is rounding noise.
const NO_TRAVEL: f64 = 1e-9;

pub struct PlaneDrag {
    pub from: DVec3,
    offset: DVec3,
    last: DVec2,
    is_alt_down: bool,
    /// Where the pointer and the offset were when Alt last changed.
    anchor_at: DVec2,
    anchor_offset: DVec3,
}

impl PlaneDrag {
    pub fn new(from: DVec3, start: Pointer) -> Self {
        Self {
            from,
            offset: DVec3::ZERO,
            last: start.at,
            is_alt_down: start.keys.alt,
            anchor_at: start.at,
            anchor_offset: DVec3::ZERO,
        }
    }

    /// Returns the offset from the start. With Shift, only along the axis on which it has gone furthest.
    pub fn follow(&mut self, viewport: &Viewport, pointer: Pointer) -> DVec3 {
        if pointer.keys.alt != self.is_alt_down {
            self.is_alt_down = pointer.keys.alt;
            self.anchor_at = self.last;
            self.anchor_offset = self.offset;
        }
        self.last = pointer.at;
        if let Some(from) = self.point_at(viewport, self.anchor_at)
            && let Some(to) = self.point_at(viewport, pointer.at)
        {
            self.offset = self.anchor_offset + to - from;
        }
        let longest = DVec3::AXES[self.offset.abs().max_position()];
        if pointer.keys.shift { self.offset * longest } else { self.offset }
    }

    /// Returns the offset that lands the point on the grid, along the axes on which it has moved.
    pub fn follow_to_grid(&mut self, viewport: &Viewport, pointer: Pointer, options: &EditorOptions) -> DVec3 {
        let travel = self.follow(viewport, pointer);
        let has_moved = travel.abs().cmpgt(DVec3::splat(NO_TRAVEL));
        DVec3::select(has_moved, options.snapped(self.from + travel) - self.from, DVec3::ZERO)
    }

    fn point_at(&self, viewport: &Viewport, at: DVec2) -> Option<DVec3> {
        let ray = viewport.ray(at);
        let through = self.from + self.anchor_offset;
        if self.is_alt_down && viewport.flat_axis().is_none() {
            return Some(DVec3::Z * ray.passes(through, DVec3::Z)?);
        }
        let normal = viewport.flat_axis().map_or(DVec3::Z, |axis| DVec3::AXES[axis]);
        if viewport.ray(self.anchor_at).direction.dot(normal).abs() < EDGE_ON {
            // At eye height the level plane is a line on the screen, so only sideways motion can be told.
            return ray.meets(Plane::through(through, viewport.camera.forward())).map(|point| point.with_z(0.0));
        }
        ray.meets(Plane::through(through, normal))
    }
}
