//! An exported map is solid exactly where its world is.

use fastrand::Rng;
use glam::DVec3;
use ozone_engine::{
    document::Op,
    export::ExportNote,
    geometry::Aabb,
    quake,
    world::{World, WorldSource},
};

use crate::{
    ROOM, WrittenMap,
    inputs::seeds,
    map_reader::ReadEntity,
    maps, notes, open,
    oracle::{LAYOUTS, MIDDLE, Scene},
    point_within, to_quake,
};

fn brushes_at(map: &WrittenMap, point: DVec3) -> usize {
    let brushes = map.entities.iter().flat_map(|entity| &entity.brushes);
    brushes.filter(|brush| brush.distance(to_quake(point)) < 0.0).count()
}

fn is_on_whole_units(entity: &ReadEntity) -> bool {
    entity.faces().flat_map(|face| face.points).all(|point| point == point.round())
}

#[test]
fn random_scenes_are_solid_where_the_oracle_says() {
    for (layout, mut random) in LAYOUTS.into_iter().flat_map(|layout| seeds(12).map(move |random| (layout, random))) {
        let scene = Scene::random(&mut random, layout);
        let map = WrittenMap::of_text(&scene.text());
        assert_eq!(quake::import(&map.path()).unwrap().summary.brushes.broken, 0, "{}", scene.text());
        for _ in 0..400 {
            let point = MIDDLE + point_within(&mut random, 5.0);
            // One piece of each added brush holds it, so no two pieces overlap.
            let expected = scene.added().filter(|added| scene.excluder(*added, point).is_none()).count();
            assert_eq!(brushes_at(&map, point), expected, "at {point} in\n{}", scene.text());
        }
    }
}

/// By the format's rule, from the uncut primitives alone.
fn is_solid(world: &World, point: DVec3) -> bool {
    let mut near = Vec::from_iter(world.brushes_touching(Aabb::of([point])).filter(|brush| brush.contains(point, 0.0)));
    near.sort_by_key(|brush| world.csg_order(brush));
    let deciding = || near.iter().filter(|brush| brush.is_solid() || brush.is_cutter());
    deciding().any(|brush| brush.is_solid() && !brush.is_fixed())
        || deciding().next_back().is_some_and(|last| last.op() == Op::Add)
}

#[test]
fn furnace_comes_back_from_a_map_as_the_same_solid() {
    let world = WorldSource::Bundled("Furnace").open().unwrap();
    assert!(world.brushes().all(|brush| brush.op() != Op::Intersect));
    let map = WrittenMap::of(&world);
    let again = open(&map.path());
    let mut random = Rng::with_seed(1);
    let mut counts = [0, 0];
    for brush in world.brushes() {
        for _ in 0..24 {
            let point = brush.bounds().centre() + point_within(&mut random, 0.6) * brush.bounds().size();
            let expected = is_solid(&world, point);
            assert_eq!(is_solid(&again, point), expected, "at {point}");
            counts[usize::from(expected)] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 1000), "{counts:?}");
}

#[test]
fn a_room_with_a_doorway_is_a_few_boxes_on_whole_units() {
    let map = WrittenMap::of_text(&format!("{ROOM}sub box 0 8.5 2.5 3 5 1\n"));
    let world = map.one("worldspawn");
    assert!((8..=10).contains(&world.brushes.len()), "{}", world.brushes.len());
    assert!(world.brushes.iter().all(|brush| brush.0.len() == 6) && is_on_whole_units(world));
}

#[test]
fn a_slope_stays_on_whole_units_where_it_is_cut_between_them() {
    let ramp = "add hull 0 0 0  4 0 0  0 7 0  4 7 0  0 7 3  4 7 3\nsub box 2 3 2 1 9 1.1\n";
    assert!(is_on_whole_units(WrittenMap::of_text(ramp).one("worldspawn")));

    // None of the corners of this slanted top is on the grid.
    let mut planes = maps::box_planes([1.0, 1.0, -40.0], [33.0, 47.0, 0.0]);
    planes[5] = [[0.0, 0.0, 0.0], [0.0, 97.0, 29.0], [53.0, 0.0, 11.0]];
    let brush = format!("{{\n{}}}\n", planes.map(|points| maps::face(points, "stone 0 0 0 1 1")).concat());
    let (_, map) = WrittenMap::of_map(&maps::entity("worldspawn", &[], &brush));
    let top = map.one("worldspawn").faces().find(|face| face.normal().z > 0.0).unwrap();
    assert!(planes[5].iter().all(|point| top.distance(DVec3::from(*point)).abs() < 1e-3));
}

#[test]
fn a_fine_sphere_is_split_into_brushes_that_a_compiler_takes() {
    let map = WrittenMap::of_text("add sph 0 0 0 4 24\n");
    assert!(map.one("worldspawn").brushes.iter().all(|brush| brush.0.len() <= 64));
    let mut random = Rng::with_seed(2);
    for _ in 0..200 {
        let direction = point_within(&mut random, 1.0).normalize();
        assert_eq!([3.9, 4.01].map(|radius| brushes_at(&map, direction * radius)), [1, 0]);
    }
}

#[test]
fn a_plane_and_a_heightmap_become_ground() {
    let map = WrittenMap::of_text("pln 100 0 0 0 0 1 0\n");
    assert_eq!([-0.02, 0.02].map(|z| brushes_at(&map, DVec3::new(101.0, 1.0, z))), [1, 0]);

    let world =
        World::from_text("heightmap GameData/Tex/Terrain/valley.png GameData/Tex/Base/grass.png 0 0 0 1 96 4 96")
            .unwrap();
    let (map, terrain) = (WrittenMap::of(&world), &world.entity_lists().terrains[0].1);
    let mut random = Rng::with_seed(3);
    for _ in 0..10 {
        let place = point_within(&mut random, 47.0).truncate();
        let height = terrain.height_at(place).unwrap();
        assert_eq!([-0.4, 0.4].map(|above| brushes_at(&map, place.extend(height + above))), [1, 0]);
    }
}

#[test]
fn a_hole_in_terrain_keeps_its_size_and_the_cave_under_the_ground_stays_open() {
    // A hill of 10, with one low corner, and one cell taken out at (1, 0).
    let map = WrittenMap::of_text(
        "heightmap \"\" GameData/Tex/Base/grass.png 48 1 10 1 96 10 2 cells=96,2 edits=a
        terrainPatch a 0 0 holes=0,1\nterrainPatch a 3 0 heights=-65535\nadd box 20 1 3 8 1 2",
    );
    let places = [[1.5, 0.4, 9.8], [0.5, 0.4, 9.8], [20.3, 0.4, 9.8], [20.3, 0.4, 6.0], [40.3, 0.4, 6.0]];
    assert_eq!(places.map(|place| brushes_at(&map, place.into())), [0, 1, 1, 0, 1]);
}

#[test]
fn only_an_open_level_gets_a_box_of_sky_which_an_import_takes_off_again() {
    let closed = WrittenMap::of_text(&format!("{ROOM}playerstart 0 0 0\n"));
    assert_eq!(notes(&closed.summary, ExportNote::Added), [""; 0]);

    let roofless = WrittenMap::of_text(&format!("{ROOM}sub box 0 0 8.5 4 1 4\nplayerstart 0 0 0\n"));
    let mut random = Rng::with_seed(4);
    for _ in 0..50 {
        let direction = point_within(&mut random, 1.0).normalize();
        assert!((12..60).any(|far| brushes_at(&roofless, direction * f64::from(far)) > 0));
    }
    let reach = Aabb::enclosing(open(&roofless.path()).brushes().map(|brush| brush.bounds())).size();
    assert_eq!(reach, DVec3::new(18.0, 18.0, 10.0));
}
