//! Movement under our own rule set. The figures are Quake's, over 20.

use ozone_engine::sim::{Life, Mode, Recording, Replay, Save};

use super::*;

const RULES: &str = "levelinfo rules=ozone\n";
const EAST: f32 = 90.0;

fn arena(text: &str) -> Run {
    Run::new(&format!("{RULES}add box 0 0 -0.5 2000 1 2000\n{text}"))
}

fn standing(buttons: Buttons) -> Input {
    Input { buttons, look: Vec2::new(EAST, 0.0), ..Input::default() }
}

fn speeds(path: &[DVec3]) -> Vec<f64> {
    path.windows(2).map(|pair| (pair[1] - pair[0]).truncate().length() * 60.0).collect()
}

fn highest(path: &[DVec3]) -> f64 {
    path.iter().map(|feet| feet.z).fold(f64::MIN, f64::max)
}

#[test]
fn a_run_builds_up_to_quakes_speed_and_slides_to_a_stop() {
    let mut run = arena("");
    let starting = speeds(&run.hold(heading(EAST), 60));
    assert!(starting[0] < 6.0 && starting[2] < 12.0, "{starting:?}");
    assert!(starting[8..].iter().all(|speed| (speed - 16.0).abs() < 1e-6), "{starting:?}");
    let from = run.feet();
    let slid = run.after(standing(Buttons::empty()), 40).x - from.x;
    // Down to 5 it loses 4 times its speed in a second, and then 20: 11 / 4 + 25 / 40, less a step's share.
    assert!((3.0..3.4).contains(&slid), "{slid}");
    assert_eq!(run.simulation.player().velocity(), DVec3::ZERO);
    let walking = speeds(&run.hold(holding(Buttons::SPRINT, heading(EAST)), 60));
    assert!((walking[58] - 8.0).abs() < 1e-6);
}

#[test]
fn a_jump_is_quakes_and_goes_on_when_the_key_is_let_go() {
    let mut run = arena("");
    let from = run.after(heading(EAST), 30);
    run.hold(holding(Buttons::JUMP, heading(EAST)), 1);
    let flight = run.hold(standing(Buttons::empty()), 39);
    assert!((highest(&flight) - 45.56 / 20.0).abs() < 0.01);
    assert!((run.feet().x - from.x - 16.0 * 40.0 / 60.0).abs() < 0.01);
}

#[test]
fn a_held_button_jumps_once() {
    let path = arena("").hold(standing(Buttons::JUMP), 120);
    assert!(highest(&path[..40]) > 2.0 && highest(&path[45..]) < 0.01);
}

#[test]
fn strafe_jumping_gains_speed_and_jumping_straight_does_not() {
    let speed_after_hops = |turn: f32| {
        let mut run = arena("");
        run.hold(heading(EAST), 30);
        for step in 0..240 {
            let buttons = if step % 2 == 0 { Buttons::JUMP } else { Buttons::empty() };
            let walk = if turn == 0.0 { Vec2::Y } else { Vec2::X };
            run.hold(Input { walk, look: Vec2::new(EAST - turn * step as f32, 0.0), buttons, ..Input::default() }, 1);
        }
        run.simulation.player().velocity().truncate().length()
    };
    assert!((speed_after_hops(0.0) - 16.0).abs() < 1e-6);
    assert!(speed_after_hops(2.0) > 22.0, "{}", speed_after_hops(2.0));
}

#[test]
fn a_jump_is_forgiven_just_past_an_edge_and_just_before_a_landing() {
    let rises_after = |late: usize| {
        let mut run = Run::new(&format!("{RULES}add box 0 0 -0.5 10 1 10\nadd box 0 0 -50 200 1 200"));
        while run.simulation.player().ground.is_some() {
            run.hold(heading(EAST), 1);
        }
        run.hold(heading(EAST), late);
        highest(&run.hold(holding(Buttons::JUMP, heading(EAST)), 30)) > 1.5
    };
    assert!(rises_after(3) && !rises_after(10));

    let hops_again = |tapped_at: usize| {
        let mut run = arena("");
        run.hold(standing(Buttons::JUMP), 1);
        run.hold(standing(Buttons::empty()), tapped_at);
        run.hold(standing(Buttons::JUMP), 1);
        run.after(standing(Buttons::empty()), 60 - tapped_at).z > 1.0
    };
    assert!(hops_again(36) && !hops_again(25));
}

#[test]
fn a_jump_clears_quakes_ledges_and_not_its_crates() {
    for (height, is_climbed) in [(2.2, true), (3.2, false)] {
        let mut run = arena(&format!("add box 22 0 {} 40 {height} 10", height / 2.0));
        run.hold(heading(EAST), 30);
        let feet = run.after(holding(Buttons::JUMP, heading(EAST)), 60);
        assert_eq!(feet.x > 2.0 && feet.z > 2.0, is_climbed, "{feet}");
    }
}

#[test]
fn crouching_fits_a_crawlway_under_any_rules_and_stays_down_in_it() {
    for rules in ["", RULES] {
        let mut run = Run::on_floor(&format!("{rules}add box 8 0 3.8 10 4 40"));
        assert!(run.after(heading(EAST), 60).x < 2.3);
        while run.feet().x < 5.0 {
            assert!(run.simulation.steps() < 300);
            run.hold(holding(Buttons::CROUCH, heading(EAST)), 1);
        }
        run.hold(standing(Buttons::JUMP), 30);
        assert!(run.simulation.player().eye().z < 1.8);
        run.hold(heading(EAST), 200);
        assert!(run.feet().x > 14.0 && (run.simulation.player().eye().z - 2.0).abs() < 0.01);
    }
}

const POOL: &str = "add box 0 0 -15 200 30 200\nsub box 0 0 -9 30 20 30\nzone water -15 -15 -19 15 15 -0.8\n";

fn swimming(pitch: f32) -> Input {
    Input { look: Vec2::new(EAST, pitch), ..heading(EAST) }
}

#[test]
fn a_swimmer_goes_where_they_look_and_climbs_out_at_a_bank() {
    let mut run = Run::new(&format!("{RULES}{POOL}"));
    let from = run.after(swimming(45.0), 20);
    let motion = run.after(swimming(45.0), 30) - from;
    assert!((motion.x - motion.z).abs() < 0.1 && (motion.length() - 11.2 / 2.0).abs() < 0.3, "{motion}");
    let feet = run.after(swimming(45.0), 180);
    assert!(feet.x > 16.0 && feet.z.abs() < 0.01, "{feet}");
}

#[test]
fn air_runs_out_under_our_rules_only() {
    let health_after = |rules: &str, seconds: usize| {
        let mut run = Run::new(&format!("{rules}{POOL}"));
        run.hold(Input::default(), seconds * 60);
        run.simulation.player_stats().health.value
    };
    assert_eq!([health_after(RULES, 11), health_after(RULES, 15), health_after("", 30)], [100.0, 100.0 - 30.0, 100.0]);
}

#[test]
fn death_waits_for_a_click_and_then_the_level_is_as_at_the_checkpoint() {
    let mut run = Run::new(&format!(
        "{RULES}add box 0 0 -0.5 60 1 10\ntrigger \"\" 8 -5 0 9 5 4 checkpoint\npickup RedKey 4 0 1\npickup BlueKey 20 0 1"
    ));
    for deaths in 1..=5 {
        run.hold(heading(EAST), 600);
        assert!(matches!(run.simulation.life(), Life::Dead { .. }));
        assert!(run.simulation.inventory().find("BlueKey").is_some());
        run.hold(standing(Buttons::FIRE), 1);
        let inventory = run.simulation.inventory();
        assert!(inventory.find("RedKey").is_some() && inventory.find("BlueKey").is_none());
        assert!(run.simulation.life() == Life::Alive && (7.0..9.0).contains(&run.feet().x), "{}", run.feet());
        assert_eq!(run.simulation.tally().deaths, deaths);
    }
    assert_eq!(run.events.iter().filter(|event| **event == Event::Checkpoint).count(), 1);
}

/// Runs off the east end of the floor, dies, and clicks.
fn fall_and_go_back(run: &mut Run) {
    run.hold(heading(EAST), 500);
    assert!(matches!(run.simulation.life(), Life::Dead { .. }));
    run.hold(standing(Buttons::FIRE), 1);
    assert_eq!(run.simulation.life(), Life::Alive);
}

#[test]
fn the_levels_time_goes_on_through_a_death_before_the_first_checkpoint() {
    let mut run = Run::new(&format!("{RULES}add box 0 0 -0.5 10 1 10"));
    for deaths in 1..=2 {
        fall_and_go_back(&mut run);
        run.hold(Input::default(), 1);
        let totals = run.simulation.totals();
        assert_eq!((totals.deaths, totals.steps), (deaths, 1 + 502 * u64::from(deaths)));
    }
}

#[test]
fn death_leads_back_to_a_save_in_mid_jump_with_the_speed_to_get_across() {
    // The pit runs from 8 to 15.
    let mut run = Run::new(&format!("{RULES}add box 0 0 -0.5 16 1 10\nadd box 22 0 -0.5 14 1 10"));
    run.hold(heading(EAST), 30);
    run.hold(holding(Buttons::JUMP, heading(EAST)), 15);
    assert!(run.simulation.player().ground.is_none() && (9.0..14.0).contains(&run.feet().x), "{}", run.feet());
    run.simulation = Save::new("Pit", &run.world, &run.simulation).restore(&run.world).unwrap().simulation;
    fall_and_go_back(&mut run);
    let landed = run.after(standing(Buttons::empty()), 90);
    assert!(landed.x > 15.0 && landed.z.abs() < 0.01, "{landed}");
}

#[test]
fn a_reloaded_world_brings_its_own_movement() {
    let mut run = Run::on_floor("");
    run.world = arena("").world;
    run.simulation.carry_over(&run.world, Mode::Walk);
    assert!((speeds(&run.hold(heading(EAST), 60))[58] - 16.0).abs() < 1e-6);
}

#[test]
fn no_push_throws_the_player_faster_than_the_limit() {
    let mut jumping = arena("");
    jumping.hold(standing(Buttons::JUMP), 5);
    for direction in [DVec3::X, DVec3::Z, DVec3::NEG_Z] {
        let mut player = *jumping.simulation.player();
        player.push(direction * 1e9);
        assert!((player.velocity().dot(direction) - 200.0).abs() < 1e-6, "{direction}");
    }
}

#[test]
fn a_rule_set_that_does_not_exist_is_named() {
    let problems = World::from_text("levelinfo rules=ozon").unwrap().problems();
    assert!(problems[0].to_string().contains("no rule set `ozon`"), "{problems:?}");
}

#[test]
fn a_replay_says_at_which_step_it_strays() {
    let mut run = arena("");
    let mut recording = Recording::new("Arena", &run.world, None);
    for _ in 0..200 {
        recording.push(heading(EAST));
        run.hold(heading(EAST), 1);
        recording.note_state(&run.simulation);
    }
    let complaints = |mut run: Run| {
        let mut replay = Replay::new(Recording::from_text(&recording.to_text()).unwrap());
        let mut complaints = Vec::new();
        while let Some(input) = replay.next_input() {
            run.hold(input, 1);
            complaints.extend(replay.check(&run.simulation).err());
        }
        complaints
    };
    assert!(complaints(arena("")).is_empty());
    // The wall is met after about 100 steps.
    let [complaint] = &complaints(arena("add box 27.5 0 2 1 4 10"))[..] else { panic!("it is said once") };
    assert!(complaint.contains("at step 120: the player") && complaint.ends_with("step 90"), "{complaint}");
}

#[test]
fn a_crouch_in_a_version_1_recording_stops_where_it_did() {
    let recording = Recording::from_text("ozone-recording 1\nwalk 200,0,1,90,0,2\nend").unwrap();
    assert!(recording.is_old);
    let mut run = Run::on_floor("add box 8 0 3.8 10 4 40");
    recording.into_inputs().for_each(|input| _ = run.hold(input, 1));
    assert_near(run.feet(), [2.25, 0.0, 0.0]);
}
