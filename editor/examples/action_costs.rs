//! Prints the slowest of the editor's actions in each world that is named, and what its live audit takes.
//!
//! Each action is run once on a brush in the middle of the file, and undone.

use std::{path::Path, sync::Arc, time::Instant};

use anyhow::{Context, Result};
use ozone_editor::{
    Editor,
    actions::{ACTIONS, EditorAction},
};
use ozone_engine::world::{Brush, WorldSource};

const SHOWN: usize = 6;

fn main() -> Result<()> {
    use EditorAction::{EditScript, New, Play, PlayFromStart, Quit, Save};
    let folder = tempfile::tempdir()?;
    for world in std::env::args().skip(1) {
        let mut editor = Editor::new(&folder.path().join("editor.ini"), Arc::new(|| {}))?;
        editor.open(WorldSource::find(Path::new(&world), None)?)?;
        let start = Instant::now();
        editor.live_audit.wait(&mut editor.session);
        println!("{}: the audit takes {:.0?}", editor.storage.file.name(), start.elapsed());

        let lines = Vec::from_iter(editor.session.world().brushes().map(Brush::line));
        let line = *lines.get(lines.len() / 2).context("it has no brush")?;
        let mut costs = Vec::new();
        // While a dialog is open, the actions after it would do nothing.
        let stays_in_the_editor = ACTIONS.iter().filter(|entry| {
            !entry.label.ends_with('…')
                && !matches!(entry.action, New | Save | EditScript | Play | PlayFromStart | Quit)
        });
        for entry in stays_in_the_editor {
            editor.session.select([line]);
            let before = editor.session.world().stamp();
            let start = Instant::now();
            editor.run(entry.action);
            costs.push((start.elapsed(), &entry.label));
            if editor.session.world().stamp() != before {
                editor.run(EditorAction::Undo);
            }
            editor.run(EditorAction::ShowAll);
        }
        costs.sort_by(|a, b| b.cmp(a));
        for (cost, label) in costs.iter().take(SHOWN) {
            println!("  {cost:>10.1?}  {label}");
        }
    }
    Ok(())
}
