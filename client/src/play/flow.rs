//! From one state of the program to the next: menus' orders, the game's events, and loading.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ozone_engine::{
    camera::Pose,
    sim::{Event, Life, Save},
    world::WorldSource,
};

use super::Play;
use crate::{
    audio::Cue,
    game::Game,
    level::Level,
    loading::{Loading, Purpose},
    menu::{Order, Sheet},
    opening, saves,
    screen::Screen,
    text::spoken,
    watcher::Watcher,
};

impl Play {
    pub(super) fn obey(&mut self, order: Order) {
        let heading = if matches!(order, Order::Save(_)) { "Not saved" } else { "Not loaded" };
        if let Err(error) = self.carry_out(order) {
            self.refuse(heading, &error);
        }
    }

    /// In the menu if one is open, and otherwise as a message.
    fn refuse(&mut self, heading: &'static str, error: &anyhow::Error) {
        if self.menu.is_open() {
            log::error!("{error:#}");
            self.menu.open(Sheet::Refusal(heading, format!("{error:#}")));
        } else {
            self.game.complain(error);
        }
    }

    pub(super) fn carry_out(&mut self, order: Order) -> Result<()> {
        let replaces_game =
            matches!(order, Order::NewGame | Order::Start(_) | Order::Restart | Order::Load(_) | Order::LoadSlot(_));
        ensure!(!(replaces_game && self.game.tape.is_playing()), "a recording is playing");
        match order {
            Order::Resume => self.menu.close(),
            Order::Start(source) => self.start(Purpose::NewGame, source),
            Order::NewGame => self.start(Purpose::NewGame, opening::first_world(self.campaign.as_ref())),
            Order::Restart => {
                let (level, simulation) = (self.game.level.clone(), self.game.simulation.clone());
                let name = level.source.name();
                self.loading =
                    Some(Loading::start(Purpose::Restart, &name, |tell| Game::restart(level, simulation, tell)));
            }
            Order::NextLevel => {
                let (level, simulation) = (self.game.next_level(), self.game.simulation.clone());
                let name = simulation.destination().unwrap_or_default().to_owned();
                self.loading =
                    Some(Loading::start(Purpose::NextLevel, &name, move |tell| Game::enter(level?, simulation, tell)));
            }
            Order::ListWorlds => self.menu.open(Sheet::Worlds(self.worlds())),
            Order::ListSaves { to_write } => {
                let slots = if to_write { self.saves.list(saves::MANUAL) } else { self.saves.list(saves::slots()) };
                self.menu.open(Sheet::Saves {
                    slots,
                    to_write,
                    kept: if to_write { 0 } else { self.saves.kept_count() },
                });
            }
            Order::ListKeptSaves => self.menu.open(Sheet::KeptSaves(self.saves.list_kept())),
            Order::Save(slot) => {
                ensure!(!self.is_at_title(), "there is no game to save");
                self.saves.write(slot, &self.game.to_save()?)?;
                self.menu.close();
                self.game.show(format!("Saved: {}", slot.label));
            }
            Order::Load(file) => self.load(file)?,
            Order::LoadSlot(slot) => self.load(self.saves.find(slot, self.game.playthrough)?)?,
            Order::Handle(order) => {
                self.game.orders.push_back(order);
                self.menu.back();
            }
            Order::Title if self.game.simulation.life() == Life::Won => {
                self.start(Purpose::Opening { has_title: true }, opening::first_world(self.campaign.as_ref()));
            }
            Order::Title => self.show_title(!self.game.simulation.life().is_final()),
            Order::Quit => self.is_over = true,
        }
        Ok(())
    }

    pub(super) fn worlds(&self) -> Vec<WorldSource> {
        WorldSource::all(self.game.world.assets().root().disk())
    }

    fn show_title(&mut self, can_resume: bool) {
        self.menu.close();
        self.menu.open(Sheet::Title(if can_resume {
            Some(Order::Resume)
        } else {
            self.saves.newest().map(Order::Load)
        }));
    }

    pub(super) fn is_at_title(&self) -> bool {
        matches!(self.menu.root(), Some(Sheet::Title(_)))
    }

    pub(super) fn vista(&self) -> Option<Pose> {
        self.campaign.as_ref()?.levels.iter().find(|level| level.source == self.game.level.source)?.vista
    }

    fn start(&mut self, purpose: Purpose, source: WorldSource) {
        let name = source.name();
        self.loading =
            Some(Loading::start(purpose, &name, |tell| Game::begin(Level { source, art: None }, None, tell)));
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
        self.loading =
            Some(Loading::start(Purpose::SavedGame, &name, move |tell| Game::resume(level, open, file, &save, tell)));
        Ok(())
    }

    pub(super) fn finish_loading(&mut self, purpose: Purpose, loaded: Result<Game>) -> Result<()> {
        let is_loaded = loaded.is_ok();
        match loaded {
            loaded if purpose == Purpose::NextLevel => self.game.arrive(loaded),
            Ok(mut game) => {
                if purpose == Purpose::Restart {
                    game.playthrough = self.game.playthrough;
                }
                let stopped = std::mem::replace(&mut self.game, game).tape.stop();
                stopped.unwrap_or_else(|error| self.game.complain(&error));
            }
            Err(error) if matches!(purpose, Purpose::Opening { .. }) => return Err(error),
            Err(error) => {
                self.refuse("Not loaded", &error);
                return Ok(());
            }
        }
        self.menu.close();
        if purpose == (Purpose::Opening { has_title: true }) {
            self.show_title(false);
        } else if is_loaded {
            self.enter_level();
            log::info!("loaded {}", self.game.level.source.name());
            // A restart only returns to where the autosave was made.
            if self.autosaves && self.game.loaded_from.is_none() && purpose != Purpose::Restart {
                let saved = self.game.to_save().and_then(|save| self.saves.autosave(&save));
                saved.unwrap_or_else(|error| self.game.complain(&error));
            }
        }
        Ok(())
    }

    fn enter_level(&mut self) {
        let name = self.game.level.source.name();
        self.window.set_title(&format!("Ozone - {name}"));
        self.game.show(spoken(&name).as_str());
        self.game.events.get_or_insert_default().append(&mut self.game.load_events);
        self.watcher = Watcher::new(&self.game.level);
        log::debug!("graphics: {:?}", self.window.gpu().census());
        self.audio.iter_mut().for_each(|audio| audio.leave_world());
    }

    /// Opens the sheets that the game's events call for, and returns their sounds.
    pub(super) fn take_events(&mut self) -> Vec<Cue> {
        let mut cues = Vec::new();
        for event in self.game.events.replace(Vec::new()).unwrap_or_default() {
            let sheet = match event {
                Event::Leaving { world, tally } => Some(Sheet::Tally { tally, world, is_found: true }),
                Event::DeadEnd { world, tally } => Some(Sheet::Tally { tally, world, is_found: false }),
                Event::GameOver(tally) => {
                    cues.push(Cue::stock("game_over"));
                    let last_save = self.saves.newest_of(self.game.playthrough, |_| true);
                    Some(Sheet::GameOver(tally, last_save.or_else(|| self.game.loaded_from.clone())))
                }
                Event::Ended { epilogue, totals, .. } => {
                    cues.push(Cue::stock("level_up"));
                    Some(Sheet::ending(epilogue, totals))
                }
                Event::Sound { path, at } => {
                    cues.push(Cue { path, place: at });
                    None
                }
                Event::Hit { .. } => {
                    cues.push(Cue::stock("hit_marker"));
                    None
                }
                _ => None,
            };
            if let Some(sheet) = sheet.filter(|_| !self.game.tape.is_playing()) {
                self.menu.interrupt(sheet);
            }
        }
        // A shotgun's pellets all land at once, and would be eight times as loud.
        cues.sort_by(|a, b| a.path.cmp(&b.path));
        cues.dedup_by(|a, b| a.path == b.path && a.place.zip(b.place).is_none_or(|(a, b)| a.distance(b) < 4.0));
        cues.extend(self.menu.sound.take().map(Cue::stock));
        cues
    }

    pub(super) fn reload(&mut self) {
        // A reload would forget the exit that the player has taken.
        if self.game.tape.is_playing() || self.game.simulation.destination().is_some() {
            return;
        }
        match self.watcher.newest().map(|world| self.game.reload(world?)) {
            Some(Ok(())) => log::info!("reloaded {}", self.game.world.file().display()),
            Some(Err(error)) => self.game.complain(&error),
            None => {}
        }
    }
}
