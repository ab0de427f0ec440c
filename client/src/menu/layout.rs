//! Where a sheet's parts lie, for the pointer and for drawing.

use glam::IVec2;
use ozone_engine::assets::Assets;
use raylib::prelude::{Color, RaylibDraw};

use super::rows::{Form, Row};
use crate::{
    hud::Art,
    page::{ACCENT, Align, Area, DIM, FAINT, INK, Page, TROUGH, faded},
    screen::Pen,
};

pub struct Layout {
    page: Page,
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

impl Layout {
    pub fn new(page: Page, form: &Form) -> Self {
        let (unit, count) = (page.unit(), form.rows.len());
        let is_table = form.rows.iter().any(|row| !row.value.is_empty());
        let width = (if is_table || !form.text.is_empty() { 340 } else { 190 } * unit).min(page.size.x - 8 * unit);
        let is_cramped = page.size.y < 300 * unit;
        let (row_height, heading_height) = if is_cramped { (13 * unit, 28 * unit) } else { (17 * unit, 38 * unit) };
        let heading_height = if form.is_title { 0 } else { heading_height };
        let (top, bottom) = (if form.is_title { page.size.y * 2 / 5 } else { 4 * unit }, page.size.y - 16 * unit);
        // Letters average six units; the spare line takes what wrapping adds.
        let lines = (form.text.len() as i32 * 6 * unit / (width - 20 * unit).max(1) + 2).min(8);
        let text_height = if form.text.is_empty() { 0 } else { lines * page.line() };
        let fixed = heading_height + text_height + 12 * unit;
        let shown = (((bottom - top - fixed) / row_height).max(1) as usize).min(count);
        let height = fixed + row_height * shown as i32;
        let panel = Area::new((page.size.x - width) / 2, top + (bottom - top - height) / 2, width, height);
        let heading = Area { height: heading_height, ..panel };
        let text = Area { y: heading.bottom() + 6 * unit, height: text_height, ..panel.inset(10 * unit, 0) };
        let row = Area { y: text.bottom(), height: row_height, ..panel.inset(6 * unit, 0) };
        Self { page, panel, heading, text, row, shown, count, is_table }
    }

    fn row(&self, place: usize) -> Area {
        Area { y: self.row.y + self.row.height * place as i32, ..self.row }
    }

    /// Counted from the first that shows.
    pub fn row_at(&self, point: IVec2) -> Option<usize> {
        (0..self.shown).find(|place| self.row(*place).contains(point))
    }

    pub fn slider(&self, place: usize) -> Area {
        let (row, unit) = (self.row(place), self.page.unit());
        Area::new(row.right() - 140 * unit, row.y + row.height / 2 - 2 * unit, 100 * unit, 4 * unit)
    }

    /// The nearest scroll at which the row shows.
    pub fn scroll_showing(&self, row: usize, scroll: usize) -> usize {
        scroll.min(row).max((row + 1).saturating_sub(self.shown)).min(self.count - self.shown)
    }

    pub fn paint(&self, pen: &mut Pen, assets: &Assets, form: &Form, chosen: usize, scroll: usize) {
        let (page, unit) = (self.page, self.page.unit());
        pen.draw_rectangle_gradient_v(
            0,
            0,
            page.size.x,
            page.size.y,
            Color::new(6, 8, 14, 40),
            Color::new(6, 8, 14, 170),
        );
        self.panel.fill(pen, Color::new(12, 15, 22, 226));
        self.panel.outline(pen, unit, TROUGH);
        Area { height: unit, ..self.panel }.fill(pen, form.colour);
        if form.is_title {
            logo(pen, page, assets);
        } else {
            page.enlarged(2).write(pen, &form.heading, self.heading.inset(4 * unit, 0), Align::Centre, form.colour);
            Area { y: self.heading.bottom(), height: unit, ..self.row }.fill(pen, TROUGH);
        }
        let lines = page.wrap(pen, &form.text, self.text.width);
        for (place, line) in (0..self.text.height / page.line()).zip(lines) {
            page.centred(pen, line.trim_end(), self.text.y + place * page.line(), INK);
        }
        for (place, row) in form.rows.iter().skip(scroll).take(self.shown).enumerate() {
            self.paint_row(pen, place, row, place + scroll == chosen);
        }
        if self.shown < self.count {
            let track =
                Area::new(self.row.right() + 2 * unit, self.row.y, 2 * unit, self.row.height * self.shown as i32);
            let [above, height] = [scroll, self.shown].map(|rows| track.height * rows as i32 / self.count as i32);
            track.fill(pen, TROUGH);
            Area { y: track.y + above, height, ..track }.fill(pen, DIM);
        }
        page.centred(pen, &form.hint, page.size.y - 13 * unit, DIM);
    }

    fn paint_row(&self, pen: &mut Pen, place: usize, row: &Row, is_chosen: bool) {
        let (page, unit, area) = (self.page, self.page.unit(), self.row(place));
        let (label, value) = match row.deed {
            Some(_) if is_chosen => (ACCENT, ACCENT),
            Some(_) => (INK, DIM),
            None if row.value.is_empty() => (FAINT, FAINT),
            None => (DIM, INK),
        };
        if is_chosen && row.deed.is_some() {
            area.fill(pen, faded(ACCENT, 0.16));
            Area { width: 2 * unit, ..area }.fill(pen, ACCENT);
        }
        let inner = area.inset(7 * unit, 0);
        let taken = pen.measure(&row.label, page.font).min(inner.width * if row.value.is_empty() { 3 } else { 2 } / 3);
        if self.is_table {
            page.write(pen, &row.label, Area { width: taken, ..inner }, Align::Left, label);
            let rest = Area { x: inner.x + taken + page.font, width: inner.width - taken - page.font, ..inner };
            if !row.value.is_empty() {
                page.write(pen, &row.value, rest, Align::Right, value);
            }
        } else {
            page.write(pen, &row.label, inner, Align::Centre, label);
        }
        if let Some(share) = row.share {
            let slider = self.slider(place);
            slider.gauge(pen, share, value);
            let knob = slider.x + (f64::from(slider.width) * share) as i32;
            Area::new(knob - unit, slider.y - 2 * unit, 3 * unit, 8 * unit).fill(pen, INK);
        }
    }
}

fn logo(pen: &mut Pen, page: Page, assets: &Assets) {
    let height = (page.size.y * 3 / 10).min(page.size.x * 9 / 32);
    let width = height * 16 / 5;
    Art::LOGO.paint(
        pen,
        assets,
        Area::new((page.size.x - width) / 2, page.size.y / 4 - height / 2, width, height),
        Color::WHITE,
    );
}
