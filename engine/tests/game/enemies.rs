use glam::DVec3;
use ozone_engine::{
    sim::{Activity, Buttons, Event, Input, Simulation},
    world::WorldSource,
};

use crate::{
    Game, back,
    inputs::{real_worlds, seeds},
    site::Site,
    still,
};

/// It hears a shot anywhere in these worlds, and then hunts for as long as it takes.
const HOUND: (&str, &str) = ("PawnDefs/Hound.cfg", "speed=5\nhearRange=200\naggroRange=3");

fn place(game: &Game) -> DVec3 {
    game.npc().placement.origin
}

/// Shoots at the sky until the hound bites.
fn is_hunted_down(text: &str) -> bool {
    let mut game = Game::with(&[HOUND], text);
    let fire = Input { look: glam::Vec2::new(0.0, 89.0), buttons: Buttons::FIRE, ..still() };
    game.give("pistol_01");
    (0..30).any(|second| {
        println!("after {second} s the hound is at {}", place(&game));
        game.hold(fire, 60).health() < 100.0
    })
}

#[test]
fn the_stock_npcs_have_their_stats() {
    let game = Game::new("");
    let stats = ["Walker", "Skaarj", "Brute", "floater"].map(|name| {
        let kind = game.play.definitions().pawn(name).unwrap();
        let damage = kind.attacks[0].damage;
        (kind.health, kind.speed as f32, kind.aggro_range, kind.attack_range, damage, kind.hover.is_some())
    });
    let expected = [
        (100.0, 3.8, 6.0, 1.5, 10.0, false),
        (150.0, 5.2, 10.0, 2.0, 20.0, false),
        (250.0, 2.8, 4.0, 1.5, 30.0, false),
        (80.0, 4.4, 8.0, 3.0, 15.0, true),
    ];
    assert_eq!(stats, expected);
}

#[test]
fn a_fault_in_an_npcs_file_is_reported_with_its_line() {
    let site = Site::new();
    let world = site
        .write("Pawn/PawnDefs/Odd.cfg", "; note\nspeed=fast\nmaxHelth=5\nmodel_path=\ndamage = 7 ; ow")
        .open("npc Odd 0 0 0");
    let problems = world.problems();
    assert_eq!(
        Vec::from_iter(problems.iter().map(|problem| (problem.line, problem.fault.rule))),
        [(2, "bad-value"), (3, "unknown-key")]
    );
    assert_eq!(Simulation::new(&world, None).definitions().pawn("odd").unwrap().attacks[0].damage, 7.0);
}

#[test]
fn an_npc_sees_neither_through_a_wall_nor_from_far_above() {
    assert_eq!(Game::new("npc Walker 5 0 0").wait(10).npc().activity, Activity::Chase);
    for text in ["npc Walker 5 0 0\nadd box 3 0 2 1 4 30", "npc Floater 1 0 12"] {
        let mut game = Game::new(text);
        assert_eq!((game.wait(110).npc().activity, game.health()), (Activity::Idle, 100.0));
    }
}

#[test]
fn a_shot_that_it_feels_or_hears_wakes_it() {
    let deaf = ("PawnDefs/Deaf.cfg", "hearRange=0");
    for (text, expected) in [
        ("npc Deaf 20 0 0", Activity::Chase),
        ("npc Deaf -20 0 0", Activity::Idle),
        ("npc Walker -20 0 0", Activity::Chase),
        ("npc Walker -20 0 0\nadd box -10 0 2 1 4 30", Activity::Idle),
    ] {
        assert_eq!(
            Game::with(&[deaf], text).give("pistol_01").press(Buttons::FIRE).wait(40).npc().activity,
            expected,
            "{text}"
        );
    }
}

#[test]
fn an_attack_is_signalled_and_can_be_escaped() {
    let mut game = Game::new("npc Walker 4 0 0");
    game.until(still(), |game| game.npc().windup.is_some());
    assert!(game.has_heard("npc_alert") && game.has_heard("npc_windup") && game.npc().clip.name == "Attack");
    let signalled = game.play.clone();
    assert_eq!((game.until(still(), |game| game.health() < 100.0), game.health()), (24, 90.0));
    game.play = signalled;
    assert_eq!(game.hold(back(), 40).health(), 100.0);
}

#[test]
fn a_crowd_lands_at_most_one_blow_a_second() {
    let mut game = Game::new("npc Walker 3 0 0\nnpc Walker -3 0 0\nnpc Walker 0 3 0\nnpc Walker 0 -3 0");
    game.until(still(), |game| game.health() < 100.0);
    assert_eq!(game.wait(59).health(), 90.0);
    assert_eq!(game.wait(30).health(), 80.0);
}

#[test]
fn a_gunner_hits_a_player_who_stands_and_misses_one_who_moves() {
    let mut game = Game::new("npc Gunner 16 0 0");
    game.until(still(), |game| game.count(|event| matches!(event, Event::Shot { is_players: false, .. })) == 1);
    let shot = game.play.clone();
    assert_eq!(game.wait(60).health(), 88.0);
    game.play = shot;
    assert_eq!(game.hold(Input { walk: glam::Vec2::X, ..still() }, 60).health(), 100.0);
}

#[test]
fn an_outrun_npc_goes_home_and_then_patrols() {
    let mut game = Game::new("npc Walker 5 0 0");
    game.wait(30).until(back(), |game| game.npc().activity == Activity::Return);
    game.until(back(), |game| game.npc().activity == Activity::Patrol);
    assert!(place(&game).distance(DVec3::X * 5.0) <= 1.05);
}

#[test]
fn a_patrol_starts_at_the_nearest_node_and_follows_next() {
    let nodes =
        "PathNode far -25 10 0 next=far\nPathNode a 20 8 0 next=gone,c\nPathNode b 28 0 0\nPathNode c 20 -8 0 next=a";
    let mut game = Game::new(&format!("{nodes}\nnpc Walker 16 6 0\nadd box 20 0 2 6 4 1"));
    assert_eq!(game.until(still(), |game| game.npc().activity == Activity::Patrol), 120);
    for y in [8.0, -8.0, 8.0] {
        game.until(still(), |game| place(game).distance(DVec3::new(20.0, y, 0.0)) < 1.3);
    }
}

#[test]
fn an_npc_finds_its_way_round_walls() {
    let trap = "add box 14 0 2 1 4 16\nadd box 19 8 2 11 4 1\nadd box 19 -8 2 11 4 1\nadd box 6 -3 2 1 4 24";
    assert!(is_hunted_down(&format!("{trap}\nnpc Hound 17 0 0")));
    assert!(!is_hunted_down("add box 6 0 2 1 4 30\nnpc Hound 17 0 0"));
}

#[test]
fn an_npc_goes_round_a_shut_door_and_through_it_once_it_is_open() {
    // A wall with a doorway straight ahead, and a gap at its far end.
    let wall = "add box 8 -3 3 1 6 24\nsub box 8 0 2 2 4 4\nnpc Hound 14 0 0";
    let widest_swerve = |door: &str| {
        let mut game = Game::with(&[HOUND], &format!("{wall}\n{door}"));
        let fire = Input { look: glam::Vec2::new(0.0, 89.0), buttons: Buttons::FIRE, ..still() };
        let swerves = (0..900).map(|_| place(game.give("pistol_01").hold(fire, 1)).y.abs());
        let widest = swerves.fold(0.0, f64::max);
        assert!(game.health() < 100.0, "{door}: it is at {}", place(&game));
        widest
    };
    let (door, trap) = ("add box 8 0 2 0.5 4 4 move=0,0,4 moveWait=0", "add box 8 0 6 0.5 4 4 move=0,0,-4 moveWait=0");
    let started = "moveOn=trigger moveSpeed=30 name=d\ntrigger d -1 -1 0 1 1 4";
    for shut in [format!("{door} key=Key"), format!("{door} moveOn=trigger"), format!("{trap} {started}")] {
        assert!(widest_swerve(&shut) > 9.0, "{shut}");
    }
    for free in [door.to_owned(), format!("{door} {started}"), format!("{trap} moveOn=trigger")] {
        assert!(widest_swerve(&free) < 2.0, "{free}");
    }
}

#[test]
fn thin_pillars_and_small_doors_anywhere_cost_no_part_of_the_mesh() {
    for mut random in seeds(20) {
        let mut post = |index: usize| {
            let (x, y, side) = (4.0 + random.f64() * 24.0, 1.5 + random.f64() * 12.0, 0.2 + random.f64());
            format!("add box {x} {y} 2 {side} 4 {side} {}\n", ["", "", "move=0,0,9 moveOn=trigger"][index % 3])
        };
        let posts: String = (0..6).map(&mut post).collect();
        assert!(is_hunted_down(&format!("{posts}add box 2.5 -3 2 0.5 4 24\nnpc Hound 29 1 0")), "{posts}");
    }
}

#[test]
fn a_patrol_hops_off_a_crate_but_not_off_a_tower() {
    for (height, is_left) in [(1.8, true), (5.0, false)] {
        let perch = format!("add box 20 0 {} 2 {height} 2\nnpc Walker 20 0 {height}", height / 2.0);
        let mut game = Game::new(&format!("{perch}\nPathNode a 20 9 0\nPathNode b 28 9 0"));
        assert_eq!(place(game.wait(600)).y > 7.0, is_left);
    }
}

#[test]
fn a_giant_is_hit_as_high_as_it_stands() {
    for (scale, hits) in [(1, 0), (2, 1)] {
        let file = format!("{}\nmodel_scale={scale}", crate::DUMMY.1);
        let mut game = Game::with(&[(crate::DUMMY.0, &file)], "npc Dummy 8 0 0");
        let high = Input { look: glam::Vec2::new(90.0, 9.0), buttons: Buttons::FIRE, ..still() };
        assert_eq!(game.give("pistol_01").hold(high, 1).wait(30).play.tally().hits, hits);
    }
}

#[test]
fn an_npc_climbs_stairs_of_the_highest_step_to_a_deck_above_it() {
    let stairs: String =
        (1..=5).map(|step| format!("add box {} 6 {} 1 {step} 3\n", 15 - step, f64::from(step) / 2.0)).collect();
    assert!(is_hunted_down(&format!("{stairs}add box 1.75 0 4.75 15.5 0.5 16\nplayerstart 0 0 5\nnpc Hound 0 0 0")));
}

#[test]
fn a_walker_falls_and_a_floater_keeps_its_height() {
    let mut game = Game::new("add box 4 0 1.5 2 3 2\nnpc Skaarj 4 0 3");
    game.until(still(), |game| game.health() < 100.0);
    assert!(place(&game).z.abs() < 0.01);
    let mut game = Game::new("npc Floater 5 0 3");
    game.until(still(), |game| game.health() < 100.0);
    assert!((place(&game).z - 3.0).abs() <= 0.35);
}

#[test]
fn waiting_for_the_mesh_changes_nothing() {
    let [mut eager, mut patient] = [(); 2].map(|()| Game::new("npc Walker 20 0 0\nadd box 10 0 2 1 4 10"));
    patient.play.finish_loading(&patient.world);
    for game in [&mut eager, &mut patient] {
        game.give("pistol_01").hold(back(), 1).hold(crate::holding(Buttons::SPRINT), 400);
    }
    assert_eq!(eager.play, patient.play);
    assert_ne!(place(&eager), DVec3::X * 20.0);
}

#[test]
fn the_npcs_of_the_real_worlds_patrol_and_stay_alive() {
    for file in real_worlds() {
        let world = WorldSource::File(file).open().unwrap();
        let mut game = Simulation::new(&world, None);
        let homes: Vec<DVec3> = game.npcs().map(|npc| npc.placement.origin).collect();
        let mut has_left = vec![false; homes.len()];
        for _ in 0..1200 {
            game.step(&world, &Input::default());
            game.npcs().for_each(|npc| {
                has_left[npc.id as usize] |= npc.placement.origin.distance(homes[npc.id as usize]) > 3.0
            });
        }
        assert_eq!(game.tally().kills, 0, "{}", world.name());
        let idlers = Vec::from_iter(homes.iter().zip(has_left).filter(|(_, has_left)| !has_left).map(|(home, _)| home));
        assert!(idlers.is_empty(), "{}: {idlers:?}", world.name());
    }
}

#[test]
fn an_npc_crosses_a_heightmap_to_reach_the_player() {
    let hills = "heightmap GameData/Tex/Terrain/valley.png GameData/Tex/Base/grass.png 0 0 1 1 60 6 60";
    assert!(is_hunted_down(&format!("{hills}\nadd box 8 0 6 1 12 16\nplayerstart 0 0 9\nnpc Hound 17 0 9")));
}
