//! Other programs that the editor starts and does not wait for.

use std::{
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, TryRecvError, channel},
};

use anyhow::{Context, Result, ensure};

use crate::Wake;

/// Opens a file in the user's text editor.
const SYSTEM_EDITOR: &[&str] = if cfg!(windows) {
    &["notepad"]
} else if cfg!(target_os = "macos") {
    &["open", "-t"]
} else {
    &["xdg-open"]
};
const OTHER_EDITOR: &str = "`text_editor` under [Options] in the settings names another program";

pub struct BackgroundProgram(Receiver<Result<()>>);

impl BackgroundProgram {
    /// `what` is how an error calls it.
    pub fn watch(program: Child, what: &'static str, wake: &Wake) -> Self {
        let (sender, exit) = channel();
        let wake = wake.clone();
        std::thread::spawn(move || {
            _ = sender.send(wait_for(program, what));
            wake();
        });
        Self(exit)
    }

    /// How it ended, once it has.
    pub fn poll(&self) -> Option<Result<()>> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => None,
            result => Some(result.unwrap_or(Ok(()))),
        }
    }
}

fn wait_for(program: Child, what: &str) -> Result<()> {
    let output = program.wait_with_output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let cause = stderr.lines().last().map(|line| format!(": {line}")).unwrap_or_default();
    ensure!(output.status.success(), "{what} ended with {}{cause}", output.status);
    Ok(())
}

pub struct TextEditor {
    latest: Option<BackgroundProgram>,
    wake: Wake,
}

impl TextEditor {
    pub fn new(wake: Wake) -> Self {
        Self { latest: None, wake }
    }

    pub fn open(&mut self, file: &Path, program: Option<&Path>) -> Result<()> {
        let mut command = Command::new(program.unwrap_or(Path::new(SYSTEM_EDITOR[0])));
        command.args(if program.is_none() { &SYSTEM_EDITOR[1..] } else { &[] });
        // It may outlive this editor, and a pipe that had closed would end it.
        let started = command.arg(file).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let name = command.get_program().display();
        let started =
            started.with_context(|| format!("cannot open {} with {name} ({OTHER_EDITOR})", file.display()))?;
        self.latest = Some(BackgroundProgram::watch(started, "the text editor", &self.wake));
        Ok(())
    }

    /// An error if it has just failed.
    pub fn poll(&mut self) -> Result<()> {
        let Some(result) = self.latest.as_ref().and_then(BackgroundProgram::poll) else { return Ok(()) };
        self.latest = None;
        result.with_context(|| format!("cannot open the script ({OTHER_EDITOR})"))
    }
}
