//! What models are made of.

use glam::DVec3;

use super::surface::{
    Paint::{self, Baked, BakedUnlit},
    PaintPoint,
};
use crate::{
    field::smoothstep,
    paint::{Texel, palette::*, shapes::*},
    textures::{ironwork, masonry, timber},
};

/// Worn bright along its edges.
pub fn metal(spot: PaintPoint, ramp: Ramp, tone: f64) -> Texel {
    let at = spot.at;
    let wear = smoothstep(1.5, 0.3, spot.edge) * (0.6 + 0.5 * spot.at.perlin(19, 19));
    let scratch = smoothstep(0.72, 0.85, at.warped(3.0, 3).perlin(6, 53));
    Texel::metal(ramp, tone + 0.04 * at.noise(7) + 0.015 * at.grain() + 0.16 * wear + 0.05 * scratch, 0.0)
}

/// Paint that has chipped off steel.
pub fn enamel(spot: PaintPoint, ramp: Ramp, tone: f64) -> Texel {
    let chip = smoothstep(0.5, 0.7, 0.55 * smoothstep(2.0, 0.0, spot.edge) + 0.65 * spot.at.noise(16));
    metal(spot, ramp, tone).stained(STEEL, 0.55, 0.8 * chip).raised(-0.3 * chip)
}

/// With a groove a little way in from each edge.
pub fn panelled(spot: PaintPoint, texel: Texel) -> Texel {
    cut(texel, line(spot.edge - 4.0, 1.0) * 0.5)
}

pub fn cut(texel: Texel, depth: f64) -> Texel {
    texel.raised(-1.2 * depth).shaded(1.0 - 0.7 * depth)
}

pub fn flesh(spot: PaintPoint, ramp: Ramp, tone: f64) -> Texel {
    let at = spot.at;
    let sinew = at.warped(2.0, 6).streaks(13, 3);
    Texel::new(ramp, tone + 0.08 * at.noise(6) + 0.05 * sinew + 0.02 * at.grain(), 0.7 * sinew + 0.2 * at.noise(20))
}

pub fn cloth(spot: PaintPoint, ramp: Ramp, tone: f64) -> Texel {
    let fold = spot.at.warped(3.0, 5).perlin(11, 4);
    Texel::new(ramp, tone + 0.06 * fold + 0.05 * spot.at.noise(8) + 0.03 * spot.at.grain(), 1.1 * fold)
}

pub fn ribbed(spot: PaintPoint, texel: Texel) -> Texel {
    texel.raised(0.7 * round(repeated(spot.at.y, 4.0), 2.0))
}

pub fn glow(spot: PaintPoint, ramp: Ramp) -> Texel {
    Texel::lit(ramp, 0.74 + 0.14 * spot.at.noise(14) - 0.2 * smoothstep(2.0, 0.0, spot.edge))
}

/// Cut faces, each of its own brightness, with light along their edges.
pub fn gem(spot: PaintPoint, ramp: Ramp) -> Texel {
    let tone = 0.5 + 0.2 * spot.normal.dot(DVec3::new(0.6, 0.6, 0.5)) + 0.1 * spot.at.noise(8);
    Texel::lit(ramp, tone + 0.3 * smoothstep(1.8, 0.0, spot.edge))
}

/// 1 on half of each `period`.
pub fn stripes(value: f64, period: f64) -> f64 {
    smoothstep(0.33, 0.17, repeated(value / period, 1.0).abs())
}

pub const STEEL_PLATE: Paint = Baked(|spot| metal(spot, STEEL, 0.56));
pub const GUNMETAL: Paint = Baked(|spot| metal(spot, STEEL, 0.33));
pub const BLACKED: Paint = Baked(|spot| metal(spot, STEEL, 0.17));
pub const BRASS: Paint = Baked(|spot| metal(spot, GOLD, 0.52));
pub const COPPER: Paint = Baked(|spot| ribbed(spot, metal(spot, RUST, 0.72)));
pub const OLD_IRON: Paint = Baked(|spot| ironwork::iron(spot.at, 0.4 + 0.12 * smoothstep(1.5, 0.0, spot.edge), 0.0));
pub const SHELL: Paint = Baked(|spot| panelled(spot, metal(spot, HULL, 0.68)));
pub const DARK_SHELL: Paint = Baked(|spot| panelled(spot, metal(spot, INDIGO, 0.48)));
pub const RED: Paint = Baked(|spot| enamel(spot, CRIMSON, 0.52));
pub const RUBBER: Paint = Baked(|spot| ribbed(spot, Texel::new(SOOT, 0.42 + 0.05 * spot.at.noise(9), 0.0)));
pub const WALNUT: Paint = Baked(|spot| Texel { gloss: 0.5, ..timber::wood(spot.at.transposed(), WOOD, 0.5, 0.0) });
pub const LEATHER: Paint = Baked(|spot| cloth(spot, WOOD, 0.38));
pub const IVORY: Paint = Baked(|spot| Texel::new(BONE, 0.42 + 0.4 * spot.uv.y + 0.08 * spot.at.streaks(3, 22), 0.0));
pub const MARBLE: Paint = Baked(|spot| {
    masonry::worn(spot.at, STONE, 0.62 + 0.08 * smoothstep(1.5, 0.0, spot.edge), 0.0).stained(
        MOSS,
        0.42,
        0.5 * spot.at.patches(5, 0.2),
    )
});
pub const EMBER: Paint = BakedUnlit(|spot| glow(spot, FIRE));
pub const PLASMA: Paint = BakedUnlit(|spot| glow(spot, CYAN));
pub const AETHER: Paint = BakedUnlit(|spot| glow(spot, VIOLET));
pub const ICE: Paint = BakedUnlit(|spot| gem(spot, CYAN));
pub const AMETHYST: Paint = BakedUnlit(|spot| gem(spot, VIOLET));
pub const RUBY: Paint = BakedUnlit(|spot| gem(spot, BLOOD));
