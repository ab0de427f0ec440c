//! One point of a surface, before it is lit.

use glam::DVec3;

use super::palette::Ramp;

#[derive(Clone, Copy)]
pub struct Texel {
    pub colour: DVec3,
    /// Light of its own, which no shadow dims and which spills onto its neighbours.
    pub light: DVec3,
    /// In the units of a point.
    pub height: f64,
    pub alpha: f64,
    /// How brightly its edges catch the light.
    pub gloss: f64,
}

impl Texel {
    /// Dark, so that mipmaps leave no bright fringe.
    pub const HOLE: Self = Self { colour: DVec3::splat(44.0), light: DVec3::ZERO, height: 0.0, alpha: 0.0, gloss: 0.0 };

    pub fn new(ramp: Ramp, tone: f64, height: f64) -> Self {
        Self { colour: ramp.blend(tone), height, alpha: 1.0, ..Self::HOLE }
    }

    pub fn metal(ramp: Ramp, tone: f64, height: f64) -> Self {
        Self { gloss: 1.0, ..Self::new(ramp, tone, height) }
    }

    pub fn lit(ramp: Ramp, tone: f64) -> Self {
        Self { colour: DVec3::ZERO, light: ramp.blend(tone), alpha: 1.0, ..Self::HOLE }
    }

    pub fn stained(self, ramp: Ramp, tone: f64, share: f64) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self { colour: self.colour.lerp(ramp.blend(tone), share), gloss: self.gloss * (1.0 - share), ..self }
    }

    pub fn glowing(self, ramp: Ramp, tone: f64, share: f64) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self { colour: self.colour * (1.0 - share), light: self.light.lerp(ramp.blend(tone), share), ..self }
    }

    pub fn shaded(self, factor: f64) -> Self {
        Self { colour: self.colour * factor, ..self }
    }

    pub fn raised(self, by: f64) -> Self {
        Self { height: self.height + by, ..self }
    }

    pub fn faded(self, alpha: f64) -> Self {
        Self { alpha: alpha.clamp(0.0, 1.0), ..self }
    }

    /// Whichever of the two shows.
    pub fn or_higher(self, other: Option<Self>) -> Self {
        other.filter(|other| self.alpha == 0.0 || other.height > self.height).unwrap_or(self)
    }
}
