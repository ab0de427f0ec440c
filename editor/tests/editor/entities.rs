//! Placing entities, their handles, and the level's settings.

use glam::DVec3;
use ozone_editor::{
    EditorCommand,
    actions::EditorAction::*,
    edit::catalogue::EntityPreset,
    tools::{
        ToolMode,
        handles::{HandleKind, SpotCone},
    },
};
use ozone_engine::document::{Kind, Schema};

use crate::rig::*;

fn handle(rig: &TestEditor, pane: usize, is_it: impl Fn(HandleKind) -> bool) -> Coordinates {
    rig.handles(pane).into_iter().find(|handle| is_it(handle.kind)).unwrap().at.to_array()
}

#[test]
fn every_statement_that_is_no_brush_can_be_placed_and_reads_without_fault() {
    for kind in
        Schema::ALL.iter().map(|schema| schema.kind).filter(|kind| ozone_editor::edit::catalogue::is_placeable(*kind))
    {
        let mut rig = TestEditor::new(FLOOR);
        rig.run(&[Place(kind)]);
        rig.click(VIEW, [3.0, 2.0, 0.0], PLAIN);
        assert_eq!(rig.editor.session.kind(rig.line(1)), Some(kind));
        assert_eq!(rig.world().problems(), [], "{kind:?}");
        assert_eq!(*rig.editor.tools.mode() == ToolMode::Select, kind != Kind::PathNode);
    }
}

#[test]
fn entities_rest_on_floors_and_stand_clear_of_walls_and_ceilings() {
    let mut rig = TestEditor::new(format!("{FLOOR}{WALL}{CUBE}add box 10 10 8 8 1 8\n"));
    for (pane, preset, place, line) in [
        (VIEW, EntityPreset::named(Kind::Npc, "Brute"), [1.1, 0.9, 4.0], "npc Brute 1 1 4\n"),
        (VIEW, EntityPreset { kind: Kind::PointLight, name: None }, [6.0, -4.0, 5.0], "light point 6 -3 5 "),
        (TOP, EntityPreset::named(Kind::Pickup, "Key"), [10.0, 10.0, 0.0], "pickup Key 10 10 0.5\n"),
        (TOP, EntityPreset::named(Kind::Pickup, "Coin"), [-1.0, -1.0, 0.0], "pickup Coin -1 -1 4.5\n"),
    ] {
        rig.execute(EditorCommand::Place { preset, at: rig.pointer(pane, place, PLAIN) });
        assert!(rig.text().contains(line), "{}", rig.text());
    }
}

#[test]
fn a_dragged_enemy_follows_the_ground_and_end_drops_one_from_the_air() {
    let mut rig = TestEditor::new(format!("{FLOOR}add box 0 0 1 4 2 4\nnpc Walker 6 4 0\npickup Key 0 1 9\n"));
    rig.select(&[2]);
    let (icon, foot) = (rig.pointer(VIEW, [6.0, 4.0, 1.4], PLAIN), rig.pointer(VIEW, [6.0, 4.0, 0.0], PLAIN));
    let mut to = rig.pointer(VIEW, [1.0, 0.0, 2.0], PLAIN);
    to.at += icon.at - foot.at;
    rig.sweep(icon, to);
    rig.let_go();
    rig.select(&[3]);
    rig.run(&[DropToFloor]);
    assert!(rig.text().ends_with("npc Walker 1 0 2\npickup Key 0 1 2.5\n"), "{}", rig.text());
}

#[test]
fn handles_set_a_spot_lights_radius_target_and_cone() {
    let mut rig = TestEditor::selecting("light spot 0 0 6 0 0 -4 255 255 255 1 12 0.95 0.8\n");
    rig.drag(FRONT, handle(&rig, FRONT, |kind| matches!(kind, HandleKind::LightRadius(_))), [9.0, 0.0, 6.0], PLAIN);
    rig.drag(
        FRONT,
        handle(&rig, FRONT, |kind| matches!(kind, HandleKind::LightCone { cone: SpotCone::Outer, .. })),
        [5.0, 0.0, 1.0],
        PLAIN,
    );
    rig.drag(FRONT, [0.0, 0.0, -4.0], [3.0, 0.0, -2.0], PLAIN);
    assert_eq!(rig.text(), "light spot 0 0 6 3 0 -2 255 255 255 1 9 0.95 0.7071\n");
}

#[test]
fn a_zones_sides_are_handles_in_3d_too() {
    let mut rig = TestEditor::selecting("zone water -4 -4 0 4 4 8 name=pool\n");
    rig.drag(VIEW, handle(&rig, VIEW, |kind| kind == HandleKind::Side(DVec3::NEG_X)), [-7.0, 0.0, 4.0], PLAIN);
    assert_eq!(rig.text(), "zone water -7 -4 0 4 4 8 name=pool\n");
}

#[test]
fn path_nodes_link_as_they_are_placed_and_a_copy_links_to_itself() {
    let mut rig = TestEditor::new(FLOOR);
    rig.run(&[Place(Kind::PathNode)]);
    [0.0, 4.0].into_iter().for_each(|x| rig.click(VIEW, [x, 0.0, 0.0], PLAIN));
    rig.select(&[1, 2]);
    rig.run(&[Duplicate]);
    let pair = |a, b| format!("PathNode node{a} 0 0 0.5 next=node{b}\nPathNode node{b} 4 0 0.5\n");
    assert_eq!(rig.text(), format!("{FLOOR}{}{}", pair(1, 2), pair(3, 4)));
}

#[test]
fn placing_a_second_start_moves_the_first() {
    let mut rig = TestEditor::new(format!("{FLOOR}playerstart 9 9 0 90\n"));
    rig.run(&[Place(Kind::PlayerStart)]);
    rig.click(VIEW, [1.0, 2.0, 0.0], PLAIN);
    assert_eq!(rig.text(), format!("{FLOOR}playerstart 1 2 0 90\n"));
}

#[test]
fn taking_over_the_levels_atmosphere_does_not_change_it() {
    let mut rig = TestEditor::new("");
    rig.editor.open(Default::default()).unwrap();
    let eye = ozone_engine::sim::start_of(rig.world()).eye;
    let before = rig.world().atmosphere_at(eye);
    rig.editor.session.add_level_atmosphere().unwrap();
    let after = rig.world().atmosphere_at(eye);
    assert!(rig.editor.session.level_lines().atmosphere.is_some());
    assert!(after.ambient.abs_diff_eq(before.ambient, 0.01) && after.fog.colour.abs_diff_eq(before.fog.colour, 0.01));
    assert_eq!((after.fog.density, after.sky), (before.fog.density, before.sky));
}
