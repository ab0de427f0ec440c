//! A hull's corners as numbers, for those that lie off the grid, and to add or remove one.

use anyhow::{Result, ensure};
use eframe::egui::Ui;
use lucide_icons::Icon;
use ozone_engine::{document::LineId, world::Brush};

use crate::{session::Session, ui::widgets};

/// A hull with more is left to the Vertex tool.
const MOST_CORNERS: usize = 64;

pub fn show(ui: &mut Ui, session: &mut Session, line: LineId) -> Result<()> {
    let old = session.writer(line).map(|line| line.statement().points()).unwrap_or_default();
    if !(1..=MOST_CORNERS).contains(&old.len()) {
        return Ok(());
    }
    let mut corners = old.clone();
    widgets::fold(ui, "Corners", false, |ui| {
        for (at, corner) in old.iter().enumerate() {
            widgets::row(ui, &format!("Corner {}", at + 1), |ui| {
                if ui.add(widgets::icon_button(Icon::X, widgets::ICON_SIZE)).on_hover_text("Remove it").clicked() {
                    corners.remove(at);
                } else if let Some((axis, number)) = widgets::numbers(ui, &corner.to_array().map(Some), 0.1) {
                    corners[at][axis] = number;
                }
            });
        }
        if ui.button("Add a corner").on_hover_text("It starts on the last one").clicked() {
            corners.extend(old.last());
        }
    });
    if corners == old {
        return Ok(());
    }
    let assets = session.world().assets().clone();
    session.begin("Edit corners");
    session.change("Edit corners", &[line], |_, line| {
        let brush = line.set_points(&corners).ok().and_then(|line| Brush::detached(line.text(), &assets));
        ensure!(
            brush.is_some_and(|brush| !brush.whole().faces().is_empty()),
            "those corners would leave the brush flat"
        );
        Ok(())
    })
}
