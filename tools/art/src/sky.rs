//! An evening sky. Each face of the sky's cube shows the middle 70% of its image, and one image serves all four sides.

use glam::{DVec2, DVec3, dvec2, dvec3};
use image::{Rgb, RgbImage};
use noise::NoiseFn;

use crate::{
    field::{NOISE, SIZE, chance, ease, streaks},
    palette::{CLOUD, HAZE, SKY},
};

const PIXELS: u32 = 400;
const SHOWN: f64 = 0.7;

pub fn cap() -> RgbImage {
    face(|at| air(at.extend(1.0), at))
}

pub fn side() -> RgbImage {
    face(|at| {
        let direction = dvec3(at.x, 1.0, -at.y);
        let elevation = direction.normalize().z;
        let ranges = [(0.17, 5.0, 0.72), (0.1, 8.0, 0.48)].into_iter().zip(90..);
        ranges.fold(air(direction, at), |behind, ((height, peaks, tone), seed)| {
            let around = dvec2(at.x * SIZE / 2.0, 0.0);
            let crest = height + 0.05 * streaks(around, dvec2(peaks, 1.0), seed) - elevation;
            let crags = streaks(around + dvec2(0.0, elevation * 40.0), DVec2::splat(14.0), seed);
            let slope = HAZE.blend(tone + 2.4 * (height - elevation) + 0.07 * crags * ease(0.12, 0.0, crest));
            behind.lerp(slope, ease(0.0, 0.004, crest))
        })
    })
}

/// `colour` gets points that run from -1 to 1 over the part that is shown.
fn face(colour: impl Fn(DVec2) -> DVec3) -> RgbImage {
    RgbImage::from_fn(PIXELS, PIXELS, |x, y| {
        let pixel = dvec2(x.into(), y.into());
        let at = ((pixel + 0.5) / f64::from(PIXELS) * 2.0 - 1.0) / SHOWN;
        let dither = 0.6 * chance(pixel.as_ivec2(), 92);
        Rgb((colour(at.clamp(DVec2::NEG_ONE, DVec2::ONE)) + dither).round().as_u8vec3().to_array())
    })
}

fn air(direction: DVec3, on_face: DVec2) -> DVec3 {
    let elevation = direction.normalize().z.max(0.0);
    let overhead = direction.normalize().truncate() / (elevation + 0.22);
    let noise = |at: DVec2| NOISE.get([1.7 * at.x + 3.3, 1.7 * at.y + 8.1, 0.4]);
    // At its edges a face has the symmetry of the cube, so it joins its neighbours whichever way it is turned.
    let mirrored = dvec2(overhead.abs().max_element(), overhead.abs().min_element());
    let freedom = ease(1.0, 0.6, on_face.abs().max_element());
    let density = noise(overhead) * freedom + noise(mirrored) * (1.0 - freedom);
    let clear = SKY.blend((1.0 - elevation).powf(1.6) * 1.25);
    let cloud = CLOUD.blend(1.1 - 0.35 * elevation - 0.9 * density);
    clear.lerp(cloud, 0.85 * ease(-0.12, 0.35, density) * ease(0.08, 0.3, elevation))
}
