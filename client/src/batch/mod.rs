//! Runs that need nobody at the keys: screenshots and benchmarks. None writes settings.

pub mod timed_replay;

use std::{io::Cursor, time::Instant};

use anyhow::{Result, bail, ensure};
use glam::UVec2;
use ozone_engine::{
    camera::Pose,
    diagnostics::{Bench, Switches, System},
    output::{OutputFile, OutputKind},
    render::{Canvas, Headless, RenderTarget},
};

use crate::{
    allocations,
    args::{CameraMove, ClientArgs, Phase},
    config::{Config, table},
    frame_camera::FrameCamera,
    game::Game,
    game_renderer::GameRenderer,
    screen::{HeadlessScreen, Screen, Window},
};

/// What a batch run draws on. The target is dropped before its context.
enum BatchTarget {
    Headless(RenderTarget, HeadlessScreen),
    /// A window that is never shown lends its context.
    Hidden(RenderTarget, Window),
    Shown(Window),
}

impl BatchTarget {
    fn open(args: &ClientArgs, size: UVec2, is_shown: bool) -> Result<Self> {
        Ok(if args.headless && Headless::EXISTS {
            let screen = HeadlessScreen::open()?;
            Self::Headless(RenderTarget::new(screen.gpu(), size)?, screen)
        } else if is_shown && !args.headless {
            let mut window = Window::open(size, |_| {})?;
            window.keep_in_reach();
            Self::Shown(window)
        } else {
            let window = Window::open(UVec2::splat(64), |builder| _ = builder.hidden())?;
            Self::Hidden(RenderTarget::new(window.gpu(), size)?, window)
        })
    }

    fn parts(&self) -> (&dyn Screen, Canvas) {
        match self {
            Self::Headless(target, screen) => (screen, target.canvas()),
            Self::Hidden(target, window) => (window, target.canvas()),
            Self::Shown(window) => (window, window.canvas()),
        }
    }

    /// Draws a frame to its end.
    fn frame(
        &mut self,
        frame_renderer: &mut GameRenderer,
        game: &Game,
        viewpoint: FrameCamera,
        config: &Config,
    ) -> Result<()> {
        let (screen, canvas) = self.parts();
        frame_renderer.draw(screen, canvas, game, viewpoint, config)?;
        match self {
            Self::Shown(window) => {
                window.present();
                window.poll_events();
                if window.raylib.window_should_close() {
                    bail!("the window was closed before the run ended");
                }
            }
            _ => self.parts().0.gpu().finish(),
        }
        Ok(())
    }
}

fn viewpoint(game: &Game, config: &Config, pose: Option<Pose>) -> FrameCamera {
    match pose {
        Some(pose) => FrameCamera::free(&game.world, pose, config),
        None => FrameCamera::of_player(game, 1.0, config),
    }
}

pub fn bench(mut bench: Bench, args: &ClientArgs, mut game: Game, config: &Config, switches: Switches) -> Result<()> {
    if args.bench_phase == Phase::All {
        game.simulation.finish_loading(&game.world);
    }
    let mut output = BatchTarget::open(args, args.bench_res, true)?;
    let mut frame_renderer = GameRenderer::new(output.parts().0, config, switches, &game.world)?;
    let first = args.bench_cam.unwrap_or_else(|| game.camera(1.0, config.get(table::FOV)).pose());
    let is_free = args.bench_cam.is_some() || args.bench_move.is_some();
    let CameraMove { eye: step, yaw: turn } = args.bench_move.unwrap_or_default();
    let mut last = Instant::now();
    for frame in (0..).map(f64::from) {
        allocations::begin_frame();
        let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        if args.bench_phase == Phase::All {
            // A recording must show the same frames however fast they come.
            if game.demo.is_playing() { game.step() } else { game.advance(elapsed) }
        }
        let pose = Pose { eye: first.eye + step * frame, yaw: first.yaw + turn * frame, ..first };
        output.frame(&mut frame_renderer, &game, viewpoint(&game, config, is_free.then_some(pose)), config)?;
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
        ("disabled", frame_renderer.switches.disabled()),
        ("renderer", screen.gpu().name()),
    ];
    let phase = if args.bench_phase == Phase::All { "all" } else { "render" };
    println!("{}", bench.finish(Some(phase), &metadata)?);
    Ok(())
}

pub fn shots(args: &ClientArgs, mut game: Game, config: &Config, switches: Switches) -> Result<()> {
    let files = args.shot_files();
    files.iter().try_for_each(|file| game.world.assets().check_not_in_use(file))?;
    let poses: Vec<Option<Pose>> =
        if args.shot_cam.is_empty() { vec![None] } else { args.shot_cam.iter().copied().map(Some).collect() };
    ensure!(args.shot_delay.is_sorted(), "the steps of --shot-delay must be in rising order");
    if game.demo.is_playing() && args.shot_delay == [0] {
        game.play_to_end();
        game.demo.stop()?;
    }
    let switches = if args.shot_hud { switches } else { switches.without(System::Hud) };

    let mut output = BatchTarget::open(args, args.shot_res, false)?;
    let mut frame_renderer = GameRenderer::new(output.parts().0, config, switches, &game.world)?;
    let views = args.shot_delay.iter().flat_map(|delay| poses.iter().map(move |pose| (*delay, pose)));
    let mut steps = 0;
    for (file, (delay, pose)) in files.iter().zip(views) {
        (steps..delay).for_each(|_| game.step());
        steps = delay;
        let pending = OutputFile::create(file, OutputKind::Png)?;
        output.frame(&mut frame_renderer, &game, viewpoint(&game, config, *pose), config)?;
        let (screen, canvas) = output.parts();
        let mut png = Cursor::new(Vec::new());
        canvas.read(screen.gpu()).write_to(&mut png, image::ImageFormat::Png)?;
        pending.finish(png.get_ref())?;
        println!("{}", file.display());
    }
    Ok(())
}
