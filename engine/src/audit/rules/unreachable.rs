//! An exit or a key that the player cannot get to from the start.

use glam::{DVec3, UVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{AuditContext, Finding, SourceLine};
use crate::{
    audit::{spawn_check::PICKUP_SIZE, support::Supports},
    document::Kind,
    geometry::Aabb,
    problem::Fault,
    reach::{self, ReachQuery},
    script::{Definition, DefinitionKind, ScriptAction, ScriptStatement},
    sim::{
        Body, Colliders, EYE_HEIGHT, ItemKind, Player,
        level::{LevelData, Mover},
        settle,
    },
    world::{Brush, Entity, World, grid},
};

/// An audit that follows edits gets this share of the search's steps.
const LIVE_EFFORT: usize = reach::FULL_EFFORT / 4;
/// How much of a mover's top a body needs under it.
const FOOTHOLD: f64 = 0.05;

struct RouteGoal<'a> {
    parsed: &'a SourceLine<'a>,
    noun: &'static str,
    bounds: Aabb,
}

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let world = context.world;
    let goals = exits_and_keys(context);
    let Some(placed) = world.entity_lists().start.filter(|_| !goals.is_empty()) else { return Vec::new() };
    let start = settle(world, placed.feet);
    let scripts = scripts_in_play(context);

    let drop_path = Aabb::of([placed.feet, start.feet]).union(&Body::upright(placed.feet, Body::PLAYER_SIZE).bounds());
    let starts_on_lift = Supports::of(context).has_mover_in(drop_path);
    // With a faster player any gap may be narrow enough.
    let has_speed_bonus = scripts.iter().any(|script| script.stat_number("move_speed_bonus") > Some(0.0));
    let has_uncut_brush = world.brushes().any(|brush| context.is_left_uncut(brush));
    if !start.has_ground || starts_on_lift || has_speed_bonus || has_uncut_brush {
        return Vec::new();
    }

    let arrivals = teleports(&scripts).into_iter().flat_map(|feet| [feet, settle(world, feet).feet]);
    let starts: Vec<Player> = [start.feet].into_iter().chain(arrivals).map(|feet| Player::new(world, feet)).collect();
    let bounds: Vec<Aabb> = goals.iter().map(|goal| goal.bounds).collect();
    let effort = if context.options.thorough { reach::FULL_EFFORT } else { LIVE_EFFORT };
    let query = ReachQuery { starts: &starts, goals: &bounds, aids: &aids(world, &context.level), effort };
    reach::unreachable(world, &query).into_iter().map(|index| finding(&goals[index])).collect()
}

/// Any item that a door or a moving brush asks for is a key too.
fn exits_and_keys<'a>(context: &'a AuditContext) -> Vec<RouteGoal<'a>> {
    let level = &context.level;
    let asked: FxHashSet<String> =
        level.movers.iter().filter_map(|mover| mover.keys.key.as_deref()).map(str::to_lowercase).collect();
    let is_key = |name: &str| {
        asked.contains(&name.to_lowercase())
            || level.definitions.item(name).is_some_and(|item| item.kind == ItemKind::Key)
    };
    let goal = |parsed: &'a SourceLine<'a>| match context.world.entity(parsed.line)? {
        Entity::Portal(portal) => Some(RouteGoal { parsed, noun: "exit", bounds: portal.bounds }),
        Entity::Pickup(pickup) if is_key(&pickup.item) => {
            Some(RouteGoal { parsed, noun: "key", bounds: Aabb::around(pickup.position, PICKUP_SIZE / 2.0) })
        }
        _ => None,
    };
    context.all(&[Kind::Portal, Kind::Pickup]).filter_map(goal).collect()
}

/// Those that the world names, missions and objectives, and whatever these bring in.
fn scripts_in_play<'a>(context: &'a AuditContext) -> Vec<&'a Definition> {
    let all = context.world.assets().scripts().all();
    let mut dormant: FxHashMap<String, &Definition> = all.map(|script| (script.name.to_lowercase(), script)).collect();
    let is_quest = |script: &&Definition| matches!(script.kind, DefinitionKind::Mission | DefinitionKind::Objective);
    let quests = context.world.assets().scripts().all().filter(is_quest).map(|script| script.name.as_str());
    let mut named = Vec::from_iter(context.script_names().chain(quests).chain(["Player"]));
    let mut scripts = Vec::new();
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
        ScriptStatement::walk(&hook.body, &mut |statement| {
            if let ScriptAction::Teleport(eye) = statement.action {
                places.push(eye.as_dvec3() - DVec3::Z * EYE_HEIGHT);
            }
        });
    }
    places
}

/// Whatever moves and can be ridden, and quantum brushes, which are solid according to where the player looks.
fn aids(world: &World, level: &LevelData) -> Vec<Aabb> {
    let movers = level.movers.iter().filter(|mover| can_be_ridden(world, mover));
    let quanta = world.brushes().filter(|brush| brush.is_solid() && brush.is_quantum()).map(Brush::bounds);
    movers.map(|mover| mover.sweep).chain(quanta).collect()
}

/// A door that slides into a wall has no room on its top.
fn can_be_ridden(world: &World, mover: &Mover) -> bool {
    let mut places = [0.0, 0.5, 1.0].into_iter().map(|openness| mover.bounds_at(openness)).flat_map(|bounds| {
        let reach = (bounds.size() + Body::PLAYER_SIZE).truncate() / 2.0 - FOOTHOLD;
        let offsets = grid(UVec2::ZERO, UVec2::splat(3)).map(move |at| (at.as_dvec2() - 1.0) * reach);
        offsets.map(move |offset| (bounds.centre().truncate() + offset).extend(bounds.max.z))
    });
    let has_room = |body: Body| Colliders::new(world, body.bounds()).is_free(&body);
    mover.is_solid() && places.any(|feet| has_room(Body::upright(feet, Body::PLAYER_SIZE)))
}

fn finding(RouteGoal { parsed, noun, .. }: &RouteGoal) -> Finding {
    let message = format!("the player cannot get to this {noun} from the start");
    let fault = Fault::warning("unreachable", parsed.statement.span.clone(), message);
    parsed.finding(fault.hint("the player is 1.5 wide and 2.8 tall, steps up 1, and jumps onto a ledge of 3.25"))
}
