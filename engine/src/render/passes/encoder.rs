//! Issues draw calls, with the program and the state that each needs in this frame.

use std::ops::Range;

use crate::{
    diagnostics::System,
    gl::{Blend, Depth, DrawCall, DrawList, DrawPurpose, DrawRange, DrawState, GlError, Gpu, Topology, VertexArray},
    profile_count,
    render::{
        resources::{
            features::Features,
            materials::Materials,
            programs::{Programs, ShaderKey, ShaderKind},
            runs::{BatchRun, FogMode, RunLighting},
            shader_constants::{FLASHES, SKY_COLUMNS},
            sky::SkyTexture,
        },
        scene::GpuScene,
        strategy::FrameParams,
        view::Shading,
    },
    world::Pass,
};

/// Where a run's vertices come from.
#[derive(Clone, Copy, PartialEq)]
pub enum VertexSource {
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

impl VertexSource {
    fn features(self) -> Features {
        match self {
            Self::Brushes | Self::PrepassedBrushes | Self::Terrain => Features::empty(),
            Self::Model { is_skinned: false, .. } => Features::INSTANCED,
            Self::Model { is_skinned: true, .. } => Features::INSTANCED | Features::SKINNED,
        }
    }
}

/// What runs are drawn from.
#[derive(Clone, Copy)]
pub struct DrawInput<'a> {
    pub vertices: &'a VertexArray,
    pub source: VertexSource,
    /// With a list, a run's range is of its commands.
    pub list: Option<&'a DrawList>,
}

impl<'a> DrawInput<'a> {
    fn range(&self, range: Range<usize>) -> DrawRange<'a> {
        let instances = if let VertexSource::Model { instances, .. } = self.source { instances } else { 1 };
        DrawRange::new(self.list, range).instanced(instances)
    }
}

pub struct DrawEncoder {
    pub gpu: Gpu,
    programs: Programs,
    no_vertices: VertexArray,
    sky: Option<SkyTexture>,
    is_sky_shown: bool,
    /// What this frame's shading asks of every surface shader.
    shading: Features,
    shows_flashes: bool,
    is_fogless: bool,
    pub is_sun_in_view: bool,
    uses_lean_shaders: bool,
}

impl DrawEncoder {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            gpu: gpu.clone(),
            programs: Programs::default(),
            no_vertices: VertexArray::new(gpu)?,
            sky: None,
            is_sky_shown: false,
            shading: Features::empty(),
            shows_flashes: false,
            is_fogless: false,
            is_sun_in_view: true,
            uses_lean_shaders: true,
        })
    }

    pub fn program_count(&self) -> usize {
        self.programs.count()
    }

    /// `post` is what the post effects ask of surfaces.
    pub fn begin_frame(&mut self, frame: &FrameParams, scene: &GpuScene, post: Features) -> Result<(), GlError> {
        let view = frame.view;
        let lighting = scene.light.features | post;
        self.is_fogless = view.atmosphere.fog.density == 0.0;
        self.shading = match view.shading {
            Shading::Lit if view.switches.on(System::Textures) => lighting,
            Shading::Lit | Shading::Light => lighting | Features::LIGHT_ONLY,
            Shading::Unlit => Features::UNLIT,
            Shading::Wire => Features::WIRE,
        };
        self.shows_flashes = view.shows_computed_light();
        self.uses_lean_shaders = frame.strategy.uses_lean_shaders;
        self.shading.set(Features::FLAGGED, !self.uses_lean_shaders);
        let images = view.atmosphere.sky.as_ref().filter(|_| view.shows(System::Sky));
        let is_scrolling = view.atmosphere.is_sky_scrolling;
        self.is_sky_shown = images.is_some();
        if let Some(images) = images
            && !self.sky.as_ref().is_some_and(|sky| sky.is_of(images, is_scrolling))
        {
            self.sky = Some(SkyTexture::new(&self.gpu, images, is_scrolling, scene.store.materials.filter())?);
        }
        Ok(())
    }

    pub fn draw(&mut self, shader: ShaderKey, call: DrawCall) -> Result<(), GlError> {
        self.gpu.draw(self.programs.get(&self.gpu, shader)?, call);
        Ok(())
    }

    /// Draws a run as its materials, the lights and the view's shading ask.
    pub fn draw_surfaces(&mut self, materials: &Materials, input: DrawInput, run: &BatchRun) -> Result<(), GlError> {
        let key = materials.key(run.batch);
        let is_lean = self.uses_lean_shaders && run.lighting.flashes == 0;
        profile_count!("draw.lean", usize::from(is_lean));
        let of_source = input.source.features();
        let mut features = key.features | of_source | self.shading;
        // Each shader takes time and memory to compile, so only plain materials, which fill most pixels, have them all.
        let is_plain = key.features.is_empty();
        let is_sunless = self.uses_lean_shaders && run.lighting.is_sunless || !self.is_sun_in_view;
        if is_sunless && (is_lean || is_plain) {
            features -= Features::SUN_SHADOWS;
        }
        profile_count!("draw.sunlit", usize::from(features.contains(Features::SUN_SHADOWS)));
        // Painted ground fills the screen too.
        let fills_screen = is_plain || key.features.contains(Features::MIXED);
        if self.shows_flashes && !is_lean {
            let flashes = if self.uses_lean_shaders { run.lighting.flashes } else { FLASHES };
            let rounded_up = if flashes <= 2 { 2 } else { FLASHES };
            features |= Features::for_flashes(if fills_screen { flashes } else { rounded_up });
        }
        if self.uses_lean_shaders {
            let fog = if self.is_fogless { FogMode::Off } else { run.lighting.fog };
            features |= match (RunLighting { fog, ..run.lighting }).with_a_shader(key.features | of_source).fog {
                FogMode::Off => Features::FOGLESS,
                FogMode::PerVertex => Features::VERTEX_FOG,
                FogMode::PerPixel => Features::empty(),
            };
        }
        let mut state = key.state();
        let mut topology = Topology::Triangles;
        match input.source {
            VertexSource::PrepassedBrushes => state.depth = Depth::Test,
            VertexSource::Model { is_held: true, .. } => state.depth = Depth::InFront,
            _ => {}
        }
        features |= materials.bind(run.batch);

        let shader = if features.contains(Features::WIRE) {
            state = DrawState { is_wire: true, is_two_sided: true, ..DrawState::SOLID };
            if input.source == VertexSource::Brushes {
                topology = Topology::Lines;
            }
            ShaderKey::new(ShaderKind::Surface, Features::WIRE | of_source)
        } else if key.pass == Pass::Portal && !features.contains(Features::UNLIT) {
            // Without a sky a portal shows the background, which is still there because portals are then drawn first.
            let sky = self.bind_sky();
            state.blend = if sky.is_some() { Blend::Replace } else { Blend::Keep };
            ShaderKey::new(ShaderKind::Portal, of_source | sky.unwrap_or_default())
        } else {
            ShaderKey::new(ShaderKind::Surface, features)
        };
        let range = input.range(run.range.clone());
        self.draw(shader, DrawCall { state, vertices: input.vertices, topology, range, purpose: DrawPurpose::World })
    }

    /// Draws depth from positions alone.
    pub fn draw_depth(&mut self, input: DrawInput, range: Range<usize>, purpose: DrawPurpose) -> Result<(), GlError> {
        let state = DrawState { is_two_sided: purpose == DrawPurpose::Shadow, ..DrawState::SOLID };
        self.draw_depth_with(Features::DEPTH_ONLY, state, input, range, purpose)
    }

    /// Draws into a depth map those triangles that face its camera.
    pub fn draw_front_depth(&mut self, input: DrawInput, range: Range<usize>) -> Result<(), GlError> {
        self.draw_depth_with(Features::DEPTH_ONLY, DrawState::SOLID, input, range, DrawPurpose::Shadow)
    }

    /// Empties a depth map where these triangles lie.
    pub fn erase_depth(&mut self, input: DrawInput, range: Range<usize>) -> Result<(), GlError> {
        let state = DrawState { depth: Depth::Erase, is_two_sided: true, ..DrawState::SOLID };
        self.draw_depth_with(Features::DEPTH_ONLY, state, input, range, DrawPurpose::Shadow)
    }

    /// Draws into a depth map what is left around the holes in a run's images.
    pub fn draw_masked_depth(
        &mut self,
        materials: &Materials,
        input: DrawInput,
        run: &BatchRun,
    ) -> Result<(), GlError> {
        let of_material = materials.key(run.batch).features & (Features::VERTEX_COLOURS | Features::PADDED);
        let features = Features::FLAGGED | Features::MASKED | of_material | materials.bind(run.batch);
        let state = DrawState { is_two_sided: true, ..DrawState::SOLID };
        self.draw_depth_with(features, state, input, run.range.clone(), DrawPurpose::Shadow)
    }

    fn draw_depth_with(
        &mut self,
        features: Features,
        state: DrawState,
        input: DrawInput,
        range: Range<usize>,
        purpose: DrawPurpose,
    ) -> Result<(), GlError> {
        let shader = ShaderKey::new(ShaderKind::Depth, features | input.source.features());
        let state = DrawState { blend: Blend::Keep, ..state };
        let range = input.range(range);
        self.draw(shader, DrawCall { state, vertices: input.vertices, topology: Topology::Triangles, range, purpose })
    }

    /// Its vertex shader makes up the triangles.
    pub fn draw_post_effect(&mut self, shader: ShaderKey, blend: Blend, triangles: usize) -> Result<(), GlError> {
        self.draw_on_screen(shader, (Depth::Ignore, blend), triangles, DrawPurpose::Post)
    }

    pub fn is_sky_shown(&self) -> bool {
        self.is_sky_shown
    }

    /// Fills what nothing else has covered.
    pub fn draw_sky(&mut self) -> Result<(), GlError> {
        let Some(features) = self.bind_sky() else { return Ok(()) };
        let shader = ShaderKey::new(ShaderKind::Sky, features);
        self.draw_on_screen(shader, (Depth::Test, Blend::Replace), 2 * SKY_COLUMNS, DrawPurpose::World)
    }

    fn draw_on_screen(
        &mut self,
        shader: ShaderKey,
        (depth, blend): (Depth, Blend),
        triangles: usize,
        purpose: DrawPurpose,
    ) -> Result<(), GlError> {
        let call = DrawCall {
            state: DrawState { depth, blend, is_two_sided: true, ..DrawState::SOLID },
            vertices: &self.no_vertices,
            topology: Topology::Triangles,
            range: DrawRange::single(0..3 * triangles),
            purpose,
        };
        self.gpu.draw(self.programs.get(&self.gpu, shader)?, call);
        Ok(())
    }

    /// Returns what its shader needs, if there is one.
    fn bind_sky(&self) -> Option<Features> {
        self.sky.as_ref().filter(|_| self.is_sky_shown).map(SkyTexture::bind)
    }
}
