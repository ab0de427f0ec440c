//! Converts a level to the format that the output's extension names.

mod world_folder;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Result, bail};
use clap::Parser;
use ozone_engine::{cli, world::WORLD_FILE};

const AFTER_HELP: &str = "\
Exit status: 0 when converted, 1 when not, 2 on wrong use.

Examples:
  ozone-convert e1m2.map GameData/Worlds/E1M2    Write a world folder, with its images
  ozone-convert e1m2.map e1m2.ozone              Write that file, with its images beside it";

/// Converts between OZONE worlds and other formats, by the files' extensions
#[derive(Parser)]
#[command(name = "ozone-convert", version, after_help = AFTER_HELP)]
struct ConvertArgs {
    /// A Quake .map file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .ozone file, or a folder for its World.ozone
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
        Some("ozone") => world_folder::write(input, output)?,
        None if !output.is_file() => world_folder::write(input, &output.join(WORLD_FILE))?,
        _ => bail!("cannot write {}: give a .ozone file or a folder", output.display()),
    };
    Ok(cli::ignoring_closed_pipe(writeln!(io::stdout(), "{report}"))?)
}
