//! The browsers of things to use: a click chooses one, and a drag drops it on a pane.

use eframe::egui::{
    Align2, Atom, Button, Color32, CursorIcon, FontId, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, pos2,
    vec2,
};
use ozone_engine::document::Kind;

use crate::{
    EditorCommand,
    actions::{ACTIONS, Action, has_words},
    edit::catalogue::{self, Piece, stem},
    options::Shelf,
    session::Session,
    status::StatusLine,
    tools::{ToolMode, Toolbox},
    ui::{commands::CommandQueue, library::Library, pane::Cargo, theme, widgets},
};

const TILE: f32 = 64.0;
const CAPTION: f32 = 15.0;

pub struct AssetBrowser<'a> {
    pub session: &'a Session,
    pub tools: &'a mut Toolbox,
    pub status: &'a mut StatusLine,
    pub library: &'a mut Library,
    pub commands: &'a mut CommandQueue,
}

pub fn show(ui: &mut Ui, browser: &mut AssetBrowser, shelf: Shelf, query: &str) {
    let names = browser.library.names.clone();
    let mut tiles = |names: &[String], kind| tiles(ui, browser, names, query, kind);
    match shelf {
        Shelf::Textures => tiles(&names.textures, None),
        Shelf::Models => tiles(&names.models, Some(Kind::StaticMesh)),
        Shelf::Pawns => tiles(&names.pawns, Some(Kind::Npc)),
        Shelf::Pickups => tiles(&names.items, Some(Kind::Pickup)),
        Shelf::Sounds => sounds(ui, browser, &names.sounds, query),
        Shelf::Entities | Shelf::Outliner => {
            let kinds = ACTIONS
                .iter()
                .filter_map(|entry| if let Action::Place(kind) = entry.action { Some(kind) } else { None });
            list(ui, browser, kinds.map(|kind| Piece { kind, name: None }).collect(), query);
        }
    }
}

fn is_current_choice(browser: &AssetBrowser, cargo: &Cargo) -> bool {
    match cargo {
        Cargo::Texture(path) => *path == browser.tools.pen.texture,
        Cargo::Piece(piece) => matches!(browser.tools.mode(), ToolMode::Place(own) if own == piece),
    }
}

fn offer(response: &Response, browser: &mut AssetBrowser, cargo: Cargo) {
    response.dnd_set_drag_payload(cargo.clone());
    let only_takes = response.ctx.input(|input| input.modifiers.command);
    match cargo {
        _ if !response.clicked() => {}
        Cargo::Texture(path) if only_takes => browser.tools.pen.texture = path,
        Cargo::Texture(path) => browser.commands.push(EditorCommand::UseTexture(path)),
        Cargo::Piece(Piece { kind, name: None }) => browser.commands.run(Action::Place(kind)),
        Cargo::Piece(piece) => browser.commands.push(EditorCommand::SetMode(ToolMode::Place(piece))),
    }
}

fn piece_row(ui: &mut Ui, browser: &mut AssetBrowser, piece: Piece) {
    let (about, title) = (catalogue::about(piece.kind), piece.title().to_owned());
    let cargo = Cargo::Piece(piece);
    let label = (widgets::glyph(about.icon, 15.0).color(theme::rgb(about.colour)), title, Atom::grow());
    let button =
        Button::selectable(is_current_choice(browser, &cargo), label).min_size(vec2(ui.available_width(), 22.0));
    offer(&ui.add(button.sense(Sense::click_and_drag())).on_hover_text(about.hint), browser, cargo);
}

fn list(ui: &mut Ui, browser: &mut AssetBrowser, pieces: Vec<Piece>, query: &str) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let is_found = |piece: &Piece| has_words(&format!("{} {}", piece.title(), piece.kind.schema().keyword), query);
        pieces.into_iter().filter(is_found).for_each(|piece| piece_row(ui, browser, piece));
    });
}

/// A world names no sound file itself: its scripts do.
fn sounds(ui: &mut Ui, browser: &mut AssetBrowser, files: &[String], query: &str) {
    widgets::heading(ui, "Emitters");
    ["sound", "music"].into_iter().for_each(|kind| piece_row(ui, browser, Piece::named(Kind::AudioEmitter, kind)));
    widgets::heading(ui, "Zones");
    ["sound", "reverb"].into_iter().for_each(|kind| piece_row(ui, browser, Piece::named(Kind::Zone, kind)));
    widgets::heading(ui, "Files");
    ui.weak(if files.is_empty() {
        "The data root has no sound files."
    } else {
        "A click copies the path, for a script."
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for file in files.iter().filter(|file| has_words(file, query)) {
            if ui.selectable_label(false, stem(file)).on_hover_text(file).clicked() {
                ui.ctx().copy_text(file.clone());
                browser.status.say(format!("Copied {file}"));
            }
        }
    });
}

/// Of pieces of that kind, or of textures.
fn tiles(ui: &mut Ui, browser: &mut AssetBrowser, paths: &[String], query: &str, kind: Option<Kind>) {
    let cargo =
        |name: &str| kind.map_or(Cargo::Texture(name.to_owned()), |kind| Cargo::Piece(Piece::named(kind, name)));
    let found: Vec<&String> = paths.iter().filter(|path| has_words(path, query)).collect();
    if found.is_empty() {
        ui.weak("Nothing has that name.");
    }
    let gap = ui.spacing().item_spacing.x;
    let columns = ((ui.available_width() + gap) / (TILE + gap)).max(1.0) as usize;
    let side = ((ui.available_width() + gap) / columns as f32 - gap).floor();
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        side + CAPTION,
        found.len().div_ceil(columns),
        |ui, rows| {
            for row in found.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| row.iter().for_each(|path| tile(ui, browser, path, side, cargo(path))));
            }
        },
    );
}

fn tile(ui: &mut Ui, browser: &mut AssetBrowser, path: &str, side: f32, cargo: Cargo) {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::click_and_drag());
    let (picture, is_model) = (Rect::from_min_size(rect.min, vec2(side, side)), matches!(cargo, Cargo::Piece(_)));
    thumbnail(ui, browser.session, browser.library, Some(&cargo), picture);
    let is_current = is_current_choice(browser, &cargo);
    let colour = if is_current { theme::ACCENT } else { theme::TEXT };
    if is_current || response.hovered() {
        ui.painter().rect_stroke(picture, 0.0, Stroke::new(2.0, colour), StrokeKind::Inside);
    }
    ui.painter_at(rect).text(rect.left_bottom(), Align2::LEFT_BOTTOM, stem(path), FontId::proportional(11.0), colour);
    let hint = if is_model {
        "Click and then place it, or drag it to a pane"
    } else {
        "Click applies it to the selection; Ctrl+click only takes it up. Or drag it onto a face"
    };
    let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
        ui.label(path);
        ui.weak(hint);
    });
    if !is_model {
        response.context_menu(|ui| {
            let current = browser.tools.pen.texture.clone();
            if ui.button(format!("Replace it everywhere with {}", stem(&current))).clicked() {
                browser.commands.push(EditorCommand::ReplaceTexture { old: path.to_owned(), new: current });
            }
        });
    }
    offer(&response, browser, cargo);
}

pub fn thumbnail(ui: &Ui, session: &Session, library: &mut Library, cargo: Option<&Cargo>, rect: Rect) {
    ui.painter().rect_filled(rect, 0.0, theme::WELL);
    if let Some(texture) = cargo.and_then(|cargo| library.thumbnail(ui.ctx(), session, cargo)) {
        // An image that is not square leaves part of its tile empty.
        let size = texture.size * (rect.size() / texture.size).min_elem();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(texture.id, Rect::from_center_size(rect.center(), size), whole, Color32::WHITE);
    }
}
