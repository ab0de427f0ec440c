//! A place where the player can stand but not jump. It trapped the original's player, and only bumps ours.

use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{AuditContext, Finding};
use crate::{
    audit::context::BrushHit,
    geometry::{Aabb, EPSILON},
    problem::{Fault, Severity},
    world::{Brush, grid},
};

/// From just under the body's height to just under that and a jump.
const TOO_LOW: Range<f64> = 2.79..5.04;
/// Places nearer than this along both X and Y count as one.
const APART: f64 = 4.0;
const SMALLEST_FOOTPRINT: f64 = 2.0;
/// Keeps the work bounded on a brush of the largest size.
const MOST_SAMPLES_ALONG: f64 = 512.0;
/// A brush gets this many samples along its longer side, if that keeps them within `SAMPLE_SPACING`.
const USUAL_SAMPLES_ALONG: f64 = 64.0;
const SAMPLE_SPACING: Range<f64> = 2.0..8.0;
/// The upward part of the normal of a floor that slopes by 60 degrees.
const LEVEL_NORMAL: f64 = 0.5;

struct LevelPoint {
    point: DVec3,
    /// The way out of the brush: straight up or down.
    outward: DVec3,
}

struct Gap<'a> {
    feet: DVec3,
    height: f64,
    floor: &'a Brush,
    ceiling: &'a Brush,
}

pub fn check(context: &AuditContext) -> Vec<Finding> {
    if !context.options.headroom_all {
        return Vec::new();
    }
    let is_wide = |brush: &&Brush| brush.bounds().size().truncate().min_element() >= SMALLEST_FOOTPRINT;
    let solids: Vec<&Brush> = context
        .world
        .brushes()
        .filter(|brush| brush.is_solid() && !context.is_left_uncut(brush))
        .filter(is_wide)
        .collect();
    let gaps: Vec<Gap> = solids.into_par_iter().flat_map_iter(|brush| low_gaps(context, brush)).collect();

    let mut reported: FxHashMap<IVec2, DVec2> = FxHashMap::default();
    let mut findings = Vec::new();
    for Gap { feet, height, floor, ceiling } in gaps {
        let cell = (feet.truncate() / APART).floor().as_ivec2();
        let mut around = grid(UVec2::ZERO, UVec2::splat(3)).filter_map(|at| reported.get(&(cell + at.as_ivec2() - 1)));
        if around.all(|other| (feet.truncate() - other).abs().max_element() >= APART) {
            reported.insert(cell, feet.truncate());
            let message =
                format!("this brush is {height:.2} above the one on line {}", context.line_number(floor.line()));
            let hint = format!("at {:.1} {:.1} {:.1}; a full jump takes 5.05", feet.x, feet.y, feet.z);
            let fault = |span| Fault::new(Severity::Info, "low-headroom", span, message).hint(hint);
            findings.push(context.finding(ceiling.line(), fault));
        }
    }
    findings
}

/// Both above and below the brush, since the grid of a large floor can miss a small roof, and the reverse.
fn low_gaps<'a>(context: &'a AuditContext, brush: &'a Brush) -> impl Iterator<Item = Gap<'a>> {
    level_points(brush).filter_map(move |LevelPoint { point, outward }| {
        let BrushHit { distance: height, brush: other } = context.solid_toward(point, outward, TOO_LOW.end)?;
        let is_open = || context.world.solid_at(point + outward * height / 2.0).is_none();
        (TOO_LOW.contains(&height) && is_open()).then(|| match outward.z > 0.0 {
            true => Gap { feet: point, height, floor: brush, ceiling: other },
            false => Gap { feet: point + outward * height, height, floor: other, ceiling: brush },
        })
    })
}

/// Points of a grid on the tops and undersides.
fn level_points(brush: &Brush) -> impl Iterator<Item = LevelPoint> {
    let bounds = brush.bounds();
    let size = bounds.size().truncate();
    let usual_step = (size.max_element() / USUAL_SAMPLES_ALONG).clamp(SAMPLE_SPACING.start, SAMPLE_SPACING.end);
    let step = usual_step.max(size.max_element() / MOST_SAMPLES_ALONG);
    let counts = (size / step).round().max(DVec2::ONE);
    grid(UVec2::ZERO, counts.as_uvec2()).flat_map(move |at| {
        let point = bounds.min.truncate() + (at.as_dvec2() + 0.5) * size / counts;
        let above = point.extend(bounds.max.z + EPSILON);
        let faces = brush.carved().touching(Aabb::of([above, point.extend(bounds.min.z)]));
        let level = faces.map(|(_, face)| &face.polygon).filter(|polygon| polygon.plane.normal.z.abs() > LEVEL_NORMAL);
        level.filter_map(move |polygon| {
            let depth = polygon.ray_hit(above, DVec3::NEG_Z)?;
            Some(LevelPoint { point: above - DVec3::Z * depth, outward: DVec3::Z * polygon.plane.normal.z.signum() })
        })
    })
}
