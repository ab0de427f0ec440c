//! Runs the engine's audit on world files and prints what it finds.

mod batch;
mod json;
mod text;

use std::{io::Write, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use ozone_engine::{
    audit::{AuditOptions, Budgets},
    cli,
    problem::Severity,
};

/// A large world is many small allocations, on which the system's allocator spends a third of the run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As clap gives it for a bad flag.
const WRONG_USE: u8 = 2;

const AFTER_HELP: &str = "\
Exit status: 0 when clean or only warned, 1 on errors, 2 on wrong use.

Examples:
  worldcheck Courtyard --perf                    Audit a bundled world, with its cost
  worldcheck GameData/Worlds --deny-warnings     Check every world, as a build would";

/// Finds what is broken or slow in OZONE worlds, without starting the game
#[derive(Parser)]
#[command(name = "worldcheck", version, after_help = AFTER_HELP)]
struct WorldcheckArgs {
    /// A .ozone or Quake .map file, a folder to search for .ozone files, or the name of a bundled world
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the original's budget lines and the cost on this renderer
    #[arg(long)]
    perf: bool,
    /// Read the budgets for --perf from the [Budgets] section of an INI file
    #[arg(long, alias = "config", value_name = "INI")]
    budgets: Option<PathBuf>,
    /// Also check the paths in every other world, script and NPC file of the GameData folder
    #[arg(long)]
    asset_refs: bool,
    /// Report every place where the player can stand but not jump
    #[arg(long)]
    headroom_all: bool,
    /// Exit with 1 on warnings too, except the original's five budget warnings
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = OutputFormat::Text)]
    format: OutputFormat,
    /// Not needed: sizes are read from the models
    #[arg(long, value_name = "JSON")]
    glb_bounds: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum OutputFormat {
    Text,
    Json,
}

fn main() -> ExitCode {
    ozone_engine::logging::start(None);
    run(cli::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(WRONG_USE)
    })
}

fn run(args: WorldcheckArgs) -> anyhow::Result<ExitCode> {
    if args.glb_bounds.is_some() {
        eprintln!("note: --glb-bounds is not needed and is ignored; sizes are read from the models");
    }
    let budgets = args.budgets.as_deref().map(Budgets::load).transpose()?.unwrap_or_default();
    let perf = args.perf || args.budgets.is_some();
    let options =
        AuditOptions { perf, asset_refs: args.asset_refs, headroom_all: args.headroom_all, thorough: true, budgets };
    let checked = batch::check(&batch::worlds(&args.paths)?, &options);
    let output = match args.format {
        OutputFormat::Text => text::render(&checked),
        OutputFormat::Json => json::render(&checked)?,
    };
    // The stream drops colour unless it is a terminal.
    cli::ignoring_closed_pipe(writeln!(anstream::stdout(), "{output}"))?;

    let has = |severity| batch::count(&checked, severity) > 0;
    let has_failed = has(Severity::Error) || args.deny_warnings && has(Severity::Warning);
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
