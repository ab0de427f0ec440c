//! Shots on their way: projectiles and their trails, tracers and beams.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3};
use ozone_engine::{
    geometry::Placement,
    sim::{Gun, Projectile, Trail, WeaponStyle},
    world::Light,
};

use super::{SceneBuilder, pictures::SheetCell};
use crate::{
    feedback::{BEAM_SECONDS, PUFF_SECONDS, ShotLine, Timed, TrailPuff},
    random::seeded,
};

/// Every light costs each pixel that it may reach, so only this many projectiles have one.
const MOST_LIGHTS: usize = 2;
const FARTHEST_LIGHT: f64 = 40.0;

impl SceneBuilder<'_> {
    pub(super) fn projectiles(&mut self) {
        let mut lights = 0;
        for shot in self.game.simulation.projectiles() {
            let at = shot.shown_at(self.fraction);
            let distance = at.distance(self.camera.eye);
            // The player's own would fill the view as it leaves.
            let is_bulky = shot.flight.trail == Trail::Fire || shot.flight.bounce > 0.0 && shot.age < 0.2;
            if shot.is_players && distance < if is_bulky { 3.5 } else { 1.5 } {
                continue;
            }
            let heading = shot.velocity.normalize_or(DVec3::Y);
            self.projectile_model(shot, at, heading);
            let is_grenade = shot.flight.bounce > 0.0 && shot.flight.model.is_some();
            let is_burning = shot.flight.trail == Trail::Fire;
            let least_gravity = if shot.flight.model.is_some() { 0.0 } else { Gun::GRAVITY };
            let is_thrown = !shot.is_players && shot.flight.gravity > least_gravity;
            if is_grenade {
                let blink = 0.6 + 0.4 * (shot.age * 25.0).sin();
                // The player's own starts in line with the target, which a full glow would hide.
                let size = if shot.is_players { (2.0 * shot.age).min(1.2) } else { 1.2 };
                self.billboard(SheetCell::GLOW.shining(Vec3::new(2.0, 0.5, 0.1), blink), at, size, 0.0);
            } else if is_burning {
                self.burning(shot, at, heading);
            } else if is_thrown {
                self.thrown(shot, at, heading);
            } else if !shot.is_players {
                self.bolt(shot, at, heading);
            } else if shot.flight.trail != Trail::None {
                let tail = at - heading * (shot.velocity.length() * 0.05).min(distance - 1.2);
                self.streak(SheetCell::SPARK.shining(shot.colour * 2.0, 1.0), tail, at, 0.08);
                self.billboard(SheetCell::GLOW.shining(shot.colour * 2.0, 1.0), at, 0.16, 0.0);
            }
            if (is_burning || !shot.is_players && !is_grenade && !is_thrown)
                && distance < FARTHEST_LIGHT
                && lights < MOST_LIGHTS
            {
                let (colour, radius) =
                    if is_burning { (WeaponStyle::FLAME * 1.2, 8.0) } else { (shot.colour * 0.8, 4.0) };
                self.scene.flashes.push(Light::point(at, colour, radius));
                lights += 1;
            }
        }
    }

    fn projectile_model(&mut self, shot: &Projectile, at: DVec3, heading: DVec3) {
        let Some(path) = &shot.flight.model else { return };
        let model = self.resolver.model(self.game.world.assets(), path, format_args!("Projectiles/bolt"));
        let right = heading.cross(DVec3::Z).normalize_or(DVec3::X);
        let mut rotation = glam::DMat3::from_cols(right, heading, right.cross(heading));
        if shot.flight.gravity > Gun::GRAVITY && shot.velocity.length() > 2.0 {
            rotation *= glam::DMat3::from_rotation_x(-12.0 * shot.age);
        }
        self.scene.movers.push(self.prop(model, None, Placement { origin: at, rotation }, 1.0));
    }

    /// A rocket's exhaust or, where there is no model, a ball of fire.
    fn burning(&mut self, shot: &Projectile, at: DVec3, heading: DVec3) {
        let turn = shot.age * 14.0;
        if shot.flight.model.is_some() {
            let nozzle = at - heading * 0.55;
            let flame = WeaponStyle::FLAME * 2.0;
            self.streak(SheetCell::FLAME.shining(flame, 1.0), nozzle, nozzle - heading * 1.6, 0.5);
            self.billboard(SheetCell::STAR.shining(flame, 1.0), nozzle, 0.8, turn);
        } else {
            self.billboard(SheetCell::GLOW.shining(WeaponStyle::FLAME, 0.8), at, 2.4, 0.0);
            self.billboard(SheetCell::fireball(0.2).unlit(Vec3::splat(1.1), 1.0), at, 1.4, turn);
        }
    }

    /// What an enemy throws or spits: a model, a stone that trails dust, or a gob.
    fn thrown(&mut self, shot: &Projectile, at: DVec3, heading: DVec3) {
        let distance = at.distance(self.camera.eye);
        if shot.flight.model.is_some() {
            // A dull thing would be lost against a wall, so it glints, and as widely from afar.
            let size = 0.12 * distance;
            self.streak(SheetCell::SPARK.shining(shot.colour, 0.6), at - heading * 2.0, at, 0.3);
            self.billboard(SheetCell::GLINT.shining(shot.colour * 2.5, 1.0), at, size, shot.age * 12.0);
            self.billboard(SheetCell::RING.shining(shot.colour, 0.7), at, 0.5 * size, 0.0);
        } else if shot.flight.trail == Trail::Smoke {
            let turn = shot.age * 9.0 + shot.velocity.x;
            self.billboard(SheetCell::CHIP.unlit(shot.colour * 1.4, 1.0), at, 0.9, turn);
            for (behind, size) in [(0.7, 0.4), (1.3, 0.25)] {
                let aside = self.camera.axes * DVec2::from_angle(0.3 * turn + 4.0 * behind).extend(0.0) * 0.4;
                self.billboard(SheetCell::CHIP.unlit(shot.colour, 1.0), at - heading * behind + aside, size, -turn);
            }
        } else {
            let size = (0.024 * distance).max(0.26);
            self.billboard(SheetCell::splat(0.0).unlit(shot.colour, 1.0), at, 1.6 * size, shot.age * 5.0);
            for (behind, width) in [(0.0, 0.8), (3.0, 0.45), (5.0, 0.3)] {
                let head = at - heading * behind * size;
                let tail = head - heading * 3.0 * width * size;
                self.streak(SheetCell::DROPLET.unlit(shot.colour * 0.85, 1.0), tail, head, width * size);
            }
        }
    }

    /// An enemy's shot, which must show against any wall and at any range.
    fn bolt(&mut self, shot: &Projectile, at: DVec3, heading: DVec3) {
        let size = (at.distance(self.camera.eye) * 0.022).max(0.62);
        let colour = shot.colour.powf(2.5);
        self.streak(SheetCell::SPARK.shining(colour * 1.5, 0.9), at - heading * 2.2, at, 0.7 * size);
        self.billboard(SheetCell::ORB.unlit(colour, 1.0), at, size, shot.age * 9.0);
        self.billboard(SheetCell::GLOW.shining(colour + 0.7, 1.0), at, 1.5 * size, 0.0);
    }

    pub(super) fn trails(&mut self) {
        for puff in self.game.feedback.puffs.iter().rev() {
            let TrailPuff { at, is_burning } = puff.value;
            let left = puff.left(self.now, PUFF_SECONDS);
            let pick = seeded(at, puff.time).f64();
            // Smoke would hide the fight if it were at the player's face, or lined up on the crosshair.
            let (direction, distance) = (at - self.camera.eye).normalize_and_length();
            let off_centre = direction.distance(self.camera.axes.z_axis);
            let clearness = (distance / 3.0 - 0.7).clamp(0.0, 1.0) * (off_centre / 0.15).clamp(0.15, 1.0);
            let centre = at + DVec3::Z * (0.3 + 0.4 * pick) * (1.0 - left);
            let size = if is_burning { 1.5 - 0.9 * left } else { 0.9 - 0.55 * left };
            let heat = puff.left(self.now, 0.1);
            let picture = if is_burning && heat > 0.0 {
                SheetCell::fireball(1.0 - heat).unlit(Vec3::ONE, clearness)
            } else {
                SheetCell::smoke(pick).lit(Vec3::splat(0.7), 0.6 * left * clearness)
            };
            self.billboard(picture, centre, size, pick * TAU);
        }
    }

    pub(super) fn shot_lines(&mut self) {
        for line in self.game.feedback.lines.iter().rev() {
            let ShotLine { from, to, colour, trail, muzzle_sides } = line.value;
            let from = muzzle_sides.map_or(from, |sides| sides[usize::from(self.hand_side() < 0.0)]);
            match trail {
                Trail::Rail => self.beam(line, from),
                Trail::None => {}
                Trail::Tracer | Trail::Smoke | Trail::Fire => self.tracer(from, to, colour, self.now - line.time),
            }
        }
    }

    /// The shot has already landed. This only shows where it went.
    fn tracer(&mut self, from: DVec3, to: DVec3, colour: Vec3, age: f64) {
        const SPEED: f64 = 260.0;
        const LENGTH: f64 = 7.0;
        let (direction, distance) = (to - from).normalize_and_length();
        let tail = 0.6 + age.max(0.0) * SPEED;
        if tail < distance {
            let [foot, head] = [tail, distance.min(tail + LENGTH)].map(|along| from + direction * along);
            self.streak(SheetCell::SPARK.shining(colour * 1.6, 0.9), foot, head, 0.035 + 0.003 * tail);
        }
    }

    /// A core that thins away, in a spiral that widens.
    fn beam(&mut self, line: &Timed<ShotLine>, from: DVec3) {
        const SPIRAL_STEP: f64 = 0.3;
        const MOST_STEPS: f64 = 130.0;
        let ShotLine { to, colour, .. } = line.value;
        let left = line.left(self.now, BEAM_SECONDS);
        let (direction, distance) = (to - from).normalize_and_length();
        // It is thin at the muzzle, where it would else fill the view.
        let stops = [0.0, 1.0, 3.0, 8.0, f64::INFINITY].map(|along| from + direction * along.min(distance));
        for (ends, width) in stops.windows(2).zip([0.1, 0.18, 0.3, 0.45]) {
            let core = SheetCell::BEAM.shining(colour * 1.8 + left.powi(3) as f32, left * left);
            self.streak(core, ends[0], ends[1], width * left);
        }
        let (right, up) = direction.any_orthonormal_pair();
        let coil = |step: f64| {
            let along = step * SPIRAL_STEP;
            let (sin, cos) = (step * 0.8 + 2.0 * left).sin_cos();
            let radius = (0.42 - 0.27 * left) * (0.15 + along / 5.0).min(1.0);
            from + direction * along + (right * cos + up * sin) * radius
        };
        for step in (0..(distance / SPIRAL_STEP).min(MOST_STEPS) as u32).map(f64::from) {
            let width = 0.015 + 0.07 * (step / 25.0).min(1.0);
            self.streak(SheetCell::BEAM.shining(colour * 1.5, left), coil(step), coil(step + 1.0), width);
        }
    }
}
