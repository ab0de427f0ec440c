//! What each kind of attack does as it lands.

use glam::{DMat3, DVec3};

use super::{
    NpcContext, aiming, footing, senses,
    state::{AttackState, Dash, Npc},
};
use crate::{
    math,
    sim::{
        definitions::{Gun, PawnAttack, PawnAttackKind, PawnType},
        entity::EntityId,
        event::SolidPoint,
        signal::{Damage, Explosion, NpcSignal, Signal, Volley},
    },
    world::Blast,
};

/// How far beyond its range a blow still lands, so that a player must really back off to escape it.
const LUNGE: f64 = 0.75;
/// In degrees. One that is slow to turn misses what has got round it.
const BLOW_ARC: f64 = 150.0;
/// How near a leap or a charge must pass to hit.
const RAM_REACH: f64 = 0.4;
/// The share of a blow's push that is upward, so that friction does not take it all.
const LIFT: f64 = 0.3;
const LONGEST_LEAP_SECONDS: f64 = 3.0;
/// How far below a target in the air a leap may come down.
const LANDING_DEPTH: f64 = 5.0;
/// How far above the ground a slam goes off.
const SLAM_HEIGHT: f64 = 1.0;
/// The room between a summoner and what it summons.
const SUMMONING_GAP: f64 = 2.0;

/// Returns the leap or the charge that it starts.
pub fn land(
    npc: &mut Npc,
    kind: &PawnType,
    attack: &PawnAttack,
    state: &AttackState,
    context: &mut NpcContext,
) -> Option<Dash> {
    context.signals.sound_file(&attack.sound, Some(npc.centre()));
    match &attack.kind {
        PawnAttackKind::Melee => strike(npc, attack, context),
        PawnAttackKind::Shot(gun) | PawnAttackKind::Lob(gun) => shoot(npc, attack, gun, state, context),
        PawnAttackKind::Leap { speed, .. } => return leap(npc, kind, *speed, state.aim, context),
        PawnAttackKind::Charge { speed, seconds } => {
            npc.stuck_seconds = 0.0;
            let direction = (state.aim - npc.feet).with_z(0.0).normalize_or(npc.forward());
            return Some(Dash { velocity: direction * *speed, seconds_left: *seconds });
        }
        PawnAttackKind::Slam { radius, reach } => {
            slam(npc, Blast { damage: attack.damage, radius: *radius }, *reach, context)
        }
        PawnAttackKind::Summon { pawn, count, most } => {
            let count = (*count as usize).min(most.saturating_sub(npc.fight.minions.len()));
            summon(npc, pawn, count, context)
        }
    }
    None
}

fn hit_target(npc: &Npc, attack: &PawnAttack, direction: DVec3, context: &mut NpcContext) {
    let target = context.target;
    let position = if target.entity == EntityId::Player { npc.centre() } else { target.centre };
    context.signals.send(Signal::Damage(Damage {
        attacker: Some(EntityId::Npc(npc.id)),
        from: npc.centre(),
        push: direction.with_z(0.0).normalize_or_zero().with_z(LIFT) * attack.knockback,
        ..Damage::new(target.entity, attack.damage, position)
    }));
}

fn strike(npc: &Npc, attack: &PawnAttack, context: &mut NpcContext) {
    if aiming::attack_distance(npc, context) <= attack.range.end() + LUNGE
        && (!npc.shape.blocks || npc.faces(context.target.centre, BLOW_ARC))
        && senses::visible_point(npc, context).is_some()
    {
        hit_target(npc, attack, context.target.centre - npc.centre(), context);
    }
}

/// Says whether a leap or a charge has met its target.
pub fn ram(npc: &Npc, attack: &PawnAttack, velocity: DVec3, context: &mut NpcContext) -> bool {
    let has_met = context.target.is_alive
        && npc.bounds().grown(RAM_REACH).touches(&context.target.bounds)
        && senses::visible_point(npc, context).is_some();
    if has_met {
        hit_target(npc, attack, velocity, context);
    }
    has_met
}

fn shoot(npc: &Npc, attack: &PawnAttack, gun: &Gun, state: &AttackState, context: &mut NpcContext) {
    let from = aiming::shot_origin(npc, attack, state.aim, &context.solids);
    let mut gun = gun.clone();
    let way = state.aim - from;
    let launch = if matches!(attack.kind, PawnAttackKind::Lob(_)) {
        let velocity = aiming::arc_velocity(way, gun.speed, gun.gravity);
        gun.speed = velocity.length();
        velocity
    } else {
        let seconds = if gun.hitscan.is_some() { 0.0 } else { (way.length() / gun.speed).min(gun.lifetime) };
        way + DVec3::Z * gun.gravity * seconds * seconds / 2.0
    };
    // Every other fan of a burst fills the gaps of the one before.
    let is_shifted = attack.fan > 1 && attack.burst.saturating_sub(state.blows_left) % 2 == 1;
    let middle = f64::from(attack.fan / 2) - if is_shifted { 0.5 } else { 0.0 };
    for place in 0..attack.fan {
        let turn = math::rotation_about(DVec3::Z, ((f64::from(place) - middle) * attack.fan_angle).to_radians());
        let forward = (turn * launch).normalize_or(DVec3::X);
        let right = DVec3::Z.cross(forward).normalize_or(DVec3::Y);
        context.signals.send(Signal::Launch(Volley {
            gun: gun.clone(),
            damage: attack.damage,
            from,
            axes: DMat3::from_cols(right, forward.cross(right), forward),
            muzzle: from + forward * npc.muzzle_distance(attack),
            weapon: None,
            owner: Some(EntityId::Npc(npc.id)),
        }));
    }
}

/// It stays where it is if there is nothing safe to land on.
fn leap(npc: &mut Npc, kind: &PawnType, speed: f64, aim: DVec3, context: &NpcContext) -> Option<Dash> {
    let feet = context.target.feet;
    let mut places = [aim.with_z(feet.z), feet].into_iter();
    let landing = places.find_map(|place| footing::safe_ground(npc, place, LANDING_DEPTH, context))?;
    let velocity = aiming::arc_velocity(landing - npc.feet, speed, kind.tactics.gravity);
    npc.set_velocity(DVec3::Z * velocity.z);
    npc.is_on_ground = false;
    Some(Dash { velocity: velocity.with_z(0.0), seconds_left: LONGEST_LEAP_SECONDS })
}

fn slam(npc: &Npc, blast: Blast, reach: f64, context: &mut NpcContext) {
    let own = npc.feet + DVec3::Z * SLAM_HEIGHT;
    let ahead = own + npc.forward() * reach;
    let centre = if context.solids.is_clear(own, ahead) { ahead } else { own };
    let below = centre - DVec3::Z * 2.0 * SLAM_HEIGHT;
    let ground = context.solids.trace(centre, below).filter(|hit| hit.mover.is_none());
    let surface = ground.map(|hit| SolidPoint { point: centre.lerp(below, hit.fraction), normal: hit.normal });
    let explosion = Explosion::new(centre, blast, Some(EntityId::Npc(npc.id)));
    context.signals.send(Signal::Explosion(Explosion { is_slam: true, surface, ..explosion }));
}

/// In a ring around it, wherever no wall is in between.
fn summon(npc: &Npc, name: &str, count: usize, context: &mut NpcContext) {
    let level = context.level;
    let Some(kind) = level.definitions.pawn(name) else {
        level.warn_once(format!("`{}` summons `{name}`, and there is no such NPC", npc.kind));
        return;
    };
    let radius = (npc.shape.size.x + kind.shape.size.x) / 2.0 + SUMMONING_GAP;
    let first = context.random.signed() * std::f64::consts::PI;
    for place in 0..count {
        let angle = first + std::f64::consts::TAU * place as f64 / count as f64;
        let direction = math::direction(angle).extend(0.0);
        if context.solids.is_clear(npc.centre(), npc.centre() + direction * (radius + kind.shape.size.x)) {
            let feet = npc.centre() + direction * radius;
            context.signals.send(Signal::Npcs(NpcSignal::Summon { by: npc.id, kind, feet }));
        }
    }
}
