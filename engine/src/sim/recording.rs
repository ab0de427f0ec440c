//! The input of a play-through, as text. `docs/playing.md` describes the format.

use std::{collections::BTreeMap, fmt::Write, iter::Peekable};

use glam::{DVec3, Vec2};

use super::{
    input::{Buttons, Input, Mode},
    simulation::Simulation,
    state::GameState,
};
use crate::{
    camera::{Pose, numbers},
    world::{Difficulty, World},
};

const MAGIC: &str = "ozone-recording";
const VERSION: u32 = 2;
/// A recording notes the state once in this many steps.
const CHECK_STEPS: usize = 30;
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
    /// It is of version 1, whose fights may go differently today.
    pub is_old: bool,
    runs: Vec<InputRun>,
    steps: usize,
    /// By step, counted from the recording's start.
    checks: BTreeMap<usize, StateCheck>,
}

/// Enough of the state after a step to tell that a replay has strayed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct StateCheck {
    /// Of the player's place and health, and of the NPCs'.
    player: u32,
    npcs: u32,
}

impl StateCheck {
    fn of(simulation: &Simulation) -> Self {
        let digest = |bodies: &mut dyn Iterator<Item = (DVec3, f32)>| {
            let mut hasher = crc32fast::Hasher::new();
            for (feet, health) in bodies {
                feet.extend(health.into()).to_array().iter().for_each(|number| hasher.update(&number.to_le_bytes()));
            }
            hasher.finalize()
        };
        let GameState { player, npcs, .. } = &simulation.state;
        Self {
            player: digest(&mut std::iter::once((player.movement.feet(), player.stats.health.value))),
            npcs: digest(&mut npcs.all.iter().map(|npc| (npc.feet, npc.health))),
        }
    }
}

/// Hands out a recording's input, and compares the game with its checks.
pub struct Replay {
    inputs: Peekable<Box<dyn Iterator<Item = Input> + Send>>,
    steps: usize,
    checks: BTreeMap<usize, StateCheck>,
    last_match: usize,
}

impl Replay {
    pub fn new(mut recording: Recording) -> Self {
        let checks = std::mem::take(&mut recording.checks);
        let inputs: Box<dyn Iterator<Item = Input> + Send> = Box::new(recording.into_inputs());
        Self { inputs: inputs.peekable(), steps: 0, checks, last_match: 0 }
    }

    pub fn is_finished(&mut self) -> bool {
        self.inputs.peek().is_none()
    }

    pub fn next_input(&mut self) -> Option<Input> {
        self.inputs.next().inspect(|_| self.steps += 1)
    }

    /// Call it after each step. Only the first difference is told, since all that follows differs too.
    pub fn check(&mut self, simulation: &Simulation) -> Result<(), String> {
        let Some(recorded) = self.checks.get(&self.steps) else { return Ok(()) };
        let found = StateCheck::of(simulation);
        if found == *recorded {
            self.last_match = self.steps;
            return Ok(());
        }
        let who = if found.player == recorded.player { "an NPC" } else { "the player" };
        self.checks.clear();
        Err(format!(
            "the replay strays from the recording at step {}: {who} differs, and all agreed at step {}",
            self.steps, self.last_match
        ))
    }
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

    /// Call it after the step of the last input that was pushed.
    pub fn note_state(&mut self, simulation: &Simulation) {
        if self.steps.is_multiple_of(CHECK_STEPS) {
            self.checks.insert(self.steps, StateCheck::of(simulation));
        }
    }

    pub fn push(&mut self, input: Input) {
        self.steps += 1;
        match self.runs.last_mut() {
            Some(last) if last.input == input => last.steps += 1,
            _ => self.runs.push(InputRun { steps: 1, input }),
        }
    }

    pub fn into_inputs(self) -> impl Iterator<Item = Input> {
        self.runs.into_iter().flat_map(|run| std::iter::repeat_n(run.input, run.steps))
    }

    pub fn to_text(&self) -> String {
        let version = if self.is_old { 1 } else { VERSION };
        let mut text = format!("{MAGIC} {version}\nworld {}\nchecksum {:08x}\n", self.world, self.checksum);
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
        for (step, StateCheck { player, npcs }) in &self.checks {
            _ = writeln!(text, "check {step} {player:08x} {npcs:08x}");
        }
        text + "end\n"
    }

    pub fn from_text(text: &str) -> Result<Self, RecordingError> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty()).map(|(number, line)| {
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            (number, word, rest.trim())
        });
        let is_old = match lines.next() {
            Some((_, MAGIC, version)) if version.parse() == Ok(VERSION) => false,
            Some((_, MAGIC, version)) if version.parse() == Ok(1) => true,
            Some((line, MAGIC, version)) => {
                return Err(RecordingError {
                    line,
                    cause: format!("this is version {version}, and only 1 and {VERSION} can be read"),
                });
            }
            _ => return Err(RecordingError { line: 1, cause: format!("a recording starts with `{MAGIC}`") }),
        };
        let mut recording = Self { is_old, ..Self::default() };
        let mut last = 1;
        while let Some((line, word, rest)) = lines.next() {
            if word == "end" {
                let more = |(line, _, _)| Err(RecordingError { line, cause: "there is more after `end`".into() });
                return lines.next().map_or(Ok(recording), more);
            }
            last = line;
            recording.read_line(word, rest).map_err(|cause| RecordingError { line, cause })?;
            if recording.steps > MOST_STEPS {
                return Err(RecordingError { line, cause: format!("the limit for a recording is {MOST_STEPS} steps") });
            }
        }
        Err(RecordingError { line: last, cause: "the recording is cut off: its last line is not `end`".into() })
    }

    fn read_line(&mut self, word: &str, rest: &str) -> Result<(), String> {
        match word {
            "world" => self.world = rest.to_owned(),
            "checksum" => {
                self.checksum = u32::from_str_radix(rest, 16).map_err(|_| format!("`{rest}` is no checksum"))?
            }
            "difficulty" => self.difficulty = rest.parse()?,
            "check" => {
                let usage = "a check is a step and two hexadecimal numbers";
                let [step, player, npcs] = rest.split_whitespace().collect::<Vec<_>>()[..] else {
                    return Err(usage.into());
                };
                let digest = |text| u32::from_str_radix(text, 16).map_err(|_| usage);
                let check = StateCheck { player: digest(player)?, npcs: digest(npcs)? };
                self.checks.insert(step.parse().map_err(|_| usage)?, check);
            }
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
                let mut buttons = known.ok_or(format!("{buttons} names an unknown button"))?;
                if self.is_old && buttons.contains(Buttons::CROUCH) {
                    buttons |= Buttons::KEEP_HEIGHT;
                }
                let walk = Vec2::new(right as f32, forward as f32);
                let look = Vec2::new(yaw as f32, pitch as f32);
                self.runs.push(InputRun { steps, input: Input { walk, look, buttons, mode: *mode, command } });
                self.steps += steps;
            }
        }
        Ok(())
    }
}
