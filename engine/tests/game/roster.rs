//! The enemies of our own rule set in an arena, played by input alone.

use glam::{DVec3, Vec2};
use ozone_engine::{
    sim::{Activity, Buttons, Event, Fit, Input, InventoryCommand, NpcView, Save, Simulation},
    world::Difficulty,
};

use crate::{FLOOR, Game, forward, holding, still};

const ROSTER: [&str; 10] =
    ["Raider", "Stalker", "Trooper", "Grenadier", "Drone", "Bulwark", "Mite", "Marksman", "Forgemaster", "Archon"];
const WALLED: &str = "levelinfo rules=ozone\nadd box 0 15.5 10 62 20 1\nadd box 0 -15.5 10 62 20 1\n\
    add box 30.5 0 10 1 20 30\nadd box -30.5 0 10 1 20 30\n";
const FILES: [(&str, &str); 4] = [
    // No test ends early in the player's death.
    ("Defs/Player.ozls", "entity \"Player\" : upgrade { stats { max_health = 10000 } }"),
    // It is as tall as the player, never moves and never notices anything.
    ("PawnDefs/Post.cfg", "height=2.8\nmaxHealth=1000\nspeed=0\naggroRange=0\nhearRange=0\nattackRange=0"),
    (
        "PawnDefs/Turret.cfg",
        "height=2.8\nspeed=0\naggroRange=60\n[attack shot]\nrange=60\nlead=1\nprojectile_speed=40\nprojectile_gravity=0",
    ),
    (
        "PawnDefs/Caller.cfg",
        "height=2.8\nmaxHealth=100\nspeed=0\naggroRange=60\nmass=0\npain_damage=0\nphases=0.9\nroar_time=0.5\n\
         [attack summon]\nfirst_phase=2\npawn=Post\ncount=2\nmost=3",
    ),
];

fn arena(text: &str) -> Game {
    Game::with(&FILES, &format!("{WALLED}{text}"))
}

/// One enemy that faces the player from this far east.
fn against(enemy: &str, distance: u32) -> Game {
    arena(&format!("npc {enemy} {distance} 0 0 270"))
}

fn sidestep(way: f32) -> Input {
    Input { walk: Vec2::X * way, ..still() }
}

fn feet_of(npc: &NpcView) -> DVec3 {
    npc.placement.origin
}

impl Game {
    fn damage_taken(&self) -> f32 {
        self.events.iter().map(|event| if let Event::Hurt { damage, .. } = event { *damage } else { 0.0 }).sum()
    }

    fn enemy_shots(&self) -> usize {
        self.count(|event| matches!(event, Event::Shot { is_players: false, .. }))
    }

    fn bursts(&self) -> usize {
        self.count(|event| matches!(event, Event::Burst { .. }))
    }

    fn nth_npc(&self, id: u32) -> NpcView<'_> {
        self.play.npcs().find(|npc| npc.id == id).unwrap()
    }

    fn living(&self) -> usize {
        self.play.npcs().filter(|npc| npc.health > 0.0).count()
    }

    fn gap(&self) -> f64 {
        (feet_of(&self.npc()) - self.feet()).truncate().length()
    }

    fn arm(&mut self, weapon: &str) -> &mut Self {
        let slot = self.play.definitions().item(weapon).and_then(|item| item.weapon()?.slot).unwrap();
        self.give(weapon).order(InventoryCommand::Select(slot))
    }

    /// Fires one shot at a point, as soon as the weapon is ready.
    fn shoot_at(&mut self, point: impl Fn(&Self) -> DVec3) -> &mut Self {
        let shots = self.play.tally().shots;
        for _ in 0..120 {
            let way = point(self) - self.play.player().eye();
            let look = [way.x.atan2(-way.y), way.z.atan2(way.truncate().length())].map(|it| it.to_degrees() as f32);
            if self.hold(Input { look: look.into(), ..holding(Buttons::FIRE) }, 1).play.tally().shots > shots {
                return self;
            }
        }
        panic!("the weapon does not fire");
    }

    fn shoot_npc(&mut self, id: u32) -> &mut Self {
        self.shoot_at(|game| game.nth_npc(id).bounds.centre())
    }

    fn reloaded(&self) -> Simulation {
        let text = serde_json::to_string(&Save::new("Home", &self.world, &self.play)).unwrap();
        serde_json::from_str::<Save>(&text).unwrap().restore(&self.world).unwrap().simulation
    }
}

#[test]
fn damage_grows_with_the_crowd() {
    for (enemy, radius) in [("Raider", 6.0), ("Trooper", 13.0), ("Mite", 6.0)] {
        let taken = [1, 2, 4].map(|count| {
            let places = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y].into_iter().zip([270, 90, 0, 180]);
            let lines = places.map(|(way, yaw)| format!("npc {enemy} {} {} 0 {yaw}\n", way.x * radius, way.y * radius));
            arena(&String::from_iter(lines.take(count))).wait(600).damage_taken()
        });
        assert!(taken[0] > 0.0 && taken[1] > 1.5 * taken[0] && taken[2] > 1.5 * taken[1], "{enemy}: {taken:?}");
    }
}

#[test]
fn no_crate_is_safe_from_any_enemy() {
    for (enemy, (side, height)) in ROSTER.into_iter().flat_map(|it| [(2, 2.2), (6, 2.2), (4, 6.0)].map(|on| (it, on))) {
        let perch = format!("add box 0 0 {} {side} {height} {side}\nplayerstart 0 0 {height} 90", height / 2.0);
        let mut game = arena(&format!("{perch}\nnpc {enemy} 14 3 0 270"));
        assert!(game.feet().z > 2.0);
        let is_hurt = (0..12).any(|_| game.wait(60).damage_taken() > 0.0);
        assert!(is_hurt, "a crate of {side} by {height} is safe from a {enemy} at {}", feet_of(&game.npc()));
    }
}

#[test]
fn an_enemy_blocks_the_player_and_its_corpse_does_not() {
    let mut game = arena("npc Post 5 0 0");
    assert!((game.hold(forward(), 90).feet().x - (5.0 - 0.5 - 0.75)).abs() < 0.05, "{}", game.feet());
    assert!(arena("npc Walker 5 0 0").hold(forward(), 60).feet().x > 10.0, "the original's have no body");
    let mut game = against("Trooper", 10);
    assert_eq!(game.shoot_npc(0).shoot_npc(0).living(), 0);
    assert!(game.hold(forward(), 90).feet().x > 20.0);
}

#[test]
fn a_crowd_gets_through_a_door_and_no_two_bodies_ever_overlap() {
    let kinds = ["Raider", "Mite", "Stalker", "Raider"].into_iter().cycle();
    let lines = kinds.zip(0..12).map(|(kind, at)| format!("npc {kind} {} {} 0 270\n", 14 + at / 4 * 3, at % 4 * 3 - 4));
    let mut game = arena(&format!("add box 9 0 4 1 8 30\nsub box 9 0 2 2 4 3\n{}", String::from_iter(lines)));
    for step in 0..480 {
        let living = game.wait(1).play.npcs().filter(|npc| npc.health > 0.0).map(|npc| npc.bounds.grown(-0.01));
        let bodies = Vec::from_iter(living.collect::<Vec<_>>().into_iter().chain([game.play.player().body.bounds()]));
        for (index, body) in bodies.iter().enumerate() {
            assert!(!bodies[..index].iter().any(|other| other.touches(body)), "body {index} at step {step}");
        }
    }
    let behind = game.play.npcs().filter(|npc| npc.health > 0.0 && feet_of(npc).x > 9.0);
    assert_eq!(Vec::from_iter(behind.map(|npc| feet_of(&npc))), []);
}

#[test]
fn an_enemy_sees_across_a_room_but_not_behind_its_back() {
    for enemy in ROSTER {
        let mut game = arena(&format!("playerstart -20 0 0 90\nnpc {enemy} 26 0 0 270"));
        assert_eq!(game.wait(10).npc().activity, Activity::Chase, "{enemy}");
    }
    let mut game = arena("npc Raider 12 0 0 90");
    assert_eq!((game.wait(300).npc().activity == Activity::Chase, game.gap().round()), (false, 12.0));
}

#[test]
fn one_that_sees_the_player_wakes_those_who_see_it() {
    let others = "npc Raider 20 4 0 90\nnpc Raider 20 -4 0 90 deaf\nnpc Raider 20 12 0 90\nadd box 15 8 4 30 8 1";
    let mut game = arena(&format!("npc Trooper 14 0 0 270\n{others}"));
    let awake = Vec::from_iter(game.wait(10).play.npcs().map(|npc| npc.activity == Activity::Chase));
    assert_eq!(awake, [true, true, false, false]);
}

#[test]
fn a_shot_is_led_so_that_it_hits_a_steady_run_and_misses_a_change_of_way() {
    let mut game = arena("playerstart 0 -13 0 90\nnpc Turret 14 0 0 270");
    game.until(still(), |game| game.npc().windup.is_some());
    game.until(sidestep(1.0), |game| game.enemy_shots() == 1);
    assert!(game.feet().y > -12.0);
    let fired = game.play.clone();
    assert_eq!(game.hold(sidestep(-1.0), 40).damage_taken(), 0.0);
    game.play = fired;
    assert_eq!(game.hold(sidestep(1.0), 40).damage_taken(), 10.0);
}

#[test]
fn a_gunner_holds_its_fire_while_another_is_in_the_way() {
    assert_eq!(arena("npc Turret 14 0 0 270\nnpc Post 7 0 0").wait(180).enemy_shots(), 0);
    assert!(arena("npc Turret 14 0 0 270\nnpc Post 7 3 0").wait(180).enemy_shots() > 0);
    assert!(arena("npc Marksman 20 0 0 270\nnpc Post 17 0 0").wait(300).damage_taken() > 0.0, "it steps aside");
}

#[test]
fn enemies_that_hit_each_other_fight_and_the_winner_comes_for_the_player() {
    // The grenades that are meant for the player burst beside the Raider.
    let mut game = arena("npc Grenadier 18 0 0 270\nnpc Raider 6 0 0 270");
    game.until(still(), |game| game.nth_npc(1).health < 70.0);
    game.until(still(), |game| game.nth_npc(0).health < 190.0);
    game.until(still(), |game| game.living() == 1);
    let taken = game.wait(60).damage_taken();
    assert!(game.wait(300).damage_taken() > taken);
    assert_eq!(game.count(|event| matches!(event, Event::Hit { .. })), 0, "none of it is the player's doing");
}

#[test]
fn enemies_of_one_kind_do_each_other_no_harm() {
    let mut game = arena("npc Grenadier 18 0 0 270\nnpc Grenadier 3 0 0 270");
    assert!(game.wait(400).count(|event| matches!(event, Event::Exploded { .. })) > 0);
    assert!(game.play.npcs().all(|npc| npc.health == npc.kind.health));
}

#[test]
fn a_flinch_ends_an_attack_and_does_not_come_again_at_once() {
    let mut game = against("Marksman", 20);
    game.until(still(), |game| game.npc().windup.is_some_and(|share| share > 0.5));
    game.shoot_npc(0);
    assert_eq!((game.npc().clip.name, game.npc().windup), ("Pain", None));
    assert_eq!(game.wait(60).enemy_shots(), 0);

    let mut game = arena("npc Post 10 0 0");
    let flinches = [(); 6].map(|()| game.shoot_npc(0).npc().clip.name == "Pain");
    assert_eq!(flinches, [true, false, false, false, true, false]);
}

#[test]
fn a_blast_throws_a_light_enemy_farther_than_a_heavy_one_and_a_boss_not_at_all() {
    let thrown = ["mass=100", "mass=400", "mass=0"].map(|mass| {
        let file = format!("{}\n{mass}", FILES[1].1);
        let mut game = Game::with(&[(FILES[1].0, &file)], &format!("{WALLED}npc Post 12 0 0"));
        game.arm("rocket_launcher").shoot_npc(0).wait(90).gap() - 12.0
    });
    assert!(thrown[0] > 3.0 && thrown[0] > 2.0 * thrown[1] && thrown[1] > 0.5 && thrown[2].abs() < 0.01, "{thrown:?}");
}

#[test]
fn overkill_bursts_an_enemy_and_a_corpse_stays_until_a_blast_does() {
    let mut game = against("Trooper", 20);
    assert_eq!(
        (game.arm("railgun").shoot_npc(0).bursts(), game.play.npcs().count(), game.play.tally().kills),
        (1, 0, 1)
    );

    let mut game = against("Trooper", 20);
    assert_eq!((game.shoot_npc(0).shoot_npc(0).wait(1200).npc().activity, game.bursts()), (Activity::Dead, 0));
    game.arm("rocket_launcher").shoot_at(|game| feet_of(&game.npc())).wait(60);
    assert_eq!((game.bursts(), game.play.npcs().count(), game.play.tally().kills), (1, 0, 1));
}

#[test]
fn what_an_enemy_drops_falls_to_the_ground_and_is_none_of_the_levels_pickups() {
    for (chance, shells) in [(1, 8), (0, 0)] {
        let file = format!("height=1\nhover=1\nmaxHealth=1\nspeed=0\ndrop=Shells\ndrop_chance={chance}");
        let mut game = Game::with(&[("PawnDefs/Gift.cfg", &file)], &format!("{WALLED}npc Gift 8 0 6"));
        game.shoot_npc(0).hold(forward(), 60);
        assert_eq!((game.play.inventory().ammo_of("shells"), game.play.tally().collected), (shells, 0));
    }
}

#[test]
fn a_raider_is_outrun_but_catches_one_who_stands() {
    let mut game = against("Raider", 14);
    assert!(game.until(still(), |game| game.damage_taken() > 0.0) < 120);
    let mut game = against("Raider", 6);
    assert_eq!(game.hold(crate::back(), 100).damage_taken(), 0.0);
}

#[test]
fn a_stalkers_leap_hits_one_who_stands_and_misses_one_who_sidesteps_late() {
    let mut game = against("Stalker", 16);
    game.until(still(), |game| feet_of(&game.npc()).z > 0.1);
    assert!(game.gap() > 5.0);
    let leaping = game.play.clone();
    assert_eq!(game.hold(sidestep(1.0), 40).damage_taken(), 0.0);
    game.play = leaping;
    assert_eq!(game.wait(40).damage_taken(), 25.0);
}

#[test]
fn a_trooper_strafes_at_a_distance_and_a_marksman_backs_away() {
    let mut game = against("Trooper", 20);
    let places = Vec::from_iter((0..60).map(|_| (feet_of(&game.wait(10).npc()).y, game.gap())));
    assert!(places.iter().any(|(y, _)| y.abs() > 4.0) && places.iter().all(|(_, gap)| *gap > 12.0), "{places:?}");
    assert!(against("Marksman", 6).wait(600).gap() > 12.0);
}

#[test]
fn a_marksmans_aim_shows_and_stops_in_time_to_be_dodged() {
    let mut game = against("Marksman", 25);
    game.until(still(), |game| game.npc().aim.is_some());
    assert!(game.until(still(), |game| game.npc().aim.unwrap().is_locked) >= 60);
    let (locked, line) = (game.play.clone(), game.npc().aim.unwrap());
    assert!(game.play.player().body.bounds().touches_segment(line.from, line.to));
    assert_eq!((game.hold(sidestep(1.0), 30).enemy_shots(), game.damage_taken()), (1, 0.0));
    game.play = locked;
    assert_eq!(game.wait(30).damage_taken(), 30.0);
}

#[test]
fn a_drone_flies_round_a_wall_to_circle_overhead_and_falls_when_it_dies() {
    let mut game = arena("add box 10 -4 10 1 20 22\nnpc Drone 16 -4 1 270");
    game.press(Buttons::FIRE).until(still(), |game| game.damage_taken() > 0.0);
    assert!(feet_of(&game.wait(120).npc()).z > 3.5);
    game.until(still(), |game| game.npc().windup.is_some());
    assert_eq!(game.shoot_npc(0).shoot_npc(0).shoot_npc(0).living(), 0);
    assert!(feet_of(&game.wait(90).npc()).z < 0.01);
}

#[test]
fn a_bulwarks_shield_stops_bullets_from_the_front_alone() {
    let wound = |yaw: u32, weapon: &str| {
        let mut game = arena(&format!("npc Bulwark 14 0 0 {yaw}"));
        game.arm(weapon).shoot_npc(0).until(still(), |game| game.npc().health < 260.0);
        ((260.0 - game.npc().health).round(), game.count(|event| matches!(event, Event::Blocked { .. })))
    };
    assert_eq!(
        [wound(270, "revolver"), wound(90, "revolver"), wound(270, "railgun")],
        [(3.0, 1), (26.0, 0), (150.0, 0)]
    );
    assert!(wound(270, "rocket_launcher").0 > 90.0);
}

#[test]
fn an_enemy_walks_round_what_hurts_and_stops_at_a_pit() {
    let mut game = arena("hurt 5 -15 -1 9 8 1 damage=500\nnpc Raider 14 0 0 270");
    game.until(still(), |game| game.gap() < 3.0);
    assert_eq!(game.npc().health, 70.0);
    let mut game = arena("sub box 8 0 0 8 4 30\nnpc Raider 16 0 0 270");
    assert!(feet_of(&game.wait(400).npc()).z > -0.01 && game.damage_taken() > 0.0);
}

#[test]
fn the_forgemaster_stops_where_its_hammer_can_be_seen() {
    let mut game = against("Forgemaster", 14);
    let nearest = (0..600).map(|_| game.wait(1).gap()).fold(f64::MAX, f64::min);
    assert!((5.0..6.5).contains(&nearest) && game.damage_taken() > 100.0, "{nearest}");
}

#[test]
fn a_new_phase_brings_new_attacks_and_minions_die_with_their_summoner() {
    let mut game = against("Caller", 14);
    assert_eq!(game.wait(120).living(), 1);
    game.shoot_npc(0);
    assert_eq!((game.npc().phase, game.npc().clip.name), (2, "Roar"));
    assert_eq!(game.wait(300).living(), 4);

    // They are still its own after a save, even one that is loaded into an edited world.
    let save = Save::new("Home", &game.world, &game.play);
    game.world =
        game.site.open(&format!("{FLOOR}{WALLED}npc Post -20 0 0\nnpc Caller 14 0 0 270\nplayerstart 0 0 0 90"));
    let restored = save.restore(&game.world).unwrap();
    game.play = restored.simulation;
    assert_eq!((restored.fit, game.wait(120).living()), (Fit::Edited, 5));
    assert_eq!(game.arm("railgun").shoot_npc(1).living(), 1);
}

#[test]
fn enemies_attack_more_often_on_a_higher_difficulty() {
    let shots = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(|difficulty| {
        let mut game = against("Turret", 14);
        game.play = Simulation::on(difficulty, &game.world, None);
        game.wait(750).enemy_shots()
    });
    assert_eq!(shots, [9, 12, 15]);
}

#[test]
fn a_brawl_that_is_saved_and_loaded_goes_on_as_if_it_had_never_stopped() {
    let lines =
        ROSTER.into_iter().zip(0..).map(|(it, at)| format!("npc {it} {} {} 0 270\n", 8 + at / 3 * 6, at % 3 * 8 - 8));
    let text = String::from_iter(lines) + "npc Caller -9 0 0 90";
    let (mut unbroken, mut resumed) = (arena(&text), arena(&text));
    for game in [&mut unbroken, &mut resumed] {
        game.shoot_npc(10);
    }
    for second in 0..15 {
        resumed.play = resumed.reloaded();
        let input = Input { buttons: Buttons::FIRE, ..sidestep(if second % 2 == 0 { 1.0 } else { -1.0 }) };
        assert_eq!(resumed.hold(input, 47).play, unbroken.hold(input, 47).play, "in second {second}");
    }
    assert!(unbroken.play.tally().npcs > 11 && unbroken.play.tally().kills > 0);
}

#[test]
fn a_fault_in_an_attack_is_reported_with_its_line() {
    let file =
        "damage=3\n[attack mele]\nrange=2\n[attack leap]\nmass=5\nrange=2\nmin_range=4\n[attack summon]\nwhen=never";
    let site = crate::site::Site::new();
    let world = site.write("PawnDefs/Odd.cfg", file).open("npc Odd 0 0 0");
    let mut lines = Vec::from_iter(world.problems().iter().map(|problem| problem.line));
    lines.sort_unstable();
    assert_eq!(lines, [1, 2, 4, 5, 8, 9]);
}
