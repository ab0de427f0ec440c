//! From keys and the mouse to what the player does.

use glam::Vec2;
use ozone_engine::sim::{Buttons, Input};
use raylib::prelude::{KeyboardKey, MouseButton, RaylibHandle, key_from_i32};

use crate::config::Config;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Sprint,
    Crouch,
    Console,
    Pause,
}

/// A code for each action: GLFW's for a key, or from 1000 on for a mouse button.
pub type Bindings = [i32; Action::ALL.len()];

impl Action {
    /// With its name in the settings and its default key.
    pub const ALL: [(Self, &str, i32); 9] = [
        (Self::Forward, "move_forward", KeyboardKey::KEY_W as i32),
        (Self::Back, "move_back", KeyboardKey::KEY_S as i32),
        (Self::Left, "move_left", KeyboardKey::KEY_A as i32),
        (Self::Right, "move_right", KeyboardKey::KEY_D as i32),
        (Self::Jump, "jump", KeyboardKey::KEY_SPACE as i32),
        (Self::Sprint, "sprint", KeyboardKey::KEY_LEFT_SHIFT as i32),
        (Self::Crouch, "crouch", KeyboardKey::KEY_LEFT_CONTROL as i32),
        (Self::Console, "console", KeyboardKey::KEY_GRAVE as i32),
        (Self::Pause, "pause", KeyboardKey::KEY_ESCAPE as i32),
    ];
}

const MOUSE_BUTTONS: [(i32, MouseButton); 3] = [
    (1000, MouseButton::MOUSE_BUTTON_LEFT),
    (1001, MouseButton::MOUSE_BUTTON_RIGHT),
    (1002, MouseButton::MOUSE_BUTTON_MIDDLE),
];

/// What was pressed and typed since the last frame. The queues hold presses too short for `is_key_pressed`.
#[derive(Default)]
pub struct Presses {
    pub codes: Vec<i32>,
    pub text: String,
}

impl Presses {
    pub fn poll(&mut self, raylib: &mut RaylibHandle) {
        self.codes.clear();
        self.codes.extend(std::iter::from_fn(|| raylib.get_key_pressed_number()).map(|code| code as i32));
        let clicks = MOUSE_BUTTONS.iter().filter(|(_, button)| raylib.is_mouse_button_pressed(*button));
        self.codes.extend(clicks.map(|(code, _)| code));
        self.text.clear();
        self.text.extend(std::iter::from_fn(|| raylib.get_char_pressed()));
    }

    pub fn has_key(&self, key: KeyboardKey) -> bool {
        self.codes.contains(&(key as i32))
    }

    pub fn has(&self, action: Action, bindings: &Bindings) -> bool {
        self.codes.contains(&bindings[action as usize])
    }

    pub fn has_click(&self) -> bool {
        self.codes.contains(&MOUSE_BUTTONS[0].0)
    }

    /// Down now, or at some time since the last frame.
    pub fn holds(&self, raylib: &RaylibHandle, code: i32) -> bool {
        self.codes.contains(&code)
            || key_from_i32(code).is_some_and(|key| raylib.is_key_down(key))
            || MOUSE_BUTTONS.iter().any(|(own, button)| *own == code && raylib.is_mouse_button_down(*button))
    }

    pub fn steer(&self, raylib: &RaylibHandle, config: &Config, input: &mut Input) {
        let holds = |action: Action| self.holds(raylib, config.bindings[action as usize]);
        let axis = |positive, negative| f32::from(holds(positive)) - f32::from(holds(negative));
        input.walk = Vec2::new(axis(Action::Right, Action::Left), axis(Action::Forward, Action::Back));
        for (button, action) in
            [(Buttons::JUMP, Action::Jump), (Buttons::CROUCH, Action::Crouch), (Buttons::SPRINT, Action::Sprint)]
        {
            input.buttons.set(button, holds(action));
        }
    }
}

pub fn look(input: &mut Input, pixels: Vec2, config: &Config) {
    const RADIANS_A_PIXEL: f32 = 0.003;
    let turn = pixels * (RADIANS_A_PIXEL * config.mouse_sensitivity).to_degrees();
    let pitch = input.look.y + if config.is_y_inverted { turn.y } else { -turn.y };
    input.look = Vec2::new(
        (input.look.x + turn.x).rem_euclid(360.0),
        pitch.clamp(-Input::STEEPEST_PITCH, Input::STEEPEST_PITCH),
    );
}
