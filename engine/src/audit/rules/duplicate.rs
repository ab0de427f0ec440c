//! A statement that an earlier line has made already.

use super::{AuditContext, Finding};
use crate::{
    audit::context::LinePair,
    document::{LineId, Op, Statement, parse_line},
    geometry::EPSILON,
    problem::Fault,
    world::{Brush, BrushKeys, Entity, Face, ObjectId, SurfaceKeys, World},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    pairs(context).map(|pair| finding(context, pair)).collect()
}

/// Each repeat, with the line that it repeats.
pub fn pairs(context: &AuditContext) -> impl Iterator<Item = LinePair> {
    let world = context.world;
    let text_of = |line: LineId| world.document().line(line).map(|line| line.text()).unwrap_or_default();
    context.equal_hashes().filter(move |pair| {
        let texts = [pair.first, pair.repeat].map(text_of);
        let [Some(first), Some(repeat)] = texts.each_ref().map(|text| parse_line(text).statement) else { return false };
        say_the_same(&first, &repeat) && !redoes_csg(world, *pair)
    })
}

fn finding(context: &AuditContext, pair: LinePair) -> Finding {
    let world = context.world;
    let brush = world.brush(pair.repeat);
    let has_effect = match brush {
        Some(_) if world.object_on(pair.repeat).is_some_and(|id| fires(world, id)) => true,
        Some(brush) => covers_faces_between(world, brush, pair),
        None => world.entity(pair.repeat).is_some_and(counts_twice),
    };
    let advice = if has_effect { "remove one, unless both are meant to count" } else { "remove one" };
    let hint = format!("line {} says the same; {advice}", context.line_number(pair.first));
    let fault = |span| Fault::warning("duplicate", span, "this repeats an earlier statement exactly").hint(hint);
    let finding = context.finding(pair.repeat, fault);
    match brush {
        _ if has_effect => finding,
        Some(brush) => finding.fixed_by_removal().relying_on(brush.bounds()),
        None => finding.fixed_by_removal(),
    }
}

fn fires(world: &World, id: ObjectId) -> bool {
    world.wiring().object(id).is_some_and(|object| !object.outputs.is_empty())
}

/// Whether play can depend on the repeat.
fn counts_twice(entity: &Entity) -> bool {
    match entity {
        // Two locks take two keys, and an objective counts each kill and each firing.
        Entity::Pickup(_) | Entity::Npc(_) | Entity::Trigger(_) => true,
        // Their order decides automatic names, a patrol's route, or which of them counts.
        Entity::Zone(_) | Entity::PathNode(_) | Entity::Level(_) | Entity::Weather(_) | Entity::TerrainPatch(_) => true,
        Entity::Light(_) | Entity::Prop(_) | Entity::Terrain(_) | Entity::Emitter(_) | Entity::Wind(_) => false,
        Entity::Start(_) | Entity::Door(_) | Entity::Portal(_) | Entity::Sound(_) => false,
        // Each sends its own signals, which a counter counts, or does its own damage.
        Entity::Relay(_) | Entity::Objective(_) | Entity::Teleporter(_) | Entity::Mover(_) => true,
        Entity::Push(_) | Entity::Hurt(_) | Entity::Shooter(_) => true,
        Entity::Destination(_) => false,
    }
}

fn say_the_same(a: &Statement, b: &Statement) -> bool {
    // A face inherits by the order of keys, so its values are compared as they come out.
    let (a_faces, b_faces) = (BrushKeys::of(a).faces, BrushKeys::of(b).faces);
    let mut faces = a_faces.iter().zip(&b_faces);
    a.kind() == b.kind()
        && a.op == b.op
        && a.points() == b.points()
        && a.schema.args().all(|arg| a.value(arg.id) == b.value(arg.id))
        && a_faces.len() == b_faces.len()
        && faces.all(|((a_face, a_keys), (b_face, b_keys))| a_face == b_face && look_the_same(a_keys, b_keys))
}

fn look_the_same(a: &SurfaceKeys, b: &SurfaceKeys) -> bool {
    let paths = |keys: &SurfaceKeys| {
        [&keys.tex, &keys.tex_path, &keys.frames, &keys.fullbright].map(|path| Some(path.as_ref()?.0.to_owned()))
    };
    paths(a) == paths(b)
        && a.flags == b.flags
        && a.uv_scale == b.uv_scale
        && a.uv_offset == b.uv_offset
        && a.pan == b.pan
        && a.alpha == b.alpha
        && a.glow == b.glow
        && (a.frames_a_second, a.warp, a.min_light) == (b.frames_a_second, b.warp, b.min_light)
}

fn is_between(world: &World, brush: &Brush, pair: LinePair) -> bool {
    let position = |line| world.document().position(line);
    position(pair.first) < position(brush.line()) && position(brush.line()) < position(pair.repeat)
}

/// Whether the repeat fills what was cut since the first, or cuts what was added.
fn redoes_csg(world: &World, pair: LinePair) -> bool {
    let Some(brush) = world.brush(pair.first) else { return false };
    let is_added_between = |other: &Brush| other.op() == Op::Add && is_between(world, other, pair);
    match brush.op() {
        Op::Add => world.cutters_of(brush, brush.bounds()).any(|cutter| is_between(world, cutter, pair)),
        Op::Sub => world.brushes_touching(brush.bounds()).any(is_added_between),
        Op::Intersect => world.brushes().any(is_added_between),
    }
}

/// In a shared plane the later brush shows, so the repeat hides what the first does not.
fn covers_faces_between(world: &World, repeat: &Brush, pair: LinePair) -> bool {
    let is_covered = |face: &Face| {
        let mut covers = repeat.carved().touching(face.polygon.bounds().grown(EPSILON));
        covers.any(|(_, cover)| cover.polygon.shares_plane(&face.polygon))
    };
    let near = world.brushes_touching(repeat.bounds().grown(EPSILON));
    let between = near.filter(|other| other.is_drawn() && is_between(world, other, pair));
    between.flat_map(|other| other.carved().touching(repeat.bounds().grown(EPSILON))).any(|(_, face)| is_covered(face))
}
