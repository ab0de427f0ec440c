use std::{
    f64::consts::{PI, TAU},
    fmt::Write,
};

use glam::{DVec3, Vec3};
use image::{Rgba, RgbaImage};
use ozone_engine::{
    diagnostics::{Switches, System},
    render::View,
    world::{Light, World},
};

use crate::{CLEAR_AIR, DIRECT, Studio, assert_same, camera, coarsely_lit, counter, site::Site};

const SUN: &str = "light directional 3 5 9 255 255 255 1\n";

/// Fewer triangles, the same pixels, and none of the background through a crack.
fn check(world: &World, pose: &str, own_counter: &str) {
    let mut studio = Studio::new(640, 360);
    // A flash is worked out at each pixel, so it shows the normals. This one is as far and as bright as a sun.
    let flash = Light::point(DVec3::new(3.0, 5.0, 9.0).normalize() * 1e5, Vec3::splat(1.7e8), 1e6);
    let flashes = world.entity_lists().terrains.is_empty().then_some(flash);
    let flashes = flashes.as_slice();
    let [(coarse, few), (_, many), (direct, _)] = [&[][..], &[System::Lod], DIRECT].map(|off| {
        let (switches, background) = (Switches::all_but(off), Vec3::new(1.0, 0.0, 1.0));
        let settings = ozone_engine::render::RenderSettings {
            prefers_whole_chunks: Some(false),
            ..ozone_engine::render::RenderSettings::period()
        };
        let picture =
            studio.shoot_with(world, camera(pose), |view, _| View { switches, background, settings, flashes, ..view });
        assert_eq!(counter(own_counter) > 0, off.is_empty());
        (picture, counter("draw.triangles"))
    });
    assert!(few * 3 < many * 2, "{few} of {many} triangles");
    assert_same(&coarse, &direct, own_counter);
    let is_background = |picture: &image::RgbImage, x, y| picture[(x, y)].0 == [255, 0, 255];
    for (x, y) in (1..639).flat_map(|x| (1..359).map(move |y| (x, y))) {
        let is_at_an_edge = || (x - 1..=x + 1).any(|x| (y - 1..=y + 1).any(|y| is_background(&direct, x, y)));
        assert!(!is_background(&coarse, x, y) || is_at_an_edge(), "a crack at {x},{y}");
    }
}

/// Its only lamp is black.
fn field_of(thing: impl Fn(i32, i32) -> String) -> String {
    format!(
        "{CLEAR_AIR}levelinfo occlusion=0 texel=8\nlight point 0 0 0 0 0 0 1\n{}",
        String::from_iter((0..100).map(|at| thing(20 + at / 10 * 30, at % 10 * 24 - 110) + "\n"))
    )
}

#[test]
fn far_curved_brushes_have_fewer_slices() {
    let text = field_of(|x, y| format!("sph {x} {y} 0 1 32\ncyl {x} {} 2 1 1 3 48", y + 8));
    check(&World::from_text(&text).unwrap(), "0,0,9,90,-5", "lod.brushes");
}

#[test]
fn far_props_have_fewer_triangles() {
    const STEPS: usize = 40;
    let (mut ball, mut faces) = (String::new(), String::new());
    for (ring, slice) in (0..=STEPS).flat_map(|ring| (0..STEPS).map(move |slice| (ring, slice))) {
        let (down, round) = (PI * (ring as f64 + 0.1) / (STEPS as f64 + 0.2), TAU * slice as f64 / STEPS as f64);
        let DVec3 { x, y, z } = DVec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin());
        _ = writeln!(ball, "v {x} {y} {z}\nvn {x} {y} {z}");
        if ring < STEPS {
            let [a, b] = [slice, (slice + 1) % STEPS].map(|slice| 1 + ring * STEPS + slice);
            _ = writeln!(faces, "f {a}//{a} {b}//{b} {c}//{c} {d}//{d}", c = b + STEPS, d = a + STEPS);
        }
    }
    let site = Site::new();
    let world = site
        .write("ball.obj", ball + &faces)
        .open(&field_of(|x, y| format!("Mesh.Static GameData/ball.obj {x} {y} 0 0 1")));
    check(&world, "0,0,9,90,-5", "lod.parts");
}

#[test]
fn terrain_has_fewer_triangles_where_it_is_even() {
    let height =
        |x: u32, y: u32| Rgba([(((f64::from(x) / 19.0).sin() * (f64::from(y) / 23.0).cos() - 0.5) * 400.0) as u8; 4]);
    let site = Site::new();
    site.picture("hills.png", &RgbaImage::from_fn(200, 200, height));
    let world = site
        .open(&format!("{CLEAR_AIR}{SUN}heightmap GameData/hills.png GameData/Tex/Base/grass.png 0 0 0 1 400 40 400"));
    check(&world, "-190,-7,31,93,-12", "lod.tiles");
}

#[test]
fn what_one_heightmap_buries_of_another_is_left_out_while_the_eye_is_above_it() {
    let site = Site::new();
    for (name, size, phase) in [("a.png", 70, 0.0), ("b.png", 45, 2.0)] {
        let wave = |at: u32| (f64::from(at) / f64::from(size) * 9.0 + phase).sin();
        site.picture(
            name,
            &RgbaImage::from_fn(size, size, |x, y| Rgba([(128.0 + 60.0 * (wave(x) + wave(y))) as u8; 4])),
        );
    }
    let map =
        |name, texture| format!("heightmap GameData/{name}.png GameData/Tex/Base/{texture}.png 0 0 0 1 100 9 100\n");
    let (world, mut studio) =
        (site.open(&(SUN.to_owned() + &map("a", "grass") + &map("b", "rock"))), Studio::new(320, 180));
    // From above, from beyond the edges, and from between the two.
    for (pose, saves) in [("-45,3,14,90,-20", true), ("-70,3,4,90,0", false), ("-33,-33,5,135,0", false)] {
        let [(few, picture), (all, reference)] = [&[System::Lod][..], &[System::Lod, System::Buried]].map(|off| {
            let picture = studio.shoot_without(&world, camera(pose), off);
            (counter("draw.triangles"), picture)
        });
        assert!(!saves || few * 3 < all * 2, "{few} of {all}");
        assert_same(&picture, &reference, pose);
    }
}

#[test]
fn flowers_keep_their_cards_at_a_distance() {
    let world = coarsely_lit(ozone_engine::world::WorldSource::Bundled("Highwater").open().unwrap());
    let camera =
        ozone_engine::camera::Camera::perspective("-10.921,66.171,3.645,147.993,29.805".parse().unwrap(), 110.0);
    let mut studio = Studio::new(320, 180);
    assert_same(&studio.shoot(&world, camera), &studio.shoot_without(&world, camera, &[System::Lod]), "flowers");
}
