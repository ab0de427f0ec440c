//! The brushes that a drag can draw.

use std::f64::consts::PI;

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{ArgId, Kind, LineWriter, Op},
    geometry::Aabb,
    limits,
};

use super::{POSITION, WORLD_UV, Z_AXIS, put, put_triple, rounded, solid::walls, tidy, volumes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrushShape {
    Box,
    Room,
    Ramp,
    Stairs,
    Arch,
    Cylinder,
    Cone,
    Sphere,
    Pyramid,
    Plane,
    Water,
    Lava,
    Ladder,
}

impl BrushShape {
    /// Whether it is as wide as it is long.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Cylinder | Self::Cone | Self::Sphere)
    }

    /// Whether it comes with its own texture and zone, and is never a cutter.
    pub fn has_zone(self) -> bool {
        matches!(self, Self::Water | Self::Lava | Self::Ladder)
    }
}

/// What the next drag draws.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawSettings {
    pub shape: BrushShape,
    pub op: Op,
    pub texture: String,
    /// The size along the axis that the drag cannot give.
    brush_depth: f64,
    room_depth: f64,
    /// The height at which a drag in the top view starts.
    pub base: f64,
    pub sides: usize,
    pub step_height: f64,
    /// Of a room's walls and an arch's ring.
    pub thickness: f64,
}

impl Default for DrawSettings {
    fn default() -> Self {
        let texture = super::catalogue::DEFAULT_TEXTURE.to_owned();
        Self {
            shape: BrushShape::Box,
            op: Op::Add,
            texture,
            brush_depth: 2.0,
            room_depth: 8.0,
            base: 0.0,
            sides: 16,
            step_height: 0.5,
            thickness: 0.5,
        }
    }
}

/// The box that a drag spans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawnBox {
    pub bounds: Aabb,
    /// Of the surface that it was drawn on; along an axis.
    pub normal: DVec3,
    /// From where the drag began to where it is. Ramps and stairs rise this way.
    pub stroke: DVec3,
}

impl DrawnBox {
    pub fn axis(&self) -> usize {
        self.normal.abs().max_position()
    }

    /// The level axis along which it was drawn.
    fn run(&self) -> usize {
        match self.axis() {
            Z_AXIS => self.bounds.size().truncate().max_position(),
            axis => 1 - axis,
        }
    }

    /// The level axis that an arch spans. From above, a thin one is a gateway, and any other a vault along its length.
    fn arch_span(&self) -> usize {
        const DEEPEST_GATEWAY: f64 = 4.0;
        let size = self.bounds.size().truncate();
        if self.axis() == Z_AXIS && size.min_element() > DEEPEST_GATEWAY { size.min_position() } else { self.run() }
    }

    /// Extrudes an outline across the level axis `run`. In it, x runs from 0 to 1 along the stroke and y from 0 to 1 upward.
    fn prism(&self, run: usize, outline: &[DVec2]) -> Vec<DVec3> {
        let point = |at: &DVec2, across: f64| {
            let mut share = DVec3::new(across, across, at.y);
            share[run] = if self.stroke[run] < 0.0 { 1.0 - at.x } else { at.x };
            self.bounds.min + self.bounds.size() * share
        };
        [0.0, 1.0].into_iter().flat_map(|across| outline.iter().map(move |at| point(at, across))).collect()
    }
}

impl DrawSettings {
    pub fn depth(&self) -> f64 {
        if self.shape == BrushShape::Room { self.room_depth } else { self.brush_depth }
    }

    pub fn depth_mut(&mut self) -> &mut f64 {
        if self.shape == BrushShape::Room { &mut self.room_depth } else { &mut self.brush_depth }
    }

    pub fn reset_to_solid_box(&mut self) {
        self.shape = BrushShape::Box;
        self.op = Op::Add;
    }

    pub fn draw(&self, span: &DrawnBox) -> Result<Vec<LineWriter>> {
        let bounds = span.bounds;
        let size = span.bounds.size();
        let one = |line: Result<LineWriter>| line.map(|line| vec![line]);
        match self.shape {
            BrushShape::Box => one(self.block(bounds)),
            BrushShape::Room if self.op == Op::Add => walls(&self.block(bounds.grown(self.thickness))?, self.thickness),
            BrushShape::Room => one(self.block(bounds)),
            BrushShape::Ramp => one(self.hull(&span.prism(span.run(), &[DVec2::ZERO, DVec2::X, DVec2::ONE]))),
            BrushShape::Water => volumes::water(bounds),
            BrushShape::Lava => volumes::lava(bounds),
            BrushShape::Ladder => volumes::ladder(bounds, span.normal),
            BrushShape::Stairs => self.stairs(span),
            BrushShape::Arch => self.arch(span),
            BrushShape::Cylinder | BrushShape::Cone => one(self.cylinder(span)),
            BrushShape::Sphere => one(self.brush(
                Kind::Sphere,
                bounds.centre(),
                &[(ArgId::R, size.min_element() / 2.0), (ArgId::Segments, self.sides as f64)],
            )),
            BrushShape::Pyramid => {
                let apex = bounds.centre().with_z(bounds.max.z);
                one(self.brush(Kind::Pyramid, apex, &[(ArgId::W, size.x), (ArgId::D, size.y), (ArgId::H, size.z)]))
            }
            BrushShape::Plane => {
                let DVec3 { x, y, z } = span.normal;
                one(self.brush(Kind::Plane, bounds.centre(), &[(ArgId::Nx, x), (ArgId::Ny, y), (ArgId::Nz, z)]))
            }
        }
    }

    fn brush(&self, kind: Kind, position: DVec3, numbers: &[(ArgId, f64)]) -> Result<LineWriter> {
        let mut line = LineWriter::new(kind);
        put_triple(&mut line, POSITION, position)?;
        numbers.iter().try_for_each(|(name, number)| line.set_number(*name, tidy(*number)).map(drop))?;
        self.with_surface(line)
    }

    fn with_surface(&self, mut line: LineWriter) -> Result<LineWriter> {
        line.set_op(self.op).set_text(ArgId::Tex, &self.texture)?.set_text(ArgId::Uv, WORLD_UV)?;
        Ok(line)
    }

    fn block(&self, bounds: Aabb) -> Result<LineWriter> {
        let size = bounds.size();
        self.brush(Kind::Box, bounds.centre(), &[(ArgId::W, size.x), (ArgId::H, size.z), (ArgId::D, size.y)])
    }

    fn hull(&self, points: &[DVec3]) -> Result<LineWriter> {
        let mut line = LineWriter::new(Kind::Hull);
        line.set_points(&points.iter().map(|point| point.map(tidy)).collect::<Vec<_>>())?;
        self.with_surface(line)
    }

    /// It stands on the surface that it was drawn on, so one drawn on a wall makes a pipe or a round window.
    fn cylinder(&self, span: &DrawnBox) -> Result<LineWriter> {
        let axis = span.axis();
        let size = span.bounds.size();
        let radius = size[(axis + 1) % 3] / 2.0;
        let length = size[axis];
        let up = if axis == Z_AXIS { DVec3::Z } else { span.normal };
        let top = if self.shape == BrushShape::Cone { 0.0 } else { radius };
        let numbers =
            [(ArgId::RTop, top), (ArgId::RBot, radius), (ArgId::H, length), (ArgId::Slices, self.sides as f64)];
        let mut line = self.brush(Kind::Cylinder, span.bounds.centre() + up * length / 2.0, &numbers)?;
        put(&mut line, ArgId::Roll, 90.0 * up.x)?;
        put(&mut line, ArgId::Pitch, 90.0 * up.y)?;
        Ok(line)
    }

    fn stairs(&self, span: &DrawnBox) -> Result<Vec<LineWriter>> {
        let count = tidy(span.bounds.size().z / self.step_height).ceil().max(1.0);
        ensure!(count <= limits::SEGMENTS as f64, "the limit for a flight is {} steps", limits::SEGMENTS);
        let step = |index: f64| {
            let outline = [DVec2::new(index / count, 0.0), DVec2::splat((index + 1.0) / count)];
            self.block(Aabb::of(span.prism(span.run(), &outline).into_iter().map(|point| point.map(rounded::<3>))))
        };
        (0..count as usize).map(|index| step(index as f64)).collect()
    }

    /// A cutter is the whole opening. A solid arch is two piers and a ring of stones.
    fn arch(&self, span: &DrawnBox) -> Result<Vec<LineWriter>> {
        let across = span.arch_span();
        let size = DVec2::new(span.bounds.size()[across], span.bounds.size().z);
        let radii = DVec2::new(size.x / 2.0, size.y.min(size.x / 2.0));
        let spring = DVec2::new(radii.x, size.y - radii.y);
        let stones = (self.sides / 2).max(2);
        let outline = |inset: f64| {
            let curve =
                (0..=stones).map(|at| spring + DVec2::from_angle(PI * at as f64 / stones as f64) * (radii - inset));
            let feet = [size.x - inset, inset].map(|x| DVec2::new(x, 0.0));
            let points = feet[..1].iter().copied().chain(curve).chain([feet[1]]);
            let mut points: Vec<DVec2> = points.map(|point| point.map(rounded::<3>) / size).collect();
            points.dedup();
            points
        };
        if self.op != Op::Add {
            return Ok(vec![self.hull(&span.prism(across, &outline(0.0)))?]);
        }
        let outer = outline(0.0);
        let inner = outline(self.thickness.min(radii.min_element() / 2.0));
        outer
            .windows(2)
            .zip(inner.windows(2))
            .map(|(outer, inner)| self.hull(&span.prism(across, &[outer, inner].concat())))
            .collect()
    }
}
