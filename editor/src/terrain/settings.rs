//! What the terrain tool can be told.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerrainBrush {
    New,
    Raise,
    Lower,
    Smooth,
    Flatten,
    Ramp,
    Paint,
    Hole,
    Scatter,
}

impl TerrainBrush {
    /// The name of its step in the history.
    pub fn step_name(self) -> &'static str {
        match self {
            Self::New => "New terrain",
            Self::Raise | Self::Lower | Self::Smooth | Self::Flatten | Self::Ramp => "Sculpt",
            Self::Paint => "Paint terrain",
            Self::Hole => "Cut holes",
            Self::Scatter => "Scatter",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TerrainSettings {
    pub brush: TerrainBrush,
    pub radius: f64,
    /// From 0 to 1.
    pub strength: f64,
    /// Of a new terrain.
    pub cell_size: f64,
    /// What is scattered.
    pub models: Vec<String>,
    /// The least distance between a scattered model and any other.
    pub spacing: f64,
    /// By what share the scale of a scattered model may differ from 1.
    pub size_variation: f64,
    pub is_solid: bool,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            brush: TerrainBrush::Raise,
            radius: 8.0,
            strength: 0.5,
            cell_size: 1.0,
            models: vec!["GameData/Models/pine.obj".into()],
            spacing: 6.0,
            size_variation: 0.25,
            is_solid: true,
        }
    }
}

impl TerrainSettings {
    pub const RADII: RangeInclusive<f64> = 0.25..=256.0;

    /// By notches of the wheel.
    pub fn resize(&mut self, notches: f64) {
        let radius = (self.radius * 1.12_f64.powf(notches) * 100.0).round() / 100.0;
        self.radius = radius.clamp(*Self::RADII.start(), *Self::RADII.end());
    }

    /// Adds a model to those that are scattered, or takes it out.
    pub fn toggle_model(&mut self, path: &str) {
        match self.models.iter().position(|model| model == path) {
            Some(at) => _ = self.models.remove(at),
            None => self.models.push(path.to_owned()),
        }
    }
}
