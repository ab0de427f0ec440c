//! What is selected and what is hidden. Both are undone like edits, but neither is saved.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Result, ensure};
use glam::DVec3;
use ozone_engine::{
    document::{Document, LineId, Op},
    geometry::{Aabb, Polygon},
    world::{Brush, Shape},
};
use rustc_hash::FxHashSet;

use super::{ClassFilter, Session};
use crate::edit::format_vector;

/// One polygon of a brush, by its outward normal before the brush is turned.
#[derive(Clone, Copy, Debug)]
pub struct SelectedFace {
    pub line: LineId,
    pub facet: DVec3,
}

impl PartialEq for SelectedFace {
    fn eq(&self, other: &Self) -> bool {
        self.line == other.line && self.facet.abs_diff_eq(other.facet, 1e-6)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenInstance {
    pub line: LineId,
    /// Opening it copied its prefab from a file into the world.
    pub(super) is_copied: bool,
}

/// Cheap to clone and to compare. Either lines or faces are selected, never both.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectionState {
    pub selected: Arc<BTreeSet<LineId>>,
    pub faces: Vec<SelectedFace>,
    pub hidden: Arc<FxHashSet<LineId>>,
    /// Each is within the one before.
    pub open: Vec<OpenInstance>,
}

impl SelectionState {
    pub(super) fn forget_missing(&mut self, document: &Document) {
        let exists = |line: &LineId| document.position(*line).is_some();
        if !self.selected.iter().all(exists) {
            Arc::make_mut(&mut self.selected).retain(exists);
        }
        self.faces.retain(|face| exists(&face.line));
        self.open.retain(|open| exists(&open.line));
    }
}

/// It is a brush to the engine, but surrounds the level and is no part of it.
pub fn is_skybox(brush: &Brush) -> bool {
    matches!(brush.shape(), Shape::Skybox { .. })
}

impl Session {
    pub fn selection(&self) -> &SelectionState {
        &self.selection
    }

    /// In file order.
    pub fn selected(&self) -> Vec<LineId> {
        self.in_file_order(self.selection.selected.iter().copied())
    }

    pub fn in_file_order(&self, lines: impl IntoIterator<Item = LineId>) -> Vec<LineId> {
        let mut lines: Vec<LineId> = lines.into_iter().collect();
        lines.sort_unstable_by_key(|line| self.world.document().position(*line));
        lines.dedup();
        lines
    }

    pub fn selected_brushes(&self) -> impl Iterator<Item = &Brush> {
        let brushes = self.selection.selected.iter().filter_map(|line| self.world.brush(*line));
        brushes.filter(|brush| !is_skybox(brush))
    }

    /// In file order. It is an error if there is none.
    pub fn selected_brush_lines(&self) -> Result<Vec<LineId>> {
        ensure!(self.has_selected_brush(), "select a brush first");
        Ok(self.in_file_order(self.selected_brushes().map(Brush::line)))
    }

    /// `None` if the selected brushes differ, or there are none.
    pub fn selected_op(&self) -> Option<Op> {
        let mut ops = self.selected_brushes().map(Brush::op);
        ops.next().filter(|first| ops.all(|op| op == *first))
    }

    pub fn has_selected_brush(&self) -> bool {
        self.selected_brushes().next().is_some()
    }

    pub fn has_selection(&self) -> bool {
        !self.selection.selected.is_empty()
    }

    /// By itself, or with its instance.
    pub fn is_selected(&self, line: LineId) -> bool {
        self.with_instances_above(line).any(|line| self.selection.selected.contains(&line))
    }

    /// What is selected passes the filters, so that a new thing is seen.
    pub fn is_hidden(&self, line: LineId) -> bool {
        self.with_instances_above(line).any(|line| self.selection.hidden.contains(&line))
            || self.is_filtered(line) && !self.is_selected(line)
    }

    pub fn is_selectable(&self, line: LineId) -> bool {
        !self.is_hidden(line) && self.owner(line).is_some_and(|owner| !self.tag(owner).is_locked)
    }

    /// Whether things can be put on it, as they cannot on an enemy or a pickup.
    pub fn is_ground(&self, line: LineId) -> bool {
        self.markers.get(line).is_none_or(|marker| marker.model.is_none())
    }

    /// Every brush, and every entity that has a place.
    pub fn objects(&self) -> impl Iterator<Item = LineId> {
        let brushes = self.world.brushes().map(Brush::line);
        brushes.chain(self.markers.all().map(|marker| marker.line))
    }

    /// An instance that places nothing is a point.
    pub fn bounds(&self, line: LineId) -> Option<Aabb> {
        if !self.world.prefabs().is_instance(line) {
            return self.bounds_of_object(line);
        }
        let bounds = Aabb::enclosing(self.with_placed(line).filter_map(|line| self.bounds_of_object(line)));
        if bounds.is_empty() { Some(Aabb::of([self.writer(line)?.statement().position()])) } else { Some(bounds) }
    }

    fn bounds_of_object(&self, line: LineId) -> Option<Aabb> {
        self.world.brush(line).map(Brush::bounds).or_else(|| self.markers.get(line).map(|marker| marker.bounds))
    }

    pub fn selection_bounds(&self) -> Option<Aabb> {
        let lines = self.selection.selected.iter().filter_map(|line| self.bounds(*line));
        let faces = self.selection.faces.iter().filter_map(|face| self.polygon(*face).map(Polygon::bounds));
        Some(Aabb::enclosing(lines.chain(faces))).filter(|bounds| !bounds.is_empty())
    }

    /// Empty if the selection has no size.
    pub fn selection_size_text(&self) -> String {
        let size = self.selection_bounds().map(|bounds| bounds.size()).filter(|size| *size != DVec3::ZERO);
        size.map(|size| format_vector(size, " × ")).unwrap_or_default()
    }

    /// What a designer would call the level: skies and zones reach far beyond it.
    pub fn level_bounds(&self) -> Aabb {
        let brushes = self.world.brushes().filter(|brush| !is_skybox(brush));
        let markers = self.markers.all().filter(|marker| marker.is_scenery()).map(|marker| marker.bounds);
        let bounds = Aabb::enclosing(brushes.map(Brush::bounds).chain(markers));
        if bounds.is_empty() { Aabb::around(DVec3::ZERO, DVec3::splat(8.0)) } else { bounds }
    }

    /// The face before any cut, in the world.
    pub fn polygon(&self, face: SelectedFace) -> Option<&Polygon> {
        let brush = self.world.brush(face.line)?;
        let normal = brush.placement().rotation * face.facet;
        let polygons = brush.whole().faces().iter().map(|face| &face.polygon);
        polygons.max_by(|a, b| a.plane.normal.dot(normal).total_cmp(&b.plane.normal.dot(normal)))
    }

    /// A line of a closed instance stands for that instance.
    pub fn select(&mut self, lines: impl IntoIterator<Item = LineId>) {
        let selected = Arc::new(lines.into_iter().filter_map(|line| self.owner(line)).collect());
        self.set_selection("Select", SelectionState { selected, faces: Vec::new(), ..self.selection.clone() });
    }

    /// Deselects the lines if all are selected, and otherwise adds them.
    pub fn toggle(&mut self, lines: &[LineId]) {
        let mut selected = BTreeSet::clone(&self.selection.selected);
        if lines.iter().all(|line| selected.contains(line)) {
            for line in lines {
                selected.remove(line);
            }
        } else {
            selected.extend(lines);
        }
        self.select(selected);
    }

    pub fn select_where(&mut self, is_wanted: impl Fn(&Self, LineId) -> bool) {
        let lines: Vec<_> = self.objects().filter(|line| self.is_selectable(*line) && is_wanted(self, *line)).collect();
        self.select(lines);
    }

    pub fn select_faces(&mut self, mut faces: Vec<SelectedFace>) {
        let first = faces.first().map(|face| face.line);
        faces.retain(|face| self.owner(face.line) == Some(face.line));
        self.set_selection("Select", SelectionState { selected: Arc::default(), faces, ..self.selection.clone() });
        if let Some(line) = first.filter(|line| !self.is_editable(*line) && self.selection.faces.is_empty()) {
            self.refuse_closed(line);
        }
    }

    pub fn toggle_face(&mut self, face: SelectedFace) {
        let (same, mut faces): (Vec<_>, Vec<_>) = self.selection.faces.iter().partition(|other| **other == face);
        faces.extend(same.is_empty().then_some(face));
        self.select_faces(faces);
    }

    pub fn set_hidden(&mut self, lines: &[LineId], is_hidden: bool) {
        let mut selection = self.selection.clone();
        let hidden = Arc::make_mut(&mut selection.hidden);
        let selected = Arc::make_mut(&mut selection.selected);
        for line in lines {
            if is_hidden {
                hidden.insert(*line);
                selected.remove(line);
            } else {
                hidden.remove(line);
            }
        }
        selection.faces.retain(|face| !hidden.contains(&face.line));
        self.set_selection(if is_hidden { "Hide" } else { "Show" }, selection);
    }

    pub fn isolate(&mut self) {
        let others = self.objects().filter(|line| !self.is_selected(*line));
        let hidden = Arc::new(others.map(|line| self.owner(line).unwrap_or(line)).collect());
        self.set_selection("Isolate", SelectionState { hidden, ..self.selection.clone() });
    }

    /// These are lines of the file.
    pub fn show_only(&mut self, lines: &[LineId]) {
        let shown = FxHashSet::from_iter(lines.iter().copied());
        let written = self.objects().filter_map(|line| self.with_instances_above(line).last());
        let hidden = Vec::from_iter(written.filter(|line| !shown.contains(line)));
        _ = self.step("Isolate", |session| {
            session.close_all();
            session.selection.hidden = Arc::default();
            session.set_hidden(&hidden, true);
            Ok(())
        });
    }

    pub fn show_all(&mut self) {
        self.filter = ClassFilter::default();
        self.set_selection("Show all", SelectionState { hidden: Arc::default(), ..self.selection.clone() });
    }

    fn set_selection(&mut self, name: &'static str, selection: SelectionState) {
        let is_alone = !self.is_in_gesture();
        self.begin(name);
        self.selection = selection;
        if is_alone {
            self.commit();
        }
    }
}
