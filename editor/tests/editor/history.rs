//! Undo and redo.

use glam::DVec2;
use ozone_editor::{
    ActionState,
    actions::{ACTIONS, EditorAction, EditorAction::*},
    edit::shapes::BrushShape,
    input::{Modifiers, Pointer},
    session::SelectionState,
    storage::{Answer, CloseIntent},
};
use ozone_engine::{audit, world::World};

use crate::{inputs, rig::*};

pub fn scene() -> Vec<u8> {
    let text = format!(
        "\u{feff}{FLOOR}{CUBE}sub cyl 1 0 5 1 1 3 8\r\nnonsense 1,5\nlight spot 5 0 3 5 0 0 9 9 9 1 6 0.9 0.8\n"
    );
    [text.as_bytes(), b"npc Walker -5 0 0 # caf\xe9\nzone water 4 4 0 8 8 2 name=z"].concat()
}

fn state(rig: &TestEditor) -> (Vec<u8>, SelectionState) {
    (rig.world().document().to_bytes(), rig.editor.session.selection().clone())
}

pub fn do_something(rig: &mut TestEditor, random: &mut fastrand::Rng) {
    let is_edit = |menu: &str| ["Edit", "Select", "Build", "Surface", "Spot"].iter().any(|own| menu.starts_with(own));
    let actions: Vec<EditorAction> = ACTIONS
        .iter()
        .filter(|entry| is_edit(entry.menu))
        .map(|entry| entry.action)
        .chain([ConnectTool, MakeMover, TakeMoverApart])
        .collect();
    let keys = Modifiers { ctrl: random.u8(..5) == 0, shift: random.u8(..5) == 0, alt: random.u8(..5) == 0 };
    let pane = random.usize(..4);
    let mut anywhere = || DVec2::new(450.0, 350.0) + DVec2::new(random.f64() - 0.5, random.f64() - 0.5) * 300.0;
    let [mut from, to] = [anywhere(), anywhere()].map(|at| Pointer { pane, at, keys });
    match random.u8(..6) {
        0..=2 => match inputs::pick(random, &actions) {
            Undo | Redo => {}
            action => rig.run(&[action]),
        },
        kind => {
            let handles = rig.handles(pane);
            from.at = random.choice(&handles).filter(|_| kind == 3).map_or(from.at, |handle| handle.path[0]);
            rig.sweep(from, if kind == 4 { from } else { to });
            rig.let_go();
        }
    }
}

/// The building tools need a selection, or a second gesture, which chance alone seldom gives them.
pub fn build_something(rig: &mut TestEditor, random: &mut fastrand::Rng) {
    let brushes = Vec::from_iter(rig.world().brushes().map(|brush| brush.line()));
    rig.editor.session.select(random.choose_multiple(brushes, 2));
    let [from, to] = [(); 2].map(|()| [random.f64() * 16.0 - 8.0, random.f64() * 16.0 - 8.0, 0.0]);
    rig.editor.options.circle.count = 3;
    match random.u8(..5) {
        0 => rig.run(&[Merge]),
        1 => rig.run(&[Bake]),
        2 => {
            rig.run(&[CircleTool]);
            rig.click(TOP, from, PLAIN);
        }
        3 => {
            let grabbed = rig.editor.session.selection_bounds().map_or(from, |bounds| bounds.max.into());
            rig.drag(TOP, grabbed, to.map(|coordinate| 3.0 * coordinate), Modifiers { ctrl: true, ..SHIFT });
        }
        _ => {
            rig.run(&[Draw(inputs::pick(random, &[BrushShape::Water, BrushShape::Lava, BrushShape::Ladder]))]);
            rig.drag(TOP, from, to, PLAIN);
        }
    }
}

#[test]
fn random_edits_undo_and_redo_through_the_same_text_and_selection() {
    for mut random in inputs::seeds(24) {
        let mut rig = TestEditor::new(scene());
        rig.editor.tools.draw_settings.sides = 6;
        let mut states = vec![state(&rig)];
        for _ in 0..80 {
            do_something(&mut rig, &mut random);
            states.push(state(&rig));
        }
        states.dedup();
        for expected in states.iter().rev().skip(1) {
            rig.run(&[Undo]);
            assert!(state(&rig) == *expected, "{}\nis not\n{}", rig.text(), String::from_utf8_lossy(&expected.0));
        }
        assert!(state(&rig).0 == scene() && rig.editor.is_saved() && !ActionState::of(&rig.editor, Undo).is_enabled);
        for expected in &states[1..] {
            rig.run(&[Redo]);
            assert!(state(&rig) == *expected);
        }
    }
}

#[test]
fn the_audit_on_its_thread_keeps_up_with_random_edits() {
    let (mut rig, mut random) = (TestEditor::new(scene()), fastrand::Rng::with_seed(7));
    for _ in 0..10 {
        (0..10).for_each(|_| do_something(&mut rig, &mut random));
        rig.run(&[Undo]);
        rig.editor.live_audit.wait(&mut rig.editor.session);
        let afresh =
            World::new(rig.world().file().to_path_buf(), rig.world().document().clone(), rig.world().assets().clone());
        let expected = audit::run(&afresh, &audit::AuditOptions { perf: true, ..Default::default() });
        assert_eq!(rig.editor.live_audit.report().unwrap().findings, expected.findings);
    }
}

#[test]
fn redo_works_after_duplicate_and_subtract_and_after_a_change_of_selection() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.run(&[Duplicate, Nudge(ScreenDirection::Right), CycleOp]);
    let carved = rig.text();
    rig.run(&[Undo, Undo, Undo, Escape, Redo, Redo, Redo]);
    assert_eq!((rig.text(), rig.selected()), (carved, vec![1]));
}

#[test]
fn a_drag_that_ends_where_it_began_is_no_step() {
    let mut rig = TestEditor::selecting("add box 0.00 0 2 4 4 4\n");
    rig.hold(TOP, [-1.0, -1.0, 0.0], [5.0, 5.0, 0.0], PLAIN);
    rig.hover(rig.pointer(TOP, [-1.0, -1.0, 0.0], PLAIN));
    rig.let_go();
    assert!(rig.editor.is_saved() && rig.editor.session.next_undo() == Some("Select"));
}

#[test]
fn undo_delete_save_and_open_are_safe_in_the_middle_of_every_drag() {
    let text = format!("{CUBE}light point 0 0 2 9 9 9 1 10\n");
    let rim = 50.0_f64.sqrt();
    let drags: [(EditorAction, Coordinates, Modifiers); 12] = [
        (Draw(BrushShape::Stairs), [6.0, -6.0, 0.0], PLAIN),
        (SelectTool, [-1.0, -1.0, 0.0], PLAIN),
        (SelectTool, [-1.0, -1.0, 0.0], CTRL),
        (SelectTool, [3.2, 0.0, 0.0], PLAIN),
        (SelectTool, [2.0, 1.0, 0.0], SHIFT),
        (SelectTool, [-9.0, 9.0, 0.0], PLAIN),
        (SelectTool, [rim, -rim, 0.0], PLAIN),
        (RotateTool, [0.0, 3.2, 0.0], PLAIN),
        (ScaleTool, [2.0, 2.0, 0.0], PLAIN),
        (VertexTool, [2.0, 2.0, 0.0], PLAIN),
        (ClipTool, [-3.0, 0.0, 0.0], PLAIN),
        (PaintTool, [-1.0, 0.0, 0.0], PLAIN),
    ];
    for ((tool, from, keys), interruption) in drags.into_iter().flat_map(|d| [Undo, Delete, Save, Open].map(|i| (d, i)))
    {
        let mut rig = TestEditor::selecting(&text);
        rig.run(&[tool]);
        rig.hold(TOP, from, [8.0, 3.0, 0.0], keys);
        assert!(rig.editor.tools.drag().is_some(), "{tool:?} from {from:?}");
        let dragged = rig.text();
        match interruption {
            Open => {
                rig.editor.request_close(CloseIntent::Open(rig.editor.storage.file.source().cloned().unwrap()));
                rig.editor.answer(Answer::No);
            }
            action => rig.run(&[action]),
        }
        let interrupted = rig.text();
        match interruption {
            Save => assert_eq!(std::fs::read_to_string(rig.file()).unwrap(), dragged),
            Undo | Open => assert_eq!(interrupted, text),
            _ => {}
        }
        rig.hover(rig.pointer(TOP, [-7.0, 7.0, 0.0], keys));
        rig.let_go();
        assert_eq!(rig.text(), interrupted, "{tool:?} went on after {interruption:?}");
        rig.run(&[Undo; 4]);
        assert_eq!(rig.text(), text);
    }
}
