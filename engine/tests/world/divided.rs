//! Brushes with so many cutters that they are carved in cells.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use glam::{DVec3, Vec3, dvec3};
use ozone_engine::{
    document::Edit,
    geometry::{Aabb, EPSILON, TraceRay},
    render::mesh::ChunkMesh,
    stamp::Stamp,
    world::{ChunkKey, TraceFilter, World},
};

use crate::{
    brush_on, build, carved_volume, drawn_faces,
    inputs::{pick, random_edit, seeds},
    oracle::{LAYOUTS, Layout, Scene, Solid},
    point_within, welder_of,
};

const BLOCK: DVec3 = dvec3(100.0, 70.0, 8.0);

fn place(random: &mut Rng) -> DVec3 {
    (point_within(random, 0.5) * BLOCK.with_z(4.0)).round()
}

/// One in twenty is a tunnel through many cells.
fn cutter(random: &mut Rng, layout: Layout) -> Solid {
    let (at, size) = (place(random), pick(random, &[dvec3(60.0, 2.0, 2.0), dvec3(2.0, 40.0, 4.0)]));
    let mut solid =
        if random.u8(..20) == 0 { Solid::block("sub", at, size) } else { Solid::random_near(random, layout, at) };
    solid.op = "sub";
    solid
}

fn cave(random: &mut Rng, layout: Layout, cutters: usize) -> Scene {
    let cutters = (0..cutters).map(|_| cutter(random, layout));
    Scene([Solid::block("add", DVec3::ZERO, BLOCK)].into_iter().chain(cutters).collect())
}

fn caves(cutters: usize) -> impl Iterator<Item = (Layout, Scene, Rng)> {
    let cases = seeds(1).flat_map(|random| LAYOUTS.map(|layout| (layout, random.clone())));
    cases.map(move |(layout, mut random)| (layout, cave(&mut random, layout, cutters), random))
}

#[test]
fn a_ray_meets_a_divided_brush_just_where_it_enters_and_leaves_the_solid() {
    for (_, mut scene, mut random) in caves(400) {
        scene.0.insert(200, Solid::block("intersect", DVec3::X * 6.0, BLOCK.with_z(20.0)));
        let world = build(&scene.text());
        let block = brush_on(&world, 0);
        assert!(block.cells().count() > 8 && carved_volume(block) > 0.0);
        let mut met = 0;
        for _ in 0..150 {
            let (origin, direction) =
                (place(&mut random) + point_within(&mut random, 3.0), point_within(&mut random, 1.0));
            let direction = (direction * dvec3(1.0, 1.0, 0.2)).normalize();
            assert_eq!(world.solid_at(origin).is_some(), scene.is_solid(origin), "{origin}");
            let Some(mut crossings) = scene.crossings(origin, direction) else { continue };
            crossings.retain(|crossing| scene.is_solid(crossing.before) != scene.is_solid(crossing.after));
            let near = block.carved().matching(|bounds| bounds.grown(EPSILON).ray_entry(origin, direction).is_some());
            let mut found = Vec::from_iter(near.filter_map(|(at, face)| {
                assert_eq!(*face, block.carved().faces()[at]);
                face.polygon.ray_hit(origin, direction)
            }));
            found.sort_by(f64::total_cmp);
            assert_eq!(found.len(), crossings.len(), "from {origin} along {direction}");
            assert!(found.iter().zip(&crossings).all(|(found, expected)| (found - expected.along).abs() < 0.01));
            let first = world.trace(TraceRay { origin, direction, reach: 500.0 }, &TraceFilter::SOLID);
            assert_eq!(first.is_some(), !found.is_empty());
            assert!(first.is_none_or(|hit| (hit.distance - found[0]).abs() < 1e-6));
            met += found.len();
        }
        assert!(met > 300, "{met}");
    }
}

fn meshes(world: &World) -> BTreeMap<ChunkKey, (Stamp, ChunkMesh)> {
    world.chunks().iter().map(|(key, chunk)| (*key, (chunk.stamp(), ChunkMesh::new(world, chunk, true)))).collect()
}

/// The edges that have no twin running the other way.
fn open_edges(triangles: impl Iterator<Item = [Vec3; 3]>) -> BTreeSet<[[u32; 3]; 2]> {
    let mut balance: HashMap<_, i32> = HashMap::new();
    for [a, b, c] in triangles.map(|corners| corners.map(|corner| (corner + 0.0).to_array().map(f32::to_bits))) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
        }
    }
    balance.into_iter().filter(|(_, count)| *count != 0).map(|(edge, _)| edge).collect()
}

#[test]
fn the_meshes_of_cells_are_welded_as_if_they_were_one() {
    for (layout, scene, _) in caves(300) {
        let world = build(&scene.text());
        let meshes = meshes(&world);
        let of_cells = open_edges(meshes.values().flat_map(|(_, mesh)| {
            let triangles = mesh.fans.iter().flat_map(|fan| fan.triangles());
            triangles.map(|corners| corners.map(|at| mesh.vertices[at as usize].position))
        }));
        let welder = welder_of(&world);
        let fans = Vec::from_iter(drawn_faces(&world).map(|(_, face)| welder.fan(&face.polygon)));
        let triangles = fans.iter().flat_map(|fan| fan.windows(2).skip(1).map(|edge| [fan[0], edge[0], edge[1]]));
        assert_eq!(of_cells, open_edges(triangles.map(|corners| corners.map(DVec3::as_vec3))), "{layout:?}");
        assert!(layout != Layout::GridBoxes || of_cells.is_empty());
    }
}

/// A cutter, or something that is trimmed, buried, welded or subdivided with the block.
fn random_line(random: &mut Rng, layout: Layout) -> String {
    let at = place(random);
    match random.u8(..12) {
        0 => Solid::block("add", at.with_z(3.0), dvec3(20.0, 20.0, 2.0)).line(),
        1 => Solid::block("add", at, dvec3(30.0, 30.0, 1.0)).line(),
        2 => Solid::block("add", at.with_z(5.0), dvec3(30.0, 0.5, 2.0)).line(),
        3 => Solid::block("add", at, DVec3::splat(2.0)).line(),
        4 => cutter(random, layout).line() + pick(random, &[" flags=2048", " flags=128"]),
        _ => cutter(random, layout).line(),
    }
}

/// Each edit is checked, and then each undo.
fn assert_edits_end_as_from_scratch(mut world: World, count: usize, mut next: impl FnMut(&World, usize) -> Edit) {
    let (mut before, mut undos) = (meshes(&world), Vec::new());
    for step in 0..2 * count {
        let edit = if step < count { next(&world, step) } else { undos.pop().unwrap() };
        let (applied, rebuilt) = world.apply(edit);
        undos.extend((step < count).then_some(applied.undo));
        let fresh = World::new(world.file().to_path_buf(), world.document().clone(), world.assets().clone());
        for (a, b) in world.brushes().zip(fresh.brushes()).filter(|(brush, _)| brush.is_drawn()) {
            assert!(a.carved().iter().eq(b.carved().iter()), "step {step}");
            assert!(world.drawn(a).iter().eq(fresh.drawn(b).iter()), "step {step}");
        }
        // As a renderer follows it.
        before.retain(|key, (stamp, _)| world.chunks().get(key).is_some_and(|chunk| chunk.stamp() == *stamp));
        for (key, chunk) in world.chunks() {
            assert_ne!(before.contains_key(key), rebuilt.chunks.contains(key));
            before.entry(*key).or_insert_with(|| (chunk.stamp(), ChunkMesh::new(&world, chunk, true)));
        }
        let expected = meshes(&fresh);
        assert!(before.keys().eq(expected.keys()), "step {step}");
        expected.iter().for_each(|(key, (_, mesh))| assert!(before[key].1 == *mesh, "step {step}: {key:?} is stale"));
    }
}

#[test]
fn an_edited_cave_equals_one_built_from_scratch() {
    for (layout, scene, mut random) in caves(380) {
        let others = String::from_iter((0..30).map(|_| random_line(&mut random, layout) + "\n"));
        let others = others + "box 0 0 -1 96 1 66\nbox 0 0 0 96 2 66 contents=liquid\n";
        let count = if layout == Layout::GridBoxes { 12 } else { 1 };
        let world = build(&(scene.text() + &others));
        let lake = world.brushes().last().unwrap();
        assert!(lake.is_divided() && !lake.is_cut());
        assert_edits_end_as_from_scratch(world, count, |world, _| {
            random_edit(&mut random, world.document(), |random| random_line(random, layout))
        });
    }
}

#[test]
fn a_brush_is_divided_and_made_whole_again_as_its_cutters_come_and_go() {
    let hole = |at: i32| format!("sub box {} {} 3 2 4 2\n", at % 16 * 5 - 40, at / 16 * 4 - 32);
    let holes = String::from_iter((0..256).map(hole));
    let world = build(&format!("box 0 0 0 100 8 70\n{holes}box 0 0 3.5 20 1 20\nbox 9 9 5 30 2 0.5"));
    let block = world.document().lines()[0].id();
    assert_edits_end_as_from_scratch(world, 4, |world, step| {
        assert_eq!(world.brush(block).unwrap().is_divided(), step > 0);
        match step {
            0 => Edit::default().insert(None, "sub box 0 0 0 90 2 3").clone(),
            1 => Edit::default().replace(block, "box 1 0 0 100 8 70").clone(),
            2 => Edit::default().insert(None, "intersect sph 0 0 0 48").clone(),
            _ => Edit::default().relocate(block, Some(world.document().lines()[100].id())).clone(),
        }
    });
}

#[test]
fn cutters_that_only_stand_on_a_brush_or_lie_within_another_divide_neither() {
    let doorways = String::from_iter((0..400).map(|at| format!("sub box {} {} 2 2 4 1\n", at % 20 * 5, at / 20 * 5)));
    let world = build(&format!("box 0 0 -1 300 2 300\n{doorways}box 0 0 0 300 20 300 contents=liquid"));
    assert!(!world.brushes().any(|brush| brush.is_divided()));
}

#[test]
fn moving_a_cutter_redoes_as_much_in_a_large_cave_as_in_a_small_one() {
    let redone = |side: i32| {
        let room =
            |at: i32| format!("sub box {} {} 0 7 7 7 30\n", (at % side - side / 2) * 6, (at / side - side / 2) * 6);
        let rooms = String::from_iter((0..side * side).map(room));
        let mut world = build(&format!("box 0 0 0 {0} 20 {0}\n{rooms}box 0 0 -3 {0} 1 {0}", side * 6 + 60));
        let middle = world.document().lines()[(1 + side * side / 2) as usize].id();
        let (_, rebuilt) = world.apply(Edit::default().replace(middle, "sub box 1 0 0 7 7 7 30").clone());
        let chunks = Vec::from_iter(rebuilt.chunks.iter().map(|key| &world.chunks()[key]));
        let around = Aabb::around(DVec3::ZERO, DVec3::splat(48.0));
        assert!(!chunks.is_empty() && chunks.iter().all(|chunk| around.encloses(&chunk.bounds())));
        chunks.iter().map(|chunk| chunk.corners()).sum::<usize>()
    };
    assert_eq!(redone(23), redone(71));
}
