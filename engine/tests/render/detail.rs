use std::{
    f64::consts::{PI, TAU},
    fmt::Write,
};

use glam::{DVec3, Vec3};
use image::RgbImage;
use ozone_engine::{
    camera::Camera,
    diagnostics::{Switches, System},
    render::{RenderSettings, View},
    world::{Light, World},
};

use crate::{CLEAR_AIR, DIRECT, Studio, assert_same, camera, coarsely_lit, counter, looking_at, site::Site};

const BACKGROUND: [u8; 3] = [255, 0, 255];

/// A view against magenta, with levels of detail and as the direct path draws it.
pub struct DetailShots {
    pub coarse: RgbImage,
    pub exact: RgbImage,
    /// Of the triangles that are drawn without levels of detail.
    pub share: f64,
    /// The value of the counter that was asked for, with levels of detail.
    pub counted: u64,
}

impl DetailShots {
    pub fn take(studio: &mut Studio, world: &World, camera: Camera, flashes: &[Light], own_counter: &str) -> Self {
        let [(coarse, few, counted), (_, many, _), (exact, ..)] = [&[][..], &[System::Lod], DIRECT].map(|off| {
            let (switches, background) = (Switches::all_but(off), Vec3::new(1.0, 0.0, 1.0));
            let settings = RenderSettings { prefers_whole_chunks: Some(false), ..RenderSettings::period() };
            let picture =
                studio.shoot_with(world, camera, |view, _| View { switches, background, settings, flashes, ..view });
            assert!(off.is_empty() || counter(own_counter) == 0);
            (picture, counter("draw.triangles"), counter(own_counter))
        });
        Self { coarse, exact, share: few as f64 / many as f64, counted }
    }

    /// How many pixels are of a kind in one picture, with none of that kind within `reach` of them in the other.
    /// Those at the border do not count, since their like may lie just outside.
    pub fn strays(&self, reach: u32, is_of_kind: impl Fn([u8; 3]) -> bool) -> usize {
        let (width, height) = self.exact.dimensions();
        let is_inside = |x, y| (reach..width - reach).contains(&x) && (reach..height - reach).contains(&y);
        let around = |at: u32| at - reach..at + reach + 1;
        let count = |one: &RgbImage, other: &RgbImage| {
            let is_near = |x, y| around(x).any(|x| around(y).any(|y| is_of_kind(other[(x, y)].0)));
            one.enumerate_pixels()
                .filter(|(x, y, pixel)| is_inside(*x, *y) && is_of_kind(pixel.0) && !is_near(*x, *y))
                .count()
        };
        count(&self.coarse, &self.exact) + count(&self.exact, &self.coarse)
    }

    /// The pixels of the background that show through a crack, or where an edge has moved by more than `reach`.
    pub fn gaps(&self, reach: u32) -> usize {
        self.strays(reach, |pixel| pixel == BACKGROUND)
    }

    /// How much of the picture things cover, and how bright they are, each as a share of the exact picture's.
    fn likeness(&self) -> (f64, f64) {
        let [coarse, exact] = [&self.coarse, &self.exact].map(|picture| {
            let shown = picture.pixels().filter(|pixel| pixel.0 != BACKGROUND);
            let count = shown.clone().count() as f64;
            (count, shown.flat_map(|pixel| pixel.0).map(f64::from).sum::<f64>() / count)
        });
        (coarse.0 / exact.0, coarse.1 / exact.1)
    }

    #[track_caller]
    fn assert_alike(&self, what: &str) {
        let (cover, brightness) = self.likeness();
        assert!((cover - 1.0).abs() < 0.15, "{what}: it covers {cover} times as much");
        assert!((brightness - 1.0).abs() < 0.1, "{what}: it is {brightness} times as bright");
    }
}

/// A flash is worked out at each pixel, so it shows the normals. This one is as far and as bright as a sun.
fn shoot_field(world: &World, own_counter: &str) -> DetailShots {
    let flash = Light::point(DVec3::new(3.0, 5.0, 9.0).normalize() * 1e5, Vec3::splat(1.7e8), 1e6);
    DetailShots::take(&mut Studio::new(640, 360), world, camera("0,0,9,90,-5"), &[flash], own_counter)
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
    let shots = shoot_field(&World::from_text(&text).unwrap(), "lod.brushes");
    assert!(shots.counted > 0 && shots.share < 2.0 / 3.0, "{}", shots.share);
    assert_same(&shots.coarse, &shots.exact, "brushes");
    assert_eq!(shots.gaps(1), 0);
}

#[test]
fn a_cylinder_of_a_few_pixels_is_square() {
    let text = field_of(|x, y| format!("cyl {} {y} 2 0.6 0.6 3 12", x + 80));
    let shots = shoot_field(&World::from_text(&text).unwrap(), "lod.brushes");
    assert!(shots.counted > 0 && shots.share < 0.4, "{}", shots.share);
    assert_eq!(shots.gaps(1), 0);
    shots.assert_alike("posts");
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
    let shots = shoot_field(&world, "lod.parts");
    assert!(shots.counted > 0 && shots.share < 0.1, "{}", shots.share);
    assert_eq!(shots.gaps(2), 0);
    shots.assert_alike("balls");
}

#[test]
fn far_creatures_have_fewer_triangles_in_any_pose() {
    let mut studio = Studio::new(640, 360);
    for name in ["Brute", "Floater", "Gunner", "Skaarj", "Walker"] {
        let creature = |at: i32| {
            let (x, y, yaw, speed) = (30 + at * 2, at % 10 * 5 - 22, at * 47, 1 + at);
            format!(
                "Mesh.Skeletal GameData/Models/Npc/{name}.glb {x} {y} {} {yaw} anim=walk speed={speed}\n",
                at / 10 * 5
            )
        };
        let world = World::from_text(&format!("{CLEAR_AIR}{}", String::from_iter((0..20).map(creature)))).unwrap();
        let shots = DetailShots::take(&mut studio, &world, camera("0,0,3,90"), &[], "lod.parts");
        assert!(shots.share < 0.5, "{name}: {}", shots.share);
        assert_eq!(shots.gaps(3), 0, "{name}");
        shots.assert_alike(name);
    }
}

#[test]
fn trees_keep_their_size_and_light_as_cards_take_their_place() {
    let mut studio = Studio::new(320, 180);
    for (name, bearing) in ["grove", "pine", "birch"].into_iter().flat_map(|name| [0.3, 2.0, 3.5].map(|at| (name, at)))
    {
        let tree = |at: i32| format!("Mesh.Static GameData/Models/Props/{name}.glb 0 0 {} {}\n", at * 4000, at * 50);
        let sun = "levelinfo bounce=0\nlight directional 8 3 5 255 240 220 1\n";
        let world = World::from_text(&format!("{CLEAR_AIR}{sun}{}", String::from_iter((0..5).map(tree)))).unwrap();
        let cards = [55.0, 45.0, 30.0, 8.0].map(|distance| {
            let (middle, away) = (DVec3::Z * 8.0, DVec3::new(f64::cos(bearing), f64::sin(bearing), 0.1));
            let camera = Camera::perspective(looking_at(middle + away * distance, middle), 60.0);
            let shots = DetailShots::take(&mut studio, &world, camera, &[], "lod.impostors");
            shots.assert_alike(&format!("{name} from {bearing}, {distance} away"));
            assert!(shots.counted == 0 || shots.share < 0.1, "{}", shots.share);
            shots.counted
        });
        assert_eq!((cards[0], cards[3]), (1, 0), "{name}");
    }
}

#[test]
fn flowers_keep_their_cards_at_a_distance() {
    let text = format!("{CLEAR_AIR}Mesh.Static GameData/Models/Props/verge.glb 40 0 0 0");
    let (world, mut studio) = (coarsely_lit(World::from_text(&text).unwrap()), Studio::new(320, 180));
    let shots = DetailShots::take(&mut studio, &world, camera("0,0,3,90"), &[], "lod.parts");
    assert_eq!(shots.coarse, shots.exact);
}
