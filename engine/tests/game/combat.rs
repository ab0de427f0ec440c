use glam::{DVec3, Vec2};
use ozone_engine::sim::{Activity, Buttons, Event, Input, InventoryCommand, Magazine};

use crate::{DUMMY, Game, holding, still};

fn range(weapon: &str, text: &str) -> Game {
    let mut game = Game::with(&[DUMMY], text);
    game.give(weapon);
    game
}

fn shots(game: &Game) -> usize {
    game.count(|event| matches!(event, Event::Shot { is_players: true, .. }))
}

#[test]
fn each_gun_empties_its_magazine_at_its_rate_and_then_reloads() {
    for (gun, damage, interval, magazine, reload) in [
        ("pistol_01", 14.0, 0.28, 15, 1.4),
        ("rifle_01", 20.0, 0.12, 30, 1.9),
        ("shotgun_01", 72.0, 0.85, 6, 1.8),
        ("smg_01", 10.0, 0.075, 32, 2.25),
        ("automag", 15.0, 0.4, 12, 2.0),
        ("flux_carbine", 18.0, 0.18, 24, 1.6),
    ] {
        let mut game = range(gun, "npc Dummy 2.5 0 0");
        let fire = Input { look: Vec2::new(90.0, -25.0), ..holding(Buttons::FIRE) };
        let emptied =
            game.until(fire, |game| game.play.held().unwrap().magazine == Some(Magazine { rounds: 0, size: magazine }));
        assert!((emptied as f64 - 1.0 - f64::from(magazine - 1) * interval * 60.0).abs() <= 1.0, "{gun}: {emptied}");
        game.until(fire, |game| game.play.held().unwrap().reload.is_some());
        let reloaded = game.until(still(), |game| {
            game.play.held().unwrap().magazine == Some(Magazine { rounds: magazine, size: magazine })
        });
        assert!((reloaded as f64 - reload * 60.0).abs() <= 1.0, "{gun}: {reloaded}");
        assert_eq!(game.npc().health, 1000.0 - damage * magazine as f32, "{gun}");
    }
}

#[test]
fn reloading_needs_a_used_magazine_and_changing_weapons_ends_it() {
    let mut game = range("pistol_01", "");
    assert_eq!(game.press(Buttons::RELOAD).play.held().unwrap().reload, None);
    assert!(game.press(Buttons::FIRE).press(Buttons::RELOAD).play.held().unwrap().reload.is_some());
    game.order(InventoryCommand::Select(1)).order(InventoryCommand::Select(0)).wait(200);
    assert_eq!(game.play.held().unwrap().magazine, Some(Magazine { rounds: 14, size: 15 }));
}

#[test]
fn a_level_shot_hits_a_body_and_one_beside_the_feet_does_not() {
    assert_eq!(range("pistol_01", "npc Dummy 12 0 0").press(Buttons::FIRE).wait(30).npc().health, 986.0);
    let mut game = range("pistol_01", "npc Dummy 12 1.2 0");
    game.hold(Input { look: Vec2::new(90.0, -8.0), ..holding(Buttons::FIRE) }, 1).wait(30);
    assert_eq!(game.npc().health, 1000.0);
}

#[test]
fn a_shot_stops_at_a_wall_and_passes_through_a_hole_cut_in_it() {
    let wall = "npc Dummy 8.6 0 0\nadd box 8 0 2 0.1 4 10\n";
    let mut game = range("pistol_01", wall);
    game.press(Buttons::FIRE).wait(30);
    let impact = game.events.iter().find_map(|event| match event {
        Event::Impact { at, normal, is_fixed: true } => Some(((at.x * 100.0).round(), *normal)),
        _ => None,
    });
    assert_eq!((impact, game.npc().health), (Some((795.0, DVec3::NEG_X)), 1000.0));
    let mut game = range("pistol_01", &format!("{wall}sub box 8 0 2 1 1 1"));
    assert_eq!(game.press(Buttons::FIRE).wait(30).npc().health, 986.0);
}

#[test]
fn shots_fall_and_pellets_fan_out() {
    let mut game = range("automag", "");
    let shot = game.hold(holding(Buttons::FIRE), 1).wait(29).play.projectiles()[0].clone();
    assert!(shot.velocity.distance(DVec3::new(20.0, 0.0, -2.5)) < 1e-6, "{shot:?}");
    let mut game = range("shotgun_01", "");
    let angles =
        game.hold(holding(Buttons::FIRE), 1).play.projectiles().iter().map(|shot| shot.velocity.truncate().to_angle());
    assert_eq!(
        Vec::from_iter(angles.map(|angle| angle.to_degrees().round())),
        [-7.0, -5.0, -3.0, -1.0, 1.0, 3.0, 5.0, 7.0]
    );
}

#[test]
fn recoil_lifts_the_view_and_aiming_halves_it() {
    let lift = |buttons| {
        let mut game = range("shotgun_01", "");
        game.hold(holding(buttons), 60).hold(holding(buttons | Buttons::FIRE), 1);
        let lift = game.play.camera(1.0, still().look, 60.0).pose().pitch;
        assert_eq!(game.wait(90).play.held().unwrap().kick, 0.0);
        (lift * 100.0).round()
    };
    assert_eq!([lift(Buttons::empty()), lift(Buttons::AIM)], [210.0, 105.0]);
}

#[test]
fn a_swing_costs_stamina_and_hits_only_the_nearest_in_reach() {
    let mut game = range("etheral_waver", "npc Dummy 3.2 -0.7 0\nnpc Dummy 2 0.7 0\nnpc Dummy -2 0 0");
    game.hold(holding(Buttons::FIRE), 1);
    assert_eq!(Vec::from_iter(game.play.npcs().map(|npc| npc.health)), [1000.0, 945.0, 1000.0]);
    assert_eq!(game.play.player_stats().stamina.value.floor(), 82.0);
    let swings = game.hold(holding(Buttons::FIRE), 1200).play.tally().shots;
    assert_eq!((swings, shots(&game)), (22, 0), "stamina, and not the interval, sets the pace");
    for text in ["npc Dummy 4 0 0", "npc Dummy 2.5 0 0\nadd box 1.5 0 2 0.2 4 6"] {
        assert_eq!(range("etheral_waver", text).press(Buttons::FIRE).npc().health, 1000.0);
    }
}

#[test]
fn kills_give_experience_and_each_level_needs_more() {
    let mut game = range("rifle_01", "npc Brute 14 0 0\nnpc Brute 16 0 0\nnpc Brute 18 0 0");
    let fire = Input { look: Vec2::new(90.0, -4.0), ..holding(Buttons::FIRE) };
    game.until(fire, |game| game.play.npcs().all(|npc| npc.activity == Activity::Dead));
    let stats = game.play.player_stats();
    assert_eq!((stats.level, stats.xp, stats.xp_needed(), game.play.tally().kills), (2, 50, 130, 3));
    assert!(game.events.contains(&Event::LevelUp(2)));
    assert_eq!(game.wait(600).play.npcs().count(), 0, "corpses go");
}
