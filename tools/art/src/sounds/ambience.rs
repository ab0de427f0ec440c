//! Loops for a world's emitters, each made of many overlapping tones.

use fastrand::Rng;

use super::{
    buffer::AudioBuffer,
    synth::{SynthNote, Voice::*},
};

const RATE: u32 = 22_050;
const SECONDS: f64 = 9.0;

struct ToneLayer {
    count: u16,
    /// Makes a tone from a random number between 0 and 1.
    tone: fn(f64) -> SynthNote,
}

const fn layer(count: u16, tone: fn(f64) -> SynthNote) -> ToneLayer {
    ToneLayer { count, tone }
}

pub struct AmbientLoop {
    pub name: &'static str,
    peak: f32,
    /// The gain of its reverberation.
    reverb: f32,
    layers: &'static [ToneLayer],
}

#[rustfmt::skip]
pub const ALL: &[AmbientLoop] = &[
    AmbientLoop { name: "birds", peak: 0.3, reverb: 0.3, layers: &[
        layer(5, |x| Sine.sweep(3000.0 + 900.0 * x, 2500.0, 0.55).held(0.2, 0.6).vibrato(11.0 + 9.0 * x, 0.16).gain(0.3 + 0.4 * x)),
        layer(13, |x| Sine.sweep(2200.0 + 1200.0 * x, 4400.0 - 1500.0 * x, 0.09).swell(0.4).gain(0.3 + x)),
        layer(7, |x| Gust.note(2600.0 + 900.0 * x, 4.0).swell(0.5).gain(0.03)),
    ] },
    AmbientLoop { name: "drips", peak: 0.4, reverb: 0.9, layers: &[
        layer(11, |x| Sine.sweep(700.0 + 900.0 * x, 2100.0 + 900.0 * x, 0.06).gain(0.3 + x)),
        layer(9, |x| Rumble.note(90.0 + 40.0 * x, 4.0).swell(0.5).gain(0.03)),
    ] },
    AmbientLoop { name: "falls", peak: 0.6, reverb: 0.0, layers: &[
        layer(24, |x| Rumble.note(500.0 + 3500.0 * x, 3.0).swell(0.5)),
        layer(12, |x| Rumble.note(120.0 + 90.0 * x, 3.0).swell(0.5).gain(0.6)),
    ] },
    AmbientLoop { name: "fire", peak: 0.5, reverb: 0.0, layers: &[
        layer(16, |x| Rumble.note(160.0 + 200.0 * x, 2.5).swell(0.5).vibrato(5.0 + 6.0 * x, 0.4).gain(0.13)),
        layer(130, |x| Gust.note(1400.0 + 4000.0 * x, 0.018).gain(0.2 + 2.0 * (x * 17.0).fract().powi(4))),
    ] },
    AmbientLoop { name: "hum", peak: 0.35, reverb: 0.2, layers: &[
        layer(9, |_| Strings.note(55.0, 4.0).swell(0.5).gain(0.4)),
        layer(9, |_| Sine.note(110.0, 4.0).swell(0.5).gain(0.4)),
        layer(5, |_| Sine.note(880.0, 4.0).swell(0.5).vibrato(5.0, 0.004).gain(0.03)),
    ] },
    AmbientLoop { name: "lake", peak: 0.35, reverb: 0.1, layers: &[
        layer(8, |x| Gust.sweep(350.0 + 200.0 * x, 1500.0, 2.6).swell(0.35).vibrato(4.0 + 3.0 * x, 0.25).gain(0.5 + x)),
        layer(22, |x| Sine.sweep(300.0 + 400.0 * x, 900.0 + 300.0 * x, 0.06).swell(0.2).gain(0.1)),
    ] },
    AmbientLoop { name: "lava", peak: 0.55, reverb: 0.3, layers: &[
        layer(14, |x| Rumble.note(80.0 + 90.0 * x, 3.0).swell(0.5).gain(0.4)),
        layer(34, |x| Sine.sweep(70.0 + 90.0 * x, 230.0 + 250.0 * x, 0.16).swell(0.5).gain(0.5)),
        layer(4, |x| Hiss.note(3000.0 + 2000.0 * x, 1.2).swell(0.2).gain(0.07)),
    ] },
    AmbientLoop { name: "machine", peak: 0.5, reverb: 0.4, layers: &[
        layer(12, |_| Sine.sweep(95.0, 42.0, 0.35)),
        layer(12, |x| Metal.note(190.0 + 8.0 * x, 0.4).gain(0.25)),
        layer(6, |_| Hiss.note(2800.0, 0.6).swell(0.15).gain(0.16)),
        layer(9, |_| Saw.note(49.0, 4.0).swell(0.5).gain(0.16)),
        layer(72, |x| Gust.note(1300.0 + 300.0 * x, 0.03).gain(0.16)),
    ] },
    AmbientLoop { name: "void", peak: 0.4, reverb: 0.9, layers: &[
        layer(6, |x| Choir.note([110.0, 123.5, 164.8][(3.0 * x) as usize], 6.0).swell(0.5)),
        layer(6, |x| Gust.sweep(200.0, 500.0 + 600.0 * x, 5.0).swell(0.5).gain(0.3)),
        layer(4, |x| Chime.note(1300.0 + 900.0 * x, 2.0).swell(0.4).gain(0.04)),
    ] },
    AmbientLoop { name: "wind", peak: 0.45, reverb: 0.0, layers: &[
        layer(9, |x| Gust.sweep(260.0 + 300.0 * x, 760.0 - 400.0 * x, 4.5).swell(0.5).vibrato(0.4, 0.2).gain(0.5 + x)),
        layer(9, |x| Rumble.note(200.0 + 900.0 * x, 4.0).swell(0.5).gain(0.3)),
    ] },
];

impl AmbientLoop {
    pub fn render(&self) -> AudioBuffer {
        const REVERB_SECONDS: f32 = 2.0;
        /// Keeps the layers from starting together.
        const STAGGER: f64 = 0.37;
        let mut random = Rng::with_seed(self.name.len() as u64);
        let mut tones = Vec::new();
        // A machine keeps time, and nature does not.
        let jitter = if self.name == "machine" { 0.0 } else { 1.0 };
        for (&ToneLayer { count, tone }, layer) in self.layers.iter().zip(0..) {
            let start = |step: u16| {
                (f64::from(step) + STAGGER * f64::from(layer) + jitter * random.f64()) * SECONDS / f64::from(count)
            };
            let starts: Vec<_> = (0..count).map(start).collect();
            tones.extend(starts.into_iter().map(|start| tone(random.f64()).at(start)));
        }
        let mut mix = AudioBuffer::of(&tones, RATE, SECONDS);
        mix.add(&mix.reverberation(REVERB_SECONDS), self.reverb);
        mix.mastered(1.0, self.peak)
    }
}
