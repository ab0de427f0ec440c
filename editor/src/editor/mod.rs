//! Owns the editor's parts, and hands each job only those that it needs.

mod action_state;
mod dispatch;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use ozone_engine::{profile_scope, world::WorldSource};

pub use action_state::ActionState;
pub use dispatch::EditorCommand;

use crate::{
    LiveAudit, SoundPreview, Wake,
    actions::{EditorAction, KeyPress, Keymap},
    commands::textures::{self, AddedTextures},
    options::{BrowserTab, EditorOptions, Flag},
    play::GameLauncher,
    preferences::SettingsFile,
    programs::TextEditor,
    request::Request,
    session::Session,
    status::StatusLine,
    storage::{Answer, CloseIntent, Storage, StorageEvent, WorldFile},
    tools::{ToolContext, ToolController, ToolView, Toolbox},
    view::Panes,
};

pub struct Editor {
    pub session: Session,
    pub storage: Storage,
    pub panes: Panes,
    pub tools: Toolbox,
    pub options: EditorOptions,
    pub keymap: Keymap,
    pub live_audit: LiveAudit,
    pub status: StatusLine,
    pub sound: SoundPreview,
    pub requests: Vec<Request>,
    settings: SettingsFile,
    game: GameLauncher,
    text_editor: TextEditor,
}

impl Editor {
    /// It starts with the starter room.
    pub fn new(config: &Path, wake: Wake) -> Result<Self> {
        let settings = SettingsFile::load(config);
        let (session, file) = WorldFile::starter()?;
        Ok(Self {
            live_audit: LiveAudit::new(wake.clone()),
            session,
            storage: Storage::new(file, wake.clone()),
            panes: Panes::load(&settings.settings),
            tools: Toolbox::default(),
            options: EditorOptions::load(&settings.settings),
            keymap: Keymap::load(&settings.settings),
            status: StatusLine::default(),
            requests: vec![Request::ResetCameras],
            settings,
            sound: SoundPreview::new(wake.clone()),
            text_editor: TextEditor::new(wake.clone()),
            game: GameLauncher::new(config, wake),
        })
    }

    /// From now on settings are saved, and backups and versions are kept in this folder.
    pub fn enable_persistence(&mut self, folder: &Path) {
        self.settings.is_written = true;
        self.storage.enable_persistence(folder);
    }

    /// Takes the pointer's input.
    pub fn controller(&mut self) -> ToolController<'_> {
        let Self { tools, session, panes, options, status, requests, .. } = self;
        ToolController { tools, session, panes, options, status, requests }
    }

    pub fn tool_view(&self, pane: usize) -> ToolView<'_> {
        self.tools.view(&self.session, &self.options, self.panes.viewport(pane))
    }

    pub fn key(&mut self, key: KeyPress, is_down: bool) {
        match self.keymap.flying_direction(key) {
            Some(direction) if !is_down => _ = self.tools.flying.remove(&direction),
            Some(direction) if !key.modifiers.ctrl => _ = self.tools.flying.insert(direction),
            _ if is_down && let Some(action) = self.keymap.action_of(key) => self.run(action),
            _ => {}
        }
    }

    /// In the middle of a drag, Undo and Esc cancel it, the grid can change, and anything else ends it first.
    pub fn run(&mut self, action: EditorAction) {
        if self.storage.question.is_some() {
            return;
        }
        match action {
            EditorAction::Undo | EditorAction::Escape if self.controller().cancel_drag() => return,
            EditorAction::Grid(_) | EditorAction::GridStep(_) | EditorAction::Toggle(_) => {}
            _ => self.controller().finish_drag(),
        }
        self.status.clear();
        let action = if self.session.selection().faces.is_empty() { action } else { textures::for_faces(action) };
        if ActionState::of(self, action).is_enabled {
            let result = dispatch::action(self, action);
            self.status.report(result);
        }
    }

    pub fn execute(&mut self, command: EditorCommand) -> Result<()> {
        dispatch::command(self, command)
    }

    /// Opens a world, or copies images and WADs beside the open one.
    pub fn drop_files(&mut self, files: &[PathBuf]) {
        let art = Vec::from_iter(files.iter().filter(|file| textures::holds_textures(file)).cloned());
        if !art.is_empty() {
            self.add_textures(&art);
        } else if let Some(file) = files.first() {
            self.request_close(CloseIntent::Open(WorldSource::File(file.clone())));
        }
    }

    fn texture_folder(&self) -> Result<&Path> {
        let folder = self.storage.file.path().and_then(Path::parent);
        folder.context("save the world first, since its textures are kept beside it")
    }

    fn add_textures(&mut self, files: &[PathBuf]) {
        let added = match self.texture_folder() {
            Ok(folder) => AddedTextures::of(files, folder),
            Err(error) => return self.status.report(Err(error)),
        };
        self.run(EditorAction::ReloadArt);
        added.report(&mut self.status);
        if let Some(first) = added.paths.into_iter().next() {
            self.tools.draw_settings.texture.clone_from(&first);
            self.options.set(Flag::LeftPanel, true);
            self.options.browser_tab = BrowserTab::Textures;
            self.requests.push(Request::ShowTexture(first));
        }
    }

    pub fn is_saved(&self) -> bool {
        self.storage.file.is_saved(&self.session)
    }

    /// It asks nothing.
    pub fn open(&mut self, source: WorldSource) -> Result<()> {
        self.with_storage(|storage, session| storage.open(session, source))
    }

    pub fn request_close(&mut self, intent: CloseIntent) {
        self.with_storage(|storage, session| storage.request_close(session, intent));
    }

    pub fn answer(&mut self, answer: Answer) {
        self.with_storage(|storage, session| storage.answer(session, answer));
    }

    /// Does the work that nobody asks for. Returns how soon it wants to be called again, if at all.
    pub fn tick(&mut self, now: Instant) -> Option<Duration> {
        profile_scope!("ed.tick");
        self.sound.poll();
        self.status.report(self.session.take_refusal());
        if self.session.is_in_gesture() {
            return None;
        }
        self.status.report(self.game.poll());
        self.status.report(self.text_editor.poll());
        let wait = self.storage.tick(&mut self.session, now);
        self.follow_storage();
        self.live_audit.follow(&mut self.session);
        wait
    }

    pub fn save_settings(&mut self) -> Result<()> {
        self.remember_cameras(self.storage.file.source().cloned());
        self.settings.save(&self.options, &self.panes, &self.keymap)
    }

    fn in_active_pane(&mut self, work: impl FnOnce(&mut ToolContext) -> Result<()>) -> Result<()> {
        let pane = self.panes.active;
        work(&mut self.controller().context(pane))
    }

    /// Ends any drag first, and follows what the work has done.
    fn with_storage<T>(&mut self, work: impl FnOnce(&mut Storage, &mut Session) -> T) -> T {
        self.controller().finish_drag();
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
                // Writing a new script causes it, and must not hide that the script could not be opened.
                StorageEvent::ScriptsReloaded if self.status.shows_error() => {}
                StorageEvent::ScriptsReloaded => self.status.say("Reloaded the scripts"),
                StorageEvent::TexturesChosen(file) => self.add_textures(&[file]),
                StorageEvent::PrefabsReloaded => self.status.say("Reloaded the shared prefabs"),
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
        self.controller().lose_focus();
        self.tools.dismiss_pending();
        self.status.clear();
        self.remember_cameras(previous);
        self.panes.slice = None;
        self.panes.reach_over(self.session.level_bounds());
        self.requests.retain(|request| *request != Request::ResetCameras);
        match self.storage.file.source().and_then(|source| self.settings.with_cameras(source, &self.panes)) {
            Some(panes) => self.panes.all = panes,
            None => self.requests.push(Request::ResetCameras),
        }
        if let Some(WorldSource::File(path)) = self.storage.file.source() {
            self.options.add_recent(path);
        }
    }

    fn remember_cameras(&mut self, source: Option<WorldSource>) {
        if let Some(source) = source.filter(|_| !self.requests.contains(&Request::ResetCameras)) {
            self.settings.remember_cameras(&source, &self.panes);
        }
    }
}
