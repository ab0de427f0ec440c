mod atmosphere;
mod automap;
mod courtyard;
mod csg;
mod decals;
mod divided;
mod entities;
mod frustum;
mod gallery;
mod gltf_features;
mod gltf_writer;
mod heightmaps;
mod hulls;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod mapping;
mod models;
mod obj_features;
mod oracle;
mod paths;
mod prefabs;
mod primitives;
mod rebuilds;
mod site;
mod subdivision;
mod surfaces;
mod traces;
mod welding;
mod whole_worlds;
mod wiring;

use fastrand::Rng;
use glam::DVec3;
use ozone_engine::{
    geometry::Welder,
    world::{Brush, Face, World},
};

/// A world that must build without a problem.
#[track_caller]
fn build(text: &str) -> World {
    let world = World::from_text(text).unwrap();
    assert_eq!(problems(&world), [""; 0], "{text}");
    world
}

fn problems(world: &World) -> Vec<String> {
    world.problems().iter().map(|problem| problem.fault.message.clone()).collect()
}

/// The brush on a line, counted from 0.
fn brush_on(world: &World, line: usize) -> &Brush {
    world.brush(world.document().lines()[line].id()).unwrap()
}

fn point_within(random: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (2.0 * random.f64() - 1.0) * reach))
}

#[track_caller]
fn assert_near(found: impl Into<DVec3>, expected: impl Into<DVec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.abs_diff_eq(expected, 1e-5), "found {found}, expected {expected}");
}

/// What the carved faces hold, by the divergence theorem. They must be closed.
#[track_caller]
fn carved_volume(brush: &Brush) -> f64 {
    let polygons = || brush.carved().faces().iter().map(|face| &face.polygon);
    let gap: DVec3 = polygons().map(|polygon| polygon.plane.normal * polygon.area()).sum();
    assert!(gap.length() < 5e-3, "the surface is open by {gap}");
    polygons().map(|polygon| -polygon.plane.distance(brush.bounds().centre()) * polygon.area() / 3.0).sum()
}

fn drawn_faces(world: &World) -> impl Iterator<Item = (&Brush, &Face)> {
    let brushes = world.brushes().filter(|brush| brush.is_drawn());
    brushes.flat_map(|brush| world.drawn(brush).faces().iter().map(move |face| (brush, face)))
}

fn is_buried(world: &World, face: &Face) -> bool {
    world.is_buried(face, &Vec::from_iter(world.brushes()))
}

fn welder_of(world: &World) -> Welder {
    Welder::new(drawn_faces(world).flat_map(|(_, face)| face.polygon.points.clone()).collect())
}
