//! A small synthesiser: a sound is a sum of swept tones and filtered noise.

use std::{f64::consts::TAU, io::Cursor};

use anyhow::Result;

const RATE: u32 = 16_000;

#[derive(Clone, Copy)]
pub enum Wave {
    Sine,
    Square,
    /// Through a filter that closes as the tone fades.
    Saw,
    /// Its pitch is where its filter rings.
    Noise,
}

#[derive(Clone, Copy)]
pub struct Tone {
    wave: Wave,
    hertz: [f64; 2],
    seconds: f64,
    start: f64,
    gain: f64,
    /// The share of its length that it takes to rise.
    swell: f64,
    /// How often its pitch shakes in a second, and by what share.
    shake: [f64; 2],
}

impl Wave {
    pub const fn sweep(self, from: f64, to: f64, seconds: f64) -> Tone {
        Tone { wave: self, hertz: [from, to], seconds, start: 0.0, gain: 1.0, swell: 0.0, shake: [0.0; 2] }
    }

    pub const fn note(self, hertz: f64, seconds: f64) -> Tone {
        self.sweep(hertz, hertz, seconds)
    }
}

impl Tone {
    pub const fn at(self, start: f64) -> Self {
        Self { start, ..self }
    }

    pub const fn gain(self, gain: f64) -> Self {
        Self { gain, ..self }
    }

    pub const fn swell(self, swell: f64) -> Self {
        Self { swell, ..self }
    }

    pub const fn shake(self, hertz: f64, depth: f64) -> Self {
        Self { shake: [hertz, depth], ..self }
    }

    /// What runs past the end goes to the start, which makes a loop seamless.
    fn add_to(&self, samples: &mut [f64], random: &mut fastrand::Rng) {
        let (rate, length) = (f64::from(RATE), samples.len());
        let (mut phase, mut low, mut band) = (0.0, 0.0, 0.0);
        for index in 0..(self.seconds * rate) as usize {
            let time = index as f64 / rate;
            let share = time / self.seconds;
            let shake = 1.0 + self.shake[1] * (TAU * self.shake[0] * time).sin();
            let hertz = self.hertz[0] * (self.hertz[1] / self.hertz[0]).powf(share) * shake;
            phase = (phase + hertz / rate).fract();
            let mut filter = |input: f64, cutoff: f64| {
                let step = (TAU * cutoff / rate).min(1.1);
                low += step * band;
                band += step * (input - low - 0.7 * band);
                low
            };
            let value = match self.wave {
                Wave::Sine => (TAU * phase).sin(),
                Wave::Square => filter((phase - 0.5).signum() * 0.5, 2500.0),
                Wave::Saw => filter(phase * 2.0 - 1.0, hertz * (9.0 - 6.0 * share)),
                Wave::Noise => filter(random.f64() * 2.0 - 1.0, hertz) * (1500.0 / hertz).sqrt(),
            };
            let rise = (time / (self.swell * self.seconds).max(0.002)).min(1.0);
            let fall = ((1.0 - share) / (1.0 - self.swell)).min(1.0);
            samples[((self.start * rate) as usize + index) % length] += value * rise * fall * fall * self.gain;
        }
    }
}

/// A mono WAV file, as long as its tones unless `seconds` says how long it loops. Loud sums are squashed, not clipped.
pub fn wav(tones: &[Tone], seconds: Option<f64>) -> Result<Vec<u8>> {
    let seconds = seconds.unwrap_or_else(|| tones.iter().map(|tone| tone.start + tone.seconds).fold(0.0, f64::max));
    let (mut samples, mut random) = (vec![0.0; (seconds * f64::from(RATE)) as usize], fastrand::Rng::with_seed(1));
    tones.iter().for_each(|tone| tone.add_to(&mut samples, &mut random));
    let format =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, format)?;
    samples.iter().try_for_each(|sample| writer.write_sample((sample.tanh() * 30_000.0) as i16))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}
