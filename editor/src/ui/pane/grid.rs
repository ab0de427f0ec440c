//! The grid of a 2D pane with its coordinates, and the ground of a 3D one.

use eframe::egui::{Align2, FontId, Painter, vec2};
use glam::{DVec2, DVec3};
use ozone_engine::{geometry::Aabb, render::OverlayMesh};

use super::outlines::tinted;
use crate::{edit::Z_AXIS, ui::theme, view::Viewport};

/// Every eighth line is brighter.
const MAJOR: f64 = 8.0;

/// The least room between lines, and between their numbers, in points.
const LINE_SPACING: f64 = 9.0;
const NUMBER_SPACING: f64 = 52.0;
/// The 3D grid reaches this far around the camera, and follows it a major line at a time.
const GROUND_REACH: f64 = 96.0;
const GROUND_STEP: f64 = 4.0;
/// It lies this far below the base, so it shows only where there is no floor.
const GROUND_DEPTH: f64 = 0.25;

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

pub fn mesh(viewport: &Viewport, grid: f64, base: f64) -> OverlayMesh {
    let (mut mesh, bounds, step, normal) = match viewport.flat_axis() {
        Some(axis) => (OverlayMesh::on_top(), shown(viewport), spacing(viewport, grid, LINE_SPACING), axis),
        None => {
            let stride = GROUND_STEP * MAJOR;
            let centre = (viewport.camera.eye / stride).round().with_z(0.0) * stride + DVec3::Z * (base - GROUND_DEPTH);
            (
                OverlayMesh::default(),
                Aabb::around(centre, DVec3::new(GROUND_REACH, GROUND_REACH, 0.0)),
                GROUND_STEP,
                Z_AXIS,
            )
        }
    };
    for axis in (0..3).filter(|axis| *axis != normal) {
        for coordinate in lines(bounds, axis, step) {
            let mut from = bounds.min;
            let mut to = bounds.max;
            from[axis] = coordinate;
            to[axis] = coordinate;
            let colour = match coordinate % (step * MAJOR) == 0.0 {
                _ if coordinate == 0.0 => tinted(theme::AXES[3 - axis - normal], 110),
                true => tinted(theme::DIM, 56),
                false => tinted(theme::DIM, 28),
            };
            mesh.line(from, to, colour);
        }
    }
    mesh
}

/// Numbers along the top and the left edge.
pub fn coordinates(painter: &Painter, viewport: &Viewport, grid: f64) {
    let rect = painter.clip_rect();
    let step = spacing(viewport, grid, NUMBER_SPACING);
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
