//! Effects on the whole mix: reverb, a low-pass filter under water, and a limiter.

use ozone_engine::world::Reverb;

/// In frames. They share no factor, so that their echoes do not pile up into a pitch.
const DELAYS: [[usize; 4]; 2] = [[1931, 2437, 3023, 3701], [2003, 2521, 2927, 3821]];
/// Near enough for any device.
const RATE: f32 = 48_000.0;
const MOST_FEEDBACK: f32 = 0.93;
/// These four apply to each frame of samples.
const ECHO_DAMPING: f32 = 0.45;
const WATER_LOW_PASS: f32 = 0.09;
const FADE_STEP: f32 = 2e-4;
const LIMITER_RELEASE: f32 = 0.9999;

#[derive(Clone, Copy, Default)]
pub struct Acoustics {
    pub reverb: Option<Reverb>,
    pub is_underwater: bool,
}

struct Echo {
    line: Vec<f32>,
    at: usize,
    dulled: f32,
    feedback: f32,
}

impl Echo {
    fn pass(&mut self, sample: f32) -> f32 {
        let heard = self.line[self.at];
        self.dulled += (heard - self.dulled) * ECHO_DAMPING;
        // The offset keeps a fading echo out of the denormal numbers, which are slow.
        self.line[self.at] = sample + self.dulled * self.feedback + 1e-12;
        self.at = (self.at + 1) % self.line.len();
        heard
    }
}

pub struct RoomEffects {
    echoes: [[Echo; 4]; 2],
    /// For each side, the two stages of a low-pass filter.
    muffled: [[f32; 2]; 2],
    /// What the mix is divided by: its recent peak, if that was too loud.
    peak: f32,
    /// How much of each effect there is. They fade, since a sudden change would click.
    echo: f32,
    water: f32,
}

impl RoomEffects {
    pub fn new() -> Self {
        let echoes =
            DELAYS.map(|side| side.map(|frames| Echo { line: vec![0.0; frames], at: 0, dulled: 0.0, feedback: 0.0 }));
        Self { echoes, muffled: [[0.0; 2]; 2], peak: 1.0, echo: 0.0, water: 0.0 }
    }

    /// The samples are left and right in turn.
    pub fn process(&mut self, samples: &mut [f32], acoustics: Acoustics) {
        if let Some(Reverb { decay, .. }) = acoustics.reverb {
            // It falls to a thousandth in its decay time.
            let fall = |echo: &mut Echo| {
                echo.feedback = 0.001_f32.powf(echo.line.len() as f32 / RATE / decay).min(MOST_FEEDBACK)
            };
            self.echoes.iter_mut().flatten().for_each(fall);
        }
        let echo = acoustics.reverb.map_or(0.0, |reverb| reverb.mix);
        let water = f32::from(acoustics.is_underwater);
        for frame in samples.chunks_exact_mut(2) {
            for (share, wanted) in [(&mut self.echo, echo), (&mut self.water, water)] {
                *share += (wanted - *share).clamp(-FADE_STEP, FADE_STEP);
            }
            for ((sample, echoes), muffled) in frame.iter_mut().zip(&mut self.echoes).zip(&mut self.muffled) {
                let sent = *sample * self.echo * 0.5;
                *sample += echoes.iter_mut().map(|echo| echo.pass(sent)).sum::<f32>();
                muffled[0] += (*sample - muffled[0]) * WATER_LOW_PASS;
                muffled[1] += (muffled[0] - muffled[1]) * WATER_LOW_PASS;
                *sample += (muffled[1] - *sample) * self.water;
            }
            self.peak =
                frame.iter().fold((self.peak * LIMITER_RELEASE).max(1.0), |peak, sample| peak.max(sample.abs()));
            frame.iter_mut().for_each(|sample| *sample /= self.peak);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The energy during a burst of shrill sound, and after it.
    fn heard(acoustics: Acoustics) -> [f32; 2] {
        let burst = (0..40_000).map(|index| if index < 20_000 { (index as f32 * 0.4).sin() } else { 0.0 });
        let mut samples: Vec<f32> = burst.collect();
        RoomEffects::new().process(&mut samples, acoustics);
        [&samples[12_000..20_000], &samples[22_000..]].map(|part| part.iter().map(|sample| sample * sample).sum())
    }

    #[test]
    fn a_mix_that_is_too_loud_is_turned_down_and_keeps_its_shape() {
        let wave = |index: usize| (index as f32 * 0.05).sin();
        let mut samples: Vec<f32> = (0..4000).map(|index| 3.0 * wave(index)).collect();
        RoomEffects::new().process(&mut samples, Acoustics::default());
        assert!((100..4000).all(|index| (samples[index] - wave(index)).abs() < 0.02));
    }

    #[test]
    fn an_echo_outlasts_its_sound_and_water_dulls_it() {
        let open = heard(Acoustics::default());
        assert!(open[1] < 1e-6);
        assert!(heard(Acoustics { reverb: Some(Reverb { mix: 0.35, decay: 1.5 }), is_underwater: false })[1] > 10.0);
        assert!(heard(Acoustics { reverb: None, is_underwater: true })[0] < open[0] / 50.0);
    }
}
