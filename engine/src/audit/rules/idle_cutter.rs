//! A `sub` that cuts nothing.

use rustc_hash::FxHashSet;

use super::{Finding, Subject, duplicate};
use crate::{
    document::{LineId, Op},
    geometry::{EPSILON, Effort, Exhausted, Region, Sides, subtract},
    problem::Fault,
    world::{Brush, World},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let world = subject.world;
    let repeats: FxHashSet<LineId> = duplicate::pairs(subject).map(|[_, repeat]| repeat).collect();
    let subs = world.brushes().filter(|brush| brush.op() == Op::Sub && brush.shape().has_volume());
    let subs = subs.filter(|sub| !repeats.contains(&sub.line()));
    let allowance = world.allowance();
    let idle = subs.filter(|sub| {
        let mut effort = allowance.task();
        !sub.is_cutter() || !added_near(world, sub).any(|brush| cuts(world, sub, brush, &mut effort).unwrap_or(true))
    });
    let finding = |sub: &Brush| {
        let position = |brush: &Brush| world.document().position(brush.line());
        let later = added_near(world, sub).filter_map(position).max().filter(|last| Some(*last) > position(sub));
        let hint = match later {
            _ if !sub.is_cutter() => "a brush with the QUANTUM or NO_BSP_CUTS flag takes no part in CSG".into(),
            Some(last) => format!("it cuts only what comes before it; move it below line {}", last + 1),
            None => "no solid is there; to make one, write `add`".into(),
        };
        let fault = |span| Fault::warning("idle-sub", span, "this `sub` cuts nothing").hint(hint);
        let finding = subject.finding(sub.line(), fault);
        match later.filter(|_| sub.is_cutter()) {
            Some(last) => finding.fixed_by(format!("Move it below line {}", last + 1), |edit| {
                edit.relocate(sub.line(), world.document().lines().get(last + 1).map(|line| line.id()));
            }),
            None => finding.fixed_by_removal(),
        }
    };
    idle.map(finding).collect()
}

fn added_near<'a>(world: &'a World, sub: &Brush) -> impl Iterator<Item = &'a Brush> {
    let near = world.brushes_touching(sub.bounds().grown(-EPSILON));
    near.filter(|brush| brush.op() == Op::Add && brush.takes_part_in_csg())
}

/// Whether it leaves a wall in the brush, or takes a piece of its outside that no earlier `sub` took.
fn cuts(world: &World, sub: &Brush, brush: &Brush, effort: &mut Effort) -> Result<bool, Exhausted> {
    if brush.carved().touching(sub.bounds().grown(EPSILON)).any(|(_, face)| face.source == sub.id()) {
        return Ok(true);
    }
    let position = |brush: &Brush| world.document().position(brush.line());
    let earlier = world.cutters_of(brush, sub.bounds()).filter(|c| c.op() == Op::Sub && position(c) < position(sub));
    let earlier: Vec<Region> = earlier.map(Brush::region).collect();
    effort.spend(earlier.len() * Effort::POLYGON)?;
    let (earlier, region) = (Vec::from_iter(earlier.iter().map(|region| (region, Sides::Back))), sub.region());
    for (_, face) in brush.whole().touching(region.bounds()).filter(|_| position(brush) < position(sub)) {
        if let Some(piece) = region.clip_with(&face.polygon, Sides::Back, effort)?
            && !subtract(piece, &earlier, effort)?.is_empty()
        {
            return Ok(true);
        }
    }
    Ok(false)
}
