//! Bursts of sparks, dust and blood.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use ozone_engine::{render::SpriteShape, sim::WeaponStyle, world::Light};

use super::{
    SceneBuilder,
    particles::{Particle, Spray, eased},
    pictures::SheetCell,
};
use crate::feedback::{BURST_SECONDS, Burst, BurstKind};

const GRAVITY: f64 = 20.0;

impl SceneBuilder<'_> {
    pub(super) fn bursts(&mut self) {
        for burst in self.game.feedback.bursts.iter().rev() {
            let Burst { kind, at, direction, size } = burst.value;
            let spray = Spray { at, direction, time: burst.time, now: self.now };
            match kind {
                BurstKind::Blood(colour) if self.shows_gore() => self.blood(spray, colour, size),
                BurstKind::Blood(_) => self.sparks(spray, WeaponStyle::FLAME, size),
                BurstKind::Sparks(colour) => self.sparks(spray, colour, size),
                BurstKind::Impact(colour) => {
                    self.sparks(spray, colour, size);
                    self.dust(spray, size);
                }
                BurstKind::Dust => self.kicked_dust(spray, size),
                BurstKind::Glitter => {
                    for Particle { position, pick, .. } in spray.particles(10, 1.6, -1.0) {
                        let glint = SheetCell::GLINT.shining(Vec3::new(2.0, 1.8, 1.0), spray.left(BURST_SECONDS));
                        // The player walks through them.
                        let size = (0.1 + 0.14 * pick).min(0.06 * position.distance(self.camera.eye));
                        self.billboard(glint, position, size, 0.0);
                    }
                }
                BurstKind::Muzzle(colour) => self.enemy_flash(spray, colour),
                BurstKind::Warp => self.warp(at, spray.left(BURST_SECONDS)),
            }
        }
    }

    fn blood(&mut self, spray: Spray, colour: Vec3, size: f64) {
        let (age, pick) = (spray.age(), spray.pick());
        // A wound lies inside the body, which would hide it.
        let centre = spray.at + spray.direction * (0.3 + 0.6 * age) - DVec3::Z * 2.0 * age * age;
        // Up close, a cloud of the full size would hide what the enemy does next.
        let cloud = (0.85 * size).min(0.2 * size.sqrt() * centre.distance(self.camera.eye));
        let splash = SheetCell::spray(pick).unlit(colour, 2.0 * spray.left(0.18 + 0.04 * size));
        self.billboard(splash, centre, cloud * (0.55 + 0.75 * eased(age, 0.07)), pick * TAU);
        let mist = SheetCell::smoke(pick).unlit(colour * 0.6, 0.35 * spray.left(0.4));
        self.billboard(mist, centre, cloud * (0.5 + 0.8 * eased(age, 0.2)), pick * TAU);
        for Particle { position, velocity, pick } in spray.particles((8.0 * size) as usize, 4.5 + size, GRAVITY) {
            // They would be huge at the player's face.
            let width = (0.04 + 0.06 * pick).min(0.012 * position.distance(self.camera.eye));
            let drop = SheetCell::DROPLET.unlit(colour * 0.9, 4.0 * spray.left(0.45 + 0.35 * pick));
            self.streak(drop, position - velocity * width * 0.45, position, width);
        }
    }

    fn sparks(&mut self, spray: Spray, colour: Vec3, size: f64) {
        let flash = SheetCell::STAR.shining(colour * 2.0 + 0.4, spray.left(0.07));
        self.billboard(flash, spray.at + spray.direction * 0.1, 0.7 * size, spray.pick() * TAU);
        for Particle { position, velocity, pick } in spray.particles((6.0 * size) as usize, 8.0, GRAVITY) {
            let spark = SheetCell::SPARK.shining(colour * 2.2 + 0.3, 2.0 * spray.left(0.15 + 0.3 * pick));
            self.streak(spark, position - velocity * 0.04, position, 0.055);
        }
    }

    fn dust(&mut self, spray: Spray, size: f64) {
        let (age, pick) = (spray.age(), spray.pick());
        let spread = eased(age, 0.15);
        let centre = spray.at + spray.direction * (0.1 + 0.45 * spread) * size + DVec3::Z * 0.3 * age;
        let puff = SheetCell::smoke(pick).lit(Vec3::new(0.75, 0.72, 0.66), 0.6 * spray.left(0.6));
        self.billboard(puff, centre, size * (0.3 + 0.7 * spread), pick * TAU + age);
        for Particle { position, pick, .. } in spray.particles((3.0 * size) as usize, 4.0, GRAVITY) {
            let chip = SheetCell::CHIP.unlit(Vec3::splat(0.2), 4.0 * spray.left(BURST_SECONDS));
            self.billboard(chip, position, 0.06 + 0.07 * pick, age * 12.0);
        }
    }

    /// From under a heavy foot, which strikes sparks too.
    fn kicked_dust(&mut self, spray: Spray, size: f64) {
        let (age, pick) = (spray.age(), spray.pick());
        let spread = 0.55 + 0.45 * eased(age, 0.15);
        let puff = SheetCell::smoke(pick).lit(Vec3::new(1.25, 1.15, 1.0), 1.1 * spray.left(0.6));
        self.billboard(puff, spray.at + spray.direction * 0.4 * size * spread, size * spread, pick * TAU + age);
        self.sparks(spray, WeaponStyle::FLAME, 1.2);
    }

    fn enemy_flash(&mut self, spray: Spray, colour: Vec3) {
        let left = spray.left(0.08);
        if left > 0.0 {
            let flash = SheetCell::STAR.shining(colour * 2.0, left);
            self.billboard(flash, spray.at + spray.direction * 0.3, 1.3, spray.pick() * TAU);
            let light = spray.at + spray.direction;
            self.scene.flashes.push(Light::point(light, colour * 1.5 * left as f32, 7.0));
        }
    }

    /// Sparks that wind up around where a body stands. `left` goes from 1 to 0.
    fn warp(&mut self, feet: DVec3, left: f64) {
        const COLOUR: Vec3 = Vec3::new(0.55, 0.6, 1.6);
        const SPARKS: u32 = 40;
        let middle = feet + DVec3::Z * 1.3;
        // From inside, the haze would blind the player who has just arrived.
        let outside = (middle.distance(self.camera.eye) / 2.0 - 0.5).clamp(0.0, 1.0);
        self.glow(middle, 4.0 * left, COLOUR, left * left * outside);
        self.scene.flashes.push(Light::point(middle, COLOUR * left as f32, 8.0));
        for spark in 0..SPARKS {
            let share = f64::from(spark) / f64::from(SPARKS);
            let (sin, cos) = (f64::from(spark) * 2.4 - left * 4.0).sin_cos();
            let radius = 1.3 - 0.5 * left;
            let from = feet + DVec3::new(cos * radius, sin * radius, share * 2.4 + (1.0 - left) * 0.9);
            let streak = SpriteShape::Streak { from, to: from + DVec3::Z * 0.4 * left, width: 0.05 };
            self.shine(streak, COLOUR * 2.0 + 0.5, left, 0.7);
        }
    }
}
