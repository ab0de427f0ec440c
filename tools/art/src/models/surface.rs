//! How a model's faces get their colour.

use glam::{DVec2, DVec3, dvec2};

use crate::{
    field::smoothstep,
    paint::{TexPoint, Texel},
};

#[derive(Clone, Copy)]
pub enum Paint {
    /// Baked into the model's own image.
    Baked(fn(PaintPoint) -> Texel),
    /// Likewise, and drawn unlit.
    BakedUnlit(fn(PaintPoint) -> Texel),
    /// A texture below `Tex`, and the units that one copy spans.
    Tiled(&'static str, f32),
    /// Likewise, and drawn unlit.
    TiledUnlit(&'static str, f32),
}

/// What a paint knows about the texel that it colours.
#[derive(Clone, Copy)]
pub struct PaintPoint {
    /// In texels from its chart's corner.
    pub at: TexPoint,
    /// From 0 to 1 around and along its chart.
    pub uv: DVec2,
    pub position: DVec3,
    pub normal: DVec3,
    /// Texels to the nearest sharp edge.
    pub edge: f64,
}

impl PaintPoint {
    /// 1 inside an oval about `x` and `y` on the front of a model, and about its mirror image.
    pub fn mark(&self, [x, y]: [f64; 2], [wide, high]: [f64; 2]) -> f64 {
        let offset = (dvec2(self.position.x.abs(), self.position.y) - dvec2(x, y)) / dvec2(wide, high);
        smoothstep(1.15, 0.75, offset.length()) * smoothstep(-0.1, 0.1, self.normal.z)
    }

    /// 1 inside a box of Z and Y, as seen from the side.
    pub fn within(&self, [back, front]: [f64; 2], [bottom, top]: [f64; 2]) -> f64 {
        f64::from((back..front).contains(&self.position.z) && (bottom..top).contains(&self.position.y))
    }
}
