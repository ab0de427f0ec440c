//! Prints the slowest of the editor's actions in each world that is named, and what its live audit takes.
//!
//! Each action is run once on a brush in the middle of the file, and undone.

use std::{path::Path, sync::Arc, time::Instant};

use anyhow::{Context, Result};
use ozone_editor::{
    Editor,
    actions::{ACTIONS, Action},
};
use ozone_engine::world::{Brush, WorldSource};

const SHOWN: usize = 6;

fn main() -> Result<()> {
    use Action::{EarlierVersions, New, Open, Play, PlayFromStart, Quit, Save, SaveAs};
    let folder = tempfile::tempdir()?;
    for world in std::env::args().skip(1) {
        let mut editor = Editor::new(&folder.path().join("editor.ini"), Arc::new(|| {}))?;
        editor.open(WorldSource::find(Path::new(&world), None)?)?;
        let start = Instant::now();
        editor.checker.wait(&mut editor.session);
        println!("{}: the audit takes {:.0?}", editor.storage.file.name(), start.elapsed());

        let lines = Vec::from_iter(editor.session.world().brushes().map(Brush::line));
        let (line, mut costs) = (*lines.get(lines.len() / 2).context("it has no brush")?, Vec::new());
        let leaves_the_editor =
            |action| matches!(action, New | Open | Save | SaveAs | EarlierVersions | Play | PlayFromStart | Quit);
        for entry in ACTIONS.iter().filter(|entry| !leaves_the_editor(entry.action)) {
            editor.session.select([line]);
            let (before, start) = (editor.session.world().stamp(), Instant::now());
            editor.run(entry.action);
            costs.push((start.elapsed(), &entry.label));
            if editor.session.world().stamp() != before {
                editor.run(Action::Undo);
            }
            editor.run(Action::ShowAll);
        }
        costs.sort_by(|a, b| b.cmp(a));
        costs.iter().take(SHOWN).for_each(|(cost, label)| println!("  {cost:>10.1?}  {label}"));
    }
    Ok(())
}
