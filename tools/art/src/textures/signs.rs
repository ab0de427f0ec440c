//! Plaques with words, and square signs with symbols.

use glam::{DVec2, dvec2, uvec2};
use image::RgbaImage;

use super::ironwork::{iron, rivet};
use crate::{
    field::smoothstep,
    paint::{ReliefImage, TexPoint, Texel, Weathering, lettering::Lettering, palette::*, shapes::*},
};

/// Dark slate in a brass rim. `ink` is how much of the point the legend covers.
fn plate(at: TexPoint, offset: DVec2, half: DVec2, ink: f64, ramp: Ramp) -> Texel {
    let inset = (half - offset.abs()).min_element();
    let brass = round(inset - 2.0, 2.6).max(rivet(half - offset.abs() - 8.5, 2.4));
    if brass > 0.0 {
        return Texel::metal(GOLD, 0.42 + 0.06 * at.perlin(8, 8), 1.0 + brass);
    }
    Texel::new(SLATE, 0.2, 0.7 * ink).stained(ramp, 0.82 - offset.y / half.y * 0.15, ink)
}

/// Four times as wide as it is tall, with a smaller `note` under the title unless that is empty.
pub fn plaque(title: &str, note: &str) -> RgbaImage {
    let (size, rise) = if note.is_empty() { (42.0, 0.0) } else { (29.0, 9.0) };
    let title = Lettering::new(title, dejavu::serif_condensed::bold(), size, 224.0);
    let note = Lettering::new(note, dejavu::sans_condensed::bold(), 17.0, 224.0);
    let half = dvec2(128.0, 32.0);
    let painter = |at: TexPoint| {
        let offset = *at - half;
        let plate = plate(at, offset, half, title.cover(offset + DVec2::Y * rise), GOLD);
        plate.stained(HULL, 0.85, note.cover(offset - DVec2::Y * 15.0))
    };
    ReliefImage::paint("plaque", uvec2(256, 64), 1.0, painter).baked(Weathering::Clean)
}

fn symbol(at: TexPoint, inset: f64, ramp: Ramp) -> Texel {
    let half_size = at.to(*at / 2.0);
    plate(half_size, at.centred() / 2.0, DVec2::splat(32.0), smoothstep(-0.7, 0.7, inset), ramp)
        .raised(1.5 * smoothstep(0.0, 3.0, inset))
}

pub fn arrow(at: TexPoint, toward: DVec2) -> Texel {
    let along = dvec2(at.centred().dot(toward), at.centred().perp_dot(toward).abs());
    let head = ((42.0 - along.x - along.y) * 0.707).min(along.x - 6.0);
    symbol(at, head.max(rectangle(along + DVec2::X * 12.0, dvec2(26.0, 12.0), 0.0)), GOLD)
}

pub fn key(at: TexPoint) -> Texel {
    let from = at.centred();
    let bow = ((from + DVec2::X * 24.0).length() - 14.0).abs();
    let bit =
        off_line(from, &[[-8.0, 0.0], [38.0, 0.0], [38.0, 16.0]]).min(off_line(from, &[[24.0, 0.0], [24.0, 13.0]]));
    symbol(at, 4.5 - bow.min(bit), GOLD)
}

pub fn danger(at: TexPoint) -> Texel {
    let from = at.centred();
    let outline = off_line(from, &[[0.0, -38.0], [39.0, 32.0], [-39.0, 32.0], [0.0, -38.0]]);
    let mark = off_line(from, &[[0.0, -12.0], [0.0, 7.0]]).min(from.distance(DVec2::Y * 19.0));
    symbol(at, 4.0 - outline.min(mark), CRIMSON)
}

pub fn switch(at: TexPoint, lamp: Ramp) -> Texel {
    let from = at.centred();
    let radius = at.centred().length();
    let bezel = round(radius - 33.0, 6.0);
    let plate = 3.0 * smoothstep(0.0, 4.0, 64.0 - from.abs().max_element()) + rivet(from.abs() - 50.0, 6.0);
    match () {
        () if bezel > 0.0 => Texel::metal(GOLD, 0.42, 3.0 + bezel),
        () if radius < 33.0 => Texel::lit(lamp, 0.9 - from.distance(dvec2(-6.0, -8.0)) / 55.0),
        () => iron(at, 0.42, plate),
    }
}
