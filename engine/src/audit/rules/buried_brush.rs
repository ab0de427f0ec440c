//! A brush of which nothing ever shows.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{AuditContext, Finding, duplicate};
use crate::{
    document::{LineId, Op},
    geometry::EPSILON,
    problem::Fault,
    world::{Brush, Face, GeometryCache, Shape, World},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    // A repeat hides its original, and removing both would leave a hole.
    let repeated: FxHashSet<LineId> = duplicate::pairs(context).map(|pair| pair.first).collect();
    // A mover comes out of what hides it.
    let is_judged = |brush: &&Brush| brush.is_drawn() && !brush.is_mover() && !repeated.contains(&brush.line());
    let brushes: Vec<&Brush> = context.world.brushes().filter(is_judged).collect();
    let finding = |brush: &Brush| {
        if brush.is_cut() && brush.carved().is_empty() {
            Some(erased(context, brush))
        } else {
            is_buried(context.world, brush).then(|| buried(context, brush))
        }
    };
    brushes.into_par_iter().filter_map(finding).collect()
}

fn erased(context: &AuditContext, brush: &Brush) -> Finding {
    let fault = |span| {
        Fault::warning("erased-brush", span, "later cutters leave nothing of this brush")
            .hint("remove it, or move its line below them")
    };
    let finding = context.finding(brush.line(), fault);
    // An `intersect` erases all the rest of the world, and is then the likelier mistake.
    if context.world.cutters_of(brush, brush.bounds()).any(|cutter| cutter.op() == Op::Intersect) {
        return finding;
    }
    finding.fixed_by_removal().relying_on(brush.bounds())
}

fn buried(context: &AuditContext, brush: &Brush) -> Finding {
    let container = container_of(context.world, brush);
    let hint = match container {
        Some(outer) => format!("it is inside line {}; remove it, or move it out", context.line_number(outer.line())),
        None => "move it into the open, unless it fills a gap between them".into(),
    };
    let fault = |span| Fault::warning("buried-brush", span, "other brushes hide all of this one").hint(hint);
    let finding = context.finding(brush.line(), fault);
    // A missing image may turn out to have holes.
    match container.filter(|outer| context.world.faults(outer.line()).is_empty()) {
        Some(_) => finding.fixed_by_removal().relying_on(brush.bounds()),
        None => finding,
    }
}

fn is_buried(world: &World, brush: &Brush) -> bool {
    let cache = GeometryCache::new(world);
    let is_hidden = |face: &Face| {
        let bounds = face.polygon.bounds();
        let mut covers = world.brushes_matching(|cover| cover.grown(EPSILON).encloses(&bounds));
        covers.any(|cover| cover.id() != brush.id() && cache.is_buried(face, &[cover]))
    };
    // The player can walk into a cover that is not solid, and then sees or meets what it hides.
    let is_passable_cover = |other: &Brush| {
        other.id() != brush.id()
            && other.is_drawn()
            && !other.is_solid()
            && !matches!(other.shape(), Shape::Skybox { .. })
    };
    cache.trimmed(brush).iter().all(is_hidden)
        && !world.brushes_touching(brush.bounds().grown(EPSILON)).any(is_passable_cover)
}

/// A brush that fills all the space of this one, so that removing this one leaves no hollow.
fn container_of<'a>(world: &'a World, brush: &Brush) -> Option<&'a Brush> {
    let corners = || brush.whole().faces().iter().flat_map(|face| face.polygon.points.iter().copied());
    // Of two equal brushes only the later contains the other, so one always stays.
    let rank = |brush: &Brush| (brush.bounds().volume(), world.csg_order(brush));
    let contains = |outer: &&Brush| {
        outer.is_solid()
            && outer.is_fixed()
            && rank(outer) > rank(brush)
            && corners().all(|corner| outer.contains(corner, EPSILON))
            && world.cutters_of(outer, brush.bounds()).next().is_none()
    };
    world.brushes_touching(brush.bounds()).filter(contains).min_by_key(|outer| world.csg_order(outer))
}
