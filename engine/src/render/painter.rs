//! Issues the draw call for a batch, with the program and the state that it needs in this frame.

use std::{ops::Range, sync::Arc};

use glam::UVec2;

use super::{
    Shading, View,
    lights::Lights,
    materials::{Materials, resized},
    programs::{Features, Programs, Shader, Unit},
};
use crate::{
    assets::Image,
    diagnostics::System,
    gl::{Blend, Depth, Draw, DrawState, GlError, Gpu, Primitive, Texture, VertexArray},
    world::Pass,
};

/// A range of indices that share a batch.
#[derive(Clone, Debug)]
pub struct Run {
    pub batch: usize,
    pub is_lamp_lit: bool,
    pub indices: Range<usize>,
}

/// Where a run's vertices come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Brushes,
    Terrain,
    /// With how many instances there are.
    Model(usize),
}

pub struct Painter {
    pub gpu: Gpu,
    pub programs: Programs,
    no_vertices: VertexArray,
    sky: Option<([Arc<Image>; 2], Texture)>,
    is_sky_shown: bool,
    /// What every surface needs, and what one in reach of a lamp needs as well.
    features: [Features; 2],
    suns: usize,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (programs, sky, is_sky_shown, features, suns) = Default::default();
        Ok(Self { gpu: gpu.clone(), no_vertices: VertexArray::new(gpu)?, programs, sky, is_sky_shown, features, suns })
    }

    pub fn prepare(&mut self, view: &View, lights: &Lights) -> Result<(), GlError> {
        let (always, near_lamps, suns) = match view.shading {
            Shading::Lit if view.switches.on(System::Lights) => lights.features(),
            Shading::Lit => Default::default(),
            Shading::Unlit => (Features::UNLIT, Features::empty(), 0),
            Shading::Wire => (Features::WIRE, Features::empty(), 0),
        };
        (self.features, self.suns) = ([always, always | near_lamps], suns);

        let images =
            view.atmosphere.sky.as_ref().filter(|_| view.shading == Shading::Lit && view.switches.on(System::Sky));
        self.is_sky_shown = images.is_some();
        if let Some(images) = images.filter(|images| self.sky.as_ref().is_none_or(|(known, _)| known != *images)) {
            let [cap, side] = images.each_ref().map(|image| UVec2::from(image.pixels().dimensions()));
            let size = cap.max(side).min(UVec2::splat(self.gpu.capacity().texture_side));
            let [cap, side] = images.each_ref().map(|image| resized(image.pixels(), size));
            self.sky = Some((images.clone(), Texture::array(&self.gpu, &[&cap, &side], None)?));
        }
        Ok(())
    }

    pub fn draw(
        &mut self,
        materials: &Materials,
        vertices: &VertexArray,
        run: &Run,
        source: Source,
    ) -> Result<(), GlError> {
        let key = materials.batches()[run.batch].key;
        let mut features = key.features | self.features[usize::from(run.is_lamp_lit)];
        features.set(Features::FACETED, source == Source::Terrain);
        features.set(Features::INSTANCED, matches!(source, Source::Model(_)));
        let (mut state, mut primitive) = (key.state(), Primitive::Triangles);
        materials.bind(run.batch);

        let shader = if features.contains(Features::WIRE) {
            features &= Features::WIRE | Features::INSTANCED;
            state = DrawState { is_wire: true, is_two_sided: true, ..DrawState::SOLID };
            primitive = if source == Source::Brushes { Primitive::Lines } else { primitive };
            Shader::Surface { features, suns: 0 }
        } else if key.pass == Pass::Portal && !features.contains(Features::UNLIT) {
            // Without a sky a portal shows the background, which is still there because portals are drawn first.
            state.blend = if self.bind_sky() { Blend::Replace } else { Blend::Keep };
            Shader::Portal
        } else {
            Shader::Surface { features, suns: self.suns }
        };
        let instances = if let Source::Model(instances) = source { instances } else { 1 };
        let program = self.programs.get(&self.gpu, shader)?;
        self.gpu.draw(Draw { program, state, vertices, primitive, range: run.indices.clone(), instances });
        Ok(())
    }

    /// Fills what nothing else has covered.
    pub fn draw_sky(&mut self) -> Result<(), GlError> {
        if self.bind_sky() {
            self.gpu.draw(Draw {
                program: self.programs.get(&self.gpu, Shader::Sky)?,
                state: DrawState { depth: Depth::Test, is_two_sided: true, ..DrawState::SOLID },
                vertices: &self.no_vertices,
                primitive: Primitive::Triangles,
                range: 0..3,
                instances: 1,
            });
        }
        Ok(())
    }

    fn bind_sky(&self) -> bool {
        self.sky
            .as_ref()
            .filter(|_| self.is_sky_shown)
            .map(|(_, texture)| texture.bind(Unit::Images as usize))
            .is_some()
    }
}
