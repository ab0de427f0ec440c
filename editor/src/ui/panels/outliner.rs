//! Every statement in the file's order, which is the order of CSG, under the file's headings and with groups folded.

use std::collections::BTreeSet;

use eframe::egui::{Align, Atom, Button, Color32, Layout, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use ozone_engine::{
    document::{ArgId, LineId, Op, parse_line},
    stamp::Stamp,
};

use crate::{
    actions::{EditorAction, has_words},
    edit::catalogue::{self, stem},
    session::{Session, heading},
    ui::{commands::CommandQueue, theme, widgets},
};

/// How many letters show of a line that cannot be read.
const LONGEST_TEXT: usize = 40;

/// What a row of several statements stands for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Fold {
    Section(String),
    /// With those that it is in.
    Group(Vec<String>),
}

struct OutlinerRow {
    /// A fold's row has all the members that follow it in the file.
    lines: Vec<LineId>,
    fold: Option<Fold>,
    /// How many groups and open instances it is in.
    depth: usize,
}

#[derive(Default)]
pub struct Outliner {
    rows: Vec<OutlinerRow>,
    made_for: Option<(Stamp, Option<LineId>, String)>,
    /// The sections that were closed, and the groups that were opened.
    toggled: BTreeSet<Fold>,
    /// The row that a Shift+click extends from.
    anchor: usize,
    /// The selected line that has been scrolled to.
    followed: Option<LineId>,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut CommandQueue, query: &str) {
        let key = (
            if query.is_empty() { session.outline() } else { session.revision() },
            session.open_instance(),
            query.to_owned(),
        );
        if self.made_for.as_ref() != Some(&key) && (!session.is_in_gesture() || self.rows.is_empty()) {
            self.rows = self.rows_of(session, query);
            self.made_for = Some(key);
        }
        ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let first = session.selection().selected.first().copied();
        if std::mem::replace(&mut self.followed, first) != first
            && let Some(row) = self.rows.iter().rposition(|row| first.is_some_and(|line| row.lines.contains(&line)))
        {
            let top = row as f32 * (widgets::ROW_HEIGHT + 1.0) - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset(top.max(0.0));
        }
        area.show_rows(ui, widgets::ROW_HEIGHT, self.rows.len(), |ui, rows| {
            for index in rows {
                let size = vec2(ui.available_width() - 8.0, widgets::ROW_HEIGHT);
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                    self.row(ui, session, commands, index)
                });
            }
        });
    }

    fn is_open(&self, fold: &Fold) -> bool {
        self.toggled.contains(fold) == matches!(fold, Fold::Group(_))
    }

    fn rows_of(&self, session: &Session, query: &str) -> Vec<OutlinerRow> {
        let mut rows: Vec<OutlinerRow> = Vec::new();
        let mut section: Option<String> = None;
        // The rows of the section and the groups that the last statement was in.
        let mut open_rows: Vec<Option<usize>> = Vec::new();
        let prefabs = session.world().prefabs();
        let is_open = |instance| session.selection().open.iter().any(|open| open.line == instance);
        for line in session.world().document().lines() {
            let id = line.id();
            if !prefabs.instances_above(id).all(is_open) || prefabs.is_in_block(id) || session.is_terrain_patch(id) {
                continue;
            }
            let text = line.text();
            if text.trim_start().chars().next().is_none_or(|first| first == '#') {
                if let Some(name) = heading(&text) {
                    section = Some(name.to_owned());
                    open_rows.clear();
                }
                continue;
            }
            // The lines of an open instance follow its own, and groups do not fold them away.
            let nesting = prefabs.instances_above(id).count();
            let path = if nesting > 0 { Vec::new() } else { session.group_path(id) };
            let title = || session.kind(id).map_or("", |kind| catalogue::about(kind).title);
            let section_name = section.as_deref().unwrap_or("");
            if !query.is_empty() && !has_words(&format!("{text} {} {section_name} {}", title(), path.join(" ")), query)
            {
                continue;
            }
            if nesting > 0 {
                rows.push(OutlinerRow { lines: vec![id], fold: None, depth: nesting });
                continue;
            }
            let mut is_shown = true;
            let groups = (1..=path.len()).map(|levels| Some(Fold::Group(path[..levels].to_vec())));
            let folds = [section.clone().map(Fold::Section)].into_iter().chain(groups);
            open_rows.resize(path.len() + 1, None);
            for (level, (fold, open_row)) in folds.zip(&mut open_rows).enumerate() {
                *open_row = open_row.filter(|row| rows[*row].fold == fold);
                let Some(fold) = fold.filter(|_| is_shown) else { continue };
                is_shown = !query.is_empty() || self.is_open(&fold);
                let row = *open_row.get_or_insert_with(|| {
                    rows.push(OutlinerRow { lines: Vec::new(), fold: Some(fold), depth: level.saturating_sub(1) });
                    rows.len() - 1
                });
                rows[row].lines.push(id);
            }
            rows.extend(is_shown.then(|| OutlinerRow { lines: vec![id], fold: None, depth: path.len() }));
        }
        rows
    }

    fn row(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut CommandQueue, index: usize) {
        let row = &self.rows[index];
        let first = row.lines[0];
        let lines = &row.lines;
        ui.spacing_mut().button_padding.x = 3.0;
        let is_locked = session.tag(first).is_locked;
        let is_hidden = session.selection().hidden.contains(&first);
        if switch(ui, is_locked, [Icon::LockOpen, Icon::Lock], "Lock") {
            session.close_to_reach(first);
            session.set_locked(lines, !is_locked);
        }
        if switch(ui, is_hidden, [Icon::Eye, Icon::EyeOff], "Hide") {
            session.set_hidden(lines, !is_hidden);
        }
        let RowLabel { icon, colour, name, detail } = match &row.fold {
            Some(fold) => {
                let is_open = self.is_open(fold);
                if switch(ui, is_open, [Icon::ChevronRight, Icon::ChevronDown], "Show the members") {
                    if !self.toggled.remove(fold) {
                        self.toggled.insert(fold.clone());
                    }
                    self.made_for = None;
                }
                let (icon, name) = match fold {
                    Fold::Section(name) => (Icon::Layers, name),
                    Fold::Group(path) => (Icon::Group, &path[path.len() - 1]),
                };
                RowLabel { icon, colour: theme::ACCENT, name: name.clone(), detail: lines.len().to_string() }
            }
            None => describe(session, first),
        };
        let indent = "    ".repeat(row.depth);
        let name = RichText::new(name).color(if is_hidden { theme::DIM } else { theme::TEXT });
        let label = (
            indent,
            widgets::glyph(icon, 13.0).color(colour),
            name,
            RichText::new(detail).small().weak(),
            Atom::grow(),
        );
        let button = Button::selectable(lines.iter().all(|line| session.is_selected(*line)), label).truncate();
        let response = ui.add_sized([ui.available_width(), widgets::ROW_HEIGHT], button);
        let response = response.on_hover_ui(|ui| _ = ui.monospace(session.text(first)));
        if response.clicked() {
            let keys = ui.input(|input| input.modifiers);
            self.anchor = if keys.shift { self.anchor.min(self.rows.len() - 1) } else { index };
            let span = &self.rows[self.anchor.min(index)..=self.anchor.max(index)];
            let lines: Vec<LineId> =
                span.iter().flat_map(|row| &row.lines).copied().filter(|line| !session.tag(*line).is_locked).collect();
            lines.iter().for_each(|line| session.close_to_reach(*line));
            if keys.command {
                session.toggle(&lines)
            } else {
                session.select(lines)
            }
            self.followed = session.selection().selected.first().copied();
        }
        if response.double_clicked() && session.selection_bounds().is_some() {
            commands.run(EditorAction::Frame);
        }
    }
}

/// Whether it was clicked.
pub fn switch(ui: &mut Ui, is_on: bool, icons: [Icon; 2], hint: &str) -> bool {
    let colour = if is_on { theme::WARNING } else { theme::DIM.gamma_multiply(0.55) };
    let button = Button::new(widgets::glyph(icons[usize::from(is_on)], 12.0).color(colour)).frame_when_inactive(false);
    ui.add(button).on_hover_text(hint).clicked()
}

struct RowLabel {
    icon: Icon,
    colour: Color32,
    name: String,
    detail: String,
}

fn describe(session: &Session, line: LineId) -> RowLabel {
    let text = session.text(line);
    let parsed = parse_line(&text);
    let Some(statement) = parsed.statement else {
        let colour = if parsed.faults.is_empty() { theme::DIM } else { theme::ERROR };
        return RowLabel {
            icon: Icon::Text,
            colour,
            name: text.chars().take(LONGEST_TEXT).collect(),
            detail: String::new(),
        };
    };
    let about = catalogue::about(statement.kind());
    let texture = [ArgId::Tex, ArgId::TexPath]
        .into_iter()
        .find_map(|key| statement.field_of(None, key).map(|_| statement.text(key)));
    let detail = texture.map(stem).unwrap_or_default().to_owned();
    match statement.op {
        Op::Add => {
            RowLabel { icon: about.icon, colour: theme::rgb(about.colour), name: catalogue::label(&statement), detail }
        }
        op => RowLabel {
            icon: about.icon,
            colour: theme::CUTTER,
            name: format!("{} {}", op.keyword(), about.title),
            detail,
        },
    }
}
