//! Light entities, as ericw-tools reads them.

use std::fmt::Write;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{
    map::MapEntity,
    spawnflags::LIGHT_STARTS_OFF,
    units::{self, UNITS, rounded, spaced},
};
use crate::{document::ArgId, limits};

/// Quake's animated styles, from 1.
pub const STYLES: [&str; 11] = [
    "mmnmmommommnonmmonqnmmo",
    "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    "mamamamamama",
    "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    "nmonqnmomnmomomno",
    "mmmaaaabcdefgmmmmaaaammmaamm",
    "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    "aaaaaaaazzzzzzzz",
    "mmamammmmammamamaaamammma",
    "abcdefghijklmnopqrrqponmlkjihgfedcba",
];
const DEFAULT_LIGHT: f64 = 300.0;
/// The value in a lightmap that shows a texture unchanged.
pub const FULL_LIGHT: f64 = 128.0;
/// The distance that the falloffs other than the linear one are measured by, in Quake's units.
pub const FALLOFF_SCALE: f64 = 128.0;
/// Those falloffs never end, so a lamp's radius is where it gives less than this: one step of a Quake lightmap.
const FAINTEST: f64 = 1.0 / FULL_LIGHT;

pub fn is_light(entity: &MapEntity) -> bool {
    entity.class().starts_with("light")
}

/// From the map's numbers for light to ours.
pub fn gain(worldspawn: &MapEntity) -> f64 {
    worldspawn.positive("_range").unwrap_or(0.5) / FULL_LIGHT
}

/// From 0 to 1. Maps write it that way, or up to 255.
pub fn colour(entity: &MapEntity, keys: &[&str]) -> DVec3 {
    let written = keys.iter().find_map(|key| entity.vector(key)).filter(|colour| colour.max_element() > 0.0);
    let colour = written.unwrap_or(DVec3::ONE).max(DVec3::ZERO);
    if colour.max_element() > 1.0 { colour / 255.0 } else { colour }
}

/// In our coordinates, of a yaw and a pitch.
pub fn mangle_direction(mangle: DVec3) -> DVec3 {
    let [(yaw_sine, yaw_cosine), (pitch_sine, pitch_cosine)] =
        [mangle.x, mangle.y].map(|degrees| libm::sincos(degrees.to_radians()));
    units::direction(DVec3::new(yaw_cosine * pitch_cosine, yaw_sine * pitch_cosine, pitch_sine))
}

/// A light that shines one way from afar.
pub struct MapSun {
    pub direction: DVec3,
    pub colour: DVec3,
    /// In the map's numbers.
    pub light: f64,
    pub degrees: f64,
}

/// What each light needs to know of the rest of its map.
pub struct MapLights<'a> {
    pub gain: f64,
    distance_scale: f64,
    wrap: f64,
    /// The origin of the first entity of each name.
    targets: FxHashMap<&'a str, DVec3>,
}

impl<'a> MapLights<'a> {
    pub fn new(entities: &'a [MapEntity], worldspawn: &MapEntity) -> Self {
        let named = entities.iter().rev().filter_map(|entity| Some((entity.text("targetname")?, entity.origin())));
        Self {
            gain: gain(worldspawn),
            distance_scale: worldspawn.positive("_dist").unwrap_or(1.0),
            wrap: wrap(worldspawn).unwrap_or(0.5),
            targets: named.collect(),
        }
    }

    /// The statement of a light entity. A lamp stands at `position`, and a spot shines along `aim`.
    pub fn statement(&self, entity: &MapEntity, position: DVec3, aim: Option<DVec3>) -> String {
        let colour = colour(entity, &["_color", "color"]);
        let light = entity.nonzero("light").or(entity.nonzero("_light")).unwrap_or(DEFAULT_LIGHT);
        let spread = entity.positive("_deviance");
        if entity.is_on("_sun") {
            let sun = MapSun { direction: aim.unwrap_or(DVec3::NEG_Z), colour, light, degrees: spread.unwrap_or(0.0) };
            return self.sun(&sun, entity) + &switch_keys(entity);
        }
        let (radius, falloff) = self.falloff(entity, light);
        let values = format!("{} {radius}", self.brightness(colour, light));
        let mut line = match aim {
            Some(aim) => {
                format!("light spot {}  {}  {values}  {}", spaced(position), spaced(position + aim), cone(entity))
            }
            None => format!("light point {}  {values}", spaced(position)),
        };
        _ = write!(line, " {falloff} wrap={}", wrap(entity).unwrap_or(self.wrap));
        if let Some(spread) = spread {
            _ = write!(line, " size={}", rounded(spread / UNITS, 2));
        }
        line + &switch_keys(entity)
    }

    /// The way that a light shines, unless that is every way.
    pub fn aim(&self, entity: &MapEntity) -> Option<DVec3> {
        let target = entity.text("target").and_then(|name| self.targets.get(name));
        let toward_target = target.and_then(|target| units::direction(target - entity.origin()).try_normalize());
        toward_target.or_else(|| entity.vector("mangle").filter(|mangle| *mangle != DVec3::ZERO).map(mangle_direction))
    }

    /// `entity` is the one that describes it.
    pub fn sun(&self, sun: &MapSun, entity: &MapEntity) -> String {
        /// Only its direction counts, and the editor shows an icon there.
        const DISTANCE: f64 = 100.0;
        let place = spaced((sun.direction * -DISTANCE).map(|number| rounded(number, 2)));
        let size = sun.degrees.max(0.0);
        let wrap = wrap(entity).unwrap_or(self.wrap);
        format!("light directional {place}  {} wrap={wrap} size={size}", self.brightness(sun.colour, sun.light))
    }

    /// A colour and an intensity.
    fn brightness(&self, colour: DVec3, light: f64) -> String {
        format!("{} {}", spaced((colour * 255.0).round()), rounded(light * self.gain, 4))
    }

    /// A lamp's radius, and its keys.
    fn falloff(&self, entity: &MapEntity, light: f64) -> (f64, String) {
        /// The slowest falloff would otherwise reach every surface of any level.
        const FARTHEST: f64 = 200.0;
        let wait = entity.positive("wait").unwrap_or(1.0) * self.distance_scale;
        let scale = (FALLOFF_SCALE / wait / UNITS).clamp(0.01, limits::COORDINATE);
        let steps = light.abs() * self.gain / FAINTEST;
        let scaled = |name: &str, scales: f64| {
            let radius = (scale * scales.max(1.0)).min(FARTHEST.max(scale));
            (rounded(radius, 2), format!("falloff={name} distance={}", rounded(scale, 3)))
        };
        match entity.number("delay").unwrap_or_default() as i64 {
            1 => scaled("inverse", steps),
            2 => scaled("square", steps.sqrt()),
            3 => (0.0, "falloff=none".into()),
            4 => (0.0, "falloff=fill".into()),
            5 => scaled("soft", steps.sqrt()),
            _ => {
                let reach = entity.positive("_falloff").unwrap_or(light.abs() / wait);
                (rounded((reach / UNITS).clamp(0.01, limits::COORDINATE), 2), "falloff=linear".into())
            }
        }
    }
}

fn wrap(entity: &MapEntity) -> Option<f64> {
    let scale = entity.number("_anglescale").or(entity.number("_anglesense"));
    scale.filter(|scale| (0.0..=1.0).contains(scale)).map(|scale| rounded(1.0 - scale, 3))
}

/// The cosines of a spot's inner and outer half angles.
fn cone(entity: &MapEntity) -> String {
    /// A hard edge would show the texels of the lightmap, so it fades over this many degrees either way.
    const EDGE: f64 = 3.0;
    let angle = entity.positive("angle").unwrap_or(40.0);
    let soft = entity.positive("_softangle").filter(|soft| *soft < angle);
    let angles = soft.map_or([(angle - EDGE).max(0.0), angle + EDGE], |soft| [soft, angle]);
    let [inner, outer] = angles.map(|angle| rounded(libm::cos((angle.min(360.0) / 2.0).to_radians()), 4));
    format!("{inner} {outer}")
}

fn switch_keys(entity: &MapEntity) -> String {
    let mut keys = String::new();
    let number = entity.number("style").unwrap_or_default() as usize;
    if let Some(style) = number.checked_sub(1).and_then(|at| STYLES.get(at)) {
        _ = write!(keys, " style={style}");
    }
    if let Some(name) = entity.text("targetname") {
        _ = write!(keys, " name={name}");
        if entity.has_flag(LIGHT_STARTS_OFF) {
            keys += " on=0";
        }
    }
    keys
}

/// The keys that say how an entity's brushes stop light. Only those that a compiler merges into the world do so unasked.
pub fn brush_keys(entity: &MapEntity, is_liquid: bool) -> Vec<(ArgId, String)> {
    let is_world = ["worldspawn", "func_group", "func_detail", "func_detail_wall", "func_detail_fence"];
    let casts = entity.nonzero("_shadow").map_or(is_world.contains(&entity.class()), |shadow| shadow > 0.0);
    Vec::from_iter((is_liquid || !casts).then(|| (ArgId::Shadow, "0".to_owned())))
}

/// Of an entity's own faces. That of the worldspawn is the level's.
pub fn min_light(entity: &MapEntity, gain: f64) -> Option<(ArgId, String)> {
    let light = entity.positive("_minlight").filter(|_| entity.class() != "worldspawn")?;
    Some((ArgId::MinLight, rounded((light * gain).min(2.0), 3).to_string()))
}
