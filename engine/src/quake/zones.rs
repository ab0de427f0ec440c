//! The zones that stand for a map's fog and its liquids.

use glam::DVec3;

use super::{
    contents::Liquid,
    map::MapEntity,
    physics::MapPhysics,
    units::{UNITS, rounded, spaced},
};
use crate::{geometry::Aabb, limits};

/// Of Quake's engines, for a `fog` key that gives a density alone.
const DEFAULT_FOG_COLOUR: DVec3 = DVec3::splat(0.3);

pub fn corners(bounds: Aabb) -> String {
    format!("{}  {}", spaced(bounds.min), spaced(bounds.max))
}

/// A world without this zone would have our default fog and ambient light, and Quake has neither.
pub fn air_zone(worldspawn: &MapEntity, level: Aabb, physics: MapPhysics) -> String {
    /// The editor's cameras look at a level from outside.
    const MARGIN: f64 = 500.0;
    let fog: Vec<f64> = worldspawn.numbers("fog").chain(worldspawn.numbers("_fog")).collect();
    let colour = fog.get(1..4).map_or(DEFAULT_FOG_COLOUR, DVec3::from_slice).clamp(DVec3::ZERO, DVec3::ONE);
    // Quake's share of fog is 1 - exp(-(distance / depth)²). These numbers keep ours within 0.06 of it.
    let [density, start, end] = match fog.first().filter(|density| **density > 0.0) {
        Some(density) => {
            let depth = (64.0 / density / UNITS).clamp(0.01, limits::COORDINATE);
            [1.6 / depth, 0.2 * depth, 1.5 * depth].map(|number| rounded(number, 5))
        }
        None => [0.0, 0.0, limits::COORDINATE],
    };
    let bounds = corners(level.grown(MARGIN));
    format!(
        "zone sky {bounds}  1  {} {density} {start} {end}  255 255 255 0 name=air{}",
        spaced((colour * 255.0).round()),
        physics.zone_keys()
    )
}

/// The names of slime and lava are those of bundled scripts.
pub fn liquid_zone(liquid: Liquid, bounds: Aabb, physics: MapPhysics) -> Option<String> {
    let name = match liquid {
        Liquid::Water => "water",
        Liquid::Slime => "quake_slime",
        Liquid::Lava => "quake_lava",
        Liquid::Teleporter => return None,
    };
    Some(format!("zone water {} name={name}{}", corners(bounds), physics.zone_keys()))
}
