//! The game in its window.

mod auto_scale;
mod commands;
mod first_start;
mod flow;
mod frame_limit;
mod keys;
mod video;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ozone_engine::{
    camera::Camera,
    diagnostics::{Switches, profiler},
    sim::Campaign,
};

use crate::{
    allocations,
    args::ClientArgs,
    audio::{Acoustics, Audio, Cue, TITLE_MUSIC},
    config::{Config, table},
    frame_camera::FrameCamera,
    game::Game,
    game_renderer::{GameRenderer, LoadTimer},
    hud::Console,
    input::InputState,
    launch::{self, LaunchRequest},
    level::Level,
    loading::{LoadReason, Loading},
    menu::Menu,
    saves::Saves,
    screen::{Screen, Window},
    ui::UiCanvas,
    watcher::Watcher,
};
use auto_scale::{AutoScale, ScaleGoal};
use frame_limit::{FrameLimiter, frame_limit};
use video::Video;

struct ClientApp {
    game: Game,
    config: Config,
    saves: Saves,
    autosaves: bool,
    campaign: Option<Campaign>,
    watcher: Watcher,
    menu: Menu,
    console: Console,
    loading: Option<Loading>,
    audio: Option<Audio>,
    is_over: bool,
    /// It holds GL objects, so it must be dropped before the window.
    frame_renderer: GameRenderer,
    window: Window,
    video: Video,
    auto_scale: AutoScale,
    /// How many frames the mouse has been captured for.
    captured_frames: u32,
    had_focus: bool,
}

pub fn run(mut launch: LaunchRequest, args: &ClientArgs, mut config: Config, switches: Switches) -> Result<()> {
    let campaign = launch::campaign();
    let has_title = !args.says_what_to_play();
    if has_title {
        launch.level.source = launch::first_world(campaign.as_ref());
    }
    let name = launch.level.source.name();
    let loading = Loading::start(LoadReason::Startup { has_title }, &name, move |on_phase| launch.load(on_phase));
    // The world is read while the window opens.
    let (video, window) = Video::open(&mut config)?;
    if config.is_first_start() {
        first_start::choose_profile(&window, &mut config);
    }
    let game = Game::empty()?;
    let saves_folder = args.saves.clone().unwrap_or_else(|| config.folder().join("saves"));
    let first_level = Level { source: launch::first_world(campaign.as_ref()), art: None };
    let mut app = ClientApp {
        saves: Saves::new(saves_folder, first_level.argument()),
        watcher: Watcher::new(&game.level, &game.world),
        menu: Menu::default(),
        console: Console::default(),
        loading: Some(loading),
        campaign,
        autosaves: !args.no_autosave && args.replay.is_none(),
        audio: Audio::open(),
        is_over: false,
        frame_renderer: GameRenderer::new(&window, &config, switches, &game.world)?,
        game,
        config,
        window,
        video,
        auto_scale: AutoScale::default(),
        captured_frames: 0,
        had_focus: false,
    };
    app.frame_renderer.streams_chunks = true;
    let played = app.run_frames();
    let closed = app.close();
    played.and(closed)
}

impl ClientApp {
    fn run_frames(&mut self) -> Result<()> {
        let mut controls = InputState::default();
        let opened = Instant::now();
        let mut last = opened;
        let mut limiter = FrameLimiter::new();
        while !self.is_over && !self.window.raylib.window_should_close() && !self.game.demo.is_finished() {
            allocations::begin_frame();
            let now = Instant::now();
            let seconds = (now - std::mem::replace(&mut last, now)).as_secs_f64();
            controls.poll(&mut self.window, seconds);
            self.handle(&mut controls, seconds);
            self.apply_settings();
            self.advance(seconds)?;
            let viewpoint = if self.is_at_title() {
                FrameCamera::of_title(&self.game.world, self.vista(), (now - opened).as_secs_f64(), &self.config)
            } else {
                FrameCamera::of_player(&self.game, self.game.fraction(), &self.config)
            };
            let cues = self.take_events();
            self.sound(cues, &viewpoint.camera);
            self.draw(viewpoint)?;
            self.adapt_scale(seconds, now.elapsed());
            let is_in_menu = self.menu.stops_play() || self.loading.is_some();
            limiter.wait(frame_limit(&self.config, self.video.refresh_rate, is_in_menu));
            // Only after the wait, so that the next frame shows the newest input.
            self.window.poll_events();
            allocations::end_frame();
        }
        Ok(())
    }

    fn apply_settings(&mut self) {
        if self.video.sync(&mut self.window, &mut self.config) {
            self.captured_frames = self.captured_frames.min(1);
        }
        // Stored on leaving their page, so that they outlive a program that is killed.
        if self.menu.take_has_left_settings() {
            self.config.save().unwrap_or_else(|error| self.game.show_error(&error.into()));
        }
    }

    fn advance(&mut self, seconds: f64) -> Result<()> {
        if let Some(loading) = &mut self.loading {
            if let Some(loaded) = loading.poll(seconds) {
                let reason = loading.reason;
                self.frame_renderer.load_timer = loaded.is_ok().then_some(LoadTimer::new(loading.started));
                self.loading = None;
                // Beside the loading screen's quick frames, all of a slow machine's would be logged as stutters.
                profiler::reset();
                self.finish_loading(reason, loaded)?;
            }
            return Ok(());
        }
        self.reload();
        if !self.menu.stops_play() {
            self.game.advance(seconds);
        }
        Ok(())
    }

    fn sound(&mut self, cues: Vec<Cue>, listener: &Camera) {
        let is_at_title = self.is_at_title();
        let is_starting =
            self.loading.as_ref().is_some_and(|loading| matches!(loading.reason, LoadReason::Startup { .. }));
        let Some(audio) = self.audio.as_mut().filter(|_| !is_starting) else { return };
        let assets = self.game.world.assets();
        let ambience = self.game.simulation.ambience(&self.game.world);
        let acoustics = Acoustics { reverb: ambience.reverb, is_underwater: ambience.is_underwater };
        audio.keep_playing(assets, if is_at_title { Some(TITLE_MUSIC) } else { ambience.music });
        let speakers = self.game.simulation.speakers().filter(|_| self.loading.is_none());
        audio.keep_looping(assets, speakers, listener, &self.config);
        cues.into_iter().for_each(|cue| audio.play(assets, cue, listener, &self.config));
        audio.update(listener, if self.menu.stops_play() { Acoustics::default() } else { acoustics }, &self.config);
    }

    fn draw(&mut self, viewpoint: FrameCamera) -> Result<()> {
        let canvas = self.window.canvas();
        self.frame_renderer.scale = self.config.fixed_scale().unwrap_or(self.auto_scale.scale());
        self.frame_renderer.has_hud = !self.menu.is_open();
        self.frame_renderer.has_overlay = !self.menu.is_open() && !self.console.is_open;
        if self.loading.is_none() {
            self.frame_renderer.draw(&self.window, canvas, &self.game, viewpoint, &self.config)?;
        }
        let ui = UiCanvas::new(canvas.size, &self.config);
        self.window.paint(canvas, &mut |painter| {
            match &self.loading {
                Some(loading) => loading.paint(painter, ui),
                None => self.menu.paint(painter, ui, &self.config, &self.game, self.frame_renderer.hud.device),
            }
            self.console.paint(painter, ui);
        });
        self.window.present();
        Ok(())
    }

    fn adapt_scale(&mut self, seconds: f64, busy: Duration) {
        const HELD_FPS: f64 = 60.0;
        // Such frames say nothing of play, and the picture should be as it was when play goes on.
        let is_covered = self.loading.is_some() || self.menu.is_open() && !self.is_at_title();
        if is_covered || self.config.fixed_scale().is_some() {
            return;
        }
        let limit = frame_limit(&self.config, self.video.refresh_rate, false);
        let goal = ScaleGoal {
            frame_seconds: limit.min(HELD_FPS).recip(),
            lines: self.window.canvas().size.y,
            has_vsync: self.config.is_on(table::VSYNC),
        };
        self.auto_scale.note_frame(seconds, busy.as_secs_f64(), goal);
        let scale = self.auto_scale.scale();
        if std::mem::replace(&mut self.config.automatic_scale, scale) != scale {
            log::debug!("render scale {scale}");
        }
    }

    fn close(&mut self) -> Result<()> {
        if self.game.demo.is_playing() {
            println!("{}", self.game.position_line());
        }
        let saved = self.config.save().context("the settings were not saved");
        self.game.demo.stop().and(saved)
    }
}
