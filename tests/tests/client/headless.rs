use std::{
    collections::HashMap,
    fs,
    process::{Command, Output},
};

use ozone_engine::{
    diagnostics::FrameTable,
    sim::{Save, Simulation},
    world::WorldSource,
};
use ozone_tests::{difference, program, read_image};
use tempfile::TempDir;

use crate::{YARD, camera_in, stderr, stdout};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("yard.ozone", YARD);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program("ozone"));
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.args(["--config", "settings.ini"]).args(arguments.split(' '));
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn shot(&self, arguments: &str) -> image::RgbImage {
        stdout(&self.run(&format!("--headless --shot shot.png --shot-res 320x180 {arguments}")));
        read_image(&self.0.path().join("shot.png"))
    }

    fn bench(&self, arguments: &str) -> (String, Vec<HashMap<String, f64>>) {
        stdout(&self.run(&format!("--headless --bench-res 160x90 --bench-csv out/frames.csv {arguments}")));
        let text = fs::read_to_string(self.0.path().join("out/frames.csv")).unwrap();
        let rows = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes()).into_deserialize();
        let rows = rows.map(Result::unwrap).collect();
        (text, rows)
    }

    /// Checks for a failure with one line of explanation, and returns the line.
    fn refusal(command: &mut Command) -> String {
        let output = command.output().unwrap();
        let message = stderr(&output);
        assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
        message
    }
}

#[test]
fn the_default_world_needs_no_files_and_its_shot_is_always_the_same() {
    let folder = Folder::new();
    let first = folder.shot("--shot-delay 30");
    assert_eq!(first, folder.shot("--shot-delay 30"));
    let colours: std::collections::HashSet<_> = first.pixels().collect();
    assert!(colours.len() > 1000);
    assert!(difference(&first, &folder.shot("--shot-delay 30 --shot-hud")) > 0.0);
    let exact = folder.shot("--shot-delay 30 --bench-disable lod");
    assert!(difference(&exact, &folder.shot("--shot-delay 30 --no-cull --bench-disable batching")) <= 0.001);
    assert!(!folder.0.path().join("settings.ini").exists());
}

#[test]
fn the_render_scale_does_not_touch_a_shot() {
    let folder = Folder::new();
    let full = folder.shot("--world yard.ozone");
    folder.write("settings.ini", "[AngelTech.Render]\nrender_scale=0.25\n");
    assert_eq!(folder.shot("--world yard.ozone"), full);
}

#[test]
fn it_draws_with_no_more_than_opengl_3_3() {
    let folder = Folder::new();
    let newest = folder.shot("--shot-hud");
    let mut command = folder.command("--headless --shot old.png --shot-res 320x180 --shot-hud");
    stdout(&command.env("MESA_GL_VERSION_OVERRIDE", "3.3").env("MESA_GLSL_VERSION_OVERRIDE", "330").output().unwrap());
    assert!(difference(&newest, &read_image(&folder.0.path().join("old.png"))) <= 0.001);
}

#[test]
fn several_cameras_give_numbered_shots() {
    let folder = Folder::new();
    let cameras = "--shot-cam -5,0,2,90 --shot-cam -5,0,2,270,-20";
    let output = folder.run(&format!("--world yard.ozone --headless --shot v.png --shot-res 64x36 {cameras}"));
    assert_eq!(stdout(&output), "v_1.png\nv_2.png\n");
    let [first, second] = ["v_1.png", "v_2.png"].map(|name| read_image(&folder.0.path().join(name)));
    assert!(difference(&first, &second) > 0.3);
}

#[test]
fn several_delays_give_the_shots_that_each_gives_alone() {
    let folder = Folder::new();
    folder.write("yard.ozone", &format!("levelinfo rules=ozone\n{YARD}"));
    folder.write("run.txt", "ozone-recording 2\nworld yard.ozone\nwalk 30,0,0,90,0,0\nwalk 30,0,0,90,0,8\nend\n");
    let alone = [30, 33].map(|steps| folder.shot(&format!("--replay run.txt --shot-delay {steps}")));
    folder.run("--replay run.txt --headless --shot v.png --shot-res 320x180 --shot-delay 30,33");
    let [at_rest, firing] = ["v_1.png", "v_2.png"].map(|name| read_image(&folder.0.path().join(name)));
    assert!(difference(&at_rest, &alone[0]) <= 0.001 && difference(&firing, &alone[1]) <= 0.001);
    assert!(difference(&at_rest, &firing) > 0.02);
}

#[test]
fn a_benchmark_has_a_row_for_every_frame_and_moves_its_camera() {
    let camera = "--bench-cam -80,0,2,90,0 --bench-move 0,0,0,0.6 --bench-phase render";
    let (text, rows) = Folder::new().bench(&format!("--world yard.ozone --bench 300 --bench-warmup 3 {camera}"));
    assert!(text.contains("# world=yard\n") && text.contains("# frames=300 warmup=3 phase=render\n"), "{text}");
    assert_eq!(rows.len(), 300);
    assert!(
        rows.iter()
            .all(|row| row["counter.sim.steps"] + row["counter.tex.stat"] + row["counter.uniform.lookup"] == 0.0)
    );
    assert_eq!([&rows[0], &rows[299]].map(|row| row["counter.brush.total"]), [3.0, 0.0]);
}

#[test]
fn a_steady_frame_of_the_running_game_allocates_nothing() {
    let folder = Folder::new();
    // A recording makes each frame one step, so that every run has the same frames.
    folder.write("still.rec", "ozone-recording 1\nworld Courtyard\nwalk 300,0,0,342,0,0\nend\n");
    let (_, rows) = folder.bench("--replay still.rec --bench 200 --bench-warmup 60");
    assert!(rows.iter().all(|row| row["counter.sim.steps"] == 1.0));

    // A frame that searches for a path or compiles a shader is not steady.
    let steady = rows.iter().filter(|row| row["counter.sim.paths"] + row["counter.uniform.lookup"] == 0.0);
    let steady: Vec<_> = steady.collect();
    assert!(steady.len() >= 170, "only {} frames are steady", steady.len());
    let allocating = steady.iter().filter(|row| row["counter.frame.allocations"] > 0.0);
    assert_eq!(Vec::from_iter(allocating.map(|row| row["frame"])), [0.0; 0], "these frames allocate");
}

#[test]
fn the_render_settings_that_no_menu_shows_take_effect() {
    let folder = Folder::new();
    folder.write("settings.ini", "[AngelTech.Render]\ndepth_first=1\nwhole_chunks=1\n");
    let (_, rows) = folder.bench("--world yard.ozone --bench 2 --bench-warmup 0 --bench-disable pawns,fx");
    assert!(rows[1]["counter.draw.prepass"] > 0.0 && rows[1]["counter.draw.ranges"] > 0.0);
}

#[test]
fn a_replay_with_no_shot_needs_no_opengl() {
    let folder = Folder::new();
    folder.write("run.txt", "ozone-recording 1\nworld yard.ozone\nwalk 120,0,1,90,0,0\nend\n");
    let mut command = folder.command("--headless --replay run.txt");
    let end = stdout(&command.env("MESA_GL_VERSION_OVERRIDE", "3.1").output().unwrap());
    assert!(end.starts_with("step 120 at ") && camera_in(&end)[0] > 10.0, "{end}");
}

#[test]
fn a_timed_replay_has_the_view_of_every_nth_step_through_an_exit() {
    let folder = Folder::new();
    let first = format!("{YARD}portal Second 6 -9 0 8 9 6 -20 2 0\n");
    for (name, text) in [("First", first.as_str()), ("Second", YARD)] {
        fs::create_dir_all(folder.0.path().join("GameData/Worlds").join(name)).unwrap();
        folder.write(&format!("GameData/Worlds/{name}/World.ozone"), text);
    }
    let record =
        |steps| folder.write("a.rec", &format!("ozone-recording 1\nworld First\nwalk {steps},0,1,90,0,0\nend"));
    record(100);
    let timed = "--headless --replay a.rec --bench-res 64x36 --bench-csv a.csv --period --bench-replay";
    stdout(&folder.run(&format!("{timed} 30")));
    let table = FrameTable::from_csv(&fs::read(folder.0.path().join("a.csv")).unwrap()).unwrap();
    let places = Vec::from_iter(table.views.iter().map(|view| (view.step, view.world.as_str())));
    assert_eq!(places, [(30, "First"), (60, "Second"), (90, "Second")]);
    assert_eq!(table.counter("sim.steps").unwrap().values, [1.0; 3]);
    assert!(table.get("floor_ms").unwrap().parse::<f64>().unwrap() > 0.0);

    // But for the bob, the camera is where a replay of that many steps ends.
    record(90);
    let [x, y, z, yaw, _] = camera_in(&stdout(&folder.run("--headless --replay a.rec")));
    let camera = table.views[2].camera;
    assert!(x < 0.0 && camera.eye.distance([x, y, z].into()) < 0.1 && camera.yaw == yaw, "{camera}");
    assert!(stderr(&folder.run(&format!("{timed} 91"))).contains("has 90 steps, too few"));

    let mut perf = Command::new(program("ozone-perf"));
    perf.current_dir(folder.0.path()).args("replay a.rec --every 30 --res 64x36 --period".split(' '));
    let report = stdout(&perf.output().unwrap());
    assert!(report.contains("profile=period") && report.contains(&table.views[0].camera.to_string()), "{report}");
}

#[test]
fn a_timed_replay_counts_deaths_under_rules_without_lives() {
    let folder = Folder::new();
    folder.write("ledge.ozone", "levelinfo rules=ozone\nadd box 0 0 -0.5 6 1 6\nplayerstart 0 0 0");
    folder.write("a.rec", "ozone-recording 2\nworld ledge.ozone\nwalk 500,0,1,90,0,0\nend");
    let timed = "--headless --replay a.rec --bench-res 64x36 --bench-csv a.csv --period --bench-replay 500";
    stdout(&folder.run(&format!("--world ledge.ozone {timed}")));
    let table = FrameTable::from_csv(&fs::read(folder.0.path().join("a.csv")).unwrap()).unwrap();
    assert_eq!(table.get("deaths").unwrap(), "1");
}

#[test]
fn a_save_is_loaded_from_the_command_line_and_says_what_an_edit_did_to_it() {
    let folder = Folder::new();
    let world = WorldSource::File(folder.0.path().join("yard.ozone")).open().unwrap();
    let simulation = Simulation::new(&world, Some("-9,3,2,45".parse().unwrap()));
    Save::new("yard.ozone", &world, &simulation).write(&folder.0.path().join("a.sav")).unwrap();
    let output = folder.run("--load a.sav --headless");
    assert_eq!([stdout(&output), stderr(&output)], ["step 0 at -9,3,2,45,0\n", ""]);
    assert_eq!(folder.shot("--load a.sav"), folder.shot("--world yard.ozone --start -9,3,2,45"));
    assert!(folder.bench("--load a.sav --bench 1 --bench-warmup 0").0.contains("view=-9,3,2,45,0"));

    folder.write("yard.ozone", &format!("{YARD}add box -9 3 10 9 20 9\n"));
    let output = folder.run("--load a.sav --headless");
    assert_eq!(stdout(&output), "step 0 at 0,0,2,90,0\n");
    assert!(stderr(&output).contains("you were moved to a safe place"), "{}", stderr(&output));
    assert!(!folder.0.path().join("saves").exists());
}

#[test]
fn what_stops_it_gives_one_clear_message() {
    let folder = Folder::new();
    folder.write("empty.ozone", "# nothing\n");
    folder.write("cut.txt", "ozone-recording 1\nworld yard.ozone\nwalk 1,0,0,0,0,0\n");
    for (arguments, expected) in [
        ("--world Cortyard", "there is no world `Cortyard`: did you mean `Courtyard`?"),
        ("--world empty.ozone --headless --shot s.png", "empty.ozone: it has no statement"),
        ("--world yard.ozone", "there is no display"),
        ("--load yard.ozone --headless", "yard.ozone:1: a save starts with"),
        ("--load none.sav", "none.sav: "),
        ("--replay cut.txt", "cut.txt:3: the recording is cut off"),
        ("--headless --bench --bench-csv yard.ozone/frames.csv", "yard.ozone/frames.csv"),
        ("--headless --shot yard.ozone/shot.png", "cannot write yard.ozone/shot.png"),
    ] {
        let message = Folder::refusal(&mut folder.command(arguments));
        assert!(message.contains(expected), "{message}");
    }
    let message = Folder::refusal(folder.command("--headless --shot s.png").env("MESA_GL_VERSION_OVERRIDE", "3.1"));
    assert!(message.contains("OpenGL 3.3 is needed"), "{message}");
    for misuse in ["--frobnicate", "--headless", "--shot s.png --shot-cam 1,2", "--bench-disable lihgts"] {
        assert_eq!(folder.run(misuse).status.code(), Some(2), "{misuse}");
    }
}

#[test]
fn a_strangers_recording_opens_only_a_world_and_no_file_sends_codes_to_the_terminal() {
    let folder = Folder::new();
    let replay = |world: &str, more: &str| {
        folder.write("a.rec", &format!("\u{feff}ozone-recording 1\rworld {world}\rwalk 1,0,0,0,0,0\rend"));
        folder.command(&format!("--headless --replay a.rec --shot a.png --shot-res 8x8{more}"))
    };
    folder.write("notes.txt", "secret\x1b[2J\nbox 0 0 0");
    let refusal = Folder::refusal(&mut replay("notes.txt", ""));
    assert!(refusal.contains("opens only a .ozone file") && !refusal.contains("secret"), "{refusal}");
    let asked_for = replay("notes.txt", " --world notes.txt").output().unwrap();
    assert!(asked_for.status.success() && stderr(&asked_for).contains("`secret\u{fffd}[2J` is not a statement"));
    stdout(&replay("C:\\Theirs\\GameData\\Worlds\\Courtyard\\World.ozone", "").output().unwrap());
}

#[test]
fn a_bad_line_is_reported_and_the_rest_is_drawn() {
    let folder = Folder::new();
    let clean = folder.shot("--world yard.ozone");
    folder.write("yard.ozone", &format!("{YARD}add box 1,5 0 0\n"));
    assert_eq!(folder.shot("--world yard.ozone"), clean);
    let message = stderr(&folder.run("--world yard.ozone --headless --shot s.png --shot-res 8x8"));
    assert!(message.starts_with("yard.ozone:7:9: error: "), "{message}");
}

#[test]
fn a_light_that_a_script_switches_looks_like_one_that_starts_so() {
    let folder = Folder::new();
    let shot = |is_on: u8, command: &str| {
        let lamp = format!("light point 5 0 2 255 0 0 4 20 flare=1 name=alarm on={is_on}");
        folder.write("yard.ozone", &format!("{YARD}{lamp}\ntrigger lever -9 -9 0 9 9 4\n"));
        folder.write("lever.ozls", &format!("entity lever : trigger {{ actions {{ on_enter {{ {command} }} }} }}"));
        folder.shot("--world yard.ozone --shot-delay 5")
    };
    let [dark, lit] = [0, 1].map(|is_on| shot(is_on, "stop"));
    assert!(difference(&dark, &lit) > 0.02);
    assert!(difference(&lit, &shot(0, "light_on alarm")) <= 0.001);
    assert!(difference(&dark, &shot(1, "light_off alarm")) <= 0.001);
}

#[test]
fn a_fight_is_drawn_and_each_part_of_it_can_be_switched_off() {
    let folder = Folder::new();
    let bare = folder.shot("--world yard.ozone");
    folder.write("yard.ozone", &format!("{YARD}pickup rifle_01 0 0 0.5 0\nnpc Brute 8 -2 0\n"));
    folder.write("run.txt", "ozone-recording 1\nworld yard.ozone\nwalk 40,0,0,90,0,0\nwalk 30,0,0,90,0,8\nend\n");
    let [all, without_fx] = ["", " --bench-disable fx"].map(|rest| folder.shot(&format!("--replay run.txt{rest}")));
    assert!(difference(&all, &without_fx) > 0.02);

    let armed = "--world yard.ozone --shot-delay 60";
    assert!(difference(&bare, &folder.shot(&format!("{armed} --bench-disable fx"))) > 0.001);
    assert!(difference(&bare, &folder.shot(&format!("{armed} --bench-disable pawns"))) > 0.02);
    assert!(difference(&bare, &folder.shot(&format!("{armed} --shot-hud --bench-disable pawns,fx,hud"))) <= 0.001);
    assert!(difference(&bare, &folder.shot(&format!("{armed} --shot-cam 0,0,2,90 --bench-disable pawns"))) <= 0.001);
}

#[test]
fn the_stats_file_has_one_fresh_line_and_the_period_flag_beats_the_settings() {
    let folder = Folder::new();
    let run = |flags: &str| folder.bench(&format!("--world yard.ozone --bench 3 --bench-warmup 1 {flags}")).1.remove(2);
    let post_passes = |flags| run(flags).get("counter.draw.post").copied().unwrap_or(0.0);
    assert_eq!(["--stats-file stats.txt", "--period"].map(post_passes), [1.0, 0.0]);
    folder.write("settings.ini", "[AngelTech.Render]\nperiod_profile=1");
    assert_eq!(["--cull", "--no-period"].map(post_passes), [0.0, 1.0]);

    let stats = fs::read_to_string(folder.0.path().join("stats.txt")).unwrap();
    let parts = ["FPS: ", "GPU wait: ", "Triangles: ", "Brushes: 3 / 3", "Position: 0.0,0.0,2.0\n"];
    assert!(stats.lines().count() == 1 && parts.iter().all(|part| stats.contains(part)), "{stats}");
}
