//! The programs as a new user meets them: their command lines, a new game folder, and the manual.

mod commands;
mod manual;
#[path = "../../../engine/tests/quake/maps.rs"]
mod maps;
mod modding;
mod outputs;
mod pages;
mod quake;

use std::{
    ffi::OsStr,
    path::Path,
    process::{Command, Output},
};

use ozone_tests::program;

const PROGRAMS: [&str; 5] = ["ozone", "ozone-editor", "worldcheck", "ozone-perf", "ozone-convert"];

/// With no display, and with `folder` as the user's home too.
fn run(folder: &Path, name: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Output {
    let mut command = Command::new(program(name));
    command.args(arguments).current_dir(folder).env("HOME", folder);
    for inherited in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME"] {
        command.env_remove(inherited);
    }
    command.output().unwrap()
}

#[track_caller]
fn printed(output: Output) -> String {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{stdout}{stderr}");
    stdout
}

#[track_caller]
fn refusal(output: Output) -> String {
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// Its `--help`, and that of each subcommand.
fn help(name: &str) -> String {
    let subcommands: &[&str] = if name == "ozone-perf" { &["report", "compare", "matrix", "replay"] } else { &[] };
    let of = |words: &[&str]| printed(run(Path::new("."), name, words));
    subcommands.iter().map(|subcommand| of(&[subcommand, "--help"])).chain([of(&["--help"])]).collect()
}

/// The long flags in a text.
fn flags(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))).collect()
}
