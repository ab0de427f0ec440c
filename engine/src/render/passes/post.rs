//! What happens to the picture after the world is drawn: bloom, grading, the zones' warps and the retro options.

use glam::UVec2;

use super::encoder::DrawEncoder;
use crate::{
    diagnostics::System,
    gl::{Blend, Canvas, GlError, Gpu, Precision, RenderTarget},
    profile_scope,
    render::{
        resources::{
            features::{Features, TextureUnit},
            programs::{ShaderKey, ShaderKind},
            uniforms::Uniforms,
        },
        settings::RenderSettings,
        view::View,
    },
    world::{World, ZoneKind},
};

const BLOOM_LEVELS: u32 = 4;
const GAMMA: f32 = 2.2;

#[derive(Clone, Copy, PartialEq)]
struct Grading {
    bloom: f32,
    exposure: f32,
    saturation: f32,
    contrast: f32,
    vignette: f32,
}

impl Grading {
    const NONE: Self = Self { bloom: 0.0, exposure: 1.0, saturation: 1.0, contrast: 1.0, vignette: 0.0 };

    fn of(settings: &RenderSettings) -> Self {
        if !settings.has_post_fx || settings.is_period {
            return Self::NONE;
        }
        let RenderSettings { bloom, exposure, saturation, contrast, vignette, .. } = *settings;
        Self { bloom, exposure: exposure.powf(1.0 / GAMMA), saturation, contrast, vignette }
    }

    fn set(self, uniforms: &mut Uniforms) {
        let Self { bloom, exposure, saturation, contrast, vignette } = self;
        *uniforms = Uniforms { bloom, exposure, saturation, contrast, vignette, ..*uniforms };
    }
}

/// Which targets a frame needs.
#[derive(Clone, Copy, PartialEq)]
struct TargetFormat {
    size: UVec2,
    precision: Precision,
    has_bloom: bool,
}

struct PostTargets {
    format: TargetFormat,
    scene: RenderTarget,
    bloom: Vec<RenderTarget>,
}

/// One pane's. It has targets only while an effect is on.
#[derive(Default)]
pub struct PostPass {
    targets: Option<PostTargets>,
    features: Features,
}

impl PostPass {
    /// Returns where the world is to be drawn, which is the canvas itself when no effect is on.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        view: &View,
        canvas: Canvas,
        is_warm_up: bool,
        uniforms: &mut Uniforms,
    ) -> Result<Canvas, GlError> {
        let kept = self.targets.take();
        if !view.shows(System::Postfx) {
            return Ok(canvas);
        }
        let settings = &view.settings;
        let is_in = |kind| {
            let mut zones = world.entity_lists().zones.iter();
            view.is_perspective() && zones.any(|zone| zone.kind == kind && zone.bounds.contains(view.camera.eye))
        };
        uniforms.underwater = is_in(ZoneKind::Water).into();
        uniforms.crt = is_in(ZoneKind::Crt).into();
        let grading = Grading::of(settings);
        grading.set(uniforms);
        let is_hdr = grading != Grading::NONE;
        let shrink = if settings.is_pixelated { settings.pixel_size.round().max(1.0) as u32 } else { 1 };
        let format = TargetFormat {
            size: canvas.size.map(|side| side.div_ceil(shrink)),
            precision: if is_hdr { Precision::Half } else { Precision::Bytes },
            has_bloom: grading.bloom > 0.0,
        };
        self.features.set(Features::BLOOM, format.has_bloom);
        self.features.set(Features::WARPED, uniforms.underwater + uniforms.crt > 0.0);
        self.features.set(Features::DITHER, settings.has_dither);
        if self.features.is_empty() && !is_hdr && shrink == 1 && !is_warm_up {
            return Ok(canvas);
        }

        uniforms.canvas_size = canvas.size.as_vec2();
        let kept = kept.filter(|targets| targets.format == format);
        let targets = kept.map_or_else(|| PostTargets::new(gpu, format), Ok)?;
        Ok(self.targets.insert(targets).scene.canvas())
    }

    pub fn target_count(&self) -> usize {
        self.targets.as_ref().map_or(0, |targets| 1 + targets.bloom.len())
    }

    pub fn resolve(&self, encoder: &mut DrawEncoder, canvas: Canvas, is_warm_up: bool) -> Result<(), GlError> {
        let Some(PostTargets { scene, bloom, .. }) = &self.targets else { return Ok(()) };
        profile_scope!("frame.postfx");
        let mut pass = |from: &RenderTarget, to: Canvas, kind, features, blend| {
            from.colour().bind(TextureUnit::Picture as usize);
            encoder.gpu.draw_into(to);
            encoder.draw_post_effect(ShaderKey::new(kind, features), blend)
        };
        if let Some(first) = bloom.first() {
            pass(scene, first.canvas(), ShaderKind::Bloom, Features::BRIGHT, Blend::Replace)?;
            for pair in bloom.windows(2) {
                pass(&pair[0], pair[1].canvas(), ShaderKind::Bloom, Features::empty(), Blend::Replace)?;
            }
            for pair in bloom.windows(2).rev() {
                pass(&pair[1], pair[0].canvas(), ShaderKind::Bloom, Features::empty(), Blend::Premultiplied)?;
            }
            first.colour().bind(TextureUnit::Glow as usize);
        }
        if is_warm_up {
            pass(scene, canvas, ShaderKind::Resolve, self.features ^ Features::WARPED, Blend::Replace)?;
        }
        pass(scene, canvas, ShaderKind::Resolve, self.features, Blend::Replace)
    }
}

impl PostTargets {
    fn new(gpu: &Gpu, format: TargetFormat) -> Result<Self, GlError> {
        // The first level is a quarter of the size, which its four smooth taps just cover.
        let level = |level| RenderTarget::with_precision(gpu, format.size / (4_u32 << level), Precision::Half, false);
        let levels = if format.has_bloom { BLOOM_LEVELS } else { 0 };
        let bloom = (0..levels).map(level).collect::<Result<_, _>>()?;
        Ok(Self { format, scene: RenderTarget::with_precision(gpu, format.size, format.precision, true)?, bloom })
    }
}
