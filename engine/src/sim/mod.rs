//! The game's rules, at a fixed 60 Hz. It takes input and returns events, and the same input gives the same result.

mod campaign;
mod clock;
mod collision;
mod entry;
mod event;
mod input;
pub(crate) mod layout;
mod navigation;
mod orientation;
mod player;
mod ray;
mod recording;
mod rules;
mod save;
mod slide;
mod spawn;
mod state;
mod stock;
mod views;

use std::sync::Arc;

use glam::{DVec3, FloatExt, Vec2};

pub use campaign::{Campaign, CampaignLevel};
pub use clock::Clock;
pub use collision::{Body, Hit, SKIN, Surroundings};
pub use event::{Event, SOUNDS};
pub use input::{Buttons, Input, Mode, Order};
pub use layout::{Portal, Speaker};
pub use player::{EYE_HEIGHT, Player};
pub use recording::{Recording, RecordingError};
pub use save::{Fit, Restored, Save, SaveError};
pub use slide::STEP_HEIGHT;
pub use spawn::{Settled, settle, settle_body};
pub use state::{
    Activity, BACKPACK_SLOTS, EQUIPMENT_SLOTS, Gauge, HOTBAR_SLOTS, Hero, Inventory, Item, Life, Motion, Objective,
    Projectile, Slot, Tally,
};
pub use stock::{Attack, Effect, Gun, ItemKind, ItemType, Look, PawnType, Pool, Stock, ViewModel, Weapon};
pub use views::{Ambience, Clip, HeldView, MoverView, NpcView, PickupView};

use self::{
    entry::{Carried, LevelEntry},
    layout::Layout,
    rules::Turn,
    state::State,
};
use crate::{
    camera::{Camera, Pose},
    profile_count, profile_scope,
    world::{Atmosphere, World},
};

pub const STEP_SECONDS: f64 = 1.0 / 60.0;

/// A game in progress. Each method that takes a world must be given the one that the player is in.
#[derive(Clone, Debug)]
pub struct Simulation {
    layout: Arc<Layout>,
    state: State,
    entry: LevelEntry,
}

impl PartialEq for Simulation {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

/// Where the eye starts, before the spawn rule moves it.
pub fn start_of(world: &World) -> Pose {
    let start =
        world.scenery().start.map(|start| Pose { eye: start.feet + DVec3::Z * EYE_HEIGHT, yaw: start.yaw, pitch: 0.0 });
    start.unwrap_or(Pose { eye: DVec3::Z * 5.0, ..Pose::default() })
}

impl Simulation {
    /// A new game, which starts at `start` or else at the world's own.
    pub fn new(world: &World, start: Option<Pose>) -> Self {
        Self::enter(world, LevelEntry { start, ..LevelEntry::default() })
    }

    fn enter(world: &World, entry: LevelEntry) -> Self {
        let start = entry.start.unwrap_or_else(|| start_of(world));
        let layout = Layout::of(world, start.eye - DVec3::Z * EYE_HEIGHT);
        let mut state = State::new(world, &layout, start);
        let mut turn = Turn::new(world, &layout, &mut state);
        turn.populate();
        if let Some(carried) = &entry.carried {
            turn.inherit(carried);
        }
        if let Some(arrival) = &entry.arrival {
            turn.arrive(arrival);
        }
        Self { layout: Arc::new(layout), state, entry }
    }

    /// Takes up the scripts and objectives that a loaded state does not know yet.
    fn catch_up(&mut self, world: &World) -> Vec<Event> {
        self.play(world, |turn| turn.catch_up())
    }

    /// Builds the navigation mesh around the NPCs. Play is the same without this, since the first step starts that on
    /// another thread, but an early step may have to wait.
    pub fn finish_loading(&self, world: &World) {
        self.state.prepare_paths(world, &self.layout);
        self.layout.navigation.finish();
    }

    /// Carries on in a new version of the world, from the same place if there is still room there. The rest of the
    /// level starts afresh.
    pub fn carry_over(&mut self, world: &World, mode: Mode) {
        let State { start_feet, start_look, mut player, look, .. } = self.state;
        let (yaw, pitch) = start_look.as_dvec2().into();
        let start = Some(Pose { eye: start_feet + DVec3::Z * EYE_HEIGHT, yaw, pitch });
        let carried = Some(Carried::of(&self.state, &self.layout.stock));
        let entry = std::mem::take(&mut self.entry);
        *self = Self { entry, ..Self::enter(world, LevelEntry { start, carried, arrival: None }) };
        if mode != Mode::Noclip {
            player.body = spawn::nearest_free(world, player.body);
        }
        self.play(world, |turn| turn.appear_as(player, look));
    }

    /// Goes back to exactly the state in which the level was entered.
    pub fn restart(&mut self, world: &World) {
        *self = Self::enter(world, self.entry.clone());
    }

    /// The world that the game waits for since [`Event::Leaving`]. `WorldSource::in_root` finds it.
    pub fn destination(&self) -> Option<&str> {
        self.state.travel.departure.as_ref().map(|departure| departure.world.as_str())
    }

    /// Goes on in the [`Self::destination`], now that it is loaded. Input should go on from [`Self::look`], and this
    /// is the moment to autosave.
    pub fn arrive(&mut self, world: &World) {
        *self = Self::enter(world, LevelEntry::following(&self.state, &self.layout.stock));
    }

    /// Goes on in this world, because the [`Self::destination`] cannot be loaded.
    pub fn stay(&mut self) {
        self.state.travel.departure = None;
        self.state.travel.must_step_out = true;
    }

    /// Gives the player an item, or puts an NPC ahead. The name is in any letter case.
    pub fn summon(&mut self, world: &World, name: &str) -> Result<Vec<Event>, String> {
        let mut outcome = Ok(());
        let events = self.play(world, |turn| outcome = turn.summon(name));
        outcome.map(|()| events)
    }

    pub fn player(&self) -> &Player {
        &self.state.player
    }

    /// Since the game began, through every level.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// The yaw and pitch that input should go on from.
    pub fn look(&self) -> Vec2 {
        self.state.look
    }

    pub fn mode(&self) -> Mode {
        self.state.player.mode()
    }

    /// The view at `fraction` of the way through the last step, with recoil and the zoom of aiming.
    pub fn camera(&self, fraction: f64, look: Vec2, fov: f64) -> Camera {
        const AIMED_FOV: f64 = 0.7;
        let State { previous, player, hands, .. } = &self.state;
        let between = |[before, after]: [f32; 2]| before.lerp(after, fraction as f32);
        let fov = fov * 1.0.lerp(AIMED_FOV, between(hands.aim).into());
        previous.camera_toward(player, fraction, state::kicked(look, between(hands.kick)), fov)
    }

    pub fn atmosphere(&self, world: &World) -> Atmosphere {
        self.state.climate.atmosphere(world, self.player().eye(), self.player().body.bounds())
    }

    pub fn step(&mut self, world: &World, input: &Input) -> Vec<Event> {
        profile_scope!("world.sim");
        profile_count!("sim.steps");
        self.play(world, |turn| turn.step(input))
    }

    fn play(&mut self, world: &World, act: impl FnOnce(&mut Turn)) -> Vec<Event> {
        let mut turn = Turn::new(world, &self.layout, &mut self.state);
        act(&mut turn);
        turn.events
    }
}
