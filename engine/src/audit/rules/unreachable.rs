//! An exit or a key that the player cannot get to from the start.

use glam::{DVec3, UVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, Subject, Written, pickup_place::PICKUP_SIZE};
use crate::{
    document::Kind,
    geometry::Aabb,
    problem::Fault,
    reach::{self, Question},
    script::{Action, Definition, DefinitionKind, Statement},
    sim::{
        Body, EYE_HEIGHT, ItemKind, Player, Surroundings,
        layout::{Layout, Mover},
        settle,
    },
    world::{Brush, World, grid},
};

const SOUGHT: &[Kind] = &[Kind::Portal, Kind::Pickup];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (world, has_any) = (subject.world, subject.all(SOUGHT).next().is_some());
    let Some(start) = world.scenery().start.filter(|_| has_any) else { return Vec::new() };
    let layout = Layout::of(world, start.feet);
    let sought = exits_and_keys(subject, &layout);
    if sought.is_empty() {
        return Vec::new();
    }
    let scripts = scripts_in_play(subject);
    let start = settle(world, start.feet);
    // A start over a void has a rule of its own, and with a faster player any gap may be narrow enough.
    let is_hasty = |script: &&Definition| script.stat_number("move_speed_bonus").is_some_and(|bonus| bonus > 0.0);
    if !start.has_ground || scripts.iter().any(is_hasty) {
        return Vec::new();
    }

    let arrivals = teleports(&scripts).into_iter().flat_map(|feet| [feet, settle(world, feet).feet]);
    let starts: Vec<Player> = [start.feet].into_iter().chain(arrivals).map(|feet| Player::new(world, feet)).collect();
    let goals: Vec<Aabb> = sought.iter().map(|written| bounds(written)).collect();
    let effort = if subject.options.thorough { reach::FULL_EFFORT } else { reach::FULL_EFFORT / 4 };
    let question = Question { starts: &starts, goals: &goals, aids: &aids(world, &layout), effort };
    reach::unreachable(world, &question).into_iter().map(|index| finding(sought[index])).collect()
}

/// Any item that a door or a moving brush asks for is a key too.
fn exits_and_keys<'a>(subject: &'a Subject, layout: &Layout) -> Vec<&'a Written<'a>> {
    let asked: FxHashSet<String> =
        layout.movers.iter().filter_map(|mover| mover.key.as_deref()).map(str::to_lowercase).collect();
    let is_key = |name: &str| {
        asked.contains(&name.to_lowercase()) || layout.stock.item(name).is_some_and(|item| item.kind == ItemKind::Key)
    };
    let is_sought =
        |Written { statement, .. }: &&Written| statement.kind() == Kind::Portal || is_key(statement.text("type"));
    subject.all(SOUGHT).filter(is_sought).collect()
}

fn bounds(Written { statement, .. }: &Written) -> Aabb {
    match statement.kind() {
        Kind::Portal => Aabb::of(statement.corners()),
        _ => Aabb::around(statement.position(), PICKUP_SIZE / 2.0),
    }
}

/// Those that the world names, missions and objectives, and whatever these bring in.
fn scripts_in_play<'a>(subject: &'a Subject) -> Vec<&'a Definition> {
    let all = subject.world.assets().scripts().all();
    let mut dormant: FxHashMap<String, &Definition> = all.map(|script| (script.name.to_lowercase(), script)).collect();
    let is_quest = |script: &&Definition| matches!(script.kind, DefinitionKind::Mission | DefinitionKind::Objective);
    let quests = subject.world.assets().scripts().all().filter(is_quest).map(|script| script.name.as_str());
    let (mut named, mut scripts) = (Vec::from_iter(subject.script_names().chain(quests).chain(["Player"])), Vec::new());
    while let Some(name) = named.pop() {
        if let Some(script) = dormant.remove(&name.to_lowercase()) {
            named.extend(script.references().iter().map(|reference| reference.target));
            scripts.push(script);
        }
    }
    scripts
}

/// Where scripts can put the feet. Whether their conditions can be met is not asked.
fn teleports(scripts: &[&Definition]) -> Vec<DVec3> {
    let mut places = Vec::new();
    for hook in scripts.iter().flat_map(|script| &script.hooks) {
        Statement::walk(&hook.body, &mut |statement| {
            if let Action::Teleport(eye) = statement.action {
                places.push(eye.as_dvec3() - DVec3::Z * EYE_HEIGHT);
            }
        });
    }
    places
}

/// Whatever moves and can be ridden, and quantum brushes, which are solid according to where the player looks.
fn aids(world: &World, layout: &Layout) -> Vec<Aabb> {
    let movers = layout.movers.iter().filter(|mover| can_be_ridden(world, mover));
    let quanta = world.brushes().filter(|brush| brush.is_solid() && brush.is_quantum()).map(Brush::bounds);
    movers.map(|mover| mover.bounds_at(0.0).union(&mover.bounds_at(1.0))).chain(quanta).collect()
}

/// A door that slides into a wall has no room on its top.
fn can_be_ridden(world: &World, mover: &Mover) -> bool {
    let mut places = [0.0, 0.5, 1.0].into_iter().map(|openness| mover.bounds_at(openness)).flat_map(|bounds| {
        let reach = (bounds.size() + Body::PLAYER_SIZE).truncate() / 2.0 - 0.05;
        let offsets = grid(UVec2::ZERO, UVec2::splat(3)).map(move |at| (at.as_dvec2() - 1.0) * reach);
        offsets.map(move |offset| (bounds.centre().truncate() + offset).extend(bounds.max.z))
    });
    let has_room = |body: Body| Surroundings::new(world, body.bounds()).is_free(&body);
    mover.is_solid && places.any(|feet| has_room(Body::upright(feet, Body::PLAYER_SIZE)))
}

fn finding(written: &Written) -> Finding {
    let noun = if written.statement.kind() == Kind::Portal { "exit" } else { "key" };
    let message = format!("the player cannot get to this {noun} from the start");
    let fault = Fault::warning("unreachable", written.statement.span.clone(), message);
    written.finding(fault.hint("the player is 1.5 wide and 2.8 tall, steps up 1, and jumps onto a ledge of 3.25"))
}
