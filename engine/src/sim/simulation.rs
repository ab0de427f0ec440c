//! A game in progress, as the programs drive it.

use std::sync::Arc;

use glam::{DVec3, Vec2};

use super::{
    checkpoints::Checkpoints,
    collision::EYE_HEIGHT,
    definitions::Rules,
    entry::{self, Carried, LevelEntry},
    event::Event,
    input::{Input, Mode},
    level::LevelData,
    level_files::LevelFiles,
    movement::Player,
    pickups,
    signal::{NpcSignal, PlayerSignal, Signal},
    spawn::{nearest_free, start_of},
    state::GameState,
    tick::Tick,
};
use crate::{
    camera::Pose,
    problem::nearest,
    profile_count, profile_scope,
    world::{Difficulty, Explored, World},
};

/// Each method that takes a world must be given the one that the player is in.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(super) level: Arc<LevelData>,
    files: Arc<LevelFiles>,
    pub(super) state: GameState,
    pub(super) entry: LevelEntry,
    checkpoints: Checkpoints,
}

impl PartialEq for Simulation {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Simulation {
    /// A new game, which starts at `start` or else at the world's own.
    pub fn new(world: &World, start: Option<Pose>) -> Self {
        Self::on(Difficulty::Normal, world, start)
    }

    /// Likewise, on any difficulty.
    pub fn on(difficulty: Difficulty, world: &World, start: Option<Pose>) -> Self {
        Self::enter(world, LevelEntry { start, difficulty, ..LevelEntry::default() })
    }

    pub fn rules(&self) -> &Rules {
        &self.level.rules
    }

    pub fn difficulty(&self) -> Difficulty {
        self.entry.difficulty
    }

    pub(super) fn enter(world: &World, entry: LevelEntry) -> Self {
        let start = entry.start.unwrap_or_else(|| start_of(world));
        let level = LevelData::on(entry.difficulty, world, start.eye - DVec3::Z * EYE_HEIGHT);
        let state = entry.first_state(world, &level, start);
        Self::resume(world, Arc::new(level), state, entry)
    }

    pub(super) fn resume(world: &World, level: Arc<LevelData>, state: GameState, entry: LevelEntry) -> Self {
        let exits = level.portals.iter().map(|portal| portal.world.as_str());
        let way_back = state.portals.return_portal.as_ref().map(|portal| portal.world.as_str());
        let files = Arc::new(LevelFiles::resolve(world, exits.chain(way_back)));
        Self { level, files, state, entry, checkpoints: Checkpoints::default() }
    }

    pub(super) fn tick<'a>(&'a mut self, world: &'a World) -> Tick<'a> {
        Tick::new(world, &self.level, &self.files, &mut self.state)
    }

    /// Starts another thread on the navigation mesh around the NPCs, as the first step otherwise does. Play is the same
    /// without this, but an early step is more likely to wait for a tile.
    pub fn start_navigation(&self, world: &World) {
        self.state.npcs.prepare_paths(world, &self.level, self.player().feet());
    }

    /// Builds that mesh to its end, so that its thread takes no part in what is timed next.
    pub fn finish_loading(&self, world: &World) {
        self.start_navigation(world);
        self.level.navigation.iter().for_each(|mesh| mesh.finish());
    }

    pub fn step(&mut self, world: &World, input: &Input) -> Vec<Event> {
        profile_scope!("world.sim");
        profile_count!("sim.steps");
        let has_checkpoints = self.level.rules.lives.is_none();
        if has_checkpoints {
            self.checkpoints.before_step(&self.state);
        }
        let mut events = {
            let mut tick = self.tick(world);
            tick.step(input);
            tick.take_events()
        };
        if has_checkpoints {
            self.checkpoints.after_step(world, &mut self.state, input, &mut events);
        }
        events
    }

    /// Carries on in a new version of the world, from the same place if there is still room there. The rest of the
    /// level starts afresh.
    pub fn carry_over(&mut self, world: &World, mode: Mode) {
        let player = &self.state.player;
        let start = Pose {
            eye: player.start_feet + DVec3::Z * EYE_HEIGHT,
            yaw: player.start_look.x.into(),
            pitch: player.start_look.y.into(),
        };
        let carried = Carried::of(&self.state, &self.level.definitions);
        let difficulty = self.difficulty();
        let mut next =
            Self::enter(world, LevelEntry { start: Some(start), carried: Some(carried), arrival: None, difficulty });
        let mut movement = player.movement;
        movement.rules = next.player().rules;
        if mode != Mode::Noclip {
            movement.body = nearest_free(world, movement.body);
        }
        entry::place_player(&mut next.state, world, movement, player.look);
        next.entry = std::mem::take(&mut self.entry);
        *self = next;
    }

    /// Goes back to exactly the state in which the level was entered.
    pub fn restart(&mut self, world: &World) {
        *self = Self::enter(world, self.entry.clone());
    }

    /// The world that the game waits for since [`Event::Leaving`]. `WorldSource::in_root` finds it.
    pub fn destination(&self) -> Option<&str> {
        self.state.portals.departure.as_ref().map(|departure| departure.world.as_str())
    }

    /// Goes on in the [`Self::destination`], now that it is loaded. Input should go on from [`Self::look`], and this
    /// is the moment to autosave.
    pub fn arrive(&mut self, world: &World) {
        *self = Self::enter(world, LevelEntry::following(&self.state, &self.level));
    }

    /// Goes on in this world, because the [`Self::destination`] cannot be loaded.
    pub fn stay(&mut self) {
        self.state.portals.departure = None;
        self.state.portals.must_step_out = true;
    }

    /// Gives the player an item, or puts an NPC ahead. The name is in any letter case.
    pub fn summon(&mut self, world: &World, name: &str) -> Result<Vec<Event>, String> {
        const DISTANCE: f64 = 6.0;
        let definitions = &self.level.definitions;
        let feet = self.player().feet();
        let ahead = feet + self.state.player.aim_axes().z_axis.with_z(0.0).normalize_or_zero() * DISTANCE;
        let facing_player = f64::from(self.look().x) + 180.0;
        let mut tick = Tick::new(world, &self.level, &self.files, &mut self.state);
        let outcome = if let Some(item) = definitions.item(name) {
            tick.deliver_with(|signals| pickups::collect(item, &self.level, feet, None, signals))
        } else if let Some(kind) = definitions.pawn(name) {
            let spawn = NpcSignal::Spawn { kind, feet: ahead, yaw: facing_player, origin: None };
            tick.deliver_with(|signals| signals.send(Signal::Npcs(spawn)))
        } else {
            let items = definitions.items().map(|item| item.name.as_str());
            let known = items.chain(definitions.pawns().map(|pawn| pawn.name.as_str()));
            let hint = nearest(name, known).map(|meant| format!(": did you mean `{meant}`?"));
            return Err(format!("there is no item or NPC `{name}`{}", hint.unwrap_or_default()));
        };
        outcome.map_err(|limit| limit.to_string())?;
        Ok(tick.take_events())
    }

    /// Adds to the automap some of what the player can see now.
    pub fn explore(&self, world: &World, explored: &mut Explored) {
        let solids = self.state.solids(world, &self.level);
        explored.look_from(world, self.player().eye(), self.state.steps, |from, to| solids.is_clear(from, to));
    }

    /// Gives every weapon that has a slot of its own, and all the ammunition that can be carried.
    pub fn give_arsenal(&mut self, world: &World) -> Vec<Event> {
        for kind in &self.level.rules.combat.ammo_types {
            self.state.player.inventory.ammo.insert(kind.name.clone(), kind.limit);
        }
        let weapons = self.level.definitions.items().filter(|item| item.weapon().is_some_and(|it| it.slot.is_some()));
        let mut tick = Tick::new(world, &self.level, &self.files, &mut self.state);
        // Only a spawn can be refused.
        _ = tick.deliver_with(|signals| {
            weapons
                .for_each(|item| signals.send(Signal::Player(PlayerSignal::GiveItem { item, count: 1, rounds: None })));
        });
        tick.take_events()
    }

    pub fn player(&self) -> &Player {
        &self.state.player.movement
    }

    /// Since the game began, through every level.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// The yaw and pitch that input should go on from.
    pub fn look(&self) -> Vec2 {
        self.state.player.look
    }

    pub fn mode(&self) -> Mode {
        self.player().mode()
    }
}
