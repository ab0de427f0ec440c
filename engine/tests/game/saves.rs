use std::{fs, path::Path};

use glam::Vec2;
use ozone_engine::sim::{Buttons, Input, InventoryCommand, Recording, Save, Simulation, Slot};

use crate::{Game, entity, inputs::pick};

const FIXTURES: [&str; 3] = [
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game/version-1.save"),
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game/version-2.save"),
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game/version-3.save"),
];

/// With something of every kind that a save holds.
fn arena() -> Game {
    let hooks = "on_enter {\nvar heat = 0.1\nwtflag 1 1\nset_fog 1 0 0 0.1\nset_worldflag seen 1\nobjective hunt += 0\n}\n\
        on_tick {\n$heat *= 1.001\n$n += 1\nif ($n == 200) {\nspawn_pawn \"Skaarj\" -20 0 9\n}\nheal 0.5\n}";
    let files = [
        ("air.ozls", &*entity("air", "skyzone", hooks)),
        ("hunt.ozls", "entity \"hunt\" : objective { stats {\ntype = kill\ncount = 9\n} }"),
    ];
    let text = "add box 0 15 3 60 6 1\nadd box 0 -15 3 60 6 1\nadd box 30 0 3 1 6 30\nadd box -30 0 3 1 6 30\n\
        add box 9 0 2 1 4 12\nadd box 3 3 0.25 3 0.5 3 move=0,0,3 moveSpeed=0.5 name=lift\n\
        add box -5 0 2 0.5 4 4 move=0,4,0 key=Key\ntrigger lift -1 -1 0 1 1 4 once\nzone sky -40 -40 -9 40 40 40 name=air\n\
        pickup smg_01 0 0 1 3\npickup Medkit 0 0 1\npickup Armor 0 0 1\npickup Key 0 4 1\npickup shotgun_01 0 0 1\n\
        npc Walker 14 0 0\nnpc Gunner -16 4 0\nnpc Floater 4 9 1\nnpc Brute 25 9 0\nPathNode a 25 -9 0\nPathNode b -25 9 0";
    Game::with(&files, text)
}

/// A player who presses anything.
fn inputs(steps: usize) -> Vec<Input> {
    let mut random = fastrand::Rng::with_seed(3);
    let orders = [
        None,
        None,
        None,
        Some(InventoryCommand::Next),
        Some(InventoryCommand::Swap(Slot::Hotbar(1), Slot::Backpack(2))),
    ];
    let mut next = || Input {
        walk: Vec2::new(random.f32() - 0.5, random.f32() - 0.3),
        look: Vec2::new(random.f32() * 360.0, random.f32() * -10.0),
        buttons: Buttons::from_bits_truncate(random.u32(..)) - Buttons::DROP,
        command: pick(&mut random, &orders),
        ..Input::default()
    };
    (0..steps / 20).flat_map(|_| [next(); 20]).collect()
}

fn played(steps: usize) -> Game {
    let mut game = arena();
    inputs(steps).into_iter().for_each(|input| _ = game.hold(input, 1));
    game
}

fn saved(game: &Game) -> std::path::PathBuf {
    let file = game.site.path("../saves/quick.save");
    Save::new("Home", &game.world, &game.play).write(&file).unwrap();
    file
}

fn load(game: &Game, file: &Path) -> Result<Simulation, String> {
    Save::read(file).and_then(|save| Ok(save.restore(&game.world)?.simulation)).map_err(|error| error.to_string())
}

#[test]
fn saving_loading_and_going_on_is_the_same_as_never_stopping() {
    let (mut unbroken, mut resumed) = (arena(), arena());
    for (step, input) in inputs(1200).into_iter().enumerate() {
        if step % 233 == 0 {
            resumed.play = load(&resumed, &saved(&resumed)).unwrap();
        }
        assert_eq!(resumed.hold(input, 1).play, unbroken.hold(input, 1).play, "at step {step}");
    }
    assert_eq!(resumed.events, unbroken.events);
    assert!(unbroken.play.tally().hits > 0 && unbroken.play.tally().npcs == 5 && unbroken.has_heard("hurt"));
}

/// `OZONE_NEW_FIXTURE=1` writes the newest from the oldest, which only a new version of the format should need.
#[test]
fn a_save_of_each_version_loads_as_the_same_game_and_plays_on() {
    let [.., newest] = FIXTURES;
    for fixture in FIXTURES {
        let mut game = arena();
        game.play = load(&game, fixture.as_ref()).unwrap();
        if std::env::var_os("OZONE_NEW_FIXTURE").is_some() {
            fs::copy(saved(&game), newest).unwrap();
        }
        assert_eq!((game.play.steps(), game.play.tally().npcs, game.play.defense()), (300, 5, 50.0));
        assert_eq!(fs::read_to_string(saved(&game)).unwrap(), fs::read_to_string(newest).unwrap().replace('\r', ""));
        assert_eq!(game.wait(60).play.steps(), 360);
    }
}

#[test]
fn a_damaged_save_is_refused_with_the_reason_and_left_as_it_is() {
    let game = played(100);
    let file = saved(&game);
    let text = fs::read_to_string(&file).unwrap();
    let resealed = |pointer: &str, value: serde_json::Value| {
        let mut tree: serde_json::Value = serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
        *tree["state"].pointer_mut(pointer).expect(pointer) = value;
        format!("ozone-save 1 {:08x}\n{tree}", crc32fast::hash(tree.to_string().as_bytes()))
    };
    for (damaged, cause) in [
        (String::new(), "quick.save:1: a save starts with"),
        (text[..text.len() / 2].to_owned(), "cut off"),
        (text.replace("Walker", "Talker"), "checksum"),
        (text.replacen(" 3 ", " 4 ", 1), "version 4"),
        (resealed("/steps", "soon".into()), "quick.save:2: invalid type"),
        (resealed("/npcs/0/node", 2.into()), "path node 2, of 2"),
        (resealed("/npcs/0/id", 1.into()), "ids do not rise"),
        (resealed("/npcs/0/feet/0", 1e300.into()), "`feet`"),
        (resealed("/npcs/0/health", 1e300.into()), "out of range"),
        (resealed("/movers", serde_json::json!([])), "0 doors and moving brushes"),
        (resealed("/zones/0", 1.into()), "zone 1, of 1"),
        (resealed("/inventory/selected", 8.into()), "hotbar slot 8"),
        (resealed("/inventory/equipment/0/count", 0.into()), "count of `Armor`"),
        (resealed("/hero/health/value", (-1).into()), "a pool is -1"),
        (resealed("/player/body/rotation/0", 5.into()), "body"),
    ] {
        fs::write(&file, &damaged).unwrap();
        let error = load(&game, &file).unwrap_err();
        assert!(error.contains(cause), "`{error}` does not say `{cause}`");
        assert_eq!(fs::read_to_string(&file).unwrap(), damaged);
    }
}

#[test]
fn a_save_of_each_version_outlives_an_edit() {
    for fixture in FIXTURES {
        let mut game = arena();
        let before = load(&game, fixture.as_ref()).unwrap();
        let text = String::from_utf8(game.world.document().to_bytes()).unwrap().replace("pickup Medkit 0 0 1\n", "");
        game.world = game.site.open(&format!("# An update\nnpc Walker 20 -9 0\n{text}\nadd box -25 -9 1 1 2 1"));
        game.play = load(&game, fixture.as_ref()).unwrap();
        assert_eq!((game.play.player(), game.play.inventory()), (before.player(), before.inventory()));
        assert_eq!(game.play.npcs().count(), before.npcs().count() + 1);
        assert_eq!(game.wait(60).play.steps(), 360);
    }
}

#[test]
fn a_recording_holds_every_button_and_order() {
    let (mut recording, inputs) = (Recording::default(), inputs(400));
    inputs.iter().for_each(|input| recording.push(*input));
    let text = recording.to_text();
    assert_eq!(Vec::from_iter(Recording::from_text(&text).unwrap().into_inputs()), inputs);
    assert!(Recording::from_text(&text.replace("backpack:2", "backpack:20")).unwrap_err().cause.contains("not a slot"));
}
