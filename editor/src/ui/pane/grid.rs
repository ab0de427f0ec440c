//! The grid of a 2D pane with its coordinates, and the ground of a 3D one.

use eframe::egui::{Align2, FontId, Painter, vec2};
use glam::{DVec2, DVec3};
use ozone_engine::{geometry::Aabb, render::Sketch};

use super::sketches::tinted;
use crate::{ui::theme, view::Viewport};

/// Every eighth line is brighter.
const MAJOR: f64 = 8.0;

/// The grid's step, doubled until its lines are this many points apart.
fn spacing(viewport: &Viewport, grid: f64, points: f64) -> f64 {
    grid * (points * viewport.scale_at_depth(0.0) / grid).max(1.0).log2().ceil().exp2()
}

fn shown(viewport: &Viewport) -> Aabb {
    Aabb::of([DVec2::ZERO, viewport.size].map(|corner| viewport.unproject(corner, 0.0)))
}

fn lines(bounds: Aabb, axis: usize, step: f64) -> impl Iterator<Item = f64> {
    ((bounds.min[axis] / step).ceil() as i64..=(bounds.max[axis] / step).floor() as i64).map(move |n| n as f64 * step)
}

pub fn sketch(viewport: &Viewport, grid: f64, base: f64) -> Sketch {
    let (mut sketch, bounds, step, normal) = match viewport.flat_axis() {
        Some(axis) => (Sketch::on_top(), shown(viewport), spacing(viewport, grid, 9.0), axis),
        None => {
            // Below any floor that lies on the base, so it shows only where there is nothing else to build on.
            let centre = (viewport.camera.eye / 32.0).round().with_z(0.0) * 32.0 + DVec3::Z * (base - 0.25);
            (Sketch::default(), Aabb::around(centre, DVec3::new(96.0, 96.0, 0.0)), 4.0, 2)
        }
    };
    for axis in (0..3).filter(|axis| *axis != normal) {
        for coordinate in lines(bounds, axis, step) {
            let (mut from, mut to) = (bounds.min, bounds.max);
            (from[axis], to[axis]) = (coordinate, coordinate);
            let colour = match coordinate % (step * MAJOR) == 0.0 {
                _ if coordinate == 0.0 => tinted(theme::AXES[3 - axis - normal], 110),
                true => tinted(theme::DIM, 56),
                false => tinted(theme::DIM, 28),
            };
            sketch.line(from, to, colour);
        }
    }
    sketch
}

/// Numbers along the top and the left edge.
pub fn coordinates(painter: &Painter, viewport: &Viewport, grid: f64) {
    let (rect, step) = (painter.clip_rect(), spacing(viewport, grid, 52.0));
    for (edge, direction) in [viewport.camera.axes.x_axis, viewport.camera.axes.y_axis].into_iter().enumerate() {
        let axis = direction.abs().max_position();
        for coordinate in lines(shown(viewport), axis, step) {
            let mut point = viewport.camera.eye;
            point[axis] = coordinate;
            let along = viewport.project(point).map_or(0.0, |at| at[edge] as f32);
            let (offset, anchor) =
                [(vec2(along, 2.0), Align2::CENTER_TOP), (vec2(3.0, along), Align2::LEFT_CENTER)][edge];
            if along > 22.0 {
                let colour = theme::AXES[axis].lerp_to_gamma(theme::DIM, 0.6);
                painter.text(rect.min + offset, anchor, coordinate, FontId::monospace(9.0), colour);
            }
        }
    }
}
