//! Notation for music, and the mixing of its parts. Every bar has four beats.

use super::{buffer::AudioBuffer, synth::SynthNote};

/// Of a note such as `A4`, `C#5` or `Bb2`.
pub fn hertz(note: &str) -> f64 {
    let (name, octave) = note.split_at(note.len() - 1);
    let step = "C D EF G A B".find(&name[..1]).expect("a note starts with its letter") as i32;
    let step = step + i32::from(name.ends_with('#')) - i32::from(name[1..].ends_with('b'));
    let octave: i32 = octave.parse().expect("a note ends with its octave");
    A4_HERTZ * 2f64.powf(f64::from(step - 9) / 12.0 + f64::from(octave - 4))
}

/// What plays a pitch for so many seconds.
pub type Instrument = fn(f64, f64) -> SynthNote;

struct WrittenNote<'a> {
    bar: usize,
    start: f64,
    seconds: f64,
    /// As it is written.
    mark: &'a str,
}

const A4_HERTZ: f64 = 440.0;
/// The upper voices of chords lie in the octave above this.
const G3_HERTZ: f64 = 196.0;
const FIFTH: f64 = 1.4983;
const BEATS_PER_BAR: f64 = 4.0;

pub struct MusicScore {
    rate: u32,
    /// In seconds.
    bar: f64,
    /// Each bar's chord, as a root and three notes above it.
    chords: Vec<Vec<f64>>,
    dry: AudioBuffer,
    /// What is sent to the hall.
    wet: AudioBuffer,
}

impl MusicScore {
    /// `chords` are the roots of the bars, each with `m` after it if it is minor.
    pub fn new(rate: u32, beats_a_minute: f64, chords: &[&str]) -> Self {
        let chord = |name: &str| {
            let root = hertz(name.trim_end_matches('m'));
            let third = if name.ends_with('m') { 3.0 } else { 4.0 };
            // Folded into one octave, so that the voices move by small steps from chord to chord.
            let mut upper = [0.0, third, 7.0].map(|steps: f64| {
                G3_HERTZ * 2f64.powf(((root / G3_HERTZ).log2() + steps / 12.0 + 0.01).rem_euclid(1.0) - 0.01)
            });
            upper.sort_by(f64::total_cmp);
            [&[root], &upper[..]].concat()
        };
        let bar = 60.0 * BEATS_PER_BAR / beats_a_minute;
        let chords: Vec<_> = chords.iter().flat_map(|row| row.split(' ')).map(chord).collect();
        let blank = AudioBuffer::of(&[], rate, bar * chords.len() as f64);
        Self { rate, bar, chords, dry: blank.clone(), wet: blank }
    }

    /// The notes of a bar, in which `-` holds a note and `.` is a rest.
    fn notes<'a>(&self, bar: usize, marks: &[&'a str]) -> Vec<WrittenNote<'a>> {
        let step = self.bar / marks.len() as f64;
        let note = |(at, mark): (usize, &&'a str)| {
            let held = marks[at + 1..].iter().take_while(|next| **next == "-").count();
            WrittenNote {
                bar,
                start: bar as f64 * self.bar + at as f64 * step,
                seconds: (held + 1) as f64 * step,
                mark,
            }
        };
        marks.iter().enumerate().filter(|(_, mark)| !["-", "."].contains(mark)).map(note).collect()
    }

    /// Bars of named notes, parted by `|`.
    pub fn tune(&self, first_bar: usize, bars: &str, instrument: Instrument) -> Vec<SynthNote> {
        let notes = (first_bar..)
            .zip(bars.split('|'))
            .flat_map(|(bar, notes)| self.notes(bar, &Vec::from_iter(notes.split_whitespace())));
        notes.map(|note| instrument(hertz(note.mark), note.seconds).at(note.start)).collect()
    }

    fn repeated<'a>(&self, bars: impl IntoIterator<Item = usize>, pattern: &'a str) -> Vec<WrittenNote<'a>> {
        let marks: Vec<_> = pattern.split_inclusive(|_| true).collect();
        bars.into_iter().flat_map(|bar| self.notes(bar, &marks)).collect()
    }

    /// One bar's pattern over each bar's chord. `r` is its root, `f` and `o` the fifth and the octave of that, `1` to `9`
    /// its upper notes through three octaves, and `c` the first three of those together.
    pub fn figure(
        &self,
        bars: impl IntoIterator<Item = usize>,
        pattern: &str,
        instrument: Instrument,
    ) -> Vec<SynthNote> {
        let tones = self.repeated(bars, pattern).into_iter().flat_map(|WrittenNote { bar, start, seconds, mark }| {
            let chord = &self.chords[bar];
            let pitches = match (mark, mark.parse::<usize>()) {
                (_, Ok(step)) => {
                    vec![(chord[1 + (step - 1) % 3] * f64::from(1 << ((step - 1) / 3)), [-0.4, 0.4][step % 2])]
                }
                ("c", _) => chord[1..].iter().copied().zip([-0.6, 0.0, 0.6]).collect(),
                ("f", _) => vec![(chord[0] * FIFTH, 0.0)],
                ("o", _) => vec![(chord[0] * 2.0, 0.0)],
                _ => vec![(chord[0], 0.0)],
            };
            pitches.into_iter().map(move |(hertz, pan)| instrument(hertz, seconds).pan(pan).at(start))
        });
        tones.collect()
    }

    /// One bar's pattern, in which `X` is a hard stroke and `x` a soft one.
    pub fn beat(&self, bars: impl IntoIterator<Item = usize>, pattern: &str, drum: &[SynthNote]) -> Vec<SynthNote> {
        let stroke = |WrittenNote { start, mark, .. }| {
            drum.iter().map(move |tone| tone.gain(tone.gain * if mark == "X" { 1.0 } else { 0.45 }).at(start))
        };
        self.repeated(bars, pattern).into_iter().flat_map(stroke).collect()
    }

    /// Adds a part at a level in decibels, with a share of it sent to the hall, and with an echo after `echo` beats.
    pub fn mix(&mut self, decibels: f32, hall: f32, echo: Option<f64>, tones: &[Vec<SynthNote>]) {
        let mut part = AudioBuffer::of(&tones.concat(), self.rate, self.bar * self.chords.len() as f64);
        let gain = 10f32.powf(decibels / 20.0) / part.loudness();
        if let Some(beats) = echo {
            part.echo(beats * self.bar / BEATS_PER_BAR);
        }
        self.dry.add(&part, gain);
        self.wet.add(&part, gain * hall);
    }

    pub fn render(mut self, hall_seconds: f32) -> AudioBuffer {
        self.dry.add(&self.wet.reverberation(hall_seconds), 1.0);
        const DRIVE: f32 = 1.3;
        /// Every piece is equally loud.
        const LOUDNESS: f32 = 0.13;
        const HIGHEST_PEAK: f32 = 0.85;
        let loudness = self.dry.clone().mastered(DRIVE, 1.0).loudness();
        self.dry.mastered(DRIVE, (LOUDNESS / loudness).min(HIGHEST_PEAK))
    }
}
