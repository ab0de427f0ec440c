//! Our lights and light settings as the keys that ericw-tools reads.

use glam::{DVec3, Vec3};

use super::text::{EntityText, spaced};
use crate::{
    quake::{
        BOUNCE, DOME_ON_A_FLOOR, FALLOFF_SCALE, FULL_LIGHT, STYLES,
        units::{self, UNITS},
    },
    world::{Atmosphere, Effect, Falloff, Light, LightSettings, LightShape, LightStyle},
};

/// What a compiler multiplies all light by, unless a map says otherwise.
const RANGE: f64 = 0.5;
/// For a lamp of the standard falloff that reaches everywhere.
const USUAL_RADIUS: f64 = 40.0;
/// The keys that follow from a light's statement, and so are not taken from a comment.
const DERIVED_KEYS: [&str; 12] = [
    "light",
    "_light",
    "_color",
    "color",
    "_anglesense",
    "wait",
    "delay",
    "_falloff",
    "_surface",
    "_anglescale",
    "_softangle",
    "_sun",
];

/// A colour as Quake adds it up: its hue, with 1 for the largest part, and its `light`.
fn split(colour: Vec3, settings: &LightSettings) -> (DVec3, f64) {
    let shown = settings.displayed(colour.abs()).as_dvec3();
    let strength = shown.max_element();
    (if strength > 0.0 { shown / strength } else { DVec3::ONE }, strength * FULL_LIGHT / RANGE)
}

fn set_hue(entity: &mut EntityText, key: &str, hue: DVec3) {
    if hue.min_element() < 0.999 {
        entity.set(key, spaced(hue, 3));
    } else {
        entity.keys.shift_remove(key);
    }
}

/// Yaw, pitch and roll.
fn mangle(direction: DVec3) -> String {
    let DVec3 { x, y, z } = units::direction(direction);
    spaced(DVec3::new(libm::atan2(y, x).to_degrees(), libm::atan2(z, libm::hypot(x, y)).to_degrees(), 0.0), 2)
}

/// `entity` has the keys that an import kept, if it kept any.
pub fn lamp(light: &Light, settings: &LightSettings, mut entity: EntityText) -> EntityText {
    entity.keys.retain(|key, _| !DERIVED_KEYS.contains(&key.as_str()));
    let (hue, strength) = split(light.tinted_colour(), settings);
    let scaled = FALLOFF_SCALE / (f64::from(light.distance) * UNITS);
    let is_summed_alike = settings.is_display_sum;
    let (delay, strength, wait) = match (light.falloff, light.radius) {
        _ if light.shape == LightShape::Directional => (0, strength, 1.0),
        (Falloff::Fill, _) => (4, strength, 1.0),
        (Falloff::None, _) if is_summed_alike || light.radius.is_none() => (3, strength, 1.0),
        (Falloff::Linear, None) => (3, strength, 1.0),
        (Falloff::Linear, Some(radius)) if is_summed_alike => (0, strength, strength / (radius * UNITS)),
        (Falloff::Inverse, _) if is_summed_alike => (1, strength, scaled),
        (Falloff::Square, _) if is_summed_alike => (2, strength, scaled),
        (Falloff::Soft, _) if is_summed_alike => (5, strength, scaled),
        // Any other becomes the straight line that has the same reach, and the same brightness half way.
        (_, radius) => {
            let radius = radius.unwrap_or(USUAL_RADIUS);
            let left = f64::from(settings.displayed(Vec3::splat(light.attenuation(radius as f32 / 2.0))).x);
            (0, 2.0 * strength * left, 2.0 * strength * left / (radius * UNITS))
        }
    };
    entity.set("light", units::rounded(strength.copysign(light.intensity.into()), 1));
    set_hue(&mut entity, "_color", hue);
    entity.set_number("delay", delay.into(), 0.0);
    entity.set_number("wait", units::rounded(wait, 3), 1.0);
    entity.set_number("_anglescale", 1.0 - f64::from(light.wrap), 0.5);
    let cone = |cosine: f32| 2.0 * libm::acos(cosine.into()).to_degrees();
    match light.shape {
        LightShape::Point => {}
        LightShape::Spot { axis, inner, outer } => {
            entity.keys.shift_remove("target");
            entity.set("mangle", mangle(axis));
            entity.set("angle", units::rounded(cone(outer), 1));
            entity.set("_softangle", units::rounded(cone(inner), 1));
        }
        LightShape::Directional => {
            entity.set("_sun", 1);
            entity.set("mangle", mangle(-light.toward_sun()));
        }
    }
    if let Some(style) = style_number(light) {
        entity.set("style", style);
    }
    entity
}

/// The nearest of Quake's fixed styles.
fn style_number(light: &Light) -> Option<usize> {
    const FLICKER: usize = 1;
    const GENTLE_PULSE: usize = 5;
    match light.effect {
        _ if !light.style.is_steady() => {
            let is_same = |letters: &&str| LightStyle::new(letters) == Some(light.style);
            Some(STYLES.iter().position(is_same).map_or(FLICKER, |at| at + 1))
        }
        Effect::Torch | Effect::Fire => Some(FLICKER),
        Effect::Watery => Some(GENTLE_PULSE),
        Effect::None | Effect::Lamp => None,
    }
}

pub fn set_sun(worldspawn: &mut EntityText, sun: Option<&Light>, settings: &LightSettings) {
    let sun_keys =
        ["_sunlight", "_sun_light", "_sunlight_color", "_sun_color", "_sun_mangle", "_sunlight_mangle", "_sun2"];
    worldspawn.keys.retain(|key, _| !sun_keys.contains(&key.as_str()));
    let Some(sun) = sun else { return };
    let (hue, strength) = split(sun.colour, settings);
    worldspawn.set_number("_sunlight", strength.round(), 0.0);
    set_hue(worldspawn, "_sunlight_color", hue);
    worldspawn.set("_sunlight_mangle", mangle(-sun.toward_sun()));
}

/// The light that comes from no lamp, and the fog.
pub fn set_air(worldspawn: &mut EntityText, settings: &LightSettings, air: &Atmosphere) {
    let floor = settings.minimum.max(air.ambient * Atmosphere::AMBIENT_SHARE);
    // The lights' own numbers have these in them already.
    worldspawn
        .keys
        .retain(|key, _| !["light", "_range", "_dist", "_anglescale", "_anglesense"].contains(&key.as_str()));
    let dome = settings.sky.map(|sky| sky / DOME_ON_A_FLOOR as f32);
    for (colour, key, hue_key) in
        [(Some(floor), "_minlight", "_minlight_color"), (dome, "_sunlight2", "_sunlight2_color")]
    {
        let (hue, strength) = split(colour.unwrap_or_default(), settings);
        worldspawn.set_number(key, strength.round(), 0.0);
        set_hue(worldspawn, hue_key, hue);
    }
    worldspawn.set_number("_bounce", f64::from(settings.bounce > BOUNCE[1] as f32), 0.0);
    worldspawn.set_number("_dirt", f64::from(settings.occlusion > 0.0), 0.0);
    let fog = air.fog;
    if fog.density > 0.0 && worldspawn.get("fog").or(worldspawn.get("_fog")).is_none() {
        // Both are half fogged at this distance. Quake's share is 1 - exp(-(distance × density / 64)²).
        let half = f64::from(fog.start + (std::f32::consts::LN_2 / fog.density).max((fog.end - fog.start) / 2.0));
        let density = 64.0 * std::f64::consts::LN_2.sqrt() / (half.max(0.1) * UNITS);
        worldspawn.set("fog", format!("{} {}", units::rounded(density, 4), spaced(fog.colour.as_dvec3(), 3)));
    }
}
