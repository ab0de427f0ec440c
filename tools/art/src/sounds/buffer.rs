//! Mixes tones, adds a room to them and writes the result. The buffer is a ring, so what runs past its end comes back at
//! its start and a loop has no seam.

use std::{io::Cursor, num::NonZero};

use anyhow::{Context, Result};
use glam::{Vec2, Vec2Swizzles, vec2};
use rustc_hash::FxHashMap;
use vorbis_rs::{VorbisBitrateManagementStrategy, VorbisEncoderBuilder};

use super::synth::SynthNote;

/// One delay of the reverberation's feedback network.
struct DelayLine {
    samples: Vec<f32>,
    feedback: f32,
    /// The last output of its low-pass filter.
    filtered: f32,
}

#[derive(Clone)]
pub struct AudioBuffer {
    rate: u32,
    /// Left and right.
    frames: Vec<Vec2>,
}

impl AudioBuffer {
    pub fn of(tones: &[SynthNote], rate: u32, seconds: f64) -> Self {
        let per_second = f64::from(rate);
        let mut random = fastrand::Rng::with_seed(1);
        let mut known = FxHashMap::default();
        let mut frames = vec![Vec2::ZERO; (seconds * per_second).round() as usize];
        for tone in tones {
            let sound = format!("{:?}", tone.at(0.0).gain(1.0).pan(0.0));
            let samples = known.entry(sound).or_insert_with(|| tone.samples(per_second, &mut random));
            let gains = vec2(1.0 - tone.pan as f32, 1.0 + tone.pan as f32) * tone.gain as f32;
            let length = frames.len();
            for (index, sample) in ((tone.start * per_second) as usize..).zip(&*samples) {
                frames[index % length] += gains * *sample;
            }
        }
        Self { rate, frames }
    }

    pub fn add(&mut self, other: &Self, gain: f32) {
        self.frames.iter_mut().zip(&other.frames).for_each(|(frame, other)| *frame += other * gain);
    }

    /// The root mean square of the stretches that are not silent.
    pub fn loudness(&self) -> f32 {
        let power = |stretch: &[Vec2]| {
            stretch.iter().map(|frame| frame.length_squared()).sum::<f32>() / (2 * stretch.len()) as f32
        };
        let sounding: Vec<_> =
            self.frames.chunks(self.rate as usize).map(power).filter(|power| *power > 1e-6).collect();
        (sounding.iter().sum::<f32>() / sounding.len() as f32).sqrt()
    }

    /// What a hall gives back, dying away over `seconds`: four delays that feed each other and lose their treble.
    pub fn reverberation(&self, seconds: f32) -> Self {
        const DELAY_SECONDS: [f32; 4] = [0.0297, 0.0437, 0.0613, 0.0839];
        const ALL_PASS_SECONDS: [f32; 3] = [0.0051, 0.0077, 0.0123];
        const ALL_PASS_GAIN: f32 = 0.6;
        const LOW_PASS: f32 = 0.55;
        const MINUS_60_DECIBELS: f32 = 0.001;
        let rate = self.rate as f32;
        let length = self.frames.len();
        let mut lines = DELAY_SECONDS.map(|delay| DelayLine {
            samples: vec![0.0; (delay * rate) as usize],
            feedback: MINUS_60_DECIBELS.powf(delay / seconds),
            filtered: 0.0,
        });
        let mut all_passes = ALL_PASS_SECONDS.map(|delay| vec![0.0; (delay * rate) as usize]);
        let mut frames = vec![Vec2::ZERO; length];
        // It starts before the buffer's end, so that the tail of a loop rings on into its start.
        for step in length - length.min((seconds * rate) as usize)..2 * length {
            let input = all_passes.iter_mut().fold(self.frames[step % length].element_sum() / 2.0, |input, line| {
                let at = step % line.len();
                let output = line[at] - ALL_PASS_GAIN * input;
                line[at] = input + ALL_PASS_GAIN * output;
                output
            });
            let heard = lines.each_mut().map(|line| {
                line.filtered += LOW_PASS * (line.samples[step % line.samples.len()] * line.feedback - line.filtered);
                line.filtered
            });
            let mean = heard.iter().sum::<f32>() / 2.0;
            for (DelayLine { samples: line, .. }, own) in lines.iter_mut().zip(heard) {
                let at = step % line.len();
                line[at] = input + own - mean;
            }
            frames[step % length] = vec2(heard[0] - heard[2], heard[1] - heard[3]) * 0.5;
        }
        Self { frames, ..*self }
    }

    /// Adds three repeats that bounce from side to side.
    pub fn echo(&mut self, seconds: f64) {
        let mut repeat = self.clone();
        let delay = (seconds * f64::from(self.rate)) as usize;
        for _ in 0..3 {
            repeat.frames.rotate_right(delay);
            repeat.frames.iter_mut().for_each(|frame| *frame = frame.yx() * 0.4);
            self.add(&repeat, 1.0);
        }
    }

    /// Scales it so that its highest point is `peak`, after compressing it by `drive`, which gives it body.
    pub fn mastered(mut self, drive: f32, peak: f32) -> Self {
        let highest = self.frames.iter().map(|frame| frame.abs().max_element()).fold(0.0, f32::max);
        let compressed = |sample: f32| (sample / highest * drive).tanh() / drive.tanh() * peak;
        self.frames.iter_mut().for_each(|frame| *frame = frame.map(compressed));
        self
    }

    /// For a sound that does not loop: its first `seconds`, with a fade at the end.
    pub fn cut(mut self, seconds: f64) -> Self {
        self.frames.truncate((seconds * f64::from(self.rate)) as usize);
        let fade = self.frames.len() / 5;
        self.frames
            .iter_mut()
            .rev()
            .take(fade)
            .enumerate()
            .for_each(|(left, frame)| *frame *= left as f32 / fade as f32);
        self
    }

    fn mono(&self) -> Vec<f32> {
        self.frames.iter().map(|frame| frame.element_sum() / 2.0).collect()
    }

    pub fn mono_wav(&self) -> Result<Vec<u8>> {
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: self.rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, format)?;
        self.mono().into_iter().try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)) as i16))?;
        writer.finalize()?;
        Ok(bytes.into_inner())
    }

    pub fn mono_ogg(&self) -> Result<Vec<u8>> {
        self.ogg(&[self.mono()])
    }

    pub fn stereo_ogg(&self) -> Result<Vec<u8>> {
        self.ogg(&[0, 1].map(|side| self.frames.iter().map(|frame| frame[side]).collect()))
    }

    fn ogg(&self, channels: &[Vec<f32>]) -> Result<Vec<u8>> {
        const BLOCK: usize = 4096;
        let (rate, count) =
            NonZero::new(self.rate).zip(NonZero::new(channels.len() as u8)).context("there is no sound")?;
        // A stream's serial number is random by custom, and here must not be.
        let mut encoder = VorbisEncoderBuilder::new_with_serial(rate, count, Vec::new(), 1)
            .bitrate_management_strategy(VorbisBitrateManagementStrategy::QualityVbr { target_quality: 0.1 })
            .build()?;
        for first in (0..self.frames.len()).step_by(BLOCK) {
            let block = first..self.frames.len().min(first + BLOCK);
            encoder.encode_audio_block(Vec::from_iter(channels.iter().map(|channel| &channel[block.clone()])))?;
        }
        Ok(encoder.finish()?)
    }
}
