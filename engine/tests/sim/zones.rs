use glam::{DVec3, Vec2};
use ozone_engine::sim::{Buttons, Event, Input};

use crate::{Run, assert_near, heading, holding};

const EVERYWHERE: &str = "-50 -50 -50 50 50 50 1";

#[test]
fn water_sinks_slowly_and_a_stroke_lifts() {
    let mut run = Run::on_floor(&format!("zone water {EVERYWHERE}"));
    let (mut speed, mut height) = (5.0, 0.0);
    let path = [run.hold(holding(Buttons::JUMP, Input::default()), 1), run.hold(Input::default(), 39)].concat();
    for feet in path {
        speed = (speed - 8.0 / 60.0) * 0.95;
        height += speed / 60.0;
        assert_near(feet, [0.0, 0.0, height]);
    }
}

#[test]
fn a_ladder_is_climbed_held_and_left_at_its_top() {
    let mut run = Run::on_floor("add box 11 0 4 20 8 20\nzone ladder 0 -1 0 1 1 8 1");
    assert_near(run.after(heading(90.0), 30), [0.25, 0.0, 3.0]);
    assert_near(run.after(Input::default(), 30), [0.25, 0.0, 3.0]);
    run.hold(heading(90.0), 120);
    assert!(run.feet().x > 5.0 && (run.feet().z - 8.0).abs() < 0.004, "{}", run.feet());
}

#[test]
fn the_smallest_zone_gives_the_physics() {
    let mut run =
        Run::on_floor(&format!("zone gravity -9 -9 -9 9 9 30 1 gravity=4 jump=8\nzone sky {EVERYWHERE} jump=1"));
    run.hold(holding(Buttons::JUMP, Input::default()), 1);
    assert_near(run.after(Input::default(), 119), [0.0, 0.0, 8.0]);
}

#[test]
fn reversed_gravity_turns_the_player_over_even_in_a_narrow_shaft() {
    let shaft = "add box 0 0 10 40 30 40\nsub box 0 0 6 1.6 12 1.6\nsub box 0 0 13 30 4 30";
    let mut run = Run::new(&format!("{shaft}\nzone gravity {EVERYWHERE} gravity=-18"));
    run.hold(Input::default(), 16);
    assert_ne!(run.simulation.player().orientation.up, DVec3::NEG_Z);
    run.hold(Input::default(), 1);
    assert_eq!(run.simulation.player().orientation.up, DVec3::NEG_Z);
    assert_near(run.after(Input::default(), 120), [0.05, 0.0, 15.0]);
    assert_near(run.after(heading(0.0), 60), [0.05, -7.56, 15.0]);
    let camera = run.simulation.camera(1.0, Vec2::ZERO, 60.0);
    assert_near(camera.axes.y_axis, [0.0, 0.0, -1.0]);
    assert_near(camera.eye, [0.05, -7.56, 13.0]);
}

#[test]
fn sideways_gravity_makes_a_wall_the_floor() {
    let mut run = Run::on_floor(&format!("add box 11 0 20 2 40 80\nzone gravity {EVERYWHERE} gravity_vector=(1,0,0)"));
    let landed = run.after(Input::default(), 120);
    assert!((landed.x - 10.0).abs() < 0.004, "{landed}");
    assert_near(run.simulation.player().body.bounds().size(), [2.8, 1.5, 1.5]);
    let up_the_wall = run.after(heading(90.0), 60);
    assert_near(up_the_wall - landed, [0.0, 0.0, 7.56]);
    run.hold(holding(Buttons::JUMP, Input::default()), 1);
    assert_near(run.after(Input::default(), 29) - up_the_wall, [-2.25, 0.0, 0.0]);
}

#[test]
fn no_speed_tunnels_through_a_plane() {
    for physics in ["", "gravity=60000 terminal=60000"] {
        let zone = format!("zone sky -9 -9 -9 9 9 950 1 {physics}");
        let mut run = Run::new(&format!("add pln 0 0 0 0 0 1\n{zone}\nplayerstart 0 0 900"));
        assert_near(run.after(Input::default(), 1100), [0.0; 3]);
        assert!(!run.events.contains(&Event::Died));
    }
}
