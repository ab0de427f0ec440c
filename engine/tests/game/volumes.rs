//! Teleporters, jump pads, wind, hurting volumes and shooting traps.

use glam::{DVec3, Vec2};
use ozone_engine::{geometry::Aabb, sim::Event};

use crate::{DUMMY, Game, back, forward, still};

fn bodies(game: &Game) -> Vec<Aabb> {
    game.play.npcs().map(|npc| npc.bounds).chain([game.play.player().body.bounds()]).collect()
}

#[test]
fn a_teleporter_moves_and_turns_the_player() {
    let mut game = Game::new("teleporter far 4 -1 0 5 1 4 message=sent\ndestination far -20 5 0 180");
    game.until(forward(), |game| game.feet().x < 0.0);
    assert!(game.feet().distance(DVec3::new(-20.0, 5.0, 0.0)) < 0.2, "{}", game.feet());
    assert!(game.events.contains(&Event::Turned(Vec2::new(180.0, 0.0))) && game.play.look().x == 180.0);
    assert!(game.has_heard("teleport") && game.told("sent") == 1);
    // No frame shows the way between.
    assert_eq!(game.play.camera(0.0, Vec2::ZERO, 60.0).eye, game.play.player().eye());
}

#[test]
fn two_teleporters_that_lead_into_each_other_do_not_bounce() {
    let mut game = Game::new(
        "teleporter b 4 -1 0 6 1 4 message=out\ndestination a 5 0 0\nteleporter a 4 8 0 6 10 4\ndestination b 5 9 0",
    );
    game.until(forward(), |game| game.feet().y > 5.0);
    assert!(game.wait(60).feet().y > 5.0 && game.told("out") == 1);
    game.hold(back(), 40).until(forward(), |game| game.feet().y < 5.0);
}

#[test]
fn a_closet_empties_on_a_signal_and_nobody_lands_in_a_wall_or_another_body() {
    let npcs: String = (0..6).map(|n| format!("npc Dummy {} 10 0\n", -25 + 2 * n)).collect();
    let mut game = Game::with(
        &[DUMMY],
        &format!(
            "{npcs}teleporter here -27 9 0 -13 11 4 who=npc waits name=closet\ndestination here 0 0 0\n\
             add box 0 1.5 2 30 4 0.5\nrelay go 0 0 0 start delay=1 target=closet"
        ),
    );
    assert!(game.wait(58).play.npcs().all(|npc| npc.placement.origin.y > 9.0));
    let all = bodies(game.wait(2));
    for (index, body) in all.iter().enumerate() {
        assert!(body.max.y < 1.25 && body.centre().length() < 7.0, "{body:?}");
        assert!(all[..index].iter().all(|other| !other.touches(body)), "{all:?}");
    }
}

#[test]
fn a_teleporter_takes_only_whom_it_is_for_and_only_while_it_is_on() {
    for keys in ["who=npc", "on=0", "waits", "difficulty=hard"] {
        let mut game = Game::new(&format!("teleporter far 4 -1 0 5 1 4 {keys}\ndestination far -20 5 0"));
        assert!(game.hold(forward(), 90).feet().x > 6.0, "{keys}");
    }
    assert!(Game::new("teleporter nowhere 4 -1 0 5 1 4").hold(forward(), 90).feet().x > 6.0);
}

#[test]
fn a_jump_pad_throws_as_far_as_a_thrown_stone_flies() {
    let mut game = Game::new("push -1 -1 0 1 1 0.1 10 0 18");
    let mut highest = 0.0_f64;
    (0..150).for_each(|_| highest = highest.max(game.wait(1).feet().z));
    // v² / 2g, and two seconds in the air.
    assert!((highest - 9.0).abs() < 0.3 && (game.feet().x - 20.0).abs() < 0.5, "{highest} {}", game.feet());
    assert_eq!(game.count(|event| matches!(event, Event::Sound { path, .. } if path.contains("jump_pad"))), 1);
}

#[test]
fn a_pad_works_once_if_told_to_and_throws_npcs() {
    let mut game = Game::new("push -1 -1 0 1 1 0.1 0 0 9 once");
    assert!(game.wait(30).feet().z > 2.0 && game.wait(60).feet().z < 0.1 && game.wait(15).feet().z < 0.1);
    let mut game = Game::with(&[DUMMY], "npc Dummy 3 0 0\npush -1 -1 0 4 1 0.5 9 0 9 who=npc");
    assert!(game.wait(120).npc().placement.origin.x > 11.0 && game.feet().x == 0.0);
}

#[test]
fn wind_carries_at_its_speed_and_can_be_walked_out_of() {
    let mut game = Game::new("push -1 -14 0 3 14 4 0 4 0 wind");
    let before = game.wait(60).feet().y;
    assert!((game.wait(60).feet().y - before - 4.0).abs() < 0.5, "{before} {}", game.feet());
    let outside = game.hold(forward(), 60).wait(90).feet();
    assert!(game.wait(30).feet().distance(outside) < 0.01);

    let mut game = Game::new("push -2 -2 0 2 2 12 0 0 6 wind");
    assert!((10.0..14.0).contains(&game.wait(240).feet().z), "{}", game.feet());
}

#[test]
fn a_hurting_volume_hurts_all_in_it_at_its_own_rate() {
    let mut game = Game::with(&[DUMMY], "hurt -1 -1 0 6 1 0.5 4 interval=0.25\nnpc Dummy 5 0 0");
    assert_eq!((game.wait(1).health(), game.npc().health), (96.0, 996.0));
    assert_eq!((game.wait(59).health(), game.npc().health), (84.0, 984.0));
    assert_eq!(game.count(|event| matches!(event, Event::Hit { .. })), 0, "the player hit nobody");
}

#[test]
fn a_trap_shoots_straight_at_a_signal_or_at_its_rate() {
    let mut game = Game::new("shooter -29 0 2.5 1 0 0 name=dart\ntrigger - -1 -1 0 1 1 4 target=dart");
    game.until(still(), |game| game.health() < 100.0);
    assert_eq!(game.wait(200).health(), 91.0);

    let text =
        "shooter 9 9 1 0 -1 0 repeat=0.5 name=dart\nnpc Dummy 9 0 0\nrelay stop 0 0 0 start delay=1.9 target=dart";
    let mut game = Game::with(&[DUMMY], text);
    assert_eq!(game.wait(300).npc().health, 1000.0 - 4.0 * 9.0);
}

#[test]
fn no_volume_is_too_thin_for_a_body_at_full_speed() {
    // A step is over three units long, so some of these lie between one step and the next.
    for x in [10.0, 10.7, 11.4, 12.1, 12.8] {
        let sheet = format!("{x} -9 0 {} 9 9", x + 0.01);
        let thrown = |text: String| {
            let mut game = Game::new(&format!("push -1 -1 0 1 1 0.2 200 0 3 once\n{text}"));
            game.wait(8);
            game
        };
        assert_eq!(thrown(format!("trigger - {sheet} message=felt")).told("felt"), 1, "{x}");
        assert_eq!(thrown(format!("hurt {sheet} 5 interval=0")).health(), 95.0, "{x}");
        assert!(thrown(format!("teleporter far {sheet}\ndestination far -20 5 0")).feet().x < 0.0, "{x}");
        assert_eq!(thrown(format!("portal - {sheet}")).count(|event| matches!(event, Event::Ended { .. })), 1, "{x}");
        assert_eq!(thrown(format!("trigger Unscripted {sheet} secret")).told("You found a secret"), 1, "{x}");

        let text = format!("npc Dummy 0 5 0\npush -1 4 0 1 6 0.2 200 0 3 once\nhurt {sheet} 5");
        assert_eq!(Game::with(&[DUMMY], &text).wait(8).npc().health, 995.0, "{x}");
    }
}

#[test]
fn a_hurting_volume_spares_nobody_for_having_just_hurt_another() {
    let mut game = Game::with(&[DUMMY], "hurt 2 -6 0 4 6 1 10 interval=5\nnpc Dummy 3 5 0");
    game.assert_saves_change_nothing(forward(), 60);
    assert_eq!((game.health(), game.npc().health), (90.0, 990.0));
}
