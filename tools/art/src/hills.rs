//! A heightmap of a valley with a level floor.

use glam::dvec2;
use image::{GrayImage, Luma};

use crate::field::{clouds, smoothstep};

const RADIUS: u32 = 24;
const FLOOR_GREY: f64 = 25.0;
/// CSG does not cut terrain, so a building with cellars or pools needs a pit to stand in.
const PIT_RADIUS: f64 = 3.0;

pub fn valley() -> GrayImage {
    GrayImage::from_fn(2 * RADIUS + 1, 2 * RADIUS + 1, |x, y| {
        let pixel = dvec2(x.into(), y.into());
        let from_middle = pixel - f64::from(RADIUS);
        let rise = smoothstep(11.0, 23.0, from_middle.length());
        let grey = FLOOR_GREY + rise * (95.0 + 55.0 * clouds(pixel, 6.0, 95));
        Luma([if from_middle.abs().max_element() <= PIT_RADIUS { 0 } else { grey.round() as u8 }])
    })
}
