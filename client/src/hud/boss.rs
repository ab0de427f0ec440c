//! A boss's name and health, at the top of the screen while it fights.

use ozone_engine::sim::BossView;
use raylib::prelude::Color;

use crate::{
    screen::Painter2d,
    ui::{ACCENT, Area, PANEL, TEXT, UiCanvas, faded},
};

const HEALTH: Color = Color::new(206, 38, 34, 255);
/// From its second phase on.
const ENRAGED_HEALTH: Color = Color::new(250, 120, 24, 255);

pub fn paint(painter: &mut Painter2d, ui: UiCanvas, boss: BossView) {
    let unit = ui.unit();
    let width = ui.size.x / 3;
    let frame = Area::new((ui.size.x - width) / 2, ui.font / 2, width, 9 * unit);
    frame.fill(painter, PANEL);
    frame.outline(painter, unit, faded(ACCENT, 0.7));
    let colour = if boss.phase > 1 { ENRAGED_HEALTH } else { HEALTH };
    frame.inset(2 * unit, 2 * unit).gauge(painter, f64::from(boss.health / boss.max_health), colour);
    ui.centred(painter, boss.title, frame.bottom() + 2 * unit, TEXT);
}
