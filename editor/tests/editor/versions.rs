//! Outside changes, and getting back whatever the editor has replaced.

use std::{fs, time::Instant};

use ozone_editor::{
    Editor,
    actions::EditorAction::*,
    storage::{Answer, KeepReason, KeptVersion, StorageQuestion},
};
use ozone_engine::{files, world::WorldSource};
use ozone_tests::wait_until;

use crate::{
    files::{edited, keeping, pass_time},
    forms,
    rig::*,
    screen::TestUi,
};

const RAISED_CUBE: &str = "add box 0 0 2.5 4 4 4\n";

/// The cube has been raised, and is not saved.
fn edited_and_kept() -> TestEditor {
    let mut rig = edited();
    rig.editor.enable_persistence(rig.folder.path());
    rig
}

/// Ends the editor as a kill would, and starts another.
fn crash(rig: &mut TestEditor, meanwhile: impl FnOnce(&TestEditor)) {
    pass_time(&mut rig.editor, &mut Instant::now());
    rig.editor = editor_in(&rig.folder);
    meanwhile(rig);
    let is_offering = |editor: &Editor| editor.storage.question.is_some();
    rig.editor = wait_until("the offer", || Some(keeping(&rig.folder)).filter(is_offering));
}

fn change_outside(rig: &mut TestEditor, bytes: &[u8]) {
    files::write(&rig.file(), bytes).unwrap();
    wait_until("the change", || {
        rig.editor.tick(Instant::now());
        (rig.world().document().to_bytes() == bytes || rig.editor.storage.question.is_some()).then_some(())
    });
}

fn on_disk(rig: &TestEditor) -> String {
    fs::read_to_string(rig.file()).unwrap()
}

/// Leaves the list open.
fn offered(rig: &mut TestEditor) -> Vec<KeptVersion> {
    rig.run(&[EarlierVersions]);
    let Some(StorageQuestion::Versions(versions)) = rig.editor.storage.question.clone() else { panic!("no list") };
    versions
}

/// Restores the newest version of that reason in a new editor, and returns the text.
fn restored(rig: &mut TestEditor, reason: KeepReason) -> String {
    rig.editor = keeping(&rig.folder);
    rig.editor.answer(Answer::Cancel);
    let version = offered(rig).into_iter().find(|version| version.reason == reason).unwrap();
    rig.editor.answer(Answer::Restore(version));
    rig.text()
}

#[test]
fn recovery_asks_if_the_file_changed_meanwhile_and_both_sides_are_kept() {
    for answer in [Answer::Yes, Answer::No] {
        let mut rig = edited_and_kept();
        crash(&mut rig, |rig| fs::write(rig.file(), WALL).unwrap());
        rig.editor.answer(Answer::Yes);
        assert_eq!(rig.editor.storage.question, Some(StorageQuestion::ChangedOutside));
        rig.editor.answer(answer.clone());
        rig.run(&[Save]);
        if answer == Answer::Yes {
            assert_eq!(on_disk(&rig), WALL);
            assert_eq!(restored(&mut rig, KeepReason::BeforeOutsideChange), RAISED_CUBE);
        } else {
            assert_eq!(on_disk(&rig), RAISED_CUBE);
            assert_eq!(restored(&mut rig, KeepReason::OutsideChange), WALL);
        }
    }
}

#[test]
fn recovery_does_not_ask_if_the_file_was_only_touched_and_can_be_undone() {
    let mut rig = edited_and_kept();
    crash(&mut rig, |rig| files::write(&rig.file(), CUBE.as_bytes()).unwrap());
    rig.editor.answer(Answer::Yes);
    assert_eq!((rig.text().as_str(), &rig.editor.storage.question), (RAISED_CUBE, &None));
    rig.run(&[Undo]);
    assert!(rig.text() == CUBE && rig.editor.is_saved());
}

#[test]
fn an_unanswered_outside_change_is_asked_about_at_each_save_and_after_a_crash() {
    let mut rig = edited_and_kept();
    change_outside(&mut rig, WALL.as_bytes());
    rig.editor.answer(Answer::Cancel);
    rig.run(&[SaveAs]);
    rig.editor.answer(Answer::Typed(rig.file()));
    assert_eq!(rig.editor.storage.question, Some(StorageQuestion::ChangedOutside));
    for _ in 0..2 {
        crash(&mut rig, |_| {});
        rig.editor.answer(Answer::Yes);
        assert_eq!(rig.editor.storage.question, Some(StorageQuestion::ChangedOutside));
    }
    assert_eq!(on_disk(&rig), WALL);
}

#[test]
fn a_backup_that_names_no_fingerprint_is_recovered_and_asks() {
    let mut rig = TestEditor::new(WALL);
    let backup = rig.folder.path().join("autosave/world-old");
    let origin = format!("[Origin]\nworld={}\n", rig.file().display());
    for (name, text) in [("lock", ""), ("1.ozone", CUBE), ("origin.ini", &origin)] {
        files::write(&backup.join(name), text.as_bytes()).unwrap();
    }
    rig.editor = keeping(&rig.folder);
    rig.editor.answer(Answer::Yes);
    assert_eq!((rig.text().as_str(), &rig.editor.storage.question), (CUBE, &Some(StorageQuestion::ChangedOutside)));
}

#[test]
fn an_older_copy_written_over_a_save_is_a_step_among_the_others() {
    let mut rig = edited_and_kept();
    rig.run(&[Save]);
    change_outside(&mut rig, WALL.as_bytes());
    assert!(rig.editor.is_saved() && rig.editor.session.next_undo() == Some("Outside change"));
    rig.run(&[SelectAll, Delete, Undo, Undo, Undo]);
    assert!(rig.text() == RAISED_CUBE && rig.selected() == [0] && !rig.editor.is_saved());
    rig.run(&[Undo]);
    assert_eq!(rig.text(), CUBE);
    rig.run(&[Redo, Redo]);
    assert!(rig.text() == WALL && rig.editor.is_saved());
    rig.run(&[Redo, Redo]);
    assert_eq!(rig.text(), "");
    assert_eq!(restored(&mut rig, KeepReason::BeforeOutsideChange), RAISED_CUBE);
}

#[test]
fn an_outside_change_in_any_form_is_taken_and_undone_byte_for_byte() {
    let mut rig = TestEditor::new(CUBE);
    for (name, bytes) in forms::worlds() {
        let before = rig.world().document().to_bytes();
        if before != bytes {
            change_outside(&mut rig, &bytes);
            rig.run(&[Undo]);
            assert!(rig.world().document().to_bytes() == before, "{name}");
            rig.run(&[Redo]);
            assert!(rig.world().document().to_bytes() == bytes && rig.editor.is_saved(), "{name}");
        }
    }
}

#[test]
fn a_file_rewritten_with_the_editors_own_text_is_no_step_and_no_question() {
    let mut rig = edited_and_kept();
    fs::write(rig.file(), RAISED_CUBE).unwrap();
    rig.run(&[Save]);
    assert!(rig.editor.is_saved() && rig.editor.storage.question.is_none());
    assert_eq!(rig.editor.session.next_undo(), Some("Move"));
}

#[test]
fn what_a_save_or_save_as_replaces_comes_back_in_its_own_world() {
    let mut rig = edited_and_kept();
    rig.run(&[Save]);
    assert_eq!(restored(&mut rig, KeepReason::SavedOver), CUBE);
    assert_eq!(on_disk(&rig), RAISED_CUBE);

    let other = rig.folder.path().join("other.ozone");
    fs::write(&other, WALL).unwrap();
    rig.run(&[SaveAs]);
    rig.editor.answer(Answer::Chosen(other.clone()));
    assert_eq!(fs::read_to_string(&other).unwrap(), CUBE);
    rig.editor.open(WorldSource::File(rig.file())).unwrap();
    let version = offered(&mut rig).into_iter().find(|version| {
        version.source == Some(WorldSource::File(other.clone())) && version.reason == KeepReason::SavedOver
    });
    rig.editor.answer(Answer::Restore(version.unwrap()));
    rig.run(&[Save]);
    assert_eq!(fs::read_to_string(&other).unwrap(), WALL);
    assert_eq!(on_disk(&rig), RAISED_CUBE);
}

#[test]
fn edits_that_are_discarded_at_a_quit_or_after_a_crash_come_back() {
    let mut rig = edited_and_kept();
    rig.run(&[Quit]);
    rig.editor.answer(Answer::No);
    assert_eq!(restored(&mut rig, KeepReason::Unsaved), RAISED_CUBE);

    let mut rig = TestEditor::new("");
    rig.editor = keeping(&rig.folder);
    rig.run(&[SelectAll, Nudge(ScreenDirection::Right)]);
    let untitled = rig.text();
    crash(&mut rig, |_| {});
    rig.editor.answer(Answer::No);
    assert_eq!(keeping(&rig.folder).storage.question, None);
    assert_eq!(restored(&mut rig, KeepReason::Unsaved), untitled);
}

#[test]
fn closing_a_saved_world_keeps_nothing() {
    let mut rig = TestEditor::new(CUBE);
    rig.editor.enable_persistence(rig.folder.path());
    rig.run(&[New]);
    assert_eq!(offered(&mut rig), []);
}

#[test]
fn many_saves_push_out_only_older_saves() {
    let mut rig = edited_and_kept();
    for _ in 0..55 {
        rig.run(&[Nudge(ScreenDirection::Right), Save]);
    }
    let versions = offered(&mut rig);
    assert_eq!(versions.len(), 51);
    assert_eq!(fs::read_to_string(&versions[0].file).unwrap(), rig.text());
    assert_eq!(fs::read_to_string(&versions[50].file).unwrap(), CUBE);
}

#[test]
fn with_nowhere_to_keep_copies_a_save_works_unless_it_would_lose_anothers_text() {
    let mut rig = edited_and_kept();
    fs::write(rig.folder.path().join("versions"), "in the way").unwrap();
    rig.run(&[Save]);
    assert_eq!(on_disk(&rig), RAISED_CUBE);

    fs::write(rig.file(), WALL).unwrap();
    rig.run(&[Save]);
    rig.editor.answer(Answer::No);
    rig.run(&[Save]);
    assert!(matches!(&rig.editor.storage.question, Some(StorageQuestion::Failure(cause)) if cause.contains("no copy")));
    assert_eq!(on_disk(&rig), WALL);
}

#[test]
fn save_as_replaces_a_world_but_no_file_of_another_kind() {
    let mut rig = edited();
    let folder = rig.folder.path().to_owned();
    image::RgbImage::new(2, 2).save(folder.join("stone.png")).unwrap();
    fs::copy(folder.join("stone.png"), folder.join("image.ozone")).unwrap();
    fs::write(folder.join("rules.ozs"), "# a script\n").unwrap();
    std::os::unix::fs::symlink(folder.join("rules.ozs"), folder.join("link.ozone")).unwrap();
    for path in ["stone.png", "image.ozone", "rules.ozs", "link.ozone"].map(|name| folder.join(name)) {
        let before = fs::read(&path).unwrap();
        for answer in [Answer::Typed(path.clone()), Answer::Chosen(path.clone())] {
            rig.run(&[SaveAs]);
            rig.editor.answer(answer);
            let refusal = rig.editor.storage.question.take();
            assert!(
                matches!(&refusal, Some(StorageQuestion::Failure(cause)) if cause.contains("not a world")),
                "{refusal:?}"
            );
            assert_eq!(fs::read(&path).unwrap(), before);
        }
    }
    fs::write(folder.join("OLD.OZONE"), WALL).unwrap();
    rig.run(&[SaveAs]);
    rig.editor.answer(Answer::Chosen(folder.join("OLD.OZONE")));
    assert_eq!(fs::read_to_string(folder.join("OLD.OZONE")).unwrap(), RAISED_CUBE);
}

#[test]
fn the_file_menu_lists_versions_and_shows_what_restoring_one_changes() {
    let mut rig = edited_and_kept();
    rig.run(&[Save]);
    let mut screen = TestUi::new(rig);
    for text in ["File", "Earlier versions", "Before it was saved over"] {
        screen.click_on(text);
        screen.settle();
    }
    assert!(screen.shows("+ add box 0 0 2 4 4 4") && screen.shows("- add box 0 0 2.5 4 4 4"));
    screen.click_on("Restore");
    assert_eq!(screen.text(), CUBE);
    screen.key("ctrl+z");
    assert_eq!(screen.text(), RAISED_CUBE);
}
