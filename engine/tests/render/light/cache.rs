//! The picture depends on the world alone: not on the threads, and not on what the cache holds.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use image::RgbImage;
use ozone_engine::{lighting::LightCache, render::Renderer, world::World};
use tempfile::TempDir;

use crate::{CLEAR_AIR, Studio, camera};

const ROOMY: u64 = 1 << 30;

/// Several regions, with a layer of every kind.
fn yard(more: &str) -> World {
    let mut text = format!("{CLEAR_AIR}light directional 1 2 3 255 240 200 0.4\n");
    for (x, y) in [(0, 0), (0, 64), (64, 0), (64, 64)] {
        text += &format!(
            "add box {x} {y} -0.5 40 1 40\nadd box {x} {y} 2 9 4 1 30 move=0,0,4\nadd box {y} {x} 7 3 1 3 flags=2048
             light point {x} {} 5 255 200 100 2 30 effect=2\nMesh.Static GameData/Models/pine.obj {} {y} 0 0 1\n",
            y + 6,
            x + 9
        );
    }
    World::from_text(&(text + more)).unwrap()
}

fn picture(studio: &mut Studio, world: &World, cache: Option<(&Path, u64)>) -> RgbImage {
    let cache = cache.map(|(folder, most_bytes)| LightCache::new(folder.to_owned(), most_bytes));
    studio.renderer = Renderer::new(studio.headless.gpu()).unwrap();
    studio.renderer.set_light_cache(cache);
    studio.light_picture(world, camera("32,32,90,0,-90"))
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn the_pixels_are_the_same_with_any_number_of_threads() {
    let [one, two, five] = [1, 2, 5].map(|count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        pool.install(|| picture(&mut Studio::new(160, 160), &yard(""), None))
    });
    assert!(one == two && one == five && one.pixels().any(|pixel| pixel[0] > 100));
}

#[test]
fn the_pixels_are_the_same_with_a_cold_a_warm_or_a_damaged_cache() {
    let (folder, world, mut studio) = (TempDir::new().unwrap(), yard(""), Studio::new(96, 96));
    let (folder, plain) = (folder.path(), picture(&mut studio, &world, None));
    assert!(picture(&mut studio, &world, Some((folder, ROOMY))) == plain, "cold");
    let written = files(folder);
    assert!(written.len() >= 4);
    // With no room, anything that was computed would push the rest out.
    assert!(picture(&mut studio, &yard("# the same"), Some((folder, 0))) == plain && files(folder) == written, "warm");

    let first = written.values().next().unwrap();
    for (at, (path, bytes)) in written.iter().enumerate() {
        let mut damaged = bytes.clone();
        match at % 4 {
            0 => damaged[bytes.len() / 2] ^= 0x40,
            1 => damaged.clone_from(first),
            2 => damaged.truncate(bytes.len() - 12),
            _ => damaged.clear(),
        }
        fs::write(path, damaged).unwrap();
    }
    assert!(picture(&mut studio, &world, Some((folder, ROOMY))) == plain && files(folder) == written, "damaged");
    let under_a_file = written.keys().next().unwrap().join("light");
    assert!(picture(&mut studio, &world, Some((&under_a_file, ROOMY))) == plain, "unwritable");
}

#[test]
fn the_cache_never_gives_the_light_of_a_world_that_differs() {
    let (folder, mut studio) = (TempDir::new().unwrap(), Studio::new(48, 48));
    let mut seen = Vec::new();
    for more in [
        "",
        "levelinfo skyLight=0.3,0,0",
        "levelinfo minLight=0,0.5,0",
        "light point 9 9 5 255 0 0 3 30",
        "light point 9 9 5 255 0 0 3 30 wrap=1",
        "light point 9 9 5 255 0 0 3 30 style=c",
        "add box 100 200 300 90 1 90",
        "add box 9 0 5 1 10 30 tex=GameData/Tex/Base/grass.png",
        "add box 9 0 5 1 10 30 tex=GameData/Tex/Base/brick.png",
        "add box 9 0 5 1 10 30 tex=GameData/Tex/Base/brick.png shadow=0",
    ] {
        let world = yard(more);
        let plain = picture(&mut studio, &world, None);
        assert!(
            picture(&mut studio, &world, Some((folder.path(), ROOMY))) == plain && !seen.contains(&plain),
            "{more}"
        );
        seen.push(plain);
    }
}

#[test]
fn the_cache_stays_under_its_limit_and_removes_nothing_but_its_own_files() {
    let (folder, mut studio) = (TempDir::new().unwrap(), Studio::new(48, 48));
    let bytes = || files(folder.path()).values().map(|file| file.len() as u64).sum::<u64>();
    picture(&mut studio, &yard(""), Some((folder.path(), ROOMY)));
    let (one_world, other) = (bytes(), folder.path().join("notes.txt"));
    fs::write(&other, "").unwrap();
    for (step, limit) in [4, 4, 4, 4, 4, 1, 1].map(|halves| one_world * halves / 2).into_iter().chain([100]).enumerate()
    {
        picture(&mut studio, &yard(&format!("levelinfo bounce=1.{step}1")), Some((folder.path(), limit)));
        assert!(bytes() <= limit && (step > 4 || bytes() >= one_world), "{} bytes of {limit}", bytes());
    }
    assert!(other.exists());
}
