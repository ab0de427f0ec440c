//! Walls, floors and carvings of stone and brick.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use crate::{
    field::smoothstep,
    paint::{Course, PatternCell, TexPoint, Texel, course, palette::*, shapes::*},
};

/// A surface of `ramp` with pores and blotches.
pub fn worn(at: TexPoint, ramp: Ramp, tone: f64, height: f64) -> Texel {
    let pit = smoothstep(0.55, 0.8, at.perlin(37, 41));
    let tone = tone + 0.06 * at.noise(5) + 0.035 * at.noise(21) + 0.02 * at.grain() - 0.05 * pit;
    Texel::new(ramp, tone, height + 0.3 * at.noise(13) - 0.3 * pit)
}

/// A chipped stone in its mortar. `rough` runs from sawn to hacked.
fn block(at: TexPoint, block: PatternCell, ramp: Ramp, tone: f64, rough: f64) -> Texel {
    let own = block.at;
    let inset = block.inset + (0.8 + 1.8 * rough) * own.noise(10).min(0.15);
    if inset < 0.6 {
        return worn(at, ramp, 0.5 * tone + 0.03 * at.grain(), 0.0);
    }
    let face = smoothstep(0.0, 2.5 + 3.0 * rough, inset);
    let crack = own.cracks(3) * smoothstep(0.0, 0.5, own.random(4));
    let tilt = 0.03 * dvec2(own.random(2), own.random(3)).dot(block.offset);
    let height = face * (1.6 + 1.4 * rough + tilt + 1.3 * rough * own.facets(9, 11)) - 0.8 * crack;
    worn(own, ramp, tone + 0.07 * own.random(0) - 0.13 * crack + 0.04 * at.noise(3), height).stained(
        [SLATE, SAND][usize::from(own.random(1) > -0.2)],
        tone,
        0.3 * own.random(5).abs(),
    )
}

pub fn laid(at: TexPoint, rows: &[Course], ramp: Ramp, tone: f64, rough: f64) -> Texel {
    let piece = at.warped(0.9 * rough, 6).masonry(rows);
    block(at, PatternCell { inset: piece.rounded(2.0 + 4.0 * rough), ..piece }, ramp, tone, rough)
}

pub fn ashlar(at: TexPoint) -> Texel {
    laid(at, &[course(32.0, 2), course(20.0, 3), course(28.0, 3), course(16.0, 4), course(32.0, 3)], STONE, 0.55, 0.6)
}

pub fn rubble(at: TexPoint) -> Texel {
    block(at, at.warped(1.5, 5).cells(5, 8), STONE, 0.52, 0.85)
}

pub fn cobbles(at: TexPoint) -> Texel {
    let stone = at.warped(1.0, 6).cells(8, 9);
    block(at, stone, STONE, 0.5, 0.45).stained(MOSS, 0.33, smoothstep(1.6, 0.4, stone.inset) * at.patches(3, 0.5))
}

pub fn flagstones(at: TexPoint) -> Texel {
    let paving = laid(at.transposed(), &[course(48.0, 3), course(36.0, 2), course(44.0, 3)], STONE, 0.53, 0.32);
    paving.stained(MOSS, 0.35, smoothstep(1.4, 0.2, paving.height) * at.patches(3, 0.5))
}

pub fn brick(at: TexPoint) -> Texel {
    let brick = at.warped(0.5, 7).courses(128.0 / 5.0, 128.0 / 12.0, 12.8);
    let inset = brick.rounded(1.5) + 1.3 * brick.at.noise(14).min(0.1);
    if inset < 0.6 {
        return worn(at, STONE, 0.33 + 0.08 * at.noise(4), 0.0);
    }
    let own = brick.at;
    worn(
        own,
        CLAY,
        0.5 + 0.09 * own.random(0) + 0.05 * at.noise(3),
        smoothstep(0.0, 2.0, inset) * (1.4 + 0.5 * own.random(1)),
    )
    .stained(SOOT, 0.5, 1.6 * own.random(2) - 1.0)
    .stained(SAND, 0.45, 0.8 * own.random(3) - 0.45)
}

pub fn sooty(at: TexPoint, clean: Texel) -> Texel {
    clean.stained(SOOT, 0.36 + 0.08 * at.noise(16), 0.5 + 0.35 * at.streaks(6, 2))
}

pub fn firebrick(at: TexPoint) -> Texel {
    let wall = block(at, at.courses(128.0 / 3.0, 128.0 / 6.0, 64.0 / 3.0), SAND, 0.43, 0.3);
    wall.stained(RUST, 0.5, 0.25 + 0.3 * at.noise(4)).stained(SOOT, 0.3, smoothstep(1.9, 0.3, wall.height) * 0.6)
}

pub fn plaster(at: TexPoint) -> Texel {
    let crack = at.cracks(3);
    let tone = 0.7 + 0.03 * at.noise(3) + 0.03 * at.streaks(12, 2) + 0.015 * at.grain() - 0.14 * crack;
    Texel::new(SAND, tone, 0.3 * at.noise(10) + 0.12 * at.facets(6, 7) - 0.5 * crack).stained(
        STONE,
        0.6,
        0.2 + 0.25 * at.patches(4, 0.3),
    )
}

pub fn concrete(at: TexPoint) -> Texel {
    let slab = at.grid(128.0, 64.0);
    let face =
        smoothstep(0.0, 1.5, slab.inset) * smoothstep(1.0, 2.2, (slab.offset.abs() - dvec2(32.0, 16.0)).length());
    worn(slab.at, STONE, 0.36 + 0.18 * face - 0.1 * at.cracks(3), face).stained(SLATE, 0.62, 0.35)
}

pub fn tiles(at: TexPoint) -> Texel {
    let tile = at.grid(64.0, 64.0);
    let to_diamond = (50.0 - tile.offset.abs().element_sum()) * 0.707;
    let (ramp, tone, inset) = match tile.cell.element_sum() % 2 {
        _ if to_diamond < 0.0 => (CLAY, 0.46, -to_diamond),
        0 => (STONE, 0.68, tile.inset.min(to_diamond)),
        _ => (SLATE, 0.5, tile.inset.min(to_diamond)),
    };
    let veins = smoothstep(0.09, 0.0, tile.at.warped(6.0, 4).noise(3).abs());
    let face = smoothstep(0.0, 1.8, inset);
    worn(at, ramp, tone * (0.5 + 0.5 * face) + 0.06 * veins, 1.2 * face)
}

pub fn mosaic(at: TexPoint) -> Texel {
    let chip = at.warped(0.5, 12).grid(4.0, 4.0);
    let from = ((chip.cell.as_dvec2() + 0.5) * 4.0 - 64.0).abs();
    let radius = from.length();
    let star = from.min_element() * 3.0 + from.max_element();
    let (ramp, tone) = match () {
        () if star < 44.0 || from.element_sum() < 17.0 || from.distance(DVec2::splat(64.0)) < 11.0 => (GOLD, 0.55),
        () if radius < 42.0 || from.distance(DVec2::splat(64.0)) < 21.0 => (AZURE, 0.5),
        () if (47.0..53.0).contains(&radius) => (CLAY, 0.48),
        () => (SAND, 0.62),
    };
    let face = smoothstep(0.0, 1.2, chip.inset) * (1.0 - at.patches(5, 0.03));
    worn(at, ramp, tone + 0.07 * chip.at.random(0), 0.6 * face).stained(STONE, 0.4, 0.75 - 0.55 * face)
}

pub fn slates(at: TexPoint, ramp: Ramp) -> Texel {
    let slate = at.courses(16.0, 16.0, 8.0);
    let inset = rectangle(slate.offset + DVec2::Y * 8.0, dvec2(7.7, 15.2 + 0.8 * slate.at.random(1)), 4.5);
    if inset < 0.0 {
        return worn(at, ramp, 0.25, 0.0);
    }
    let tone = 0.48 + 0.08 * slate.at.random(0) + 0.012 * slate.offset.y + 0.04 * slate.at.streaks(24, 4);
    worn(at, ramp, tone, 1.6 + 0.16 * slate.offset.y).stained(STRAW, 0.45, 0.4 * at.patches(6, 0.15))
}

pub fn column(at: TexPoint) -> Texel {
    let joint = smoothstep(0.0, 2.0, 32.0 - repeated(at.y, 64.0).abs());
    worn(at, STONE, 0.4 + 0.2 * joint - 0.12 * at.cracks(3), joint - 0.55 * round(repeated(at.x, 16.0), 6.4))
}

/// A row one unit high between two fillets. `carving` gets the offset within a square, and gives heights up to 2.
fn band(at: TexPoint, ramp: Ramp, carving: impl Fn(DVec2) -> f64) -> Texel {
    let offset = at.grid(32.0, 32.0).offset;
    let fillet = 2.4 * smoothstep(10.0, 12.0, offset.y.abs()) * smoothstep(16.5, 14.5, offset.y.abs());
    let height = if offset.y.abs() > 10.0 { fillet } else { carving(offset) };
    worn(at, ramp, 0.38 + 0.085 * height, height)
}

pub fn frieze(at: TexPoint) -> Texel {
    band(at, STONE, |offset| {
        let turn = offset.x / 32.0 * TAU;
        let strand = |side: f64| {
            let off = (offset.y - side * 6.0 * turn.sin()) / (1.0 + 1.4 * turn.cos().powi(2)).sqrt();
            round(off, 3.0) * (0.55 + 0.2 * side * turn.cos())
        };
        strand(1.0).max(strand(-1.0)).max(round((offset.abs() - dvec2(8.0, 0.0)).length(), 1.8))
    })
}

pub fn cornice(at: TexPoint) -> Texel {
    band(at, STONE, |offset| {
        let dentil = rectangle(dvec2(repeated(offset.x, 32.0 / 3.0), offset.y + 5.5), dvec2(3.6, 5.5), 0.0);
        (2.0 * smoothstep(-0.5, 1.0, dentil)).max(0.5 * round(offset.y - 6.0, 3.8))
    })
}

pub fn trim(at: TexPoint) -> Texel {
    band(at, SAND, |offset| {
        let lozenge = offset.abs().dot(dvec2(0.6, 1.0));
        (2.0 * line(lozenge - 8.0, 2.4)).max(0.6 * round(offset.length(), 3.4))
    })
}

/// About 18 wide and 22 tall.
pub fn skull(at: TexPoint, offset: DVec2) -> Option<Texel> {
    let side = mirrored(offset);
    let inside = oval(side + DVec2::Y * 2.5, 8.8, 8.2).max(rectangle(side - DVec2::Y * 5.5, dvec2(5.0, 5.0), 2.5));
    let hollow = oval(side - dvec2(3.9, -0.2), 2.7, 2.5).max(oval(side - DVec2::Y * 4.0, 1.2, 1.9));
    let gap = if side.y > 6.5 { line(repeated(side.x + 1.0, 2.0), 0.5) } else { 0.0 };
    let dark = smoothstep(-0.6, 0.5, hollow).max(0.7 * gap);
    (inside > 0.0).then(|| worn(at, BONE, 0.55 - 0.6 * dark, 0.6 + 0.9 * inside.sqrt() - 1.6 * dark))
}

pub fn skull_band(at: TexPoint) -> Texel {
    let square = at.grid(32.0, 32.0);
    let bones = band(at, TOMB, |offset| 0.7 * round((16.0 - offset.x.abs() - offset.y.abs() * 0.7).abs(), 1.8));
    skull(at, square.offset).map_or(bones, |skull| skull.stained(TOMB, 0.4, 0.2).raised(1.0))
}

pub fn ossuary(at: TexPoint) -> Texel {
    let niche = at.courses(64.0, 64.0, 32.0);
    let arch = rectangle(niche.offset - DVec2::Y * 20.0, dvec2(23.0, 44.0), 22.0).min(22.0 - niche.offset.y);
    if arch < -5.0 {
        return laid(at, &[course(16.0, 4); 8], TOMB, 0.48, 0.4).raised(4.0);
    }
    if arch < 0.0 {
        let joint = line(repeated(niche.offset.to_angle() * 26.0, 11.0), 0.8);
        return worn(at, TOMB, 0.58 - 0.25 * joint, 5.5 + 0.8 * round(arch + 2.5, 2.6) - joint);
    }
    let pile = [(0, -10.0, 12.0), (1, 10.0, 12.0), (2, 0.0, -5.0)].into_iter().map(|(which, x, y)| {
        let offset = DVec2::from_angle(0.35 * niche.at.random(which)).rotate(niche.offset - dvec2(x, y));
        skull(at, offset).filter(|_| which < 2 || niche.at.random(3) > -0.3).map(|skull| skull.shaded(0.85))
    });
    pile.fold(worn(at, TOMB, 0.14, -1.0), Texel::or_higher)
}

pub fn tomb_floor(at: TexPoint) -> Texel {
    let slab = at.courses(64.0, 64.0, 32.0);
    let ring = line(slab.offset.length() - 11.0, 1.5)
        .max(line(slab.offset.abs().min_element(), 1.5) * smoothstep(18.0, 17.0, slab.offset.length()));
    let cut = line(chamfered(slab.offset, slab.half - 7.0, 6.0), 1.2).max(if slab.cell.element_sum() == 1 {
        ring
    } else {
        0.0
    });
    let cut = cut * (1.0 - at.patches(4, 0.3));
    block(at, slab, TOMB, 0.5, 0.3).raised(-0.8 * cut).shaded(1.0 - 0.2 * cut)
}
