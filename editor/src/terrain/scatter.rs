//! Strews models over terrain, and clears them again. Each is an ordinary line.

use std::f64::consts::TAU;

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{ArgId, Kind, LineId, LineWriter},
    geometry::{Aabb, TraceRay},
    world::{Brush, Terrain, World},
};

use super::TerrainSettings;
use crate::{
    edit::{POSITION, put, put_triple, rounded},
    session::Session,
};

/// The cosine of the steepest slope that gets any.
const STEEPEST: f64 = 0.7;
/// A model is sunk by this much, so that its foot does not stand out of a slope.
const SINK: f64 = 0.15;
/// Nothing is put under a brush that is lower than this.
const HEADROOM: f64 = 8.0;
const MOST_TRIES: f64 = 256.0;

fn column_around(centre: DVec2, radius: f64) -> Aabb {
    Aabb { min: (centre - radius).extend(f64::MIN), max: (centre + radius).extend(f64::MAX) }
}

fn props_within(world: &World, centre: DVec2, radius: f64) -> impl Iterator<Item = (LineId, DVec3)> {
    let column = column_around(centre, radius);
    let props = world.entity_lists().props_matching(move |bounds| bounds.touches(&column));
    let origins = props.map(|(line, prop)| (*line, prop.placement().origin));
    origins.filter(move |(_, origin)| origin.truncate().distance(centre) < radius)
}

/// Where a model would stand, unless that is in a hole, on a cliff or indoors.
fn ground_point(world: &World, terrain: &Terrain, at: DVec2) -> Option<DVec3> {
    let ground = at.extend(terrain.height_at(at)?);
    let hit = terrain.trace(TraceRay { origin: ground + DVec3::Z, direction: DVec3::NEG_Z, reach: 2.0 }, false)?;
    let above = Aabb::of([ground, ground + DVec3::Z * HEADROOM]);
    let is_covered = world.brushes_touching(above).any(|brush| brush.is_drawn() && Brush::is_solid(brush));
    (hit.normal.z >= STEEPEST && !is_covered).then_some(ground - DVec3::Z * SINK)
}

/// Adds models around a point, each at its distance from all others.
pub fn scatter(
    session: &mut Session,
    terrain: &Terrain,
    centre: DVec2,
    settings: &TerrainSettings,
    random: &mut fastrand::Rng,
) -> Result<()> {
    ensure!(!settings.models.is_empty(), "click a model in the Models browser to choose what is scattered");
    let TerrainSettings { radius, spacing, .. } = *settings;
    let near = props_within(session.world(), centre, radius + spacing);
    let mut taken: Vec<DVec2> = near.map(|(_, origin)| origin.truncate()).collect();
    let mut texts = Vec::new();
    for _ in 0..(2.0 * (radius / spacing).powi(2)).ceil().min(MOST_TRIES) as usize {
        let at = centre + DVec2::from_angle(random.f64() * TAU) * radius * random.f64().sqrt();
        let is_free = taken.iter().all(|other| other.distance(at) >= spacing);
        let Some(foot) = ground_point(session.world(), terrain, at).filter(|_| is_free) else { continue };
        let mut line = LineWriter::new(Kind::StaticMesh);
        line.set_text(ArgId::Path, &settings.models[random.usize(..settings.models.len())])?;
        put_triple(&mut line, POSITION, foot.map(rounded::<2>))?;
        put(&mut line, ArgId::Yaw, random.u16(..360).into())?;
        put(&mut line, ArgId::Scale, rounded::<2>(1.0 + settings.size_variation * (2.0 * random.f64() - 1.0)))?;
        put(&mut line, ArgId::Solid, settings.is_solid.into())?;
        texts.push(line.text().to_owned());
        taken.push(at);
    }
    session.apply("Scatter", session.insertion(session.chosen_layer(), &texts));
    Ok(())
}

/// Removes the chosen models that stand on the terrain around a point.
pub fn clear_props(session: &mut Session, terrain: &Terrain, centre: DVec2, settings: &TerrainSettings) {
    let is_cleared = |(line, origin): &(LineId, DVec3)| {
        let is_chosen = |line: LineWriter| settings.models.iter().any(|one| one == line.statement().text(ArgId::Path));
        terrain.uncut_height_at(origin.truncate()).is_some_and(|ground| (ground - origin.z).abs() < 1.0)
            && session.is_selectable(*line)
            && session.writer(*line).is_some_and(is_chosen)
    };
    let cleared = props_within(session.world(), centre, settings.radius).filter(is_cleared);
    let lines: Vec<LineId> = cleared.map(|(line, _)| line).collect();
    session.remove("Scatter", &lines);
}
