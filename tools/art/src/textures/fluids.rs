//! Water, fire and light.

use glam::{DVec2, dvec2};

use super::masonry::worn;
use crate::{
    field::smoothstep,
    paint::{TexPoint, Texel, palette::*, shapes::*},
};

pub fn water(at: TexPoint, ramp: Ramp) -> Texel {
    let net = |at: TexPoint, count| smoothstep(3.0, -0.8, at.warped(4.0, 4).cells(count, count + 1).inset).powi(2);
    let swell = at.noise(3);
    let glint = net(at, 4) * (0.2 + 0.16 * swell) + 0.07 * net(at.reseeded(1), 7);
    Texel::new(ramp, 0.45 + 0.06 * swell + glint, 0.8 * at.warped(3.0, 5).perlin(5, 9))
}

pub fn clouds(at: TexPoint) -> Texel {
    Texel::new(AZURE, 0.95, 0.0).stained(HULL, 0.95, smoothstep(-0.5, 0.9, at.streaks(2, 3)))
}

pub fn falls(at: TexPoint) -> Texel {
    let foam = smoothstep(-0.4, 0.7, at.streaks(13, 2) + 0.4 * at.streaks(22, 8));
    Texel::new(WATER, 0.6 + 0.42 * foam, 0.0).faded(0.55 + 0.42 * foam)
}

pub fn lava(at: TexPoint) -> Texel {
    let bent = at.warped(5.0, 4);
    let raft = bent.cells(5, 5);
    let crust = smoothstep(-2.0, 5.5, raft.inset + 4.0 * at.noise(3) + 2.0 * at.noise(12) + 2.0 * raft.at.random(0));
    let seam = smoothstep(1.4, 0.0, bent.reseeded(1).cells(13, 13).inset);
    let heat = 0.78 - 0.72 * crust + 0.12 * bent.noise(9) + 0.25 * seam * crust;
    Texel::new(RUST, 0.2 + 0.08 * at.noise(20), 1.5 * crust + 0.5 * at.noise(16)).glowing(
        FIRE,
        heat,
        smoothstep(-0.05, 0.3, heat),
    )
}

pub fn lavafall(at: TexPoint) -> Texel {
    let heat = 0.48 + 0.42 * at.warped(2.0, 4).streaks(9, 1) + 0.12 * at.streaks(14, 6);
    Texel::new(RUST, 0.2, 0.0).glowing(FIRE, heat, smoothstep(-0.05, 0.25, heat))
}

pub fn flame(at: TexPoint) -> Texel {
    Texel::lit(FIRE, 0.62 + 0.42 * at.warped(5.0, 5).streaks(7, 2))
}

pub fn beam(at: TexPoint) -> Texel {
    let energy = smoothstep(-0.5, 0.9, at.streaks(12, 1) + 0.3 * at.streaks(20, 4));
    Texel::lit(CYAN, 0.45 + 0.55 * energy).faded(0.15 + 0.75 * energy)
}

pub fn void(at: TexPoint) -> Texel {
    let gas = at.warped(12.0, 3);
    let star = at.cells(15, 15);
    let size = 0.5 + 1.1 * star.at.random(0).powi(6);
    Texel::lit(VIOLET, 0.42 * smoothstep(-0.4, 1.0, gas.noise(3)).powi(2))
        .glowing(CYAN, 0.3, 0.4 * smoothstep(0.0, 0.9, gas.reseeded(1).noise(4)))
        .glowing(HULL, 1.0, smoothstep(size, 0.0, star.offset.length()))
}

/// A lancet twice as tall as it is wide.
pub fn window(at: TexPoint) -> Texel {
    let from = at.centred() * dvec2(0.5, 1.0);
    let side = mirrored(from);
    let inset = (58.0 - dvec2(side.x + 32.0, (side.y + 12.0).min(0.0)).length()).min(58.0 - side.y);
    if inset < 0.0 {
        return worn(at, STONE, 0.36, 2.0 + 0.6 * round(inset + 2.5, 2.5));
    }
    let pane = at.cells(6, 12);
    let emblem = tower(from - DVec2::Y * 8.0);
    let ramp = if emblem > 0.0 {
        GOLD
    } else if inset < 5.0 {
        CRIMSON
    } else {
        AZURE
    };
    let lead = line(emblem, 1.0)
        .max(line(inset - 5.0, 1.0))
        .max(smoothstep(0.9, 0.2, pane.inset) * smoothstep(0.5, -0.5, emblem));
    Texel::new(SOOT, 0.1, 0.0).glowing(ramp, 0.66 + 0.17 * pane.at.random(0) + 0.06 * at.noise(14), 1.0 - lead)
}

/// A soft white blob for particles. `ragged` tears its outline.
pub fn puff(at: TexPoint, ragged: f64, core: f64) -> Texel {
    let nearness = 1.0 - at.centred().length() / 62.0;
    let density = smoothstep(0.0, core, nearness * (1.0 + ragged * at.warped(6.0, 4).noise(4)));
    Texel::lit(WHITE, 0.92 + 0.12 * ragged * at.noise(5)).faded(density)
}

pub fn spark(at: TexPoint) -> Texel {
    let from = at.centred().abs() / 62.0;
    let rays = smoothstep(0.1, 0.0, from.min_element()) * smoothstep(1.0, 0.0, from.max_element());
    Texel::lit(WHITE, 1.0).faded(smoothstep(0.7, 0.0, from.length()).powi(2) + rays)
}
