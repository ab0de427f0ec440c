use ozone_engine::document::{Document, Edit, Line, LineId};

use crate::inputs::{random_edit, seeds};

fn open(text: &str) -> (Document, Vec<LineId>) {
    let document = Document::from_bytes(text.as_bytes()).unwrap();
    let ids = document.lines().iter().map(Line::id).collect();
    (document, ids)
}

#[test]
fn the_changes_of_one_edit_happen_at_once() {
    let (mut document, ids) = open("a\r\nb\r\nc\r\nd");
    let mut edit = Edit::default();
    edit.remove(ids[1])
        .insert(Some(ids[1]), "new")
        .relocate(ids[3], Some(ids[0]))
        .replace(ids[3], "D")
        .insert(None, "z");
    let applied = document.apply(edit);
    assert_eq!(document.to_bytes(), b"D\r\na\r\nnew\r\nc\r\nz\r\n");
    assert_eq!(ids.iter().map(|id| document.position(*id)).collect::<Vec<_>>(), [Some(1), None, Some(3), Some(0)]);
    assert_eq!((applied.inserted.len(), applied.touched.len()), (3, 4));
}

#[test]
fn a_line_cannot_be_made_to_hold_several() {
    let (mut document, ids) = open("a\n");
    document.apply(Edit::default().replace(ids[0], "b\nc\r\0").clone());
    assert_eq!(document.to_bytes(), b"b c  \n");
}

#[test]
fn an_edit_that_changes_nothing_has_nothing_to_undo() {
    let (mut document, ids) = open("a\n");
    let applied = document.apply(Edit::default().replace(ids[0], "a").clone());
    assert!(applied.undo.is_empty() && applied.touched.is_empty());
}

#[test]
fn random_edits_undo_and_redo_through_the_same_bytes() {
    for mut random in seeds(300) {
        let mut document = Document::from_bytes(b"\xEF\xBB\xBFa\r\n# caf\xE9\n\nb\rc\r\n\r\nd").unwrap();
        let mut history = Vec::new();
        for _ in 0..12 {
            let edit = random_edit(&mut random, &document, |random| random.u8(..).to_string());
            history.push((document.to_bytes(), document.lines().to_vec(), document.apply(edit).undo));
        }
        for _undo_then_redo in 0..2 {
            let mut future = Vec::new();
            for (bytes, lines, edit) in history.into_iter().rev() {
                future.push((document.to_bytes(), document.lines().to_vec(), document.apply(edit).undo));
                assert_eq!((document.to_bytes(), document.lines()), (bytes, &lines[..]));
                assert!(lines.iter().enumerate().all(|(at, line)| document.position(line.id()) == Some(at)));
            }
            history = future;
        }
    }
}

#[test]
fn an_edited_document_reopens_with_the_same_lines() {
    let texts = |document: &Document| Vec::from_iter(document.lines().iter().map(|line| line.text().into_owned()));
    for mut random in seeds(300) {
        let (mut document, _) = open("a\r\n\nb\rc\n\nd");
        for _ in 0..6 {
            document.apply(random_edit(&mut random, &document, |random| "x".repeat(random.usize(..2))));
            assert_eq!(texts(&Document::from_bytes(&document.to_bytes()).unwrap()), texts(&document));
        }
    }
}
