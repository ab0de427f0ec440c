use std::fs;

use ozone_tests::wait_until;

use crate::{YARD, rig::Game};

#[test]
fn from_the_title_a_player_picks_a_world_and_takes_its_exit() {
    let first = format!("{YARD}portal Second 3 -9 0 5 9 6 -7 2 0\n");
    let game =
        Game::open(&[("GameData/Worlds/Alpha/World.ozone", &first), ("GameData/Worlds/Second/World.ozone", YARD)], &[]);
    game.desktop.focus("Ozone");
    game.await_title();
    game.navigate("Down Return Return");
    game.await_log("auto.sav", 1);
    game.desktop.focus("Ozone - Alpha");

    game.desktop.xdotool(&["keydown", "w"]);
    wait_until("the tally", || game.menu());
    game.desktop.xdotool(&["keyup", "w"]);
    game.navigate("Return");
    game.await_log("auto.sav", 2);
    assert_eq!(game.camera()[..3], [-7.0, 2.0, 2.0]);
    assert!(game.read("saves/auto.sav").contains("Second") && game.read("saves/earlier.sav").contains("Alpha"));
}

#[test]
fn a_key_is_rebound_at_once_and_a_click_shorter_than_a_frame_fires() {
    let mut game = Game::start(&["--record", "run.txt"]);
    // Pause, Settings, the keys, and then Forward.
    game.navigate("Escape Down Down Down Return Up Up Up Return");
    for key in ["Return", "i"] {
        let before = game.chosen_row();
        game.desktop.xdotool(&["key", key]);
        wait_until(key, || (game.chosen_row() != before).then_some(()));
    }
    game.navigate("Escape Escape Escape");
    assert!(game.read("settings.ini").contains("move_forward=73"));
    game.act(&["mousedown", "1", "mouseup", "1", "keydown", "i", "sleep", "0.3", "keyup", "i"], |camera| {
        camera[0] > 0.5
    });

    // Losing the focus pauses, and the key that was down is let go.
    game.desktop.xdotool(&["keydown", "s"]);
    let window = game.desktop.focus("Ozone - yard");
    game.desktop.xdotool(&["windowminimize", "--sync", &window, "keyup", "s"]);
    game.await_log("lost the focus", 1);
    game.desktop.xdotool(&["windowactivate", "--sync", &window]);
    wait_until("the pause menu", || game.menu());
    game.navigate("Escape");
    assert_eq!(game.camera(), game.camera());
    game.quit();
    assert!(game.read("run.txt").lines().any(|line| line.ends_with(",8")), "{}", game.read("run.txt"));
}

#[test]
fn a_quick_save_comes_back_and_a_damaged_one_is_refused() {
    let game = Game::start(&[]);
    game.await_log("auto.sav", 1);
    game.desktop.xdotool(&["key", "F5"]);
    game.await_log("quick.sav", 1);
    game.act(&["keydown", "w", "sleep", "0.3", "keyup", "w"], |camera| camera[0] > 0.5);
    game.desktop.xdotool(&["key", "F8"]);
    game.await_log("loaded yard", 2);
    assert_eq!(game.camera(), [0.0, 0.0, 2.0, 90.0, 0.0]);

    let damaged = game.read("saves/quick.sav").replace("100.0", "900.0");
    fs::write(game.desktop.path("saves/quick.sav"), &damaged).unwrap();
    game.toggle_console(true);
    game.desktop.xdotool(&["type", "--delay", "30", "lo\tq\t"]);
    game.desktop.xdotool(&["key", "Return"]);
    game.await_log("quick.sav:1: the save is damaged", 1);
    game.desktop.xdotool(&["key", "Up", "Return"]);
    game.await_log("> /load quick", 2);
    game.toggle_console(false);
    game.command("/save ../outside");
    game.await_log("there is no slot `../outside`", 1);
    assert_eq!(game.read("saves/quick.sav"), damaged);
}

#[test]
fn a_visit_to_another_world_and_a_restart_cost_no_save() {
    let first = format!("{YARD}portal Second 3 -9 0 5 9 6 -7 2 0\n");
    let files = [("GameData/Worlds/Alpha/World.ozone", &*first), ("GameData/Worlds/Second/World.ozone", YARD)];
    let game = Game::open(&files, &["--world", "Alpha", "--start", "4,0,2,90"]);
    game.desktop.focus("Ozone - Alpha");
    wait_until("the tally", || game.menu());
    game.navigate("Return");
    game.await_log("loaded Second", 1);
    game.desktop.xdotool(&["key", "F5"]);
    game.await_log("quick.sav", 1);
    let autosaves = || ["saves/auto.sav", "saves/earlier.sav"].map(|file| game.read(file));
    let before = autosaves();

    game.navigate("Escape Down Down Down Down Return Down Return");
    game.await_log("loaded Second", 2);
    assert_eq!(game.camera()[..3], [-7.0, 2.0, 2.0]);
    for visits in 1..=2 {
        game.command("/world yard.ozone");
        game.await_log("loaded yard", visits);
    }
    game.desktop.xdotool(&["key", "F5"]);
    game.await_log("quick.sav", 2);
    assert_eq!(autosaves(), before);

    // Load game, Kept saves, and the only one there.
    game.navigate("Escape Down Down Return Up Up Return Return");
    game.await_log("loaded Second", 3);
    game.desktop.xdotool(&["key", "F8"]);
    game.await_log("loaded Second", 4);
}

#[test]
fn new_game_plays_a_folders_own_campaign_to_its_ending_and_back_to_the_title() {
    let define = |name: &str, kind: &str, body: &str| format!("entity \"{name}\" : {kind} {{ {body} }}");
    let game = Game::open(
        &[
            ("GameData/game.ozls", &define("mine", "game", "stats { start_sector = only }")),
            ("GameData/sector.ozls", &define("only", "sector", "stats { missions = first }")),
            ("GameData/mission.ozls", &define("first", "mission", "stats { world = Alpha }")),
            ("GameData/end.ozls", &define("last", "trigger", "actions { on_enter {\nepilogue Done\nend_game\n} }")),
            ("GameData/Worlds/Alpha/World.ozone", &format!("{YARD}trigger last 2 -9 0 5 9 6")),
        ],
        &[],
    );
    game.desktop.focus("Ozone");
    game.await_title();
    game.navigate("Return Down Return");
    game.await_log("loaded Alpha", 1);
    game.await_log("auto.sav", 1);
    assert!(game.read("saves/auto.sav").contains(r#""difficulty":"hard""#));
    game.desktop.xdotool(&["keydown", "w"]);
    wait_until("the epilogue", || game.menu());
    game.desktop.xdotool(&["keyup", "w"]);
    game.navigate("Return Return");
    game.await_title();
    game.navigate("Return");
    game.await_log("loaded Alpha", 2);
}

#[test]
fn the_video_menu_resizes_the_window_and_fills_the_screen_at_once() {
    let game = Game::start(&[]);
    let window = game.desktop.focus("Ozone - yard");
    game.navigate("Escape Down Down Down Return Return");
    for (keys, size) in [("Right", "640x360"), ("Down Return", "640x400"), ("Return", "640x360")] {
        keys.split(' ').for_each(|key| _ = game.desktop.xdotool(&["key", key, "sleep", "0.2"]));
        wait_until(size, || game.desktop.xdotool(&["getwindowgeometry", &window]).ends_with(size).then_some(()));
    }
}
