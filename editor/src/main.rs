//! The `ozone-editor` command.
#![cfg_attr(not(test), windows_subsystem = "windows")]

use std::{
    io::Cursor,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Arc, OnceLock},
};

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};
use ozone_editor::{
    Editor, Request,
    options::Flag,
    ui::{Offscreen, STANDARD_SIZE, WindowJob, run_window},
    view::PaneLayout,
};
use ozone_engine::{
    cli, desktop,
    diagnostics::{Bench, BenchArgs, profiler},
    logging,
    output::{self, OutputKind},
    render::{Gpu, Headless},
    settings::user_folder,
    world::WorldSource,
};

const AFTER_HELP: &str = "\
In the editor, Ctrl+K finds any command, F1 lists the keys and Ctrl+P plays.

Examples:
  ozone-editor                                    Start a new world
  ozone-editor Courtyard                          Open a copy of a bundled one
  ozone-editor GameData/Worlds/Moor/World.ozone   Open a file";

/// A level editor for OZONE worlds, with one to four live panes
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct EditorArgs {
    /// A .ozone or Quake .map file, a world's folder or a world's name. Without it, a new world
    path: Option<PathBuf>,

    /// The settings file. The log, the autosaves and the earlier versions go beside it
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,

    /// Draw with the profile for slow machines
    #[arg(long)]
    period: bool,

    /// Draw with no display, for --shot and --bench
    #[arg(long)]
    headless: bool,

    /// Save a picture of the editor and exit
    #[arg(long, value_name = "PNG")]
    shot: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Benchmarks")]
    bench: BenchArgs,

    /// The layout of a benchmark or a shot: 0 is 1x1, 1 is 1x2, 2 is 2x1 and 3 is 2x2
    #[arg(long, value_name = "0..3", value_parser = value_parser!(u8).range(0..=3))]
    bench_views: Option<u8>,

    /// Hide the performance overlay
    #[arg(long)]
    bench_no_overlays: bool,
}

/// Meshing is many small allocations on all cores.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    desktop::start();
    match run(&cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error:#}");
            desktop::show_fatal_error(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(args: &EditorArgs) -> Result<()> {
    let config = args.config.clone().unwrap_or_else(|| user_folder().join("editor.ini"));
    let is_editing = args.bench.bench.is_none() && args.shot.is_none();
    OutputKind::Settings.check(&config).inspect_err(|_| logging::start(None))?;
    logging::start(is_editing.then(|| config.with_file_name("editor.log")).as_deref());
    ensure!(!is_editing || !args.headless, "--headless needs --shot or --bench");
    match (args.bench.bench, &args.shot) {
        (Some(_), _) => OutputKind::FrameTable.check(&args.bench.bench_csv)?,
        (None, Some(png)) => OutputKind::Png.check(png)?,
        (None, None) => {}
    }

    let window = Arc::new(OnceLock::<eframe::egui::Context>::new());
    let to_wake = window.clone();
    let wake = move || {
        if let Some(ctx) = to_wake.get() {
            ctx.request_repaint();
        }
    };
    let mut editor = Editor::new(&config, Arc::new(wake))?;
    if is_editing {
        editor.enable_persistence(config.parent().unwrap_or(Path::new("")));
    }
    if let Some(path) = &args.path {
        editor.open(WorldSource::find(path, None)?)?;
    }
    configure(&mut editor, args, is_editing);

    match (Bench::start(&args.bench)?, &args.shot) {
        (Some(bench), shot) => {
            if shot.is_some() {
                log::warn!("--shot is ignored in a benchmark");
            }
            benchmark(editor, bench, args.headless)
        }
        (None, Some(png)) => with_gpu(editor, args.headless, |gpu, editor| shoot(gpu, editor, png)).map(drop),
        (None, None) => run_window(editor, WindowJob::Edit, |ctx| _ = window.set(ctx.clone())).map(drop),
    }
}

fn configure(editor: &mut Editor, args: &EditorArgs, is_editing: bool) {
    let options = &mut editor.options;
    options.forces_period = args.period;
    options.set(Flag::Perf, options.on(Flag::Perf) && !args.bench_no_overlays && args.shot.is_none());
    if let Some(views) = args.bench_views {
        editor.panes.set_layout(PaneLayout::ALL[usize::from(views)]);
    }
    if !is_editing {
        for pane in editor.panes.all.iter_mut() {
            pane.is_popped_out = false;
        }
        editor.requests = vec![Request::ResetCameras];
    }
}

/// Does work that shows nothing, and returns the name of the GPU.
fn with_gpu(editor: Editor, is_headless: bool, work: impl FnOnce(&Gpu, Editor) -> Result<()>) -> Result<String> {
    if !is_headless || !Headless::EXISTS {
        return run_window(editor, WindowJob::WithGpu(Box::new(work)), |_| {});
    }
    let headless = Headless::new()?;
    work(headless.gpu(), editor)?;
    Ok(headless.gpu().name())
}

fn shoot(gpu: &Gpu, editor: Editor, png: &Path) -> Result<()> {
    editor.session.world().assets().check_not_in_use(png)?;
    let mut offscreen = Offscreen::new(gpu, editor)?;
    offscreen.settle()?;
    let mut bytes = Cursor::new(Vec::new());
    offscreen.picture().write_to(&mut bytes, image::ImageFormat::Png)?;
    Ok(output::write(png, OutputKind::Png, bytes.get_ref())?)
}

fn benchmark(mut editor: Editor, mut bench: Bench, is_headless: bool) -> Result<()> {
    editor.live_audit.wait(&mut editor.session);
    let mut metadata = vec![
        ("document", editor.session.world().file().display().to_string()),
        ("views", (editor.panes.layout as usize).to_string()),
        ("resolution", format!("{}x{}", STANDARD_SIZE[0], STANDARD_SIZE[1])),
        ("panes", if editor.options.on(Flag::FastPanes) { "fast" } else { "full" }.to_owned()),
        ("period", editor.options.is_period().to_string()),
    ];
    let gpu = if is_headless {
        with_gpu(editor, true, |gpu, editor| {
            let mut offscreen = Offscreen::new(gpu, editor)?;
            offscreen.settle()?;
            offscreen.interface.is_benchmark = true;
            profiler::reset();
            loop {
                offscreen.frame(Vec::new())?;
                if bench.frame_done() {
                    break Ok(());
                }
            }
        })?
    } else {
        run_window(editor, WindowJob::Benchmark(&mut bench), |_| {})?
    };
    metadata.push(("gpu", gpu));
    println!("{}", bench.finish(None, &metadata)?);
    Ok(())
}
