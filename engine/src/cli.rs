//! What the programs' command lines have in common.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process,
};

use clap::{Arg, Command, Parser, value_parser};
use clap_complete::Shell;

use crate::desktop;

const COMPLETIONS: &str = "completions";
const GAME: &str = "ozone";

/// Reads the command line, and answers `--completions` as clap answers `--help`: by printing and exiting.
pub fn parse<Args: Parser>() -> Args {
    let completions = Arg::new(COMPLETIONS)
        .long(COMPLETIONS)
        .value_name("SHELL")
        .value_parser(value_parser!(Shell))
        .exclusive(true)
        .help_heading(None)
        .help("Print a completion script for a shell");
    // A missing subcommand is still refused below.
    let mut command = Args::command().subcommand_required(false).args_conflicts_with_subcommands(true).arg(completions);
    let matches = command.try_get_matches_from_mut(env::args_os()).unwrap_or_else(|error| exit_with(&error));
    if let Some(shell) = matches.get_one::<Shell>(COMPLETIONS) {
        let printed = ignoring_closed_pipe(io::stdout().write_all(completion_script(*shell, &mut command).as_bytes()));
        printed.unwrap_or_else(|error| clap::Error::from(error).exit());
        process::exit(0);
    }
    Args::from_arg_matches(&matches).unwrap_or_else(|error| exit_with(&error.format(&mut command)))
}

fn exit_with(error: &clap::Error) -> ! {
    if error.use_stderr() {
        desktop::show_fatal_error(&error.to_string());
    }
    error.exit()
}

fn completion_script(shell: Shell, command: &mut Command) -> String {
    let name = command.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, command, &name, &mut script);
    // For bash, clap_complete 4.6 spells a hyphen in the program's name in two ways, and so loses its subcommands.
    String::from_utf8_lossy(&script).replace(&name.replace('-', "__subcmd__"), &name.replace('-', "__"))
}

/// `| head` has seen enough, and the exit status must still be the program's verdict.
pub fn ignoring_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Keeps text from a file from moving the cursor or forging a line of output.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// As in `door x3, lamp`.
pub fn counted_list<'a>(counts: impl IntoIterator<Item = (&'a String, &'a usize)>) -> String {
    let counted = |(subject, count): (&String, &usize)| match count {
        1 => printable(subject),
        _ => format!("{} x{count}", printable(subject)),
    };
    Vec::from_iter(counts.into_iter().map(counted)).join(", ")
}

#[derive(Debug, thiserror::Error)]
#[error("cannot find `{GAME}` beside this program or on PATH; install or build the package ozone-client")]
pub struct NoGame;

/// The one beside this program comes before the one on `PATH`, since it is from the same build.
pub fn find_game() -> Result<PathBuf, NoGame> {
    let beside = env::current_exe().map(|program| program.with_file_name(GAME));
    beside.into_iter().chain([GAME.into()]).find_map(|place| which::which(place).ok()).ok_or(NoGame)
}
