//! Changes of the program's state: menu commands, the game's events, and loading.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ozone_engine::{
    camera::Pose,
    sim::{Event, Life, Save},
    world::{Difficulty, WorldSource},
};

use super::ClientApp;
use crate::{
    audio::Cue,
    game::Game,
    launch,
    level::Level,
    loading::{LoadReason, Loading},
    menu::{MenuCommand, MenuPage},
    saves,
    screen::Screen,
    text::display_name,
    watcher::Watcher,
};

impl ClientApp {
    pub(super) fn execute_or_report(&mut self, command: MenuCommand) {
        let heading = if matches!(command, MenuCommand::Save(_)) { "Not saved" } else { "Not loaded" };
        if let Err(error) = self.execute(command) {
            self.report_failure(heading, &error);
        }
    }

    /// In the menu if one is open, and otherwise as a message.
    fn report_failure(&mut self, heading: &'static str, error: &anyhow::Error) {
        if self.menu.is_open() {
            log::error!("{error:#}");
            self.menu.open(MenuPage::Failure(heading, format!("{error:#}")));
        } else {
            self.game.show_error(error);
        }
    }

    pub(super) fn execute(&mut self, command: MenuCommand) -> Result<()> {
        let replaces_game = matches!(
            command,
            MenuCommand::NewGame(_)
                | MenuCommand::Start(_)
                | MenuCommand::Restart
                | MenuCommand::Load(_)
                | MenuCommand::LoadSlot(_)
        );
        ensure!(!(replaces_game && self.game.demo.is_playing()), "a recording is playing");
        match command {
            MenuCommand::Resume => self.menu.close(),
            MenuCommand::Start(source) => self.start(LoadReason::NewGame, source),
            MenuCommand::NewGame(difficulty) => {
                self.start_on(difficulty, LoadReason::NewGame, launch::first_world(self.campaign.as_ref()));
            }
            MenuCommand::Restart => {
                let level = self.game.level.clone();
                let open = self.game.reusable_world(&level);
                let simulation = self.game.simulation.clone();
                let name = level.source.name();
                self.loading = Some(Loading::start(LoadReason::Restart, &name, |on_phase| {
                    Game::restart(level, open, simulation, on_phase)
                }));
            }
            MenuCommand::NextLevel => {
                let level = self.game.next_level();
                let simulation = self.game.simulation.clone();
                let name = simulation.destination().unwrap_or_default().to_owned();
                self.loading = Some(Loading::start(LoadReason::NextLevel, &name, move |on_phase| {
                    Game::enter(level?, simulation, on_phase)
                }));
            }
            MenuCommand::ListWorlds => self.menu.open(MenuPage::Worlds(self.worlds())),
            MenuCommand::ListSaves { to_write } => {
                let slots = if to_write { self.saves.list(saves::MANUAL) } else { self.saves.list(saves::slots()) };
                self.menu.open(MenuPage::Saves {
                    slots,
                    to_write,
                    kept: if to_write { 0 } else { self.saves.kept_count() },
                });
            }
            MenuCommand::ListKeptSaves => self.menu.open(MenuPage::KeptSaves(self.saves.list_kept())),
            MenuCommand::Save(slot) => {
                ensure!(!self.is_at_title(), "there is no game to save");
                self.saves.write(slot, &self.game.to_save()?)?;
                self.menu.close();
                self.game.show(format!("Saved: {}", slot.label));
            }
            MenuCommand::Load(file) => self.load(file)?,
            MenuCommand::LoadSlot(slot) => self.load(self.saves.find(slot, self.game.playthrough)?)?,
            MenuCommand::Inventory(command) => {
                self.game.inventory_commands.push_back(command);
                self.menu.back();
            }
            MenuCommand::Title if self.game.simulation.life() == Life::Won => {
                self.start(LoadReason::Startup { has_title: true }, launch::first_world(self.campaign.as_ref()));
            }
            MenuCommand::Title => self.show_title(!self.game.simulation.life().is_final()),
            MenuCommand::Quit => self.is_over = true,
        }
        Ok(())
    }

    pub(super) fn worlds(&self) -> Vec<WorldSource> {
        WorldSource::all(self.game.world.assets().root().disk())
    }

    fn show_title(&mut self, can_resume: bool) {
        self.menu.close();
        self.menu.open(MenuPage::Title(if can_resume {
            Some(MenuCommand::Resume)
        } else {
            self.saves.newest().map(MenuCommand::Load)
        }));
    }

    pub(super) fn is_at_title(&self) -> bool {
        matches!(self.menu.root(), Some(MenuPage::Title(_)))
    }

    pub(super) fn vista(&self) -> Option<Pose> {
        self.campaign.as_ref()?.levels.iter().find(|level| level.source == self.game.level.source)?.vista
    }

    /// On the difficulty of the game before.
    fn start(&mut self, reason: LoadReason, source: WorldSource) {
        self.start_on(self.game.simulation.difficulty(), reason, source);
    }

    fn start_on(&mut self, difficulty: Difficulty, reason: LoadReason, source: WorldSource) {
        let name = source.name();
        let level = Level { source, art: None };
        let open = self.game.reusable_world(&level);
        self.loading =
            Some(Loading::start(reason, &name, move |on_phase| Game::begin(level, open, None, difficulty, on_phase)));
    }

    fn load(&mut self, file: PathBuf) -> Result<()> {
        let save = Save::read(&file)?;
        let is_open = save.world == self.game.level.argument();
        let open = is_open.then(|| self.game.world.clone());
        let level = if is_open {
            self.game.level.clone()
        } else {
            Level { source: WorldSource::remembered(&save.world, self.game.world.assets().root().disk())?, art: None }
        };
        let name = level.source.name();
        self.loading = Some(Loading::start(LoadReason::SavedGame, &name, move |on_phase| {
            Game::resume(level, open, file, &save, on_phase)
        }));
        Ok(())
    }

    pub(super) fn finish_loading(&mut self, reason: LoadReason, loaded: Result<Game>) -> Result<()> {
        let is_loaded = loaded.is_ok();
        match loaded {
            loaded if reason == LoadReason::NextLevel => self.game.arrive(loaded),
            Ok(mut game) => {
                if reason == LoadReason::Restart {
                    game.playthrough = self.game.playthrough;
                }
                let stopped = std::mem::replace(&mut self.game, game).demo.stop();
                stopped.unwrap_or_else(|error| self.game.show_error(&error));
            }
            Err(error) if matches!(reason, LoadReason::Startup { .. }) => return Err(error),
            Err(error) => {
                self.report_failure("Not loaded", &error);
                return Ok(());
            }
        }
        self.menu.close();
        if reason == (LoadReason::Startup { has_title: true }) {
            self.show_title(false);
        } else if is_loaded {
            self.enter_level();
            log::info!("loaded {}", self.game.level.source.name());
            // A restart only returns to where the autosave was made.
            if self.autosaves && self.game.loaded_from.is_none() && reason != LoadReason::Restart {
                let saved = self.game.to_save().and_then(|save| self.saves.autosave(&save));
                saved.unwrap_or_else(|error| self.game.show_error(&error));
            }
        }
        Ok(())
    }

    fn enter_level(&mut self) {
        let name = self.game.level.source.name();
        self.window.set_title(&format!("Ozone - {name}"));
        self.game.show(display_name(&name).as_str());
        self.game.events.get_or_insert_default();
        let load_events = std::mem::take(&mut self.game.load_events);
        self.game.present(load_events);
        self.watcher = Watcher::new(&self.game.level, &self.game.world);
        crate::screen::unload_hud_textures();
        log::debug!("graphics: {:?}", self.window.gpu().census());
        self.audio.iter_mut().for_each(|audio| audio.leave_world());
    }

    /// Opens the pages that the game's events call for, and returns their sounds.
    pub(super) fn take_events(&mut self) -> Vec<Cue> {
        let mut cues = Vec::new();
        for event in self.game.events.replace(Vec::new()).unwrap_or_default() {
            let page = match event {
                Event::Leaving { world, tally } => Some(MenuPage::Tally { tally, world, is_found: true }),
                Event::DeadEnd { world, tally } => Some(MenuPage::Tally { tally, world, is_found: false }),
                Event::GameOver(tally) => {
                    cues.push(Cue::built_in("game_over"));
                    let last_save = self.saves.newest_of(self.game.playthrough, |_| true);
                    Some(MenuPage::GameOver(tally, last_save.or_else(|| self.game.loaded_from.clone())))
                }
                Event::Ended { ending, totals, .. } => {
                    cues.push(Cue::built_in("level_up"));
                    Some(MenuPage::Ending(ending, totals))
                }
                Event::Sound { path, at } => {
                    cues.push(Cue { path, place: at });
                    None
                }
                Event::Checkpoint if self.autosaves => {
                    let saved = self.game.to_save().and_then(|save| self.saves.autosave_checkpoint(&save));
                    saved.unwrap_or_else(|error| log::warn!("the checkpoint is not saved: {error:#}"));
                    None
                }
                Event::Hit { .. } => {
                    cues.push(Cue::built_in("hit_marker"));
                    None
                }
                _ => None,
            };
            if let Some(page) = page.filter(|_| !self.game.demo.is_playing()) {
                self.menu.interrupt(page);
            }
        }
        // A shotgun's pellets all land at once, and would be eight times as loud.
        cues.sort_by(|a, b| a.path.cmp(&b.path));
        cues.dedup_by(|a, b| a.path == b.path && a.place.zip(b.place).is_none_or(|(a, b)| a.distance(b) < 4.0));
        cues.extend(self.menu.sound.take().map(Cue::built_in));
        cues
    }

    pub(super) fn reload(&mut self) {
        // A reload would forget the exit that the player has taken.
        if self.game.demo.is_playing() || self.game.simulation.destination().is_some() {
            return;
        }
        match self.watcher.newest().map(|world| self.game.reload(world?)) {
            Some(Ok(())) => log::info!("reloaded {}", self.game.world.file().display()),
            Some(Err(error)) => self.game.show_error(&error),
            None => {}
        }
    }
}
