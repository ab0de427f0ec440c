//! What `levelinfo` says of a level's light.

use glam::{DVec3, Vec3};

use super::light::Light;
use crate::document::{ArgId, Statement};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightSettings {
    /// Multiplies what surfaces reflect.
    pub bounce: f32,
    /// How much of that has their colour. The rest is as from a grey that reflects half.
    pub bounce_colour: f32,
    /// How much corners darken.
    pub occlusion: f32,
    /// The width of the finest texels.
    pub texel: f32,
    /// What a surface gets from the whole sky. `None` leaves it to the suns and the sky's image.
    pub sky: Option<Vec3>,
    /// No surface gets less.
    pub minimum: Vec3,
    /// Light multiplies colours as they are displayed, with no gamma, as in Quake.
    pub is_display_sum: bool,
}

impl Default for LightSettings {
    fn default() -> Self {
        Self {
            bounce: 1.5,
            bounce_colour: 1.0,
            occlusion: 1.0,
            texel: 0.5,
            sky: None,
            minimum: Vec3::ZERO,
            is_display_sum: false,
        }
    }
}

impl LightSettings {
    pub(super) fn new(statement: &Statement) -> Self {
        let colour = |id| statement.vector(id).clamp(DVec3::ZERO, DVec3::splat(Light::BRIGHTEST)).as_vec3();
        Self {
            bounce: statement.number(ArgId::Bounce).clamp(0.0, 8.0) as f32,
            bounce_colour: statement.number(ArgId::BounceColor).clamp(0.0, 1.0) as f32,
            occlusion: statement.number(ArgId::Occlusion).clamp(0.0, 2.0) as f32,
            texel: statement.number(ArgId::Texel).clamp(0.125, 8.0) as f32,
            sky: statement.has(ArgId::SkyLight).then(|| colour(ArgId::SkyLight)),
            minimum: colour(ArgId::MinLight),
            is_display_sum: statement.text(ArgId::LightSum).eq_ignore_ascii_case("display"),
        }
    }

    /// What a surface gives back of the light that falls on it. `albedo` is in linear light.
    #[inline]
    pub fn reflected(&self, albedo: Vec3) -> Vec3 {
        let own = if self.is_display_sum { albedo.map(f32::sqrt) } else { albedo };
        (own * self.bounce_colour + 0.5 * (1.0 - self.bounce_colour)) * self.bounce
    }

    /// What a colour is multiplied by in this light.
    pub fn displayed(&self, light: Vec3) -> Vec3 {
        if self.is_display_sum { light } else { light.map(|light| libm::powf(light, 1.0 / 2.2)) }
    }

    /// How far from a corner the darkening reaches.
    pub fn occlusion_reach(&self) -> f32 {
        (4.0 * self.texel).max(2.0)
    }
}
