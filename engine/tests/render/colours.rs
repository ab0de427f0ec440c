use std::fmt::Write;

use glam::DVec3;
use image::{Rgba, RgbaImage};
use ozone_engine::{
    camera::{Camera, Pose},
    render::View,
    world::World,
};

use crate::{CLEAR_AIR, DIRECT_LIGHT, Studio, camera, inputs::seeds, looking_at, point_within, site::Site};

const DOWN: &str = "0,0,5,0,-90";
const NOON: &str = "light directional 0 0 9 255 255 255 1 shadow=0\nlevelinfo bounce=0 occlusion=0 skyLight=0,0,0\n";

fn paint_shop() -> Site {
    let site = Site::new();
    for (name, texel) in [("clay", [200, 100, 50, 255]), ("white", [255; 4]), ("mist", [0, 0, 250, 102])] {
        site.picture(&format!("Worlds/Home/{name}.png"), &RgbaImage::from_pixel(2, 2, Rgba(texel)));
    }
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]];
    site.picture(
        "Worlds/Home/quarters.png",
        &RgbaImage::from_fn(8, 8, |x, y| Rgba(quarters[(x / 4 + y / 4 * 2) as usize])),
    );
    site
}

#[track_caller]
fn assert_colour(found: [u8; 3], expected: impl Into<DVec3>, what: &str) {
    let (found, expected) = (DVec3::from(found.map(f64::from)), expected.into());
    assert!(
        (found - expected.min(DVec3::splat(255.0))).abs().max_element() <= 1.6,
        "{what}: {found} is not {expected}"
    );
}

#[test]
fn each_flag_gives_the_colour_that_it_should() {
    let (site, mut studio) = (paint_shop(), Studio::new(9, 9));
    let clay = DVec3::new(200.0, 100.0, 50.0);
    let floor = "add box 0 0 -1 9 2 9 tex=clay.png";
    let over = |keys: &str| format!("{CLEAR_AIR}{NOON}{floor}\nadd pln 0 0 0 0 0 1 {keys}");
    let foggy = |keys: &str| format!("zone sky -9 -9 -9 9 9 9 1 10 20 30 9 0 1 0 0 0 0\n{NOON}{floor} {keys}");
    let dark = |keys: &str| format!("{CLEAR_AIR}light directional 0 0 -9 255 255 255 1\n{floor} {keys}");
    for (text, expected) in [
        (over("tex=clay.png"), clay),
        (over("tex=white.png"), DVec3::splat(255.0)),
        (over("tex=white.png flags=32"), clay),
        (over("tex=mist.png flags=128 alpha=0.5"), clay * 0.8 + DVec3::Z * 50.0),
        (over("tex=mist.png flags=64 cutoff=0.5"), clay),
        (over("tex=mist.png flags=64 cutoff=0.3"), DVec3::Z * 250.0),
        (over("tex=white.png flags=8"), clay),
        (over("tex=white.png flags=32768"), DVec3::ZERO),
        (format!("{CLEAR_AIR}{NOON}add pln 0 0 0 0 0 -1 tex=clay.png"), DVec3::ZERO),
        // A back shows the light of its front.
        (
            format!(
                "{CLEAR_AIR}light directional 0 0 -9 255 255 255 1\n{DIRECT_LIGHT}pln 0 0 0 0 0 -1 tex=clay.png flags=1024"
            ),
            clay,
        ),
        (format!("{CLEAR_AIR}{floor}"), clay * 0.4_f64.powf(1.0 / 2.2)),
        (dark(""), DVec3::ZERO),
        (dark("flags=2048"), clay),
        (dark("flags=8"), clay * 0.55_f64.powf(1.0 / 2.2)),
        (dark("flags=16384 glow=0.2,0.1,0 glowScale=2"), DVec3::new(102.0, 51.0, 0.0)),
        (dark("glow=0.2,0.1,0"), DVec3::ZERO),
        (foggy(""), DVec3::new(10.0, 20.0, 30.0)),
        (foggy("flags=67108864"), clay),
        (foggy("flags=256"), clay),
    ] {
        assert_colour(studio.shoot(&site.open(&text), camera(DOWN))[(4, 4)].0, expected, &text);
    }
}

#[test]
fn a_world_aligned_texture_is_upright_and_unmirrored_and_pans() {
    let (site, mut studio) = (paint_shop(), Studio::new(8, 8));
    let world = site.open("add box 2 2 2 4 4 4 tex=quarters.png uv=world flags=67373056 panU=0.25");
    for pose in ["2,6,2,0", "-2,2,2,90", "2,-2,2,180", "6,2,2,270", "2,2,6,0,-90"] {
        for (seconds, expected) in
            [(0.0, [[255, 0, 0], [0, 255, 0], [0, 0, 255]]), (2.0, [[0, 255, 0], [255, 0, 0], [255; 3]])]
        {
            let picture = studio.shoot_with(&world, camera(pose), |view, _| View { seconds, ..view });
            assert_eq!([(1, 1), (6, 1), (1, 6)].map(|at| picture[at].0), expected, "{pose} at {seconds} s");
        }
    }
}

/// The format's lighting, written out as its reference gives it. A texel holds the root of the light in 8 bits, and
/// `rounding` is in steps of those.
fn expected_light(lights: &[(DVec3, DVec3, f64, Option<DVec3>)], eye: DVec3, point: DVec3, rounding: f64) -> DVec3 {
    let smoothstep = |from: f64, to: f64, x: f64| {
        let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    let (mut diffuse, mut from_lamps) = (DVec3::ZERO, DVec3::ZERO);
    for (position, colour, radius, target) in lights {
        let is_sun = *radius < 0.0;
        let (d, to_light) =
            (position.distance(point), (position - if is_sun { DVec3::ZERO } else { point }).normalize());
        let mut strength = if is_sun { 1.0 } else { 1.0 / (1.0 + 0.07 * d + 0.017 * d * d) };
        strength *= if *radius > 0.0 { 1.0 - smoothstep(0.65 * radius, *radius, d) } else { 1.0 };
        strength *= target.map_or(1.0, |target| smoothstep(0.6, 0.9, (target - position).normalize().dot(-to_light)));
        let light = colour * strength * to_light.z.max(0.0);
        diffuse += light;
        from_lamps += if is_sun { DVec3::ZERO } else { light };
    }
    // Haze has the colour of all the light, and half the brightness of the lamps'.
    let luma = DVec3::new(0.299, 0.587, 0.114);
    let share_of_lamps = from_lamps.dot(luma) / diffuse.dot(luma);
    let diffuse = ((diffuse / 4.0).powf(0.5) + rounding / 255.0).powf(2.0) * 4.0;
    let haze = diffuse * 0.5 * share_of_lamps;
    let depth = (eye.distance(point) - 2.0).max(0.0);
    let fog = (1.0 - (-depth * 0.02).exp()).min(depth / 90.0);
    let lit = (diffuse + 0.33 * 0.2).powf(1.0 / 2.2) * DVec3::new(200.0, 100.0, 50.0);
    lit.lerp((0.4 + haze) * 255.0, fog)
}

#[test]
fn lights_and_fog_follow_the_formula() {
    let (site, mut studio) = (paint_shop(), Studio::new(1, 1));
    for mut random in seeds(6) {
        let mut text =
            "zone sky -99 -99 -99 99 99 99 1 102 102 102 0.02 2 92 51 51 51 1\nadd box 0 0 -1 16 2 16 tex=clay.png
             levelinfo bounce=0 occlusion=0 skyLight=0,0,0 texel=0.25\n"
                .to_owned();
        let light = |at: usize| {
            let (position, rgb) = (
                point_within(&mut random, 9.0) * DVec3::new(1.0, 1.0, 0.4) + DVec3::Z * 6.0,
                point_within(&mut random, 255.0).abs(),
            );
            let (radius, target) = ([-1.0, 0.0, 7.0, 14.0, -1.0, 20.0][at % 6], (at % 6 == 5).then_some(DVec3::ZERO));
            let (place, colour) =
                (format!("{} {} {}", position.x, position.y, position.z), format!("{} {} {} 0.3", rgb.x, rgb.y, rgb.z));
            _ = match at % 6 {
                0 | 4 => writeln!(text, "light directional {place} {colour}"),
                5 => writeln!(text, "light spot {place} 0 0 0 {colour} {radius} 0.9 0.6"),
                _ => writeln!(text, "light point {place} {colour} {radius}"),
            };
            (position, rgb / 255.0 * 0.3, radius, target)
        };
        let lights: Vec<_> = (0..18).map(light).collect();
        let (world, eye) = (site.open(&text), DVec3::new(-14.0, 1.0, 4.0));
        for point in (0..30).map(|_| point_within(&mut random, 7.5).with_z(0.0)) {
            let pixel = studio.shoot(&world, Camera::perspective(looking_at(eye, point), 0.1))[(0, 0)];
            let [low, high] = [-1.0, 1.0].map(|rounding| expected_light(&lights, eye, point, rounding));
            assert_colour(
                pixel.0,
                DVec3::from(pixel.0.map(f64::from)).clamp(low, high),
                &format!("{point} of\n{text}"),
            );
        }
    }
}

#[test]
fn every_one_of_a_thousand_lights_is_lit() {
    let mut text = format!("{CLEAR_AIR}{DIRECT_LIGHT}add box 0 0 -1 200 2 200\n");
    for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x * 4 - 62, y * 4 - 62))) {
        _ = writeln!(text, "light point {x} {y} 1 255 255 255 1 1.9");
    }
    // Ten pixels to a unit keep the texels fine, and each whole number lies in the middle of one.
    let above = Camera::orthographic(Pose { eye: DVec3::new(-0.05, -0.05, 5.0), yaw: 0.0, pitch: -90.0 }, 128.0, 50.0);
    let picture = Studio::new(1280, 1280).shoot(&World::from_text(&text).unwrap(), above);
    for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x * 40, y * 40))) {
        assert!(picture[(x + 20, y + 20)][0] > 150 && picture[(x, y)][0] == 0, "at {x},{y}");
    }
}
