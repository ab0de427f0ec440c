//! The keys of lights, each against the format's reference.

use glam::{DVec2, DVec3};
use ozone_engine::{
    render::{Renderer, Shading, View},
    world::{SwitchName, World},
};

use super::{FLOOR, assert_light, close_to, directly_lit, from_above, light_of, profiles, site};
use crate::{CLEAR_AIR, DIRECT_LIGHT, Studio, camera, counter};

/// It is 5 from [`SPOT`], where it falls at a cosine of 0.6.
const LAMP: &str = "light point 0 0 3 255 255 255";
const SPOT: DVec3 = DVec3::new(4.0, 0.0, 0.0);
const STANDARD: f64 = 1.0 / (1.0 + 0.07 * 5.0 + 0.017 * 25.0);

#[test]
fn each_falloff_and_wrap_gives_the_light_that_it_should() {
    let mut studio = Studio::new(1, 1);
    for (rest, expected) in [
        ("1", 0.6 * STANDARD),
        ("1 20 falloff=linear", 0.6 * 0.75),
        ("1 falloff=inverse", 0.6 * 0.8),
        ("1 falloff=square distance=3", 0.6 * 0.36),
        ("1 falloff=soft distance=15", 0.6 * 0.75 * 0.75),
        ("1 falloff=none", 0.6),
        ("1 4 falloff=none", 0.0),
        ("1 falloff=none wrap=0.5", 0.8),
        ("1 falloff=none wrap=1", 1.0),
        ("0.4 falloff=fill", 0.4),
        ("0.4 falloff=fill\nlight point 0 0 3 255 255 255 1 falloff=none", 0.6),
        ("0.9 falloff=fill\nlight point 0 0 3 255 255 255 1 falloff=none", 0.9),
        ("-0.5 falloff=none\nlight point 0 0 3 255 255 255 1 falloff=none", 0.3),
        ("-1 falloff=none", 0.0),
    ] {
        assert_light(studio.light_at(&directly_lit(&format!("{FLOOR}{LAMP} {rest}")), SPOT, DVec3::Z), expected, rest);
    }
}

#[test]
fn a_lamp_shines_out_of_its_fitting_and_through_all_if_it_casts_no_shadow() {
    let (site, mut studio) = (site(), Studio::new(1, 1));
    let wall = "\nadd box 2 0 2 0.5 9 9";
    for (rest, shines) in [
        ("\nadd box 0 0 3 1 1 1".to_owned(), true),
        ("\nadd sph 0 0 3 0.8".to_owned(), true),
        ("\nadd box 0 0 3 3 1 3 flags=16384 glow=0.01,0.01,0.01".to_owned(), true),
        ("\nMesh.Static GameData/cube.obj 0 0 3 0 1".to_owned(), true),
        ("\nadd box 0 0 3 3 1 3".to_owned(), false),
        (format!("\nadd box 0 0 3 1 1 1{wall}"), false),
        (wall.to_owned(), false),
        (format!(" shadow=0{wall}"), true),
    ] {
        let world = site.open(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{FLOOR}{LAMP} 1{rest}"));
        assert_light(studio.light_at(&world, SPOT, DVec3::Z), if shines { 0.6 * STANDARD } else { 0.0 }, rest);
    }
}

#[test]
fn a_larger_lamp_has_a_wider_penumbra() {
    let mut studio = Studio::new(200, 200);
    let [small, large] = [0, 2].map(|size| {
        let lamp = format!("light point 0 0 120 255 255 255 1 falloff=none size={size}");
        let world = directly_lit(&format!("{FLOOR}{lamp}\nadd box -10 0 60 20 0.1 40"));
        let picture = studio.light_picture(&world, from_above(DVec2::ZERO, 20.0));
        (0..200).filter(|x| (0.05..0.95).contains(&light_of(picture[(*x, 100)]).x)).count()
    });
    // In tenths of a unit. A ball of radius 2 gives 29.
    assert!(small <= 10 && (20..=36).contains(&large), "{small} {large}");
}

#[test]
fn no_surface_gets_less_than_the_minimum() {
    let text = format!("{CLEAR_AIR}levelinfo bounce=0 minLight=0.2,0.2,0.2\n{FLOOR}{LAMP} 1 8 falloff=none");
    let (world, mut studio) = (World::from_text(&text).unwrap(), Studio::new(1, 1));
    assert_light(studio.floor_light(&world, 10.0, 0.0), 0.2, "out of reach");
    assert_light(studio.light_at(&world, DVec3::NEG_Z, DVec3::NEG_Z), 0.2, "underneath");
    assert_light(studio.light_at(&world, SPOT, DVec3::Z), 0.6, "in the light");
}

#[test]
fn styles_and_switches_scale_their_own_lights_and_trace_nothing() {
    let mut studio = Studio::new(1, 1);
    let (gate, other) = (SwitchName::new("gate"), SwitchName::new("other"));
    for light in [format!("{LAMP} 0.5 falloff=none"), "light directional 4 0 3 255 255 255 0.5".to_owned()] {
        for (keys, moments) in [
            ("style=mazg", [(0.05, None, 1.0), (0.15, None, 0.0), (0.25, None, 25.0 / 12.0), (0.75, None, 0.5)]),
            (
                "name=gate",
                [(0.0, None, 1.0), (0.0, Some((gate, false)), 0.0), (0.0, Some((other, false)), 1.0), (0.0, None, 1.0)],
            ),
            (
                "name=gate on=0",
                [(0.0, None, 0.0), (0.0, Some((gate, true)), 1.0), (0.0, Some((other, true)), 0.0), (0.0, None, 0.0)],
            ),
        ] {
            for settings in profiles() {
                let world = directly_lit(&format!("{FLOOR}{light} {keys}\n{LAMP} 0.25 falloff=none"));
                for (frame, (seconds, switch, gain)) in moments.into_iter().enumerate() {
                    let (shading, light_switches) = (Shading::Light, switch.as_slice());
                    let picture = studio.shoot_with(&world, close_to(SPOT, DVec3::Z), |view, _| View {
                        shading,
                        settings,
                        seconds,
                        light_switches,
                        ..view
                    });
                    assert_light(
                        light_of(picture[(0, 0)]),
                        0.15 + 0.3 * gain,
                        format!("{light} {keys}, frame {frame}"),
                    );
                    assert_eq!(counter("light.computed") > 0, frame == 0);
                }
            }
        }
    }
}

#[test]
fn flicker_traces_nothing_and_steady_light_uploads_nothing() {
    let mut studio = Studio::new(48, 48);
    for (effect, settings) in [0, 2, 3].into_iter().flat_map(|effect| profiles().map(|settings| (effect, settings))) {
        let world = World::from_text(&format!("{CLEAR_AIR}{FLOOR}add box 2 0 1\n{LAMP} 1 effect={effect}")).unwrap();
        let mut shoot =
            |seconds| studio.shoot_with(&world, camera("-5,0,3,90,-20"), |view, _| View { settings, seconds, ..view });
        let (first, later) = (shoot(0.0), shoot(0.3));
        assert_eq!(["light.computed", "light.probes"].map(counter), [0, 0]);
        assert_eq!((first != later, counter("light.uploads") > 0), (effect > 0, effect > 0), "effect {effect}");
        assert!(shoot(0.3) == later && counter("light.uploads") == 0);
    }
}

#[test]
fn flicker_rewrites_only_its_own_texels_and_gives_the_picture_that_a_fresh_start_does() {
    let torches = "light point 0 0 1 255 160 80 2 3 effect=2\nlight point 2 1 1 80 160 255 2 3 style=azm";
    let sun = "light directional 1 2 3 255 255 255 0.3";
    let world = World::from_text(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{FLOOR}add box 2 0 1\n{sun}\n{torches}")).unwrap();
    for settings in profiles() {
        let mut studio = Studio::new(64, 64);
        let shoot = |studio: &mut Studio, seconds| {
            studio.shoot_with(&world, camera("-5,0,4,90,-35"), |view, _| View { settings, seconds, ..view })
        };
        for step in 0..6 {
            shoot(&mut studio, f64::from(step) * 0.04);
        }
        let (patched, patched_texels) = (shoot(&mut studio, 0.31), counter("light.texels"));
        studio.renderer = Renderer::new(studio.headless.gpu()).unwrap();
        assert_eq!(patched, shoot(&mut studio, 0.31));
        assert!((1..counter("light.texels") / 4).contains(&patched_texels), "{patched_texels} texels");
    }
}
