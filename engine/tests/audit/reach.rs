use glam::{DVec3, Vec2};
use ozone_engine::{
    geometry::Aabb,
    reach::{Explorer, Flood, Opening, ReachCourse, ReachTarget},
    sim::{Buttons, Input, Player},
};

use super::{
    inputs::{pick, seeds},
    names::script,
    *,
};

/// A floor from -10 to 10 whose top is at zero, and a start at its west end. What a test adds begins on line 3.
const YARD: &str = "add box 0 0 -0.5 20 1 20\nplayerstart -8 0.3 0\n";

/// The lines of the findings.
fn out_of_reach(world: &World) -> Vec<usize> {
    let findings = audit::run(world, &AuditOptions { thorough: true, ..AuditOptions::default() }).findings;
    let problems = findings.into_iter().map(|finding| finding.problem);
    problems.filter(|problem| problem.fault.rule == "unreachable").map(|problem| problem.line).collect()
}

/// Whether the exit or key with which `text` begins passes.
fn passes(text: &str) -> bool {
    let lines = out_of_reach(&World::from_text(&format!("{YARD}{text}")).unwrap());
    assert!(matches!(lines[..], [] | [3]), "{lines:?}");
    lines.is_empty()
}

fn key_on_a_block(height: f64) -> String {
    format!("pickup Key 6 0 {}\nadd box 6 0 {} 8 {height} 8\n", height + 0.5, height / 2.0)
}

/// A closed room whose west wall has a hole of this size, with its sill at `sill`.
fn exit_in_a_room(width: f64, height: f64, sill: f64, yaw: f64) -> String {
    let middle = sill + height / 2.0;
    format!(
        "portal Courtyard 6 -1 0 7 1 2\nadd box 5 0 5 10 10 10 rot={yaw}\nsub box 5 0 4.5 8 9 8 rot={yaw}\n\
         sub box 1 0.37 {middle} 5 {height} {width} rot={yaw}\n"
    )
}

#[test]
fn a_ledge_is_in_reach_of_a_jump_and_a_step() {
    assert!(passes(&key_on_a_block(3.25)));
    assert!(!passes(&key_on_a_block(3.6)));
    assert_trips("pickup Coin 0 0 30", &[]);
}

#[test]
fn a_low_crate_brings_a_ledge_within_reach() {
    assert!(passes(&format!("{}add box -3 7 0.25 0.3 0.5 0.3", key_on_a_block(3.7))));
}

#[test]
fn a_key_in_the_air_is_taken_with_the_head() {
    assert!(passes("pickup Key 0 0 5.5"));
    assert!(!passes("pickup Key 0 0 6.2"));
}

#[test]
fn a_doorway_must_fit_the_body() {
    assert!(passes(&exit_in_a_room(1.5, 2.8, 0.0, 0.0)));
    assert!(passes(&exit_in_a_room(2.1, 2.8, 0.0, 25.0)));
    assert!(!passes(&exit_in_a_room(1.2, 4.0, 0.0, 0.0)));
    // Crouched, it is 1.6 tall.
    assert!(passes(&exit_in_a_room(4.0, 1.7, 0.0, 0.0)));
    assert!(!passes(&exit_in_a_room(4.0, 1.4, 0.0, 0.0)));
}

#[test]
fn a_window_is_a_way_in() {
    assert!(passes(&exit_in_a_room(1.6, 2.9, 3.0, 0.0)));
    assert!(!passes(&exit_in_a_room(1.6, 2.9, 4.0, 0.0)));
}

#[test]
fn a_gap_is_crossed_by_a_sprinting_jump_and_a_wider_one_by_a_drop() {
    let island = |gap: f64, top: f64| {
        let x = 14.0 + gap;
        format!("pickup Key {x} 0 {}\nadd box {x} 0 {} 8 1 8", top + 0.5, top - 0.5)
    };
    assert!(passes(&island(14.5, 0.0)));
    assert!(!passes(&island(18.0, 0.0)));
    assert!(passes(&island(18.0, -6.0)));
}

#[test]
fn the_player_steers_in_the_air_onto_a_shelf_under_the_floor() {
    assert!(passes("pickup Key 5.2 0 -7.5\nadd box 5.2 0 -8.5 2 1 2"));
}

#[test]
fn stairs_ladders_water_and_gravity_zones_lead_up() {
    let tower = key_on_a_block(8.0);
    assert!(!passes(&tower));
    for way in [
        "add box -1 0 1.5 2 3 2\nadd box 1 0 3 2 6 2",
        "zone ladder 1 -1 0 2 1 8",
        "zone ladder -6 6 0 -5 7 9",
        "zone water -4 -4 0 2 4 8",
        "zone gravity -4 -4 0 2 4 12 gravity=4",
        "zone gravity -4 -2 0 0 2 6 gravity=-18",
        "zone gravity -4 -2 0 -2 2 1 jump=18",
    ] {
        assert!(passes(&format!("{tower}{way}")), "{way}");
    }
    for way in ["zone ladder 1 -1 0 2 1 3", "zone water -4 -4 0 2 4 3", "zone gravity -4 -4 0 2 4 12 gravity=14"] {
        assert!(!passes(&format!("{tower}{way}")), "{way}");
    }
}

#[test]
fn what_a_door_asks_for_is_a_key() {
    let on_a_block = key_on_a_block(8.0).replace("Key", "PistonPart");
    assert!(passes(&on_a_block));
    assert!(!passes(&format!("{on_a_block}door door.glb -90 5 0 0 key=PistonPart")));
}

#[test]
fn a_lift_may_lead_there() {
    let lift = |x| format!("{}add box {x} 0 0.25 3 0.5 3 move=(0,0,8) moveOn=ride", key_on_a_block(8.0));
    assert!(passes(&lift(0)));
    assert!(!passes(&lift(-90)));
}

#[test]
fn a_door_counts_as_open_and_as_no_more() {
    let door = |width| format!("{}add box 0.5 0.37 1.5 0.5 3 3 move=(0,0,3)", exit_in_a_room(width, 3.0, 0.0, 0.0));
    assert!(passes(&door(3.0)));
    assert!(!passes(&door(1.0)));
}

#[test]
fn a_script_that_teleports_or_hastens_may_lead_there() {
    let lines = |command| {
        let data = Data::new().file("Worlds/Here/pad.ozls", script("pad", command));
        let data = data.file("boots.ozls", "entity \"Boots\" : armor {\n stats { move_speed_bonus = 0.5 }\n}");
        let pen = "sub box -45 -45 -0.5 60 2 60\nadd box -45 -45 -0.5 6 1 6\ntrigger pad -46 -46 0 -44 -44 3";
        out_of_reach(&data.staged(&format!("{}{pen}", key_on_a_block(8.0))))
    };
    assert_eq!(lines("msg \"Nothing happens\""), [3]);
    assert_eq!(lines("teleport 8 10 2"), [0_usize; 0]);
    assert_eq!(lines("grant_item \"Boots\""), [0_usize; 0]);
}

#[test]
fn in_a_world_too_large_to_search_only_what_is_certain_is_said() {
    let passes = |text: String| passes(&format!("{text}add box 0 0 -1 4000 1 4000"));
    assert!(!passes(key_on_a_block(8.0)));
    assert!(!passes(exit_in_a_room(0.4, 4.0, 0.0, 0.0)));
    assert!(passes(exit_in_a_room(1.6, 2.9, 4.0, 0.0)));
}

#[test]
fn no_place_that_a_random_player_gets_to_is_out_of_reach() {
    let mut searched_out = 0;
    for mut random in seeds(8) {
        let mut text = YARD.to_owned();
        for _ in 0..10 {
            let [x, y, z, a, b, c, yaw] = [18.0, 24.0, 6.0, 5.0, 4.0, 5.0, 90.0].map(|most| random.f64() * most + 0.2);
            let (x, y) = (x - 3.0, y - 12.0);
            text += &match random.u8(..10) {
                0 => {
                    let kind = pick(&mut random, &["water", "ladder"]);
                    format!("zone {kind} {x} {y} 0 {} {} {z}\n", x + a, y + c)
                }
                1 | 2 => format!("add box {x} {y} {z} {a} 0.4 {c} rot={yaw} pitch={}\n", b * 12.0),
                _ => format!("add box {x} {y} {} {a} {b} {c} rot={}\n", z - 1.0, pick(&mut random, &[0.0, yaw])),
            };
        }
        let world = World::from_text(&text).unwrap();
        let start = Player::new(&world, DVec3::new(-8.0, 0.3, 0.0));
        // The first is high in the air, where only a flood that gets everywhere tells that it is out of reach.
        let (mut goals, mut player) = (vec![Aabb::of([DVec3::new(-3.0, 0.0, 25.0)])], start);
        for _ in 0..1500 {
            let buttons = Buttons::from_bits_truncate(random.u32(..)) & (Buttons::JUMP | Buttons::SPRINT);
            let input = Input { walk: Vec2::Y, look: Vec2::X * random.f32() * 360.0, buttons, ..Input::default() };
            (0..random.u8(4..30)).for_each(|_| player.step(&world, &input));
            if player.feet().z < -8.0 {
                player = start;
            } else if player.ground.is_some() {
                goals.push(Aabb::around(player.body.centre, DVec3::splat(0.5)));
            }
        }
        let targets = goals.iter().map(|bounds| ReachTarget { bounds: *bounds, must_see: None }).collect();
        let course = ReachCourse { targets, sprint_speed: start.top_speed(), ..ReachCourse::default() };
        let mut flood = Flood::new(&world, &course, usize::MAX);
        flood.open(Opening::Arrival(start.feet()));
        let mut missed = Vec::from_iter(0..goals.len());
        while let Some(found) = flood.explore().filter(|found| !found.is_empty()) {
            missed.retain(|goal| !found.contains(goal));
        }
        let wrong = missed.iter().find(|goal| **goal > 0).map(|goal| goals[*goal].centre());
        assert_eq!(wrong, None, "{text}");
        searched_out += missed.len();
    }
    assert!(searched_out >= 2, "{searched_out}");
}

#[test]
fn a_cellar_under_terrain_is_reached_only_through_a_hole() {
    let text = "portal Courtyard -1 -1 -5 1 1 -3\nadd box 0 0 -2.6 12 6 12\nsub box 0 0 -1 8 8 8\nplayerstart 10 10 0\n\
                heightmap \"\" GameData/Tex/Base/grass.png 0 0 0 1 30 32 30 cells=10 edits=a\n";
    for (patch, lines) in [("", &[1][..]), ("terrainPatch a 0 0 holes=0*132,1,1", &[])] {
        assert_eq!(out_of_reach(&World::from_text(&format!("{text}{patch}")).unwrap()), lines);
    }
}
