//! Gives each frame's input to whatever has the player's attention: the console, a menu or the game.

use ozone_engine::sim::Input;
use raylib::prelude::KeyboardKey::*;

use super::{ClientApp, commands};
use crate::{
    config::{
        bindings::{Device, InputAction, key},
        table,
    },
    input::InputState,
    menu::{MenuCommand, MenuPage},
    saves,
    ui::UiCanvas,
};

impl ClientApp {
    pub(super) fn handle(&mut self, controls: &mut InputState, seconds: f64) {
        let has_focus = self.window.raylib.is_window_focused();
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            controls.release_all();
            self.pause();
        }
        if !self.menu.is_listening() {
            self.handle_function_keys(controls);
        }
        self.frame_renderer.hud.device =
            controls.pressed.last().map_or(self.frame_renderer.hud.device, |code| Device::of(*code));
        let had_control = self.has_control();
        self.route(controls);
        if !had_control {
            controls.consume_presses();
        }
        self.steer(controls, seconds);
    }

    fn pause(&mut self) {
        if !self.menu.stops_play() && !self.game.demo.is_playing() && self.loading.is_none() {
            log::info!("paused, as the window has lost the focus");
            self.menu.close();
            self.menu.open(MenuPage::Pause);
        }
    }

    fn has_control(&self) -> bool {
        !self.menu.is_open() && !self.console.is_open && self.loading.is_none() && !self.game.demo.is_playing()
    }

    fn handle_function_keys(&mut self, controls: &InputState) {
        let config = &mut self.config;
        if controls.has_code(key(KEY_F11)) {
            config.set(table::FULLSCREEN, !config.is_on(table::FULLSCREEN));
        }
        if controls.has_code(key(KEY_F9)) {
            let is_shown = config.is_on(table::OVERLAY);
            let is_shifted = [KEY_LEFT_SHIFT, KEY_RIGHT_SHIFT].iter().any(|shift| controls.has_held(key(*shift)));
            if is_shifted {
                config.set(table::EXPANDED, !config.is_on(table::EXPANDED) || !is_shown);
            }
            config.set(table::OVERLAY, is_shifted || !is_shown);
        }
    }

    fn route(&mut self, controls: &InputState) {
        let has = |action| controls.has(action, &self.config) && !self.menu.is_listening();
        let has_backpack = self.game.simulation.rules().combat.has_backpack;
        // Escape works whatever is bound, so that the settings can always be reached.
        let has_escape = controls.has_code(key(KEY_ESCAPE));
        if has(InputAction::Console) || self.console.is_open && has_escape {
            self.console.is_open ^= true;
        } else if self.loading.is_some() {
            // Anything else would act on the level that is about to go.
        } else if self.console.is_open {
            let mut console = std::mem::take(&mut self.console);
            let line = console.edit(controls, |typed| commands::completions(self, typed));
            self.console = console;
            line.into_iter().for_each(|line| commands::run(self, &line));
        } else if has(InputAction::QuickLoad) {
            self.execute_or_report(MenuCommand::LoadSlot(saves::QUICK));
        } else if self.menu.is_open() {
            match self.menu.root() {
                Some(MenuPage::Inventory) if has(InputAction::Inventory) => self.menu.close(),
                Some(MenuPage::Pause) if has(InputAction::Pause) && !has_escape => self.menu.close(),
                _ => {
                    let ui = UiCanvas::new(self.window.canvas().size, &self.config);
                    let command = self.menu.handle(controls, ui, &mut self.config, &self.game);
                    command.into_iter().for_each(|command| self.execute_or_report(command));
                }
            }
        } else if has(InputAction::Pause) || has_escape {
            self.menu.open(MenuPage::Pause);
        } else if has(InputAction::Inventory) && has_backpack && self.has_control() {
            self.menu.open(MenuPage::Inventory);
        } else if has(InputAction::Map) || has(InputAction::Inventory) && !has_backpack {
            self.frame_renderer.hud.automap.is_open ^= true;
        } else if has(InputAction::QuickSave) {
            self.execute_or_report(MenuCommand::Save(saves::QUICK));
        }
    }

    fn steer(&mut self, controls: &mut InputState, seconds: f64) {
        /// Capturing the mouse moves it, and the jump arrives a frame or two later.
        const SETTLING_FRAMES: u32 = 3;
        let has_control = self.has_control();
        let raylib = &mut self.window.raylib;
        let input = &mut self.game.input;
        if !has_control {
            if std::mem::take(&mut self.captured_frames) > 0 {
                raylib.enable_cursor();
            }
            *input = Input { look: input.look, mode: input.mode, ..Input::default() };
            return;
        }
        if self.captured_frames == 0 {
            raylib.disable_cursor();
        }
        self.captured_frames = self.captured_frames.saturating_add(1);
        if self.captured_frames <= SETTLING_FRAMES {
            controls.motion = glam::Vec2::ZERO;
        }
        let automap = &mut self.frame_renderer.hud.automap;
        if automap.is_open {
            automap.zoom_out(-std::mem::take(&mut controls.wheel) as isize);
        }
        controls.steer(input, seconds, &self.config);
        self.game.inventory_commands.extend(controls.inventory_commands(&self.config));
    }
}
