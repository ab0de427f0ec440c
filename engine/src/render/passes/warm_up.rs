//! Shader warm-up: draws nothing with every shader that play can need, so that drivers compile them before play.

use std::sync::Arc;

use glam::Vec3;
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashSet;

use super::encoder::{DrawEncoder, DrawInput, VertexSource};
use crate::{
    assets::Image,
    gl::{DrawPurpose, GlError, GpuBuffer, VertexArray, VertexLayout},
    render::{
        error::RenderError,
        resources::{
            features::Features,
            runs::BatchRun,
            store::GpuStore,
            vertex::{FullVertex, Instance, LightPlace, SkinnedVertex, SmallVertex, SplitVertex, Vertex},
        },
        scene::GpuScene,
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

/// Says whether it came to its end. With `is_one_at_a_time` it stops after one new shader, and must be run again.
pub fn run(encoder: &mut DrawEncoder, scene: &GpuScene, is_one_at_a_time: bool) -> Result<bool, GlError> {
    const ZEROS: [u8; 256] = [0; 256];
    let known = encoder.program_count();
    let gpu = encoder.gpu.clone();
    // As in play, each stream has a buffer of its own. Mesa would join those of one buffer, and compile for that.
    let buffer = || GpuBuffer::new(&gpu, ZEROS.len()).inspect(|zeros| zeros.write(0, &ZEROS));
    let zeros = [buffer()?, buffer()?, buffer()?];
    let array = |streams: &[VertexLayout], source: VertexSource| {
        let mut array = VertexArray::new(&gpu)?;
        for (layout, zeros) in streams.iter().zip(&zeros) {
            array.point(zeros, layout, 0).index(zeros);
        }
        if matches!(source, VertexSource::Model { .. }) {
            array.point(&zeros[2], &Instance::LAYOUT, 0);
        } else if streams.len() > 1 {
            array.point(&zeros[2], &LightPlace::LAYOUT, 0);
        }
        Ok::<_, GlError>(array)
    };
    let sources = [
        (Vertex::STREAMS, VertexSource::Brushes),
        (Vertex::STREAMS, VertexSource::PrepassedBrushes),
        (SmallVertex::STREAMS, RIGID),
        (SkinnedVertex::STREAMS, SKINNED),
    ];
    let materials = &scene.store.materials;
    let full_vertices = array(&FullVertex::STREAMS, RIGID)?;
    for (streams, source) in sources {
        let positions = array(if source == SKINNED { &streams } else { &streams[..1] }, source)?;
        encoder.draw_depth(DrawInput { vertices: &positions, source, list: None }, 0..3, DrawPurpose::Prepass)?;
        let own_vertices = array(&streams, source)?;
        for batch in batches_of(source, scene) {
            let is_full = materials.key(batch).features.intersects(OF_FULL_VERTICES);
            let input =
                DrawInput { vertices: if is_full { &full_vertices } else { &own_vertices }, source, list: None };
            for combination in 0..16 {
                let [is_flashed, is_sunless, is_fogless, has_many_flashes] =
                    [1, 2, 4, 8].map(|bit| combination & bit != 0);
                encoder.is_fogless = is_fogless;
                encoder.has_many_flashes = has_many_flashes;
                encoder.draw_surfaces(materials, input, &BatchRun { batch, is_flashed, is_sunless, range: 0..3 })?;
                if is_one_at_a_time && encoder.program_count() > known {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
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
