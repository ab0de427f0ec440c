//! An NPC's state machine: a function for each [`Activity`], and the changes between them.

use glam::DVec3;

use super::{
    NpcContext, attacks,
    locomotion::Stride,
    manoeuvres,
    routing::{self, PathBudget},
    senses,
    state::{Activity, Npc},
};
use crate::{
    sim::{
        definitions::PawnType,
        entity::{EntityId, NpcId},
        signal::{NpcSignal, Signal},
        time::STEP_SECONDS,
    },
    world::PatrolStart,
};

const IDLE_SECONDS: f64 = 2.0;
/// The least time between two screams.
const SCREAM_SECONDS: f64 = 4.0;
/// How long a wound or a noise keeps it on the chase, at any distance.
const ALERT_SECONDS: f64 = 10.0;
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
    Pursue,
    /// By its place among the kind's.
    Attack(usize),
    Switch(Activity),
}

/// Runs a living NPC's activity for a step, and returns what it wants of its body.
pub fn think<'a>(
    npc: &mut Npc,
    kind: &'a PawnType,
    budget: &mut PathBudget,
    context: &mut NpcContext<'_, 'a>,
) -> Stride {
    if npc.fight.stagger.is_some() {
        return Stride::default();
    }
    if let Some(attack) = npc.attack {
        return attacks::carry_on(npc, kind, attack, context);
    }
    let intent = match npc.activity {
        Activity::Idle => idle(npc),
        Activity::Patrol => patrol(npc, kind, context),
        Activity::Chase => chase(npc, kind, context),
        Activity::Return => return_home(npc),
        Activity::Dead => AiIntent::Stand,
    };
    match intent {
        AiIntent::Stand => {}
        AiIntent::MoveTo { goal, pace } => {
            let mut velocity = routing::heading(npc, kind, goal, budget, context) * kind.speed * pace;
            if kind.flies() {
                velocity.z = manoeuvres::climb(npc, kind, goal.z) * pace;
            }
            return Stride::along(velocity);
        }
        AiIntent::Pursue => return manoeuvres::pursue(npc, kind, budget, context),
        AiIntent::Attack(index) => attacks::start(npc, kind, index, context),
        AiIntent::Switch(activity) => switch(npc, kind, activity, context),
    }
    Stride::default()
}

fn idle(npc: &Npc) -> AiIntent {
    let is_rested = npc.activity_seconds + STEP_SECONDS / 2.0 >= IDLE_SECONDS;
    if is_rested { AiIntent::Switch(Activity::Patrol) } else { AiIntent::Stand }
}

/// Along the path nodes from the one that its line names or the nearest, or else about its home.
fn patrol(npc: &mut Npc, kind: &PawnType, context: &mut NpcContext) -> AiIntent {
    let nodes = &context.level.nodes;
    match context.level.wiring.npc(npc.origin).map(|placed| &placed.patrol) {
        Some(PatrolStart::Nowhere) => return AiIntent::Stand,
        Some(PatrolStart::Nearest) | None if !kind.tactics.wanders => return AiIntent::Stand,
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

fn chase(npc: &Npc, kind: &PawnType, context: &mut NpcContext) -> AiIntent {
    let is_too_far = senses::target_distance(npc, context) > kind.aggro_range * senses::LEASH;
    let has_lost_target = is_too_far || npc.since_sensed > kind.tactics.search_seconds;
    if !context.target.is_alive || has_lost_target && npc.alert_left == 0.0 {
        return AiIntent::Switch(Activity::Return);
    }
    attacks::choose(npc, kind, context).map_or(AiIntent::Pursue, AiIntent::Attack)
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
    notice_target(npc, kind, context);
}

/// It turns on whoever has hurt it. What belongs to the level is blamed on the player.
pub fn retaliate<'a>(npc: &mut Npc, kind: &'a PawnType, attacker: Option<EntityId>, context: &mut NpcContext<'_, 'a>) {
    let enemy = match attacker {
        Some(EntityId::Npc(id)) if kind.tactics.infights => Some(id),
        Some(EntityId::Npc(_)) => return,
        Some(EntityId::Player) | None => None,
    };
    if npc.fight.enemy != enemy {
        set_enemy(npc, enemy);
    }
    if enemy.is_none() {
        cry_out(npc, kind, context);
    }
    alert(npc, kind, context);
}

/// `None` is the player.
pub fn set_enemy(npc: &mut Npc, enemy: Option<NpcId>) {
    npc.fight.enemy = enemy;
    npc.fight.is_cut_off = false;
    npc.sees_target = false;
    npc.since_sensed = 0.0;
    npc.forget_route();
}

/// One that has just found out about the player wakes those around it. They do not pass it on.
pub fn cry_out(npc: &Npc, kind: &PawnType, context: &mut NpcContext) {
    if npc.activity != Activity::Chase && kind.tactics.wake_range > 0.0 {
        context.signals.send(Signal::Npcs(NpcSignal::Cry { from: npc.eye(), range: kind.tactics.wake_range }));
    }
}

pub fn notice_target<'a>(npc: &mut Npc, kind: &'a PawnType, context: &mut NpcContext<'_, 'a>) {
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
    npc.fight.is_cut_off = false;
    match activity {
        Activity::Patrol => context.run_hook(npc, kind, "patrol"),
        Activity::Chase => {
            npc.fight.since_attack = 0.0;
            npc.fight.pause_left =
                attacks::jittered(kind.tactics.reaction_seconds / context.level.enemies.pace, context);
            if npc.since_scream.is_none_or(|seconds| seconds >= SCREAM_SECONDS) {
                npc.since_scream = Some(0.0);
                context.signals.sound_file(&kind.scream, Some(npc.centre()));
            }
            context.run_hook(npc, kind, "chase");
        }
        Activity::Return => {
            npc.fight.enemy = None;
            context.run_hook(npc, kind, "return");
        }
        Activity::Idle | Activity::Dead => {}
    }
}
