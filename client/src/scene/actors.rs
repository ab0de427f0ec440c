//! Pickups, doors and portals.

use glam::{DVec3, Vec3};
use ozone_engine::{
    geometry::Placement,
    render::SpriteShape,
    sim::{ItemKind, Pool},
    world::Prop,
};

use super::{SceneBuilder, playing};
use crate::powers::power_colour;

impl SceneBuilder<'_> {
    pub(super) fn doors(&mut self) {
        for mover in self.game.simulation.movers() {
            for part in mover.parts {
                let mut prop = part.carried_by(&mover.pose);
                if mover.previous != mover.pose {
                    prop = part.carried_by(&mover.previous).toward(prop.placement(), self.fraction);
                }
                self.scene.movers.push(playing(prop, mover.clip));
            }
        }
        self.scene.removed_movers.extend(self.game.simulation.removed_mover_parts().filter_map(Prop::mover_id));
    }

    pub(super) fn pickups(&mut self) {
        for pickup in self.game.simulation.pickups() {
            let place = pickup.previous.lerp(pickup.centre, self.fraction);
            let (item, phase) = (pickup.item, self.now + pickup.index as f64 * 1.7);
            let model = self.resolver.item(self.game.world.assets(), item, &item.model.path);
            // A gun at its true size is hard to spot.
            let enlargement = item.weapon().map_or(1.0, |_| (1.3 / model.bounds().size().max_element()).min(2.2));
            let (scale, centre) =
                (item.model.scale * enlargement, place + DVec3::Z * (0.15 + 0.08 * (phase * 2.5).sin()));
            let mut placement = Placement::new(centre, phase * 90.0, 0.0, 0.0);
            placement.origin = placement.to_world(-model.bounds().centre() * scale);
            self.scene.movers.push(self.prop(model, item.model.texture.as_deref(), placement, scale));
            // Supplies lie about by the dozen, so only what is worth a detour has a wide glow.
            let (colour, size) = match &item.kind {
                ItemKind::Instant(effect) | ItemKind::Consumable(Some(effect)) if effect.pool == Pool::Health => {
                    (Vec3::new(1.0, 0.3, 0.3), 1.5)
                }
                ItemKind::Instant(_) | ItemKind::Consumable(_) | ItemKind::Worn { .. } | ItemKind::Armor { .. } => {
                    (Vec3::new(0.3, 0.6, 1.0), 1.8)
                }
                ItemKind::Powerup(powerup) => (power_colour(powerup.power) * 1.5, 2.8 + 0.3 * (phase * 4.0).sin()),
                ItemKind::Ammo(_) => (Vec3::new(0.7, 0.5, 0.2), 1.4),
                _ => (Vec3::new(1.0, 0.75, 0.3), 1.8),
            };
            let behind = (centre - self.camera.eye).normalize_or_zero() * 0.3;
            self.glow(centre + behind, size, colour, 0.5);
        }
    }

    /// A sheet across the thinnest side of each box, with ripples that run inward.
    pub(super) fn portals(&mut self) {
        const BLUE: Vec3 = Vec3::new(0.25, 0.6, 1.0);
        for portal in self.game.simulation.portals() {
            let (centre, half) = (portal.centre(), portal.size() / 2.0);
            let [x, y, z] = DVec3::AXES.map(|axis| axis * half);
            let (across, up) =
                if half.z < half.x.min(half.y) { (x, y) } else { (if half.x >= half.y { x } else { y }, z) };
            self.shine(SpriteShape::Sheet { centre, across, up }, BLUE, 0.22, 0.0);
            self.shine(SpriteShape::Sheet { centre, across, up }, BLUE * 2.0, 0.6, 1.5);
            for ripple in 0..4 {
                let size = 1.0 - (self.now * 0.25 + f64::from(ripple) / 4.0).fract();
                let corners =
                    [across + up, across - up, -across - up, up - across].map(|corner| centre + corner * size);
                for (from, to) in corners.into_iter().zip(corners.into_iter().cycle().skip(1)) {
                    self.shine(
                        SpriteShape::Streak { from, to, width: 0.07 },
                        BLUE * 1.6,
                        size * (1.0 - size) * 3.0,
                        0.0,
                    );
                }
            }
        }
    }
}
