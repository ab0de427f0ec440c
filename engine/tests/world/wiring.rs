use ozone_engine::world::{Motion, WireKind, World};

fn line_of(world: &World, id: ozone_engine::world::ObjectId) -> usize {
    world.document().line_number(world.line_of(id).unwrap())
}

#[test]
fn each_wire_leads_to_the_objects_that_it_can_mean() {
    let world = World::from_text(
        "relay x 0 0 0 target=x\ndestination x 0 0 0\nPathNode x 0 0 0\nmover x 0 0 0 follow=x\n\
         add box 0 0 0 partOf=x\nteleporter x 0 0 0 1 1 1\ntrigger x 0 0 0 1 1 1\ntrigger - 0 0 0 1 1 1 remove=X",
    )
    .unwrap();
    let wiring = world.wiring();
    let ends = |wire| Vec::from_iter(wiring.ends(wire).map(|end| line_of(&world, end.id)));
    let wires = Vec::from_iter(wiring.wires().map(|wire| (wire.kind, ends(wire))));
    use WireKind::*;
    let expected = [
        (Target, vec![1, 2, 3, 4]),
        (Follow, vec![3]),
        (PartOf, vec![4]),
        (Destination, vec![2]),
        (Def, vec![4]),
        (Remove, vec![]),
    ];
    assert_eq!(wires, expected);
}

#[test]
fn only_the_keys_that_need_it_take_a_brush_or_a_mesh_out_of_the_fixed_world() {
    let fixed = ["name=a", "moveOn=use key=Key", "difficulty=easy,normal,hard", "health=0", "move=0,0,0"];
    let dynamic =
        ["removable", "health=5", "explode=9", "difficulty=hard", "partOf=a", "spin=9", "moveOn=use target=a"];
    for keys in fixed.into_iter().chain(dynamic) {
        let world = World::from_text(&format!("add box 0 0 0 {keys}\nsub box 1 1 1")).unwrap();
        let is_dynamic = dynamic.contains(&keys);
        let is_cut = world.brushes().next().unwrap().is_cut();
        assert_eq!((world.wiring().movers().len(), is_cut), (is_dynamic.into(), !is_dynamic), "{keys}");
    }
    for (keys, count) in [("name=a", 0), ("removable", 1), ("explode=9", 1)] {
        let world = World::from_text(&format!("Mesh.Static GameData/Models/pine.obj 0 0 0 0 {keys}")).unwrap();
        assert_eq!((world.entity_lists().props.len(), world.wiring().movers().len()), (1 - count, count), "{keys}");
    }
}

#[test]
fn a_movers_cutter_cuts_only_its_earlier_parts() {
    let world = World::from_text(
        "add box 0 0 0\nadd box 0 0 0 partOf=a\nadd box 0 0 0 partOf=b\nsub box 1 1 1 partOf=a\n\
         add box 0 0 0 partOf=a\nmover a 1 2 3 turn=90 pivot=1,0,0",
    )
    .unwrap();
    assert_eq!(Vec::from_iter(world.brushes().map(|brush| brush.is_cut())), [false, true, false, false, false]);
    let [gate, orphan] = world.wiring().movers() else { panic!("there are two movers") };
    assert_eq!((gate.brushes.len(), gate.cutters.len(), gate.pivot.to_array()), (2, 1, [2.0, 2.0, 3.0]));
    assert_eq!((orphan.brushes.len(), &orphan.keys.motion), (1, &Motion::Still));
}

#[test]
fn a_key_that_can_do_nothing_gets_a_warning() {
    for line in ["add box 0 0 0 target=a", "add box 0 0 0 partOf=a health=5", "sub box 0 0 0 difficulty=hard"] {
        assert_eq!(World::from_text(line).unwrap().problems()[0].fault.rule, "idle-key", "{line}");
    }
}
