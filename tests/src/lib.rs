//! Helpers for tests that drive the built programs, and real windows under Xvfb.

mod desktop;
mod mishaps;

use std::path::{Path, PathBuf};

use image::RgbImage;

pub use desktop::{Desktop, Running, wait_until};
pub use mishaps::{Disk, Footprint, is_again, quick_or_long, this_test_again};

/// A program of this workspace, which `cargo build --workspace` must have built.
pub fn program(name: &str) -> PathBuf {
    let test = std::env::current_exe().expect("a test has a path");
    let program = test.ancestors().nth(2).expect("tests lie in target/PROFILE/deps").join(name);
    assert!(program.exists(), "{} is missing: run cargo build --workspace first", program.display());
    program
}

pub fn read_image(file: &Path) -> RgbImage {
    image::open(file).unwrap_or_else(|error| panic!("{}: {error}", file.display())).into_rgb8()
}

/// The share of pixels that differ by more than 3 on some channel. Pictures count as the same up to 0.001.
pub fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let differing =
        a.pixels().zip(b.pixels()).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 3));
    differing.count() as f64 / a.pixels().len() as f64
}
