use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use image::{Rgba, RgbaImage};
use walkdir::WalkDir;

fn game_data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../game_data")
}

fn open(path: impl AsRef<Path>) -> RgbaImage {
    image::open(game_data().join(path)).unwrap().into_rgba8()
}

/// The mean difference between two lines of pixels, per channel.
fn step(length: u32, pair: impl Fn(u32) -> [Rgba<u8>; 2]) -> f64 {
    let differences = (0..length).map(pair).flat_map(|[a, b]| (0..3).map(move |c| f64::from(a[c].abs_diff(b[c]))));
    differences.sum::<f64>() / f64::from(3 * length)
}

#[test]
fn running_it_again_changes_no_byte() {
    let root = tempfile::tempdir().unwrap();
    assert!(Command::new(env!("CARGO_BIN_EXE_ozone-art")).arg(root.path()).status().unwrap().success());
    let files: Vec<_> = WalkDir::new(&root).into_iter().flatten().filter(|e| e.file_type().is_file()).collect();
    assert_eq!(files.len(), 96);
    assert!(files.iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() < 3 << 20);
    for file in files {
        let name = file.path().strip_prefix(&root).unwrap();
        let is_same = fs::read(file.path()).unwrap() == fs::read(game_data().join(name)).unwrap();
        assert!(is_same, "{} differs: run `cargo run -p ozone-art game_data`", name.display());
    }
}

#[test]
fn a_root_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_ozone-art")).arg(file.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot write {}", file.path().display())));
}

#[test]
fn ground_textures_have_no_seam() {
    for name in ["grass", "dirt", "rock", "sand", "water", "cobbles", "plaster"] {
        let image = open(format!("Tex/Base/{name}.png"));
        for image in [image::imageops::rotate90(&image), image] {
            let after = |x: u32| step(64, |y| [image[(x, y)], image[((x + 1) % 64, y)]]);
            assert!(after(63) <= 1.2 * (0..63).map(after).fold(0.0, f64::max), "{name}");
        }
    }
}

#[test]
fn the_shown_parts_of_the_sky_join() {
    let (side, cap) = (open("Tex/Sky/evening_side.png"), open("Tex/Sky/evening_cap.png"));
    let (first, shown) = (side.width() * 15 / 100, side.width() * 70 / 100);
    let last = first + shown - 1;
    assert!(step(shown, |i| [side[(first, first + i)], side[(last, first + i)]]) < 2.0);
    for edge in [first, last] {
        assert!(step(shown, |i| [side[(first + i, first)], cap[(first + i, edge)]]) < 2.0);
        assert!(step(shown, |i| [side[(first + i, first)], cap[(edge, last - i)]]) < 2.0);
    }
}
