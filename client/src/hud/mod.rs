//! All that is drawn in 2D over the world during play.

mod art;
mod console;
mod icon;
pub mod overlay;
mod sight;
mod status;

use std::collections::HashMap;

use ozone_engine::{
    assets::Image,
    camera::Camera,
    profile_scope,
    sim::{Life, Mode},
    stamp::Stamp,
};
use smallvec::SmallVec;

pub use art::Art;
pub use console::Console;

use crate::{
    config::{
        Config,
        bindings::{Action, Device, name_of},
        table,
    },
    feedback::MESSAGE_SECONDS,
    game::Game,
    page::{ACCENT, Align, Area, GOOD, INK, Page, faded},
    scene::Wardrobe,
    screen::Pen,
    text::text,
};

#[derive(Default)]
pub struct Hud {
    /// What the player last pressed something on, whose names prompts use.
    pub device: Device,
    /// By model, for as long as the world is this one.
    icons: HashMap<Stamp, Image>,
    world: Option<Stamp>,
}

impl Hud {
    pub fn paint(
        &mut self,
        pen: &mut Pen,
        page: Page,
        game: &Game,
        camera: &Camera,
        config: &Config,
        wardrobe: &Wardrobe,
    ) {
        profile_scope!("hud.draw");
        if self.world.replace(game.world.stamp()) != self.world {
            self.icons.clear();
        }
        sight::paint_feelings(pen, page, game, camera);
        if game.simulation.life() == Life::Alive {
            if config.is_on(table::CROSSHAIR) {
                sight::paint_crosshair(pen, page, game, config);
            }
            sight::paint_hit(pen, page, game);
            if let Some((verb, object)) = game.simulation.prompt() {
                let key = name_of(config.get(Action::Use.binding(self.device)) as i32);
                page.centred(
                    pen,
                    text!("[{key}]  {verb} {object}").trim_end(),
                    page.size.y / 2 + 2 * page.font,
                    ACCENT,
                );
            }
        }
        let top = self.paint_status(pen, page, game, wardrobe);
        paint_messages(pen, page, game, top);
        paint_objectives(pen, page, game);
    }
}

/// Upward from `bottom`, the newest lowest.
fn paint_messages(pen: &mut Pen, page: Page, game: &Game, bottom: i32) {
    const MOST_LINES: i32 = 8;
    let lines = game.feedback.messages.iter().rev().flat_map(|message| {
        let colour = faded(INK, message.left(game.seconds(), MESSAGE_SECONDS) * 8.0);
        page.wrap(pen, &message.0, page.size.x * 4 / 5).into_iter().rev().map(move |line| (line, colour))
    });
    for (row, (line, colour)) in (1..=MOST_LINES).zip(lines.collect::<SmallVec<[_; 16]>>()) {
        let area = Area::new(0, bottom - row * page.line(), page.size.x, page.line());
        page.caption(pen, line.trim_end(), area, Align::Centre, colour);
    }
}

fn paint_objectives(pen: &mut Pen, page: Page, game: &Game) {
    let status = match game.input.mode {
        _ if game.tape.is_playing() => Some("REPLAY"),
        Mode::Fly => Some("FLY"),
        Mode::Noclip => Some("NOCLIP"),
        Mode::Walk => None,
    };
    let objectives = game.simulation.objectives().iter().map(|objective| {
        let text = match objective.count {
            1 => objective.title.as_str().into(),
            count => text!("{}  {}/{count}", objective.title, objective.progress),
        };
        (text, if objective.is_complete { GOOD } else { INK })
    });
    for (row, (text, colour)) in (0..).zip(status.map(|status| (status.into(), ACCENT)).into_iter().chain(objectives)) {
        let line = Area::new(
            page.size.x * 3 / 5,
            page.font / 2 + row * page.line(),
            page.size.x * 2 / 5 - page.font / 2,
            page.line(),
        );
        page.caption(pen, &text, line, Align::Right, colour);
    }
}
