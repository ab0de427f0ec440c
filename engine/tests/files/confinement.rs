//! Nothing that a stranger's file names is opened outside the data root.

use std::{
    fs::{self, File, FileTimes},
    os::unix::fs::symlink,
    path::PathBuf,
    time::SystemTime,
};

use base64::prelude::*;
use ozone_engine::{
    sim::Campaign,
    world::{World, WorldSource},
};
use serde_json::json;

use crate::{
    FLOOR, assert_says, findings, scripted,
    site::{Site, mark},
    stand,
};

const TRIANGLE: &str = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";
const OUTSIDE: [&str; 8] = ["a.png", "a.obj", "a.mtl", "a.bin", "a.ozls", "PawnDefs/a.cfg", "World.ozone", "notes.txt"];

/// A data root with a folder of good files beside it, and links that lead there.
struct Neighbours(Site);

impl Neighbours {
    fn new() -> Self {
        let site = Site::new();
        site.image("../Outside/a.png", 9)
            .write("../Outside/a.obj", TRIANGLE)
            .write("../Outside/a.mtl", "newmtl a\nKd 0 0 0")
            .write("../Outside/a.bin", corners())
            .write("../Outside/a.ozls", "entity secret : trigger { }")
            .write("../Outside/PawnDefs/a.cfg", "name=secret")
            .write("../Outside/World.ozone", FLOOR)
            .write("../Outside/notes.txt", "secret")
            .write("Worlds/Home/World.ozone", "");
        let neighbours = Self(site);
        for file in OUTSIDE {
            neighbours.link(file, &format!("Worlds/Links/{file}"));
            let file = File::open(neighbours.outside(file)).unwrap();
            file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH)).unwrap();
        }
        neighbours.link("", "Worlds/Out");
        neighbours
    }

    fn outside(&self, file: &str) -> PathBuf {
        self.0.path("../Outside").canonicalize().unwrap().join(file)
    }

    fn link(&self, target: &str, from_root: &str) {
        fs::create_dir_all(self.0.path(from_root).parent().unwrap()).unwrap();
        symlink(self.outside(target), self.0.path(from_root)).unwrap();
    }

    /// Every way to name the folder outside, from `Worlds/Home` or from `Worlds`.
    fn ways_out(&self) -> Vec<String> {
        let (absolute, root) = (self.outside("").display().to_string(), self.0.path("").display().to_string());
        let relative = [
            "../../../Outside/",
            "../../Outside/",
            "..\\..\\..\\Outside\\",
            "GameData/../Outside/",
            "/GameData/../Outside/",
            "C:\\GameData\\..\\Outside\\",
            "%2E%2E/%2E%2E/%2E%2E/Outside/",
            "Out/",
            "../Out/",
            "../Out/../Outside/",
            "Links/",
            "../Links/",
        ];
        let absolute = [
            format!("file://{absolute}"),
            format!("{}{absolute}", "../".repeat(20)),
            format!("{root}../Outside/"),
            absolute,
        ];
        relative.map(String::from).into_iter().chain(absolute).collect()
    }
}

/// Where the file system keeps times of access, they tell of any reading, whatever became of the bytes.
impl Drop for Neighbours {
    fn drop(&mut self) {
        for file in OUTSIDE.into_iter().filter(|_| !std::thread::panicking()) {
            assert_eq!(self.outside(file).metadata().unwrap().accessed().unwrap(), SystemTime::UNIX_EPOCH, "{file}");
        }
    }
}

fn corners() -> Vec<u8> {
    [0.0_f32, 0., 0., 0., 0., 1., 1., 0., 0.].map(f32::to_le_bytes).concat()
}

fn gltf(buffer: &str, image: &str) -> String {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": buffer}],
    })
    .to_string()
}

/// For each kind of path, whether a file in this folder was loaded through it.
fn loaded_from(site: &Site, folder: &str) -> [bool; 6] {
    let embedded = format!("data:;base64,{}", BASE64_STANDARD.encode(corners()));
    let world = site
        .write("Worlds/Home/library.obj", format!("mtllib {folder}a.mtl\nusemtl a\n{TRIANGLE}"))
        .write("Worlds/Home/map.obj", format!("mtllib map.mtl\nusemtl a\n{TRIANGLE}"))
        .write("Worlds/Home/map.mtl", format!("newmtl a\nmap_Kd {folder}a.png"))
        .write("Worlds/Home/buffer.gltf", gltf(&format!("{folder}a.bin"), ""))
        .write("Worlds/Home/image.gltf", gltf(&embedded, &format!("{folder}a.png")))
        .open(&format!(
            "{FLOOR}box 0 0 9 tex=\"{folder}a.png\"\nskybox \"{folder}a.png\"\nMesh.Static \"{folder}a.obj\" 0 0 0 0\n\
             door \"{folder}a.obj\" 9 0 0 0\nheightmap \"{folder}a.png\" \"{folder}a.png\" 0 0 -9 1 9 1\n"
        ));
    _ = (findings(&world), stand(&world, 2));
    let assets = world.assets();
    let has_image = |model: &str| mark(assets.model(model).asset.parts()[0].image.as_ref()) == Some(9);
    [
        !assets.image(&format!("{folder}a.png")).is_placeholder(),
        !assets.model(&format!("{folder}a.obj")).is_placeholder(),
        assets.model("library.obj").asset.parts()[0].tint.x == 0.0,
        has_image("map.obj"),
        !assets.model("buffer.gltf").is_placeholder(),
        has_image("image.gltf"),
    ]
}

#[test]
fn no_path_in_a_world_or_a_model_leads_out() {
    let neighbours = Neighbours::new();
    let site = &neighbours.0;
    for way in neighbours.ways_out() {
        assert_eq!(loaded_from(site, &way), [false; 6], "{way}");
    }
    site.image("In/a.png", 9)
        .write("In/a.obj", TRIANGLE)
        .write("In/a.mtl", "newmtl a\nKd 0 0 0")
        .write("In/a.bin", corners());
    symlink(site.path("In"), site.path("Link")).unwrap();
    assert_eq!(["../../In/", "GameData/Link/"].map(|way| loaded_from(site, way)), [[true; 6]; 2]);
}

#[test]
fn no_file_that_is_loaded_unasked_comes_from_outside() {
    let neighbours = Neighbours::new();
    for (target, link) in [
        ("a.ozls", "Worlds/Home/a.ozls"),
        ("PawnDefs", "PawnDefs"),
        ("PawnDefs/a.cfg", "Pawn/PawnDefs/a.cfg"),
        ("a.png", "Worlds/Home/oztex/tileset/a.png"),
        ("a.png", "Worlds/Home/Models/Skybox.png"),
    ] {
        neighbours.link(target, link);
    }
    let world = neighbours.0.open(FLOOR);
    let (scripts, found) = (world.assets().scripts(), findings(&world));
    assert!(
        scripts.get("secret").is_none() && scripts.pawn_file("secret").is_none() && world.assets().tileset().is_empty()
    );
    assert_says(&found, "a.ozls:1:1: error: the file cannot be read: it is a link that leads out of the data root");
}

#[test]
fn no_portal_script_or_campaign_leads_out() {
    let neighbours = Neighbours::new();
    let site = &neighbours.0;
    let stays = |world: &World| stand(world, 3).1.iter().any(|text| text.contains("that world is missing"));
    site.write("Worlds/Away/World.ozone", FLOOR);
    for (way, is_outside) in neighbours.ways_out().into_iter().map(|way| (way, true)).chain([("Away".into(), false)]) {
        assert_eq!(stays(&site.open(&format!("{FLOOR}portal \"{way}\" -2 -2 0 2 2 4"))), is_outside, "{way}");
        let body = format!("set_skybox \"{way}a.png\"\nplay_sound \"{way}a.png\"\nchange_world \"{way}\"");
        site.write("c.ozls", "entity c : campaign { stats { sectors = s } }")
            .write("s.ozls", "entity s : sector { stats { missions = m } }")
            .write("m.ozls", format!("entity m : mission {{ stats {{ world = \"{way}\" }} }}"));
        let world = scripted(site, "on_enter", &body, "");
        assert_eq!(stays(&world), is_outside, "{way}");
        let first_mission = Campaign::of(world.assets()).map(|campaign| campaign.levels[0].mission.clone());
        assert_eq!(first_mission.as_deref() != Some("m"), is_outside, "{way}");
        // The client reads sounds like this.
        let sound = world.assets().find(&format!("{way}a.png"));
        assert!(sound.is_none_or(|found| world.assets().root().read(&found.location).is_err()));
        findings(&world);
    }
}

#[test]
fn a_save_or_a_recording_opens_nothing_but_a_world() {
    let neighbours = Neighbours::new();
    let site = &neighbours.0;
    neighbours.link("notes.txt", "Worlds/Disguised/World.ozone");
    let open = |written: &str| WorldSource::remembered(written, Some(&site.path(""))).and_then(|source| source.open());
    let [disguised, linked, notes] =
        [site.path("Worlds/Disguised"), site.path("Worlds/Links/notes.txt"), neighbours.outside("notes.txt")];
    for written in [&notes, &linked] {
        assert_says(&[open(written.to_str().unwrap()).err().unwrap().to_string()], "opens only a .ozone file");
    }
    for written in ["Disguised", disguised.to_str().unwrap(), disguised.join("World.ozone").to_str().unwrap()] {
        assert_says(&[open(written).err().unwrap().to_string()], "a link to something that is not a .ozone file");
    }
    let own = site.path("Worlds/Home/World.ozone");
    for written in
        [own.to_str().unwrap(), "home", "D:\\Mine\\GameData\\Worlds\\Home\\World.ozone", "/gone/Home/World.ozone"]
    {
        assert_eq!(**open(written).unwrap().file(), *own, "{written}");
    }
}

#[test]
fn a_search_for_worlds_goes_no_further_than_a_link() {
    let site = Site::new();
    site.write("Worlds/A/World.ozone", "").write("../Mine/World.ozone", "").write("../Deep/Down/World.ozone", "");
    for (target, link) in [("../Mine", "Worlds/B"), ("../Deep", "Worlds/C"), ("", "Worlds/Loop"), ("gone", "Worlds/D")]
    {
        symlink(site.path(target), site.path(link)).unwrap();
    }
    let expected = ["A", "B"].map(|name| site.path(&format!("Worlds/{name}/World.ozone")));
    assert_eq!(WorldSource::files_under(&site.path("")).unwrap(), expected);
}
