//! What the worldspawn says of light: its settings, the sky's dome and the suns.

use glam::DVec3;

use super::{
    lights::{self, MapLights, MapSun},
    map::MapEntity,
    units::rounded,
};
use crate::world::OWN_RULES;

/// Of a dome's value, what a floor under the whole of it gets.
pub const DOME_ON_A_FLOOR: f64 = 0.8;
/// With `_bounce`, and without. A little keeps shadows from being wholly black.
pub const BOUNCE: [f64; 2] = [1.25, 0.15];
/// With `_dirt`, and without.
const OCCLUSION: [f64; 2] = [1.2, 0.0];
/// Quake's samples are 16 of its units apart.
const TEXEL: f64 = 0.8;

/// `sky` is what the `levelinfo` says of the images of the sky.
pub fn statements(worldspawn: &MapEntity, lights: &MapLights, has_lamps: bool, sky: Option<String>) -> Vec<String> {
    let number = |keys: &[&str]| keys.iter().find_map(|key| worldspawn.nonzero(key));
    let is_on = |keys: &[&str]| number(keys).is_some_and(|switch| switch > 0.0);
    let light = |keys: &[&str], colour_keys: &[&str]| {
        lights::colour(worldspawn, colour_keys) * number(keys).unwrap_or_default().max(0.0) * lights.gain
    };
    let dome = light(&["_sunlight2"], &["_sunlight2_color", "_sunlight_color2"]) * DOME_ON_A_FLOOR;
    let minimum = light(&["_minlight", "light"], &["_minlight_color", "_mincolor"]);
    let suns = suns(worldspawn);
    // Quake shows a level that has no light at all at full brightness.
    let is_unlit = !has_lamps && suns.is_empty() && dome == DVec3::ZERO && minimum == DVec3::ZERO;
    let minimum = if is_unlit { DVec3::ONE } else { minimum };

    let bounce = if is_on(&["_bounce"]) { BOUNCE[0] * number(&["_bouncescale"]).unwrap_or(1.0) } else { BOUNCE[1] };
    let dirt = number(&["_dirtscale"]).unwrap_or(1.0) / number(&["_dirtgain"]).unwrap_or(1.0).abs().sqrt();
    let occlusion = if is_on(&["_dirt", "_dirty"]) { OCCLUSION[0] * dirt } else { OCCLUSION[1] };
    let level = format!(
        "levelinfo {}rules={OWN_RULES} lightSum=display texel={TEXEL} \
         bounce={} bounceColor={} occlusion={} skyLight={} minLight={}",
        sky.map(|sky| sky + " ").unwrap_or_default(),
        rounded(bounce, 3),
        number(&["_bouncecolorscale"]).unwrap_or_default(),
        rounded(occlusion.clamp(0.0, 2.0), 3),
        vector(dome),
        vector(minimum),
    );
    [level].into_iter().chain(suns.iter().map(|sun| lights.sun(sun, worldspawn))).collect()
}

fn suns(worldspawn: &MapEntity) -> Vec<MapSun> {
    let sun = |keys: &[&str], colour_keys: &[&str], mangle_keys: &[&str]| {
        let mangle = mangle_keys.iter().find_map(|key| worldspawn.vector(key));
        Some(MapSun {
            direction: mangle.map_or(DVec3::NEG_Z, lights::mangle_direction),
            colour: lights::colour(worldspawn, colour_keys),
            light: keys.iter().find_map(|key| worldspawn.nonzero(key))?,
            degrees: worldspawn.number("_sunlight_penumbra").unwrap_or_default(),
        })
    };
    let first =
        sun(&["_sunlight", "_sun_light"], &["_sunlight_color", "_sun_color"], &["_sunlight_mangle", "_sun_mangle"]);
    first.into_iter().chain(sun(&["_sun2"], &["_sun2_color"], &["_sun2_mangle"])).collect()
}

fn vector(colour: DVec3) -> String {
    let DVec3 { x, y, z } = colour.map(|channel| rounded(channel, 4));
    format!("{x},{y},{z}")
}
