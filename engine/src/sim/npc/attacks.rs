//! Choosing an attack, and taking it from its wind-up to the end of its recovery.

use glam::DVec3;
use smallvec::SmallVec;

use super::{
    NpcContext, aiming, blows,
    locomotion::Stride,
    state::{AttackState, Npc},
};
use crate::sim::{
    definitions::{PawnAttack, PawnAttackKind, PawnType},
    time::{STEP_SECONDS, TIMER_EPSILON, count_down},
};

/// One that has had no chance to attack for this long counts its target as out of reach.
const PATIENCE_SECONDS: f64 = 4.0;
/// A wait is longer or shorter by up to this share, so that a squad does not fire as one.
const WAIT_JITTER: f64 = 0.3;

/// How fast its attacks' clock runs.
pub fn pace(npc: &Npc, kind: &PawnType, context: &NpcContext) -> f64 {
    (0..npc.fight.phases_passed).fold(context.level.enemies.pace, |pace, _| pace * kind.toughness.phase_pace)
}

pub fn jittered(seconds: f64, context: &mut NpcContext) -> f64 {
    if seconds > 0.0 { seconds * (1.0 + WAIT_JITTER * context.random.signed()) } else { 0.0 }
}

/// One at random of those that it can make now.
pub fn choose(npc: &Npc, kind: &PawnType, context: &mut NpcContext) -> Option<usize> {
    let fight = &npc.fight;
    if !npc.sees_target || fight.pause_left > 0.0 {
        return None;
    }
    let distance = aiming::attack_distance(npc, context);
    let is_unreachable = fight.is_cut_off || fight.since_attack > PATIENCE_SECONDS;
    let is_ready = |index: &usize| {
        let attack = &kind.attacks[*index];
        let is_possible = match attack.kind {
            PawnAttackKind::Leap { height, .. } => npc.is_on_ground && context.target.feet.z - npc.feet.z <= height,
            PawnAttackKind::Charge { .. } => npc.is_on_ground && !fight.is_cut_off,
            PawnAttackKind::Shot(_) => !fight.is_screened,
            PawnAttackKind::Summon { most, .. } => fight.minions.len() < most,
            _ => true,
        };
        is_possible
            && attack.range.contains(&distance)
            && attack.phases.contains(&npc.phase())
            && (is_unreachable || !attack.is_for_unreachable)
            && fight.cooldowns.get(*index).is_none_or(|left| *left == 0.0)
    };
    let ready: SmallVec<[usize; 8]> = (0..kind.attacks.len()).filter(is_ready).collect();
    let pick = if ready.len() > 1 { (context.random.signed().abs() * ready.len() as f64) as usize } else { 0 };
    ready.get(pick).or(ready.last()).copied()
}

/// It winds up, which warns its target.
pub fn start(npc: &mut Npc, kind: &PawnType, index: usize, context: &mut NpcContext) {
    let aim = context.target.centre;
    npc.attack = Some(AttackState { index, aim, beam_end: aim, ..AttackState::default() });
    context.signals.sound_file(&kind.attacks[index].windup_sound, Some(npc.centre()));
}

/// Ends its attack, whether that is over or interrupted.
pub fn finish(npc: &mut Npc, kind: &PawnType, context: &mut NpcContext) {
    let Some(AttackState { index, .. }) = npc.attack.take() else { return };
    let pace = pace(npc, kind, context);
    let fight = &mut npc.fight;
    fight.since_attack = 0.0;
    fight.pause_left = jittered(kind.tactics.pause_seconds / pace, context);
    if let Some(attack) = kind.attacks.get(index).filter(|attack| attack.cooldown > 0.0) {
        fight.cooldowns.resize(kind.attacks.len(), 0.0);
        fight.cooldowns[index] = jittered(attack.cooldown / pace, context);
    }
}

/// One step of an attack that has started.
pub fn carry_on(npc: &mut Npc, kind: &PawnType, mut state: AttackState, context: &mut NpcContext) -> Stride {
    // A save may be older than the definition.
    let Some(attack) = kind.attacks.get(state.index) else {
        npc.attack = None;
        return Stride::default();
    };
    if state.dash.is_some() {
        return dash(npc, attack, state, context);
    }
    state.seconds += STEP_SECONDS * pace(npc, kind, context);
    let has_passed = |seconds: f64| state.seconds + TIMER_EPSILON >= seconds;
    let is_locked = attack.lock > 0.0 && has_passed(attack.windup - attack.lock);
    let is_over = has_passed(attack.last_blow() + attack.recovery);
    let mut stride = Stride::default();
    if !is_locked {
        let beam_range = attack.gun().and_then(|gun| gun.hitscan).filter(|_| !state.has_landed);
        if (attack.lock > 0.0 || beam_range.is_some()) && npc.sees_target {
            state.aim = aiming::aim_point(npc, attack, 1.0, context);
        }
        if let Some(range) = beam_range {
            state.beam_end = aiming::beam_end(npc, attack, state.aim, range, &context.solids);
        }
        let way = if attack.lock > 0.0 { state.aim } else { context.target.feet } - npc.feet;
        npc.turn_toward(way, kind.tactics.turn_speed);
        if !state.has_landed {
            stride.velocity = way.with_z(0.0).normalize_or_zero() * kind.speed * attack.advance;
        }
    }
    if !state.has_landed && state.seconds + TIMER_EPSILON >= attack.windup {
        state.has_landed = true;
        state.blows_left = attack.burst;
    }
    state.blows_left = state.blows_left.min(attack.burst);
    let next_blow = |left: u32| attack.last_blow() - f64::from(left - 1) * attack.burst_interval;
    while state.blows_left > 0 && state.seconds + TIMER_EPSILON >= next_blow(state.blows_left) {
        if attack.lock == 0.0 && attack.kind != PawnAttackKind::Melee {
            // A burst sweeps from where its target is going back to where it is.
            let share = f64::from(state.blows_left) / f64::from(attack.burst);
            state.aim = aiming::aim_point(npc, attack, share, context);
        }
        state.dash = blows::land(npc, kind, attack, &state, context);
        state.blows_left -= 1;
    }
    npc.attack = Some(state);
    if is_over && state.dash.is_none() {
        finish(npc, kind, context);
    }
    stride
}

/// One step of a leap or a charge. The attack's clock waits meanwhile.
fn dash(npc: &mut Npc, attack: &PawnAttack, mut state: AttackState, context: &mut NpcContext) -> Stride {
    let Some(mut dash) = state.dash else { return Stride::default() };
    let is_leap = matches!(attack.kind, PawnAttackKind::Leap { .. });
    if dash.velocity != DVec3::ZERO && blows::ram(npc, attack, dash.velocity, context) {
        dash.velocity = DVec3::ZERO;
    }
    let has_stopped = if is_leap { npc.is_on_ground } else { dash.velocity == DVec3::ZERO || npc.stuck_seconds > 0.0 };
    state.dash = (!count_down(&mut dash.seconds_left) && !has_stopped).then_some(dash);
    npc.attack = Some(state);
    Stride { velocity: state.dash.map_or(DVec3::ZERO, |dash| dash.velocity), is_dash: true, ..Stride::default() }
}
