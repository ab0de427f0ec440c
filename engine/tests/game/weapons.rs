//! The weapons and items of our own rule set, played by input alone.

use glam::{DVec3, Vec2};
use ozone_engine::{
    sim::{Buttons, Event, Input, InventoryCommand, Power, Save, Simulation},
    world::Difficulty,
};

use super::{DUMMY, EAST, Game, forward, holding, still};

const RULES: &str = "levelinfo rules=ozone\n";
/// Its face is at x = 20.
const WALL: &str = "add box 20.5 0 10 1 20 30\n";
/// As tall as the player, and too heavy to be pushed far.
const TARGET: (&str, &str) =
    ("PawnDefs/Target.cfg", "maxHealth=1000\nspeed=0\naggroRange=0\nattackRange=0\nhearRange=0\nheight=2.8");
/// It strikes for 5 each second.
const BOXER: (&str, &str) = ("PawnDefs/Boxer.cfg", "speed=0\naggroRange=20\nattackRange=4\ndamage=5");

fn arena(text: &str) -> Game {
    Game::with(&[DUMMY, TARGET, BOXER], &format!("{RULES}{text}"))
}

fn armed(weapon: &str, text: &str) -> Game {
    let mut game = arena(text);
    game.give(weapon);
    let slot = game.play.definitions().item(weapon).and_then(|item| item.weapon()?.slot).unwrap();
    game.order(InventoryCommand::Select(slot));
    assert_eq!(game.held(), Some(weapon));
    game
}

fn firing_at(look: Vec2) -> Input {
    Input { look, ..holding(Buttons::FIRE) }
}

impl Game {
    fn ammo(&self, kind: &str) -> u32 {
        self.play.inventory().ammo_of(kind)
    }

    fn armor(&self) -> f32 {
        self.play.player_stats().armor.points
    }

    fn wounds(&self) -> Vec<f32> {
        self.play.npcs().map(|npc| npc.kind.health - npc.health).collect()
    }

    fn impacts(&self) -> Vec<DVec3> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Impact { at, .. } = event { Some(*at) } else { None })
            .collect()
    }

    fn blast(&self) -> Option<DVec3> {
        self.events.iter().find_map(|event| if let Event::Exploded { at, .. } = event { Some(*at) } else { None })
    }

    fn weapons(&self) -> Vec<&str> {
        self.play.inventory().hotbar.iter().map(|slot| slot.as_ref().map_or("", |item| &item.name)).collect()
    }
}

#[test]
fn a_new_game_starts_with_the_kit_and_the_original_rules_with_nothing() {
    let game = arena("");
    assert_eq!(game.weapons(), ["machete", "revolver", "", "", "", "", "", ""]);
    assert_eq!((game.held(), game.ammo("bullets"), game.ammo("shells")), (Some("revolver"), 40, 0));
    assert_eq!(Game::new("").play.inventory().items().count(), 0);
}

#[test]
fn exact_weapons_hit_where_the_crosshair_is() {
    let look = Vec2::new(100.0, 15.0);
    for weapon in ["revolver", "railgun", "rocket_launcher"] {
        let mut game = armed(weapon, WALL);
        let camera = game.hold(Input { look, ..still() }, 5).play.camera(1.0, look, 90.0);
        let aim = camera.axes.z_axis;
        let crosshair = camera.eye + aim * (20.0 - camera.eye.x) / aim.x;
        game.hold(firing_at(look), 1);
        assert_eq!(game.impacts().len(), usize::from(weapon != "rocket_launcher"), "a hitscan lands at once");
        let landed = game.wait(60).blast().unwrap_or_else(|| game.impacts()[0]);
        assert!(landed.distance(crosshair) < 0.11, "{weapon}: {landed} is not {crosshair}");
    }
}

#[test]
fn recoil_kicks_the_view_and_leaves_the_aim_alone() {
    let mut game = armed("railgun", "");
    let before = game.wait(5).play.camera(1.0, EAST, 90.0).axes;
    game.press(Buttons::FIRE);
    assert!(game.play.view_kick(1.0) > 2.0 && game.play.camera(1.0, EAST, 90.0).axes == before);
}

#[test]
fn buckshot_is_one_heavy_wound_up_close_and_scatters_at_range() {
    let shot_from = |distance: f64| {
        let mut game = armed("scattergun", &format!("npc Target {distance} 0 0"));
        game.press(Buttons::FIRE);
        assert_eq!(game.count(|event| matches!(event, Event::Hit { .. })), 1);
        game.wounds()[0]
    };
    assert_eq!(shot_from(3.0), 117.0);
    assert!((9.0..59.0).contains(&shot_from(25.0)));
}

#[test]
fn only_the_rail_passes_through_a_row_and_nothing_through_a_wall() {
    let row = format!("{WALL}npc Target 5 0 0\nnpc Target 10 0 0\nnpc Target 15 0 0\nnpc Target 25 0 0");
    assert_eq!(armed("railgun", &row).press(Buttons::FIRE).wounds(), [150.0, 150.0, 150.0, 0.0]);
    assert_eq!(armed("revolver", &row).press(Buttons::FIRE).wounds(), [26.0, 0.0, 0.0, 0.0]);
}

#[test]
fn the_machete_hits_what_is_ahead_and_in_reach() {
    let swing = |place: &str| armed("machete", &format!("npc Target {place} 0")).press(Buttons::FIRE).wounds()[0];
    assert_eq!(["3 0", "5 0", "2 2", "-2 0"].map(swing), [35.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_blast_falls_off_with_distance_and_a_wall_shields_from_it() {
    let crowd = "npc Target 18 2 0\nnpc Target 18 5 0\nnpc Target 18 9 0\nnpc Target 22 0 0";
    let wounds = armed("rocket_launcher", &format!("{WALL}{crowd}")).press(Buttons::FIRE).wait(40).wounds();
    assert!(wounds[0] > 60.0 && (15.0..45.0).contains(&wounds[1]), "{wounds:?}");
    assert_eq!(wounds[2..], [0.0, 0.0]);
}

#[test]
fn a_grenade_bounces_until_its_fuse_ends_but_goes_off_on_a_body() {
    let mut game = armed("grenade_launcher", "add box 12.5 0 10 1 20 30");
    game.hold(holding(Buttons::FIRE), 1);
    assert_eq!(game.until(still(), |game| game.blast().is_some()), 134, "2.25 seconds after the shot");
    let blast = game.blast().unwrap();
    assert!(game.has_heard("grenade_bounce") && blast.x < 11.0 && (0.0..0.5).contains(&blast.z), "{blast}");

    let mut game = armed("grenade_launcher", "npc Target 12 0 0");
    assert!(game.hold(holding(Buttons::FIRE), 1).until(still(), |game| game.blast().is_some()) < 30);
    assert!(game.wounds()[0] > 110.0);
}

/// In Quake it costs about half of one's health, and reaches 200 to 280 of its units.
#[test]
fn a_rocket_jump_is_as_high_as_quakes() {
    let mut game = armed("rocket_launcher", "");
    let down = Vec2::new(EAST.x, -89.0);
    game.wait(5).hold(Input { look: down, ..holding(Buttons::FIRE | Buttons::JUMP) }, 1);
    let height = (0..120).map(|_| game.wait(1).feet().z).fold(0.0, f64::max);
    println!("height {height}, health {}", game.health());
    assert!((10.0..14.0).contains(&height), "{height}");
    assert!((50.0..60.0).contains(&game.health()), "{}", game.health());
}

#[test]
fn two_guns_share_their_bullets_and_a_dry_one_is_put_away() {
    let mut game = armed("chaingun", "");
    assert_eq!(game.ammo("bullets"), 80);
    let steps = game.until(holding(Buttons::FIRE), |game| game.held() != Some("chaingun"));
    assert!((359..=362).contains(&steps), "80 shots at 0.075 seconds, not {steps} steps");
    assert_eq!(game.count(|event| matches!(event, Event::Shot { .. })), 80);
    assert_eq!((game.held(), game.ammo("bullets")), (Some("machete"), 0));
    assert_eq!(game.order(InventoryCommand::Select(1)).held(), Some("machete"));
    assert_eq!(game.messages().last(), Some(&"No bullets for the Revolver"));
    assert_eq!(game.give("Bullets").order(InventoryCommand::Last).held(), Some("chaingun"));
}

#[test]
fn weapons_keep_their_keys_and_only_a_new_one_comes_into_the_hand() {
    let mut game = arena("");
    game.give("railgun").give("scattergun");
    assert_eq!(game.weapons(), ["machete", "revolver", "scattergun", "", "", "", "railgun", ""]);
    game.give("railgun");
    assert_eq!((game.held(), game.ammo("cells")), (Some("scattergun"), 10));
    use InventoryCommand::*;
    let held = [Last, Last, Select(4), Next, Next, Previous].map(|order| game.order(order).held().unwrap().to_owned());
    assert_eq!(held, ["railgun", "scattergun", "scattergun", "railgun", "machete", "railgun"]);
    assert_eq!(game.press(Buttons::DROP).held(), Some("railgun"));
}

#[test]
fn a_pickup_that_is_not_needed_stays_unless_it_sets_something_off() {
    let items = ["HealthPack", "Shells", "LightArmor", "scattergun", "machete", "HealthLarge"];
    let lines = items.map(|item| format!("pickup {item} 4 0 0.5 0\n")).concat();
    let mut game = arena(&format!("{lines}pickup HealthSmall 4 0 0.5 0 target=hint\nrelay hint 0 0 5 message=Found"));
    game.play.give_arsenal(&game.world);
    game.give("MediumArmor").until(forward(), |game| game.feet().x > 7.0);
    assert_eq!(game.play.pickups().map(|pickup| pickup.item.name.as_str()).collect::<Vec<_>>(), items);
    assert!(game.messages().contains(&"Found"));

    game.order(InventoryCommand::Select(2)).press(Buttons::FIRE).until(super::back(), |game| game.feet().x < 0.0);
    assert_eq!((game.ammo("shells"), game.play.pickups().count()), (60, 5), "one box fills it up");
}

fn boxers(count: usize) -> String {
    let place = |at: usize| glam::DVec2::from_angle(at as f64 * std::f64::consts::TAU / count as f64) * 3.0;
    (0..count)
        .map(place)
        .map(|at| format!("npc Boxer {} {} 0 {}\n", at.x, at.y, 90.0 + (-at).to_angle().to_degrees()))
        .collect()
}

#[test]
fn damage_grows_with_the_crowd_under_our_rules_only() {
    let lost =
        |rules: &str, count| 100.0 - Game::with(&[BOXER], &format!("{rules}{}", boxers(count))).wait(60).health();
    assert_eq!([1, 3, 6].map(|count| lost(RULES, count)), [5.0, 15.0, 30.0]);
    assert_eq!(lost("", 6), 5.0);
}

#[test]
fn difficulty_scales_damage_and_ammunition() {
    let outcome = |difficulty| {
        let mut game = arena(&boxers(2));
        game.play = Simulation::on(difficulty, &game.world, None);
        (game.give("Shells").wait(60).health(), game.ammo("shells"))
    };
    assert_eq!(
        [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(outcome),
        [(95.0, 12), (90.0, 8), (85.0, 8)]
    );
}

#[test]
fn armour_takes_its_share_until_it_is_gone() {
    let mut game = arena(&boxers(4));
    assert_eq!((game.give("HeavyArmor").wait(60).health(), game.armor()), (96.0, 184.0));
    assert_eq!((game.give("ArmorShard").give("LightArmor").wait(60).health(), game.armor()), (92.0, 173.0));
    let mut game = arena(&boxers(4));
    assert_eq!((game.give("ArmorShard").wait(60).health(), game.armor()), (85.0, 0.0));
}

#[test]
fn mega_health_goes_past_the_most_and_wears_off() {
    let mut game = arena("");
    assert_eq!(game.give("MegaHealth").give("MegaHealth").give("HealthPack").give("railgun").health(), 200.0);
    assert!((game.wait(600).health() - 190.0).abs() < 0.01);
    assert_eq!(game.wait(5500).health(), 100.0);
}

#[test]
fn power_ups_work_for_their_time() {
    let mut game = arena("npc Target 10 0 0");
    assert_eq!(game.give("Overdrive").press(Buttons::FIRE).wounds(), [78.0]);
    assert_eq!(game.until(still(), |game| game.play.powerups().count() == 0), 30 * 60 - 2);
    assert!(game.has_heard("powerup_ending"));
    assert_eq!(game.press(Buttons::FIRE).wounds(), [104.0]);

    let mut game = arena(&format!("{}hurt -2 -2 0 2 2 3 damage=1", boxers(2)));
    assert_eq!(game.give("Aegis").wait(29 * 60).health(), 100.0);
    assert!(game.wait(2 * 60).health() < 100.0 && !game.play.player_stats().has_power(Power::Protection));
}

#[test]
fn a_rebreather_gives_air_and_keeps_slime_out() {
    let slime = ("Worlds/slime.ozls", include_str!("../../../game_data/Import/quake_slime.ozls"));
    let mut game = Game::with(&[slime], &format!("{RULES}zone water -9 -9 -1 9 9 30 name=quake_slime"));
    assert_eq!(game.give("Rebreather").wait(44 * 60).health(), 100.0);
    assert_eq!(game.wait(90).health(), 92.0);
}

#[test]
fn a_save_keeps_supplies_and_shots_in_flight_and_tops_nothing_up() {
    let mut game = arena("");
    game.hold(holding(Buttons::FIRE), 100).give("MegaHealth").give("LightArmor").give("Overdrive");
    game.give("grenade_launcher").wait(30).press(Buttons::FIRE);
    assert_eq!((game.ammo("bullets"), game.play.projectiles().len()), (35, 1));
    let file = game.site.path("../saves/quick.save");
    Save::new("World", &game.world, &game.play).write(&file).unwrap();
    assert!(Save::read(&file).unwrap().restore(&game.world).unwrap().simulation == game.play);
}

fn give_the_originals_items(game: &mut Game) {
    for item in ["Medkit", "shotgun_01", "Armor", "Ammo", "RedKey", "rifle_01"] {
        game.give(item);
    }
}

#[track_caller]
fn assert_exchanged(game: &mut Game) {
    assert_eq!(game.weapons(), ["machete", "revolver", "scattergun", "chaingun", "", "", "", ""]);
    assert_eq!((game.held(), game.ammo("bullets"), game.ammo("shells")), (Some("scattergun"), 90, 8));
    assert_eq!((game.armor(), game.play.defense(), game.has("RedKey")), (150.0, 0.0, true));
    assert_eq!(game.press(Buttons::FIRE).ammo("shells"), 7);
}

#[test]
fn the_originals_items_are_exchanged_at_a_portal() {
    let next = format!("{}{RULES}playerstart 0 0 0 90", super::FLOOR);
    let mut game = Game::with(&[("Worlds/Next/World.ozone", &next)], "portal Next 4 -2 0 5 2 3");
    give_the_originals_items(&mut game);
    game.until(forward(), |game| game.has("machete"));
    assert_exchanged(&mut game);
}

#[test]
fn the_originals_items_are_exchanged_in_a_save_whose_level_has_taken_our_rules() {
    let mut before = Game::new("");
    give_the_originals_items(&mut before);
    before.wait(5);
    let save = Save::new("World", &before.world, &before.play);
    let mut game = arena("");
    game.play = save.restore(&game.world).unwrap().simulation;
    assert_exchanged(&mut game);
}

#[test]
fn an_original_pickup_gives_its_replacement_and_our_guns_never_run_dry_under_the_original_rules() {
    let mut game = arena("pickup shotgun_01 4 0 0.5 0");
    assert_eq!(game.play.pickups().next().unwrap().item.name, "scattergun");
    game.until(forward(), |game| game.held() == Some("scattergun"));

    let mut game = Game::new("");
    game.give("chaingun").hold(holding(Buttons::FIRE), 450);
    assert_eq!(game.count(|event| matches!(event, Event::Shot { .. })), 100);
}
