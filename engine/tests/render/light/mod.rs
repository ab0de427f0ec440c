//! Computed light, as the renderer's pictures show it.

mod cache;
mod edits;
mod keys;
mod models;
mod random_worlds;
mod sealed;
mod surfaces;
mod tracer;

use glam::{DVec2, DVec3};
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use ozone_engine::{
    camera::{Camera, Pose},
    render::{RenderSettings, Renderer, Shading, View},
    world::World,
};

use crate::{CLEAR_AIR, DIRECT_LIGHT, Studio, site::Site};

/// The level at which [`Shading::Light`] shows a light of 1.
const FULL_LIGHT: f64 = 0.7 * 255.0;
/// Its top is at 0.
const FLOOR: &str = "add box 0 0 -0.5 24 1 24\n";
const NOON: &str = "light directional 0 0 9 255 255 255 1 size=0\n";

/// Without bloom, which would spread light over the picture.
fn profiles() -> [RenderSettings; 2] {
    [RenderSettings::period(), RenderSettings { has_post_fx: false, ..RenderSettings::default() }]
}

/// A data root with plain images, and `cube.obj`, which is 1 wide.
fn site() -> Site {
    let site = Site::new();
    for (name, colour) in [("white", [255; 4]), ("red", [255, 0, 0, 255])] {
        site.picture(&format!("{name}.png"), &RgbaImage::from_pixel(2, 2, Rgba(colour)));
    }
    let mut cube = String::new();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [normal, across, along] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
        for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
            cube += &format!("v {}\n", words(((normal + across * u) * sign + along * v) / 2.0));
        }
        cube += &format!("vn {}\nf -4//-1 -3//-1 -2//-1 -1//-1\n", words(normal * sign));
    }
    site.write("cube.obj", cube);
    site
}

fn words(vector: DVec3) -> String {
    format!("{} {} {}", vector.x, vector.y, vector.z)
}

/// A world in which all light comes straight from lamps and suns.
fn directly_lit(text: &str) -> World {
    World::from_text(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{text}")).unwrap()
}

fn light_of(pixel: Rgb<u8>) -> DVec3 {
    (DVec3::from(pixel.0.map(f64::from)) / FULL_LIGHT).powf(2.2)
}

/// A flat view, `width` units across.
fn from_above(centre: DVec2, width: f64) -> Camera {
    Camera::orthographic(Pose { eye: centre.extend(0.0), yaw: 0.0, pitch: -90.0 }, width, 50.0)
}

/// It sees one point of a surface and nothing else.
fn close_to(point: DVec3, normal: DVec3) -> Camera {
    Camera { near: 0.01, far: 1.0, ..Camera::perspective(crate::looking_at(point + normal * 0.05, point), 1.0) }
}

/// The largest difference between two pixels side by side.
fn largest_step(picture: &RgbImage) -> u8 {
    let step = |(x, y, pixel): (u32, u32, &Rgb<u8>)| {
        let others = [(x + 1, y), (x, y + 1)].map(|(x, y)| picture.get_pixel_checked(x, y).unwrap_or(pixel));
        others.iter().flat_map(|other| (0..3).map(move |channel| other[channel].abs_diff(pixel[channel]))).max()
    };
    picture.enumerate_pixels().filter_map(step).max().unwrap()
}

/// Within 4% and 0.01, which is about what 8 bits in a texel and 8 in a pixel leave.
fn is_close(found: DVec3, expected: DVec3) -> bool {
    (found - expected).abs().cmple(0.01 + 0.04 * expected).all()
}

#[track_caller]
fn assert_light(found: DVec3, expected: f64, what: impl std::fmt::Display) {
    assert!(is_close(found, DVec3::splat(expected)), "{found:.3} is not {expected:.3}: {what}");
}

impl Studio {
    fn light_picture(&mut self, world: &World, camera: Camera) -> RgbImage {
        self.shoot_with(world, camera, |view, _| View { shading: Shading::Light, ..view })
    }

    fn light_at(&mut self, world: &World, point: DVec3, normal: DVec3) -> DVec3 {
        light_of(self.light_picture(world, close_to(point, normal))[(0, 0)])
    }

    fn floor_light(&mut self, world: &World, x: f64, y: f64) -> DVec3 {
        self.light_at(world, DVec3::new(x, y, 0.0), DVec3::Z)
    }

    /// With a renderer that has seen nothing else.
    fn light_from_scratch(&mut self, world: &World, camera: Camera) -> RgbImage {
        let used = std::mem::replace(&mut self.renderer, Renderer::new(self.headless.gpu()).unwrap());
        let picture = self.light_picture(world, camera);
        self.renderer = used;
        picture
    }
}
