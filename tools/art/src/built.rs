//! Walls, floors and roofs.

use glam::{DVec2, IVec2, dvec2};

use crate::{
    field::{chance, clouds, courses, ease, pebbles, speckle, streaks},
    paint::Texel,
    palette::{CLAY, MOSS, SAND, SLATE, STONE, WOOD},
};

pub fn stone(point: DVec2) -> Texel {
    let block = courses(point, dvec2(32.0, 16.0), 13.0);
    let inset = block.inset + 0.9 * clouds(point, 12.0, 1).min(0.2);
    if inset < 0.5 {
        return Texel::new(if clouds(point, 3.0, 2) > 0.3 { MOSS } else { STONE }, 0.27, 0.0);
    }
    let tone = 0.53 + 0.07 * chance(block.cell, 3) + 0.07 * clouds(point, 5.0, 4) - 0.005 * block.offset.y;
    Texel::new(STONE, tone, ease(0.0, 2.2, inset) + 0.45 * clouds(point, 11.0, 5))
}

pub fn brick(point: DVec2) -> Texel {
    let brick = courses(point, dvec2(16.0, 8.0), 8.0);
    let inset = brick.inset + 0.9 * clouds(point, 16.0, 6).min(0.0);
    if inset < 0.4 {
        return Texel::new(STONE, 0.42 + 0.08 * clouds(point, 6.0, 7), 0.0);
    }
    let tone = 0.48 + 0.1 * chance(brick.cell, 8) + 0.08 * clouds(point, 4.0, 9);
    Texel::new(CLAY, tone, 0.8 * ease(0.0, 1.5, inset) + 0.3 * clouds(point, 18.0, 10))
}

pub fn plaster(point: DVec2) -> Texel {
    let crack = pebbles(point + 2.5 * clouds(point, 7.0, 11), IVec2::splat(2), 12).inset;
    let depth = ease(0.6, 0.1, crack) * ease(0.0, 0.4, clouds(point, 2.5, 14));
    let stains = 0.04 * clouds(point, 3.0, 15) + 0.03 * streaks(point, dvec2(12.0, 2.0), 16);
    Texel::new(SAND, 0.7 + stains - 0.1 * depth, 0.22 * clouds(point, 12.0, 17) - 0.4 * depth)
}

pub fn tiles(point: DVec2) -> Texel {
    let tile = courses(point, DVec2::splat(32.0), 0.0);
    let to_diamond = 25.0 - tile.offset.abs().element_sum();
    let inset = if to_diamond < 0.0 { -to_diamond } else { tile.inset.min(to_diamond) };
    let veins = ease(0.14, 0.0, clouds(point, 4.0, 18).abs());
    let (ramp, tone) = match () {
        () if inset < 0.5 => (STONE, 0.25),
        () if to_diamond < 0.0 => (CLAY, 0.45),
        () if tile.cell.element_sum() % 2 == 0 => (STONE, 0.68),
        () => (SLATE, 0.5),
    };
    Texel::new(ramp, tone + 0.06 * clouds(point, 6.0, 19) + 0.05 * veins, 0.7 * ease(0.0, 1.5, inset))
}

pub fn cobbles(point: DVec2) -> Texel {
    let cobble = pebbles(point, IVec2::splat(6), 20);
    if cobble.inset < 0.45 {
        return Texel::new(if clouds(point, 3.0, 22) > 0.15 { MOSS } else { WOOD }, 0.28, 0.0);
    }
    let tone = 0.42 + 0.08 * chance(cobble.cell, 23) + 0.05 * clouds(point, 9.0, 24);
    let dome = ease(0.0, 3.0, cobble.inset);
    Texel::new(STONE, tone + 0.08 * dome, 1.3 * dome + 0.2 * clouds(point, 16.0, 25))
}

pub fn planks(point: DVec2) -> Texel {
    let across = dvec2(point.y, point.x);
    let plank = courses(across, dvec2(64.0, 16.0), 23.0);
    if (plank.offset.abs() - dvec2(29.0, 4.0)).length() < 1.0 {
        return Texel::new(SLATE, 0.35, 1.5);
    }
    let grain = streaks(across, dvec2(2.0, 22.0), 26 + plank.cell.y as u32);
    let joint = ease(0.0, 1.4, plank.inset);
    Texel::new(WOOD, 0.2 + joint * (0.32 + 0.07 * chance(plank.cell, 30) + 0.13 * grain), joint + 0.2 * grain)
}

pub fn roof(point: DVec2) -> Texel {
    let tile = courses(point, dvec2(8.0, 16.0), 4.0);
    let down = (point.y % 16.0) / 16.0;
    let curve = 1.0 - (tile.offset.x / 4.0).powi(2);
    let tone = 0.2 + 0.3 * ease(0.0, 0.45, down) * curve.sqrt() + 0.07 * chance(tile.cell, 31);
    Texel::new(SLATE, tone + 0.06 * clouds(point, 4.0, 32), curve + 0.8 * down + 0.15 * speckle(point, 33))
}

/// Bands one unit high, so that it suits a ledge or a step at any whole height.
pub fn trim(point: DVec2) -> Texel {
    let panel = courses(point, DVec2::splat(16.0), 0.0);
    let DVec2 { x, y } = panel.offset.abs();
    let height = if y > 4.5 { ease(8.0, 6.5, y) } else { 0.9 * ease(5.5, 3.5, x + y * 1.2) };
    Texel::new(SAND, 0.33 + 0.2 * height + 0.06 * clouds(point, 6.0, 34), 1.2 * height + 0.2 * clouds(point, 14.0, 35))
}
