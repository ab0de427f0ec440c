//! Spreads the light that is beyond white. It works on small copies of the picture, and touches the picture itself only
//! where there is some glow, so it costs next to nothing when nothing is bright.

use glam::{UVec2, Vec3};

use super::encoder::DrawEncoder;
use crate::{
    gl::{Blend, Canvas, GlError, Gpu, OcclusionQuery, Precision, RenderTarget},
    render::resources::{
        features::{Features, TextureUnit},
        programs::{ShaderKey, ShaderKind},
        shader_constants::GLOW_TILE,
    },
};

/// Each is half as wide as the one before, and the first is half as wide as the copy.
const LEVELS: u32 = 3;
const COPY_SHRINK: u32 = 4;

pub struct Bloom {
    /// Of the picture.
    pub size: UVec2,
    copy: RenderTarget,
    levels: Vec<RenderTarget>,
    query: OcclusionQuery,
}

impl Bloom {
    /// What the strength that a player sets is multiplied by, for each level.
    pub const GAIN: f32 = 4.0 / LEVELS as f32;

    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, GlError> {
        let halved = |times| RenderTarget::with_precision(gpu, size / (COPY_SHRINK << times), Precision::Bytes, false);
        Ok(Self {
            size,
            copy: halved(0)?,
            levels: (1..=LEVELS).map(halved).collect::<Result<_, _>>()?,
            query: OcclusionQuery::new(gpu)?,
        })
    }

    pub fn target_count(&self) -> usize {
        1 + self.levels.len()
    }

    /// The picture's surfaces must have been drawn with [`Features::BLOOM`]. With `may_wait`, it waits to hear
    /// whether anything is bright, and stops there if not.
    pub fn add_to(&self, encoder: &mut DrawEncoder, picture: Canvas, may_wait: bool) -> Result<(), GlError> {
        encoder.gpu.stretch(picture, self.copy.canvas());
        let glow = &self.levels[0];
        encoder.gpu.clear(glow.canvas(), Vec3::ZERO);
        let mut blur = |from: &RenderTarget, to: &RenderTarget, features, blend| {
            from.colour().bind(TextureUnit::Picture as usize);
            encoder.gpu.draw_into(to.canvas());
            encoder.draw_post_effect(ShaderKey::new(ShaderKind::Bloom, features), blend, 1)
        };
        let mut pick_bright = || blur(&self.copy, glow, Features::BRIGHT, Blend::Replace);
        if !may_wait {
            pick_bright()?;
        } else if !self.query.passes(pick_bright)? {
            return Ok(());
        }
        for pair in self.levels.windows(2) {
            blur(&pair[0], &pair[1], Features::empty(), Blend::Replace)?;
        }
        for pair in self.levels.windows(2).rev() {
            blur(&pair[1], &pair[0], Features::empty(), Blend::Add)?;
        }
        glow.colour().bind(TextureUnit::Picture as usize);
        encoder.gpu.draw_into(picture);
        let tiles = glow.canvas().size.map(|side| side.div_ceil(GLOW_TILE as u32)).element_product() as usize;
        encoder.draw_post_effect(ShaderKey::new(ShaderKind::Glow, Features::empty()), Blend::Add, 2 * tiles)
    }
}
