//! Coloured lines and triangles over the world, for outlines, grids and handles.

use std::sync::{Arc, Weak};

use glam::DVec3;

use super::{painter::Painter, vertex::SketchVertex};
use crate::{
    geometry::{Aabb, Polygon},
    gl::{Blend, Buffer, Depth, DrawState, GlError, Primitive, VertexArray},
    world::World,
};

/// It is uploaded once, and stays on the GPU while its `Arc` lives.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// Whether the world in front of it leaves it visible.
    pub is_on_top: bool,
    triangles: Vec<SketchVertex>,
    lines: Vec<SketchVertex>,
}

fn vertex(point: DVec3, colour: [u8; 4]) -> SketchVertex {
    SketchVertex { position: point.as_vec3(), colour }
}

impl Sketch {
    pub fn on_top() -> Self {
        Self { is_on_top: true, ..Self::default() }
    }

    /// The faces within `bounds` that a body collides with. Those that are not drawn are filled in.
    pub fn of_solids(world: &World, bounds: Aabb) -> Self {
        const SEEN: [u8; 4] = [40, 255, 255, 255];
        const UNSEEN: [u8; 4] = [255, 160, 40, 255];
        let mut sketch = Self::default();
        for brush in world.brushes_touching(bounds).filter(|brush| brush.is_solid()) {
            for (_, face) in brush.carved().touching(bounds) {
                if brush.is_drawn() && !brush.is_quantum() && world.material(face).pass().is_some() {
                    sketch.outline(&face.polygon, SEEN);
                } else {
                    sketch.outline(&face.polygon, UNSEEN);
                    sketch.fill(&face.polygon, [UNSEEN[0], UNSEEN[1], UNSEEN[2], 40]);
                }
            }
        }
        for [a, b, c] in world.scenery().terrains.iter().flat_map(|(_, terrain)| terrain.triangles_near(bounds)) {
            // The third edge is a neighbour's.
            sketch.line(a, b, [SEEN[0], SEEN[1], SEEN[2], 90]);
            sketch.line(a, c, [SEEN[0], SEEN[1], SEEN[2], 90]);
        }
        sketch
    }

    pub fn line(&mut self, from: DVec3, to: DVec3, colour: [u8; 4]) {
        self.lines.extend([vertex(from, colour), vertex(to, colour)]);
    }

    pub fn triangle(&mut self, corners: [DVec3; 3], colour: [u8; 4]) {
        self.triangles.extend(corners.map(|corner| vertex(corner, colour)));
    }

    pub fn outline(&mut self, polygon: &Polygon, colour: [u8; 4]) {
        polygon.edges().for_each(|(from, to)| self.line(from, to, colour));
    }

    pub fn fill(&mut self, polygon: &Polygon, colour: [u8; 4]) {
        polygon.points[1..].windows(2).for_each(|edge| self.triangle([polygon.points[0], edge[0], edge[1]], colour));
    }
}

#[derive(Default)]
pub(super) struct Sketches(Vec<(Weak<Sketch>, Buffer, VertexArray)>);

impl Sketches {
    pub fn draw(&mut self, painter: &mut Painter, sketches: &[Arc<Sketch>]) -> Result<(), GlError> {
        self.0.retain(|(sketch, ..)| sketch.strong_count() > 0);
        for sketch in sketches {
            let (middle, end) = (sketch.triangles.len(), sketch.triangles.len() + sketch.lines.len());
            let known = self.0.iter().position(|(known, ..)| known.as_ptr() == Arc::as_ptr(sketch));
            if known.is_none() {
                let buffer = Buffer::new(&painter.gpu, end * size_of::<SketchVertex>())?;
                buffer.write(0, &[&sketch.triangles[..], &sketch.lines[..]].concat());
                let mut vertices = VertexArray::new(&painter.gpu)?;
                vertices.point(&buffer, &SketchVertex::LAYOUT, 0);
                self.0.push((Arc::downgrade(sketch), buffer, vertices));
            }
            let vertices = &self.0[known.unwrap_or(self.0.len() - 1)].2;
            let depth = if sketch.is_on_top { Depth::Ignore } else { Depth::Test };
            let state = DrawState { depth, blend: Blend::Alpha, is_two_sided: true, ..DrawState::SOLID };
            for (primitive, range) in [(Primitive::Triangles, 0..middle), (Primitive::Lines, middle..end)] {
                if !range.is_empty() {
                    painter.draw_sketch(state, vertices, primitive, range)?;
                }
            }
        }
        Ok(())
    }
}
