//! Tracers, sparks, blood and marks. A particle's place follows from its age, so nothing is simulated.

use glam::{DVec3, Vec3, Vec4};
use ozone_engine::{
    render::{Sprite, SpriteShape},
    world::Light,
};

use super::SceneBuilder;
use crate::{
    config::table,
    feedback::{BURST_SECONDS, Burst, BurstKind, Decal, MARK_SECONDS, Timed},
};

pub const FIRE: Vec3 = Vec3::new(1.0, 0.68, 0.3);
const GRAVITY: f64 = 14.0;

/// One particle of a burst.
struct Debris {
    position: DVec3,
    velocity: DVec3,
}

impl SceneBuilder<'_> {
    pub(super) fn blend(&mut self, shape: SpriteShape, colour: Vec3, alpha: f64, falloff: f32) {
        let colour = Vec4::from((colour, alpha as f32));
        self.scene.sprites.push(Sprite { shape, colour, is_additive: false, falloff });
    }

    pub(super) fn marks(&mut self) {
        for mark in &self.game.feedback.marks {
            let Decal { centre, normal } = mark.value;
            let shape = |size| SpriteShape::Mark { centre, normal, size };
            let alpha = (mark.left(self.now, MARK_SECONDS) * 8.0).min(1.0);
            self.blend(shape(0.42), Vec3::splat(0.03), alpha * 0.6, 1.0);
            self.blend(shape(0.15), Vec3::ZERO, alpha, 0.25);
            let heat = mark.left(self.now, 0.7);
            if heat > 0.0 {
                self.shine(shape(0.2), FIRE * 2.0, heat, 1.5);
            }
        }
    }

    pub(super) fn tracers(&mut self) {
        for shot in self.game.simulation.projectiles() {
            let head = shot.previous.lerp(shot.position, self.fraction);
            let distance = head.distance(self.camera.eye);
            // The player's own would fill the view as it leaves.
            let length = (shot.velocity.length() * 0.05).min(distance - 1.2);
            if length > 0.0 {
                let from = head - shot.velocity.normalize_or_zero() * length;
                let width = if shot.is_players { 0.05 } else { 0.3 };
                self.shine(SpriteShape::Streak { from, to: head, width }, shot.colour * 1.8, 1.0, 1.0);
                self.glow(head, width * 2.5, shot.colour * 2.0, 1.0);
            }
            if !shot.is_players {
                self.glow(head, 1.3, shot.colour * Vec3::new(1.5, 0.6, 0.4), 0.8);
                self.scene.flashes.push(Light::point(head, shot.colour * 0.8, 4.0));
            }
        }
    }

    pub(super) fn bursts(&mut self) {
        for burst in &self.game.feedback.bursts {
            let Burst { kind, at, direction } = &burst.value;
            let at = *at;
            let flash = burst.left(self.now, 0.1);
            let left = burst.left(self.now, BURST_SECONDS);
            let haze = |growth: f64| SpriteShape::Billboard {
                centre: at + direction * (0.8 - 0.5 * left),
                size: growth * (1.3 - left),
            };
            match kind {
                BurstKind::Blood | BurstKind::Kill if self.config.is_on(table::GORE) => {
                    const BLOOD: Vec3 = Vec3::new(0.55, 0.02, 0.02);
                    let (count, growth) = if *kind == BurstKind::Kill { (24, 1.6) } else { (6, 0.9) };
                    self.blend(haze(growth), BLOOD, left * left * 0.45, 1.0);
                    for Debris { position: centre, .. } in self.particles(burst, count, 3.5, GRAVITY) {
                        self.blend(SpriteShape::Billboard { centre, size: 0.07 * left }, BLOOD, 1.0, 0.0);
                    }
                }
                BurstKind::Sparks | BurstKind::Blood | BurstKind::Kill => {
                    self.blend(haze(1.0), Vec3::splat(0.5), left * 0.35, 1.5);
                    self.glow(at + direction * 0.15, 0.9, FIRE * 3.0, flash);
                    for Debris { position: from, velocity } in self.particles(burst, 7, 5.5, GRAVITY) {
                        let streak = SpriteShape::Streak { from, to: from + velocity * 0.04, width: 0.05 };
                        self.shine(streak, FIRE * 3.0, burst.left(self.now, 0.4), 0.7);
                    }
                }
                BurstKind::Glitter => {
                    for Debris { position: centre, .. } in self.particles(burst, 12, 1.6, -1.0) {
                        self.glow(centre, 0.16, Vec3::new(2.0, 1.8, 1.0), left);
                    }
                }
                BurstKind::Muzzle if flash > 0.0 => {
                    self.glow(at + direction * 0.6, 1.6, FIRE * 3.0, flash);
                    self.scene.flashes.push(Light::point(at + direction, FIRE * 1.5 * flash as f32, 7.0));
                }
                BurstKind::Muzzle => {}
                BurstKind::Warp => self.warp(at, left),
            }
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

    fn particles(
        &self,
        burst: &Timed<Burst>,
        count: usize,
        speed: f64,
        gravity: f64,
    ) -> impl Iterator<Item = Debris> + use<> {
        let Burst { at, direction, .. } = burst.value;
        let born = burst.time;
        let pull = DVec3::NEG_Z * gravity;
        let mut random = fastrand::Rng::with_seed((at.element_sum() + born).to_bits());
        let age = (self.now - born).max(0.0);
        let particle = move |_| {
            let stray = DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0));
            let velocity = (direction * 0.6 + stray + DVec3::Z * 0.3) * speed;
            Debris { position: at + velocity * age + pull * age * age / 2.0, velocity: velocity + pull * age }
        };
        (0..count).map(particle)
    }
}
