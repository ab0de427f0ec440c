//! What is selected, as fields.

use anyhow::Result;
use eframe::egui::{Label, RichText, TextStyle, Ui};
use glam::DVec3;
use ozone_engine::{
    document::{Edit, Kind, LineId, Op},
    geometry::Aabb,
};

use super::{fields, surface};
use crate::{
    Editor,
    actions::Action,
    edit::{POSITION, catalogue, tidy, transform::Transform},
    session::Order,
    ui::{library::Library, theme, widgets},
};

pub fn show(ui: &mut Ui, editor: &mut Editor, library: &mut Library) -> Result<()> {
    let lines = editor.session.selected();
    let scope = |ui: &mut Ui| match (lines.len(), editor.session.marks().faces.len()) {
        (0, 0) => {
            first_steps(ui, editor);
            Ok(())
        }
        (0, faces) => {
            ui.heading(if faces == 1 { "Face".to_owned() } else { format!("{faces} faces") });
            surface::show(ui, editor, library)
        }
        _ => statements(ui, editor, library, &lines),
    };
    // Text that was typed for one selection must not land on the next.
    ui.push_id((lines.first().copied(), lines.len()), scope).inner
}

fn first_steps(ui: &mut Ui, editor: &Editor) {
    let key = |action| editor.keymap.caption(action);
    let flying: String = [0, 2, 1, 3].map(|way| key(Action::Fly(way))).concat();
    ui.weak("Nothing is selected.");
    widgets::heading(ui, "First steps");
    for (input, result) in [
        ("Right-drag".to_owned(), "Look around"),
        (flying, "Fly"),
        (format!("{} and {}", key(Action::Fly(4)), key(Action::Fly(5))), "Rise and sink"),
        ("Drag".into(), "Draw a brush on any surface"),
        ("Click".into(), "Select"),
        ("Shift+drag".into(), "Pull a selected brush's face"),
        (key(Action::CycleOp), "Make a brush a cutter"),
        ("Right-click".into(), "Place a light or an enemy"),
        (key(Action::Layout(crate::view::Layout::Four)), "Four panes"),
        (key(Action::Play), "Play from here"),
        (key(Action::Keys), "All keys and gestures"),
    ] {
        widgets::row(ui, &input, |ui| ui.add(Label::new(result).truncate()));
    }
}

fn statements(ui: &mut Ui, editor: &mut Editor, library: &mut Library, lines: &[LineId]) -> Result<()> {
    let sample = &lines[..lines.len().min(fields::SAMPLE)];
    let kinds: Vec<Option<Kind>> = sample.iter().map(|line| editor.session.kind(*line)).collect();
    let about = kinds[0].filter(|_| kinds.iter().all(|kind| *kind == kinds[0])).map(catalogue::about);
    ui.horizontal(|ui| {
        about.iter().for_each(|about| _ = ui.label(widgets::glyph(about.icon, 17.0).color(theme::rgb(about.colour))));
        match (lines, about.map(|about| about.title)) {
            ([line], title) => {
                ui.heading(title.unwrap_or("Text"));
                ui.weak(format!("line {}", editor.session.world().document().position(*line).unwrap_or(0) + 1));
            }
            (_, title) => _ = ui.heading(format!("{} × {}", lines.len(), title.unwrap_or("various"))),
        }
    });
    group(ui, editor, sample);
    let has_brush = editor.session.selected_brushes().next().is_some();
    if has_brush {
        operation(ui, editor);
    }
    let is_boxed = lines.len() > 1 || kinds[0] == Some(Kind::Hull);
    if let Some(bounds) = editor.session.selection_bounds().filter(|_| is_boxed) {
        extent(ui, editor, bounds)?;
    }
    let is_covered =
        |name: &str| is_boxed && (POSITION.contains(&name) || has_brush && ["w", "h", "d"].contains(&name));
    fields::show(ui, editor, library, lines, |arg| !is_covered(arg.name) && arg.name != "slot")?;
    if has_brush {
        widgets::heading(ui, "Surface");
        surface::show(ui, editor, library)?;
    }
    if let [line] = lines {
        source(ui, editor, *line);
    }
    Ok(())
}

fn group(ui: &mut Ui, editor: &mut Editor, lines: &[LineId]) {
    let name = editor.session.tag(lines[0]).group;
    if let Some(name) = name.as_ref().filter(|_| lines.iter().all(|line| editor.session.tag(*line).group == name))
        && let Some(name) =
            widgets::row(ui, "Group", |ui| widgets::text(ui, ui.scope_id().with("group"), name, None, |field| field))
    {
        editor.session.set_group(&editor.session.with_groups(lines), Some(&name));
    }
}

fn operation(ui: &mut Ui, editor: &mut Editor) {
    widgets::row(ui, "Operation", |ui| {
        let current = editor.session.selected_brushes().next().map(|brush| brush.op());
        for (op, label) in [(Op::Add, "Add"), (Op::Sub, "Sub"), (Op::Intersect, "Intersect")] {
            if ui.selectable_label(current == Some(op), label).on_hover_text(Action::SetOp(op).entry().hint).clicked() {
                let result = editor.set_selection_op(op);
                editor.status.report(result);
            }
        }
    });
    let orders = [Order::First, Order::Earlier, Order::Later, Order::Last].map(Action::Reorder);
    widgets::row(ui, "Order", |ui| widgets::icon_actions(ui, editor, orders));
}

/// The box around the whole selection.
fn extent(ui: &mut Ui, editor: &mut Editor, bounds: Aabb) -> Result<()> {
    let mut row = |label, vector: DVec3| {
        widgets::row(ui, label, |ui| widgets::numbers(ui, &vector.to_array().map(|number| Some(tidy(number))), 0.1))
    };
    let (centre, size) = (bounds.centre(), bounds.size());
    let moved = row("Centre", centre).map(|(axis, to)| Transform::Move(DVec3::AXES[axis] * (to - centre[axis])));
    let sized = row("Size", size).filter(|(axis, to)| *to > 0.0 && size[*axis] > 0.0).map(|(axis, to)| {
        Transform::Scale { pivot: bounds.min, factors: DVec3::ONE + DVec3::AXES[axis] * (to / size[axis] - 1.0) }
    });
    moved.or(sized).map_or(Ok(()), |transform| {
        editor.session.begin(transform.name());
        editor.transform(transform, false)
    })
}

/// The line itself, for what no field shows and for mending one that cannot be read.
fn source(ui: &mut Ui, editor: &mut Editor, line: LineId) {
    widgets::heading(ui, "Text");
    let old = editor.session.text(line).into_owned();
    if let Some(text) =
        widgets::text(ui, ui.scope_id().with("source"), &old, None, |field| field.font(TextStyle::Monospace))
    {
        let mut edit = Edit::default();
        edit.replace(line, &text);
        editor.session.apply("Edit text", edit);
    }
    for fault in editor.session.world().faults(line) {
        ui.label(RichText::new(&fault.message).small().color(theme::of_severity(fault.severity)));
    }
}
