//! The editor's whole state. Each of its jobs is in the module of that name.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use ozone_engine::{profile_scope, world::WorldSource};

use crate::{
    Checker, Wake,
    actions::Keymap,
    options::Options,
    play::Player,
    preferences::SettingsFile,
    session::Session,
    status::StatusLine,
    storage::{Answer, Intent, Storage, StorageEvent, WorldFile},
    tools::{Pointer, Tools},
    view::Panes,
};

/// What only the window can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Copy(String),
    Paste {
        in_place: bool,
    },
    ContextMenu(Pointer),
    Palette(&'static str),
    Keys,
    Fullscreen,
    /// Another world is open, whose cameras are not known: reset them once the panes have their sizes.
    ResetCameras,
    Quit,
}

pub struct Editor {
    pub session: Session,
    pub storage: Storage,
    pub panes: Panes,
    pub tools: Tools,
    pub options: Options,
    pub keymap: Keymap,
    pub checker: Checker,
    pub status: StatusLine,
    pub requests: Vec<Request>,
    settings: SettingsFile,
    pub(crate) player: Player,
    pub(crate) wake: Wake,
}

impl Editor {
    /// It starts with the starter room.
    pub fn new(config: &Path, wake: Wake) -> Result<Self> {
        let settings = SettingsFile::load(config);
        let (session, file) = WorldFile::starter()?;
        Ok(Self {
            checker: Checker::new(wake.clone()),
            session,
            storage: Storage::new(file, wake.clone()),
            panes: Panes::load(&settings.settings),
            tools: Tools::default(),
            options: Options::load(&settings.settings),
            keymap: Keymap::load(&settings.settings),
            status: StatusLine::default(),
            requests: vec![Request::ResetCameras],
            settings,
            player: Player::default(),
            wake,
        })
    }

    /// From now on settings are saved, and backups and versions are kept in this folder.
    pub fn start_keeping(&mut self, folder: &Path) {
        self.settings.is_written = true;
        self.storage.start_keeping(folder);
    }

    pub fn is_saved(&self) -> bool {
        self.storage.file.is_saved(&self.session)
    }

    /// It asks nothing.
    pub fn open(&mut self, source: WorldSource) -> Result<()> {
        self.with_storage(|storage, session| storage.open(session, source))
    }

    pub fn intend(&mut self, intent: Intent) {
        self.with_storage(|storage, session| storage.intend(session, intent));
    }

    pub fn answer(&mut self, answer: Answer) {
        self.with_storage(|storage, session| storage.answer(session, answer));
    }

    /// Does the work that nobody asks for. Returns how soon it wants to be called again, if at all.
    pub fn tick(&mut self, now: Instant) -> Option<Duration> {
        profile_scope!("ed.tick");
        if self.session.is_in_gesture() {
            return None;
        }
        self.status.report(self.player.ended());
        let wait = self.storage.tick(&mut self.session, now);
        self.follow_storage();
        self.checker.follow(&mut self.session);
        wait
    }

    pub fn save_settings(&mut self) -> Result<()> {
        self.remember_cameras(self.storage.file.source().cloned());
        self.settings.save(&self.options, &self.panes, &self.keymap)
    }

    /// Ends any drag first, and follows what the work has done.
    pub(crate) fn with_storage<T>(&mut self, work: impl FnOnce(&mut Storage, &mut Session) -> T) -> T {
        self.finish_drag();
        let result = work(&mut self.storage, &mut self.session);
        self.follow_storage();
        result
    }

    fn follow_storage(&mut self) {
        let mut is_new_file = false;
        for event in self.storage.take_events() {
            match event {
                StorageEvent::Opened { previous } => {
                    self.enter_world(previous);
                    is_new_file = true;
                }
                StorageEvent::Saved(path) => {
                    self.options.add_recent(&path);
                    is_new_file = true;
                }
                StorageEvent::Quit => self.requests.push(Request::Quit),
                StorageEvent::Info(text) => self.status.say(text),
                StorageEvent::Warning(error) => self.status.report(Err(error)),
            }
        }
        if is_new_file {
            let saved = self.save_settings();
            self.status.report(saved);
        }
    }

    fn enter_world(&mut self, previous: Option<WorldSource>) {
        self.lose_focus();
        self.tools.cut = None;
        self.status.clear();
        self.remember_cameras(previous);
        self.panes.take_in(self.session.level_bounds());
        self.requests.retain(|request| *request != Request::ResetCameras);
        match self.storage.file.source().and_then(|source| self.settings.with_cameras(source, &self.panes)) {
            Some(panes) => self.panes.all = panes,
            None => self.requests.push(Request::ResetCameras),
        }
        if let Some(path) = self.storage.file.path() {
            self.options.add_recent(path);
        }
    }

    fn remember_cameras(&mut self, source: Option<WorldSource>) {
        if let Some(source) = source.filter(|_| !self.requests.contains(&Request::ResetCameras)) {
            self.settings.remember_cameras(&source, &self.panes);
        }
    }
}
