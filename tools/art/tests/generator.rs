use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use image::{Rgba, RgbaImage};
use vorbis_rs::VorbisDecoder;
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
    let art =
        ["Models", "Music", "Sounds", "Tex"].into_iter().flat_map(|folder| WalkDir::new(game_data().join(folder)));
    assert_eq!(files.len(), art.flatten().filter(|e| e.file_type().is_file()).count(), "a bundled file has no recipe");
    assert!(files.iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() < 13_000_000);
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
fn tiling_textures_have_no_seam() {
    let pictures = ["banner", "crate", "door", "furnace", "lamp", "light", "pad", "screen", "window"];
    let folders = ["Base", "Highland", "Foundry", "Spire"].map(|folder| game_data().join("Tex").join(folder));
    let mut paths: Vec<_> = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|file| file.path()).collect();
    paths.retain(|path| !pictures.iter().any(|picture| path.file_stem().unwrap() == *picture));
    assert!(paths.len() >= 40);
    for path in paths {
        let image = open(&path);
        for image in [image::imageops::rotate90(&image), image] {
            let side = image.width();
            let after = |x: u32| step(side, |y| [image[(x, y)], image[((x + 1) % side, y)]]);
            assert!(after(side - 1) <= 1.4 * (0..side - 1).map(after).fold(0.0, f64::max), "{}", path.display());
        }
    }
}

#[test]
fn the_shown_parts_of_each_sky_join() {
    for name in ["evening", "highland", "ember", "night"] {
        let [side, cap] = ["side", "cap"].map(|face| open(format!("Tex/Sky/{name}_{face}.png")));
        let first = side.width() * 15 / 100;
        let shown = side.width() * 70 / 100;
        let last = first + shown - 1;
        assert!(step(shown, |i| [side[(first, first + i)], side[(last, first + i)]]) < 3.0, "{name}");
        // Seen from inside, a side's top runs against the cap's edge on +Y and -X, and with it on the other two.
        let edges = |i| [(last - i, last), (first, last - i), (first + i, first), (last, first + i)];
        for edge in 0..4 {
            assert!(step(shown, |i| [side[(first + i, first)], cap[edges(i)[edge]]]) < 3.0, "{name}");
        }
    }
}

#[test]
fn loops_join_without_a_click_or_a_gap_and_do_not_clip() {
    let files =
        ["Music", "Sounds/Ambient"].into_iter().flat_map(|folder| fs::read_dir(game_data().join(folder)).unwrap());
    let paths: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "ogg").collect();
    assert!(paths.len() >= 14);
    for path in paths {
        let mut decoder = VorbisDecoder::<fs::File>::new(fs::File::open(&path).unwrap()).unwrap();
        let mut left = Vec::new();
        while let Some(block) = decoder.decode_audio_block().unwrap() {
            left.extend_from_slice(block.samples()[0]);
        }
        let steepest = left.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
        assert!((left[0] - left[left.len() - 1]).abs() < 0.6 * steepest, "{} clicks", path.display());
        let level =
            |samples: &[f32]| (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt();
        let around_the_join = [&left[left.len() - 8000..], &left[..8000]].concat();
        assert!(level(&around_the_join) > 0.1 * level(&left), "{} has a gap", path.display());
        assert!(level(&left) > 0.02 && left.iter().all(|sample| sample.abs() < 1.0), "{}", path.display());
    }
}
