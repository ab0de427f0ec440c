use std::collections::BTreeMap;

use fastrand::Rng;
use ozone_engine::{
    document::Edit,
    geometry::{Aabb, Points},
    stamp::Stamp,
    world::{Brush, Chunk, ChunkKey, Face, Material, ObjectId, World},
};

use crate::{
    build,
    csg::scenes,
    inputs::{pick, random_edit},
    is_buried,
    oracle::{Layout, Solid},
    welder_of,
};

fn random_line(random: &mut Rng, layout: Layout) -> String {
    let keys = ["", "", "", "", "flags=2048", "flags=128", "flags=16", "flags=2", "facepy_flags=32", "flags=268435456"];
    let others = [
        "# a comment",
        "box 0 0",
        "playerstart 0 0 0",
        "pln -12 -12 -11 0 0 1",
        "box -12 -12 -14 60 2 60",
        "box -12 -12 -14 120 2 120",
        "box -12 -11 -10 30 8 0.5",
        "box -11 -12 -10 1 8 20 25",
    ];
    match random.u8(..6) {
        0 => pick(random, &others).to_owned(),
        _ => format!("{} {}", Solid::random(random, layout).line(), pick(random, &keys)),
    }
}

/// Calls `check` with the world before and after each of some random edits, and then each of their undos.
fn edit_and_undo(count: u64, check: impl Fn(&World, &World, &[ChunkKey])) {
    for (layout, _, mut world, mut random) in scenes(count) {
        let mut undos = Vec::new();
        for step in 0..12 {
            let new = || random_edit(&mut random, world.document(), |random| random_line(random, layout));
            let edit = (step >= 6).then(|| undos.pop()).flatten().unwrap_or_else(new);
            // A world that has not been drawn does not know how its faces were trimmed.
            if random.bool() {
                world = World::new(world.file().to_path_buf(), world.document().clone(), world.assets().clone());
            }
            let before = world.clone();
            let (applied, rebuilt) = world.apply(edit);
            undos.extend((step < 6).then_some(applied.undo));
            check(&before, &world, &Vec::from_iter(rebuilt.chunks));
        }
    }
}

/// All that a chunk's mesh is made from: each face, its material, whether it is buried, and its welded fan.
/// Then the pieces that are drawn of them.
type Contents = (Vec<(Face, Material, bool, Points)>, Vec<Face>);

fn chunk_contents(world: &World) -> BTreeMap<ChunkKey, (Stamp, Contents)> {
    let welder = welder_of(world);
    let content = |f: &Face| (f.clone(), world.material(f).clone(), is_buried(world, f), welder.fan(&f.polygon));
    let faces =
        |id: ObjectId| world.brush(id).map(|b| [world.trimmed(b).faces(), b.carved().faces()]).unwrap().into_iter();
    let pieces = |id: ObjectId| world.drawn(world.brush(id).unwrap()).faces().to_vec();
    let contents = |c: &Chunk| {
        (c.brushes().flat_map(faces).flatten().map(content).collect(), c.brushes().flat_map(pieces).collect())
    };
    world.chunks().iter().map(|(key, c)| (*key, (c.stamp(), contents(c)))).collect()
}

#[test]
fn an_edited_world_equals_one_built_from_scratch() {
    let members =
        |world: &World| BTreeMap::from_iter(world.chunks().iter().map(|(key, c)| (*key, Vec::from_iter(c.brushes()))));
    edit_and_undo(25, |_, edited, _| {
        let fresh = World::new(edited.file().to_path_buf(), edited.document().clone(), edited.assets().clone());
        assert!(edited.brushes().map(Brush::line).eq(fresh.brushes().map(Brush::line)));
        for (a, b) in edited.brushes().zip(fresh.brushes()) {
            assert_eq!(a.carved().faces(), b.carved().faces());
            assert_eq!(edited.drawn(a).faces(), fresh.drawn(b).faces());
            assert!(edited.drawn(a).faces().iter().all(|face| is_buried(edited, face) == is_buried(&fresh, face)));
            let near = |world: &World| world.brushes_touching(a.bounds()).count();
            assert_eq!(
                [near(edited), near(&fresh)],
                [fresh.brushes().filter(|b| b.bounds().touches(&a.bounds())).count(); 2]
            );
        }
        assert_eq!(members(edited), members(&fresh));
        assert_eq!((edited.problems(), edited.entity_lists().start), (fresh.problems(), fresh.entity_lists().start));
    });
}

#[test]
fn a_chunks_stamp_changes_whenever_its_mesh_would() {
    edit_and_undo(12, |before, after, rebuilt| {
        let (before, after) = (chunk_contents(before), chunk_contents(after));
        for key in before.keys().chain(after.keys()) {
            let [old, new] = [&before, &after].map(|chunks| chunks.get(key));
            let has_new_stamp = old.map(|chunk| chunk.0) != new.map(|chunk| chunk.0);
            assert!(has_new_stamp || old == new, "{key:?} changed and kept its stamp");
            assert_eq!(has_new_stamp, rebuilt.contains(key));
        }
    });
}

fn street_of_doorways() -> World {
    let wall = |at: i32| format!("box {0} {1} 3 8 6 1\nsub box {0} {1} 2 2 4 1\n", at % 20 * 20, at / 20 * 20);
    build(&format!("box 190 190 -1 400 2 400\n{}", (0..400).map(wall).collect::<String>()))
}

#[test]
fn moving_one_cutter_among_many_rebuilds_only_what_it_touches() {
    let mut world = street_of_doorways();
    let cutter = world.document().lines()[2 + 2 * 210].id();
    assert_eq!(world.brush(cutter).unwrap().bounds(), Aabb::around([200.0, 200.0, 2.0].into(), [1.0, 0.5, 2.0].into()));
    let (_, rebuilt) = world.apply(Edit::default().replace(cutter, "sub box 201 200 2 2 4 1").clone());
    assert!(world.chunks().len() > 60);
    // Its wall, and the ground that it stands on.
    assert!(rebuilt.brushes <= 2 && rebuilt.chunks.len() <= 2, "{rebuilt:?}");
}

#[test]
fn lights_and_comments_rebuild_no_geometry() {
    let mut world = street_of_doorways();
    let (_, rebuilt) =
        world.apply(Edit::default().insert(None, "light point 0 0 0 1 1 1 1").insert(None, "# a").clone());
    assert_eq!((rebuilt.brushes, rebuilt.chunks.len(), world.entity_lists().lights.len()), (0, 0, 1));
}

#[test]
fn a_world_can_be_emptied_and_filled_again() {
    let mut world = street_of_doorways();
    let (mut edit, chunks) = (Edit::default(), world.chunks().len());
    world.document().lines().iter().for_each(|line| _ = edit.remove(line.id()));
    let (applied, rebuilt) = world.apply(edit);
    assert!(world.is_empty() && world.chunks().is_empty() && rebuilt.chunks.len() == chunks);
    world.apply(applied.undo);
    assert_eq!((world.brushes().count(), world.chunks().len()), (801, chunks));
}
