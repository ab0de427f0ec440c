//! The recipe of each sound effect.

use super::{
    buffer::AudioBuffer,
    score::hertz,
    synth::{SynthNote, Voice, Voice::*},
};

pub const RATE: u32 = 22_050;

pub struct SoundDesign {
    pub name: &'static str,
    mastering: Mastering,
    /// How long it rings on after its last tone.
    tail: f64,
    tones: Vec<SynthNote>,
}

impl SoundDesign {
    pub fn render(&self, rate: u32) -> AudioBuffer {
        let seconds = self.tones.iter().map(|tone| tone.start + tone.seconds).fold(0.0, f64::max) + self.tail;
        let mut mix = AudioBuffer::of(&self.tones, rate, seconds + 2.0).mastered(self.mastering.drive, 1.0);
        if self.tail > 0.0 {
            mix.add(&mix.reverberation(0.4 + 3.0 * self.tail as f32), 0.4);
        }
        mix.cut(seconds).mastered(1.0, self.mastering.peak)
    }
}

/// A crack, a blast, a thump in the chest and the clack of the action.
pub fn shot(blast: f64, thump: f64, seconds: f64) -> Vec<SynthNote> {
    vec![
        Hiss.note(1800.0, 0.035).gain(1.6),
        Gust.sweep(blast, blast / 4.0, seconds * 0.45).gain(1.1),
        Rumble.sweep(blast * 2.0, 110.0, seconds).gain(0.9),
        Sine.sweep(thump, 38.0, seconds * 0.5).gain(1.1),
        Metal.note(1150.0, 0.06).gain(0.2).at(0.05),
    ]
}

pub fn clack(hertz: f64, start: f64) -> Vec<SynthNote> {
    [Gust.sweep(2.0 * hertz, hertz, 0.04), Metal.note(hertz, 0.09).gain(0.45), Sine.sweep(240.0, 110.0, 0.04).gain(0.4)]
        .map(|tone| tone.at(start))
        .into()
}

pub fn thud(hertz: f64, seconds: f64) -> Vec<SynthNote> {
    vec![Rumble.sweep(9.0 * hertz, hertz, seconds).gain(0.8), Sine.sweep(hertz, 0.45 * hertz, seconds)]
}

/// Two voices that beat against each other, in a throat of this size.
pub fn cry(size: f64, from: f64, to: f64, seconds: f64) -> Vec<SynthNote> {
    vec![
        Growl(size).sweep(from, to, seconds).held(0.12, 0.35).vibrato(23.0, 0.05),
        Growl(size * 1.2).sweep(from * 0.74, to * 0.7, seconds).held(0.2, 0.4).vibrato(7.0, 0.04).gain(0.6),
    ]
}

/// Notes in turn, each ringing for `seconds`.
pub fn run(voice: Voice, notes: &str, gap: f64, seconds: f64) -> Vec<SynthNote> {
    notes
        .split(' ')
        .zip(0..)
        .map(|(note, step)| voice.note(hertz(note), seconds).gain(0.5).at(gap * f64::from(step)))
        .collect()
}

pub fn chord(voice: Voice, notes: &str, start: f64, seconds: f64) -> Vec<SynthNote> {
    run(voice, notes, 0.0, seconds).into_iter().map(|tone| tone.held(0.1, 0.35).gain(0.3).at(start)).collect()
}

/// Bubbles that rise in pitch, one after another.
pub fn bubbles(count: u8, start: f64, gap: f64) -> Vec<SynthNote> {
    let bubble = |step: f64| {
        Sine.sweep(260.0 + 190.0 * (step * 2.4).sin().abs() + 30.0 * step, 1100.0, 0.07)
            .gain(0.3)
            .at(start + gap * step)
    };
    (0..count).map(f64::from).map(bubble).collect()
}

pub struct Mastering {
    peak: f32,
    /// How hard it is compressed.
    drive: f32,
}

pub const fn mastering(peak: f32, drive: f32) -> Mastering {
    Mastering { peak, drive }
}

const GUN: Mastering = mastering(0.9, 3.5);
pub const BLOW: Mastering = mastering(0.7, 2.0);
pub const VOICE: Mastering = mastering(0.7, 1.8);
pub const SIGNAL: Mastering = mastering(0.5, 0.8);
const SOFT: Mastering = mastering(0.28, 1.0);

pub fn effect(name: &'static str, mastering: Mastering, tail: f64, parts: &[&[SynthNote]]) -> SoundDesign {
    SoundDesign { name, mastering, tail, tones: parts.concat() }
}

#[rustfmt::skip]
pub fn all() -> Vec<SoundDesign> {
    vec![
        effect("pistol", GUN, 0.2, &[&shot(1900.0, 210.0, 0.28)]),
        effect("rifle", GUN, 0.2, &[&shot(2500.0, 170.0, 0.3)]),
        effect("automag", GUN, 0.25, &[&shot(1400.0, 150.0, 0.45)]),
        effect("smg", mastering(0.75, 3.0), 0.1, &[&shot(2200.0, 260.0, 0.15)]),
        effect("shotgun", mastering(0.95, 4.5), 0.12, &[
            &shot(1100.0, 130.0, 0.7),
            &[Rumble.sweep(3500.0, 300.0, 0.2).at(0.012)],
            &[Gust.note(1300.0, 0.07).gain(0.2).at(0.48), Metal.note(760.0, 0.1).gain(0.2).at(0.62)],
        ]),
        effect("flux", mastering(0.75, 2.0), 0.15, &[
            &[
                Saw.sweep(1700.0, 130.0, 0.26).gain(0.7),
                Chime.sweep(2100.0, 420.0, 0.2).vibrato(70.0, 0.15).gain(0.5),
                Hiss.note(4000.0, 0.05),
            ],
            &thud(150.0, 0.16),
        ]),
        effect("swing", SIGNAL, 0.0, &[
            &[Gust.sweep(350.0, 2400.0, 0.3).swell(0.45), Chime.sweep(1500.0, 1900.0, 0.34).swell(0.4).gain(0.08)],
        ]),
        effect("reload", SIGNAL, 0.0, &[
            &clack(1100.0, 0.0),
            &[Gust.sweep(700.0, 1800.0, 0.16).swell(0.5).gain(0.25).at(0.1)],
            &clack(620.0, 0.52),
            &clack(1500.0, 0.8),
            &clack(900.0, 0.92),
        ]),
        effect("denied", SOFT, 0.0, &[&clack(1900.0, 0.0)]),
        effect("equip", mastering(0.4, 1.0), 0.0, &[
            &[Gust.sweep(500.0, 1400.0, 0.1).swell(0.6).gain(0.3)],
            &clack(780.0, 0.06),
            &clack(1300.0, 0.14),
        ]),
        effect("impact", SIGNAL, 0.0, &[
            &[
                Gust.sweep(3200.0, 800.0, 0.08),
                Hiss.note(3000.0, 0.16).gain(0.2),
                Sine.sweep(3100.0, 1400.0, 0.2).swell(0.1).gain(0.06),
            ],
            &thud(190.0, 0.05),
        ]),
        effect("hit", BLOW, 0.0, &[&thud(150.0, 0.15), &[Gust.sweep(1700.0, 350.0, 0.14).vibrato(55.0, 0.5).gain(0.7)]]),
        effect("hit_marker", SOFT, 0.0, &[&[Metal.note(1700.0, 0.06)]]),
        effect("hurt", VOICE, 0.0, &[&cry(1.05, 175.0, 115.0, 0.28), &thud(120.0, 0.12)]),
        effect("death", VOICE, 0.15, &[&cry(1.05, 200.0, 70.0, 0.95), &[Rumble.sweep(700.0, 90.0, 0.3).at(0.7)]]),
        effect("npc_alert", VOICE, 0.15, &[
            &cry(1.35, 85.0, 150.0, 0.7),
            &[Gust.sweep(900.0, 2200.0, 0.7).swell(0.5).gain(0.2)],
        ]),
        effect("npc_windup", mastering(0.6, 1.5), 0.0, &[
            &[
                Growl(1.2).sweep(90.0, 240.0, 0.42).swell(0.75).vibrato(30.0, 0.08),
                Gust.sweep(700.0, 3000.0, 0.42).swell(0.75).gain(0.4),
            ],
        ]),
        effect("npc_strike", BLOW, 0.0, &[
            &[Gust.sweep(2200.0, 300.0, 0.22).swell(0.25), Sine.sweep(130.0, 55.0, 0.14).gain(0.5).at(0.07)],
        ]),
        effect("npc_shot", mastering(0.75, 2.5), 0.12, &[
            &[Guitar.sweep(520.0, 70.0, 0.3).vibrato(45.0, 0.1).gain(0.6), Rumble.sweep(4000.0, 300.0, 0.2)],
        ]),
        effect("npc_death", VOICE, 0.1, &[
            &cry(1.4, 230.0, 45.0, 0.75),
            &[Rumble.sweep(800.0, 90.0, 0.25).at(0.52), Sine.sweep(90.0, 40.0, 0.2).at(0.52)],
        ]),
        effect("step", mastering(0.22, 1.0), 0.0, &[
            &thud(105.0, 0.08),
            &[Gust.sweep(2400.0, 1200.0, 0.08).swell(0.2).gain(0.16).at(0.03)],
        ]),
        effect("jump", SOFT, 0.0, &[
            &[
                Growl(1.1).sweep(125.0, 150.0, 0.13).swell(0.25).gain(0.6),
                Gust.sweep(500.0, 1100.0, 0.15).swell(0.3).gain(0.4),
            ],
        ]),
        effect("land", mastering(0.5, 1.5), 0.0, &[&thud(90.0, 0.2), &[Gust.note(1800.0, 0.1).gain(0.2).at(0.03)]]),
        effect("splash", mastering(0.6, 1.2), 0.0, &[
            &[
                Gust.sweep(2600.0, 900.0, 0.6).swell(0.06).vibrato(19.0, 0.4),
                Hiss.note(3500.0, 0.5).swell(0.15).gain(0.4),
            ],
            &thud(130.0, 0.2),
            &bubbles(5, 0.18, 0.08),
        ]),
        effect("pickup", SIGNAL, 0.1, &[&clack(900.0, 0.0), &run(Harp, "D5 A5 D6", 0.05, 0.25)]),
        effect("pickup_health", SIGNAL, 0.1, &[&bubbles(4, 0.0, 0.05), &chord(Flute, "D5 F#5 A5", 0.1, 0.35)]),
        effect("pickup_weapon", mastering(0.65, 1.2), 0.1, &[
            &clack(640.0, 0.0),
            &clack(1300.0, 0.13),
            &chord(Brass, "D3 A3 D4", 0.13, 0.45),
        ]),
        effect("pickup_coin", mastering(0.4, 0.8), 0.0, &[&run(Metal, "A6 D7", 0.07, 0.35)]),
        effect("pickup_key", SIGNAL, 0.15, &[&run(Chime, "A5 D6 E6 A6", 0.07, 0.45)]),
        effect("drop", mastering(0.4, 1.0), 0.0, &[&thud(140.0, 0.1), &clack(600.0, 0.04)]),
        effect("level_up", mastering(0.6, 1.0), 0.15, &[
            &run(Brass, "D4 G4 A4", 0.11, 0.25),
            &chord(Brass, "D4 F#4 A4 D5", 0.33, 0.65),
        ]),
        effect("objective", SIGNAL, 0.15, &[&run(Chime, "D5 A5 G5 D6", 0.11, 0.5), &chord(Strings, "D4 A4", 0.0, 0.8)]),
        effect("secret", SIGNAL, 0.2, &[&run(Harp, "D5 F5 G#5 B5 D6 E6 A6", 0.06, 0.6)]),
        effect("game_over", mastering(0.7, 1.2), 0.2, &[
            &chord(Brass, "A3 E4", 0.0, 0.5),
            &chord(Brass, "Bb3 D4", 0.4, 0.5),
            &chord(Brass, "D2 D3 F3 A3", 0.8, 1.0),
            &[Sine.sweep(75.0, 45.0, 0.8).at(0.8)],
        ]),
        effect("bell", mastering(0.85, 1.0), 0.0, &[
            &[
                Metal.note(196.0, 3.2),
                Sine.note(98.0, 3.2).gain(0.5),
                Sine.note(233.5, 2.6).gain(0.3),
                Metal.note(393.5, 1.8).gain(0.5),
                Gust.note(1500.0, 0.03).gain(0.5),
            ],
        ]),
        effect("door_move", mastering(0.6, 1.5), 0.0, &[
            &clack(380.0, 0.0),
            &[
                Rumble.sweep(170.0, 260.0, 0.9).held(0.15, 0.6).vibrato(13.0, 0.4).gain(0.6),
                Saw.sweep(46.0, 62.0, 0.9).held(0.2, 0.6).gain(0.3),
                Gust.sweep(900.0, 1200.0, 0.9).held(0.2, 0.5).vibrato(21.0, 0.3).gain(0.12),
            ],
        ]),
        effect("door_locked", mastering(0.6, 1.5), 0.0, &[&clack(420.0, 0.0), &clack(360.0, 0.11), &thud(95.0, 0.25)]),
        effect("door_stop", BLOW, 0.12, &[&thud(80.0, 0.3), &clack(300.0, 0.0)]),
        effect("door_unlock", SIGNAL, 0.08, &[
            &clack(1400.0, 0.0),
            &clack(900.0, 0.11),
            &clack(480.0, 0.24),
            &[Chime.note(1175.0, 0.25).gain(0.2).at(0.24)],
        ]),
        effect("button", SIGNAL, 0.05, &[&clack(1200.0, 0.0), &clack(700.0, 0.07), &thud(140.0, 0.08)]),
        effect("break", BLOW, 0.1, &[
            &thud(110.0, 0.25),
            &[Gust.sweep(2600.0, 600.0, 0.45).vibrato(37.0, 0.6).gain(0.7), Hiss.note(2500.0, 0.05)],
            &clack(520.0, 0.16),
            &clack(830.0, 0.3),
        ]),
        effect("explosion", mastering(0.95, 4.5), 0.25, &[
            &[
                Hiss.note(1200.0, 0.06).gain(1.4),
                Rumble.sweep(2200.0, 60.0, 1.0).gain(1.2),
                Gust.sweep(900.0, 150.0, 0.6).vibrato(17.0, 0.4),
                Sine.sweep(95.0, 28.0, 0.6).gain(1.2),
            ],
        ]),
        effect("respawn", SIGNAL, 0.1, &[
            &[Choir.sweep(147.0, 587.0, 0.55).swell(0.6), Gust.sweep(400.0, 5000.0, 0.55).swell(0.7).gain(0.3)],
        ]),
        effect("portal", mastering(0.65, 1.2), 0.2, &[
            &[
                Strings.sweep(110.0, 880.0, 0.9).swell(0.6).vibrato(11.0, 0.04),
                Gust.sweep(250.0, 5000.0, 0.9).swell(0.65).gain(0.6),
                Sine.sweep(120.0, 35.0, 0.4).at(0.55),
            ],
        ]),
        effect("teleport", mastering(0.55, 1.0), 0.15, &[
            &[Strings.sweep(1320.0, 220.0, 0.45).vibrato(17.0, 0.05).gain(0.6), Gust.sweep(6000.0, 500.0, 0.45).gain(0.6)],
            &run(Chime, "D6 A5 D5", 0.05, 0.25),
        ]),
        effect("jump_pad", mastering(0.5, 1.0), 0.06, &[
            &[Sine.sweep(90.0, 420.0, 0.22), Gust.sweep(300.0, 2600.0, 0.35).gain(0.5)],
            &thud(110.0, 0.08),
        ]),
        effect("menu_move", mastering(0.2, 0.8), 0.0, &[&[Harp.note(880.0, 0.07), Gust.note(3000.0, 0.015).gain(0.4)]]),
        effect("menu_select", mastering(0.35, 0.8), 0.08, &[&run(Chime, "D5 A5", 0.06, 0.18), &thud(150.0, 0.06)]),
        effect("menu_back", mastering(0.3, 0.8), 0.05, &[&run(Harp, "A4 D4", 0.06, 0.14)]),
    ]
}
