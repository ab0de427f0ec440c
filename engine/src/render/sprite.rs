//! Quads that the CPU places: a game's sparks, tracers and marks, and the lights' flares and coronas.

use glam::{DVec3, Vec2, Vec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpriteShape {
    /// Faces the camera.
    Billboard { centre: DVec3, size: f64 },
    /// Runs between two points, and turns about that line to face the camera.
    Streak { from: DVec3, to: DVec3, width: f64 },
    /// Reaches `across` and `up` either way from its centre.
    Sheet { centre: DVec3, across: DVec3, up: DVec3 },
    /// Shows a part of the view's sprite sheet, and has no falloff. Its corners are in the order of a triangle strip.
    /// Unless it is additive, it has the light of the point `lit_at`, or else full light.
    Picture { corners: [DVec3; 4], uvs: [Vec2; 4], lit_at: Option<DVec3> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub shape: SpriteShape,
    /// With its alpha. Over 1 it blooms.
    pub colour: Vec4,
    pub is_additive: bool,
    /// Its alpha falls from the centre to the rim with this power. At 0 it is an even rectangle.
    pub falloff: f32,
}
