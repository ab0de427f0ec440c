//! The theme: sixteen bars in D minor, with drums from the fifth and a tune from the ninth.

use super::synth::{Tone, Wave::*};

const BEAT: f64 = 0.5;
const BARS: u8 = 16;
pub const SECONDS: f64 = BEAT * 4.0 * BARS as f64;

/// Each bar's root and third, in semitones from D.
const CHORDS: [(i8, i8); 8] = [(0, 3), (0, 3), (-4, 4), (-2, 4), (0, 3), (3, 4), (-7, 3), (-5, 4)];
/// Each note, and for how many half beats it lasts.
#[rustfmt::skip]
const TUNE: [(i8, u8); 22] = [
    (7, 3), (5, 1), (3, 2), (2, 2), (0, 6), (3, 2), (8, 3), (7, 1), (3, 4), (5, 6), (2, 2),
    (7, 3), (10, 1), (12, 4), (10, 3), (7, 1), (3, 4), (8, 4), (5, 4), (7, 4), (2, 2), (-1, 2),
];

fn hertz(semitones: i8) -> f64 {
    73.416 * (f64::from(semitones) / 12.0).exp2()
}

pub fn theme() -> Vec<Tone> {
    let mut tones = Vec::new();
    for (bar, (root, third)) in (0..BARS).zip(CHORDS.into_iter().cycle()) {
        let at = |beat: f64| (f64::from(bar) * 4.0 + beat) * BEAT;
        let pad = |note| Saw.note(hertz(root + 12 + note), BEAT * 6.0).swell(0.4).shake(4.5, 0.004).gain(0.07);
        tones.extend([0, third, 7].map(|note| pad(note).at(at(0.0))));
        for (step, leap) in (0u8..).zip([0, 0, 12, 0, 0, 7, 0, 12]) {
            let start = at(f64::from(step) / 2.0);
            tones.push(Saw.note(hertz(root + leap), BEAT * 0.7).gain(0.3).at(start));
            let sparkle = [0, third, 7, 12][usize::from(step * 3 % 4)];
            tones.push(Sine.note(hertz(root + 36 + sparkle), BEAT).gain(0.04).at(start + BEAT / 4.0));
        }
        if bar >= 4 {
            tones.extend([0.0, 1.5, 2.0].map(|beat| Sine.sweep(130.0, 38.0, 0.22).gain(0.55).at(at(beat))));
            tones.extend([1.0, 3.0].map(|beat| Noise.sweep(2600.0, 900.0, 0.18).gain(0.3).at(at(beat))));
            tones.extend([0.5, 1.5, 2.5, 3.5].map(|beat| Noise.note(6000.0, 0.04).gain(0.15).at(at(beat))));
        }
    }
    let mut start = SECONDS / 2.0;
    for (note, halves) in TUNE {
        let seconds = f64::from(halves) * BEAT / 2.0;
        let tone = Square.note(hertz(note + 24), seconds * 1.4).swell(0.08).shake(5.5, 0.008);
        tones.extend([tone.gain(0.22).at(start), tone.gain(0.07).at(start + BEAT * 0.75)]);
        start += seconds;
    }
    tones
}
