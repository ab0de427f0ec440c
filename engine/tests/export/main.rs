//! Writing worlds as Quake maps and as glTF.

mod entities;
mod files;
mod glb;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod map_reader;
#[path = "../quake/maps.rs"]
mod maps;
#[path = "../world/oracle.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod oracle;
mod solids;
mod textures;
#[path = "../quake/wired_maps.rs"]
mod wired_maps;
mod wiring;

use std::{
    fs,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use glam::DVec3;
use ozone_engine::{
    export::{ExportFormat, ExportNote, ExportSummary},
    world::{World, WorldSource},
};
use tempfile::TempDir;

use map_reader::ReadEntity;

/// A closed room, with its floor at 0 and 8 each way from the origin.
const ROOM: &str = "add box 0 0 4 18 10 18 uv=world tex=GameData/Tex/Base/stone.png\n\
                    sub box 0 0 4 16 8 16 uv=world tex=GameData/Tex/Base/brick.png\n";

struct WrittenMap {
    folder: TempDir,
    summary: ExportSummary,
    entities: Vec<ReadEntity>,
}

impl WrittenMap {
    fn of(world: &World) -> Self {
        Self::in_folder(world, TempDir::new().unwrap())
    }

    fn in_folder(world: &World, folder: TempDir) -> Self {
        let summary = ExportFormat::Map.write(world, &folder.path().join("out.map")).unwrap();
        Self { entities: map_reader::read(&fs::read_to_string(&summary.files[0]).unwrap()), folder, summary }
    }

    fn of_text(text: &str) -> Self {
        Self::of(&World::from_text(text).unwrap())
    }

    /// From a map, with the tests' WAD and palette, through a world.
    fn of_map(text: &str) -> (World, Self) {
        let folder = TempDir::new().unwrap();
        let world = open(&maps::write_map(folder.path(), text));
        let written = Self::in_folder(&world, folder);
        (world, written)
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("out.map")
    }

    fn all(&self, class: &str) -> Vec<&ReadEntity> {
        self.entities.iter().filter(|entity| entity.key("classname") == class).collect()
    }

    #[track_caller]
    fn one(&self, class: &str) -> &ReadEntity {
        let [entity] = self.all(class)[..] else { panic!("there are {} of {class}", self.all(class).len()) };
        entity
    }
}

fn notes(summary: &ExportSummary, note: ExportNote) -> Vec<&str> {
    summary.notes.get(&note).into_iter().flatten().map(|(subject, _)| subject.as_str()).collect()
}

fn open(path: &Path) -> World {
    WorldSource::find(path, None).unwrap().open().unwrap()
}

fn to_quake(point: DVec3) -> DVec3 {
    point * DVec3::new(20.0, -20.0, 20.0)
}

fn point_within(random: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (2.0 * random.f64() - 1.0) * reach))
}
