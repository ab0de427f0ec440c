//! Our lights as those of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::DVec3;
use serde_json::{Value, json};

use crate::world::{Light, LightShape};

/// What shows a texture in its own colours: Blender takes 683 lux for a watt on a square metre, of which a white
/// surface needs π.
const FULL_LIGHT_LUX: f32 = 683.0 * PI;
/// For a lamp that reaches everywhere.
const USUAL_RADIUS: f64 = 24.0;

/// `None` for one that glTF cannot have: it darkens, or sets a floor.
pub fn punctual(light: &Light, name: &str) -> Option<Value> {
    if !light.adds_light() {
        return None;
    }
    let colour = light.tinted_colour();
    let strength = colour.max_element();
    // All of glTF's lamps weaken with the square of the distance, so they can match ours at one distance only.
    let distance = light.radius.unwrap_or(USUAL_RADIUS).min(4.0 * USUAL_RADIUS) as f32 / 3.0;
    let (kind, spread) = match light.shape {
        LightShape::Directional => ("directional", 1.0),
        LightShape::Point => ("point", light.attenuation(distance) * distance * distance),
        LightShape::Spot { .. } => ("spot", light.attenuation(distance) * distance * distance),
    };
    let intensity = strength * spread * FULL_LIGHT_LUX;
    let mut entry = json!({
        "name": name,
        "type": kind,
        "color": (colour / strength.max(f32::MIN_POSITIVE)).to_array(),
        "intensity": if light.is_on && intensity.is_finite() { intensity } else { 0.0 },
    });
    if let Some(radius) = light.radius {
        entry["range"] = radius.into();
    }
    if let LightShape::Spot { inner, outer, .. } = light.shape {
        // The inner cone must be the narrower, and neither wider than a half sphere.
        let outer = libm::acosf(outer).clamp(0.001, FRAC_PI_2 - 0.001);
        entry["spot"] = json!({ "innerConeAngle": libm::acosf(inner).min(0.99 * outer), "outerConeAngle": outer });
    }
    Some(entry)
}

/// The way that it shines.
pub fn direction(light: &Light) -> Option<DVec3> {
    match light.shape {
        LightShape::Point => None,
        LightShape::Spot { axis, .. } => Some(axis),
        LightShape::Directional => Some(-light.toward_sun()),
    }
}
