//! A `sub` that cuts nothing.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{AuditContext, Finding, duplicate};
use crate::{
    document::{LineId, Op},
    geometry::{EPSILON, OverBudget, Polygon, Region, Sides, WorkMeter, subtract},
    problem::Fault,
    world::{Brush, World},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let world = context.world;
    let repeats: FxHashSet<LineId> = duplicate::pairs(context).map(|pair| pair.repeat).collect();
    let is_judged = |sub: &&Brush| sub.op() == Op::Sub && sub.shape().has_volume() && !repeats.contains(&sub.line());
    let budget = world.clipping_budget();
    let is_idle = |sub: &&Brush| {
        let mut meter = budget.meter();
        let mut earlier = added_near(world, sub).filter(|brush| world.csg_order(brush) < world.csg_order(sub));
        // Once the limit on work is reached, a `sub` is taken to cut.
        let is_cut = |brush| context.is_left_uncut(brush) || cuts(world, sub, brush, &mut meter).unwrap_or(true);
        !sub.is_cutter() || !earlier.any(is_cut)
    };
    let has_level_gravity = world.entity_lists().zones.iter().all(|zone| zone.physics.up == DVec3::Z);
    world.brushes().filter(is_judged).filter(is_idle).map(|sub| finding(context, sub, has_level_gravity)).collect()
}

fn finding(context: &AuditContext, sub: &Brush, has_level_gravity: bool) -> Finding {
    let world = context.world;
    let with_hint = |hint: &str| {
        context.finding(sub.line(), |span| Fault::warning("idle-sub", span, "this `sub` cuts nothing").hint(hint))
    };
    if !sub.is_cutter() {
        return with_hint("a brush with the QUANTUM or NO_BSP_CUTS flag takes no part in CSG").fixed_by_removal();
    }
    let later = Vec::from_iter(added_near(world, sub).filter(|brush| world.csg_order(brush) > world.csg_order(sub)));
    let Some(target) = later.iter().min_by_key(|brush| world.csg_order(brush)) else {
        let finding = with_hint("no solid is there that it can cut; to make one, write `add`");
        return finding.fixed_by_removal().relying_on(sub.bounds());
    };
    let number = context.line_number(target.line());
    let finding = with_hint(&format!("it cuts only what comes before it; move it below line {number}"));
    // With several brushes in its way, only the author knows which are walls and which are furniture.
    if later.len() > 1
        || world.document().is_expanded(target.line())
        || !has_level_gravity
        || would_cut_a_floor(sub, target)
    {
        return finding;
    }
    let line_after_target = world.document().written_after(target.line());
    finding
        .fixed_by(format!("Move it below line {number}"), |edit| _ = edit.relocate(sub.line(), line_after_target))
        .relying_on(sub.bounds())
}

fn added_near<'a>(world: &'a World, sub: &Brush) -> impl Iterator<Item = &'a Brush> {
    let near = world.brushes_touching(sub.bounds().grown(-EPSILON));
    near.filter(|brush| brush.op() == Op::Add && brush.takes_part_in_csg())
}

fn would_cut_a_floor(sub: &Brush, brush: &Brush) -> bool {
    let region = sub.region();
    let mut polygons = brush.carved().touching(region.bounds()).map(|(_, face)| &face.polygon);
    // A plane holds a body up from either side.
    let is_floor = |polygon: &Polygon| polygon.plane.normal.z > EPSILON || !brush.shape().has_volume();
    polygons.any(|polygon| is_floor(polygon) && region.clip(polygon, Sides::Back).is_some())
}

/// Whether the `sub` takes anything of the brush that earlier ones have left.
///
/// A `sub` in the middle of a large room leaves no wall, and is needed all the same. So this looks for any piece of
/// the boundary of the volume that it takes, which can only come from its own faces, the brush's or an earlier cutter's.
fn cuts(world: &World, sub: &Brush, brush: &Brush, meter: &mut WorkMeter) -> Result<bool, OverBudget> {
    let bounds = sub.bounds().grown(EPSILON);
    if brush.carved().touching(bounds).any(|(_, face)| face.source == sub.id()) {
        return Ok(true);
    }
    let is_earlier_sub = |other: &&Brush| other.op() == Op::Sub && world.csg_order(other) < world.csg_order(sub);
    let earlier: Vec<&Brush> = world.cutters_of(brush, sub.bounds()).filter(is_earlier_sub).collect();
    meter.spend(earlier.len() * WorkMeter::POLYGON)?;
    let holes: Vec<Region> = earlier.iter().map(|cutter| cutter.region()).collect();
    let holes = Vec::from_iter(holes.iter().map(|region| (region, Sides::Back)));

    let polygons_of = |brush: &Brush| Vec::from_iter(brush.whole().touching(bounds).map(|(_, f)| f.polygon.clone()));
    let mut candidates = polygons_of(brush);
    let mut limits = vec![sub.region()];
    if brush.shape().has_volume() {
        limits.push(brush.region());
        candidates.extend(polygons_of(sub));
        candidates.extend(earlier.iter().flat_map(|cutter| polygons_of(cutter)).map(|polygon| polygon.flipped()));
    }
    for polygon in candidates {
        if let Some(piece) = clip_to_all(polygon, &limits, meter)?
            && !subtract(piece, &holes, meter)?.is_empty()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The part of a polygon that has every one of the regions behind it.
fn clip_to_all(mut polygon: Polygon, regions: &[Region], meter: &mut WorkMeter) -> Result<Option<Polygon>, OverBudget> {
    for region in regions {
        match region.clip_with(&polygon, Sides::Back, meter)? {
            Some(inside) => polygon = inside,
            None => return Ok(None),
        }
    }
    Ok(Some(polygon))
}
