//! Saves that are loaded after their world, scripts or definitions have changed.

use std::{fs, path::Path};

use glam::DVec3;
use ozone_engine::{
    sim::{Activity, Buttons, Fit, Life, MoverPhase, Save, Simulation},
    world::{World, WorldSource},
};
use serde_json::Value;

use crate::{DUMMY, FLOOR, Game, back, entity, forward, site::Site, still};

/// Version 1 differs from 2 only in its tallies.
const VERSIONS: [u32; 2] = [2, 3];
const TARGET: (&str, &str) = ("PawnDefs/Target.cfg", "maxHealth=1\nspeed=0\naggroRange=0\nattackRange=0");
const GATE: &str = "add box 8 0 2 0.5 4 4 move=0,4,0 moveWait=0 key=Key name=gate\n";
const THINGS: &str = "pickup Coin 2 0 1\npickup Key 4 0 1\npickup Coin 0 9 1\npickup Medkit 4 9 1\nnpc Dummy -9 9 0\n";
/// A comment, a brush and an NPC.
const ADDITIONS: &str = "# An update\nadd box 25 12 1 1 2 1\nnpc Dummy 20 -9 0\n";

fn save_as(version: u32, game: &Game) -> Save {
    let mut tree = serde_json::to_value(Save::new("Home", &game.world, &game.play)).unwrap();
    if version < 3 {
        tree.as_object_mut().unwrap().retain(|key, _| ["world", "checksum", "state"].contains(&key.as_str()));
    }
    serde_json::from_value(tree).unwrap()
}

impl Game {
    /// Saves, replaces the world's whole text, and loads. Only the events of the load are kept.
    fn update_whole(&mut self, version: u32, text: &str) -> Fit {
        let save = save_as(version, self);
        self.load_into(&save, text)
    }

    fn update(&mut self, version: u32, text: &str) -> Fit {
        self.update_whole(version, &format!("{FLOOR}{text}\nplayerstart 0 0 0 90"))
    }

    fn load_into(&mut self, save: &Save, text: &str) -> Fit {
        self.world = self.site.open(text);
        let restored = save.restore(&self.world).unwrap();
        self.play = restored.simulation;
        self.events = restored.events;
        let again = save_as(3, self).restore(&self.world).unwrap();
        assert!(again.fit == Fit::Unchanged && again.simulation == self.play, "the next save is an ordinary one");
        restored.fit
    }

    /// Saves, rewrites or deletes files of the data root, and loads.
    fn redefine(&mut self, version: u32, files: &[(&str, Option<&str>)]) -> &mut Self {
        let save = save_as(version, self);
        for (path, text) in files {
            match text {
                Some(text) => _ = self.site.write(path, text),
                None => fs::remove_file(self.site.path(path)).unwrap(),
            }
        }
        let text = String::from_utf8(self.world.document().to_bytes()).unwrap();
        self.load_into(&save, &text);
        self
    }

    fn walk_to(&mut self, x: f64) -> &mut Self {
        self.until(forward(), |game| game.feet().x > x);
        self
    }

    fn motions(&self) -> Vec<MoverPhase> {
        self.play.movers().map(|mover| mover.motion).collect()
    }

    fn npc_places(&self) -> Vec<[i32; 2]> {
        self.play.npcs().map(|npc| npc.bounds.centre().truncate().round().as_ivec2().to_array()).collect()
    }
}

/// With a coin taken and the key spent.
fn past_the_gate() -> Game {
    let mut game = Game::with(&[DUMMY], &format!("{GATE}{THINGS}"));
    game.walk_to(12.0).wait(60);
    game
}

#[test]
fn what_matches_keeps_its_state_and_what_is_new_starts_fresh() {
    for version in VERSIONS {
        let mut game = past_the_gate();
        let before = game.play.clone();
        assert_eq!(game.update(version, &format!("{GATE}{THINGS}")), Fit::Unchanged);
        assert!(game.play == before && game.events.is_empty());

        let things = THINGS.replace("pickup Medkit 4 9 1\n", "").replace("Coin 2 0 1", "Coin 2.5 0 1");
        assert_eq!(game.update(version, &format!("{ADDITIONS}pickup Coin 2 -9 1\n{GATE}{things}")), Fit::Edited);
        assert_eq!(game.messages(), ["This level has changed since you saved"]);
        assert_eq!((game.play.player(), game.play.player_stats()), (before.player(), before.player_stats()));
        assert_eq!(Vec::from_iter(game.play.pickups().map(|pickup| pickup.centre.y)), [-9.0, 9.0]);
        assert_eq!((game.motions(), game.npc_places()), (vec![MoverPhase::Open], vec![[20, -9], [-9, 9]]));
        let tally = game.play.tally();
        assert_eq!([tally.npcs, tally.collected, tally.pickups], [2, 2, 4]);
    }
}

#[test]
fn the_dead_stay_dead_and_what_a_script_spawned_stays() {
    let ambush = entity("ambush", "trigger", "on_enter {\nspawn_pawn \"Dummy\" 20 0 9\n}");
    let text = "npc Dummy -9 9 0\nnpc Dummy -9 -9 0\nnpc Target 9 0 0\ntrigger ambush -1 -1 0 1 1 4 once\n";
    for version in VERSIONS {
        let mut game = Game::with(&[DUMMY, TARGET, ("ambush.ozls", &ambush)], text);
        game.give("pistol_01").wait(60).press(Buttons::FIRE).until(still(), |game| game.play.npcs().count() == 3);
        game.update(version, &format!("{}{ADDITIONS}", text.replace("npc Dummy -9 -9 0\n", "")));
        assert_eq!(game.wait(5).npc_places(), [[-9, 9], [20, -9], [20, 9]], "version {version}");
        assert!(game.play.npcs().all(|npc| npc.activity != Activity::Dead) && game.play.tally().kills == 1);
    }
}

#[test]
fn a_door_keeps_its_state_among_new_doors() {
    let other = "add box -20 0 2 0.5 4 4 move=0,4,0 moveWait=0\n";
    for version in VERSIONS {
        let mut game = past_the_gate();
        game.update(version, &format!("{other}{GATE}{other}{THINGS}"));
        assert_eq!(game.motions(), [MoverPhase::Closed, MoverPhase::Open, MoverPhase::Closed]);
        assert!(!game.wait(2).has("Key"));
    }
}

#[test]
fn a_new_door_does_not_wait_for_a_spent_key_or_a_fired_trigger() {
    let lever = "trigger lever 1 -1 0 2 1 4 once\ntrigger unused 1 9 0 2 11 4 once\n";
    let door = |keys: &str| format!("add box 20 0 2 0.5 4 4 move=0,4,0 moveWait=0 {keys}\n");
    for (keys, motion, has_key) in [
        ("key=Key", MoverPhase::Closed, true),
        ("moveOn=trigger name=lever", MoverPhase::Open, false),
        ("moveOn=trigger name=unused", MoverPhase::Closed, false),
    ] {
        for version in VERSIONS {
            let mut game = Game::with(&[DUMMY], &format!("{GATE}{THINGS}{lever}"));
            game.walk_to(12.0).wait(60).update(version, &format!("{GATE}{THINGS}{lever}{}", door(keys)));
            assert_eq!((game.wait(2).motions(), game.has("Key")), (vec![MoverPhase::Open, motion], has_key), "{keys}");
        }
    }
}

#[test]
fn a_fired_trigger_stays_fired_and_a_new_one_fires() {
    let files = ["old", "new"].map(|name| entity(name, "trigger", &format!("on_enter {{\nsay \"{name}\"\n}}")));
    let old = "trigger old 3 -1 0 4 1 4 once\n";
    for version in VERSIONS {
        let mut game = Game::with(&[("old.ozls", &files[0]), ("new.ozls", &files[1])], old);
        game.walk_to(8.0).update(version, &format!("trigger new 5 -1 0 6 1 4 once\n{old}"));
        game.until(back(), |game| game.feet().x < 0.0);
        assert_eq!(game.messages()[1..], ["new"]);
    }
}

#[test]
fn a_player_in_a_solid_or_over_nothing_is_put_somewhere_safe() {
    for version in VERSIONS {
        let here = past_the_gate().feet();
        for (edit, fit, feet) in [
            ("add box 14 0 4 1 8 4", Fit::Edited, here),
            ("add box 12 0 0.5 8 1 8", Fit::Moved, here + DVec3::Z),
            ("add box 12 0 10 7 20 20", Fit::Moved, DVec3::ZERO),
            ("add box 12 0 10 7 20 20 move=0,0,1 moveOn=trigger", Fit::Moved, DVec3::ZERO),
            ("sub box 12 0 0 6 4 6", Fit::Moved, DVec3::ZERO),
            ("sub box 12 0 0 6 4 6\nadd box 12 0 -0.5 6 1 6 move=0,0,1 moveOn=trigger", Fit::Edited, here),
        ] {
            let mut game = past_the_gate();
            assert_eq!(game.update(version, &format!("{GATE}{THINGS}{edit}")), fit, "{edit}");
            assert_eq!(game.messages()[0].contains("safe place"), fit == Fit::Moved);
            assert!(game.wait(90).feet().distance(feet) < 0.01, "{edit}: {}", game.feet());
            assert_eq!((game.play.life(), game.play.player_stats().coins), (Life::Alive, 1));
        }
    }
}

#[test]
fn a_jump_goes_on_unless_there_is_nowhere_left_to_land() {
    for (hole, fit) in [("sub box 12 0 0 4 4 4", Fit::Edited), ("sub box 16 0 0 29 4 40", Fit::Moved)] {
        let mut game = past_the_gate();
        game.press(Buttons::JUMP).wait(5);
        assert_eq!(game.update(3, &format!("{GATE}{THINGS}{hole}")), fit);
    }
}

#[test]
fn an_npc_is_not_left_inside_a_new_brush() {
    let mut game = past_the_gate();
    game.update(3, &format!("{GATE}{THINGS}add box -9 9 1 9 2 9"));
    assert!((game.npc().bounds.min.z - 2.0).abs() < 0.01);
}

#[test]
fn a_remade_level_restarts_with_what_the_player_carried() {
    let remade = format!("{FLOOR}playerstart -20 5 0 0\npickup Coin -9 -9 1\nnpc Dummy 9 9 0\npickup Armor -20 9 1");
    for version in VERSIONS {
        let mut game = past_the_gate();
        assert_eq!(game.give("smg_01").update_whole(version, &remade), Fit::Restarted);
        assert!(game.messages()[0].contains("restarts"));
        assert!(game.has("smg_01") && game.play.player_stats().coins == 1 && game.play.pickups().count() == 2);
        assert!(game.feet().distance(DVec3::new(-20.0, 5.0, 0.0)) < 0.01 && game.play.tally().steps == 0);
        let entered = game.play.clone();
        game.hold(forward(), 30);
        game.play.restart(&game.world);
        assert_eq!(game.play, entered);

        let mut bare = Game::new("pickup Coin 2 0 1");
        assert_eq!(bare.walk_to(5.0).update(version, ""), Fit::Edited, "to lose its only thing is no remake");
    }
}

#[test]
fn what_is_no_longer_defined_is_left_out() {
    let amulet = "entity \"amulet\" : armor { stats {\nequip_slot = jewelry1\nmax_health_bonus = 50\n} }";
    let air = entity("air", "skyzone", "on_enter {\nset_skybox \"sky.png\"\n}");
    let text = "pickup amulet 2 0 1\npickup amulet 2 9 1\npickup smg_01 3 0 1\nnpc Dummy 9 9 0\nnpc Target 9 -9 0\n\
        zone sky -40 -40 -9 40 40 40 name=air";
    for version in VERSIONS {
        let mut game = Game::with(&[DUMMY, TARGET, ("amulet.ozls", amulet), ("air.ozls", &air)], text);
        let feet = game.walk_to(5.0).feet();
        assert_eq!(game.play.player_stats().health.max, 150.0);
        game.redefine(version, &[("amulet.ozls", None), ("air.ozls", None), (DUMMY.0, None)]);
        assert_eq!(game.messages().last(), Some(&"No longer in the game: amulet"));
        assert_eq!((game.feet(), game.play.player_stats().health.max), (feet, 100.0));
        assert!(game.has("smg_01") && game.play.pickups().count() == 0 && game.wait(9).npc_places() == [[9, -9]]);
    }
}

#[test]
fn changed_numbers_take_effect() {
    let amulet = |bonus| {
        format!("entity \"amulet\" : armor {{ stats {{\nequip_slot = jewelry1\nmax_health_bonus = {bonus}\n}} }}")
    };
    let mut game = Game::with(&[DUMMY, ("amulet.ozls", &amulet(50))], "npc Dummy 9 9 0");
    game.give("amulet").redefine(3, &[("amulet.ozls", Some(&amulet(20))), (DUMMY.0, Some("maxHealth=30"))]);
    assert_eq!((game.play.player_stats().health.max, game.npc().health), (120.0, 30.0));
}

#[test]
fn objectives_follow_their_definitions() {
    let mission = |list| format!("entity \"job\" : mission {{ stats {{\nworld = Home\nobjectives = {list}\n}} }}");
    let collect = |name, item, count| {
        format!("entity \"{name}\" : objective {{ stats {{\ntype = collect\ntarget = {item}\ncount = {count}\n}} }}")
    };
    for version in VERSIONS {
        let (job, coins, aid) = (mission("coins,aid"), collect("coins", "Coin", 2), collect("aid", "Medkit", 1));
        let mut game = Game::with(&[DUMMY, ("job.ozls", &job), ("coins.ozls", &coins), ("aid.ozls", &aid)], THINGS);
        let (job, coins, keys) = (mission("coins,keys"), collect("coins", "Coin", 1), collect("keys", "Key", 2));
        game.walk_to(6.0).redefine(
            version,
            &[("job.ozls", Some(&job)), ("coins.ozls", Some(&coins)), ("keys.ozls", Some(&keys)), ("aid.ozls", None)],
        );
        let objectives = game.play.objectives().iter().map(|one| format!("{} {}/{}", one.id, one.progress, one.count));
        assert_eq!(Vec::from_iter(objectives), ["coins 1/1", "keys 1/2"]);
        assert_eq!(game.messages(), ["Objective complete: Collect Coin"]);
    }
}

#[test]
fn a_script_that_ran_away_runs_again_once_it_is_mended() {
    let endless = entity("clock", "trigger", "on_tick {\nagain:\ngoto again\n}");
    let mut game = Game::with(&[("clock.ozls", &endless)], "trigger clock 9 9 0 10 10 1");
    assert!(game.wait(1).messages()[0].contains("is stopped"));
    assert!(game.redefine(3, &[]).wait(1).messages().is_empty());
    let mended = entity("clock", "trigger", "on_tick {\nsay \"tick\"\n}");
    assert_eq!(game.redefine(3, &[("clock.ozls", Some(&mended))]).wait(1).messages(), ["tick"]);
}

/// Just after the portal into a second level, with a coin, a gun and a flag from the first.
fn in_the_second_level() -> Game {
    let flag = |name: &str| entity(name, "trigger", &format!("on_enter {{\nset_worldflag {name} 1\n}}"));
    let away = format!("{FLOOR}playerstart 0 9 0 0\npickup Coin 3 0 1\npickup Armor 4 0 1\ntrigger late 5 -2 0 6 2 4");
    let mut game = Game::with(
        &[("early.ozls", &flag("early")), ("Worlds/Away/late.ozls", &flag("late")), ("Worlds/Away/World.ozone", &away)],
        "pickup Coin 1 0 1\npickup smg_01 2 0 1\ntrigger early 2 -2 0 3 2 4\nportal Away 6 -2 0 7 2 4 -3 0 0 bidir",
    );
    game.until(forward(), |game| game.world.name() == "Away");
    game
}

fn world_flags(game: &Game) -> Value {
    serde_json::to_value(save_as(3, game)).unwrap()["state"]["scripting"]["world_flags"].take()
}

#[test]
fn restart_gives_exactly_the_state_in_which_the_level_was_entered() {
    for mut game in [in_the_second_level(), Game::with(&[DUMMY], THINGS)] {
        let entered = game.play.clone();
        game.walk_to(8.0);
        game.play.restart(&game.world);
        assert_eq!(game.play, entered);

        game.walk_to(8.0);
        game.play = save_as(3, &game).restore(&game.world).unwrap().simulation;
        game.play.restart(&game.world);
        assert_eq!(game.play, entered, "after a load");

        game.walk_to(8.0);
        game.play.carry_over(&game.world, game.play.mode());
        game.play.restart(&game.world);
        assert_eq!(game.play, entered, "after the world was reloaded");

        game.until(forward(), |game| game.play.life() == Life::GameOver);
        game.play.restart(&game.world);
        assert_eq!(game.play, entered, "after the last death");
    }
}

#[test]
fn restart_after_an_old_save_takes_back_this_levels_coins_and_flags_only() {
    let mut game = in_the_second_level();
    let entered = game.play.clone();
    game.play = save_as(2, &game).restore(&game.world).unwrap().simulation;
    game.walk_to(8.0);
    game.play.restart(&game.world);
    assert_eq!(game.play, entered, "an autosave is the entry itself");

    assert_eq!(game.walk_to(8.0).play.player_stats().coins, 2);
    assert_eq!(world_flags(&game), serde_json::json!({"early": 1, "late": 1}));
    game.play = save_as(2, &game).restore(&game.world).unwrap().simulation;
    game.play.restart(&game.world);
    assert_eq!(world_flags(&game), serde_json::json!({"early": 1}));
    assert!(game.play.player_stats().coins == 1 && game.has("smg_01") && !game.has("Armor"));
}

fn text_of(source: &WorldSource) -> String {
    String::from_utf8(source.read().unwrap().to_bytes()).unwrap()
}

/// The text under the name and with the art and scripts of `source`.
fn edited(source: &WorldSource, text: &str) -> World {
    let site = Site::new();
    let path = format!("Worlds/{}/World.ozone", source.name());
    WorldSource::File(site.write(&path, text).path(&path)).open().unwrap()
}

/// Loads it as it is, after each small edit, and into a remade level.
fn assert_outlives_edits(file: &Path, root: Option<&Path>) {
    let save = Save::read(file).unwrap();
    let source = WorldSource::remembered(&save.world, root).unwrap();
    let original = save.restore(&source.open().unwrap()).unwrap();
    let (before, text) = (&original.simulation, text_of(&source));
    assert_eq!(before.player_stats().coins, save.player_stats().coins);

    let pickups = text.lines().filter(|line| line.starts_with("pickup "));
    for lost in [pickups.clone().next().unwrap(), pickups.clone().next_back().unwrap()] {
        let door = "add box 0 0 -90 1 1 1 move=0,0,1\n";
        let text =
            format!("# An update\n{door}{}\nadd box 9 0 -90 4 1 4\nnpc Walker 9 0 -89\n", text.replacen(lost, "", 1));
        let restored = save.restore(&edited(&source, &text)).unwrap();
        let after = &restored.simulation;
        assert_eq!((after.player(), after.inventory()), (before.player(), before.inventory()), "{}", file.display());
        assert_eq!(after.npcs().count(), before.npcs().count() + 1);
        let doors = |game: &Simulation| {
            let own = game.movers().filter(|door| door.bounds.min.z > -89.0 || door.bounds.min.z < -91.0);
            Vec::from_iter(own.map(|door| (door.motion, door.is_locked)))
        };
        assert_eq!(doors(after), doors(before));
        assert!(restored.fit == Fit::Edited || original.fit != Fit::Unchanged);
    }

    let rules = text.lines().rfind(|line| line.starts_with("levelinfo ")).unwrap_or_default();
    let remade = save.restore(&edited(&source, &format!("{rules}\n{FLOOR}playerstart 3 3 0 0"))).unwrap();
    assert_eq!((remade.fit, remade.simulation.inventory()), (Fit::Restarted, before.inventory()));
}

#[test]
fn a_save_of_a_released_bundled_level_outlives_edits() {
    assert_outlives_edits(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game/furnace-0.2.0.save").as_ref(), None);
}

#[test]
fn the_saves_that_releases_wrote_outlive_edits() {
    let Ok(releases) = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/released")) else {
        return println!("skipped: there is no ../shared/released");
    };
    for release in releases.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        for save in fs::read_dir(release.join("saves")).unwrap() {
            assert_outlives_edits(&save.unwrap().path(), Some(&release.join("GameData")));
        }
    }
}

#[test]
fn each_instance_keeps_its_own_state_when_its_prefab_and_the_list_of_instances_change() {
    let cell = "prefab cell\nadd box 0 9 2 4 4 0.5 move=0,0,4 moveOn=trigger moveWait=0 name=bars\n\
                trigger - -1 -1 0 1 1 3 once target=bars\n";
    let instances = "instance cell 4 0 0\ninstance cell 20 0 0\n";
    let mut game = Game::new(&format!("{cell}end\n{instances}"));
    game.walk_to(7.0).until(still(), |game| game.motions()[0] == MoverPhase::Open);
    game.update(3, &format!("{cell}add box 0 12 1\nend\ninstance cell -20 0 0\n{instances}"));
    assert_eq!(game.motions(), [MoverPhase::Closed, MoverPhase::Open, MoverPhase::Closed]);
}
