//! The selected brushes' operation, texture and shape, changed by a key or a menu.

use anyhow::{Context, Result, ensure};
use ozone_engine::document::{LineId, LineWriter, Op};

use super::Tool;
use crate::{Editor, edit::solid};

impl Editor {
    fn selected_brush_lines(&self) -> Result<Vec<LineId>> {
        let lines = self.session.in_file_order(self.session.selected_brushes().map(|brush| brush.line()));
        ensure!(!lines.is_empty(), "select a brush first");
        Ok(lines)
    }

    /// Of the selected brushes, or of the next one to be drawn.
    pub fn current_op(&self) -> Op {
        let selected = self.session.selected_brushes().next().filter(|_| self.tools.tool != Tool::Draw);
        selected.map_or(self.tools.pen.op, |brush| brush.op())
    }

    /// With the Draw tool, or with no brush selected, it is for the next brush.
    pub fn set_op(&mut self, op: Op) -> Result<()> {
        if self.tools.tool != Tool::Draw && self.session.selected_brushes().next().is_some() {
            return self.set_selection_op(op);
        }
        (self.tools.pen.op, self.tools.has_drawn) = (op, false);
        self.status.say(format!("New brushes are `{}`", op.keyword()));
        Ok(())
    }

    /// Of the selected brushes, whatever the tool, so that it follows straight on from drawing one.
    pub fn cycle_op(&mut self) -> Result<()> {
        let next = |op: Op| [Op::Sub, Op::Intersect, Op::Add][op as usize];
        let selected = self.session.selected_brushes().next().map(|brush| brush.op());
        match selected {
            Some(op) => self.set_selection_op(next(op)),
            None => self.set_op(next(self.tools.pen.op)),
        }
    }

    pub fn set_selection_op(&mut self, op: Op) -> Result<()> {
        let lines = self.selected_brush_lines()?;
        self.status.say(match op {
            Op::Add => "Add: the brush is solid",
            Op::Sub => "Subtract: the brush cuts what comes before it",
            Op::Intersect => "Intersect: of what comes before it, only what is inside the brush is left",
        });
        self.session.change("Set operation", &lines, |_, line| {
            line.set_op(op);
            Ok(())
        })
    }

    fn split(&mut self, name: &'static str, parts: impl Fn(&LineWriter) -> Result<Vec<LineWriter>>) -> Result<()> {
        let mut pieces = Vec::new();
        for line in self.selected_brush_lines()? {
            let whole = self.session.writer(line).context("the brush cannot be read")?;
            pieces.push((line, parts(&whole)?.iter().map(|part| part.text().to_owned()).collect()));
        }
        self.session.split(name, pieces);
        Ok(())
    }

    /// The walls are one grid step thick.
    pub fn hollow(&mut self) -> Result<()> {
        let thickness = self.options.grid;
        self.split("Hollow", |line| solid::walls(line, thickness))
    }

    pub fn clip(&mut self) -> Result<()> {
        let planes = self.tools.cut.map(|cut| cut.kept(self.tools.keep)).unwrap_or_default();
        ensure!(!planes.is_empty(), "drag a line across the selection with the Clip tool first");
        self.split("Clip", |line| {
            let mut parts: Vec<_> =
                planes.iter().filter_map(|p| solid::clipped(line, *p).transpose()).collect::<Result<_>>()?;
            parts.dedup();
            Ok(parts)
        })?;
        self.tools.cut = None;
        Ok(())
    }

    /// Makes it the texture of new brushes, and of the selection.
    pub fn use_texture(&mut self, texture: &str) -> Result<()> {
        self.finish_drag();
        texture.clone_into(&mut self.tools.pen.texture);
        let patches = if matches!(self.tools.tool, Tool::Paint | Tool::Draw) {
            Vec::new()
        } else {
            self.session.selected_patches()
        };
        self.session.restyle("Apply texture", &patches, |look| texture.clone_into(&mut look.texture))
    }
}
