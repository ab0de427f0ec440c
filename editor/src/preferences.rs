//! Options, layout and cameras in the settings file, under the original's names where it has them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use ozone_engine::{
    camera::{Pose, numbers},
    settings::Settings,
    world::WorldSource,
};

use crate::{
    actions::Keymap,
    options::{BrowserTab, EditorOptions, FLAGS, FLYING_SPEEDS, GRIDS, KeptSide},
    view::{COARSEST_ZOOM, EditorPane, FINEST_ZOOM, PaneLayout, Panes},
};

/// For how many worlds the cameras are kept.
const REMEMBERED: usize = 20;

fn choice<T: ValueEnum>(settings: &Settings, section: &str, key: &str) -> Option<T> {
    T::from_str(&settings.get::<String>(section, key)?, true).ok()
}

fn path(settings: &Settings, section: &str, key: &str) -> Option<PathBuf> {
    settings.get::<PathBuf>(section, key).filter(|path| !path.as_os_str().is_empty())
}

impl EditorOptions {
    pub fn load(settings: &Settings) -> Self {
        let size = |section, key, default, least| settings.number(section, key, default, least..=8192.0) as f32;
        Self {
            flags: FLAGS.map(|flag| settings.flag(flag.section, flag.key, flag.default)),
            forces_period: false,
            kept_side: KeptSide::Behind,
            previews_motion: false,
            terrain: Default::default(),
            circle: Default::default(),
            grid: settings.number("Options", "gizmo_snap", 0.5, GRIDS[0]..=GRIDS[8]),
            angle_step: settings.number("Options", "gizmo_angle_snap", 15.0, 0.1..=90.0),
            flying_speed: settings.number("Options", "flying_speed", 1.0, FLYING_SPEEDS),
            browser_tab: choice(settings, "Layout", "shelf").unwrap_or(BrowserTab::Textures),
            recent: (1..).map_while(|number| path(settings, "Recent", &format!("file{number}"))).collect(),
            client: path(settings, "Options", "client"),
            text_editor: path(settings, "Options", "text_editor"),
            window_size: [size("Layout", "main_w", 1280.0, 640.0), size("Layout", "main_h", 720.0, 400.0)],
            is_window_maximised: settings.flag("Layout", "main_max", false),
            popped_out_size: [size("Views", "detach_w", 960.0, 320.0), size("Views", "detach_h", 540.0, 240.0)],
            left_panel_width: size("Layout", "shelf_w", 232.0, 200.0),
            inspector_width: size("Layout", "inspector_w", 272.0, 240.0),
        }
    }

    fn store(&self, settings: &mut Settings) {
        for (flag, on) in FLAGS.iter().zip(self.flags) {
            settings.set(flag.section, flag.key, u8::from(on));
        }
        settings.set("Options", "gizmo_snap", self.grid);
        settings.set("Options", "gizmo_angle_snap", self.angle_step);
        settings.set("Options", "flying_speed", self.flying_speed);
        settings.set("Layout", "shelf", format!("{:?}", self.browser_tab));
        settings.set("Layout", "main_max", u8::from(self.is_window_maximised));
        for (section, keys, sizes) in [
            ("Layout", ["main_w", "main_h"], self.window_size),
            ("Views", ["detach_w", "detach_h"], self.popped_out_size),
            ("Layout", ["shelf_w", "inspector_w"], [self.left_panel_width, self.inspector_width]),
        ] {
            for (key, size) in keys.iter().zip(sizes) {
                settings.set(section, key, size.round());
            }
        }
        for (index, file) in self.recent.iter().enumerate() {
            settings.set("Recent", &format!("file{}", index + 1), file.display());
        }
    }
}

impl Panes {
    pub fn load(settings: &Settings) -> Self {
        let whole = |key, most| settings.number("Views", key, 0.0, 0.0..=most) as usize;
        let mut panes = Self::default();
        panes.active = whole("active", 3.0);
        panes.set_layout(PaneLayout::ALL[whole("layout", 3.0)]);
        panes.is_maximised = settings.flag("Views", "maximized", false);
        panes.is_linked = settings.flag("Views", "linked", true);
        panes.splits = ["split_x", "split_y"].map(|key| settings.number("Views", key, 0.5, 0.1..=0.9) as f32);
        for (index, pane) in panes.all.iter_mut().enumerate() {
            pane.is_popped_out = whole("detached_mask", 15.0) >> index & 1 == 1;
            pane.facing = choice(settings, "Views", &format!("pane{index}_view")).unwrap_or(pane.facing);
            pane.shade = choice(settings, "Views", &format!("pane{index}_shading")).unwrap_or(pane.shade);
        }
        panes
    }

    fn store(&self, settings: &mut Settings) {
        settings.set("Views", "layout", self.layout as usize);
        settings.set("Views", "active", self.active);
        settings.set("Views", "maximized", u8::from(self.is_maximised));
        settings.set("Views", "linked", u8::from(self.is_linked));
        settings.set("Views", "split_x", self.splits[0]);
        settings.set("Views", "split_y", self.splits[1]);
        settings.set("Views", "detached_mask", self.popped_out().iter().map(|pane| 1 << pane).sum::<u8>());
        for (index, pane) in self.all.iter().enumerate() {
            settings.set("Views", &format!("pane{index}_view"), format!("{:?}", pane.facing));
            settings.set("Views", &format!("pane{index}_shading"), format!("{:?}", pane.shade));
        }
    }
}

fn camera_text(pane: &EditorPane) -> String {
    let centre = (pane.centre * 1e3).round() / 1e3;
    format!("{},{},{},{},{:.5}", pane.pose, centre.x, centre.y, centre.z, pane.zoom)
}

fn with_camera(pane: &EditorPane, text: &str) -> Option<EditorPane> {
    let [x, y, z, yaw, pitch, cx, cy, cz, zoom] = numbers(text).ok()?[..] else { return None };
    let pose = Pose { eye: [x, y, z].into(), yaw, pitch };
    Some(EditorPane { pose, centre: [cx, cy, cz].into(), zoom: zoom.clamp(FINEST_ZOOM, COARSEST_ZOOM), ..pane.clone() })
}

/// The settings file.
pub struct SettingsFile {
    pub settings: Settings,
    /// A benchmark or a shot writes nothing.
    pub is_written: bool,
}

/// The cameras that a world was last seen through, as the file has them.
struct WorldCameras {
    world: PathBuf,
    cameras: String,
}

impl SettingsFile {
    pub fn load(path: &Path) -> Self {
        let (settings, warnings) = Settings::load(path);
        for warning in warnings {
            log::warn!("{warning}");
        }
        Self { settings, is_written: false }
    }

    pub fn save(&mut self, options: &EditorOptions, panes: &Panes, keymap: &Keymap) -> Result<()> {
        if self.is_written {
            options.store(&mut self.settings);
            panes.store(&mut self.settings);
            keymap.store(&mut self.settings);
            self.settings.save()?;
        }
        Ok(())
    }

    /// The newest first.
    fn remembered_cameras(&self) -> Vec<WorldCameras> {
        let entry = |number| {
            let world = path(&self.settings, "Cameras", &format!("world{number}"))?;
            let cameras = self.settings.get("Cameras", &format!("panes{number}"))?;
            Some(WorldCameras { world, cameras })
        };
        (1..=REMEMBERED).map_while(entry).collect()
    }

    pub fn remember_cameras(&mut self, source: &WorldSource, panes: &Panes) {
        let world = source.display_path();
        let mut entries = self.remembered_cameras();
        entries.retain(|entry| entry.world != world);
        entries.insert(0, WorldCameras { world, cameras: panes.all.each_ref().map(camera_text).join(" ") });
        for (number, entry) in (1..=REMEMBERED).zip(entries) {
            self.settings.set("Cameras", &format!("world{number}"), entry.world.display());
            self.settings.set("Cameras", &format!("panes{number}"), entry.cameras);
        }
    }

    /// The panes with that world's cameras, if it has any.
    pub fn with_cameras(&self, source: &WorldSource, panes: &Panes) -> Option<[EditorPane; 4]> {
        let entry = self.remembered_cameras().into_iter().find(|entry| entry.world == source.display_path())?;
        let restored = panes.all.iter().zip(entry.cameras.split(' ')).map(|(pane, text)| with_camera(pane, text));
        restored.collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}
