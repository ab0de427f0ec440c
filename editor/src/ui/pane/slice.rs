//! The height slice in a 2D pane: its controls in the header, and its edges as seen from the side.

use eframe::egui::{Color32, Painter, Rect, Stroke, Ui};
use glam::DVec3;
use lucide_icons::Icon;

use crate::{
    EditorCommand,
    actions::EditorAction,
    edit::Z_AXIS,
    ui::{commands::CommandQueue, theme, widgets},
    view::{HeightSlice, Viewport},
};

/// The two heights need this much of a header.
const FIELDS_WIDTH: f32 = 150.0;

pub fn controls(ui: &mut Ui, slice: Option<HeightSlice>, commands: &mut CommandQueue) {
    commands.button(ui, EditorAction::Slice, widgets::icon_button(Icon::Slice, 12.0));
    if let Some(slice) = slice.filter(|_| ui.available_width() > FIELDS_WIDTH) {
        fields(ui, slice, commands);
    }
}

pub fn fields(ui: &mut Ui, slice: HeightSlice, commands: &mut CommandQueue) {
    let HeightSlice { mut low, mut high } = slice;
    ui.add(widgets::number(&mut low).speed(0.25).max_decimals(1))
        .on_hover_text("The bottom of the slice. Its top follows");
    ui.weak("to");
    ui.add(widgets::number(&mut high).speed(0.25).max_decimals(1)).on_hover_text("The top of the slice");
    if (HeightSlice { low, high }) != slice {
        commands.push(EditorCommand::SetSlice(Some(HeightSlice::new(low, high + low - slice.low))));
    }
}

pub fn paint(painter: &Painter, viewport: &Viewport) {
    let Some(slice) = viewport.slice.filter(|_| viewport.flat_axis() != Some(Z_AXIS)) else { return };
    let pane = painter.clip_rect();
    let row = |height: f64| {
        let at = viewport.project(DVec3 { z: height, ..viewport.camera.eye }).unwrap_or_default();
        pane.top() + at.y as f32
    };
    let [top, bottom] = [row(slice.high), row(slice.low)];
    for rows in [pane.top()..=top, bottom..=pane.bottom()] {
        painter.rect_filled(
            Rect::from_x_y_ranges(pane.x_range(), rows).intersect(pane),
            0.0,
            Color32::from_black_alpha(70),
        );
    }
    for edge in [top, bottom] {
        painter.hline(pane.x_range(), edge, Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.7)));
    }
}
