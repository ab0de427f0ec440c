//! The light as it shows at one moment: stored layers, scaled by flicker, switches and doors.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};

use super::{
    changes::LightChanges,
    gains::{GainSources, LightState},
    layers::{Gains, LightLayer},
    lightmap::Lightmap,
    probes::Probes,
    region::PropBox,
    scene::LightScene,
    scheduler::{LightWait, Lighting},
    texel::{LightCube, LightTexel},
};
use crate::{
    geometry::Aabb,
    stamp::Stamp,
    world::{LightSettings, World},
};

/// During play, a frame computes at most this many probes in full.
const PROBES_A_FRAME: usize = 12;
/// Smoke and snow scatter light, so they take more than the quarter that a ball would.
const SUN_ON_A_PARTICLE: f32 = 0.7;

/// The sun that shaders add, through the share of it that each texel sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MainSun {
    pub toward: DVec3,
    pub colour: Vec3,
}

pub struct ShownLight {
    scene: Arc<LightScene>,
    sources: GainSources,
    gains: Gains,
    last_gains: Gains,
    gains_stamp: Stamp,
    sums: Vec<(Vec4, f32)>,
    probes: Probes,
}

impl ShownLight {
    pub fn new(lighting: &Lighting) -> Self {
        let scene = lighting.scene().clone();
        Self {
            sources: GainSources::new(&scene),
            scene,
            gains: Gains::default(),
            last_gains: Gains::default(),
            gains_stamp: Stamp::new(),
            sums: Vec::new(),
            probes: Probes::new(),
        }
    }

    /// Starts a frame.
    pub fn update(&mut self, lighting: &Lighting, state: LightState, seconds: f64, wait: LightWait) {
        if !Arc::ptr_eq(&self.scene, lighting.scene()) {
            self.scene = lighting.scene().clone();
            self.sources = GainSources::new(&self.scene);
            self.probes.clear();
        }
        std::mem::swap(&mut self.gains, &mut self.last_gains);
        self.sources.update(&mut self.gains, state, seconds);
        if self.gains != self.last_gains {
            self.gains_stamp = Stamp::new();
        }
        self.probes.begin_frame(if wait == LightWait::Final { usize::MAX } else { PROBES_A_FRAME });
    }

    pub fn main_sun(&self) -> Option<MainSun> {
        let toward = self.scene.lamps.main_sun()?.light.toward_sun();
        Some(MainSun { toward, colour: self.gains.of(&LightLayer::SUN) })
    }

    pub fn settings(&self) -> &LightSettings {
        &self.scene.settings
    }

    /// Whether there are point or spot lights that make haze in fog.
    pub fn has_haze(&self) -> bool {
        self.scene.lamps.has_lamps() && !self.scene.settings.is_display_sum
    }

    /// The suns, and the lamps whose reach passes the test.
    pub fn count_visible(&self, may_see: impl Fn(&Aabb) -> bool) -> usize {
        self.scene.lamps.suns.len() + self.scene.lamps.count_matching(may_see)
    }

    /// Whether the world has lights, or its level settings stand in for them.
    pub fn has_sources_of_its_own(&self, world: &World) -> bool {
        let settings = &self.scene.settings;
        !world.entity_lists().lights.is_empty() || settings.sky.is_some() || settings.minimum != Vec3::ZERO
    }

    /// Changes whenever any light flickers or is switched, or any door moves.
    pub fn gains_stamp(&self) -> Stamp {
        self.gains_stamp
    }

    /// The same for only those that reach a lightmap.
    pub fn digest(&self, lightmap: &Lightmap) -> u64 {
        lightmap.gain_digest(&self.gains)
    }

    /// Fills `texels`, row by row. If `is_sun_apart`, their colours lack the main sun, and their masks have it.
    pub fn compose(&mut self, lightmap: &Lightmap, is_sun_apart: bool, texels: &mut Vec<LightTexel>) {
        lightmap.compose(&self.gains, is_sun_apart, &mut self.sums, texels);
    }

    /// The same for only the texels that may have changed since the last call with these `changes`. Returns their
    /// places, or `None` if all must be composed.
    pub fn compose_changes<'a>(
        &mut self,
        lightmap: &Lightmap,
        changes: &'a mut LightChanges,
        is_sun_apart: bool,
        texels: &mut Vec<LightTexel>,
    ) -> Option<&'a [u32]> {
        let (places, part) = changes.update(lightmap, &self.gains)?;
        self.compose(part, is_sun_apart, texels);
        Some(places)
    }

    /// For something that moves. The main sun is apart.
    pub fn cube(&mut self, body: &PropBox) -> LightCube {
        self.probes.cube(&self.scene, &self.gains, body)
    }

    /// What a particle at a point gets from all sides.
    pub fn mean_light(&mut self, point: DVec3) -> Vec3 {
        let (light, sun) = self.probes.mean(&self.scene, &self.gains, point.as_vec3());
        light + self.gains.of(&LightLayer::SUN) * (sun * SUN_ON_A_PARTICLE)
    }

    /// The same for one under the open sky.
    pub fn open_air_light(&self) -> Vec3 {
        let suns = self.scene.lamps.suns.iter().filter(|sun| sun.light.is_on).map(|sun| sun.light.colour);
        self.scene.sky + self.scene.settings.minimum + suns.sum::<Vec3>() * SUN_ON_A_PARTICLE
    }

    /// Whether something that moves was lit in this frame by less than its final light.
    pub fn has_drafts(&self) -> bool {
        self.probes.has_drafts
    }
}
