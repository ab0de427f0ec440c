//! Turf, soil and living rock.

use std::f64::consts::{PI, TAU};

use glam::dvec2;

use crate::{
    field::smoothstep,
    paint::{PatternCell, SPAN, TexPoint, Texel, palette::*, shapes::*},
};

/// Only about `share` of the pieces hold one.
fn pebble(piece: PatternCell, share: f64, ramp: Ramp, tone: f64) -> Option<Texel> {
    let PatternCell { at, half, .. } = piece;
    let radius = half.x * (0.75 + 0.35 * at.random(0));
    let distance = (piece.turned(PI) * dvec2(0.85, 1.2)).length() * (1.0 + 0.2 * at.perlin(18, 18));
    (distance < radius && at.random(1).abs() < share).then(|| {
        let tone = tone + 0.1 * at.random(2) + 0.05 * at.noise(20);
        Texel::new(ramp, tone, 0.6 * round(distance, radius) + 0.5 + 0.5 * at.random(3)).stained(
            [SLATE, SAND][usize::from(at.random(4) > 0.0)],
            tone,
            0.5 * at.random(5),
        )
    })
}

/// `blades` is how many lie across it in each of three layers.
pub fn turf(at: TexPoint, blades: [i32; 3]) -> Texel {
    let dry = at.patches(5, 0.35);
    let lush = at.reseeded(1).noise(6);
    let blade = |blade: PatternCell| {
        let offset = blade.turned(1.1) / blade.half.x;
        let luck = blade.at.random(0);
        (offset.x.abs() < 0.34 * (1.0 - (offset.y / 1.9).powi(2))).then(|| {
            Texel::new(MOSS, 0.52 + 0.07 * lush + 0.09 * luck - 0.06 * offset.y, 0.5 + 0.2 * luck - 0.12 * offset.y)
                .stained(STRAW, 0.52, 0.28 * dry + 0.25 * blade.at.random(1))
        })
    };
    let soil = Texel::new(MOSS, 0.38 + 0.05 * lush + 0.04 * at.noise(24), 0.0).stained(EARTH, 0.42, 0.3 * dry);
    blades.into_iter().fold(soil, |below, count| below.or_higher(at.scattered(count, blade)))
}

pub fn earth(at: TexPoint) -> Texel {
    let tone = 0.53 + 0.06 * at.noise(4) + 0.04 * at.noise(20) + 0.025 * at.grain();
    Texel::new(EARTH, tone, 0.7 * at.noise(9) + 0.2 * at.noise(26) - 0.6 * at.cracks(5) - 0.4)
        .stained(SAND, 0.48, 0.35 * at.patches(4, 0.4))
        .or_higher(at.scattered(13, |piece| pebble(piece, 0.13, STONE, 0.47)))
        .or_higher(at.scattered(30, |piece| pebble(piece, 0.16, EARTH, 0.6)))
}

pub fn scree(at: TexPoint) -> Texel {
    let bed = earth(at).stained(MOSS, 0.42, 0.8 * at.reseeded(2).patches(5, 0.4));
    let stones = [(9, 0.3), (15, 0.5), (26, 0.6)].into_iter();
    stones
        .fold(bed, |below, (count, share)| below.or_higher(at.scattered(count, |p| pebble(p, share, STONE, 0.48))))
        .raised(0.7 * at.facets(20, 20))
}

pub fn shingle(at: TexPoint) -> Texel {
    let bed = Texel::new(SAND, 0.38 + 0.06 * at.grain(), 0.0);
    [11, 16, 23]
        .into_iter()
        .fold(bed, |below, count| below.or_higher(at.scattered(count, |p| pebble(p, 0.8, STONE, 0.52))))
}

pub fn sand(at: TexPoint) -> Texel {
    let ripple = ((7.0 * at.y + at.x) / SPAN * TAU + 4.0 * at.perlin(3, 3) + at.noise(6)).sin();
    Texel::new(SAND, 0.58 + 0.03 * at.noise(5) + 0.035 * at.grain(), (0.45 + 0.3 * at.perlin(4, 4)) * ripple)
        .or_higher(at.scattered(32, |piece| pebble(piece, 0.03, SAND, 0.5)))
}

pub fn snow(at: TexPoint) -> Texel {
    Texel::new(HULL, 0.88 + 0.03 * at.noise(5) + 0.02 * at.grain(), 1.2 * at.streaks(3, 5))
}

/// Slabs that are split by fissures, in `beds` layers.
pub fn rock(at: TexPoint, ramp: Ramp, across: i32, beds: i32) -> Texel {
    let bent = at.warped(3.5, 4);
    let slab = bent.cells(across, beds);
    let open = at.patches(4, 0.62);
    let fissure = smoothstep(1.6, 0.0, slab.inset) * open;
    let tilt = dvec2(0.2 * slab.at.random(0), 0.16 + 0.22 * slab.at.random(1)).dot(slab.offset);
    let body = (tilt + 1.2 * slab.at.random(2)) * smoothstep(-1.0, 2.0, slab.inset);
    let height = body + 1.3 * bent.facets(2 * across + 1, 2 * beds) + 0.9 * at.facets(21, 27) - 1.3 * fissure;
    let strata = bent.streaks(2, 18);
    let tone = 0.47 + 0.04 * slab.at.random(3) + 0.05 * strata + 0.04 * at.noise(24) - 0.16 * fissure;
    Texel::new(ramp, tone, height + 0.3 * strata + 0.2 * at.noise(20)).stained(
        EARTH,
        tone,
        0.35 * at.reseeded(1).patches(3, 0.4),
    )
}

/// Moss takes the low places first.
pub fn mossy(at: TexPoint, bare: Texel, level: f64) -> Texel {
    let cover = smoothstep(0.0, 0.3, at.reseeded(7).noise(4) + 0.35 * at.noise(19) + 0.1 * (level - bare.height));
    bare.stained(MOSS, 0.4 + 0.13 * at.noise(25) + 0.06 * at.grain(), 0.88 * cover).raised(0.3 * cover * at.grain())
}

pub fn slag(at: TexPoint) -> Texel {
    let lump = at.warped(3.0, 6).cells(7, 7);
    let heat = smoothstep(1.6, -0.4, lump.inset) * at.patches(4, 0.5);
    let height = 2.6 * smoothstep(0.0, 6.0, lump.inset) + 0.7 * at.noise(18) + at.facets(17, 17);
    Texel::new(SOOT, 0.5 + 0.1 * lump.at.random(0) + 0.08 * at.noise(22), height).glowing(FIRE, 0.55 * heat, 1.5 * heat)
}

pub fn obsidian(at: TexPoint) -> Texel {
    let vein = at.cracks(3);
    let tone = 0.4 + 0.07 * at.cells(5, 4).at.random(0) + 0.05 * at.warped(9.0, 3).streaks(2, 12);
    Texel::metal(INDIGO, tone, 2.0 * at.facets(5, 4) + at.facets(11, 9) - vein).glowing(VIOLET, 0.5, 0.8 * vein)
}
