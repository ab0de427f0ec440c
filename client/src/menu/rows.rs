//! What a page is made of.

use glam::UVec2;
use raylib::prelude::Color;

use super::page::{MenuCommand, MenuPage};
use crate::{
    config::{
        Config, Setting, SettingKind,
        bindings::{Device, name_of},
        table,
    },
    ui::ACCENT,
};

/// What choosing a row does.
#[derive(Clone)]
pub enum RowAction {
    Command(MenuCommand),
    Open(MenuPage),
    Back,
    Adjust(Setting),
    Resize,
    Bind(Device, Setting),
    Reset(Vec<Setting>),
}

#[derive(Default)]
pub struct MenuRow {
    pub label: String,
    pub value: String,
    /// How full its slider is.
    pub share: Option<f64>,
    /// A row without one cannot be chosen.
    pub action: Option<RowAction>,
}

impl MenuRow {
    pub fn new(label: impl Into<String>, action: impl Into<Option<RowAction>>) -> Self {
        Self { label: label.into(), action: action.into(), ..Self::default() }
    }

    pub fn showing(self, value: impl ToString) -> Self {
        Self { value: value.to_string(), ..self }
    }

    pub fn back() -> Self {
        Self::new("Back", RowAction::Back)
    }

    pub fn of_setting(setting: Setting, config: &Config) -> Self {
        let row = Self::new(setting.label, RowAction::Adjust(setting));
        let value = config.get(setting);
        match setting.kind {
            SettingKind::Flag => row.showing(if value == 0.0 { "Off" } else { "On" }),
            SettingKind::Number { least, most, .. } => {
                Self { share: Some((value - least) / (most - least)), ..row.showing(value) }
            }
            SettingKind::Choice(names) => row.showing(names[value as usize]),
            SettingKind::Limit { .. } if value == 0.0 && config.is_on(table::VSYNC) => row.showing("Screen's rate"),
            SettingKind::Limit { .. } if value == 0.0 => row.showing("None"),
            SettingKind::Limit { .. } => row.showing(value),
            SettingKind::Scale(_) if config.render_settings().is_pixelated => row.showing("Low resolution is on"),
            SettingKind::Scale(_) if value == 0.0 => {
                row.showing(format!("Auto, {:.0}%", config.automatic_scale * 100.0))
            }
            SettingKind::Scale(_) => row.showing(format!("{:.0}%", value * 100.0)),
            SettingKind::Binding => row.showing(name_of(value as i32).as_str()),
        }
    }
}

/// A page as it stands in this frame.
pub struct MenuContent {
    pub heading: String,
    pub colour: Color,
    /// The title's heading fills the top of the screen.
    pub is_title: bool,
    /// Prose under the heading.
    pub text: String,
    pub rows: Vec<MenuRow>,
    pub hint: String,
    /// What Escape does.
    pub escape: Option<RowAction>,
}

impl MenuContent {
    pub fn new(heading: &str, rows: impl IntoIterator<Item = MenuRow>) -> Self {
        Self {
            heading: heading.to_uppercase(),
            colour: ACCENT,
            is_title: false,
            text: String::new(),
            rows: rows.into_iter().collect(),
            hint: "Enter chooses      Esc goes back".into(),
            escape: Some(RowAction::Back),
        }
    }

    /// One that only its rows lead out of.
    pub fn without_escape(self) -> Self {
        Self { escape: None, hint: String::new(), ..self }
    }
}

pub fn next_size(size: UVec2, steps: i32) -> UVec2 {
    const SIZES: [[u32; 2]; 8] =
        [[640, 360], [800, 600], [960, 540], [1280, 720], [1600, 900], [1920, 1080], [2560, 1440], [3840, 2160]];
    // From a size that lies between two, one step either way is the neighbour.
    let at =
        SIZES.binary_search(&size.to_array()).map_or_else(|above| above as i32 - i32::from(steps > 0), |at| at as i32);
    SIZES[(at + steps).rem_euclid(SIZES.len() as i32) as usize].into()
}
