//! The middle and the rim of the view: the crosshair, and signs of hitting and of being hurt.

use glam::{IVec2, Vec2};
use ozone_engine::{camera::Camera, sim::Life};
use raylib::prelude::{Color, RaylibDraw, Vector2};

use crate::{
    config::{Config, table},
    feedback::Timed,
    game::Game,
    page::{ACCENT, Area, DANGER, INK, Page, faded},
    screen::Pen,
    text::spoken,
};

const BLOOD: Color = Color::new(190, 10, 10, 255);

fn vector(point: Vec2) -> Vector2 {
    Vector2::new(point.x, point.y)
}

pub fn paint_crosshair(pen: &mut Pen, page: Page, game: &Game, config: &Config) {
    let (centre, unit) = (page.size / 2, page.unit());
    let (kick, aim) = game.simulation.held().map_or((0.0, 0.0), |held| (held.kick, held.aim));
    // The settings are in pixels at 720 lines, where a unit is two.
    let [gap, size] = [table::CROSSHAIR_GAP, table::CROSSHAIR_SIZE].map(|setting| config.get(setting) as f32 / 2.0);
    let (gap, size) = ((gap * (1.0 - 0.4 * aim) + kick.min(8.0) * 1.5) * unit as f32, size * unit as f32);
    let (style, mut bars) = (config.get(table::CROSSHAIR_STYLE) as u8, smallvec::SmallVec::<[_; 4]>::new());
    match style {
        0 => bars.extend([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|arm| [arm * gap, arm * (gap + size * 0.6)])),
        1 | 3 => bars.push([Vec2::ZERO; 2]),
        _ => {}
    }
    if style >= 2 {
        pen.draw_ring(vector(centre.as_vec2()), gap + size / 2.0, gap + size / 2.0 + unit as f32, 0.0, 360.0, 32, INK);
    }
    for ends in bars {
        let [inner, outer] = ends.map(|end| centre + end.as_ivec2() - unit / 2);
        let (IVec2 { x, y }, extent) = (inner.min(outer), (outer - inner).abs() + unit);
        let bar = Area::new(x, y, extent.x, extent.y);
        bar.inset(-1, -1).fill(pen, Color::new(0, 0, 0, 120));
        bar.fill(pen, INK);
    }
}

/// A cross round the crosshair, and the health of what was hit.
pub fn paint_hit(pen: &mut Pen, page: Page, game: &Game) {
    let Some(hit @ Timed((id, is_fatal), _)) = game.feedback.hit else { return };
    let (centre, unit, now) = (page.size.as_vec2() / 2.0, page.unit(), game.seconds());
    let (colour, seconds, reach) = if is_fatal { (DANGER, 0.5, 12.0) } else { (INK, 0.25, 9.0) };
    for arm in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|arm| Vec2::from(arm) * unit as f32) {
        let colour = faded(colour, hit.left(now, seconds) * 2.0);
        pen.draw_line_ex(vector(centre + arm * 5.0), vector(centre + arm * reach), unit as f32 * 1.3, colour);
    }
    let npc = game.simulation.npcs().find(|npc| npc.id == id && npc.health > 0.0);
    if let Some(npc) = npc.filter(|_| hit.left(now, 2.5) > 0.0) {
        page.centred(pen, &spoken(&npc.kind.name), 8 * unit, INK);
        let bar = Area::new(page.size.x / 2 - 40 * unit, 20 * unit, 80 * unit, 3 * unit);
        bar.gauge(pen, f64::from(npc.health / npc.kind.health), DANGER);
    }
}

fn paint_rim(pen: &mut Pen, page: Page, colour: Color) {
    let (IVec2 { x: width, y: height }, depth, clear) = (page.size, page.size.y / 4, faded(colour, 0.0));
    if colour.a > 0 {
        pen.draw_rectangle_gradient_v(0, 0, width, depth, colour, clear);
        pen.draw_rectangle_gradient_v(0, height - depth, width, depth, clear, colour);
        pen.draw_rectangle_gradient_h(0, 0, depth, height, colour, clear);
        pen.draw_rectangle_gradient_h(width - depth, 0, depth, height, clear, colour);
    }
}

/// Tints of the whole view, and an arc that points to where harm came from.
pub fn paint_feelings(pen: &mut Pen, page: Page, game: &Game, camera: &Camera) {
    let (feedback, now, health) = (&game.feedback, game.seconds(), game.simulation.hero().health);
    let pulse = if health.value <= health.max / 4.0 { 0.25 + 0.12 * (now * 5.0).sin() } else { 0.0 };
    paint_rim(pen, page, faded(BLOOD, feedback.hurt.map_or(0.0, |hurt| hurt.left(now, 0.5) * 0.55).max(pulse)));
    paint_rim(pen, page, faded(ACCENT, feedback.gain.map_or(0.0, |gain| gain.left(now, 0.3) * 0.25)));
    if let Some(hurt @ Timed(Some(from), _)) = feedback.hurt {
        let toward = camera.axes.transpose() * (from - camera.eye);
        let (angle, radius) = ((-toward.z).atan2(toward.x).to_degrees() as f32, page.size.y as f32 / 5.0);
        let (outer, colour) = (radius + 4.0 * page.unit() as f32, faded(DANGER, hurt.left(now, 1.2) * 1.5));
        pen.draw_ring(vector(page.size.as_vec2() / 2.0), radius, outer, angle - 20.0, angle + 20.0, 12, colour);
    }
    if let Life::Dead { seconds_left } = game.simulation.life() {
        page.whole().fill(pen, Color::new(70, 0, 0, 120));
        page.enlarged(3).centred(pen, "YOU DIED", page.size.y / 2 - page.font * 4, DANGER);
        page.centred(pen, &format!("Back in {}", seconds_left.ceil()), page.size.y / 2, INK);
    }
}
