//! What a world's light costs: its texels, and what an even sample of them must trace and store.

use std::fmt;

use glam::{DVec3, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    Hotspot,
    costly_line::{CostlyLine, costliest, write_figure},
};
use crate::{
    document::LineId,
    geometry::Polygon,
    lighting::{ChangingLayer, Chart, FaceChart, LightGroup, LightSurvey, TexelGrid, VertexRun, spread},
    world::{Brush, Entity, FaceSet, GeometryCache, ObjectId, Terrain, World},
};

const MOST_SAMPLES: usize = 2048;
const FEWEST_SAMPLES: usize = 16;
/// Samples times the most lights on a spot, so that a pile of lights takes no longer.
const SAMPLE_WORK: usize = 128 * MOST_SAMPLES;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct LightCost {
    /// Of the whole world, at the finest level of detail.
    pub texels: usize,
    pub texel_width: f32,
    /// This and the next two are means over the sample.
    pub lamps_per_texel: f64,
    /// Those that flicker or can be switched.
    pub flicker_layers_per_texel: f64,
    /// Those that a door scales. A layer can be of both kinds.
    pub door_layers_per_texel: f64,
    pub lines_by_texels: Vec<CostlyLine>,
    pub lines_by_layers: Vec<CostlyLine>,
}

#[derive(Clone, Copy)]
enum LitSurface<'a> {
    /// Or one cell of a divided brush.
    Brush(&'a Brush),
    Terrain(LineId, &'a Terrain),
}

struct SurveyedTexel {
    lamps: usize,
    layers: Vec<ChangingLayer>,
}

impl LightCost {
    pub(super) fn of(world: &World, hotspot: &Hotspot) -> Self {
        let texel_width = world.entity_lists().level.light.texel;
        let texel = f64::from(texel_width);
        let terrains = world.entity_lists().terrains.iter().map(|(line, terrain)| LitSurface::Terrain(*line, terrain));
        let brushes = world.document().lines().iter().filter_map(|line| world.brush(line.id()));
        let lit_brushes = brushes.filter(|brush| brush.is_drawn() && brush.is_fixed());
        let lit_brushes = lit_brushes.flat_map(Brush::cells).map(LitSurface::Brush);
        let surfaces: Vec<LitSurface> = lit_brushes.chain(terrains).collect();
        let counts: Vec<usize> = surfaces.par_iter().map(|surface| surface.texels(world, texel)).collect();
        let texels = counts.iter().sum();

        let sample_count = (SAMPLE_WORK / hotspot.lights.max(1)).clamp(FEWEST_SAMPLES, MOST_SAMPLES).min(texels);
        let samples = sample(world, &surfaces, &counts, sample_count);
        let mean = |sum: usize| sum as f64 / samples.len().max(1) as f64;
        let layers = || samples.iter().flat_map(|sample| &sample.layers);
        let counts = Vec::from_iter(surfaces.iter().map(|surface| surface.line()).zip(counts));
        let of_line = |cells: &[(LineId, usize)]| (cells[0].0, cells.iter().map(|(_, count)| count).sum::<usize>());
        let weights = counts.chunk_by(|a, b| a.0 == b.0).map(of_line).filter(|(_, count)| *count > 0);
        Self {
            texels,
            texel_width,
            lamps_per_texel: mean(samples.iter().map(|sample| sample.lamps).sum()),
            flicker_layers_per_texel: mean(layers().filter(|layer| layer.lights.is_some()).count()),
            door_layers_per_texel: mean(layers().filter(|layer| !layer.doors.is_empty()).count()),
            lines_by_texels: costliest(world, weights, |line, count| {
                let advice = match world.brush(line) {
                    Some(_) => "give unseen faces `flags=4096`, or raise the level's `texel`",
                    None => "raise the level's `texel`",
                };
                (format!("{count} texels"), advice)
            }),
            lines_by_layers: widest_layers(world, layers(), mean(texels)),
        }
    }
}

impl fmt::Display for LightCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_figure(
            f,
            &format!("light texels: {}, each {} wide", self.texels, self.texel_width),
            &self.lines_by_texels,
        )?;
        let layers = format!(
            "light layers to a texel: {:.2} that flicker or switch, {:.2} that doors scale",
            self.flicker_layers_per_texel, self.door_layers_per_texel
        );
        write_figure(f, &layers, &self.lines_by_layers)?;
        write_figure(f, &format!("lamps to a texel: {:.2}", self.lamps_per_texel), &[])
    }
}

/// Looks at `count` texels that lie evenly among all. `texels` holds how many each surface has.
fn sample(world: &World, surfaces: &[LitSurface], texels: &[usize], count: usize) -> Vec<SurveyedTexel> {
    let running_totals = texels.iter().scan(0, |total, texels| {
        *total += texels;
        Some(*total)
    });
    let ends: Vec<usize> = running_totals.collect();
    let total = ends.last().copied().unwrap_or(0);
    let texel = f64::from(world.entity_lists().level.light.texel);
    let survey = LightSurvey::new(world);
    let look_at = |index: usize| {
        let nth = total * (2 * index + 1) / (2 * count);
        let at = ends.partition_point(|end| *end <= nth);
        let (point, normal) = surfaces[at].place(world, texel, nth + texels[at] - ends[at], index as u32)?;
        Some(SurveyedTexel { lamps: survey.lamp_count(point, normal), layers: survey.changing_layers(point, normal) })
    };
    (0..count).into_par_iter().filter_map(look_at).collect()
}

impl<'a> LitSurface<'a> {
    fn line(self) -> LineId {
        match self {
            Self::Brush(brush) => brush.line(),
            Self::Terrain(line, _) => line,
        }
    }

    fn texels(self, world: &World, texel: f64) -> usize {
        match self {
            Self::Brush(brush) => {
                let cache = GeometryCache::new(world);
                lit_polygons(world, cache.drawn(brush)).map(|polygon| texels_of(polygon, texel)).sum()
            }
            Self::Terrain(_, terrain) => {
                ((terrain.bounds().size().truncate() / texel).ceil() + 1.0).element_product() as usize
            }
        }
    }

    /// A point of the face that has its `nth` texel, and the normal there. Each `index` gives another point.
    fn place(self, world: &'a World, texel: f64, nth: usize, index: u32) -> Option<(DVec3, DVec3)> {
        match self {
            Self::Brush(brush) => {
                let mut passed = 0;
                let polygon = lit_polygons(world, world.drawn(brush)).find(|polygon| {
                    passed += texels_of(polygon, texel);
                    passed > nth
                })?;
                Some((point_in(polygon, index), polygon.plane.normal))
            }
            Self::Terrain(_, terrain) => {
                let cell: UVec2 = (spread(index) * (terrain.size() - 1).as_dvec2()).as_uvec2();
                let [a, b, c] = Terrain::cell_triangles(cell)[0].map(|at| terrain.vertex(at));
                let normal = (b - a).cross(c - a).normalize_or(DVec3::Z);
                Some(((a + b + c) / 3.0, normal * normal.z.signum()))
            }
        }
    }
}

fn lit_polygons<'a>(world: &'a World, drawn: &'a FaceSet) -> impl Iterator<Item = &'a Polygon> {
    drawn.faces().iter().filter(|face| world.material(face).is_lit()).map(|face| &face.polygon)
}

fn texels_of(polygon: &Polygon, texel: f64) -> usize {
    let outline = VertexRun { first: 0, points: polygon.points.iter().map(|point| point.as_vec3()).collect() };
    let face = FaceChart { plane: polygon.plane, runs: [outline].into(), normals: Box::default(), stands_for: None };
    TexelGrid::new(&Chart::Face(face), texel).size().element_product() as usize
}

/// The points of consecutive indices cover the polygon evenly.
fn point_in(polygon: &Polygon, index: u32) -> DVec3 {
    let (centre, share) = (polygon.centre(), spread(index));
    let mut area_left = share.x * polygon.area();
    for (from, to) in polygon.edges() {
        let area = (from - centre).cross(to - centre).length() / 2.0;
        if area_left < area {
            return centre.lerp(from.lerp(to, area_left / area), share.y.sqrt());
        }
        area_left -= area;
    }
    centre
}

/// The doors and the lights that scale most. The first of lights that change together stands for them all.
fn widest_layers<'a>(
    world: &World,
    layers: impl Iterator<Item = &'a ChangingLayer>,
    texels_per_sample: f64,
) -> Vec<CostlyLine> {
    let mut by_group = FxHashMap::<LightGroup, usize>::default();
    let mut by_door = FxHashMap::<ObjectId, usize>::default();
    for layer in layers {
        layer.lights.iter().for_each(|group| *by_group.entry(*group).or_default() += 1);
        layer.doors.iter().for_each(|door| *by_door.entry(*door).or_default() += 1);
    }
    let lights = world.entities().into_iter().filter_map(|(line, entity)| match entity {
        Entity::Light(light) => Some((line, by_group.remove(&LightGroup::of(light)?)?)),
        _ => None,
    });
    let doors = by_door.into_iter().filter_map(|(door, count)| Some((world.line_of(door)?, count)));
    costliest(world, lights.chain(doors), |line, count| {
        let texels = (count as f64 * texels_per_sample).round();
        match world.entity(line) {
            Some(Entity::Light(_)) => (
                format!("with the lights that change as it does, layers of about {texels} texels"),
                "lower their `radius`, or drop `effect`, `style` and `name`",
            ),
            _ => (
                format!("a mover that scales layers of about {texels} texels"),
                "keep the lamps near it from reaching far",
            ),
        }
    })
}
