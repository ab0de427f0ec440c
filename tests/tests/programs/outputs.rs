//! No output replaces a file of another kind, and each replaces its own.

use std::fs;

use ozone_engine::output::{OutputFile, OutputKind};
use tempfile::TempDir;

use super::{printed, refusal, run};

const WORLD: &str = "add box 0 0 -1 8 2 8 tex=floor.png\nplayerstart 0 0 0\n";
const TABLE: &str = "# Ozone\nframe,ms\n1,5\n";
const RECORDING: &str = "ozone-recording 1\nworld World.ozone\nwalk 1,0,0,0,0,0\nend\n";

/// Command lines, in which `OUT` stands for the output.
const WRITERS: [&str; 7] = [
    "ozone --world World.ozone --headless --period --shot-res 16x16 --shot OUT",
    "ozone --world World.ozone --headless --period --bench 1 --bench-warmup 0 --bench-res 16x16 --bench-csv OUT",
    "ozone --world World.ozone --headless --period --bench 2 --bench-warmup 0 --bench-res 16x16 --stats-file OUT",
    "ozone-editor World.ozone --headless --period --bench-views 0 --shot OUT",
    "ozone-editor World.ozone --headless --period --bench-views 0 --bench 1 --bench-warmup 0 --bench-csv OUT",
    "ozone-perf report frames.csv --html OUT",
    "ozone-art art --only Tex/Base/stone --sheet OUT",
];

fn folder_of_inputs() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("World.ozone", WORLD), ("frames.csv", TABLE), ("run.rec", RECORDING)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    image::RgbImage::new(2, 2).save(folder.path().join("floor.png")).unwrap();
    folder
}

fn run_line(folder: &TempDir, line: &str) -> std::process::Output {
    let (program, arguments) = line.split_once(' ').unwrap();
    run(folder.path(), program, arguments.split(' '))
}

#[track_caller]
fn assert_spares(folder: &TempDir, line: &str, name: &str) {
    let before = fs::read(folder.path().join(name)).unwrap();
    let message = refusal(run_line(folder, &line.replace("OUT", name)));
    assert!(message.contains(name) && message.contains("left as it is"), "{line}: {message}");
    assert_eq!(fs::read(folder.path().join(name)).unwrap(), before, "{line}");
}

#[test]
fn no_option_replaces_a_world_whatever_it_is_called() {
    let folder = folder_of_inputs();
    fs::write(folder.path().join("world.png"), WORLD).unwrap();
    for line in WRITERS.into_iter().chain(["ozone --record OUT", "ozone --config OUT", "ozone-editor --config OUT"]) {
        assert_spares(&folder, line, "World.ozone");
        assert_spares(&folder, line, "world.png");
    }
    assert!(!folder.path().join("art").exists() && !folder.path().join("ozone.log").exists());
}

#[test]
fn no_output_replaces_an_input_of_its_own_run() {
    let folder = folder_of_inputs();
    assert_spares(&folder, "ozone --headless --replay run.rec --stats-file OUT", "run.rec");
    assert_spares(&folder, "ozone-perf report frames.csv --html OUT", "frames.csv");
    for line in WRITERS.iter().filter(|line| line.ends_with("--shot OUT")) {
        assert_spares(&folder, line, "floor.png");
    }
}

#[test]
fn one_file_in_the_way_stops_all_of_a_set() {
    let folder = folder_of_inputs();
    fs::create_dir_all(folder.path().join("art/Models")).unwrap();
    for name in ["view_2.png", "art/Models/pine.obj"] {
        fs::write(folder.path().join(name), WORLD).unwrap();
    }
    assert_spares(&folder, "ozone --headless --shot view.png --shot-cam 0,0,0,0 --shot-cam 0,0,0,90", "view_2.png");
    assert_spares(&folder, "ozone-art art --only Models/pine", "art/Models/pine.obj");
    assert!(!folder.path().join("view_1.png").exists() && !folder.path().join("art/Models/pine.mtl").exists());
}

#[test]
fn a_rerun_replaces_an_empty_file_and_then_its_own_output() {
    let folder = folder_of_inputs();
    let output = folder.path().join("out");
    for line in WRITERS {
        fs::write(&output, "").unwrap();
        for _ in 0..2 {
            printed(run_line(&folder, &line.replace("OUT", "out")));
            assert!(output.metadata().unwrap().len() > 0, "{line}");
        }
    }
}

#[test]
fn each_kind_accepts_its_own_samples_and_no_other() {
    use OutputKind::*;
    let bundled = |path: &str| fs::read(format!("{}/../game_data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let samples: [(Option<OutputKind>, Vec<u8>); 15] = [
        (Some(Png), bundled("Tex/Base/stone.png")),
        (Some(Obj), bundled("Models/pine.obj")),
        (Some(Mtl), bundled("Models/pine.mtl")),
        (Some(Ogg), bundled("Sounds/Ambient/hum.ogg")),
        (Some(Wav), b"RIFF\0\0\0\0WAVEfmt ".into()),
        (Some(Glb), b"glTF\x02\0\0\0".into()),
        (Some(FrameTable), TABLE.into()),
        (Some(FrameTable), "\u{feff}\"# view=1,2\";\r\nFrame;ms\r\n1;5,0\r\n".into()),
        (Some(Recording), RECORDING.into()),
        (Some(StatsLine), "FPS: 60.0 | Position: 0.0,0.0,2.0\n".into()),
        (Some(Html), "<!DOCTYPE html><html></html>".into()),
        (Some(Settings), "; mine\n[Video]\nwidth=640\n".into()),
        (None, "name,price\nnails,5\n".into()),
        (None, "# frame,ms\n# A world that is all comments so far.\n".into()),
        (None, "[1, 2]".into()),
    ];
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    for (own_kind, bytes) in &samples {
        fs::write(&path, bytes).unwrap();
        for kind in samples.iter().filter_map(|(kind, _)| *kind) {
            assert_eq!(kind.check(&path).is_ok(), Some(kind) == *own_kind, "{kind:?} over {own_kind:?}");
        }
    }
}

#[test]
fn a_file_that_arrives_during_the_run_is_spared() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("run.rec");
    let pending = OutputFile::create(&path, OutputKind::Recording).unwrap();
    fs::write(&path, WORLD).unwrap();
    assert!(pending.finish(RECORDING.as_bytes()).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), WORLD);
}
