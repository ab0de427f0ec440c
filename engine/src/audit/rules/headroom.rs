//! A place where the player can stand but not jump. It trapped the original's player, and only bumps ours.

use glam::{DVec2, DVec3, IVec2, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Finding, Subject};
use crate::{
    geometry::{Aabb, EPSILON},
    problem::{Fault, Severity},
    world::{Brush, grid},
};

/// From just under the body's height to just under that and a jump.
const TOO_LOW: std::ops::Range<f64> = 2.79..5.04;
/// Places nearer than this along both X and Y count as one.
const APART: f64 = 4.0;
const SMALLEST_FLOOR: f64 = 2.0;

pub fn check(subject: &Subject) -> Vec<Finding> {
    if !subject.options.headroom_all {
        return Vec::new();
    }
    let is_floor =
        |brush: &&Brush| brush.is_solid() && brush.bounds().size().truncate().min_element() >= SMALLEST_FLOOR;
    let floors: Vec<&Brush> = subject.world.brushes().filter(is_floor).collect();
    let low_places = floors.into_par_iter().flat_map_iter(|floor| {
        footholds(floor).filter_map(move |feet| {
            let (gap, ceiling) = subject.ceiling_above(feet, TOO_LOW.end).filter(|(gap, _)| TOO_LOW.contains(gap))?;
            subject.world.solid_at(feet + DVec3::Z * gap / 2.0).is_none().then_some((floor, feet, gap, ceiling))
        })
    });
    let mut reported: FxHashMap<IVec2, DVec2> = FxHashMap::default();
    let mut findings = Vec::new();
    for (floor, feet, gap, ceiling) in low_places.collect::<Vec<_>>() {
        let cell = (feet.truncate() / APART).floor().as_ivec2();
        let mut around = grid(UVec2::ZERO, UVec2::splat(3)).filter_map(|at| reported.get(&(cell + at.as_ivec2() - 1)));
        if around.all(|other| (feet.truncate() - other).abs().max_element() >= APART) {
            reported.insert(cell, feet.truncate());
            let (floor, DVec3 { x, y, z }) = (subject.number(floor.line()), feet);
            let message = format!("at {x:.1} {y:.1} {z:.1} this brush leaves {gap:.2} above the one on line {floor}");
            let fault = |span| Fault::new(Severity::Info, "low-headroom", span, message).hint("a full jump takes 5.05");
            findings.push(subject.finding(ceiling.line(), fault));
        }
    }
    findings
}

/// Points of a grid on the faces that look up.
fn footholds(floor: &Brush) -> impl Iterator<Item = DVec3> {
    /// Keeps the work bounded on a floor of the largest size.
    const MOST_ALONG: f64 = 512.0;
    let bounds = floor.bounds();
    let size = bounds.size().truncate();
    let step = (size.max_element() / 64.0).clamp(2.0, 8.0).max(size.max_element() / MOST_ALONG);
    grid(UVec2::ZERO, (size / step).round().max(DVec2::ONE).as_uvec2()).flat_map(move |at| {
        let point = bounds.min.truncate() + (at.as_dvec2() * step + (size / 2.0).min(DVec2::splat(step / 2.0)));
        let above = point.extend(bounds.max.z + EPSILON);
        let faces = floor.carved().touching(Aabb::of([above, point.extend(bounds.min.z)]));
        let tops = faces.map(|(_, face)| &face.polygon).filter(|polygon| polygon.plane.normal.z > 0.5);
        tops.filter_map(move |top| Some(above - DVec3::Z * top.ray_hit(above, DVec3::NEG_Z)?))
    })
}
