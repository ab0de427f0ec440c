use glam::Vec2;
use ozone_engine::sim::{Buttons, Event, Input, Mode};

use crate::{Run, assert_near, heading, holding};

#[test]
fn walking_sprinting_and_crouching_have_the_originals_speeds() {
    let both = Buttons::SPRINT | Buttons::CROUCH;
    for (buttons, speed) in [(Buttons::empty(), 7.56), (Buttons::SPRINT, 12.096), (Buttons::CROUCH, 3.78), (both, 3.78)]
    {
        assert_near(Run::on_floor("").after(holding(buttons, heading(90.0)), 60), [speed, 0.0, 0.0]);
    }
    assert_near(Run::on_floor("").after(heading(0.0), 60), [0.0, -7.56, 0.0]);
    let diagonal = 7.56 / 2.0_f64.sqrt();
    assert_near(Run::on_floor("").after(Input { walk: Vec2::ONE, ..heading(90.0) }, 60), [diagonal, diagonal, 0.0]);
}

#[test]
fn a_jump_rises_two_and_a_quarter_and_stops_at_a_ceiling() {
    for (roof, apex) in [("", 2.25), ("add box 0 0 4.5 9 1 9", 1.2)] {
        let mut run = Run::on_floor(roof);
        run.hold(holding(Buttons::JUMP, Input::default()), 1);
        let highest = run.hold(Input::default(), 70).iter().fold(0.0, |highest, feet| feet.z.max(highest));
        assert!((highest - apex).abs() < 0.001, "{highest}");
        assert_near(run.feet(), [0.0; 3]);
    }
}

#[test]
fn a_step_of_exactly_one_is_climbed_and_a_higher_one_takes_a_jump() {
    let ledge = |height: f64| Run::on_floor(&format!("add box 14 0 {} 20 {height} 20", height / 2.0));
    assert_near(ledge(1.0).after(heading(90.0), 60), [7.56, 0.0, 1.0]);
    assert_near(ledge(1.02).after(heading(90.0), 60), [3.25, 0.0, 0.0]);
    // The original also steps up in the air, and its worlds may count on that.
    for (height, is_reached) in [(3.2, true), (3.3, false)] {
        let mut run = ledge(height);
        run.hold(holding(Buttons::JUMP, heading(90.0)), 120);
        assert_eq!(run.feet().x > 4.0, is_reached);
    }
}

#[test]
fn a_wall_takes_only_the_motion_that_goes_into_it() {
    let mut run = Run::on_floor("add box 1.75 0 5 2 10 100");
    assert_near(run.after(heading(150.0), 60), [0.0, 7.56 * 0.75_f64.sqrt(), 0.0]);
    let mut cornered = Run::on_floor("add box 3 0 5 2 10 100\nadd box 0 4 5 100 10 2");
    assert_near(cornered.after(heading(130.0), 90), [1.25, 2.25, 0.0]);
}

#[test]
fn a_doorway_just_the_size_of_the_body_is_passed() {
    let mut run = Run::on_floor("add box 4 0 5 2 10 40\nsub box 4 0 1.4 2 2.8 1.5");
    assert_near(run.after(heading(90.0), 60), [7.56, 0.0, 0.0]);
}

#[test]
fn slopes_are_climbed_up_to_fifty_degrees() {
    let ramp = |rise| Run::on_floor(&format!("hull 2 -9 0 2 9 0 12 -9 0 12 9 0 12 -9 {rise} 12 9 {rise}"));
    assert_near(ramp(11.0).after(heading(90.0), 60), [7.56, 0.0, (7.56 + 0.75 - 2.0) * 1.1]);
    let mut steep = ramp(13.0);
    assert!(steep.hold(holding(Buttons::JUMP, heading(90.0)), 300).iter().all(|feet| feet.z < 3.3));
}

#[test]
fn the_eye_eases_over_steps_and_into_a_crouch() {
    let mut run = Run::on_floor("add box 6 0 0.5 6 1 20");
    let mut heights = vec![2.0];
    for _ in 0..130 {
        run.hold(heading(90.0), 1);
        heights.push(run.simulation.player().eye().z);
    }
    assert!(heights.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.2), "{heights:?}");
    assert!(heights.iter().any(|height| *height > 2.99) && heights[130] < 2.01);
    run.hold(holding(Buttons::CROUCH, Input::default()), 60);
    assert!((run.simulation.player().eye().z - 1.2).abs() < 0.01);
}

#[test]
fn only_the_flags_for_it_change_what_is_solid() {
    for (flags, is_solid) in [(0, true), (16, true), (32, true), (128, true), (1 << 28, false), (2, false)] {
        let mut run = Run::on_floor(&format!("add box 4 0 5 2 10 40 flags={flags}"));
        assert_eq!(run.after(heading(90.0), 60).x < 3.0, is_solid, "flags={flags}");
    }
}

#[test]
fn a_quantum_brush_is_solid_only_behind_ones_back() {
    let backing = Input { walk: Vec2::NEG_Y, ..heading(270.0) };
    assert_near(Run::on_floor("add box 4 0 5 2 10 40 flags=2").after(backing, 60), [2.25, 0.0, 0.0]);
    assert_near(Run::on_floor("add box 4 0 5 2 10 40 flags=268435458").after(backing, 60), [7.56, 0.0, 0.0]);
}

#[test]
fn flying_collides_and_noclip_does_not() {
    let wall = "add box 8 0 0 8 40 40";
    let rising = |mode| Input { mode, ..holding(Buttons::JUMP, Input::default()) };
    assert_near(Run::on_floor("").after(rising(Mode::Fly), 60), [0.0, 0.0, 8.1]);
    assert_near(Run::on_floor(wall).after(Input { mode: Mode::Fly, ..heading(90.0) }, 60), [3.25, 0.0, 0.0]);
    let mut run = Run::on_floor(wall);
    assert_near(run.after(Input { mode: Mode::Noclip, ..heading(90.0) }, 60), [8.1, 0.0, 0.0]);
    assert_near(run.after(Input::default(), 60), [8.1, 0.0, 20.0]);
}

#[test]
fn falling_out_of_the_world_kills_and_leads_back_to_the_start() {
    let mut run = Run::new("add box 0 0 -0.5 4 1 4");
    run.hold(heading(90.0), 40);
    assert_near(run.after(Input::default(), 700), [0.0; 3]);
    run.events.retain(|event| matches!(event, Event::Died | Event::Respawned(_)));
    assert_eq!(run.events, [Event::Died, Event::Respawned(Vec2::ZERO)]);
}
