//! An NPC being hurt: its shield, flinching, phases, death and bursting.

use glam::DVec3;

use super::{
    NpcContext, ai, attacks, footing,
    state::{Activity, Npc, Stagger},
};
use crate::sim::{
    definitions::{PawnType, Shield},
    entity::EntityId,
    event::Event,
    signal::{Damage, DamageKind, Explosion, MissionSignal, NpcSignal, PickupSignal, PlayerSignal, Signal},
    tally::TallyEvent,
};

const PLAYER_MASS: f64 = 100.0;
/// No hit throws it faster than this.
const FASTEST_KNOCKBACK: f64 = 30.0;
/// It ends a minion when its summoner dies.
const FATAL_DAMAGE: f32 = 1e9;
const BURST_SOUND: &str = "GameData/Sounds/gib.wav";
const SHIELD_SOUND: &str = "GameData/Sounds/shield_hit.wav";

/// It is lowered from the moment of an attack's blow, and while its bearer staggers.
fn shield_against(npc: &Npc, kind: &PawnType, damage: &Damage) -> Option<Shield> {
    let is_up = npc.fight.stagger.is_none() && npc.attack.is_none_or(|attack| !attack.has_landed);
    let can_stop = matches!(damage.kind, DamageKind::Blow | DamageKind::Shot);
    kind.toughness.shield.filter(|shield| is_up && can_stop && npc.faces(damage.from, shield.arc))
}

fn knockback(kind: &PawnType, push: DVec3) -> DVec3 {
    kind.toughness.mass.map_or(DVec3::ZERO, |mass| (push * PLAYER_MASS / mass).clamp_length_max(FASTEST_KNOCKBACK))
}

/// One that survives comes after whoever did it. The caller rewards a kill.
pub fn wound<'a>(npc: &mut Npc, kind: &'a PawnType, damage: Damage, context: &mut NpcContext<'_, 'a>) {
    let at = damage.position;
    let shield = shield_against(npc, kind, &damage);
    let amount = damage.amount.max(0.0) * shield.map_or(1.0, |shield| shield.leak);
    let push = if shield.is_some() { DVec3::ZERO } else { knockback(kind, damage.push) };
    let excess = amount - npc.health;
    let is_fatal = excess >= 0.0;
    npc.health = (npc.health - amount).max(0.0);
    npc.add_velocity(push);
    if shield.is_some() && !is_fatal {
        context.signals.event(Event::Blocked { at, normal: npc.forward() });
        context.signals.sound_file(SHIELD_SOUND, Some(at));
    } else {
        npc.since_hurt = Some(0.0);
        context.signals.event(match damage.attacker {
            Some(EntityId::Npc(_)) => Event::Wounded { at, blood: kind.blood },
            _ => Event::Hit { npc: npc.id.0, at, damage: amount, is_fatal, blood: kind.blood },
        });
        context.signals.sound("hit", Some(at));
    }
    if is_fatal {
        die(npc, kind, excess, push, context);
    } else {
        ai::retaliate(npc, kind, damage.attacker, context);
        react(npc, kind, amount, context);
    }
}

/// It is not counted as the player's hit, and does not set it on the player.
pub fn wound_by_trap<'a>(npc: &mut Npc, kind: &'a PawnType, amount: f32, context: &mut NpcContext<'_, 'a>) {
    let excess = amount - npc.health;
    npc.health = (npc.health - amount).max(0.0);
    npc.since_hurt = Some(0.0);
    context.signals.sound("hit", Some(npc.centre()));
    if npc.health == 0.0 {
        die(npc, kind, excess, DVec3::ZERO, context);
        reward_kill(npc, kind, context);
    } else {
        react(npc, kind, amount, context);
    }
}

/// It roars as a new phase starts, or else it may flinch. Either ends its attack.
fn react(npc: &mut Npc, kind: &PawnType, amount: f32, context: &mut NpcContext) {
    let toughness = &kind.toughness;
    let passed = toughness.phase_thresholds.iter().filter(|share| npc.health <= kind.health * **share).count() as u32;
    let is_dashing = npc.attack.is_some_and(|attack| attack.dash.is_some());
    let fight = &mut npc.fight;
    if passed > fight.phases_passed {
        fight.phases_passed = passed;
        fight.stagger = Some(Stagger { seconds: 0.0, length: toughness.roar_seconds, is_roar: true });
        context.signals.sound_file(&kind.scream, Some(npc.centre()));
    } else if let Some(pain) = toughness.pain.filter(|_| fight.pain_cooldown == 0.0 && fight.stagger.is_none()) {
        fight.recent_damage += amount;
        if fight.recent_damage < pain.damage || is_dashing {
            return;
        }
        fight.recent_damage = 0.0;
        fight.pain_cooldown = pain.seconds + pain.cooldown;
        fight.stagger = Some(Stagger { seconds: 0.0, length: pain.seconds, is_roar: false });
        if let Some(sound) = &kind.pain_sound {
            context.signals.sound_file(sound, Some(npc.centre()));
        }
    } else {
        return;
    }
    attacks::finish(npc, kind, context);
}

/// `excess` is the damage beyond what killed it.
pub fn die(npc: &mut Npc, kind: &PawnType, excess: f32, push: DVec3, context: &mut NpcContext) {
    if let Some(dash) = npc.attack.and_then(|attack| attack.dash) {
        npc.add_velocity(dash.velocity / 2.0);
    }
    npc.activity = Activity::Dead;
    npc.activity_seconds = 0.0;
    npc.attack = None;
    npc.clip = None;
    npc.route.clear();
    npc.fight.stagger = None;
    npc.fight.corpse_stays = kind.toughness.corpse_stays && !npc.fight.is_summoned;
    context.signals.score(TallyEvent::Kill);
    if !overkill(npc, kind, excess, push, context) {
        context.signals.sound_file(&kind.death_sound, Some(npc.centre()));
    }
    drop_item(npc, kind, context);
    for minion in std::mem::take(&mut npc.fight.minions) {
        context.signals.send(Signal::Npcs(NpcSignal::Harm { npc: minion, amount: FATAL_DAMAGE }));
    }
}

/// It lies on the ground below. Over a bottomless pit it is lost.
fn drop_item(npc: &Npc, kind: &PawnType, context: &mut NpcContext) {
    const DEEPEST_FALL: f64 = 100.0;
    const HEIGHT: f64 = 0.8;
    let Some(name) = &kind.drop else { return };
    let level = context.level;
    let Some(item) = level.definitions.item(name) else {
        level.warn_once(format!("`{}` drops `{name}`, and there is no such item", npc.kind));
        return;
    };
    if context.random.signed().abs() <= kind.drop_chance
        && let Some(ground) = footing::ground_under(npc.feet, DEEPEST_FALL, context)
    {
        context.signals.send(Signal::Pickups(PickupSignal::Loot { item, centre: ground + DVec3::Z * HEIGHT }));
    }
}

/// Damages a corpse, and says whether that has burst it.
fn overkill(npc: &mut Npc, kind: &PawnType, amount: f32, push: DVec3, context: &mut NpcContext) -> bool {
    let Some(limit) = kind.toughness.burst_damage else { return false };
    npc.fight.overkill = (npc.fight.overkill + amount).min(limit);
    if npc.fight.overkill < limit {
        return false;
    }
    context.signals.event(Event::Burst { npc: npc.id.0, bounds: npc.bounds(), push, blood: kind.blood });
    context.signals.sound_file(BURST_SOUND, Some(npc.centre()));
    npc.vanish();
    true
}

/// From a hit that was on its way as it died.
pub fn damage_corpse(npc: &mut Npc, kind: &PawnType, damage: Damage, context: &mut NpcContext) {
    overkill(npc, kind, damage.amount, knockback(kind, damage.push), context);
}

pub fn blast_corpse(npc: &mut Npc, kind: &PawnType, explosion: &Explosion, context: &mut NpcContext) {
    /// Of a body that lies on the ground.
    const HEIGHT: f64 = 0.3;
    let Explosion { centre, blast, .. } = *explosion;
    let point = npc.feet + DVec3::Z * HEIGHT;
    let amount = blast.damage * (1.0 - point.distance(centre) / blast.radius) as f32;
    if amount > 0.0 && kind.toughness.burst_damage.is_some() && context.solids.is_clear(centre, point) {
        let direction = ((point - centre).normalize_or_zero() + DVec3::Z).normalize_or_zero();
        let push = knockback(kind, direction * f64::from(amount) * context.level.rules.combat.blast_knockback);
        npc.add_velocity(push);
        overkill(npc, kind, amount, push, context);
    }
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
