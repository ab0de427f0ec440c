//! The player's settings: their values now, and keeping them.

pub mod bindings;
pub mod table;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use glam::{DVec2, UVec2};
use ozone_engine::{
    diagnostics::{PerfState, Switches},
    render::{Filter, RenderSettings},
    settings::{Settings, user_folder},
};

pub use table::{Setting, SettingKind};

use bindings::{Device, InputAction};

pub struct Config {
    file: PathBuf,
    /// By section and key.
    values: HashMap<(&'static str, &'static str), f64>,
    /// As it was read, for the keys that no menu shows.
    render: RenderSettings,
    /// Since the last save.
    changed: Vec<Setting>,
    /// From the command line, so never saved. It holds until the menu changes that setting.
    pub forced_period: Option<bool>,
    pub stats_file: Option<PathBuf>,
    /// What an automatic render scale stands at. It is never saved.
    pub automatic_scale: f64,
}

fn all_settings() -> impl Iterator<Item = Setting> {
    let groups = table::GROUPS.iter().flat_map(|(_, settings)| settings.iter().copied());
    [table::WIDTH, table::HEIGHT].into_iter().chain(groups).chain(Device::ALL.into_iter().flat_map(Device::bindings))
}

impl Config {
    pub fn file_for(given: Option<&Path>) -> PathBuf {
        given.map_or_else(|| user_folder().join("ozone.ini"), Path::to_owned)
    }

    pub fn load(file: PathBuf) -> Self {
        let (settings, warnings) = Settings::load(&file);
        warnings.iter().for_each(|warning| log::warn!("{warning}"));
        let values = all_settings().map(|setting| ((setting.section, setting.key), setting.read(&settings))).collect();
        let mut config = Self {
            file,
            values,
            render: RenderSettings::read(&settings),
            changed: Vec::new(),
            forced_period: None,
            stats_file: None,
            automatic_scale: 1.0,
        };
        config.yield_taken_defaults();
        config
    }

    /// An action that a settings file may be too old to know does not take a key that the file gives to another.
    fn yield_taken_defaults(&mut self) {
        for (action, device) in [InputAction::LastSlot, InputAction::Map]
            .into_iter()
            .flat_map(|action| Device::ALL.map(|device| (action, device)))
        {
            let own = action.binding(device);
            if self.get(own) == own.default
                && device.bindings().any(|other| other != own && self.get(other) == own.default)
            {
                self.suggest(own, 0.0);
            }
        }
    }

    /// Whether the player has no settings file yet, not even an empty or a damaged one.
    pub fn is_first_start(&self) -> bool {
        self.file.try_exists().is_ok_and(|exists| !exists)
    }

    /// Where the log, the saves and `/perf` files go.
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    pub fn get(&self, setting: Setting) -> f64 {
        self.in_force(setting.section, setting.key).unwrap_or(setting.default)
    }

    fn in_force(&self, section: &'static str, key: &'static str) -> Option<f64> {
        self.forced_period
            .filter(|_| key == table::PERIOD.key)
            .map(f64::from)
            .or(self.values.get(&(section, key)).copied())
    }

    pub fn is_on(&self, setting: Setting) -> bool {
        self.get(setting) != 0.0
    }

    pub fn set(&mut self, setting: Setting, value: impl Into<f64>) {
        let value = value.into();
        self.forced_period.take_if(|_| setting.key == table::PERIOD.key);
        if self.values.insert((setting.section, setting.key), value) != Some(value) && !self.changed.contains(&setting)
        {
            self.changed.push(setting);
        }
    }

    /// Sets a value that the player has not chosen. It is stored only if the file has none by then.
    pub fn suggest(&mut self, setting: Setting, value: f64) {
        self.values.insert((setting.section, setting.key), value);
    }

    /// An action that had the code takes this one's old code, so that no key does two things.
    pub fn bind(&mut self, device: Device, binding: Setting, code: i32) {
        if let Some(other) = device.bindings().find(|other| code != 0 && self.get(*other) == f64::from(code)) {
            self.set(other, self.get(binding));
        }
        self.set(binding, code);
    }

    pub fn is_bound(&self, code: i32) -> bool {
        Device::of(code).bindings().any(|binding| self.get(binding) == f64::from(code))
    }

    pub fn render_settings(&self) -> RenderSettings {
        let mut render = self.render;
        let get = |key| self.in_force(RenderSettings::SECTION, key).unwrap_or_default();
        render.flags().into_iter().for_each(|(key, flag)| *flag = get(key) != 0.0);
        render.numbers().into_iter().for_each(|(key, number, _)| *number = get(key) as f32);
        render
    }

    /// The share of a window's width and height that the world is drawn at, or `None` if that is automatic.
    pub fn fixed_scale(&self) -> Option<f64> {
        // That picture is small already, and its pixels are meant to be even.
        if self.render_settings().is_pixelated {
            return Some(1.0);
        }
        Some(self.get(table::RENDER_SCALE)).filter(|scale| *scale > 0.0)
    }

    pub fn perf(&self, switches: Switches) -> PerfState {
        PerfState { overlay: self.is_on(table::OVERLAY), expanded: self.is_on(table::EXPANDED), switches }
    }

    pub fn window_size(&self) -> UVec2 {
        DVec2::new(self.get(table::WIDTH), self.get(table::HEIGHT)).as_uvec2()
    }

    pub fn set_window_size(&mut self, size: UVec2) {
        self.set(table::WIDTH, size.x);
        self.set(table::HEIGHT, size.y);
    }

    pub fn filter(&self) -> Filter {
        match self.get(table::FILTER) as u8 {
            0 => Filter::Nearest,
            1 => Filter::Bilinear,
            2 => Filter::Trilinear,
            3 => Filter::Anisotropic(4),
            4 => Filter::Anisotropic(8),
            _ => Filter::Anisotropic(16),
        }
    }

    /// Stores what has changed, and every key that the file lacks, so that it shows what can be set. The file is
    /// read again first, so that an edit made meanwhile is kept.
    pub fn save(&mut self) -> std::io::Result<()> {
        let (mut settings, _) = Settings::load(&self.file);
        for setting in all_settings() {
            if self.changed.contains(&setting) || settings.get::<String>(setting.section, setting.key).is_none() {
                settings.set(setting.section, setting.key, self.values[&(setting.section, setting.key)]);
            }
        }
        settings.save().inspect(|()| self.changed.clear())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binding_a_key_that_is_taken_swaps_the_two() {
        let mut config = Config::load(PathBuf::new());
        let [jump, forward] = [InputAction::Jump, InputAction::Forward].map(|action| action.binding(Device::Keyboard));
        config.bind(Device::Keyboard, jump, forward.default as i32);
        assert_eq!([config.get(jump), config.get(forward)], [forward.default, jump.default]);
    }

    #[test]
    fn a_suggestion_does_not_replace_what_was_stored_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("ozone.ini");
        let mut config = Config::load(file.clone());
        config.suggest(table::PERIOD, 1.0);
        config.suggest(table::WIDTH, 640.0);
        std::fs::write(&file, "[AngelTech.Render]\nperiod_profile=off\nrender_scale=0.01").unwrap();
        config.save().unwrap();
        let stored = Config::load(file);
        assert_eq!([stored.get(table::PERIOD), stored.get(table::WIDTH)], [0.0, 640.0]);
        assert_eq!(stored.fixed_scale(), Some(0.25));
    }

    #[test]
    fn the_manual_names_every_setting() {
        let manual = include_str!("../../../docs/playing.md");
        let missing: Vec<_> =
            all_settings().filter(|setting| !manual.contains(&format!("`{}`", setting.key))).collect();
        assert_eq!(missing, []);
    }
}
