//! The pictures of the HUD, whose points are its units, and the title's logo.

use glam::{DVec2, UVec2, dvec2, uvec2};

use crate::{
    encode,
    field::smoothstep,
    paint::{ReliefImage, TexPoint, Texel, Weathering, lettering::Lettering, palette::*, shapes::*},
    recipe::Recipe,
};

/// Pixels to a unit.
const FINENESS: u32 = 4;

fn recipe<P: Fn(TexPoint) -> Texel + 'static>(
    name: &'static str,
    size: UVec2,
    fineness: u32,
    painter: fn() -> P,
) -> Recipe {
    Recipe::new(format!("Tex/Hud/{name}.png"), move || {
        let canvas = ReliefImage::paint(name, size * fineness, 1.0 / f64::from(fineness), painter());
        encode::paletted_png(&canvas.baked(Weathering::Clean), 256)
    })
}

pub fn recipes() -> impl Iterator<Item = Recipe> {
    [
        recipe("panel", uvec2(104, 46), FINENESS, || panel),
        recipe("slots", uvec2(60, 24), FINENESS, || slots),
        recipe("symbols", uvec2(64, 16), FINENESS, || symbols),
        recipe("digits", uvec2(130, 20), FINENESS, digits),
        recipe("logo", uvec2(512, 160), 2, || logo),
    ]
    .into_iter()
}

/// Smoked glass in a rim of this width. `inset` is how far inside the rim's outer edge the point is.
fn glazed(at: TexPoint, inset: f64, width: f64, ramp: Ramp) -> Texel {
    if inset > width {
        return Texel::new(INDIGO, 0.08 + 0.1 * smoothstep(40.0, 0.0, at.y), 0.0)
            .faded(0.66 + 0.25 * smoothstep(width + 3.0, width, inset));
    }
    let height = 0.5 * smoothstep(0.0, 0.8, inset.min(width - inset));
    Texel::metal(ramp, 0.42 + 0.08 * at.noise(12) - at.y / 400.0, height).faded(smoothstep(0.0, 0.3, inset))
}

fn panel(at: TexPoint) -> Texel {
    let half = dvec2(52.0, 23.0);
    let offset = *at - dvec2(52.0, 23.0);
    let inset = chamfered(offset, half, 4.0);
    let within = half - offset.abs();
    let bracket = glazed(at, inset, 3.0, GOLD).raised(0.3 + 0.6 * round((within - 3.0).length(), 0.9));
    if within.max_element() < 9.0 && inset < 3.0 { bracket } else { glazed(at, inset - 0.4, 2.0, STEEL) }
}

/// A slot of the hotbar, and one that is chosen.
fn slots(at: TexPoint) -> Texel {
    let inset = chamfered(dvec2(repeated(at.x, 30.0), at.y - 12.0), dvec2(14.3, 11.8), 2.5);
    if at.x < 30.0 {
        return glazed(at, inset, 1.2, STEEL);
    }
    glazed(at, inset, 1.6, GOLD).shaded(1.35).stained(
        GOLD,
        0.4,
        if inset > 1.6 { 0.5 * smoothstep(0.0, 30.0, at.y) } else { 0.0 },
    )
}

/// A bevelled shape with a dark outline.
fn badge(inset: f64, ramp: Ramp, tone: f64) -> Texel {
    Texel::metal(ramp, tone, 0.7 * inset.clamp(0.0, 1.3))
        .stained(INDIGO, 0.0, smoothstep(0.1, -0.15, inset))
        .faded(smoothstep(-0.95, -0.65, inset))
}

/// Health, armour, rounds and a life, in squares.
fn symbols(at: TexPoint) -> Texel {
    let offset = dvec2(repeated(at.x, 16.0), at.y - 8.0);
    let side = mirrored(offset);
    let tone = 0.6 - offset.y / 45.0;
    match (at.x / 16.0) as u8 {
        0 => badge(
            rectangle(offset, dvec2(6.6, 2.4), 0.4).max(rectangle(offset, dvec2(2.4, 6.6), 0.4)),
            LIME,
            tone - 0.1,
        ),
        1 => badge(
            (11.0 - dvec2(side.x + 5.2, (side.y + 2.5).max(0.0)).length()).min(side.y + 6.8 - 0.25 * side.x),
            SAPPHIRE,
            tone - 0.05 * offset.x.signum(),
        ),
        2 => {
            let across = (offset.x - (offset.x / 4.6).round().clamp(-1.0, 1.0) * 4.6).abs();
            let round = (1.7 - across - 0.07 * (offset.y + 2.0).min(0.0).powi(2)).min(6.6 - offset.y);
            badge(round, if offset.y < -2.0 { RUST } else { GOLD }, tone + 0.1)
        }
        _ => {
            let point = ((6.8 - side.x - side.y) * 0.707).min(side.y + 2.0).min(6.2 - side.x);
            badge(point.max(3.7 - side.distance(dvec2(3.1, -2.4))), BLOOD, tone - 0.08)
        }
    }
}

/// Ten cells of 13 by 20, pale so that they can be tinted.
fn digits() -> impl Fn(TexPoint) -> Texel {
    let figures: Vec<_> = (0..10)
        .map(|digit| Lettering::new(&digit.to_string(), dejavu::sans_condensed::bold_oblique(), 100.0, 100.0))
        .collect();
    move |at| {
        let offset = dvec2(repeated(at.x, 13.0) * 1.22, at.y - 10.0) * 4.0;
        let cover = |reach: f64| {
            (0..12)
                .map(|step| {
                    figures[(at.x / 13.0) as usize].cover(offset + DVec2::from_angle(f64::from(step) * 0.524) * reach)
                })
                .sum::<f64>()
                / 12.0
        };
        let tone = if offset.y < 2.0 { 0.98 } else { 0.78 + offset.y / 300.0 };
        Texel::new(WHITE, tone * cover(0.0), 0.35 * cover(2.0)).faded(4.0 * cover(3.0) + cover(0.0))
    }
}

/// How far inside the letters O, Z, N and E a point is. They are 84 tall, and leave room for the middle O.
fn letters(from: DVec2) -> f64 {
    let bar = |at: DVec2, y: f64, half: f64| chamfered(at - DVec2::Y * y, dvec2(half, 10.5), 3.0);
    let post = |at: DVec2, x: f64| chamfered(at - DVec2::X * x, dvec2(11.0, 42.0), 3.0);
    let slant =
        |at: DVec2, normal: DVec2| (11.0 - at.dot(normal.normalize()).abs()).min(rectangle(at, dvec2(37.0, 42.0), 0.0));
    let [o, z, n, e] = [-203.0, -115.0, 117.0, 205.0].map(|x| from - DVec2::X * x);
    let ring = chamfered(o, dvec2(39.0, 42.0), 22.0);
    let shapes = [
        ring.min(22.0 - ring),
        bar(z.abs(), 31.5, 37.0).max(slant(z, dvec2(1.0, 0.95))),
        post(n.abs(), 27.0).max(slant(n, dvec2(1.0, -0.62))),
        post(e, -25.0).max(bar(e.abs(), 31.5, 36.0)).max(bar(e + DVec2::X * 6.0, 0.0, 28.0)),
    ];
    shapes.into_iter().fold(f64::MIN, f64::max)
}

/// Chiselled gold. The middle O is a ring around the tower, with the torn sky behind it.
fn logo(at: TexPoint) -> Texel {
    let from = *at - dvec2(256.0, 80.0);
    let radius = from.length();
    let spire = tower(from / 1.25 - DVec2::Y * 4.0) * 1.25;
    let rules = (2.6 * smoothstep(250.0, 90.0, from.x.abs()) - (from.y.abs() - 53.0).abs())
        .min(radius - 60.0)
        .min(246.0 - from.x.abs());
    let inset = letters(from).max(10.0 - (radius - 59.0).abs()).max(rules);
    if inset > 0.0 {
        let horizon = from.y + 3.0 * at.perlin(3, 1) - 4.0;
        let tone = if horizon < 0.0 { 0.56 - horizon / 130.0 } else { 0.3 + horizon / 150.0 };
        let gold = Texel::metal(
            GOLD,
            tone + 0.05 * at.noise(9) - 0.18 * at.cracks(4),
            0.9 * inset.min(4.5) + 0.12 * at.noise(14),
        );
        return gold.stained(RUST, tone + 0.15, 0.45 * smoothstep(0.0, 4.0, horizon)).stained(
            INDIGO,
            0.0,
            smoothstep(0.6, 0.0, inset),
        );
    }
    if radius < 50.0 && inset < -1.5 {
        let rays = at.to(dvec2(from.to_angle() * 20.37, radius)).streaks(14, 1);
        let heat = 1.0 - (from + DVec2::Y * 27.0).length() / 75.0 + 0.16 * rays;
        return Texel::new(INDIGO, 0.16, spire.clamp(0.0, 2.0)).glowing(CYAN, heat, smoothstep(0.4, -0.4, spire));
    }
    let outline = smoothstep(-3.4, -2.6, inset);
    Texel::new(INDIGO, 0.02, 0.0).faded(outline.max(0.6 * smoothstep(-11.0, 0.0, inset).powi(2)))
}
