//! From the time, the switches and the doors to how much of each layer shows.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    layers::{Dimmer, Gains},
    scene::LightScene,
};
use crate::world::{Light, ObjectId, SwitchName};

/// Flicker changes this often in a second, since each change rewrites texels.
const FLICKER_RATE: f64 = 30.0;
/// For the same reason, a door lets light through in this many steps.
const DOOR_STEPS: f32 = 48.0;

/// What the game has done to the light.
#[derive(Clone, Copy, Default)]
pub struct LightState<'a> {
    /// The movers that may have left their places, with how far.
    pub doors: &'a [(ObjectId, DVec3)],
    /// The lights that have been switched, and whether they are now on.
    pub switches: &'a [(SwitchName, bool)],
}

impl LightState<'_> {
    /// What a light's colour is multiplied by.
    pub fn gain_of(&self, light: &Light, seconds: f64) -> Vec3 {
        let switched = self.switches.iter().find(|(name, _)| light.switch == Some(*name));
        if switched.map_or(light.is_on, |(_, is_on)| *is_on) { light.gain_at(seconds) } else { Vec3::ZERO }
    }
}

/// What scales the layers of one scene.
#[derive(Default)]
pub struct GainSources {
    /// One light for each dimmer.
    lights: Vec<(Dimmer, Light)>,
    /// Each mover's id in the layers, and its size.
    doors: FxHashMap<ObjectId, (u32, DVec3)>,
}

impl GainSources {
    pub fn new(scene: &LightScene) -> Self {
        let changing = scene.lamps.all().filter(|lamp| lamp.dimmer != Dimmer::STEADY);
        let mut lights: FxHashMap<Dimmer, Light> = changing.map(|lamp| (lamp.dimmer, lamp.light)).collect();
        lights.extend(scene.lamps.main_sun().map(|sun| (Dimmer::SUN, sun.light)));
        let doors = scene.occluders.doors().map(|(object, id, size)| (object, (id, size)));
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
        for (object, displacement) in state.doors {
            if let Some((id, size)) = self.doors.get(object) {
                // The share of its first place that it has left.
                let openness =
                    1.0 - (1.0 - displacement.abs() / size.max(DVec3::splat(0.01))).max(DVec3::ZERO).element_product();
                gains.doors.insert(*id, (openness as f32 * DOOR_STEPS).round() / DOOR_STEPS);
            }
        }
    }
}
