//! The player's movement.

use glam::{DVec3, Vec2};

use super::{
    acceleration::{self, JumpTimer},
    collision::{Body, Colliders, EYE_HEIGHT, SKIN},
    crouch::{self, CROUCHED_EYE_HEIGHT, HIGHEST_CROUCHED_EYE},
    definitions::{BASE_SPEED, MovementRules},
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
    geometry::{Aabb, Polygon},
    math,
    world::{Physics, World, Zone, ZoneKind},
};

/// Factors on the speed: of flying with the sprint button, and of walking crouched.
const FAST_FLIGHT: f64 = 1.6;
const CROUCHING: f64 = 0.5;
/// A push lifts the player off the ground only if it is this fast upward, or every graze would end its grip.
const LEAST_LIFT: f64 = 2.0;
/// How fast the eye follows a crouch or a step, as a share of the way left in each second.
const EYE_EASING: f64 = 10.0;
/// How far the eye may lag behind a flight of steps.
const LOWEST_EYE: f64 = 0.3;
const HIGHEST_EYE: f64 = EYE_HEIGHT + 1.4 * STEP_HEIGHT;
/// Shares of a vertical motion that was made. A rise below the first is slowed and below the second ends, and a fall
/// below the third is stuck.
const UNHINDERED: f64 = 0.999;
const BLOCKED: f64 = 0.5;
const WEDGED: f64 = 0.01;

const WAIST_HEIGHT: f64 = Body::PLAYER_SIZE.z / 2.0;

/// What holds the player up, besides the ground.
#[derive(Clone, Copy, PartialEq)]
enum Surroundings {
    Dry,
    Ladder,
    /// The original's water, which slows a fall and lets the jump button lift.
    Floating,
    /// Water in which it goes where it looks.
    Swimming,
}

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
    /// A save takes them from its world.
    #[serde(skip)]
    pub(super) rules: MovementRules,
    #[serde(default, skip_serializing_if = "JumpTimer::is_idle")]
    jump_timer: JumpTimer,
    /// For how long the eye has been under water, under rules that limit breath.
    #[serde(default)]
    pub seconds_submerged: f64,
    #[serde(default, skip_serializing_if = "Momentum::is_zero")]
    pub momentum: Momentum,
    /// How far movers have taken it in this step, until it makes its own move.
    #[serde(skip)]
    carried: DVec3,
}

impl Player {
    pub fn new(world: &World, feet: DVec3) -> Self {
        Self {
            body: Body::upright(feet, Body::PLAYER_SIZE),
            orientation: Orientation::UPRIGHT,
            vertical_speed: 0.0,
            ground: Some(DVec3::Z),
            mode: Mode::Walk,
            eye_height: EYE_HEIGHT,
            rules: MovementRules::of(world),
            jump_timer: JumpTimer::default(),
            seconds_submerged: 0.0,
            momentum: Momentum::default(),
            carried: DVec3::ZERO,
        }
    }

    /// Throws it, as a jump pad does.
    pub fn set_velocity(&mut self, velocity: DVec3) {
        self.vertical_speed = 0.0;
        self.momentum = Momentum::default();
        self.add_velocity(velocity);
        if self.vertical_speed > 0.0 {
            self.leave_ground();
        }
    }

    /// Knocks it back, as a blow or a blast does.
    pub fn push(&mut self, impulse: DVec3) {
        self.add_velocity(impulse);
        if self.vertical_speed >= LEAST_LIFT {
            self.leave_ground();
        } else if self.ground.is_some() {
            self.vertical_speed = 0.0;
        }
    }

    fn leave_ground(&mut self) {
        self.ground = None;
        self.jump_timer.leave_ground();
    }

    /// Under rules with no inertia, its walking comes on top of this.
    pub fn velocity(&self) -> DVec3 {
        self.momentum.velocity(self.orientation.up) + self.orientation.up * self.vertical_speed
    }

    pub fn add_velocity(&mut self, change: DVec3) {
        let up = self.orientation.up;
        // A zone's terminal speed may have let it fall faster than any throw.
        let fastest_fall = self.vertical_speed.min(-Momentum::FASTEST);
        self.vertical_speed = (self.vertical_speed + change.dot(up)).clamp(fastest_fall, Momentum::FASTEST);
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

    /// With or without the sprint button, whichever is faster.
    pub fn top_speed(&self) -> f64 {
        self.rules.speed * self.rules.sprint.max(1.0)
    }

    pub fn rules(&self) -> &MovementRules {
        &self.rules
    }

    pub fn top_speed_buttons(&self) -> Buttons {
        if self.rules.sprint > 1.0 { Buttons::SPRINT } else { Buttons::empty() }
    }

    pub fn swims_by_look(&self) -> bool {
        self.rules.swim_speed > 0.0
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

    pub(super) fn is_in_water_zone(&self, world: &World) -> bool {
        self.primary_zone(world).is_some_and(|zone| zone.kind == ZoneKind::Water)
    }

    pub fn step(&mut self, world: &World, input: &Input) {
        self.step_among(world, input, &[], &[], 1.0);
    }

    /// With the faces of the doors and lifts nearby, the boxes of the bodies that block it, and a factor for its speed.
    pub fn step_among(&mut self, world: &World, input: &Input, movers: &[Polygon], bodies: &[Aabb], speed_factor: f64) {
        let zone = self.primary_zone(world);
        let physics = zone.map_or(world.entity_lists().physics, |zone| zone.physics);
        let surroundings = self.surroundings(world, zone);
        let level = |frame| Orientation::view_axes(frame, input.look.with_y(0.0));
        self.orientation.turn_toward(physics.up, level(self.orientation.frame).z_axis);
        if std::mem::replace(&mut self.mode, input.mode) == Mode::Noclip && input.mode != Mode::Noclip {
            self.body = nearest_free(world, self.body);
        }

        let held = |button| input.buttons.contains(button);
        let up = self.orientation.up;
        let camera = self.camera_toward(self, 0.0, input.look, DEFAULT_FOV);
        let walk = input.walk.as_dvec2().clamp_length_max(1.0);
        let pace = |factor| if held(Buttons::SPRINT) { factor } else { 1.0 };
        let wants_to_crouch =
            held(Buttons::CROUCH) && input.mode == Mode::Walk && surroundings != Surroundings::Swimming;
        let free_direction = || {
            let lift = f64::from(held(Buttons::JUMP)) - f64::from(held(Buttons::CROUCH));
            (camera.axes * DVec3::new(walk.x, 0.0, walk.y) + up * lift).clamp_length_max(1.0)
        };
        let carried = std::mem::take(&mut self.carried);
        let before = *self;
        // The motions that it tries in this step: `wish` by its input and momentum, and `rise` along its up.
        let wish;
        let rise;
        if input.mode == Mode::Walk {
            let is_crouching = wants_to_crouch || crouch::is_crouched(&self.body);
            let speed =
                self.rules.speed * speed_factor * if is_crouching { CROUCHING } else { pace(self.rules.sprint) };
            let direction = level(self.orientation.frame) * DVec3::new(walk.x, 0.0, walk.y);
            let jumps = self.jump_timer.jumps(held(Buttons::JUMP), self.ground.is_some(), self.rules.jump_grace);
            if surroundings == Surroundings::Swimming {
                let velocity = acceleration::in_water(self.velocity(), free_direction(), up, &self.rules);
                self.set_velocity(velocity);
                wish = self.momentum.motion(up);
                rise = self.vertical_speed * STEP_SECONDS;
            } else {
                wish = self.run(direction.reject_from_normalized(up) * speed, surroundings, jumps);
                // A lift that has caught up with it in the air has already made some of its rise.
                let lifted = if self.ground.is_none() { carried.dot(up).max(0.0) } else { 0.0 };
                rise = self.fall(surroundings, &physics, input, jumps) * STEP_SECONDS - lifted;
            }
        } else {
            wish = free_direction() * BASE_SPEED * physics.fly_mult * pace(FAST_FLIGHT) * STEP_SECONDS;
            rise = 0.0;
            self.set_velocity(DVec3::ZERO);
            self.ground = None;
        }

        if input.mode == Mode::Noclip {
            self.body.centre += wish;
        } else {
            // Room for the steepest slope, a step up or down, standing up, and the body's own turning.
            let headroom = Body::PLAYER_SIZE.z - self.body.half_size.z * 2.0;
            let reach = wish.length() * STEEPEST_RISE + rise.abs() + STEP_HEIGHT + headroom + REACH_MARGIN;
            let colliders =
                Colliders::for_viewer(world, self.body.bounds().grown(reach), &self.body, &camera.observed())
                    .with(movers)
                    .with_bodies(bodies, &self.body);
            let mut slide = SlideMove { colliders: &colliders, body: self.body, up };
            self.turn_body(&mut slide);
            crouch::fit_body(&mut slide, wants_to_crouch && !held(Buttons::KEEP_HEIGHT), self.eye_height);
            if input.mode == Mode::Fly {
                slide.slide(wish, |_, _| false);
            } else {
                self.walk(&mut slide, wish, rise);
                let shortfall = wish - (slide.body.centre - before.body.centre);
                self.momentum.lose_to_walls(shortfall, up);
                let is_at_bank = shortfall.dot(wish) > wish.length_squared() * BLOCKED && walk.y > 0.0;
                if surroundings == Surroundings::Swimming && is_at_bank && !world.is_water_at(self.eye()) {
                    self.vertical_speed = physics.swim_up;
                }
                match (before.ground, self.ground) {
                    (Some(_), None) if carried != DVec3::ZERO => self.add_velocity(carried / STEP_SECONDS),
                    (None, Some(_)) if !self.rules.has_inertia() => self.momentum = Momentum::default(),
                    _ => {}
                }
                if self.ground.is_none() && ladder::holds_on(input) {
                    before.keep_to_ladder(world, &mut slide);
                }
            }
            self.body = slide.body;
        }
        let is_crouched = crouch::is_crouched(&self.body);
        let resting = if wants_to_crouch || is_crouched { CROUCHED_EYE_HEIGHT } else { EYE_HEIGHT };
        self.eye_height += (resting - self.eye_height) * EYE_EASING * STEP_SECONDS;
        if is_crouched {
            self.eye_height = self.eye_height.min(HIGHEST_CROUCHED_EYE);
        }
    }

    fn surroundings(&self, world: &World, zone: Option<&Zone>) -> Surroundings {
        match zone.map(|zone| zone.kind) {
            Some(ZoneKind::Ladder) => Surroundings::Ladder,
            Some(ZoneKind::Water) if !self.swims_by_look() => Surroundings::Floating,
            // Its waist is counted as if it stood, or crouching in a puddle would be swimming.
            Some(_) if self.swims_by_look() && world.is_water_at(self.feet() + self.orientation.up * WAIST_HEIGHT) => {
                Surroundings::Swimming
            }
            _ => Surroundings::Dry,
        }
    }

    /// Updates the momentum, and returns the level motion of the step. `wish` is the velocity that the input asks for.
    fn run(&mut self, wish: DVec3, surroundings: Surroundings, jumps: bool) -> DVec3 {
        let up = self.orientation.up;
        let is_held_up = surroundings != Surroundings::Dry;
        if !self.rules.has_inertia() {
            if self.ground.is_some() || is_held_up {
                self.momentum.brake();
            }
            return wish * STEP_SECONDS + self.momentum.motion(up);
        }
        // A jump on landing meets no friction, so it keeps the speed of the last.
        let has_grip = self.ground.is_some() && !jumps || is_held_up;
        let accelerate = if has_grip { acceleration::on_ground } else { acceleration::in_air };
        self.momentum = Momentum::new(accelerate(self.momentum.velocity(up), wish, &self.rules));
        self.momentum.motion(up)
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
    fn fall(&mut self, surroundings: Surroundings, physics: &Physics, input: &Input, jumps: bool) -> f64 {
        let mut before = None;
        match surroundings {
            Surroundings::Ladder => self.vertical_speed = ladder::climb(input) * physics.ladder_speed,
            Surroundings::Floating => {
                let speed = if input.buttons.contains(Buttons::JUMP) { physics.swim_up } else { self.vertical_speed };
                self.vertical_speed =
                    ((speed - physics.water_gravity * STEP_SECONDS) * physics.water_drag).max(-physics.terminal);
            }
            Surroundings::Dry | Surroundings::Swimming => {
                let speed = if jumps { physics.jump } else { self.vertical_speed };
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
            let air_step = self.rules.air_step.min(STEP_HEIGHT);
            // Near the ground the full step holds, so that a jump up stairs is not stopped by a riser.
            slide.walk_over(wish, |mut from| {
                let is_full =
                    old_ground.is_some() || air_step == STEP_HEIGHT || from.find_ground(STEP_HEIGHT).is_some();
                if is_full { STEP_HEIGHT } else { air_step }
            });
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
