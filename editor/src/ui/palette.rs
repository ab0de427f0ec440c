//! The command palette, which also finds textures and things to place. A query of `:42` goes to line 42.

use eframe::egui::{Align2, Button, Context, Id, Key, Modal, Modifiers, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use ozone_engine::document::Kind;

use super::{commands::CommandQueue, library::AssetNames, theme, widgets};
use crate::{
    EditorCommand,
    actions::{self, ActionEntry, has_words},
    edit::{
        catalogue::{self, EntityPreset},
        texture_swap::is_companion,
    },
    session::Session,
    tools::ToolMode,
};

const MOST_ASSETS: usize = 40;

#[derive(Default)]
pub struct Palette {
    query: Option<String>,
    chosen: usize,
    is_new: bool,
}

impl Palette {
    pub fn is_open(&self) -> bool {
        self.query.is_some()
    }

    pub fn open(&mut self, text: &str) {
        *self = Self { query: Some(text.to_owned()), chosen: 0, is_new: true };
    }

    pub fn show(&mut self, ctx: &Context, session: &Session, names: &AssetNames, commands: &mut CommandQueue) {
        let Some(mut query) = self.query.take() else { return };
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
        let modal = Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(460.0);
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
            let is_entered = pressed(Key::Enter);
            let field = widgets::search(ui, &mut query, "A command, a texture, a thing to place, or :42 for line 42");
            field.request_focus();
            self.chosen = if field.changed() { 0 } else { self.chosen.saturating_add_signed(step) };
            match query.strip_prefix(':') {
                _ if std::mem::take(&mut self.is_new) => false,
                Some(number) => go_to_line(ui, session, commands, number, is_entered),
                None => {
                    let rows = search(&query, session, names, commands);
                    self.list(ui, rows, step != 0, is_entered).map(|row| commands.push(row.command)).is_some()
                }
            }
        });
        self.query = (!modal.inner && !modal.should_close()).then_some(query);
        if !self.is_open() {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
    }

    /// Returns the row that was chosen.
    fn list(&mut self, ui: &mut Ui, mut rows: Vec<Row>, has_moved: bool, is_entered: bool) -> Option<Row> {
        self.chosen = self.chosen.min(rows.len().saturating_sub(1));
        let mut picked = (is_entered && !rows.is_empty()).then_some(self.chosen);
        if rows.is_empty() {
            ui.weak("Nothing has those words");
        }
        ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).show(ui, |ui| {
            for (index, row) in rows.iter().enumerate() {
                let icon = row.icon.map_or_else(widgets::blank_glyph, |icon| widgets::glyph(icon, 13.0));
                let category = RichText::new(row.category.replace('/', " › ")).small().color(theme::DIM);
                let button = Button::selectable(index == self.chosen, (icon, &row.label, category))
                    .shortcut_text(&row.keys)
                    .min_size(vec2(ui.available_width(), 22.0));
                let response = ui.add_enabled(row.is_enabled, button);
                if has_moved && index == self.chosen {
                    response.scroll_to_me(None);
                }
                picked = picked.or(response.clicked().then_some(index));
            }
        });
        picked.map(|index| rows.swap_remove(index))
    }
}

struct Row {
    icon: Option<Icon>,
    label: String,
    category: String,
    keys: String,
    is_enabled: bool,
    command: EditorCommand,
}

/// Commands whose label matches come first, then assets, and then commands whose menu or hint matches.
fn search(query: &str, session: &Session, names: &AssetNames, commands: &CommandQueue) -> Vec<Row> {
    let row = |entry: &ActionEntry| Row {
        icon: entry.icon,
        label: entry.label.clone(),
        category: entry.menu.to_owned(),
        keys: commands.key_caption(entry.action),
        is_enabled: commands.state(entry.action).is_enabled,
        command: EditorCommand::Run(entry.action),
    };
    let (mut rows, others): (Vec<Row>, Vec<Row>) =
        actions::search(query).into_iter().map(row).partition(|row| has_words(&row.label, query));
    if let Some(last_word) = query.split_whitespace().next_back() {
        let mut assets = asset_rows(session, names);
        assets.retain(|row| has_words(&format!("{} {}", row.category, row.label), query));
        assets.sort_by_key(|row| !row.label.eq_ignore_ascii_case(last_word));
        rows.extend(assets.into_iter().take(MOST_ASSETS));
    }
    rows.extend(others);
    rows.sort_by_key(|row| !row.is_enabled);
    rows
}

/// Each does what a click in its browser does.
fn asset_rows(session: &Session, names: &AssetNames) -> Vec<Row> {
    let row = |icon, name: &str, category, command| Row {
        icon: Some(icon),
        label: catalogue::stem(name).to_owned(),
        category,
        keys: String::new(),
        is_enabled: true,
        command,
    };
    let mut rows = Vec::new();
    for (kind, category, names) in [
        (Kind::Instance, "Prefab", &session.prefab_names()),
        (Kind::Npc, "Enemy", &names.pawns),
        (Kind::Pickup, "Pickup", &names.items),
        (Kind::StaticMesh, "Model", &names.models),
    ] {
        for name in names {
            let command = EditorCommand::SetMode(ToolMode::Place(EntityPreset::named(kind, name)));
            rows.push(row(catalogue::about(kind).icon, name, category.to_owned(), command));
        }
    }
    for path in names.textures.iter().filter(|path| !is_companion(path)) {
        let collection = path.rsplit('/').nth(1).unwrap_or_default();
        rows.push(row(Icon::Image, path, format!("Texture/{collection}"), EditorCommand::UseTexture(path.clone())));
    }
    rows
}

/// Whether it went there.
fn go_to_line(ui: &mut Ui, session: &Session, commands: &mut CommandQueue, number: &str, is_entered: bool) -> bool {
    let document = session.world().document();
    let Some(line) =
        number.trim().parse::<usize>().ok().and_then(|number| document.line(document.line_numbered(number)?))
    else {
        ui.weak(format!("A line from 1 to {}", document.written_lines().count()));
        return false;
    };
    ui.monospace(line.text());
    if is_entered {
        commands.push(EditorCommand::Reveal(line.id()));
    }
    is_entered
}
