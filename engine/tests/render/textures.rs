//! Fullbright texels, frames, ripples, the sky that scrolls, and images of many sizes.

use glam::{DVec2, DVec3, UVec2};
use image::{RgbImage, Rgba, RgbaImage};
use ozone_engine::{
    diagnostics::{System, profiler},
    render::{Filter, RenderSettings, View},
    world::World,
};

use crate::{CLEAR_AIR, DIRECT, Studio, assert_same, camera, counter, site::Site};

/// One copy of its image on each face.
const CUBE: &str = "add box 2 2 2 4 4 4 uv=world";
/// From here the cube's face fills a square picture.
const FRONT: &str = "2,7.4641016,2,0";
const NIGHT: &str = "levelinfo bounce=0 occlusion=0 skyLight=0,0,0";
const RED: [u8; 4] = [200, 0, 0, 255];
const GREEN: [u8; 4] = [0, 200, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const CLEAR: [u8; 4] = [90, 90, 90, 0];

fn paint(site: &Site, name: &str, size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) {
    site.picture(&format!("Worlds/Home/{name}.png"), &RgbaImage::from_fn(size[0], size[1], |x, y| Rgba(texel(x, y))));
}

fn shoot_at(studio: &mut Studio, world: &World, pose: &str, seconds: f64) -> RgbImage {
    studio.shoot_with(world, camera(pose), |view, _| View { seconds, ..view })
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3], what: &str) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{what}: {found:?} is not {expected:?}");
}

#[test]
fn fullbright_texels_keep_their_colour_in_any_light() {
    let (site, mut studio) = (Site::new(), Studio::new(8, 8));
    paint(&site, "wall", [2, 1], |_, _| RED);
    paint(&site, "lamp", [2, 1], |x, _| [GREEN, CLEAR][x as usize]);
    for (light, lit) in [(0.0, 0), (0.5, 100), (1.25, 250)] {
        let level = format!("{NIGHT} lightSum=display minLight={light},{light},{light}");
        let world = site.open(&format!("{CLEAR_AIR}{level}\n{CUBE} tex=wall.png fullbright=lamp.png"));
        let picture = studio.shoot(&world, camera(FRONT));
        assert_near(picture[(1, 4)].0, [0, 200, 0], "the fullbright half");
        assert_near(picture[(6, 4)].0, [lit, 0, 0], "the other half");
    }
}

#[test]
fn frames_loop_at_their_rate_with_their_fullbright_texels() {
    let (site, mut studio) = (Site::new(), Studio::new(8, 8));
    paint(&site, "still", [2, 1], |_, _| [255; 4]);
    paint(&site, "strip", [2, 3], |_, y| [RED, GREEN, BLUE][y as usize]);
    paint(&site, "lamp", [2, 3], |x, y| if (x, y) == (0, 1) { [255; 4] } else { CLEAR });
    for (rate, key) in [(5.0, ""), (2.0, "fps=2")] {
        let keys = format!("flags=2048 tex=still.png frames=strip.png fullbright=lamp.png {key}");
        let world = site.open(&format!("{CLEAR_AIR}{CUBE} {keys}"));
        for frame in 0..7 {
            let picture = shoot_at(&mut studio, &world, FRONT, (frame as f64 + 0.5) / rate);
            let [colour @ .., _] = [RED, GREEN, BLUE][frame % 3];
            assert_near(picture[(6, 4)].0, colour, &format!("frame {frame}"));
            assert_near(picture[(1, 4)].0, if frame % 3 == 1 { [255; 3] } else { colour }, "its fullbright half");
        }
    }
}

#[test]
fn a_strip_that_is_missing_or_of_another_size_is_reported_and_not_drawn() {
    let (site, mut studio) = (Site::new(), Studio::new(8, 8));
    paint(&site, "still", [2, 2], |_, _| RED);
    for (name, size) in [("wide", [4, 4]), ("ragged", [2, 5]), ("short", [2, 1]), ("long", [2, 130])] {
        paint(&site, name, size, |_, _| GREEN);
    }
    for name in ["wide", "ragged", "short", "long", "missing"] {
        for key in ["frames", "fullbright"] {
            let world = site.open(&format!("{CLEAR_AIR}{CUBE} flags=2048 tex=still.png {key}={name}.png"));
            assert_eq!(world.problems().len(), 1, "{key}={name}");
            assert_near(studio.shoot(&world, camera(FRONT))[(4, 4)].0, [200, 0, 0], name);
        }
    }
}

#[test]
fn a_warped_image_ripples_by_the_documented_formula() {
    let (site, mut studio) = (Site::new(), Studio::new(128, 128));
    for side in [64, 80] {
        paint(&site, "ramp", [side, side], |x, y| [(x * 256 / side) as u8, (y * 256 / side) as u8, 0, 255]);
        let world = site.open(&format!("{CLEAR_AIR}{CUBE} flags=2048 tex=ramp.png warp=0.05"));
        for seconds in [0.0, 1.3] {
            let picture = shoot_at(&mut studio, &world, FRONT, seconds);
            for (x, y) in [(20, 30), (64, 90), (100, 50), (40, 105)] {
                let uv = (UVec2::new(x, y).as_dvec2() + 0.5) / 128.0;
                let wave = DVec2::new(uv.y, uv.x).map(|other| (other * std::f64::consts::TAU + seconds).sin());
                let [red, green, _] = picture[(x, y)].0.map(f64::from);
                let error = DVec2::new(red, green) + 2.0 - (uv + 0.05 * wave) * 256.0;
                assert!(error.abs().max_element() < 3.5, "{side} texels, {x} {y} at {seconds} s: {error}");
            }
        }
    }
}

#[test]
fn a_display_sum_has_no_gamma_and_stops_at_twice_the_image() {
    let (site, mut studio) = (Site::new(), Studio::new(8, 8));
    paint(&site, "grey", [2, 2], |_, _| [100, 100, 100, 255]);
    for (sum, sun, keys, expected) in [
        ("linear", "255 255 255 0.25", "", [53; 3]),
        ("display", "255 255 255 0.25", "", [25; 3]),
        ("display", "255 255 255 1.5", "", [150; 3]),
        ("display", "255 102 0 3", "", [200, 80, 0]),
        ("display", "255 0 0 0.8", "minLight=0.4", [80, 40, 40]),
    ] {
        let text =
            format!("{CLEAR_AIR}{NIGHT} lightSum={sum}\nlight directional 0 9 0 {sun}\n{CUBE} tex=grey.png {keys}");
        assert_near(studio.shoot(&site.open(&text), camera(FRONT))[(4, 4)].0, expected, &text);
    }
}

#[test]
fn a_wall_takes_the_wrap_of_a_sun_straight_above_it() {
    let (site, mut studio) = (Site::new(), Studio::new(8, 8));
    paint(&site, "wall", [2, 2], |_, _| RED);
    let sun = "light directional 0 0 9 255 255 255 1 wrap=0.5 size=0";
    let world = site.open(&format!("{CLEAR_AIR}{NIGHT} lightSum=display\n{sun}\n{CUBE} tex=wall.png"));
    assert_near(studio.shoot(&world, camera(FRONT))[(4, 4)].0, [100, 0, 0], "the wall");
}

#[test]
fn the_front_of_a_scrolling_sky_drifts_twice_as_fast_as_its_back_also_in_a_portal() {
    let (site, mut studio) = (Site::new(), Studio::new(9, 9));
    paint(&site, "back", [4, 4], |x, _| [60 * x as u8, 0, 0, 255]);
    paint(&site, "front", [4, 4], |x, _| if x == 3 { BLUE } else { CLEAR });
    for ceiling in ["", "add box 0 0 9 40 1 40 flags=32768\nadd box 0 0 20 90 1 90"] {
        let world = site.open(&format!("{CLEAR_AIR}levelinfo skyBack=back.png skyFront=front.png\n{ceiling}"));
        // A copy of the back passes the zenith in 16 seconds.
        for (seconds, expected) in [(1.0, [0; 3]), (5.0, [60, 0, 0]), (7.0, [0, 0, 200]), (9.0, [120, 0, 0])] {
            let picture = shoot_at(&mut studio, &world, "0,0,0,0,90", seconds);
            assert_near(picture[(4, 4)].0, expected, &format!("{seconds} s under `{ceiling}`"));
        }
    }
}

#[test]
fn the_sun_shines_through_a_portal_whatever_lies_outside_it() {
    let (site, mut studio) = (Site::new(), Studio::new(64, 64));
    paint(&site, "white", [2, 2], |_, _| [255; 4]);
    let floor = "add box 0 0 -1 40 2 40 tex=white.png";
    let shelf = "add box 0 0 4 2 0.2 2 tex=white.png";
    let mut shoot = |brushes: &str| {
        let world = site.open(&format!("{CLEAR_AIR}{NIGHT}\nlight directional 3 0 4 255 255 255 1 size=0\n{brushes}"));
        let settings = RenderSettings { has_post_fx: false, ..RenderSettings::default() };
        studio.shoot_with(&world, camera("-3,0,3.5,0,-90"), |view, _| View { settings, ..view })
    };
    let open_air = shoot(&format!("{floor}\n{shelf}"));
    assert!(open_air[(32, 32)][0] == 0 && open_air[(3, 3)][0] > 200, "the shelf's shadow lies on a sunlit floor");
    let sky = "add box 0 0 9 40 1 40 flags=32768";
    for (what, brushes) in [
        ("a roof", format!("{floor}\n{sky}\nadd box 0 0 14 90 1 90")),
        ("a grate", format!("{floor}\n{sky}\nadd box 0 0 14 90 1 90 uv=world tex=GameData/Tex/Base/grate.png")),
        ("a tree", format!("{floor}\n{sky}\nMesh.Static GameData/Models/pine.obj 5 0 10 0 2")),
        ("a carved block", "add box 0 0 4 44 12 44\nsub box 0 0 4 40 8 40 tex=white.png facepy_flags=32768".to_owned()),
    ] {
        assert_same(&shoot(&format!("{brushes}\n{shelf}")), &open_air, what);
    }
}

/// No two neighbours are alike.
fn noise(x: u32, y: u32) -> [u8; 4] {
    [(x * 37 + y * 11) as u8, (y * 53) as u8, (x * 5) as u8, 255]
}

/// The mean of the texels in a square of `span`, which is what a mipmap holds.
fn mean_noise(size: UVec2, at: UVec2, span: u32) -> DVec3 {
    let texels = (0..span * span).map(|step| (at * span + UVec2::new(step % span, step / span)) % size);
    let colours = texels.map(|at| DVec3::from_slice(&noise(at.x, at.y).map(f64::from)));
    colours.sum::<DVec3>() / f64::from(span * span)
}

#[test]
fn an_image_of_any_size_repeats_with_its_own_texels_and_mipmaps() {
    const PIXELS: u32 = 256;
    let site = Site::new();
    for (filter, off) in [(Filter::Nearest, &[][..]), (Filter::Nearest, &[System::Fetch]), (Filter::Bilinear, &[])] {
        let mut studio = Studio::new(PIXELS, PIXELS);
        studio.renderer.set_filter(filter);
        for size in [[16, 16], [128, 32], [48, 128], [256, 64], [80, 112], [320, 256], [20, 12], [528, 16]] {
            paint(&site, "noise", size, noise);
            for span in [1, 4] {
                // Each pixel then shows one texel of one mipmap.
                let scale = f64::from(PIXELS * span) / f64::from(size[0]);
                let mapping = format!("uvScaleU={scale} uvScaleV={scale}");
                let cube = "add box 2 2 -2 4 4 4 uv=world flags=2048 tex=noise.png";
                let world = site.open(&format!("{CLEAR_AIR}{cube} {mapping}"));
                let picture = studio.shoot_without(&world, camera("2,7.4641016,-2,0"), off);
                for (x, y, pixel) in picture.enumerate_pixels() {
                    let error = DVec3::from(pixel.0.map(f64::from)) - mean_noise(size.into(), UVec2::new(x, y), span);
                    assert!(
                        error.abs().max_element() <= 3.0,
                        "{size:?} / {span}, {filter:?} {off:?}, at {x} {y}: {error}"
                    );
                }
            }
        }
    }
}

#[test]
fn images_of_144_sizes_take_a_few_calls_and_every_effect_matches_the_direct_path() {
    let (site, mut studio) = (Site::new(), Studio::new(200, 200));
    let mut plain = format!("{CLEAR_AIR}light directional 3 9 0 255 255 255 1\n");
    for at in 0..144 {
        let (column, row) = (at % 12, at / 12);
        paint(&site, &at.to_string(), [16 + 16 * column, 16 + 16 * row], |x, y| noise(x / 8, y / 8));
        plain += &format!("add box {} 0 {} 4 4 1 uv=world tex={at}.png\n", 5 * column, 5 * row);
    }
    let pose = "20,50,27,10";
    profiler::set_enabled(true);
    for (off, most_calls) in [(&[][..], 1), (&[System::Fetch], 10)] {
        studio.shoot_without(&site.open(&plain), camera(pose), off);
        let most_calls = if studio.headless.gpu().is_software() { most_calls } else { 10 };
        assert!((1..=most_calls).contains(&counter("draw.calls")), "{} calls", counter("draw.calls"));
    }

    let keys = ["warp=0.1", "frames=12.png", "fullbright=12.png", "minLight=2"];
    let effects = (0..).zip(keys).map(|(at, keys)| format!("add box {} 9 27 uv=world tex=0.png {keys}\n", 20 + 3 * at));
    let world = site.open(&(plain + &String::from_iter(effects)));
    assert_same(&studio.shoot(&world, camera(pose)), &studio.shoot_without(&world, camera(pose), DIRECT), "sizes");
}
