//! Explosions, and the pieces of what has broken. As with sparks, each one's place follows from its age.

use glam::{DVec3, Vec3};
use ozone_engine::{geometry::Placement, render::SpriteShape, world::Light};

use super::SceneBuilder;
use crate::feedback::{BLAST_SECONDS, Fireball, WRECK_SECONDS, Wreck};

const FLAME: Vec3 = Vec3::new(1.0, 0.45, 0.12);
const GRAVITY: f64 = 18.0;

fn stray(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0))
}

impl SceneBuilder<'_> {
    pub(super) fn wrecks(&mut self) {
        for wreck in &self.game.feedback.wrecks {
            let Wreck { mover, bounds, floor } = wreck.value;
            let Some(parts) = self.game.simulation.mover(mover).map(|mover| mover.parts) else { continue };
            let age = (self.now - wreck.time).max(0.0);
            let mut random = fastrand::Rng::with_seed(mover as u64);
            let span = bounds.size().length();
            // They shrink away at the end.
            let size = (span * 0.11).clamp(0.15, 0.7) * (wreck.left(self.now, WRECK_SECONDS) * 5.0).min(1.0);
            for part in parts.iter().cycle().take((span * 4.0).clamp(8.0, 28.0) as usize) {
                let offset = stray(&mut random);
                let start = bounds.centre() + offset * bounds.size() * 0.4;
                let velocity = offset * 2.0 + stray(&mut random) * 1.5 + DVec3::Z * 2.5;
                let scale = size * (0.5 + random.f64());
                let drop = (start.z - floor - 0.2 * scale).max(0.0);
                let flight = age.min((velocity.z + (velocity.z.powi(2) + 2.0 * GRAVITY * drop).sqrt()) / GRAVITY);
                let at = start + velocity * flight - DVec3::Z * GRAVITY * flight * flight / 2.0;
                let turn = stray(&mut random) * (180.0 + 400.0 * flight);
                self.scene.movers.push(part.shard(Placement::new(at, turn.x, turn.y, turn.z), scale));
                let dust = SpriteShape::Billboard { centre: start + offset * age, size: size * (3.0 + 4.0 * age) };
                self.blend(dust, Vec3::splat(0.5), wreck.left(self.now, 0.8) * 0.25, 1.5);
            }
        }
    }

    pub(super) fn blasts(&mut self) {
        for blast in &self.game.feedback.blasts {
            let Fireball { at, radius } = blast.value;
            let age = (self.now - blast.time).max(0.0);
            let heat = blast.left(self.now, 0.55);
            let smoke = blast.left(self.now, BLAST_SECONDS);
            let spread = radius * 0.35 * (1.0 - (-9.0 * age).exp());
            let mut random = fastrand::Rng::with_seed(at.element_sum().to_bits());
            for _ in 0..14 {
                let way = stray(&mut random) + DVec3::Z * 0.35;
                let centre = at + way * spread + DVec3::Z * age;
                let size = radius * (0.25 + 0.2 * random.f64()) + spread * 0.5;
                self.blend(SpriteShape::Billboard { centre, size }, Vec3::splat(0.07), smoke * (1.0 - heat) * 0.6, 1.2);
                if heat > 0.0 {
                    self.glow(centre, size, FLAME * 2.0, heat);
                    let from = at + way * radius * age * 2.5;
                    self.shine(SpriteShape::Streak { from, to: from + way * 0.5, width: 0.07 }, FLAME * 4.0, heat, 0.7);
                }
            }
            if heat > 0.0 {
                self.glow(at, radius * 0.8, Vec3::new(3.0, 2.4, 1.4), heat * heat);
                self.scene.flashes.push(Light::point(at, FLAME * 3.0 * heat as f32, radius * 2.0));
            }
        }
    }
}
