//! The choices that last from one run to the next.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use clap::ValueEnum;
use glam::DVec3;
use ozone_engine::{
    assets::Assets,
    document::{LineId, LineWriter},
};

use crate::edit::{lock::TextureKeeper, tidy, transform::Transform};
use crate::terrain::TerrainSettings;

pub const FLYING_SPEEDS: RangeInclusive<f64> = 0.1..=20.0;
/// What distances and angles are rounded to while snapping is off.
const UNSNAPPED_STEP: f64 = 0.01;
const RECENT_FILES: usize = 10;

/// On the keys 1 to 9.
pub const GRIDS: [f64; 9] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

/// Which side of its line the Clip tool keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeptSide {
    Behind,
    Front,
    Both,
}

impl KeptSide {
    pub fn next(self) -> Self {
        match self {
            Self::Behind => Self::Front,
            Self::Front => Self::Both,
            Self::Both => Self::Behind,
        }
    }
}

/// The tabs of the left panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub enum BrowserTab {
    Outliner,
    Layers,
    Textures,
    Entities,
    Prefabs,
    Models,
    Pawns,
    Pickups,
    Sounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Snap,
    Grid,
    TextureLock,
    Ambient,
    Fog,
    Icons,
    Wires,
    Cutters,
    Collision,
    Animate,
    FastPanes,
    Period,
    Perf,
    PerfExpanded,
    LeftPanel,
    Inspector,
    Level,
    Problems,
}

pub struct FlagSetting {
    pub section: &'static str,
    pub key: &'static str,
    pub default: bool,
}

/// In the order of [`Flag`].
pub const FLAGS: [FlagSetting; 18] = [
    FlagSetting { section: "Editor", key: "SnapToGrid", default: true },
    FlagSetting { section: "Editor", key: "ShowGrid", default: true },
    FlagSetting { section: "Editor", key: "TextureLock", default: true },
    FlagSetting { section: "Views", key: "ambient", default: true },
    FlagSetting { section: "Views", key: "fog", default: true },
    FlagSetting { section: "Views", key: "icons", default: true },
    FlagSetting { section: "Views", key: "wires", default: true },
    FlagSetting { section: "Views", key: "cutters", default: false },
    FlagSetting { section: "Views", key: "collision", default: false },
    FlagSetting { section: "Views", key: "animate", default: false },
    FlagSetting { section: "Options", key: "perf_pane_fast", default: true },
    FlagSetting { section: "Options", key: "period", default: false },
    FlagSetting { section: "Options", key: "perf_overlay", default: true },
    FlagSetting { section: "Options", key: "perf_overlay_expanded", default: false },
    FlagSetting { section: "Layout", key: "shelf_open", default: true },
    FlagSetting { section: "Layout", key: "inspector_open", default: true },
    FlagSetting { section: "Layout", key: "level_open", default: false },
    FlagSetting { section: "Layout", key: "problems_open", default: false },
];

#[derive(Clone, Debug, PartialEq)]
pub struct EditorOptions {
    pub flags: [bool; FLAGS.len()],
    /// Whether `--period` was given, which unlike [`Flag::Period`] is not saved.
    pub forces_period: bool,
    /// These two are not saved either.
    pub kept_side: KeptSide,
    pub previews_motion: bool,
    /// Nor are these.
    pub terrain: TerrainSettings,
    pub circle: CircleSettings,
    pub grid: f64,
    pub angle_step: f64,
    pub flying_speed: f64,
    pub browser_tab: BrowserTab,
    /// The newest first.
    pub recent: Vec<PathBuf>,
    /// The game, if it is neither beside the editor nor on `PATH`.
    pub client: Option<PathBuf>,
    /// What opens a script, if the system is not to choose.
    pub text_editor: Option<PathBuf>,
    pub window_size: [f32; 2],
    pub is_window_maximised: bool,
    pub popped_out_size: [f32; 2],
    pub left_panel_width: f32,
    pub inspector_width: f32,
}

impl EditorOptions {
    pub fn on(&self, flag: Flag) -> bool {
        self.flags[flag as usize]
    }

    pub fn set(&mut self, flag: Flag, on: bool) {
        self.flags[flag as usize] = on;
    }

    /// Toggling a part of a panel or of the overlay shows the whole of it.
    pub fn toggle(&mut self, flag: Flag) {
        self.set(flag, !self.on(flag));
        match flag {
            Flag::Level => self.set(Flag::Inspector, true),
            Flag::PerfExpanded => self.set(Flag::Perf, true),
            _ => {}
        }
    }

    pub fn shows_tab(&self, browser_tab: BrowserTab) -> bool {
        self.on(Flag::LeftPanel) && self.browser_tab == browser_tab
    }

    pub fn step_grid(&mut self, steps: isize) {
        let index = GRIDS.partition_point(|size| *size < self.grid);
        self.grid = GRIDS[index.saturating_add_signed(steps).min(GRIDS.len() - 1)];
    }

    pub fn add_recent(&mut self, file: &Path) {
        self.recent.retain(|recent| recent != file);
        self.recent.insert(0, file.to_owned());
        self.recent.truncate(RECENT_FILES);
    }

    pub fn is_period(&self) -> bool {
        self.forces_period || self.on(Flag::Period)
    }

    /// A distance in whole grid steps.
    pub fn step(&self, distance: f64) -> f64 {
        self.in_steps(distance, self.grid)
    }

    pub fn snapped(&self, point: DVec3) -> DVec3 {
        point.map(|coordinate| self.step(coordinate))
    }

    pub fn angle(&self, degrees: f64) -> f64 {
        self.in_steps(degrees, self.angle_step)
    }

    fn in_steps(&self, number: f64, step: f64) -> f64 {
        let step = if self.on(Flag::Snap) { step } else { UNSNAPPED_STEP };
        tidy((number / step).round() * step)
    }

    /// The change that transforms a line, under texture lock if that is on.
    pub fn transformer(
        &self,
        assets: &Arc<Assets>,
        transform: Transform,
    ) -> impl Fn(LineId, &mut LineWriter) -> Result<()> + use<> {
        let is_locked = self.on(Flag::TextureLock);
        let assets = assets.clone();
        move |_, line| TextureKeeper { assets: &assets, is_locked }.transform(line, transform)
    }

    pub fn texture_keeper<'a>(&self, assets: &'a Assets) -> TextureKeeper<'a> {
        TextureKeeper { assets, is_locked: self.on(Flag::TextureLock) }
    }
}

/// Of a repeat round a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CircleSettings {
    /// With the original.
    pub count: usize,
    /// From the first to the last, but that a whole turn leaves room after the last.
    pub degrees: f64,
    /// How far each lies beyond the one before, along the axis.
    pub rise: f64,
}

impl Default for CircleSettings {
    fn default() -> Self {
        Self { count: 8, degrees: 360.0, rise: 0.0 }
    }
}
