//! Draws the calls that culling has listed for props.

use std::ops::Range;

use super::encoder::{DrawEncoder, DrawInput, VertexSource};
use crate::{
    gl::{DrawList, DrawPurpose, GlError, Gpu, StreamBuffer, TableFormat, VertexArray},
    profile_count,
    render::{
        culling::props::{PropCall, PropList},
        error::RenderError,
        resources::{
            features::{Features, TextureUnit},
            runs::BatchRun,
            store::GpuStore,
            vertex::{FullVertex, Instance, ModelVertexFormat, SkinnedVertex, SmallVertex},
        },
    },
    world::Pass,
};

pub struct PropBuffers {
    instances: StreamBuffer,
    poses: StreamBuffer,
    rigid: VertexArray,
    skinned: VertexArray,
    full: VertexArray,
    positions: VertexArray,
}

impl PropBuffers {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            instances: StreamBuffer::new(gpu, None)?,
            poses: StreamBuffer::new(gpu, Some(TableFormat::FourFloats))?,
            rigid: VertexArray::new(gpu)?,
            skinned: VertexArray::new(gpu)?,
            full: VertexArray::new(gpu)?,
            positions: VertexArray::new(gpu)?,
        })
    }

    pub fn upload(&mut self, list: &PropList) -> Result<(), RenderError> {
        list.check_triangle_count()?;
        self.instances.write(&list.instances)?;
        self.poses.write(&list.poses)?;
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum PropOutput {
    /// Of the calls that are in this pass.
    Colour(Pass),
    DepthMap,
}

pub struct PropPass<'a> {
    pub store: &'a GpuStore,
    pub list: &'a PropList,
    pub buffers: &'a mut PropBuffers,
    /// Given if calls are joined into multi-draws. It starts with a command for each call.
    pub commands: Option<&'a DrawList>,
}

impl PropPass<'_> {
    pub fn draw(&mut self, encoder: &mut DrawEncoder, calls: Range<usize>, output: PropOutput) -> Result<(), GlError> {
        let are_joined = self.commands.is_some();
        let state = |call: &PropCall| (call.run.batch, call.run.lighting, call.is_skinned, call.is_held);
        let mut start = calls.start;
        for group in self.list.calls[calls].chunk_by(|a, b| are_joined && state(a) == state(b)) {
            let pass = self.store.materials.key(group[0].run.batch).pass;
            if output == PropOutput::DepthMap || output == PropOutput::Colour(pass) {
                self.draw_group(encoder, start..start + group.len(), output)?;
            }
            start += group.len();
        }
        Ok(())
    }

    /// The calls differ only in their models.
    fn draw_group(
        &mut self,
        encoder: &mut DrawEncoder,
        calls: Range<usize>,
        output: PropOutput,
    ) -> Result<(), GlError> {
        let Self { store, buffers, commands, .. } = self;
        let call = &self.list.calls[calls.start];
        // A command has its own indices and instances.
        let (run, first_instance) = match commands {
            Some(_) => (BatchRun { range: calls, ..call.run }, 0),
            None => (call.run.clone(), call.instances.start),
        };
        let key = store.materials.key(run.batch);
        let is_masked = key.features.contains(Features::MASKED);
        if call.is_skinned {
            buffers.poses.bind_as_table(TextureUnit::Poses as usize);
        }
        let vertices = match call.format {
            ModelVertexFormat::Full => store.vertices.attach::<FullVertex>(&mut buffers.full),
            ModelVertexFormat::Skinned => store.vertices.attach::<SkinnedVertex>(&mut buffers.skinned),
            ModelVertexFormat::Small if output == PropOutput::DepthMap && !is_masked => {
                store.vertices.attach_positions::<SmallVertex>(&mut buffers.positions)
            }
            ModelVertexFormat::Small => store.vertices.attach::<SmallVertex>(&mut buffers.rigid),
        };
        vertices.point(buffers.instances.buffer(), &Instance::LAYOUT, first_instance).index(store.indices.buffer());
        let source =
            VertexSource::Model { instances: call.instances.len(), is_skinned: call.is_skinned, is_held: call.is_held };
        let input = DrawInput { vertices, source, list: *commands };
        match output {
            PropOutput::DepthMap if is_masked => encoder.draw_masked_depth(&store.materials, input, &run),
            // Creatures are drawn in every frame, and have no open back as a leaf or a sign may.
            PropOutput::DepthMap if call.is_skinned && !key.is_two_sided => encoder.draw_front_depth(input, run.range),
            PropOutput::DepthMap => encoder.draw_depth(input, run.range, DrawPurpose::Shadow),
            PropOutput::Colour(_) => {
                profile_count!("mesh.bind");
                encoder.draw_surfaces(&store.materials, input, &run)
            }
        }
    }
}
