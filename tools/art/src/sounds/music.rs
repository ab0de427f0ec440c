//! A loop for the title, one for each level, and one for worlds that name none.

use super::{
    buffer::AudioBuffer,
    score::{Instrument, MusicScore},
    synth::{SynthNote, Voice::*},
};

const RATE: u32 = 32_000;

const STRINGS: Instrument = |hertz, seconds| Strings.note(hertz, seconds * 1.35).held(0.2, 0.7);
const CHOIR: Instrument = |hertz, seconds| Choir.note(hertz, seconds * 1.35).held(0.25, 0.7).vibrato(4.6, 0.005);
const HORN: Instrument =
    |hertz, seconds| Brass.note(hertz, seconds + 0.2).held(0.07 / (seconds + 0.2), 0.65).vibrato(5.0, 0.003);
const FLUTE: Instrument =
    |hertz, seconds| Flute.note(hertz, seconds + 0.12).held(0.05 / (seconds + 0.12), 0.7).vibrato(5.2, 0.005).pan(0.2);
const HARP: Instrument = |hertz, _| Harp.note(hertz, 1.4);
const CHIME: Instrument = |hertz, seconds| Chime.note(hertz, seconds + 1.2).pan(-0.35);
const BASS: Instrument = |hertz, seconds| Saw.note(hertz, seconds * 1.15).held(0.0, 0.3);
const SEQUENCER: Instrument = |hertz, seconds| Saw.note(hertz, seconds * 1.7);
const GUITAR: Instrument =
    |hertz, seconds| Guitar.note(hertz, seconds * 1.2).held(0.0, if seconds > 0.2 { 0.6 } else { 0.2 });
const LEAD: Instrument =
    |hertz, seconds| Strings.note(hertz, seconds + 0.08).held(0.02, 0.7).vibrato(5.6, 0.006).pan(0.3);

const KICK: &[SynthNote] =
    &[Sine.sweep(110.0, 36.0, 0.28), Sine.sweep(320.0, 70.0, 0.035).gain(0.6), Gust.note(2500.0, 0.012).gain(0.3)];
const SNARE: &[SynthNote] = &[Hiss.note(1300.0, 0.22).gain(1.2), Sine.sweep(240.0, 150.0, 0.12).gain(0.7)];
const HAT: &[SynthNote] = &[Hiss.note(7000.0, 0.07).pan(0.35)];
const CRASH: &[SynthNote] = &[Hiss.sweep(3000.0, 6500.0, 2.4).pan(-0.3), Metal.note(620.0, 1.0).gain(0.05)];
const TOM: &[SynthNote] = &[Sine.sweep(165.0, 100.0, 0.3).pan(-0.3), Gust.note(700.0, 0.05).gain(0.5)];
const WAR_DRUM: &[SynthNote] = &[Sine.sweep(82.0, 50.0, 0.8), Rumble.sweep(700.0, 90.0, 0.3).gain(0.6)];
const ANVIL: &[SynthNote] = &[Metal.note(988.0, 0.5).pan(0.5), Gust.note(4000.0, 0.02)];

/// The campaign's tune, which the title states and the first level takes up.
const TOWER: &str = "D4 - - A3 D4 E4 F4 - | E4 - - C4 G3 - - - | F4 - - D4 Bb3 C4 D4 F4 | C4 - - - A3 - - . |
    Bb3 - D4 - G4 - F4 E4 | F4 - E4 D4 A3 - - - | Bb3 - D4 F4 - - D4 - | E4 - - - - - . .";
const TOWER_CHORDS: &str = "D2m C2 Bb1 F2 G2m D2m Bb1 C2";
const ANSWER: &str = "A4 - - - G4 F4 C4 - | G4 - - - E4 - C4 - | D4 - G4 - Bb4 - A4 G4 | A4 - - - F4 - D4 - |
    F4 - - G4 F4 - D4 - | C4 - F4 - A4 - G4 F4 | G4 - - - D4 - Bb3 D4 | C#4 - - - E4 - - -";
const ANSWER_CHORDS: &str = "F2 C2 G2m D2m Bb1 F2 G2m A1";

pub fn title() -> AudioBuffer {
    let mut score = MusicScore::new(RATE, 80.0, &[TOWER_CHORDS, ANSWER_CHORDS]);
    score.mix(-18.0, 0.6, None, &[score.tune(0, TOWER, HORN), score.tune(8, ANSWER, HORN)]);
    score.mix(-23.0, 0.9, None, &[score.figure(0..16, "c", CHOIR)]);
    score.mix(-23.0, 0.3, None, &[score.figure(0..16, "r", STRINGS)]);
    score.mix(-26.0, 0.6, None, &[score.figure(4..16, "1213121312131234", SEQUENCER)]);
    score.mix(
        -27.0,
        0.9,
        Some(0.75),
        &[score.figure(0..8, "7.......", CHIME), score.tune(8, ANSWER, |hertz, seconds| CHIME(2.0 * hertz, seconds))],
    );
    score.mix(
        -22.0,
        0.5,
        None,
        &[score.beat(0..16, "X.....x.X.......", WAR_DRUM), score.beat([7, 15], "........x.xxXxXX", TOM)],
    );
    score.mix(-33.0, 0.6, None, &[score.beat(8..16, "....X..x....X.xx", SNARE), score.beat([0, 8], "X", CRASH)]);
    score.render(3.2)
}

pub fn highwater() -> AudioBuffer {
    let mut score = MusicScore::new(RATE, 100.0, &["D2m D2m Bb1 C2", TOWER_CHORDS, ANSWER_CHORDS, "Bb1 C2 D2m A1"]);
    let high_flute: Instrument = |hertz, seconds| FLUTE(2.0 * hertz, seconds);
    score.mix(-20.0, 0.6, Some(1.5), &[score.tune(4, TOWER, high_flute), score.tune(12, ANSWER, high_flute)]);
    score.mix(
        -24.0,
        0.6,
        None,
        &[score.tune(12, ANSWER, HORN), score.tune(20, "D4 - - F4 | E4 - - G4 | F4 - D4 - | C#4 - - -", HORN)],
    );
    score.mix(-22.0, 0.5, None, &[score.figure(0..24, "13453643", HARP)]);
    score.mix(-26.0, 0.7, None, &[score.figure(0..24, "c", STRINGS)]);
    score.mix(-23.0, 0.1, None, &[score.figure(2..24, "r--rf-o-", BASS)]);
    let fills = score.beat([3, 11, 19, 23], "..........xxX.XX", TOM);
    score.mix(
        -23.0,
        0.35,
        None,
        &[score.beat(0..24, "X.....x.X.......", WAR_DRUM), score.beat(4..24, "....X..x..x.X...", TOM), fills],
    );
    score.mix(-36.0, 0.3, None, &[score.beat(4..22, "x.Xxx.X.x.Xxx.Xx", HAT), score.beat([4, 12], "X", CRASH)]);
    score.render(2.4)
}

pub fn furnace() -> AudioBuffer {
    const RIFF: &str = "E2 E2 . E2 E2 . G2 - E2 E2 . E2 F2 - - - | E2 E2 . E2 E2 . Bb2 - A2 - G2 - F2 - G2 F2";
    const DIRGE: &str = "E4 - - - G4 - F#4 E4 | G4 - - - E4 - C4 - | A4 - - - C5 - B4 A4 | B4 - - - F#4 - D#4 - |
        E4 - G4 - B4 - - - | C5 - - B4 G4 - E4 - | F4 - A4 - C5 - A4 F4 | F#4 - - - D#4 - - -";
    let pedal = "E2m E2m E2m E2m E2m E2m E2m E2m";
    let turning = "E2m C2 A1m B1 E2m C2 F2 B1";
    let mut score = MusicScore::new(RATE, 124.0, &[pedal, turning, pedal, turning]);
    let riffs: Vec<_> = [4, 6, 16, 18, 20, 22].into_iter().flat_map(|bar| score.tune(bar, RIFF, GUITAR)).collect();
    let guitar = [riffs, score.figure(24..32, "r--r--r-rr.rr-r-", GUITAR)].concat();
    let doubled = |pan, late| guitar.iter().map(|tone| tone.pan(pan).at(tone.start + late)).collect();
    score.mix(-21.0, 0.15, None, &[doubled(-0.8, 0.0), doubled(0.8, 0.014)]);
    score.mix(
        -22.0,
        0.0,
        None,
        &[score.figure(0..32, "rr.rr.o.rr.rr.or", |hertz, seconds| {
            BASS(hertz / if hertz > 100.0 { 2.0 } else { 1.0 }, seconds)
        })],
    );
    score.mix(
        -21.0,
        0.6,
        Some(0.75),
        &[score.tune(8, DIRGE, |hertz, seconds| HORN(hertz / 2.0, seconds)), score.tune(24, DIRGE, LEAD)],
    );
    score.mix(-25.0, 0.9, None, &[score.figure((0..4).chain(8..16).chain(24..32), "c", CHOIR)]);
    let steady = || (0..4).chain(8..16);
    let driving = || (4..8).chain(16..32);
    score.mix(
        -21.0,
        0.1,
        None,
        &[score.beat(steady(), "X.....x.X.......", KICK), score.beat(driving(), "Xx.x..X.Xx.x..x.", KICK)],
    );
    let fills = score.beat([3, 15, 23, 31], "........xxXxXxXX", TOM);
    score.mix(
        -26.0,
        0.4,
        None,
        &[score.beat(driving(), "....X.......X...", SNARE), score.beat(8..16, "........X.......", SNARE), fills],
    );
    score.mix(-31.0, 0.7, Some(0.75), &[score.beat(steady(), "....X.......X..x", ANVIL)]);
    score.mix(-34.0, 0.2, None, &[score.beat(4..32, "X.x.X.x.X.x.X.xx", HAT), score.beat([4, 16, 24], "X", CRASH)]);
    score.render(2.0)
}

pub fn apogee() -> AudioBuffer {
    const ORBIT: &str = "F#5 - - - - - B4 C#5 | D5 - - - B4 - - - | A5 - - - F#5 - E5 D5 | E5 - - - - - . . |
        G5 - - - F#5 - E5 - | F#5 - - - D5 - B4 - | B4 - D5 - G5 - F#5 E5 | F#5 - - - C#5 - A#4 -";
    let circling = "B1m G1 D2 A1 E2m B1m G1 F#1";
    let tower = "B1m A1 G1 D2 E2m B1m G1 A1";
    let mut score = MusicScore::new(RATE, 132.0, &[circling, circling, tower, circling]);
    // The campaign's tune, a sixth higher.
    let climax = score.tune(16, TOWER, |hertz, seconds| LEAD(hertz * 1.6818, seconds));
    score.mix(-21.0, 0.6, Some(0.75), &[score.tune(8, ORBIT, CHIME), climax, score.tune(24, ORBIT, LEAD)]);
    score.mix(-25.0, 0.5, Some(0.75), &[score.figure(0..32, "1436253614375364", SEQUENCER)]);
    score.mix(-25.0, 0.9, None, &[score.figure(0..16, "c", STRINGS), score.figure(16..32, "c", CHOIR)]);
    score.mix(-21.0, 0.0, None, &[score.figure(0..4, "r", STRINGS), score.figure(4..32, "r-or.ro.r-or.rfo", BASS)]);
    score.mix(
        -21.0,
        0.05,
        None,
        &[score.beat(4..16, "X.....X...X.....", KICK), score.beat(16..32, "X...X...X...X..x", KICK)],
    );
    score.mix(
        -27.0,
        0.4,
        None,
        &[score.beat(8..32, "....X..x.x..X...", SNARE), score.beat([7, 15, 23], "........xxxxXxXX", SNARE)],
    );
    score.mix(-34.0, 0.3, None, &[score.beat(2..32, "xxXxxxXxxxXxxxXx", HAT), score.beat([0, 8, 16, 24], "X", CRASH)]);
    score.render(3.5)
}

/// It is stored uncompressed, so it is short and has a low rate.
pub fn theme() -> AudioBuffer {
    const STROLL: &str = "E5 - - - C5 - A4 B4 | C5 - - - A4 - - . | G4 - C5 - E5 - G5 - | D5 - - - - - . . |
        F5 - - E5 D5 - A4 - | C5 - - B4 A4 - E4 - | A4 - C5 - F5 - E5 D5 | B4 - - - G#4 - - .";
    let mut score = MusicScore::new(16_000, 88.0, &["A1m F2 C2 G2 D2m A1m F2 E2"]);
    score.mix(-23.0, 0.7, Some(0.75), &[score.tune(0, STROLL, CHIME)]);
    score.mix(-24.0, 0.8, None, &[score.figure(0..8, "c", STRINGS)]);
    score.mix(-26.0, 0.5, None, &[score.figure(0..8, "12432543", HARP)]);
    score.mix(-23.0, 0.0, None, &[score.figure(0..8, "r--r--of", BASS)]);
    score.mix(
        -24.0,
        0.3,
        None,
        &[score.beat(0..8, "X.....x...X.....", KICK), score.beat(0..8, "....x.......x...", SNARE)],
    );
    score.render(2.6)
}
