//! What NPCs notice and where they want to go.

use glam::DVec3;

use super::{Turn, count_down, count_up, npc_body::Crowd, run_clip};
use crate::{
    profile_scope,
    sim::{Activity, PawnType, STEP_SECONDS, layout::Layout, state::State},
    world::World,
};

const IDLE_SECONDS: f64 = 2.0;
const SCREAM_SECONDS: f64 = 4.0;
const CORPSE_SECONDS: f64 = 8.0;
/// How long a wound or a noise keeps it on the chase, at any distance.
const ANGER_SECONDS: f64 = 10.0;
/// How long it hunts a player who is near but hidden.
const MEMORY_SECONDS: f64 = 6.0;
/// How long it tries for a place that it does not get nearer to.
const PATIENCE_SECONDS: f64 = 2.0;
/// Times its aggro range.
const LEASH: f64 = 1.5;
const STROLL_RADIUS: f64 = 6.0;
/// Each looks around once in this many steps, and they take turns.
const GLANCE_STEPS: u64 = 8;

impl State {
    /// Starts on the navigation mesh, where that is nearest to the player first.
    pub fn prepare_paths(&self, world: &World, layout: &Layout) {
        if !self.npcs.is_empty() {
            let nodes = layout.nodes.iter().map(|node| node.position);
            let mut places: Vec<DVec3> = self.npcs.iter().map(|npc| npc.feet).chain(nodes).collect();
            places.sort_by_key(|place| place.distance(self.player.feet()) as u64);
            layout.navigation.prepare(world, places);
        }
    }
}

impl<'a> Turn<'a> {
    pub(super) fn run_npcs(&mut self) {
        let count = self.state.npcs.len();
        if count == 0 {
            return;
        }
        profile_scope!("sim.npcs");
        if !self.layout.navigation.has_begun() {
            self.state.prepare_paths(self.world, self.layout);
        } else if self.state.steps.is_multiple_of(30) {
            self.layout.navigation.prepare(self.world, [self.state.player.feet()]);
        }
        let crowd = Crowd::of(&self.state.npcs);
        // A different one goes first in each step, since the last may find the time for searches used up.
        let first = (self.state.steps.wrapping_mul(7919) % count as u64) as usize;
        for at in (first..count).chain(0..first) {
            if let Some(kind) = self.layout.stock.pawn(&self.state.npcs[at].kind) {
                self.run_npc(at, kind, &crowd);
            }
        }
        self.state.npcs.retain(|npc| npc.is_alive() || npc.activity_seconds < CORPSE_SECONDS);
    }

    fn run_npc(&mut self, at: usize, kind: &'a PawnType, crowd: &Crowd) {
        let npc = &mut self.state.npcs[at];
        let timers = [&mut npc.activity_seconds, &mut npc.since_sensed];
        count_up(timers.into_iter().chain(&mut npc.since_scream).chain(&mut npc.since_hurt));
        count_down(&mut npc.anger);
        count_down(&mut npc.replan_in);
        run_clip(&mut npc.clip);
        if !npc.is_alive() {
            return self.move_npc(at, DVec3::ZERO);
        }
        self.look_around(at, kind);
        let velocity = self.decide(at, kind);
        self.steer(at, kind, velocity, crowd);
        if self.state.npcs[at].is_alive() && !self.layout.limits.contains(self.state.npcs[at].feet) {
            self.fell(at);
            self.reward_kill(at);
        }
    }

    fn player_distance(&self, at: usize) -> f64 {
        self.state.npcs[at].feet.distance(self.state.player.body.centre - DVec3::Z * self.state.player.body.half_size.z)
    }

    fn look_around(&mut self, at: usize, kind: &PawnType) {
        let npc = &self.state.npcs[at];
        if !(self.state.steps + u64::from(npc.id)).is_multiple_of(GLANCE_STEPS) {
            return;
        }
        let is_chasing = npc.activity == Activity::Chase;
        let range = if is_chasing { (kind.aggro_range * LEASH).max(kind.attack_range + 1.0) } else { kind.aggro_range };
        let sees = self.is_alive() && self.player_distance(at) <= range && self.sight_line(at).is_some();
        self.state.npcs[at].sees_player = sees;
        if sees {
            self.notice(at);
        }
    }

    /// A noise that the player makes. A solid in between halves its `range`.
    pub(super) fn rouse_npcs(&mut self, range: fn(&PawnType) -> f64) {
        for at in 0..self.state.npcs.len() {
            let npc = &self.state.npcs[at];
            let Some(kind) = self.layout.stock.pawn(&npc.kind).filter(|_| npc.is_alive()) else { continue };
            let (distance, range) = (self.player_distance(at), range(kind));
            let is_listening = npc.activity == Activity::Chase;
            if distance <= range / 2.0 || distance <= range && (is_listening || self.sight_line(at).is_some()) {
                self.anger_npc(at);
            }
        }
    }

    /// A script's alarm, which no solid muffles.
    pub(super) fn alert_npcs(&mut self, radius: f64) {
        for at in 0..self.state.npcs.len() {
            if self.state.npcs[at].is_alive() && self.player_distance(at) <= radius {
                self.anger_npc(at);
            }
        }
    }

    pub(super) fn anger_npc(&mut self, at: usize) {
        self.state.npcs[at].anger = ANGER_SECONDS;
        self.notice(at);
    }

    fn notice(&mut self, at: usize) {
        self.state.npcs[at].since_sensed = 0.0;
        if self.is_alive() {
            self.take_up(at, Activity::Chase);
        }
    }

    fn take_up(&mut self, at: usize, activity: Activity) {
        let npc = &mut self.state.npcs[at];
        if npc.activity == activity || !npc.is_alive() {
            return;
        }
        (npc.activity, npc.activity_seconds, npc.node, npc.stroll) = (activity, 0.0, None, npc.feet);
        npc.forget_route();
        if activity == Activity::Chase && npc.since_scream.is_none_or(|seconds| seconds >= SCREAM_SECONDS) {
            npc.since_scream = Some(0.0);
            let centre = npc.centre();
            self.layout.stock.pawn(&npc.kind).into_iter().for_each(|kind| self.play(&kind.scream, Some(centre)));
        }
        match activity {
            Activity::Patrol => self.fire_npc_hook(at, "patrol"),
            Activity::Chase => self.fire_npc_hook(at, "chase"),
            Activity::Return => self.fire_npc_hook(at, "return"),
            Activity::Idle | Activity::Dead => {}
        }
    }

    /// Returns the velocity that it wants.
    fn decide(&mut self, at: usize, kind: &'a PawnType) -> DVec3 {
        let (npc, player) = (&self.state.npcs[at], self.state.player.feet());
        if let Some(swing) = npc.swing {
            self.face(at, player - npc.feet);
            self.carry_on_attack(at, kind, swing);
            return DVec3::ZERO;
        }
        let has_lost = self.player_distance(at) > kind.aggro_range * LEASH || npc.since_sensed > MEMORY_SECONDS;
        let is_home = (npc.home - npc.feet).truncate().length() <= 1.0;
        match npc.activity {
            Activity::Idle if npc.activity_seconds + STEP_SECONDS / 2.0 >= IDLE_SECONDS => {
                self.take_up(at, Activity::Patrol)
            }
            Activity::Idle | Activity::Dead => {}
            Activity::Patrol => return self.patrol(at, kind) * kind.speed / 2.0,
            Activity::Chase if !self.is_alive() || has_lost && npc.anger == 0.0 => self.take_up(at, Activity::Return),
            Activity::Chase if npc.sees_player && self.attack_distance(at) <= kind.attack_range => {
                self.start_attack(at)
            }
            Activity::Chase => return self.heading(at, kind, player) * kind.speed,
            Activity::Return if is_home || npc.stuck > PATIENCE_SECONDS => self.take_up(at, Activity::Patrol),
            Activity::Return => return self.heading(at, kind, npc.home) * kind.speed,
        }
        DVec3::ZERO
    }

    /// Along the path nodes from the nearest one on, or else about its home. Returns the direction.
    fn patrol(&mut self, at: usize, kind: &PawnType) -> DVec3 {
        let (nodes, npc) = (&self.layout.nodes, &mut self.state.npcs[at]);
        let distance = |node: &usize| nodes[*node].position.distance_squared(npc.feet);
        npc.node = npc.node.or_else(|| (0..nodes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))));
        let (goal, radius) = npc.node.map_or((npc.stroll, 1.0), |node| (nodes[node].position, nodes[node].radius));
        if (goal - npc.feet).truncate().length() > radius + 0.25 && npc.stuck <= PATIENCE_SECONDS {
            return self.heading(at, kind, goal);
        }
        let stroll = DVec3::new(self.random(), self.random(), 0.0) * STROLL_RADIUS;
        let npc = &mut self.state.npcs[at];
        (npc.node, npc.stroll) = (npc.node.map(|node| nodes[node].next), npc.home + stroll);
        npc.forget_route();
        DVec3::ZERO
    }
}
