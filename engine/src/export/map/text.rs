//! The text of a map's entities and brushes.

use std::fmt::{self, Write};

use glam::DVec3;
use indexmap::IndexMap;

use super::{axes::ValveAxes, planes::PlanePoints};
use crate::quake::{
    angles::{ANGLE_DOWN, ANGLE_UP, angles_along},
    units::{self, rounded},
};

#[derive(Clone, Default)]
pub struct EntityText {
    pub keys: IndexMap<String, String>,
    brushes: String,
    brush_count: usize,
}

pub struct FaceText {
    pub points: PlanePoints,
    pub texture: String,
    pub axes: ValveAxes,
}

pub fn spaced(vector: DVec3, decimals: u32) -> String {
    let DVec3 { x, y, z } = vector.map(|number| rounded(number, decimals));
    format!("{x} {y} {z}")
}

impl EntityText {
    pub fn new(class: &str) -> Self {
        Self::default().with("classname", class)
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.set(key, value);
        self
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.keys.insert(key.to_owned(), value.to_string());
    }

    /// A key that is at its default is left out.
    pub fn set_number(&mut self, key: &str, value: f64, default: f64) {
        match rounded(value, 4) {
            value if value == default => _ = self.keys.shift_remove(key),
            value => self.set(key, value),
        }
    }

    pub fn set_text(&mut self, key: &str, value: Option<&str>) {
        match value {
            Some(value) => self.set(key, value.replace('\n', "\\n")),
            None => _ = self.keys.shift_remove(key),
        }
    }

    pub fn spawnflags(&self) -> u32 {
        self.get("spawnflags").and_then(|flags| flags.trim().parse::<f64>().ok()).unwrap_or_default() as u32
    }

    pub fn set_flag(&mut self, flag: u32, is_on: bool) {
        let flags = if is_on { self.spawnflags() | flag } else { self.spawnflags() & !flag };
        self.set_number("spawnflags", flags.into(), 0.0);
    }

    /// A pitch, a yaw and a roll.
    pub fn set_angles(&mut self, angles: DVec3) {
        match angles.map(|degrees| rounded(degrees, 3)).to_array() {
            [0.0, yaw, 0.0] => self.set("angle", yaw),
            _ => self.set("angles", spaced(angles, 3)),
        }
    }

    /// Of something that moves, pushes or shoots. It is in our coordinates, and of unit length.
    pub fn set_direction(&mut self, direction: DVec3) {
        match direction.z {
            1.0 => self.set("angle", ANGLE_UP),
            -1.0 => self.set("angle", ANGLE_DOWN),
            _ => self.set_angles(angles_along(direction)),
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(String::as_str)
    }

    pub fn class(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }

    /// `point` is in our coordinates.
    pub fn at(self, point: DVec3) -> Self {
        self.with("origin", spaced(units::to_quake(point), 3))
    }

    pub fn add_brush(&mut self, faces: &[FaceText]) {
        _ = writeln!(self.brushes, "// brush {}\n{{", self.brush_count);
        for FaceText { points, texture, axes } in faces {
            let [a, b, c] = points.0.map(|point| spaced(point, 8));
            _ = writeln!(self.brushes, "( {a} ) ( {b} ) ( {c} ) {texture} {axes}");
        }
        self.brushes += "}\n";
        self.brush_count += 1;
    }

    pub fn brush_count(&self) -> usize {
        self.brush_count
    }

    pub fn bytes(&self) -> usize {
        self.brushes.len()
    }
}

/// Quake has no escape for a quote, and editors take a last backslash for one.
fn quotable(text: &str) -> String {
    text.replace('"', "'").replace(char::is_control, " ").trim_end_matches('\\').to_owned()
}

impl fmt::Display for EntityText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{{")?;
        self.keys.iter().try_for_each(|(key, value)| writeln!(f, "\"{}\" \"{}\"", quotable(key), quotable(value)))?;
        writeln!(f, "{}}}", self.brushes)
    }
}
