//! Moving the cameras with the pointer, the wheel and the flying keys.

use glam::{DVec2, DVec3};

use super::{Button, Hold, Pointer, pointer::DRAG_START};
use crate::{
    Editor, Request,
    view::{cast, pick},
};

/// Units a second.
const FLYING_SPEED: f64 = 16.0;
/// Each is rightward, upward and forward.
const WAYS_TO_FLY: [DVec3; 6] = [DVec3::Z, DVec3::NEG_Z, DVec3::NEG_X, DVec3::X, DVec3::Y, DVec3::NEG_Y];

/// A drag that moves a camera.
#[derive(Clone, Debug, PartialEq)]
pub struct Steering {
    pub(super) button: Button,
    start: Pointer,
    last: DVec2,
    /// What was under the pointer.
    pivot: DVec3,
    turns: bool,
    travelled: f64,
}

impl Steering {
    pub fn is_looking(&self) -> bool {
        self.turns && self.travelled >= DRAG_START
    }

    pub fn start(&self) -> Pointer {
        self.start
    }
}

impl Editor {
    fn point_under(&self, pointer: Pointer) -> DVec3 {
        let ray = self.panes.viewport(pointer.pane).ray(pointer.at);
        cast::surface(&self.session, ray, &|_| true).map_or(ray.at(24.0), |hit| hit.point)
    }

    pub(super) fn start_steering(&self, button: Button, start: Pointer) -> Steering {
        let is_flat = self.panes.all[start.pane].is_flat();
        let pivot = if is_flat { DVec3::ZERO } else { self.point_under(start) };
        Steering { button, start, last: start.at, pivot, turns: button == Button::Right && !is_flat, travelled: 0.0 }
    }

    pub(super) fn steer_to(&mut self, mut steering: Steering, pointer: Pointer) -> Steering {
        let travel = pointer.at - std::mem::replace(&mut steering.last, pointer.at);
        if !steering.turns {
            steering.travelled += travel.length();
            let depth = self.panes.viewport(pointer.pane).depth(steering.pivot);
            self.panes.steer(pointer.pane, |pane| pane.pan(travel, depth));
        }
        steering
    }

    /// The mouse's own motion, which goes on at the edge of the screen.
    pub fn mouse_moved(&mut self, travel: DVec2) {
        if let Hold::Steering(steering @ Steering { turns: true, .. }) = &mut self.tools.hold {
            steering.travelled += travel.length();
            let pane = &mut self.panes.all[steering.start.pane];
            if steering.start.keys.alt { pane.orbit(steering.pivot, travel) } else { pane.look(travel) }
        }
    }

    /// A right click that went nowhere opens the menu for what it is on.
    pub(super) fn stop_steering(&mut self, steering: &Steering) {
        self.tools.hold = Hold::None;
        let Steering { button, start, travelled, .. } = *steering;
        if button == Button::Right && travelled < DRAG_START {
            let hit = pick::first(&self.session, &self.panes.viewport(start.pane), start.at);
            let is_marked = |hit: &cast::Hit| {
                self.session.is_selected(hit.line) || self.session.marks().faces.iter().any(|f| Some(*f) == hit.face)
            };
            if let Some(hit) = hit.filter(|hit| !is_marked(hit)) {
                self.session.select(self.session.with_groups(&[hit.line]));
            }
            self.requests.push(Request::ContextMenu(start));
        }
    }

    /// Positive notches go in.
    pub fn wheel(&mut self, pointer: Pointer, notches: f64) {
        if pointer.keys.ctrl {
            self.drill(pointer, notches > 0.0);
        } else if self.panes.all[pointer.pane].is_flat() {
            self.panes.steer(pointer.pane, |pane| pane.zoom_about(pointer.at, 0.8_f64.powf(notches)));
        } else if self.tools.is_looking() {
            self.options.flying_speed = (self.options.flying_speed * 1.25_f64.powf(notches)).clamp(0.1, 20.0);
            self.status.say(format!("Flying speed {:.1}", self.options.flying_speed));
        } else {
            // Long strides in the open and short ones near a wall, but never so short that the wall stops it.
            let ray = self.panes.viewport(pointer.pane).ray(pointer.at);
            let stride = (self.point_under(pointer).distance(ray.origin) * 0.15).clamp(0.75, 100.0);
            self.panes.all[pointer.pane].shift(ray.direction * stride * notches);
        }
    }

    fn drill(&mut self, pointer: Pointer, is_deeper: bool) {
        if self.tools.hold != Hold::None {
            return;
        }
        let hits = pick::all(&self.session, &self.panes.viewport(pointer.pane), pointer.at);
        let next = match hits.iter().position(|hit| self.session.is_selected(hit.line)) {
            Some(at) if is_deeper => (at + 1).min(hits.len() - 1),
            Some(at) => at.saturating_sub(1),
            None => 0,
        };
        if let Some(hit) = hits.get(next) {
            self.session.select([hit.line]);
            self.status.say(format!("{} of {} under the pointer", next + 1, hits.len()));
        }
    }

    /// Whether any flying key is down.
    pub fn fly(&mut self, seconds: f64, is_fast: bool) -> bool {
        let direction: DVec3 = self.tools.flying.iter().map(|key| WAYS_TO_FLY[*key]).sum();
        if direction != DVec3::ZERO {
            let distance = FLYING_SPEED * self.options.flying_speed * seconds * if is_fast { 4.0 } else { 1.0 };
            self.panes.steer(self.panes.active, |pane| pane.fly(direction.normalize() * distance));
            if let Hold::Steering(steering) = &mut self.tools.hold {
                steering.travelled += DRAG_START;
            }
        }
        !self.tools.flying.is_empty()
    }
}
