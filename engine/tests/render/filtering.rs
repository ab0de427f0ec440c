//! Anti-aliasing and anisotropic filtering, each against a larger picture that is averaged down.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use ozone_engine::{
    render::{Filter, RenderSettings, View},
    world::World,
};

use crate::{CLEAR_AIR, Studio, camera, site::Site};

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
