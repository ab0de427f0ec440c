use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use glam::{Vec2, Vec3, Vec4};

use super::Flags;
use crate::assets::{AlphaMode, Image, ModelPart};

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pass {
    Portal,
    Opaque,
    Masked,
    Backdrop,
    Blended,
}

/// How a surface looks. Values whose flag is off are at their defaults, so what looks the same is equal.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// `None` is plain white.
    pub image: Option<Arc<Image>>,
    pub tint: Vec3,
    pub flags: Flags,
    pub alpha: f32,
    pub cutoff: f32,
    pub glow: Vec3,
    pub pan: Vec2,
    /// Laid over the image by its alpha, and not lit. It may be a strip of frames.
    pub fullbright: Option<Arc<Image>>,
    /// A strip of frames that are drawn in place of the image.
    pub frames: Option<Arc<Image>>,
    /// 0 without a strip.
    pub frames_a_second: f32,
    /// How far the image ripples, in copies of it.
    pub warp: f32,
    pub min_light: f32,
    /// Its author has let light through it.
    pub is_shadowless: bool,
}

impl Material {
    /// Lit, and opaque but for the holes in its image.
    pub fn plain(image: Option<Arc<Image>>, tint: Vec3) -> Self {
        let mut material = Self {
            image,
            tint,
            flags: Flags::empty(),
            alpha: 1.0,
            cutoff: 0.0,
            glow: Vec3::ZERO,
            pan: Vec2::ZERO,
            fullbright: None,
            frames: None,
            frames_a_second: 0.0,
            warp: 0.0,
            min_light: 0.0,
            is_shadowless: false,
        };
        material.mask_holes();
        material
    }

    /// Makes holes of the texels that are more than half transparent.
    pub(super) fn mask_holes(&mut self) {
        if self.frames.as_ref().or(self.image.as_ref()).is_some_and(|image| image.has_holes()) {
            self.flags |= Flags::MASKED;
            self.cutoff = 0.5;
        }
    }

    /// For a part of a model, perhaps with a `replacement` for its image.
    pub fn of_part(part: &ModelPart, replacement: Option<&Arc<Image>>) -> Self {
        let mut material = Self {
            flags: Flags::empty(),
            cutoff: 0.0,
            glow: part.emission.as_ref().map_or(Vec3::ZERO, |emission| emission.colour),
            ..Self::plain(replacement.or(part.image.as_ref()).cloned(), part.tint.truncate())
        };
        material.flags.set(Flags::TWO_SIDED, part.is_two_sided);
        material.flags.set(Flags::UNLIT, part.is_unlit);
        match part.effective_alpha_mode(replacement.map(Arc::as_ref)) {
            AlphaMode::Opaque => {}
            AlphaMode::Mask { cutoff } => {
                material.flags |= Flags::MASKED;
                material.cutoff = cutoff;
            }
            AlphaMode::Blend => {
                material.flags |= Flags::TRANSLUCENT;
                material.alpha = part.tint.w.min(1.0);
            }
        }
        material
    }

    /// `None` if it is not drawn.
    pub fn pass(&self) -> Option<Pass> {
        let has = |flags| self.flags.intersects(flags);
        (!has(Flags::INVISIBLE)).then(|| match () {
            () if has(Flags::PORTAL) => Pass::Portal,
            () if has(Flags::FAKEBACKDROP) => Pass::Backdrop,
            () if has(Flags::BLENDED) => Pass::Blended,
            () if self.cutoff > 0.0 => Pass::Masked,
            () => Pass::Opaque,
        })
    }

    pub fn is_opaque(&self) -> bool {
        self.pass() == Some(Pass::Opaque)
    }

    /// Whether it stops light, where its image has no hole.
    pub fn casts_shadow(&self) -> bool {
        matches!(self.pass(), Some(Pass::Opaque | Pass::Masked)) && !self.is_shadowless
    }

    /// Whether its look depends on the light that falls on it.
    pub fn is_lit(&self) -> bool {
        matches!(self.pass(), Some(Pass::Opaque | Pass::Masked | Pass::Blended))
            && !self.flags.intersects(Flags::UNLIT | Flags::FAKE_LIT)
    }

    pub(crate) fn hides_inside(&self) -> bool {
        self.is_opaque() && !self.flags.contains(Flags::TWO_SIDED)
    }
}

/// Its numbers are finite.
impl Eq for Material {}

impl Hash for Material {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.image.as_ref().map(|image| image.stamp()), self.flags).hash(state);
        let rest = Vec4::from((self.pan, self.warp, self.min_light));
        for numbers in [self.tint.extend(self.alpha), self.glow.extend(self.cutoff), rest] {
            // Adding zero makes -0 hash as 0, which it equals.
            (numbers + 0.0).to_array().map(f32::to_bits).hash(state);
        }
    }
}
