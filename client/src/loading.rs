//! Opens a level on its own thread, and shows how far it has come.

use std::{ops::Range, sync::mpsc, thread, time::Instant};

use anyhow::{Result, anyhow};
use raylib::prelude::{Color, RaylibDraw};

use crate::{
    game::Game,
    level::LoadPhase,
    screen::Painter2d,
    text::display_name,
    ui::{ACCENT, Area, DIM, TEXT, UiCanvas, faded},
};

/// What becomes of the game once it is loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum LoadReason {
    /// The first level, or the title's backdrop. If it fails to load, the program ends.
    Startup {
        has_title: bool,
    },
    NewGame,
    Restart,
    NextLevel,
    SavedGame,
}

enum LoadMessage {
    Began(LoadPhase),
    Done(Box<Result<Game>>),
}

pub struct Loading {
    pub reason: LoadReason,
    pub started: Instant,
    name: String,
    reports: mpsc::Receiver<LoadMessage>,
    phase: LoadPhase,
    /// How full the bar is.
    share: f64,
}

impl Loading {
    pub fn start(
        reason: LoadReason,
        name: &str,
        load: impl FnOnce(&dyn Fn(LoadPhase)) -> Result<Game> + Send + 'static,
    ) -> Self {
        let (sender, reports) = mpsc::channel();
        thread::spawn(move || {
            let game = load(&|phase| _ = sender.send(LoadMessage::Began(phase)));
            // The mesh is built while the first frame is. Nothing walks behind the title.
            if reason != (LoadReason::Startup { has_title: true }) {
                game.iter().for_each(|game| game.simulation.start_navigation(&game.world));
            }
            _ = sender.send(LoadMessage::Done(Box::new(game)));
        });
        Self {
            reason,
            started: Instant::now(),
            name: display_name(name).into_string(),
            reports,
            phase: LoadPhase::Reading,
            share: 0.0,
        }
    }

    fn caption(&self) -> &'static str {
        match self.phase {
            LoadPhase::Reading => "Reading the world",
            LoadPhase::Building => "Building its geometry",
            LoadPhase::Spawning => "Placing its creatures",
        }
    }

    /// The part of the bar that the current phase fills.
    fn bar_range(&self) -> Range<f64> {
        match self.phase {
            LoadPhase::Reading => 0.0..0.15,
            LoadPhase::Building => 0.15..0.8,
            LoadPhase::Spawning => 0.8..1.0,
        }
    }

    /// After a frame of this length.
    pub fn poll(&mut self, seconds: f64) -> Option<Result<Game>> {
        loop {
            match self.reports.try_recv() {
                Ok(LoadMessage::Began(phase)) => self.phase = phase,
                Ok(LoadMessage::Done(game)) => return Some(*game),
                Err(mpsc::TryRecvError::Disconnected) => return Some(Err(anyhow!("loading {} broke off", self.name))),
                Err(mpsc::TryRecvError::Empty) => break,
            }
        }
        // A phase's length is not known, so the bar creeps toward its end.
        let Range { start, end } = self.bar_range();
        self.share = end - (end - self.share.max(start)) * (-seconds).exp();
        None
    }

    pub fn paint(&self, painter: &mut Painter2d, ui: UiCanvas) {
        let centre = ui.size / 2;
        let unit = ui.unit();
        painter.clear_background(Color::new(10, 13, 18, 255));
        ui.centred(painter, "LOADING", centre.y - 48 * unit, faded(DIM, 0.8));
        ui.enlarged(2).centred(painter, &self.name, centre.y - 32 * unit, TEXT);
        Area::new(centre.x - 110 * unit, centre.y, 220 * unit, 6 * unit).gauge(painter, self.share, ACCENT);
        ui.centred(painter, self.caption(), centre.y + 14 * unit, DIM);
    }
}
