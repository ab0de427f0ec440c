//! A world being played. It knows no window.

use std::{collections::VecDeque, path::PathBuf};

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    camera::{Camera, Pose},
    sim::{Buttons, Clock, Event, Input, InventoryCommand, Life, STEP_SECONDS, Save, Simulation},
    world::{Difficulty, Explored, World, WorldSource},
};

use crate::{
    demo::Demo,
    feedback::Feedback,
    gibs::Gibs,
    level::{Level, LoadPhase},
    npc_effects,
    view_motion::ViewMotion,
};

pub struct Game {
    pub level: Level,
    pub world: World,
    pub simulation: Simulation,
    /// What the player is doing now.
    pub input: Input,
    /// Each step carries out one.
    pub inventory_commands: VecDeque<InventoryCommand>,
    pub demo: Demo,
    pub feedback: Feedback,
    pub gibs: Gibs,
    pub view_motion: ViewMotion,
    pub explored: Explored,
    /// What a window has yet to act on. Without one, nothing is kept.
    pub events: Option<Vec<Event>>,
    /// What loading a save raised, before there was a window to act on it.
    pub load_events: Vec<Event>,
    /// Tells this game's saves from those of other games.
    pub playthrough: u32,
    /// The save that this level was loaded from.
    pub loaded_from: Option<PathBuf>,
    clock: Clock,
    /// Buttons pressed in frames that ran no step.
    latched_buttons: Buttons,
}

impl Game {
    fn new(level: Level, world: World, simulation: Simulation) -> Self {
        let input = Input { look: simulation.look(), mode: simulation.mode(), ..Input::default() };
        Self {
            level,
            world,
            simulation,
            input,
            inventory_commands: VecDeque::new(),
            demo: Demo::default(),
            feedback: Feedback::default(),
            gibs: Gibs::default(),
            view_motion: ViewMotion::default(),
            explored: Explored::default(),
            events: None,
            load_events: Vec::new(),
            playthrough: fastrand::u32(1..),
            loaded_from: None,
            clock: Clock::default(),
            latched_buttons: Buttons::empty(),
        }
    }

    /// A new game, from `start` or else from the world's own.
    pub fn begin(
        level: Level,
        open: Option<World>,
        start: Option<Pose>,
        difficulty: Difficulty,
        on_phase: impl Fn(LoadPhase),
    ) -> Result<Self> {
        let world = open.map_or_else(|| level.open(on_phase), Ok)?;
        let simulation = Simulation::on(difficulty, &world, start);
        Ok(Self::new(level, world, simulation))
    }

    /// Goes on in `level` with a game that has left another.
    pub fn enter(level: Level, mut simulation: Simulation, on_phase: impl Fn(LoadPhase)) -> Result<Self> {
        let world = level.open(on_phase)?;
        simulation.arrive(&world);
        Ok(Self::new(level, world, simulation))
    }

    pub fn restart(
        level: Level,
        open: Option<World>,
        mut simulation: Simulation,
        on_phase: impl Fn(LoadPhase),
    ) -> Result<Self> {
        let world = open.map_or_else(|| level.open(on_phase), Ok)?;
        simulation.restart(&world);
        Ok(Self::new(level, world, simulation))
    }

    /// With the world that is `open` already, the renderer keeps all that it has of it.
    pub fn resume(
        level: Level,
        open: Option<World>,
        file: PathBuf,
        save: &Save,
        on_phase: impl Fn(LoadPhase),
    ) -> Result<Self> {
        let world = open.map_or_else(|| level.open(on_phase), Ok)?;
        let restored = save.restore(&world).with_context(|| file.display().to_string())?;
        let mut game = Self::new(level, world, restored.simulation);
        // Saves from before version 3 all have 0, though they are of different games.
        if save.playthrough != 0 {
            game.playthrough = save.playthrough;
        }
        for event in &restored.events {
            game.feedback.note(event, &game.simulation, &game.world);
            if let Event::Message(text) = event {
                log::warn!("{}: {text}", file.display());
            }
        }
        game.explored = save.explored.clone();
        game.load_events = restored.events;
        game.loaded_from = Some(file);
        Ok(game)
    }

    /// Its own world, if opening `level` could only give the same. Files on disk may have changed.
    pub fn reusable_world(&self, level: &Level) -> Option<World> {
        let is_built_in = matches!(level.source, WorldSource::Bundled(_)) && level.art.is_none();
        (is_built_in && *level == self.level && !self.world.is_empty()).then(|| self.world.clone())
    }

    pub fn to_save(&self) -> Result<Save> {
        ensure!(self.simulation.life() != Life::Won, "the game has ended");
        ensure!(self.simulation.life() == Life::Alive, "the dead cannot save");
        let mut save = Save::new(&self.level.argument(), &self.world, &self.simulation);
        save.playthrough = self.playthrough;
        save.explored = self.explored.clone();
        Ok(save)
    }

    /// What a window holds until its first level is loaded.
    pub fn empty() -> Result<Self> {
        let world = World::from_text("")?;
        let simulation = Simulation::new(&world, None);
        Ok(Self::new(Level { source: WorldSource::default(), art: None }, world, simulation))
    }

    /// Takes a new version of the world and keeps the player's place.
    pub fn reload(&mut self, world: World) -> Result<()> {
        self.simulation.carry_over(&world, self.input.mode);
        self.world = world;
        self.clear_effects();
        self.show("World reloaded");
        self.demo.stop()
    }

    /// The level that the player has left for.
    pub fn next_level(&self) -> Result<Level> {
        let name = self.simulation.destination().unwrap_or_default();
        let source = WorldSource::in_root(name, self.world.assets().root());
        Ok(Level { source: source.with_context(|| format!("there is no world `{name}`"))?, art: None })
    }

    /// Goes on in the next level, with the same demo. If that could not be loaded, play goes on here.
    pub fn arrive(&mut self, next: Result<Self>) {
        match next {
            Ok(next) => {
                let demo = std::mem::take(&mut self.demo);
                *self = Self { demo, events: self.events.take(), playthrough: self.playthrough, ..next };
            }
            Err(error) => {
                self.simulation.stay();
                self.show_error(&error);
            }
        }
    }

    /// Runs the steps that fall into a frame of this length.
    pub fn advance(&mut self, seconds: f64) {
        self.latched_buttons |= self.input.buttons;
        for _ in 0..self.clock.advance(seconds) {
            self.step();
        }
    }

    pub fn step(&mut self) {
        if self.simulation.destination().is_some() {
            // A player sees the tally first, and the window loads the level.
            if self.events.is_some() && !self.demo.is_playing() {
                return;
            }
            let next = self.next_level().and_then(|level| Self::enter(level, self.simulation.clone(), |_| {}));
            self.arrive(next);
        }
        let buttons = self.input.buttons | std::mem::take(&mut self.latched_buttons);
        let Some(input) =
            self.demo.next_input(Input { buttons, command: self.inventory_commands.pop_front(), ..self.input })
        else {
            return;
        };
        self.input.look = input.look;
        self.input.mode = input.mode;
        let events = self.simulation.step(&self.world, &input);
        if let Err(strayed) = self.demo.follow(&self.simulation) {
            log::warn!("{strayed}");
            self.show(strayed);
        }
        self.gibs.step(&self.world);
        self.feedback.follow(&self.simulation);
        npc_effects::follow(&self.simulation, &mut self.feedback, &mut self.gibs);
        self.view_motion.follow(&self.simulation);
        self.simulation.explore(&self.world, &mut self.explored);
        self.present(events);
    }

    /// Runs all that is left of the recording, if one is playing.
    pub fn play_to_end(&mut self) {
        while self.demo.is_playing() && !self.demo.is_finished() {
            self.step();
        }
    }

    pub fn present(&mut self, events: Vec<Event>) {
        for event in &events {
            match *event {
                Event::Rewound => self.clear_effects(),
                Event::Burst { bounds, push, blood, .. } => self.gibs.burst(bounds, push, blood),
                Event::Checkpoint => self.show("Checkpoint"),
                Event::Respawned(look) | Event::Turned(look) => {
                    self.input.look = look;
                    self.view_motion.snap_to(look);
                }
                _ => {}
            }
            self.feedback.note(event, &self.simulation, &self.world);
        }
        if let Some(kept) = &mut self.events {
            kept.extend(events);
        }
    }

    fn clear_effects(&mut self) {
        self.feedback = Feedback::default();
        self.gibs = Gibs::default();
        self.view_motion = ViewMotion::default();
    }

    pub fn show(&mut self, text: impl Into<String>) {
        self.feedback.note(&Event::Message(text.into()), &self.simulation, &self.world);
    }

    /// On the screen and in the log.
    pub fn show_error(&mut self, error: &anyhow::Error) {
        log::error!("{error:#}");
        self.show(format!("{error:#}"));
    }

    pub fn seconds(&self) -> f64 {
        (self.simulation.steps() as f64 + self.clock.fraction()) * STEP_SECONDS
    }

    /// How far the clock stands between the last two steps.
    pub fn fraction(&self) -> f64 {
        self.clock.fraction()
    }

    pub fn camera(&self, fraction: f64, fov: f64) -> Camera {
        self.simulation.camera(fraction, self.input.look, fov)
    }

    /// In a form that scripts can compare.
    pub fn position_line(&self) -> String {
        let camera = self.camera(1.0, ozone_engine::camera::DEFAULT_FOV);
        format!("step {} at {}", self.simulation.steps(), camera.pose())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn begin(level: &Level, open: Option<World>) -> Game {
        Game::begin(level.clone(), open, None, Difficulty::Normal, |_| {}).unwrap()
    }

    #[test]
    fn only_the_same_bundled_level_is_reused() {
        let level = Level { source: WorldSource::default(), art: None };
        assert!(Game::empty().unwrap().reusable_world(&level).is_none());
        let mut game = begin(&level, None);
        let fresh = game.simulation.clone();
        game.step();
        let again = begin(&level, game.reusable_world(&level));
        assert!(again.world.stamp() == game.world.stamp());
        assert_eq!(again.simulation, fresh);

        assert!(game.reusable_world(&Level { source: WorldSource::Bundled("Furnace"), art: None }).is_none());
        for on_disk in [
            Level { art: Some("Mine".into()), ..level },
            Level { source: WorldSource::File("World.ozone".into()), art: None },
        ] {
            game.level = on_disk;
            assert!(game.reusable_world(&game.level).is_none());
        }
    }
}
