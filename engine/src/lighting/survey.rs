//! What the audit asks about a world's light, without computing a lightmap.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    bake::{Quality, Receiver},
    lamps::Lamp,
    layers::{Dimmer, LUMA, LightLayer},
    rays::Occluders,
    scene::LightScene,
};
use crate::world::{Light, ObjectId, World};

pub struct LightSurvey {
    scene: LightScene,
    /// By their ids in layers.
    doors: FxHashMap<u32, ObjectId>,
    /// Without doors or lights that change there are no layers to find, and no ray is traced for them.
    has_layers: bool,
}

/// Equal for lights that change together, and so share their layers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LightGroup(Dimmer);

impl LightGroup {
    /// `None` for a light that never changes.
    pub fn of(light: &Light) -> Option<Self> {
        Some(Self(Dimmer::of(light))).filter(|group| group.0 != Dimmer::STEADY)
    }
}

/// A layer that is scaled during play, and what scales it.
pub struct ChangingLayer {
    pub lights: Option<LightGroup>,
    pub doors: Vec<ObjectId>,
}

impl LightSurvey {
    pub fn new(world: &World) -> Self {
        let scene = LightScene::new(world, Arc::new(Occluders::new(&Arc::new(world.clone()))));
        let doors: FxHashMap<_, _> = scene.occluders.doors().map(|(object, id, _)| (id, object)).collect();
        let has_layers = !doors.is_empty() || scene.lamps.all().any(|lamp| lamp.dimmer != Dimmer::STEADY);
        Self { scene, doors, has_layers }
    }

    /// Whether a lamp is dark because it stands in an opaque brush that is not its fitting.
    pub fn is_buried(&self, lamp: &Light) -> bool {
        /// A lamp that is less deep than this lies on the surface, and shines.
        const DEPTH: f32 = 0.02;
        const ANY_DIRECTION: Vec3 = Vec3::new(0.36, 0.48, 0.8);
        let (occluders, position) = (&self.scene.occluders, lamp.position.as_vec3());
        let fittings = occluders.fittings_at(position);
        let mut around = Vec3::AXES.into_iter().flat_map(|axis| [position + axis * DEPTH, position - axis * DEPTH]);
        lamp.casts_shadow && around.all(|point| occluders.is_in_solid(point, ANY_DIRECTION, &fittings))
    }

    /// How many lamps and suns a texel traces rays to.
    pub fn lamp_count(&self, point: DVec3, normal: DVec3) -> usize {
        let (point, lamps) = (point.as_vec3(), &self.scene.lamps);
        let faces_it = |lamp: &&Lamp| lamp.strength(point, normal.as_vec3()) > 0.0;
        lamps.reaching(point, point).chain(&lamps.suns).filter(faces_it).count()
    }

    /// The layers that a texel has beside those of the steady light and of the main sun.
    pub fn changing_layers(&self, point: DVec3, normal: DVec3) -> Vec<ChangingLayer> {
        /// Less is black once it is stored.
        const FAINTEST: f32 = 1e-4;
        const LIFT: f64 = 0.05;
        if !self.has_layers {
            return Vec::new();
        }
        let point = (point + normal * LIFT).as_vec3();
        let (light, _) =
            Receiver { scene: &self.scene, point, normal: normal.as_vec3(), ignored: &[] }.light(&Quality::PROBE);
        let lit = light.0.into_iter().filter(|(_, light)| light.truncate().abs().dot(LUMA) >= FAINTEST);
        let changing =
            lit.map(|(layer, _)| layer).filter(|layer| ![LightLayer::STEADY, LightLayer::SUN].contains(layer));
        changing.map(|layer| self.describe(layer)).collect()
    }

    fn describe(&self, LightLayer { dimmer, doors }: LightLayer) -> ChangingLayer {
        ChangingLayer {
            lights: (dimmer != Dimmer::STEADY && dimmer != Dimmer::SUN).then_some(LightGroup(dimmer)),
            doors: doors.ids().filter_map(|id| self.doors.get(&id).copied()).collect(),
        }
    }
}
