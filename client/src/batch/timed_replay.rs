//! `--bench-replay`: times the frames of a recording, with the game running.

use std::path::Path;

use anyhow::{Result, ensure};
use ozone_engine::{
    diagnostics::{FrameView, MAX_BENCH_FRAMES, Switches, profiler},
    output::{OutputFile, OutputKind},
    sim::Recording,
};

use super::BatchTarget;
use crate::{
    allocations, args::ClientArgs, config::Config, floor::FloorTimer, frame_camera::FrameCamera, game::Game,
    game_renderer::GameRenderer, launch::LaunchRequest,
};

/// The floor is measured all along the run, since a machine's speed drifts.
const STEPS_BETWEEN_FLOORS: u64 = 600;
/// A driver compiles shaders over a level's first frames.
const WARM_UP_FRAMES: u32 = 4;

/// Measures the frame of each step whose number is a multiple of `every`.
pub fn run(every: u64, args: &ClientArgs, launch: LaunchRequest, config: &Config, switches: Switches) -> Result<()> {
    let steps = launch.replay.clone().map_or(0, |recording| recording.into_inputs().count() as u64);
    let checksum = launch.replay.as_ref().map(|recording| recording.checksum);
    ensure!(every <= steps, "the recording has {steps} steps, too few to time one in every {every}");
    ensure!(
        steps / every <= MAX_BENCH_FRAMES as u64,
        "the limit for a benchmark is {MAX_BENCH_FRAMES} frames; time fewer of the recording's {steps} steps"
    );
    let file = OutputFile::create(&args.bench.bench_csv, OutputKind::FrameTable)?;
    let mut game = launch.load(|_| {})?;
    game.simulation.finish_loading(&game.world);
    let first_world = game.level.source.name();
    let has_changed = checksum != Some(Recording::checksum_of(&game.world));
    let mut output = BatchTarget::open(args, args.bench_res, true)?;
    let mut frame_renderer = GameRenderer::new(output.parts().0, config, switches, &game.world)?;
    frame_renderer.warms_up_shaders = true;
    let mut floor = FloorTimer::new(output.parts().0);
    let mut draw = |output: &mut BatchTarget, game: &Game| {
        output.frame(&mut frame_renderer, game, FrameCamera::of_player(game, 1.0, config), config)
    };

    profiler::keep_all_frames(true);
    let mut views = Vec::new();
    let mut next_floor = 0;
    let mut untimed_frames = WARM_UP_FRAMES;
    for step in 1..=steps {
        // Loading the next level is no frame.
        let changes_level = game.simulation.destination().is_some();
        if changes_level || !step.is_multiple_of(every) {
            // It takes two steps to see what has come to rest, and to give that its own layer of shadows.
            if (step + 1).is_multiple_of(every) {
                draw(&mut output, &game)?;
            }
            game.step();
            // In play, shadow maps and light are one step old. Catching up on skipped steps must not be measured.
            untimed_frames = untimed_frames.max(1);
            if changes_level {
                untimed_frames = WARM_UP_FRAMES;
                game.simulation.finish_loading(&game.world);
            }
            continue;
        }
        if step >= next_floor {
            let (screen, canvas) = output.parts();
            floor.sample(screen, canvas);
            next_floor = step + STEPS_BETWEEN_FLOORS;
        }
        for _ in 0..std::mem::take(&mut untimed_frames) {
            draw(&mut output, &game)?;
        }
        allocations::begin_frame();
        game.step();
        draw(&mut output, &game)?;
        allocations::end_frame();
        let camera = FrameCamera::of_player(&game, 1.0, config).camera.pose();
        views.push(FrameView { step, world: game.level.source.name(), camera });
    }
    ensure!(!views.is_empty(), "no frame was timed, since the level changes in each step that was to be");

    let (screen, canvas) = output.parts();
    let recording = args.replay.as_deref().and_then(Path::file_name).unwrap_or_default();
    let metadata = [
        ("world", first_world),
        ("frames", views.len().to_string()),
        ("recording", recording.to_string_lossy().into_owned()),
        ("steps", steps.to_string()),
        ("world_changed", u8::from(has_changed).to_string()),
        ("deaths", game.simulation.totals().deaths.to_string()),
        ("every", every.to_string()),
        ("resolution", format!("{}x{}", canvas.size.x, canvas.size.y)),
        ("profile", if config.render_settings().is_period { "period" } else { "default" }.into()),
        ("disabled", switches.disabled()),
        ("renderer", screen.gpu().name()),
        ("floor_ms", format!("{:.4}", floor.median_ms())),
    ];
    let (mut table, summary) = profiler::with(|profiler| (profiler.frame_table(&metadata), profiler.summary()));
    table.views = views;
    file.finish(&table.to_csv())?;
    println!("{summary}\nwrote {}\n{}", args.bench.bench_csv.display(), game.position_line());
    Ok(())
}
