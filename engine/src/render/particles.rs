//! Emitters and weather. The GPU works out where each particle is, so a frame uploads only the emitters.

use std::{collections::hash_map::Entry, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    View,
    painter::Painter,
    programs::{Features, Shader, Stage, Unit},
    sprites::{Quads, SPRITE_STATE},
    vertex::ParticleBlock,
    visibility::Visibility,
};
use crate::{
    assets::Image,
    diagnostics::System,
    gl::{GlError, Gpu, Purpose, Span, Stream, Texture, VertexArray},
    profile_count, profile_scope,
    stamp::Stamp,
    world::Emitter,
};

/// Particles to an instance. A software rasteriser starts afresh for each instance.
const BLOCK: usize = 32;

struct Visible {
    emitter: usize,
    distance: f64,
    drawn: usize,
}

pub struct Particles {
    images: FxHashMap<Stamp, Texture>,
    visible: Vec<Visible>,
    blocks: Vec<ParticleBlock>,
    stream: Stream,
    vertices: VertexArray,
}

impl Particles {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (images, visible, blocks) = Default::default();
        Ok(Self { images, visible, blocks, stream: Stream::new(gpu, None)?, vertices: VertexArray::new(gpu)? })
    }

    pub fn draw(
        &mut self,
        painter: &mut Painter,
        quads: &Quads,
        emitters: &[Emitter],
        view: &View,
        visibility: &Visibility,
    ) -> Result<(), GlError> {
        if emitters.is_empty() || !view.shows(System::Particles) || !view.look.has_particles {
            return Ok(());
        }
        profile_scope!("world.particles");
        let is_everywhere = |emitter: &Emitter| emitter.is_weather || view.is_rehearsal;
        self.visible.clear();
        for (at, emitter) in emitters.iter().enumerate() {
            let distance = if emitter.is_weather { 10.0 } else { emitter.position.distance(view.camera.eye) };
            if is_everywhere(emitter) || visibility.is_in_frustum(&emitter.bounds()) {
                self.visible.push(Visible { emitter: at, distance: distance.max(1.0), drawn: emitter.count });
            }
        }
        thin(&mut self.visible, view.look.most_particles());
        // Only now, so that an emitter does not thin out when another comes round a corner.
        let shows = |emitter: &Emitter| is_everywhere(emitter) || visibility.may_see(&emitter.bounds());
        self.visible.retain(|visible| visible.drawn > 0 && shows(&emitters[visible.emitter]));
        self.visible.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance).then(a.emitter.cmp(&b.emitter)));
        profile_count!("particle.live", emitters.iter().map(|emitter| emitter.count).sum());
        profile_count!("particle.drawn", self.visible.iter().map(|visible| visible.drawn).sum());

        self.blocks.clear();
        for Visible { emitter, drawn, .. } in &self.visible {
            self.blocks
                .extend((0..*drawn).step_by(BLOCK).map(|first| block(&emitters[*emitter], *emitter, first, *drawn)));
        }
        self.stream.write(&self.blocks)?;
        let mut first = 0;
        for group in self.visible.chunk_by(|a, b| emitters[a.emitter].image == emitters[b.emitter].image) {
            let (image, count) =
                (&emitters[group[0].emitter].image, group.iter().map(|v| v.drawn.div_ceil(BLOCK)).sum());
            image.iter().try_for_each(|image| bind(&mut self.images, &painter.gpu, image))?;
            let shader =
                Shader::new(Stage::Particle, if image.is_some() { Features::TEXTURED } else { Features::empty() });
            self.vertices.point(self.stream.buffer(), &ParticleBlock::LAYOUT, first).index(quads.indices());
            painter.issue(shader, SPRITE_STATE, &self.vertices, Span::One(0..BLOCK * 6, count), Purpose::Effect)?;
            first += count;
        }
        Ok(())
    }
}

fn bind(images: &mut FxHashMap<Stamp, Texture>, gpu: &Gpu, image: &Arc<Image>) -> Result<(), GlError> {
    let texture = match images.entry(image.stamp()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            let size = glam::UVec2::from(image.pixels().dimensions()).min(glam::UVec2::splat(256));
            new.insert(Texture::array(gpu, &[&super::materials::resized(image.pixels(), size)], None)?)
        }
    };
    texture.bind(Unit::Images as usize);
    Ok(())
}

/// Fits the emitters into the pool. Those within some distance stay whole, and the rest thin out with its square.
fn thin(visible: &mut [Visible], pool: usize) {
    let share = |emitter: &Visible, whole_within: f64| {
        (emitter.drawn as f64 * (whole_within / emitter.distance).powi(2).min(1.0)) as usize
    };
    if visible.iter().map(|emitter| emitter.drawn).sum::<usize>() <= pool {
        return;
    }
    let (mut fits, mut too_far) = (1e-6_f64, 1e6);
    for _ in 0..32 {
        let middle = (fits * too_far).sqrt();
        *if visible.iter().map(|emitter| share(emitter, middle)).sum::<usize>() <= pool {
            &mut fits
        } else {
            &mut too_far
        } = middle;
    }
    visible.iter_mut().for_each(|emitter| emitter.drawn = share(emitter, fits));
}

fn block(emitter: &Emitter, seed: usize, first: usize, end: usize) -> ParticleBlock {
    ParticleBlock {
        origin_and_life: emitter.position.as_vec3().extend(emitter.life),
        spread_and_cone: emitter.spread.extend(emitter.cone),
        velocity_and_gravity: emitter.velocity.extend(emitter.gravity),
        birth: emitter.colours[0].extend(emitter.sizes[0]),
        death: emitter.colours[1].extend(emitter.sizes[1]),
        first_end_seed_and_wrap: glam::Vec4::new(first as f32, end as f32, seed as f32, emitter.is_weather.into()),
    }
}
