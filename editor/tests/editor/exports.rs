//! File > Export.

use std::{fs, path::Path, time::Instant};

use ozone_editor::{
    actions::EditorAction::*,
    storage::{Answer, StorageQuestion},
};
use ozone_engine::{export::ExportFormat, world::WorldSource};

use crate::{maps, rig::*};

/// Answers, and returns the next question.
fn answer(rig: &mut TestEditor, answer: Answer) -> StorageQuestion {
    rig.editor.answer(answer);
    while rig.editor.storage.question.is_none() {
        rig.editor.tick(Instant::now());
        std::thread::yield_now();
    }
    rig.editor.storage.question.clone().unwrap()
}

fn export(rig: &mut TestEditor, format: ExportFormat, path: &Path) -> StorageQuestion {
    rig.editor.answer(Answer::Cancel);
    rig.run(&[Export(format)]);
    answer(rig, Answer::Typed(path.to_owned()))
}

#[test]
fn an_export_has_the_unsaved_edits_and_asks_before_it_replaces_a_file() {
    let mut rig = TestEditor::new(CUBE);
    let [typed, file] = ["out", "out.map"].map(|name| rig.folder.path().join(name));
    assert!(matches!(export(&mut rig, ExportFormat::Map, &typed), StorageQuestion::Exported(_)));
    let before = fs::read(&file).unwrap();

    rig.editor.answer(Answer::Cancel);
    rig.run(&[SelectAll, Nudge(ScreenDirection::Up)]);
    assert!(matches!(export(&mut rig, ExportFormat::Map, &typed), StorageQuestion::OverwriteExport(..)));
    assert_eq!(fs::read(&file).unwrap(), before);
    assert!(matches!(answer(&mut rig, Answer::Yes), StorageQuestion::Exported(_)));
    assert_ne!(fs::read(&file).unwrap(), before);
    assert!(!rig.editor.is_saved());
}

#[test]
fn an_imported_map_is_not_exported_over_itself() {
    let mut rig = TestEditor::new(FLOOR);
    let map = maps::write_map(rig.folder.path(), maps::level(""));
    rig.editor.open(WorldSource::File(map.clone())).unwrap();
    assert!(matches!(export(&mut rig, ExportFormat::Map, &map), StorageQuestion::Failure(_)));
    assert_eq!(fs::read_to_string(map).unwrap(), maps::level(""));
}
