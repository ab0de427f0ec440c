//! From the time, the switches and the doors to how much of each layer shows.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    layers::{Dimmer, Gains},
    scene::LightScene,
};
use crate::{
    geometry::{Aabb, Placement},
    world::{Light, ObjectId, SwitchName},
};

/// Flicker changes this often in a second, since each change rewrites texels.
const FLICKER_RATE: f64 = 30.0;
/// For the same reason, a door lets light through in this many steps.
const DOOR_STEPS: f32 = 48.0;

/// What the game has done to the light.
#[derive(Clone, Copy, Default)]
pub struct LightState<'a> {
    /// The movers that may have left their places, each by one of its parts. One with no pose is gone.
    pub doors: &'a [(ObjectId, Option<Placement>)],
    /// The lights that have been switched, and whether they are now on.
    pub switches: &'a [(SwitchName, bool)],
}

impl LightState<'_> {
    /// What a light's colour is multiplied by.
    pub fn gain_of(&self, light: &Light, seconds: f64) -> Vec3 {
        if SwitchName::is_on(light.switch, light.is_on, self.switches) { light.gain_at(seconds) } else { Vec3::ZERO }
    }
}

/// What scales the layers of one scene.
#[derive(Default)]
pub struct GainSources {
    /// One light for each dimmer.
    lights: Vec<(Dimmer, Light)>,
    /// For each part of a mover, the mover's id in the layers and its bounds.
    doors: FxHashMap<ObjectId, (u32, Aabb)>,
}

impl GainSources {
    pub fn new(scene: &LightScene) -> Self {
        let changing = scene.lamps.all().filter(|lamp| lamp.dimmer != Dimmer::STEADY);
        let mut lights: FxHashMap<Dimmer, Light> = changing.map(|lamp| (lamp.dimmer, lamp.light)).collect();
        lights.extend(scene.lamps.main_sun().map(|sun| (Dimmer::SUN, sun.light)));
        let doors = scene.occluders.doors().map(|(object, id, bounds)| (object, (id, bounds)));
        Self { lights: lights.into_iter().collect(), doors: doors.collect() }
    }

    pub fn update(&self, gains: &mut Gains, state: LightState, seconds: f64) {
        let seconds = (seconds * FLICKER_RATE).floor() / FLICKER_RATE;
        gains.dimmers.clear();
        for (dimmer, light) in &self.lights {
            let colour = if *dimmer == Dimmer::SUN { light.colour } else { Vec3::ONE };
            gains.dimmers.insert(*dimmer, colour * state.gain_of(light, seconds));
        }
        gains.doors.clear();
        gains.doors.reserve(self.doors.len());
        for (object, pose) in state.doors {
            if let Some((id, bounds)) = self.doors.get(object) {
                let openness = pose.map_or(1.0, |pose| share_left(bounds, &pose));
                gains.doors.insert(*id, (openness as f32 * DOOR_STEPS).round() / DOOR_STEPS);
            }
        }
    }
}

/// The share of its first place that a mover has left.
fn share_left(bounds: &Aabb, pose: &Placement) -> f64 {
    let first = Aabb::around(bounds.centre(), bounds.size().max(DVec3::splat(0.01)) / 2.0);
    let now = first.placed(pose);
    1.0 - ((now.max.min(first.max) - now.min.max(first.min)).max(DVec3::ZERO) / first.size()).element_product()
}
