//! What our renderer holds and draws for a world when all of it is in view, and which lines ask for most.

use std::{cmp::Reverse, fmt};

use super::{
    Hotspot, LightCost,
    costly_line::{CostlyLine, costliest, write_figure},
    draw_totals::DrawTotals,
    original_stats::particle_demand,
};
use crate::{
    audit::{Budgets, context::AuditContext},
    document::{Kind, LineId},
    render::texture_bytes,
    world::{Entity, GeometryCache, LightShape, Shape, World},
};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct RenderCost {
    pub batches: usize,
    /// Of all that is drawn as the level begins.
    pub triangles: usize,
    pub textures: usize,
    /// With mipmaps.
    pub texture_bytes: usize,
    pub light: LightCost,
    pub hotspot: Hotspot,
    /// The lines behind each figure, each list with the costliest first.
    pub lines_by_batches: Vec<CostlyLine>,
    pub lines_by_triangles: Vec<CostlyLine>,
    pub lines_by_texture: Vec<CostlyLine>,
    pub lines_by_light: Vec<CostlyLine>,
    pub lines_by_particles: Vec<CostlyLine>,
}

impl RenderCost {
    pub(super) fn of(context: &AuditContext) -> Self {
        let world = context.world;
        let totals = DrawTotals::of(context);
        let hotspot = Hotspot::of(&world.entity_lists().lights);
        Self {
            batches: totals.batches.len(),
            triangles: totals.lines.iter().map(|line| line.triangles).fold(0, usize::saturating_add),
            textures: totals.images.len(),
            texture_bytes: totals.images.values().map(|held| texture_bytes(&held.image)).sum(),
            light: LightCost::of(world, &hotspot),
            hotspot,
            lines_by_batches: smallest_batches(world, &totals),
            lines_by_triangles: most_triangles(world, &totals),
            lines_by_texture: largest_images(world, &totals),
            lines_by_light: widest_lights(world, &hotspot),
            lines_by_particles: busiest_emitters(context),
        }
    }

    pub fn texture_mib(&self) -> f64 {
        self.texture_bytes as f64 / MIB as f64
    }

    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, budgets: &Budgets) -> fmt::Result {
        write_figure(f, &format!("batches: {} (budget {})", self.batches, budgets.batches), &self.lines_by_batches)?;
        write_figure(
            f,
            &format!("triangles: {} (budget {})", self.triangles, budgets.triangles),
            &self.lines_by_triangles,
        )?;

        let memory = format!("{:.1} MiB in {} images", self.texture_mib(), self.textures);
        write_figure(f, &format!("texture memory: {memory} (budget {})", budgets.texture_mib), &self.lines_by_texture)?;

        write!(f, "{}", self.light)?;
        let place = self.hotspot.at.map_or("everywhere".into(), |[x, y, z]| format!("at {x:.1} {y:.1} {z:.1}"));
        let at_least = if self.hotspot.is_lower_bound { "at least " } else { "" };
        let overlap = format!("most lights overlapping: {at_least}{} {place}", self.hotspot.lights);
        write_figure(f, &format!("{overlap} (budget {})", budgets.overlapping_lights), &self.lines_by_light)?;

        if self.lines_by_particles.is_empty() {
            Ok(())
        } else {
            write_figure(f, "busiest emitters:", &self.lines_by_particles)
        }
    }
}

/// The smallest batches are the easiest to do without, and the largest is always needed.
fn smallest_batches(world: &World, totals: &DrawTotals) -> Vec<CostlyLine> {
    let largest = totals.batches.values().max_by_key(|batch| (batch.triangles, batch.line));
    let spare = totals.batches.values().filter(|batch| largest.is_none_or(|largest| !std::ptr::eq(*batch, largest)));
    costliest(world, spare.map(|batch| (batch.line, Reverse(batch.triangles))), |_, Reverse(triangles)| {
        (format!("opens a batch of {triangles} triangles"), "give it the flags and image size of other surfaces")
    })
}

fn most_triangles(world: &World, totals: &DrawTotals) -> Vec<CostlyLine> {
    let reducible = totals.lines.iter().filter(|drawn| way_to_fewer_triangles(world, drawn.line).is_some());
    costliest(world, reducible.map(|drawn| (drawn.line, drawn.triangles)), |line, triangles| {
        (format!("{triangles} triangles"), way_to_fewer_triangles(world, line).unwrap_or_default())
    })
}

fn largest_images(world: &World, totals: &DrawTotals) -> Vec<CostlyLine> {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    struct ImageWeight {
        bytes: usize,
        width: u32,
        height: u32,
    }
    let weights = totals.images.values().map(|held| {
        let (width, height) = held.image.pixels().dimensions();
        (held.line, ImageWeight { bytes: texture_bytes(&held.image), width, height })
    });
    costliest(world, weights, |_, ImageWeight { bytes, width, height }| {
        (format!("a {width}x{height} image of {} KiB", bytes.div_ceil(KIB)), "use a smaller image")
    })
}

fn widest_lights(world: &World, hotspot: &Hotspot) -> Vec<CostlyLine> {
    const EVERYWHERE: u64 = u64::MAX;
    let reaches = world.entities().into_iter().filter_map(|(line, entity)| match entity {
        Entity::Light(light) if light.shape != LightShape::Directional && hotspot.is_reached_by(light) => {
            Some((line, light.radius.map_or(EVERYWHERE, |radius| radius.ceil() as u64)))
        }
        _ => None,
    });
    costliest(world, reaches, |_, reach| match reach {
        EVERYWHERE => ("a light that reaches everywhere".into(), "give it a `radius`"),
        _ => (format!("a light that reaches {reach} units"), "lower its `radius`"),
    })
}

fn busiest_emitters(context: &AuditContext) -> Vec<CostlyLine> {
    let emitters = context.all(&[Kind::ParticleEmitter]);
    let demands = emitters.map(|emitter| (emitter.line, particle_demand(&emitter.statement).round() as u64));
    costliest(context.world, demands.filter(|(_, demand)| *demand > 0), |_, demand| {
        (format!("{demand} particles"), "lower `rate` or `life`")
    })
}

/// `None` for a plain shape, which cannot be made cheaper.
fn way_to_fewer_triangles(world: &World, line: LineId) -> Option<&'static str> {
    let Some(brush) = world.brush(line) else {
        return match world.entity(line)? {
            Entity::Terrain(_) => Some("use a smaller heightmap image"),
            Entity::Prop(_) | Entity::Door(_) => Some("use a simpler model"),
            Entity::Npc(_) | Entity::Pickup(_) => Some("place fewer, or give their definition a simpler model"),
            Entity::Emitter(_) => Some("lower `rate` or `life`"),
            Entity::Weather(_) => Some("lower `density`"),
            _ => None,
        };
    };
    let is_whole = GeometryCache::new(world).is_whole(brush);
    match brush.shape() {
        _ if !is_whole && world.trimmed(brush).len() > 2 * brush.whole().faces().len() => {
            Some("use fewer or simpler brushes where they split its faces")
        }
        Shape::Sphere { .. } => Some("lower `segments`"),
        Shape::Cylinder { .. } => Some("lower `slices`"),
        Shape::Hull { .. } => Some("use fewer points"),
        _ => None,
    }
}
