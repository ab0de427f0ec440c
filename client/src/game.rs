//! A world being played. It knows no window.

use std::collections::VecDeque;

use anyhow::Result;
use ozone_engine::{
    camera::{Camera, Pose},
    sim::{Buttons, Clock, Event, Input, STEP_SECONDS, Simulation},
    world::World,
};

use crate::{level::Level, tape::Tape};

pub struct Game {
    pub level: Level,
    pub world: World,
    pub simulation: Simulation,
    /// What the player is doing now.
    pub input: Input,
    pub tape: Tape,
    /// Each with the time at which it goes.
    pub messages: VecDeque<(String, f64)>,
    clock: Clock,
    /// Buttons pressed in frames that ran no step.
    unseen: Buttons,
}

impl Game {
    pub fn new(level: Level, start: Option<Pose>) -> Result<Self> {
        let world = level.open()?;
        let simulation = Simulation::new(&world, start);
        let input = Input { look: simulation.start_look(), ..Input::default() };
        let (tape, messages, clock, unseen) = Default::default();
        Ok(Self { level, world, simulation, input, tape, messages, clock, unseen })
    }

    /// Takes a new version of the world and keeps the player's place.
    pub fn reload(&mut self, world: World) -> Result<()> {
        self.simulation.carry_over(&world, self.input.mode);
        self.world = world;
        self.show("World reloaded".into());
        self.tape.stop()
    }

    /// Runs the steps that fall into a frame of this length.
    pub fn advance(&mut self, seconds: f64) {
        self.unseen |= self.input.buttons;
        for _ in 0..self.clock.advance(seconds) {
            self.step();
        }
    }

    pub fn step(&mut self) {
        let live = Input { buttons: self.input.buttons | std::mem::take(&mut self.unseen), ..self.input };
        let Some(input) = self.tape.pass(live) else { return };
        (self.input.look, self.input.mode) = (input.look, input.mode);
        for event in self.simulation.step(&self.world, &input) {
            match event {
                Event::Message(text) => self.show(text),
                Event::Respawned(look) => {
                    self.input.look = look;
                    self.show("You fell out of the world".into());
                }
                _ => {}
            }
        }
        let now = self.seconds();
        self.messages.retain(|(_, until)| *until > now);
    }

    pub fn show(&mut self, text: String) {
        const SECONDS: f64 = 5.0;
        const MOST_SHOWN: usize = 4;
        if self.messages.len() == MOST_SHOWN {
            self.messages.pop_front();
        }
        self.messages.push_back((text, self.seconds() + SECONDS));
    }

    pub fn seconds(&self) -> f64 {
        (self.simulation.steps() as f64 + self.clock.fraction()) * STEP_SECONDS
    }

    /// Between the last two steps, as the clock stands.
    pub fn camera(&self, fov: f64) -> Camera {
        self.simulation.camera(self.clock.fraction(), self.input.look, fov)
    }

    /// After the last step.
    pub fn settled_camera(&self, fov: f64) -> Camera {
        self.simulation.camera(1.0, self.input.look, fov)
    }

    /// In a form that scripts can compare.
    pub fn whereabouts(&self) -> String {
        let camera = self.settled_camera(ozone_engine::camera::DEFAULT_FOV);
        format!("step {} at {}", self.simulation.steps(), camera.pose())
    }
}
