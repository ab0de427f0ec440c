//! One open world: its text, what is selected or hidden, and every step that led here.

mod alignment;
mod arrange;
mod arrows;
mod blocks;
mod building;
mod filters;
mod groups;
mod instances;
mod layers;
mod level;
mod markers;
mod movers;
mod naming;
mod prefabs;
mod selection;
mod surfaces;
mod tags;
mod terrain;
mod wires;

use std::{borrow::Cow, sync::Arc};

use anyhow::Result;
use ozone_engine::{
    assets::{Assets, DataRoot},
    document::{Applied, Document, Edit, Kind, LineId, LineWriter, parse_line},
    profile_count, profile_scope,
    stamp::Stamp,
    world::World,
};
use rustc_hash::FxHashMap;

pub use arrange::CsgMove;
pub use arrows::{ArrowEnd, ArrowTip, WireArrow};
pub use blocks::check_prefab_name;
pub use building::BakeSummary;
pub use filters::{ClassFilter, ObjectClass};
pub use layers::{DEFAULT_LAYER, Layer, heading};
pub use level::LevelLines;
pub use markers::{LEVEL_ZONE, Marker, Markers};
pub use selection::{OpenInstance, SelectedFace, SelectionState, is_skybox};
pub use surfaces::SurfaceTarget;
pub use wires::{ConnectMode, verb};

/// An entry of the undo or the redo stack. Applying it yields its inverse.
struct UndoStep {
    name: &'static str,
    /// Applied last to first.
    edits: Vec<Edit>,
    /// The whole text, for a step that replaced it. Such a step has no edits.
    document: Option<Document>,
    selection: SelectionState,
    revision: Stamp,
}

struct Gesture {
    back: UndoStep,
    /// The text that each rewritten line had at the start.
    originals: FxHashMap<LineId, String>,
    only_rewrites: bool,
}

pub struct Session {
    world: World,
    selection: SelectionState,
    markers: Markers,
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    gesture: Option<Gesture>,
    revision: Stamp,
    outline: Stamp,
    journal: Vec<Edit>,
    filter: ClassFilter,
    chosen_layer: Option<String>,
    /// Why an edit of the last gesture was not made.
    refusal: Option<anyhow::Error>,
}

impl Session {
    pub fn new(world: World) -> Self {
        Self {
            markers: Markers::of(&world),
            world,
            selection: SelectionState::default(),
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            revision: Stamp::new(),
            outline: Stamp::new(),
            journal: Vec::new(),
            filter: ClassFilter::default(),
            chosen_layer: None,
            refusal: None,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Swaps in a world built from the same document, as when its art is looked for in another folder.
    pub fn replace_world(&mut self, world: World) {
        self.markers = Markers::of(&world);
        self.world = world;
        self.journal.clear();
        self.outline = Stamp::new();
        self.selection.forget_missing(self.world.document());
    }

    pub fn markers(&self) -> &Markers {
        &self.markers
    }

    /// Names the text's state. Undo brings back an earlier name, so a world undone to its saved state is saved.
    pub fn revision(&self) -> Stamp {
        self.revision
    }

    /// Changes when lines come, go, move or are regrouped, but not when a statement's values do.
    pub fn outline(&self) -> Stamp {
        self.outline
    }

    /// The edits since the last call, which keep a copy of the world in step.
    pub fn take_journal(&mut self) -> Vec<Edit> {
        std::mem::take(&mut self.journal)
    }

    pub fn text(&self, line: LineId) -> Cow<'_, str> {
        let text = self.world.document().line(line).map(|line| line.text()).unwrap_or_default();
        self.with_unwired_out(line, &text).map_or(text, Cow::from)
    }

    pub fn kind(&self, line: LineId) -> Option<Kind> {
        parse_line(&self.text(line)).kind
    }

    pub fn writer(&self, line: LineId) -> Option<LineWriter> {
        LineWriter::edit(&self.text(line)).ok()
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    /// Everything up to [`Self::commit`] is one step. A gesture that is already open goes on.
    pub fn begin(&mut self, name: &'static str) {
        self.refusal.take_if(|_| self.gesture.is_none());
        self.gesture.get_or_insert_with(|| Gesture {
            back: UndoStep {
                name,
                edits: Vec::new(),
                document: None,
                selection: self.selection.clone(),
                revision: self.revision,
            },
            originals: FxHashMap::default(),
            only_rewrites: true,
        });
    }

    pub fn commit(&mut self) {
        let Some(Gesture { mut back, originals, only_rewrites }) = self.gesture.take() else { return };
        if only_rewrites && originals.iter().all(|(line, text)| self.text(*line) == *text) {
            for edit in back.edits.drain(..).rev() {
                self.perform(edit);
            }
            self.revision = back.revision;
        }
        // Selecting leaves the text as the steps to redo expect it, so it costs nobody their redo.
        if !back.edits.is_empty() {
            self.redo.clear();
        }
        if !back.edits.is_empty() || back.selection != self.selection {
            self.undo.push(back);
        }
    }

    pub fn cancel(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.apply_step(gesture.back);
        }
    }

    /// Does `work` as one step, or not at all if it fails. Within an open gesture it is part of that.
    pub fn step<T>(&mut self, name: &'static str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_in_gesture() {
            return work(self);
        }
        self.begin(name);
        let result = work(self);
        if result.is_ok() && self.refusal.is_none() {
            self.commit()
        } else {
            self.cancel()
        }
        result
    }

    /// Returns the lines that came in or moved. While an instance is open, what is added goes into its prefab.
    pub fn apply(&mut self, name: &'static str, edit: Edit) -> Vec<LineId> {
        let work = |session: &mut Self| {
            let edit = session.as_written(edit);
            let lines = session.apply_to_file(name, edit);
            let placed = |line| session.world.prefabs().placed(session.open_instance()?, line);
            Ok(lines.into_iter().map(|line| placed(line).unwrap_or(line)).collect())
        };
        self.step(name, work).unwrap_or_default()
    }

    /// As [`Self::apply`], for an edit of the file's own lines, whatever is open.
    pub fn apply_to_file(&mut self, name: &'static str, edit: Edit) -> Vec<LineId> {
        let is_alone = !self.is_in_gesture();
        self.begin(name);
        let Applied { undo, touched, inserted } = self.perform(edit);
        if let Some(gesture) = self.gesture.as_mut().filter(|_| !touched.is_empty()) {
            gesture.back.edits.push(undo);
            gesture.only_rewrites = false;
            self.selection.forget_missing(self.world.document());
        }
        if is_alone {
            self.commit();
        }
        inserted
    }

    /// Changes lines as they are now. If one change fails, none is made.
    pub fn change(
        &mut self,
        name: &'static str,
        lines: &[LineId],
        change: impl FnMut(LineId, &mut LineWriter) -> Result<()>,
    ) -> Result<()> {
        let texts = changed(lines.iter().map(|line| (*line, self.text(*line))), change)?;
        self.step(name, |session| {
            session.rewrite(texts);
            Ok(())
        })
    }

    /// Changes lines as they were when the open gesture began, so that a drag gathers no rounding on its way.
    pub fn change_originals(
        &mut self,
        lines: &[LineId],
        change: impl FnMut(LineId, &mut LineWriter) -> Result<()>,
    ) -> Result<()> {
        let original = |line| self.gesture.as_ref()?.originals.get(line).map(Cow::from);
        let texts = lines.iter().map(|line| (*line, original(line).unwrap_or_else(|| self.text(*line))));
        let texts = changed(texts, change)?;
        self.rewrite(texts);
        Ok(())
    }

    /// Replaces lines within the open gesture. However often a line is rewritten, one edit undoes it.
    pub fn rewrite(&mut self, texts: Vec<(LineId, String)>) {
        let Some(mut gesture) = self.gesture.take() else { return };
        let mut edit = Edit::default();
        let known = gesture.originals.len();
        for (line, text) in texts {
            let old = self.text(line);
            if old != text && !self.is_editable(line) {
                self.refuse_closed(line);
            } else if old != text {
                gesture.originals.entry(line).or_insert_with(|| old.into_owned());
                edit.replace(line, &text);
            }
        }
        let edit = self.as_written(edit);
        let undo = self.perform(edit).undo;
        // In an open instance, a line's first change may round to none in its prefab.
        let is_needed = gesture.originals.len() > known || self.open_instance().is_some();
        gesture.back.edits.extend((is_needed && !undo.is_empty()).then_some(undo));
        self.gesture = Some(gesture);
    }

    /// Replaces the whole text as one step. Undo brings the old text back with its line ids, so older steps still apply.
    pub fn replace_document(&mut self, name: &'static str, document: Document) {
        self.commit();
        let step = UndoStep {
            name,
            edits: Vec::new(),
            document: Some(document),
            selection: SelectionState::default(),
            revision: Stamp::new(),
        };
        let inverse = self.apply_step(step);
        self.undo.push(inverse);
        self.redo.clear();
    }

    pub fn next_undo(&self) -> Option<&'static str> {
        self.undo.last().map(|step| step.name)
    }

    pub fn next_redo(&self) -> Option<&'static str> {
        self.redo.last().map(|step| step.name)
    }

    pub fn undo(&mut self) -> Option<&'static str> {
        self.commit();
        let step = self.undo.pop()?;
        let back = self.apply_step(step);
        self.redo.push(back);
        self.next_redo()
    }

    pub fn redo(&mut self) -> Option<&'static str> {
        self.commit();
        let step = self.redo.pop()?;
        let back = self.apply_step(step);
        self.undo.push(back);
        self.next_undo()
    }

    fn apply_step(&mut self, step: UndoStep) -> UndoStep {
        let revision = self.revision;
        let edits = step.edits.into_iter().rev().map(|edit| self.perform(edit).undo).collect();
        let selection = self.selection.clone();
        let document = step.document.map(|document| self.swap_document(document));
        self.revision = step.revision;
        self.selection = step.selection;
        self.selection.forget_missing(self.world.document());
        UndoStep { name: step.name, edits, document, selection, revision }
    }

    /// Art is read afresh too, since whoever changed the text may have changed that.
    fn swap_document(&mut self, document: Document) -> Document {
        let old = self.world.document().clone();
        let file = self.world.file().to_path_buf();
        let old_root = self.world.assets().root();
        let on_disk = old_root.disk().and_then(|_| DataRoot::above(file.parent()?).ok());
        let root = on_disk.unwrap_or_else(|| DataRoot::bundled(&self.world.name()));
        let root = root.with_imported(old_root.imported().clone());
        self.replace_world(World::new(file, document, Arc::new(Assets::new(root))));
        old
    }

    fn perform(&mut self, edit: Edit) -> Applied {
        profile_scope!("ed.apply");
        self.journal.extend((!edit.is_empty()).then(|| edit.clone()));
        let (applied, rebuilt) = self.world.apply(edit);
        profile_count!("ed.brushesRebuilt", rebuilt.brushes);
        profile_count!("ed.chunksRebuilt", rebuilt.chunks.len());
        if !applied.touched.is_empty() {
            self.revision = Stamp::new();
            for line in &applied.touched {
                self.markers.refresh(&self.world, *line);
            }
            self.refresh_terrain_markers();
        }
        let is_statement =
            |line: &LineId| self.world.object_on(*line).is_some() || self.world.prefabs().is_instance(*line);
        if !applied.inserted.is_empty() || !applied.touched.iter().all(is_statement) {
            self.outline = Stamp::new();
        }
        applied
    }
}

/// Lines that cannot be read are left as they are.
fn changed<'a>(
    texts: impl Iterator<Item = (LineId, Cow<'a, str>)>,
    mut change: impl FnMut(LineId, &mut LineWriter) -> Result<()>,
) -> Result<Vec<(LineId, String)>> {
    let writers = texts.filter_map(|(line, text)| Some((line, LineWriter::edit(&text).ok()?)));
    writers.map(|(line, mut writer)| change(line, &mut writer).map(|()| (line, writer.text().to_owned()))).collect()
}
