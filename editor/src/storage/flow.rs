//! New, Open, Save and Quit, and the questions that keep them from losing work.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use ozone_engine::world::{WORLD_FILE, WorldSource};

use super::{Autosave, Backup, WorldFile};
use crate::{Editor, Request, session::Session};

const RECENT_FILES: usize = 10;

/// Something that closes the open world.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    New,
    Open(WorldSource),
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// With what to go on to.
    Save(Option<Intent>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Yes saves, and No discards.
    Unsaved(Intent),
    /// Yes reloads, and No keeps the edits.
    ChangedOutside,
    /// Yes recovers the first, and No discards it. Cancel leaves them for another time.
    Recover(Vec<Backup>),
    Path(Purpose),
    Overwrite(PathBuf, Option<Intent>),
    Failure(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Yes,
    No,
    Cancel,
    Typed(PathBuf),
    /// From the system's dialog, which has asked about overwriting.
    Chosen(PathBuf),
}

impl Editor {
    /// From now on unsaved work is backed up, and settings are saved. Offers what a crash has left.
    pub fn start_keeping(&mut self, backups: PathBuf) {
        let abandoned = self.autosave.insert(Autosave::new(backups)).abandoned();
        self.question = (!abandoned.is_empty()).then_some(Question::Recover(abandoned));
    }

    /// For the last frames before the window closes.
    pub fn stop_keeping(&mut self) {
        self.autosave = None;
    }

    pub fn is_saved(&self) -> bool {
        self.file.is_saved(&self.session)
    }

    pub fn intend(&mut self, intent: Intent) {
        self.finish_drag();
        self.file.look_for_text();
        if self.is_saved() {
            let result = self.go_on(Some(intent));
            self.fail_on(result);
        } else {
            self.question = Some(Question::Unsaved(intent));
        }
    }

    pub fn save(&mut self) {
        let result = self.save_then(None);
        self.fail_on(result);
    }

    pub fn answer(&mut self, answer: Answer) {
        let Some(question) = self.question.take() else { return };
        let result = self.settle(question, answer);
        self.fail_on(result);
    }

    fn settle(&mut self, question: Question, answer: Answer) -> Result<()> {
        match (question, answer) {
            (Question::Unsaved(intent), Answer::Yes) => self.save_then(Some(intent))?,
            (Question::Unsaved(intent), Answer::No) => self.go_on(Some(intent))?,
            (Question::ChangedOutside, Answer::Yes) => self.reload()?,
            (Question::Recover(backups), Answer::Yes) => self.recover(&backups[0])?,
            (Question::Recover(mut backups), Answer::No) => {
                backups.remove(0).discard();
                self.question = (!backups.is_empty()).then_some(Question::Recover(backups));
            }
            (Question::Path(Purpose::Open), Answer::Typed(path) | Answer::Chosen(path)) => {
                self.intend(Intent::Open(WorldSource::find(&path, self.session.world().assets().root().disk())?));
            }
            (Question::Path(Purpose::Save(then)), Answer::Typed(path)) => match world_file_at(path) {
                path if path.exists() && self.file.path() != Some(&path) => {
                    self.question = Some(Question::Overwrite(path, then));
                }
                path => self.save_to(&path, then)?,
            },
            (Question::Path(Purpose::Save(then)), Answer::Chosen(path))
            | (Question::Overwrite(path, then), Answer::Yes) => {
                self.save_to(&path, then)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn fail_on(&mut self, result: Result<()>) {
        if let Err(error) = result {
            log::error!("{error:#}");
            self.question = Some(Question::Failure(format!("{error:#}")));
        }
    }

    fn save_then(&mut self, then: Option<Intent>) -> Result<()> {
        self.finish_drag();
        match self.file.path().map(PathBuf::from) {
            None => self.question = Some(Question::Path(Purpose::Save(then))),
            // Not every file system tells of changes.
            Some(path) if path.is_file() && self.file.take_outside_change() => {
                self.question = Some(Question::ChangedOutside)
            }
            Some(path) => self.save_to(&path, then)?,
        }
        Ok(())
    }

    fn save_to(&mut self, path: &Path, then: Option<Intent>) -> Result<()> {
        if let Some(autosave) = self.autosave.as_mut().filter(|autosave| autosave.has_copies()) {
            // A crash just after the save must not leave an older world to be offered. The save matters more, though.
            _ = autosave.write(&self.session, self.file.source.as_ref());
        }
        self.file.save(&mut self.session, path)?;
        self.settle_in();
        self.say(format!("Saved {}", path.display()));
        self.go_on(then)
    }

    fn go_on(&mut self, intent: Option<Intent>) -> Result<()> {
        match intent {
            Some(Intent::New) => self.switch_to(WorldFile::starter()?),
            Some(Intent::Open(source)) => self.open(source)?,
            Some(Intent::Quit) => {
                self.autosave.iter_mut().for_each(Autosave::clear);
                self.requests.push(Request::Quit);
            }
            None => {}
        }
        Ok(())
    }

    /// It asks nothing.
    pub fn open(&mut self, source: WorldSource) -> Result<()> {
        self.switch_to(WorldFile::open(source)?);
        if self.file.path().is_none() {
            self.say(format!("This is a copy of the bundled world {}; saving asks where to put it", self.file.name()));
        }
        Ok(())
    }

    fn switch_to(&mut self, (session, file): (Session, WorldFile)) {
        self.lose_focus();
        self.remember_cameras();
        (self.session, self.file, self.tools.cut, self.notice) = (session, file, None, None);
        self.panes.take_in(self.session.level_bounds());
        self.requests.retain(|request| *request != Request::ResetCameras);
        if !self.restore_cameras() {
            self.requests.push(Request::ResetCameras);
        }
        self.settle_in();
    }

    /// The world is as its file has it.
    fn settle_in(&mut self) {
        self.autosave.iter_mut().for_each(Autosave::clear);
        if let Some(path) = self.file.path() {
            self.options.recent.retain(|recent| recent != path);
            self.options.recent.insert(0, path.to_owned());
            self.options.recent.truncate(RECENT_FILES);
        }
        let result = self.file.watch(&self.wake).context("outside changes will show only when you save");
        let result = result.and(self.save_settings());
        self.report(result);
    }

    fn recover(&mut self, backup: &Backup) -> Result<()> {
        self.switch_to(WorldFile::recover(&backup.file, backup.source.clone())?);
        if let Some(autosave) = &mut self.autosave {
            autosave.write(&self.session, self.file.source.as_ref()).context("cannot back up the recovered world")?;
            backup.discard();
        }
        self.say("Recovered. It is not saved yet");
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        let panes = self.panes.clone();
        self.file.source.clone().into_iter().try_for_each(|source| self.open(source))?;
        self.panes = panes;
        self.requests.retain(|request| *request != Request::ResetCameras);
        self.say("Reloaded: the file changed on disk");
        Ok(())
    }

    pub(crate) fn notice_outside_change(&mut self) {
        let had_edits = self.file.has_edits(&self.session);
        if self.question.is_none()
            && self.file.take_touched()
            && self.file.look_for_text()
            && self.file.take_outside_change()
        {
            self.question = Some(Question::ChangedOutside);
            if !had_edits {
                self.answer(Answer::Yes);
            }
        }
    }

    pub(crate) fn back_up(&mut self, now: Instant) -> Option<Duration> {
        let is_saved = self.is_saved();
        let autosave = self.autosave.as_mut()?;
        if is_saved || self.requests.contains(&Request::Quit) {
            autosave.clear();
            return None;
        }
        let due = autosave.tick(now, &self.session, self.file.source.as_ref());
        due.unwrap_or_else(|error| {
            self.report(Err(error).context("autosave failed"));
            None
        })
    }
}

/// A path that names no `.ozone` file is the world's folder.
fn world_file_at(path: PathBuf) -> PathBuf {
    let is_file = path.is_file() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ozone"));
    if is_file { path } else { path.join(WORLD_FILE) }
}
