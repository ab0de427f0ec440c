//! The input of a play-through, as text. `docs/playing.md` describes the format.

use std::fmt::Write;

use glam::Vec2;

use super::{Buttons, Input, Mode};
use crate::{
    camera::{Pose, numbers},
    world::{Difficulty, World},
};

const MAGIC: &str = "ozone-recording";
const VERSION: u32 = 1;
/// A day at 60 Hz.
const MOST_STEPS: usize = 24 * 60 * 60 * 60;
const MODES: [(Mode, &str); 3] = [(Mode::Walk, "walk"), (Mode::Fly, "fly"), (Mode::Noclip, "noclip")];

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{line}: {cause}")]
pub struct RecordingError {
    pub line: usize,
    pub cause: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// As `--world` takes it.
    pub world: String,
    /// Of the world's text, to tell when it has changed.
    pub checksum: u32,
    /// `None` is the world's own start.
    pub start: Option<Pose>,
    pub difficulty: Difficulty,
    runs: Vec<InputRun>,
}

/// An input, and for how many steps it was held.
#[derive(Clone, Debug, PartialEq)]
struct InputRun {
    steps: usize,
    input: Input,
}

impl Recording {
    pub fn new(name: &str, world: &World, start: Option<Pose>) -> Self {
        Self { world: name.replace(['\n', '\r'], " "), checksum: Self::checksum_of(world), start, ..Self::default() }
    }

    /// Line endings do not count, since copying a file between systems changes them.
    pub fn checksum_of(world: &World) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        world.document().lines().iter().for_each(|line| hasher.update(line.text().as_bytes()));
        hasher.finalize()
    }

    pub fn push(&mut self, input: Input) {
        match self.runs.last_mut() {
            Some(last) if last.input == input => last.steps += 1,
            _ => self.runs.push(InputRun { steps: 1, input }),
        }
    }

    pub fn into_inputs(self) -> impl Iterator<Item = Input> {
        self.runs.into_iter().flat_map(|run| std::iter::repeat_n(run.input, run.steps))
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("{MAGIC} {VERSION}\nworld {}\nchecksum {:08x}\n", self.world, self.checksum);
        if let Some(Pose { eye, yaw, pitch }) = self.start {
            _ = writeln!(text, "start {},{},{},{yaw},{pitch}", eye.x, eye.y, eye.z);
        }
        if !self.difficulty.is_normal() {
            _ = writeln!(text, "difficulty {}", self.difficulty);
        }
        for InputRun { steps, input: Input { walk, look, buttons, mode, command } } in &self.runs {
            let (_, mode) = MODES[*mode as usize];
            _ = write!(text, "{mode} {steps},{},{},{},{},{}", walk.x, walk.y, look.x, look.y, buttons.bits());
            if let Some(command) = command {
                _ = write!(text, "; {command}");
            }
            text.push('\n');
        }
        text + "end\n"
    }

    pub fn from_text(text: &str) -> Result<Self, RecordingError> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty()).map(|(number, line)| {
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            (number, word, rest.trim())
        });
        match lines.next() {
            Some((_, MAGIC, version)) if version.parse() == Ok(VERSION) => {}
            Some((line, MAGIC, version)) => {
                return Err(RecordingError {
                    line,
                    cause: format!("this is version {version}, and only {VERSION} can be read"),
                });
            }
            _ => return Err(RecordingError { line: 1, cause: format!("a recording starts with `{MAGIC}`") }),
        }
        let mut recording = Self::default();
        let mut steps = 0;
        let mut last = 1;
        while let Some((line, word, rest)) = lines.next() {
            if word == "end" {
                let more = |(line, _, _)| Err(RecordingError { line, cause: "there is more after `end`".into() });
                return lines.next().map_or(Ok(recording), more);
            }
            last = line;
            steps += recording.read_line(word, rest).map_err(|cause| RecordingError { line, cause })?;
            if steps > MOST_STEPS {
                return Err(RecordingError { line, cause: format!("the limit for a recording is {MOST_STEPS} steps") });
            }
        }
        Err(RecordingError { line: last, cause: "the recording is cut off: its last line is not `end`".into() })
    }

    /// Returns how many steps the line adds.
    fn read_line(&mut self, word: &str, rest: &str) -> Result<usize, String> {
        match word {
            "world" => self.world = rest.to_owned(),
            "checksum" => {
                self.checksum = u32::from_str_radix(rest, 16).map_err(|_| format!("`{rest}` is no checksum"))?
            }
            "difficulty" => self.difficulty = rest.parse()?,
            "start" => self.start = Some(rest.parse()?),
            _ => {
                let (mode, _) = MODES.iter().find(|(_, name)| *name == word).ok_or(format!("`{word}` is not known"))?;
                let usage = "a line of input is steps,right,forward,yaw,pitch,buttons";
                let (rest, command) = match rest.split_once(';') {
                    Some((rest, command)) => (rest, Some(command.trim().parse()?)),
                    None => (rest, None),
                };
                let (steps, rest) = rest.split_once(',').ok_or(usage)?;
                let steps = steps.trim().parse::<u32>().map_err(|_| usage)? as usize;
                let numbers = numbers(rest)?;
                let [right, forward, yaw, pitch, buttons] = numbers[..] else { return Err(usage.into()) };
                let known = Buttons::from_bits(buttons as u32).filter(|known| f64::from(known.bits()) == buttons);
                let buttons = known.ok_or(format!("{buttons} names an unknown button"))?;
                let walk = Vec2::new(right as f32, forward as f32);
                let look = Vec2::new(yaw as f32, pitch as f32);
                self.runs.push(InputRun { steps, input: Input { walk, look, buttons, mode: *mode, command } });
                return Ok(steps);
            }
        }
        Ok(0)
    }
}
