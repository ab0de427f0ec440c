//! The editor's whole state. Each of its jobs is in the module of that name.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use ozone_engine::{problem::Severity, profile_scope, settings::Settings};

use crate::{
    Checker,
    actions::Keymap,
    options::Options,
    play::Player,
    session::Session,
    storage::{Autosave, Question, WorldFile},
    tools::{Pointer, Tools},
    view::Panes,
};

/// Called from any thread when [`Editor::tick`] has something to do.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The line in the status bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
}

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
    pub file: WorldFile,
    pub panes: Panes,
    pub tools: Tools,
    pub options: Options,
    pub keymap: Keymap,
    pub checker: Checker,
    pub notice: Option<Notice>,
    /// While there is one, nothing else can be done.
    pub question: Option<Question>,
    pub requests: Vec<Request>,
    pub(crate) settings: Settings,
    /// `None` in a benchmark or a shot, which leave nothing behind.
    pub(crate) autosave: Option<Autosave>,
    pub(crate) player: Player,
    pub(crate) wake: Wake,
}

impl Editor {
    /// It starts with the starter room.
    pub fn new(config: &Path, wake: Wake) -> Result<Self> {
        let (settings, warnings) = Settings::load(config);
        warnings.iter().for_each(|warning| log::warn!("{warning}"));
        let (session, file) = WorldFile::starter()?;
        Ok(Self {
            checker: Checker::new(wake.clone()),
            session,
            file,
            panes: Panes::load(&settings),
            tools: Tools::default(),
            options: Options::load(&settings),
            keymap: Keymap::load(&settings),
            notice: None,
            question: None,
            requests: vec![Request::ResetCameras],
            settings,
            autosave: None,
            player: Player::default(),
            wake,
        })
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { severity: Severity::Info, text: text.into() });
    }

    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.notice = Some(Notice { severity: Severity::Error, text: format!("{error:#}") });
        }
    }

    /// Does the work that nobody asks for. Returns how soon it wants to be called again, if at all.
    pub fn tick(&mut self, now: Instant) -> Option<Duration> {
        profile_scope!("ed.tick");
        if self.session.is_in_gesture() {
            return None;
        }
        self.notice_outside_change();
        self.checker.follow(&mut self.session);
        let game = self.player.ended();
        self.report(game);
        self.back_up(now)
    }
}
