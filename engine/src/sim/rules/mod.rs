//! What happens in a step. Each file adds one subject's rules to [`Turn`].

mod arrival;
mod belongings;
mod commands;
mod hooks;
mod missions;
mod movers;
mod npc_body;
mod npc_combat;
mod npc_mind;
mod pickups;
mod projectiles;
mod values;
mod vitals;
mod volumes;
mod walking;
mod weapons;

use glam::DVec3;

use super::{
    Buttons, Event, Input, Life, STEP_SECONDS, Slot,
    event::stock_sound,
    layout::Layout,
    ray::{self, Strike},
    state::State,
};
use crate::{geometry::Aabb, world::World};

/// A timer counts as run out this near to zero, since sixtieths do not add up exactly.
const INSTANT: f64 = 1e-9;

/// Takes a step off a timer, and says whether it has run out.
fn count_down(seconds: &mut f64) -> bool {
    *seconds = if *seconds - STEP_SECONDS > INSTANT { *seconds - STEP_SECONDS } else { 0.0 };
    *seconds == 0.0
}

fn count_up<'a>(timers: impl IntoIterator<Item = &'a mut f64>) {
    timers.into_iter().for_each(|seconds| *seconds += STEP_SECONDS);
}

/// Runs a clip that a script has started, and ends it.
fn run_clip(clip: &mut Option<(String, f64)>) {
    const SECONDS: f64 = 1.0;
    count_up(clip.as_mut().map(|(_, seconds)| seconds));
    clip.take_if(|(_, seconds)| *seconds > SECONDS);
}

/// The game while it is being changed.
pub struct Turn<'a> {
    world: &'a World,
    layout: &'a Layout,
    state: &'a mut State,
    pub events: Vec<Event>,
    /// How many hooks are running, one inside another, and the statements that they may still run.
    hook_depth: usize,
    statements_left: usize,
    /// What all scripts together have done in this step.
    script_work: usize,
    /// The item whose `on_use` is running, until it is consumed.
    using: Option<Slot>,
    /// The patches of the navigation mesh that this step's searches have looked at.
    path_visits: usize,
    /// What scripts have written for an ending in this step.
    epilogue: Vec<String>,
}

impl<'a> Turn<'a> {
    pub fn new(world: &'a World, layout: &'a Layout, state: &'a mut State) -> Self {
        Self {
            world,
            layout,
            state,
            events: Vec::new(),
            hook_depth: 0,
            statements_left: 0,
            script_work: 0,
            using: None,
            path_visits: 0,
            epilogue: Vec::new(),
        }
    }

    pub fn step(&mut self, input: &Input) {
        if self.state.life.is_final() || self.is_leaving() {
            return;
        }
        if self.state.tally.steps == 0 {
            self.begin_level();
        }
        self.state.steps += 1;
        self.state.tally.steps += 1;
        let slumped = Input { look: input.look, mode: input.mode, buttons: Buttons::CROUCH, ..Input::default() };
        let input = if self.is_alive() { input } else { &slumped };
        let pressed = input.buttons - Buttons::from_bits_retain(self.state.held);
        (self.state.previous, self.state.look, self.state.held) = (self.state.player, input.look, input.buttons.bits());
        self.state.npcs.iter_mut().for_each(|npc| npc.previous = (npc.feet, npc.yaw));

        self.work_movers();
        self.walk(input);
        self.collect_pickups();
        self.handle_belongings(input, pressed);
        self.wield(input, pressed);
        self.run_npcs();
        self.fly_projectiles();
        self.cross_zones();
        self.cross_triggers();
        self.tick_scripts();
        self.take_portals();
        self.live_or_die();
        if let Some(departure) = &self.state.travel.departure {
            self.events.push(Event::Leaving { world: departure.world.clone(), tally: self.state.tally.clone() });
        }
    }

    fn is_alive(&self) -> bool {
        self.state.life == Life::Alive
    }

    fn is_leaving(&self) -> bool {
        self.state.travel.departure.is_some()
    }

    /// From -1 to 1.
    fn random(&mut self) -> f64 {
        let mut random = fastrand::Rng::with_seed(self.state.seed);
        let number = f64::from(random.i32(..)) / -f64::from(i32::MIN);
        self.state.seed = random.get_seed();
        number
    }

    fn tell(&mut self, text: impl Into<String>) {
        self.events.push(Event::Message(text.into()));
    }

    /// One of the stock sounds.
    fn sound(&mut self, name: &str, at: Option<DVec3>) {
        self.play(&stock_sound(name), at);
    }

    fn play(&mut self, path: &str, at: Option<DVec3>) {
        self.events.push(Event::Sound { path: path.to_owned(), at });
    }

    fn cast(&self, from: DVec3, to: DVec3) -> Option<Strike> {
        ray::cast(self.world, &self.mover_faces(Aabb::of([from, to]), None), from, to)
    }

    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.cast(from, to).is_none()
    }
}
