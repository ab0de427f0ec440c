//! All that light is computed from, as it was at one moment. Threads share it, and an edit makes a new one.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{
    digest,
    lamps::Lamps,
    layers::LUMA,
    rays::{Occluders, mean_colour},
};
use crate::{
    geometry::Aabb,
    world::{Light, LightSettings, LightShape, World},
};

/// How far a ray looks for a surface that bounces light.
pub const BOUNCE_REACH: f32 = 32.0;

pub struct LightScene {
    pub occluders: Arc<Occluders>,
    pub lamps: Lamps,
    pub settings: LightSettings,
    /// What a surface gets from the whole sky.
    pub sky: Vec3,
}

impl LightScene {
    pub fn new(world: &World, occluders: Arc<Occluders>) -> Self {
        let lists = world.entity_lists();
        let settings = lists.level.light;
        let sky = settings.sky.unwrap_or_else(|| default_sky(world, &lists.lights));
        Self { occluders, lamps: Lamps::new(&lists.lights), settings, sky }
    }

    /// Of what changes the light everywhere.
    pub fn global_digest(&self) -> u64 {
        let LightSettings { bounce, bounce_colour, occlusion, texel, minimum, is_display_sum, .. } = self.settings;
        let seed = digest::of(&[Vec3::new(bounce, occlusion, texel), minimum, self.sky], 0);
        let seed = digest::of(&[bounce_colour, is_display_sum.into()], seed);
        self.lamps.suns.iter().fold(seed, |seed, sun| sun.digest(seed))
    }

    /// Where a change can alter the light that comes straight to points within `bounds`.
    pub fn direct_influence(&self, bounds: Aabb) -> Influence {
        let mut around = bounds;
        for lamp in self.lamps.reaching(bounds.min.as_vec3(), bounds.max.as_vec3()) {
            around = around.union(&Aabb::around(lamp.light.position, DVec3::splat(1.25 * f64::from(lamp.light.size))));
        }
        let suns = self.lamps.suns.iter().map(|sun| (sun.light.toward_sun(), f64::from(sun.light.angular_radius())));
        Influence { receivers: bounds, around, shafts: suns.collect() }
    }

    /// Likewise for all their light.
    pub fn whole_influence(&self, bounds: Aabb) -> Influence {
        let mut influence = self.direct_influence(bounds.grown(BOUNCE_REACH.into()));
        influence.shafts.extend((self.sky != Vec3::ZERO).then_some((DVec3::Z, 0.0)));
        influence
    }

    /// Of all that lies in an influence. Also says whether anything there can give indirect light.
    pub fn digest(&self, influence: &Influence) -> (u64, bool) {
        let (geometry, glows) = self.occluders.digest(&|bounds| influence.touches(bounds));
        let lamps = self.lamps.reaching(influence.receivers.min.as_vec3(), influence.receivers.max.as_vec3());
        let bounces = self.settings.bounce > 0.0 && (lamps.clone().next().is_some() || !self.lamps.suns.is_empty());
        let digest = lamps.fold(digest::of(&[geometry], self.global_digest()), |seed, lamp| lamp.digest(seed));
        (digest, glows || bounces || self.sky != Vec3::ZERO)
    }
}

/// The space that some points' rays can pass through.
#[derive(Clone, Debug)]
pub struct Influence {
    /// Around the points that lamps shine on.
    pub receivers: Aabb,
    /// Around those and the lamps.
    around: Aabb,
    /// The directions in which rays leave the receivers for the sky, and how much they spread for each unit.
    shafts: Vec<(DVec3, f64)>,
}

impl Influence {
    pub fn touches(&self, bounds: &Aabb) -> bool {
        let (centre, half) = (self.receivers.centre(), self.receivers.size() / 2.0);
        let in_shaft = |(direction, spread): &(DVec3, f64)| {
            let farthest = (bounds.max - centre).abs().max((bounds.min - centre).abs()) + half;
            let margin = half + 1.1 * spread * farthest.length();
            Aabb { min: bounds.min - margin, max: bounds.max + margin }.ray_entry(centre, *direction).is_some()
        };
        bounds.touches(&self.around) || self.shafts.iter().any(in_shaft)
    }
}

/// For a level that names none: some of the sky's own colour, and a bluish share of the suns.
fn default_sky(world: &World, lights: &[Light]) -> Vec3 {
    const OF_IMAGE: f32 = 0.2;
    const OF_SUNS: Vec3 = Vec3::new(0.11, 0.13, 0.16);
    let suns = lights.iter().filter(|light| light.shape == LightShape::Directional && light.toward_sun().z > 0.0);
    let sunlight: f32 = suns.filter(|sun| sun.is_on).map(|sun| sun.colour.dot(LUMA).max(0.0)).sum();
    let start = world.entity_lists().start.map_or(DVec3::ZERO, |start| start.feet);
    let image = world.atmosphere_at(start).sky.map_or(Vec3::ZERO, |[cap, _]| mean_colour(&cap));
    image * OF_IMAGE + OF_SUNS * sunlight
}
