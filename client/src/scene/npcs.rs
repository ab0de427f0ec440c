//! NPCs, the warnings of their attacks, and their gibs.

use std::sync::{Arc, LazyLock};

use glam::{DVec3, Vec2, Vec3};
use ozone_engine::{
    assets::{Model, ModelPart, ModelVertex},
    geometry::Placement,
    sim::{Activity, AimLine, Blood, NpcView, PawnType, WeaponStyle},
    world::{Prop, PropTint},
};

use super::{SceneBuilder, pictures::SheetCell, playing};
use crate::{
    feedback::blood_colour,
    gibs::{GIB_SECONDS, Gib},
    npc_effects::is_charging,
};

const HURT: Vec3 = Vec3::new(1.45, 0.8, 0.72);
/// In degrees.
const CHARGING_LEAN: f64 = 24.0;
/// Its eyes and lamps flare.
const WINDING_UP: PropTint = PropTint { colour: Vec3::splat(1.12), glow: 1.6 };
/// Its eyes and lamps have gone out, so that it is not taken for one that lives.
const DEAD: PropTint = PropTint { colour: Vec3::splat(0.8), glow: 0.18 };

/// A unit square that stands on its lower edge.
static CARD: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let corner = |uv: Vec2| ModelVertex::new(Vec3::new(uv.x - 0.5, 1.0 - uv.y, 0.0), Vec3::Z, uv);
    let (vertices, indices) = ([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner).into(), vec![0, 1, 2, 0, 2, 3]);
    let part = ModelPart { vertices, indices, is_two_sided: true, ..ModelPart::default() };
    Arc::new(Model::from_y_up(vec![part]).expect("it has two sound triangles"))
});

impl SceneBuilder<'_> {
    pub(super) fn npcs(&mut self) {
        for npc in self.game.simulation.npcs() {
            let mut placement = npc.previous.lerp(&npc.placement, self.fraction);
            placement.origin += self.stand_off(&npc, placement.origin);
            // Every hit rocks it, though not every hit makes it flinch. What is taller than a man rocks less.
            let jolt = npc.seconds_since_hurt.map_or(0.0, |seconds| (1.0 - seconds / 0.2).max(0.0));
            let jolt = jolt * (2.0 / npc.size.z).min(1.0).powi(2);
            let lean = if is_charging(&npc) { CHARGING_LEAN } else { 0.0 };
            placement.rotation *= Placement::new(DVec3::ZERO, 0.0, lean - 14.0 * jolt, 0.0).rotation;
            let prop = self.sprite(&npc, placement.origin, jolt).unwrap_or_else(|| self.posed(&npc, placement));
            let is_hit_rapidly =
                self.game.feedback.hit.is_some_and(|hit| hit.value.npc == npc.id && hit.value.is_rapid);
            self.scene.movers.push(prop.tinted(tint(&npc, is_hit_rapidly)).with_blob_shadow(1.7 * npc.size.x));
            self.warn_of_attack(&npc, placement.origin - npc.placement.origin);
        }
    }

    /// One that presses against the player is drawn a little farther off, or its lunge would put the eye inside it.
    fn stand_off(&self, npc: &NpcView, feet: DVec3) -> DVec3 {
        const LUNGE: f64 = 1.3;
        const LEAST_HEIGHT: f64 = 1.5;
        const FALLING_SECONDS: f64 = 0.5;
        let offset = feet - self.camera.eye;
        let is_at_eye_level = (0.0..npc.size.z + 1.0).contains(&-offset.z);
        if !npc.kind.shape.blocks || npc.size.z < LEAST_HEIGHT || !is_at_eye_level {
            return DVec3::ZERO;
        }
        let fallen = if npc.activity == Activity::Dead { npc.activity_seconds / FALLING_SECONDS } else { 0.0 };
        let away = offset.with_z(0.0);
        let shortfall = (0.75 * npc.size.x + LUNGE - away.length()).clamp(0.0, LUNGE);
        away.normalize_or_zero() * shortfall * (1.0 - fallen).max(0.0)
    }

    fn posed(&self, npc: &NpcView, placement: Placement) -> Prop {
        let model_ref = &npc.kind.model;
        let model =
            self.resolver.model(self.game.world.assets(), &model_ref.path, format_args!("Npc/{}", npc.kind.name));
        let mut clip = npc.clip;
        let length = || model.rig().and_then(|rig| Some(rig.clips[rig.clip(npc.clip.name)?].seconds));
        clip.seconds = npc.clip_share.and_then(|share| Some(share * length()?)).unwrap_or(clip.seconds);
        playing(self.prop(model, model_ref.texture.as_deref(), placement, model_ref.scale), Some(clip))
    }

    /// Its sprite, which faces the camera and falls over backward when it dies.
    fn sprite(&self, npc: &NpcView, feet: DVec3, jolt: f64) -> Option<Prop> {
        let image = Some(self.game.world.assets().image(npc.kind.sprite.as_ref()?));
        let image = image.filter(|image| !image.is_placeholder())?.asset;
        let fallen = if npc.activity == Activity::Dead { (npc.activity_seconds / 0.4).min(1.0) } else { 0.0 };
        let toward = self.camera.eye - feet;
        let mut placement =
            Placement::new(feet, toward.x.atan2(toward.y).to_degrees(), -14.0 * jolt - 85.0 * fallen, 0.0);
        placement.rotation.x_axis *= f64::from(image.pixels().width()) / f64::from(image.pixels().height());
        Some(Prop::new(CARD.clone(), Some(image), placement, PawnType::SIZE.z * npc.kind.model.scale))
    }

    /// A spark that grows until the attack lands. `lag` leads from where the last step left it to where it is drawn.
    fn warn_of_attack(&mut self, npc: &NpcView, lag: DVec3) {
        if let Some(windup) = npc.windup {
            let size = (0.12 + 0.13 * npc.size.z) * (0.4 + windup);
            self.glow(npc.muzzle + lag, size, npc.attack_colour * 1.3, windup * windup);
        }
        if let Some(((centre, radius), windup)) = npc.slam.zip(npc.windup) {
            let rim = SheetCell::BEAM.unlit(npc.attack_colour * 1.2, 0.5 + 0.5 * windup);
            self.ground_ring(centre + lag, radius, 0.35, rim);
            self.ground_ring(centre + lag, radius * windup, 0.2, rim);
        }
        if let Some(aim) = npc.aim {
            self.aim_line(AimLine { from: aim.from + lag, ..aim });
        }
    }

    /// It covers what is behind it, so that it shows against a bright wall too.
    fn aim_line(&mut self, AimLine { from, to, is_locked, colour }: AimLine) {
        let (thickness, colour, alpha) =
            if is_locked { (0.012, colour * 1.5 + 0.2, 1.0) } else { (0.006, colour, 0.85) };
        self.even_line(SheetCell::BEAM.unlit(colour, alpha), from, to, thickness);
        self.glow(from, 6.0 * thickness * from.distance(self.camera.eye), colour, alpha);
    }

    pub(super) fn gibs(&mut self) {
        const GREEN: PropTint = PropTint { colour: Vec3::new(0.5, 3.2, 0.6), glow: 1.0 };
        let shows_flesh = self.shows_gore();
        for gib in self.game.gibs.0.iter().filter(|gib| shows_flesh || gib.blood == Blood::Sparks) {
            // It shrinks away in its last second.
            let scale = gib.scale * (GIB_SECONDS - gib.age).min(1.0);
            let centre = gib.previous.lerp(gib.position, self.fraction) + DVec3::Z * 0.04 * scale;
            let placement = Placement::new(centre, gib.angles.x, gib.angles.y, gib.angles.z);
            let prop = Prop::new(self.game.world.assets().model(gib.path).asset, None, placement, scale);
            self.scene.movers.push(prop.tinted(if gib.blood == Blood::Green { GREEN } else { PropTint::NONE }));
            self.gib_trail(gib, centre);
        }
    }

    /// Blood or sparks stream behind one that has just been thrown.
    fn gib_trail(&mut self, gib: &Gib, centre: DVec3) {
        const SECONDS: f64 = 0.7;
        let left = 1.0 - gib.age / SECONDS;
        let picture = match blood_colour(gib.blood) {
            Some(colour) => SheetCell::DROPLET.unlit(colour, 2.0 * left),
            None => SheetCell::SPARK.shining(WeaponStyle::FLAME * 2.0, 2.0 * left),
        };
        self.streak(picture, centre + (gib.previous - gib.position) * 5.0, centre, 0.14 * gib.scale);
    }
}

/// A hit reddens it briefly. That is weak on one that is large or under rapid fire, so that its wind-ups still show.
fn tint(npc: &NpcView, is_hit_rapidly: bool) -> PropTint {
    const HURT_SECONDS: f64 = 0.09;
    const DYING_SECONDS: f64 = 0.6;
    const TALLEST_FULLY_TINTED: f64 = 2.6;
    if npc.activity == Activity::Dead && npc.activity_seconds > DYING_SECONDS {
        return DEAD;
    }
    let usual = if npc.windup.is_some() { WINDING_UP } else { PropTint::NONE };
    let fresh = npc.seconds_since_hurt.map_or(0.0, |seconds| (1.0 - seconds / HURT_SECONDS).max(0.0));
    let strength = (TALLEST_FULLY_TINTED / npc.size.z).min(1.0).powi(2) * if is_hit_rapidly { 0.35 } else { 1.0 };
    PropTint { colour: usual.colour.lerp(HURT, (fresh * strength) as f32), ..usual }
}
