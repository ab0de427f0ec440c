use ozone_engine::sim::{Buttons, Event, MoverPhase, UsePrompt};

use crate::{DUMMY, Game, back, entity, forward, still};

/// It bars the way east, and slides aside.
const SLAB: &str = "add box 8 0 2 0.5 4 4 move=0,4,0";

fn motion(game: &Game) -> MoverPhase {
    game.play.movers().next().unwrap().motion
}

fn gets_through(game: &mut Game) -> bool {
    game.hold(forward(), 150).feet().x > 10.0
}

#[test]
fn a_door_opens_for_whoever_comes_near_and_closes_behind_them() {
    for door in ["door GameData/Models/door.glb 8 0 0 90", SLAB] {
        let mut game = Game::new(door);
        assert!(gets_through(&mut game) && game.has_heard("door_move"), "{door}");
        game.until(still(), |game| motion(game) == MoverPhase::Closed);
        assert!(game.play.movers().all(|door| door.parts.len() == 1 && door.openness == 0.0));
    }
    assert_eq!(motion(Game::with(&[DUMMY], &format!("{SLAB}\nnpc Dummy 10 0 0")).wait(90)), MoverPhase::Open);
}

#[test]
fn a_locked_door_blocks_says_so_once_and_takes_its_key() {
    let mut game = Game::new("door GameData/Models/door.glb 8 0 0 90 key=Key\npickup Key -5 0 1");
    assert!(!gets_through(&mut game));
    assert_eq!(game.messages(), ["You need the Key"]);
    game.until(back(), |game| game.has("Key"));
    assert!(gets_through(game.hold(forward(), 40)) && !game.has("Key"));
}

#[test]
fn one_key_opens_both_leaves_of_a_door() {
    let mut game = Game::new(
        "add box 8 1 2 0.5 4 2 move=0,2,0 name=gate key=Key\nadd box 8 -1 2 0.5 4 2 move=0,-2,0 name=gate key=Key",
    );
    assert!(gets_through(game.give("Key")) && game.play.movers().all(|leaf| !leaf.is_locked));
}

#[test]
fn a_closed_door_stops_shots_and_sight() {
    let mut game = Game::new(&format!("{SLAB} moveOn=trigger\nnpc Gunner 15 0 0"));
    game.give("pistol_01").press(Buttons::FIRE).wait(100);
    assert_eq!(game.count(|event| matches!(event, Event::Impact { is_fixed: false, .. })), 1);
    assert_eq!((game.npc().health, game.health()), (70.0, 100.0));
}

#[test]
fn the_use_button_opens_and_closes_a_door_that_asks_for_it() {
    let mut game = Game::new(&format!("{SLAB} moveOn=use moveWait=0"));
    assert_eq!(motion(game.press(Buttons::USE)), MoverPhase::Closed, "it is out of reach");
    assert!(!gets_through(&mut game));
    assert_eq!(game.play.prompt(&game.world), Some(UsePrompt { verb: "Open", object: "" }));
    assert_eq!(motion(game.press(Buttons::USE).wait(5)), MoverPhase::Opening);
    assert_eq!(motion(game.press(Buttons::USE)), MoverPhase::Closing);
    assert_eq!(motion(game.press(Buttons::USE).wait(600)), MoverPhase::Open);
}

#[test]
fn a_trigger_or_a_script_opens_the_movers_of_a_name() {
    let door = format!("{SLAB} name=gate locked=1 moveWait=0\n");
    assert!(!gets_through(&mut Game::new(&door)));
    assert!(gets_through(&mut Game::new(&format!("{door}trigger gate 1 -1 0 2 1 4"))));
    let script = entity("lever", "trigger", "on_enter { open_door \"gate\" }\non_exit { close_door \"gate\" }");
    let mut game = Game::with(&[("lever.ozls", &script)], &format!("{door}trigger lever -1 -1 0 1 1 4"));
    assert_eq!(motion(game.wait(90)), MoverPhase::Open);
    assert_eq!(motion(game.hold(back(), 90)), MoverPhase::Closed);
}

#[test]
fn a_lift_carries_the_player_and_npcs_up_and_down() {
    let lift = "add box 0 0 0.25 6 0.5 6 move=0,0,6 moveWait=1 moveOn=trigger name=lift";
    let mut game = Game::with(
        &[DUMMY],
        &format!("{lift}\ntrigger lift -1 -1 0 1 1 4 once\nnpc Dummy 2 2 0.5\nplayerstart 0 0 0.5"),
    );
    for (end, height) in [(MoverPhase::Open, 6.5), (MoverPhase::Closed, 0.5)] {
        game.until(still(), |game| {
            let top = game.play.movers().next().unwrap().bounds.max.z;
            assert!([game.feet().z, game.npc().placement.origin.z].iter().all(|z| (z - top).abs() < 0.01));
            motion(game) == end
        });
        assert!((game.feet().z - height).abs() < 0.01);
    }
}

#[test]
fn a_lift_starts_when_it_is_stood_on_and_waits_for_its_rider() {
    let mut game = Game::new("add box 5 0 0.25 4 0.5 4 move=0,0,6 moveOn=ride");
    assert_eq!(motion(game.hold(forward(), 12).wait(30)), MoverPhase::Closed);
    assert!((game.hold(forward(), 25).wait(600).feet().z - 6.5).abs() < 0.01);
}

#[test]
fn a_mover_pushes_a_body_and_never_crushes_it() {
    let ram = "add box -3 0 2 1 4 6 move=10,0,0 moveOn=trigger name=ram\ntrigger ram -1 -1 0 1 1 4 once";
    let mut game = Game::new(&format!("{ram}\nadd box 5.5 0 2 1 4 10"));
    game.wait(300);
    assert!(
        (game.feet().x - 4.25).abs() < 0.1 && game.play.movers().next().unwrap().bounds.max.x <= game.feet().x - 0.74
    );

    let mut game = Game::new(
        "add box 3 0 2 1 4 6 move=0,0,4 moveWait=1 moveOn=trigger name=gate\ntrigger gate -1 -1 0 1 1 4 once",
    );
    game.wait(62).until(forward(), |game| game.feet().x >= 3.0);
    for _ in 0..300 {
        assert!(game.wait(1).play.movers().next().unwrap().bounds.min.z >= 2.79 && game.feet().z.abs() < 0.01);
    }
}

#[test]
fn a_moving_brush_is_not_cut_and_hides_nothing() {
    let game = Game::new("add box 8 0 2 4 4 4 move=0,0,4\nsub box 8 0 2 1 1 9\nadd box 8 1 0.5 1 1 1");
    let brushes: Vec<_> = game.world.brushes().collect();
    assert_eq!(brushes[1].carved().faces().len(), 6);
    assert!(!game.world.drawn(brushes[3]).faces().iter().any(|face| game.world.is_buried(face, &brushes[1..2])));
    let mover = game.play.movers().next().unwrap();
    let model = mover.parts[0].carried_by(&mover.pose);
    assert_eq!(
        (model.model().triangle_count(), model.to_world(model.model().bounds().max)),
        (12, brushes[1].bounds().max)
    );
}
