//! The voices of the creatures. Each has a pitch and a timbre of its own, so that it is known before it is seen.

use super::{
    effects::{BLOW, Mastering, SoundDesign, VOICE, bubbles, chord, clack, cry, effect, mastering, run, thud},
    synth::{SynthNote, Voice::*},
};

/// Voices have little treble, and at this rate take half the room.
pub const RATE: u32 = 11_025;

const SMALL: Mastering = mastering(0.4, 1.2);
const HUGE: Mastering = mastering(0.95, 3.0);

fn after(start: f64, notes: Vec<SynthNote>) -> Vec<SynthNote> {
    notes.into_iter().map(|note| note.at(note.start + start)).collect()
}

/// A throat heard through a cheap radio, with the squelch that follows.
fn radio(from: f64, to: f64, seconds: f64) -> Vec<SynthNote> {
    vec![
        Growl(0.7).sweep(from, to, seconds).held(0.1, 0.6).vibrato(11.0, 0.16),
        Gust.note(2400.0, 0.07).held(0.1, 0.8).gain(0.4).at(seconds),
    ]
}

fn chitter(from: f64, to: f64, seconds: f64) -> Vec<SynthNote> {
    let click = |share: f64| Chime.note(from + (to - from) * share, 0.03).at(share * seconds);
    let clicks = (0..8).map(|step| click(f64::from(step) / 8.0));
    clicks.chain([Gust.sweep(from, to, seconds).swell(0.3).vibrato(60.0, 0.3).gain(0.3)]).collect()
}

fn screech(from: f64, to: f64, seconds: f64) -> Vec<SynthNote> {
    [cry(0.6, from, to, seconds), vec![Gust.sweep(3200.0, 2000.0, seconds).swell(0.2).gain(0.35)]].concat()
}

fn breath(from: f64, to: f64, seconds: f64) -> Vec<SynthNote> {
    [1.0, 2.3].map(|formant| Gust.sweep(from * formant, to * formant, seconds).swell(0.35).vibrato(27.0, 0.08)).into()
}

/// Iron that is being bent.
fn groan(from: f64, to: f64, seconds: f64) -> Vec<SynthNote> {
    let iron = Guitar.sweep(from, to, seconds).held(0.15, 0.55).vibrato(9.0, 0.03).gain(0.35);
    [cry(2.1, from, to, seconds), vec![iron, Rumble.sweep(500.0, 160.0, seconds).swell(0.3).gain(0.4)]].concat()
}

/// Voices a fifth and an octave apart that slide together.
fn chant(from: f64, to: f64, seconds: f64) -> Vec<SynthNote> {
    [1.0, 1.5, 2.0].map(|step| Choir.sweep(from * step, to * step, seconds).held(0.2, 0.55).vibrato(6.0, 0.015)).into()
}

#[rustfmt::skip]
pub fn all() -> Vec<SoundDesign> {
    vec![
        effect("Npc/Raider_alert", VOICE, 0.08, &[&cry(0.95, 170.0, 290.0, 0.22), &after(0.16, cry(0.95, 300.0, 210.0, 0.5))]),
        effect("Npc/Raider_attack", VOICE, 0.0, &[&cry(0.95, 150.0, 270.0, 0.32), &[Metal.sweep(1500.0, 2100.0, 0.3).swell(0.3).gain(0.3)]]),
        effect("Npc/Raider_pain", VOICE, 0.0, &[&cry(0.95, 280.0, 170.0, 0.22)]),
        effect("Npc/Raider_death", VOICE, 0.0, &[&cry(0.95, 320.0, 90.0, 0.7), &after(0.62, thud(95.0, 0.2)), &clack(1100.0, 0.68)]),

        effect("Npc/Stalker_alert", VOICE, 0.08, &[&screech(380.0, 760.0, 0.3), &after(0.22, screech(760.0, 520.0, 0.45))]),
        effect("Npc/Stalker_attack", VOICE, 0.0, &[&[Growl(0.8).sweep(70.0, 130.0, 0.4).swell(0.7).vibrato(31.0, 0.3)], &after(0.2, screech(420.0, 680.0, 0.22))]),
        effect("Npc/Stalker_pain", VOICE, 0.0, &[&screech(900.0, 560.0, 0.18)]),
        effect("Npc/Stalker_death", VOICE, 0.0, &[&screech(840.0, 190.0, 0.65), &after(0.58, thud(110.0, 0.18))]),

        effect("Npc/Trooper_alert", VOICE, 0.0, &[&[Sine.note(1320.0, 0.06).held(0.1, 0.8).gain(0.3)], &after(0.08, radio(150.0, 120.0, 0.4))]),
        effect("Npc/Trooper_attack", VOICE, 0.0, &[&clack(900.0, 0.0), &clack(1400.0, 0.09), &[Saw.sweep(300.0, 1200.0, 0.3).swell(0.8).gain(0.25).at(0.1)]]),
        effect("Npc/Trooper_pain", VOICE, 0.0, &[&radio(210.0, 140.0, 0.16)]),
        effect("Npc/Trooper_death", VOICE, 0.0, &[&radio(230.0, 80.0, 0.5), &after(0.6, thud(100.0, 0.2)), &clack(560.0, 0.64)]),

        effect("Npc/Grenadier_alert", VOICE, 0.05, &[&cry(1.7, 110.0, 90.0, 0.18), &after(0.2, cry(1.7, 100.0, 80.0, 0.18)), &after(0.4, cry(1.7, 92.0, 66.0, 0.3))]),
        effect("Npc/Grenadier_attack", VOICE, 0.0, &[&clack(380.0, 0.0), &[Sine.sweep(140.0, 330.0, 0.12).at(0.12)], &after(0.15, cry(1.7, 80.0, 110.0, 0.3))]),
        effect("Npc/Grenadier_pain", VOICE, 0.0, &[&cry(1.7, 135.0, 80.0, 0.28)]),
        effect("Npc/Grenadier_death", VOICE, 0.0, &[&cry(1.7, 140.0, 45.0, 0.75), &after(0.72, thud(70.0, 0.3)), &[Hiss.note(2500.0, 0.5).swell(0.3).gain(0.2).at(0.5)]]),

        effect("Npc/Drone_alert", SMALL, 0.05, &[&run(Saw, "E5 B5 E5 B5", 0.1, 0.12)]),
        effect("Npc/Drone_attack", SMALL, 0.0, &[&[Saw.sweep(220.0, 1500.0, 0.45).swell(0.85).vibrato(40.0, 0.08)]]),
        effect("Npc/Drone_pain", SMALL, 0.0, &[&clack(1300.0, 0.0), &[Saw.sweep(1200.0, 500.0, 0.2).vibrato(50.0, 0.3)]]),
        effect("Npc/Drone_death", BLOW, 0.0, &[&[Saw.sweep(1400.0, 70.0, 0.6).held(0.02, 0.5).vibrato(18.0, 0.2).gain(0.5)], &after(0.55, thud(130.0, 0.2)), &clack(620.0, 0.55), &clack(940.0, 0.68)]),

        effect("Npc/Bulwark_alert", VOICE, 0.1, &[&[Metal.note(233.0, 0.3), Metal.note(233.0, 0.4).at(0.22)], &after(0.3, cry(1.5, 70.0, 95.0, 0.5))]),
        effect("Npc/Bulwark_attack", VOICE, 0.0, &[&cry(1.5, 62.0, 120.0, 0.55), &clack(420.0, 0.0)]),
        effect("Npc/Bulwark_pain", VOICE, 0.0, &[&cry(1.5, 105.0, 70.0, 0.25), &[Metal.note(310.0, 0.2).gain(0.5)]]),
        effect("Npc/Bulwark_death", VOICE, 0.05, &[&cry(1.5, 115.0, 42.0, 0.8), &after(0.8, thud(70.0, 0.3)), &[Metal.note(196.0, 0.4).at(0.82)]]),

        effect("Npc/Mite_alert", SMALL, 0.0, &[&chitter(1700.0, 2600.0, 0.35)]),
        effect("Npc/Mite_attack", SMALL, 0.0, &[&chitter(2000.0, 3200.0, 0.2)]),
        effect("Npc/Mite_pain", SMALL, 0.0, &[&[Chime.sweep(3000.0, 1900.0, 0.12).vibrato(70.0, 0.1)]]),
        effect("Npc/Mite_death", SMALL, 0.0, &[&chitter(2800.0, 900.0, 0.25), &bubbles(4, 0.05, 0.05), &thud(220.0, 0.08)]),

        effect("Npc/Marksman_alert", VOICE, 0.1, &[&breath(700.0, 1100.0, 0.45), &clack(1200.0, 0.4), &clack(800.0, 0.52)]),
        effect("Npc/Marksman_attack", VOICE, 0.0, &[&clack(1500.0, 0.0), &[Flute.sweep(700.0, 2300.0, 1.0).held(0.3, 0.9).vibrato(14.0, 0.02).gain(0.3)]]),
        effect("Npc/Marksman_pain", VOICE, 0.0, &[&breath(1300.0, 800.0, 0.2), &cry(0.85, 240.0, 190.0, 0.14)]),
        effect("Npc/Marksman_death", VOICE, 0.0, &[&breath(1300.0, 350.0, 0.7), &cry(0.85, 260.0, 130.0, 0.3), &after(0.65, thud(110.0, 0.18))]),

        effect("Npc/Forgemaster_alert", HUGE, 0.2, &[&groan(44.0, 74.0, 1.4), &[Metal.note(110.0, 1.0)]]),
        effect("Npc/Forgemaster_attack", HUGE, 0.0, &[&groan(40.0, 88.0, 0.7), &[Hiss.note(2200.0, 0.6).swell(0.6).gain(0.3)]]),
        effect("Npc/Forgemaster_pain", HUGE, 0.0, &[&groan(85.0, 55.0, 0.4), &[Metal.note(165.0, 0.4)]]),
        effect("Npc/Forgemaster_death", HUGE, 0.15, &[&groan(92.0, 26.0, 1.7), &clack(260.0, 1.05), &after(1.62, thud(60.0, 0.6)), &[Metal.note(98.0, 0.7).at(1.64)]]),

        effect("Npc/Archon_alert", HUGE, 0.25, &[&chord(Choir, "D3 A3 Eb4 A4", 0.0, 1.2), &run(Chime, "D6 Eb6 A6", 0.14, 0.6)]),
        effect("Npc/Archon_attack", VOICE, 0.1, &[&chant(147.0, 294.0, 0.7), &[Chime.sweep(900.0, 2400.0, 0.7).swell(0.85).gain(0.3)]]),
        effect("Npc/Archon_pain", VOICE, 0.08, &[&chant(311.0, 233.0, 0.28), &[Metal.note(1865.0, 0.25).gain(0.6)]]),
        effect("Npc/Archon_death", HUGE, 0.2, &[&chant(392.0, 55.0, 1.7), &after(1.6, run(Metal, "A6 Eb6 F#6 C6 D5", 0.06, 0.4)), &after(1.62, thud(80.0, 0.4))]),

        effect("gib", mastering(0.85, 3.0), 0.0, &[
            &thud(130.0, 0.2),
            &[Gust.sweep(2200.0, 300.0, 0.35).vibrato(41.0, 0.6), Hiss.note(1800.0, 0.04)],
            &[Gust.sweep(1100.0, 400.0, 0.08).gain(0.4).at(0.33), Gust.sweep(900.0, 300.0, 0.08).gain(0.3).at(0.47)],
        ]),
        effect("shield_hit", BLOW, 0.0, &[&clack(1240.0, 0.0), &[Metal.note(415.0, 0.35), Metal.note(1730.0, 0.2).gain(0.4)]]),
    ]
}
