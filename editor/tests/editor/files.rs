//! Saving, autosave, outside changes and Play.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    time::{Duration, Instant},
};

use ozone_editor::{
    Editor, Request,
    actions::EditorAction::*,
    edit::typed_number,
    storage::{Answer, CloseIntent, PathPurpose, StorageQuestion},
};
use ozone_engine::{audit, document::ArgId, problem::Severity, world::WorldSource};
use ozone_tests::wait_until;
use tempfile::TempDir;

use crate::{forms, inputs, rig::*};

pub fn edited() -> TestEditor {
    let mut rig = TestEditor::selecting(CUBE);
    rig.run(&[Nudge(ScreenDirection::Up)]);
    rig
}

/// Lets a minute pass on the editor's clock.
pub fn pass_time(editor: &mut Editor, now: &mut Instant) {
    editor.tick(*now);
    *now += Duration::from_secs(60);
    assert_eq!(editor.tick(*now), None);
}

pub fn keeping(folder: &TempDir) -> Editor {
    let mut editor = editor_in(folder);
    editor.enable_persistence(folder.path());
    editor
}

#[test]
fn each_world_saves_as_it_came_and_moving_a_brush_changes_one_line() {
    let bundled = ozone_game_data::worlds().map(|name| WorldSource::Bundled(name).read().unwrap().to_bytes());
    for bytes in inputs::real_worlds().iter().map(|file| fs::read(file).unwrap()).chain(bundled) {
        let mut rig = TestEditor::new(&bytes);
        fs::remove_file(rig.file()).unwrap();
        rig.run(&[Save]);
        assert!(fs::read(rig.file()).unwrap() == bytes);

        let brush = rig.world().brushes().nth(3).unwrap().line();
        rig.editor.session.select([brush]);
        rig.run(&[Nudge(ScreenDirection::Right), Save]);
        let saved = fs::read(rig.file()).unwrap();
        let [old, new] = [&bytes, &saved].map(|bytes| bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>());
        assert_eq!((old.len(), old.iter().zip(&new).filter(|(old, new)| old != new).count()), (new.len(), 1));
    }
}

#[test]
fn each_form_of_a_world_saves_as_it_came_and_an_edit_changes_only_its_number() {
    for (name, bytes) in forms::worlds() {
        let mut rig = TestEditor::new(&bytes);
        fs::remove_file(rig.file()).unwrap();
        rig.run(&[Save]);
        assert_eq!(fs::read(rig.file()).unwrap(), bytes, "{name}");

        let pyramid = rig.world().brushes().nth(3).unwrap().line();
        rig.editor.session.select([pyramid]);
        rig.run(&[Nudge(ScreenDirection::Right), Nudge(ScreenDirection::Right), Save]);
        let saved = fs::read(rig.file()).unwrap();
        let changed: Vec<_> = bytes.iter().zip(&saved).filter(|(old, new)| old != new).collect();
        assert_eq!((saved.len(), changed), (bytes.len(), vec![(&b'6', &b'5')]), "{name}");
    }
}

#[test]
fn a_failed_save_keeps_the_old_bytes_shows_one_error_and_stays_unsaved() {
    let mut rig = edited();
    fs::set_permissions(rig.file(), fs::Permissions::from_mode(0o444)).unwrap();
    fs::create_dir(rig.folder.path().join("folder.ozone")).unwrap();
    let too_long = rig.folder.path().join("n".repeat(300) + ".ozone");
    for path in [rig.file(), rig.file().join("below a file.ozone"), rig.folder.path().join("folder.ozone"), too_long] {
        rig.run(&[SaveAs]);
        rig.editor.answer(Answer::Chosen(path.clone()));
        assert!(
            matches!(&rig.editor.storage.question, Some(StorageQuestion::Failure(cause)) if cause.contains(path.to_str().unwrap()))
        );
        rig.editor.answer(Answer::Cancel);
        assert!(rig.editor.storage.question.is_none() && !rig.editor.is_saved());
        assert_eq!(fs::read_to_string(rig.file()).unwrap(), CUBE);
    }
    assert_eq!(rig.folder.path().read_dir().unwrap().count(), 2);
    rig.run(&[Quit]);
    rig.editor.answer(Answer::Yes);
    assert!(!rig.editor.requests.contains(&Request::Quit));
}

#[test]
fn closing_with_edits_asks_and_an_untitled_world_goes_on_to_ask_where() {
    let folder = TempDir::new().unwrap();
    let mut editor = editor_in(&folder);
    [SelectAll, Delete, Quit].into_iter().for_each(|action| editor.run(action));
    assert_eq!(editor.storage.question, Some(StorageQuestion::Unsaved(CloseIntent::Quit)));
    editor.answer(Answer::Yes);
    assert_eq!(editor.storage.question, Some(StorageQuestion::Path(PathPurpose::Save(Some(CloseIntent::Quit)))));
    editor.answer(Answer::Typed(folder.path().join("Cave")));
    assert_eq!(fs::read_to_string(folder.path().join("Cave/World.ozone")).unwrap(), text_of(&editor));
    assert!(editor.requests.contains(&Request::Quit));
}

#[test]
fn a_typed_path_asks_before_it_replaces_another_file() {
    let mut rig = edited();
    let other = rig.folder.path().join("other.ozone");
    fs::write(&other, WALL).unwrap();
    rig.run(&[SaveAs]);
    rig.editor.answer(Answer::Typed(other.clone()));
    assert_eq!(fs::read_to_string(&other).unwrap(), WALL);
    rig.editor.answer(Answer::Yes);
    assert_eq!(fs::read_to_string(&other).unwrap(), rig.text());
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_open_world_alone() {
    let mut rig = edited();
    let (text, binary) = (rig.text(), rig.folder.path().join("binary.ozone"));
    fs::write(&binary, b"a\0b").unwrap();
    rig.editor.request_close(CloseIntent::Open(WorldSource::File(binary)));
    rig.editor.answer(Answer::No);
    assert!(
        matches!(&rig.editor.storage.question, Some(StorageQuestion::Failure(cause)) if cause.contains("binary.ozone"))
    );
    assert_eq!(rig.text(), text);
}

#[test]
fn a_bundled_world_opens_as_a_copy_and_takes_its_scripts_along() {
    let mut rig = TestEditor::new("");
    rig.editor.open(WorldSource::default()).unwrap();
    let air = |rig: &TestEditor| rig.world().atmosphere_at(glam::DVec3::Z * 5.0).fog;
    let before = air(&rig);
    rig.run(&[Save]);
    rig.editor.answer(Answer::Typed(rig.folder.path().join("Mine")));
    assert_eq!((rig.editor.storage.file.name().as_str(), air(&rig)), ("Mine", before));
    assert_eq!(rig.editor.options.recent[0], rig.folder.path().join("Mine/World.ozone"));
}

#[test]
fn the_starter_room_has_nothing_for_worldcheck_to_say() {
    let editor = editor_in(&TempDir::new().unwrap());
    let report = audit::run(
        editor.session.world(),
        &audit::AuditOptions { perf: true, headroom_all: true, ..Default::default() },
    );
    assert_eq!([Severity::Error, Severity::Warning].map(|severity| report.count(severity)), [0, 0]);
}

#[test]
fn an_untitled_world_is_offered_after_a_crash_however_littered_the_backups_are() {
    let (folder, mut now) = (TempDir::new().unwrap(), Instant::now());
    let mut editor = keeping(&folder);
    let backups = || folder.path().join("autosave").read_dir().unwrap().map(|entry| entry.unwrap().path());
    editor.run(SelectAll);
    for round in 0..25 {
        editor.run(Nudge(ScreenDirection::Right));
        pass_time(&mut editor, &mut now);
        if round == 0 {
            let own = backups().next().unwrap();
            ["crash.ozone", "2.ozone.tmp", "-1.ozone", "../stray"]
                .iter()
                .for_each(|name| fs::write(own.join(name), "x").unwrap());
            fs::create_dir(own.join("3.ozone")).unwrap();
        }
    }
    let own = backups().find(|path| path.is_dir()).unwrap();
    assert!(own.read_dir().unwrap().count() < 20);
    assert_eq!(keeping(&folder).storage.question, None, "a running editor's backups are its own");

    let text = text_of(&editor);
    drop(editor);
    fs::write(own.join("999.ozone"), "").unwrap();
    // A process that another test is starting holds the lock for a moment too.
    let mut editor =
        wait_until("the offer", || Some(keeping(&folder)).filter(|editor| editor.storage.question.is_some()));
    editor.answer(Answer::Yes);
    assert!(text_of(&editor) == text && !editor.is_saved() && editor.storage.file.source().is_none());

    editor.run(Quit);
    editor.answer(Answer::No);
    assert_eq!(backups().filter(|path| path.is_dir()).count(), 0);
}

#[test]
fn a_recovered_world_saves_to_its_own_file() {
    let mut rig = edited();
    rig.editor.enable_persistence(rig.folder.path());
    pass_time(&mut rig.editor, &mut Instant::now());
    let text = rig.text();
    rig.editor = editor_in(&rig.folder);
    rig.editor =
        wait_until("the offer", || Some(keeping(&rig.folder)).filter(|editor| editor.storage.question.is_some()));
    rig.editor.answer(Answer::Yes);
    rig.run(&[Save]);
    assert_eq!(fs::read_to_string(rig.file()).unwrap(), text);
}

#[test]
fn an_outside_change_reloads_a_clean_world_and_asks_about_an_edited_one() {
    let mut rig = TestEditor::new(CUBE);
    let change = |rig: &mut TestEditor, text: &str| {
        ozone_engine::files::write(&rig.file(), text.as_bytes()).unwrap();
        wait_until("the change", || {
            rig.editor.tick(Instant::now());
            (rig.text() == text || rig.editor.storage.question.is_some()).then_some(())
        });
    };
    let panes = rig.editor.panes.all.clone();
    change(&mut rig, WALL);
    assert!(rig.text() == WALL && rig.editor.is_saved() && rig.editor.panes.all == panes);

    rig.run(&[SelectAll, Delete]);
    change(&mut rig, FLOOR);
    assert_eq!(rig.editor.storage.question, Some(StorageQuestion::ChangedOutside));
    rig.editor.answer(Answer::No);
    rig.run(&[Undo]);
    assert!(rig.text() == WALL && !rig.editor.is_saved());
}

#[test]
fn saving_over_a_change_that_went_unnoticed_asks_first() {
    let mut rig = edited();
    fs::write(rig.file(), WALL).unwrap();
    rig.run(&[Save]);
    assert_eq!(rig.editor.storage.question, Some(StorageQuestion::ChangedOutside));
    assert_eq!(fs::read_to_string(rig.file()).unwrap(), WALL);
}

#[test]
fn any_finite_number_survives_a_save_exactly() {
    let (mut rig, mut random) = (TestEditor::new("light point 0 0 0 1 1 1 1\n"), fastrand::Rng::with_seed(4));
    let set = |rig: &mut TestEditor, number| {
        let line = rig.line(0);
        rig.editor.session.change("Edit", &[line], |_, line| Ok(line.set_number(ArgId::Intensity, number).map(drop)?))
    };
    for number in (0..100).map(|_| (random.f64() - 0.5) * 10.0_f64.powi(random.i32(-30..30))) {
        set(&mut rig, number).unwrap();
        rig.run(&[Save]);
        let saved = fs::read_to_string(rig.file()).unwrap();
        assert_eq!(saved.split_whitespace().last().unwrap().parse(), Ok(number));
        rig.editor.open(WorldSource::File(rig.file())).unwrap();
        assert_eq!(rig.editor.session.writer(rig.line(0)).unwrap().statement().number(ArgId::Intensity), number);
    }
    assert!(set(&mut rig, f64::NAN).is_err());
    assert_eq!(["1E-6", "1,5", "NaN", "inf"].map(typed_number), [Some(1e-6), Some(1.5), None, None]);
}

/// Until no process that another test is starting has the new script open.
fn play(rig: &mut TestEditor) {
    wait_until("the game to start", || {
        rig.run(&[Play]);
        rig.editor.status.notice.take().filter(|notice| notice.severity == Severity::Info)
    });
}

#[test]
fn play_gives_the_game_the_camera_and_the_unsaved_text_and_then_each_change() {
    let mut rig = edited();
    let (game, told) = (rig.folder.path().join("game"), rig.folder.path().join("game.told"));
    script(&game, r#"printf '%s\n' "$@" >> "$0.told"; while [ -e "$0" ]; do sleep 0.05; done"#);
    rig.editor.options.client = Some(game);
    play(&mut rig);
    let words =
        wait_until("its arguments", || fs::read_to_string(&told).ok().filter(|text| text.lines().count() == 11));
    let scratch = words.lines().nth(1).unwrap();
    let folder = rig.folder.path().display();
    let saves = std::path::Path::new(scratch).ancestors().nth(4).unwrap().join("saves");
    let saves = saves.display();
    assert_eq!(
        words,
        format!(
            "--world\n{scratch}\n--no-autosave\n--config\n{folder}/ozone.ini\n--saves\n{saves}\n--world-dir\n{folder}\n--start\n5,16,10,345,-28\n"
        )
    );
    assert_eq!(fs::read_to_string(scratch).unwrap(), rig.text());

    rig.run(&[Duplicate, Play]);
    assert_eq!(
        [scratch.as_ref(), &*told, &rig.file()].map(|file| fs::read_to_string(file).unwrap()),
        [&rig.text(), &words, CUBE]
    );
}

#[test]
fn a_game_that_fails_or_is_missing_says_why() {
    let mut rig = edited();
    rig.editor.options.client = Some(rig.folder.path().join("game"));
    rig.run(&[Play]);
    assert!(rig.editor.status.notice.as_ref().unwrap().text.starts_with("cannot start the game at "));
    script(&rig.folder.path().join("game"), "echo no OpenGL >&2; exit 1");
    play(&mut rig);
    let notice = wait_until("its end", || {
        rig.editor.tick(Instant::now());
        rig.editor.status.notice.clone().filter(|notice| notice.severity == Severity::Error)
    });
    assert!(notice.text.ends_with("no OpenGL"));
}
