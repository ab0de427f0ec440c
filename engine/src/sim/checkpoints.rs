//! Under rules with no lives, death takes the whole level back to a checkpoint. Nothing that was spent or shut since
//! can then strand the player.

use std::sync::Arc;

use super::{
    event::Event,
    input::{Buttons, Input},
    movement::Player,
    player::Life,
    sounds::built_in_sound,
    state::GameState,
};
use crate::world::World;

const RETURN_BUTTONS: Buttons = Buttons::FIRE.union(Buttons::JUMP).union(Buttons::USE);
/// The click that leads back must not also fire a rocket.
const HOLD_FIRE_SECONDS: f64 = 0.4;

#[derive(Clone, Debug, Default)]
pub struct Checkpoints {
    last: Option<Arc<GameState>>,
    /// One has been reached in mid-air, perhaps on the way into a pit, and waits for a landing.
    is_due: bool,
    held: Buttons,
    /// The level's time before a death that led back to the entrance. It is added once the level has started again.
    steps_before_death: u64,
}

/// On the ground or in water.
fn has_footing(player: &Player, world: &World) -> bool {
    player.ground.is_some() || player.is_in_water_zone(world)
}

impl Checkpoints {
    /// The first is where play begins: at a level's entrance, or in a save.
    pub fn before_step(&mut self, state: &GameState) {
        self.last.get_or_insert_with(|| Arc::new(state.clone()));
    }

    /// Takes a checkpoint that is due, or goes back to the last.
    pub fn after_step(&mut self, world: &World, state: &mut GameState, input: &Input, events: &mut Vec<Event>) {
        state.tally.steps += std::mem::take(&mut self.steps_before_death);
        self.is_due |= events.extract_if(.., |event| *event == Event::Checkpoint).count() > 0;
        let pressed = input.buttons - std::mem::replace(&mut self.held, input.buttons);
        match state.player.life {
            Life::Alive if self.is_due && has_footing(&state.player.movement, world) && !state.is_halted() => {
                self.is_due = false;
                self.last = Some(Arc::new(state.clone()));
                events.push(Event::Checkpoint);
                events.push(Event::Sound { path: built_in_sound("checkpoint"), at: None });
            }
            Life::Dead { seconds_left } if seconds_left <= 0.0 && pressed.intersects(RETURN_BUTTONS) => {
                self.go_back(world, state);
                *events = vec![
                    Event::Rewound,
                    Event::Respawned(state.player.look),
                    Event::Sound { path: built_in_sound("respawn"), at: None },
                ];
            }
            _ => {}
        }
    }

    /// Only the level's time and its count of deaths go on.
    fn go_back(&mut self, world: &World, state: &mut GameState) {
        let Some(last) = &self.last else { return };
        let died = std::mem::replace(state, (**last).clone());
        self.is_due = false;
        state.tally.deaths = died.tally.deaths;
        // A level's scripts start while its count of steps is zero.
        if state.tally.steps > 0 {
            state.tally.steps = died.tally.steps;
        } else {
            self.steps_before_death = died.tally.steps;
        }
        state.player.buttons = self.held;
        // A save that was made in mid-jump needs its speed to get across.
        if has_footing(&state.player.movement, world) {
            state.player.movement.set_velocity(glam::DVec3::ZERO);
        }
        state.player.weapon.cooldown = state.player.weapon.cooldown.max(HOLD_FIRE_SECONDS);
    }
}
