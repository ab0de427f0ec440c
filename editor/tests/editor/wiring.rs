//! Connecting, renaming and copying things, and the arrows between them.

use ozone_editor::{
    EditorCommand,
    actions::EditorAction::*,
    session::{ArrowTip, ConnectMode},
    tools::handles::HandleKind,
};
use ozone_engine::document::{ArgId, Kind};

use crate::{rig::*, screen::TestUi};

/// It stands out from `WALL`.
const BUTTON: &str = "add box 6 -3.8 2 1 1 0.4";
const GATE: &str = "add box -6 0 2 4 4 1 move=0,0,4";

fn notice(rig: &TestEditor) -> &str {
    rig.editor.status.notice.as_ref().map_or("", |notice| &notice.text)
}

fn rename(rig: &mut TestEditor, position: usize, arg: ArgId, name: &str) {
    rig.execute(EditorCommand::Rename { lines: vec![rig.line(position)], arg, name: name.into() });
}

#[test]
fn a_drag_from_a_brush_to_a_door_makes_a_button_that_alone_opens_it() {
    let before = format!("{FLOOR}{WALL}{BUTTON}\n{GATE}\n");
    let mut rig = TestEditor::new(&before);
    rig.run(&[ConnectTool]);
    rig.drag(VIEW, [6.0, -3.6, 2.0], [-6.0, 0.5, 2.0], PLAIN);
    let button = format!("{BUTTON} move=(0,-0.3,0) moveOn=use,touch target=door1");
    assert_eq!(rig.text(), format!("{FLOOR}{WALL}{button}\n{GATE} name=door1 moveOn=trigger\n"));
    assert_eq!(rig.world().problems(), []);
    rig.run(&[Undo]);
    assert_eq!((rig.text(), rig.editor.session.next_undo()), (before, None));
}

#[test]
fn clicks_wire_the_selection_to_an_ambush_and_keys_remove_and_disconnect() {
    let things = "trigger - -1 -1 0 1 1 4\nnpc Walker 6 0 0\nnpc Walker 9 0 0\nadd box 0 8 1 2 2 2\n";
    let mut rig = TestEditor::new(things);
    rig.run(&[ConnectTool]);
    for (place, keys) in
        [([0.0; 3], PLAIN), ([6.0, 0.0, 0.0], PLAIN), ([9.0, 0.0, 0.0], PLAIN), ([0.0, 8.0, 0.0], SHIFT)]
    {
        rig.click(TOP, place, keys);
    }
    let others = "npc Walker 6 0 0 name=walker1 waits\nnpc Walker 9 0 0 name=walker2 waits\n\
        add box 0 8 1 2 2 2 name=brush1 removable\n";
    assert_eq!(rig.text(), format!("trigger - -1 -1 0 1 1 4 target=walker1,walker2 remove=brush1\n{others}"));
    rig.click(TOP, [6.0, 0.0, 0.0], CTRL);
    assert_eq!(rig.text(), format!("trigger - -1 -1 0 1 1 4 target=walker2 remove=brush1\n{others}"));
}

#[test]
fn a_click_on_any_part_of_a_door_instance_wires_the_door() {
    // From above, the sign over the door is smaller than its lintel and its cutter, but larger than a leaf.
    let text = format!("relay r 9 9 1\n{FLOOR}add box 0 -1 9 3 1 3.5\ninstance door 0 0 0\n");
    let [leaf, post, lintel, opening] = [[0.5, -0.4, 3.0], [2.9, 0.25, 3.0], [0.5, 0.25, 6.5], [0.5, -1.8, 0.0]];
    let outer_edge = [2.5, 0.6, 0.0];
    let from_above = [leaf, post, lintel, opening, outer_edge].map(|place| (TOP, place));
    for (pane, place) in from_above.into_iter().chain([(VIEW, post), (VIEW, lintel)]) {
        let mut rig = TestEditor::new(&text);
        rig.select(&[0]);
        rig.run(&[ConnectTool]);
        rig.click(pane, place, PLAIN);
        assert!(rig.text().starts_with("relay r 9 9 1 target=door1\n"), "{place:?}: {}", notice(&rig));
    }
}

#[test]
fn the_plug_of_a_selected_thing_is_dragged_to_what_it_works() {
    let mut rig = TestEditor::new("pickup Key 0 0 1\nlight point 8 0 3 255 255 255 1 8\n");
    rig.select(&[0]);
    let plug = rig.handles(TOP).into_iter().find(|handle| handle.kind == HandleKind::Plug).unwrap();
    let to = rig.pointer(TOP, [8.0, 0.0, 3.0], PLAIN);
    rig.sweep(ozone_editor::input::Pointer { at: plug.path[0], ..to }, to);
    rig.let_go();
    assert_eq!(rig.text(), "pickup Key 0 0 1 target=light1\nlight point 8 0 3 255 255 255 1 8 name=light1\n");
}

#[test]
fn the_two_ends_decide_the_kind_of_wire() {
    let node = "PathNode n 0 0 0";
    for (from, to, wired) in [
        ("teleporter x 0 0 0 1 1 1", "destination d 0 0 0", "teleporter d 0 0 0 1 1 1"),
        ("PathNode m 1 0 0 next=k", node, "PathNode m 1 0 0 next=k,n"),
        ("npc Walker 0 0 0", node, "npc Walker 0 0 0 patrol=n"),
        ("mover m 0 0 0", node, "mover m 0 0 0 follow=n"),
        ("relay r 0 0 0", "mover m 0 0 0 spin=9", "relay r 0 0 0 target=m"),
    ] {
        let mut rig = TestEditor::new(format!("{from}\n{to}\n"));
        let [source, end] = [0, 1].map(|position| rig.line(position));
        rig.editor.session.connect(&[source], end, ConnectMode::Signal).unwrap();
        assert_eq!(rig.text(), format!("{wired}\n{to}\n"));
    }
}

#[test]
fn a_wire_that_could_do_nothing_is_refused_with_its_cause() {
    let text = format!("{FLOOR}light point 8 0 3 255 255 255 1 8\nrelay r -8 0 1\n");
    let [floor, light, relay] = [[0.0, 9.0, 0.0], [8.0, 0.0, 3.0], [-8.0, 0.0, 1.0]];
    for (from, to, cause) in [(light, relay, "never fires"), (floor, relay, "too large"), (relay, floor, "fixed")] {
        let mut rig = TestEditor::new(&text);
        rig.run(&[ConnectTool]);
        rig.drag(TOP, from, to, PLAIN);
        assert!(notice(&rig).contains(cause), "{}", notice(&rig));
        assert_eq!((rig.text(), rig.editor.session.next_undo()), (text.clone(), None));
    }
}

#[test]
fn renaming_follows_through_every_kind_of_wire_in_one_step() {
    let world = |mover: &str, node: &str, place: &str| {
        format!(
            "mover {mover} 0 0 0 follow={node}\nadd box 0 0 0 1 1 1 partOf={mover}\nPathNode {node} 0 0 0 next={node}\n\
            trigger {mover} 0 0 0 1 1 1 target=a,{mover},b remove={place}\ndestination {place} 0 0 0\n\
            teleporter {place} 0 0 0 1 1 1\nnpc Walker 0 0 0 patrol={node} # m\n"
        )
    };
    let mut rig = TestEditor::new(world("m", "n", "d"));
    rename(&mut rig, 0, ArgId::Id, "lift");
    rename(&mut rig, 2, ArgId::Name, " top ");
    rename(&mut rig, 4, ArgId::Name, "roof");
    assert_eq!(rig.text(), world("lift", "top", "roof"));
    for name in ["a,b", "", "-", "\""] {
        let command = EditorCommand::Rename { lines: vec![rig.line(4)], arg: ArgId::Name, name: name.into() };
        assert!(rig.editor.execute(command).is_err(), "{name}");
    }
    rig.run(&[Undo]);
    assert_eq!(rig.text(), world("lift", "top", "d"));
}

#[test]
fn renaming_one_of_two_namesakes_keeps_both_wired() {
    let mut rig = TestEditor::new("npc Walker 0 0 0 name=a\nnpc Walker 4 0 0 name=a\nrelay r 0 0 0 target=a\n");
    rename(&mut rig, 1, ArgId::Name, "b");
    assert!(rig.text().ends_with("target=a,b\n"), "{}", rig.text());
    rename(&mut rig, 0, ArgId::Name, "");
    assert_eq!(rig.text(), "npc Walker 0 0 0\nnpc Walker 4 0 0 name=b\nrelay r 0 0 0 target=b\n");
}

#[test]
fn every_way_of_copying_gives_new_names_and_keeps_the_wires_among_the_copies() {
    const BELL: &str = "relay bell 9 9 9 target=gate3\n";
    let room = |gate: &str, guard: &str, pair: &str| {
        format!(
            "mover {gate} 0 0 0 move=(0,0,1) link={pair}\nadd box 0 0 0 1 1 1 partOf={gate}\n\
            npc Walker 0 0 0 name={guard} target={gate},bell\ntrigger {gate} 0 0 0 1 1 1 remove={guard}\n"
        )
    };
    let mut rig = TestEditor::new(format!("{BELL}{}", room("gate", "guard", "pair")));
    rig.select(&[1, 2, 3, 4]);
    let copied = rig.editor.session.copy();
    rig.run(&[Duplicate, Repeat]);
    rig.execute(EditorCommand::Paste { text: copied, at: None });
    // A copy called gate3 would have been wired to the bell.
    let rooms = [("", ""), ("2", "2"), ("4", "3"), ("5", "4")]
        .map(|(gate, other)| room(&format!("gate{gate}"), &format!("guard{other}"), &format!("pair{other}")));
    assert_eq!(rig.text(), format!("{BELL}{}", rooms.concat()));
}

#[test]
fn what_is_cut_and_pasted_keeps_its_name_and_so_its_wires() {
    let text = "relay r 0 0 0 target=guard\nnpc Walker 0 0 0 name=guard\n";
    let mut rig = TestEditor::new(text);
    rig.select(&[1]);
    let copied = rig.editor.session.copy();
    rig.run(&[Cut]);
    rig.execute(EditorCommand::Paste { text: copied, at: None });
    assert_eq!(rig.text(), text);
}

#[test]
fn placed_things_get_unused_names_and_a_destination_joins_the_selected_teleporter() {
    let mut rig = TestEditor::new(FLOOR);
    for kind in [Kind::Teleporter, Kind::Destination, Kind::Teleporter, Kind::Relay, Kind::Relay, Kind::Destination] {
        rig.run(&[Place(kind)]);
        rig.click(TOP, [0.0; 3], PLAIN);
    }
    let text = rig.text();
    let names = Vec::from_iter(text.lines().skip(1).filter_map(|line| line.split(' ').nth(1)));
    assert_eq!(names, ["destination1", "destination1", "destination2", "relay1", "relay2", "destination3"]);
}

#[test]
fn there_is_an_arrow_to_each_listener_and_a_crowd_meets_in_the_middle() {
    let rig = TestEditor::new("relay r 0 0 0 target=a,lost\nrelay a 4 0 0\nrelay a 0 5 0\n");
    let tips = rig.editor.session.wire_arrows().into_iter().map(|arrow| match arrow.to {
        ArrowTip::Thing(end) => Some(end.at.to_array()),
        _ => None,
    });
    assert_eq!(Vec::from_iter(tips), [Some([4.0, 0.0, 0.0]), Some([0.0, 5.0, 0.0]), None]);
    let crowd = TestEditor::new("relay r 0 0 0 target=a\nrelay a 4 0 0\n".repeat(100));
    assert_eq!(crowd.editor.session.wire_arrows().len(), 200);
}

#[test]
fn the_inspector_lists_the_names_renames_and_shows_where_wires_come_from() {
    let mut rig = TestEditor::new(format!("relay switch 0 0 1\n{GATE} name=gate\nPathNode corner 9 9 9\n"));
    rig.select(&[0]);
    let mut screen = TestUi::new(rig);
    let row = screen.field("Signals");
    let chevron = lucide_icons::Icon::ChevronDown.unicode().to_string();
    let is_list = |(text, rect, _): &&(String, eframe::egui::Rect, _)| {
        *text == chevron && rect.distance_to_pos(row) < 60.0 && (rect.center().y - row.y).abs() < 6.0
    };
    screen.click(screen.texts.iter().find(is_list).unwrap().1.center());
    screen.settle();
    assert!(!screen.shows("furnace_hoist"), "another world's objectives are offered");
    screen.click_on("gate");
    assert!(screen.text().starts_with("relay switch 0 0 1 target=gate\n"), "{}", screen.text());

    let gate = screen.editor().session.world().document().lines()[1].id();
    screen.editor().session.select([gate]);
    screen.settle();
    assert!(screen.shows("switch signals it"));
    screen.click(screen.field("Name") + eframe::egui::vec2(90.0, 0.0));
    screen.enter("way");
    assert!(screen.text().starts_with("relay switch 0 0 1 target=gateway\n"), "{}", screen.text());
}
