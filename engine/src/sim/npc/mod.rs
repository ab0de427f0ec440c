//! The NPCs. In each step one perceives (`senses`), decides (`ai`), and then attacks (`attacks`, `blows`) or moves
//! (`manoeuvres`, `routing`, `locomotion`). `wounds` has what a hit does to it.

mod ai;
mod aiming;
mod attacks;
mod blocking;
mod blows;
mod crossing;
mod crowd;
mod footing;
mod grid;
mod list;
mod locomotion;
mod manoeuvres;
mod routing;
mod senses;
mod state;
mod target;
mod wounds;

use glam::DVec3;

use self::{blocking::Blockers, crowd::Crowd, routing::PathBudget};
pub use self::{
    list::Npcs,
    state::{Activity, Npc, NpcPose},
    target::AiTarget,
};
use super::{
    collision::Body,
    definitions::PawnType,
    entity::{EntityId, NpcId, PlayerBody, SpawnLimit},
    event::Event,
    input::Mode,
    level::LevelData,
    movers::Solids,
    random::SeededRandom,
    signal::{Damage, DamageKind, Explosion, NpcSignal, ScriptSignal, Signal, SignalQueue},
    spawn::nearest_free,
    tally::TallyEvent,
    time::{STEP_SECONDS, ScriptedClip, count_down, count_up},
    wiring::WiringState,
};
use crate::geometry::Aabb;

/// The navigation mesh around the player is asked for once in this many steps.
const MESH_PREFETCH_STEPS: u64 = 30;
/// An NPC minds no more neighbours than this, which is more than fit around it.
const MOST_NEIGHBOURS: usize = 96;
/// How far around its box it looks for them, beyond the grid's own slack.
const NEIGHBOUR_MARGIN: f64 = 0.25;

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
    /// The player, but in the turn of an NPC that is after another.
    pub target: AiTarget,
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
    pub fn receive(&mut self, signal: NpcSignal<'a>) -> Result<(), SpawnLimit> {
        let context = &mut self.context;
        let living = self.npcs.all.iter_mut().filter(|npc| npc.is_alive());
        match signal {
            NpcSignal::Spawn { kind, feet, yaw, origin } => _ = self.spawn(kind, feet, yaw, origin)?,
            NpcSignal::Summon { by, kind, feet } => self.summon(by, kind, feet)?,
            NpcSignal::Cry { from, range } => self.pass_on_cry(from, range),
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
                    wounds::wound_by_trap(npc, kind, amount, context);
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
                    if senses::target_distance(npc, context) <= radius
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
        let attacker = match damage.attacker {
            Some(EntityId::Npc(attacker)) => self.npcs.get(attacker),
            _ => None,
        };
        // Its own kind does it no harm, and neither does the one that summoned it.
        let is_ally = |(attacker, npc): (&Npc, &Npc)| attacker.kind == npc.kind || attacker.fight.minions.contains(&id);
        if attacker.zip(self.npcs.get(id)).is_some_and(is_ally) {
            return;
        }
        let Some(npc) = self.npcs.get_mut(id).filter(|npc| !npc.is_gone()) else { return };
        let Some(kind) = self.context.level.definitions.pawn(&npc.kind) else { return };
        if !npc.is_alive() {
            return wounds::damage_corpse(npc, kind, damage, &mut self.context);
        }
        wounds::wound(npc, kind, damage, &mut self.context);
        if !npc.is_alive() {
            wounds::reward_kill(npc, kind, &mut self.context);
        }
    }

    pub fn blast_corpses(&mut self, explosion: &Explosion) {
        for index in self.npcs.near(Aabb::around(explosion.centre, DVec3::splat(explosion.blast.radius)), usize::MAX) {
            let npc = &mut self.npcs.all[index];
            if !npc.is_alive()
                && !npc.is_gone()
                && let Some(kind) = self.context.level.definitions.pawn(&npc.kind)
            {
                wounds::blast_corpse(npc, kind, explosion, &mut self.context);
            }
        }
    }

    pub fn begin_step(&self, number: u64) -> SharedStep {
        let NpcContext { level, solids, player, .. } = self.context;
        if !level.navigation.iter().any(|mesh| mesh.has_begun()) {
            self.npcs.prepare_paths(solids.world, level, player.movement.feet());
        } else if number.is_multiple_of(MESH_PREFETCH_STEPS) {
            let chasers = || self.npcs.all.iter().filter(|npc| npc.activity == Activity::Chase);
            for mesh in level.navigation.iter().filter(|mesh| chasers().any(|npc| mesh.suits(&npc.shape))) {
                mesh.prepare_around(solids.world, player.movement.feet());
            }
        }
        SharedStep { number, crowd: Crowd::of(&self.npcs.all), path_budget: PathBudget::default() }
    }

    /// Points the context at the NPC that this one is after, if any. Once that is dead it is after the player again.
    fn select_target(&mut self, index: usize) {
        let Some(enemy) = self.npcs.all[index].fight.enemy else { return };
        match self.npcs.get(enemy).filter(|enemy| enemy.is_alive()) {
            Some(enemy) => self.context.target = AiTarget::npc(enemy),
            None => ai::set_enemy(&mut self.npcs.all[index], None),
        }
    }

    fn forget_dead_minions(&mut self, index: usize) {
        let mut minions = std::mem::take(&mut self.npcs.all[index].fight.minions);
        minions.retain(|id| self.npcs.get(*id).is_some_and(Npc::is_alive));
        self.npcs.all[index].fight.minions = minions;
    }

    /// The first half of an NPC's step: its timers run, and it looks for its target.
    pub fn perceive(&mut self, index: usize, kind: &'a PawnType, step: &SharedStep) {
        self.select_target(index);
        self.forget_dead_minions(index);
        let npc = &mut self.npcs.all[index];
        npc.activity_seconds += STEP_SECONDS;
        npc.since_sensed += STEP_SECONDS;
        count_up(&mut npc.since_scream);
        count_up(&mut npc.since_hurt);
        count_down(&mut npc.alert_left);
        count_down(&mut npc.replan_in);
        npc.fight.run_timers(kind);
        ScriptedClip::advance(&mut npc.clip);
        if npc.is_alive() && senses::looks_in_step(npc, step.number) {
            npc.sees_target = senses::sees_target(npc, kind, &self.context);
            if npc.sees_target {
                ai::cry_out(npc, kind, &mut self.context);
                ai::notice_target(npc, kind, &mut self.context);
            }
            let minds_others = npc.sees_target && kind.tactics.infights && kind.shoots();
            let is_screened = minds_others && self.npcs.screens(&self.npcs.all[index], &self.context.target);
            self.npcs.all[index].fight.is_screened = is_screened;
        }
    }

    /// The second half: it decides, and attacks or moves. A corpse only falls.
    pub fn act(&mut self, index: usize, kind: &'a PawnType, step: &mut SharedStep) {
        if !self.npcs.all[index].is_alive() {
            let corpse = &mut self.npcs.all[index];
            locomotion::walk(corpse, DVec3::ZERO, kind.tactics.gravity, &Blockers::default(), &self.context.solids);
            corpse.fight.corpse_stays &= self.context.level.limits.contains(corpse.feet);
            return;
        }
        self.select_target(index);
        let stride = ai::think(&mut self.npcs.all[index], kind, &mut step.path_budget, &mut self.context);
        let blockers = kind.shape.blocks.then(|| self.blockers_of(index));
        let (npc, context) = (&mut self.npcs.all[index], &mut self.context);
        match blockers {
            Some(blockers) => locomotion::steer_among(npc, kind, stride, &blockers, context),
            None => locomotion::steer(npc, kind, stride, step.crowd.separation(npc), &context.solids),
        }
        if !context.level.limits.contains(npc.feet) {
            wounds::die(npc, kind, 0.0, DVec3::ZERO, context);
            wounds::reward_kill(npc, kind, context);
        }
    }

    fn blockers_of(&self, index: usize) -> Blockers {
        let near = self.npcs.near(self.npcs.all[index].bounds().grown(NEIGHBOUR_MARGIN), MOST_NEIGHBOURS);
        let others = near.filter(|other| *other != index).map(|other| &self.npcs.all[other]);
        let others = others.filter(|other| other.is_alive() && other.shape.blocks).map(Npc::bounds);
        let player = &self.context.player;
        let player = (player.is_alive && player.movement.mode() != Mode::Noclip).then(|| player.bounds());
        Blockers(others.chain(player).collect())
    }

    fn spawn(&mut self, kind: &PawnType, placed: DVec3, yaw: f64, origin: Option<usize>) -> Result<NpcId, SpawnLimit> {
        if self.npcs.all.len() >= self.context.level.most_npcs {
            return Err(SpawnLimit("NPCs"));
        }
        let (solids, size) = (&self.context.solids, kind.shape.size);
        let feet = match kind.hover {
            None => solids.settle(placed, size),
            Some(_) if kind.passes_walls() => placed,
            Some(_) => nearest_free(solids.world, Body::upright(placed, size)).centre - DVec3::Z * size.z / 2.0,
        };
        let id = self.npcs.next_id;
        self.npcs.add(Npc { origin, ..Npc::new(id, kind, feet, yaw.rem_euclid(360.0)) });
        self.context.signals.score(TallyEvent::NpcSpawned);
        Ok(id)
    }

    /// It appears in a flash, and is after the player at once.
    fn summon(&mut self, by: NpcId, kind: &'a PawnType, feet: DVec3) -> Result<(), SpawnLimit> {
        let id = self.spawn(kind, feet, self.npcs.get(by).map_or(0.0, |summoner| summoner.yaw), None)?;
        self.npcs.get_mut(by).into_iter().for_each(|summoner| summoner.fight.minions.push(id));
        if let Some(npc) = self.npcs.get_mut(id) {
            npc.fight.is_summoned = true;
            self.context.signals.event(Event::Warped { feet: npc.feet });
            ai::alert(npc, kind, &mut self.context);
        }
        Ok(())
    }

    fn pass_on_cry(&mut self, from: DVec3, range: f64) {
        for index in self.npcs.near(Aabb::around(from, DVec3::splat(range)), usize::MAX) {
            let npc = &mut self.npcs.all[index];
            if npc.is_alive()
                && npc.activity != Activity::Chase
                && let Some(kind) = self.context.level.definitions.pawn(&npc.kind)
                && senses::heeds_cry(npc, kind, from, range, &self.context)
            {
                ai::alert(npc, kind, &mut self.context);
            }
        }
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
                let damage = Damage::new(EntityId::Npc(npc.id), amount, centre);
                wounds::wound(npc, kind, Damage { kind: DamageKind::Blast, ..damage }, context);
                if !npc.is_alive() {
                    killed.push((npc, kind));
                }
            }
        }
        for (npc, kind) in killed {
            wounds::reward_kill(npc, kind, context);
        }
    }
}
