//! The order of a step. The tick has no rules of its own: it lends each system its state and what it may read, and
//! delivers the signals that the system sends.

mod dispatch;
mod movers;
mod script_host;
mod systems;
mod wiring;

use smallvec::SmallVec;

use super::{
    event::Event,
    input::Input,
    level::LevelData,
    level_files::LevelFiles,
    player::StepInput,
    projectiles::{self, Projectile},
    scripts::{ScriptInstance, ScriptRuntime},
    signal::{ScriptSignal, SignalQueue},
    state::GameState,
    time::STEP_SECONDS,
    wiring::WiringRuntime,
};
use crate::{geometry::Aabb, profile_scope, world::World};

pub struct Tick<'a> {
    world: &'a World,
    level: &'a LevelData,
    files: &'a LevelFiles,
    state: &'a mut GameState,
    signals: SignalQueue<'a>,
    script_runtime: ScriptRuntime,
    wiring_runtime: WiringRuntime,
    events: Vec<Event>,
}

impl<'a> Tick<'a> {
    pub fn new(world: &'a World, level: &'a LevelData, files: &'a LevelFiles, state: &'a mut GameState) -> Self {
        Self {
            world,
            level,
            files,
            state,
            signals: SignalQueue::default(),
            script_runtime: ScriptRuntime::default(),
            wiring_runtime: WiringRuntime::default(),
            events: Vec::new(),
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn step(&mut self, input: &Input) {
        if self.state.is_halted() {
            return;
        }
        if self.state.tally.steps == 0 {
            self.start_level_scripts();
            let name = &self.level.name;
            self.missions().start_in(name);
            self.dispatch();
            self.start_wiring();
        }
        self.state.steps += 1;
        self.state.tally.steps += 1;
        let step_input = self.state.player.take_input(input);
        self.state.npcs.remember_poses();

        self.run_delayed_signals();
        self.run_movers();
        let (mut player, npcs) = self.player_with_npcs();
        player.walk(&step_input.input, npcs.bodies());
        self.dispatch();
        self.run_pickups();
        self.run_player_actions(&step_input);
        self.run_npcs();
        self.run_projectiles();
        self.run_volumes();
        self.run_scripts();
        self.finish_step();
    }

    /// After a load, takes up the scripts and objectives that were added or changed since the save. `already_done`
    /// says how much of a new objective was done before it existed.
    pub fn catch_up(&mut self, already_done: impl Fn(&LevelData, &GameState, &str) -> u32) {
        if self.state.tally.steps == 0 {
            return;
        }
        self.start_level_scripts();
        self.start_wiring();
        let known = self.state.mission.objectives.len();
        let name = &self.level.name;
        self.missions().start_new_objectives(name);
        self.dispatch();
        for index in 0..self.state.mission.objectives.len() {
            let id = &self.state.mission.objectives[index].id;
            let done = if index < known { 0 } else { already_done(self.level, self.state, id) };
            self.missions().refresh_objective(index, done);
            self.dispatch();
        }
    }

    /// Those that run from the first step.
    fn start_level_scripts(&mut self) {
        let level = self.level;
        let carried = self.state.player.inventory.clone();
        let triggers = level.triggers.iter().map(|trigger| trigger.def.as_str());
        let items = carried.items().map(|item| item.name.as_str());
        for name in triggers.chain(items).chain(["Player"]) {
            self.scripts().receive(ScriptSignal::Start(name));
        }
    }

    fn run_pickups(&mut self) {
        let bounds = self.state.player.body().bounds();
        for index in 0..self.state.pickups.len() {
            let player = self.state.player.is_alive().then_some(&bounds);
            self.pickups().update(index, player);
            self.dispatch();
        }
        self.pickups().remove_retaken();
    }

    fn run_player_actions(&mut self, step_input: &StepInput) {
        if let Some(command) = step_input.input.command {
            self.player().run_inventory_command(command);
            self.dispatch();
        }
        self.player().press_item_buttons(step_input.pressed);
        self.dispatch();
        let (mut player, npcs) = self.player_with_npcs();
        player.update_weapon(step_input, npcs.bodies());
        self.dispatch();
    }

    fn run_npcs(&mut self) {
        if self.state.npcs.all.is_empty() {
            return;
        }
        profile_scope!("sim.npcs");
        let steps = self.state.steps;
        let mut shared = self.npcs().begin_step(steps);
        for index in self.state.npcs.turn_order(steps) {
            let Some(kind) = self.level.definitions.pawn(&self.state.npcs.all[index].kind) else { continue };
            self.npcs().perceive(index, kind, &shared);
            self.dispatch();
            self.npcs().act(index, kind, &mut shared);
            self.dispatch();
        }
        self.state.npcs.remove_old_corpses();
    }

    /// Those that a hook launches meanwhile first fly in the next step.
    fn run_projectiles(&mut self) {
        for index in 0..self.state.projectiles.len() {
            let Projectile { position, velocity, .. } = self.state.projectiles[index];
            let way = Aabb::of([position, position + velocity * STEP_SECONDS]);
            let (mut projectiles, npcs) = self.projectiles_with_npcs();
            projectiles.fly(index, npcs.bodies_near(way));
            self.dispatch();
        }
        projectiles::remove_spent(&mut self.state.projectiles);
    }

    fn run_volumes(&mut self) {
        self.state.environment.cross_zones(self.world, &self.state.player.movement, &mut self.signals);
        self.dispatch();
        self.run_wired_volumes();
    }

    /// An item ticks only while it is carried, and an NPC while it lives.
    fn run_scripts(&mut self) {
        let scripts = self.world.assets().scripts();
        let inventory = &self.state.player.inventory;
        let is_active = |name: &&String| self.level.definitions.item(name).is_none() || inventory.find(name).is_some();
        let started = self.state.scripts.started.keys().filter(is_active).filter_map(|name| scripts.get(name));
        let npcs = self.state.npcs.bodies().filter_map(|npc| ScriptInstance::of_npc(scripts, npc.id, npc.kind));
        let ticking: SmallVec<[ScriptInstance; 64]> =
            started.map(ScriptInstance::of).chain(npcs).filter(ScriptInstance::ticks).collect();
        for instance in ticking {
            self.scripts().tick(instance);
        }
    }

    /// The player may leave the level, die or respawn.
    fn finish_step(&mut self) {
        let is_dying = self.state.player.stats.health.value <= 0.0;
        self.portals().update(is_dying);
        self.dispatch();
        let is_leaving = self.state.portals.departure.is_some();
        self.player().update_life(is_leaving);
        self.dispatch();
        if let Some(departure) = &self.state.portals.departure {
            self.events.push(Event::Leaving { world: departure.world.clone(), tally: self.state.tally.clone() });
        }
    }
}
