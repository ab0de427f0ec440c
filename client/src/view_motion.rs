//! How the player's view bobs, leans into a sidestep and dips on landing, and how the weapon lags. It changes no aim.

use glam::{DVec2, DVec3, FloatExt, Vec2};
use ozone_engine::sim::{STEP_SECONDS, Simulation};

/// The roll in radians, at this sideways speed and above.
const LEAN: f64 = 0.03;
const LEANING_SPEED: f64 = 12.0;
/// The share of the way left that the lean covers in a step.
const LEAN_EASING: f64 = 0.2;
/// A landing sends the eye down at this share of the fall's speed, on a spring of this many radians a second.
const DIP_SHARE: f64 = 0.6;
const DIP_SPRING: f64 = 13.0;
const FASTEST_DIP: f64 = 18.0;
/// How far a walk goes in a step.
const WALKING_STEP: f64 = 7.5 * STEP_SECONDS;
/// The share of the way left that each covers in a step.
const PACE_EASING: f64 = 0.15;
const LOOK_EASING: f32 = 0.25;

/// Each pair is before the last step and after it.
#[derive(Default)]
pub struct ViewMotion {
    lean: [f64; 2],
    dip: [f64; 2],
    dip_speed: f64,
    /// While it is in the air.
    fall_speed: f64,
    /// How far the player has walked.
    walked: [f64; 2],
    /// From 0 at rest to 1 at a walk, eased.
    pace: f64,
    /// Where the player looked a moment ago, which the weapon lags toward.
    lagging_look: Option<Vec2>,
    last_place: Option<DVec3>,
}

/// The shortest turn from one look to another, in degrees.
fn turn_between(from: Vec2, to: Vec2) -> Vec2 {
    (to - from + 180.0).rem_euclid(Vec2::splat(360.0)) - 180.0
}

impl ViewMotion {
    /// After each step.
    pub fn follow(&mut self, simulation: &Simulation) {
        self.follow_lean_and_dip(simulation);
        self.follow_walk(simulation);
        let lagging = self.lagging_look.get_or_insert(simulation.look());
        *lagging += turn_between(*lagging, simulation.look()) * LOOK_EASING;
    }

    /// The view has been turned at once, and the weapon with it.
    pub fn snap_to(&mut self, look: Vec2) {
        self.lagging_look = Some(look);
    }

    fn follow_walk(&mut self, simulation: &Simulation) {
        let player = simulation.player();
        let last_place = self.last_place.replace(player.body.centre);
        let moved = last_place.map_or(0.0, |last| (last + simulation.ride()).distance(player.body.centre));
        let stride = if player.ground.is_some() { moved.min(WALKING_STEP * 2.0) } else { 0.0 };
        self.walked = [self.walked[1], self.walked[1] + stride];
        self.pace = self.pace.lerp(stride / WALKING_STEP, PACE_EASING);
    }

    fn follow_lean_and_dip(&mut self, simulation: &Simulation) {
        let player = simulation.player();
        let right: DVec3 = simulation.camera(1.0, simulation.look(), 1.0).axes.x_axis;
        let wanted = -LEAN * (player.velocity().dot(right) / LEANING_SPEED).clamp(-1.0, 1.0);
        self.lean = [self.lean[1], self.lean[1].lerp(wanted, LEAN_EASING)];

        if player.ground.is_some() {
            self.dip_speed += (self.fall_speed * DIP_SHARE).min(FASTEST_DIP);
        }
        self.fall_speed = (-player.vertical_speed).max(0.0);
        let dip = self.dip[1];
        self.dip_speed -= (DIP_SPRING * DIP_SPRING * dip + 2.0 * DIP_SPRING * self.dip_speed) * STEP_SECONDS;
        self.dip = [dip, dip + self.dip_speed * STEP_SECONDS];
    }

    pub fn roll(&self, fraction: f64) -> f64 {
        self.lean[0].lerp(self.lean[1], fraction)
    }

    /// How far the eye is lowered.
    pub fn dip(&self, fraction: f64) -> f64 {
        self.dip[0].lerp(self.dip[1], fraction)
    }

    /// The degrees by which the weapon is behind a look.
    pub fn weapon_lag(&self, look: Vec2) -> Vec2 {
        turn_between(self.lagging_look.unwrap_or(look), look)
    }

    /// Sideways and upward, each within 1 at a walk: a figure of eight with a dip for each foot.
    pub fn bob(&self, fraction: f64) -> DVec2 {
        const RADIANS_A_UNIT: f64 = 1.1;
        let phase = self.walked[0].lerp(self.walked[1], fraction) * RADIANS_A_UNIT;
        DVec2::new(phase.sin(), (phase * 2.0).cos()) * self.pace
    }
}
