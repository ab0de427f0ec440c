use glam::DVec3;
use ozone_engine::{sim::settle, world::World};

use crate::{FLOOR, assert_near};

pub const HEIGHTMAP: &str = "valley.png";

#[test]
fn a_start_drops_to_the_ground_or_is_lifted_to_the_nearest_room() {
    let house = "add box 20 0 5 10 10 10\nsub box 20 0 5 8 4 8";
    let world = World::from_text(&format!("{FLOOR}{house}\nadd box -20 0 20 2 40 20")).unwrap();
    for (start, feet, was_lifted) in [
        ([0.0, 0.0, 0.0], [0.0, 0.0, 0.0], false),
        ([0.0, 0.0, 40.0], [0.0, 0.0, 0.0], false),
        ([0.0, 0.0, -0.7], [0.0, 0.0, 0.0], true),
        ([20.0, 0.0, 0.0], [20.0, 0.0, 3.0], true),
        ([20.0, 0.0, 8.0], [20.0, 0.0, 10.0], true),
        ([-18.75, 0.0, 0.0], [-18.25, 0.0, 0.0], true),
    ] {
        let settled = settle(&world, start.into());
        assert_near(settled.feet, feet);
        assert_eq!((settled.was_lifted, settled.has_ground), (was_lifted, true), "{start:?}");
    }
    assert!(!settle(&world, DVec3::X * 500.0).has_ground);
}

#[test]
fn a_start_under_a_heightmap_comes_up_onto_it() {
    let world = World::from_text("heightmap missing.png missing.png 0 0 20 1 50 5 50").unwrap();
    assert_near(settle(&world, DVec3::ZERO).feet, [0.0, 0.0, 20.0]);
}
