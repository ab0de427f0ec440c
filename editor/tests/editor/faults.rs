//! Kills, bad disks, vanishing files, rival editors and long sessions.

use std::{
    fs,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use ozone_editor::{
    Editor, Request,
    actions::EditorAction::*,
    storage::{Answer, CloseIntent, StorageQuestion},
};
use ozone_engine::{files, world::WorldSource};
use ozone_tests::{Disk, Footprint, Running, is_again, quick_or_long, this_test_again, wait_until};
use tempfile::TempDir;

use crate::{
    files::{edited, pass_time},
    history::{do_something, scene},
    rig::*,
    screen::TestUi,
};

/// As the program starts, with its settings and backups in a folder.
fn started_on(file: &Path, home: &Path) -> Editor {
    let mut editor = Editor::new(&home.join("editor.ini"), Arc::new(|| {})).unwrap();
    editor.enable_persistence(home);
    editor.open(WorldSource::File(file.to_owned())).unwrap();
    editor
}

/// A long file with a cube that has been nudged so many times.
fn version(nudges: usize) -> String {
    format!("{}add box {} 0 2 4 4 4\n# the end\n", "# ballast\n".repeat(5000), nudges as f64 / 2.0)
}

/// Before each backup or save, the file `begun` says which version is on its way and which the world's file has.
fn work_until_killed() -> ! {
    let (mut editor, mut now, mut saved) =
        (started_on("work/World.ozone".as_ref(), "work".as_ref()), Instant::now(), 0);
    editor.run(SelectAll);
    for nudges in 1.. {
        editor.run(Nudge(ScreenDirection::Right));
        fs::write("next", format!("{nudges} {saved}")).and_then(|()| fs::rename("next", "begun")).unwrap();
        if nudges % 3 == 0 {
            editor.run(Save);
            saved = nudges;
        } else {
            pass_time(&mut editor, &mut now);
        }
    }
    unreachable!()
}

#[test]
fn a_kill_during_a_save_or_a_backup_leaves_a_whole_file_and_the_work_comes_back() {
    if is_again() {
        work_until_killed();
    }
    let (mut random, mut recoveries, mut in_saves) = (fastrand::Rng::with_seed(2), 0, 0);
    for _ in 0..quick_or_long(8, 300) {
        let folder = TempDir::new().unwrap();
        let (work, file) = (folder.path().join("work"), folder.path().join("work/World.ozone"));
        files::write(&file, version(0).as_bytes()).unwrap();
        let mut editor = Running::start(this_test_again(&[]).current_dir(&folder).stdout(std::process::Stdio::null()));
        let begun = || fs::read_to_string(folder.path().join("begun")).ok();
        wait_until("the first edit", begun);
        editor.kill_while_writing(&work, Duration::from_micros(random.u64(..3000)));

        let begun: Vec<usize> = begun().unwrap().split(' ').map(|number| number.parse().unwrap()).collect();
        let (latest, on_disk) = (begun[0], fs::read_to_string(&file).unwrap());
        assert!(on_disk == version(begun[1]) || on_disk == version(latest), "{begun:?}");
        let mut editor = started_on(&file, &work);
        recoveries += usize::from(editor.storage.question.is_some());
        in_saves += usize::from(latest % 3 == 0);
        editor.answer(Answer::Yes);
        let text = text_of(&editor);
        assert!(text == version(latest) || text == version(latest - 1) && on_disk != version(latest), "{begun:?}");
    }
    println!("{in_saves} kills fell in a save, and after {recoveries} there was work to recover");
}

#[test]
fn a_full_or_read_only_disk_keeps_the_old_file_and_the_edits() {
    if !Disk::can_be_mounted() {
        return;
    }
    let folder = TempDir::new().unwrap();
    let (disk, file, mut now) = (Disk::mount(folder.path()), folder.path().join("World.ozone"), Instant::now());
    fs::write(&file, CUBE).unwrap();
    let mut editor = started_on(&file, folder.path());
    editor.run(SelectAll);
    disk.fail_in_turn(|cause| {
        editor.run(Nudge(ScreenDirection::Right));
        pass_time(&mut editor, &mut now);
        let notice = editor.status.notice.take().unwrap().text;
        assert!(notice.starts_with("autosave failed") && notice.contains(cause), "{notice}");
        editor.run(Quit);
        editor.answer(Answer::Yes);
        assert!(matches!(editor.storage.question.take(), Some(StorageQuestion::Failure(told)) if told.contains(cause)));
        assert!(!editor.is_saved() && !editor.requests.contains(&Request::Quit));
        assert_eq!(fs::read_to_string(&file).unwrap(), CUBE);
    });
    editor.run(Save);
    assert_eq!(fs::read_to_string(&file).unwrap(), "add box 1 0 2 4 4 4\n");
}

#[test]
fn a_world_whose_file_is_deleted_is_unsaved_and_saving_brings_back_its_folder() {
    let home = TempDir::new().unwrap();
    let file = home.path().join("Cave/World.ozone");
    files::write(&file, CUBE.as_bytes()).unwrap();
    let mut editor = started_on(&file, home.path());
    let tick_until = |editor: &mut Editor, is_done: fn(&Editor) -> bool| {
        wait_until("the editor to notice", || {
            editor.tick(Instant::now());
            is_done(editor).then_some(())
        })
    };
    fs::remove_dir_all(home.path().join("Cave")).unwrap();
    tick_until(&mut editor, |editor| !editor.is_saved());
    editor.run(Quit);
    assert_eq!(editor.storage.question.take(), Some(StorageQuestion::Unsaved(CloseIntent::Quit)));
    editor.run(Save);
    assert!(editor.is_saved() && fs::read_to_string(&file).unwrap() == CUBE);

    // As a program does that deletes a file before it writes it.
    fs::remove_file(&file).unwrap();
    tick_until(&mut editor, |editor| !editor.is_saved());
    files::write(&file, WALL.as_bytes()).unwrap();
    tick_until(&mut editor, |editor| text_of(editor) == WALL && editor.is_saved());
}

#[test]
fn of_two_editors_on_one_file_neither_overwrites_the_other_unasked() {
    let mut first = edited();
    first.editor.enable_persistence(first.folder.path());
    pass_time(&mut first.editor, &mut Instant::now());
    let mut second = started_on(&first.file(), first.folder.path());
    assert_eq!(second.storage.question, None);
    [SelectAll, Nudge(ScreenDirection::Right)].into_iter().for_each(|action| second.run(action));
    pass_time(&mut second, &mut Instant::now());

    first.run(&[Save]);
    second.run(Save);
    assert_eq!(second.storage.question, Some(StorageQuestion::ChangedOutside));
    assert_eq!(fs::read_to_string(first.file()).unwrap(), first.text());
    assert_eq!(first.folder.path().join("autosave").read_dir().unwrap().count(), 1);
    second.answer(Answer::No);
    second.run(Save);
    wait_until("the first to follow", || {
        first.editor.tick(Instant::now());
        (first.text() == text_of(&second)).then_some(())
    });
}

#[test]
fn damaged_settings_give_the_defaults_and_are_kept() {
    for damaged in [&b"[Views\nlayout=2"[..], b"\xff\xfe[\0V\0", b"=1"] {
        let rig = TestEditor::new(CUBE);
        fs::write(rig.folder.path().join("editor.ini"), damaged).unwrap();
        assert_eq!(started_on(&rig.file(), rig.folder.path()).options.grid, 0.5);
        assert_eq!(fs::read(rig.folder.path().join("editor.ini.bak")).unwrap(), damaged);
    }
}

/// Undo has no limit, so each round is undone, and the next one's first edit lets go of it. Buffers keep the size that
/// the largest world needed, so the same actions are done twice, and the second time must cost nothing.
#[test]
fn thousands_of_random_actions_leave_memory_and_graphics_flat() {
    const ROUND: usize = 100;
    if !is_again() {
        return assert!(this_test_again(&[]).status().unwrap().success());
    }
    let (mut screen, mut hands) = (TestUi::new(TestEditor::new(scene())), TestEditor::new(""));
    let (options, panes) = (screen.editor().options.clone(), screen.editor().panes.clone());
    let rounds = quick_or_long(4, 100);
    let [first, second] = [(); 2].map(|()| {
        let mut random = fastrand::Rng::with_seed(5);
        for action in 0..rounds * ROUND {
            std::mem::swap(screen.editor(), &mut hands.editor);
            if action % ROUND == 0 {
                hands.run(&[Undo; 2 * ROUND]);
                assert!(hands.world().document().to_bytes() == scene());
                let editor = &mut hands.editor;
                (editor.options, editor.panes, editor.tools) = (options.clone(), panes.clone(), Default::default());
            }
            do_something(&mut hands, &mut random);
            hands.editor.requests.clear();
            std::mem::swap(screen.editor(), &mut hands.editor);
            if action % 50 == 49 {
                screen.frame(Vec::new());
            }
        }
        screen.settle();
        let taken = (Footprint::of(std::process::id()), screen.offscreen.gpu().census());
        println!("after {} actions, {taken:?}", rounds * ROUND);
        taken
    });
    // In a debug build egui keeps the name of every widget that it has seen, which is up to 1 KiB for an action.
    let names = if cfg!(debug_assertions) { rounds * ROUND } else { 0 };
    second.0.assert_like(Footprint { kib: first.0.kib + names, ..first.0 });
    assert!(second.1.objects <= first.1.objects + 4 && second.1.buffer_bytes <= first.1.buffer_bytes * 5 / 4);
}
