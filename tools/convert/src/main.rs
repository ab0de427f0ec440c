//! Converts a level to the format that the output's extension names.

mod world_folder;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use ozone_engine::{
    cli,
    export::ExportFormat,
    problem::Severity,
    world::{WORLD_FILE, WorldSource},
};

const AFTER_HELP: &str = "\
Exit status: 0 when converted, 1 when not, 2 on wrong use.

Examples:
  ozone-convert e1m2.map GameData/Worlds/E1M2    Write a world folder, with its images
  ozone-convert e1m2.map e1m2.ozone              Write that file, with its images beside it
  ozone-convert World.ozone level.map            Write a Quake map, with level.wad beside it
  ozone-convert Furnace furnace.glb              Write a scene for Blender or Godot";

/// Converts between OZONE worlds and other formats, by the files' extensions
#[derive(Parser)]
#[command(name = "ozone-convert", version, after_help = AFTER_HELP)]
struct ConvertArgs {
    /// A Quake .map file, a .ozone file, a world's folder, or a world's name
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .map or .glb file; for a Quake map also a .ozone file, or a folder for its World.ozone
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

fn main() -> ExitCode {
    ozone_engine::logging::start(None);
    run(&cli::parse()).map_or_else(
        |error| {
            eprintln!("error: {}", cli::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(ConvertArgs { input, output }: &ConvertArgs) -> Result<()> {
    let extension = output.extension().filter(|_| !output.is_dir()).map(|name| name.to_string_lossy().to_lowercase());
    let report = match extension.as_deref() {
        Some(_) if let Some(format) = ExportFormat::of_path(output) => export(input, output, format)?,
        Some("ozone") => world_folder::write(input, output)?,
        None if !output.is_file() => world_folder::write(input, &output.join(WORLD_FILE))?,
        _ => bail!("cannot write {}: give a .ozone, .map or .glb file, or a folder", output.display()),
    };
    Ok(cli::ignoring_closed_pipe(writeln!(io::stdout(), "{report}"))?)
}

/// A line that cannot be read is left out, as it is in the game.
fn export(input: &Path, output: &Path, format: ExportFormat) -> Result<String> {
    let world = WorldSource::find(input, None)?.open()?;
    let problems = world.problems();
    problems.iter().for_each(|problem| eprintln!("{}", cli::printable(&problem.to_string())));
    let is_unreadable = world.is_empty() && problems.iter().any(|problem| problem.fault.severity == Severity::Error);
    ensure!(!is_unreadable, "{}: no line of it can be read as part of a world", input.display());
    Ok(format.write(&world, output)?.to_string())
}
