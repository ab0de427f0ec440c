//! The pieces of what has broken. As with sparks, each one's place follows from its age.

use glam::{DVec3, Vec3};
use ozone_engine::geometry::Placement;

use super::{SceneBuilder, pictures::SheetCell};
use crate::{
    feedback::{WRECK_SECONDS, Wreck},
    random::stray,
};

const GRAVITY: f64 = 18.0;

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
                let dust = SheetCell::smoke(offset.x.abs()).lit(Vec3::splat(0.55), wreck.left(self.now, 0.8) * 0.25);
                self.billboard(dust, start + offset * age, size * (2.5 + 3.0 * age), offset.y * 3.0);
            }
        }
    }
}
