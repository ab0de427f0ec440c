//! Draws nothing with every shader that play can need, so that drivers compile them before play and not during it.

use glam::Vec3;

use super::{
    RenderError,
    painter::{Painter, Run, Source},
    programs::Features,
    store::Store,
    vertex::{FullVertex, Halved, Instance, SkinnedVertex, SmallVertex, Vertex},
};
use crate::{
    gl::{Buffer, GlError, Layout, Purpose, Span, VertexArray},
    world::{Material, Pass},
};

/// Adds the batch of an ordinary model, which movers may bring later.
pub fn prepare(store: &mut Store) -> Result<(), RenderError> {
    let image = std::sync::Arc::new(crate::assets::Image::new(image::RgbaImage::from_pixel(64, 64, [255; 4].into())));
    [None, Some(image)]
        .into_iter()
        .try_for_each(|image| store.materials.id(&Material::plain(image, Vec3::ONE)).map(drop))
}

/// Says whether it came to its end. In a hurry it stops after one new shader, and must be run again.
pub fn run(painter: &mut Painter, store: &Store, has_terrain: bool, is_hurried: bool) -> Result<bool, GlError> {
    let known = painter.program_count();
    let zeros = Buffer::new(&painter.gpu, 256)?;
    zeros.write(0, &[0_u8; 256]);
    let gpu = painter.gpu.clone();
    let array = |halves: &[Layout], source: Source| {
        let mut array = VertexArray::new(&gpu)?;
        halves.iter().for_each(|layout| _ = array.point(&zeros, layout, 0).index(&zeros));
        if matches!(source, Source::Model { .. }) {
            array.point(&zeros, &Instance::LAYOUT, 0);
        }
        Ok::<_, GlError>(array)
    };
    let model = |is_skinned| Source::Model { instances: 1, is_skinned, is_held: false };
    let sources = [
        (Vertex::HALVES, Source::Brushes),
        (Vertex::HALVES, Source::PrepassedBrushes),
        (Vertex::HALVES, if has_terrain { Source::Terrain } else { Source::Brushes }),
        (SmallVertex::HALVES, model(false)),
        (SkinnedVertex::HALVES, model(true)),
    ];
    let full_vertices = array(&FullVertex::HALVES, model(false))?;
    for (halves, source) in sources {
        let positions = array(if source == model(true) { &halves } else { &halves[..1] }, source)?;
        painter.draw_depth(None, &positions, Span::One(0..3, 1), source, Purpose::Prepass)?;
        let vertices = array(&halves, source)?;
        for (batch, key) in store.materials.batches().iter().map(|batch| batch.key).enumerate() {
            let is_full = key.features.intersects(Features::VERTEX_COLOURS | Features::EMISSIVE);
            let can_have = if is_full {
                matches!(source, Source::Model { .. })
            } else {
                source == Source::Brushes
                    || key.features.is_empty()
                    || key.pass == Pass::Masked && source == model(false)
            };
            let vertices = if is_full { &full_vertices } else { &vertices };
            for is_lamp_lit in [false, true].into_iter().filter(|_| can_have) {
                painter.draw(&store.materials, vertices, &Run { batch, is_lamp_lit, indices: 0..3 }, None, source)?;
                if is_hurried && painter.program_count() > known {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}
