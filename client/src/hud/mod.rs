//! All that is drawn in 2D over the world during play.

mod art;
mod automap;
mod boss;
mod console;
mod crosshair;
mod icon;
mod items;
pub mod overlay;
mod screen_effects;
mod status;

use std::collections::HashMap;

use ozone_engine::{
    assets::Image,
    camera::Camera,
    profile_scope,
    sim::{Life, Mode, UsePrompt},
    stamp::Stamp,
};
use raylib::prelude::Color;
use smallvec::SmallVec;

pub use art::HudImage;
pub use console::Console;

use crate::{
    config::{
        Config,
        bindings::{Device, InputAction, name_of},
        table,
    },
    feedback::MESSAGE_SECONDS,
    game::Game,
    scene::ModelResolver,
    screen::Painter2d,
    text::text,
    ui::{ACCENT, Align, Area, GOOD, TEXT, UiCanvas, faded},
};

#[derive(Default)]
pub struct Hud {
    /// What the player last pressed something on, whose names prompts use.
    pub device: Device,
    pub automap: automap::Automap,
    /// By model, for as long as the world is this one.
    icons: HashMap<Stamp, Image>,
    world: Option<Stamp>,
}

impl Hud {
    pub fn paint(
        &mut self,
        painter: &mut Painter2d,
        ui: UiCanvas,
        game: &Game,
        camera: &Camera,
        config: &Config,
        resolver: &ModelResolver,
    ) {
        profile_scope!("hud.draw");
        if self.world != Some(game.world.stamp()) {
            self.world = Some(game.world.stamp());
            self.icons.clear();
        }
        if game.simulation.cutscene().is_some() {
            return paint_cutscene(painter, ui, game);
        }
        screen_effects::paint(painter, ui, game, camera);
        let is_alive = game.simulation.life() == Life::Alive;
        self.automap.is_open &= is_alive;
        if self.automap.is_open {
            self.automap.paint(painter, ui, game, camera);
        } else if is_alive {
            if config.is_on(table::CROSSHAIR) {
                crosshair::paint_crosshair(painter, ui, game, config);
            }
            crosshair::paint_hit(painter, ui, game);
            if let Some(UsePrompt { verb, object }) = game.simulation.prompt(&game.world) {
                let key = name_of(config.get(InputAction::Use.binding(self.device)) as i32);
                ui.centred(painter, text!("[{key}]  {verb} {object}").trim_end(), ui.size.y / 2 + 2 * ui.font, ACCENT);
            }
        }
        if is_alive {
            crosshair::paint_breath(painter, ui, game);
        }
        let top = self.paint_status(painter, ui, game, resolver);
        paint_messages(painter, ui, game, top);
        paint_objectives(painter, ui, game);
        if let Some(boss) = game.simulation.boss() {
            boss::paint(painter, ui, boss);
        }
    }
}

/// Black bars say that the controls are off.
fn paint_cutscene(painter: &mut Painter2d, ui: UiCanvas, game: &Game) {
    let bar = ui.size.y / 10;
    for top in [0, ui.size.y - bar] {
        Area::new(0, top, ui.size.x, bar).fill(painter, Color::BLACK);
    }
    paint_messages(painter, ui, game, ui.size.y - bar);
}

/// Upward from `bottom`, the newest lowest.
fn paint_messages(painter: &mut Painter2d, ui: UiCanvas, game: &Game, bottom: i32) {
    const MOST_LINES: i32 = 8;
    let wrapped = |ui: UiCanvas| -> SmallVec<[_; 16]> {
        let painter = &*painter;
        let lines = game.feedback.messages.iter().rev().flat_map(|message| {
            let colour = faded(TEXT, message.left(game.seconds(), MESSAGE_SECONDS) * 8.0);
            let lines = message.value.lines().flat_map(|line| ui.wrap(painter, line, ui.size.x * 4 / 5));
            lines.rev().map(move |line| (line, colour))
        });
        lines.collect()
    };
    // They are a size smaller if they would rise near the crosshair.
    let fits = bottom - wrapped(ui).len() as i32 * ui.line() >= ui.size.y * 5 / 8;
    let ui = if fits { ui } else { ui.smaller() };
    for (row, (line, colour)) in (1..=MOST_LINES).zip(wrapped(ui)) {
        let area = Area::new(0, bottom - row * ui.line(), ui.size.x, ui.line());
        ui.caption(painter, line.trim_end(), area, Align::Centre, colour);
    }
}

fn paint_objectives(painter: &mut Painter2d, ui: UiCanvas, game: &Game) {
    let status = match game.input.mode {
        _ if game.demo.is_playing() => Some("REPLAY"),
        Mode::Fly => Some("FLY"),
        Mode::Noclip => Some("NOCLIP"),
        Mode::Walk => None,
    };
    let objectives = game.simulation.listed_objectives(&game.world).map(|objective| {
        let text = match objective.count {
            1 => objective.title.into(),
            count => text!("{}  {}/{count}", objective.title, objective.progress),
        };
        (text, if objective.is_complete { GOOD } else { TEXT })
    });
    for (row, (text, colour)) in (0..).zip(status.map(|status| (status.into(), ACCENT)).into_iter().chain(objectives)) {
        let line =
            Area::new(ui.size.x * 3 / 5, ui.font / 2 + row * ui.line(), ui.size.x * 2 / 5 - ui.font / 2, ui.line());
        ui.caption(painter, &text, line, Align::Right, colour);
    }
}
