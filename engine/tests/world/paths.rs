use std::sync::Arc;

use image::RgbaImage;
use ozone_engine::world::WorldSource;

use crate::{
    problems,
    site::{Site, mark},
};

#[test]
fn paths_resolve_however_they_are_spelt() {
    let site = Site::new();
    site.image("Tex/Wall.png", 1)
        .image("Worlds/Home/Tex/Own.png", 2)
        .image("Both.png", 3)
        .image("Worlds/Home/Both.png", 4);
    let world = site.open("");
    for (written, expected) in [
        ("GameData/Tex/Wall.png", 1),
        ("./GameData/Tex/Wall.png", 1),
        ("game_data//Tex/./Wall.png", 1),
        ("gamedata\\TEX\\wall.PNG", 1),
        ("Tex/Wall.png", 1),
        ("../../Tex/Wall.png", 1),
        ("C:\\Users\\someone\\GameData\\Tex\\Wall.png", 1),
        ("/home/someone/gamedata/project/GameData/Tex/Wall.png", 1),
        (site.path("Tex/Wall.png").to_str().unwrap(), 1),
        ("Tex/Own.png", 2),
        ("GameData/Both.png", 3),
        ("Both.png", 4),
    ] {
        assert_eq!(mark(Some(&world.assets().image(written).asset)), Some(expected), "{written}");
    }
    assert!(Arc::ptr_eq(&world.assets().image("Tex/Wall.png").asset, &world.assets().image("tex/wall.png").asset));
    assert_eq!(
        ["Tex/Wall.png", "tex/Wall.png"].map(|path| world.assets().find(path).unwrap().is_miscased),
        [false, true]
    );
}

#[test]
fn the_root_beats_the_bundled_files_which_fill_its_gaps() {
    let site = Site::new();
    let world = site.image("Tex/Base/stone.png", 1).open("");
    let is_bundled =
        |name: &str| world.assets().find(&format!("GameData/Tex/Base/{name}")).unwrap().location.is_bundled;
    assert_eq!(["stone.png", "brick.png"].map(is_bundled), [false, true]);
}

#[test]
fn a_world_outside_any_data_folder_has_its_own_folder_as_root() {
    let site = Site::new();
    site.image("../Loose/Tex/a.png", 1)
        .image("../Loose/oztex/tileset/a.png", 2)
        .write("../Loose/Map.ozone", "")
        .write("a", "");
    let world = WorldSource::File(site.path("../Loose/Map.ozone")).open().unwrap();
    assert!(["Tex/a.png", "GameData/Tex/a.png"].iter().all(|path| world.assets().find(path).is_some()));
    assert_eq!(world.assets().tileset().len(), 1);
}

#[test]
#[cfg(unix)]
fn nothing_outside_the_root_is_opened() {
    let site = Site::new();
    site.image("inside.png", 1).image("../Outside/a.png", 2);
    for (target, link) in
        [("../Outside/a.png", "out.png"), ("../Outside", "Out"), ("inside.png", "in.png"), (".", "Loop")]
    {
        std::os::unix::fs::symlink(site.path(target), site.path(link)).unwrap();
    }
    let world = site.open("");
    let absolute = site.path("../Outside/a.png").canonicalize().unwrap();
    for written in
        ["../../../Outside/a.png", "GameData/../Outside/a.png", "out.png", "Out/a.png", absolute.to_str().unwrap()]
    {
        assert!(world.assets().image(written).is_placeholder(), "{written}");
    }
    assert!(!world.assets().image("Loop/in.png").is_placeholder());
}

#[test]
#[cfg(unix)]
fn links_that_loop_do_not_multiply_the_files() {
    let site = Site::new();
    site.write("a.txt", "");
    std::os::unix::fs::symlink(site.path(""), site.path("Loop")).unwrap();
    let files = site.open("").assets().root().all_files(|_| true);
    assert_eq!(files.iter().filter(|file| file.name() == "a.txt").count(), 1);
}

#[test]
fn missing_or_broken_art_is_named_once_and_gets_a_placeholder() {
    let site = Site::new();
    site.write("cut.png", b"\x89PNG\r\n\x1a\n")
        .picture("wide.png", &RgbaImage::new(8193, 1))
        .picture("ok.png", &RgbaImage::new(8192, 1));
    let world =
        site.open(&["gone", "gone", "cut", "wide", "ok"].map(|name| format!("box 0 0 0 tex={name}.png\n")).concat());
    let problems = problems(&world);
    assert_eq!(problems.len(), 3);
    assert_eq!(problems[0], "`gone.png` is not in the data root");
    assert!(problems[1].starts_with("`cut.png` cannot be read: "));
    assert_eq!(problems[2], "`wide.png` cannot be read: the limit for an image is 8192 pixels a side");
    assert!(world.brushes().all(|brush| world.material(&brush.whole().faces()[0]).image.is_some()));
}

#[test]
fn a_game_may_have_the_name_of_a_rule_set() {
    let site = Site::new();
    site.write("Campaign/game.ozls", "entity \"ozone\" : game {\n    stats { start_sector = the_tower }\n}\n");
    let world = site.open("levelinfo rules=ozone\n");
    assert_eq!(world.problems(), []);
    assert!(world.assets().scripts().get("ozone").is_some());
}
