//! The NPCs. In each step one perceives (`senses`), decides (`ai`), and then attacks (`combat`) or moves (`routing`,
//! `crowd`, `locomotion`).

mod ai;
mod combat;
mod crossing;
mod crowd;
mod grid;
mod locomotion;
mod routing;
mod senses;
mod state;

use glam::DVec3;

pub use self::state::{Activity, Npc, NpcPose};
use self::{
    crowd::Crowd,
    grid::{NearNpcs, NpcGrid},
    routing::PathBudget,
};
use super::{
    definitions::PawnType,
    entity::{NpcBody, NpcId, PlayerBody, SpawnLimit},
    level::LevelData,
    movers::Solids,
    random::SeededRandom,
    signal::{Damage, NpcSignal, ScriptSignal, Signal, SignalQueue},
    tally::TallyEvent,
    time::{STEP_SECONDS, ScriptedClip, count_down, count_up},
    wiring::WiringState,
};
use crate::{geometry::Aabb, world::World};

/// The navigation mesh around the player is asked for once in this many steps.
const MESH_PREFETCH_STEPS: u64 = 30;
/// A prime, so that the NPC that goes first jumps about the whole list.
const TURN_ORDER_STRIDE: u64 = 7919;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Npcs {
    /// By rising id, with corpses for a while.
    pub all: Vec<Npc>,
    pub next_id: NpcId,
    grid: NpcGrid,
}

impl Npcs {
    pub fn new(all: Vec<Npc>, next_id: NpcId) -> Self {
        Self { all, next_id, grid: NpcGrid::default() }
    }

    fn index_of(&self, id: NpcId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |npc| npc.id).ok()
    }

    pub fn get(&self, id: NpcId) -> Option<&Npc> {
        self.index_of(id).map(|index| &self.all[index])
    }

    pub fn get_mut(&mut self, id: NpcId) -> Option<&mut Npc> {
        self.index_of(id).map(|index| &mut self.all[index])
    }

    /// Of the living.
    pub fn bodies(&self) -> impl Iterator<Item = NpcBody<'_>> {
        self.all.iter().filter(|npc| npc.is_alive()).map(Npc::as_body)
    }

    /// Of the living that touch a box, and of some more.
    #[allow(dead_code)]
    pub fn bodies_near(&self, bounds: Aabb) -> impl Iterator<Item = NpcBody<'_>> {
        self.living(self.grid.near(bounds, usize::MAX)).map(Npc::as_body)
    }

    /// Of the living that a line crosses, and of some more.
    #[allow(dead_code)]
    pub fn bodies_along(&self, from: DVec3, to: DVec3) -> impl Iterator<Item = NpcBody<'_>> {
        self.living(self.grid.along(from, to)).map(Npc::as_body)
    }

    fn living(&self, indices: NearNpcs) -> impl Iterator<Item = &Npc> {
        indices.into_iter().filter_map(|index| self.all.get(index as usize)).filter(|npc| npc.is_alive())
    }

    pub fn remember_poses(&mut self) {
        for npc in &mut self.all {
            npc.previous = npc.pose();
        }
        self.grid.fill(&self.all);
    }

    pub fn remove_old_corpses(&mut self) {
        self.all.retain(|npc| !npc.is_gone());
        self.grid.fill(&self.all);
    }

    /// The indices in the order in which they act. It changes with each step, since the last may find the time for
    /// path searches used up.
    pub fn turn_order(&self, step: u64) -> impl Iterator<Item = usize> + use<> {
        let count = self.all.len();
        let first = step.wrapping_mul(TURN_ORDER_STRIDE).checked_rem(count as u64).unwrap_or(0) as usize;
        (first..count).chain(0..first)
    }

    /// Starts on the navigation mesh that they will need, nearest to the player first.
    pub fn prepare_paths(&self, world: &World, level: &LevelData, player_feet: DVec3) {
        if !self.all.is_empty() {
            let nodes = level.nodes.iter().map(|node| node.position);
            let mut places: Vec<DVec3> = self.all.iter().map(|npc| npc.feet).chain(nodes).collect();
            places.sort_by_key(|place| place.distance(player_feet) as u64);
            level.navigation.prepare(world, places);
        }
    }
}

/// What the NPCs share in one step.
pub struct SharedStep {
    number: u64,
    crowd: Crowd,
    path_budget: PathBudget,
}

/// All that an NPC can see of the rest of the game, and its way to affect it.
pub struct NpcContext<'s, 'a> {
    pub level: &'a LevelData,
    pub solids: Solids<'s>,
    pub player: PlayerBody<'s>,
    /// For which teleporters are on.
    pub wiring: &'s WiringState,
    pub random: &'s mut SeededRandom,
    pub signals: &'s mut SignalQueue<'a>,
}

impl<'a> NpcContext<'_, 'a> {
    fn run_hook(&mut self, npc: &Npc, kind: &'a PawnType, verb: &'static str) {
        self.signals.send(Signal::Scripts(ScriptSignal::NpcHook { npc: npc.id, kind, verb }));
    }
}

/// The NPCs, and what their rules need besides.
pub struct NpcSystem<'s, 'a> {
    pub npcs: &'s mut Npcs,
    pub context: NpcContext<'s, 'a>,
}

impl<'a> NpcSystem<'_, 'a> {
    pub fn receive(&mut self, signal: NpcSignal) -> Result<(), SpawnLimit> {
        let context = &mut self.context;
        let living = self.npcs.all.iter_mut().filter(|npc| npc.is_alive());
        match signal {
            NpcSignal::Spawn { kind, feet, yaw, origin } => self.spawn(kind, feet, yaw, origin)?,
            NpcSignal::Wake { origin } => {
                for npc in living.filter(|npc| npc.origin == Some(origin)) {
                    if let Some(kind) = context.level.definitions.pawn(&npc.kind) {
                        ai::alert(npc, kind, context);
                    }
                }
            }
            NpcSignal::Remove { origin } => {
                for npc in living.filter(|npc| npc.origin == Some(origin)) {
                    npc.vanish();
                    context.signals.score(TallyEvent::NpcRemoved);
                }
            }
            NpcSignal::Harm { npc, amount } => {
                if let Some(npc) = self.npcs.get_mut(npc).filter(|npc| npc.is_alive())
                    && let Some(kind) = context.level.definitions.pawn(&npc.kind)
                {
                    combat::suffer(npc, kind, amount, context);
                }
            }
            NpcSignal::Noise(noise) => {
                for npc in living {
                    if let Some(kind) = context.level.definitions.pawn(&npc.kind)
                        && senses::hears(npc, kind, noise, context)
                    {
                        ai::alert(npc, kind, context);
                    }
                }
            }
            NpcSignal::Alert { radius } => {
                for npc in living {
                    if senses::player_distance(npc, context) <= radius
                        && let Some(kind) = context.level.definitions.pawn(&npc.kind)
                    {
                        ai::alert(npc, kind, context);
                    }
                }
            }
            NpcSignal::RadiusDamage { radius, amount } => self.damage_around_player(radius, amount),
            NpcSignal::Replan => self.npcs.all.iter_mut().for_each(|npc| npc.replan_in = 0.0),
            NpcSignal::PlayClip(id, name) => {
                if let Some(npc) = self.npcs.get_mut(id) {
                    npc.clip = Some(ScriptedClip::new(name));
                }
            }
        }
        Ok(())
    }

    pub fn take_damage(&mut self, id: NpcId, damage: Damage) {
        let Some(npc) = self.npcs.get_mut(id).filter(|npc| npc.is_alive()) else { return };
        let Some(kind) = self.context.level.definitions.pawn(&npc.kind) else { return };
        wound(npc, kind, damage.amount, damage.position, &mut self.context);
        if !npc.is_alive() {
            combat::reward_kill(npc, kind, &mut self.context);
        }
    }

    pub fn begin_step(&self, number: u64) -> SharedStep {
        let NpcContext { level, solids, player, .. } = self.context;
        if !level.navigation.has_begun() {
            self.npcs.prepare_paths(solids.world, level, player.movement.feet());
        } else if number.is_multiple_of(MESH_PREFETCH_STEPS) {
            level.navigation.prepare_around(solids.world, player.movement.feet());
        }
        SharedStep { number, crowd: Crowd::of(&self.npcs.all), path_budget: PathBudget::default() }
    }

    /// The first half of an NPC's step: its timers run, and it looks for the player.
    pub fn perceive(&mut self, index: usize, kind: &'a PawnType, step: &SharedStep) {
        let npc = &mut self.npcs.all[index];
        npc.activity_seconds += STEP_SECONDS;
        npc.since_sensed += STEP_SECONDS;
        count_up(&mut npc.since_scream);
        count_up(&mut npc.since_hurt);
        count_down(&mut npc.alert_left);
        count_down(&mut npc.replan_in);
        ScriptedClip::advance(&mut npc.clip);
        if npc.is_alive() && senses::looks_in_step(npc, step.number) {
            npc.sees_player = senses::sees_player(npc, kind, &self.context);
            if npc.sees_player {
                ai::notice_player(npc, kind, &mut self.context);
            }
        }
    }

    /// The second half: it decides, and attacks or moves. A corpse only falls.
    pub fn act(&mut self, index: usize, kind: &'a PawnType, step: &mut SharedStep) {
        let npc = &mut self.npcs.all[index];
        let context = &mut self.context;
        if !npc.is_alive() {
            return locomotion::walk(npc, DVec3::ZERO, &context.solids);
        }
        let velocity = ai::think(npc, kind, &mut step.path_budget, context);
        locomotion::steer(npc, kind, velocity, step.crowd.separation(npc), &context.solids);
        if !context.level.limits.contains(npc.feet) {
            combat::die(npc, context);
            combat::reward_kill(npc, kind, context);
        }
    }

    fn spawn(&mut self, kind: &PawnType, placed: DVec3, yaw: f64, origin: Option<usize>) -> Result<(), SpawnLimit> {
        if self.npcs.all.len() >= self.context.level.most_npcs {
            return Err(SpawnLimit("NPCs"));
        }
        let feet = if kind.hover.is_some() { placed } else { self.context.solids.settle(placed, kind.shape.size) };
        let npc = Npc { origin, ..Npc::new(self.npcs.next_id, kind, feet, yaw.rem_euclid(360.0)) };
        self.npcs.grid.push(&npc);
        self.npcs.all.push(npc);
        self.npcs.next_id.0 += 1;
        self.context.signals.score(TallyEvent::NpcSpawned);
        Ok(())
    }

    /// All are hurt before the first `on_death` runs.
    fn damage_around_player(&mut self, radius: f64, amount: f32) {
        let context = &mut self.context;
        let origin = context.player.centre();
        let mut killed = Vec::new();
        for npc in self.npcs.all.iter_mut().filter(|npc| npc.is_alive()) {
            let centre = npc.centre();
            if centre.distance(origin) <= radius
                && context.solids.is_clear(origin, centre)
                && let Some(kind) = context.level.definitions.pawn(&npc.kind)
            {
                wound(npc, kind, amount, centre, context);
                if !npc.is_alive() {
                    killed.push((npc, kind));
                }
            }
        }
        for (npc, kind) in killed {
            combat::reward_kill(npc, kind, context);
        }
    }
}

/// One that survives comes after the player.
fn wound<'a>(npc: &mut Npc, kind: &'a PawnType, amount: f32, point: DVec3, context: &mut NpcContext<'_, 'a>) {
    combat::lose_health(npc, kind, amount, point, context);
    if npc.is_alive() {
        ai::alert(npc, kind, context);
    }
}
