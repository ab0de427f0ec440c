//! The spire's panels and lights.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use crate::{
    field::smoothstep,
    paint::{PatternCell, TexPoint, Texel, course, palette::*, shapes::*},
};

/// Brushed and a little scuffed.
pub fn alloy(at: TexPoint, ramp: Ramp, tone: f64, height: f64) -> Texel {
    let tone = tone + 0.035 * at.noise(3) + 0.018 * at.streaks(3, 25) + 0.01 * at.grain() - 0.04 * at.patches(8, 0.15);
    Texel { gloss: 0.6, ..Texel::new(ramp, tone, height) }
}

/// A plate with cut corners, and by its luck a hatch, a grille or a row of lights.
fn panel(piece: PatternCell, ramp: Ramp, tone: f64) -> Texel {
    let PatternCell { at, offset, half, .. } = piece;
    let inset = chamfered(offset, half, 4.0);
    let face = smoothstep(0.3, 2.0, inset);
    let within = half - offset.abs();
    let bolt = smoothstep(1.9, 0.9, (within - 6.0).length());
    let tone = tone * (0.35 + 0.65 * face) + 0.04 * at.random(0) - 0.2 * bolt - 0.05 * smoothstep(9.0, 1.0, inset);
    let plate = alloy(at, ramp, tone, 1.8 * face - 0.7 * bolt);
    let hatch = chamfered(offset, half - 10.0, 6.0);
    match (piece.cell.x + 2 * piece.cell.y) % 5 {
        _ if half.y < 12.0 && piece.cell.x == 0 => {
            let lamp =
                rectangle(dvec2(repeated(offset.x, 8.0), offset.y), dvec2(2.5, 1.2), 0.0).min(12.0 - offset.x.abs());
            plate.glowing(CYAN, 0.65, lamp + 0.5)
        }
        0 => plate.raised(-1.2 * smoothstep(0.0, 2.0, hatch)).shaded(1.0 - 0.1 * smoothstep(0.0, 2.0, hatch)),
        2 | 4 if half.y < 20.0 => {
            let slot = smoothstep(0.0, 1.0, (half - dvec2(11.0, 5.0) - offset.abs()).min_element())
                * line(repeated(offset.x, 5.0), 2.0);
            plate.raised(-1.5 * slot).shaded(1.0 - 0.55 * slot)
        }
        _ => {
            let seam = line(offset.y - (offset.x * at.random(1).signum()).clamp(-5.0, 5.0) - 0.3 * half.y, 1.0) * face;
            plate.raised(-0.7 * seam).shaded(1.0 - 0.25 * seam)
        }
    }
}

pub fn hull(at: TexPoint, ramp: Ramp, tone: f64) -> Texel {
    panel(at.masonry(&[course(64.0, 2), course(16.0, 2), course(48.0, 2)]), ramp, tone)
}

pub fn hull_ribbed(at: TexPoint) -> Texel {
    let bay = at.grid(32.0, 128.0);
    let waist = 6.5 + 2.5 * smoothstep(30.0, 36.0, bay.offset.y.abs());
    let rib = smoothstep(0.0, 3.0, waist + 3.0 - bay.offset.x.abs());
    if rib == 0.0 {
        return alloy(at, INDIGO, 0.5, 0.5 * round(repeated(at.y, 128.0 / 24.0), 2.4));
    }
    let seam = line(bay.offset.y.abs() - 44.0, 1.0).max(line(bay.offset.x, 1.6) * line(bay.offset.y, 44.0));
    alloy(bay.at, HULL, 0.6 - 0.2 * seam, 1.0 + 3.0 * rib - seam)
}

pub fn deck(at: TexPoint) -> Texel {
    let plate = at.grid(64.0, 64.0);
    let inset = chamfered(plate.offset, plate.half, 10.0);
    let along = plate.offset[(plate.cell.element_sum() % 2) as usize];
    let face = smoothstep(0.3, 2.0, inset.abs());
    let mat = smoothstep(7.0, 8.0, inset);
    let groove = mat * line(repeated(along, 6.0), 1.6);
    alloy(plate.at, STEEL, 0.22 + 0.34 * face - 0.09 * mat - 0.05 * groove, 1.5 * face - 0.6 * mat - 0.5 * groove)
        .stained(INDIGO, 0.55, if inset < 0.0 { 0.7 } else { 0.0 })
}

/// How far inside its hexagon a point is, with four across and four down, and the middle of that hexagon.
fn honeycomb(at: TexPoint) -> (f64, PatternCell) {
    let rows = [at.grid(32.0, 64.0), at.moved(16.0, 32.0).reseeded(1).grid(32.0, 64.0)];
    let inset = |piece: &PatternCell| 16.0 - piece.offset.x.abs().max(piece.offset.abs().dot(dvec2(0.5, 0.75)));
    rows.map(|piece| (inset(&piece), piece)).into_iter().max_by(|(a, _), (b, _)| a.total_cmp(b)).expect("there are two")
}

pub fn hex(at: TexPoint) -> Texel {
    let (inset, tile) = honeycomb(at);
    let face = smoothstep(0.3, 2.2, inset);
    alloy(tile.at, HULL, 0.15 + face * (0.3 + 0.05 * tile.at.random(0)), 1.5 * face - 0.4 * line(inset - 6.0, 1.0))
        .glowing(CYAN, 0.35, 0.7 * smoothstep(1.0, 0.2, inset) * at.patches(2, 0.35))
}

pub fn ceiling(at: TexPoint) -> Texel {
    let coffer = at.grid(64.0, 64.0);
    let inset = chamfered(coffer.offset, coffer.half, 12.0);
    let depth = smoothstep(5.0, 8.0, inset) + smoothstep(13.0, 16.0, inset);
    let mesh = smoothstep(1.4, 0.6, at.grid(4.0, 4.0).offset.length());
    let holes = mesh * smoothstep(16.0, 17.0, inset);
    alloy(at, HULL, 0.52 - 0.1 * depth - 0.15 * holes - 0.2 * line(coffer.inset, 1.0), -2.0 * depth - 0.5 * holes)
}

pub fn conduits(at: TexPoint) -> Texel {
    let run = at.grid(128.0 / 10.0, 128.0);
    let clamp = 6.0 - repeated(at.y, 64.0).abs();
    if clamp > 0.0 {
        let bolt = smoothstep(2.2, 1.2, dvec2(repeated(at.x, 32.0), clamp - 6.0).length());
        return alloy(at, HULL, 0.5 - 0.25 * bolt, 4.5 + smoothstep(0.0, 2.0, clamp) - bolt);
    }
    let radius = 5.0 + 1.2 * run.at.random(0);
    let bulge = round(run.offset.x, radius);
    let kind = run.cell.x % 5;
    let ribbing = if kind % 2 == 1 { 0.4 * (at.y / 4.0 * TAU).sin() } else { 0.0 };
    let cable =
        alloy(run.at, if kind == 0 { STEEL } else { INDIGO }, 0.12 + 0.48 * bulge / radius, 0.7 * bulge + ribbing);
    cable.glowing(CYAN, 0.55, if kind == 2 { line(run.offset.x, 2.0) * smoothstep(-4.0, -9.0, clamp) } else { 0.0 })
}

/// Lines that join some of a square's neighbours, and end in pads.
pub fn circuit(at: TexPoint) -> Texel {
    let square = at.grid(16.0, 16.0);
    let joins = [(1.0, 0.0, -0.1), (0.0, 1.0, 0.35), (1.0, 1.0, 0.65)].into_iter().zip(0..).flat_map(
        |((x, y, odds), which)| {
            let is_joined =
                move |from: f64| at.moved(16.0 * x * from, 16.0 * y * from).grid(16.0, 16.0).at.random(which) > odds;
            [(0.0, 16.0), (-1.0, -16.0)]
                .into_iter()
                .filter(move |(from, _)| is_joined(*from))
                .map(move |(_, to)| [x * to, y * to])
        },
    );
    let joins: Vec<_> = joins.collect();
    let trace = joins.iter().map(|end| line(off_line(square.offset, &[[0.0; 2], *end]), 1.3)).fold(0.0, f64::max);
    let trace =
        if joins.len() == 1 && square.offset.length() < 4.0 { line(square.offset.length() - 3.0, 1.4) } else { trace };
    let chip =
        if joins.is_empty() { smoothstep(0.0, 1.0, chamfered(square.offset, DVec2::splat(6.0), 2.0)) } else { 0.0 };
    alloy(at, INDIGO, 0.3 + 0.15 * chip, 1.5 * chip - 0.5 * trace).glowing(CYAN, 0.45 + 0.25 * at.perlin(3, 3), trace)
}

pub fn trim(at: TexPoint) -> Texel {
    let unit = at.grid(64.0, 32.0);
    let edge = smoothstep(16.5, 14.0, unit.offset.y.abs());
    let recess = smoothstep(0.0, 1.5, chamfered(unit.offset, dvec2(25.0, 8.0), 6.0));
    let fin = line(repeated(at.x, 4.0), 1.6);
    let bolt = smoothstep(2.4, 1.2, (unit.offset.abs() - dvec2(32.0, 0.0)).length());
    alloy(at, HULL, 0.58 - 0.25 * bolt, 2.5 * edge - recess * (2.0 - 0.8 * fin) - bolt).stained(
        INDIGO,
        0.35 + 0.25 * fin,
        recess,
    )
}

/// A row one unit high, with light where `shape` is positive.
fn lit_band(at: TexPoint, ramp: Ramp, shape: f64) -> Texel {
    let rim = repeated(at.y, 32.0).abs();
    let height = 2.0 * smoothstep(9.5, 11.5, rim) * smoothstep(16.5, 14.5, rim);
    alloy(at, INDIGO, 0.3 + 0.15 * height, height).glowing(ramp, 0.42 + 0.11 * shape + 0.03 * at.noise(8), shape + 0.5)
}

pub fn strip(at: TexPoint, ramp: Ramp) -> Texel {
    lit_band(at, ramp, chamfered(at.grid(64.0, 32.0).offset, dvec2(30.0, 5.5), 3.0))
}

pub fn chevrons(at: TexPoint) -> Texel {
    let across = repeated(at.y, 32.0).abs();
    lit_band(at, CYAN, (3.4 - 0.707 * repeated(at.x + across, 128.0 / 6.0).abs()).min(8.0 - across))
}

/// A sign of a script that nobody reads, about 12 by 18.
fn glyph(piece: PatternCell) -> f64 {
    let corner = |which: i32| [5.5 * (1.49 * piece.at.random(which)).round(), 8.5 * f64::from(which % 3 - 1)];
    let dot = (piece.offset - DVec2::from(corner(7))).length() - 2.5;
    off_line(piece.offset, &[0, 1, 2, 4, 6].map(corner)).min(dot.abs())
}

pub fn glyphs(at: TexPoint) -> Texel {
    let slab = at.grid(64.0, 128.0);
    let sign = at.moved(-8.0, 0.0).grid(64.0, 32.0);
    let letter = at.to(dvec2(sign.offset.x + 32.0 + 24.0 * f64::from(sign.cell.x * 2), at.y)).grid(24.0, 32.0);
    let cut = if slab.inset > 7.0 { line(glyph(letter), 1.7) } else { 0.0 };
    let face = smoothstep(0.0, 2.5, slab.inset) - 0.4 * line(slab.inset - 5.5, 1.0);
    alloy(at, INDIGO, 0.2 + 0.22 * face + 0.04 * at.noise(14), 2.0 * face - cut).glowing(
        VIOLET,
        0.62 + 0.15 * letter.at.random(9),
        cut,
    )
}

/// `picture` inside a bezel. It gets how far inside it is.
fn framed(at: TexPoint, picture: impl Fn(f64) -> Texel) -> Texel {
    let inset = chamfered(at.centred(), DVec2::splat(55.0), 10.0);
    let bolt = smoothstep(2.6, 1.4, (at.centred().abs() - 57.0).length());
    let bevel = smoothstep(0.0, -2.0, inset) * smoothstep(64.5, 62.0, at.centred().abs().max_element());
    if inset > 0.0 { picture(inset) } else { alloy(at, STEEL, 0.42 - 0.2 * bolt, 2.5 * bevel - bolt) }
}

pub fn light(at: TexPoint) -> Texel {
    framed(at, |inset| {
        Texel::lit(CYAN, 0.72 + 0.28 * smoothstep(0.0, 16.0, inset) - 0.13 * line(repeated(at.y + 8.0, 16.0), 2.0))
    })
}

pub fn screen(at: TexPoint) -> Texel {
    framed(at, |inset| {
        let emblem = *at - dvec2(38.0, 52.0);
        let word = at.masonry(&[course(8.0, 10); 16]);
        let text = line(word.offset.y, 2.5)
            * smoothstep(1.0, 2.0, word.inset + 1.0 - word.offset.x.abs() / 8.0)
            * smoothstep(-0.5, -0.4, word.at.random(0));
        let wave = line(at.y - 103.0 - 8.0 * (at.x * 0.3).sin() * (at.perlin(4, 1) + 0.4), 2.0);
        let ink = line(tower(emblem), 1.2)
            .max(text * line(at.x - 90.0, 44.0) * line(at.y - 52.0, 64.0))
            .max(line(at.y - 90.0, 1.0));
        let ground = 0.04 + 0.04 * line(at.grid(8.0, 8.0).inset, 1.0) + 0.02 * (at.y * TAU / 2.0).sin();
        Texel::lit(CYAN, ground + 0.6 * ink * smoothstep(3.0, 5.0, inset)).glowing(
            FIRE,
            0.65,
            wave * smoothstep(3.0, 5.0, inset),
        )
    })
}

pub fn pad(at: TexPoint) -> Texel {
    let radius = at.centred().length();
    let angle = at.centred().to_angle();
    let dashes = line(radius - 49.0, 6.0) * smoothstep(-0.7, -0.5, (8.0 * angle).cos());
    let rings = dashes.max(line(radius - 36.0, 2.0)).max(line(radius - 25.0, 3.0)).max(smoothstep(17.0, 8.0, radius));
    let rim = smoothstep(55.0, 57.0, radius);
    alloy(at, INDIGO, 0.3, 2.0 * rim - rings).stained(STEEL, 0.45, rim).glowing(CYAN, 1.0 - radius / 110.0, rings)
}

pub fn glass(at: TexPoint) -> Texel {
    let pane = at.grid(128.0, 128.0);
    let sheen = line(repeated(at.x + at.y, 128.0) + 18.0, 22.0) + line(repeated(at.x + at.y, 128.0) - 4.0, 5.0);
    match chamfered(pane.offset, pane.half - 3.0, 8.0) {
        inset if inset < 0.0 => alloy(at, STEEL, 0.45, 2.0 * smoothstep(0.0, -2.0, inset)),
        inset => {
            Texel::new(CYAN, 0.7 + 0.15 * sheen, 0.0).faded(0.2 + 0.08 * sheen + 0.2 * smoothstep(9.0, 0.0, inset))
        }
    }
}

pub fn field(at: TexPoint) -> Texel {
    let (inset, cell) = honeycomb(at);
    let energy = 0.6 * smoothstep(4.0, 0.0, inset) + 0.22 + 0.1 * cell.at.random(0) + 0.12 * at.noise(4);
    Texel::lit(CYAN, 0.35 + 0.55 * energy).faded(energy)
}

pub fn grate(at: TexPoint) -> Texel {
    let (inset, _) = honeycomb(at.to(*at * 2.0));
    let bar = (5.0 - inset) / 2.0;
    let frame = 4.0 - at.grid(64.0, 64.0).inset;
    if bar.max(frame) < 0.0 {
        Texel::HOLE
    } else {
        alloy(at, STEEL, 0.5, smoothstep(0.0, 1.5, bar).max(2.0 * smoothstep(0.0, 1.5, frame)))
    }
}

pub fn door(at: TexPoint) -> Texel {
    let from = at.centred();
    let split = from.x - (from.y.abs() - 30.0).clamp(0.0, 10.0);
    let lock = (from * dvec2(1.0, 1.25)).length();
    let inlay = chamfered(mirrored(from) - dvec2(38.0, 0.0), dvec2(13.0, 48.0), 9.0);
    let leaf = smoothstep(0.5, 2.5, split.abs().min(64.0 - from.abs().max_element()));
    let sunk = smoothstep(0.0, 2.0, inlay);
    if lock < 17.0 {
        return alloy(at, INDIGO, 0.45, 3.0 + round(lock - 14.5, 2.5)).glowing(
            CYAN,
            0.7,
            line(lock - 8.5, 3.0).max(line(lock, 6.0)),
        );
    }
    alloy(at, HULL, 0.2 + 0.4 * leaf, 2.5 * leaf - sunk * (2.0 - 0.6 * line(repeated(at.y, 6.0), 3.0)))
        .stained(INDIGO, 0.5, sunk)
        .glowing(CYAN, 0.7, line(from.x.abs() - 38.0, 3.0) * line(from.y, 72.0))
}
