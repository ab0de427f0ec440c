//! Opening Quake maps.

mod brushes;
mod entities;
#[path = "../inputs/forms.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod forms;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod lights;
mod looks;
mod maps;
mod playing;
mod reading;
mod textures;
mod wired_maps;
mod wiring;

use std::path::{Path, PathBuf};

use glam::DVec3;
use ozone_engine::{
    quake::{self, ImportSummary, Remark},
    sim::{Input, Simulation},
    world::{World, WorldSource},
};
use tempfile::TempDir;

struct OpenedMap {
    world: World,
    text: String,
    summary: ImportSummary,
}

impl OpenedMap {
    fn at(file: &Path) -> Self {
        let quake::ImportedMap { text, summary, .. } = quake::import(file).unwrap();
        Self { world: WorldSource::find(file, None).unwrap().open().unwrap(), text, summary }
    }

    fn new(map: impl AsRef<[u8]>) -> Self {
        Self::at(&maps::write_map(TempDir::new().unwrap().path(), map))
    }

    fn remarks(&self, remark: Remark) -> Vec<(&str, usize)> {
        self.summary.remarks.get(&remark).into_iter().flatten().map(|(name, count)| (name.as_str(), *count)).collect()
    }

    fn statements(&self) -> Vec<&str> {
        self.text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
    }

    /// Art may be missing, but every line must read without a fault.
    #[track_caller]
    fn assert_well_formed(&self) {
        let problems = self.world.problems().into_iter().filter(|problem| problem.fault.rule != "missing-asset");
        assert_eq!(Vec::from_iter(problems.map(|problem| format!("{problem}\n{}", problem.source))), [""; 0]);
        assert_eq!(self.world.brushes().count(), self.summary.brushes.kept);
    }

    fn play(&self, input: Input, steps: usize) -> Simulation {
        let mut game = Simulation::new(&self.world, None);
        (0..steps).for_each(|_| _ = game.step(&self.world, &input));
        game
    }
}

/// Other people's maps, where they lie beside the repository.
fn real_maps() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/quake");
    if !folder.is_dir() {
        println!("skipped: there are no real maps at {}", folder.display());
    }
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    files.filter(|file| quake::is_named_as_map(file)).collect()
}

fn ours(quake: impl Into<DVec3>) -> DVec3 {
    quake.into() * DVec3::new(1.0, -1.0, 1.0) / 20.0
}

fn to_quake(point: DVec3) -> DVec3 {
    point * DVec3::new(20.0, -20.0, 20.0)
}
