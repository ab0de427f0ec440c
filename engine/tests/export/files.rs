//! What an export may replace, and that no world makes one panic.

use std::fs;

use ozone_engine::{export::ExportFormat, quake, world::World};
use tempfile::TempDir;

use crate::{
    ROOM,
    inputs::{EVERY_STATEMENT, mutated, pick, seeds},
    maps, open,
};

#[test]
fn an_export_replaces_its_own_files_and_no_others() {
    let (folder, world) = (TempDir::new().unwrap(), World::from_text(ROOM).unwrap());
    let export = |name: &str| ExportFormat::of_path(name.as_ref()).unwrap().write(&world, &folder.path().join(name));
    for name in ["a.map", "a.map", "a.GLB", "a.GLB"] {
        export(name).unwrap();
    }
    let collection = maps::wad(&maps::ART, None);
    for (name, other, bytes) in [
        ("b.map", "b.map", &b"{\n\"version\": 3}"[..]),
        ("c.glb", "c.glb", b"notes"),
        ("art.map", "art.wad", &collection),
    ] {
        let file = maps::write(folder.path(), other, bytes);
        let error = export(name).unwrap_err().to_string();
        assert!(error.contains(other) && error.contains("left as it is"), "{error}");
        assert_eq!(fs::read(file).unwrap(), bytes);
    }
    assert!(!folder.path().join("art.map").exists() && !folder.path().join("b.wad").exists());
}

#[test]
fn an_export_never_replaces_what_its_world_is_made_of() {
    let folder = TempDir::new().unwrap();
    let map = maps::write_map(folder.path(), maps::level(""));
    assert!(ExportFormat::Map.write(&open(&map), &map).is_err());
    assert_eq!(fs::read_to_string(&map).unwrap(), maps::level(""));

    let model = folder.path().join("room.glb");
    ExportFormat::Glb.write(&World::from_text(ROOM).unwrap(), &model).unwrap();
    let world = open(&maps::write(folder.path(), "a.ozone", "Mesh.Static room.glb 0 0 0 0\n"));
    assert!(ExportFormat::Glb.write(&world, &model).unwrap_err().to_string().contains("uses this model"));
}

#[test]
fn odd_worlds_give_files_that_can_be_read() {
    let folder = TempDir::new().unwrap();
    for mut random in seeds(30) {
        let line = |_| {
            let statement = pick(&mut random, &EVERY_STATEMENT);
            mutated(&mut random, statement) + "\n"
        };
        let text: String = (0..12).map(line).collect();
        let world = World::from_text(&text).unwrap();
        let [map, glb] = ["a.map", "a.glb"].map(|name| folder.path().join(name));
        ExportFormat::Map.write(&world, &map).expect(&text);
        ExportFormat::Glb.write(&world, &glb).expect(&text);
        assert!(quake::import(&map).is_ok(), "{text}");
        assert_eq!(
            gltf::Gltf::from_slice(&fs::read(glb).unwrap()).err().map(|error| error.to_string()),
            None,
            "{text}"
        );
    }
}
