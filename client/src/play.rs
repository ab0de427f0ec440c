//! The game in its window.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::Vec2;
use ozone_engine::{
    diagnostics::{PerfState, profiler},
    profile_scope,
    sim::Input,
};
use raylib::prelude::KeyboardKey;

use crate::{
    audio, commands,
    config::Config,
    controls::{self, Action, Presses},
    game::Game,
    level::Watcher,
    screen::Window,
    stage::{Eye, Stage},
};

pub struct Play {
    pub game: Game,
    pub config: Config,
    pub watcher: Watcher,
    pub is_over: bool,
    /// It holds GL objects, so it must be dropped before the window.
    pub stage: Stage,
    window: Window,
    /// How many frames the mouse has been captured for.
    captured_frames: u32,
    had_focus: bool,
    is_fullscreen: bool,
}

pub fn run(game: Game, config: Config, perf: PerfState) -> Result<()> {
    let window = Window::open(config.window_size, |builder| {
        builder.resizable();
        if config.has_vsync {
            builder.vsync();
        }
    })?;
    let _audio = audio::open(config.volume);
    let (stage, watcher) = (Stage::new(&window, &config, perf, &game.world)?, Watcher::new(&game.level));
    let mut play = Play {
        game,
        config,
        watcher,
        is_over: false,
        stage,
        window,
        captured_frames: 0,
        had_focus: false,
        is_fullscreen: false,
    };
    if play.config.is_borderless {
        play.toggle_fullscreen();
    }
    play.name_window();
    let played = play.until_over();
    let closed = play.close();
    played.and(closed)
}

impl Play {
    pub fn name_window(&self) {
        self.window.set_title(&format!("Ozone - {}", self.game.level.source.name()));
    }

    fn until_over(&mut self) -> Result<()> {
        let (mut presses, mut last) = (Presses::default(), Instant::now());
        while !self.is_over && !self.window.raylib.window_should_close() && !self.game.tape.has_run_out() {
            profiler::begin_frame();
            let now = Instant::now();
            presses.poll(&mut self.window.raylib);
            self.handle(&presses);
            self.reload();
            if !self.stage.hud.is_paused {
                self.game.advance((now - last).as_secs_f64());
            }
            last = now;
            let eye = Eye::of_player(&self.game, self.game.camera(self.config.fov));
            self.stage.draw(&self.window, self.window.canvas(), &self.game, eye)?;
            self.window.present();
            self.rest(now);
            profiler::end_frame();
        }
        Ok(())
    }

    fn toggle_fullscreen(&mut self) {
        self.window.raylib.toggle_borderless_windowed();
        (self.is_fullscreen, self.captured_frames) = (!self.is_fullscreen, self.captured_frames.min(1));
    }

    fn handle(&mut self, presses: &Presses) {
        if presses.has_key(KeyboardKey::KEY_F11) {
            self.toggle_fullscreen();
        }
        let (raylib, hud, bindings) = (&mut self.window.raylib, &mut self.stage.hud, &self.config.bindings);
        if presses.has_key(KeyboardKey::KEY_F9) {
            let perf = &mut self.stage.perf;
            let shifts = [KeyboardKey::KEY_LEFT_SHIFT, KeyboardKey::KEY_RIGHT_SHIFT];
            if shifts.iter().any(|shift| presses.holds(raylib, *shift as i32)) {
                (perf.expanded, perf.overlay) = (!perf.expanded || !perf.overlay, true);
            } else {
                perf.overlay ^= true;
            }
        }
        let has_focus = raylib.is_window_focused();
        hud.is_paused |=
            std::mem::replace(&mut self.had_focus, has_focus) && !has_focus && !self.game.tape.is_playing();

        let mut line = None;
        if presses.has(Action::Console, bindings) || hud.console.is_open && presses.has(Action::Pause, bindings) {
            hud.console.is_open ^= true;
        } else if hud.console.is_open {
            line = hud.console.edit(raylib, presses);
        } else if presses.has(Action::Pause, bindings) || hud.is_paused && presses.has_click() {
            hud.is_paused ^= true;
        } else if hud.is_paused && presses.text.eq_ignore_ascii_case("q") {
            self.is_over = true;
        }

        let has_control = !hud.is_paused && !hud.console.is_open && !self.game.tape.is_playing();
        self.steer(presses, has_control);
        if let Some(line) = line {
            commands::run(self, &line);
        }
    }

    fn steer(&mut self, presses: &Presses, has_control: bool) {
        /// Capturing the mouse moves it, and the jump arrives a frame or two later.
        const SETTLING_FRAMES: u32 = 3;
        let (raylib, input) = (&mut self.window.raylib, &mut self.game.input);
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
        if self.captured_frames > SETTLING_FRAMES {
            let moved = raylib.get_mouse_delta();
            controls::look(input, Vec2::new(moved.x, moved.y), &self.config);
        }
        presses.steer(raylib, &self.config, input);
    }

    fn reload(&mut self) {
        let Some(world) = self.watcher.newest().filter(|_| !self.game.tape.is_playing()) else { return };
        match world.and_then(|world| self.game.reload(world)) {
            Ok(()) => log::info!("reloaded {}", self.game.world.file().display()),
            Err(error) => {
                log::error!("{error:#}");
                self.game.show(format!("{error:#}"));
            }
        }
    }

    /// Sleeps out the rest of the frame, where the rate is limited.
    fn rest(&self, started: Instant) {
        const PAUSED_FPS: f64 = 30.0;
        let limit = if self.stage.hud.is_paused { PAUSED_FPS } else { self.config.max_fps };
        if limit >= 1.0 {
            profile_scope!("frame.limit");
            std::thread::sleep(Duration::from_secs_f64(limit.recip()).saturating_sub(started.elapsed()));
        }
    }

    fn close(&mut self) -> Result<()> {
        if self.game.tape.is_playing() {
            println!("{}", self.game.whereabouts());
        }
        let size = if self.is_fullscreen { self.config.window_size } else { self.window.canvas().size };
        let saved = self.config.save(&self.stage.perf, size).context("the settings were not saved");
        self.game.tape.stop().and(saved)
    }
}
