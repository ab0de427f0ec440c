//! Light is stored in layers, one for each way in which it can change. Flicker, switches and doors only scale them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::digest;
use crate::world::{Effect, Light};

pub const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

/// The doors that light has passed, by their ids, with 0 for none. Light stops at a third.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct DoorSet([u32; 2]);

impl DoorSet {
    pub const NONE: Self = Self([0; 2]);

    pub fn ids(self) -> impl Iterator<Item = u32> {
        self.0.into_iter().filter(|door| *door != 0)
    }

    pub fn with(self, door: u32) -> Option<Self> {
        match self.0 {
            _ if door == 0 || self.0.contains(&door) => Some(self),
            [other, 0] => Some(Self([other.max(door), other.min(door)])),
            _ => None,
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Option<Self> {
        if other == Self::NONE { Some(self) } else { self.with(other.0[0])?.with(other.0[1]) }
    }
}

/// What scales a light over time. Lights that change together have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Dimmer(u32);

impl Dimmer {
    pub const STEADY: Self = Self(0);
    /// The direct light of the sun that has shadow maps. Its layers hold no colour: see [`LightLayer`].
    pub const SUN: Self = Self(1);

    pub fn of(light: &Light) -> Self {
        let is_constant =
            light.effect == Effect::None && light.style.is_steady() && light.switch.is_none() && light.is_on;
        // What darkens or sets a floor is not a sum of its own.
        if is_constant || !light.adds_light() {
            return Self::STEADY;
        }
        let numbers =
            [light.effect as u64, light.period.to_bits(), light.switch.map_or(0, |name| name.0), light.is_on.into()];
        Self((digest::of(light.style.steps(), digest::of(&numbers, 0)) as u32).max(2))
    }
}

/// Its texels hold red, green and blue, and the luma of what came straight from lamps, which makes haze. Those of
/// [`Dimmer::SUN`] hold the share of the sun that is seen times the cosine of its angle, and then the share alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct LightLayer {
    pub dimmer: Dimmer,
    pub doors: DoorSet,
}

impl LightLayer {
    pub const STEADY: Self = Self { dimmer: Dimmer::STEADY, doors: DoorSet::NONE };
    pub const SUN: Self = Self { dimmer: Dimmer::SUN, doors: DoorSet::NONE };
}

/// The light at one point.
#[derive(Clone, Default)]
pub struct LayeredLight(pub SmallVec<[(LightLayer, Vec4); 12]>);

impl LayeredLight {
    #[inline]
    pub fn add(&mut self, layer: LightLayer, light: Vec4) {
        match self.0.iter_mut().find(|(known, _)| *known == layer) {
            Some((_, sum)) => *sum += light,
            None => self.0.push((layer, light)),
        }
    }

    pub fn add_scaled(&mut self, other: &Self, scale: f32) {
        other.0.iter().for_each(|(layer, light)| self.add(*layer, *light * scale));
    }
}

/// How much of each layer shows at one moment.
#[derive(Default, PartialEq)]
pub struct Gains {
    pub dimmers: FxHashMap<Dimmer, Vec3>,
    /// From 0 to 1. One that is missing is shut.
    pub doors: FxHashMap<u32, f32>,
}

impl Gains {
    /// For a layer of the sun, it is the sun's colour.
    pub fn of(&self, layer: &LightLayer) -> Vec3 {
        let dimmer = if layer.dimmer == Dimmer::STEADY { Some(&Vec3::ONE) } else { self.dimmers.get(&layer.dimmer) };
        dimmer.copied().unwrap_or_default() * self.openness(layer.doors)
    }

    pub fn openness(&self, doors: DoorSet) -> f32 {
        doors.ids().map(|door| self.doors.get(&door).copied().unwrap_or(0.0)).product()
    }
}

/// A texel of any layer but the sun's, at a gain.
#[inline]
pub fn shown_light(stored: Vec4, gain: Vec3) -> Vec4 {
    stored * gain.extend(gain.dot(LUMA))
}
