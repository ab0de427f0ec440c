//! Draws the triangles of terrain that culling has listed.

use super::encoder::{DrawEncoder, DrawInput, VertexSource};
use crate::{
    gl::{GlError, Gpu, StreamBuffer, VertexArray},
    render::{culling::terrain::TerrainList, resources::store::GpuStore},
};

pub struct TerrainPass {
    vertices: VertexArray,
    indices: StreamBuffer,
}

impl TerrainPass {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { vertices: VertexArray::new(gpu)?, indices: StreamBuffer::new(gpu, None)? })
    }

    pub fn upload(&mut self, list: &TerrainList) -> Result<(), GlError> {
        self.indices.write(&list.indices.items).map(drop)
    }

    pub fn draw(&mut self, encoder: &mut DrawEncoder, store: &GpuStore, list: &TerrainList) -> Result<(), GlError> {
        let vertices = store.vertices.attach_lit(&mut self.vertices).index(self.indices.buffer());
        let input = DrawInput { vertices, source: VertexSource::Terrain, list: None };
        list.indices.runs.iter().try_for_each(|run| encoder.draw_surfaces(&store.materials, input, run))
    }
}
