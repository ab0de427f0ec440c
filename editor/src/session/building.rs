//! Steps that make brushes out of others. New ones keep the place in the CSG order, and the tag, of their source.

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    document::{Edit, LineId, LineWriter, Op},
    world::Brush,
};
use rustc_hash::FxHashSet;

use super::{SelectedFace, Session};
use crate::edit::{compose, solid::corners};

/// What baking has done.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BakeSummary {
    pub brushes: usize,
    pub pieces: usize,
    /// The cutters that are still needed for what could not be baked.
    pub kept_cutters: usize,
}

impl Session {
    fn writers(&self, lines: &[LineId]) -> Result<Vec<LineWriter>> {
        lines.iter().map(|line| self.writer(*line).context("a brush cannot be read")).collect()
    }

    /// Before the source and its tag.
    fn insert_beside(&self, edit: &mut Edit, source: LineId, new: &LineWriter) {
        let anchor = self.with_tag(source).next();
        if let Some((comment, _)) = self.tag_line(source) {
            edit.insert(anchor, &self.text(comment));
        }
        edit.insert(anchor, new.text());
    }

    /// Replaces the selected brushes with their hull. Selected faces are joined by a new brush instead.
    pub fn merge(&mut self) -> Result<()> {
        let faces = &self.selection.faces;
        let lines = match faces.is_empty() {
            true => self.selected_brush_lines()?,
            false => self.in_file_order(faces.iter().map(|face| face.line)),
        };
        ensure!(lines.len().max(faces.len()) > 1, "select two or more brushes, or the faces that are to be joined");
        let brushes = Vec::from_iter(lines.iter().filter_map(|line| self.world.brush(*line)));
        let op = brushes.first().context("select brushes first")?.op();
        ensure!(
            brushes.iter().all(|brush| brush.op() == op),
            "solids and cutters cannot be merged. Bake cuts one by the other"
        );
        let points = match faces.is_empty() {
            true => corners(brushes.iter().flat_map(|brush| brush.whole().faces()).map(|face| &face.polygon)),
            false => corners(faces.iter().filter_map(|face| self.polygon(*face))),
        };
        // So whatever cut one of the solids cuts the hull, and the hull of cutters cuts all that one of them did.
        let kept = if op == Op::Add { 0 } else { lines.len() - 1 };
        let sources = self.writers(&lines)?;
        let hull = compose::hull_around(&sources[kept], &points, &sources, self.world.assets())?;
        let mut edit = Edit::default();
        self.insert_beside(&mut edit, lines[kept], &hull);
        if faces.is_empty() {
            lines.iter().for_each(|line| self.remove_with_tag(&mut edit, *line));
        }
        self.apply_and_select("Merge", edit);
        Ok(())
    }

    /// Puts a new brush on each face, and selects those.
    pub fn extrude(&mut self, faces: &[SelectedFace], distance: f64) -> Result<()> {
        let mut edit = Edit::default();
        for face in faces {
            let (line, polygon) = self.writer(face.line).zip(self.polygon(*face)).context("the face is gone")?;
            self.insert_beside(
                &mut edit,
                face.line,
                &compose::extruded(&line, polygon, distance, self.world.assets())?,
            );
        }
        self.apply_and_select("Extrude", edit);
        Ok(())
    }

    /// The selected cutters, and those that cut a selected solid.
    fn cutters_to_bake(&self) -> FxHashSet<LineId> {
        let cut = self.selected_brushes().filter(|brush| brush.op() == Op::Add && brush.is_cut());
        let of_solids = cut.flat_map(|brush| self.world.cutters_of(brush, brush.bounds()));
        let cutters = self.selected_brushes().filter(|brush| brush.is_cutter()).chain(of_solids);
        cutters.map(Brush::line).filter(|line| self.can_be_replaced(*line)).collect()
    }

    fn can_be_replaced(&self, line: LineId) -> bool {
        self.is_selectable(line) && self.is_editable(line)
    }

    /// Splits what the cutters cut into plain brushes, and removes the cutters.
    pub fn bake(&mut self) -> Result<BakeSummary> {
        let cutters = self.cutters_to_bake();
        ensure!(!cutters.is_empty(), "select a cutter, or a brush that one cuts");
        let (mut lines, mut kept) = (Vec::from_iter(cutters.iter().copied()), FxHashSet::<LineId>::default());
        for brush in self.world.brushes().filter(|brush| brush.op() == Op::Add && brush.is_cut()) {
            let own = self.world.cutters_of(brush, brush.bounds()).map(Brush::line);
            let mut own = own.filter(|line| cutters.contains(line));
            if brush.shape().has_volume() && self.can_be_replaced(brush.line()) {
                lines.extend(own.next().map(|_| brush.line()));
            } else {
                kept.extend(own);
            }
        }
        let lines = self.in_file_order(lines);
        let mut summary = BakeSummary { kept_cutters: kept.len(), ..BakeSummary::default() };
        let mut edit = Edit::default();
        for (line, parts) in lines.iter().zip(compose::baked(&self.writers(&lines)?, &self.world)?) {
            for part in parts.iter().flatten() {
                self.insert_beside(&mut edit, *line, part);
                summary.pieces += 1;
            }
            summary.brushes += usize::from(parts.is_some());
            if parts.is_some() || cutters.contains(line) && !kept.contains(line) {
                self.remove_with_tag(&mut edit, *line);
            }
        }
        ensure!(
            summary.brushes > 0,
            "it cuts nothing that can be baked. Planes, instances and what is locked or hidden cannot"
        );
        self.apply_and_select("Bake", edit);
        Ok(summary)
    }
}
