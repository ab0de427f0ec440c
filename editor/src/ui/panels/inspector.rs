//! What is selected, as fields.

use anyhow::Result;
use eframe::egui::{Label, RichText, TextStyle, Ui};
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Edit, Kind, LineId, Op},
    geometry::Aabb,
};

use super::{corners, fields, prefabs, surface};
use crate::{
    EditorCommand,
    actions::EditorAction,
    edit::{POSITION, catalogue, tidy, transform::Transform},
    session::{CsgMove, Session},
    status::counted,
    ui::{commands::CommandQueue, library::AssetLibrary, theme, widgets},
    view::ScreenDirection,
};

pub fn show(ui: &mut Ui, session: &mut Session, library: &mut AssetLibrary, commands: &mut CommandQueue) -> Result<()> {
    let lines = session.selected();
    // A whole mover shows as its own line, which has all of its keys.
    let root = lines.first().map(|line| session.main_line(*line)).filter(|root| {
        lines.len() > 1 && session.is_selected(*root) && lines.iter().all(|line| session.main_line(*line) == *root)
    });
    let scope = |ui: &mut Ui| match (lines.len(), session.selection().faces.len()) {
        (0, 0) => {
            first_steps(ui, commands);
            Ok(())
        }
        (0, faces) => {
            ui.heading(if faces == 1 { "Face".to_owned() } else { format!("{faces} faces") });
            surface::show(ui, session, library, commands)
        }
        _ if let Some(root) = root => whole_mover(ui, session, library, commands, root),
        _ => statements(ui, session, library, commands, &lines),
    };
    // Text that was typed for one selection must not land on the next.
    ui.push_id((lines.first().copied(), lines.len()), scope).inner
}

fn first_steps(ui: &mut Ui, commands: &CommandQueue) {
    let key = |action| commands.key_caption(action);
    use ScreenDirection::{Back, Down, Forward, Left, Right, Up};
    let flying: String = [Forward, Left, Back, Right].map(|way| key(EditorAction::Fly(way))).concat();
    ui.weak("Nothing is selected.");
    widgets::heading(ui, "First steps");
    for (input, result) in [
        ("Right-drag".to_owned(), "Look around"),
        (flying, "Fly"),
        (format!("{} and {}", key(EditorAction::Fly(Up)), key(EditorAction::Fly(Down))), "Rise and sink"),
        ("Drag".into(), "Draw a brush on any surface"),
        ("Click".into(), "Select"),
        ("Shift+drag".into(), "Pull a selected brush's face"),
        (key(EditorAction::CycleOp), "Make a brush a cutter"),
        ("Right-click".into(), "Place a light or an enemy"),
        (key(EditorAction::ConnectTool), "Wire a button to a door"),
        (key(EditorAction::Layout(crate::view::PaneLayout::Four)), "Four panes"),
        (key(EditorAction::Play), "Play from here"),
        (key(EditorAction::Keys), "All keys and gestures"),
    ] {
        widgets::row(ui, &input, |ui| ui.add(Label::new(result).truncate()));
    }
}

fn statements(
    ui: &mut Ui,
    session: &mut Session,
    library: &mut AssetLibrary,
    commands: &mut CommandQueue,
    lines: &[LineId],
) -> Result<()> {
    let sample = &lines[..lines.len().min(fields::SAMPLE)];
    let kinds: Vec<Option<Kind>> = sample.iter().map(|line| session.kind(*line)).collect();
    let about = kinds[0].filter(|_| kinds.iter().all(|kind| *kind == kinds[0])).map(catalogue::about);
    ui.horizontal(|ui| {
        if let Some(about) = &about {
            ui.label(widgets::glyph(about.icon, 17.0).color(theme::rgb(about.colour)));
        }
        match (lines, about.map(|about| about.title)) {
            ([line], title) => {
                ui.heading(title.unwrap_or("Text"));
                let written = session.written(*line).unwrap_or(*line);
                ui.weak(format!("line {}", session.world().document().line_number(written)));
            }
            (_, title) => _ = ui.heading(format!("{} × {}", lines.len(), title.unwrap_or("various"))),
        }
    });
    group(ui, session, sample);
    let is_instances = sample.iter().all(|line| session.world().prefabs().is_instance(*line));
    if is_instances {
        prefabs::inspector(ui, session, commands, lines)?;
        order(ui, commands);
    }
    let has_brush = session.has_selected_brush();
    if has_brush {
        operation(ui, session, commands);
    }
    let is_boxed = lines.len() > 1 || kinds[0] == Some(Kind::Hull);
    if let Some(bounds) = session.selection_bounds().filter(|_| is_boxed) {
        extent(ui, session, commands, bounds);
    }
    let is_covered = |name: ArgId| {
        is_instances && name == ArgId::Prefab
            || is_boxed && (POSITION.contains(&name) || has_brush && [ArgId::W, ArgId::H, ArgId::D].contains(&name))
    };
    fields::show(ui, session, library, commands, lines, |arg| !is_covered(arg.id) && arg.id != ArgId::Slot)?;
    if let ([line], Some(Kind::Hull)) = (lines, kinds[0]) {
        corners::show(ui, session, *line)?;
    }
    if has_brush {
        widgets::heading(ui, "Surface");
        surface::show(ui, session, library, commands)?;
    }
    if let [line] = lines {
        source(ui, session, *line);
    }
    Ok(())
}

fn whole_mover(
    ui: &mut Ui,
    session: &mut Session,
    library: &mut AssetLibrary,
    commands: &mut CommandQueue,
    root: LineId,
) -> Result<()> {
    let about = catalogue::about(Kind::Mover);
    ui.horizontal(|ui| {
        ui.label(widgets::glyph(about.icon, 17.0).color(theme::rgb(about.colour)));
        ui.heading(about.title);
        let parts = session.selection().selected.len() - 1;
        ui.weak(format!("and {}", counted(parts, "part"))).on_hover_text("A double click takes one");
    });
    if let Some(bounds) = session.selection_bounds() {
        extent(ui, session, commands, bounds);
    }
    fields::show(ui, session, library, commands, &[root], |arg| !POSITION.contains(&arg.id))?;
    if session.has_selected_brush() {
        widgets::heading(ui, "Surface");
        surface::show(ui, session, library, commands)?;
    }
    source(ui, session, root);
    Ok(())
}

fn group(ui: &mut Ui, session: &mut Session, lines: &[LineId]) {
    let mut group = session.common_group(lines.iter().copied());
    // Of the groups that are selected whole, the outermost.
    if group.len() > 1 {
        group.truncate(session.entered_group().len() + 1);
    }
    let Some(name) = group.last() else { return };
    let id = ui.scope_id().with("group");
    if let Some(name) = widgets::row(ui, "Group", |ui| widgets::text(ui, id, name, None, |field| field)) {
        session.rename_group(&group, &name);
    }
}

fn operation(ui: &mut Ui, session: &Session, commands: &mut CommandQueue) {
    widgets::row(ui, "Operation", |ui| {
        let current = session.selected_op();
        for (op, label) in [(Op::Add, "Add"), (Op::Sub, "Sub"), (Op::Intersect, "Intersect")] {
            if ui
                .selectable_label(current == Some(op), label)
                .on_hover_text(EditorAction::SetOp(op).entry().hint)
                .clicked()
            {
                commands.push(EditorCommand::SetSelectionOp(op));
            }
        }
    });
    order(ui, commands);
}

fn order(ui: &mut Ui, commands: &mut CommandQueue) {
    let orders = [CsgMove::First, CsgMove::Earlier, CsgMove::Later, CsgMove::Last].map(EditorAction::Reorder);
    widgets::row(ui, "Order", |ui| commands.icon_buttons(ui, orders));
}

/// The box around the whole selection.
fn extent(ui: &mut Ui, session: &mut Session, commands: &mut CommandQueue, bounds: Aabb) {
    let mut row = |label, vector: DVec3| {
        widgets::row(ui, label, |ui| widgets::numbers(ui, &vector.to_array().map(|number| Some(tidy(number))), 0.1))
    };
    let centre = bounds.centre();
    let size = bounds.size();
    let moved = row("Centre", centre).map(|(axis, to)| Transform::Move(DVec3::AXES[axis] * (to - centre[axis])));
    let sized = row("Size", size).filter(|(axis, to)| *to > 0.0 && size[*axis] > 0.0).map(|(axis, to)| {
        Transform::Scale { pivot: bounds.min, factors: DVec3::ONE + DVec3::AXES[axis] * (to / size[axis] - 1.0) }
    });
    if let Some(transform) = moved.or(sized) {
        session.begin(transform.name());
        commands.push(EditorCommand::Transform(transform));
    }
}

/// The line itself, for what no field shows and for mending one that cannot be read.
fn source(ui: &mut Ui, session: &mut Session, line: LineId) {
    widgets::heading(ui, "Text");
    let old = session.text(line).into_owned();
    if let Some(text) =
        widgets::text(ui, ui.scope_id().with("source"), &old, None, |field| field.font(TextStyle::Monospace))
    {
        let mut edit = Edit::default();
        edit.replace(line, &text);
        session.apply("Edit text", edit);
    }
    for fault in session.world().faults(line) {
        ui.label(RichText::new(&fault.message).small().color(theme::of_severity(fault.severity)));
    }
}
