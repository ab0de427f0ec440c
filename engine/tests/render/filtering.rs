//! Anti-aliasing and anisotropic filtering, each against a larger picture that is averaged down.

use glam::{DVec3, Vec2, Vec4};
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use ozone_engine::{
    assets::Image,
    diagnostics::{Switches, System},
    render::{Filter, RenderSettings, Sprite, SpriteShape, View},
    world::World,
};

use crate::{CLEAR_AIR, Studio, assert_same, camera, site::Site};

const SIDE: u32 = 96;
const FINER: u32 = 8;

fn shoot(world: &World, side: u32, filter: Filter, has_msaa: bool) -> RgbImage {
    let mut studio = Studio::new(side, side);
    studio.renderer.set_filter(filter);
    let settings = RenderSettings { has_msaa, ..RenderSettings::period() };
    studio.shoot_with(world, camera("0,0,1,90,-5"), |view, _| View { settings, ..view })
}

fn supersampled(world: &World) -> RgbImage {
    let large = shoot(world, SIDE * FINER, Filter::Trilinear, false);
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let samples = || (0..FINER * FINER).map(|at| large[(x * FINER + at % FINER, y * FINER + at / FINER)]);
        let sums = [0, 1, 2].map(|channel| samples().map(|sample| u32::from(sample[channel])).sum::<u32>());
        Rgb(sums.map(|sum| (sum / (FINER * FINER)) as u8))
    })
}

fn squared_error(a: &RgbImage, b: &RgbImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum()
}

#[test]
fn anti_aliasing_brings_edges_closer_to_the_true_picture() {
    let site = Site::new();
    site.picture("Worlds/Home/white.png", &RgbaImage::from_pixel(2, 2, Rgba([200, 200, 200, 255])));
    let world = site.open(&format!("{CLEAR_AIR}add sph 6 0 1 2 flags=2048 tex=white.png"));
    let truth = supersampled(&world);
    let [plain, smooth] = [false, true].map(|on| squared_error(&shoot(&world, SIDE, Filter::Trilinear, on), &truth));
    assert!(smooth < plain / 3.0, "{smooth} with it, and {plain} without");
}

#[test]
fn with_anti_aliasing_occlusion_keeps_what_lies_between_the_pixels_centres() {
    let site = Site::new();
    site.picture("Worlds/Home/white.png", &RgbaImage::from_pixel(2, 2, Rgba([200, 200, 200, 255])));
    // Each is about a third of a pixel wide.
    let pole = |at: i32| format!("add box 60 {} 1 0.2 40 0.25 flags=2048 tex=white.png\n", f64::from(at) * 2.3);
    let world = site.open(&format!("{CLEAR_AIR}{}", String::from_iter((-8..8).map(pole))));
    let mut studio = Studio::new(SIDE, SIDE);
    let settings = RenderSettings { has_msaa: true, ..RenderSettings::period() };
    let [culled, all] = [Switches::default(), Switches::all_but(&[System::Occlusion])]
        .map(|switches| studio.shoot_with(&world, camera("0,0,1,90,0"), |view, _| View { settings, switches, ..view }));
    assert!((0..SIDE).filter(|x| all[(*x, SIDE / 2)][0] > 20).count() >= 16);
    assert_same(&culled, &all, "poles");
}

#[test]
fn with_anti_aliasing_a_picture_shows_nothing_of_the_next_cell_of_its_sheet() {
    let site = Site::new();
    let world = site.open(CLEAR_AIR);
    let is_in_cell = |at: u32| (32..64).contains(&at);
    let texel = |x, y| Rgba(if is_in_cell(x) && is_in_cell(y) { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    let sheet = Image::new(RgbaImage::from_fn(96, 96, texel));
    let corners = [(-1.0, 0.0), (0.3, -1.0), (-0.3, 1.0), (1.0, 0.0)].map(|(y, z)| DVec3::new(9.0, y, z));
    let uvs = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|place| (32.2 + place * 31.6) / 96.0);
    let shape = SpriteShape::Picture { corners, uvs, lit_at: None };
    let sprites = [Sprite { shape, colour: Vec4::ONE, is_additive: true, falloff: 0.0 }];
    let settings = RenderSettings { has_msaa: true, ..RenderSettings::period() };
    let picture = Studio::new(SIDE, SIDE).shoot_with(&world, camera("0,0,0,90,0"), |view, _| View {
        settings,
        sprites: &sprites,
        sprite_sheet: Some(&sheet),
        ..view
    });
    assert!(picture.pixels().any(|pixel| (1..255).contains(&pixel[0])), "its edges are smooth");
    assert_eq!(picture.pixels().filter(|pixel| pixel[1] > 0).count(), 0);
}

#[test]
fn anisotropic_filtering_keeps_the_stripes_of_a_floor_that_runs_away() {
    let site = Site::new();
    let stripes = RgbaImage::from_fn(32, 32, |_, y| Rgba(if y < 16 { [0, 0, 0, 255] } else { [200, 200, 200, 255] }));
    site.picture("Worlds/Home/stripes.png", &stripes);
    let world = site.open(&format!("{CLEAR_AIR}add box 0 0 -0.5 60 1 60 uv=world flags=2048 tex=stripes.png"));
    let truth = supersampled(&world);
    let [plain, sharp] = [Filter::Trilinear, Filter::Anisotropic(16)]
        .map(|filter| squared_error(&shoot(&world, SIDE, filter, false), &truth));
    assert!(sharp < plain / 2.0, "{sharp} with it, and {plain} without");
}
