//! Recording input, and playing it back.

use std::{iter::Peekable, path::Path};

use anyhow::{Context, Result, anyhow};
use ozone_engine::{
    files,
    output::{OutputFile, OutputKind},
    sim::{Input, Recording},
    text,
};

#[derive(Default)]
pub enum Demo {
    #[default]
    Off,
    Recording(Recording, OutputFile),
    Playing(Peekable<Box<dyn Iterator<Item = Input> + Send>>),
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
        Self::Playing((Box::new(recording.into_inputs()) as Box<dyn Iterator<Item = Input> + Send>).peekable())
    }

    pub fn is_playing(&self) -> bool {
        matches!(self, Self::Playing(_))
    }

    pub fn is_finished(&mut self) -> bool {
        if let Self::Playing(inputs) = self { inputs.peek().is_none() } else { false }
    }

    /// The input for the next step: `live`, unless a recording is playing. `None` once that has run out.
    pub fn next_input(&mut self, live: Input) -> Option<Input> {
        match self {
            Self::Off => {}
            Self::Recording(recording, _) => recording.push(live),
            Self::Playing(inputs) => return inputs.next(),
        }
        Some(live)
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
