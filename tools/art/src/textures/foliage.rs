//! Leaves, mostly as cut-outs for the cards of plants. A plant's root is at the bottom of its picture.

use std::f64::consts::PI;

use glam::{DVec2, dvec2};

use crate::{
    field::smoothstep,
    paint::{PatternCell, TexPoint, Texel, palette::*, shapes::*},
};

/// So that mipmaps leave a fringe of the leaves' own colour.
fn gap(ramp: Ramp) -> Texel {
    Texel::new(ramp, 0.4, 0.0).faded(0.0)
}

fn leaf(piece: PatternCell, ramp: Ramp, tone: f64, most_turn: f64) -> Option<Texel> {
    let offset = piece.turned(most_turn) / piece.half.x;
    let luck = piece.at.random(0);
    let width = 0.85 * (1.0 - (offset.y / 1.4).powi(2)) * (1.0 - 0.25 * offset.y);
    (offset.x.abs() < width && offset.y.abs() < 1.4).then(|| {
        let vein = smoothstep(0.18, 0.0, offset.x.abs());
        Texel::new(ramp, tone + 0.13 * luck + 0.06 * vein + 0.04 * offset.y, 2.0 + 1.2 * luck + 0.7 * offset.x.abs())
    })
}

pub fn ivy(at: TexPoint) -> Texel {
    let stem = round(repeated(at.warped(9.0, 3).x, 128.0 / 5.0), 1.4);
    let vine = if stem > 0.0 { Texel::new(WOOD, 0.3, 0.4 * stem) } else { gap(PINE) };
    let is_leafy = |piece: &PatternCell| at.to(*at - piece.offset).perlin(5, 2) + 0.4 * piece.at.random(2) > -0.15;
    [12, 15].into_iter().fold(vine, |below, count| {
        below.or_higher(at.scattered(count, |piece| leaf(piece, PINE, 0.6, 0.9).filter(|_| is_leafy(&piece))))
    })
}

/// A round clump.
pub fn leaves(at: TexPoint, ramp: Ramp, tone: f64) -> Texel {
    [14, 17, 20].into_iter().fold(gap(ramp), |below, count| {
        below.or_higher(at.scattered(count, |piece| {
            let stalk = at.centred() - piece.offset;
            let is_in = stalk.length() < 40.0 + 17.0 * piece.at.random(2) && piece.at.random(3) > -0.6;
            leaf(piece, ramp, tone - stalk.y / 500.0, PI).filter(|_| is_in)
        }))
    })
}

pub fn needles(at: TexPoint) -> Texel {
    let spray = |piece: PatternCell| {
        let offset = piece.turned(0.6) / piece.half.x;
        let barbs = ((offset.y - 1.4 * offset.x.abs()) * 17.0).sin();
        (oval(offset, 0.8 + 0.15 * barbs, 1.8) > 0.0).then(|| {
            Texel::new(PINE, 0.48 + 0.1 * offset.y + 0.08 * barbs, 2.0 + offset.y + piece.at.random(0) - offset.x.abs())
        })
    };
    Texel::new(PINE, 0.2, 0.0).or_higher(at.scattered(7, spray)).or_higher(at.scattered(9, spray))
}

/// A stem with side shoots that sweep toward its tip, every `spacing`. `barbs` is how deeply their edges are cut.
pub fn frond(at: TexPoint, ramp: Ramp, spacing: f64, sweep: f64, barbs: f64) -> Texel {
    let side = at.centred().x;
    let up = 128.0 - at.y;
    let across = side.abs();
    let along = up - sweep * across + if side < 0.0 { spacing / 2.0 } else { 0.0 };
    let shoot = at.reseeded((along / spacing).floor() as i32 * 2 + i32::from(side < 0.0));
    let root = ((along / spacing).floor() + 0.5) * spacing;
    let reach =
        (60.0 * smoothstep(-25.0, 25.0, root)).min((126.0 - root) / (sweep + 0.6)) * (0.88 + 0.12 * shoot.random(0));
    let off = repeated(along, spacing);
    let share = across / reach.max(0.1);
    let barb = ((across - 0.9 * off.abs()) * 1.9).sin();
    let width = 0.56 * spacing * (1.0 - share.powi(3)) * (1.0 - barbs * (0.5 + 0.5 * barb));
    match () {
        () if across < 1.9 - up / 100.0 => Texel::new(WOOD, 0.3, 1.5).stained(ramp, 0.45, up / 90.0),
        () if off.abs() < width && root > 0.0 => {
            let tone = 0.34 + 0.22 * share + up / 800.0 + 0.06 * barb + 0.06 * shoot.random(1);
            Texel::new(ramp, tone, 1.3 - 1.2 * off.abs() / width)
        }
        () => gap(ramp),
    }
}

/// Blades that fan out. `head` may put something on the tip of one.
fn tuft(at: TexPoint, ramp: Ramp, spread: f64, head: impl Fn(TexPoint, DVec2) -> Option<Texel>) -> Texel {
    let up = 128.0 - at.y;
    let blades = (0..34).flat_map(|which| {
        let own = at.reseeded(which);
        let lean = own.random(0);
        let length = 88.0 + 28.0 * own.random(1);
        let x =
            |share: f64| 64.0 + (58.0 - spread) * (0.7 * lean + 0.3 * own.random(2)) + spread * lean * share * share;
        let share = up / length;
        let layer = 1.0 + own.random(3);
        let blade = ((at.x - x(share)).abs() < 3.0 * (1.0 - share.powi(2))).then(|| {
            Texel::new(ramp, 0.36 + 0.3 * share + 0.07 * own.random(4), 0.5 * layer).stained(
                STRAW,
                0.6,
                share * own.random(5),
            )
        });
        [blade, head(own, dvec2(at.x - x(0.9), 0.9 * length - up))]
    });
    blades.fold(gap(ramp), Texel::or_higher)
}

pub fn grass(at: TexPoint) -> Texel {
    tuft(at, MOSS, 30.0, |_, _| None)
}

pub fn flowers(at: TexPoint) -> Texel {
    tuft(at, MOSS, 24.0, |own, offset| {
        let petals = if own.random(7) > 0.0 { Texel::new(BONE, 0.95, 2.0) } else { Texel::new(VIOLET, 0.62, 2.0) };
        let is_on = own.random(6) > 0.15 && offset.length() < 5.8 + 1.4 * (5.0 * offset.to_angle()).sin();
        is_on.then(|| petals.stained(GOLD, 0.65, 3.0 - offset.length()))
    })
}

pub fn reeds(at: TexPoint) -> Texel {
    tuft(at, MOSS, 14.0, |own, offset| {
        (own.random(6) > 0.4 && rectangle(offset, dvec2(3.2, 9.0), 3.0) > 0.0).then(|| Texel::new(WOOD, 0.36, 2.0))
    })
}

/// Tongues of fire.
pub fn fire(at: TexPoint) -> Texel {
    let up = 1.0 - at.y / 128.0;
    let licked = at.warped(11.0 * up, 4);
    let body = 1.0
        - (licked.centred().x / 52.0).abs().powf(1.6)
        - up * (1.35 - 0.6 * licked.perlin(7, 1))
        - smoothstep(0.14, -0.1, up);
    Texel::lit(FIRE, 0.32 + 1.05 * body.max(0.0)).faded(if body > 0.0 && up < 0.98 { 1.0 } else { 0.0 })
}
