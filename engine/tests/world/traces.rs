//! Rays against the world, and the ids that they answer with.

use fastrand::Rng;
use glam::{DVec3, dvec3};
use ozone_engine::{
    document::Edit,
    geometry::{Polygon, TraceRay},
    world::{Face, TraceFilter, World},
};

use crate::{brush_on, build, point_within};

fn down_from(origin: DVec3) -> TraceRay {
    TraceRay { origin, direction: DVec3::NEG_Z, reach: f64::INFINITY }
}

#[test]
fn a_trace_names_the_object_the_face_the_point_and_the_normal() {
    let world = build("box 0 0 0 10 10 10\nsub box 0 0 5 2 4 2");
    let hit = world.trace(down_from(dvec3(0.5, 0.0, 500.0)), &TraceFilter::SOLID).unwrap();
    assert_eq!(hit.object, brush_on(&world, 0).id());
    assert_eq!((hit.distance, hit.point, hit.normal), (497.0, dvec3(0.5, 0.0, 3.0), DVec3::Z));
    let (face, cutter) = (hit.face.unwrap(), brush_on(&world, 1));
    assert_eq!(face.brush, cutter.id());
    assert_eq!(cutter.whole().faces()[face.index as usize].polygon.plane.normal, DVec3::NEG_Z);
    assert_eq!(world.trace(TraceRay::between(dvec3(0.5, 0.0, 9.0), dvec3(0.5, 0.0, 3.1)), &TraceFilter::SOLID), None);
    assert_eq!(world.trace(TraceRay::between(DVec3::ONE, DVec3::ONE), &TraceFilter::SOLID), None);
}

#[test]
fn a_filter_decides_what_stops_a_ray() {
    let world = build(
        "box 0 0 0\nbox 0 0 4 flags=16\nbox 0 0 8 move=1,0,0\nMesh.Static GameData/Models/Props/barrel.glb 0 0 12 0",
    );
    let line = |height: f64, filter: &TraceFilter| {
        let hit = world.trace(down_from(dvec3(0.01, 0.02, height)), filter)?;
        world.document().position(world.line_of(hit.object)?)
    };
    assert_eq!(line(99.0, &TraceFilter::SOLID), Some(1));
    assert_eq!(line(99.0, &TraceFilter::DRAWN), Some(3));
    assert_eq!(line(99.0, &TraceFilter { prop: None, ..TraceFilter::DRAWN }), Some(2));
    assert_eq!(line(6.0, &TraceFilter::DRAWN), Some(0));
    assert_eq!(line(99.0, &TraceFilter { face: &|_, point| point.z < 2.0, ..TraceFilter::SOLID }), Some(0));
    assert_eq!([line(0.0, &TraceFilter::SOLID), line(0.0, &TraceFilter::DRAWN)], [Some(0), None]);
}

#[test]
fn a_trace_finds_what_trying_every_polygon_finds() {
    let mut random = Rng::with_seed(7);
    let mut text =
        "heightmap GameData/Tex/Terrain/valley.png GameData/Tex/Base/grass.png 0 0 -40 1 300 60 200\n".to_owned();
    for at in 0..150 {
        let DVec3 { x, y, z } = point_within(&mut random, 150.0);
        text += &format!("{} box {x} {y} {z} 50 30 40 {at} pitch={at}\n", if at % 4 == 3 { "sub" } else { "add" });
    }
    let world = build(&text);
    let terrain = &world.entity_lists().terrains[0].1;
    let faces = world.brushes().filter(|brush| brush.is_solid()).flat_map(|brush| brush.carved().faces());
    let triangles = terrain.triangles_near(terrain.bounds()).filter_map(Polygon::new);
    let polygons = Vec::from_iter(faces.map(|face| face.polygon.clone()).chain(triangles));
    let mut hits = 0;
    for reach in [0.2, 1.0, f64::INFINITY].repeat(40) {
        let ray =
            TraceRay { reach, ..TraceRay::between(point_within(&mut random, 300.0), point_within(&mut random, 100.0)) };
        let distances = polygons.iter().filter_map(|polygon| polygon.ray_hit(ray.origin, ray.direction));
        let expected = distances.filter(|distance| *distance <= reach).reduce(f64::min);
        assert_eq!(world.trace(ray, &TraceFilter::SOLID).map(|hit| hit.distance), expected, "{ray:?}");
        hits += usize::from(expected.is_some());
    }
    assert!((30..110).contains(&hits), "{hits}");
}

#[test]
fn ids_last_through_edits_around_them_and_csg_order_follows_the_file() {
    let mut world = build("box 0 0 0 10 2 10\nsub box 3 0 1 2 2 2\nnpc Walker 0 0 1");
    let top = |world: &World| world.trace(down_from(dvec3(-3.0, 0.0, 9.0)), &TraceFilter::SOLID).unwrap();
    let (before, npc) = (top(&world), world.entity_lists().npcs[0].id);
    let [floor, cutter] = [0, 1].map(|line| brush_on(&world, line).id());
    let [floor_line, cutter_line] = [floor, cutter].map(|id| world.line_of(id).unwrap());
    let is_cut =
        |world: &World| world.brush(floor).unwrap().carved().faces().iter().any(|face: &Face| face.source == cutter);
    assert!(is_cut(&world));

    let mut edit = Edit::default();
    edit.insert(Some(floor_line), "# a comment").insert(None, "sub box 0 0 1 1 1 20");
    edit.relocate(cutter_line, Some(floor_line));
    world.apply(edit);
    assert_eq!((top(&world), world.entity_lists().npcs[0].id), (before, npc));
    assert!(world.csg_order(world.brush(cutter).unwrap()) < world.csg_order(world.brush(floor).unwrap()));
    assert!(!is_cut(&world));

    let mut edit = Edit::default();
    edit.remove(floor_line);
    let (applied, _) = world.apply(edit);
    assert_eq!((world.line_of(floor), world.object_on(floor_line)), (None, None));
    world.apply(applied.undo);
    assert_eq!((top(&world), world.object_on(floor_line)), (before, Some(floor)));
}
