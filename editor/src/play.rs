//! Runs the game on a scratch copy of the world.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
    sync::mpsc::{Receiver, TryRecvError, channel},
};

use anyhow::{Context, Result, anyhow};
use ozone_engine::{cli, files, world::WORLD_FILE};
use tempfile::TempDir;

use crate::Editor;

#[derive(Default)]
pub struct Player {
    scratch: Option<TempDir>,
    /// The file that the running game has open, and where word of its end arrives.
    game: Option<(PathBuf, Receiver<Result<()>>)>,
}

impl Player {
    /// An error if the game has just failed.
    pub fn ended(&mut self) -> Result<()> {
        let result = match self.game.as_ref().map(|(_, end)| end.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => return Ok(()),
            Some(result) => result.unwrap_or(Ok(())),
        };
        self.game = None;
        result
    }
}

impl Editor {
    /// A game that is running on this world reloads it, and the player stays where they are.
    pub fn play(&mut self, from_camera: bool) -> Result<()> {
        _ = self.player.ended();
        let scratch = match &mut self.player.scratch {
            Some(scratch) => scratch,
            none => none.insert(TempDir::with_prefix("ozone-play-").context("cannot make a scratch folder")?),
        };
        // Under its own name, a bundled world finds its own bundled art.
        let file = scratch.path().join("GameData/Worlds").join(self.storage.file.name()).join(WORLD_FILE);
        files::write(&file, &self.session.world().document().to_bytes())
            .with_context(|| format!("cannot write {}", file.display()))?;
        if self.player.game.as_ref().is_some_and(|(running, _)| *running == file) {
            self.status.say("The running game has the changes");
            return Ok(());
        }

        let client = self.options.client.clone().map_or_else(cli::find_game, Ok)?;
        let mut command = Command::new(&client);
        command.arg("--world").arg(&file).arg("--no-autosave").stdin(Stdio::null()).stderr(Stdio::piped());
        if let Some(folder) = self.storage.file.path().and_then(|path| path.parent()) {
            command.arg("--world-dir").arg(folder);
        }
        if from_camera {
            command.arg("--start").arg(self.panes.all[self.panes.main_3d()].pose.to_string());
        }
        let game = command.spawn().with_context(|| format!("cannot start the game at {}", client.display()))?;
        let ((sender, end), wake) = (channel(), self.wake.clone());
        std::thread::spawn(move || {
            let result = game.wait_with_output().map_err(Into::into).and_then(|output| {
                let cause = String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().to_owned();
                output
                    .status
                    .success()
                    .then_some(())
                    .ok_or_else(|| anyhow!("the game ended with {}: {cause}", output.status))
            });
            _ = sender.send(result);
            wake();
        });
        self.player.game = Some((file, end));
        self.status.say("Playing. Play again to send it your changes");
        Ok(())
    }
}
