//! The recipe of each sound effect.

use super::synth::{Tone, Wave::*};

/// A crack, a body and a thump.
const fn shot(crack: f64, thump: f64, seconds: f64) -> [Tone; 3] {
    [
        Noise.sweep(5000.0, 2000.0, 0.05).gain(2.0),
        Noise.sweep(crack, 180.0, seconds).gain(1.8),
        Sine.sweep(thump, 40.0, seconds / 2.0).gain(1.2),
    ]
}

const fn click(hertz: f64, start: f64) -> Tone {
    Noise.sweep(hertz, hertz / 2.0, 0.05).gain(1.3).at(start)
}

/// A throat: two rough voices that beat against each other, and breath.
const fn cry(from: f64, to: f64, seconds: f64) -> [Tone; 3] {
    [
        Saw.sweep(from, to, seconds).swell(0.2).shake(27.0, 0.1).gain(0.7),
        Saw.sweep(from * 1.48, to * 1.4, seconds).swell(0.25).shake(9.0, 0.05).gain(0.4),
        Noise.sweep(from * 7.0, to * 6.0, seconds).swell(0.2).gain(0.3),
    ]
}

/// Four notes in turn, the last one held.
const fn jingle(notes: [f64; 4], gap: f64) -> [Tone; 4] {
    [
        Square.note(notes[0], gap * 2.0).gain(0.5),
        Square.note(notes[1], gap * 2.0).gain(0.5).at(gap),
        Square.note(notes[2], gap * 2.0).gain(0.5).at(gap * 2.0),
        Square.note(notes[3], gap * 5.0).gain(0.5).at(gap * 3.0),
    ]
}

#[rustfmt::skip]
pub const ALL: &[(&str, &[Tone])] = &[
    ("pistol", &shot(2600.0, 220.0, 0.3)),
    ("rifle", &shot(3400.0, 170.0, 0.26)),
    ("automag", &shot(2000.0, 150.0, 0.42)),
    ("smg", &shot(3000.0, 300.0, 0.14)),
    ("shotgun", &[
        Noise.sweep(4500.0, 1200.0, 0.1).gain(2.5), Noise.sweep(1800.0, 90.0, 0.6).gain(2.4),
        Sine.sweep(130.0, 30.0, 0.35).gain(1.6), click(1500.0, 0.48), click(2400.0, 0.62),
    ]),
    ("flux", &[Saw.sweep(1500.0, 160.0, 0.24).gain(0.8), Sine.sweep(2400.0, 500.0, 0.16).shake(70.0, 0.2).gain(0.5)]),
    ("swing", &[Noise.sweep(400.0, 2200.0, 0.28).swell(0.5).gain(0.7)]),
    ("reload", &[click(2000.0, 0.0), Noise.sweep(700.0, 1500.0, 0.16).swell(0.5).gain(0.3).at(0.12), click(1200.0, 0.55), click(3200.0, 0.85), click(2200.0, 0.96)]),
    ("denied", &[click(3500.0, 0.0), Square.note(140.0, 0.12).gain(0.3)]),
    ("equip", &[click(1400.0, 0.0), click(2600.0, 0.09)]),
    ("impact", &[Noise.sweep(3500.0, 700.0, 0.09).gain(0.8), Sine.sweep(2900.0, 1500.0, 0.16).gain(0.12)]),
    ("hit", &[Noise.sweep(1100.0, 200.0, 0.13).gain(1.2), Sine.sweep(170.0, 60.0, 0.1)]),
    ("hit_marker", &[Square.note(1500.0, 0.05).gain(0.4)]),
    ("hurt", &cry(190.0, 110.0, 0.26)),
    ("death", &cry(210.0, 50.0, 1.2)),
    ("npc_alert", &cry(120.0, 190.0, 0.8)),
    ("npc_windup", &[Saw.sweep(110.0, 330.0, 0.4).swell(0.7).shake(30.0, 0.1).gain(0.6), Noise.sweep(900.0, 3000.0, 0.4).swell(0.7).gain(0.35)]),
    ("npc_strike", &[Noise.sweep(1800.0, 300.0, 0.2).swell(0.25)]),
    ("npc_shot", &[Square.sweep(900.0, 110.0, 0.3).shake(45.0, 0.15), Noise.sweep(2500.0, 400.0, 0.15).gain(0.8)]),
    ("npc_death", &cry(260.0, 45.0, 0.8)),
    ("step", &[Noise.sweep(800.0, 200.0, 0.09).gain(0.35), Sine.sweep(100.0, 55.0, 0.07).gain(0.25)]),
    ("jump", &[Noise.sweep(400.0, 900.0, 0.14).swell(0.3).gain(0.3)]),
    ("land", &[Noise.sweep(700.0, 120.0, 0.18).gain(0.7), Sine.sweep(95.0, 40.0, 0.16).gain(0.7)]),
    ("splash", &[Noise.sweep(3000.0, 500.0, 0.6).swell(0.08).shake(19.0, 0.4).gain(0.7), Sine.sweep(300.0, 900.0, 0.1).gain(0.2).at(0.2)]),
    ("pickup", &jingle([523.0, 659.0, 784.0, 1047.0], 0.045)),
    ("pickup_health", &[Sine.sweep(330.0, 880.0, 0.45).swell(0.2).shake(14.0, 0.06).gain(0.5)]),
    ("pickup_weapon", &[click(1200.0, 0.0), click(2800.0, 0.13), Saw.note(147.0, 0.4).gain(0.4).at(0.13), Saw.note(220.0, 0.4).gain(0.3).at(0.13)]),
    ("pickup_coin", &[Sine.note(1568.0, 0.1).gain(0.4), Sine.note(2093.0, 0.35).gain(0.4).at(0.07)]),
    ("pickup_key", &jingle([880.0, 1109.0, 1319.0, 1760.0], 0.06)),
    ("drop", &[click(800.0, 0.0), Sine.sweep(140.0, 70.0, 0.1).gain(0.4)]),
    ("level_up", &jingle([392.0, 523.0, 659.0, 784.0], 0.12)),
    ("objective", &jingle([587.0, 880.0, 740.0, 1175.0], 0.1)),
    ("game_over", &jingle([294.0, 277.0, 220.0, 147.0], 0.3)),
    ("door_move", &[Saw.sweep(48.0, 70.0, 0.9).swell(0.2).shake(13.0, 0.1).gain(0.6), Noise.note(350.0, 0.9).swell(0.3).gain(0.4), click(900.0, 0.0)]),
    ("door_locked", &[click(1100.0, 0.0), click(900.0, 0.1), Square.note(98.0, 0.25).gain(0.6).at(0.1)]),
    ("door_stop", &[click(700.0, 0.0), Sine.sweep(80.0, 35.0, 0.3)]),
    ("door_unlock", &[click(2400.0, 0.0), click(1600.0, 0.12), Sine.note(1320.0, 0.3).gain(0.25).at(0.2)]),
    ("respawn", &[Sine.sweep(110.0, 660.0, 0.6).swell(0.6).shake(16.0, 0.08).gain(0.5)]),
    ("portal", &[Sine.sweep(140.0, 1400.0, 1.0).swell(0.5).shake(11.0, 0.1).gain(0.5), Noise.sweep(300.0, 4000.0, 1.0).swell(0.6).gain(0.3)]),
    ("menu_move", &[Square.note(660.0, 0.04).gain(0.25)]),
    ("menu_select", &[Square.note(660.0, 0.06).gain(0.35), Square.note(990.0, 0.1).gain(0.35).at(0.05)]),
    ("menu_back", &[Square.note(590.0, 0.06).gain(0.35), Square.note(392.0, 0.1).gain(0.35).at(0.05)]),
];
