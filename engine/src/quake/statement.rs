//! Builds the text of a statement, key by key.

use std::fmt::{Display, Write};

use glam::DVec3;

use super::units::rounded;
use crate::document::ArgId;

#[derive(Clone, Default)]
pub struct StatementText(pub String);

impl StatementText {
    pub fn value(mut self, id: ArgId, value: impl Display) -> Self {
        _ = write!(self.0, " {id}={value}");
        self
    }

    pub fn optional(self, id: ArgId, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |text, value| text.value(id, value))
    }

    pub fn number(self, id: ArgId, number: impl Into<Option<f64>>) -> Self {
        self.optional(id, number.into().map(|number| rounded(number, 4)))
    }

    pub fn vector(self, id: ArgId, vector: DVec3) -> Self {
        let DVec3 { x, y, z } = vector.map(|number| rounded(number, 6));
        self.value(id, format_args!("{x},{y},{z}"))
    }

    /// A switch that its name alone turns on.
    pub fn word(mut self, id: ArgId, is_on: bool) -> Self {
        if is_on {
            _ = write!(self.0, " {id}");
        }
        self
    }

    /// Our quotes have no escapes, and a line holds no control characters.
    pub fn quoted(self, id: ArgId, text: Option<&str>) -> Self {
        const LONGEST: usize = 1000;
        let plain = |letter: char| match letter {
            '"' => '\'',
            _ if letter.is_control() => ' ',
            _ => letter,
        };
        self.optional(id, text.map(|text| format!("\"{}\"", String::from_iter(text.chars().take(LONGEST).map(plain)))))
    }
}
