//! The few widgets that every panel is made of.

use eframe::egui::{
    Align, Align2, Button, CollapsingHeader, Color32, DragValue, FontId, Id, Key, Label, Layout, Painter, Pos2,
    Response, RichText, ScrollArea, Sense, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
    vec2,
};
use lucide_icons::Icon;

use super::theme;
use crate::edit::{catalogue::stem, rounded, typed_number};

/// Of an icon beside text.
pub const ICON_SIZE: f32 = 13.0;
pub const ROW_HEIGHT: f32 = 20.0;
const LABEL_WIDTH: f32 = 76.0;

pub fn glyph(icon: Icon, size: f32) -> RichText {
    RichText::new(icon.unicode()).font(FontId::new(size, theme::icon_family()))
}

pub fn icon_button(icon: Icon, size: f32) -> Button<'static> {
    Button::new(glyph(icon, size)).frame_when_inactive(false)
}

/// Keeps a menu's labels in one column.
pub fn blank_glyph() -> RichText {
    glyph(Icon::Check, 13.0).color(Color32::TRANSPARENT)
}

/// It takes `1,5` as well as `1.5`, and changes only when typing ends.
pub fn number(value: &mut f64) -> DragValue<'_> {
    let field = DragValue::new(value).custom_parser(typed_number).update_while_editing(false);
    field.custom_formatter(|number, _| rounded::<4>(number).to_string()).clamp_existing_to_range(false)
}

/// A label, and then widgets that share the rest of the row.
pub fn row<T>(ui: &mut Ui, label: &str, widgets: impl FnOnce(&mut Ui) -> T) -> T {
    let both = |ui: &mut Ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(Label::new(RichText::new(label).color(theme::DIM)).truncate());
        });
        ui.spacing_mut().item_spacing.x = 3.0;
        widgets(ui)
    };
    ui.horizontal(both).inner
}

/// Numbers side by side; `None` is one on which the selection disagrees. Returns the one that was changed.
pub fn numbers(ui: &mut Ui, values: &[Option<f64>], speed: f64) -> Option<(usize, f64)> {
    let width = (ui.available_width() - 3.0 * (values.len() - 1) as f32) / values.len() as f32;
    ui.spacing_mut().button_padding.x = 2.0;
    ui.spacing_mut().interact_size.x = width;
    let field = |(index, old): (usize, &Option<f64>)| {
        let mut value = old.unwrap_or(0.0);
        let field = number(&mut value).speed(speed);
        let field = if old.is_some() { field } else { field.custom_formatter(|_, _| "mixed".into()) };
        let response = ui.add_sized([width, ROW_HEIGHT], field);
        let is_typed = old.is_none() && response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        (response.changed() || is_typed).then_some((index, value))
    };
    values.iter().enumerate().map(field).fold(None, Option::or)
}

/// Returns the new text once typing ends. Esc leaves the old. Until typing starts, it shows `short` if there is one.
pub fn text(
    ui: &mut Ui,
    id: Id,
    old: &str,
    short: Option<&str>,
    style: impl FnOnce(TextEdit) -> TextEdit,
) -> Option<String> {
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let mut text = typed.clone().unwrap_or_else(|| short.unwrap_or(old).to_owned());
    let response = ui.add(style(TextEdit::singleline(&mut text).id(id).desired_width(ui.available_width())));
    if typed.is_none() {
        old.clone_into(&mut text);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    (response.lost_focus() && text != old && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// Gives the focus to the [`text`] field that is about to be shown, with its text selected.
pub fn start_typing(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

pub fn search(ui: &mut Ui, query: &mut String, hint: &str) -> Response {
    ui.add(TextEdit::singleline(query).hint_text(hint).desired_width(f32::INFINITY).margin(vec2(6.0, 3.0)))
}

pub fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(theme::ACCENT).extra_letter_spacing(0.8));
}

/// A heading that folds. It stays as the user left it when the selection changes.
pub fn fold<T>(ui: &mut Ui, title: &str, starts_open: bool, body: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    let id = Id::unique(("fold", title, starts_open));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open);
    let shown = CollapsingHeader::new(title).open(Some(is_open)).show_unindented(ui, body);
    if shown.header_response.clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_open));
        ui.ctx().request_repaint();
    }
    shown.body_returned
}

/// Small names for the fields of the next row.
pub fn captions(ui: &mut Ui, names: &[&str]) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
    let left = rect.left() + LABEL_WIDTH + ui.spacing().item_spacing.x;
    let width = (rect.right() - left) / names.len() as f32;
    for (index, name) in names.iter().enumerate() {
        let at = Pos2::new(left + width * (index as f32 + 0.5), rect.center().y + 1.0);
        ui.painter().text(at, Align2::CENTER_CENTER, name, FontId::proportional(10.5), theme::DIM);
    }
}

/// Text to type, with a list of the names that are known.
pub fn name_field(ui: &mut Ui, current: Option<&str>, names: &[String]) -> Option<String> {
    let mut chosen = None;
    if !names.is_empty() {
        ui.menu_button(glyph(Icon::ChevronDown, 12.0), |ui| {
            ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                let clicked = names.iter().filter(|name| ui.button(stem(name)).on_hover_text(*name).clicked());
                chosen = clicked.last().cloned();
            });
        });
    }
    let short = current.filter(|_| !names.is_empty()).and_then(|path| path.rsplit_once('/')).map(|(_, name)| name);
    let hint = if current.is_some() { "" } else { "mixed" };
    text(ui, ui.scope_id().with("name"), current.unwrap_or(""), short, |field| field.hint_text(hint)).or(chosen)
}

/// Text on a dark ground, over a pane.
pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3.0, theme::SHADE);
    painter.galley(rect.min, galley, colour);
}
