//! A brush of which nothing shows.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Finding, Subject, duplicate};
use crate::{
    document::LineId,
    geometry::EPSILON,
    problem::Fault,
    world::{Brush, Face, World},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    // A repeat hides its original, and removing both would leave a hole.
    let repeated: FxHashSet<LineId> = duplicate::pairs(subject).map(|[first, _]| first).collect();
    let brushes: Vec<&Brush> =
        subject.world.brushes().filter(|b| b.is_drawn() && !repeated.contains(&b.line())).collect();
    let finding = |brush: &Brush| {
        let (rule, message, hint) = if brush.carved().faces().is_empty() {
            (
                "erased-brush",
                "later cutters leave nothing of this brush",
                "remove it, or move its line below them".into(),
            )
        } else if is_buried(subject.world, brush) {
            ("buried-brush", "other brushes hide all of this one", way_out(subject, brush))
        } else {
            return None;
        };
        Some(subject.finding(brush.line(), |span| Fault::warning(rule, span, message).hint(hint)).fixed_by_removal())
    };
    brushes.into_par_iter().filter_map(finding).collect()
}

fn is_buried(world: &World, brush: &Brush) -> bool {
    let is_hidden = |face: &Face| {
        let bounds = face.polygon.bounds();
        let mut covers = world.brushes_matching(|cover| cover.grown(EPSILON).encloses(&bounds));
        covers.any(|cover| cover.line() != brush.line() && world.is_buried(face, &[cover]))
    };
    // What is hidden by a brush that a body passes through still stops that body.
    let is_in_a_ghost =
        || world.brushes_touching(brush.bounds().grown(-EPSILON)).any(|b| b.is_drawn() && !b.is_solid());
    world.drawn(brush).faces().iter().all(is_hidden) && !(brush.is_solid() && is_in_a_ghost())
}

fn way_out(subject: &Subject, brush: &Brush) -> String {
    let corners = || brush.carved().faces().iter().flat_map(|face| face.polygon.points.iter().copied());
    let holds = |other: &&Brush| other.is_drawn() && corners().all(|corner| other.contains(corner, EPSILON));
    let others = subject.world.brushes_touching(brush.bounds()).filter(|other| other.line() != brush.line());
    match others.filter(holds).map(|holder| subject.number(holder.line())).min() {
        Some(line) => format!("it is inside line {line}; remove it, or move it out"),
        None => "remove it, or move it into the open".into(),
    }
}
