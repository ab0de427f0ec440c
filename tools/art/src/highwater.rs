//! A lake in a bowl of hills, with a trail around it. Users' copies of version 0.2.0's Highwater stand on it.
//!
//! A heightmap has one texture, so there is a map for each kind of ground. They share one shape, and each sinks a
//! little wherever another should show. Points are in the world's units.

use std::sync::LazyLock;

use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles, dvec2, dvec3};
use image::{Rgb, RgbImage};
use noise::{Fbm, MultiFractal, NoiseFn, Perlin};

use crate::{encode, field::smoothstep, recipe::Recipe};

/// These four agree with the world's `heightmap` lines.
const CENTRE: DVec2 = dvec2(-10.0, -10.0);
const CELL: f64 = 2.5;
const BLACK: f64 = -10.0;
const WHITE: f64 = 92.0;
/// The game takes the mean of red, green and blue, which gives three times the steps of a grey image.
const STEPS: f64 = 3.0 * 255.0;

/// A kind of ground.
struct GroundLayer {
    name: &'static str,
    /// Cells from the centre to its map's edge.
    radius: u32,
}

const LAYERS: [GroundLayer; 4] = [
    GroundLayer { name: "meadow", radius: 64 },
    GroundLayer { name: "rock", radius: 72 },
    GroundLayer { name: "shore", radius: 32 },
    GroundLayer { name: "trail", radius: 42 },
];

const LAKE: DVec2 = dvec2(-10.0, -16.0);
const LAKE_RADII: DVec2 = dvec2(62.0, 64.0);

/// From the start to the gatehouse, around the lake and back to it.
#[rustfmt::skip]
const TRAIL: [[f64; 3]; 26] = [
    [-55.0, 77.0, 15.2], [-48.0, 63.0, 13.4], [-36.0, 63.0, 10.5], [-22.0, 72.0, 5.5], [-8.0, 72.0, 2.8],
    [10.0, 71.0, 2.8], [28.0, 62.0, 3.6], [44.0, 50.0, 2.8], [56.0, 38.0, 2.8], [70.0, 22.0, 6.0], [76.0, 4.0, 11.5],
    [68.0, -14.0, 17.6], [68.0, -56.0, 17.6], [56.0, -72.0, 21.0], [38.0, -88.0, 24.5], [16.0, -100.0, 25.6],
    [-14.0, -100.0, 27.0], [-32.0, -92.0, 25.6], [-56.0, -92.0, 25.6], [-72.0, -80.0, 25.6], [-74.0, -66.0, 25.6],
    [-88.0, -52.0, 23.5], [-90.0, -24.0, 15.0], [-84.0, 10.0, 6.0], [-60.0, 36.0, 2.4], [-12.0, 60.0, 2.4],
];

/// Level ground for a building.
struct BuildingSite {
    middle: DVec3,
    half_size: DVec2,
}

const SITES: [BuildingSite; 7] = [
    BuildingSite { middle: dvec3(-58.0, 84.0, 15.4), half_size: dvec2(5.0, 5.0) },
    BuildingSite { middle: dvec3(0.0, 65.0, 2.8), half_size: dvec2(14.0, 11.0) },
    BuildingSite { middle: dvec3(48.0, 48.0, 2.8), half_size: dvec2(17.0, 13.0) },
    BuildingSite { middle: dvec3(70.0, -38.0, 17.6), half_size: dvec2(13.0, 20.0) },
    BuildingSite { middle: dvec3(16.0, -100.0, 25.6), half_size: dvec2(10.0, 9.0) },
    BuildingSite { middle: dvec3(-44.0, -88.0, 25.6), half_size: dvec2(14.0, 10.0) },
    BuildingSite { middle: dvec3(-74.0, -58.0, 25.6), half_size: dvec2(7.0, 10.0) },
];

/// The river runs south along this line, and falls into the lake.
const RIVER_X: f64 = -44.0;
const RIVER_BED: f64 = 22.4;

static NOISE: LazyLock<Fbm<Perlin>> = LazyLock::new(|| Fbm::new(1998).set_octaves(3));

/// From about -1 to 1, with features of about this size.
fn bumps(point: DVec2, size: f64) -> f64 {
    1.5 * NOISE.get((point / size + 0.37 * size).to_array())
}

/// The nearest point of each stretch of the trail.
fn trail_points(point: DVec2) -> impl Iterator<Item = DVec3> {
    TRAIL.windows(2).map(move |ends| {
        let from = DVec3::from(ends[0]);
        let to = DVec3::from(ends[1]);
        let run = (to - from).xy();
        from.lerp(to, ((point - from.xy()).dot(run) / run.length_squared()).clamp(0.0, 1.0))
    })
}

fn trail_distance(point: DVec2) -> f64 {
    trail_points(point).map(|near| near.xy().distance(point)).fold(f64::MAX, f64::min)
}

/// The trail's height, carried smoothly over the land beside it.
fn shelf(point: DVec2) -> f64 {
    let weighted =
        trail_points(point).map(|near| dvec2(near.z, 1.0) / (near.xy().distance_squared(point) + 4.0).powi(2));
    let sum: DVec2 = weighted.sum();
    sum.x / sum.y
}

/// Zero inside the rectangle.
fn outside(point: DVec2, middle: DVec2, half_size: DVec2) -> f64 {
    ((point - middle).abs() - half_size).max(DVec2::ZERO).length()
}

fn height(point: DVec2) -> f64 {
    let shelf = shelf(point);
    let inland = (((point - LAKE) / LAKE_RADII).length() - 1.0) * LAKE_RADII.x + 3.0 * bumps(point, 22.0);
    // The shore is a beach in the south and a cliff in the north.
    let bank = smoothstep(0.0, 9.0.lerp(30.0, smoothstep(-20.0, 50.0, point.y)), inland);
    let mut height = (inland * 0.35).clamp(-7.0, 1.5).lerp(shelf + 1.6 * bumps(point, 24.0), bank);

    // The hills are lowest in the south-west, to let the sun in.
    let from_centre = point - CENTRE;
    let lowness = smoothstep(0.2, 1.0, from_centre.normalize_or_zero().dot(dvec2(-0.8, 0.6)));
    let ridges = 1.0 - bumps(point, 110.0).abs();
    let hills = smoothstep(98.0, 178.0, from_centre.length() + 8.0 * bumps(point, 60.0));
    height += hills * (10.0 + 44.0 * ridges) * (1.0 - 0.55 * lowness);

    let island = outside(point, dvec2(0.0, -22.0), dvec2(26.0, 34.0));
    height = height.max(-7.0 + (9.0 + 4.0 * bumps(point, 9.0)) * smoothstep(12.0, 2.0, island));
    // The keep's cellar needs a pit to stand in.
    height = height.lerp(-3.0, smoothstep(3.0, 0.0, outside(point, dvec2(0.0, -50.0), dvec2(4.0, 4.0))));

    height = height.lerp(shelf, smoothstep(8.0, 2.5, trail_distance(point)));
    for BuildingSite { middle, half_size } in SITES {
        height = height.lerp(middle.z, smoothstep(7.0, 0.0, outside(point, middle.xy(), half_size)));
    }
    let river = smoothstep(7.5, 3.0, outside(point, dvec2(RIVER_X, -95.0), dvec2(0.0, 22.0)));
    height = height.lerp(height.min(RIVER_BED), river);
    // The cliff of the falls is made of brushes, so that a cave can be cut into it.
    height.lerp(height.min(-4.0), smoothstep(2.5, 0.0, outside(point, dvec2(RIVER_X, -68.0), dvec2(6.0, 9.5))))
}

/// How strongly each of [`LAYERS`] claims a point.
fn claims(point: DVec2) -> [f64; 4] {
    let rise = |along: DVec2| (height(point + along * CELL) - height(point - along * CELL)) / (2.0 * CELL);
    let slope = dvec2(rise(DVec2::X), rise(DVec2::Y)).length();
    let height = height(point);
    let ragged = bumps(point, 7.0);
    let rock = (slope - 1.0 + 0.2 * ragged) * 2.0 + 2.0 * smoothstep(55.0, 80.0, height);
    let beyond_meadow = 9.0 * smoothstep(150.0, 157.0, (point - CENTRE).abs().max_element());
    let shore = (1.1 - height + 0.4 * ragged).min(1.0);
    [-beyond_meadow, rock, shore, (2.3 + 0.6 * ragged - trail_distance(point)) * 0.5]
}

fn layer(index: usize, radius: u32) -> RgbImage {
    RgbImage::from_fn(2 * radius + 1, 2 * radius + 1, |x, y| {
        let point = CENTRE + (dvec2(x.into(), y.into()) - f64::from(radius)) * CELL;
        let claims = claims(point);
        let sunk = (claims.into_iter().fold(f64::MIN, f64::max) - claims[index]).min(1.5) * 0.6;
        let steps = |units: f64| units / (WHITE - BLACK) * STEPS;
        let level = (steps(height(point) - BLACK).round() - steps(sunk).ceil()).clamp(0.0, STEPS) as u32;
        Rgb([0, 1, 2].map(|channel| ((level + channel) / 3) as u8))
    })
}

pub fn recipes() -> impl Iterator<Item = Recipe> {
    LAYERS.into_iter().enumerate().map(|(index, GroundLayer { name, radius })| {
        Recipe::new(format!("Tex/Terrain/highwater_{name}.png"), move || encode::png(layer(index, radius)))
    })
}
