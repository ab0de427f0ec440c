//! From the controls to what the player does.

use glam::Vec2;
use ozone_engine::sim::{Buttons, HOTBAR_SLOTS, Input, InventoryCommand};

use super::InputState;
use crate::config::{Config, bindings::InputAction, table};

const BUTTONS: [(Buttons, InputAction); 8] = [
    (Buttons::JUMP, InputAction::Jump),
    (Buttons::CROUCH, InputAction::Crouch),
    (Buttons::SPRINT, InputAction::Sprint),
    (Buttons::FIRE, InputAction::Fire),
    (Buttons::AIM, InputAction::Aim),
    (Buttons::RELOAD, InputAction::Reload),
    (Buttons::USE, InputAction::Use),
    (Buttons::DROP, InputAction::Drop),
];

impl InputState {
    /// From zero at the edge of the dead zone to one.
    fn stick(&self, index: usize, config: &Config) -> Vec2 {
        let stick = self.sticks[index];
        let dead = config.get(table::DEAD_ZONE) as f32;
        stick.normalize_or_zero() * ((stick.length() - dead) / (1.0 - dead)).clamp(0.0, 1.0)
    }

    /// For a frame of this length.
    pub fn steer(&self, input: &mut Input, seconds: f64, config: &Config) {
        const RADIANS_A_PIXEL: f32 = 0.003;
        const DEGREES_A_SECOND: Vec2 = Vec2::new(220.0, 140.0);
        const AIMED: f32 = 0.7;
        let holds = |action| self.holds(action, config);
        let axis = |positive, negative| f32::from(holds(positive)) - f32::from(holds(negative));
        let keys =
            Vec2::new(axis(InputAction::Right, InputAction::Left), axis(InputAction::Forward, InputAction::Back));
        input.walk = (keys + self.stick(0, config) * Vec2::new(1.0, -1.0)).clamp(Vec2::NEG_ONE, Vec2::ONE);
        BUTTONS.into_iter().for_each(|(button, action)| input.buttons.set(button, holds(action)));
        // Enter uses too, unless something else is bound to it.
        if self.has_enter() && !self.pressed.iter().any(|code| config.is_bound(*code)) {
            input.buttons.insert(Buttons::USE);
        }

        let mouse = self.motion * (RADIANS_A_PIXEL * config.get(table::MOUSE_SPEED) as f32).to_degrees();
        // Squared, so that a small lean aims finely.
        let stick = self.stick(1, config) * self.stick(1, config).length() * DEGREES_A_SECOND;
        let turn = mouse + stick * (seconds.min(0.1) * config.get(table::STICK_SPEED)) as f32;
        let turn = if holds(InputAction::Aim) { turn * AIMED } else { turn };
        let pitch = input.look.y + if config.is_on(table::INVERT_Y) { turn.y } else { -turn.y };
        input.look = Vec2::new(
            (input.look.x + turn.x).rem_euclid(360.0),
            pitch.clamp(-Input::STEEPEST_PITCH, Input::STEEPEST_PITCH),
        );
    }

    pub fn inventory_commands(&self, config: &Config) -> impl Iterator<Item = InventoryCommand> {
        let slots = (0..HOTBAR_SLOTS as u8)
            .map(|slot| (InventoryCommand::Select(slot), self.has(InputAction::Slot(slot), config)));
        let turns = [
            (InventoryCommand::Next, self.wheel < 0 || self.has(InputAction::NextSlot, config)),
            (InventoryCommand::Previous, self.wheel > 0 || self.has(InputAction::PreviousSlot, config)),
            (InventoryCommand::Last, self.has(InputAction::LastSlot, config)),
        ];
        slots.chain(turns).filter(|(_, is_given)| *is_given).map(|(command, _)| command)
    }
}

#[cfg(test)]
mod tests {
    use raylib::prelude::GamepadButton::*;

    use super::*;
    use crate::config::bindings::pad;

    #[test]
    fn a_gamepad_walks_turns_and_fires_but_a_resting_stick_does_nothing() {
        let steered = |controls: InputState| {
            let mut input = Input::default();
            controls.steer(&mut input, 0.1, &Config::load(Default::default()));
            input
        };
        assert_eq!(steered(InputState { sticks: [Vec2::splat(0.1); 2], ..InputState::default() }), Input::default());
        let held = vec![pad(GAMEPAD_BUTTON_RIGHT_TRIGGER_2)];
        let input = steered(InputState { sticks: [Vec2::NEG_Y, Vec2::X], held, ..InputState::default() });
        assert_eq!((input.walk, input.look, input.buttons), (Vec2::Y, Vec2::new(22.0, 0.0), Buttons::FIRE));
    }
}
