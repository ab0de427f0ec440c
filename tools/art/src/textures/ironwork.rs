//! The foundry's iron and brass.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::fluids::flame;
use crate::{
    field::smoothstep,
    paint::{Course, TexPoint, Texel, course, palette::*, shapes::*},
};

pub fn rivet(offset: DVec2, radius: f64) -> f64 {
    0.7 * round(offset.length(), radius)
}

/// Scratched, and rusty in patches.
pub fn iron(at: TexPoint, tone: f64, height: f64) -> Texel {
    let scratch = smoothstep(0.68, 0.85, at.warped(4.0, 2).perlin(4, 59));
    let tone = tone + 0.06 * at.noise(4) + 0.025 * at.noise(23) + 0.015 * at.grain() + 0.08 * scratch;
    let rust = at.patches(4, 0.2) * (0.75 + 0.4 * at.streaks(16, 3));
    Texel::metal(IRON, tone, height + 0.15 * rust * at.grain()).stained(RUST, tone + 0.1 * at.noise(18), 0.45 * rust)
}

fn brass(at: TexPoint, height: f64) -> Texel {
    Texel::metal(GOLD, 0.38 + 0.08 * at.noise(8), height).stained(SOOT, 0.45, 0.2 + 0.3 * at.patches(7, 0.3))
}

pub fn plates(at: TexPoint, rows: &[Course]) -> Texel {
    let plate = at.masonry(rows);
    let edge = smoothstep(0.0, 1.8, plate.inset);
    let within = plate.half - plate.offset.abs() - 5.0;
    let rivets = rivet(dvec2(within.x, repeated(within.y + 9.0, 18.0)), 2.3).max(rivet(within, 2.3));
    let height = edge * (1.6 + 0.5 * plate.at.random(1) + 0.7 * plate.at.perlin(4, 4)) + rivets;
    iron(plate.at, 0.22 + edge * (0.3 + 0.05 * plate.at.random(0)), height).stained(
        RUST,
        0.38,
        smoothstep(7.0, 0.0, plate.inset + 5.0 * at.noise(7)) * 0.55,
    )
}

pub fn rust(at: TexPoint) -> Texel {
    let sheet = plates(at, &[course(64.0, 1), course(64.0, 2)]);
    let flake = at.reseeded(3).patches(4, 0.7);
    let tone = 0.46 + 0.1 * at.streaks(14, 3) + 0.08 * at.noise(22) + 0.04 * at.grain();
    sheet.stained(RUST, tone, 0.3 + 0.55 * flake).raised(flake * (0.3 * at.noise(20) - 0.4))
}

pub fn tread(at: TexPoint) -> Texel {
    let plate = at.grid(64.0, 64.0);
    let stud = at.grid(8.0, 8.0);
    let lean = if stud.cell.element_sum() % 2 == 0 { 1.0 } else { -1.0 };
    let ridge = smoothstep(-0.3, 0.9, oval(dvec2(0.707, 0.707 * lean).rotate(stud.offset), 4.6, 1.5));
    let studs = if plate.inset > 8.0 { ridge } else { rivet(plate.offset.abs() - 27.5, 2.4) };
    let edge = smoothstep(0.0, 1.8, plate.inset);
    iron(at, 0.2 + 0.26 * edge + 0.08 * studs + 0.03 * plate.at.random(0), 1.5 * edge + studs)
}

pub fn ribs(at: TexPoint) -> Texel {
    let wave = (at.x / 16.0 * TAU).cos();
    let strap = 6.0 - repeated(at.y + 58.0, 128.0).abs();
    if strap > 0.0 {
        return iron(
            at,
            0.42,
            3.0 + smoothstep(0.0, 1.5, strap) + rivet(dvec2(repeated(at.x, 16.0), strap - 6.0), 2.5),
        );
    }
    iron(at, 0.48 + 0.05 * wave, 1.8 * (1.6 * wave).clamp(-1.0, 1.0)).stained(RUST, 0.42, 0.7 * at.streaks(12, 1))
}

pub fn girder(at: TexPoint) -> Texel {
    let offset = at.grid(32.0, 32.0).offset;
    let flange = 3.0 * smoothstep(10.0, 11.5, offset.y.abs()) * smoothstep(16.5, 14.5, offset.y.abs());
    let stiffener = 2.0 * line(repeated(at.x + 32.0, 64.0), 4.0);
    let height = flange.max(stiffener).max(rivet(dvec2(repeated(at.x, 16.0), offset.y.abs() - 5.0), 2.2));
    iron(at, 0.36 + 0.05 * height, height).stained(RUST, 0.4, 0.35 - 0.1 * height)
}

pub fn hazard(at: TexPoint) -> Texel {
    let rim = repeated(at.y, 32.0).abs();
    let plate = iron(at, 0.45, 1.5 * smoothstep(16.5, 14.5, rim) + smoothstep(11.5, 13.0, rim));
    let paint = smoothstep(12.5, 11.5, rim) * (1.0 - at.reseeded(1).patches(9, 0.16));
    let yellow = line(repeated(at.x + at.y, 32.0), 16.0);
    plate.stained(SOOT, 0.25, paint).stained(GOLD, 0.55 + 0.08 * at.noise(6), paint * yellow).raised(0.3 * paint)
}

pub fn pipes(at: TexPoint) -> Texel {
    let runs = [
        (14.0, 12.5, 20.0),
        (35.0, 6.0, 44.0),
        (49.0, 6.0, 50.0),
        (75.0, 17.0, 4.0),
        (100.0, 5.0, 30.0),
        (116.0, 9.0, 58.0),
    ];
    let runs = runs.into_iter().zip(0..).map(|((middle, radius, joint), which)| {
        let collar = repeated(at.y + joint, if which % 3 == 0 { 128.0 } else { 64.0 }).abs();
        let radius = radius + if collar < 4.5 { 1.5 } else { 0.0 };
        let bulge = round(at.x - middle, radius);
        let height = 0.7 * bulge + 1.5 * smoothstep(5.0, 4.0, collar) - line(collar, 0.8);
        let shine = 0.4 + 0.65 * bulge / radius + 0.4 * line((at.x - middle) / radius * 6.0 + 2.0, 1.2);
        let pipe = if which % 3 == 1 { brass(at, height) } else { iron(at.reseeded(which), 0.47, height) };
        (bulge > 0.0).then(|| pipe.stained(RUST, 0.45, if which == 3 { 0.55 } else { 0.0 }).shaded(shine))
    });
    runs.fold(iron(at, 0.14, -1.0), Texel::or_higher)
}

fn gauge(at: TexPoint, offset: DVec2, needle: f64) -> Option<Texel> {
    let radius = offset.length();
    let tick = line(repeated(offset.to_angle() * 8.0, TAU * 8.0 / 12.0), 0.8) * line(radius - 8.0, 2.0);
    let pointer = line(off_line(offset, &[[0.0; 2], (DVec2::from_angle(needle) * 8.0).into()]), 1.2);
    let dial = Texel::new(BONE, 0.75 - 0.6 * tick, 3.5).stained(CRIMSON, 0.4, pointer);
    (radius < 14.0).then(|| if radius > 10.5 { brass(at, 3.5 + round(radius - 12.2, 1.9)) } else { dial })
}

fn cog(at: TexPoint, offset: DVec2, radius: f64, height: f64) -> Option<Texel> {
    let distance = offset.length();
    let angle = offset.to_angle();
    let rim = radius + 2.2 * (2.5 * (angle * (radius * 0.6).round()).sin()).clamp(-1.0, 1.0) - distance;
    let spoke = (2.5 - (angle * 2.5).sin().abs() * distance * 0.4).max(6.0 - distance).max(distance - radius + 7.0);
    let inset = rim.min(spoke);
    (inset > 0.0).then(|| brass(at, height + smoothstep(0.0, 1.5, inset) + rivet(offset, 3.5)))
}

pub fn machine(at: TexPoint) -> Texel {
    let casing = plates(at, &[course(128.0, 1)]).raised(1.0);
    let window = chamfered(*at - dvec2(64.0, 86.0), dvec2(50.0, 29.0), 9.0);
    if window > 0.0 {
        let cogs = [
            cog(at, *at - dvec2(42.0, 88.0), 25.0, -0.5),
            cog(at, *at - dvec2(84.0, 76.0), 17.0, -1.0),
            cog(at, *at - dvec2(104.0, 106.0), 15.0, -0.7),
        ];
        return cogs.into_iter().fold(iron(at, 0.12, -3.0), Texel::or_higher);
    }
    let slots = smoothstep(
        -0.5,
        0.5,
        rectangle(dvec2(at.x - 98.0, repeated(at.y, 6.0)), dvec2(15.0, 1.4), 1.0).min(12.0 - (at.y - 36.0).abs()),
    );
    let pilot = smoothstep(3.5, 2.5, dvec2(repeated(at.x - 2.0, 12.0), at.y - 16.0).length()) * line(at.x - 98.0, 36.0);
    casing
        .raised(round(window + 2.0, 2.0) - 2.0 * slots)
        .shaded(1.0 - 0.7 * slots)
        .glowing(FIRE, 0.55, pilot)
        .or_higher(gauge(at, *at - dvec2(29.0, 30.0), -2.2))
        .or_higher(gauge(at, *at - dvec2(61.0, 30.0), -0.7))
}

pub fn vent(at: TexPoint) -> Texel {
    let bay = at.grid(64.0, 128.0);
    let slat = at.y.rem_euclid(128.0 / 10.0);
    match chamfered(bay.offset, bay.half - dvec2(8.0, 11.0), 5.0) {
        inset if inset < 0.0 => frame(at, bay.offset, bay.half, 4.0),
        _ if slat < 8.5 => iron(at, 0.25 + 0.025 * slat, 0.4 * slat),
        inset => Texel::lit(FIRE, 0.1 + 0.35 * smoothstep(0.0, 20.0, inset) + 0.15 * at.noise(6)),
    }
}

/// A plate with a bevel and a rivet in each corner.
fn frame(at: TexPoint, offset: DVec2, half: DVec2, height: f64) -> Texel {
    let within = half - offset.abs();
    iron(at, 0.44, height - 2.0 + 2.0 * smoothstep(0.0, 2.5, within.min_element()) + rivet(within - 6.0, 2.8))
}

pub fn grate(at: TexPoint, width: f64, height: f64, bar: f64) -> Texel {
    let opening = at.moved(width / 2.0, height / 2.0).grid(width, height);
    let inset = opening.rounded(3.0);
    if inset > bar {
        return Texel::HOLE;
    }
    iron(at, 0.42, 1.0 + smoothstep(bar, bar - 2.0, inset) + rivet(opening.half - opening.offset.abs(), 0.8 * bar))
}

pub fn chain(at: TexPoint) -> Texel {
    let x = repeated(at.x, 32.0);
    let y = at.y + 11.0 * (at.x / 32.0).floor();
    let flat = round(rectangle(dvec2(x, repeated(y, 32.0)), dvec2(6.0, 10.0), 6.0), 2.6);
    let edge_on = round(off_line(dvec2(x, repeated(y + 16.0, 32.0)), &[[0.0, -9.0], [0.0, 9.0]]), 2.8);
    if flat + edge_on > 0.0 { iron(at, 0.48, if edge_on > 0.0 { 2.0 + edge_on } else { flat }) } else { Texel::HOLE }
}

pub fn ember_strip(at: TexPoint) -> Texel {
    let slot = at.grid(16.0, 32.0);
    let inset = rectangle(slot.offset, dvec2(5.0, 9.5), 3.0);
    let plate = iron(at, 0.3, 2.0 * smoothstep(16.5, 14.0, slot.offset.y.abs()) * smoothstep(0.5, -1.0, inset));
    plate.glowing(FIRE, 0.3 + 0.1 * inset + 0.2 * at.noise(6), inset + 0.5)
}

pub fn lamp(at: TexPoint) -> Texel {
    let from = at.centred();
    let bars = round(repeated(at.x + 16.0, 32.0), 2.6).max(round(from.y.abs() - 18.0, 2.6));
    match chamfered(from, DVec2::splat(51.0), 14.0) {
        inset if inset < 0.0 => frame(at, from, DVec2::splat(64.0), 3.0).raised(round(inset + 2.5, 2.5)),
        _ if bars > 0.0 => iron(at, 0.15, bars),
        _ => Texel::lit(FIRE, 1.08 - from.length() / 105.0 + 0.03 * (at.y * 1.2).sin() + 0.04 * at.noise(9)),
    }
}

pub fn furnace(at: TexPoint) -> Texel {
    let from = at.centred();
    let bars = round(repeated(at.x + 8.0, 16.0), 2.8) * smoothstep(4.0, 6.0, from.y);
    match rectangle(from - DVec2::Y * 40.0, dvec2(48.0, 90.0), 46.0).min(50.0 - from.y) {
        inset if inset < 0.0 => frame(at, from, DVec2::splat(64.0), 3.0).raised(0.7 * round(inset + 4.0, 4.0)),
        _ if bars + line(from.y - 7.0, 5.0) > 0.3 => iron(at, 0.1, bars),
        inset => Texel {
            light: flame(at).light * smoothstep(-12.0, 16.0, inset) * smoothstep(-90.0, 10.0, from.y),
            ..flame(at)
        },
    }
}

pub fn door(at: TexPoint) -> Texel {
    let from = at.centred();
    let wheel = from * dvec2(1.0, 1.3);
    let spokes = round(wheel.abs().min_element(), 2.2) * smoothstep(19.0, 18.0, wheel.length());
    let handle = round(wheel.length() - 19.0, 3.0).max(spokes).max(round(wheel.length(), 5.0));
    let panel = chamfered(from.abs() - dvec2(29.0, 24.0), dvec2(22.0, 19.0), 6.0);
    match () {
        () if handle > 0.0 => brass(at, 5.0 + handle),
        () if from.y > 50.0 => hazard(at.moved(0.0, -9.0)).raised(2.0),
        () if panel > 0.0 => ribs(at.to(dvec2(at.x * 2.0, at.y / 2.0 + 30.0))).shaded(0.8).raised(-0.5),
        () => frame(at, from, DVec2::splat(64.0), 3.5).raised(rivet(dvec2(repeated(at.x, 16.0), from.y + 52.0), 2.5)),
    }
}

pub fn iron_crate(at: TexPoint) -> Texel {
    let from = at.centred();
    let panel = chamfered(from, DVec2::splat(50.0), 12.0);
    let cross = 6.0 - (from.x.abs() - from.y.abs()).abs() * 0.707;
    if panel < 0.0 {
        return frame(at, from, DVec2::splat(64.0), 4.0);
    }
    let height = 2.0 * smoothstep(0.0, 2.5, cross.max(17.0 - from.length())) + rivet(from, 5.0);
    iron(at, 0.5, height).stained(CRIMSON, 0.38 + 0.06 * at.noise(5), 0.7 * (1.0 - at.reseeded(2).patches(7, 0.25)))
}
