//! Effects that follow from an NPC's state and not from an event: the dust of a charge, and a boss's death.

use glam::DVec3;
use ozone_engine::{
    geometry::Aabb,
    sim::{Activity, NpcView, PawnAttackKind, STEP_SECONDS, Simulation},
};

use crate::{
    feedback::{BurstKind, Detonation, Feedback},
    gibs::Gibs,
    random::{seeded, stray},
};

/// The NPCs are looked at once in this many steps.
const TICK_STEPS: u64 = 4;

/// After each step.
pub fn follow(simulation: &Simulation, feedback: &mut Feedback, gibs: &mut Gibs) {
    if !simulation.steps().is_multiple_of(TICK_STEPS) {
        return;
    }
    let now = simulation.steps() as f64 * STEP_SECONDS;
    for npc in simulation.npcs() {
        if is_charging(&npc) {
            let back = (npc.previous.origin - npc.placement.origin).normalize_or_zero();
            let side = if simulation.steps().is_multiple_of(2 * TICK_STEPS) { 0.25 } else { -0.25 };
            let foot = npc.placement.origin + back.cross(DVec3::Z) * side * npc.size.x;
            feedback.burst(BurstKind::Dust, foot, (back + DVec3::Z).normalize(), 0.9 * npc.size.x, now);
        } else if npc.activity == Activity::Dead && npc.kind.boss_title.is_some() {
            blow_up(&npc, feedback, gibs, now);
        }
    }
}

/// It has a charge, and runs at about that speed.
pub fn is_charging(npc: &NpcView) -> bool {
    let pace = (npc.placement.origin - npc.previous.origin).truncate().length() / STEP_SECONDS;
    let is_reached =
        |kind: &PawnAttackKind| matches!(*kind, PawnAttackKind::Charge { speed, .. } if pace > 0.8 * speed);
    npc.activity == Activity::Chase && npc.kind.attacks.iter().any(|attack| is_reached(&attack.kind))
}

/// Harmless explosions run down its body as it falls, and a large one ends them.
fn blow_up(boss: &NpcView, feedback: &mut Feedback, gibs: &mut Gibs, now: f64) {
    const LAST_TICK: u64 = 28;
    const TICKS_APART: u64 = 3;
    let tick = (boss.activity_seconds / STEP_SECONDS).round() as u64 / TICK_STEPS;
    let (feet, height) = (boss.placement.origin, boss.size.z);
    let in_air = |at, radius| Detonation { at, radius, outward: DVec3::ZERO, is_slam: false };
    if tick == LAST_TICK {
        let at = feet + DVec3::Z * 0.35 * height;
        feedback.detonate(in_air(at, 2.0 * height), 2.0, now);
        feedback.detonate(Detonation { is_slam: true, ..in_air(feet, 2.0 * height) }, 0.0, now);
        gibs.burst(Aabb::around(at, boss.size / 3.0), DVec3::Z * 6.0, boss.kind.blood);
    } else if tick + TICKS_APART < LAST_TICK && tick.is_multiple_of(TICKS_APART) {
        let way = stray(&mut seeded(feet, now)).with_z(0.0).normalize_or_zero();
        let at = feet + way * 0.4 * boss.size.x + DVec3::Z * height * (0.85 - 0.6 * tick as f64 / LAST_TICK as f64);
        feedback.detonate(in_air(at, 0.7 * height), 0.8, now);
        gibs.burst(Aabb::around(at, DVec3::splat(0.3)), way * 4.0, boss.kind.blood);
    }
}
