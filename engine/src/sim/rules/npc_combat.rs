//! NPCs attacking, being hurt and dying.

use glam::{DMat3, DVec3};

use super::{
    INSTANT, Turn,
    missions::Deed,
    projectiles::{SHOT_GRAVITY, Volley},
};
use crate::sim::{
    Activity, Body, Event, Gun, PawnType, STEP_SECONDS,
    state::{Npc, Swing},
};

/// How far beyond its range a blow still lands, so that a player must really back off to escape it.
const LUNGE: f64 = 0.75;

impl Npc {
    pub(super) fn eye(&self) -> DVec3 {
        self.feet + DVec3::Z * PawnType::SIZE.z * 0.85
    }
}

impl Turn<'_> {
    /// From centre to centre for two that stand side by side, and more for one that is above or below.
    pub(super) fn attack_distance(&self, at: usize) -> f64 {
        let gap = self.state.player.body.bounds().distance_squared(self.state.npcs[at].centre()).sqrt();
        gap + Body::PLAYER_SIZE.x / 2.0
    }

    /// The part of the player that the NPC can see, if there is one.
    pub(super) fn sight_line(&self, at: usize) -> Option<DVec3> {
        let (eye, player) = (self.state.npcs[at].eye(), &self.state.player);
        [player.body.centre, player.eye()].into_iter().find(|target| self.is_clear(eye, *target))
    }

    /// The signal: a sound and a clip, for which it stands still.
    pub(super) fn start_attack(&mut self, at: usize) {
        self.state.npcs[at].swing = Some(Swing { seconds: 0.0, has_landed: false });
        self.sound("npc_windup", Some(self.state.npcs[at].centre()));
    }

    pub(super) fn carry_on_attack(&mut self, at: usize, kind: &PawnType, swing: Swing) {
        let seconds = swing.seconds + STEP_SECONDS;
        let has_landed = seconds + INSTANT >= kind.windup_seconds;
        let is_over = seconds + INSTANT >= kind.windup_seconds + kind.recovery_seconds;
        self.state.npcs[at].swing = (!is_over).then_some(Swing { seconds, has_landed });
        if !has_landed || swing.has_landed {
            return;
        }
        let (target, centre) = (self.sight_line(at), self.state.npcs[at].centre());
        if let Some(gun) = &kind.gun {
            return self.npc_shoots(at, kind, gun, target.unwrap_or(self.state.player.body.centre));
        }
        self.sound("npc_strike", Some(centre));
        if target.is_some() && self.attack_distance(at) <= kind.attack_range + LUNGE {
            self.hurt_by_npc(kind.damage, centre);
        }
    }

    /// It allows for the shot's fall but not for the player's motion, so a player who moves is missed.
    fn npc_shoots(&mut self, at: usize, kind: &PawnType, gun: &Gun, target: DVec3) {
        let npc = &self.state.npcs[at];
        let from = Some(npc.feet.lerp(npc.eye(), kind.stature())).filter(|from| self.is_clear(npc.eye(), *from));
        let (from, damage) = (from.unwrap_or(npc.eye()), kind.damage);
        let seconds = (from.distance(target) / gun.speed).min(gun.lifetime);
        let forward = (target + DVec3::Z * SHOT_GRAVITY * seconds * seconds / 2.0 - from).normalize_or(DVec3::X);
        let right = DVec3::Z.cross(forward).normalize_or(DVec3::Y);
        let axes = DMat3::from_cols(right, forward.cross(right), forward);
        if self.launch(Volley { gun, damage, from, axes, weapon: None }).is_ok() {
            self.events.push(Event::Shot { muzzle: from + forward * 0.7, direction: forward, is_players: false });
            self.sound("npc_shot", Some(from));
        }
    }

    /// A hit by one of the player's weapons.
    pub(super) fn strike_npc(&mut self, at: usize, damage: f32, point: DVec3, weapon: &str) {
        self.state.tally.hits = self.state.tally.hits.saturating_add(1);
        if self.wound_npc(at, damage, point) {
            self.reward_kill(at);
        }
        self.fire_hook(weapon, "weapon", "hit");
    }

    /// Hurts the NPCs around the player that no solid shields.
    pub(super) fn blast(&mut self, radius: f64, damage: f32) {
        let (origin, mut killed) = (self.state.player.body.centre, Vec::new());
        for at in 0..self.state.npcs.len() {
            let npc = &self.state.npcs[at];
            let is_reached = npc.is_alive() && npc.centre().distance(origin) <= radius;
            if is_reached && self.is_clear(origin, npc.centre()) && self.wound_npc(at, damage, npc.centre()) {
                killed.push(at);
            }
        }
        killed.into_iter().for_each(|at| self.reward_kill(at));
    }

    /// Says whether it dies of it.
    fn wound_npc(&mut self, at: usize, damage: f32, point: DVec3) -> bool {
        let npc = &mut self.state.npcs[at];
        (npc.health, npc.since_hurt) = ((npc.health - damage.max(0.0)).max(0.0), Some(0.0));
        let is_fatal = npc.health == 0.0;
        self.events.push(Event::Hit { npc: npc.id, at: point, damage, is_fatal });
        self.sound("hit", Some(point));
        if is_fatal {
            self.fell(at)
        } else {
            self.anger_npc(at)
        }
        is_fatal
    }

    pub(super) fn fell(&mut self, at: usize) {
        let npc = &mut self.state.npcs[at];
        (npc.activity, npc.activity_seconds, npc.swing, npc.clip) = (Activity::Dead, 0.0, None, None);
        npc.route.clear();
        self.state.tally.kills += 1;
        self.sound("npc_death", Some(self.state.npcs[at].centre()));
    }

    pub(super) fn reward_kill(&mut self, at: usize) {
        let Some(kind) = self.layout.stock.pawn(&self.state.npcs[at].kind) else { return };
        self.give_xp(kind.experience);
        self.fire_npc_hook(at, "death");
        self.count_toward_objectives(Deed::Kill, &kind.name);
    }
}
