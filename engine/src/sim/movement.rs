//! The player's movement.

use glam::{DVec3, Vec2};

use super::{
    collision::{Body, Colliders, EYE_HEIGHT, SKIN},
    input::{Buttons, Input, Mode},
    ladder,
    momentum::Momentum,
    orientation::Orientation,
    slide::{REACH_MARGIN, STEEPEST_RISE, STEP_HEIGHT, SlideMove},
    spawn::nearest_free,
    time::STEP_SECONDS,
};
use crate::{
    camera::{Camera, DEFAULT_FOV, Pose},
    geometry::Polygon,
    math,
    world::{Physics, World, Zone, ZoneKind},
};

const BASE_SPEED: f64 = 5.4;
/// Factors on the walking speed.
const SPRINTING: f64 = 1.6;
const CROUCHING: f64 = 0.5;
const CROUCHED_EYE_HEIGHT: f64 = 1.2;
/// How fast the eye follows a crouch or a step, as a share of the way left in each second.
const EYE_EASING: f64 = 10.0;
/// How far the eye may lag behind a flight of steps.
const LOWEST_EYE: f64 = 0.3;
const HIGHEST_EYE: f64 = EYE_HEIGHT + 1.4 * STEP_HEIGHT;
const LARGEST_SPEED_FACTOR: f64 = 100.0;
/// Shares of a vertical motion that was made. A rise below the first is slowed and below the second ends, and a fall
/// below the third is stuck.
const UNHINDERED: f64 = 0.999;
const BLOCKED: f64 = 0.5;
const WEDGED: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Player {
    pub body: Body,
    pub orientation: Orientation,
    /// Along its up.
    pub vertical_speed: f64,
    /// The normal of what it stands on.
    pub ground: Option<DVec3>,
    mode: Mode,
    /// From the feet. It lags behind a step and then catches up.
    eye_height: f64,
    pub walk_speed: f64,
    #[serde(default, skip_serializing_if = "Momentum::is_zero")]
    pub momentum: Momentum,
    /// How far movers have taken it in this step, until it makes its own move.
    #[serde(skip)]
    carried: DVec3,
}

impl Player {
    pub fn new(world: &World, feet: DVec3) -> Self {
        let definition = world.assets().scripts().get("Player");
        let factor =
            definition.and_then(|player| player.number("movement_speed").or(player.stat_number("movement_speed")));
        let own_speed = BASE_SPEED * f64::from(factor.unwrap_or(1.0)).clamp(0.0, LARGEST_SPEED_FACTOR);
        Self {
            body: Body::upright(feet, Body::PLAYER_SIZE),
            orientation: Orientation::UPRIGHT,
            vertical_speed: 0.0,
            ground: Some(DVec3::Z),
            mode: Mode::Walk,
            eye_height: EYE_HEIGHT,
            walk_speed: world.entity_lists().level.walk_speed.unwrap_or(own_speed),
            momentum: Momentum::default(),
            carried: DVec3::ZERO,
        }
    }

    /// Throws it, as a jump pad does. Its walking comes on top of this.
    pub fn set_velocity(&mut self, velocity: DVec3) {
        self.vertical_speed = 0.0;
        self.momentum = Momentum::default();
        self.add_velocity(velocity);
        if self.vertical_speed > 0.0 {
            self.ground = None;
        }
    }

    pub fn add_velocity(&mut self, change: DVec3) {
        let up = self.orientation.up;
        self.vertical_speed = (self.vertical_speed + change.dot(up)).min(Momentum::FASTEST);
        self.momentum.add(change.reject_from_normalized(up));
    }

    pub(super) fn was_carried(&self) -> bool {
        self.carried != DVec3::ZERO
    }

    /// A mover shifts it, and turns it about its up by some radians.
    pub fn carry(&mut self, shift: DVec3, turn: f64) {
        self.body.centre += shift;
        self.carried += shift;
        if turn != 0.0 {
            let orientation = &mut self.orientation;
            orientation.frame = (math::rotation_about(orientation.up, turn) * orientation.frame).normalize();
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn sprint_speed(&self) -> f64 {
        self.walk_speed * SPRINTING
    }

    pub fn feet(&self) -> DVec3 {
        self.body.centre - self.orientation.up * self.body.half_size.z
    }

    pub fn eye(&self) -> DVec3 {
        self.feet() + self.orientation.up * self.eye_height
    }

    /// The view part of the way from this state to the `next`.
    pub fn camera_toward(&self, next: &Self, fraction: f64, look: Vec2, fov: f64) -> Camera {
        let frame = math::slerp(self.orientation.frame, next.orientation.frame, fraction);
        let eye = self.eye().lerp(next.eye(), fraction);
        Camera { eye, axes: Orientation::view_axes(frame, look), ..Camera::perspective(Pose::default(), fov) }
    }

    /// The smallest zone that its body touches, which alone gives the physics.
    pub fn primary_zone<'a>(&self, world: &'a World) -> Option<&'a Zone> {
        let bounds = self.body.bounds();
        Zone::smallest(world.entity_lists().zones.iter().filter(|zone| zone.bounds.touches(&bounds)))
    }

    pub fn step(&mut self, world: &World, input: &Input) {
        self.step_among(world, input, &[], 1.0);
    }

    /// With the faces of the doors and lifts nearby, and a factor for the walking speed.
    pub fn step_among(&mut self, world: &World, input: &Input, movers: &[Polygon], speed_factor: f64) {
        let zone = self.primary_zone(world);
        let physics = zone.map_or_else(Physics::default, |zone| zone.physics);
        let level = |frame| Orientation::view_axes(frame, input.look.with_y(0.0));
        self.orientation.turn_toward(physics.up, level(self.orientation.frame).z_axis);
        if std::mem::replace(&mut self.mode, input.mode) == Mode::Noclip && input.mode != Mode::Noclip {
            self.body = nearest_free(world, self.body);
        }

        let held = |button| input.buttons.contains(button);
        let up = self.orientation.up;
        let camera = self.camera_toward(self, 0.0, input.look, DEFAULT_FOV);
        let walk = input.walk.as_dvec2().clamp_length_max(1.0);
        let pace = if held(Buttons::SPRINT) { SPRINTING } else { 1.0 };
        let is_crouching = held(Buttons::CROUCH) && input.mode == Mode::Walk;
        let carried = std::mem::take(&mut self.carried);
        let before = *self;
        // The motions that it tries in this step: `wish` by its input and momentum, and `rise` along its up.
        let wish;
        let rise;
        if input.mode == Mode::Walk {
            let speed = self.walk_speed * speed_factor * if is_crouching { CROUCHING } else { pace };
            let direction = level(self.orientation.frame) * DVec3::new(walk.x, 0.0, walk.y);
            let kind = zone.map(|zone| zone.kind);
            if self.ground.is_some() || matches!(kind, Some(ZoneKind::Water | ZoneKind::Ladder)) {
                self.momentum.brake();
            }
            wish = direction.reject_from_normalized(up) * speed * STEP_SECONDS + self.momentum.motion(up);
            // A lift that has caught up with it in the air has already made some of its rise.
            let lifted = if self.ground.is_none() { carried.dot(up).max(0.0) } else { 0.0 };
            rise = self.accelerate(kind, &physics, input) * STEP_SECONDS - lifted;
        } else {
            let lift = f64::from(held(Buttons::JUMP)) - f64::from(held(Buttons::CROUCH));
            let direction = camera.axes * DVec3::new(walk.x, 0.0, walk.y) + up * lift;
            wish = direction.clamp_length_max(1.0) * BASE_SPEED * physics.fly_mult * pace * STEP_SECONDS;
            rise = 0.0;
            self.set_velocity(DVec3::ZERO);
            self.ground = None;
        }

        if input.mode == Mode::Noclip {
            self.body.centre += wish;
        } else {
            // Room for the steepest slope, a step up or down, and the body's own turning.
            let reach = wish.length() * STEEPEST_RISE + rise.abs() + STEP_HEIGHT + REACH_MARGIN;
            let colliders =
                Colliders::for_viewer(world, self.body.bounds().grown(reach), &self.body, &camera.observed())
                    .with(movers);
            let mut slide = SlideMove { colliders: &colliders, body: self.body, up };
            self.turn_body(&mut slide);
            if input.mode == Mode::Fly {
                slide.slide(wish, |_, _| false);
            } else {
                self.walk(&mut slide, wish, rise);
                self.momentum.lose_to_walls(wish - (slide.body.centre - before.body.centre), up);
                match (before.ground, self.ground) {
                    (Some(_), None) if carried != DVec3::ZERO => self.add_velocity(carried / STEP_SECONDS),
                    (None, Some(_)) => self.momentum = Momentum::default(),
                    _ => {}
                }
                if self.ground.is_none() && ladder::holds_on(input) {
                    before.keep_to_ladder(world, &mut slide);
                }
            }
            self.body = slide.body;
        }
        let resting = if is_crouching { CROUCHED_EYE_HEIGHT } else { EYE_HEIGHT };
        self.eye_height += (resting - self.eye_height) * EYE_EASING * STEP_SECONDS;
    }

    /// Brings the body, which has made a step from here, back onto the ladder that this is on or stands at the top of.
    fn keep_to_ladder(&self, world: &World, slide: &mut SlideMove) {
        let depth = if self.ground.is_some() { ladder::GRIP } else { 0.0 };
        let lowered = Self { body: self.body.moved(-slide.up * depth), ..*self };
        if let Some(zone) = lowered.primary_zone(world).filter(|zone| zone.kind == ZoneKind::Ladder) {
            slide.advance(ladder::way_back(&zone.bounds, &slide.body.bounds()).reject_from_normalized(slide.up));
        }
    }

    /// Updates the vertical speed, and returns its mean over the step.
    fn accelerate(&mut self, zone: Option<ZoneKind>, physics: &Physics, input: &Input) -> f64 {
        let is_jumping = input.buttons.contains(Buttons::JUMP);
        let mut before = None;
        match zone {
            Some(ZoneKind::Ladder) => self.vertical_speed = ladder::climb(input) * physics.ladder_speed,
            Some(ZoneKind::Water) => {
                let speed = if is_jumping { physics.swim_up } else { self.vertical_speed };
                self.vertical_speed =
                    ((speed - physics.water_gravity * STEP_SECONDS) * physics.water_drag).max(-physics.terminal);
            }
            _ => {
                let speed = if is_jumping && self.ground.is_some() { physics.jump } else { self.vertical_speed };
                self.vertical_speed = (speed - physics.gravity * STEP_SECONDS).max(-physics.terminal);
                // The mean makes a jump exactly as high as its speed and gravity say.
                before = Some(speed);
            }
        }
        before.map_or(self.vertical_speed, |before| (before + self.vertical_speed) / 2.0)
    }

    fn walk(&mut self, slide: &mut SlideMove, wish: DVec3, rise: f64) {
        let start = slide.body.centre;
        let up = slide.up;
        let old_ground = self.ground.filter(|_| rise <= 0.0);
        if wish != DVec3::ZERO {
            slide.walk(wish);
        }
        self.ground = old_ground.and_then(|_| slide.find_ground(STEP_HEIGHT)).map(|hit| hit.normal);

        // The eye eases over what the slope does not explain.
        let steepness = |normal: DVec3| normal.reject_from_normalized(up).length() / normal.dot(up);
        let sloped = wish.length() * old_ground.into_iter().chain(self.ground).map(steepness).fold(0.0, f64::max);
        let climbed = up.dot(slide.body.centre - start);
        let stepped = climbed - climbed.clamp(-sloped, sloped);
        self.eye_height = (self.eye_height - stepped).clamp(LOWEST_EYE, HIGHEST_EYE);

        if self.ground.is_none() && rise != 0.0 {
            let before = slide.body.centre;
            let ends_fall = |slide: &SlideMove, hit: &_| rise < 0.0 && slide.is_ground(hit);
            self.ground = slide.slide(up * rise, ends_fall).map(|hit| hit.normal);
            let achieved = up.dot(slide.body.centre - before) / rise;
            if self.ground.is_none() && achieved < UNHINDERED && rise > 0.0 {
                self.vertical_speed *= if achieved < BLOCKED { 0.0 } else { achieved };
            } else if self.ground.is_none() && rise < -SKIN && achieved < WEDGED {
                // Wedged between slopes that are too steep to stand on, it can still jump out.
                self.ground = Some(up);
            }
        }
        if self.ground.is_some() {
            self.vertical_speed = 0.0;
        }
    }

    /// Turns the box toward how it should stand, as far as there is room, shifting it a little to make some.
    fn turn_body(&self, slide: &mut SlideMove) {
        const RADIANS_A_STEP: f64 = 0.09;
        const SHIFT: f64 = 0.2;
        let target = self.orientation.body_rotation();
        if slide.body.rotation == target {
            return;
        }
        let angle = math::angle_between(slide.body.rotation, target);
        let rotation = if angle <= RADIANS_A_STEP {
            target
        } else {
            math::slerp(slide.body.rotation, target, RADIANS_A_STEP / angle)
        };
        let steps = [0.0, SHIFT, -SHIFT];
        let shifts = steps.iter().flat_map(|x| steps.iter().flat_map(move |y| steps.map(|z| DVec3::new(*x, *y, z))));
        let mut turned = shifts.map(|shift| {
            let mut shifted = *slide;
            shifted.advance(shift);
            Body { rotation, ..shifted.body }
        });
        if let Some(body) = turned.find(|body| slide.colliders.is_free(body)) {
            slide.body = body;
        }
    }
}
