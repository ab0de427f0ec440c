//! Ground that must be crossed at full speed, at any angle and both ways.

use std::fmt::Write;

use glam::{DVec2, Vec2};
use ozone_engine::sim::Input;

use crate::{Run, WALK, heading, inputs::seeds};

fn cross_both_ways(name: &str, text: &str) {
    for (index, mut random) in seeds(12).enumerate() {
        let yaw = [90.0, 45.0, 135.0].get(index).copied().unwrap_or(40.0 + 100.0 * random.f32());
        let mut run = Run::new(text);
        for input in [heading(yaw), Input { walk: Vec2::NEG_Y, ..heading(yaw) }] {
            let direction = DVec2::from_angle(f64::from(yaw - 90.0).to_radians()) * f64::from(input.walk.y);
            for _ in 0..200 {
                let before = run.feet();
                let made = (run.after(input, 1) - before).truncate();
                assert!(made.distance(direction * WALK) < 1e-6, "{name}: stalled at {before} with yaw {yaw}: {made}");
                assert!(run.simulation.player().ground.is_some(), "{name}: left the ground at {before} with yaw {yaw}");
            }
        }
    }
}

#[test]
fn seams_between_boxes_turned_boxes_and_cut_faces_do_not_catch() {
    let (mut tiles, mut turned, mut cut) = (String::new(), String::new(), "add box 0 0 4 90 10 90\n".to_owned());
    for (x, y) in (-1..14).flat_map(|x| (-12..13).map(move |y| (x * 2, y * 2))) {
        _ = writeln!(tiles, "add box {x} {y} -0.5 2 1 2");
        _ = writeln!(turned, "add cyl {x} {y} 0 2 2 1 5 {}", x * 17 + y * 29);
        _ = writeln!(cut, "sub box {x} {y} 3 3 6 3 {}", x * 17 + y * 29);
    }
    [("tiles", tiles), ("turned", turned), ("cut", cut)].iter().for_each(|(name, text)| cross_both_ways(name, text));
}

#[test]
fn bends_in_a_ramp_do_not_catch() {
    let profile = [(-4, 0.0), (2, 0.0), (5, 1.0), (8, 4.0), (10, 4.5), (13, 2.0), (15, 4.0), (18, 4.0), (40, 1.0)];
    let mut text = String::new();
    for pair in profile.windows(2) {
        let corners = pair.iter().flat_map(|(x, z)| [-40, 40].map(|y| format!(" {x} {y} {z} {x} {y} -2")));
        _ = writeln!(text, "hull{}", corners.collect::<String>());
    }
    cross_both_ways("ramp", &text);
}

#[test]
fn stairs_of_any_rise_up_to_one_do_not_catch() {
    for (rise, tread) in [(1.0, 1.0), (0.5, 0.5), (0.25, 0.7)] {
        let mut text = crate::FLOOR.to_owned();
        for step in (1..=12).map(f64::from) {
            _ = writeln!(text, "add box {} 0 {} 40 {rise} 80", 22.0 + step * tread, (step - 0.5) * rise);
        }
        cross_both_ways("stairs", &text);
    }
}

#[test]
fn a_heightmap_is_walked_on_its_drawn_surface() {
    let heightmap =
        format!("heightmap GameData/Tex/Terrain/{} GameData/Tex/Base/grass.png", crate::spawning::HEIGHTMAP);
    let text = format!("{heightmap} 12 0 -9 1 60 6 60");
    cross_both_ways("heightmap", &text);
    let mut run = Run::new(&text);
    for feet in run.hold(heading(100.0), 200) {
        let terrain = &run.world.entity_lists().terrains[0].1;
        let under = (0..31 * 31)
            .map(|at| feet.truncate() + DVec2::new(f64::from(at % 31), f64::from(at / 31)) * 0.0498 - 0.747);
        let highest = under.filter_map(|point| terrain.height_at(point)).fold(f64::MIN, f64::max);
        assert!((-0.003..0.05).contains(&(feet.z - highest)), "{feet} over {highest}");
    }
}

#[test]
fn a_wall_of_many_boxes_is_slid_along_without_a_stall() {
    for turn in [0.0, 17.0_f64] {
        let (along, mut text) = (DVec2::from_angle(-turn.to_radians()), crate::FLOOR.to_owned());
        for centre in (-2..40).map(|at| along * f64::from(at) + along.perp() * 2.0) {
            _ = writeln!(text, "add box {} {} 3 1 6 1 {turn}", centre.x, centre.y);
        }
        let mut run = Run::new(&text);
        let path = run.hold(heading(120.0 - turn as f32), 200);
        let expected = WALK * 0.75_f64.sqrt();
        assert!(path.windows(2).all(|pair| ((pair[1] - pair[0]).truncate().dot(along) - expected).abs() < 1e-6));
    }
}
