//! Runs the game on a scratch copy of the world.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result};
use ozone_engine::{camera::Pose, cli, document::Document, files, world::WORLD_FILE};
use tempfile::TempDir;

use crate::{Wake, programs::BackgroundProgram, storage::WorldFile};

pub struct GameLauncher {
    /// The game's settings file.
    config: PathBuf,
    scratch: Option<TempDir>,
    running: Option<RunningGame>,
    wake: Wake,
}

struct RunningGame {
    world_file: PathBuf,
    program: BackgroundProgram,
}

impl GameLauncher {
    /// The game keeps its settings and its log beside the editor's.
    pub fn new(editor_config: &Path, wake: Wake) -> Self {
        Self { config: editor_config.with_file_name("ozone.ini"), scratch: None, running: None, wake }
    }

    /// An error if the game has just failed.
    pub fn poll(&mut self) -> Result<()> {
        let Some(result) = self.running.as_ref().and_then(|game| game.program.poll()) else { return Ok(()) };
        self.running = None;
        result
    }

    /// A game that is running on this world reloads it, and the player stays where they are. Returns what to tell
    /// the user.
    pub fn play(
        &mut self,
        document: &Document,
        file: &WorldFile,
        client: Option<&Path>,
        camera: Option<Pose>,
    ) -> Result<&'static str> {
        _ = self.poll();
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(TempDir::with_prefix("ozone-play-").context("cannot make a scratch folder")?),
        };
        // Under its own name, a bundled world finds its own bundled art.
        let world_file = scratch.path().join("GameData/Worlds").join(file.name()).join(WORLD_FILE);
        files::write(&world_file, &document.to_bytes())
            .with_context(|| format!("cannot write {}", world_file.display()))?;
        if self.running.as_ref().is_some_and(|game| game.world_file == world_file) {
            return Ok("The running game has the changes");
        }

        let client = client.map(PathBuf::from).map_or_else(cli::find_game, Ok)?;
        let mut command = Command::new(&client);
        command.arg("--world").arg(&world_file).arg("--no-autosave").stdin(Stdio::null()).stderr(Stdio::piped());
        command.arg("--config").arg(&self.config);
        // Continue must never lead a player into a playtest.
        command.arg("--saves").arg(scratch.path().join("saves"));
        if let Some(art) = file.map_file().or(file.path().and_then(Path::parent)) {
            command.arg("--world-dir").arg(art);
        }
        if let Some(camera) = camera {
            command.arg("--start").arg(camera.to_string());
        }
        let game = command.spawn().with_context(|| format!("cannot start the game at {}", client.display()))?;
        self.running =
            Some(RunningGame { world_file, program: BackgroundProgram::watch(game, "the game", &self.wake) });
        Ok("Playing. Play again to send it your changes")
    }
}
