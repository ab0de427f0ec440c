//! The options row of the terrain tool.

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::{commands::CommandQueue, widgets};
use crate::{
    actions::{ACTIONS, EditorAction},
    edit::catalogue::stem,
    terrain::{TerrainBrush, TerrainSettings},
};

pub fn show(ui: &mut Ui, commands: &mut CommandQueue, settings: &mut TerrainSettings, texture: &str) {
    let brushes = ACTIONS.iter().map(|entry| entry.action).filter(|action| matches!(action, EditorAction::Terrain(_)));
    commands.choices(ui, brushes);
    let brush = settings.brush;
    ui.label(&EditorAction::Terrain(brush).entry().label);
    let mut number = |label: &str, value: &mut f64, range, speed: f64, hint: &str| {
        ui.weak(label);
        ui.add(widgets::number(value).range(range).speed(speed)).on_hover_text(hint);
    };
    if brush == TerrainBrush::New {
        return number("Cell", &mut settings.cell_size, 0.25..=16.0, 0.05, "The distance between its vertices");
    }
    number("Radius", &mut settings.radius, TerrainSettings::RADII, 0.1, "Ctrl+wheel in a pane changes it too");
    match brush {
        TerrainBrush::New | TerrainBrush::Ramp => {}
        TerrainBrush::Hole => commands.labelled_button(ui, EditorAction::CutTerrain, "Cut for the selection"),
        TerrainBrush::Scatter => {
            number("Spacing", &mut settings.spacing, 0.5..=256.0, 0.1, "The least distance between two models");
            number("Vary size", &mut settings.size_variation, 0.0..=0.9, 0.01, "0.25 gives scales from 0.75 to 1.25");
            ui.checkbox(&mut settings.is_solid, "Solid");
            for model in settings.models.clone() {
                let button = ui.button((stem(&model), widgets::glyph(Icon::X, 11.0)));
                if button.on_hover_text("Click to leave it out. A click in the Models browser adds one").clicked() {
                    settings.toggle_model(&model);
                }
            }
        }
        _ => number("Strength", &mut settings.strength, 0.01..=1.0, 0.01, "How much one pass does"),
    }
    if brush == TerrainBrush::Paint {
        ui.weak(format!("With {}", stem(texture)));
    }
}
