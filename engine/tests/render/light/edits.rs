//! Light follows edits, and ends up as if the world had just been opened.

use std::time::Duration;

use fastrand::Rng;
use glam::DVec3;
use image::RgbImage;
use ozone_engine::{
    camera::Camera,
    document::Edit,
    render::{Shading, View},
    world::World,
};

use super::{FLOOR, words};
use crate::{
    CLEAR_AIR, Studio, assert_same, camera, counter,
    inputs::{pick, random_edit, seeds},
    looking_at, point_within,
};

/// Something that gives, stops or takes light, within `reach` of the origin.
fn random_line(random: &mut Rng, reach: f64) -> String {
    let at = words(point_within(random, reach).with_z(random.f64() * 6.0));
    let size = words(0.25 + point_within(random, reach / 2.0).abs().with_y(3.0));
    let (turn, colour) = (pick(random, &[0, 0, 25]), words(point_within(random, 255.0).abs()));
    match random.u8(..16) {
        0..4 => format!("light point {at} {colour} 2 {} {}", reach, pick(random, &["", "", "effect=2", "size=2"])),
        4 => format!("light directional {at} {colour} 0.5"),
        5 => format!("levelinfo {}", pick(random, &["bounce=3", "skyLight=0.2,0.2,0.3", "occlusion=2", "texel=1"])),
        6 => format!("Mesh.Static GameData/Models/pine.obj {at} {turn} 0.4"),
        7 => format!("sub box {at} {size} {turn}"),
        8 => format!("add sph {at} 1.5 8"),
        9 => format!("add box {at} {size} {}", pick(random, &["move=0,0,3", "flags=2048", "shadow=0", "flags=128"])),
        _ => format!("add box {at} {size} {turn} tex=GameData/Tex/Base/{}.png", pick(random, &["brick", "grass"])),
    }
}

/// Makes runs of random edits, and calls `draw` after each edit, with whether it is the last of its run.
fn assert_edits_end_as_from_scratch(runs: usize, draw: impl Fn(&mut Studio, &World, Camera, bool) -> RgbImage) {
    let mut studio = Studio::new(96, 72);
    // In the wider world, most edits are beyond the reach of most regions.
    for (mut random, reach) in seeds(2).zip([8.0, 90.0].into_iter().cycle()) {
        let line = |random: &mut Rng| random_line(random, reach);
        let mut lines = vec![format!("{CLEAR_AIR}add box 0 0 -0.5 {0} 1 {0}", 2.0 * reach)];
        lines.extend((0..20).map(|_| line(&mut random)));
        let mut world = World::from_text(&lines.join("\n")).unwrap();
        let camera = Camera::perspective(looking_at(DVec3::new(1.0, 1.2, 1.8) * reach, DVec3::ZERO), 60.0);
        for run in 0..runs {
            for _ in 0..4 {
                draw(&mut studio, &world, camera, false);
                world.apply(random_edit(&mut random, world.document(), line));
            }
            let (edited, text) = (draw(&mut studio, &world, camera, true), world.document().to_bytes());
            let text = String::from_utf8(text).unwrap();
            let fresh = studio.light_from_scratch(&World::from_text(&text).unwrap(), camera);
            // Filtering rounds by where in the atlas a lightmap lies.
            let differing = edited.iter().zip(fresh.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
            assert_eq!(differing, 0, "after run {run}, in\n{text}");
        }
    }
}

impl Studio {
    /// As the game and the editor draw.
    fn streamed(&mut self, world: &World, camera: Camera) -> RgbImage {
        self.shoot_with(world, camera, |view, _| View { shading: Shading::Light, streams_chunks: true, ..view })
    }

    fn streamed_until_final(&mut self, world: &World, camera: Camera) -> RgbImage {
        for _ in 0..6000 {
            let picture = self.streamed(world, camera);
            if self.renderer.light_progress().is_final() {
                return picture;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("the light never became final: {:?}", self.renderer.light_progress());
    }
}

#[test]
fn light_after_random_edits_is_light_from_scratch() {
    assert_edits_end_as_from_scratch(5, |studio, world, camera, _| studio.light_picture(world, camera));
}

#[test]
fn light_that_follows_edits_in_the_background_ends_as_light_from_scratch() {
    assert_edits_end_as_from_scratch(3, |studio, world, camera, is_last| {
        if is_last { studio.streamed_until_final(world, camera) } else { studio.streamed(world, camera) }
    });
}

#[test]
fn the_first_frame_has_direct_light_and_final_light_leaves_no_work() {
    let text = format!("{CLEAR_AIR}{FLOOR}light point 0 0 6 255 255 255 1.5\nadd box 8 0 2 1 4 9");
    let (world, mut studio, camera) = (World::from_text(&text).unwrap(), Studio::new(33, 33), camera("0,0,3,0,-90"));
    let first = studio.streamed(&world, camera)[(16, 16)][0];
    assert!(!studio.renderer.light_progress().is_final());
    let last = studio.streamed_until_final(&world, camera);
    assert!(first > 140 && first.abs_diff(last[(16, 16)][0]) < 8, "{first}");
    for _ in 0..3 {
        assert!(studio.streamed(&world, camera) == last && studio.renderer.light_progress().is_final());
        assert_eq!(["light.computed", "light.uploads", "light.waiting"].map(counter), [0; 3]);
    }
}

#[test]
fn an_edit_relights_only_what_it_can_change() {
    let far = "add box 500 0 1\nlight point 500 0 4 255 255 255 1 20\nMesh.Static GameData/Models/pine.obj 505 0 0 0 1";
    let text =
        format!("{far}\n{CLEAR_AIR}{FLOOR}light point 0 0 6 255 255 255 1.5 20\nlight directional 1 0 1 255 255 255 1");
    let (mut world, mut studio, camera) =
        (World::from_text(&text).unwrap(), Studio::new(32, 32), camera("0,0,9,0,-90"));
    let before = studio.light_picture(&world, camera);
    for (line, text, is_felt) in [
        (0, "add box 501 3 1", false),
        (1, "light point 503 0 4 255 0 0 2 20", false),
        (2, "Mesh.Static GameData/Models/pine.obj 509 0 0 0 1", false),
        (0, "add box 500 0 500 90 1 90", true),
        (0, "add box 500 0 1", true),
    ] {
        world.apply(Edit::default().replace(world.document().lines()[line].id(), text).clone());
        let picture = studio.light_picture(&world, camera);
        assert_eq!(["light.computed", "light.uploads"].map(|name| counter(name) > 0), [is_felt; 2], "{text}");
        assert_eq!(picture != before, text.contains("90"), "{text}");
    }
}

#[test]
fn a_divided_block_is_lit_as_a_whole_one_and_follows_its_cutters() {
    let room = |at: i32| format!("sub box {} {} 2 7 4 7 {}\n", at % 20 * 6 - 60, at / 20 * 6 - 60, at * 7);
    let rooms = |is_kept: fn(&i32) -> bool| String::from_iter((0..400).filter(is_kept).map(room));
    let block = format!("{CLEAR_AIR}light point -16 -16 3 255 255 255 1 9\nadd box 0 0 2 700 8 700\n");
    let mut divided = World::from_text(&(block.clone() + &rooms(|_| true) + "sub box 300 300 2 7 4 7")).unwrap();
    let whole = World::from_text(&(block + &rooms(|at| at % 20 < 15 && at / 20 < 15))).unwrap();
    assert_eq!([&divided, &whole].map(|world| world.brushes().next().unwrap().is_divided()), [true, false]);
    // In a small picture, the size of texels would depend on how charts are grouped into regions.
    let (mut studio, camera) = (Studio::new(320, 240), camera("-18,-18,3.5,135,-50"));
    let [expected, found] = [&whole, &divided].map(|world| studio.light_from_scratch(world, camera));
    assert!(found.iter().any(|level| *level > 100));
    assert_same(&found, &expected, "the divided block");

    let move_room = |world: &mut World, at: usize, text: &str| {
        world.apply(Edit::default().replace(world.document().lines()[3 + at].id(), text).clone());
    };
    studio.light_picture(&divided, camera);
    move_room(&mut divided, 400, "sub box 301 301 2 7 4 7");
    studio.light_picture(&divided, camera);
    assert!((1..=4).contains(&counter("chunk.stored")));
    assert_eq!(counter("light.computed"), 0);
    move_room(&mut divided, 147, "sub box -17 -17 1.5 7 5 7");
    let edited = studio.light_picture(&divided, camera);
    let fresh = World::new(divided.file().to_path_buf(), divided.document().clone(), divided.assets().clone());
    let fresh = studio.light_from_scratch(&fresh, camera);
    assert!(edited != found);
    assert_same(&edited, &fresh, "the edited block");
}
