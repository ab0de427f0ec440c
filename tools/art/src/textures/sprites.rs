//! The sheet of pictures that the game's effects are drawn with. All but fire are pale, for the game to tint.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, DVec4, dvec2};
use image::{Rgba, RgbaImage};

use crate::{
    field::smoothstep,
    paint::{SPAN, TexPoint, palette::*},
};

const CELL: u32 = 64;
const COLUMNS: u32 = 8;
const ROWS: u32 = 4;
const FIREBALL_FRAMES: u32 = 8;

/// A point of one picture.
#[derive(Clone, Copy)]
struct SpritePoint {
    /// From -1 to 1, rightward and upward.
    offset: DVec2,
    radius: f64,
    at: TexPoint,
}

/// In the order of the client's `SheetCell`s, after the fireball's row.
const PICTURES: [fn(SpritePoint) -> DVec4; 24] = [
    smoke, smoke, spray, spray, droplet, chip, glow, spark, //
    star, flame, ring, orb, slash, beam, casing, glint, //
    hole, hole, scorch, splat, splat, splat, gash, burn,
];

pub fn sheet() -> RgbaImage {
    RgbaImage::from_fn(COLUMNS * CELL, ROWS * CELL, |x, y| {
        let cell = x / CELL + y / CELL * COLUMNS;
        let within = (dvec2((x % CELL).into(), (y % CELL).into()) + 0.5) / f64::from(CELL);
        let offset = (within * 2.0 - 1.0) * dvec2(1.0, -1.0);
        let picture = cell.checked_sub(FIREBALL_FRAMES);
        let at = TexPoint::new(within * SPAN, "sprites").reseeded(picture.map_or(-1, |picture| picture as i32));
        let point = SpritePoint { offset, radius: offset.length(), at };
        let colour = match picture {
            Some(picture) => PICTURES[picture as usize](point),
            None => fireball(point, f64::from(cell) / f64::from(FIREBALL_FRAMES - 1)),
        };
        let levels = (colour.clamp(DVec4::ZERO, DVec4::ONE) * 255.0).round();
        if levels.w == 0.0 { Rgba([0; 4]) } else { Rgba(levels.as_u8vec4().to_array()) }
    })
}

fn grey(tone: f64, alpha: f64) -> DVec4 {
    DVec3::splat(tone).extend(alpha)
}

impl SpritePoint {
    /// From about -1 to 1 with the direction from the middle, with about this many lobes.
    fn rays(self, lobes: i32) -> f64 {
        self.at.to(dvec2(self.offset.to_angle() / TAU * SPAN, 0.0)).perlin(lobes, 1)
    }

    /// The height of a heap of balls, where it is above zero.
    fn billows(self, spread: f64) -> f64 {
        let offset = self.offset + 0.06 * dvec2(self.at.noise(7), self.at.reseeded(1).noise(7));
        let ball = |ball: i32| {
            let out = (f64::from(ball) / 15.0).sqrt();
            let centre = DVec2::from_angle(2.4 * f64::from(ball) + 0.5 * self.at.random(ball)) * out * spread;
            let radius = 0.44 - 0.17 * out + 0.05 * self.at.random(ball + 50);
            let inside = radius * radius - offset.distance_squared(centre);
            if inside > 0.0 { inside.sqrt() + 0.22 * (1.0 - out) } else { 0.0 }
        };
        (0..16).map(ball).fold(0.0, f64::max)
    }

    /// 1 in drops that are strewn between these distances from the middle, and are smaller farther out.
    fn drops(self, count: i32, [near, far]: [f64; 2], size: f64) -> f64 {
        let drop = |drop: i32| {
            let out = 0.5 + 0.5 * self.at.random(drop);
            let way = DVec2::from_angle(PI * self.at.random(drop + 100));
            let offset = self.offset - way * (near + (far - near) * out);
            let distance = dvec2(0.6 * offset.dot(way), offset.perp_dot(way)).length();
            smoothstep(0.012, -0.012, distance - size * (1.15 - out))
        };
        (0..count).map(drop).fold(0.0, f64::max)
    }
}

/// From white heat at an `age` of 0 to torn smoke at 1.
fn fireball(point: SpritePoint, age: f64) -> DVec4 {
    let height = point.billows(0.5 + 0.12 * age);
    let churn = point.at.moved(0.0, 22.0 * age).warped(5.0, 4).noise(5);
    let heat = 0.42 + 1.15 * height + 0.24 * churn - 1.05 * age;
    let soot = SOOT.blend(0.15 + 0.7 * height + 0.1 * churn);
    let colour = soot.lerp(FIRE.blend(heat), smoothstep(-0.12, 0.1, heat)) / 255.0;
    let tear = (age - 0.55).max(0.0) * (0.75 - 0.9 * churn).max(0.0);
    colour.extend(smoothstep(0.0, 0.14, height - tear))
}

fn smoke(point: SpritePoint) -> DVec4 {
    let height = point.billows(0.58);
    let light = 0.55 + 0.6 * height + 0.14 * point.offset.y + 0.1 * point.at.noise(6);
    grey(light, smoothstep(0.02, 0.55, height + 0.12 * point.at.noise(5)) * smoothstep(0.0, 0.1, height))
}

/// Liquid in the air.
fn spray(point: SpritePoint) -> DVec4 {
    let reach = 0.36 + 0.34 * point.rays(11) + 0.14 * point.rays(23);
    let body = smoothstep(0.03, -0.03, point.radius - reach + 0.12 * point.at.noise(9));
    let mist = 0.4 * smoothstep(0.8, 0.2, point.radius) * (0.6 + point.at.noise(12));
    let tone = 0.72 + 0.3 * point.at.noise(7) + 0.25 * point.radius;
    grey(tone, body.max(point.drops(34, [0.35, 0.92], 0.06)).max(mist))
}

/// It falls upward in the picture, with its tail behind.
fn droplet(point: SpritePoint) -> DVec4 {
    let DVec2 { x, y } = point.offset;
    let half_width = (1.0 - y * y).max(0.0).sqrt() * (0.62 + 0.38 * y);
    grey(0.8 + 0.25 * y - 0.2 * x, f64::from(x.abs() < half_width))
}

fn chip(point: SpritePoint) -> DVec4 {
    let sides = [0.3, 1.9, 3.0, 4.1, 5.3].map(|angle| DVec2::from_angle(angle).dot(point.offset));
    let (side, out) = (0..).zip(sides).fold((0, 0.0), |most, side| if side.1 > most.1 { side } else { most });
    grey(0.7 + 0.3 * point.at.random(side), f64::from(out < 0.62))
}

fn glow(point: SpritePoint) -> DVec4 {
    grey(1.0, (1.0 - point.radius).max(0.0).powi(2))
}

/// Its head is at the top.
fn spark(point: SpritePoint) -> DVec4 {
    let DVec2 { x, y } = point.offset;
    let along = smoothstep(-1.0, 0.7, y) * smoothstep(1.0, 0.85, y);
    grey(1.0, along * smoothstep(0.3 + 0.7 * along, 0.0, x.abs()))
}

/// A muzzle's flash from behind.
fn star(point: SpritePoint) -> DVec4 {
    let petals = (2.5 * point.offset.to_angle()).cos().abs().powi(5);
    let reach = 0.45 + 0.42 * petals + 0.2 * point.rays(19);
    let heat = 1.0 - point.radius / reach + 0.12 * point.at.noise(9);
    grey(1.0, smoothstep(0.0, 0.12, heat) * (0.3 + 0.9 * heat))
}

/// The same from the side, with the muzzle at the bottom.
fn flame(point: SpritePoint) -> DVec4 {
    let along = 0.5 + 0.5 * point.offset.y;
    let half_width = 2.1 * along.sqrt() * (1.0 - along) + 0.01;
    let heat = 1.0 - point.offset.x.abs() / half_width - 0.3 * along + 0.45 * along.sqrt() * point.at.streaks(9, 3);
    grey(1.0, smoothstep(0.0, 0.15, heat) * (0.3 + 0.9 * heat))
}

fn ring(point: SpritePoint) -> DVec4 {
    let front = smoothstep(0.55, 0.9, point.radius).powi(2) * smoothstep(0.98, 0.9, point.radius);
    grey(1.0, front * (0.8 + 0.5 * point.rays(25)))
}

/// A ball of energy with a dark rim, which shows against a bright wall too.
fn orb(point: SpritePoint) -> DVec4 {
    let out = point.radius + 0.1 * point.rays(13) * point.radius + 0.04 * point.at.noise(8);
    grey(0.2 + 0.8 * smoothstep(0.85, 0.45, out), smoothstep(0.92, 0.78, out))
}

/// The arc that a blade leaves, bright at its left end.
fn slash(point: SpritePoint) -> DVec4 {
    let along = smoothstep(1.0, -0.7, point.offset.x) * smoothstep(-1.0, -0.85, point.offset.x);
    let below = 0.8 - 1.3 * point.offset.x.powi(2) - point.offset.y;
    let streaks = 0.75 + 0.5 * point.at.to(dvec2(0.0, below * 60.0)).perlin(1, 17);
    grey(1.0, along * streaks * smoothstep(-0.03, 0.03, below) * smoothstep(0.05 + 0.8 * along, 0.0, below))
}

/// The same all the way up.
fn beam(point: SpritePoint) -> DVec4 {
    let inside = 1.0 - point.offset.x.abs();
    grey(1.0, 0.5 * inside * inside + 0.6 * smoothstep(0.7, 0.85, inside))
}

fn casing(point: SpritePoint) -> DVec4 {
    let DVec2 { x, y } = point.offset;
    let half_width = if y < -0.75 { 0.42 } else { 0.34 };
    let tone = (1.0 - 1.3 * (x + 0.1).abs()) * if (-0.75..-0.62).contains(&y) { 0.5 } else { 1.0 };
    grey(tone, f64::from(x.abs() < half_width && y.abs() < 0.9))
}

fn glint(point: SpritePoint) -> DVec4 {
    let arms = point.offset.abs().map(f64::sqrt).element_sum();
    grey(1.0, smoothstep(1.05, 0.5, arms))
}

/// A black pit in a pale, cracked crater.
fn hole(point: SpritePoint) -> DVec4 {
    let crater = 0.5 + 0.22 * point.rays(7) + 0.08 * point.rays(17);
    let pit = smoothstep(0.3, 0.2, point.radius + 0.05 * point.rays(9));
    let crack = smoothstep(0.07, 0.02, point.rays(5).abs()) * smoothstep(0.95, 0.5, point.radius);
    let chipped = smoothstep(0.03, -0.03, point.radius - crater);
    let tone = chipped * (0.42 - 0.55 * point.offset.y + 0.2 * point.rays(13)) * (1.0 - pit) * (1.0 - crack);
    grey(tone, pit.max(0.8 * chipped).max(0.8 * crack).max(0.5 * smoothstep(0.95, 0.4, point.radius)))
}

fn scorch(point: SpritePoint) -> DVec4 {
    let reach = 0.78 + 0.2 * point.rays(21) + 0.12 * point.rays(47);
    let soot = smoothstep(reach.min(0.98), 0.2, point.radius) * (0.92 + 0.25 * point.at.noise(10));
    grey(0.04, soot.max(0.7 * point.drops(24, [0.5, 0.9], 0.04)))
}

/// Liquid on a surface.
fn splat(point: SpritePoint) -> DVec4 {
    let reach = 0.36 + 0.2 * point.rays(5) + 0.55 * point.rays(15).max(0.0).powi(2);
    let inside = reach - point.radius + 0.07 * point.at.noise(7);
    let alpha = smoothstep(-0.015, 0.015, inside).max(point.drops(26, [0.4, 0.9], 0.085));
    grey(0.55 + 0.7 * point.radius + 0.15 * point.at.noise(9), 0.92 * alpha)
}

/// A cut from left to right, with a bright lower lip.
fn gash(point: SpritePoint) -> DVec4 {
    let half_width = 0.11 * (1.0 - (point.offset.x / 0.95).powi(2)) * (1.0 + 0.6 * point.at.perlin(14, 1));
    let across = point.offset.y + 0.08 * point.offset.x.powi(2);
    grey(if across < -0.3 * half_width { 0.75 } else { 0.03 }, 0.9 * f64::from(across.abs() < half_width))
}

/// A melted pit with a ring about it.
fn burn(point: SpritePoint) -> DVec4 {
    let out = point.radius + 0.05 * point.rays(15);
    let rim = smoothstep(0.1, 0.02, (out - 0.36).abs());
    grey(0.04 + 0.4 * rim, smoothstep(0.95, 0.3, out + 0.15 * point.rays(31)))
}
