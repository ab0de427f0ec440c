//! Draws the view's overlay meshes, last of all.

use std::sync::{Arc, Weak};

use super::encoder::DrawEncoder;
use crate::{
    gl::{Blend, Depth, DrawCall, DrawPurpose, DrawRange, DrawState, GlError, Gpu, GpuBuffer, Topology, VertexArray},
    render::{
        overlay_mesh::OverlayMesh,
        resources::{
            features::Features,
            programs::{ShaderKey, ShaderKind},
            vertex::OverlayVertex,
        },
    },
};

/// A mesh's triangles, and then its lines.
struct StoredOverlay {
    mesh: Weak<OverlayMesh>,
    vertices: VertexArray,
    _buffer: GpuBuffer,
}

#[derive(Default)]
pub struct OverlayPass {
    stored: Vec<StoredOverlay>,
}

impl OverlayPass {
    pub fn draw(&mut self, encoder: &mut DrawEncoder, meshes: &[Arc<OverlayMesh>]) -> Result<(), GlError> {
        self.stored.retain(|stored| stored.mesh.strong_count() > 0);
        let shader = ShaderKey::new(ShaderKind::Overlay, Features::empty());
        for mesh in meshes {
            let vertices = self.store(&encoder.gpu, mesh)?;
            let depth = if mesh.is_on_top { Depth::Ignore } else { Depth::Test };
            let state = DrawState { depth, blend: Blend::Alpha, is_two_sided: true, ..DrawState::SOLID };
            let triangles = 0..mesh.triangles.len();
            let lines = triangles.end..triangles.end + mesh.lines.len();
            for (topology, range) in [(Topology::Triangles, triangles), (Topology::Lines, lines)] {
                if !range.is_empty() {
                    let range = DrawRange::single(range);
                    encoder
                        .draw(shader, DrawCall { state, vertices, topology, range, purpose: DrawPurpose::Effect })?;
                }
            }
        }
        Ok(())
    }

    fn store(&mut self, gpu: &Gpu, mesh: &Arc<OverlayMesh>) -> Result<&VertexArray, GlError> {
        let known = self.stored.iter().position(|stored| stored.mesh.as_ptr() == Arc::as_ptr(mesh));
        if known.is_none() {
            let all = [&mesh.triangles[..], &mesh.lines[..]].concat();
            let buffer = GpuBuffer::new(gpu, size_of_val(&all[..]))?;
            buffer.write(0, &all);
            let mut vertices = VertexArray::new(gpu)?;
            vertices.point(&buffer, &OverlayVertex::LAYOUT, 0);
            self.stored.push(StoredOverlay { mesh: Arc::downgrade(mesh), vertices, _buffer: buffer });
        }
        Ok(&self.stored[known.unwrap_or(self.stored.len() - 1)].vertices)
    }
}
