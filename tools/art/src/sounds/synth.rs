//! A small synthesiser: a sound is a sum of tones, each one voice with a sweep and an envelope.

use std::f64::consts::TAU;

use biquad::{Biquad, Coefficients, DirectForm1, Type};

#[derive(Clone, Copy, Debug)]
pub enum Voice {
    Sine,
    /// Through a filter that closes as the tone fades.
    Saw,
    Strings,
    Brass,
    Flute,
    Harp,
    /// Two strings a fifth apart, overdriven.
    Guitar,
    Choir,
    /// A rough throat, whose size is given: 1 is a person's.
    Growl(f64),
    Chime,
    /// A struck bar, with overtones that are not in tune.
    Metal,
    /// Noise below its pitch.
    Rumble,
    /// Noise about its pitch.
    Gust,
    /// Noise above its pitch.
    Hiss,
}

#[derive(Clone, Copy, Debug)]
pub struct SynthNote {
    voice: Voice,
    start_hertz: f64,
    end_hertz: f64,
    pub seconds: f64,
    /// The fractions of its length at which it has risen, and starts to fall.
    plateau: [f64; 2],
    vibrato_hertz: f64,
    /// As a fraction of its pitch.
    vibrato_depth: f64,
    pub start: f64,
    pub gain: f64,
    /// From -1 on the left to 1 on the right.
    pub pan: f64,
}

#[derive(Clone, Copy)]
struct FilterSettings {
    kind: Type<f64>,
    hertz: f64,
    q: f64,
    gain: f64,
}

struct RunningFilter {
    biquad: DirectForm1<f64>,
    gain: f64,
}

impl Voice {
    pub const fn sweep(self, from: f64, to: f64, seconds: f64) -> SynthNote {
        SynthNote {
            voice: self,
            start_hertz: from,
            end_hertz: to,
            seconds,
            plateau: [0.0; 2],
            vibrato_hertz: 0.0,
            vibrato_depth: 0.0,
            start: 0.0,
            gain: 1.0,
            pan: 0.0,
        }
    }

    pub const fn note(self, hertz: f64, seconds: f64) -> SynthNote {
        self.sweep(hertz, hertz, seconds)
    }

    /// The filters that it passes through side by side.
    fn filters(self, hertz: f64, level: f64) -> Vec<FilterSettings> {
        let low = |cutoff, q| vec![FilterSettings { kind: Type::LowPass, hertz: cutoff, q, gain: 1.0 }];
        let vowel = |size: f64, open: f64| {
            [(380.0 + 340.0 * open, 0.5), (800.0 + 380.0 * open, 0.3), (2600.0, 0.1)]
                .map(|(peak, gain)| FilterSettings { kind: Type::BandPass, hertz: peak / size, q: 5.0, gain })
                .into()
        };
        match self {
            Self::Saw => low(hertz * (1.5 + 9.0 * level), 1.8),
            Self::Strings => low(900.0 + 3.0 * hertz, 0.6),
            Self::Brass => low(hertz * (1.2 + 3.6 * level), 0.9),
            Self::Guitar => low(900.0 + 2000.0 * level, 1.1),
            Self::Choir => vowel(1.0, 0.6),
            Self::Growl(size) => vowel(size, level),
            Self::Rumble => vec![FilterSettings { kind: Type::LowPass, hertz, q: 0.9, gain: (2500.0 / hertz).sqrt() }],
            Self::Gust => vec![FilterSettings { kind: Type::BandPass, hertz, q: 2.5, gain: (1200.0 / hertz).sqrt() }],
            Self::Hiss => vec![FilterSettings { kind: Type::HighPass, hertz, q: 0.7, gain: 0.6 }],
            Self::Sine | Self::Flute | Self::Harp | Self::Chime | Self::Metal => Vec::new(),
        }
    }

    /// After `cycles` of its pitch, which advance by `step` a sample.
    fn sample(self, cycles: f64, step: f64, level: f64, noise: f64) -> f64 {
        let sine = |times: f64| (TAU * cycles * times).sin();
        let saw = |times: f64| {
            // The step is rounded off over a sample either way, or it would alias.
            let phase = (cycles * times + times * 37.0).fract();
            let step = step * times;
            2.0 * phase - 1.0 + (1.0 - phase / step).max(0.0).powi(2) - (1.0 - (1.0 - phase) / step).max(0.0).powi(2)
        };
        match self {
            Self::Sine => sine(1.0),
            Self::Saw => saw(1.0),
            Self::Strings | Self::Choir => 0.5 * (saw(1.0) + saw(1.0052) + saw(0.9957)),
            Self::Brass => 0.6 * (saw(1.0) + saw(1.003)),
            Self::Flute => sine(1.0) + level * (0.25 * sine(2.0) + 0.1 * sine(3.0)) + 0.02 * noise,
            Self::Harp => (TAU * cycles + 1.3 * level * sine(1.0) + 0.4 * level.powi(6) * sine(4.0)).sin(),
            Self::Guitar => (5.0 * (saw(1.0) + saw(1.4983) + 0.5 * saw(2.004))).tanh(),
            Self::Growl(_) => (2.0 * saw(1.0) * (1.0 + 0.6 * sine(0.5) + 0.5 * sine(0.313)) + 1.3 * noise).tanh(),
            Self::Chime => (TAU * cycles + 1.1 * level * level * sine(3.5)).sin(),
            Self::Metal => {
                let partials =
                    [1.0, 1.59, 2.76, 4.07, 5.4].into_iter().zip(0..).filter(|(times, _)| times * step < 0.5);
                partials.map(|(times, order)| 0.45 * sine(times) * level.powi(order)).sum()
            }
            Self::Rumble | Self::Gust | Self::Hiss => noise,
        }
    }
}

impl SynthNote {
    pub const fn at(self, start: f64) -> Self {
        Self { start, ..self }
    }

    pub const fn gain(self, gain: f64) -> Self {
        Self { gain, ..self }
    }

    pub const fn pan(self, pan: f64) -> Self {
        Self { pan, ..self }
    }

    pub const fn swell(self, peak: f64) -> Self {
        self.held(peak, peak)
    }

    pub const fn held(self, from: f64, until: f64) -> Self {
        Self { plateau: [from, until], ..self }
    }

    pub const fn vibrato(self, hertz: f64, depth: f64) -> Self {
        Self { vibrato_hertz: hertz, vibrato_depth: depth, ..self }
    }

    fn level(&self, time: f64) -> f64 {
        let [risen, falling] = self.plateau.map(|share| share * self.seconds);
        let rise = (time / risen.max(0.001)).min(1.0);
        let fall = ((self.seconds - time) / (self.seconds - falling)).min(1.0);
        // What is struck dies away quickly at first.
        rise * fall.powi(if falling == 0.0 { 3 } else { 2 })
    }

    /// At full gain, from its own start.
    pub fn samples(&self, rate: f64, random: &mut fastrand::Rng) -> Vec<f32> {
        /// Samples between changes of pitch and filter.
        const BLOCK: usize = 16;
        let mut samples = vec![0.0; (self.seconds * rate) as usize];
        let mut cycles = 0.0;
        let mut filters: Vec<RunningFilter> = Vec::new();
        for (first, block) in (0..).step_by(BLOCK).zip(samples.chunks_mut(BLOCK)) {
            let time = f64::from(first) / rate;
            let vibrato = 1.0 + self.vibrato_depth * (TAU * self.vibrato_hertz * time).sin();
            let hertz = self.start_hertz * (self.end_hertz / self.start_hertz).powf(time / self.seconds) * vibrato;
            for (at, FilterSettings { kind, hertz: frequency, q, gain }) in
                self.voice.filters(hertz, self.level(time)).into_iter().enumerate()
            {
                let shape = Coefficients::from_normalized_params(kind, (2.0 * frequency / rate).min(0.9), q)
                    .expect("it is in range");
                if at == filters.len() {
                    filters.push(RunningFilter { biquad: DirectForm1::new(shape), gain });
                }
                filters[at].biquad.update_coefficients(shape);
                filters[at].gain = gain;
            }
            for (index, sample) in (first..).zip(block) {
                cycles += hertz / rate;
                let level = self.level(f64::from(index) / rate);
                let raw = self.voice.sample(cycles, hertz / rate, level, 2.0 * random.f64() - 1.0);
                let filtered =
                    filters.iter_mut().map(|filter| filter.biquad.run(raw) * filter.gain).reduce(|a, b| a + b);
                *sample = (filtered.unwrap_or(raw) * level) as f32;
            }
        }
        samples
    }
}
