//! Things made of wood, metal and cloth.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use crate::{
    field::{SIZE, chance, clouds, courses, ease, streaks},
    paint::Texel,
    palette::{CLAY, CRIMSON, FIRE, SAND, SLATE, WOOD},
};

/// From the middle, folded into one quarter.
fn folded(point: DVec2) -> DVec2 {
    (point - SIZE / 2.0).abs()
}

fn iron(point: DVec2, tone: f64, height: f64) -> Texel {
    let is_rusty = clouds(point, 6.0, 80) - 0.25 * height > 0.42;
    let tone = tone + 0.05 * clouds(point, 4.0, 81) + 0.03 * streaks(point, dvec2(3.0, 30.0), 82);
    if is_rusty { Texel::new(CLAY, tone - 0.12, height) } else { Texel::new(SLATE, tone, height) }
}

fn rivet(offset: DVec2) -> f64 {
    1.4 * ease(2.2, 0.4, offset.length())
}

pub fn wooden_crate(point: DVec2) -> Texel {
    let corner = folded(point);
    let timber = |waves, tone: f64, height| Texel::new(WOOD, tone + 0.11 * streaks(point, waves, 83), height);
    let (along, upright) = (dvec2(2.0, 24.0), dvec2(24.0, 2.0));
    let off_brace = (point.x + point.y - SIZE).abs();
    match () {
        () if corner.min_element() > 22.0 => iron(point, 0.4, 2.4 + rivet(corner - 27.0)),
        () if corner.max_element() > 31.0 => timber(along, 0.4, 1.0),
        () if corner.y > 24.0 => timber(along, 0.66, 2.0),
        () if corner.x > 24.0 => timber(upright, 0.66, 2.0),
        () if off_brace < 6.0 => timber(DVec2::splat(9.0), 0.62, 1.4),
        () => {
            let board = courses(point, dvec2(8.0, SIZE), 0.0);
            let shadow = ease(4.0, 0.0, (24.0 - corner.max_element()).min(off_brace - 6.0));
            timber(upright, 0.48 + 0.05 * chance(board.cell, 84) - 0.15 * shadow, board.inset.min(1.0) - 1.0)
        }
    }
}

pub fn metal(point: DVec2) -> Texel {
    let plate = courses(point, dvec2(32.0, 32.0), 0.0);
    let edge = ease(0.0, 1.5, plate.inset);
    let height = edge + rivet(plate.offset.abs() - 12.0) - 0.6 * ease(7.0, 8.5, plate.inset);
    iron(point, 0.24 + 0.27 * edge + 0.04 * chance(plate.cell, 85), height)
}

pub fn grate(point: DVec2) -> Texel {
    let opening = courses(point + 8.0, DVec2::splat(16.0), 0.0);
    if opening.inset > 2.5 {
        return Texel::HOLE;
    }
    iron(point, 0.36, 0.4 + 0.6 * ease(2.5, 0.5, opening.inset) + rivet(opening.offset.abs() - 8.0))
}

pub fn lamp(point: DVec2) -> Texel {
    let corner = folded(point);
    if corner.max_element() > 25.0 {
        return iron(point, 0.3, 2.0 * ease(32.5, 30.0, corner.max_element()) + rivet(corner - 28.0));
    }
    if (corner.element_sum() - 25.0).abs() < 1.5 || corner.min_element() < 1.0 && corner.max_element() > 12.0 {
        return iron(point, 0.2, 0.6);
    }
    Texel::new(FIRE, 1.02 - corner.length() / 55.0 + 0.05 * clouds(point, 10.0, 86), 0.0)
}

/// One copy makes a swallow-tailed banner twice as tall as it is wide.
pub fn banner(point: DVec2) -> Texel {
    let across = folded(point).x;
    let above_hem = 52.0 + across * 0.375 - point.y;
    if above_hem < 0.0 {
        return Texel::HOLE;
    }
    let emblem = dvec2(across, 2.0 * (point.y - 25.0).abs());
    let is_gold = (26.0..29.0).contains(&across)
        || (1.5..3.0).contains(&above_hem)
        || (12.0..17.0).contains(&emblem.length())
        || emblem.element_sum() < 7.0;
    let fold = (point.x / SIZE * TAU * 3.0 + clouds(point, 2.0, 87)).sin() * point.y / SIZE;
    Texel::new(if is_gold { SAND } else { CRIMSON }, 0.52 + 0.12 * fold + 0.04 * clouds(point, 8.0, 88), 0.0)
}
