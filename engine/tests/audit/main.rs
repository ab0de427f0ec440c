//! Each rule meets a world that trips it and a near one that does not.

mod files;
mod fixes;
mod geometry;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod lock_levels;
mod locks;
mod names;
mod perf;
mod reach;
mod scripts;
mod spawns;
mod text;
mod voxels;
mod wires;

use std::{fs, io::Cursor};

use image::{ImageFormat, Rgba, RgbaImage};
use ozone_engine::{
    audit::{self, AuditOptions, Finding},
    world::{World, WorldSource},
};
use tempfile::TempDir;

/// A floor whose top is at zero, and a start in its corner. What a test adds begins on line 3.
const STAGE: &str = "add box 0 0 -0.5 100 1 100\nplayerstart -45 -45 0\n";

fn staged(text: &str) -> World {
    World::from_text(&format!("{STAGE}{text}")).unwrap()
}

fn findings(world: &World) -> Vec<Finding> {
    audit::run(world, &AuditOptions::default()).findings
}

/// As in `warning duplicate 4`, with the name of any other file before the line.
fn told_with(world: &World, options: &AuditOptions) -> Vec<String> {
    let tell = |Finding { problem, .. }: &Finding| {
        let other =
            (problem.file != *world.file()).then(|| format!("{}:", problem.file.file_name().unwrap().display()));
        format!("{} {} {}{}", problem.fault.severity, problem.fault.rule, other.unwrap_or_default(), problem.line)
    };
    audit::run(world, options).findings.iter().map(tell).collect()
}

fn told(world: &World) -> Vec<String> {
    told_with(world, &AuditOptions::default())
}

#[track_caller]
fn assert_trips(text: &str, expected: &[&str]) {
    assert_eq!(told(&staged(text)), expected, "{text}");
}

#[track_caller]
fn assert_clean(text: &str) {
    assert_trips(text, &[]);
}

fn hint(world: &World) -> String {
    findings(world).remove(0).problem.fault.hint.unwrap()
}

/// Applies the first finding's fix, which must leave the world clean, and returns what follows the stage.
#[track_caller]
fn fixed(mut world: World) -> String {
    world.apply(findings(&world).remove(0).fix.expect("a fix").edit);
    assert_eq!(told(&world), [""; 0]);
    String::from_utf8(world.document().to_bytes()).unwrap().strip_prefix(STAGE).unwrap().trim_end().to_owned()
}

/// A `GameData` folder, with the world under test in `Worlds/Here`.
struct Data(TempDir);

impl Data {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn file(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join("GameData").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    fn image(self, path: &str, side: u32, alpha: u8) -> Self {
        let mut bytes = Cursor::new(Vec::new());
        RgbaImage::from_pixel(side, side, Rgba([90, 90, 90, alpha])).write_to(&mut bytes, ImageFormat::Png).unwrap();
        self.file(path, bytes.into_inner())
    }

    /// A triangle four units across.
    fn model(self, path: &str) -> Self {
        self.file(path, "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n")
    }

    fn staged(&self, text: &str) -> World {
        let file = self.0.path().join("GameData/Worlds/Here/World.ozone");
        ozone_engine::files::write(&file, format!("{STAGE}{text}").as_bytes()).unwrap();
        WorldSource::File(file).open().unwrap()
    }
}
