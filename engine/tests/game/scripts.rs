use glam::DVec3;
use ozone_engine::sim::{Activity, Buttons, Event, InventoryCommand};

use crate::{DUMMY, Game, back, entity, forward, holding};

/// After one step in a trigger with these hooks.
fn in_trigger(hooks: &str, text: &str) -> Game {
    let files = [DUMMY, ("t.ozls", &entity("t", "trigger", hooks)), ("Worlds/Away/World.ozone", crate::FLOOR)];
    let mut game = Game::with(&files, &format!("trigger t -1 -1 0 1 1 4\n{text}"));
    game.wait(1);
    game
}

/// Statements are separated by `;`.
fn run(body: &str, text: &str) -> Game {
    in_trigger(&format!("on_enter {{\n{}\n}}", body.replace(';', "\n")), text)
}

fn emitted(game: &Game) -> Vec<f64> {
    game.events
        .iter()
        .filter_map(|event| if let Event::Emitted { value, .. } = event { Some(*value) } else { None })
        .collect()
}

#[test]
fn statements_compute_as_the_language_says() {
    for (body, expected) in [
        ("var n = 7; $n = $n / 2", 3.0),
        ("var n = 7.0; $n /= 2", 3.5),
        ("var n = 7; $n /= 0", 7.0),
        ("$n = 7 / 0", 0.0),
        ("var n = 2000000000; $n *= 4", 2147483647.0),
        ("$n = $health + $nothing", 100.0),
        ("var health = 3; $n = $health", 3.0),
        ("wtflag 63 5; rtflag 63; $n = $result + $flag63", 10.0),
        ("toggle_flag 2; $n = $flag2; toggle_flag 2; $n += $flag2", 1.0),
        ("set_worldflag a 4; get_worldflag a; $n = $result", 4.0),
        ("grant_item \"rifle_01\"; $n = $ammo + $damage", 50.0),
        ("playerstat max_health += 50; heal 500; playerstat health /= 2; $n = $health", 75.0),
        ("playerstat mana -= 5; $n = $mana", 0.0),
        ("playerstat coins = 2000000; playerstat coins += 1; $n = $coins", 2_000_001.0),
        ("give_xp 240; $n = $level * 100; $n += $xp", 310.0),
        ("if (1 == 2 && 1 == 1 || 2 >= 2); $n = 1; else; $n = 2; endif", 1.0),
        ("again:; $n += 1; if ($n < 100) {; goto again; }", 100.0),
        ("goto inner; if (1 == 2) {; inner:; $n = 1; } else {; $n = 2; }; $n += 10", 11.0),
    ] {
        assert_eq!(
            emitted(&run(&format!("{body}; emit_event \"n\" $n; stop; emit_event \"n\" 0"), "")),
            [expected],
            "{body}"
        );
    }
}

#[test]
fn every_command_of_a_run_takes_effect() {
    let body = "msg \"a\"; say \"b\"; spawn_pawn \"Dummy\" 9 0 3; spawn_pawn \"Nobody\" 1 1 1; spawn_pawn \"Dummy\" 9 0 -3;\
        spawn_pickup \"Coin\" 5 1 2; spawn_pickup \"Key\" 5 1 4; play_sound \"x/one.wav\"; play_sound \"x/two.wav\"";
    let game = run(body, "");
    assert!(game.messages() == ["a", "b"] && game.has_heard("one") && game.has_heard("two"));
    assert_eq!(Vec::from_iter(game.play.npcs().map(|npc| npc.placement.origin.y)), [3.0, -3.0]);
    assert_eq!(
        Vec::from_iter(game.play.pickups().map(|pickup| pickup.centre)),
        [DVec3::new(5.0, 2.0, 1.0), DVec3::new(5.0, 4.0, 1.0)]
    );
}

#[test]
fn a_definition_with_no_tick_remembers_between_runs() {
    let mut game =
        in_trigger("on_enter {\n$visits += 1\ntoggle_flag 0\n$n = $visits + $flag0\nemit_event \"n\" $n\n}", "");
    assert_eq!(emitted(game.hold(forward(), 20).hold(back(), 20)), [2.0, 2.0]);
}

#[test]
fn scripts_move_the_player_and_hurt_npcs() {
    assert!(run("teleport 10 6 -4", "").play.player().eye().distance(DVec3::new(10.0, -4.0, 6.0)) < 1e-9);
    assert_eq!(run("change_world \"Away\"", "").world.name(), "Away");
    let game = run("apply_area_damage 5 40", "npc Dummy 3 0 0\nnpc Dummy 9 0 0");
    assert_eq!(Vec::from_iter(game.play.npcs().map(|npc| npc.health)), [960.0, 1000.0]);
    let game = run("alert_npcs 20", "npc Walker 15 0 0\nnpc Walker 25 0 0\nadd box 8 0 2 1 4 20");
    assert_eq!(Vec::from_iter(game.play.npcs().map(|npc| npc.activity == Activity::Chase)), [true, false]);
    assert_eq!(run("spawn_projectile 40 7 1 3 1", "npc Dummy 5 0 0").wait(30).npc().health, 979.0);
}

#[test]
fn a_script_drives_an_objective() {
    let files = [
        ("o.ozls", "entity \"find_it\" : objective { stats { count = 3 } }"),
        ("t.ozls", &entity("t", "trigger", "on_enter {\nobjective find_it = 2\nobjective find_it += 4\n}")),
    ];
    let mut game = Game::with(&files, "trigger t -1 -1 0 1 1 4");
    assert_eq!(game.wait(1).messages(), ["Objective complete: find it"]);
    assert_eq!(game.play.objectives()[0].progress, 3);
}

#[test]
fn a_runaway_script_is_stopped_and_named() {
    for (hook, cause) in [
        ("again:\n$n += 1\ngoto again", "statements at once"),
        ("again:\nspawn_pickup \"Coin\" 9 1 9\ngoto again", "limit for spawned pickups"),
        ("again:\nmsg \"\"\ngoto again", "events at once"),
    ] {
        let mut game = in_trigger(&format!("on_tick {{\n{hook}\n}}"), "");
        let mut messages = game.wait(5).messages();
        messages.retain(|text| !text.is_empty());
        assert!(
            matches!(messages[..], [text] if text.contains("t.ozls:") && text.contains("`t` is stopped") && text.contains(cause)),
            "{messages:?}"
        );
    }
    let echo = entity("Echo", "weapon", "on_equip {\nconsume\ngrant_item \"Echo\"\n}");
    let mut game = Game::with(&[("echo.ozls", &echo)], "pickup Echo 0 0 1");
    assert!(game.wait(1).messages().iter().any(|text| text.contains("`Echo` is stopped: hooks set each other off")));
}

#[test]
fn a_weapon_runs_its_hooks_and_may_set_its_own_delay() {
    let hooks = ["collect", "equip", "hit", "reload", "unequip"]
        .map(|verb| format!("on_{verb} {{ say \"{verb}\" }}\n"))
        .concat();
    let actions = format!("{hooks}on_weapon_fire {{\nsay \"fire\"\nset_cooldown 1\n}}");
    let gun = format!("entity \"Gun\" : weapon {{\nstats {{ magazine = 2 }}\nactions {{\n{actions}\n}}\n}}");
    let mut game = Game::with(&[DUMMY, ("gun.ozls", &gun)], "pickup Gun 0 0 1 0\nnpc Dummy 3 0 0");
    game.wait(1).hold(holding(Buttons::FIRE), 55).press(Buttons::RELOAD).order(InventoryCommand::Select(4));
    assert_eq!(game.messages(), ["Picked up Gun", "equip", "collect", "fire", "hit", "reload", "unequip"]);
}

#[test]
fn a_consumable_that_consumes_itself_does_only_what_its_script_says() {
    let brew = "entity \"Brew\" : consumable {\nstats { pickup_category = mana }\nactions {\non_use {\ndamage 1\nconsume\n}\n}\n}";
    let mut game = Game::with(&[("brew.ozls", brew)], "");
    game.give("Brew").give("Brew").press(Buttons::USE);
    assert!(
        game.health() == 99.0
            && game.play.player_stats().mana.value < 1.0
            && game.play.inventory().held().unwrap().count == 1
    );
}

#[test]
fn each_npc_has_its_own_variables_and_runs_its_hooks() {
    let hooks = "on_chase {\n$n += 1\nemit_event \"n\" $n\nplay_clip \"Roar\"\n}\non_death { say \"gone\" }";
    let bomb = entity("bomb", "trigger", "on_enter { apply_area_damage 50 500 }");
    let files = [("w.ozls", &*entity("Walker", "pawn", hooks)), ("b.ozls", &bomb)];
    let mut game = Game::with(&files, "npc Walker 0 5 0\nnpc Walker 0 -5 0\ntrigger bomb 2 -1 0 3 1 4");
    assert_eq!((emitted(game.wait(10)), game.npc().clip.name), (vec![1.0, 1.0], "Roar"));
    assert_eq!(game.hold(forward(), 20).messages(), ["gone", "gone"]);
}

#[test]
fn a_step_reads_no_file() {
    let hooks = entity("t", "trigger", "on_enter {\nplay_sound \"SOUNDS/bell.wav\"\nchange_world \"Away\"\n}");
    let files = [("Things/t.ozls", &*hooks), ("Things/Sounds/Bell.wav", ""), ("Worlds/Away/World.ozone", crate::FLOOR)];
    let mut game = Game::with(&files, "trigger t -1 -1 0 1 1 4");
    let root = game.world.assets().root().disk().unwrap();
    for folder in ["Things", "Worlds/Away"] {
        std::fs::remove_dir_all(root.join(folder)).unwrap();
    }
    let events = game.play.step(&game.world, &crate::still());
    assert_eq!(events[0], Event::Sound { path: "GameData/Things/Sounds/Bell.wav".into(), at: None });
    assert_eq!(game.play.destination(), Some("Away"));
}

#[test]
fn an_alarm_spreads_through_more_npcs_than_hooks_may_nest() {
    let files = [DUMMY, ("d.ozls", &entity("Dummy", "pawn", "on_chase {\nemit_event \"n\" 1\nalert_npcs 50\n}"))];
    let crowd = String::from_iter((0..20).map(|index| format!("npc Dummy {} 5 0\n", index * 2 - 20)));
    let mut game = Game::with(&files, &crowd);
    game.give("pistol_01").press(Buttons::FIRE);
    assert_eq!(emitted(&game).len(), 20);
    assert!(game.messages().iter().all(|text| !text.contains("is stopped")));
}
