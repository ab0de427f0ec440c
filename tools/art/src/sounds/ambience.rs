//! Loops for a world's emitters, each made of many overlapping tones.

use fastrand::Rng;

use super::{
    synth::{Tone, Voice::*},
    tape::Tape,
};

const RATE: u32 = 22_050;
const SECONDS: f64 = 9.0;

/// How many tones there are, and what makes one from a number between 0 and 1.
type Layer = (u16, fn(f64) -> Tone);

/// Each has a name, a peak, the share of it that is echo, and layers.
#[rustfmt::skip]
pub const ALL: &[(&str, f32, f32, &[Layer])] = &[
    ("birds", 0.3, 0.3, &[
        (5, |x| Sine.sweep(3000.0 + 900.0 * x, 2500.0, 0.55).held(0.2, 0.6).shake(11.0 + 9.0 * x, 0.16).gain(0.3 + 0.4 * x)),
        (13, |x| Sine.sweep(2200.0 + 1200.0 * x, 4400.0 - 1500.0 * x, 0.09).swell(0.4).gain(0.3 + x)),
        (7, |x| Gust.note(2600.0 + 900.0 * x, 4.0).swell(0.5).gain(0.03)),
    ]),
    ("drips", 0.4, 0.9, &[(11, |x| Sine.sweep(700.0 + 900.0 * x, 2100.0 + 900.0 * x, 0.06).gain(0.3 + x)), (9, |x| Rumble.note(90.0 + 40.0 * x, 4.0).swell(0.5).gain(0.03))]),
    ("falls", 0.6, 0.0, &[(24, |x| Rumble.note(500.0 + 3500.0 * x, 3.0).swell(0.5)), (12, |x| Rumble.note(120.0 + 90.0 * x, 3.0).swell(0.5).gain(0.6))]),
    ("fire", 0.5, 0.0, &[(16, |x| Rumble.note(160.0 + 200.0 * x, 2.5).swell(0.5).shake(5.0 + 6.0 * x, 0.4).gain(0.13)), (130, |x| Gust.note(1400.0 + 4000.0 * x, 0.018).gain(0.2 + 2.0 * (x * 17.0).fract().powi(4)))]),
    ("hum", 0.35, 0.2, &[(9, |_| Strings.note(55.0, 4.0).swell(0.5).gain(0.4)), (9, |_| Sine.note(110.0, 4.0).swell(0.5).gain(0.4)), (5, |_| Sine.note(880.0, 4.0).swell(0.5).shake(5.0, 0.004).gain(0.03))]),
    ("lake", 0.35, 0.1, &[(8, |x| Gust.sweep(350.0 + 200.0 * x, 1500.0, 2.6).swell(0.35).shake(4.0 + 3.0 * x, 0.25).gain(0.5 + x)), (22, |x| Sine.sweep(300.0 + 400.0 * x, 900.0 + 300.0 * x, 0.06).swell(0.2).gain(0.1))]),
    ("lava", 0.55, 0.3, &[(14, |x| Rumble.note(80.0 + 90.0 * x, 3.0).swell(0.5).gain(0.4)), (34, |x| Sine.sweep(70.0 + 90.0 * x, 230.0 + 250.0 * x, 0.16).swell(0.5).gain(0.5)), (4, |x| Hiss.note(3000.0 + 2000.0 * x, 1.2).swell(0.2).gain(0.07))]),
    ("machine", 0.5, 0.4, &[(12, |_| Sine.sweep(95.0, 42.0, 0.35)), (12, |x| Metal.note(190.0 + 8.0 * x, 0.4).gain(0.25)), (6, |_| Hiss.note(2800.0, 0.6).swell(0.15).gain(0.16)), (9, |_| Saw.note(49.0, 4.0).swell(0.5).gain(0.16)), (72, |x| Gust.note(1300.0 + 300.0 * x, 0.03).gain(0.16))]),
    ("void", 0.4, 0.9, &[(6, |x| Choir.note([110.0, 123.5, 164.8][(3.0 * x) as usize], 6.0).swell(0.5)), (6, |x| Gust.sweep(200.0, 500.0 + 600.0 * x, 5.0).swell(0.5).gain(0.3)), (4, |x| Chime.note(1300.0 + 900.0 * x, 2.0).swell(0.4).gain(0.04))]),
    ("wind", 0.45, 0.0, &[(9, |x| Gust.sweep(260.0 + 300.0 * x, 760.0 - 400.0 * x, 4.5).swell(0.5).shake(0.4, 0.2).gain(0.5 + x)), (9, |x| Rumble.note(200.0 + 900.0 * x, 4.0).swell(0.5).gain(0.3))]),
];

pub fn tape(name: &str, peak: f32, echo: f32, layers: &[Layer]) -> Tape {
    let (mut dice, mut tones) = (Rng::with_seed(name.len() as u64), Vec::new());
    // A machine keeps time, and nature does not.
    let looseness = if name == "machine" { 0.0 } else { 1.0 };
    for (&(count, tone), layer) in layers.iter().zip(0..) {
        let mut start = |step: u16| {
            (f64::from(step) + 0.37 * f64::from(layer) + looseness * dice.f64()) * SECONDS / f64::from(count)
        };
        let starts: Vec<_> = (0..count).map(&mut start).collect();
        tones.extend(starts.into_iter().map(|start| tone(dice.f64()).at(start)));
    }
    let mut tape = Tape::of(&tones, RATE, SECONDS);
    tape.add(&tape.reverberation(2.0), echo);
    tape.mastered(1.0, peak)
}
