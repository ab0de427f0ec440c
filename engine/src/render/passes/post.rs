//! What happens to the picture after the world is drawn: anti-aliasing, bloom, grading, the zones' warps and the retro
//! options.

use glam::IVec2;

use super::{bloom::Bloom, encoder::DrawEncoder};
use crate::{
    assets::GAMMA,
    diagnostics::System,
    gl::{Blend, Canvas, GlError, Gpu, MultisampleTarget, Precision, Rect, RenderTarget},
    profile_scope,
    render::{
        resources::{
            features::{Features, TextureUnit},
            programs::{ShaderKey, ShaderKind},
            uniforms::Uniforms,
        },
        settings::RenderSettings,
        strategy::FrameParams,
        view::View,
    },
    world::{World, ZoneKind},
};

#[derive(Clone, Copy, PartialEq)]
struct Grading {
    exposure: f32,
    saturation: f32,
    contrast: f32,
    vignette: f32,
}

impl Grading {
    const NONE: Self = Self { exposure: 1.0, saturation: 1.0, contrast: 1.0, vignette: 0.0 };

    fn of(settings: &RenderSettings) -> Self {
        let RenderSettings { exposure, saturation, contrast, vignette, .. } = *settings;
        Self { exposure: exposure.powf(1.0 / GAMMA), saturation, contrast, vignette }
    }

    fn set(self, uniforms: &mut Uniforms) {
        let Self { exposure, saturation, contrast, vignette } = self;
        *uniforms = Uniforms { exposure, saturation, contrast, vignette, ..*uniforms };
    }
}

/// One pane's. It has targets only while an effect is on.
#[derive(Default)]
pub struct PostPass {
    /// What the world is drawn into, if that must be resolved onto the canvas.
    picture: Option<(Precision, RenderTarget)>,
    /// With anti-aliasing, the world is drawn into this first, and averaged into the picture.
    samples: Option<MultisampleTarget>,
    bloom: Option<Bloom>,
    /// Of the resolve.
    features: Features,
}

impl PostPass {
    /// Returns where the world is to be drawn, which is the canvas itself unless an effect has to rework every pixel.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        view: &View,
        canvas: Canvas,
        uniforms: &mut Uniforms,
    ) -> Result<Canvas, GlError> {
        let Self { picture, mut samples, bloom, .. } = std::mem::take(self);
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
        let has_post_fx = settings.has_post_fx && !settings.is_period;
        let grading = if has_post_fx { Grading::of(settings) } else { Grading::NONE };
        grading.set(uniforms);
        let shrink = if settings.is_pixelated { settings.pixel_size.round().max(1.0) as u32 } else { 1 };
        let size = canvas.size.map(|side| side.div_ceil(shrink));
        if has_post_fx && settings.bloom > 0.0 {
            uniforms.bloom = settings.bloom * Bloom::GAIN;
            self.bloom = Some(bloom.filter(|kept| kept.size == size).map_or_else(|| Bloom::new(gpu, size), Ok)?);
        }
        self.features.set(Features::WARPED, uniforms.underwater + uniforms.crt > 0.0);
        self.features.set(Features::DITHER, settings.has_dither);
        if self.features.is_empty() && grading == Grading::NONE && shrink == 1 && !settings.has_msaa {
            return Ok(canvas);
        }

        uniforms.canvas_size = canvas.size.as_vec2();
        // Grading may bring back what is beyond white.
        let precision = if grading == Grading::NONE { Precision::Bytes } else { Precision::Half };
        let target = match picture {
            Some((kept, target)) if kept == precision && target.canvas().size == size => target,
            _ => {
                samples = None;
                RenderTarget::with_precision(gpu, size, precision, true)?
            }
        };
        let picture = self.picture.insert((precision, target)).1.canvas();
        if !settings.has_msaa {
            return Ok(picture);
        }
        let samples = samples.map_or_else(|| MultisampleTarget::new(gpu, picture.size, precision), Ok)?;
        Ok(self.samples.insert(samples).canvas())
    }

    /// What it asks of the shaders of surfaces.
    pub fn surface_features(&self) -> Features {
        if self.bloom.is_some() { Features::BLOOM } else { Features::empty() }
    }

    pub fn target_count(&self) -> usize {
        usize::from(self.picture.is_some())
            + usize::from(self.samples.is_some())
            + self.bloom.as_ref().map_or(0, Bloom::target_count)
    }

    pub fn resolve(&self, encoder: &mut DrawEncoder, canvas: Canvas, frame: &FrameParams) -> Result<(), GlError> {
        let resolve = |encoder: &mut DrawEncoder, features| {
            encoder.draw_post_effect(ShaderKey::new(ShaderKind::Resolve, features), Blend::Replace, 1)
        };
        if frame.is_warm_up {
            encoder.gpu.draw_within(canvas, Rect::new(IVec2::ZERO, IVec2::ZERO));
            resolve(encoder, self.features ^ Features::WARPED)?;
        }
        if self.target_count() == 0 {
            return Ok(());
        }
        profile_scope!("frame.postfx");
        let picture = self.picture.as_ref().map(|(_, target)| target);
        if let Some((samples, picture)) = self.samples.as_ref().zip(picture) {
            encoder.gpu.stretch(samples.canvas(), picture.canvas());
        }
        if let Some(bloom) = &self.bloom {
            let may_wait = frame.strategy.skips_dark_bloom && !frame.is_warm_up;
            bloom.add_to(encoder, picture.map_or(canvas, RenderTarget::canvas), may_wait)?;
        }
        let Some(picture) = picture else { return Ok(()) };
        picture.colour().bind(TextureUnit::Picture as usize);
        encoder.gpu.draw_into(canvas);
        resolve(encoder, self.features)
    }
}
