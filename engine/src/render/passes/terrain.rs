//! Draws the terrain tiles that culling has listed.

use super::encoder::{DrawEncoder, DrawInput, VertexSource};
use crate::{
    gl::{DrawCommand, DrawList, GlError, Gpu, VertexArray},
    render::{
        culling::terrain::TerrainList,
        resources::{
            runs::{BatchRun, shifted},
            store::GpuStore,
        },
    },
};

pub struct TerrainPass {
    vertices: VertexArray,
    /// Where its commands start in the frame's list.
    first_command: usize,
}

impl TerrainPass {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { vertices: VertexArray::new(gpu)?, first_command: 0 })
    }

    pub fn add_commands(&mut self, list: &TerrainList, commands: &mut Vec<DrawCommand>) {
        self.first_command = commands.len();
        commands.extend(&list.commands.items);
    }

    pub fn draw(
        &mut self,
        encoder: &mut DrawEncoder,
        store: &GpuStore,
        list: &TerrainList,
        commands: &DrawList,
    ) -> Result<(), GlError> {
        let vertices = store.vertices.attach_lit(&mut self.vertices).index(store.indices.buffer());
        let input = DrawInput { vertices, source: VertexSource::Terrain, list: None };
        for run in &list.commands.runs {
            let run = BatchRun { range: shifted(&run.range, self.first_command), ..*run };
            encoder.draw_surfaces(&store.materials, DrawInput { list: Some(commands), ..input }, &run)?;
        }
        list.tiles.iter().try_for_each(|tile| encoder.draw_surfaces(&store.materials, input, &tile.run))
    }
}
