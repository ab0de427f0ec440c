//! Lights, against the formulas of ericw-tools.

use glam::{DVec3, Vec3};
use ozone_engine::{
    quake::Remark,
    world::{Light, LightShape, SwitchName},
};

use crate::{OpenedMap, maps::*, ours, to_quake};

type Keys<'a> = &'a [(&'a str, &'a str)];

fn lit(worldspawn: Keys, rest: &str) -> OpenedMap {
    let map = OpenedMap::new(entity("worldspawn", worldspawn, &floor()) + rest);
    map.assert_well_formed();
    map
}

fn lamp(worldspawn: Keys, keys: Keys) -> Light {
    let aim = entity("info_null", &[("targetname", "aim"), ("origin", "0 100 100")], "");
    lit(worldspawn, &(entity("light", keys, "") + &aim)).world.entity_lists().lights[0]
}

/// As a Quake lightmap holds it, for a point in Quake's coordinates and the cosine of the light's angle there.
fn value_at(light: &Light, point: [f64; 3], cosine: f32) -> f32 {
    let offset = (ours(point) - light.position).as_vec3();
    128.0
        * light.colour.x
        * light.attenuation(offset.length())
        * light.cone(offset.normalize())
        * light.incidence(cosine)
}

#[test]
fn each_delay_follows_its_formula_to_a_step_of_a_lightmap() {
    let formula = |delay: &str, d: f32| match delay {
        "1" => 200.0 * 128.0 / d,
        "2" => 200.0 * (128.0 / d).powi(2),
        "3" => 200.0,
        "5" => 200.0 * (128.0 / (d + 128.0)).powi(2),
        _ => (200.0 - d).max(0.0),
    };
    for delay in ["0", "1", "2", "3", "5", "15"] {
        let keys = [("light", "200"), ("delay", delay), ("wait", "0.75")];
        let light = lamp(&[("_dist", "2"), ("_range", "0.75")], &keys);
        for distance in [30.0, 100.0, 140.0, 400.0, 1500.0] {
            let expected = formula(delay, distance as f32 * 1.5) * 0.75 * (0.5 + 0.5 * 0.4);
            let found = value_at(&light, [distance, 0.0, 0.0], 0.4);
            assert!((found - expected).abs() < 1.0, "delay {delay} at {distance}: {found} is not {expected}");
        }
    }
}

#[test]
fn keys_have_their_defaults_and_their_other_spellings() {
    for (keys, expected) in [
        (&[][..], 100.0),
        (&[("light", "0"), ("wait", "0")], 100.0),
        (&[("light", "-200")], -50.0),
        (&[("_falloff", "200")], 75.0),
        (&[("_color", "0.5 1 1")], 50.0),
        (&[("_color", "127.5 255 255")], 50.0),
        (&[("delay", "4"), ("light", "60")], 30.0),
    ] {
        assert!((value_at(&lamp(&[], keys), [100.0, 0.0, 0.0], 1.0) - expected).abs() < 0.3, "{keys:?}");
    }
    assert_eq!(lamp(&[("_anglescale", "0.25")], &[]).wrap, 0.75);
    assert_eq!(lamp(&[("_anglescale", "0.25")], &[("_anglescale", "1")]).wrap, 0.0);
}

#[test]
fn a_target_or_a_mangle_makes_a_spot() {
    for aim in [("target", "aim"), ("mangle", "90 45 0")] {
        let is_lit = |keys: Keys, point| value_at(&lamp(&[], &[&[aim], keys].concat()), point, 1.0) > 0.0;
        assert!(is_lit(&[], [0.0, 50.0, 50.0]) && is_lit(&[], [0.0, 87.0, 50.0]), "{aim:?}");
        assert!(!is_lit(&[], [0.0, 100.0, 30.0]) && !is_lit(&[], [0.0, -50.0, 50.0]), "{aim:?}");
        assert!(is_lit(&[("angle", "70")], [0.0, 100.0, 30.0]), "{aim:?}");
    }
    assert_eq!(lamp(&[], &[("target", "nobody"), ("angle", "90")]).shape, LightShape::Point);
}

#[test]
fn styles_flicker_and_named_lights_may_start_off() {
    let strobe = lamp(&[], &[("style", "4")]);
    assert_eq!([0.05, 0.15].map(|seconds| strobe.gain_at(seconds).x), [1.0, 0.0]);
    assert!(lamp(&[], &[("style", "32")]).style.is_steady());
    let switched = lamp(&[], &[("targetname", "hall"), ("spawnflags", "1")]);
    assert_eq!((switched.switch, switched.is_on), (Some(SwitchName::new("hall")), false));
    assert!(lamp(&[], &[("spawnflags", "1")]).is_on, "nothing could switch it on");
    assert!(lamp(&[], &[("targetname", "a b on=0 #")]).is_on);
}

#[test]
fn the_worldspawn_gives_the_sun_the_dome_and_the_minimum() {
    let sun = [("_sunlight", "128"), ("_sunlight_color", "255 0 0"), ("_sun_mangle", "90 -45 0")];
    let rest = [("_sunlight2", "320"), ("_minlight", "32"), ("_bounce", "1"), ("_dirt", "1")];
    let map = lit(&[&sun[..], &rest].concat(), "");
    let lists = map.world.entity_lists();
    assert!(lists.lights[0].toward_sun().abs_diff_eq(ours([0.0, -1.0, 1.0]).normalize(), 1e-3));
    assert_eq!(lists.lights[0].colour, Vec3::X * 0.5);
    let settings = lists.level.light;
    assert_eq!((settings.sky, settings.minimum), (Some(Vec3::ONE), Vec3::splat(0.125)));

    let plain = lit(&[], &entity("light", &[], "")).world.entity_lists().level.light;
    assert_eq!((plain.sky, plain.minimum, plain.is_display_sum), (Some(Vec3::ZERO), Vec3::ZERO, true));
    assert!(settings.bounce > plain.bounce && settings.occlusion > plain.occlusion);
    assert_eq!(lit(&[], "").world.entity_lists().level.light.minimum, Vec3::ONE, "a map without light is fullbright");

    let from_entity = lamp(&[], &[("_sun", "1"), ("target", "aim")]);
    assert!(from_entity.toward_sun().abs_diff_eq(ours([0.0, -1.0, -1.0]).normalize(), 1e-3));
}

#[test]
fn a_surface_light_repeats_over_the_faces_that_show() {
    let places = |brushes: &str, texture: &str| {
        let map = OpenedMap::new(level(brushes) + &entity("light", &[("_surface", texture)], ""));
        let lights = map.world.entity_lists().lights.iter();
        let mut places = Vec::from_iter(lights.map(|light| to_quake(light.position).round().as_ivec3().to_array()));
        places.sort_unstable();
        (places, map)
    };
    let sunk = |texture| cuboid([0, 0, -10], [256, 128, 0], texture);
    assert_eq!(places(&sunk("wide"), "WIDE").0, [[64, 64, 2], [192, 64, 2]]);
    assert_eq!(places(&sunk("*water"), "*water").0, [[64, 64, -2], [64, 64, 2], [192, 64, -2], [192, 64, 2]]);
    let (none, map) = places(&cuboid([-30_000, -30_000, -90], [30_000, 30_000, -80], "wide"), "wide");
    assert!(none.is_empty() && map.remarks(Remark::Unreadable)[0].0.contains("limit"));
}

#[test]
fn only_the_world_casts_shadows_unasked() {
    for (class, keys, texture, casts) in [
        ("func_detail", &[][..], "wide", true),
        ("func_detail", &[("_shadow", "-1")], "wide", false),
        ("func_detail", &[], "*water", false),
        ("func_door", &[], "wide", false),
        ("func_wall", &[("_shadow", "1")], "wide", true),
    ] {
        let keys = [keys, &[("_minlight", "64")]].concat();
        let map = lit(&[], &entity(class, &keys, &cuboid([0, 0, 100], [64, 64, 164], texture)));
        let brush = map.world.brushes().find(|brush| brush.bounds().min.cmpge(DVec3::splat(-5.0)).all()).unwrap();
        let material = &brush.surface().material;
        assert_eq!((material.casts_shadow(), material.min_light), (casts, 0.25), "{class} {keys:?} {texture}");
    }
}
