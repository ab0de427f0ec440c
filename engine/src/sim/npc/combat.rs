//! An NPC attacking, being hurt and dying.

use glam::{DMat3, DVec3};

use super::{
    NpcContext, senses,
    state::{Activity, AttackState, Npc},
};
use crate::sim::{
    collision::Body,
    definitions::{Gun, PawnType},
    entity::EntityId,
    event::Event,
    signal::{Damage, MissionSignal, PlayerSignal, Signal, Volley},
    tally::TallyEvent,
    time::{STEP_SECONDS, TIMER_EPSILON},
};

/// How far beyond its range a blow still lands, so that a player must really back off to escape it.
const LUNGE: f64 = 0.75;
/// How far ahead of where a shot starts its flash shows.
const MUZZLE_DISTANCE: f64 = 0.7;

/// From centre to centre for two that stand side by side, and more for one that is above or below.
pub fn attack_distance(npc: &Npc, context: &NpcContext) -> f64 {
    let gap = context.player.bounds().distance_squared(npc.centre()).sqrt();
    gap + Body::PLAYER_SIZE.x / 2.0
}

/// It stands still and winds up, which warns the player.
pub fn start_attack(npc: &mut Npc, context: &mut NpcContext) {
    npc.attack = Some(AttackState { seconds: 0.0, has_landed: false });
    context.signals.sound("npc_windup", Some(npc.centre()));
}

pub fn continue_attack(npc: &mut Npc, kind: &PawnType, attack: AttackState, context: &mut NpcContext) {
    let seconds = attack.seconds + STEP_SECONDS;
    let has_landed = seconds + TIMER_EPSILON >= kind.windup_seconds;
    let is_over = seconds + TIMER_EPSILON >= kind.windup_seconds + kind.recovery_seconds;
    npc.attack = (!is_over).then_some(AttackState { seconds, has_landed });
    if has_landed && !attack.has_landed {
        match &kind.gun {
            Some(gun) => shoot(npc, kind, gun.clone(), context),
            None => strike(npc, kind, context),
        }
    }
}

fn strike(npc: &Npc, kind: &PawnType, context: &mut NpcContext) {
    context.signals.sound("npc_strike", Some(npc.centre()));
    if attack_distance(npc, context) <= kind.attack_range + LUNGE && senses::visible_target(npc, context).is_some() {
        let damage = Damage::new(EntityId::Player, kind.damage, npc.centre());
        context.signals.send(Signal::Damage(damage));
    }
}

/// It allows for the shot's fall but not for the player's motion, so a player who moves is missed.
fn shoot(npc: &Npc, kind: &PawnType, gun: Gun, context: &mut NpcContext) {
    let target = senses::visible_target(npc, context).unwrap_or(context.player.centre());
    // A large one shoots from its own height, unless that is in a ceiling.
    let raised = npc.feet.lerp(npc.eye(), kind.hitbox_scale());
    let from = if context.solids.is_clear(npc.eye(), raised) { raised } else { npc.eye() };
    let seconds = (from.distance(target) / gun.speed).min(gun.lifetime);
    let fall = DVec3::Z * gun.gravity * seconds * seconds / 2.0;
    let forward = (target + fall - from).normalize_or(DVec3::X);
    let right = DVec3::Z.cross(forward).normalize_or(DVec3::Y);
    context.signals.send(Signal::Launch(Volley {
        gun,
        damage: kind.damage,
        from,
        axes: DMat3::from_cols(right, forward.cross(right), forward),
        muzzle: from + forward * MUZZLE_DISTANCE,
        weapon: None,
        owner: Some(EntityId::Npc(npc.id)),
    }));
    context.signals.sound("npc_shot", Some(from));
}

/// It dies if none is left.
pub fn lose_health(npc: &mut Npc, kind: &PawnType, amount: f32, point: DVec3, context: &mut NpcContext) {
    npc.health = (npc.health - amount.max(0.0)).max(0.0);
    npc.since_hurt = Some(0.0);
    let is_fatal = npc.health == 0.0;
    context.signals.event(Event::Hit { npc: npc.id.0, at: point, damage: amount, is_fatal, blood: kind.blood });
    context.signals.sound("hit", Some(point));
    if is_fatal {
        die(npc, context);
    }
}

/// From a trap. It is not counted as the player's hit, and does not set it on the player.
pub fn suffer<'a>(npc: &mut Npc, kind: &'a PawnType, amount: f32, context: &mut NpcContext<'_, 'a>) {
    npc.health = (npc.health - amount).max(0.0);
    npc.since_hurt = Some(0.0);
    context.signals.sound("hit", Some(npc.centre()));
    if npc.health == 0.0 {
        die(npc, context);
        reward_kill(npc, kind, context);
    }
}

pub fn die(npc: &mut Npc, context: &mut NpcContext) {
    npc.activity = Activity::Dead;
    npc.activity_seconds = 0.0;
    npc.attack = None;
    npc.clip = None;
    npc.route.clear();
    context.signals.score(TallyEvent::Kill);
    context.signals.sound("npc_death", Some(npc.centre()));
}

/// Tells the player, its script, the objectives and its targets of its death.
pub fn reward_kill<'a>(npc: &Npc, kind: &'a PawnType, context: &mut NpcContext<'_, 'a>) {
    context.signals.send(Signal::Player(PlayerSignal::GiveXp(kind.experience)));
    context.run_hook(npc, kind, "death");
    context.signals.send(Signal::Missions(MissionSignal::Killed(kind)));
    if let Some(origin) = npc.origin {
        context.signals.fire(context.level.wiring.object(origin).id, None);
    }
}
