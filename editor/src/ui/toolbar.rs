//! The rows above the panes, and the status bar below them.

use eframe::egui::{Align, Button, ComboBox, Label, Layout, RichText, Ui};
use lucide_icons::Icon;
use ozone_engine::{document::Op, problem::Severity};

use super::{
    commands::CommandQueue,
    perf::PerfOverlay,
    theme,
    widgets::{self, glyph},
};
use crate::{
    EditorCommand, LiveAudit,
    actions::{ACTIONS, ActionEntry, EditorAction, EditorAction::*},
    edit::{
        catalogue,
        shapes::{BrushShape, DrawSettings},
    },
    options::{EditorOptions, Flag, GRIDS, KeptSide},
    session::{ConnectMode, Session},
    status::{StatusLine, counted},
    tools::{ToolMode, Toolbox},
    view::{self, ScreenAxis},
};

const FULL_WIDTH: f32 = 1250.0;
const FACE_HINT: &str = "Arrows nudge the texture, Shift+arrows stretch it, PageUp turns it · Ctrl+Shift+drag adds faces · \
                         Alt+click copies it · Shift+Alt+drag wraps it on";
const TOOLS: [EditorAction; 10] =
    [SelectTool, DrawTool, RotateTool, ScaleTool, ShearTool, ClipTool, VertexTool, PaintTool, TerrainTool, ConnectTool];

pub fn tools(ui: &mut Ui, commands: &mut CommandQueue, grid: f64) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_solid_shape = |action: &EditorAction| matches!(action, Draw(shape) if !shape.has_zone());
        let shapes = ACTIONS.iter().map(|entry| entry.action).filter(is_solid_shape).collect();
        let ops = [Op::Add, Op::Sub, Op::Intersect].map(SetOp).to_vec();
        let groups = [vec![New, Open, Save], vec![Undo, Redo], TOOLS.to_vec(), shapes, ops];
        // A narrow window goes without the buttons whose keys everyone knows.
        for group in groups.into_iter().skip(if ui.available_width() < FULL_WIDTH { 2 } else { 0 }) {
            commands.icon_buttons(ui, group);
            ui.separator();
        }
        commands.icon_buttons(ui, [Toggle(Flag::TextureLock), Toggle(Flag::Snap)]);
        ComboBox::from_id_salt("grid").width(84.0).height(400.0).selected_text(format!("Grid {grid}")).show_ui(
            ui,
            |ui| {
                for index in 0..GRIDS.len() {
                    commands.menu_item(ui, Grid(index));
                }
            },
        );
        ui.separator();
        commands.icon_buttons(ui, view::PaneLayout::ALL.map(EditorAction::Layout));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let label = (glyph(Icon::Play, 14.0).color(theme::WELL), RichText::new("Play").color(theme::WELL));
            commands.button(ui, Play, Button::new(label).fill(theme::GOOD).min_size([64.0, 24.0].into()));
            commands.icon_buttons(ui, [PreviewMotion]);
        });
    });
}

/// What the tool in hand can be told, and the performance chips.
pub fn options(
    ui: &mut Ui,
    commands: &mut CommandQueue,
    tools: &mut Toolbox,
    options: &mut EditorOptions,
    perf: &PerfOverlay,
) {
    ui.horizontal(|ui| {
        match tools.mode().clone() {
            ToolMode::Select | ToolMode::Draw => {
                commands.choices(ui, [BrushShape::Water, BrushShape::Lava, BrushShape::Ladder].map(Draw));
                draw_settings(ui, &mut tools.draw_settings)
            }
            ToolMode::Rotate => {
                setting(ui, "Angle step", &mut options.angle_step, 0.1..=90.0, "Degrees that a turn snaps to");
                commands.labelled_button(ui, Turn { about: ScreenAxis::Up, degrees: 90.0 }, "Left 90°");
                commands.labelled_button(ui, Turn { about: ScreenAxis::Up, degrees: -90.0 }, "Right 90°");
            }
            ToolMode::Scale => {
                let actions = [
                    Scale(2.0),
                    Scale(0.5),
                    Mirror(ScreenAxis::Right),
                    Mirror(ScreenAxis::Forward),
                    Mirror(ScreenAxis::Up),
                ];
                for action in actions {
                    commands.labelled_button(ui, action, &action.entry().label);
                }
            }
            ToolMode::Circle => {
                let circle = &mut options.circle;
                let mut count = circle.count as f64;
                setting(ui, "Count", &mut count, 2.0..=256.0, "With the original");
                circle.count = count.round() as usize;
                setting(
                    ui,
                    "Angle",
                    &mut circle.degrees,
                    -3600.0..=3600.0,
                    "From the first to the last. 360 closes the ring",
                );
                setting(ui, "Rise", &mut circle.rise, -64.0..=64.0, "Of each over the one before, for spiral stairs");
            }
            ToolMode::Clip => {
                ui.weak("Keep");
                for (keep, label) in
                    [(KeptSide::Behind, "This side"), (KeptSide::Front, "That side"), (KeptSide::Both, "Both")]
                {
                    ui.selectable_value(&mut options.kept_side, keep, label);
                }
                commands.labelled_button(ui, Clip, "Clip");
            }
            ToolMode::Shear => _ = ui.weak("A brush that is sheared becomes a hull"),
            ToolMode::Vertex => _ = ui.weak("A brush whose corners are moved becomes a hull"),
            ToolMode::Paint => _ = ui.weak(format!("Painting with {}", tools.draw_settings.texture)),
            ToolMode::Terrain => {
                super::terrain_options::show(ui, commands, &mut options.terrain, &tools.draw_settings.texture)
            }
            ToolMode::Connect(current) => {
                ui.weak("The next wire");
                let modes = [
                    (ConnectMode::Signal, "Signals"),
                    (ConnectMode::Remove, "Removes (Shift)"),
                    (ConnectMode::Disconnect, "Is taken out (Ctrl)"),
                ];
                for (mode, label) in modes {
                    if ui.selectable_label(mode == current, label).clicked() {
                        commands.push(EditorCommand::SetMode(ToolMode::Connect(mode)));
                    }
                }
            }
            ToolMode::Place(preset) => _ = ui.weak(format!("Placing: {}", preset.title())),
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let chips = [
                (Flag::PerfExpanded, "PerfX", ["Off", "On"]),
                (Flag::Perf, "Perf", ["Off", "On"]),
                (Flag::FastPanes, "Panes", ["Full", "Fast"]),
            ];
            for (flag, name, states) in chips {
                let text = RichText::new(format!("{name}:{}", states[usize::from(options.on(flag))])).small();
                commands.button(ui, Toggle(flag), Button::new(text).corner_radius(10));
            }
            if options.on(Flag::Perf) {
                perf.compact(ui);
            }
        });
    });
}

fn draw_settings(ui: &mut Ui, draw_settings: &mut DrawSettings) {
    setting(
        ui,
        "Height",
        draw_settings.depth_mut(),
        GRIDS[0]..=4096.0,
        "The size that the drag cannot give. Alt sets it in 3D",
    );
    setting(ui, "Base", &mut draw_settings.base, -4096.0..=4096.0, "The height at which the top view draws");
    if draw_settings.shape.is_round() || draw_settings.shape == BrushShape::Arch {
        let mut sides = draw_settings.sides as f64;
        setting(ui, "Sides", &mut sides, 3.0..=64.0, "Of a whole circle");
        draw_settings.sides = sides.round() as usize;
    }
    if matches!(draw_settings.shape, BrushShape::Room | BrushShape::Arch) && draw_settings.op == Op::Add {
        setting(ui, "Thickness", &mut draw_settings.thickness, GRIDS[0]..=64.0, "Of the walls, or of the ring");
    }
    if draw_settings.shape == BrushShape::Stairs {
        setting(ui, "Step", &mut draw_settings.step_height, GRIDS[0]..=64.0, "The player climbs steps of up to 1");
    }
    // It comes last, so that its length moves no field.
    ui.separator();
    ui.weak("Next brush");
    let DrawSettings { op, shape, texture, .. } = &*draw_settings;
    let colour = if *op == Op::Add { theme::TEXT } else { theme::CUTTER };
    match shape.has_zone() {
        true => ui.label(format!("{shape:?}")),
        false => ui.colored_label(colour, format!("{} {shape:?}, {}", op.keyword(), catalogue::stem(texture))),
    };
}

fn setting(ui: &mut Ui, label: &str, value: &mut f64, range: std::ops::RangeInclusive<f64>, hint: &str) {
    ui.weak(label);
    ui.add(widgets::number(value).range(range).speed(0.25)).on_hover_text(hint);
}

pub fn status(
    ui: &mut Ui,
    commands: &mut CommandQueue,
    session: &Session,
    mode: &ToolMode,
    status: &StatusLine,
    live_audit: &LiveAudit,
) {
    let right_to_left = |ui: &mut Ui| {
        problem_counts(ui, commands, live_audit);
        let selection = session.selection();
        let counts = [
            (selection.hidden.len(), "hidden"),
            (session.filter().count(), "filtered"),
            (selection.selected.len(), "selected"),
            (selection.faces.len(), if selection.faces.len() == 1 { "face" } else { "faces" }),
        ];
        for (count, what) in counts.into_iter().filter(|(count, _)| *count > 0) {
            ui.weak(format!("{count} {what}"));
            ui.separator();
        }
        if let Some(layer) = session.chosen_layer() {
            ui.weak(format!("Layer: {layer}"));
            ui.separator();
        }
        ui.weak(session.selection_size_text());
        let text = match (&status.notice, mode) {
            (Some(notice), _) => RichText::new(&notice.text).color(theme::of_severity(notice.severity)),
            (None, ToolMode::Place(_)) => {
                RichText::new("Click a surface · Shift+click places several · Esc stops").weak()
            }
            (None, ToolMode::Select) if !selection.faces.is_empty() => RichText::new(FACE_HINT).weak(),
            (None, ToolMode::Circle) => RichText::new(CircleTool.entry().hint).weak(),
            (None, ToolMode::Draw) if let Some(entry) = chosen_volume(commands) => RichText::new(entry.hint).weak(),
            (None, ToolMode::Terrain) => {
                let is_chosen =
                    |entry: &&ActionEntry| matches!(entry.action, Terrain(_)) && commands.state(entry.action).is_on;
                RichText::new(ACTIONS.iter().find(is_chosen).map_or("", |entry| entry.hint)).weak()
            }
            (None, _) => {
                let tool = TOOLS.into_iter().find(|tool| commands.state(*tool).is_on);
                RichText::new(tool.map_or("", |tool| tool.entry().hint)).weak()
            }
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), right_to_left));
}

/// Water, lava or a ladder, if that is what is drawn next.
fn chosen_volume(commands: &CommandQueue) -> Option<&'static ActionEntry> {
    let has_zone = |entry: &&ActionEntry| matches!(entry.action, Draw(shape) if shape.has_zone());
    ACTIONS.iter().filter(has_zone).find(|entry| commands.state(entry.action).is_on)
}

fn problem_counts(ui: &mut Ui, commands: &mut CommandQueue, live_audit: &LiveAudit) {
    let counts = live_audit.report().map(|report| [Severity::Error, Severity::Warning].map(|s| report.count(s)));
    let (icon, colour, text) = match counts {
        None => (Icon::Hourglass, theme::DIM, "Checking".to_owned()),
        Some([0, 0]) => (Icon::CircleCheck, theme::GOOD, "No problems".to_owned()),
        Some([0, warnings]) => (Icon::TriangleAlert, theme::WARNING, counted(warnings, "warning")),
        Some([errors, warnings]) => {
            (Icon::CircleX, theme::ERROR, format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")))
        }
    };
    let button = Button::new((glyph(icon, 13.0).color(colour), text));
    commands.button(ui, Toggle(Flag::Problems), button);
}
