//! Making, sculpting, painting and cutting terrain, and scattering models on it.

use std::{f64::consts::TAU, sync::Arc};

use anyhow::{Context, Result};
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::LineId,
    geometry::{Aabb, Plane, TraceRay},
    world::{LAYER_KEYS, Terrain},
};

use super::{Drag, Tool, ToolContext, ToolPreview, ToolResponse, ToolView, handles::Handle};
use crate::{
    edit::format_vector,
    input::{Modifiers, Pointer},
    terrain::{self, Dab, TerrainBrush, TerrainStroke},
};

/// The distance between dabs, and how far one raises the ground at full strength, as shares of the radius.
const DAB_SPACING: f64 = 0.25;
const DAB_RISE: f64 = 0.14;
/// The pointer may leap from a near ridge to the horizon, and the ground between is not meant.
const LONGEST_LEAP: f64 = 48.0;
/// Of the terrain that a click makes, in cells.
const NEW_CELLS: f64 = 128.0;
/// A new terrain lies this far under the surface that it is drawn on, or the two would flicker.
const NEW_SINK: f64 = 0.125;

#[derive(Default)]
pub struct TerrainTool {
    work: Option<TerrainWork>,
}

enum TerrainWork {
    Making { corner: DVec3, line: LineId, edits: String },
    Brushing(Box<Brushing>),
}

struct Brushing {
    brush: TerrainBrush,
    /// The pointer is followed over the ground as it was, or it would climb the hill that it raises.
    ground: Arc<Terrain>,
    /// `None` while it scatters, which leaves the terrain as it is.
    stroke: Option<TerrainStroke>,
    start: DVec3,
    last_dab: DVec2,
    layer: usize,
    /// Shift was down: holes are filled, and models cleared.
    is_reversed: bool,
    random: fastrand::Rng,
}

/// Shift smooths in place of any sculpting, and Ctrl swaps raising and lowering.
fn brush_with(brush: TerrainBrush, keys: Modifiers) -> TerrainBrush {
    use TerrainBrush::*;
    match brush {
        Raise | Lower | Flatten if keys.shift => Smooth,
        Raise if keys.ctrl => Lower,
        Lower if keys.ctrl => Raise,
        brush => brush,
    }
}

fn point_on(terrain: &Terrain, view: &ToolView, at: DVec2) -> Option<(f64, DVec3)> {
    let ray = view.viewport.ray(at);
    let hit = terrain.trace_uncut(TraceRay { origin: ray.origin, direction: ray.direction, reach: f64::INFINITY })?;
    Some((hit.distance, ray.at(hit.distance)))
}

/// The nearest terrain under the pointer, through whatever stands on it. A locked one is passed over.
fn terrain_under<'a>(view: &ToolView<'a>, at: DVec2) -> Option<(LineId, &'a Arc<Terrain>, DVec3)> {
    let terrains = view.session.world().entity_lists().terrains.iter();
    let terrains = terrains.filter(|(line, _)| view.session.is_selectable(*line));
    let hits = terrains.filter_map(|(line, terrain)| Some((point_on(terrain, view, at)?, *line, terrain)));
    hits.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|((_, point), line, terrain)| (line, terrain, point))
}

impl TerrainTool {
    /// Opens the gesture, and cancels it again if the work cannot start.
    fn start(&mut self, context: &mut ToolContext, at: Pointer) -> Result<()> {
        let brush = brush_with(context.options.terrain.brush, at.keys);
        context.session.begin(brush.step_name());
        let work = match brush {
            TerrainBrush::New => start_making(context, at),
            _ => Brushing::start(context, brush, at).map(|brushing| TerrainWork::Brushing(Box::new(brushing))),
        };
        self.work = Some(work.inspect_err(|_| context.session.cancel())?);
        Ok(())
    }

    fn finish(&mut self, context: &mut ToolContext) -> Result<()> {
        match self.work.take() {
            Some(TerrainWork::Brushing(brushing)) => brushing.stroke.map_or(Ok(()), |one| one.finish(context.session)),
            _ => Ok(()),
        }
    }
}

fn start_making(context: &mut ToolContext, at: Pointer) -> Result<TerrainWork> {
    let corner = context.view().surface_under(at.at).point - DVec3::Z * NEW_SINK;
    let (cell_size, edits) = (context.options.terrain.cell_size, context.session.unused_edits_name());
    let area = Aabb::around(corner, DVec2::splat(NEW_CELLS * cell_size / 2.0).extend(0.0));
    let lines =
        context.session.add("New terrain", &[terrain::flat_terrain(area, cell_size, &edits)?.text().to_owned()]);
    context.session.select([]);
    Ok(TerrainWork::Making { corner, line: *lines.last().context("the terrain could not be added")?, edits })
}

impl Brushing {
    fn start(context: &mut ToolContext, brush: TerrainBrush, at: Pointer) -> Result<Self> {
        let hit = terrain_under(&context.view(), at.at).map(|(line, terrain, point)| (line, terrain.clone(), point));
        let (line, ground, start) = hit.context("there is no terrain here that is unlocked. New draws one")?;
        let session = &mut *context.session;
        let stroke = (brush != TerrainBrush::Scatter).then(|| TerrainStroke::begin(session, line)).transpose()?;
        let layer = match &stroke {
            Some(stroke) if brush == TerrainBrush::Paint && !at.keys.shift => {
                stroke.layer_for(session, &context.draw_settings.texture)?
            }
            _ => 0,
        };
        let random = fastrand::Rng::with_seed(start.x.to_bits() ^ session.world().document().lines().len() as u64);
        let last_dab = start.truncate();
        let mut brushing = Self { brush, ground, stroke, start, last_dab, layer, is_reversed: at.keys.shift, random };
        brushing.dab(context, last_dab)?;
        brushing.write(context)?;
        Ok(brushing)
    }

    fn dab(&mut self, context: &mut ToolContext, centre: DVec2) -> Result<()> {
        let settings = &context.options.terrain;
        let dab = Dab { centre, radius: settings.radius, strength: settings.strength };
        self.last_dab = centre;
        match (&mut self.stroke, self.brush) {
            (None, _) if self.is_reversed => terrain::clear_props(context.session, &self.ground, centre, settings),
            (None, _) => terrain::scatter(context.session, &self.ground, centre, settings, &mut self.random)?,
            (Some(stroke), TerrainBrush::Raise) => stroke.raise(dab, DAB_RISE * dab.radius)?,
            (Some(stroke), TerrainBrush::Lower) => stroke.raise(dab, -DAB_RISE * dab.radius)?,
            (Some(stroke), TerrainBrush::Smooth) => stroke.smooth(dab)?,
            (Some(stroke), TerrainBrush::Flatten) => stroke.flatten(dab, self.start.z)?,
            (Some(stroke), TerrainBrush::Paint) => stroke.paint(dab, self.layer),
            (Some(stroke), TerrainBrush::Hole) => stroke.cut(dab, !self.is_reversed),
            (Some(_), TerrainBrush::New | TerrainBrush::Ramp | TerrainBrush::Scatter) => {}
        }
        Ok(())
    }

    fn write(&mut self, context: &mut ToolContext) -> Result<()> {
        self.stroke.as_mut().map_or(Ok(()), |stroke| stroke.write(context.session))
    }

    /// Dabs lie at even distances, so a stroke does the same however fast it is drawn.
    fn follow(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Some((_, point)) = point_on(&self.ground, &context.view(), drag.now.at) else { return Ok(()) };
        let radius = context.options.terrain.radius;
        if let Some(stroke) = self.stroke.as_mut().filter(|_| self.brush == TerrainBrush::Ramp) {
            let run = point - self.start;
            drag.readout = format!("{:.0}°", run.z.atan2(run.truncate().length()).to_degrees());
            stroke.ramp([self.start, point], radius)?;
            return self.write(context);
        }
        let spacing = DAB_SPACING * radius.max(self.ground.cell_size().max_element());
        let goal = point.truncate();
        if self.last_dab.distance(goal) > LONGEST_LEAP * spacing {
            self.dab(context, goal)?;
        }
        while self.last_dab.distance(goal) >= spacing {
            self.dab(context, self.last_dab.move_towards(goal, spacing))?;
        }
        self.write(context)
    }
}

impl Tool for TerrainTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        self.start(context, start)?;
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        match &mut self.work {
            Some(TerrainWork::Making { corner, line, edits }) => {
                let on_plane = context.viewport.ray(drag.now.at).meets(Plane::through(*corner, DVec3::Z));
                let Some(end) = on_plane else { return Ok(()) };
                let area = Aabb::of([*corner, context.options.snapped(end).with_z(corner.z)]);
                let terrain = terrain::flat_terrain(area, context.options.terrain.cell_size, edits)?;
                context.session.rewrite(vec![(*line, terrain.text().to_owned())]);
                drag.readout = format_vector(area.size(), " × ");
                Ok(())
            }
            Some(TerrainWork::Brushing(brushing)) => brushing.follow(context, drag),
            None => Ok(()),
        }
    }

    fn release(&mut self, context: &mut ToolContext, _: &Drag) {
        let result = self.finish(context);
        context.status.report(result);
    }

    fn click(&mut self, context: &mut ToolContext, at: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        if at.keys.alt && context.options.terrain.brush == TerrainBrush::Paint {
            let texture = texture_under(&context.view(), at.at);
            context.draw_settings.texture = texture.context("there is no terrain here to pick a texture from")?;
            return Ok(ToolResponse::Done);
        }
        self.start(context, at)?;
        let result = self.finish(context);
        context.session.commit();
        result.map(|()| ToolResponse::Done)
    }

    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        const CORNERS: u32 = 48;
        let settings = &view.options.terrain;
        if settings.brush == TerrainBrush::New {
            return Some(ToolPreview::GridPoint(view.surface_under(at.at)));
        }
        let (terrain, centre) = match &self.work {
            Some(TerrainWork::Brushing(brushing)) if view.session.is_in_gesture() => {
                let now = brushing.stroke.as_ref().and_then(|stroke| view.session.world().terrain(stroke.line()));
                (now.unwrap_or(&brushing.ground), point_on(&brushing.ground, view, at.at)?.1)
            }
            _ => terrain_under(view, at.at).map(|(_, terrain, point)| (terrain, point))?,
        };
        let on_ground = |corner: u32| {
            let at =
                centre.truncate() + DVec2::from_angle(TAU * f64::from(corner) / f64::from(CORNERS)) * settings.radius;
            at.extend(terrain.uncut_height_at(at).unwrap_or(centre.z))
        };
        Some(ToolPreview::Ring((0..=CORNERS).map(on_ground).collect()))
    }

    fn previews_while_dragging(&self) -> bool {
        matches!(self.work, Some(TerrainWork::Brushing(_)))
    }
}

fn texture_under(view: &ToolView, at: DVec2) -> Option<String> {
    let (line, terrain, point) = terrain_under(view, at)?;
    let vertex = terrain.grid_place(point.truncate()).round().as_uvec2().min(terrain.size() - 1);
    Some(view.session.writer(line)?.statement().text(LAYER_KEYS[terrain.main_layer([vertex; 3])]).to_owned())
}
