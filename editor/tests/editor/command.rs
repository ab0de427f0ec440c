//! The command line.

use std::{fs, process::Command};

use tempfile::TempDir;

/// Returns whether it succeeded, and what it wrote to stderr.
fn run(folder: &TempDir, arguments: &str) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ozone-editor"));
    command.args(["--config", "editor.ini"]).args(arguments.split_whitespace()).current_dir(folder.path());
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    (output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn a_benchmark_draws_every_pane_in_every_frame_and_writes_only_its_table() {
    for (views, panes) in [(0, "1"), (2, "2"), (3, "4")] {
        let folder = TempDir::new().unwrap();
        let arguments =
            format!("Courtyard --headless --period --bench 3 --bench-warmup 1 --bench-views {views} --bench-csv t.csv");
        assert!(run(&folder, &arguments).0);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        let table = fs::read_to_string(folder.path().join("t.csv")).unwrap();
        let rows: Vec<Vec<&str>> =
            table.lines().filter(|l| !l.starts_with('#')).map(|l| l.split(',').collect()).collect();
        let column = rows[0].iter().position(|name| *name == "counter.ed.panesDrawn").unwrap();
        assert_eq!(Vec::from_iter(rows[1..].iter().map(|row| row[column])), [panes; 3]);
        assert!(rows[0].contains(&"scope.ed.ui") && table.contains(&format!("views={views}")));
    }
}

#[test]
fn the_same_arguments_give_the_same_shot() {
    let folder = TempDir::new().unwrap();
    let [first, second] = ["a.png", "b.png"].map(|file| {
        assert!(run(&folder, &format!("Courtyard --headless --bench-views 3 --shot {file}")).0);
        ozone_tests::read_image(&folder.path().join(file))
    });
    assert!(first == second && first.dimensions() == (1280, 720));
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("", "cannot open a window"),
        ("--headless", "needs --shot or --bench"),
        ("Cortyard --headless --shot a.png", "did you mean `Courtyard`?"),
        ("--bench-views 4", "0..=3"),
    ] {
        let (has_succeeded, stderr) = run(&TempDir::new().unwrap(), arguments);
        assert!(!has_succeeded && stderr.contains(cause) && !stderr.contains("panicked"), "{arguments}: {stderr}");
    }
}
