//! An NPC's state machine: a function for each [`Activity`], and the changes between them.

use glam::DVec3;

use super::{
    NpcContext, combat, locomotion,
    routing::{self, PathBudget},
    senses,
    state::{Activity, Npc},
};
use crate::{
    sim::{definitions::PawnType, time::STEP_SECONDS},
    world::PatrolStart,
};

const IDLE_SECONDS: f64 = 2.0;
/// The least time between two screams.
const SCREAM_SECONDS: f64 = 4.0;
/// How long a wound or a noise keeps it on the chase, at any distance.
const ALERT_SECONDS: f64 = 10.0;
/// How long it hunts a player who is near but hidden.
const SEARCH_SECONDS: f64 = 6.0;
/// How long it tries for a place that it does not get nearer to.
const GIVE_UP_SECONDS: f64 = 2.0;
/// How far from home it patrols in a level without path nodes.
const WANDER_RADIUS: f64 = 6.0;
/// This near to its home or to where it wanders, it is there.
const ARRIVAL_RADIUS: f64 = 1.0;
/// Added to the radius of a patrol's goal.
const PATROL_SLACK: f64 = 0.25;
/// A share of its full speed.
const PATROL_PACE: f64 = 0.5;

/// What an activity asks for in one step.
enum AiIntent {
    Stand,
    /// `pace` is a share of its full speed.
    MoveTo {
        goal: DVec3,
        pace: f64,
    },
    Attack,
    Switch(Activity),
}

/// Runs a living NPC's activity for a step, and returns the velocity that it wants.
pub fn think<'a>(
    npc: &mut Npc,
    kind: &'a PawnType,
    budget: &mut PathBudget,
    context: &mut NpcContext<'_, 'a>,
) -> DVec3 {
    if let Some(attack) = npc.attack {
        locomotion::turn_toward(npc, context.player.movement.feet() - npc.feet);
        combat::continue_attack(npc, kind, attack, context);
        return DVec3::ZERO;
    }
    let intent = match npc.activity {
        Activity::Idle => idle(npc),
        Activity::Patrol => patrol(npc, context),
        Activity::Chase => chase(npc, kind, context),
        Activity::Return => return_home(npc),
        Activity::Dead => AiIntent::Stand,
    };
    match intent {
        AiIntent::Stand => {}
        AiIntent::MoveTo { goal, pace } => {
            return routing::heading(npc, kind, goal, budget, context) * kind.speed * pace;
        }
        AiIntent::Attack => combat::start_attack(npc, context),
        AiIntent::Switch(activity) => switch(npc, kind, activity, context),
    }
    DVec3::ZERO
}

fn idle(npc: &Npc) -> AiIntent {
    let is_rested = npc.activity_seconds + STEP_SECONDS / 2.0 >= IDLE_SECONDS;
    if is_rested { AiIntent::Switch(Activity::Patrol) } else { AiIntent::Stand }
}

/// Along the path nodes from the one that its line names or the nearest, or else about its home.
fn patrol(npc: &mut Npc, context: &mut NpcContext) -> AiIntent {
    let nodes = &context.level.nodes;
    match context.level.wiring.npc(npc.origin).map(|placed| &placed.patrol) {
        Some(PatrolStart::Nowhere) => return AiIntent::Stand,
        Some(PatrolStart::Named(name)) if npc.node.is_none() => {
            npc.node = nodes.iter().position(|node| node.name == *name);
        }
        _ => {}
    }
    if npc.node.is_none() {
        let distance = |node: &usize| nodes[*node].position.distance_squared(npc.feet);
        npc.node = (0..nodes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    }
    let node = npc.node.map(|index| &nodes[index]);
    let goal = node.map_or(npc.wander_goal, |node| node.position);
    let radius = node.map_or(ARRIVAL_RADIUS, |node| node.radius);
    if (goal - npc.feet).truncate().length() > radius + PATROL_SLACK && npc.stuck_seconds <= GIVE_UP_SECONDS {
        return AiIntent::MoveTo { goal, pace: PATROL_PACE };
    }
    npc.node = node.map(|node| node.next);
    npc.wander_goal = npc.home + DVec3::new(context.random.signed(), context.random.signed(), 0.0) * WANDER_RADIUS;
    npc.forget_route();
    AiIntent::Stand
}

fn chase(npc: &Npc, kind: &PawnType, context: &NpcContext) -> AiIntent {
    let is_too_far = senses::player_distance(npc, context) > kind.aggro_range * senses::LEASH;
    let has_lost_player = is_too_far || npc.since_sensed > SEARCH_SECONDS;
    if !context.player.is_alive || has_lost_player && npc.alert_left == 0.0 {
        AiIntent::Switch(Activity::Return)
    } else if npc.sees_player && combat::attack_distance(npc, context) <= kind.attack_range {
        AiIntent::Attack
    } else {
        AiIntent::MoveTo { goal: context.player.movement.feet(), pace: 1.0 }
    }
}

fn return_home(npc: &Npc) -> AiIntent {
    let is_home = (npc.home - npc.feet).truncate().length() <= ARRIVAL_RADIUS;
    if is_home || npc.stuck_seconds > GIVE_UP_SECONDS {
        AiIntent::Switch(Activity::Patrol)
    } else {
        AiIntent::MoveTo { goal: npc.home, pace: 1.0 }
    }
}

/// A wound or a noise starts a chase that no distance ends for a while.
pub fn alert<'a>(npc: &mut Npc, kind: &'a PawnType, context: &mut NpcContext<'_, 'a>) {
    npc.alert_left = ALERT_SECONDS;
    notice_player(npc, kind, context);
}

pub fn notice_player<'a>(npc: &mut Npc, kind: &'a PawnType, context: &mut NpcContext<'_, 'a>) {
    npc.since_sensed = 0.0;
    if context.player.is_alive && npc.activity != Activity::Chase {
        switch(npc, kind, Activity::Chase, context);
    }
}

fn switch<'a>(npc: &mut Npc, kind: &'a PawnType, activity: Activity, context: &mut NpcContext<'_, 'a>) {
    npc.activity = activity;
    npc.activity_seconds = 0.0;
    npc.node = None;
    npc.wander_goal = npc.feet;
    npc.forget_route();
    match activity {
        Activity::Patrol => context.run_hook(npc, kind, "patrol"),
        Activity::Chase => {
            if npc.since_scream.is_none_or(|seconds| seconds >= SCREAM_SECONDS) {
                npc.since_scream = Some(0.0);
                context.signals.sound_file(&kind.scream, Some(npc.centre()));
            }
            context.run_hook(npc, kind, "chase");
        }
        Activity::Return => context.run_hook(npc, kind, "return"),
        Activity::Idle | Activity::Dead => {}
    }
}
