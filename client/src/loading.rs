//! Opens a level on its own thread, and shows how far it has come.

use std::{sync::mpsc, thread, time::Instant};

use anyhow::{Result, anyhow};
use raylib::prelude::{Color, RaylibDraw};

use crate::{
    game::Game,
    level::Chore,
    page::{ACCENT, Area, DIM, INK, Page, faded},
    screen::Pen,
    text::spoken,
};

/// What becomes of the game once it is loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One without which the program ends: the first of all, or the backdrop of the title.
    Opening {
        has_title: bool,
    },
    NewGame,
    Restart,
    NextLevel,
    SavedGame,
}

enum Report {
    Began(Chore),
    Done(Box<Result<Game>>),
}

pub struct Loading {
    pub purpose: Purpose,
    pub started: Instant,
    name: String,
    reports: mpsc::Receiver<Report>,
    chore: Chore,
    /// How full the bar is.
    share: f64,
}

impl Loading {
    pub fn start(
        purpose: Purpose,
        name: &str,
        load: impl FnOnce(&dyn Fn(Chore)) -> Result<Game> + Send + 'static,
    ) -> Self {
        let (sender, reports) = mpsc::channel();
        thread::spawn(move || {
            let game = load(&|chore| _ = sender.send(Report::Began(chore)));
            game.iter().for_each(|game| game.simulation.finish_loading(&game.world));
            _ = sender.send(Report::Done(Box::new(game)));
        });
        Self {
            purpose,
            started: Instant::now(),
            name: spoken(name).into_string(),
            reports,
            chore: Chore::Reading,
            share: 0.0,
        }
    }

    fn progress(&self) -> (&'static str, [f64; 2]) {
        match self.chore {
            Chore::Reading => ("Reading the world", [0.0, 0.15]),
            Chore::Building => ("Building its geometry", [0.15, 0.8]),
            Chore::Peopling => ("Placing its creatures", [0.8, 1.0]),
        }
    }

    /// After a frame of this length.
    pub fn poll(&mut self, seconds: f64) -> Option<Result<Game>> {
        loop {
            match self.reports.try_recv() {
                Ok(Report::Began(chore)) => self.chore = chore,
                Ok(Report::Done(game)) => return Some(*game),
                Err(mpsc::TryRecvError::Disconnected) => return Some(Err(anyhow!("loading {} broke off", self.name))),
                Err(mpsc::TryRecvError::Empty) => break,
            }
        }
        // A chore's length is not known, so the bar creeps toward its end.
        let (_, [start, end]) = self.progress();
        self.share = end - (end - self.share.max(start)) * (-seconds).exp();
        None
    }

    pub fn paint(&self, pen: &mut Pen, page: Page) {
        let (centre, unit) = (page.size / 2, page.unit());
        pen.clear_background(Color::new(10, 13, 18, 255));
        page.centred(pen, "LOADING", centre.y - 48 * unit, faded(DIM, 0.8));
        page.enlarged(2).centred(pen, &self.name, centre.y - 32 * unit, INK);
        Area::new(centre.x - 110 * unit, centre.y, 220 * unit, 6 * unit).gauge(pen, self.share, ACCENT);
        page.centred(pen, self.progress().0, centre.y + 14 * unit, DIM);
    }
}
