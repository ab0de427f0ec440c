//! Runs that need nobody at the keys: screenshots, benchmarks and replays without a display. None writes settings.

use std::{io::Cursor, time::Instant};

use anyhow::{Result, bail};
use glam::UVec2;
use ozone_engine::{
    camera::Pose,
    diagnostics::{Bench, Switches, System},
    output::{OutputFile, OutputKind},
    render::{Canvas, Target},
    sim::STEP_SECONDS,
};

use crate::{
    allocations,
    args::{Args, Drift, Phase},
    config::{Config, table},
    eye::Eye,
    game::Game,
    screen::{Hidden, Screen, Window},
    stage::Stage,
};

/// What a batch run draws on. The target is dropped before its context.
enum Output {
    Headless(Target, Hidden),
    /// A window that is never shown lends its context.
    Unseen(Target, Window),
    Shown(Window),
}

impl Output {
    fn open(args: &Args, size: UVec2, is_shown: bool) -> Result<Self> {
        Ok(if args.headless {
            let screen = Hidden::open()?;
            Self::Headless(Target::new(screen.gpu(), size)?, screen)
        } else if is_shown {
            Self::Shown(Window::open(size, |_| {})?)
        } else {
            let window = Window::open(UVec2::splat(64), |builder| _ = builder.hidden())?;
            Self::Unseen(Target::new(window.gpu(), size)?, window)
        })
    }

    fn parts(&self) -> (&dyn Screen, Canvas) {
        match self {
            Self::Headless(target, screen) => (screen, target.canvas()),
            Self::Unseen(target, window) => (window, target.canvas()),
            Self::Shown(window) => (window, window.canvas()),
        }
    }

    /// Draws a frame to its end.
    fn frame(&mut self, stage: &mut Stage, game: &Game, eye: Eye, config: &Config) -> Result<()> {
        let (screen, canvas) = self.parts();
        stage.draw(screen, canvas, game, eye, config)?;
        match self {
            Self::Shown(window) => {
                window.present();
                if window.raylib.window_should_close() {
                    bail!("the window was closed before the run ended");
                }
            }
            _ => self.parts().0.gpu().finish(),
        }
        Ok(())
    }
}

fn eye(game: &Game, config: &Config, pose: Option<Pose>) -> Eye {
    match pose {
        Some(pose) => Eye::free(&game.world, pose, config),
        None => Eye::of_player(game, 1.0, config),
    }
}

pub fn bench(mut bench: Bench, args: &Args, mut game: Game, config: &Config, switches: Switches) -> Result<()> {
    if args.bench_phase == Phase::All {
        game.simulation.finish_loading(&game.world);
    }
    let mut output = Output::open(args, args.bench_res, true)?;
    let mut stage = Stage::new(output.parts().0, config, switches, &game.world)?;
    let first = args.bench_cam.unwrap_or_else(|| game.camera(1.0, config.get(table::FOV)).pose());
    let (is_free, Drift { eye: step, yaw: turn }) =
        (args.bench_cam.is_some() || args.bench_move.is_some(), args.bench_move.unwrap_or_default());
    let mut last = Instant::now();
    for frame in (0..).map(f64::from) {
        allocations::begin_frame();
        let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        if args.bench_phase == Phase::All {
            // A recording must show the same frames however fast they come.
            if game.tape.is_playing() { game.step() } else { game.advance(elapsed) }
        }
        let pose = Pose { eye: first.eye + step * frame, yaw: first.yaw + turn * frame, ..first };
        output.frame(&mut stage, &game, eye(&game, config, is_free.then_some(pose)), config)?;
        allocations::end_frame();
        if bench.frame_done() {
            break;
        }
    }
    let (screen, canvas) = output.parts();
    let metadata = [
        ("world", game.level.source.name()),
        ("resolution", format!("{}x{}", canvas.size.x, canvas.size.y)),
        ("camera", if args.bench_cam.is_some() { "custom" } else { "playerstart" }.into()),
        ("view", first.to_string()),
        ("move", format!("{},{},{},{turn}", step.x, step.y, step.z)),
        ("disabled", stage.switches.disabled()),
        ("renderer", screen.gpu().name()),
    ];
    let phase = if args.bench_phase == Phase::All { "all" } else { "render" };
    println!("{}", bench.finish(Some(phase), &metadata)?);
    Ok(())
}

pub fn shots(args: &Args, mut game: Game, config: &Config, switches: Switches) -> Result<()> {
    let files = args.shot_files();
    files.iter().try_for_each(|file| game.world.assets().check_not_in_use(file))?;
    let poses: Vec<Option<Pose>> =
        if args.shot_cam.is_empty() { vec![None] } else { args.shot_cam.iter().copied().map(Some).collect() };
    if game.tape.is_playing() && args.shot_delay == 0 {
        while !game.tape.has_run_out() {
            game.step();
        }
        game.tape.stop()?;
    }
    (0..args.shot_delay).for_each(|_| game.step());
    let switches = if args.shot_hud { switches } else { switches.without(System::Hud) };

    let mut output = Output::open(args, args.shot_res, false)?;
    let mut stage = Stage::new(output.parts().0, config, switches, &game.world)?;
    for (file, pose) in files.iter().zip(&poses) {
        let pending = OutputFile::create(file, OutputKind::Png)?;
        output.frame(&mut stage, &game, eye(&game, config, *pose), config)?;
        let ((screen, canvas), mut png) = (output.parts(), Cursor::new(Vec::new()));
        canvas.read(screen.gpu()).write_to(&mut png, image::ImageFormat::Png)?;
        pending.finish(png.get_ref())?;
        println!("{}", file.display());
    }
    Ok(())
}

/// Draws each frame that a window would at the `max_fps` setting, or at 60, without waiting for its time.
pub fn replay(args: &Args, mut game: Game, config: &Config, switches: Switches) -> Result<()> {
    let mut output = Output::open(args, config.window_size(), false)?;
    let mut stage = Stage::new(output.parts().0, config, switches, &game.world)?;
    let max_fps = config.get(table::MAX_FPS);
    let frame_seconds = if max_fps >= 1.0 { max_fps.recip() } else { STEP_SECONDS };
    while !game.tape.has_run_out() {
        allocations::begin_frame();
        game.advance(frame_seconds);
        output.frame(&mut stage, &game, Eye::of_player(&game, game.fraction(), config), config)?;
        allocations::end_frame();
    }
    println!("{}", game.whereabouts());
    Ok(())
}
