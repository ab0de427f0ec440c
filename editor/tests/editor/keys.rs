//! The table of actions, and the keys that run them.

use std::collections::BTreeSet;

use ozone_editor::{
    ActionState,
    actions::{self, ACTIONS, Chord, EditorAction::*, KeyPress, Keymap},
    input::Modifiers,
};

use crate::rig::*;

fn tap(rig: &mut TestEditor, letter: &str, position: &str, modifiers: Modifiers) {
    rig.editor.key(KeyPress { letter, position, modifiers }, true);
    rig.editor.controller().fly(1.0, false);
    rig.editor.key(KeyPress { letter, position, modifiers }, false);
}

#[test]
fn no_two_actions_share_a_name_or_a_key() {
    assert_eq!(ACTIONS.iter().map(|entry| &entry.name).collect::<BTreeSet<_>>().len(), ACTIONS.len());
    let keymap = Keymap::default();
    for entry in ACTIONS.iter() {
        assert_eq!(entry.action.entry().name, entry.name);
        for chord in entry.default_keys.split_whitespace().map(|text| text.parse::<Chord>().unwrap()) {
            assert_eq!(keymap.action(&chord), Some(entry.action), "{chord}");
            assert!(eframe::egui::Key::from_name(chord.key.trim_start_matches("Numpad")).is_some(), "{chord}");
        }
    }
}

#[test]
fn the_palette_finds_each_action_by_its_menu_and_label() {
    for entry in ACTIONS.iter().filter(|entry| !matches!(entry.action, Fly(_) | Palette)) {
        assert!(
            actions::search(&format!("{} {}", entry.menu, entry.label)).iter().any(|found| found.name == entry.name)
        );
    }
    assert_eq!(actions::search("UNDO")[0].action, Undo);
}

#[test]
fn flying_goes_by_position_and_undo_by_letter_on_any_layout() {
    // The letter on the key above S, and the position of the key that undoes. egui gives Cyrillic keys their position.
    for (layout, forward, undo) in
        [("QWERTY", "W", "Z"), ("AZERTY", "Z", "W"), ("QWERTZ", "W", "Y"), ("Cyrillic", "W", "Z")]
    {
        let mut rig = TestEditor::selecting(CUBE);
        let pose = rig.editor.panes.all[VIEW].pose;
        rig.run(&[Delete]);
        tap(&mut rig, "Z", undo, CTRL);
        assert_eq!((rig.text().as_str(), rig.editor.panes.all[VIEW].pose), (CUBE, pose), "{layout}");
        tap(&mut rig, forward, "W", PLAIN);
        assert!((rig.editor.panes.all[VIEW].pose.eye - pose.eye).dot(pose.axes().z_axis) > 15.0, "{layout}");
    }
}

#[test]
fn digits_set_the_grid_whatever_is_printed_on_them_and_the_pad_sets_the_view() {
    let mut rig = TestEditor::new("");
    tap(&mut rig, "Minus", "6", PLAIN);
    tap(&mut rig, "Plus", "Equals", SHIFT);
    tap(&mut rig, "7", "Numpad7", PLAIN);
    assert_eq!((rig.editor.options.grid, rig.editor.panes.viewport(VIEW).flat_axis()), (4.0, Some(2)));
}

#[test]
fn a_rebound_key_is_taken_from_its_old_action_and_is_remembered() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.editor.enable_persistence(rig.folder.path());
    assert_eq!(rig.editor.keymap.bind(Delete, vec!["Ctrl+D".parse().unwrap()]), Some(Duplicate));
    rig.editor.save_settings().unwrap();
    rig.editor.keymap = editor_in(&rig.folder).keymap;
    tap(&mut rig, "Delete", "Delete", PLAIN);
    assert_eq!(rig.text(), CUBE);
    tap(&mut rig, "D", "D", CTRL);
    assert_eq!(rig.text(), "");
}

#[test]
fn escape_cancels_the_drag_then_the_tool_then_the_selection() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.run(&[ScaleTool]);
    rig.hold(TOP, [2.0, 2.0, 0.0], [6.0, 6.0, 0.0], PLAIN);
    let left = [(); 3].map(|()| {
        rig.run(&[Escape]);
        (rig.text() == CUBE, ActionState::of(&rig.editor, ScaleTool).is_on, rig.selected().len())
    });
    assert_eq!(left, [(true, true, 1), (true, false, 1), (true, false, 0)]);
}
