//! The game's rules, at a fixed 60 Hz. It takes input and returns events, and the same input gives the same result.

mod clock;
mod collision;
mod input;
mod orientation;
mod player;
mod recording;
mod slide;
mod spawn;

use glam::{DVec3, Vec2};

pub use clock::Clock;
pub use collision::{Body, Hit, SKIN, Surroundings};
pub use input::{Buttons, Input, Mode};
pub use player::{EYE_HEIGHT, Player};
pub use recording::{Recording, RecordingError};
pub use spawn::{Settled, settle, settle_body};

use crate::{
    camera::{Camera, Pose},
    geometry::Aabb,
    profile_count, profile_scope,
    world::{Atmosphere, Brush, Climate, World, Zone, ZoneKind},
};

pub const STEP_SECONDS: f64 = 1.0 / 60.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Text for the player.
    Message(String),
    /// The player fell out of the world and is back at the start, which looks this way.
    Respawned(Vec2),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Simulation {
    start: Pose,
    previous: Player,
    player: Player,
    steps: u64,
    climate: Climate,
    /// The names of the sky zone around the eye, and of the primary zone if it is of another kind.
    zones: [Option<String>; 2],
    /// Beyond this there is nothing to fall onto.
    limits: Aabb,
}

/// Where the eye starts, before the spawn rule moves it.
pub fn start_of(world: &World) -> Pose {
    let start =
        world.scenery().start.map(|start| Pose { eye: start.feet + DVec3::Z * EYE_HEIGHT, yaw: start.yaw, pitch: 0.0 });
    start.unwrap_or(Pose { eye: DVec3::Z * 5.0, ..Pose::default() })
}

fn limits_of(world: &World, start: Pose) -> Aabb {
    const FALL: f64 = 100.0;
    let entities = world.entities().into_iter().filter_map(|(_, entity)| entity.bounds());
    Aabb::enclosing(world.brushes().map(Brush::bounds).chain(entities).chain([Aabb::of([start.eye])])).grown(FALL)
}

impl Simulation {
    /// Starts at `start`, or else at the world's own.
    pub fn new(world: &World, start: Option<Pose>) -> Self {
        let start = start.unwrap_or_else(|| start_of(world));
        let player = Self::spawn(world, start);
        let climate = Climate::arriving_at(world, player.eye());
        Self {
            start,
            previous: player,
            player,
            steps: 0,
            climate,
            zones: [None, None],
            limits: limits_of(world, start),
        }
    }

    fn spawn(world: &World, start: Pose) -> Player {
        Player::new(world, settle(world, start.eye - DVec3::Z * EYE_HEIGHT).feet)
    }

    /// Carries on in a new version of the world, from the same place if there is still room there.
    pub fn carry_over(&mut self, world: &World, mode: Mode) {
        if mode != Mode::Noclip {
            self.player.body = spawn::nearest_free(world, self.player.body);
        }
        self.climate = Climate::arriving_at(world, self.player.eye());
        self.limits = limits_of(world, self.start);
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The yaw and pitch that input should start from.
    pub fn start_look(&self) -> Vec2 {
        let pitch = (self.start.pitch as f32).clamp(-Input::STEEPEST_PITCH, Input::STEEPEST_PITCH);
        Vec2::new(self.start.yaw.rem_euclid(360.0) as f32, pitch)
    }

    /// The view at `fraction` of the way through the last step.
    pub fn camera(&self, fraction: f64, look: Vec2, fov: f64) -> Camera {
        self.previous.camera_toward(&self.player, fraction, look, fov)
    }

    pub fn atmosphere(&self, world: &World) -> Atmosphere {
        self.climate.atmosphere(world, self.player.eye(), self.player.body.bounds())
    }

    pub fn step(&mut self, world: &World, input: &Input) -> Vec<Event> {
        profile_scope!("world.sim");
        profile_count!("sim.steps");
        let mut events = Vec::new();
        self.previous = self.player;
        self.player.step(world, input);
        self.steps += 1;
        if input.mode == Mode::Walk && !self.limits.contains(self.player.body.centre) {
            self.player = Self::spawn(world, self.start);
            self.previous = self.player;
            events.push(Event::Respawned(self.start_look()));
        }

        let has_hooks = |zone: &&Zone| !matches!(zone.kind, ZoneKind::Sky | ZoneKind::Sound);
        let zones =
            [Zone::smallest(world.sky_zones_at(self.player.eye())), self.player.primary_zone(world).filter(has_hooks)];
        for (name, zone) in
            self.zones.iter_mut().zip(zones).filter(|(name, zone)| name.as_ref() != zone.map(|z| &z.name))
        {
            let mut show = |text: &str| events.push(Event::Message(text.to_owned()));
            name.iter().for_each(|left| self.climate.exit(world, left, &mut show));
            *name = zone.map(|zone| zone.name.clone());
            name.iter().for_each(|entered| self.climate.enter(world, entered, &mut show));
        }
        events
    }
}
