//! What models are made of.

use glam::{DVec3, dvec2};

use super::{
    mesh::Paint::{self, Glow, Skin},
    skin::Spot,
};
use crate::{
    field::ease,
    paint::{Texel, palette::*, shapes::*},
    textures::{ironwork, masonry, timber},
};

/// Worn bright along its edges.
pub fn metal(spot: Spot, ramp: Ramp, tone: f64) -> Texel {
    let (at, wear) = (spot.at, ease(1.5, 0.3, spot.edge) * (0.6 + 0.5 * spot.at.swell(19, 19)));
    let scratch = ease(0.72, 0.85, at.warped(3.0, 3).swell(6, 53));
    Texel::metal(ramp, tone + 0.04 * at.noise(7) + 0.015 * at.grain() + 0.16 * wear + 0.05 * scratch, 0.0)
}

/// Paint that has chipped off steel.
pub fn enamel(spot: Spot, ramp: Ramp, tone: f64) -> Texel {
    let chip = ease(0.5, 0.7, 0.55 * ease(2.0, 0.0, spot.edge) + 0.65 * spot.at.noise(16));
    metal(spot, ramp, tone).stained(STEEL, 0.55, 0.8 * chip).raised(-0.3 * chip)
}

/// With a groove a little way in from each edge.
pub fn panelled(spot: Spot, texel: Texel) -> Texel {
    cut(texel, line(spot.edge - 4.0, 1.0) * 0.5)
}

pub fn cut(texel: Texel, depth: f64) -> Texel {
    texel.raised(-1.2 * depth).shaded(1.0 - 0.7 * depth)
}

pub fn flesh(spot: Spot, ramp: Ramp, tone: f64) -> Texel {
    let at = spot.at;
    let sinew = at.warped(2.0, 6).streaks(13, 3);
    Texel::new(ramp, tone + 0.08 * at.noise(6) + 0.05 * sinew + 0.02 * at.grain(), 0.7 * sinew + 0.2 * at.noise(20))
}

pub fn cloth(spot: Spot, ramp: Ramp, tone: f64) -> Texel {
    let fold = spot.at.warped(3.0, 5).swell(11, 4);
    Texel::new(ramp, tone + 0.06 * fold + 0.05 * spot.at.noise(8) + 0.03 * spot.at.grain(), 1.1 * fold)
}

pub fn ribbed(spot: Spot, texel: Texel) -> Texel {
    texel.raised(0.7 * round(repeated(spot.at.y, 4.0), 2.0))
}

pub fn glow(spot: Spot, ramp: Ramp) -> Texel {
    Texel::lit(ramp, 0.74 + 0.14 * spot.at.noise(14) - 0.2 * ease(2.0, 0.0, spot.edge))
}

/// Cut faces, each of its own brightness, with light along their edges.
pub fn gem(spot: Spot, ramp: Ramp) -> Texel {
    let tone = 0.5 + 0.2 * spot.normal.dot(DVec3::new(0.6, 0.6, 0.5)) + 0.1 * spot.at.noise(8);
    Texel::lit(ramp, tone + 0.3 * ease(1.8, 0.0, spot.edge))
}

impl Spot {
    /// 1 inside an oval about `x` and `y` on the front of a model, and about its mirror image.
    pub fn mark(&self, [x, y]: [f64; 2], [wide, high]: [f64; 2]) -> f64 {
        let offset = (dvec2(self.place.x.abs(), self.place.y) - dvec2(x, y)) / dvec2(wide, high);
        ease(1.15, 0.75, offset.length()) * ease(-0.1, 0.1, self.normal.z)
    }

    /// 1 inside a box of Z and Y, as seen from the side.
    pub fn within(&self, [back, front]: [f64; 2], [bottom, top]: [f64; 2]) -> f64 {
        f64::from((back..front).contains(&self.place.z) && (bottom..top).contains(&self.place.y))
    }
}

/// 1 on half of each `period`.
pub fn stripes(value: f64, period: f64) -> f64 {
    ease(0.33, 0.17, repeated(value / period, 1.0).abs())
}

pub const STEEL_PLATE: Paint = Skin(|spot| metal(spot, STEEL, 0.56));
pub const GUNMETAL: Paint = Skin(|spot| metal(spot, STEEL, 0.33));
pub const BLACKED: Paint = Skin(|spot| metal(spot, STEEL, 0.17));
pub const BRASS: Paint = Skin(|spot| metal(spot, GOLD, 0.52));
pub const COPPER: Paint = Skin(|spot| ribbed(spot, metal(spot, RUST, 0.72)));
pub const OLD_IRON: Paint = Skin(|spot| ironwork::iron(spot.at, 0.4 + 0.12 * ease(1.5, 0.0, spot.edge), 0.0));
pub const SHELL: Paint = Skin(|spot| panelled(spot, metal(spot, HULL, 0.68)));
pub const DARK_SHELL: Paint = Skin(|spot| panelled(spot, metal(spot, INDIGO, 0.48)));
pub const RED: Paint = Skin(|spot| enamel(spot, CRIMSON, 0.52));
pub const RUBBER: Paint = Skin(|spot| ribbed(spot, Texel::new(SOOT, 0.42 + 0.05 * spot.at.noise(9), 0.0)));
pub const WALNUT: Paint = Skin(|spot| Texel { gloss: 0.5, ..timber::wood(spot.at.transposed(), WOOD, 0.5, 0.0) });
pub const LEATHER: Paint = Skin(|spot| cloth(spot, WOOD, 0.38));
pub const IVORY: Paint = Skin(|spot| Texel::new(BONE, 0.42 + 0.4 * spot.share.y + 0.08 * spot.at.streaks(3, 22), 0.0));
pub const MARBLE: Paint = Skin(|spot| {
    masonry::worn(spot.at, STONE, 0.62 + 0.08 * ease(1.5, 0.0, spot.edge), 0.0).stained(
        MOSS,
        0.42,
        0.5 * spot.at.patches(5, 0.2),
    )
});
pub const EMBER: Paint = Glow(|spot| glow(spot, FIRE));
pub const PLASMA: Paint = Glow(|spot| glow(spot, CYAN));
pub const AETHER: Paint = Glow(|spot| glow(spot, VIOLET));
pub const ICE: Paint = Glow(|spot| gem(spot, CYAN));
pub const AMETHYST: Paint = Glow(|spot| gem(spot, VIOLET));
pub const RUBY: Paint = Glow(|spot| gem(spot, BLOOD));
