//! What is translucent is drawn from back to front at every pixel. Rays say what that looks like.

use std::fmt::Write;

use glam::{DVec2, DVec3, Vec3, Vec4};
use image::{Rgb, RgbImage};
use ozone_engine::{
    camera::{Camera, Pose},
    diagnostics::Switches,
    render::{Sprite, SpriteShape, View},
    world::{Prop, World},
};
use ozone_tests::difference;

use crate::{
    CLEAR_AIR, DIRECT, Studio, assert_same, camera, counter,
    inputs::{pick, seeds},
    point_within,
};

/// Sprites are in full light. Glass takes ambient light alone, of which there is none, and so shows only its glow.
fn dark_world(text: &str) -> World {
    World::from_text(&format!("{CLEAR_AIR}levelinfo minLight=1,1,1\n{text}")).unwrap()
}

fn glass(colour: &str, alpha: f64) -> String {
    format!("flags={} glow={colour} alpha={alpha}", 128 + 4096 + 16384)
}

/// Its surface is at a height of 0, and its centre is far from the camera.
fn lake() -> String {
    format!("add box 0 -20 -2 40 4 60 {}\n", glass("0,0,1", 0.8))
}

const OVER_THE_LAKE: &str = "0,12,3,0,-20";

/// Blends the front faces that each pixel's ray meets, from the farthest to the nearest.
fn traced(world: &World, camera: &Camera, size: u32) -> RgbImage {
    RgbImage::from_fn(size, size, |x, y| {
        let screen = (DVec2::new(x.into(), (size - 1 - y).into()) + 0.5) * 2.0 / f64::from(size) - 1.0;
        let origin = camera.unproject(1.0, screen, camera.near);
        let direction = (camera.unproject(1.0, screen, camera.far) - origin).normalize();
        let faces = world.brushes().flat_map(|brush| brush.whole().faces());
        let fronts = faces.filter(|face| face.polygon.plane.normal.dot(direction) < 0.0);
        let mut hits: Vec<_> =
            fronts.filter_map(|face| Some((face.polygon.ray_hit(origin, direction)?, face))).collect();
        hits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let materials = hits.iter().map(|(_, face)| world.material(face));
        let colour = materials.fold(Vec3::ZERO, |behind, material| behind.lerp(material.glow, material.alpha));
        Rgb((colour * 255.0).round().to_array().map(|channel| channel as u8))
    })
}

/// As the game draws a world: its moving brushes as props.
fn played(studio: &mut Studio, world: &World, camera: Camera, seconds: f64) -> RgbImage {
    let brushes = world.brushes().filter(|brush| brush.is_mover());
    let movers: Vec<Prop> = brushes.filter_map(|brush| world.brush_as_prop(brush)).collect();
    let observer = Some(camera.observed());
    studio.shoot_with(world, camera, |view, _| View { movers: &movers, observer, seconds, ..view })
}

#[test]
fn a_pane_is_drawn_under_the_water_as_far_as_it_is_sunk() {
    let mut studio = Studio::new(96, 96);
    for (height, what) in [(-2.0, "sunk"), (0.0, "half sunk"), (1.6, "above")] {
        let world = dark_world(&format!("{}add box 0 3 {height} 4 3 0.2 {}", lake(), glass("1,0,0", 0.8)));
        let camera = camera(OVER_THE_LAKE);
        let picture = studio.shoot(&world, camera);
        assert!(difference(&picture, &traced(&world, &camera, 96)) < 0.002, "{what}");
        assert_eq!(counter("draw.calls") == 1, what != "half sunk", "only a pane that is cut takes more calls");
    }
}

#[test]
fn random_panes_that_cross_each_other_blend_as_rays_say_standing_or_moving() {
    let mut studio = Studio::new(96, 96);
    // In these, some panes overlap each other in a cycle.
    let cyclic = [107, 169, 359, 369].map(fastrand::Rng::with_seed);
    for mut random in seeds(16).chain(cyclic) {
        let mut text = String::new();
        for colour in ["1,0,0", "0,1,0", "0,0,1", "1,1,0"] {
            let DVec3 { x, y, z } = point_within(&mut random, 3.0);
            let [width, height, yaw, pitch] = [8.0, 8.0, 180.0, 180.0].map(|most| 1.0 + random.f64() * most);
            let keys = glass(colour, 0.6) + pick(&mut random, &["", "", " move=0,0,1"]);
            _ = writeln!(text, "add box {x} {y} {z} {width} {height} 0.2 {yaw} pitch={pitch} {keys}");
        }
        let world = dark_world(&text);
        let pose = Pose { eye: DVec3::Y * pick(&mut random, &[3.0, 9.0]), yaw: 0.0, pitch: 0.0 };
        let camera = pick(&mut random, &[Camera::perspective(pose, 80.0), Camera::orthographic(pose, 14.0, 50.0)]);
        let expected = traced(&world, &camera, 96);
        let pictures = [
            ("batched", studio.shoot(&world, camera)),
            ("direct", studio.shoot_without(&world, camera, DIRECT)),
            ("moving", played(&mut studio, &world, camera, 0.0)),
        ];
        for (way, picture) in pictures {
            let wrong = difference(&picture, &expected);
            assert!(wrong < 0.003, "{way}: {wrong} of the pixels are wrong from {camera:?} in\n{text}");
        }
    }
}

/// The reddest pixels in the rows above and below the one at which the lake's surface meets `y = 3`.
fn reddest_above_and_below_the_waterline(picture: &RgbImage) -> [u8; 2] {
    let camera = camera(OVER_THE_LAKE);
    let clip = camera.clip_from_eye(1.0).project_point3(DVec3::Y * 3.0 - camera.eye);
    let waterline = ((1.0 - clip.y) / 2.0 * f64::from(picture.height())) as u32;
    [0..waterline - 3, waterline + 3..picture.height()].map(|rows| {
        picture.enumerate_pixels().filter(|(_, y, _)| rows.contains(y)).map(|(.., pixel)| pixel[0]).max().unwrap()
    })
}

#[test]
fn water_dims_the_sunken_half_of_a_sprite_and_of_an_emitter() {
    let mut studio = Studio::new(96, 96);
    let shape = SpriteShape::Sheet { centre: DVec3::Y * 3.0, across: DVec3::X, up: DVec3::Z * 2.0 };
    let sprites = [Sprite { shape, colour: Vec4::new(1.0, 0.0, 0.0, 1.0), is_additive: false, falloff: 0.0 }];
    let column = "ParticleEmitter dust 0 3 -2 900 2 2 0 0.6 0.6 255 0 0 255 0 0 dirY=0 dirZ=1";
    for (water, dimmed) in [(lake(), 25..=53), (String::new(), 200..=255)] {
        let sprite =
            studio.shoot_with(&dark_world(&water), camera(OVER_THE_LAKE), |view, _| View { sprites: &sprites, ..view });
        let particles = studio.shoot(&dark_world(&format!("{water}{column}")), camera(OVER_THE_LAKE));
        for picture in [sprite, particles] {
            let [above, below] = reddest_above_and_below_the_waterline(&picture);
            assert!(above > 200 && dimmed.contains(&below), "{above} above and {below} below, with `{water}`");
        }
    }
}

#[test]
fn a_picture_shows_its_part_of_the_sprite_sheet() {
    let mut studio = Studio::new(48, 48);
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let sheet = ozone_engine::assets::Image::new(image::RgbaImage::from_raw(2, 2, texels.concat()).unwrap());
    let places = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(glam::Vec2::from);
    let corners = places.map(|place| DVec3::new(place.x.into(), 0.5, place.y.into()) * 4.0 - 2.0);
    for (cell, expected) in places.into_iter().zip([[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]]) {
        let shape = SpriteShape::Picture { corners, uvs: places.map(|place| (cell + place) / 2.0), lit_at: None };
        let sprites = [Sprite { shape, colour: Vec4::ONE, is_additive: false, falloff: 0.0 }];
        let picture = studio.shoot_with(&dark_world(""), camera("0,9,0,0"), |view, _| View {
            sprites: &sprites,
            sprite_sheet: Some(&sheet),
            ..view
        });
        assert_eq!(picture[(24, 24)].0[..3], expected, "of the cell at {cell}");
    }
}

#[test]
fn a_fire_between_two_panes_is_dimmed_by_the_near_one_alone() {
    let mut studio = Studio::new(48, 48);
    let fire = "ParticleEmitter dust 0 0 0 400 1 0 0 2 2 255 0 0 255 0 0\n";
    let pane = |y: f64| format!("add box 0 {y} 0 30 30 0.2 {}\n", glass("0,0,1", 0.5));
    for (panes, expected) in [(pane(-5.0), 255), (pane(5.0), 128), (pane(-5.0) + &pane(5.0), 128)] {
        let red = studio.shoot(&dark_world(&format!("{fire}{panes}")), camera("0,9,0,0"))[(24, 24)][0];
        assert!(red.abs_diff(expected) <= 3, "{red} with {panes}");
    }
}

#[test]
fn of_two_sprites_the_nearer_is_on_top_whichever_is_given_first() {
    let mut studio = Studio::new(16, 16);
    let sprite = |y: f64, colour: Vec3| Sprite {
        shape: SpriteShape::Billboard { centre: DVec3::Y * y, size: 4.0 },
        colour: colour.extend(1.0),
        is_additive: false,
        falloff: 0.0,
    };
    let [near, far] = [sprite(1.0, Vec3::X), sprite(-1.0, Vec3::Z)];
    // At one distance, the later is on top.
    for sprites in [[near, far], [far, near], [sprite(1.0, Vec3::Z), near]] {
        let picture =
            studio.shoot_with(&dark_world(""), camera("0,9,0,0"), |view, _| View { sprites: &sprites, ..view });
        assert_eq!(picture[(8, 8)].0, [255, 0, 0]);
    }
}

#[test]
fn a_moving_brush_looks_as_it_does_standing_still_whatever_its_surface() {
    let mut studio = Studio::new(96, 96);
    // A probe and a lightmap agree exactly on the sun alone, and only a brush that stands still lights the wall.
    let room = "add box 0 -4 0 9 9 1 tex=GameData/Tex/Base/stone.png uv=world flags=4096
light directional 2 4 3 255 220 180 0.7
zone sky -99 -99 -99 99 99 99 1 90 110 160 0.08 0 40 200 210 255 0.6
levelinfo 0 8 5 0 10 50 0 GameData/Tex/Base/water.png bounce=0 occlusion=0 skyLight=0,0,0";
    let world = |keys: &str| {
        let door = format!("add box 0.1 0 0.1 3 3 1 20 uv=world tex=GameData/Tex/Base/brick.png {keys}");
        World::from_text(&format!("{room}\n{door}")).unwrap()
    };
    let camera = camera("0,6,0,0");
    let plain = played(&mut studio, &world(""), camera, 1.3);
    assert_same(&played(&mut studio, &world("move=0,0,3"), camera, 1.3), &plain, "plain");
    for keys in [
        "flags=128 alpha=0.5",
        "flags=256 alpha=0.5",
        "flags=16384 glow=1,0.4,0",
        "flags=786432 pan=0.25,0.125",
        "flags=64 cutoff=0.5 tex=GameData/Tex/Base/grate.png",
        "flags=2048",
        "flags=4096",
        "flags=67108864",
        "flags=32768",
        "flags=8",
        "facepz_flags=32",
    ] {
        let standing = played(&mut studio, &world(keys), camera, 1.3);
        assert!(difference(&standing, &plain) > 0.01, "`{keys}` changes nothing");
        // A model's vertices are rounded, which moves the edges of a few texels.
        let wrong = difference(&played(&mut studio, &world(&format!("move=0,0,3 {keys}")), camera, 1.3), &standing);
        assert!(wrong < 0.003, "`{keys}`: {wrong} of the pixels differ");
    }
}

#[test]
fn a_blended_model_sorts_against_water() {
    let site = crate::site::Site::new();
    site.write("red.mtl", "newmtl red\nKd 0 0 0\nKe 1 0 0\nd 0.9\n");
    let corners = "v -1 -2 0\nv 1 -2 0\nv 1 2 0\nv -1 2 0\nv 0 0 0.3\nv 0 0 -0.3\n";
    let sides = "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 2 1 6\nf 3 2 6\nf 4 3 6\nf 1 4 6\n";
    site.write("gem.obj", format!("mtllib red.mtl\nusemtl red\n{corners}{sides}"));
    let mut studio = Studio::new(96, 96);
    for (water, dimmed) in [(lake(), 40..=53), (String::new(), 200..=240)] {
        let gem = "light point 0 0 999 0 0 0 1 1\nMesh.Static GameData/gem.obj 0 3 0 0 1";
        let world = site.open(&format!("{CLEAR_AIR}{water}{gem}"));
        for switches in [Switches::default(), Switches::all_but(DIRECT)] {
            let picture = studio.shoot_with(&world, camera(OVER_THE_LAKE), |view, _| View { switches, ..view });
            let [above, below] = reddest_above_and_below_the_waterline(&picture);
            assert!(above > 200 && dimmed.contains(&below), "{above} above and {below} below, with `{water}`");
        }
    }
}
