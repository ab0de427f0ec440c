//! What surfaces do with light, and how evenly they show it.

use std::fmt::Write;

use glam::{DVec2, DVec3};
use image::{Rgba, RgbaImage, imageops::crop_imm};
use ozone_engine::{
    diagnostics::{Switches, System},
    render::{RenderSettings, View},
    world::World,
};

use super::{FLOOR, NOON, assert_light, directly_lit, from_above, largest_step, light_of, site, words};
use crate::{
    CLEAR_AIR, DIRECT_LIGHT, Studio, camera, counter,
    inputs::{pick, seeds},
    point_within,
};

#[test]
fn a_red_wall_tints_a_white_floor() {
    let (site, mut studio) = (site(), Studio::new(1, 1));
    let mut beside = |wall: &str, level: &str| {
        let world = site.open(&format!(
            "{CLEAR_AIR}levelinfo {level}\nadd box 0 0 -0.5 24 1 24 tex=GameData/white.png
             add box -0.5 0 3 1 6 24 tex=GameData/{wall}.png\nlight point 4 0 3 255 255 255 1"
        ));
        [1.0, 10.0].map(|x| studio.floor_light(&world, x, 0.0))
    };
    let ([near, far], [white, _], [plain, _]) = (beside("red", ""), beside("white", ""), beside("red", "bounce=0"));
    assert!(near.x > 1.3 * near.y && near.y == near.z && far.x - far.y < (near.x - near.y) / 3.0, "{near} {far}");
    assert!(white.x == white.y && plain.x == plain.y && plain.y == near.y, "{white} {plain}");
}

/// Under the middle of a square of side `2 a` at a height `h`, the form factor is known exactly.
#[test]
fn a_glowing_face_of_any_size_lights_its_surroundings_in_its_colour() {
    let (site, mut studio) = (site(), Studio::new(1, 1));
    for keys in ["flags=2048 tex=GameData/red.png", "flags=16384 glow=1,0,0"] {
        for side in [2.0_f64, 4.0, 10.0] {
            let world =
                site.open(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{FLOOR}add box 0 0 3.05 {side} 0.1 {side} {keys}"));
            let sine = (side / 2.0) / f64::hypot(side / 2.0, 3.0);
            let (found, expected) =
                (studio.floor_light(&world, 0.0, 0.0), 4.0 / std::f64::consts::PI * sine * sine.atan());
            assert!(
                (found.x / expected - 1.0).abs() < 0.15 && found.y == 0.0,
                "{found} is not {expected}: {side} {keys}"
            );
        }
    }
}

#[test]
fn ambient_light_fades_in_corners_as_the_level_says() {
    let mut studio = Studio::new(1, 1);
    let [off, usual, strong] = ["occlusion=0", "", "occlusion=2"].map(|key| {
        let air = "zone sky -99 -99 -99 99 99 99 1 0 0 0 0 0 1 255 255 255 2";
        let text = format!("{air}\nlevelinfo skyLight=0,0,0 {key}\n{FLOOR}add box -0.5 0 3 1 6 24");
        let world = World::from_text(&text).unwrap();
        assert_light(studio.floor_light(&world, 3.0, 0.0), 0.66, key);
        studio.floor_light(&world, 0.1, 0.0).x / 0.66
    });
    assert!(off > 0.96 && (0.45..0.8).contains(&usual) && strong < usual - 0.2, "{off} {usual} {strong}");
}

#[test]
fn a_floor_of_many_brushes_and_chunks_is_lit_as_one_brush_is() {
    let mut studio = Studio::new(200, 200);
    for centre in [DVec2::ZERO, DVec2::splat(256.0), DVec2::splat(-16.3)] {
        let at = |x: f64, y: f64, z: f64| words((centre + DVec2::new(x, y)).extend(z));
        let rest = format!(
            "{CLEAR_AIR}add box {} 2 2 2 30\nlight point {} 255 255 255 1.5",
            at(1.0, 2.0, 2.0),
            at(3.0, 3.0, 6.0)
        );
        let mut pieces = String::new();
        for (row, cut) in [(-1.0, 0.0), (1.0, 1.37)] {
            for (from, to, image) in [(-12.0, cut, "brick"), (cut, 12.0, "stone")] {
                let centre = at((from + to) / 2.0, row * 6.0, -0.5);
                _ = writeln!(pieces, "add box {centre} {} 1 12 tex=GameData/Tex/Base/{image}.png", to - from);
            }
        }
        // The floors' colours differ, and so would what they bounce.
        let [one, many] = [format!("add box {} 24 1 24", at(0.0, 0.0, -0.5)), pieces].map(|floor| {
            let world = World::from_text(&format!("levelinfo bounce=0 skyLight=0.2,0.2,0.2\n{rest}\n{floor}")).unwrap();
            studio.light_picture(&world, from_above(centre, 20.0))
        });
        crate::assert_same(&one, &many, centre);
    }
}

#[test]
fn tiles_of_terrain_show_no_seam() {
    let site = site();
    let height = |x: u32, y: u32| (f64::from(x) / 17.0).sin() * (f64::from(y) / 21.0).cos();
    site.picture("hills.png", &RgbaImage::from_fn(150, 150, |x, y| Rgba([(128.0 + 127.0 * height(x, y)) as u8; 4])));
    let world = site.open(&format!(
        "{CLEAR_AIR}heightmap GameData/hills.png GameData/white.png 0 0 0 1 41 2 41
         light directional 2 1 3 255 255 255 0.5\nlight point 3 2 12 255 255 255 2"
    ));
    let picture = Studio::new(400, 400).light_picture(&world, from_above(DVec2::ZERO, 38.0));
    // Two steps of a texel's 8 bits are up to 3 levels.
    assert!(picture.pixels().all(|pixel| pixel[0] > 100) && largest_step(&picture) <= 3, "{}", largest_step(&picture));
}

/// Upright things under a sun at noon cast no shadows, so all that is seen from above is in full light.
#[test]
fn no_texel_is_dark_where_a_face_runs_into_a_solid() {
    for (mut random, side) in seeds(6).zip([200, 60, 24].into_iter().cycle()) {
        let mut text = format!("{NOON}{FLOOR}");
        for _ in 0..14 {
            let (at, yaw) = (point_within(&mut random, 8.0), pick(&mut random, &[0, 0, 20, 45]));
            let at = words(if random.bool() { at.round() } else { at }.with_z(random.f64()));
            _ = match random.u8(..5) {
                4 => writeln!(text, "add box {at} 4 3 4 facepy_tex=GameData/Tex/Base/brick.png"),
                0 => writeln!(text, "add cyl {at} 1.3 1.3 3 9"),
                1 => writeln!(text, "add box {at} 0.25 3 7 {yaw}"),
                _ => writeln!(text, "add box {at} {} 3 {} {yaw}", random.u8(1..5), random.u8(1..5)),
            };
        }
        let picture =
            Studio::new(side, side).light_picture(&directly_lit(&text), from_above(DVec2::splat(0.013), 22.0));
        let (x, y, darkest) = picture.enumerate_pixels().min_by_key(|(.., pixel)| pixel[0]).unwrap();
        assert_light(light_of(*darkest), 1.0, format!("{x},{y} of {side} in\n{text}"));
    }
}

#[test]
fn curved_brushes_are_shaded_as_the_curves_that_they_stand_for() {
    let mut studio = Studio::new(129, 129);
    for (shape, bends) in [("sph 0 0 0 3 16", DVec2::ONE), ("cyl 0 4 0 3 3 8 16 pitch=90", DVec2::X)] {
        for light in [NOON, "light point 0 0 900 255 255 255 1 falloff=none\n"] {
            let picture =
                studio.light_picture(&directly_lit(&format!("{light}add {shape}")), from_above(DVec2::ZERO, 6.45));
            let middle = crop_imm(&picture, 30, 30, 69, 69).to_image();
            assert!(largest_step(&middle) <= 3, "{shape} has a step of {}", largest_step(&middle));
            for (x, y, pixel) in middle.enumerate_pixels() {
                let aside = (DVec2::new(x.into(), y.into()) - 34.0) / 60.0 * bends;
                let (found, expected) = (light_of(*pixel).x, (1.0 - aside.length_squared()).sqrt());
                assert!((found - expected).abs() < 0.06, "{shape}: {found} is not {expected} at {aside}");
            }
        }
    }
}

#[test]
fn holes_and_glass_pass_light_and_solids_do_not() {
    let (site, mut studio) = (site(), Studio::new(1, 1));
    site.picture("stripes.png", &RgbaImage::from_fn(8, 8, |x, _| Rgba([255, 0, 0, if x < 4 { 255 } else { 0 }])));
    for light in [NOON, "light point 0 0 900 255 255 255 1 falloff=none\n"] {
        for (roof, expected) in [
            ("pln 0 0 3 0 0 1", [0.0, 0.0]),
            ("pln 0 0 3 0 0 -1", [0.0, 0.0]),
            ("pln 0 0 3 0 0 1 uv=world tex=GameData/stripes.png", [0.0, 1.0]),
            ("pln 0 0 3 0 0 1 uv=world tex=GameData/stripes.png flags=64 cutoff=0.5", [0.0, 1.0]),
            ("box 0 0 3 12 1 12", [0.0, 0.0]),
            ("box 0 0 3 12 1 12 flags=128 alpha=0.5 tex=GameData/red.png", [1.0, 1.0]),
            ("box 0 0 3 12 1 12 shadow=0", [1.0, 1.0]),
            ("box 0 0 3 12 1 12 flags=16", [1.0, 1.0]),
        ] {
            let world = site.open(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{light}{FLOOR}add {roof}"));
            for (x, expected) in [1.0, 3.0].into_iter().zip(expected) {
                assert_light(studio.floor_light(&world, x, 0.0), expected, format!("{light}{roof} at {x}"));
            }
        }
    }
}

#[test]
fn a_face_that_shows_the_sky_lets_in_the_sun_and_the_skys_light() {
    let room = "add box 0 0 1 42 4 42\nsub box 0 0 1 40 2 40 facepy_flags=32768";
    let world = World::from_text(&format!("{CLEAR_AIR}levelinfo bounce=0 skyLight=0.3,0.3,0.3\n{NOON}{room}")).unwrap();
    assert_light(Studio::new(1, 1).light_at(&world, DVec3::ZERO, DVec3::Z), 1.3, "under a portal");
}

#[test]
fn a_curved_brush_keeps_its_brightness_when_it_is_drawn_with_fewer_slices() {
    let text = "light directional -3 5 9 255 255 255 1\nadd sph 60 -2 0 1 32\nadd cyl 60 2 2 1 1 3 48";
    let (world, mut studio) = (World::from_text(&format!("{CLEAR_AIR}{text}")).unwrap(), Studio::new(64, 360));
    let [coarse, fine] = [&[][..], &[System::Lod]].map(|off| {
        let settings = RenderSettings { prefers_whole_chunks: Some(false), ..RenderSettings::period() };
        let switches = Switches::all_but(off);
        let picture = studio.shoot_with(&world, camera("0,0,9,90,-5"), |view, _| View { settings, switches, ..view });
        assert_eq!(counter("lod.brushes") > 0, off.is_empty());
        let lit = Vec::from_iter(picture.pixels().map(|pixel| f64::from(pixel[2])).filter(|blue| *blue > 0.0));
        lit.iter().sum::<f64>() / lit.len() as f64
    });
    assert!((coarse / fine - 1.0).abs() < 0.03, "{coarse} {fine}");
}
