//! Recording input, and playing it back.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use ozone_engine::{
    files,
    output::{OutputFile, OutputKind},
    sim::{Input, Recording, Replay, Simulation},
    text,
};

#[derive(Default)]
pub enum Demo {
    #[default]
    Off,
    Recording(Recording, OutputFile),
    Playing(Replay),
}

pub fn read(file: &Path) -> Result<Recording> {
    let bytes = files::read(file).with_context(|| file.display().to_string())?;
    let text = text::decode(&bytes).with_context(|| file.display().to_string())?;
    Recording::from_text(&text).map_err(|error| anyhow!("{}:{error}", file.display()))
}

impl Demo {
    pub fn record(recording: Recording, file: &Path) -> Result<Self> {
        Ok(Self::Recording(recording, OutputFile::create(file, OutputKind::Recording)?))
    }

    pub fn play(recording: Recording) -> Self {
        if recording.is_old {
            log::warn!("this recording is of version 1: it moves as it did, but a fight may go differently");
        }
        Self::Playing(Replay::new(recording))
    }

    pub fn is_playing(&self) -> bool {
        matches!(self, Self::Playing(_))
    }

    pub fn is_finished(&mut self) -> bool {
        if let Self::Playing(replay) = self { replay.is_finished() } else { false }
    }

    /// The input for the next step: `live`, unless a recording is playing. `None` once that has run out.
    pub fn next_input(&mut self, live: Input) -> Option<Input> {
        match self {
            Self::Off => {}
            Self::Recording(recording, _) => recording.push(live),
            Self::Playing(replay) => return replay.next_input(),
        }
        Some(live)
    }

    /// After a step. An error says where a replay has strayed.
    pub fn follow(&mut self, simulation: &Simulation) -> Result<(), String> {
        match self {
            Self::Off => {}
            Self::Recording(recording, _) => recording.note_state(simulation),
            Self::Playing(replay) => replay.check(simulation)?,
        }
        Ok(())
    }

    /// Writes the recording, if one is being made.
    pub fn stop(&mut self) -> Result<()> {
        if let Self::Recording(recording, file) = std::mem::take(self) {
            file.finish(recording.to_text().as_bytes()).context("the recording is lost")?;
            log::info!("the recording is saved");
        }
        Ok(())
    }
}
