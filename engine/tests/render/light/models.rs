//! The light on props and on what moves, and their shadows.

use glam::DVec3;
use ozone_engine::{
    geometry::Placement,
    render::{RenderSettings, Shading, View},
    world::{Prop, World},
};

use super::{FLOOR, NOON, assert_light, close_to, light_of, profiles, site, words};
use crate::{CLEAR_AIR, DIRECT_LIGHT, Studio};

const LAMP: &str = "light point 0 0 9 255 200 150 2.5\n";
const SUN: &str = "light directional 1 2 3 150 200 255 0.6\n";

impl Studio {
    /// On the top of a cube, half a unit wide, that stands on the floor. It is one of the world's unless it moves.
    fn cube_light(&mut self, world: &World, foot: DVec3, moves: bool, settings: RenderSettings) -> DVec3 {
        let placement = Placement::new(foot + DVec3::Z * 0.25, 30.0, 0.0, 0.0);
        let cube = moves.then(|| Prop::new(world.assets().model("GameData/cube.obj").asset, None, placement, 0.5));
        let (camera, shading, movers) = (close_to(foot + DVec3::Z * 0.5, DVec3::Z), Shading::Light, cube.as_slice());
        light_of(self.shoot_with(world, camera, |view, _| View { shading, settings, movers, ..view })[(0, 0)])
    }
}

#[test]
fn a_prop_casts_a_shadow_unless_it_is_told_not_to() {
    let (site, mut studio) = (site(), Studio::new(1, 1));
    for light in [NOON, "light point 0 0 900 255 255 255 1 falloff=none\n"] {
        for (keys, under) in [("", 0.0), ("pitch=20", 0.0), ("shadow=0", 1.0)] {
            let prop = format!("Mesh.Static GameData/cube.obj 0 0 4 30 3 {keys}");
            let world = site.open(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{light}{FLOOR}{prop}"));
            assert_light(studio.floor_light(&world, 0.0, 0.0), under, &prop);
            assert_light(studio.floor_light(&world, 4.0, 0.0), 1.0, &prop);
        }
    }
}

/// A probe stands about a unit nearer to the lamp than the floor does, which is worth up to a fifth.
#[test]
fn props_and_movers_are_lit_as_the_floor_under_them_is() {
    let (site, mut studio) = (site(), Studio::new(1, 1));
    let text = format!("{CLEAR_AIR}{LAMP}{SUN}{FLOOR}add box -7 -6 5 12 0.5 12\n");
    let bare = site.open(&text);
    // In the open, far from the lamp, and under the roof.
    for foot in [DVec3::new(2.0, 3.0, 0.0), DVec3::new(9.0, 8.0, 0.0), DVec3::new(-9.0, -9.0, 0.0)] {
        let floor = studio.light_at(&bare, foot, DVec3::Z);
        let with_prop = site.open(&format!("{text}Mesh.Static GameData/cube.obj {} 30 0.5", words(foot.with_z(0.25))));
        for (world, moves) in [(&bare, true), (&with_prop, false)] {
            for settings in profiles() {
                let found = studio.cube_light(world, foot, moves, settings);
                assert!((found - floor).abs().cmple(0.02 + 0.2 * floor).all(), "{found} on {floor}, moving: {moves}");
            }
        }
    }
}

#[test]
fn the_light_on_a_mover_changes_without_steps() {
    let (site, mut studio) = (site(), Studio::new(1, 1));
    // Out of the lamp's light and under a roof, close by a pillar and along a wall.
    let things = "add box 8 0 4 10 0.5 24\nadd box 3.6 1.2 2 0.6 4 0.6\nadd box 5 -0.5 2 5 4 0.25";
    let world = site.open(&format!("{CLEAR_AIR}{LAMP}{FLOOR}{things}"));
    let along = |step| studio.cube_light(&world, DVec3::new(f64::from(step) * 0.05, 0.2, 0.0), true, profiles()[0]).x;
    let lights = Vec::from_iter((0..200).map(along));
    assert!(lights[0] > 0.8 && lights[199] < 0.2, "{lights:.2?}");
    // A twentieth of a unit is a fortieth of the way between two probes.
    assert!(lights.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.06), "{lights:.2?}");
}

#[test]
fn smoke_takes_the_light_around_it_and_fire_does_not() {
    let mut studio = Studio::new(9, 9);
    let dark = "light point 0 0 99 255 255 255 1 1";
    for (light, kind, expected) in [
        (dark, "smoke", 0..=0),
        (dark, "smoke lit=0", 250..=255),
        (dark, "fire", 250..=255),
        ("light point 0 0 9 255 255 255 0.6 falloff=none", "smoke", 110..=150),
        // A world without lights is lit from the eye, at 0.4.
        ("", "smoke", 160..=175),
    ] {
        let text = format!("{CLEAR_AIR}{light}\nParticleEmitter {kind} 0 0 0 400 1 0 0 2 2 255 0 0 255 0 0");
        let red = studio.shoot(&World::from_text(&text).unwrap(), crate::camera("0,4,0,0"))[(4, 4)][0];
        assert!(expected.contains(&red), "{red} in\n{text}");
    }
}

#[test]
fn a_moving_ring_around_a_pillar_is_lit_as_the_floor_beside_it() {
    let ring = "mover ring 0 0 0 move=0,0,1\nadd box 0 0 0 8 0.2 8 partOf=ring\nsub box 0 0 0 3 1 3 partOf=ring";
    let lamp = "light point 30 0 40 255 255 255 1 falloff=none";
    let world = site().open(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{lamp}\n{FLOOR}add box 0 0 3 3 6 3\n{ring}"));
    let (movers, mut studio) = (world.mover_props(&world.wiring().movers()[0]), Studio::new(1, 1));
    let camera = close_to(DVec3::new(3.0, 0.0, 0.1), DVec3::Z);
    let (shading, observer) = (Shading::Light, Some(camera.observed()));
    let shot = studio.shoot_with(&world, camera, |view, _| View { shading, observer, movers: &movers, ..view });
    let (ring, floor) = (light_of(shot[(0, 0)]), studio.floor_light(&world, 6.0, 0.0));
    assert!(floor.x > 0.5 && (ring - floor).abs().max_element() < 0.15, "{ring} beside {floor}");
}

#[test]
fn a_full_store_of_probes_keeps_those_that_are_in_use() {
    let (world, mut studio) = (site().open(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{SUN}")), Studio::new(128, 128));
    let model = world.assets().model("GameData/cube.obj").asset;
    let cube = |x: i32, at: i32| {
        let place = DVec3::new(x.into(), (at % 8 * 4).into(), (at / 8 * 4).into());
        Prop::new(model.clone(), None, Placement::new(place, 0.0, 0.0, 0.0), 0.5)
    };
    for frame in 0..30 {
        // Forty stand still and forty jump to new places, each among eight probes of its own.
        let movers = Vec::from_iter((0..40).flat_map(|at| [cube(100, at), cube(104 + 4 * frame, at)]));
        studio.shoot_with(&world, crate::camera("0,0,0,90"), |view, _| View { movers: &movers, ..view });
        assert_eq!(crate::counter("light.probes"), if frame == 0 { 640 } else { 320 }, "in frame {frame}");
    }
}
