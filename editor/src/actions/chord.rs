//! A key with its modifiers. Flying and digits go by a key's position, and commands by its letter.

use std::{fmt, str::FromStr};

use crate::input::Modifiers;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: Modifiers,
    /// Such as `A`, `7`, `Numpad7`, `F3` or `PageUp`.
    pub key: String,
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts: Vec<&str> = text.split('+').collect();
        let key = parts.pop().filter(|key| !key.is_empty()).ok_or(format!("`{text}` names no key"))?;
        let mut modifiers = Modifiers::default();
        for part in parts {
            match part.to_lowercase().as_str() {
                "ctrl" => modifiers.ctrl = true,
                "shift" => modifiers.shift = true,
                "alt" => modifiers.alt = true,
                _ => return Err(format!("`{part}` is not Ctrl, Shift or Alt")),
            }
        }
        Ok(Self { modifiers, key: key.to_owned() })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { ctrl, shift, alt } = self.modifiers;
        let held = [("Ctrl+", ctrl), ("Alt+", alt), ("Shift+", shift)].into_iter().filter(|(_, is_held)| *is_held);
        write!(f, "{}{}", held.map(|(name, _)| name).collect::<String>(), self.key)
    }
}

impl Chord {
    pub(super) fn is(&self, other: &Self) -> bool {
        self.modifiers == other.modifiers && self.key.eq_ignore_ascii_case(&other.key)
    }

    /// As a keyboard shows it.
    pub fn caption(&self) -> String {
        let signs = [
            ("OpenBracket", "["),
            ("CloseBracket", "]"),
            ("Plus", "+"),
            ("Minus", "-"),
            ("Equals", "="),
            ("Escape", "Esc"),
        ];
        signs.iter().fold(self.to_string(), |caption, (name, sign)| caption.replace(name, sign))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct KeyPress<'a> {
    /// What the layout makes of it. For a letter that is not Latin, this is its position too.
    pub letter: &'a str,
    /// What it is on a US keyboard.
    pub position: &'a str,
    pub modifiers: Modifiers,
}

impl KeyPress<'_> {
    pub fn chord(&self, by_position: bool) -> Chord {
        let is_digit = self.position.trim_start_matches("Numpad").parse::<u8>().is_ok();
        let key = if by_position || is_digit { self.position } else { self.letter };
        Chord { modifiers: self.modifiers, key: key.to_owned() }
    }
}
