use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};
use tempfile::TempDir;

const CLEAN: &str = "add box 0 0 -0.5 100 1 100\nplayerstart 0 0 0\n";

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn assert(&self, status: i32, phrases: &[&str]) -> &Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, Some(status), "{all}");
        phrases.iter().for_each(|phrase| assert!(all.contains(phrase), "no `{phrase}` in:\n{all}"));
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

fn worldcheck(folder: &Path, arguments: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_worldcheck"));
    let output = command.env_clear().current_dir(folder).args(arguments.split_whitespace()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code(), stdout, stderr }
}

/// Runs in a folder that holds `files`.
fn among(files: &[(&str, &str)], arguments: &str) -> Outcome {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    worldcheck(folder.path(), arguments)
}

/// Checks a clean world with `more` from line 3 on.
fn with_lines(more: &str, options: &str) -> Outcome {
    among(&[("w.ozone", &format!("{CLEAN}{more}"))], &format!("w.ozone {options}"))
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

#[test]
fn every_bundled_world_is_clean_and_within_the_default_budgets() {
    assert!(ozone_game_data::worlds().any(|name| name == ozone_game_data::DEFAULT_WORLD));
    for name in ozone_game_data::worlds() {
        // On disk, and as built into the program.
        for path in [format!("game_data/Worlds/{name}"), name.to_owned()] {
            worldcheck(&repository(), &format!("{path} --perf --deny-warnings --asset-refs")).assert(0, &[]);
        }
    }
}

#[test]
fn warnings_fail_only_when_denied() {
    with_lines("", "--deny-warnings").assert(0, &["parsed 2 primitives", "=== 0 error(s), 0 warning(s) ==="]);
    with_lines("playerstart 1 1 0", "").assert(0, &["0 error(s), 1 warning(s)"]);
    with_lines("playerstart 1 1 0", "--deny-warnings").assert(1, &[]);
    with_lines("bxo 0 0 0", "").assert(1, &["1 error(s)"]);
}

#[test]
fn wrong_use_exits_with_2() {
    among(&[], "").assert(2, &["Usage"]);
    with_lines("", "--fast").assert(2, &["--fast"]);
    among(&[], "gone.ozone").assert(2, &["there is no world `gone.ozone`"]);
    among(&[("empty/notes.txt", "")], "empty").assert(2, &["no .ozone file under empty"]);
}

#[test]
fn a_finding_reads_like_a_compilers_and_has_no_colour_in_a_pipe() {
    let expected = "\
error[unknown-statement]: `bxo` is not a statement
 --> w.ozone:3:5
  |
3 | add bxo 0 0 0
  |     ^^^
  |
  = help: did you mean `box`?
";
    with_lines("add bxo 0 0 0", "").assert(1, &[expected]);
}

#[test]
fn control_codes_in_a_world_do_not_reach_the_terminal() {
    let lines: String = (0..5).map(|n| format!("npc \u{7}\u{1b}[2Jé{n} 0 {n} 0\n")).collect();
    let outcome = with_lines(&lines, "");
    assert!(!outcome.assert(0, &["5 warning(s)"]).stdout.contains(['\u{7}', '\u{1b}']));
}

#[test]
fn repeats_are_grouped_in_text_and_listed_in_json() {
    let coins = "pickup Coin 5 5 1\n".repeat(5);
    let outcome = with_lines(&coins, "");
    outcome.assert(0, &["3 more like it, on lines 5-7", "4 warning(s)"]);
    assert_eq!(outcome.stdout.matches("warning[duplicate]").count(), 1);
    assert_eq!(with_lines(&coins, "--format json").json()["worlds"][0]["findings"].as_array().unwrap().len(), 4);
}

#[test]
fn json_has_the_findings_and_the_figures() {
    let report = with_lines("box 0 9 1 flgas=8", "--format json --perf --glb-bounds sizes.json").json();
    let finding = json!({
        "rule": "unknown-key", "severity": "warning", "file": "w.ozone", "line": 3, "column": 11, "text": "flgas",
        "message": "`box` has no key `flgas`", "hint": "did you mean `flags`?", "fix": "Write `flags`",
    });
    assert_eq!((&report["warnings"], &report["worlds"][0]["findings"]), (&json!(1), &json!([finding])));
    assert_eq!(report["worlds"][0]["perf"]["original"]["draw_calls"], 2);
    // The floor is cut once each way for its light: four quads above, four below, and two on each side.
    assert_eq!(report["worlds"][0]["perf"]["cost"]["triangles"], 2 * (4 + 4 + 4 * 2) + 12);
}

#[test]
fn glb_bounds_is_said_to_be_needless() {
    with_lines("", "--glb-bounds sizes.json").assert(0, &["--glb-bounds is not needed"]);
}

#[test]
fn a_folder_is_searched_and_an_unreadable_world_stops_no_other() {
    let files = [("w/A/World.ozone", "\0\0"), ("w/B/World.ozone", CLEAN), ("w/c.OZONE", CLEAN)];
    among(&files, "w w/B").assert(1, &["error[unreadable-world]", "NUL byte", "=== 3 worlds: 1 error(s), 0 warning"]);
}

#[test]
fn what_worlds_share_is_reported_once() {
    let world = format!("{CLEAN}box 0 9 1 tex=gone.png");
    let pawn = ("GameData/Pawn/PawnDefs/Ghoul.cfg", "model_path=gone.glb");
    let files = [("GameData/Worlds/A/World.ozone", world.as_str()), ("GameData/Worlds/B/World.ozone", &world), pawn];
    among(&files, "GameData --asset-refs").assert(0, &["=== 2 worlds: 0 error(s), 3 warning(s) ==="]);
}

fn with_budgets(ini: &str) -> Outcome {
    among(&[("w.ozone", CLEAN), ("b.ini", ini)], "w.ozone --perf --deny-warnings --budgets b.ini")
}

#[test]
fn only_our_own_budgets_can_fail_a_world() {
    with_budgets("[Budgets]\ndraw_calls = 0 ; none\n").assert(0, &["~1 (budget 0)", "WARNING perf: 1 estimated draw"]);
    with_budgets("[budgets]\nTriangles=11\n").assert(1, &["warning[triangle-budget]", "over the budget of 11"]);
}

#[test]
fn a_bad_budgets_file_is_refused_with_the_cause() {
    with_budgets("[Budgets]\ntriangels = 5\n").assert(2, &["b.ini", "did you mean `triangles`?"]);
    with_budgets("[Budgets]\nlights = many\n").assert(2, &["`lights` takes a whole number, not `many`"]);
    with_budgets("[Budgets]\nlights 5\n").assert(2, &["expected `key = value`"]);
    with_budgets("lights = 5\n").assert(2, &["[Budgets] section"]);
    with_lines("", "--budgets gone.ini").assert(2, &["gone.ini"]);
}

#[test]
fn the_originals_worlds_have_no_errors_and_their_known_figures() {
    let worlds = repository().join("../shared/upstream/GameData/Worlds");
    if !worlds.is_dir() {
        return println!("skipped: the original's worlds are not at {}", worlds.display());
    }
    worldcheck(&worlds, ".").assert(0, &[]);
    let lines = [
        "  brushes: 266 (fast 233, per-face 33, textured 266, flagged 33, material 0)\n",
        "  estimated draw calls: ~431 (budget 500)\n  lights: 19 (budget 24;",
        "  particle demand: 291 steady (budget 20000)\n",
        "45 more like it, on lines 378-422",
    ];
    worldcheck(&worlds, "Sektor_01_SilentPines --perf").assert(0, &lines);
}
