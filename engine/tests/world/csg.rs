use fastrand::Rng;
use glam::{DVec3, dvec3};
use ozone_engine::{
    geometry::{Aabb, EPSILON, Placement, Polygon},
    world::{Face, World},
};

use crate::{
    brush_on, build, carved_volume, drawn_faces,
    inputs::seeds,
    is_buried,
    oracle::{Crossing, LAYOUTS, Layout, MIDDLE, Scene},
    point_within, problems,
};

/// A failed test shows the last scene that it printed.
pub fn scenes(count: u64) -> impl Iterator<Item = (Layout, Scene, World, Rng)> {
    seeds(count).flat_map(|random| LAYOUTS.map(|layout| (layout, random.clone()))).map(|(layout, mut random)| {
        let scene = Scene::random(&mut random, layout);
        println!("{}", scene.text());
        let world = build(&scene.text());
        (layout, scene, world, random)
    })
}

fn rays(scene: &Scene, random: &mut Rng) -> Vec<(DVec3, DVec3, Vec<Crossing>)> {
    let ray = |_| {
        let origin = MIDDLE + point_within(random, 6.0);
        let direction = (MIDDLE + point_within(random, 3.0) - origin).normalize();
        Some((origin, direction, scene.crossings(origin, direction)?))
    };
    (0..60).filter_map(ray).collect()
}

/// The nearest first.
fn hits<'a>(faces: impl IntoIterator<Item = &'a Face>, origin: DVec3, direction: DVec3) -> Vec<(f64, &'a Face)> {
    let mut hits: Vec<_> = faces.into_iter().filter_map(|f| Some((f.polygon.ray_hit(origin, direction)?, f))).collect();
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    hits
}

/// The least distance between two parallel lines that hold it.
fn width(polygon: &Polygon) -> f64 {
    let depths =
        polygon.edge_planes().map(|edge| polygon.points.iter().map(|p| -edge.distance(*p)).fold(0.0, f64::max));
    depths.reduce(f64::min).unwrap_or(0.0)
}

#[test]
fn points_are_solid_where_the_oracle_says() {
    for (_, scene, world, mut random) in scenes(40) {
        for point in (0..200).map(|_| MIDDLE + point_within(&mut random, 5.0)) {
            assert_eq!(world.solid_at(point).is_some(), scene.is_solid(point), "{point}");
        }
    }
}

#[test]
fn a_ray_meets_carved_faces_just_where_it_enters_and_leaves_the_solid() {
    for (_, scene, world, mut random) in scenes(100) {
        for ((origin, direction, crossings), added) in
            rays(&scene, &mut random).iter().flat_map(|ray| scene.added().map(move |added| (ray, added)))
        {
            // A face wears the surface of the brush that first emptied its front.
            let change = |c: &Crossing| match [c.before, c.after].map(|point| scene.excluder(added, point)) {
                [Some(source), None] => Some((c.along, true, source)),
                [None, Some(source)] => Some((c.along, false, source)),
                _ => None,
            };
            let expected: Vec<_> = crossings.iter().filter_map(change).collect();
            let found = hits(brush_on(&world, added).carved().faces(), *origin, *direction);
            assert_eq!(found.len(), expected.len(), "line {added} from {origin} along {direction}");
            for ((_, face), (expected_along, is_entry, source)) in found.into_iter().zip(expected) {
                assert!(face.polygon.plane.distance(origin + direction * expected_along).abs() < 2.0 * EPSILON);
                assert_eq!(face.polygon.plane.normal.dot(*direction) < 0.0, is_entry);
                assert_eq!(world.document().position(world.line_of(face.source).unwrap()), Some(source));
            }
        }
    }
}

#[test]
fn the_eye_sees_one_face_of_the_latest_brush_with_or_without_buried_ones() {
    let mut buried = 0;
    for (_, scene, world, mut random) in scenes(100) {
        let all: Vec<&Face> = drawn_faces(&world).map(|(_, face)| face).collect();
        let unburied: Vec<&Face> = all.iter().copied().filter(|face| !is_buried(&world, face)).collect();
        buried += all.len() - unburied.len();
        for (origin, direction, crossings) in rays(&scene, &mut random).iter().filter(|ray| !scene.is_solid(ray.0)) {
            let expected = crossings.iter().find(|crossing| scene.is_solid(crossing.after));
            for faces in [&all, &unburied] {
                let found = hits(faces.iter().copied(), *origin, *direction);
                assert_eq!(found.is_empty(), expected.is_none(), "from {origin} along {direction}");
                let Some(Crossing { along, before, after }) = expected else { continue };
                let latest = scene.added().rfind(|added| scene.excluder(*added, *after).is_none()).unwrap();
                let plane = found[0].1.polygon.plane;
                assert!(
                    plane.distance(origin + direction * along).abs() < 2.0 * EPSILON
                        && plane.normal.dot(*direction) < 0.0
                );
                assert_eq!(
                    world.document().position(world.line_of(found[0].1.source).unwrap()),
                    scene.excluder(latest, *before)
                );
                assert!(found.get(1).is_none_or(|second| second.0 > along + 1e-3), "two faces fight");
            }
        }
    }
    assert!(buried > 1000);
}

#[test]
fn no_two_drawn_faces_overlap_in_one_plane() {
    for (_, _, world, _) in scenes(60) {
        let polygons: Vec<(&Polygon, Aabb)> =
            drawn_faces(&world).map(|(_, f)| (&f.polygon, f.polygon.bounds())).collect();
        for (at, (a, bounds)) in polygons.iter().enumerate() {
            for (b, _) in polygons[..at].iter().filter(|(_, other)| other.touches(&bounds.grown(1e-6))) {
                if a.plane.normal.dot(b.plane.normal) > 1.0 - 1e-9 && (a.plane.offset - b.plane.offset).abs() < 1e-6 {
                    let is_apart = |a: &Polygon, b: &Polygon| {
                        a.edge_planes().any(|edge| b.points.iter().all(|point| edge.distance(*point) > -1e-3))
                    };
                    assert!(is_apart(a, b) || is_apart(b, a), "{a:?} overlaps {b:?}");
                }
            }
        }
    }
}

#[test]
fn carved_surfaces_are_closed_and_have_no_films_or_slivers() {
    for (layout, scene, world, _) in scenes(100) {
        for (added, brush) in scene.added().map(|added| (added, brush_on(&world, added))) {
            assert!(carved_volume(brush) > -1e-6);
            for polygon in brush.carved().faces().iter().chain(world.trimmed(brush).faces()).map(|face| &face.polygon) {
                assert!(width(polygon) > if layout == Layout::GridBoxes { 0.99 } else { 1e-6 }, "{polygon:?}");
                assert!(polygon.points.iter().all(|point| polygon.plane.distance(*point).abs() <= EPSILON));
                assert!(polygon.edge_planes().all(|edge| polygon.points.iter().all(|p| edge.distance(*p) < 1e-3)));
                // Off centre, where a cutter on the grid may touch it.
                let probe = polygon.centre().lerp(polygon.points[0], 0.137).lerp(polygon.points[1], 0.071);
                let is_solid = |side: f64| scene.excluder(added, probe + polygon.plane.normal * side).is_none();
                assert!(
                    width(polygon) < 0.01 || [1e-7, 2.0 * EPSILON].iter().any(|d| is_solid(-d) && !is_solid(*d)),
                    "{polygon:?}"
                );
            }
        }
    }
}

#[test]
fn a_doorway_written_with_rounded_numbers_leaves_no_film() {
    for mut random in seeds(200) {
        let (yaw, along) = (random.f64() * 360.0, random.f64() * 160.0 - 80.0);
        let wall = Placement::new(DVec3::ZERO, yaw, 0.0, 0.0);
        let door = Aabb::around(dvec3(along, 0.0, -1.0), dvec3(1.0, 0.5, 2.0));
        let rounded = |point: DVec3| format!("{:.5} {:.5} {:.5} ", point.x, point.y, point.z);
        let as_box = format!("box {} 2 4 1 {yaw:.3}", rounded(wall.to_world(door.centre())));
        let as_hull = format!("hull {}", door.corners().map(|corner| rounded(wall.to_world(corner))).concat());
        for cutter in [as_box, as_hull] {
            let world = build(&format!("box 0 0 0 200 6 1 {yaw}\nsub {cutter}"));
            let faces = brush_on(&world, 0).carved().faces();
            let through = wall.to_world(door.centre() + dvec3(0.0, -2.0, 0.0) + point_within(&mut random, 0.9));
            assert!(hits(faces, through, wall.rotation.y_axis).is_empty(), "{yaw} {cutter}");
            assert!((carved_volume(brush_on(&world, 0)) - 1192.0).abs() < 0.1, "{yaw} {cutter}");
        }
    }
}

#[test]
fn a_cut_wears_the_cutters_surfaces_and_faces_into_the_hole() {
    let world = build("box 0 0 0 10 10 10\nsub cyl 0 0 5 2 2 4 8 flags=2048 faceny_flags=4096");
    let cut = brush_on(&world, 0).carved().faces().iter().filter(|face| face.source == brush_on(&world, 1).id());
    assert_eq!(cut.clone().count(), 9);
    for face in cut {
        let (mapping, point) = (world.mapping(face), face.polygon.points[0]);
        let is_floor = face.polygon.plane.normal == DVec3::Z;
        assert_eq!(mapping.surface.material.flags.bits(), if is_floor { 4096 } else { 2048 });
        crate::assert_near(mapping.normal(point), if is_floor { DVec3::Z } else { -point.with_z(0.0) / 2.0 });
    }
    assert!(!brush_on(&world, 1).is_drawn() && !brush_on(&world, 1).is_solid());
}

#[test]
fn flags_keep_a_brush_out_of_csg() {
    for (flags, volume) in [(0, 4.0), (16, 4.0), (2, 8.0), (1 << 28, 8.0)] {
        let world = build(&format!("box 0 0 0 flags={flags}\nsub box 1 0 0"));
        assert_eq!(carved_volume(brush_on(&world, 0)).round(), volume);
    }
}

#[test]
fn a_cutter_that_can_cut_nothing_says_so() {
    for cutter in ["sub pln 0 0 0", "intersect box 1 0 0 flags=2", "sub box 1 0 0 flags=268435456"] {
        let world = World::from_text(&format!("box 0 0 0\n{cutter}")).unwrap();
        assert!(problems(&world).concat().ends_with("so it cuts nothing"), "{cutter}");
        assert_eq!(brush_on(&world, 0).carved().faces(), brush_on(&world, 0).whole().faces());
    }
}

#[test]
fn only_what_is_always_opaque_buries_or_replaces_a_face() {
    for (keys, hides) in
        [("", true), ("flags=128", false), ("flags=16", false), ("flags=2", false), ("flags=32", false)]
    {
        let world = build(&format!("box 0 0 0 1 1 1\nbox 0 0 0 4 4 4 {keys}"));
        assert_eq!(is_buried(&world, &world.drawn(brush_on(&world, 0)).faces()[0]), hides, "{keys}");
        assert_eq!(!world.buried_in_sight(DVec3::ONE, 0.1).is_empty(), hides);
        let world = build(&format!("box 0 0 0\nbox 0 0 0 {keys}"));
        assert_eq!(world.drawn(brush_on(&world, 0)).faces().is_empty(), hides, "{keys}");
    }
}

#[test]
fn burial_is_the_same_among_many_neighbours() {
    let crates = (0..40).map(|at| format!("box {} 0 {} 1 1 1\n", 2 * at - 39, at % 2));
    let world = build(&format!("box 0 0 -0.5 90 2 4\n{}", crates.collect::<String>()));
    // Twenty crates are sunk in the floor, and twenty stand on it.
    assert_eq!(drawn_faces(&world).filter(|(_, face)| is_buried(&world, face)).count(), 20 * 5 + 20);
}

#[test]
fn finely_divided_spheres_carve_each_other() {
    let world = build("sph 0 0 0 10 96\nsub sph 10 0 0 10 96 pitch=20\nsub sph -5 0 0 2 24\nintersect sph 0 0 0 30 64");
    let sphere = |radius: f64| 4.0 / 3.0 * std::f64::consts::PI * radius.powi(3);
    // Two equal spheres, each through the other's centre, share 5/16 of one.
    let expected = sphere(10.0) * 11.0 / 16.0 - sphere(2.0);
    assert!((carved_volume(brush_on(&world, 0)) / expected - 1.0).abs() < 2e-3);
}

#[test]
fn a_slab_with_hundreds_of_holes_keeps_the_rest() {
    let holes = (0..400).map(|at| format!("sub box {} {} 0 1 4 1 {}\n", at % 20 * 2 - 19, at / 20 * 2 - 19, at * 7));
    let world = build(&format!("box 0 0 0 40 1 40\n{}", holes.collect::<String>()));
    assert!((carved_volume(brush_on(&world, 0)) - 1200.0).abs() < 1e-3);
}
