//! What every program answers, and how one finds another.

use std::{fs, path::Path, process::Command};

use ozone_tests::program;
use tempfile::TempDir;

use crate::{PROGRAMS, flags, help, printed, refusal, run};

#[test]
fn each_gives_its_name_and_the_changelogs_newest_version() {
    let version = env!("CARGO_PKG_VERSION");
    for name in PROGRAMS {
        assert_eq!(printed(run(Path::new("."), name, ["--version"])), format!("{name} {version}\n"));
    }
    let mut headings = include_str!("../../../CHANGELOG.md").lines().filter_map(|line| line.strip_prefix("## "));
    assert_eq!(headings.find(|heading| *heading != "Unreleased"), Some(version));
}

#[test]
fn completions_have_every_flag_and_write_nothing() {
    let folder = TempDir::new().unwrap();
    for name in PROGRAMS {
        let help = help(name);
        let listed = help.lines().filter(|line| line.trim_start().starts_with('-')).map(|line| flags(line)[0]);
        for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
            let script = printed(run(folder.path(), name, ["--completions", shell]));
            let missing = Vec::from_iter(listed.clone().filter(|flag| !script.contains(&flag[2..])));
            assert_eq!(missing, [""; 0], "{name} for {shell}");
        }
        assert!(refusal(run(folder.path(), name, ["--completions", "bsh"])).contains("bash"));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn bash_completes_flags_and_subcommands() {
    for (line, completed) in [
        ("ozone --new", "--new-mod"),
        ("ozone-editor --bench-v", "--bench-views"),
        ("worldcheck --format j", "json"),
        ("ozone-perf ma", "matrix"),
        ("ozone-perf matrix --abl", "--ablate"),
    ] {
        let name = line.split(' ').next().unwrap();
        let script = printed(run(Path::new("."), name, ["--completions", "bash"]));
        let ask = r#"COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); function=$(complete -p "$1" | grep -o -- '-F [^ ]*')
            ${function#-F } "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}""#;
        let output = Command::new("bash").args(["-c", &format!("{script}\n{ask}"), "-"]).args(line.split(' ')).output();
        assert_eq!(printed(output.unwrap()).trim(), completed, "{line}");
    }
}

#[test]
fn a_missing_argument_is_still_refused() {
    for name in ["worldcheck", "ozone-perf"] {
        assert!(refusal(run(Path::new("."), name, [""; 0])).contains("Usage:"));
    }
}

#[test]
fn the_game_is_found_beside_a_program_or_on_the_path() {
    let built = program("ozone-perf");
    let folder = TempDir::new_in(built.parent().unwrap()).unwrap();
    let alone = folder.path().join("ozone-perf");
    fs::hard_link(&built, &alone).unwrap();
    let matrix = |tool: &Path, path: &Path| {
        let arguments = "matrix Courtyard --frames 1 --warmup 0 --res 32x32 --period".split(' ');
        Command::new(tool).args(arguments).current_dir(folder.path()).env("PATH", path).output().unwrap()
    };
    for (tool, path) in [(&built, folder.path()), (&alone, built.parent().unwrap())] {
        assert!(printed(matrix(tool, path)).contains("\nCourtyard "));
    }
    assert!(refusal(matrix(&alone, folder.path())).contains("cannot find `ozone` beside this program or on PATH"));
}
