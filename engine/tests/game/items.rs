use ozone_engine::sim::{Buttons, Event, InventoryCommand, Magazine, SOUNDS, Slot, UsePrompt};

use crate::{DUMMY, Game, back, entity, forward};

fn wounded(text: &str) -> Game {
    let trap = entity("trap", "trigger", "on_enter { damage 80 }");
    let mut game = Game::with(&[("trap.ozls", &trap)], &format!("trigger trap -1 -1 0 1 1 4 once\n{text}"));
    game.wait(1);
    game
}

#[test]
fn every_stock_model_and_sound_is_bundled() {
    let game = Game::new("");
    let (assets, definitions) = (game.world.assets(), game.play.definitions());
    let looks = definitions.items().map(|item| &item.model).chain(definitions.pawns().map(|pawn| &pawn.model));
    assert_eq!(looks.inspect(|look| assert!(!assets.model(&look.path).is_placeholder(), "{look:?}")).count(), 66);
    let sounds: Vec<String> = SOUNDS.iter().map(|name| format!("GameData/Sounds/{name}.wav")).collect();
    sounds.iter().for_each(|path| assert!(assets.find(path).is_some(), "{path}"));
    definitions.items().filter_map(|item| item.weapon()).for_each(|weapon| assert!(sounds.contains(&weapon.sound)));
}

#[test]
fn a_vial_heals_at_once_and_returns_after_its_time() {
    let mut game = wounded("pickup HealthVial 3 0 0.5 2");
    game.until(forward(), |game| game.health() == 45.0);
    assert_eq!(game.until(back(), |game| game.play.pickups().count() == 1), 120);
}

#[test]
fn coins_and_keys_never_return_whatever_the_line_says() {
    let mut game =
        Game::new("pickup Coin 0 0 1 1\npickup Key 0 0 1 1\npickup EnergyCrystal 0 0 1 0\npickup Nothing 0 0 1");
    game.wait(200);
    assert_eq!((game.play.player_stats().coins, game.play.inventory().find("Key")), (1, Some(Slot::Backpack(0))));
    assert_eq!(
        (game.play.player_stats().energy.value, game.play.pickups().count(), game.play.tally().collected),
        (100.0, 0, 3)
    );
}

#[test]
fn a_medkit_waits_on_the_hotbar_and_is_not_wasted() {
    let mut game = wounded("");
    assert_eq!(game.give("Medkit").give("Medkit").give("Medkit").health(), 20.0);
    assert_eq!(game.play.prompt(&game.world), Some(UsePrompt { verb: "Use", object: "Medkit" }));
    assert_eq!(game.press(Buttons::USE).health(), 70.0);
    assert_eq!(game.press(Buttons::USE).press(Buttons::USE).health(), 100.0);
    assert_eq!(game.play.inventory().held().unwrap().count, 1);
}

#[test]
fn a_weapon_with_no_room_is_queued_and_takes_the_next_free_slot() {
    let mut game = Game::new("");
    for name in ["Medkit", "ManaTonic", "pistol_01", "rifle_01", "shotgun_01", "smg_01", "automag", "flux_carbine"] {
        game.give(name);
    }
    assert_eq!(game.held(), Some("pistol_01"));
    assert!(!game.give("selenite_blade").has("selenite_blade"));
    assert_eq!(game.press(Buttons::DROP).held(), Some("selenite_blade"));
}

#[test]
fn a_dropped_gun_keeps_its_magazine() {
    let mut game = Game::new("");
    assert_eq!(game.give("pistol_01").press(Buttons::FIRE).press(Buttons::DROP).wait(30).held(), None);
    game.until(forward(), |game| game.has("pistol_01"));
    assert_eq!(
        (game.play.held().unwrap().magazine, game.play.pickups().count()),
        (Some(Magazine { rounds: 14, size: 15 }), 0)
    );
}

#[test]
fn the_wheel_skips_empty_slots_and_a_slot_takes_only_what_suits_it() {
    let mut game = Game::new("");
    game.give("pistol_01").give("rifle_01").order(InventoryCommand::Swap(Slot::Hotbar(1), Slot::Hotbar(5)));
    assert_eq!(game.order(InventoryCommand::Next).play.inventory().selected, 5);
    assert_eq!(game.order(InventoryCommand::Previous).held(), Some("pistol_01"));
    let before = game.play.inventory().clone();
    for slot in [Slot::Equipment(0), Slot::Backpack(200)] {
        game.order(InventoryCommand::Swap(Slot::Hotbar(0), slot))
            .order(InventoryCommand::Use(slot))
            .order(InventoryCommand::Drop(slot));
    }
    assert_eq!(game.order(InventoryCommand::Select(8)).play.inventory(), &before);
}

#[test]
fn armour_softens_blows_but_not_scripts() {
    let mut game = Game::new("npc Brute 1.4 0 0");
    game.give("Armor").until(crate::still(), |game| game.health() < 100.0);
    assert_eq!((game.play.defense(), game.health()), (50.0, 80.0));
    assert_eq!(game.order(InventoryCommand::Use(Slot::Equipment(0))).play.defense(), 0.0);
    assert_eq!(game.order(InventoryCommand::Use(Slot::Backpack(0))).play.defense(), 50.0);
    let trap = entity("trap", "trigger", "on_enter { damage 30 }");
    assert_eq!(Game::with(&[("t.ozls", &trap)], "trigger trap -1 -1 0 1 1 4").give("Armor").wait(1).health(), 70.0);
}

#[test]
fn what_is_worn_raises_pools_and_speed_until_it_is_taken_off() {
    let stats = "equip_slot = boots\nmax_health_bonus = 25\nmove_speed_bonus = 0.5";
    let mut game = Game::with(&[("b.ozls", &format!("entity \"Boots\" : upgrade {{ stats {{\n{stats}\n}} }}"))], "");
    game.give("Boots").hold(forward(), 60);
    assert_eq!((game.play.player_stats().health.max, (game.feet().x * 100.0).round()), (125.0, 1134.0));
    assert_eq!(game.order(InventoryCommand::Drop(Slot::Equipment(3))).play.player_stats().health.max, 100.0);
}

#[test]
fn a_worlds_definition_beats_the_roots_which_beats_the_stock() {
    let pistol = |damage| format!("entity \"pistol_01\" : weapon {{ stats {{ damage = {damage} }} }}");
    let (root, own) = (pistol(1), pistol(2));
    for (files, damage) in
        [(&[DUMMY, ("z.ozls", &root)][..], 1.0), (&[DUMMY, ("z.ozls", &root), ("Worlds/Home/a.ozls", &own)], 2.0)]
    {
        let mut game = Game::with(files, "npc dummy 3 0 0");
        game.give("PISTOL_01").press(Buttons::FIRE).wait(30);
        assert_eq!((game.count(|event| matches!(event, Event::Hit { .. })), game.npc().health), (1, 1000.0 - damage));
    }
    let error = Game::new("");
    assert!(error.play.clone().summon(&error.world, "Medkt").unwrap_err().contains("did you mean `Medkit`"));
}

#[test]
fn a_weapon_shows_the_highest_variant_that_the_level_allows() {
    let variants = "\"lvl5\" { mesh_override = \"c.glb\" }\n\"lvl2\" { mesh_override = \"b.glb\" }";
    let game = Game::with(
        &[("w.ozls", &format!("entity \"w\" : weapon {{\nmesh = \"a.glb\"\nvariants {{\n{variants}\n}} }}"))],
        "",
    );
    let item = game.play.definitions().item("w").unwrap();
    assert_eq!([1, 2, 4, 9].map(|level| item.model_at(level).path.as_str()), ["a.glb", "b.glb", "b.glb", "c.glb"]);
}
