//! Ground, plants, water and fire.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2, dvec2, ivec2};

use crate::{
    field::{SIZE, chance, clouds, ease, pebbles, speckle, streaks},
    paint::Texel,
    palette::{FIRE, MOSS, PINE, SAND, STONE, WATER, WOOD},
};

fn warped(point: DVec2, by: f64, seed: u32) -> DVec2 {
    point + by * dvec2(clouds(point, 5.0, seed), clouds(point, 5.0, seed + 1))
}

pub fn grass(point: DVec2) -> Texel {
    let blades = streaks(point, dvec2(34.0, 12.0), 40);
    Texel::new(MOSS, 0.5 + 0.06 * clouds(point, 5.0, 41) + 0.09 * blades + 0.04 * speckle(point, 42), 0.5 * blades)
}

pub fn dirt(point: DVec2) -> Texel {
    let grit = pebbles(point, IVec2::splat(8), 43);
    let dome = 2.6 * chance(grit.cell, 45) - grit.offset.length();
    if dome > 0.0 {
        return Texel::new(STONE, 0.42, 0.5 + 0.6 * dome);
    }
    Texel::new(WOOD, 0.44 + 0.08 * clouds(point, 5.0, 46) + 0.03 * speckle(point, 47), 0.5 * clouds(point, 14.0, 48))
}

pub fn rock(point: DVec2) -> Texel {
    let slab = pebbles(warped(point, 3.0, 49), ivec2(3, 5), 51);
    let tilt = dvec2(chance(slab.cell, 53), chance(slab.cell, 54)).dot(slab.offset);
    let face = ease(0.0, 2.0, slab.inset);
    let height = face * (1.0 + 0.15 * tilt) + 0.8 * streaks(point, dvec2(6.0, 11.0), 55);
    Texel::new(STONE, 0.27 + 0.15 * face + 0.05 * chance(slab.cell, 56) + 0.05 * clouds(point, 4.0, 57), height)
}

pub fn sand(point: DVec2) -> Texel {
    let ripple = ((5.0 * point.y + point.x) / SIZE * TAU + 2.2 * clouds(point, 2.5, 58)).sin();
    Texel::new(SAND, 0.58 + 0.04 * clouds(point, 4.0, 59) + 0.03 * speckle(point, 60), 0.55 * ripple)
}

pub fn water(point: DVec2) -> Texel {
    let glint = ease(2.0, 0.0, pebbles(warped(point, 3.0, 61), IVec2::splat(4), 63).inset);
    let swell = clouds(point, 3.0, 65);
    Texel::new(WATER, 0.44 + 0.08 * swell + glint * glint * (0.17 + 0.14 * swell), 0.0)
}

pub fn bark(point: DVec2) -> Texel {
    let ridge = ease(0.0, 0.5, streaks(point, dvec2(9.0, 2.0), 66).abs());
    Texel::new(WOOD, 0.2 + 0.22 * ridge + 0.05 * clouds(point, 12.0, 67), ridge)
}

pub fn needles(point: DVec2) -> Texel {
    let bough = pebbles(warped(point, 2.0, 68), ivec2(6, 4), 70);
    let needles = streaks(point, dvec2(36.0, 7.0), 72);
    Texel::new(PINE, 0.5 + 0.018 * bough.offset.y + 0.16 * needles, 0.5 * needles)
}

pub fn flame(point: DVec2) -> Texel {
    Texel::new(FIRE, 0.62 + 0.4 * streaks(warped(point, 3.0, 73), dvec2(7.0, 3.0), 75), 0.0)
}
