//! Things of wood and cloth.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::{
    ironwork::{iron, rivet},
    masonry::plaster,
};
use crate::{
    field::smoothstep,
    paint::{SPAN, TexPoint, Texel, palette::*, shapes::*},
};

/// With its grain upright.
pub fn wood(at: TexPoint, ramp: Ramp, tone: f64, height: f64) -> Texel {
    let rings = (14.0 * at.perlin(5, 1) + at.x / SPAN * TAU * 17.0).sin();
    let fibre = at.streaks(26, 2);
    let split = smoothstep(0.62, 0.85, at.perlin(43, 3));
    let tone = tone + 0.035 * rings + 0.07 * fibre + 0.05 * at.noise(3) - 0.15 * split;
    Texel::new(ramp, tone, height + 0.1 * rings + 0.2 * fibre - 0.5 * split)
}

pub fn planks(at: TexPoint, width: f64, ramp: Ramp) -> Texel {
    let plank = at.transposed().courses(SPAN, width, 47.0);
    let joint = smoothstep(0.0, 1.7, plank.inset + 0.5 * plank.at.noise(8));
    let nail = rivet(plank.offset.abs() - dvec2(59.0, width / 4.0), 1.5);
    if nail > 0.0 {
        return iron(at, 0.3, 1.5 + 0.5 * nail);
    }
    wood(plank.at.transposed(), ramp, 0.2 + joint * (0.33 + 0.07 * plank.at.random(0)), 1.5 * joint)
}

pub fn bark(at: TexPoint, ramp: Ramp) -> Texel {
    let plate = at.warped(2.5, 7).cells(11, 3);
    let ridge = smoothstep(0.0, 3.5, plate.inset);
    let tone = 0.22 + 0.22 * ridge + 0.05 * plate.at.random(0) + 0.07 * at.streaks(20, 9);
    Texel::new(ramp, tone, 2.0 * ridge + 0.5 * at.streaks(12, 14)).stained(MOSS, 0.35, 0.4 * at.patches(3, 0.25))
}

pub fn birch_bark(at: TexPoint) -> Texel {
    let scar = smoothstep(0.35, 0.55, at.streaks(4, 17)).max(at.patches(5, 0.08));
    Texel::new(STONE, 0.85 + 0.08 * at.streaks(3, 20) - 0.68 * scar, -0.5 * scar)
}

pub fn timber_frame(at: TexPoint) -> Texel {
    let from = at.warped(0.6, 5).centred().abs();
    let post = from.x - 56.0;
    let rail = from.y - 57.0;
    let brace = 4.5 - (from.x - from.y * 0.85 - 2.0).abs() * 0.76;
    let beam = |at: TexPoint, inset: f64, height: f64| wood(at, WOOD, 0.34, height + smoothstep(0.0, 2.0, inset));
    match () {
        () if rail > 0.0 => beam(at.transposed(), rail, 2.5),
        () if post > 0.0 => beam(at, post, 2.0),
        () if brace > 0.0 => beam(at.to(dvec2(from.x - from.y * 0.85, at.y)), brace, 1.4),
        () => plaster(at),
    }
}

pub fn wooden_crate(at: TexPoint) -> Texel {
    let corner = at.centred().abs();
    let frame = corner.max_element() - 48.0;
    let brace = 8.0 - (at.x + at.y - SPAN).abs() * 0.707;
    let edge = smoothstep(0.0, 1.5, frame.min(16.0 - frame));
    match () {
        () if corner.min_element() > 42.0 && frame > 0.0 => iron(at, 0.42, 4.0 + edge + rivet(corner - 55.0, 3.2)),
        () if corner.y > 48.0 => wood(at.transposed(), WOOD, 0.62, 3.0 + edge),
        () if frame > 0.0 => wood(at, WOOD, 0.62, 3.0 + edge),
        () if brace > 0.0 => {
            wood(at.to(dvec2(at.x + at.y, at.x - at.y) * 0.7), WOOD, 0.6, 2.0 + smoothstep(0.0, 1.5, brace))
        }
        () => planks(at, 16.0, WOOD).raised(-1.5).shaded(0.9),
    }
}

pub fn door(at: TexPoint) -> Texel {
    let from = at.centred();
    let strap = 4.0 - (from.y.abs() - 38.0).abs();
    let handle = (mirrored(from) - dvec2(13.0, 6.0)) * dvec2(1.0, 1.5);
    let ring = round(handle.length() - 7.0, 1.8);
    let boss = rivet(handle + DVec2::Y * 7.0, 4.0);
    match () {
        () if from.x.abs() < 1.0 => Texel::new(WOOD, 0.05, -1.0),
        () if ring + boss > 0.0 => Texel::metal(GOLD, 0.4, 3.0 + ring.max(boss)),
        () if strap > 0.0 || from.abs().max_element() > 60.0 => {
            iron(at, 0.34, 3.0 + rivet(dvec2(repeated(at.x, 16.0), 1.5 * (strap - 4.0)), 2.8))
        }
        () => planks(at, 16.0, WOOD).shaded(0.85),
    }
}

pub fn ladder(at: TexPoint, surface: fn(TexPoint, f64) -> Texel) -> Texel {
    let rail = round(at.centred().x.abs() - 54.0, 9.0);
    let rung = round(repeated(at.y, 32.0), 4.0);
    match () {
        () if rail > 0.0 => surface(at, 2.0 + 0.4 * rail),
        () if rung > 0.0 && at.centred().x.abs() < 54.0 => surface(at.transposed(), 0.6 * rung),
        () => Texel::HOLE,
    }
}

/// One copy makes a swallow-tailed banner twice as tall as it is wide.
pub fn banner(at: TexPoint, cloth: Ramp) -> Texel {
    let across = at.centred().x.abs();
    let above_hem = 106.0 + across * 0.33 - at.y + 1.2 * at.streaks(20, 2);
    if above_hem < 0.0 {
        return Texel::HOLE;
    }
    let emblem = smoothstep(-0.4, 0.4, tower((at.centred() + DVec2::Y * 13.0) * dvec2(0.5, 1.0)));
    let gold = emblem.max(line(across - 54.0, 5.0)).max(line(above_hem - 5.0, 2.5)).max(line(at.y - 5.0, 2.5));
    let fold = (at.x / SPAN * TAU * 3.0 + 2.0 * at.perlin(2, 2)).sin() * (0.3 + at.y / SPAN);
    let tone = 0.5 + 0.07 * fold + 0.05 * at.noise(6) + 0.025 * at.grain();
    Texel::new(cloth, tone, 1.5 * fold + 0.4 * gold).stained(GOLD, tone + 0.1, gold)
}
