//! Shader warm-up: draws nothing with every shader that play can need, so that drivers compile them before play.

use std::sync::Arc;

use glam::Vec3;
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashSet;

use super::encoder::{DrawEncoder, DrawInput, VertexSource};
use crate::{
    assets::Image,
    gl::{Canvas, DepthMap, DrawPurpose, GlError, Gpu, GpuBuffer, Rect, VertexArray, VertexLayout},
    render::{
        error::RenderError,
        resources::{
            features::Features,
            runs::{BatchRun, RunLighting},
            store::GpuStore,
            vertex::{FullVertex, Instance, LightPlace, SkinnedVertex, SmallVertex, SplitVertex, Vertex},
        },
        scene::GpuScene,
        strategy::FrameParams,
    },
    world::{Material, Pass},
};

/// Only models have these, and their vertices are then full ones.
const OF_FULL_VERTICES: Features = Features::VERTEX_COLOURS.union(Features::EMISSIVE);
const RIGID: VertexSource = VertexSource::Model { instances: 1, is_skinned: false, is_held: false };
const SKINNED: VertexSource = VertexSource::Model { instances: 1, is_skinned: true, is_held: false };

/// Adds the batches of an ordinary model, which movers may bring later.
pub fn add_model_materials(store: &mut GpuStore) -> Result<(), RenderError> {
    let white = Arc::new(Image::new(RgbaImage::from_pixel(64, 64, Rgba([255; 4]))));
    for image in [None, Some(white)] {
        store.materials.id(&Material::plain(image, Vec3::ONE))?;
    }
    Ok(())
}

pub struct WarmUp<'a> {
    pub scene: &'a GpuScene,
    pub frame: &'a FrameParams<'a>,
    pub target: Canvas,
    /// Any one of the pane's. A driver compiles for the target as well.
    pub depth_map: Option<&'a DepthMap>,
    /// It stops after one new shader, and must be run again.
    pub is_one_at_a_time: bool,
}

impl WarmUp<'_> {
    /// Says whether it came to its end.
    pub fn run(&self, encoder: &mut DrawEncoder) -> Result<bool, GlError> {
        let known = encoder.program_count();
        let has_done_enough = |encoder: &DrawEncoder| self.is_one_at_a_time && encoder.program_count() > known;
        let zeros = ZeroVertices::new(&encoder.gpu)?;
        let sources = [
            (Vertex::STREAMS, VertexSource::Brushes),
            (Vertex::STREAMS, VertexSource::PrepassedBrushes),
            (SmallVertex::STREAMS, RIGID),
            (SkinnedVertex::STREAMS, SKINNED),
        ];
        let materials = &self.scene.store.materials;
        let full_vertices = zeros.array(&FullVertex::STREAMS, RIGID)?;
        for (streams, source) in sources {
            if source == VertexSource::PrepassedBrushes && !self.frame.strategy.has_prepass {
                continue;
            }
            let positions = zeros.array(if source == SKINNED { &streams } else { &streams[..1] }, source)?;
            let positions = DrawInput { vertices: &positions, source, list: None };
            if source == VertexSource::PrepassedBrushes {
                encoder.draw_depth(positions, 0..3, DrawPurpose::Prepass)?;
            } else {
                self.in_depth_map(encoder, |encoder| encoder.draw_depth(positions, 0..3, DrawPurpose::Shadow))?;
            }
            let own_vertices = zeros.array(&streams, source)?;
            for batch in batches_of(source, self.scene) {
                let features = materials.key(batch).features;
                let vertices = if features.intersects(OF_FULL_VERTICES) { &full_vertices } else { &own_vertices };
                let input = DrawInput { vertices, source, list: None };
                let run = BatchRun::new(batch, 0..3);
                if features.contains(Features::MASKED) {
                    self.in_depth_map(encoder, |encoder| encoder.draw_masked_depth(materials, input, &run))?;
                }
                for lighting in RunLighting::all() {
                    encoder.draw_surfaces(materials, input, &BatchRun { lighting, ..run.clone() })?;
                    if has_done_enough(encoder) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    fn in_depth_map(
        &self,
        encoder: &mut DrawEncoder,
        draw: impl FnOnce(&mut DrawEncoder) -> Result<(), GlError>,
    ) -> Result<(), GlError> {
        let Some(map) = self.depth_map else { return Ok(()) };
        map.draw_into(0, Rect::default(), Rect::default(), false);
        let drawn = draw(encoder);
        encoder.gpu.draw_into(self.target);
        drawn
    }
}

/// As in play, each stream has a buffer of its own. Mesa would join those of one buffer, and compile for that.
struct ZeroVertices {
    gpu: Gpu,
    buffers: [GpuBuffer; 3],
}

impl ZeroVertices {
    fn new(gpu: &Gpu) -> Result<Self, GlError> {
        const ZEROS: [u8; 256] = [0; 256];
        let buffer = || GpuBuffer::new(gpu, ZEROS.len()).inspect(|zeros| zeros.write(0, &ZEROS));
        Ok(Self { gpu: gpu.clone(), buffers: [buffer()?, buffer()?, buffer()?] })
    }

    fn array(&self, streams: &[VertexLayout], source: VertexSource) -> Result<VertexArray, GlError> {
        let mut array = VertexArray::new(&self.gpu)?;
        for (layout, zeros) in streams.iter().zip(&self.buffers) {
            array.point(zeros, layout, 0).index(zeros);
        }
        if matches!(source, VertexSource::Model { .. }) {
            array.point(&self.buffers[2], &Instance::LAYOUT, 0);
        } else if streams.len() > 1 {
            array.point(&self.buffers[2], &LightPlace::LAYOUT, 0);
        }
        Ok(array)
    }
}

/// The batches that a kind of vertex is drawn in, or is likely to be later.
fn batches_of(source: VertexSource, scene: &GpuScene) -> impl Iterator<Item = usize> {
    let props = &scene.props;
    let parts = props.parts.iter().filter(|part| source == if props.is_skinned(part.prop) { SKINNED } else { RIGID });
    let of_props: FxHashSet<usize> = parts.map(|part| part.run.batch).collect();
    let materials = &scene.store.materials;
    (0..materials.batch_count()).filter(move |batch| {
        let key = materials.key(*batch);
        if key.features.intersects(OF_FULL_VERTICES) {
            return matches!(source, VertexSource::Model { .. });
        }
        let is_foliage = source == RIGID && key.pass == Pass::Masked;
        source == VertexSource::Brushes || key.features.is_empty() || is_foliage || of_props.contains(batch)
    })
}
