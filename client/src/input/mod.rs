//! The keyboard, the mouse and the gamepad, as plain values.

mod steering;

use glam::{IVec2, Vec2};
use raylib::prelude::{GamepadAxis::*, GamepadButton::*, KeyboardKey, KeyboardKey::*, key_from_i32};
use smallvec::SmallVec;

use crate::{
    config::{
        Config,
        bindings::{Device, InputAction, MOUSE, PAD_BUTTONS, key, pad},
    },
    screen::{Mouse, Window},
};

/// What the player did in a frame.
#[derive(Default)]
pub struct InputState {
    /// In order, however short.
    pub pressed: Vec<i32>,
    /// Held long enough to count again, in menus and the console.
    repeated: SmallVec<[i32; 8]>,
    held: Vec<i32>,
    /// Down at any time since the last frame.
    lately_held: Vec<i32>,
    pub text: String,
    pub pointer: IVec2,
    pub motion: Vec2,
    /// The pointer has moved in this frame and shortly before. One move alone may be the window system's doing.
    pub is_pointing: bool,
    /// How much longer the pointer's last move counts as shortly before.
    pointing_seconds: f64,
    /// Away from the player.
    pub wheel: i32,
    /// Left and right. Y points down.
    sticks: [Vec2; 2],
    /// The gamepad's buttons as they were, which `held` forgets once a press is spent.
    pad_buttons: SmallVec<[i32; 8]>,
    /// The arrow key that the gamepad stands for, and the seconds until it repeats.
    menu_direction: Option<(KeyboardKey, f64)>,
}

impl InputState {
    pub fn poll(&mut self, window: &mut Window, seconds: f64) {
        let Mouse { clicks, down: buttons, wheel } = window.take_mouse();
        let raylib = &mut window.raylib;
        self.pressed = std::iter::from_fn(|| raylib.get_key_pressed_number()).map(|code| code as i32).collect();
        self.pressed.extend(clicks.iter().map(|button| MOUSE + button));
        self.text = std::iter::from_fn(|| raylib.get_char_pressed()).collect();
        let pointer = raylib.get_mouse_position();
        let motion = raylib.get_mouse_delta();
        self.pointer = (Vec2::new(pointer.x, pointer.y) * window.pixels_per_unit() as f32).as_ivec2();
        self.note_motion(Vec2::new(motion.x, motion.y), seconds);
        self.wheel = wheel as i32;

        // A gamepad reaches every window, so one that lacks the focus must ignore it. All of them count, since raylib
        // also lists joysticks that it cannot read, which some keyboards and mice claim to be.
        let raylib = &window.raylib;
        let gamepads = || (0..4).filter(|index| raylib.is_window_focused() && raylib.is_gamepad_available(*index));
        let axis = |axis| gamepads().map(|gamepad| raylib.get_gamepad_axis_movement(gamepad, axis)).sum::<f32>();
        self.sticks = [[GAMEPAD_AXIS_LEFT_X, GAMEPAD_AXIS_LEFT_Y], [GAMEPAD_AXIS_RIGHT_X, GAMEPAD_AXIS_RIGHT_Y]]
            .map(|axes| axes.map(axis).into());
        let is_down = |button: &_| gamepads().any(|gamepad| raylib.is_gamepad_button_down(gamepad, *button));
        let down: SmallVec<_> = PAD_BUTTONS.iter().map(|(button, _)| *button).filter(is_down).map(pad).collect();
        self.pressed.extend(down.iter().filter(|code| !self.pad_buttons.contains(code)));
        self.pad_buttons = down;

        self.held.extend(&self.pressed);
        self.lately_held.clone_from(&self.held);
        self.held.retain(|code| match code {
            ..MOUSE => window.is_key_down(*code),
            _ => self.pad_buttons.contains(code) || buttons.contains(&(code - MOUSE)),
        });
        let repeats = |code: &i32| key_from_i32(*code).is_some_and(|key| raylib.is_key_pressed_repeat(key));
        self.repeated = self.held.iter().copied().filter(repeats).collect();
        self.repeat_menu_direction(seconds);
    }

    /// A mouse may report only 125 times a second, so at a high frame rate most frames have no motion.
    fn note_motion(&mut self, motion: Vec2, seconds: f64) {
        const LONGEST_GAP_SECONDS: f64 = 0.1;
        let has_moved = motion != Vec2::ZERO;
        self.is_pointing = has_moved && self.pointing_seconds > 0.0;
        self.pointing_seconds = if has_moved { LONGEST_GAP_SECONDS } else { self.pointing_seconds - seconds };
        self.motion = motion;
    }

    /// Lets the direction pad and the left stick work menus as the arrow keys do.
    fn repeat_menu_direction(&mut self, seconds: f64) {
        const THRESHOLD: f32 = 0.6;
        const FIRST_REPEAT_SECONDS: f64 = 0.4;
        const REPEAT_SECONDS: f64 = 0.1;
        let ways = [
            (KEY_UP, GAMEPAD_BUTTON_LEFT_FACE_UP, Vec2::NEG_Y),
            (KEY_DOWN, GAMEPAD_BUTTON_LEFT_FACE_DOWN, Vec2::Y),
            (KEY_LEFT, GAMEPAD_BUTTON_LEFT_FACE_LEFT, Vec2::NEG_X),
            (KEY_RIGHT, GAMEPAD_BUTTON_LEFT_FACE_RIGHT, Vec2::X),
        ];
        let way =
            ways.iter().find(|(_, button, way)| self.holds_code(pad(*button)) || self.sticks[0].dot(*way) > THRESHOLD);
        self.menu_direction = way.map(|(arrow, ..)| {
            let wait = self.menu_direction.filter(|(last, _)| last == arrow).map(|(_, wait)| wait - seconds);
            if wait.is_none_or(|wait| wait <= 0.0) {
                self.repeated.push(key(*arrow));
            }
            (*arrow, wait.map_or(FIRST_REPEAT_SECONDS, |wait| if wait <= 0.0 { REPEAT_SECONDS } else { wait }))
        });
    }

    /// Forgets this frame's presses, so that the click that leaves a menu does not also fire.
    pub fn consume_presses(&mut self) {
        let pressed = std::mem::take(&mut self.pressed);
        self.held.retain(|code| !pressed.contains(code));
    }

    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    pub fn has_code(&self, code: i32) -> bool {
        self.pressed.contains(&code)
    }

    /// Those pressed or repeated, in order.
    pub fn keys(&self) -> impl Iterator<Item = KeyboardKey> {
        self.pressed.iter().chain(&self.repeated).copied().filter_map(key_from_i32)
    }

    /// How often the key was pressed or repeated.
    pub fn strokes(&self, stroke: KeyboardKey) -> i32 {
        self.keys().filter(|key| *key == stroke).count() as i32
    }

    pub fn has_enter(&self) -> bool {
        self.has_code(key(KEY_ENTER)) || self.has_code(key(KEY_KP_ENTER))
    }

    /// Down now, or at some time since the last frame.
    /// For a modifier, which may be let go in the same frame as the key that it modifies.
    pub fn has_held(&self, code: i32) -> bool {
        self.lately_held.contains(&code)
    }

    pub fn holds_code(&self, code: i32) -> bool {
        self.has_code(code) || self.held.contains(&code)
    }

    pub fn has(&self, action: InputAction, config: &Config) -> bool {
        Device::ALL.iter().any(|device| self.has_code(config.get(action.binding(*device)) as i32))
    }

    pub fn holds(&self, action: InputAction, config: &Config) -> bool {
        Device::ALL.iter().any(|device| self.holds_code(config.get(action.binding(*device)) as i32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_mouse_points_at_any_frame_rate_and_a_lone_move_does_not() {
        for (fps, frames_between, points) in [(5.0, 1, true), (60.0, 1, true), (1000.0, 8, true), (60.0, 30, false)] {
            let mut controls = InputState::default();
            for frame in 0..=frames_between {
                controls.note_motion(if frame % frames_between == 0 { Vec2::X } else { Vec2::ZERO }, 1.0 / fps);
                assert_eq!(controls.is_pointing, points && frame == frames_between, "{fps} {frame}");
            }
        }
    }

    #[test]
    fn a_leaning_stick_moves_a_menu_once_and_then_repeats() {
        let mut controls = InputState { sticks: [Vec2::Y, Vec2::ZERO], ..InputState::default() };
        let strokes = [0.0, 0.3, 0.2, 0.05, 0.06].map(|seconds| {
            controls.repeated.clear();
            controls.repeat_menu_direction(seconds);
            controls.strokes(KEY_DOWN)
        });
        assert_eq!(strokes, [1, 0, 1, 0, 1]);
    }
}
