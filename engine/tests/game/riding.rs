use glam::{DVec3, Vec2};
use ozone_engine::sim::{Activity, Buttons, Input, MoverPhase};

use crate::{DUMMY, Game, forward, holding, inputs::pick, movers::assert_near, still};

const FRAIL: (&str, &str) = ("PawnDefs/Frail.cfg", "maxHealth=1\nspeed=0\naggroRange=0\nattackRange=0");
/// It sees far, and does no harm.
const HOUND: (&str, &str) = ("PawnDefs/Hound.cfg", "maxHealth=1000\nspeed=5\naggroRange=60\nattackRange=1.5\ndamage=0");
/// The player starts on it.
const DECK: &str = "add box 0 0 0.25 12 0.5 12";

/// How high a jump takes the player above a mover, and where on it the jump ends.
fn jump_on(keys: &str) -> (f64, DVec3) {
    let mut game = Game::new(&format!("{DECK} {keys}"));
    let on_deck = |game: &Game| game.feet() - game.centre_of(0) - DVec3::Z * 0.25;
    let start = on_deck(game.wait(20));
    game.hold(holding(Buttons::JUMP), 1).assert_saves_change_nothing(still(), 2);
    let heights = (0..90).map(|_| on_deck(game.wait(1)).z);
    (heights.fold(0.0, f64::max), on_deck(&game) - start)
}

#[test]
fn a_jump_on_a_mover_is_the_same_as_on_the_ground() {
    let (usual, _) = jump_on("removable");
    assert!(usual > 1.0);
    for keys in ["move=0,0,200", "move=200,0,0", "move=100,0,100", "move=0,0,200 moveSpeed=30"] {
        let speed = if keys.contains("moveSpeed") { "" } else { "moveSpeed=12" };
        let (height, drift) = jump_on(&format!("{keys} {speed} moveOn=ride moveWait=0"));
        assert!((height - usual).abs() < 0.02 && drift.length() < 0.5, "{keys}: {height} of {usual}, {drift}");
    }
}

#[test]
fn one_who_walks_off_a_mover_keeps_its_speed_until_landing() {
    let mut game = Game::new("add box 0 0 0.25 3 0.5 3 move=0,9,9 moveOn=ride moveWait=0 moveSpeed=4.2426407");
    game.wait(60).until(forward(), |game| game.play.player().ground.is_none());
    let left = game.feet();
    // It rises at 3 less one step's gravity, and falls by 1 in this third of a second.
    assert_near(game.wait(20).feet() - left, [0.0, 1.0, 0.9 - 1.0], 1e-6);
    game.until(still(), |game| game.play.player().ground.is_some());
    assert_eq!(game.feet(), game.wait(20).feet());
}

#[test]
fn a_mover_carries_npcs_corpses_and_pickups_and_turns_them() {
    let cargo = "npc Dummy 0 4 0.5 patrol=-\nnpc Frail 4 0 0.5 patrol=-\npickup Medkit -4 0 1.1\npickup Coin 9 0 0.6";
    for (keys, turn, shift) in [("move=2,3,4", 0.0, [2.0, 3.0, 4.0]), ("turn=90", 90.0_f64, [0.0; 3])] {
        let text = format!("{DECK} {keys} moveOn=trigger moveWait=0 name=deck\n{cargo}\ntrigger deck -1 -3 0 1 -1 4");
        let mut game = Game::with(&[DUMMY, FRAIL], &text);
        game.give("pistol_01").hold(Input { look: Vec2::new(90.0, -8.0), ..holding(Buttons::FIRE) }, 1).wait(90);
        assert_eq!(game.play.npcs().nth(1).unwrap().activity, Activity::Dead);
        game.until(Input { walk: Vec2::Y, ..Input::default() }, |game| game.phase_of(0) == MoverPhase::Opening);
        let places = |game: &Game| {
            let npcs = game.play.npcs().map(|npc| npc.placement.origin);
            Vec::from_iter(npcs.chain([game.feet(), game.play.pickups().next().unwrap().centre]))
        };
        let facing = |game: &Game| game.play.camera(1.0, Vec2::ZERO, 60.0).axes.z_axis;
        let (before, faced) = (places(&game), facing(&game));
        game.assert_saves_change_nothing(still(), 100);
        let turned = |point: DVec3| if turn == 0.0 { point } else { DVec3::new(point.y, -point.x, point.z) };
        for (before, after) in before.into_iter().zip(places(&game)) {
            assert_near(after - turned(before), shift, 0.01);
        }
        assert_near(facing(&game), turned(faced).into(), 1e-6);
        assert_eq!(game.play.pickups().nth(1).unwrap().centre, DVec3::new(9.0, 0.0, 0.6));
    }
}

#[test]
fn a_pickup_that_a_wall_wipes_off_a_trapdoor_falls() {
    let mut game =
        Game::new("add box 0 3 4 4 0.5 4 move=0,6,0 moveWait=0\nadd box 0 6 5 6 4 2\npickup Medkit 0 3 4.75");
    let centre = game.wait(120).play.pickups().next().unwrap().centre;
    assert_near(centre, [0.0, 4.5, 0.5], 0.1);
}

#[test]
fn no_mover_gets_into_the_player_or_pushes_it_out_of_a_pen() {
    let pen = "add box 0 0 4 12 8 12\nsub box 0 0 3.5 10 7 10\n";
    let motions = [
        "spin=70",
        "spin=-400",
        "spin=50 axis=(1,0,0)",
        "spin=90 axis=(1,1,1)",
        "turn=170 turnSpeed=200 pivot=(-1,0,0) moveWait=0.2 moveOn=touch,ride",
        "move=-6,-1,2 moveSpeed=30 moveWait=0.1 moveOn=touch,ride",
        "move=-5,-3,0 moveVia=0,0,3 toggle",
        "follow=a moveSpeed=9\nPathNode a 3 2 1 next=b\nPathNode b -3 0 0 next=c\nPathNode c 0 -3 5 next=a",
    ];
    for seed in 0..3 * motions.len() {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let size = DVec3::new(1.0 + 3.0 * random.f64(), 0.2 + 2.0 * random.f64(), 0.2 + 3.0 * random.f64());
        let motion = motions[seed % motions.len()];
        let mut game = Game::new(&format!("{pen}add box 3 2 1 {} {} {} {motion}", size.x, size.z, size.y));
        let mut input = still();
        for step in 0..600 {
            if step % 20 == 0 {
                let toward = game.centre_of(0) - game.feet();
                let yaw = toward.x.atan2(-toward.y).to_degrees() as f32 + 120.0 * (random.f32() - 0.5);
                let buttons = pick(&mut random, &[Buttons::empty(), Buttons::SPRINT, Buttons::JUMP]);
                input = Input { look: Vec2::new(yaw, 0.0), buttons, ..pick(&mut random, &[forward(), still()]) };
            }
            let centre = game.hold(input, 1).play.player().body.centre;
            let pose = game.play.mover(0).unwrap().pose;
            // A lattice through the body, just short of its surface.
            let mut lattice =
                (0..343).map(|at| (DVec3::from([at % 7, at / 7 % 7, at / 49].map(f64::from)) - 3.0) / 3.0);
            let is_in_mover = |point| (pose.to_local(point) - DVec3::new(3.0, 2.0, 1.0)).abs().cmplt(size / 2.0).all();
            assert!(!lattice.any(|at| is_in_mover(centre + at * DVec3::new(0.74, 0.74, 1.39))), "{seed}: step {step}");
            assert!((centre - DVec3::Z * 3.5).abs().cmplt(DVec3::new(4.26, 4.26, 2.11)).all(), "{seed}: {centre}");
        }
    }
}

#[test]
fn a_ladder_is_climbed_down_from_the_top() {
    for (depth, buttons) in [(0.5, Buttons::empty()), (0.06, Buttons::SPRINT), (1.5, Buttons::empty())] {
        let tower = format!("add box -2 0 5 8 10 8\nzone ladder 2 -1 0 {} 1 10", 2.0 + depth);
        let backward = Input { walk: Vec2::NEG_Y, look: Vec2::new(270.0, -40.0), buttons, ..still() };
        for input in [backward, Input { look: Vec2::new(90.0, -60.0), buttons, ..forward() }] {
            let mut game = Game::new(&tower);
            game.play = ozone_engine::sim::Simulation::new(&game.world, Some("0,0,12,0,0".parse().unwrap()));
            game.until(input, |game| {
                assert!(game.feet().x < 2.75 + depth && game.play.player().vertical_speed >= -6.0, "{depth}");
                game.feet().z < 0.01
            });
            assert!(game.hold(input, 30).feet().x > 5.0, "it walks off at the foot");
        }
    }
}

/// Whether an NPC that has heard the player gets to it.
fn is_reached(text: &str, start: &str) -> bool {
    let mut game = Game::with(&[HOUND], text);
    game.play = ozone_engine::sim::Simulation::new(&game.world, Some(start.parse().unwrap()));
    game.give("pistol_01");
    (0..8).any(|_| {
        game.hold(Input { look: Vec2::new(0.0, 80.0), ..holding(Buttons::FIRE) }, 1);
        game.assert_saves_change_nothing(still(), 120).npc().placement.origin.distance(game.feet()) < 2.5
    })
}

#[test]
fn an_npc_rides_a_lift_up_and_down() {
    let ledge = "add box 10 0 3 10 6 10\nadd box 3 3 0.25 4 0.5 4 move=0,0,5.5";
    for keys in ["moveOn=ride moveWait=1", "moveOn=use moveWait=0"] {
        assert!(is_reached(&format!("{ledge} {keys}\nnpc Hound -6 -3 0"), "6,-3,8,0,0"), "up by {keys}");
        // The wall keeps it from seeing the player and leaping down.
        let above = format!("{ledge} {keys}\nadd box 5.5 -2 8 1 4 6\nnpc Hound 7 -3 6");
        assert!(is_reached(&above, "2,-4,2,0,0"), "down by {keys}");
    }
    for keys in ["moveOn=trigger", "moveOn=ride locked=1"] {
        assert!(!is_reached(&format!("{ledge} {keys}\nnpc Hound -6 -3 0"), "6,-3,8,0,0"), "{keys}");
    }
}

#[test]
fn an_npc_on_the_chase_opens_a_door_that_is_worked_by_hand() {
    let wall = "add box 3 0 1 1 2 30\nsub box 3 6 1 2 2 3\nnpc Hound 7 0 0\nadd box 3 6 2 0.5 4 3";
    for (keys, opens) in [
        ("move=0,0,4 moveOn=use", true),
        ("turn=90 pivot=(0,1.5,0) moveOn=touch", true),
        ("move=0,0,4 moveOn=use key=Key", false),
        ("move=0,0,4 moveOn=trigger", false),
        ("health=9", false),
    ] {
        assert_eq!(is_reached(&format!("{wall} {keys}"), "-1,0,2,0,0"), opens, "{keys}");
    }
}

#[test]
fn an_npc_takes_a_teleporter_that_works_for_it() {
    let ledge = "add box 10 0 3 10 6 10\ndestination top 12 3 6\nnpc Hound -3 -3 0\nteleporter top -9 7 0 -8 9 4";
    for (keys, works) in [("", true), ("who=player", false), ("on=0 name=off", false)] {
        assert_eq!(is_reached(&format!("{ledge} {keys}"), "6,-3,8,0,0"), works, "{keys}");
    }
}
