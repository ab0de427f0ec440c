//! The player's settings, under the original's section and key names.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use glam::UVec2;
use ozone_engine::{
    camera::DEFAULT_FOV,
    diagnostics::PerfState,
    render::{Filter, Look},
    settings::{Settings, user_folder},
};

use crate::controls::{Action, Bindings};

const WINDOW: &str = "AngelTech.Window";
const RENDER: &str = "AngelTech.Render";
const INPUT: &str = "AngelTech.Input";
const HUD: &str = "AngelTech.HUD";
const AUDIO: &str = "AngelTech.Audio";
const DEBUG: &str = "AngelTech.Debug";

pub struct Config {
    file: PathBuf,
    pub window_size: UVec2,
    pub is_borderless: bool,
    pub has_vsync: bool,
    /// 0 is no limit.
    pub max_fps: f64,
    pub fov: f64,
    pub filter: Filter,
    pub look: Look,
    /// From the command line, so never saved.
    pub forced_period: Option<bool>,
    pub stats_file: Option<PathBuf>,
    pub fog_scale: f32,
    pub mouse_sensitivity: f32,
    pub is_y_inverted: bool,
    pub ui_scale: f32,
    pub has_crosshair: bool,
    pub volume: f32,
    pub has_overlay: bool,
    pub is_overlay_expanded: bool,
    pub bindings: Bindings,
    /// Every key with its default, so that the saved file shows what can be set.
    defaults: Vec<(&'static str, &'static str, f64)>,
}

struct Reader {
    settings: Settings,
    defaults: Vec<(&'static str, &'static str, f64)>,
}

impl Reader {
    fn number(&mut self, section: &'static str, key: &'static str, default: f64, range: RangeInclusive<f64>) -> f64 {
        self.defaults.push((section, key, default));
        self.settings.number(section, key, default, range)
    }

    fn flag(&mut self, section: &'static str, key: &'static str, default: bool) -> bool {
        self.defaults.push((section, key, default.into()));
        self.settings.flag(section, key, default)
    }
}

impl Config {
    pub fn file_for(given: Option<&Path>) -> PathBuf {
        given.map_or_else(|| user_folder().join("ozone.ini"), Path::to_owned)
    }

    pub fn load(file: PathBuf) -> Self {
        let (settings, warnings) = Settings::load(&file);
        warnings.iter().for_each(|warning| log::warn!("{warning}"));
        let mut read = Reader { settings, defaults: Vec::new() };
        let width = read.number(WINDOW, "window_width", 1280.0, 320.0..=7680.0);
        let height = read.number(WINDOW, "window_height", 720.0, 200.0..=4320.0);
        let volume = read.number(AUDIO, "audio_volume", 100.0, 0.0..=100.0) as f32 / 100.0;
        Self {
            file,
            window_size: UVec2::new(width as u32, height as u32),
            is_borderless: read.flag(WINDOW, "borderless", false),
            has_vsync: read.flag(RENDER, "vsync", false),
            max_fps: read.number(RENDER, "max_fps", 0.0, 0.0..=10_000.0),
            fov: read.number(RENDER, "fov", DEFAULT_FOV, 30.0..=120.0),
            filter: match read.number(RENDER, "texture_filter", 0.0, 0.0..=5.0) as u32 {
                0 => Filter::Nearest,
                1 => Filter::Bilinear,
                _ => Filter::Trilinear,
            },
            look: Look::read(&read.settings),
            forced_period: None,
            stats_file: None,
            fog_scale: read.number(RENDER, "fog_density_scale", 1.0, 0.0..=3.0) as f32,
            mouse_sensitivity: read.number(INPUT, "mouse_sensitivity", 1.0, 0.1..=5.0) as f32,
            is_y_inverted: read.flag(INPUT, "invert_y", false),
            ui_scale: read.number(HUD, "ui_scale", 1.0, 0.75..=2.0) as f32,
            has_crosshair: read.flag(HUD, "crosshair_visible", true),
            volume: if read.flag(AUDIO, "mute", false) { 0.0 } else { volume },
            has_overlay: read.flag(DEBUG, "perf_overlay", true),
            is_overlay_expanded: read.flag(DEBUG, "perf_overlay_expanded", false),
            bindings: Action::ALL.map(|(_, key, code)| read.number("Keybinds", key, code.into(), 0.0..=1002.0) as i32),
            defaults: read.defaults,
        }
    }

    /// Where the log and `/perf` files go.
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    /// Stores what play can change. The file is read again first, so that an edit made meanwhile is kept.
    pub fn save(&self, perf: &PerfState, window_size: UVec2) -> std::io::Result<()> {
        let (mut settings, _) = Settings::load(&self.file);
        for (section, key, default) in &self.defaults {
            if settings.get::<String>(section, key).is_none() {
                settings.set(section, key, default);
            }
        }
        Look::read(&settings).write(&mut settings);
        if window_size != self.window_size {
            settings.set(WINDOW, "window_width", window_size.x);
            settings.set(WINDOW, "window_height", window_size.y);
        }
        settings.set(DEBUG, "perf_overlay", u8::from(perf.overlay));
        settings.set(DEBUG, "perf_overlay_expanded", u8::from(perf.expanded));
        settings.save()
    }
}
