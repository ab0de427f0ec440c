//! Creating a thing's script, opening it, and reloading it when it is saved.

use std::{fs, time::Instant};

use ozone_editor::{EditorCommand, actions::EditorAction::*};
use ozone_engine::document::ArgId;
use ozone_tests::wait_until;

use crate::rig::*;

/// Its text editor notes the file that it is given.
fn with_text_editor(text: &str) -> TestEditor {
    let mut rig = TestEditor::selecting(text);
    let program = rig.folder.path().join("edit");
    script(&program, &format!("echo \"$1\" > '{}'", rig.folder.path().join("opened").display()));
    rig.editor.options.text_editor = Some(program);
    rig.editor.tick(Instant::now());
    rig
}

fn tick_until(rig: &mut TestEditor, what: &str, is_so: impl Fn(&TestEditor) -> bool) {
    wait_until(what, || {
        rig.editor.tick(Instant::now());
        is_so(rig).then_some(())
    });
}

fn says(rig: &TestEditor, part: &str) -> bool {
    rig.editor.status.notice.as_ref().is_some_and(|notice| notice.text.contains(part))
}

#[test]
fn each_kind_of_thing_gets_a_script_that_it_runs_and_that_reads_without_fault() {
    for (before, after, name, hook) in [
        ("trigger - 0 0 0 1 1 1", "trigger trigger1 0 0 0 1 1 1", "trigger1", "on_enter"),
        ("zone water 0 0 0 1 1 1 name=pool", "zone water 0 0 0 1 1 1 name=pool", "pool", "on_enter"),
        ("npc Walker 0 0 0", "npc Walker 0 0 0 target=walker1_script", "walker1_script", "on_signal"),
        ("hurt 0 0 0 1 1 1", "hurt 0 0 0 1 1 1 name=hurt1", "hurt1", "on_signal"),
    ] {
        let mut rig = with_text_editor(before);
        rig.run(&[EditScript]);
        assert_eq!(rig.text().trim_end(), after);
        let opened = rig.folder.path().join("opened");
        wait_until("the text editor", || {
            fs::read_to_string(&opened).ok().filter(|path| path.ends_with(&format!("/{name}.ozls\n")))
        });
        tick_until(&mut rig, name, |rig| rig.world().assets().scripts().get(name).is_some());
        assert_eq!(rig.world().assets().scripts().get(name).unwrap().hooks[0].name, hook);
        assert_eq!(rig.world().problems(), []);
    }
}

#[test]
fn a_saved_script_is_reloaded_and_one_that_is_broken_is_opened_and_not_replaced() {
    let mut rig = with_text_editor("relay r 0 0 0\n");
    rig.run(&[EditScript]);
    let file = rig.folder.path().join("r_script.ozls");
    fs::write(&file, "nonsense").unwrap();
    tick_until(&mut rig, "the problem", |rig| !rig.world().problems().is_empty());
    rig.run(&[EditScript]);
    assert_eq!(fs::read_to_string(file).unwrap(), "nonsense");
    assert_eq!((rig.text().as_str(), rig.selected()), ("relay r 0 0 0 target=r_script\n", vec![0]));
    rig.run(&[Undo]);
    assert_eq!(rig.text(), "relay r 0 0 0\n");
}

#[test]
fn an_unsaved_world_and_a_missing_text_editor_are_explained() {
    let mut rig = with_text_editor("relay r 0 0 0\n");
    rig.editor.options.text_editor = Some(rig.folder.path().join("absent"));
    rig.run(&[EditScript]);
    assert!(says(&rig, "r_script.ozls") && says(&rig, "text_editor"));
    rig.editor.open(Default::default()).unwrap();
    rig.editor.session.add("Place", &["relay r 0 0 0".into()]);
    rig.run(&[EditScript]);
    assert!(says(&rig, "save the world first"));
}

#[test]
fn renaming_keeps_a_triggers_script_and_names_the_scripts_that_it_leaves_behind() {
    let mut rig = with_text_editor("add box 0 0 0 1 1 1 move=0,0,1 name=lift\ntrigger lift 0 0 0 1 1 1\n");
    let source = "entity \"lift\" : trigger {\nactions {\non_exit {\nclose_door \"lift\"\n}\n}\n}\n";
    fs::write(rig.folder.path().join("a.ozls"), source).unwrap();
    tick_until(&mut rig, "the script", |rig| rig.world().assets().scripts().get("lift").is_some());
    rig.execute(EditorCommand::Rename { lines: vec![rig.line(0)], arg: ArgId::Name, name: "hoist".into() });
    assert!(rig.text().ends_with("name=hoist\ntrigger lift 0 0 0 1 1 1 target=hoist\n"), "{}", rig.text());
    assert!(says(&rig, "a.ozls:4"));
}
