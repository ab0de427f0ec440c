//! Drives the `ozone-perf` program.

use std::{fs, process::Command};

use tempfile::TempDir;

const SETUP: &str = "# Ozone build=1\n# world=Town\n# resolution=1280x720\n# camera=custom\n# view=1,2,3,90,0\n";

struct Folder(TempDir);

/// The exit status, and the output with every run of spaces cut to one.
struct Outcome {
    status: i32,
    text: String,
}

impl Outcome {
    #[track_caller]
    fn assert(&self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, status, "{}", self.text);
        for phrase in phrases {
            assert!(self.text.contains(phrase), "no `{phrase}` in:\n{}", self.text);
        }
    }
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, args: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ozone-perf"));
        let output = command.args(args.split(' ')).current_dir(&self.0).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let words: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
        Outcome { status: output.status.code().unwrap(), text: words.join(" ") }
    }
}

/// `world.draw` takes half of every frame.
fn table(metadata: &str, ms: impl IntoIterator<Item = f64>) -> String {
    let row = |(frame, ms): (u32, f64)| format!("{frame},{ms},0,1,{},20,0\n", ms / 2.0);
    let rows: String = (1..).zip(ms).map(row).collect();
    format!("{metadata}frame,ms,fps,scope.hud,scope.world.draw,counter.draw.calls,counter.tex.stat\n{rows}")
}

fn compare(baseline: &str, candidate: &str) -> Outcome {
    Folder::with(&[("a.csv", baseline), ("b.csv", candidate)]).run("compare a.csv b.csv")
}

#[test]
fn report_gives_percentiles_scopes_by_cost_and_counters() {
    let outcome = Folder::with(&[("a.csv", &table(SETUP, (0..=100).rev().map(f64::from)))]).run("report a.csv");
    outcome.assert(
        0,
        &[
            "world Town",
            "frames: 101, stutters: 0",
            "p50 50.00 ms (20.0 FPS), p95 95.00 ms, p99 99.00 ms, max 100.00 ms",
            "world.draw 25.000 47.500 50.000 50.0%\nhud 1.000",
            "draw.calls 20 20",
        ],
    );
    assert!(!outcome.text.contains("tex.stat"));
}

#[test]
fn report_lists_stutters_worst_first_with_the_scope_that_rose() {
    let ms = [10.0; 40].into_iter().chain([33.0, 40.0, 90.0]);
    let folder = Folder::with(&[("a.csv", &table(SETUP, ms))]);
    folder.run("report a.csv").assert(0, &["stutters: 2", "43 90.00 9.0x world.draw +40.0 ms\n42 40.00 4.0x"]);
    folder.run("report a.csv --top 1").assert(0, &["and 1 more"]);
}

#[test]
fn an_unusable_file_is_named_with_its_cause() {
    let whole = table("# Ozone build=1\n# frames=3 warmup=0\n", [1.0, 2.0, 3.0]);
    for (text, cause) in [
        ("", "a.csv: the file is empty"),
        ("# Ozone build=1\n", "a.csv: the file has no frames"),
        (&whole[..whole.len() - 8], "a.csv: line 6: the row is cut off"),
        (&whole.replace("frames=3", "frames=9"), "3 of the 9 frames"),
        ("name,price\nnail,3\n", "a.csv: line 1: this is not a frame table"),
        ("frame;ms\n1;2,5\n2;1.024\n", "line 3: `ms` is `1.024`"),
        ("frame,ms\n1,NaN\n", "line 2: `ms` is `NaN`"),
        ("# a\r\nframe,ms\r\n1,2\r\n\r\n2,\r\n", "line 5: `ms` is empty"),
        (&whole.repeat(2), "line 9: a second run"),
    ] {
        Folder::with(&[("a.csv", text)]).run("report a.csv").assert(2, &[cause]);
    }
    Folder::with(&[]).run("report gone.csv").assert(2, &["cannot read gone.csv"]);
}

#[test]
fn names_stay_text_in_the_page_and_on_the_terminal() {
    let text =
        table("# world=<script>alert(1)</script>%1B[2J\n", [5.0, 5.0, 99.0]).replace("world.draw", "<img src=x>");
    let folder = Folder::with(&[("a.csv", &text)]);
    let outcome = folder.run("report a.csv --html");
    outcome.assert(0, &["wrote a.html"]);
    assert!(!outcome.text.contains('\x1b'));
    let page = folder.read("a.html");
    assert!(page.contains("<h1>&lt;script&gt;alert(1)") && page.contains("&lt;img src=x&gt;"));
    assert!(["<script", "<img", "<link", "http", "url("].iter().all(|markup| !page.contains(markup)));
}

#[test]
fn the_plot_copes_with_one_frame_zero_times_and_a_long_run() {
    let long = (0..50_000).map(|frame| if frame == 777 { 500.0 } else { f64::from(4 + frame % 3) });
    for (text, marks) in [(table("", [7.0]), 0), (table("", [0.0; 3]), 0), (table("", long), 1)] {
        let folder = Folder::with(&[("a.csv", &text)]);
        folder.run("report a.csv --html out/page.html").assert(0, &[]);
        let page = folder.read("out/page.html");
        assert_eq!(page.matches("<circle").count(), marks);
        assert!(page.len() < 100_000 && !page.contains("NaN") && !page.contains("inf"));
    }
}

#[test]
fn the_page_never_replaces_its_own_table() {
    let text = table(SETUP, [1.0]);
    let folder = Folder::with(&[("a.csv", &text)]);
    folder.run("report a.csv --html ./a.csv").assert(2, &["a.csv: it is not an HTML page"]);
    assert_eq!(folder.read("a.csv"), text);
}

#[test]
fn compare_fails_only_when_p95_is_more_than_ten_percent_worse() {
    let baseline = table(SETUP, [3.0; 100]);
    compare(&baseline, &table(SETUP, [3.3; 100])).assert(0, &["OK", "world.draw 1.500 1.650 +10.0%"]);
    compare(&baseline, &table(SETUP, [3.31; 100])).assert(1, &["REGRESSION", "p95 3.000 3.310 +10.3%"]);
    let with_slow = |slow| table(SETUP, (0..100).map(|frame| if frame < slow { 9.0 } else { 2.0 }));
    compare(&baseline, &with_slow(5)).assert(0, &["p99 3.000 9.000"]);
    compare(&baseline, &with_slow(6)).assert(1, &["p50 3.000 2.000"]);
}

#[test]
fn compare_refuses_runs_that_show_different_things() {
    let baseline = table(SETUP, [3.0]);
    for (old, new, key) in [
        ("world=Town", "world=Hall", "world is `Town` in the baseline and `Hall`"),
        ("world=Town", "document=World.ozone", "world is"),
        ("1280x720", "1280x700", "resolution is"),
        ("custom", "playerstart", "camera is"),
        ("3,90", "3,91", "view is"),
    ] {
        compare(&baseline, &baseline.replace(old, new)).assert(2, &["cannot compare a.csv with b.csv", key]);
    }
    compare(&baseline, &baseline.replace("3,90,0", "3.0,90,-0")).assert(0, &["OK"]);
}

#[test]
fn runs_of_different_lengths_compare_only_if_the_camera_is_still() {
    let run = |step, frames| table(&format!("{SETUP}# frames={frames}\n# move={step}\n"), vec![3.0; frames]);
    compare(&run("0,0,0,0", 2), &run("0,0,0,0", 3)).assert(0, &["note: frames is `2`"]);
    compare(&run("1,0,0,0", 2), &run("1,0,0,0", 3)).assert(2, &["the camera moves"]);
}

#[test]
fn the_originals_table_compares_with_ours_by_column_name() {
    let rows: String = (361..=600).map(|frame| format!("{frame},8.0000,125.00,6.0000,1.0000,55\r\n")).collect();
    let original = "# Angels95 build=b7\r\n# world=Town\r\n# frames=600 warmup=60 phase=all\r\n# resolution=1280x720\r\n\
                    # camera=custom\r\nframe,ms,fps,scope.world.draw,scope.ozone.cull,counter.draw.calls\r\n";
    compare(&(original.to_owned() + &rows), &table(SETUP, [4.0])).assert(
        0,
        &["baseline does not record `view`", "world.draw 6.000 2.000", "hud 0.000 1.000 new", "draw.calls 55 20"],
    );
}

#[test]
fn matrix_names_a_missing_client_world_or_empty_folder() {
    let folder = Folder::with(&[("empty/notes.txt", "")]);
    folder.run("matrix --client ./nothing").assert(2, &["./nothing is not a program"]);
    folder.run("matrix gone.ozone").assert(2, &["gone.ozone does not exist"]);
    folder.run("matrix empty").assert(2, &["no .ozone file under empty"]);
}

#[cfg(unix)]
mod with_a_scripted_client {
    use super::*;

    fn folder() -> Folder {
        let worlds = ["w/Cave/World.ozone", "w/Broken/World.ozone", "w/arena.OZONE", "w/notes.txt"];
        let folder = Folder::with(&worlds.map(|name| (name, "")));
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake_client.sh");
        std::os::unix::fs::symlink(script, folder.0.path().join("client")).unwrap();
        folder
    }

    #[test]
    fn matrix_runs_every_bundled_world_with_the_given_options() {
        let folder = folder();
        folder
            .run("matrix --client ./client --frames 1 --warmup 2 --phase render --res 64x48 --period --disable sky,fx")
            .assert(0, &["First 10.00 10.00 10.00 100.0 0 7 900\nSecond 10.00"]);
        let calls = folder.read("calls");
        let call = calls.lines().last().unwrap();
        assert!(
            call.starts_with("--world Second --headless --config /") && call.contains("--bench 1 --bench-warmup 2")
        );
        assert!(call.ends_with("--bench-phase render --bench-res 64x48 --period --bench-disable fx,sky"), "{call}");
    }

    #[test]
    fn replay_gives_floors_and_names_each_slow_place_once() {
        let folder = folder();
        let table = "# floor_ms=2\n# deaths=1\n\
            frame,ms,view.step,view.world,view.x,view.y,view.z,view.yaw,view.pitch,counter.draw.triangles\n\
            1,10,5,Cave,50,0,2,0,0,100\n\
            2,38,10,Cave,-4,1,2,350,0,200\n\
            3,40,15,Cave,-5.5,1,2,10,-3,300\n\
            4,30,20,Cave,-5,1,2,180,0,400\n\
            5,20,25,Hall,-5,1,2,10,0,500\n";
        fs::write(folder.0.path().join("a.rec"), table).unwrap();
        let views = "camera\n\
            15 40.00 20.0 0.00 300 0 0 0 0 0 Cave -5.5,1,2,10,-3\n\
            20 30.00 15.0 0.00 400 0 0 0 0 0 Cave -5,1,2,180,0\n\
            25 20.00 10.0 0.00 500 0 0 0 0 0 Hall -5,1,2,10,0\n";
        let outcome = folder.run("replay a.rec --every 5 --top 3 --period --client ./client");
        outcome.assert(0, &["a.rec 5 2.00 30.00 15.0 40.00 20.0 40.00", views, "may have strayed: the player died"]);
        assert!(!outcome.text.contains("50,0,2") && folder.read("calls").ends_with("--bench-replay 5 --period\n"));
        folder.run("report a.rec").assert(0, &[views]);

        fs::write(folder.0.path().join("a.route"), "go 0 0").unwrap();
        folder.run("replay a.route").assert(2, &["tools/record-routes"]);
        folder.run("replay a.rec b.rec").assert(2, &["b.rec is not a file"]);
    }

    #[test]
    fn a_world_that_fails_does_not_stop_the_others() {
        let phrases = ["Broken failed\nCave 10.00", "\narena 10.00", "error: no floor", "1 of the runs failed"];
        folder().run("matrix w --client ./client").assert(2, &phrases);
    }

    #[test]
    fn a_client_that_hangs_is_stopped() {
        folder()
            .run("matrix Endless --client ./client --timeout 1")
            .assert(2, &["Endless failed", "stopped after 1 s"]);
    }

    #[test]
    fn ablation_lists_the_costliest_system_first() {
        let folder = folder();
        let outcome = folder.run("matrix --ablate w/Cave --client ./client");
        outcome.assert(0, &["nothing 10.00 0.00 0% 7 900\nprops 6.00 4.00 -40.0%", "cull 25.00 -15.00 +150.0%"]);
        fs::remove_file(folder.0.path().join("calls")).unwrap();
        folder.run("matrix --ablate=props,sky First --client ./client").assert(0, &["sky 10.00", "nothing, again"]);
        assert_eq!(folder.read("calls").lines().count(), 4);
    }
}
