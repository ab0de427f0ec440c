//! What harm, a find and death do to the whole view.

use glam::IVec2;
use ozone_engine::{camera::Camera, sim::Life};
use raylib::prelude::{Color, RaylibDraw};

use super::crosshair::vector;
use crate::{
    feedback::Timed,
    game::Game,
    screen::Painter2d,
    text::text,
    ui::{ACCENT, DANGER, TEXT, UiCanvas, faded},
};

const BLOOD: Color = Color::new(190, 10, 10, 255);

fn paint_vignette(painter: &mut Painter2d, ui: UiCanvas, colour: Color) {
    let IVec2 { x: width, y: height } = ui.size;
    let depth = ui.size.y / 9;
    let clear = faded(colour, 0.0);
    if colour.a > 0 {
        painter.draw_rectangle_gradient_v(0, 0, width, depth, colour, clear);
        painter.draw_rectangle_gradient_v(0, height - depth, width, depth, clear, colour);
        painter.draw_rectangle_gradient_h(0, 0, depth, height, colour, clear);
        painter.draw_rectangle_gradient_h(width - depth, 0, depth, height, clear, colour);
    }
}

/// Tints of the whole view, and an arc that points to where harm came from.
pub fn paint(painter: &mut Painter2d, ui: UiCanvas, game: &Game, camera: &Camera) {
    if let Life::Dead { seconds_left } = game.simulation.life() {
        return paint_death(painter, ui, game, seconds_left);
    }
    let feedback = &game.feedback;
    let now = game.seconds();
    let health = game.simulation.player_stats().health;
    let pulse = if health.value <= health.max / 4.0 { 0.25 + 0.12 * (now * 5.0).sin() } else { 0.0 };
    let harm = feedback.hurt.map_or(0.0, |hurt| hurt.left(now, 0.5) * 0.55).max(pulse);
    let gain = feedback.gain.map_or(0.0, |gain| gain.left(now, 0.3) * 0.25);
    // One layer at most, since each costs a pass over much of the screen.
    paint_vignette(painter, ui, if harm >= gain { faded(BLOOD, harm) } else { faded(ACCENT, gain) });
    if let Some(hurt @ Timed { value: Some(from), .. }) = feedback.hurt {
        let toward = camera.axes.transpose() * (from - camera.eye);
        let angle = (-toward.z).atan2(toward.x).to_degrees() as f32;
        let radius = ui.size.y as f32 / 5.0;
        let outer = radius + 4.0 * ui.unit() as f32;
        let colour = faded(DANGER, hurt.left(now, 1.2) * 1.5);
        painter.draw_ring(vector(ui.size.as_vec2() / 2.0), radius, outer, angle - 20.0, angle + 20.0, 12, colour);
    }
}

fn paint_death(painter: &mut Painter2d, ui: UiCanvas, game: &Game, seconds_left: f64) {
    ui.whole().fill(painter, Color::new(70, 0, 0, 120));
    ui.enlarged(3).centred(painter, "YOU DIED", ui.size.y / 2 - ui.font * 4, DANGER);
    if game.simulation.rules().lives.is_some() {
        ui.centred(painter, &text!("Back in {}", seconds_left.ceil()), ui.size.y / 2, TEXT);
    } else if seconds_left <= 0.0 {
        ui.centred(painter, "Fire to go back to the last checkpoint", ui.size.y / 2, TEXT);
    }
}
