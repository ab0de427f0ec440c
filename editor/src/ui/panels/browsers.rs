//! The browsers of things to use: a click chooses one, and a drag drops it on a pane.

use eframe::egui::{
    Atom, Button, Color32, CursorIcon, FontId, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, pos2, vec2,
};
use lucide_icons::Icon;
use ozone_engine::document::Kind;

use super::prefabs;
use crate::{
    EditorCommand, SoundPreview,
    actions::{ACTIONS, EditorAction, has_words},
    commands::prefabs::PrefabAction,
    edit::catalogue::{self, EntityPreset, stem},
    options::BrowserTab,
    session::Session,
    status::StatusLine,
    tools::{ToolMode, Toolbox},
    ui::{commands::CommandQueue, library::AssetLibrary, pane::BrowserItem, theme, widgets},
};

const TILE: f32 = 64.0;
const CAPTION: f32 = 15.0;

pub struct AssetBrowser<'a> {
    pub session: &'a Session,
    pub tools: &'a mut Toolbox,
    pub status: &'a mut StatusLine,
    pub sound: &'a mut SoundPreview,
    pub library: &'a mut AssetLibrary,
    pub commands: &'a mut CommandQueue,
}

pub fn show(ui: &mut Ui, browser: &mut AssetBrowser, browser_tab: BrowserTab, query: &str) {
    let names = browser.library.names.clone();
    let mut tiles = |names: &[String], kind| tiles(ui, browser, names, query, kind);
    match browser_tab {
        BrowserTab::Textures => tiles(&names.textures, None),
        BrowserTab::Models => tiles(&names.models, Some(Kind::StaticMesh)),
        BrowserTab::Pawns => tiles(&names.pawns, Some(Kind::Npc)),
        BrowserTab::Pickups => tiles(&names.items, Some(Kind::Pickup)),
        BrowserTab::Sounds => sounds(ui, browser, &names.sounds, query),
        BrowserTab::Prefabs => {
            let make = EditorAction::Prefab(PrefabAction::Make);
            browser.commands.labelled_button(ui, make, "Make a prefab of the selection");
            self::tiles(ui, browser, &browser.session.prefab_names(), query, Some(Kind::Instance));
        }
        BrowserTab::Entities | BrowserTab::Outliner | BrowserTab::Layers => {
            let kinds = ACTIONS
                .iter()
                .filter_map(|entry| if let EditorAction::Place(kind) = entry.action { Some(kind) } else { None });
            list(ui, browser, kinds.map(|kind| EntityPreset { kind, name: None }).collect(), query);
        }
    }
}

fn is_current_choice(browser: &AssetBrowser, item: &BrowserItem) -> bool {
    match item {
        BrowserItem::Texture(path) => *path == browser.tools.draw_settings.texture,
        BrowserItem::Entity(preset) => matches!(browser.tools.mode(), ToolMode::Place(own) if own == preset),
    }
}

fn offer(response: &Response, browser: &mut AssetBrowser, item: BrowserItem) {
    response.dnd_set_drag_payload(item.clone());
    let only_takes = response.ctx.input(|input| input.modifiers.command);
    match item {
        _ if !response.clicked() => {}
        BrowserItem::Texture(path) if only_takes => browser.tools.draw_settings.texture = path,
        BrowserItem::Texture(path) => browser.commands.push(EditorCommand::UseTexture(path)),
        BrowserItem::Entity(EntityPreset { kind, name: None }) => browser.commands.run(EditorAction::Place(kind)),
        BrowserItem::Entity(preset) => browser.commands.push(EditorCommand::SetMode(ToolMode::Place(preset))),
    }
}

fn preset_row(ui: &mut Ui, browser: &mut AssetBrowser, preset: EntityPreset) {
    let about = catalogue::about(preset.kind);
    let title = preset.title().to_owned();
    let item = BrowserItem::Entity(preset);
    let label = (widgets::glyph(about.icon, 15.0).color(theme::rgb(about.colour)), title, Atom::grow());
    let button =
        Button::selectable(is_current_choice(browser, &item), label).min_size(vec2(ui.available_width(), 22.0));
    offer(&ui.add(button.sense(Sense::click_and_drag())).on_hover_text(about.hint), browser, item);
}

fn list(ui: &mut Ui, browser: &mut AssetBrowser, presets: Vec<EntityPreset>, query: &str) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let is_found =
            |preset: &EntityPreset| has_words(&format!("{} {}", preset.title(), preset.kind.schema().keyword), query);
        for preset in presets.into_iter().filter(is_found) {
            preset_row(ui, browser, preset);
        }
    });
}

fn sounds(ui: &mut Ui, browser: &mut AssetBrowser, files: &[String], query: &str) {
    widgets::heading(ui, "Emitters");
    for kind in ["sound", "music"] {
        preset_row(ui, browser, EntityPreset::named(Kind::AudioEmitter, kind));
    }
    widgets::heading(ui, "Zones");
    for kind in ["sound", "reverb"] {
        preset_row(ui, browser, EntityPreset::named(Kind::Zone, kind));
    }
    widgets::heading(ui, "Files");
    if files.is_empty() {
        ui.weak("The data root has no sound files.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        files.iter().filter(|file| has_words(file, query)).for_each(|file| sound_row(ui, browser, file));
    });
}

fn sound_row(ui: &mut Ui, browser: &mut AssetBrowser, file: &str) {
    let is_playing = browser.sound.playing() == Some(file);
    let icon = widgets::glyph(if is_playing { Icon::Square } else { Icon::Play }, widgets::ICON_SIZE);
    let button =
        Button::selectable(is_playing, (icon, stem(file), Atom::grow())).min_size(vec2(ui.available_width(), 22.0));
    let response = ui.add(button).on_hover_ui(|ui| {
        ui.label(file);
        ui.weak("Click plays or stops it. Right-click copies its path");
    });
    if response.clicked() {
        browser.status.clear();
        browser.status.report(browser.sound.toggle(file, browser.session.world().assets()));
    } else if response.secondary_clicked() {
        ui.ctx().copy_text(file.to_owned());
        browser.status.say(format!("Copied {file}"));
    }
}

/// Of pieces of that kind, or of textures.
pub fn tiles(ui: &mut Ui, browser: &mut AssetBrowser, paths: &[String], query: &str, kind: Option<Kind>) {
    let item = |name: &str| {
        kind.map_or(BrowserItem::Texture(name.to_owned()), |kind| BrowserItem::Entity(EntityPreset::named(kind, name)))
    };
    let found: Vec<&String> = paths.iter().filter(|path| has_words(path, query)).collect();
    if found.is_empty() {
        ui.weak(if paths.is_empty() { "There are none." } else { "Nothing has that name." });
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
                ui.horizontal(|ui| row.iter().for_each(|path| tile(ui, browser, path, side, item(path))));
            }
        },
    );
}

fn tile(ui: &mut Ui, browser: &mut AssetBrowser, path: &str, side: f32, item: BrowserItem) {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::click_and_drag());
    let picture = Rect::from_min_size(rect.min, vec2(side, side));
    let is_model = matches!(item, BrowserItem::Entity(_));
    let is_prefab = matches!(item, BrowserItem::Entity(EntityPreset { kind: Kind::Instance, .. }));
    thumbnail(ui, browser.session, browser.library, Some(&item), picture);
    let is_current = is_current_choice(browser, &item);
    let colour = if is_current { theme::ACCENT } else { theme::TEXT };
    if is_current || response.hovered() {
        ui.painter().rect_stroke(picture, 0.0, Stroke::new(2.0, colour), StrokeKind::Inside);
    }
    // Long names mostly differ at their ends, so it is the start that is cut off.
    let caption = ui.painter().layout_no_wrap(stem(path).to_owned(), FontId::proportional(11.0), colour);
    let overflow = (caption.size().x - side).max(0.0);
    ui.painter_at(rect).galley(rect.left_bottom() - vec2(overflow, caption.size().y), caption, colour);
    let hint = if is_model {
        "Click and then place it, or drag it to a pane"
    } else if browser.tools.mode().uses_current_texture() {
        "Click takes it up for this tool. Or drag it onto a face"
    } else {
        "Click applies it to the selection; Ctrl+click only takes it up. Or drag it onto a face"
    };
    let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
        ui.label(path);
        if let Some(prefab) = browser.session.prefab(path).filter(|_| is_prefab) {
            ui.weak(prefabs::summary(browser.session, &prefab));
        }
        ui.weak(hint);
    });
    if is_prefab {
        response.context_menu(|ui| prefabs::tile_menu(ui, browser.session, browser.commands, path));
    }
    if !is_model {
        response.context_menu(|ui| {
            let current = browser.tools.draw_settings.texture.clone();
            if ui.button(format!("Replace it everywhere with {}", stem(&current))).clicked() {
                browser.commands.push(EditorCommand::ReplaceTexture { old: path.to_owned(), new: current });
            }
        });
    }
    offer(&response, browser, item);
}

pub fn thumbnail(ui: &Ui, session: &Session, library: &mut AssetLibrary, item: Option<&BrowserItem>, rect: Rect) {
    ui.painter().rect_filled(rect, 0.0, theme::WELL);
    if let Some(texture) = item.and_then(|item| library.thumbnail(ui.ctx(), session, item)) {
        // An image that is not square leaves part of its tile empty.
        let size = texture.size * (rect.size() / texture.size).min_elem();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(texture.id, Rect::from_center_size(rect.center(), size), whole, Color32::WHITE);
    }
}
