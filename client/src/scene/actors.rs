//! NPCs, pickups, doors and portals.

use std::sync::{Arc, LazyLock};

use glam::{DVec3, Vec2, Vec3};
use ozone_engine::{
    assets::{Model, ModelPart, ModelVertex},
    geometry::Placement,
    render::SpriteShape,
    sim::{Activity, ItemKind, NpcView, PawnType, Pool},
    world::{Light, Prop},
};

use super::{SceneBuilder, playing};

const WARNING: Vec3 = Vec3::new(1.0, 0.25, 0.08);

/// A unit square that stands on its lower edge.
static CARD: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let corner = |uv: Vec2| ModelVertex::new(Vec3::new(uv.x - 0.5, 1.0 - uv.y, 0.0), Vec3::Z, uv);
    let (vertices, indices) = ([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner).into(), vec![0, 1, 2, 0, 2, 3]);
    let part = ModelPart { vertices, indices, is_two_sided: true, ..ModelPart::default() };
    Arc::new(Model::from_y_up(vec![part]).expect("it has two sound triangles"))
});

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

    pub(super) fn npcs(&mut self) {
        for npc in self.game.simulation.npcs() {
            let (look, mut placement) = (&npc.kind.model, npc.previous.lerp(&npc.placement, self.fraction));
            let flinch = npc.seconds_since_hurt.map_or(0.0, |seconds| (1.0 - seconds / 0.2).max(0.0));
            placement.rotation *= Placement::new(DVec3::ZERO, 0.0, -14.0 * flinch, 0.0).rotation;
            let prop = self.cut_out(&npc, placement.origin, flinch).unwrap_or_else(|| {
                let model =
                    self.resolver.model(self.game.world.assets(), &look.path, format_args!("Npc/{}", npc.kind.name));
                playing(self.prop(model, look.texture.as_deref(), placement, look.scale), Some(npc.clip))
            });
            self.scene.movers.push(prop);
            self.warn_of_attack(&npc, placement);
        }
    }

    /// Its sprite, which faces the camera and falls over backward when it dies.
    fn cut_out(&self, npc: &NpcView, feet: DVec3, flinch: f64) -> Option<Prop> {
        let image = Some(self.game.world.assets().image(npc.kind.sprite.as_ref()?));
        let image = image.filter(|image| !image.is_placeholder())?.asset;
        let fallen = if npc.activity == Activity::Dead { (npc.activity_seconds / 0.4).min(1.0) } else { 0.0 };
        let toward = self.camera.eye - feet;
        let mut placement =
            Placement::new(feet, toward.x.atan2(toward.y).to_degrees(), -14.0 * flinch - 85.0 * fallen, 0.0);
        placement.rotation.x_axis *= f64::from(image.pixels().width()) / f64::from(image.pixels().height());
        Some(Prop::new(CARD.clone(), Some(image), placement, PawnType::SIZE.z * npc.kind.model.scale))
    }

    /// A glow that swells until the attack lands.
    fn warn_of_attack(&mut self, npc: &NpcView, placement: Placement) {
        let Some(windup) = npc.windup else { return };
        let (ahead, height) = if npc.kind.gun.is_some() { (1.1, 1.25) } else { (0.5, 1.75) };
        let at = placement.to_world(DVec3::new(0.0, ahead, height) * npc.kind.hitbox_scale());
        self.glow(at, 0.4 + 0.8 * windup, WARNING * 2.5, 0.4 + 0.6 * windup);
        self.scene.flashes.push(Light::point(at, WARNING * windup as f32, 4.0));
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
