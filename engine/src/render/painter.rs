//! Issues the draw call for a batch, with the program and the state that it needs in this frame.

use std::{ops::Range, sync::Arc};

use glam::UVec2;

use super::{
    Shading, View,
    lights::Needs,
    materials::{Materials, resized},
    programs::{Features, Programs, Shader, Stage, Unit},
};
use crate::{
    assets::Image,
    diagnostics::System,
    gl::{Blend, Depth, Draw, DrawList, DrawState, GlError, Gpu, Primitive, Purpose, Span, Texture, VertexArray},
    profile_count,
    world::Pass,
};

/// A range of indices, or of a list's commands, that share a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub batch: usize,
    pub is_lamp_lit: bool,
    pub indices: Range<usize>,
}

/// Where a run's vertices come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Brushes,
    /// Their depth is drawn already.
    PrepassedBrushes,
    Terrain,
    Model {
        instances: usize,
        is_skinned: bool,
        is_held: bool,
    },
}

impl Source {
    fn features_and_instances(self) -> (Features, usize) {
        match self {
            Self::Brushes | Self::PrepassedBrushes => (Features::empty(), 1),
            Self::Terrain => (Features::FACETED, 1),
            Self::Model { instances, is_skinned: false, .. } => (Features::INSTANCED, instances),
            Self::Model { instances, .. } => (Features::INSTANCED | Features::SKINNED, instances),
        }
    }
}

pub struct Painter {
    pub gpu: Gpu,
    programs: Programs,
    no_vertices: VertexArray,
    sky: Option<([Arc<Image>; 2], Texture)>,
    is_sky_shown: bool,
    needs: Needs,
    /// Every batch gets the shader that can do everything.
    is_general: bool,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (programs, sky, is_sky_shown, needs, is_general) = Default::default();
        Ok(Self {
            gpu: gpu.clone(),
            no_vertices: VertexArray::new(gpu)?,
            programs,
            sky,
            is_sky_shown,
            needs,
            is_general,
        })
    }

    pub fn program_count(&self) -> usize {
        self.programs.count()
    }

    pub fn prepare(&mut self, view: &View, lighting: Needs) -> Result<(), GlError> {
        self.needs = match view.shading {
            Shading::Lit if view.switches.on(System::Lights) => lighting,
            Shading::Lit => Needs::default(),
            Shading::Unlit => Needs { always: Features::UNLIT, ..Needs::default() },
            Shading::Wire => Needs { always: Features::WIRE, ..Needs::default() },
        };
        self.is_general = !view.switches.on(System::Lean);
        self.needs.always.set(Features::FLAGGED, self.is_general);
        let images = view.atmosphere.sky.as_ref().filter(|_| view.shows(System::Sky));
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
        list: Option<&DrawList>,
        source: Source,
    ) -> Result<(), GlError> {
        let (key, (of_source, instances)) = (materials.batches()[run.batch].key, source.features_and_instances());
        profile_count!("draw.lean", usize::from(!run.is_lamp_lit && !self.is_general));
        let near_lamps = if run.is_lamp_lit || self.is_general { self.needs.near_lamps } else { Features::empty() };
        let features = key.features | of_source | self.needs.always | near_lamps;
        let (mut state, mut primitive) = (key.state(), Primitive::Triangles);
        match source {
            Source::PrepassedBrushes => state.depth = Depth::Test,
            Source::Model { is_held: true, .. } => state.depth = Depth::InFront,
            _ => {}
        }
        materials.bind(run.batch);

        let shader = if features.contains(Features::WIRE) {
            state = DrawState { is_wire: true, is_two_sided: true, ..DrawState::SOLID };
            primitive = if source == Source::Brushes { Primitive::Lines } else { primitive };
            Shader::new(Stage::Surface(0), Features::WIRE | of_source)
        } else if key.pass == Pass::Portal && !features.contains(Features::UNLIT) {
            // Without a sky a portal shows the background, which is still there because portals are drawn first.
            state.blend = if self.bind_sky() { Blend::Replace } else { Blend::Keep };
            Shader::new(Stage::Portal, of_source)
        } else {
            Shader::new(Stage::Surface(self.needs.suns), features)
        };
        let (program, span) = (self.programs.get(&self.gpu, shader)?, Span::of(list, &run.indices).times(instances));
        self.gpu.draw(Draw { program, state, vertices, primitive, span, purpose: Purpose::World });
        Ok(())
    }

    /// Draws depth alone. Only a `masked` batch reads more than positions.
    pub fn draw_depth(
        &mut self,
        masked: Option<(&Materials, usize)>,
        vertices: &VertexArray,
        span: Span,
        source: Source,
        purpose: Purpose,
    ) -> Result<(), GlError> {
        let (of_source, instances) = source.features_and_instances();
        masked.iter().for_each(|(materials, batch)| materials.bind(*batch));
        let features = masked.map_or(Features::DEPTH_ONLY, |(materials, batch)| {
            Features::FLAGGED | Features::MASKED | (materials.batches()[batch].key.features & Features::VERTEX_COLOURS)
        });
        let state = DrawState { blend: Blend::Keep, is_two_sided: purpose == Purpose::Shadow, ..DrawState::SOLID };
        self.issue(Shader::new(Stage::Depth, features | of_source), state, vertices, span.times(instances), purpose)
    }

    pub fn issue(
        &mut self,
        shader: Shader,
        state: DrawState,
        vertices: &VertexArray,
        span: Span,
        purpose: Purpose,
    ) -> Result<(), GlError> {
        let program = self.programs.get(&self.gpu, shader)?;
        self.gpu.draw(Draw { program, state, vertices, primitive: Primitive::Triangles, span, purpose });
        Ok(())
    }

    pub fn draw_sketch(
        &mut self,
        state: DrawState,
        vertices: &VertexArray,
        primitive: Primitive,
        range: Range<usize>,
    ) -> Result<(), GlError> {
        let program = self.programs.get(&self.gpu, Shader::new(Stage::Sketch, Features::empty()))?;
        self.gpu.draw(Draw {
            program,
            state,
            vertices,
            primitive,
            span: Span::One(range, 1),
            purpose: Purpose::Effect,
        });
        Ok(())
    }

    /// Runs a post effect over the whole canvas.
    pub fn fill(&mut self, shader: Shader, blend: Blend) -> Result<(), GlError> {
        self.cover(shader, Depth::Ignore, blend, Purpose::Post)
    }

    /// Fills what nothing else has covered.
    pub fn draw_sky(&mut self) -> Result<(), GlError> {
        if !self.bind_sky() {
            return Ok(());
        }
        self.cover(Shader::new(Stage::Sky, Features::empty()), Depth::Test, Blend::Replace, Purpose::World)
    }

    fn cover(&mut self, shader: Shader, depth: Depth, blend: Blend, purpose: Purpose) -> Result<(), GlError> {
        let (program, vertices) = (self.programs.get(&self.gpu, shader)?, &self.no_vertices);
        let state = DrawState { depth, blend, is_two_sided: true, ..DrawState::SOLID };
        self.gpu.draw(Draw {
            program,
            state,
            vertices,
            primitive: Primitive::Triangles,
            span: Span::One(0..3, 1),
            purpose,
        });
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
