//! What `levelinfo` says of a level's light.

use glam::{DVec3, Vec3};

use super::light::Light;
use crate::document::{ArgId, Statement};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightSettings {
    /// Multiplies what surfaces reflect.
    pub bounce: f32,
    /// How much corners darken.
    pub occlusion: f32,
    /// The width of the finest texels.
    pub texel: f32,
    /// What a surface gets from the whole sky. `None` leaves it to the suns and the sky's image.
    pub sky: Option<Vec3>,
    /// No surface gets less.
    pub minimum: Vec3,
}

impl Default for LightSettings {
    fn default() -> Self {
        Self { bounce: 1.5, occlusion: 1.0, texel: 0.5, sky: None, minimum: Vec3::ZERO }
    }
}

impl LightSettings {
    pub(super) fn new(statement: &Statement) -> Self {
        let colour = |id| statement.vector(id).clamp(DVec3::ZERO, DVec3::splat(Light::BRIGHTEST)).as_vec3();
        Self {
            bounce: statement.number(ArgId::Bounce).clamp(0.0, 8.0) as f32,
            occlusion: statement.number(ArgId::Occlusion).clamp(0.0, 2.0) as f32,
            texel: statement.number(ArgId::Texel).clamp(0.125, 8.0) as f32,
            sky: statement.has(ArgId::SkyLight).then(|| colour(ArgId::SkyLight)),
            minimum: colour(ArgId::MinLight),
        }
    }

    /// How far from a corner the darkening reaches.
    pub fn occlusion_reach(&self) -> f32 {
        (4.0 * self.texel).max(2.0)
    }
}
