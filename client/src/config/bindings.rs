//! What can be bound, and the codes that it is bound to: GLFW's for a key, from 1000 on for a mouse button, and from
//! 1100 on for a gamepad's.

use raylib::prelude::{GamepadButton, GamepadButton::*, KeyboardKey, KeyboardKey::*, key_from_i32};

use super::{Setting, SettingKind};
use crate::{
    screen::typed_by,
    text::{Text, text},
};

pub const MOUSE: i32 = 1000;
pub const PAD: i32 = 1100;

pub const fn key(key: KeyboardKey) -> i32 {
    key as i32
}

pub const fn pad(button: GamepadButton) -> i32 {
    PAD + button as i32
}

#[rustfmt::skip]
pub const PAD_BUTTONS: [(GamepadButton, &str); 16] = [
    (GAMEPAD_BUTTON_LEFT_FACE_UP, "Pad up"), (GAMEPAD_BUTTON_LEFT_FACE_DOWN, "Pad down"),
    (GAMEPAD_BUTTON_LEFT_FACE_LEFT, "Pad left"), (GAMEPAD_BUTTON_LEFT_FACE_RIGHT, "Pad right"),
    (GAMEPAD_BUTTON_RIGHT_FACE_DOWN, "A"), (GAMEPAD_BUTTON_RIGHT_FACE_RIGHT, "B"),
    (GAMEPAD_BUTTON_RIGHT_FACE_LEFT, "X"), (GAMEPAD_BUTTON_RIGHT_FACE_UP, "Y"),
    (GAMEPAD_BUTTON_LEFT_TRIGGER_1, "Left bumper"), (GAMEPAD_BUTTON_RIGHT_TRIGGER_1, "Right bumper"),
    (GAMEPAD_BUTTON_LEFT_TRIGGER_2, "Left trigger"), (GAMEPAD_BUTTON_RIGHT_TRIGGER_2, "Right trigger"),
    (GAMEPAD_BUTTON_LEFT_THUMB, "Left stick click"), (GAMEPAD_BUTTON_RIGHT_THUMB, "Right stick click"),
    (GAMEPAD_BUTTON_MIDDLE_LEFT, "Back"), (GAMEPAD_BUTTON_MIDDLE_RIGHT, "Start"),
];

/// What is printed on a key, where the player's layout differs from the US one, whose places the codes name.
fn label_in_layout(code: i32, typed_by: impl Fn(i32) -> Option<char>) -> Option<char> {
    // French keyboards type their digits with Shift, and those keys still go by them.
    let is_printable = matches!(code, 39..48 | 58..=162);
    let typed = is_printable.then(|| typed_by(code))??;
    // The font ends with Latin-1. Keyboards for other alphabets also bear the US letters.
    let is_in_font = |letter: &char| matches!(letter, '!'..='~' | '¡'..='ÿ');
    let capital = typed.to_uppercase().next().filter(|capital| typed != 'ß' && is_in_font(capital));
    Some(capital.unwrap_or(typed)).filter(|label| is_in_font(label) && *label as i32 != code)
}

pub fn name_of(code: i32) -> Text {
    if let Some((_, name)) = PAD_BUTTONS.iter().find(|(button, _)| pad(*button) == code) {
        return (*name).into();
    }
    if let Some(label) = label_in_layout(code, typed_by) {
        return text!("{label}");
    }
    match (code, key_from_i32(code)) {
        (0, _) => "-".into(),
        (MOUSE..PAD, _) => match ["Left", "Right", "Middle"].get((code - MOUSE) as usize) {
            Some(name) => text!("{name} mouse"),
            None => text!("Mouse {}", code - MOUSE + 1),
        },
        (_, Some(key)) if !(48..58).contains(&code) => {
            let name = text!("{key:?}");
            let rest = name[5..].chars().map(|letter| if letter == '_' { ' ' } else { letter.to_ascii_lowercase() });
            name[4..5].chars().chain(rest).collect()
        }
        (48..58, _) => text!("{}", code - 48),
        _ => text!("Key {code}"),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    /// With the mouse.
    #[default]
    Keyboard,
    Gamepad,
}

impl Device {
    pub const ALL: [Self; 2] = [Self::Keyboard, Self::Gamepad];

    pub fn of(code: i32) -> Self {
        if code >= PAD { Self::Gamepad } else { Self::Keyboard }
    }

    pub fn name(self) -> &'static str {
        ["Keys and mouse", "Gamepad"][self as usize]
    }

    pub fn bindings(self) -> impl Iterator<Item = Setting> {
        ACTIONS.iter().map(move |(action, ..)| action.binding(self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputAction {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Sprint,
    Crouch,
    Fire,
    Aim,
    Reload,
    Use,
    Drop,
    NextSlot,
    PreviousSlot,
    LastSlot,
    Slot(u8),
    Inventory,
    Map,
    QuickSave,
    QuickLoad,
    Console,
    Pause,
}

/// Each with its name in the file and in the menu, and its default on each device.
#[rustfmt::skip]
const ACTIONS: [(InputAction, &str, &str, [i32; 2]); 29] = [
    (InputAction::Forward, "move_forward", "Forward", [key(KEY_W), 0]),
    (InputAction::Back, "move_back", "Backward", [key(KEY_S), 0]),
    (InputAction::Left, "move_left", "Left", [key(KEY_A), 0]),
    (InputAction::Right, "move_right", "Right", [key(KEY_D), 0]),
    (InputAction::Jump, "jump", "Jump", [key(KEY_SPACE), pad(GAMEPAD_BUTTON_RIGHT_FACE_DOWN)]),
    (InputAction::Sprint, "sprint", "Walk or sprint", [key(KEY_LEFT_SHIFT), pad(GAMEPAD_BUTTON_LEFT_THUMB)]),
    (InputAction::Crouch, "crouch", "Crouch", [key(KEY_LEFT_CONTROL), pad(GAMEPAD_BUTTON_RIGHT_FACE_RIGHT)]),
    (InputAction::Fire, "fire", "Fire", [MOUSE, pad(GAMEPAD_BUTTON_RIGHT_TRIGGER_2)]),
    (InputAction::Aim, "alt_fire", "Aim", [MOUSE + 1, pad(GAMEPAD_BUTTON_LEFT_TRIGGER_2)]),
    (InputAction::Reload, "reload", "Reload", [key(KEY_R), pad(GAMEPAD_BUTTON_RIGHT_FACE_LEFT)]),
    (InputAction::Use, "interact", "Use", [key(KEY_E), pad(GAMEPAD_BUTTON_RIGHT_FACE_UP)]),
    (InputAction::Drop, "drop_item", "Drop", [key(KEY_G), pad(GAMEPAD_BUTTON_LEFT_FACE_DOWN)]),
    (InputAction::NextSlot, "hotbar_next", "Next item", [key(KEY_RIGHT_BRACKET), pad(GAMEPAD_BUTTON_RIGHT_TRIGGER_1)]),
    (InputAction::PreviousSlot, "hotbar_previous", "Previous item", [key(KEY_LEFT_BRACKET), pad(GAMEPAD_BUTTON_LEFT_TRIGGER_1)]),
    (InputAction::LastSlot, "hotbar_last", "Last weapon", [key(KEY_Q), pad(GAMEPAD_BUTTON_RIGHT_THUMB)]),
    (InputAction::Slot(0), "hotbar_1", "Slot 1", [key(KEY_ONE), 0]),
    (InputAction::Slot(1), "hotbar_2", "Slot 2", [key(KEY_TWO), 0]),
    (InputAction::Slot(2), "hotbar_3", "Slot 3", [key(KEY_THREE), 0]),
    (InputAction::Slot(3), "hotbar_4", "Slot 4", [key(KEY_FOUR), 0]),
    (InputAction::Slot(4), "hotbar_5", "Slot 5", [key(KEY_FIVE), 0]),
    (InputAction::Slot(5), "hotbar_6", "Slot 6", [key(KEY_SIX), 0]),
    (InputAction::Slot(6), "hotbar_7", "Slot 7", [key(KEY_SEVEN), 0]),
    (InputAction::Slot(7), "hotbar_8", "Slot 8", [key(KEY_EIGHT), 0]),
    (InputAction::Inventory, "inventory", "Inventory", [key(KEY_TAB), pad(GAMEPAD_BUTTON_MIDDLE_LEFT)]),
    (InputAction::Map, "automap", "Map", [key(KEY_M), pad(GAMEPAD_BUTTON_LEFT_FACE_UP)]),
    (InputAction::QuickSave, "quick_save", "Quick save", [key(KEY_F5), 0]),
    (InputAction::QuickLoad, "quick_load", "Quick load", [key(KEY_F8), 0]),
    (InputAction::Console, "console", "Console", [key(KEY_GRAVE), 0]),
    (InputAction::Pause, "pause", "Pause", [key(KEY_ESCAPE), pad(GAMEPAD_BUTTON_MIDDLE_RIGHT)]),
];

impl InputAction {
    pub fn binding(self, device: Device) -> Setting {
        let (_, key, label, defaults) = ACTIONS.iter().find(|(action, ..)| *action == self).unwrap_or(&ACTIONS[0]);
        let section = ["Keybinds", "Padbinds"][device as usize];
        Setting { section, key, label, default: defaults[device as usize].into(), kind: SettingKind::Binding }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_named_by_what_is_printed_on_it() {
        for (place, typed, label) in [
            (KEY_W, 'w', None),
            (KEY_W, 'z', Some('Z')),
            (KEY_ONE, '&', None),
            (KEY_SEMICOLON, 'ö', Some('Ö')),
            (KEY_MINUS, 'ß', Some('ß')),
            (KEY_W, 'ц', None),
        ] {
            assert_eq!(label_in_layout(key(place), |_| Some(typed)), label, "{typed}");
        }
    }
}
