//! A statement that an earlier line has made already.

use super::{Finding, Subject};
use crate::{
    document::{LineId, Op, Statement, parse_line},
    problem::Fault,
    world::{Brush, BrushKeys, World},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |[first, repeat]: [LineId; 2]| {
        let hint = format!("line {} says the same; remove one", subject.number(first));
        let fault = |span| Fault::warning("duplicate", span, "this repeats an earlier statement exactly").hint(hint);
        subject.finding(repeat, fault).fixed_by_removal()
    };
    pairs(subject).map(finding).collect()
}

/// Each repeat, after the line that it repeats.
pub fn pairs(subject: &Subject) -> impl Iterator<Item = [LineId; 2]> {
    let world = subject.world;
    subject.look_alikes().filter(|pair| {
        let texts = pair.map(|line| world.document().line(line).map(|line| line.text()).unwrap_or_default());
        let [first, repeat] = texts.each_ref().map(|text| parse_line(text).statement);
        first.zip(repeat).is_some_and(|(first, repeat)| say_the_same(&first, &repeat)) && !redoes_csg(world, *pair)
    })
}

fn say_the_same(a: &Statement, b: &Statement) -> bool {
    // A face inherits by the order of keys, so its values are compared as they come out.
    let faces = |statement| {
        let faces = BrushKeys::of(statement).faces.into_iter();
        Vec::from_iter(faces.map(|(face, keys)| {
            let path = [keys.tex, keys.tex_path].map(|path| path.map(|(path, _)| path));
            (face, keys.flags, path, keys.uv_scale, keys.uv_offset, keys.pan, keys.alpha, keys.glow)
        }))
    };
    (a.kind(), a.op, a.points()) == (b.kind(), b.op, b.points())
        && a.schema.args().all(|arg| a.value(arg.name) == b.value(arg.name))
        && faces(a) == faces(b)
}

/// Whether the repeat fills what was cut since the first, or cuts what was added.
fn redoes_csg(world: &World, [first, repeat]: [LineId; 2]) -> bool {
    let Some(brush) = world.brush(first) else { return false };
    let position = |line| world.document().position(line);
    let is_between = |other: &Brush| (position(first)..position(repeat)).contains(&position(other.line()));
    let undoes = |other: &Brush| other.op() == Op::Add && is_between(other);
    match brush.op() {
        Op::Add => world.cutters_of(brush, brush.bounds()).any(is_between),
        Op::Sub => world.brushes_touching(brush.bounds()).any(undoes),
        Op::Intersect => world.brushes().any(undoes),
    }
}
