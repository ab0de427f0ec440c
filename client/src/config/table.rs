//! Every setting, described once for the file and the menus. Sections and keys have the original's names.

use std::sync::LazyLock;

use ozone_engine::{camera::DEFAULT_FOV, render::RenderSettings, settings::Settings};

const WINDOW: &str = "AngelTech.Window";
const RENDER: &str = RenderSettings::SECTION;
const INPUT: &str = "AngelTech.Input";
const HUD: &str = "AngelTech.HUD";
const AUDIO: &str = "AngelTech.Audio";
const GAMEPLAY: &str = "AngelTech.Gameplay";
const DEBUG: &str = "AngelTech.Debug";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingKind {
    Flag,
    Number {
        least: f64,
        most: f64,
        /// In the menu.
        step: f64,
    },
    /// An index into these names.
    Choice(&'static [&'static str]),
    /// Any number up to `most`, of which the menu offers the `stops`. 0 is none.
    Limit {
        stops: &'static [f64],
        most: f64,
    },
    /// A share up to 1, of which the menu offers these. 0 is automatic.
    Scale(&'static [f64]),
    /// A code of [`super::bindings`], or 0 for none.
    Binding,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub section: &'static str,
    pub key: &'static str,
    pub label: &'static str,
    pub default: f64,
    pub kind: SettingKind,
}

impl Setting {
    pub(super) fn read(&self, settings: &Settings) -> f64 {
        let number = |least, most| settings.number(self.section, self.key, self.default, least..=most);
        match self.kind {
            SettingKind::Flag => settings.flag(self.section, self.key, self.default != 0.0).into(),
            SettingKind::Number { least, most, .. } => number(least, most),
            SettingKind::Choice(names) => number(0.0, names.len() as f64 - 1.0).floor(),
            SettingKind::Limit { most, .. } => number(0.0, most),
            SettingKind::Scale(stops) => match number(0.0, 1.0) {
                0.0 => 0.0,
                share => share.max(stops[1]),
            },
            SettingKind::Binding => number(0.0, 1999.0).floor(),
        }
    }

    /// The value one step up (1) or down (-1). Lists go round.
    pub fn stepped(&self, value: f64, direction: i32) -> f64 {
        let round = |index: usize, count: usize| (index as i32 + direction).rem_euclid(count as i32) as usize;
        match self.kind {
            SettingKind::Flag => 1.0 - value,
            SettingKind::Number { step, .. } => self.snapped(value + step * f64::from(direction)),
            SettingKind::Choice(names) => round(value as usize, names.len()) as f64,
            SettingKind::Limit { stops, .. } | SettingKind::Scale(stops) => {
                stops[round(stops.partition_point(|stop| *stop < value), stops.len())]
            }
            SettingKind::Binding => value,
        }
    }

    /// The nearest value that the menu offers.
    pub fn snapped(&self, value: f64) -> f64 {
        let SettingKind::Number { least, most, step } = self.kind else { return value };
        // The second rounding keeps 0.30000000000000004 out of the file.
        (((value / step).round() * step * 1e3).round() / 1e3).clamp(least, most)
    }
}

const fn setting(
    section: &'static str,
    key: &'static str,
    label: &'static str,
    default: f64,
    kind: SettingKind,
) -> Setting {
    Setting { section, key, label, default, kind }
}

const fn slider(least: f64, most: f64, step: f64) -> SettingKind {
    SettingKind::Number { least, most, step }
}

const ON: f64 = 1.0;
const OFF: f64 = 0.0;
const PERCENT: SettingKind = slider(0.0, 100.0, 5.0);
const AMOUNT: SettingKind = slider(0.0, 2.0, 0.25);
const RATES: SettingKind =
    SettingKind::Limit { stops: &[0.0, 30.0, 60.0, 90.0, 120.0, 144.0, 165.0, 240.0, 360.0], most: 10_000.0 };
const SCALES: SettingKind = SettingKind::Scale(&[0.0, 0.25, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0]);
const FILTERS: SettingKind =
    SettingKind::Choice(&["Nearest", "Bilinear", "Trilinear", "Anisotropic 4x", "Anisotropic 8x", "Anisotropic 16x"]);
const SENSITIVITY: SettingKind = slider(0.1, 5.0, 0.1);
const CROSSHAIRS: SettingKind = SettingKind::Choice(&["Cross", "Dot", "Ring", "Ring and dot"]);

pub const WIDTH: Setting = setting(WINDOW, "window_width", "Width", 1280.0, slider(320.0, 7680.0, 1.0));
pub const HEIGHT: Setting = setting(WINDOW, "window_height", "Height", 720.0, slider(200.0, 4320.0, 1.0));
pub const FULLSCREEN: Setting = setting(WINDOW, "borderless", "Full screen", OFF, SettingKind::Flag);
pub const VSYNC: Setting = setting(RENDER, "vsync", "Vertical sync", ON, SettingKind::Flag);
pub const MAX_FPS: Setting = setting(RENDER, "max_fps", "Frame limit", 0.0, RATES);
pub const RENDER_SCALE: Setting = setting(RENDER, "render_scale", "Render scale", 0.0, SCALES);
pub const FOV: Setting = setting(RENDER, "fov", "Field of view", DEFAULT_FOV, slider(30.0, 120.0, 5.0));
pub const FILTER: Setting = setting(RENDER, "texture_filter", "Texture filter", 0.0, FILTERS);
pub const FOG: Setting = setting(RENDER, "fog_density_scale", "Fog", 1.0, slider(0.0, 3.0, 0.1));

pub const MUTE: Setting = setting(AUDIO, "mute", "Mute", OFF, SettingKind::Flag);
pub const VOLUME: Setting = setting(AUDIO, "audio_volume", "Volume", 100.0, PERCENT);
pub const EFFECTS_VOLUME: Setting = setting(AUDIO, "sfx_volume", "Effects", 100.0, PERCENT);
pub const MUSIC_VOLUME: Setting = setting(AUDIO, "music_volume", "Music", 50.0, PERCENT);

pub const MOUSE_SPEED: Setting = setting(INPUT, "mouse_sensitivity", "Mouse sensitivity", 1.0, SENSITIVITY);
pub const STICK_SPEED: Setting = setting(INPUT, "gamepad_sensitivity", "Stick sensitivity", 1.0, SENSITIVITY);
pub const DEAD_ZONE: Setting = setting(INPUT, "gamepad_dead_zone", "Stick dead zone", 0.2, slider(0.0, 0.6, 0.05));
pub const INVERT_Y: Setting = setting(INPUT, "invert_y", "Invert up and down", OFF, SettingKind::Flag);

pub const UI_SCALE: Setting = setting(HUD, "ui_scale", "Interface size", 1.0, slider(0.75, 2.0, 0.25));
pub const CROSSHAIR: Setting = setting(HUD, "crosshair_visible", "Crosshair", ON, SettingKind::Flag);
pub const CROSSHAIR_STYLE: Setting = setting(HUD, "crosshair_style", "Crosshair style", 0.0, CROSSHAIRS);
pub const CROSSHAIR_SIZE: Setting = setting(HUD, "crosshair_size", "Crosshair size", 12.0, slider(2.0, 32.0, 2.0));
pub const CROSSHAIR_GAP: Setting = setting(HUD, "crosshair_gap", "Crosshair gap", 5.0, slider(0.0, 20.0, 1.0));
pub const HEAD_BOB: Setting = setting(GAMEPLAY, "head_bob", "Bob and shake the view", ON, SettingKind::Flag);
pub const LEAN: Setting = setting(GAMEPLAY, "view_lean", "Lean into sidesteps", 1.0, AMOUNT);
pub const DIP: Setting = setting(GAMEPLAY, "view_dip", "Dip on landing", 1.0, AMOUNT);
pub const KICK: Setting = setting(GAMEPLAY, "view_kick", "Kick from shots and blasts", 1.0, AMOUNT);
pub const GORE: Setting = setting(GAMEPLAY, "gore", "Blood", ON, SettingKind::Flag);
pub const HAND: Setting = setting(GAMEPLAY, "weapon_hand", "Weapon hand", 0.0, SettingKind::Choice(&["Right", "Left"]));
pub const OVERLAY: Setting = setting(DEBUG, "perf_overlay", "Performance overlay", OFF, SettingKind::Flag);
pub const EXPANDED: Setting = setting(DEBUG, "perf_overlay_expanded", "Overlay details", OFF, SettingKind::Flag);

pub const PERIOD: Setting = setting(RENDER, "period_profile", "Period profile", OFF, SettingKind::Flag);

/// The renderer's own settings, in the menu's order. It knows their defaults and ranges.
fn picture() -> Vec<Setting> {
    const LABELS: [(&str, &str); 14] = [
        (PERIOD.key, PERIOD.label),
        ("shadows", "Shadows"),
        ("particles_enabled", "Particles"),
        ("post_fx", "Bloom and grading"),
        ("post_bloom", "Bloom"),
        ("post_exposure", "Exposure"),
        ("post_saturation", "Saturation"),
        ("post_contrast", "Contrast"),
        ("post_vignette", "Vignette"),
        ("pixel_shader", "Low resolution"),
        ("pixel_size", "Pixel size"),
        ("dither", "Dither"),
        ("jitter", "Vertex snap"),
        ("msaa", "Anti-aliasing"),
    ];
    let mut render = RenderSettings::default();
    let flags = render.flags().map(|(key, flag)| (key, f64::from(*flag), SettingKind::Flag));
    let numbers = render.numbers().map(|(key, number, range)| {
        let step = if *range.end() > 10.0 { 1.0 } else { 0.05 };
        (key, (f64::from(*number) * 1e3).round() / 1e3, slider(*range.start(), *range.end(), step))
    });
    let place = |key| LABELS.iter().position(|(known, _)| *known == key);
    let labelled =
        |(key, default, kind)| setting(RENDER, key, place(key).map_or(key, |at| LABELS[at].1), default, kind);
    let mut settings: Vec<Setting> = flags.into_iter().chain(numbers).map(labelled).collect();
    settings.sort_by_key(|setting| place(setting.key).unwrap_or(LABELS.len()));
    settings
}

/// The settings menu's pages, but for the bindings.
pub static GROUPS: LazyLock<[(&str, Vec<Setting>); 6]> = LazyLock::new(|| {
    let crosshair = [CROSSHAIR, CROSSHAIR_STYLE, CROSSHAIR_SIZE, CROSSHAIR_GAP];
    [
        ("Video", vec![FULLSCREEN, VSYNC, MAX_FPS, RENDER_SCALE, FOV, FILTER, FOG]),
        ("Picture", picture()),
        ("Audio", vec![VOLUME, EFFECTS_VOLUME, MUSIC_VOLUME, MUTE]),
        ("Aiming", vec![MOUSE_SPEED, STICK_SPEED, DEAD_ZONE, INVERT_Y]),
        ("View motion", vec![HEAD_BOB, LEAN, DIP, KICK]),
        ("Interface", [&[UI_SCALE][..], &crosshair, &[GORE, HAND, OVERLAY, EXPANDED]].concat()),
    ]
});
