//! Draws blended faces, the blended parts of props, particles and sprites, in the order that culling has found.

use std::ops::Range;

use super::{
    encoder::{DrawEncoder, DrawInput, VertexSource},
    props::{PropOutput, PropPass},
};
use crate::{
    gl::{
        Blend, Depth, DrawCall, DrawPurpose, DrawRange, DrawState, GlError, Gpu, StreamBuffer, Topology, VertexArray,
    },
    profile_scope,
    render::{
        culling::{
            particles::PARTICLES_A_BLOCK,
            translucent::{TranslucentGeometry, TranslucentList},
        },
        resources::{
            features::Features,
            programs::{ShaderKey, ShaderKind},
            quads::QuadIndices,
            runs::BatchRun,
            sprite_sheet::SpriteSheet,
            uniforms::{UniformBlocks, Uniforms},
            vertex::{ParticleBlock, SpriteVertex},
        },
        scene::GpuScene,
    },
    stamp::Stamp,
    world::Pass,
};

const EFFECT_STATE: DrawState = DrawState {
    depth: Depth::Test,
    blend: Blend::Premultiplied,
    is_two_sided: true,
    is_decal: true,
    is_wire: false,
    is_clipped: true,
};

pub struct TranslucentPass {
    quads: QuadIndices,
    face_indices: StreamBuffer,
    particle_blocks: StreamBuffer,
    sprite_vertices: StreamBuffer,
    face_array: VertexArray,
    particle_array: VertexArray,
    sprite_array: VertexArray,
    pub sprite_sheet: SpriteSheet,
    /// The uniform block of the list's first set of clip planes. Those of the others follow it.
    first_clipped_block: usize,
}

impl TranslucentPass {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            quads: QuadIndices::new(gpu)?,
            face_indices: StreamBuffer::new(gpu, None)?,
            particle_blocks: StreamBuffer::new(gpu, None)?,
            sprite_vertices: StreamBuffer::new(gpu, None)?,
            face_array: VertexArray::new(gpu)?,
            particle_array: VertexArray::new(gpu)?,
            sprite_array: VertexArray::new(gpu)?,
            sprite_sheet: SpriteSheet::new(gpu)?,
            first_clipped_block: 0,
        })
    }

    /// The view's own uniforms must be complete, since each set of clip planes gets a copy of them.
    pub fn upload(&mut self, list: &TranslucentList, uniforms: &mut UniformBlocks) -> Result<(), GlError> {
        self.first_clipped_block = uniforms.count();
        for clip_planes in list.clips.iter().copied() {
            let clipped = Uniforms { clip_planes, ..*uniforms.view() };
            uniforms.add(clipped);
        }
        self.face_indices.write(&list.face_indices)?;
        self.particle_blocks.write(&list.particles.blocks)?;
        self.sprite_vertices.write(&list.sprites)?;
        Ok(())
    }

    pub fn draw(
        &mut self,
        encoder: &mut DrawEncoder,
        scene: &GpuScene,
        list: &TranslucentList,
        props: &mut PropPass,
        uniforms: &UniformBlocks,
    ) -> Result<(), GlError> {
        for draws in list.draws.chunk_by(|a, b| a.clip == b.clip) {
            if let Some(clip) = draws[0].clip {
                uniforms.bind(self.first_clipped_block + clip);
            }
            for draw in draws {
                match &draw.geometry {
                    TranslucentGeometry::Faces(run) => self.draw_faces(encoder, scene, run)?,
                    TranslucentGeometry::Props(calls) => {
                        props.draw(encoder, calls.clone(), PropOutput::Colour(Pass::Blended))?;
                    }
                    TranslucentGeometry::Particles { blocks, image } => {
                        self.draw_particles(encoder, scene, blocks, *image)?;
                    }
                    TranslucentGeometry::Sprites { quads, are_pictured } => {
                        self.draw_sprites(encoder, quads, *are_pictured)?
                    }
                }
            }
            if draws[0].clip.is_some() {
                uniforms.bind_view();
            }
        }
        Ok(())
    }

    fn draw_faces(&mut self, encoder: &mut DrawEncoder, scene: &GpuScene, run: &BatchRun) -> Result<(), GlError> {
        profile_scope!("ozone.draw");
        let vertices = scene.store.vertices.attach_lit(&mut self.face_array).index(self.face_indices.buffer());
        let input = DrawInput { vertices, source: VertexSource::Brushes, list: None };
        encoder.draw_surfaces(&scene.store.materials, input, run)
    }

    fn draw_particles(
        &mut self,
        encoder: &mut DrawEncoder,
        scene: &GpuScene,
        blocks: &Range<usize>,
        image: Option<Stamp>,
    ) -> Result<(), GlError> {
        profile_scope!("world.particles");
        let mut features = Features::empty();
        if let Some(image) = image {
            scene.particle_images.bind(image);
            features = Features::TEXTURED;
        }
        let vertices = self.particle_array.point(self.particle_blocks.buffer(), &ParticleBlock::LAYOUT, blocks.start);
        let range = DrawRange::single(0..PARTICLES_A_BLOCK * QuadIndices::PER_QUAD).instanced(blocks.len());
        encoder.draw(ShaderKey::new(ShaderKind::Particle, features), effect(vertices.index(self.quads.buffer()), range))
    }

    fn draw_sprites(
        &mut self,
        encoder: &mut DrawEncoder,
        quads: &Range<usize>,
        are_pictured: bool,
    ) -> Result<(), GlError> {
        profile_scope!("world.fx");
        self.sprite_sheet.bind();
        let vertices = self.sprite_array.point(self.sprite_vertices.buffer(), &SpriteVertex::LAYOUT, 4 * quads.start);
        let range = DrawRange::single(0..quads.len() * QuadIndices::PER_QUAD);
        let shader =
            ShaderKey::new(ShaderKind::Sprite, if are_pictured { Features::PICTURED } else { Features::empty() });
        encoder.draw(shader, effect(vertices.index(self.quads.buffer()), range))
    }
}

fn effect<'a>(vertices: &'a VertexArray, range: DrawRange<'a>) -> DrawCall<'a> {
    DrawCall { state: EFFECT_STATE, vertices, topology: Topology::Triangles, range, purpose: DrawPurpose::Effect }
}
