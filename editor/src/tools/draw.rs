//! Drawing brushes in the box that a drag spans.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Kind, LineId, LineWriter, Op, Tag},
    geometry::{Aabb, EPSILON},
};

use super::{Drag, SnappedPoint, Tool, ToolContext, ToolPreview, ToolResponse, ToolView, fit, handles::Handle};
use crate::{
    edit::{
        Z_AXIS, format_vector,
        shapes::{BrushShape, DrawnBox},
        texture_swap::TextureSwap,
        tidy,
    },
    input::Pointer,
    view::Ray,
};

/// What is drawn on a wall is more often a ledge or a frame than a tower lying down.
const DEEPEST_ON_A_WALL: f64 = 1.0;
/// A cutter goes right through a wall of up to this thickness, or of up to its own depth.
const THICKEST_WALL: f64 = 4.0;
/// Walls are measured this far off the grid line, where two brushes often meet.
const OFF_THE_GRID: f64 = 0.01;
const INTO_THE_SOLID: f64 = 10.0 * EPSILON;
const PLANE_LIFT: f64 = 0.01;

#[derive(Default)]
pub struct DrawTool {
    only_without_selection: bool,
    drawing: Option<Drawing>,
    /// The brushes that this drag has made.
    lines: Vec<LineId>,
    /// For the zone that it may make.
    zone_name: String,
}

struct Drawing {
    start: SnappedPoint,
    end: DVec3,
    /// How far it reaches along the surface's normal, on each side.
    behind: f64,
    in_front: f64,
    /// Once Alt has been held: where along the normal the pointer would make the depth zero.
    depth_origin: Option<f64>,
}

impl DrawTool {
    pub fn only_without_selection() -> Self {
        Self { only_without_selection: true, ..Self::default() }
    }

    /// Several brushes from one drag are a group.
    fn redraw(&mut self, context: &mut ToolContext, brushes: &[LineWriter]) {
        let texts = brushes.iter().map(|brush| brush.text().to_owned());
        if self.lines.len() == brushes.len() {
            return context.session.rewrite(self.lines.iter().copied().zip(texts).collect());
        }
        let tag = Tag { is_locked: false, group: Some(format!("{:?} 1", context.draw_settings.shape)) };
        let prefix = if brushes.len() > 1 { format!("{tag}\n") } else { String::new() };
        let text: String = texts.map(|text| format!("{prefix}{text}\n")).collect();
        context.session.remove("Draw", &self.lines);
        context.session.paste("Draw", &text);
        self.lines = context.session.selected();
    }
}

impl Tool for DrawTool {
    fn press(&mut self, context: &mut ToolContext, start: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        if start.keys.ctrl || (self.only_without_selection && context.session.has_selection()) {
            return Ok(ToolResponse::Ignored);
        }
        self.drawing = Some(Drawing::new(&context.view(), start));
        self.lines.clear();
        if context.draw_settings.shape.has_zone() {
            self.zone_name = context.session.fresh_name(&format!("{:?}1", context.draw_settings.shape).to_lowercase());
        }
        context.session.begin("Draw");
        Ok(ToolResponse::Taken)
    }

    fn drag(&mut self, context: &mut ToolContext, drag: &mut Drag) -> Result<()> {
        let Some(drawing) = &mut self.drawing else { return Ok(()) };
        drawing.follow(&context.view(), drag.now);
        let span = drawing.span(&context.view(), drag.now.keys.shift);
        drag.readout = format_vector(span.bounds.size(), " × ");
        let mut brushes = context.draw_settings.draw(&span)?;
        if context.draw_settings.shape.has_zone() {
            for zone in brushes.iter_mut().filter(|line| line.statement().kind() == Kind::Zone) {
                zone.set_text(ArgId::Name, &self.zone_name)?;
            }
        } else {
            let swap = TextureSwap::to(&context.draw_settings.texture, context.session.world().assets());
            brushes.iter_mut().try_for_each(|brush| swap.prepare_new_brush(brush))?;
        }
        self.redraw(context, &brushes);
        Ok(())
    }

    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        (!self.only_without_selection && !at.keys.shift).then(|| ToolPreview::GridPoint(view.surface_under(at.at)))
    }
}

impl Drawing {
    fn new(view: &ToolView, pointer: Pointer) -> Self {
        let start = view.surface_under(pointer.at);
        let depth = view.draw_settings.depth();
        let mut drawing = Self { start, end: start.point, behind: 0.0, in_front: depth, depth_origin: None };
        match view.viewport.flat_axis() {
            Some(Z_AXIS) => {}
            Some(_) => {
                drawing.behind = view.options.step(depth / 2.0);
                drawing.in_front = depth - drawing.behind;
            }
            None if view.draw_settings.op == Op::Sub && !view.draw_settings.shape.has_zone() => {
                drawing.behind = wall_thickness(view, start).unwrap_or(depth);
                drawing.in_front = 0.0;
            }
            None if start.axis() != Z_AXIS => drawing.in_front = depth.min(DEEPEST_ON_A_WALL),
            None => {}
        }
        drawing
    }

    /// The pointer sets the far corner or, with Alt, the depth.
    fn follow(&mut self, view: &ToolView, pointer: Pointer) {
        let ray = view.viewport.ray(pointer.at);
        let is_outward = self.in_front > 0.0;
        let direction = if is_outward { self.start.normal } else { -self.start.normal };
        if pointer.keys.alt
            && let Some(along) = ray.passes(self.end, direction)
        {
            let depth = if is_outward { &mut self.in_front } else { &mut self.behind };
            let origin = *self.depth_origin.get_or_insert(along - *depth);
            *depth = view.options.step(along - origin).max(view.options.grid);
        } else if self.depth_origin.is_none()
            && let Some(point) = ray.meets(self.start.plane())
        {
            self.end = view.options.snapped(point);
            self.end[self.start.axis()] = self.start.point[self.start.axis()];
        }
    }

    fn span(&self, view: &ToolView, is_square: bool) -> DrawnBox {
        let SnappedPoint { point, normal } = self.start;
        let shape = view.draw_settings.shape;
        let in_plane = DVec3::ONE - normal.abs();
        let stroke = self.end - point;
        let mut size = stroke.abs().max(DVec3::splat(view.options.grid)) * in_plane;
        if shape.is_round() || is_square {
            size = in_plane * size.max_element();
        }
        let reach = [self.behind, self.in_front];
        let [behind, in_front] = match shape {
            BrushShape::Plane => [-PLANE_LIFT, PLANE_LIFT],
            BrushShape::Sphere => reach.map(|part| part / (self.behind + self.in_front) * size.max_element()),
            _ => reach,
        };
        let corners = [point - normal * behind, point + size.copysign(stroke) + normal * in_front];
        let span = DrawnBox { bounds: Aabb::of(corners), normal, stroke };
        match shape {
            BrushShape::Water | BrushShape::Lava => fit::into_pit(view.session.world(), span),
            BrushShape::Ladder => fit::against_wall(view.session.world(), span),
            _ => span,
        }
    }
}

/// How deep a cutter must go to come out on the other side, if that is near.
fn wall_thickness(view: &ToolView, start: SnappedPoint) -> Option<f64> {
    let origin = start.point + (DVec3::ONE - start.normal.abs()) * OFF_THE_GRID;
    let ray = Ray { origin, direction: -start.normal };
    let world = view.session.world();
    let is_solid_beyond = |depth: f64| world.solid_at(ray.at(depth + INTO_THE_SOLID)).is_some();
    let reach = view.draw_settings.depth().max(THICKEST_WALL);
    let faces = world.brushes_touching(Aabb::of([origin, ray.at(reach)])).flat_map(|brush| brush.whole().faces());
    let depths = faces.filter_map(|face| face.polygon.ray_hit(origin, ray.direction)).map(tidy);
    let exits = depths.filter(|depth| *depth > 0.0 && *depth <= reach && !is_solid_beyond(*depth));
    exits.reduce(f64::min).filter(|_| is_solid_beyond(0.0))
}
