//! Layers. A layer is all the sections of the file that have its heading. It may have several, since the order of
//! brushes decides what cuts what, and so cannot follow from their layers.

use anyhow::{Result, bail, ensure};
use ozone_engine::{
    document::{Edit, Kind, Line, LineId, Op, parse_line},
    world::Brush,
};

use super::Session;
use crate::edit::unused_name;

/// Of the lines above the first heading.
pub const DEFAULT_LAYER: &str = "Default";
/// Brushes that overlap by less only touch.
const OVERLAP: f64 = 1e-3;

/// The name in a comment such as `# ---- The hall ----`.
pub fn heading(comment: &str) -> Option<&str> {
    let ruled = comment.trim().strip_prefix('#')?.trim_start().strip_prefix("--")?;
    Some(ruled.trim_matches(['-', ' '])).filter(|name| !name.is_empty())
}

fn heading_for(layer: &str) -> String {
    format!("# ---- {layer} ----")
}

pub struct Layer {
    pub name: String,
    /// Its brushes, entities and instances.
    pub lines: Vec<LineId>,
}

struct Section<'a> {
    name: String,
    heading: Option<LineId>,
    /// Those below the heading.
    lines: &'a [Line],
    /// The place of the first of them in the document.
    start: usize,
}

impl Section<'_> {
    /// The place after its last line that is not blank.
    fn end(&self) -> usize {
        self.start + self.lines.iter().rposition(|line| !line.text().trim().is_empty()).map_or(0, |last| last + 1)
    }

    fn is_empty(&self) -> bool {
        self.end() == self.start
    }
}

impl Session {
    /// The first has no heading.
    fn sections(&self) -> Vec<Section<'_>> {
        let lines = self.world.document().lines();
        let mut sections = vec![Section { name: DEFAULT_LAYER.to_owned(), heading: None, lines, start: 0 }];
        for (at, line) in lines.iter().enumerate() {
            if let Some(name) = heading(&line.text()).filter(|_| !self.world.prefabs().is_in_block(line.id())) {
                sections.last_mut().into_iter().for_each(|above| above.lines = &lines[above.start..at]);
                let start = at + 1;
                sections.push(Section {
                    name: name.to_owned(),
                    heading: Some(line.id()),
                    lines: &lines[start..],
                    start,
                });
            }
        }
        sections
    }

    /// In the order in which they first appear.
    pub fn layers(&self) -> Vec<Layer> {
        let is_thing = |line: &LineId| {
            self.world.brush(*line).is_some()
                || self.markers.get(*line).is_some()
                || self.world.prefabs().is_instance(*line)
        };
        let sections = self.sections();
        let mut layers: Vec<Layer> = Vec::new();
        for section in &sections {
            let written = section.lines.iter().filter(|line| !line.is_expanded()).map(Line::id);
            let lines = Vec::from_iter(written.filter(is_thing));
            match layers.iter_mut().find(|layer| layer.name == section.name) {
                Some(layer) => layer.lines.extend(lines),
                None if lines.is_empty() && section.heading.is_none() && sections.len() > 1 => {}
                None => layers.push(Layer { name: section.name.clone(), lines }),
            }
        }
        layers
    }

    pub fn layer_of(&self, line: LineId) -> String {
        let document = self.world.document();
        let above = document.lines()[..document.position(line).unwrap_or(0)].iter().rev();
        let mut above = above.filter(|line| !self.world.prefabs().is_in_block(line.id()));
        above.find_map(|line| heading(&line.text()).map(str::to_owned)).unwrap_or_else(|| DEFAULT_LAYER.to_owned())
    }

    /// The one that the user has chosen, which may be gone.
    pub fn chosen_layer(&self) -> Option<&str> {
        self.chosen_layer.as_deref()
    }

    /// The one that new things go into: the chosen one, or else that of the file's end.
    pub fn current_layer(&self) -> String {
        let mut sections = self.sections();
        let chosen = sections.iter().position(|section| Some(&section.name) == self.chosen_layer.as_ref());
        sections.swap_remove(chosen.unwrap_or(sections.len() - 1)).name
    }

    pub fn choose_layer(&mut self, name: &str) {
        self.chosen_layer = Some(name.to_owned());
    }

    /// Call before lines go into a layer that may then end the file, and so would become the current one unasked.
    pub(super) fn keep_current_layer(&mut self, other: Option<&str>) {
        if self.chosen_layer.is_none() {
            self.chosen_layer = Some(self.current_layer()).filter(|current| other != Some(current));
        }
    }

    /// It becomes the current one.
    pub fn add_layer(&mut self) -> String {
        let sections = self.sections();
        let name = unused_name("Layer 1", |name| sections.iter().any(|section| section.name == name));
        let mut edit = Edit::default();
        edit.insert(None, "").insert(None, &heading_for(&name));
        self.apply_to_file("New layer", edit);
        self.choose_layer(&name);
        name
    }

    /// Another layer's name merges the two.
    pub fn rename_layer(&mut self, old: &str, new: &str) -> Result<()> {
        let text = heading_for(new);
        let Some(new) = heading(&text) else { bail!("a layer needs a name") };
        let mut edit = Edit::default();
        for section in self.sections().iter().filter(|section| section.name == old) {
            match section.heading {
                Some(line) => edit.replace(line, &heading_for(new)),
                None => edit.insert(self.below_preface(), &heading_for(new)),
            };
        }
        if self.chosen_layer() == Some(old) {
            self.choose_layer(new);
        }
        self.apply_with_headings("Rename the layer", edit)
    }

    /// Its things go to the default layer.
    pub fn remove_layer(&mut self, name: &str) -> Result<()> {
        ensure!(name != DEFAULT_LAYER, "the default layer cannot be removed");
        self.rename_layer(name, DEFAULT_LAYER)
    }

    /// An edit that adds lines to a layer. Brushes go to the end of the file, where a cutter cuts all that it is drawn
    /// on and nothing cuts a solid, so their layer may get another section.
    pub fn insertion(&self, layer: Option<&str>, texts: &[String]) -> Edit {
        let mut edit = Edit::default();
        let mut anchor = None;
        if let Some(layer) = layer.filter(|_| self.open_instance().is_none() && !texts.is_empty()) {
            let sections = self.sections();
            let is_ordered =
                |text: &String| parse_line(text).kind.is_some_and(|it| it.is_brush() || it == Kind::Instance);
            match sections.iter().rposition(|section| section.name == layer).filter(|at| at + 1 < sections.len()) {
                Some(_) if texts.iter().any(is_ordered) => _ = edit.insert(None, "").insert(None, &heading_for(layer)),
                Some(at) => anchor = self.line_at(sections[at].end()),
                None => {}
            }
        }
        for text in texts {
            edit.insert(anchor, text);
        }
        edit
    }

    fn line_at(&self, position: usize) -> Option<LineId> {
        self.world.document().lines().get(position).map(Line::id)
    }

    /// The level stays as it is: if the order of the selected brushes matters, they get headings where they are.
    pub fn move_to_layer(&mut self, layer: &str) -> Result<()> {
        ensure!(self.open_instance().is_none(), "a prefab's parts are in the layer of each instance. Close it first");
        let document = self.world.document();
        let sections = self.sections();
        let Some(end) = sections.iter().rfind(|section| section.name == layer).map(Section::end) else {
            bail!("there is no layer {layer}")
        };
        let layer_of = |line: LineId| {
            &sections[sections.partition_point(|section| Some(section.start) <= document.position(line)) - 1].name
        };
        let mut lines = self.selected();
        lines.retain(|line| layer_of(*line) != layer && !self.world.prefabs().is_in_block(*line));
        let brushes_of = |line: LineId| self.with_placed(line).filter_map(|line| self.world.brush(line));
        let must_stay =
            lines.iter().flat_map(|line| brushes_of(*line)).any(|brush| self.would_pass(brush, end, &lines));
        let mut edit = Edit::default();
        for line in lines.iter().copied() {
            if must_stay && brushes_of(line).next().is_some() {
                edit.insert(self.with_tag(line).next(), &heading_for(layer));
                edit.insert(document.written_after(line), &heading_for(layer_of(line)));
            } else {
                self.with_tag(line).for_each(|line| _ = edit.relocate(line, self.line_at(end)));
            }
        }
        self.keep_current_layer(None);
        self.apply_with_headings("Move to the layer", edit)
    }

    /// Whether, on its way to that place, it would pass a brush that it cuts, covers, or is cut or covered by.
    fn would_pass(&self, brush: &Brush, to: usize, moving: &[LineId]) -> bool {
        let position = |line: LineId| self.world.document().position(line).unwrap_or(0);
        let from = position(brush.line());
        let is_passed = |other: &Brush| {
            let is_moving = |owner| moving.binary_search_by_key(&position(owner), |line| position(*line)).is_ok();
            (from.min(to)..from.max(to)).contains(&position(other.line()))
                && !self.owner(other.line()).is_some_and(is_moving)
        };
        let mut undrawn = self.markers.undrawn_brushes().filter_map(|line| self.world.brush(line));
        let matters = |other: &&Brush| {
            other.is_cutter() || brush.is_cutter() || other.bounds().touches(&brush.bounds().grown(-OVERLAP))
        };
        brush.op() == Op::Intersect
            || undrawn.any(|other| other.op() == Op::Intersect && is_passed(other))
            || self.world.brushes_touching(brush.bounds()).filter(matters).any(is_passed)
    }

    /// Then takes out the headings that say nothing: of an empty section of a layer that has another, and those that
    /// repeat the one above.
    fn apply_with_headings(&mut self, name: &'static str, edit: Edit) -> Result<()> {
        self.step(name, |session| {
            session.apply_to_file(name, edit);
            let sections = session.sections();
            let mut edit = Edit::default();
            let mut above = &sections[0].name;
            for (at, section) in sections.iter().enumerate().skip(1) {
                let is_better =
                    |(place, other): (usize, &Section)| other.name == section.name && (place < at || !other.is_empty());
                if section.name == *above || section.is_empty() && sections.iter().enumerate().any(is_better) {
                    section.heading.into_iter().for_each(|line| _ = edit.remove(line));
                } else {
                    above = &section.name;
                }
            }
            session.apply_to_file(name, edit);
            Ok(())
        })
    }
}
