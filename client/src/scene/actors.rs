//! NPCs, pickups, doors and portals.

use glam::{DVec3, Vec3};
use ozone_engine::{
    geometry::Placement,
    render::SpriteShape,
    sim::{ItemKind, NpcView, Pool},
    world::{Light, Prop},
};

use super::{Builder, playing};

const WARNING: Vec3 = Vec3::new(1.0, 0.25, 0.08);

impl Builder<'_> {
    pub(super) fn doors(&mut self) {
        for mover in self.game.simulation.movers() {
            let placement = mover.previous.lerp(&mover.placement, self.fraction);
            let prop = mover.model.map(|model| Prop::new(model.clone(), None, placement, 1.0));
            self.scene.movers.extend(prop.map(|prop| playing(prop, mover.clip)));
        }
    }

    pub(super) fn npcs(&mut self) {
        for npc in self.game.simulation.npcs() {
            let (look, mut placement) = (&npc.kind.look, npc.previous.lerp(&npc.placement, self.fraction));
            let flinch = npc.seconds_since_hurt.map_or(0.0, |seconds| (1.0 - seconds / 0.2).max(0.0));
            placement.rotation *= Placement::new(DVec3::ZERO, 0.0, -14.0 * flinch, 0.0).rotation;
            let model = self.wardrobe.model(self.game.world.assets(), look, || format!("Npc/{}", npc.kind.name));
            self.scene.movers.push(playing(self.prop(model, look, placement, look.scale), Some(npc.clip)));
            self.warn_of_attack(&npc, placement);
        }
    }

    /// A glow that swells until the attack lands.
    fn warn_of_attack(&mut self, npc: &NpcView, placement: Placement) {
        let Some(windup) = npc.windup else { return };
        let (ahead, height) = if npc.kind.gun.is_some() { (1.1, 1.25) } else { (0.5, 1.75) };
        let at = placement.to_world(DVec3::new(0.0, ahead, height));
        self.glow(at, 0.4 + 0.8 * windup, WARNING * 2.5, 0.4 + 0.6 * windup);
        self.scene.flashes.push(Light::point(at, WARNING * windup as f32, 4.0));
    }

    pub(super) fn pickups(&mut self) {
        for pickup in self.game.simulation.pickups() {
            let (item, phase) = (pickup.item, self.now + pickup.centre.x + pickup.centre.y);
            let model = self.wardrobe.item(self.game.world.assets(), item, &item.look);
            // A gun at its true size is hard to spot.
            let enlargement = item.weapon().map_or(1.0, |_| (1.3 / model.bounds().size().max_element()).min(2.2));
            let (scale, centre) =
                (item.look.scale * enlargement, pickup.centre + DVec3::Z * (0.15 + 0.08 * (phase * 2.5).sin()));
            let mut placement = Placement::new(centre, phase * 90.0, 0.0, 0.0);
            placement.origin = placement.to_world(-model.bounds().centre() * scale);
            self.scene.movers.push(self.prop(model, &item.look, placement, scale));
            let colour = match item.kind {
                ItemKind::Instant(effect) | ItemKind::Consumable(Some(effect)) if effect.pool == Pool::Health => {
                    [1.0, 0.3, 0.3]
                }
                ItemKind::Instant(_) | ItemKind::Consumable(_) | ItemKind::Worn { .. } => [0.3, 0.6, 1.0],
                _ => [1.0, 0.75, 0.3],
            };
            let behind = (centre - self.camera.eye).normalize_or_zero() * 0.3;
            self.glow(centre + behind, 1.8, colour.into(), 0.5);
        }
    }

    /// A sheet across the thinner side of each box, with ripples that run inward.
    pub(super) fn portals(&mut self) {
        const BLUE: Vec3 = Vec3::new(0.25, 0.6, 1.0);
        for portal in self.game.simulation.portals() {
            let (centre, half) = (portal.bounds.centre(), portal.bounds.size() / 2.0);
            let (across, up) =
                (if half.x >= half.y { DVec3::X * half.x } else { DVec3::Y * half.y }, DVec3::Z * half.z);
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
