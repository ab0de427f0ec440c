//! Kills, bad disks, odd windows and long sessions.

use std::{fs, time::Duration};

use ozone_engine::{sim::Save, world::WorldSource};
use ozone_tests::{Disk, Running, quick_or_long};

use crate::{
    YARD,
    rig::{Game, launcher},
    stderr,
};

/// In one of two worlds, each of which leads to the other at once.
fn between_worlds(first: &str, second: &str) -> Game {
    let exit = |to| format!("entity \"away\" : trigger {{ actions {{ on_enter {{ change_world {to} }} }} }}");
    let [first, second] = [first, second].map(|text| format!("{text}\ntrigger away -99 -99 -99 99 99 99"));
    let files = [
        ("GameData/Worlds/Ping/World.ozone", &*first),
        ("GameData/Worlds/Ping/away.ozls", &exit("Pong")),
        ("GameData/Worlds/Pong/World.ozone", &second),
        ("GameData/Worlds/Pong/away.ozls", &exit("Ping")),
    ];
    Game::open(&files, &["--world", "Ping"])
}

fn keep_pressing(game: &Game, key: &str) -> Running {
    Running::start(game.desktop.command("xdotool").args(["key", "--repeat", "9999", "--repeat-delay", "30", key]))
}

#[test]
fn a_kill_during_a_save_or_an_autosave_leaves_whole_saves_that_the_next_start_loads() {
    let (mut game, mut random) = (between_worlds(YARD, YARD), fastrand::Rng::with_seed(1));
    let (folder, mut cut_short) = (game.desktop.path("saves"), 0);
    game.await_log("auto.sav", 1);
    for round in 0..quick_or_long(4, 200) {
        let (world, key, slot) = [("Ping", "Return", "auto.sav"), ("yard.ozone", "F5", "quick.sav")][round % 2];
        game.running = Running::start(&mut game.desktop.command("true"));
        fs::remove_file(game.desktop.path("ozone.log")).unwrap();
        game.running = Running::start(launcher(&game.desktop).args(["--world", world]));
        game.await_log("auto.sav", 1);
        if round > 1 {
            game.desktop.xdotool(&["key", "F8"]);
            game.await_log("loaded ", 2);
            if key == "Return" {
                game.command("/world Ping");
            }
        }
        let presses = keep_pressing(&game, key);
        game.await_log(slot, if key == "F5" { 1 } else { 2 });
        game.running.kill_while_writing(&folder, Duration::from_micros(random.u64(..1500)));
        drop(presses);
        game.desktop.xdotool(&["keyup", key]);

        let saves = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for file in saves.filter(|file| file.extension().is_some_and(|extension| extension == "sav")) {
            let save = Save::read(&file).unwrap();
            save.restore(&WorldSource::find(save.world.as_ref(), None).unwrap().open().unwrap()).unwrap();
        }
        assert!(folder.join(slot).exists() && !game.log().contains("error"), "{}", game.log());
        cut_short += usize::from(!game.log().trim_end().ends_with(".sav"));
    }
    println!("{cut_short} kills fell within an autosave; {} files are left", folder.read_dir().unwrap().count());
}

#[test]
fn a_full_or_read_only_disk_costs_no_save_and_is_refused_before_a_benchmark() {
    if !Disk::can_be_mounted() {
        return;
    }
    let mut game = Game::start(&["--no-autosave"]);
    let disk = Disk::mount(&game.desktop.path("saves"));
    game.desktop.xdotool(&["key", "F5"]);
    game.await_log("quick.sav", 1);
    let (saved, mut loads) = (game.read("saves/quick.sav"), 1);
    disk.fail_in_turn(|cause| {
        game.desktop.xdotool(&["key", "F5"]);
        game.await_log(&format!("quick.sav: {cause}"), 1);
        assert_eq!(game.read("saves/quick.sav"), saved);
        loads += 1;
        game.desktop.xdotool(&["key", "F8"]);
        game.await_log("loaded yard", loads);

        // This many frames would take hours.
        let bench =
            ["--config", "saves/bench.ini", "--headless", "--bench", "500000", "--bench-csv", "saves/frames.csv"];
        for program in ["ozone", "ozone-editor"].map(ozone_tests::program) {
            let output = game.desktop.command("timeout").arg("40").arg(program).args(bench).output().unwrap();
            assert!(stderr(&output).contains(&format!("cannot write saves/frames.csv: {cause}")), "{output:?}");
        }
    });
    game.quit();
}

#[test]
fn play_goes_on_when_its_world_and_its_saves_are_deleted() {
    let mut game = Game::start(&[]);
    game.await_log("auto.sav", 1);
    fs::remove_file(game.desktop.path("yard.ozone")).unwrap();
    fs::remove_dir_all(game.desktop.path("saves")).unwrap();
    game.act(&["keydown", "w", "sleep", "0.3", "keyup", "w"], |camera| camera[0] > 0.5);
    game.desktop.xdotool(&["key", "F5"]);
    game.await_log("quick.sav", 1);
    game.desktop.xdotool(&["key", "F8"]);
    // A save of the open level needs no file.
    game.await_log("loaded yard", 2);
    fs::write(game.desktop.path("yard.ozone"), YARD).unwrap();
    game.await_log("reloaded", 1);
    game.quit();
}

#[test]
fn damaged_settings_are_kept_and_a_window_of_no_size_or_a_lock_key_does_no_harm() {
    let damaged = "[AngelTech.Window\nwindow_width=0\n";
    let mut game = Game::open(&[("settings.ini", damaged)], &["--world", "yard.ozone", "--period"]);
    game.await_log("loaded yard", 1);
    assert!(game.log().contains("cannot read settings.ini: line 1"), "{}", game.log());
    game.desktop.xdotool(&["windowsize", &game.desktop.focus("Ozone - yard"), "1", "1", "key", "F5"]);
    game.await_log("quick.sav", 1);
    game.desktop.xdotool(&["key", "alt+F4"]);
    assert!(game.running.wait().success());
    assert_eq!(game.read("settings.ini.bak"), damaged);
    assert!(game.read("settings.ini").contains("window_width=320"));

    let settings = "[Settings]\nwindow_width=480\nwindow_height=300\nmove_forward=282\nmax_fps=30";
    fs::write(game.desktop.path("settings.ini"), settings).unwrap();
    game.running = Running::start(launcher(&game.desktop).args(["--world", "yard.ozone", "--period"]));
    game.desktop.focus("Ozone - yard");
    game.act(&["keydown", "Num_Lock", "sleep", "0.2", "keyup", "Num_Lock", "sleep", "0.2"], |camera| camera[0] > 0.5);
    game.desktop.xdotool(&["sleep", "0.2"]);
    assert_eq!(game.camera(), game.camera());
}

#[test]
fn changing_level_again_and_again_leaves_memory_and_graphics_flat() {
    let courtyard = String::from_utf8(WorldSource::default().read().unwrap().to_bytes()).unwrap();
    // With finer light, the size of its atlas would depend on how much had been computed when the level ended.
    let courtyard = courtyard.replace("\nlevelinfo ", "\n# ") + "\nlevelinfo texel=8";
    let game = between_worlds(&courtyard, &format!("{YARD}npc Walker 9 0 0\npickup smg_01 0 0 1"));
    game.await_log("auto.sav", 1);
    let _presses = keep_pressing(&game, "Return");
    let after = |changes: usize| {
        (1..=changes).for_each(|count| game.await_log("graphics: ", count + 1));
        let (log, footprint) = (game.log(), game.running.footprint());
        let census = log.lines().filter(|line| line.contains("graphics: ")).nth(changes).unwrap();
        println!("after {changes} changes, {footprint:?} and {census}");
        let figures = census.split([' ', ',']).flat_map(str::parse);
        (footprint, <[usize; 2]>::try_from(Vec::from_iter(figures)).unwrap())
    };
    // By then the warm-up, which takes a frame for each shader, is over.
    let ((early, [objects, bytes]), (late, graphics)) = (after(45), after(45 + quick_or_long(10, 100)));
    late.assert_like(early);
    // A shader is compiled when it is first needed, which depends on how the frames fall.
    assert!(graphics[0] <= objects + 4 && graphics[1] <= bytes + bytes / 50);
}
