//! Where a page's parts lie, for the pointer and for drawing.

use glam::IVec2;
use ozone_engine::assets::Assets;
use raylib::prelude::{Color, RaylibDraw};

use super::rows::{MenuContent, MenuRow};
use crate::{
    hud::HudImage,
    screen::Painter2d,
    ui::{ACCENT, Align, Area, DIM, FAINT, TEXT, TRACK, UiCanvas, faded},
};

pub struct MenuLayout {
    ui: UiCanvas,
    panel: Area,
    heading: Area,
    text: Area,
    /// The first that shows.
    row: Area,
    shown: usize,
    count: usize,
    /// Whether any row has a value beside its label.
    is_table: bool,
}

impl MenuLayout {
    pub fn new(ui: UiCanvas, content: &MenuContent) -> Self {
        let unit = ui.unit();
        let count = content.rows.len();
        let is_table = content.rows.iter().any(|row| !row.value.is_empty());
        let width = (if is_table || !content.text.is_empty() { 340 } else { 190 } * unit).min(ui.size.x - 8 * unit);
        let is_cramped = ui.size.y < 300 * unit;
        let (row_height, heading_height) = if is_cramped { (13 * unit, 28 * unit) } else { (17 * unit, 38 * unit) };
        let heading_height = if content.is_title { 0 } else { heading_height };
        let top = if content.is_title { ui.size.y * 2 / 5 } else { 4 * unit };
        let bottom = ui.size.y - 16 * unit;
        // Letters average six units; the spare line takes what wrapping adds.
        let lines = (content.text.len() as i32 * 6 * unit / (width - 20 * unit).max(1) + 2).min(8);
        let text_height = if content.text.is_empty() { 0 } else { lines * ui.line() };
        let fixed = heading_height + text_height + 12 * unit;
        let shown = (((bottom - top - fixed) / row_height).max(1) as usize).min(count);
        let height = fixed + row_height * shown as i32;
        let panel = Area::new((ui.size.x - width) / 2, top + (bottom - top - height) / 2, width, height);
        let heading = Area { height: heading_height, ..panel };
        let text = Area { y: heading.bottom() + 6 * unit, height: text_height, ..panel.inset(10 * unit, 0) };
        let row = Area { y: text.bottom(), height: row_height, ..panel.inset(6 * unit, 0) };
        Self { ui, panel, heading, text, row, shown, count, is_table }
    }

    fn row(&self, place: usize) -> Area {
        Area { y: self.row.y + self.row.height * place as i32, ..self.row }
    }

    /// Counted from the first that shows.
    pub fn row_at(&self, point: IVec2) -> Option<usize> {
        (0..self.shown).find(|place| self.row(*place).contains(point))
    }

    pub fn slider(&self, place: usize) -> Area {
        let row = self.row(place);
        let unit = self.ui.unit();
        Area::new(row.right() - 140 * unit, row.y + row.height / 2 - 2 * unit, 100 * unit, 4 * unit)
    }

    /// The nearest scroll at which the row shows.
    pub fn scroll_showing(&self, row: usize, scroll: usize) -> usize {
        scroll.min(row).max((row + 1).saturating_sub(self.shown)).min(self.count - self.shown)
    }

    pub fn paint(&self, painter: &mut Painter2d, assets: &Assets, content: &MenuContent, chosen: usize, scroll: usize) {
        let ui = self.ui;
        let unit = self.ui.unit();
        painter.draw_rectangle_gradient_v(
            0,
            0,
            ui.size.x,
            ui.size.y,
            Color::new(6, 8, 14, 40),
            Color::new(6, 8, 14, 170),
        );
        self.panel.fill(painter, Color::new(12, 15, 22, 226));
        self.panel.outline(painter, unit, TRACK);
        Area { height: unit, ..self.panel }.fill(painter, content.colour);
        if content.is_title {
            logo(painter, ui, assets);
        } else {
            ui.enlarged(2).write(
                painter,
                &content.heading,
                self.heading.inset(4 * unit, 0),
                Align::Centre,
                content.colour,
            );
            Area { y: self.heading.bottom(), height: unit, ..self.row }.fill(painter, TRACK);
        }
        let lines = ui.wrap(painter, &content.text, self.text.width);
        for (place, line) in (0..self.text.height / ui.line()).zip(lines) {
            ui.centred(painter, line.trim_end(), self.text.y + place * ui.line(), TEXT);
        }
        for (place, row) in content.rows.iter().skip(scroll).take(self.shown).enumerate() {
            self.paint_row(painter, place, row, place + scroll == chosen);
        }
        if self.shown < self.count {
            let track =
                Area::new(self.row.right() + 2 * unit, self.row.y, 2 * unit, self.row.height * self.shown as i32);
            let [above, height] = [scroll, self.shown].map(|rows| track.height * rows as i32 / self.count as i32);
            track.fill(painter, TRACK);
            Area { y: track.y + above, height, ..track }.fill(painter, DIM);
        }
        ui.centred(painter, &content.hint, ui.size.y - 13 * unit, DIM);
    }

    fn paint_row(&self, painter: &mut Painter2d, place: usize, row: &MenuRow, is_chosen: bool) {
        let ui = self.ui;
        let unit = self.ui.unit();
        let area = self.row(place);
        let (label, value) = match row.action {
            Some(_) if is_chosen => (ACCENT, ACCENT),
            Some(_) => (TEXT, DIM),
            None if row.value.is_empty() => (FAINT, FAINT),
            None => (DIM, TEXT),
        };
        if is_chosen && row.action.is_some() {
            area.fill(painter, faded(ACCENT, 0.16));
            Area { width: 2 * unit, ..area }.fill(painter, ACCENT);
        }
        let inner = area.inset(7 * unit, 0);
        let taken =
            painter.measure(&row.label, ui.font).min(inner.width * if row.value.is_empty() { 3 } else { 2 } / 3);
        if self.is_table {
            ui.write(painter, &row.label, Area { width: taken, ..inner }, Align::Left, label);
            let rest = Area { x: inner.x + taken + ui.font, width: inner.width - taken - ui.font, ..inner };
            if !row.value.is_empty() {
                ui.write(painter, &row.value, rest, Align::Right, value);
            }
        } else {
            ui.write(painter, &row.label, inner, Align::Centre, label);
        }
        if let Some(share) = row.share {
            let slider = self.slider(place);
            slider.gauge(painter, share, value);
            let knob = slider.x + (f64::from(slider.width) * share) as i32;
            Area::new(knob - unit, slider.y - 2 * unit, 3 * unit, 8 * unit).fill(painter, TEXT);
        }
    }
}

fn logo(painter: &mut Painter2d, ui: UiCanvas, assets: &Assets) {
    let height = (ui.size.y * 3 / 10).min(ui.size.x * 9 / 32);
    let width = height * 16 / 5;
    HudImage::LOGO.paint(
        painter,
        assets,
        Area::new((ui.size.x - width) / 2, ui.size.y / 4 - height / 2, width, height),
        Color::WHITE,
    );
}
