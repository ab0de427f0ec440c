//! The game in its window.

mod commands;
mod flow;
mod keys;
mod video;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ozone_engine::{camera::Camera, diagnostics::Switches, profile_scope, sim::Campaign};

use crate::{
    allocations,
    args::Args,
    audio::{Audio, Cue, Surroundings, TITLE_MUSIC},
    config::{Config, table},
    eye::Eye,
    game::Game,
    hud::Console,
    input::Controls,
    level::Level,
    loading::{Loading, Purpose},
    menu::Menu,
    opening::{self, Opening},
    page::Page,
    saves::Saves,
    screen::{Screen, Window},
    stage::Stage,
    watcher::Watcher,
};
use video::Video;

struct Play {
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
    stage: Stage,
    window: Window,
    video: Video,
    /// How many frames the mouse has been captured for.
    captured_frames: u32,
    had_focus: bool,
}

pub fn run(mut opening: Opening, args: &Args, config: Config, switches: Switches) -> Result<()> {
    let (campaign, has_title) = (opening::campaign(), !args.says_what_to_play());
    if has_title {
        opening.level.source = opening::first_world(campaign.as_ref());
    }
    let name = opening.level.source.name();
    let loading = Loading::start(Purpose::Opening { has_title }, &name, move |tell| opening.load(tell));
    // The world is read while the window opens.
    let ((video, window), game) = (Video::open(&config)?, Game::vacant()?);
    let saves_folder = args.saves.clone().unwrap_or_else(|| config.folder().join("saves"));
    let first_level = Level { source: opening::first_world(campaign.as_ref()), art: None };
    let mut play = Play {
        saves: Saves::new(saves_folder, first_level.argument()),
        watcher: Watcher::new(&game.level),
        menu: Menu::default(),
        console: Console::default(),
        loading: Some(loading),
        campaign,
        autosaves: !args.no_autosave && args.replay.is_none(),
        audio: Audio::open(),
        is_over: false,
        stage: Stage::new(&window, &config, switches, &game.world)?,
        game,
        config,
        window,
        video,
        captured_frames: 0,
        had_focus: false,
    };
    play.stage.loads_in_rings = true;
    let played = play.until_over();
    let closed = play.close();
    played.and(closed)
}

impl Play {
    fn until_over(&mut self) -> Result<()> {
        let (mut controls, opened) = (Controls::default(), Instant::now());
        let mut last = opened;
        while !self.is_over && !self.window.raylib.window_should_close() && !self.game.tape.has_run_out() {
            allocations::begin_frame();
            let now = Instant::now();
            let seconds = (now - std::mem::replace(&mut last, now)).as_secs_f64();
            controls.poll(&mut self.window, seconds);
            self.handle(&mut controls, seconds);
            self.apply_settings();
            self.advance(seconds)?;
            let eye = if self.is_at_title() {
                Eye::of_title(&self.game.world, self.vista(), (now - opened).as_secs_f64(), &self.config)
            } else {
                Eye::of_player(&self.game, self.game.fraction(), &self.config)
            };
            let cues = self.take_events();
            self.sound(cues, &eye.camera);
            self.draw(eye)?;
            self.rest(now);
            allocations::end_frame();
        }
        Ok(())
    }

    fn apply_settings(&mut self) {
        if self.video.sync(&mut self.window, &mut self.config) {
            self.captured_frames = self.captured_frames.min(1);
        }
        // Stored on leaving their sheet, so that they outlive a program that is killed.
        if self.menu.take_has_left_settings() {
            self.config.save().unwrap_or_else(|error| self.game.complain(&error.into()));
        }
    }

    fn advance(&mut self, seconds: f64) -> Result<()> {
        if let Some(loading) = &mut self.loading {
            if let Some(loaded) = loading.poll(seconds) {
                let purpose = loading.purpose;
                self.stage.arrival = loaded.is_ok().then_some((loading.started, None));
                self.loading = None;
                self.finish_loading(purpose, loaded)?;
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
        let is_opening =
            self.loading.as_ref().is_some_and(|loading| matches!(loading.purpose, Purpose::Opening { .. }));
        let Some(audio) = self.audio.as_mut().filter(|_| !is_opening) else { return };
        let (assets, ambience) = (self.game.world.assets(), self.game.simulation.ambience(&self.game.world));
        let surroundings = Surroundings { reverb: ambience.reverb, is_underwater: ambience.is_underwater };
        audio.keep_playing(assets, if is_at_title { Some(TITLE_MUSIC) } else { ambience.music });
        let speakers = self.game.simulation.speakers().filter(|_| self.loading.is_none());
        audio.keep_looping(assets, speakers, listener, &self.config);
        cues.into_iter().for_each(|cue| audio.play(assets, cue, listener, &self.config));
        audio.update(
            listener,
            if self.menu.stops_play() { Surroundings::default() } else { surroundings },
            &self.config,
        );
    }

    fn draw(&mut self, eye: Eye) -> Result<()> {
        let canvas = self.window.canvas();
        self.stage.has_hud = !self.menu.is_open();
        self.stage.has_overlay = !self.menu.is_open() && !self.console.is_open;
        if self.loading.is_none() {
            self.stage.draw(&self.window, canvas, &self.game, eye, &self.config)?;
        }
        let page = Page::new(canvas.size, &self.config);
        self.window.paint(canvas, &mut |pen| {
            match &self.loading {
                Some(loading) => loading.paint(pen, page),
                None => self.menu.paint(pen, page, &self.config, &self.game, self.stage.hud.device),
            }
            self.console.paint(pen, page);
        });
        self.window.present();
        Ok(())
    }

    /// Sleeps out the rest of the frame, where the rate is limited.
    fn rest(&self, started: Instant) {
        const MENU_FPS: f64 = 60.0;
        let mut limit = self.config.get(table::MAX_FPS);
        if (self.menu.stops_play() || self.loading.is_some()) && !(1.0..MENU_FPS).contains(&limit) {
            limit = MENU_FPS;
        }
        if limit >= 1.0 {
            profile_scope!("frame.limit");
            std::thread::sleep(Duration::from_secs_f64(limit.recip()).saturating_sub(started.elapsed()));
        }
    }

    fn close(&mut self) -> Result<()> {
        if self.game.tape.is_playing() {
            println!("{}", self.game.whereabouts());
        }
        let saved = self.config.save().context("the settings were not saved");
        self.game.tape.stop().and(saved)
    }
}
