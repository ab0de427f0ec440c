use glam::{DVec3, Vec3, vec3};
use ozone_engine::{
    geometry::Aabb,
    world::{Atmosphere, AtmosphereState, Fog, World},
};

use crate::{
    build, problems,
    site::{Site, mark},
};

const SKY: &str = "zone sky -50 -50 -50 50 50 50 name=air\n";

fn script(name: &str, keys: &str, on_enter: &str) -> String {
    let on_exit = "restore_fog\nrestore_ambient\nrestore_skybox";
    format!(
        "entity \"{name}\" : skyzone {{\n{keys}\nactions {{\non_enter {{\n{on_enter}\n}}\non_exit {{\n{on_exit}\n}}\n}}\n}}"
    )
}

fn sky_marks(world: &World) -> Option<[Option<u8>; 2]> {
    world.atmosphere_at(DVec3::ZERO).sky.map(|images| images.map(|image| mark(Some(&image))))
}

#[test]
fn outside_every_zone_the_defaults_hold() {
    let air = build(SKY).atmosphere_at(DVec3::splat(51.0));
    assert_eq!(air.fog, Fog { colour: vec3(0.7, 0.7, 0.8), density: 1.0, start: 10.0, end: 100.0 });
    assert_eq!((air.ambient, air.sky, air.is_in_sky_zone), (Vec3::splat(0.1), None, false));
}

#[test]
fn under_a_rule_set_one_who_wades_does_not_see_the_waters_fog() {
    let is_murky = |rules: &str, eye_height: f64| {
        let world = build(&format!("{rules}zone water -5 -5 0 5 5 1 1  0 0 255 0.5 1 2  0 0 0 1"));
        let eye = DVec3::Z * eye_height;
        AtmosphereState::default().atmosphere(&world, eye, Aabb::of([DVec3::ZERO, eye])).fog.colour == Vec3::Z
    };
    assert!(!is_murky("levelinfo rules=ozone\n", 2.0));
    assert!(is_murky("levelinfo rules=ozone\n", 0.5));
    assert!(is_murky("", 2.0));
}

#[test]
fn fog_and_ambient_each_come_from_the_smallest_zone_that_enables_them() {
    let world = build(
        "zone water -1 -1 -1 1 1 1 1  0 0 255 0.5 1 2  0 255 0 1 applyAmbient=0\n\
         zone reverb -9 -9 -9 9 9 9 1  255 0 0 0.1 3 4  255 0 255 0.5\n\
         zone ladder 0 0 0 0.1 0.1 0.1",
    );
    let air = world.atmosphere_at(DVec3::ZERO);
    assert_eq!(
        (air.fog, air.ambient),
        (Fog { colour: Vec3::Z, density: 0.5, start: 1.0, end: 2.0 }, vec3(0.5, 0.0, 0.5))
    );
}

#[test]
fn too_few_fog_numbers_are_ignored_with_a_warning_and_huge_ones_stay_finite() {
    let world = World::from_text("zone water -1 -1 -1 1 1 1 1  0 0 255 0.5 1 2  0 255 0").unwrap();
    assert_eq!((world.atmosphere_at(DVec3::ZERO), problems(&world).len()), (Atmosphere::default(), 1));
    assert!(
        build("zone water -1 -1 -1 1 1 1 1  0 0 0 0 1 2  3e38 0 0 3e38").atmosphere_at(DVec3::ZERO).ambient.is_finite()
    );
}

#[test]
fn a_camera_gets_the_entry_scripts_of_its_sky_zone_and_then_of_its_own() {
    let site = Site::new();
    site.write("Worlds/Home/a.ozls", script("air", "ambient_light = (1, 0, 0)", "set_fog 0 1 0 0.25"));
    site.write("Worlds/Home/b.ozls", script("pool", "", "set_fog 0 0 1 0.5"));
    let world = site.open(&format!("zone water 5 5 5 9 9 9 name=pool\n{SKY}"));
    let [dry, wet] = [0.0, 7.0].map(|at| world.atmosphere_at(DVec3::splat(at)));
    assert_eq!((dry.fog, dry.ambient), (Fog { colour: Vec3::Y, density: 0.25, start: 10.0, end: 100.0 }, Vec3::X));
    assert_eq!((wet.fog.colour, wet.ambient, wet.is_in_sky_zone), (Vec3::Z, Vec3::X, true));
}

#[test]
fn leaving_a_zone_restores_the_first_fog() {
    let site = Site::new();
    site.write("a.ozls", script("air", "", "set_fog 0 1 0 0.25"))
        .write("b.ozls", script("pool", "", "set_fog 0 0 1 0.5\nsay \"Cold\""));
    let world = site.open(SKY);
    let (mut climate, mut said) = (AtmosphereState::arriving_at(&world, DVec3::ZERO), String::new());
    climate.enter(&world, "pool", |text| said += text);
    climate.exit(&world, "pool", |text| said += text);
    assert_eq!((climate.atmosphere(&world, DVec3::ZERO, Aabb::of([DVec3::ZERO])).fog.density, &*said), (0.25, "Cold"));
}

#[test]
fn the_sky_is_the_first_of_script_level_folder_and_zone() {
    let site = Site::new();
    site.image("Scripts/zone.png", 1).image("cap.png", 3).image("side.png", 4).image("Scripts/set.png", 5);
    site.write("Scripts/a.ozls", script("air", "skybox = \"zone.png\"", ""));
    assert_eq!(sky_marks(&site.open(SKY)), Some([Some(1); 2]));
    assert_eq!(sky_marks(&site.image("Worlds/Home/Models/Skybox.png", 2).open(SKY)), Some([Some(2); 2]));
    let level = format!("{SKY}levelinfo 0 0 0 0 0 0 0 side.png\nlevelinfo 0 0 0 0 0 0 0 cap.png side.png");
    assert_eq!(sky_marks(&site.open(&level)), Some([Some(3), Some(4)]));
    site.write("Scripts/a.ozls", script("air", "", "set_skybox \"set.png\""));
    assert_eq!(sky_marks(&site.open(&level)), Some([Some(5), Some(4)]));
    site.write("Scripts/a.ozls", script("air", "", "set_skyside \"set.png\""));
    assert_eq!(sky_marks(&site.open(&level)), Some([Some(3), Some(5)]));
}

#[test]
fn a_missing_sky_is_the_same_placeholder_each_time() {
    let site = Site::new();
    let world = site.write("a.ozls", script("air", "", "set_skybox \"gone.png\"")).open(SKY);
    assert_eq!(sky_marks(&world), Some([None; 2]));
    assert_eq!(world.atmosphere_at(DVec3::ZERO), world.atmosphere_at(DVec3::ZERO));
}

#[test]
fn a_worlds_own_script_wins_and_another_worlds_is_unseen() {
    let site = Site::new();
    for (file, name, density) in [("Worlds/Home/a", "air", 1), ("Zones/z", "air", 2), ("Worlds/Other/a", "other", 3)] {
        site.write(&format!("{file}.ozls"), script(name, "", &format!("set_fog 0 0 0 0.{density}")));
    }
    let world = site.open(SKY);
    assert_eq!(world.atmosphere_at(DVec3::ZERO).fog.density, 0.1);
    assert!(["other", "courtyard_sky"].iter().all(|name| world.assets().scripts().get(name).is_none()));
}
