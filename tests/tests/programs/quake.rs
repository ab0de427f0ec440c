//! A Quake map in each program.

use std::fs;

use ozone_tests::{difference, read_image};
use tempfile::TempDir;

use crate::{maps, printed, refusal, run};

fn folder_with_map() -> TempDir {
    let folder = TempDir::new().unwrap();
    let wall = maps::cuboid([100, -200, 0], [120, 200, 99], "wide");
    let light = maps::entity("light", &[("origin", "40 0 60")], "");
    maps::write_map(folder.path(), maps::level(&wall) + &light + &maps::entity("air_bubbles", &[], ""));
    folder
}

#[test]
fn a_converted_folder_looks_as_its_map_does_and_needs_no_wad() {
    let folder = folder_with_map();
    let shot = |world: &str| {
        let arguments = ["--world", world, "--headless", "--period", "--shot-res", "64x36", "--shot", "view.png"];
        printed(run(folder.path(), "ozone", arguments));
        read_image(&folder.path().join("view.png"))
    };
    let from_map = shot("e1.map");
    let report = printed(run(folder.path(), "ozone-convert", ["e1.map", "E1"]));
    assert!(report.contains("2 read, 2 kept") && report.contains("air_bubbles"), "{report}");
    fs::remove_file(folder.path().join("art.wad")).unwrap();
    assert_eq!(difference(&from_map, &shot("E1")), 0.0);
    assert!(difference(&from_map, &shot("e1.map")) > 0.1);
}

#[test]
fn converting_replaces_only_a_world_and_its_images() {
    let folder = folder_with_map();
    let convert = |output: &str| run(folder.path(), "ozone-convert", ["e1.map", output]);
    printed(convert("again.ozone"));
    printed(convert("again.ozone"));
    for (output, other) in [("notes.ozone", "notes.ozone"), ("out", "out/Tex/e1/wide.png")] {
        let file = maps::write(folder.path(), other, "# Shopping\nmilk\n");
        assert!(refusal(convert(output)).contains("left as it is"));
        assert_eq!(fs::read_to_string(file).unwrap(), "# Shopping\nmilk\n");
    }
    assert!(!folder.path().join("out/World.ozone").exists());
    refusal(convert("art.wad"));
}

#[test]
fn each_program_names_the_line_of_a_broken_map() {
    let folder = TempDir::new().unwrap();
    maps::write_map(folder.path(), maps::level("").replacen("-20", "x", 1));
    for line in ["ozone --headless --shot a.png --world e1.map", "ozone-convert e1.map out"] {
        let (program, arguments) = line.split_once(' ').unwrap();
        assert!(
            refusal(run(folder.path(), program, arguments.split(' '))).contains("e1.map: line 5: expected a number")
        );
    }
    let output = run(folder.path(), "worldcheck", ["e1.map"]);
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stdout).contains("e1.map:5"));
}
