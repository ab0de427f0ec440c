//! What happens to the picture after the world is drawn: bloom, grading, the zones' warps and the retro options.

use glam::{UVec2, Vec2};

use super::{
    View,
    painter::Painter,
    programs::{Features, Shader, Stage, Unit},
    uniforms::Uniforms,
};
use crate::{
    camera::Lens,
    diagnostics::System,
    gl::{Blend, Canvas, GlError, Gpu, Precision, Target},
    profile_scope,
    world::{World, ZoneKind},
};

const BLOOM_LEVELS: u32 = 4;

/// Which targets a frame needs.
#[derive(Clone, Copy, PartialEq)]
struct Needs {
    size: UVec2,
    precision: Precision,
    has_bloom: bool,
}

struct Targets {
    needs: Needs,
    scene: Target,
    bloom: Vec<Target>,
    /// How many pictures have been drawn without them.
    idle: usize,
}

/// Panes of different sizes each have their targets, and those that nobody uses go.
#[derive(Default)]
pub struct Post {
    targets: Vec<Targets>,
    /// This frame's, if it needs any.
    current: Option<(usize, Features)>,
}

impl Post {
    /// Returns where the world is to be drawn, which is the canvas itself when no effect is on.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        view: &View,
        canvas: Canvas,
        uniforms: &mut Uniforms,
    ) -> Result<Canvas, GlError> {
        const MOST_IDLE: usize = 16;
        self.targets.iter_mut().for_each(|targets| targets.idle += 1);
        self.targets.retain(|targets| targets.idle <= MOST_IDLE);
        self.current = None;
        if !view.shows(System::Postfx) {
            return Ok(canvas);
        }

        let (look, is_perspective) = (&view.look, matches!(view.camera.lens, Lens::Perspective(_)));
        let is_in = |kind| {
            is_perspective && world.scenery().zones.iter().any(|z| z.kind == kind && z.bounds.contains(view.camera.eye))
        };
        (uniforms.underwater, uniforms.crt) = (is_in(ZoneKind::Water).into(), is_in(ZoneKind::Crt).into());
        let grading = (look.bloom, look.exposure.powf(1.0 / 2.2), look.saturation, look.contrast, look.vignette);
        let is_hdr = look.has_post_fx && !look.is_period && grading != (0.0, 1.0, 1.0, 1.0, 0.0);
        if is_hdr {
            (uniforms.bloom, uniforms.exposure, uniforms.saturation, uniforms.contrast, uniforms.vignette) = grading;
        }
        let shrink = if look.is_pixelated { look.pixel_size.round().max(1.0) as u32 } else { 1 };
        let needs = Needs {
            size: canvas.size.map(|side| side.div_ceil(shrink)),
            precision: if is_hdr { Precision::Half } else { Precision::Bytes },
            has_bloom: uniforms.bloom > 0.0,
        };
        let mut features = Features::empty();
        features.set(Features::BLOOM, needs.has_bloom);
        features.set(Features::WARPED, uniforms.underwater + uniforms.crt > 0.0);
        features.set(Features::DITHER, look.has_dither);
        if features.is_empty() && !is_hdr && shrink == 1 && !view.is_rehearsal {
            return Ok(canvas);
        }

        uniforms.canvas_size = Vec2::new(canvas.size.x as f32, canvas.size.y as f32);
        let at = match self.targets.iter().position(|targets| targets.needs == needs) {
            Some(at) => at,
            None => {
                self.targets.push(Targets::new(gpu, needs)?);
                self.targets.len() - 1
            }
        };
        (self.targets[at].idle, self.current) = (0, Some((at, features)));
        Ok(self.targets[at].scene.canvas())
    }

    pub fn target_count(&self) -> usize {
        self.targets.iter().map(|targets| 1 + targets.bloom.len()).sum()
    }

    pub fn resolve(&self, painter: &mut Painter, canvas: Canvas, is_rehearsal: bool) -> Result<(), GlError> {
        let Some((at, features)) = self.current else { return Ok(()) };
        profile_scope!("frame.postfx");
        let Targets { scene, bloom, .. } = &self.targets[at];
        let mut pass = |from: &Target, to: Canvas, stage, features, blend| {
            from.colour().bind(Unit::Picture as usize);
            painter.gpu.draw_into(to);
            painter.fill(Shader::new(stage, features), blend)
        };
        if let Some(first) = bloom.first() {
            pass(scene, first.canvas(), Stage::Bloom, Features::BRIGHT, Blend::Replace)?;
            for pair in bloom.windows(2) {
                pass(&pair[0], pair[1].canvas(), Stage::Bloom, Features::empty(), Blend::Replace)?;
            }
            for pair in bloom.windows(2).rev() {
                pass(&pair[1], pair[0].canvas(), Stage::Bloom, Features::empty(), Blend::Premultiplied)?;
            }
            first.colour().bind(Unit::Glow as usize);
        }
        if is_rehearsal {
            pass(scene, canvas, Stage::Resolve, features ^ Features::WARPED, Blend::Replace)?;
        }
        pass(scene, canvas, Stage::Resolve, features, Blend::Replace)
    }
}

impl Targets {
    fn new(gpu: &Gpu, needs: Needs) -> Result<Self, GlError> {
        // The first level is a quarter of the size, which its four smooth taps just cover.
        let level = |level| Target::with_precision(gpu, needs.size / (4_u32 << level), Precision::Half, false);
        let bloom = (0..BLOOM_LEVELS).filter(|_| needs.has_bloom).map(level).collect::<Result<_, _>>()?;
        Ok(Self { needs, scene: Target::with_precision(gpu, needs.size, needs.precision, true)?, bloom, idle: 0 })
    }
}
