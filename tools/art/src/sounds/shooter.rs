//! The sounds of the shooter's weapons, supplies and power-ups.

use super::{
    effects::{SIGNAL, SoundDesign, bubbles, chord, clack, cry, effect, mastering, run, shot, thud},
    synth::Voice::*,
};

pub const RATE: u32 = 16_000;

#[rustfmt::skip]
pub fn all() -> Vec<SoundDesign> {
    vec![
        effect("machete", mastering(0.6, 1.2), 0.0, &[
            &[Gust.sweep(260.0, 1900.0, 0.24).swell(0.4), Hiss.note(5000.0, 0.2).swell(0.5).gain(0.15)],
        ]),
        effect("blade_hit", mastering(0.8, 2.5), 0.05, &[
            &thud(170.0, 0.12),
            &[Hiss.note(2600.0, 0.05).gain(1.2), Metal.note(1480.0, 0.3).gain(0.5), Gust.sweep(3000.0, 500.0, 0.12)],
        ]),
        effect("revolver", mastering(0.95, 5.0), 0.22, &[
            &shot(1700.0, 175.0, 0.42),
            &[Hiss.note(3600.0, 0.02).gain(2.0), Metal.note(2300.0, 0.25).gain(0.07).at(0.02)],
            &[Metal.note(1500.0, 0.04).gain(0.08).at(0.26)],
        ]),
        effect("scattergun", mastering(0.98, 5.5), 0.08, &[
            &shot(850.0, 115.0, 0.62),
            &[Rumble.sweep(4200.0, 200.0, 0.26).gain(1.3).at(0.01), Sine.sweep(70.0, 32.0, 0.35)],
            &[Gust.sweep(900.0, 1900.0, 0.1).swell(0.7).gain(0.14).at(0.3), Metal.note(620.0, 0.08).gain(0.22).at(0.4)],
            &[Gust.sweep(1900.0, 1000.0, 0.08).swell(0.6).gain(0.14).at(0.5), Metal.note(930.0, 0.1).gain(0.26).at(0.58)],
        ]),
        effect("chaingun", mastering(0.8, 4.0), 0.08, &[
            &shot(1500.0, 190.0, 0.17),
            &[Saw.note(118.0, 0.12).held(0.1, 0.8).gain(0.12)],
        ]),
        effect("grenade_launcher", mastering(0.85, 2.5), 0.06, &[
            &[Sine.sweep(330.0, 70.0, 0.16).gain(1.4), Gust.sweep(420.0, 190.0, 0.2).gain(1.2), Hiss.note(2000.0, 0.03)],
            &[Metal.note(540.0, 0.07).gain(0.14).at(0.24), Metal.note(810.0, 0.08).gain(0.2).at(0.38)],
        ]),
        effect("grenade_bounce", mastering(0.55, 1.5), 0.04, &[&clack(470.0, 0.0), &[Metal.note(705.0, 0.16).gain(0.4)]]),
        effect("rocket_launcher", mastering(0.92, 3.5), 0.1, &[
            &thud(120.0, 0.25),
            &[
                Hiss.note(1500.0, 0.04).gain(1.3),
                Gust.sweep(2400.0, 380.0, 0.7).swell(0.1).vibrato(43.0, 0.2).gain(0.8),
                Rumble.sweep(1300.0, 140.0, 0.7).swell(0.08).gain(0.7),
            ],
        ]),
        effect("railgun", mastering(0.92, 3.5), 0.1, &[
            &thud(140.0, 0.3),
            &[
                Hiss.note(3500.0, 0.07).gain(1.8),
                Saw.sweep(2600.0, 70.0, 0.45).gain(0.8),
                Chime.sweep(1900.0, 900.0, 0.7).vibrato(60.0, 0.05).gain(0.35),
                Sine.sweep(280.0, 1900.0, 0.75).swell(0.85).gain(0.035).at(0.35),
            ],
        ]),
        effect("slam", mastering(0.95, 4.0), 0.12, &[
            &thud(90.0, 0.45),
            &[Sine.sweep(62.0, 26.0, 0.6), Rumble.sweep(1800.0, 90.0, 0.7).gain(1.2), Metal.note(196.0, 0.5).gain(0.35)],
        ]),
        effect("dry_fire", mastering(0.4, 1.2), 0.0, &[&clack(1600.0, 0.0), &[Metal.note(820.0, 0.04).gain(0.3).at(0.05)]]),
        effect("ricochet", mastering(0.4, 1.2), 0.05, &[
            &[Hiss.note(2800.0, 0.03), Chime.sweep(3300.0, 1100.0, 0.3).vibrato(48.0, 0.03).swell(0.08).gain(0.3)],
        ]),
        effect("pickup_ammo", mastering(0.55, 1.5), 0.0, &[&clack(700.0, 0.0), &clack(1700.0, 0.05), &clack(1050.0, 0.12)]),
        effect("pickup_armor", mastering(0.6, 1.5), 0.08, &[
            &thud(120.0, 0.12),
            &clack(440.0, 0.0),
            &[Metal.note(587.0, 0.35).gain(0.6).at(0.09), Metal.note(880.0, 0.35).gain(0.4).at(0.09)],
        ]),
        effect("powerup", mastering(0.8, 2.0), 0.2, &[
            &[Guitar.sweep(49.0, 73.4, 0.9).swell(0.25).gain(0.4), Gust.sweep(300.0, 5000.0, 0.3).swell(0.9).gain(0.5)],
            &chord(Choir, "D3 A3 D4 A4", 0.22, 0.8),
        ]),
        effect("powerup_ending", SIGNAL, 0.1, &[&run(Chime, "A5 F5 D5", 0.16, 0.25), &[Saw.sweep(147.0, 60.0, 0.55).gain(0.25)]]),
        effect("gasp", SIGNAL, 0.0, &[
            &[Gust.sweep(800.0, 1500.0, 0.45).swell(0.5), Growl(1.0).sweep(150.0, 230.0, 0.4).swell(0.55).gain(0.5)],
        ]),
        effect("drown", mastering(0.6, 1.5), 0.0, &[&cry(1.7, 130.0, 90.0, 0.3), &bubbles(7, 0.03, 0.055)]),
        effect("checkpoint", mastering(0.4, 0.8), 0.12, &[&run(Chime, "G4 D5", 0.13, 0.4), &chord(Strings, "G3 D4", 0.0, 0.5)]),
    ]
}
