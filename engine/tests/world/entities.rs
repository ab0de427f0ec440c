use glam::{DVec2, DVec3, Vec3, dvec2, dvec3, uvec2, vec3};
use image::{Rgba, RgbaImage};
use ozone_engine::{
    geometry::{Aabb, Polygon},
    world::{Activation, Effect, LightShape, Physics, World, ZoneKind},
};

use crate::{assert_near, build, inputs::seeds, point_within, problems, site::Site};

fn hills(greys: &[&[u8]], numbers: &str) -> World {
    let pixel = |x, y| Rgba([0, 1, 2, 3].map(|channel| if channel < 3 { greys[y as usize][x as usize] } else { 255 }));
    let site = Site::new();
    site.picture("hills.png", &RgbaImage::from_fn(greys[0].len() as u32, greys.len() as u32, pixel));
    site.open(&format!("heightmap hills.png Tex/Base/grass.png {numbers}"))
}

#[test]
fn a_heightmap_is_centred_with_columns_along_x_and_rows_along_y() {
    let world = hills(&[&[0, 51, 0], &[0, 0, 255]], "100 200 1 2 8 5 4");
    let terrain = &world.entity_lists().terrains[0].1;
    assert_eq!(terrain.bounds(), Aabb { min: dvec3(92.0, 196.0, 1.0), max: dvec3(108.0, 204.0, 11.0) });
    assert_near(terrain.vertex(uvec2(1, 0)), [100.0, 196.0, 3.0]);
    assert_eq!(terrain.uv(uvec2(2, 1)), dvec2(1.0, 0.5));
    // The middle of a cell is on the diagonal from its first corner.
    assert_eq!(terrain.height_at(dvec2(104.0, 200.0)), Some(7.0));
    assert_eq!(terrain.height_at(dvec2(108.1, 200.0)), None);
}

#[test]
fn ground_height_is_that_of_the_drawn_triangles() {
    let world = hills(&[&[9, 80, 0, 30], &[200, 0, 255, 7], &[0, 99, 14, 120]], "0 0 0 1 12 6 12");
    let terrain = &world.entity_lists().terrains[0].1;
    for point in seeds(200).map(|mut random| point_within(&mut random, 6.0).with_z(10.0)) {
        let below = terrain.triangles_near(Aabb::of([point, point.with_z(-1.0)])).filter_map(Polygon::new);
        let drops: Vec<f64> =
            below.filter(|t| t.plane.normal.z > 0.0).filter_map(|t| t.ray_hit(point, DVec3::NEG_Z)).collect();
        assert!(drops.len() == 1 && (10.0 - drops[0] - terrain.height_at(point.truncate()).unwrap()).abs() < 1e-9);
    }
    assert_eq!(terrain.triangles_near(Aabb::of([DVec3::splat(50.0)])).count(), 0);
}

#[test]
fn odd_heightmaps_are_flat_ground_or_an_error() {
    let missing = World::from_text("heightmap gone.png Tex/Base/grass.png 0 0 3 1 10 50").unwrap();
    assert_eq!(missing.entity_lists().terrains[0].1.height_at(DVec2::ONE), Some(3.0));
    assert_eq!(hills(&[&[255]], "0 0 0 1 10 5").entity_lists().terrains[0].1.height_at(DVec2::ONE), Some(5.0));
    assert_eq!(problems(&hills(&[&[0]], "0 0 0 0 10 5")), ["a heightmap's scale and sizes must be above zero"]);
    assert_eq!(problems(&hills(&[&[0; 2049]], "0 0 0 1 10 5")), [""; 0]);
    assert_eq!(problems(&hills(&[&[0; 2050]], "0 0 0 1 10 5")), ["the limit for a heightmap is 2049 pixels a side"]);
}

#[test]
fn lights_have_their_shape_reach_and_flicker() {
    let world = build(
        "light point 1 2 3 255 0 51 2 5 2\nlight spot 0 0 9 0 0 0 9 9 9 1 0 0.9 0.5\nlight directional 0 0 0 9 9 9",
    );
    let [point, spot, sun] = world.entity_lists().lights[..] else { panic!() };
    assert_eq!((point.colour, point.radius, point.effect), (vec3(2.0, 0.0, 0.4), Some(5.0), Effect::Torch));
    let gain = 0.85 + 0.15 * 17.0_f64.sin() * 13.0_f64.cos();
    assert_near(point.colour_at(1.0), dvec3(2.0, 0.0, 0.4 * 0.6) * gain);
    assert_eq!((spot.shape, spot.reach()), (LightShape::Spot { axis: DVec3::NEG_Z, inner: 0.9, outer: 0.5 }, None));
    assert_eq!((sun.toward_sun(), sun.colour), (DVec3::Z, Vec3::ZERO));
}

#[test]
fn a_lights_script_supplies_what_its_keys_leave_out() {
    let site = Site::new();
    site.write("a.ozls", "entity \"lamp\" : light {\n stats {\n effect = 4\n flare = 1\n period = 2\n }\n}");
    let line = "light point 0 0 0 9 9 9 1 5 2 name=lamp flare=0";
    for text in [line, &format!("prefab p\n{line}\nend\ninstance p 0.5 0 0")] {
        let light = site.open(text).entity_lists().lights[0];
        assert_eq!((light.effect, light.has_flare, light.period), (Effect::Lamp, false, 2.0), "{text}");
    }
}

#[test]
fn zones_are_sorted_named_and_have_their_physics() {
    let world = build(
        "zone water 4 0 4 0 4 0\nzone water 0 0 0 1 1 1 name=a gravity=-9\nzone WATER 0 0 0 1 1 1 gravity_vector=(30,0,0)",
    );
    let zones = &world.entity_lists().zones;
    assert_eq!(Vec::from_iter(zones.iter().map(|zone| &zone.name)), ["zone_water_0", "a", "zone_water_1"]);
    assert_eq!(
        (zones[0].kind, zones[0].bounds.min, zones[0].physics),
        (ZoneKind::Water, DVec3::ZERO, Physics::default())
    );
    let pulls = zones.iter().map(|zone| (zone.physics.up, zone.physics.gravity));
    assert_eq!(Vec::from_iter(pulls), [(DVec3::Z, 18.0), (DVec3::NEG_Z, 9.0), (DVec3::NEG_X, 30.0)]);
}

#[test]
fn the_first_start_counts_and_markers_make_no_solid() {
    let world = build("playerstart 1 2 3 90\nplayerstart 0 0 0\ntrigger a 0 0 0 1 1 1\ndoor a.glb 0 0 0 0");
    assert_eq!(world.entity_lists().start.map(|start| (start.feet, start.yaw)), Some((dvec3(1.0, 2.0, 3.0), 90.0)));
    assert_eq!(world.brushes().count(), 0);
}

#[test]
fn what_the_game_uses_is_typed_in_the_world() {
    let world = crate::build(
        "npc Walker 1 2 3 90\npickup Key 4 5 6 respawn=7\ntrigger gate 2 2 2 0 0 0 once\nportal Keep 0 0 1 2 2 5\n\
         PathNode a 0 0 0 -1 next=\"b, c\"\nemitter Music 0 0 0 volume=3\ndoor gate.glb 0 0 0 45 key=Key moveOn=USE\n\
         box 0 0 0 move=0,0,4 moveWait=0 name=lift\nbox 5 0 0 name=still",
    );
    let lists = world.entity_lists();
    let npc = &lists.npcs[0];
    assert_eq!((npc.kind.as_str(), npc.feet, npc.yaw), ("Walker", dvec3(1.0, 2.0, 3.0), 90.0));
    assert_eq!((lists.pickups[0].item.as_str(), lists.pickups[0].respawn_seconds), ("Key", 7.0));
    assert!(lists.triggers[0].is_once && !lists.triggers[0].is_secret && lists.triggers[0].bounds.volume() == 8.0);
    assert_eq!((lists.portals[0].arrival, lists.portals[0].arrival_yaw), (DVec3::ONE, None));
    assert!(lists.path_nodes[0].next == ["b", "c"] && lists.path_nodes[0].radius == 1.0);
    assert!(lists.sound_emitters[0].is_music() && lists.sound_emitters[0].volume == 1.0);
    let door = &lists.doors[0].mover;
    assert_eq!((door.activation, door.key.as_deref(), door.is_locked), (Activation::USE, Some("Key"), true));
    let lift = crate::brush_on(&world, 7).mover().unwrap();
    assert_eq!((lift.name.as_str(), lift.travel(), lift.wait), ("lift", DVec3::Z * 4.0, None));
    assert_eq!(crate::brush_on(&world, 8).mover(), None);
}
