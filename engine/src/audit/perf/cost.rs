//! What our renderer holds and draws for a world when all of it is in view, and which lines ask for most.

use std::{cmp::Reverse, fmt, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Budgets, Hotspot, tally::particle_demand};
use crate::{
    assets::Image,
    audit::subject::Subject,
    document::{Kind, LineId},
    render::{BatchKey, texture_bytes},
    stamp::Stamp,
    world::{Brush, Entity, LightShape, Material, Shape, World},
};

/// How many lines are named for each figure.
const NAMED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Cost {
    pub batches: usize,
    /// Of brushes after CSG, props and terrain.
    pub triangles: usize,
    pub textures: usize,
    /// With mipmaps.
    pub texture_bytes: usize,
    pub hotspot: Hotspot,
    /// The lines behind each figure, each list with the costliest first.
    pub lines_by_batches: Vec<CostlyLine>,
    pub lines_by_triangles: Vec<CostlyLine>,
    pub lines_by_texture: Vec<CostlyLine>,
    pub lines_by_light: Vec<CostlyLine>,
    pub lines_by_particles: Vec<CostlyLine>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct CostlyLine {
    #[serde(skip)]
    pub id: LineId,
    /// Counted from 1.
    pub line: usize,
    pub cost: String,
    pub advice: &'static str,
}

/// What is drawn, gathered in file order, so that each thing is charged to the first line that needs it.
#[derive(Default)]
struct Ledger {
    /// With the number of triangles in each.
    batches: FxHashMap<BatchKey, (LineId, usize)>,
    images: FxHashMap<Stamp, (LineId, Arc<Image>)>,
    triangles: Vec<(LineId, usize)>,
}

impl Ledger {
    fn of(world: &World) -> Self {
        let mut ledger = Self::default();
        for line in world.document().lines().iter().map(|line| line.id()) {
            let triangles = match (world.brush(line), world.entity(line)) {
                (Some(brush), _) if brush.is_drawn() => ledger.draw_brush(world, brush),
                (_, Some(Entity::Prop(prop))) => {
                    let parts = prop.model().parts().iter();
                    parts.map(|part| ledger.draw(line, &prop.material(part), part.indices.len() / 3)).sum()
                }
                (_, Some(Entity::Terrain(terrain))) => {
                    ledger.draw(line, terrain.material(), 2 * (terrain.size() - 1).element_product() as usize)
                }
                (_, Some(Entity::Level(sky))) => {
                    [&sky.sky_cap, &sky.sky_side].into_iter().flatten().for_each(|image| ledger.hold(line, image));
                    continue;
                }
                _ => continue,
            };
            ledger.triangles.push((line, triangles));
        }
        ledger
    }

    fn draw_brush(&mut self, world: &World, brush: &Brush) -> usize {
        // A fast brush's own faces all look alike, which spares a search for each one's surface.
        let faces = world.drawn(brush).faces();
        let runs = faces.chunk_by(|a, b| brush.is_fast() && a.source == brush.id() && b.source == a.source);
        runs.map(|run| {
            let triangles = run.iter().map(|face| face.polygon.points.len() - 2).sum();
            self.draw(world.line_of(run[0].source).unwrap_or(brush.line()), world.material(&run[0]), triangles)
        })
        .sum()
    }

    /// Returns how many of the triangles show.
    fn draw(&mut self, line: LineId, material: &Material, triangles: usize) -> usize {
        let Some(key) = BatchKey::of(material) else { return 0 };
        self.batches.entry(key).or_insert((line, 0)).1 += triangles;
        material.image.iter().for_each(|image| self.hold(line, image));
        triangles
    }

    fn hold(&mut self, line: LineId, image: &Arc<Image>) {
        self.images.entry(image.stamp()).or_insert_with(|| (line, image.clone()));
    }
}

/// The lines of the greatest weight, and of equal ones the first.
fn costliest<W: Ord + Copy>(
    world: &World,
    weights: impl IntoIterator<Item = (LineId, W)>,
    describe: impl Fn(LineId, W) -> (String, &'static str),
) -> Vec<CostlyLine> {
    let rank = |(id, weight)| Some((Reverse(weight), world.document().position(id)?, id));
    let mut ranked: Vec<_> = weights.into_iter().filter_map(rank).collect();
    if ranked.len() > NAMED {
        ranked.select_nth_unstable(NAMED);
        ranked.truncate(NAMED);
    }
    ranked.sort_unstable();
    ranked.dedup();
    let name = |(Reverse(weight), position, id): (_, usize, _)| {
        let (cost, advice) = describe(id, weight);
        CostlyLine { id, line: position + 1, cost, advice }
    };
    ranked.into_iter().map(name).collect()
}

/// `None` for a plain shape, which cannot be made cheaper.
fn way_to_fewer_triangles(world: &World, line: LineId) -> Option<&'static str> {
    let Some(brush) = world.brush(line) else {
        let is_terrain = matches!(world.entity(line), Some(Entity::Terrain(_)));
        return Some(if is_terrain { "use a smaller heightmap image" } else { "use a simpler model" });
    };
    match brush.shape() {
        _ if world.drawn(brush).faces().len() > 2 * brush.whole().faces().len() => {
            Some("use fewer or simpler brushes where they split its faces")
        }
        Shape::Sphere { .. } => Some("lower `segments`"),
        Shape::Cylinder { .. } => Some("lower `slices`"),
        Shape::Hull { .. } => Some("use fewer points"),
        _ => None,
    }
}

impl Cost {
    pub(in crate::audit) fn of(subject: &Subject) -> Self {
        let world = subject.world;
        let Ledger { batches, images, triangles } = Ledger::of(world);
        let hotspot = Hotspot::of(&world.scenery().lights);
        // The smallest batches are the easiest to do without, and the largest is always needed.
        let largest = batches.values().map(|(line, triangles)| (*triangles, *line)).max();
        let spare_batches = batches.values().filter(|(line, triangles)| Some((*triangles, *line)) != largest);
        let reducible = triangles.iter().copied().filter(|(line, _)| way_to_fewer_triangles(world, *line).is_some());
        let sizes = images.values().map(|(line, image)| (*line, (texture_bytes(image), image.pixels().dimensions())));
        let reaches = world.entities().into_iter().filter_map(|(line, entity)| match entity {
            Entity::Light(light) if light.shape != LightShape::Directional => {
                hotspot.is_reached_by(light).then(|| (line, light.radius.map_or(u64::MAX, |r| r.ceil() as u64)))
            }
            _ => None,
        });
        let emitters = subject.all(&[Kind::ParticleEmitter]);
        let demands = emitters.map(|emitter| (emitter.line, particle_demand(&emitter.statement).round() as u64));
        Self {
            batches: batches.len(),
            triangles: triangles.iter().map(|(_, count)| count).sum(),
            textures: images.len(),
            texture_bytes: images.values().map(|(_, image)| texture_bytes(image)).sum(),
            hotspot,
            lines_by_batches: costliest(world, spare_batches.map(|(line, n)| (*line, Reverse(*n))), |_, Reverse(n)| {
                (format!("opens a batch of {n} triangles"), "give it the flags and image size of other surfaces")
            }),
            lines_by_triangles: costliest(world, reducible, |line, count| {
                (format!("{count} triangles"), way_to_fewer_triangles(world, line).unwrap_or_default())
            }),
            lines_by_texture: costliest(world, sizes, |_, (bytes, (width, height))| {
                (format!("a {width}x{height} image of {} KiB", bytes.div_ceil(1024)), "use a smaller image")
            }),
            lines_by_light: costliest(world, reaches, |_, reach| match reach {
                u64::MAX => ("a light that reaches everywhere".into(), "give it a `radius`"),
                _ => (format!("a light that reaches {reach} units"), "lower its `radius`"),
            }),
            lines_by_particles: costliest(world, demands.filter(|(_, demand)| *demand > 0), |_, demand| {
                (format!("{demand} particles"), "lower `rate` or `life`")
            }),
        }
    }

    pub fn texture_mib(&self) -> f64 {
        self.texture_bytes as f64 / f64::from(1 << 20)
    }

    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, budgets: &Budgets) -> fmt::Result {
        let place = self.hotspot.at.map_or("everywhere".into(), |[x, y, z]| format!("at {x:.1} {y:.1} {z:.1}"));
        let memory = format!("texture memory: {:.1} MiB in {} images", self.texture_mib(), self.textures);
        let at_least = if self.hotspot.is_lower_bound { "at least " } else { "" };
        let overlap = format!("most lights overlapping: {at_least}{} {place}", self.hotspot.lights);
        for (figure, budget, lines) in [
            (format!("batches: {}", self.batches), budgets.batches, &self.lines_by_batches),
            (format!("triangles: {}", self.triangles), budgets.triangles, &self.lines_by_triangles),
            (memory, budgets.texture_mib, &self.lines_by_texture),
            (overlap, budgets.overlapping_lights, &self.lines_by_light),
        ] {
            writeln!(f, "  {figure} (budget {budget})")?;
            lines.iter().try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        if !self.lines_by_particles.is_empty() {
            writeln!(f, "  busiest emitters:")?;
        }
        self.lines_by_particles.iter().try_for_each(|line| writeln!(f, "    {line}"))
    }
}

impl fmt::Display for CostlyLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}; {}", self.line, self.cost, self.advice)
    }
}
