//! Explosions: a flash, a ball of fire, sparks and rubble, and then smoke. A slam has a ring of dust instead.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3};
use ozone_engine::world::Light;

use super::{
    SceneBuilder,
    particles::{Particle, Spray, eased},
    pictures::SheetCell,
};
use crate::{
    feedback::{BLAST_SECONDS, Detonation, Timed},
    random::{seeded, stray},
};

const FLAME: Vec3 = Vec3::new(1.0, 0.45, 0.12);
const FIRE_SECONDS: f64 = 0.5;
const GRAVITY: f64 = 26.0;

fn spray_of(blast: &Timed<Detonation>, now: f64) -> Spray {
    let Detonation { at, radius, outward, .. } = blast.value;
    Spray { at: at + outward * 0.08 * radius, direction: outward, time: blast.time, now }
}

impl SceneBuilder<'_> {
    pub(super) fn blasts(&mut self) {
        for blast in self.game.feedback.blasts.iter().rev() {
            let (spray, radius) = (spray_of(blast, self.now), blast.value.radius);
            if blast.value.is_slam {
                self.shock_wave(Spray { at: blast.value.at, direction: DVec3::Z, ..spray }, radius);
                continue;
            }
            let heat = spray.left(0.4);
            if heat > 0.0 {
                let light = spray.at + spray.direction;
                self.scene.flashes.push(Light::point(light, FLAME * 3.5 * heat as f32, radius * 2.0));
            }
            self.fireball(spray, radius);
            for Particle { position, velocity, pick } in spray.particles(16, 3.0 * radius, GRAVITY) {
                let spark = SheetCell::SPARK.shining(FLAME * 2.5 + 0.3, 2.0 * spray.left(0.35 + 0.5 * pick));
                self.streak(spark, position - velocity * 0.05, position, 0.14);
            }
            if spray.direction != DVec3::ZERO {
                self.rubble(spray, 9, radius);
            }
        }
    }

    fn rubble(&mut self, spray: Spray, count: usize, radius: f64) {
        for Particle { position, pick, .. } in spray.particles(count, 1.7 * radius, GRAVITY) {
            let chip = SheetCell::CHIP.unlit(Vec3::splat(0.16), 5.0 * spray.left(1.2));
            self.billboard(chip, position, 0.15 + 0.3 * pick, spray.age() * 20.0 * (pick - 0.5));
        }
    }

    /// It runs along the ground to the rim of what the slam reaches.
    fn shock_wave(&mut self, spray: Spray, radius: f64) {
        const PUFFS: u8 = 14;
        let age = spray.age();
        let reach = radius * (0.15 + 0.85 * eased(age, 0.16));
        self.ground_ring(spray.at, reach, 0.7, SheetCell::BEAM.shining(FLAME + 0.5, spray.left(0.4)));
        let flash = SheetCell::STAR.shining(FLAME * 2.0 + 0.6, spray.left(0.12));
        self.billboard(flash, spray.at + DVec3::Z * 0.4, 0.45 * radius, spray.pick() * TAU);
        self.rubble(spray, 18, radius);
        let mut random = seeded(spray.at, spray.time);
        for puff in 0..PUFFS {
            let pick = random.f64();
            let way = DVec2::from_angle(TAU * (f64::from(puff) + pick) / f64::from(PUFFS)) * reach * 0.8;
            let dust = SheetCell::smoke(pick).lit(Vec3::new(0.7, 0.64, 0.55), 0.7 * spray.left(0.8));
            self.billboard(dust, spray.at + way.extend(0.4 + 0.6 * age), 0.8 + 0.2 * reach, pick * TAU + age);
        }
    }

    /// Half as many up close, where each fills much of the view.
    fn layers(&self, spray: Spray, radius: f64, most: u32) -> u32 {
        if spray.at.distance(self.camera.eye) < 1.3 * radius { most / 2 } else { most }
    }

    fn fireball(&mut self, spray: Spray, radius: f64) {
        let mut random = seeded(spray.at, spray.time);
        for ball in (0..self.layers(spray, radius, 7)).map(f64::from) {
            let way = (stray(&mut random) + spray.direction * 0.4) * ball.min(1.0);
            let turn = random.f64() * TAU;
            let age = spray.age() - 0.014 * ball;
            let share = age / (FIRE_SECONDS - 0.02 * ball);
            if (0.0..1.0).contains(&share) {
                let spread = 0.35 + 0.65 * eased(age, 0.08);
                let centre = spray.at + way * 0.22 * radius * spread + DVec3::Z * 1.5 * age;
                let fire = SheetCell::fireball(share).unlit(Vec3::splat(1.1), 5.0 * (1.0 - share));
                self.billboard(fire, centre, radius * (0.62 - 0.035 * ball) * spread, turn + 0.6 * age);
            }
        }
        self.billboard(
            SheetCell::STAR.shining(FLAME * 2.0 + 0.6, spray.left(0.07)),
            spray.at,
            radius,
            spray.pick() * TAU,
        );
        let wave = SheetCell::RING.shining(FLAME + 0.4, 0.5 * spray.left(0.16));
        self.billboard(wave, spray.at, radius * (0.3 + 1.3 * eased(spray.age(), 0.1)), 0.0);
    }

    pub(super) fn blast_smoke(&mut self) {
        for blast in self.game.feedback.blasts.iter().rev().filter(|blast| !blast.value.is_slam) {
            let (spray, radius) = (spray_of(blast, self.now), blast.value.radius);
            let age = spray.age();
            let thickness = (age / 0.25 - 0.7).clamp(0.0, 1.0) * spray.left(BLAST_SECONDS);
            let mut random = seeded(spray.at, -spray.time);
            for _ in 0..self.layers(spray, radius, 5) {
                let way = stray(&mut random) + spray.direction * 0.3;
                let pick = random.f64();
                let centre = spray.at + way * 0.2 * radius * eased(age, 0.3) + DVec3::Z * (0.8 + pick) * age;
                let smoke = SheetCell::smoke(pick).lit(Vec3::splat(0.2 + 0.12 * pick as f32), 0.85 * thickness);
                self.billboard(smoke, centre, radius * (0.36 + 0.14 * age), pick * TAU + (pick - 0.5) * age);
            }
        }
    }
}
