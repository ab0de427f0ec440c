//! What shows around the middle of the screen: the crosshair, hit markers and the air that is left.

use glam::{IVec2, Vec2};
use raylib::prelude::{Color, RaylibDraw, Vector2};

use crate::{
    config::{Config, table},
    feedback::HitMarker,
    game::Game,
    screen::Painter2d,
    text::display_name,
    ui::{Area, DANGER, TEXT, UiCanvas, faded},
};

/// The values of the `crosshair_style` setting.
const CROSS: u8 = 0;
const DOT: u8 = 1;
const RING: u8 = 2;
const RING_AND_DOT: u8 = 3;

pub(super) fn vector(point: Vec2) -> Vector2 {
    Vector2::new(point.x, point.y)
}

pub fn paint_crosshair(painter: &mut Painter2d, ui: UiCanvas, game: &Game, config: &Config) {
    let centre = ui.size / 2;
    let unit = ui.unit();
    let (kick, aim) = game.simulation.held().map_or((0.0, 0.0), |held| (held.kick, held.aim));
    // The settings are in pixels at 720 lines, where a unit is two.
    let [gap, size] = [table::CROSSHAIR_GAP, table::CROSSHAIR_SIZE].map(|setting| config.get(setting) as f32 / 2.0);
    let gap = (gap * (1.0 - 0.4 * aim) + kick.min(8.0) * 1.5) * unit as f32;
    let size = size * unit as f32;
    let style = config.get(table::CROSSHAIR_STYLE) as u8;
    let mut bars = smallvec::SmallVec::<[_; 4]>::new();
    match style {
        CROSS => {
            bars.extend([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|arm| [arm * gap, arm * (gap + size * 0.6)]))
        }
        DOT | RING_AND_DOT => bars.push([Vec2::ZERO; 2]),
        _ => {}
    }
    if matches!(style, RING | RING_AND_DOT) {
        painter.draw_ring(
            vector(centre.as_vec2()),
            gap + size / 2.0,
            gap + size / 2.0 + unit as f32,
            0.0,
            360.0,
            32,
            TEXT,
        );
    }
    for ends in bars {
        let [inner, outer] = ends.map(|end| centre + end.as_ivec2() - unit / 2);
        let IVec2 { x, y } = inner.min(outer);
        let extent = (outer - inner).abs() + unit;
        let bar = Area::new(x, y, extent.x, extent.y);
        bar.inset(-1, -1).fill(painter, Color::new(0, 0, 0, 120));
        bar.fill(painter, TEXT);
    }
}

/// The air that is left, while the player is under water.
pub fn paint_breath(painter: &mut Painter2d, ui: UiCanvas, game: &Game) {
    let submerged = game.simulation.player().seconds_submerged;
    let Some(breath) = game.simulation.rules().breath.filter(|_| submerged > 0.5) else { return };
    let left = (1.0 - submerged / breath).max(0.0);
    let bar = Area::new(ui.size.x / 2 - ui.font * 5, ui.size.y * 2 / 3, ui.font * 10, ui.font / 2);
    bar.gauge(painter, left, if left < 0.25 { DANGER } else { Color::new(140, 210, 255, 255) });
    ui.centred(painter, "AIR", bar.y - ui.line(), TEXT);
}

/// A cross round the crosshair, and the health of what was hit.
pub fn paint_hit(painter: &mut Painter2d, ui: UiCanvas, game: &Game) {
    let Some(hit) = game.feedback.hit.filter(|hit| hit.left(game.seconds(), 2.5) > 0.0) else { return };
    let HitMarker { npc: id, is_fatal, .. } = hit.value;
    let centre = ui.size.as_vec2() / 2.0;
    let unit = ui.unit();
    let now = game.seconds();
    let (colour, seconds, reach) = if is_fatal { (DANGER, 0.5, 12.0) } else { (TEXT, 0.25, 9.0) };
    for arm in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|arm| Vec2::from(arm) * unit as f32) {
        let colour = faded(colour, hit.left(now, seconds) * 2.0);
        painter.draw_line_ex(vector(centre + arm * 5.0), vector(centre + arm * reach), unit as f32 * 1.3, colour);
    }
    let npc = game.simulation.npcs().find(|npc| npc.id == id && npc.health > 0.0);
    // A boss's bar has the same place.
    if let Some(npc) = npc.filter(|_| game.simulation.boss().is_none()) {
        ui.centred(painter, &display_name(&npc.kind.name), 8 * unit, TEXT);
        let bar = Area::new(ui.size.x / 2 - 40 * unit, 20 * unit, 80 * unit, 3 * unit);
        bar.gauge(painter, f64::from(npc.health / npc.kind.health), DANGER);
    }
}
