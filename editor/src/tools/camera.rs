//! Moving the cameras with the pointer, the wheel and the flying keys.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3};
use ozone_engine::sim::EYE_HEIGHT;

use crate::{
    input::{Button, DRAG_THRESHOLD, Pointer},
    options::{EditorOptions, FLYING_SPEEDS},
    session::Session,
    view::{Panes, ScreenDirection, cast},
};

/// Units a second.
const FLYING_SPEED: f64 = 16.0;
const FAST_FLYING_FACTOR: f64 = 4.0;
const SPEED_FACTOR_PER_NOTCH: f64 = 1.25;
const ZOOM_FACTOR_PER_NOTCH: f64 = 0.8;
/// A notch goes this share of the way to what is under the pointer, but far enough to pass through a wall.
const DOLLY_SHARE: f64 = 0.15;
const SHORTEST_DOLLY: f64 = 0.75;
const LONGEST_DOLLY: f64 = 100.0;
/// How far away the pivot is when nothing is under the pointer.
const EMPTY_PIVOT_DISTANCE: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum CameraMotion {
    Pan,
    /// Looks around or, with Alt, orbits.
    Turn,
    /// In the Top pane, points the 3D camera at the pointer.
    Aim,
}

/// A drag that moves a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraDrag {
    pub(super) button: Button,
    pub(super) start: Pointer,
    last: DVec2,
    /// What was under the pointer.
    pivot: DVec3,
    motion: CameraMotion,
    travelled: f64,
}

impl CameraDrag {
    pub(super) fn new(session: &Session, panes: &Panes, button: Button, start: Pointer) -> Self {
        let is_flat = panes.all[start.pane].is_flat();
        let pivot = if is_flat { DVec3::ZERO } else { point_under(session, panes, start) };
        let motion = if button == Button::Right && !is_flat { CameraMotion::Turn } else { CameraMotion::Pan };
        Self { button, start, last: start.at, pivot, motion, travelled: 0.0 }
    }

    /// Stands the 3D camera on a floor that was picked in the Top pane. The drag then aims it.
    pub(super) fn standing_on(floor: DVec3, panes: &mut Panes, start: Pointer) -> Self {
        let pose = &mut panes.all[panes.main_3d()].pose;
        pose.eye = floor + DVec3::Z * EYE_HEIGHT;
        pose.pitch = 0.0;
        let motion = CameraMotion::Aim;
        Self { button: Button::Right, start, last: start.at, pivot: floor, motion, travelled: DRAG_THRESHOLD }
    }

    pub(super) fn is_looking(&self) -> bool {
        self.motion == CameraMotion::Turn && self.travelled >= DRAG_THRESHOLD
    }

    pub(super) fn is_right_click(&self) -> bool {
        self.button == Button::Right && self.travelled < DRAG_THRESHOLD
    }

    pub(super) fn count_as_drag(&mut self) {
        self.travelled += DRAG_THRESHOLD;
    }

    pub(super) fn follow(&mut self, panes: &mut Panes, pointer: Pointer) {
        let travel = pointer.at - self.last;
        self.last = pointer.at;
        let viewport = panes.viewport(pointer.pane);
        match self.motion {
            CameraMotion::Pan => {
                self.travelled += travel.length();
                panes.move_camera(pointer.pane, |pane| pane.pan(travel, viewport.depth(self.pivot)));
            }
            CameraMotion::Aim if pointer.at.distance(self.start.at) >= DRAG_THRESHOLD => {
                let way = viewport.unproject(pointer.at, 0.0) - viewport.unproject(self.start.at, 0.0);
                panes.all[panes.main_3d()].pose.yaw = way.x.atan2(-way.y).to_degrees().rem_euclid(360.0);
            }
            CameraMotion::Aim | CameraMotion::Turn => {}
        }
    }

    pub(super) fn turn_by(&mut self, panes: &mut Panes, travel: DVec2) {
        if self.motion == CameraMotion::Turn {
            self.travelled += travel.length();
            let pane = &mut panes.all[self.start.pane];
            if self.start.keys.alt { pane.orbit(self.pivot, travel) } else { pane.look(travel) }
        }
    }
}

fn point_under(session: &Session, panes: &Panes, pointer: Pointer) -> DVec3 {
    let ray = panes.viewport(pointer.pane).ray(pointer.at);
    cast::surface(session, ray, &|_| true).map_or(ray.at(EMPTY_PIVOT_DISTANCE), |hit| hit.point)
}

/// Zooms a 2D pane about the pointer, or dollies a 3D one toward it.
pub fn zoom(session: &Session, panes: &mut Panes, pointer: Pointer, notches: f64) {
    if panes.all[pointer.pane].is_flat() {
        panes.move_camera(pointer.pane, |pane| pane.zoom_about(pointer.at, ZOOM_FACTOR_PER_NOTCH.powf(notches)));
    } else {
        let ray = panes.viewport(pointer.pane).ray(pointer.at);
        let distance = point_under(session, panes, pointer).distance(ray.origin);
        let stride = (distance * DOLLY_SHARE).clamp(SHORTEST_DOLLY, LONGEST_DOLLY);
        panes.all[pointer.pane].shift(ray.direction * stride * notches);
    }
}

pub fn change_flying_speed(options: &mut EditorOptions, notches: f64) {
    let speed = options.flying_speed * SPEED_FACTOR_PER_NOTCH.powf(notches);
    options.flying_speed = speed.clamp(*FLYING_SPEEDS.start(), *FLYING_SPEEDS.end());
}

/// Returns whether the active pane's camera moved.
pub fn fly(panes: &mut Panes, keys: &BTreeSet<ScreenDirection>, seconds: f64, is_fast: bool) -> bool {
    let sum: DVec3 = keys.iter().map(|key| key.in_camera()).sum();
    let Some(direction) = sum.try_normalize() else { return false };
    let speed = if is_fast { FLYING_SPEED * FAST_FLYING_FACTOR } else { FLYING_SPEED };
    panes.move_camera(panes.active, |pane| pane.fly(direction * speed * seconds));
    true
}
