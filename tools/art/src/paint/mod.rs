//! Pictures are painted a texel at a time, as colour and height. Light, shadow and grime are then baked from the heights.

pub mod lettering;
pub mod palette;
mod pattern;
mod relief;
pub mod shapes;
mod texel;

pub use pattern::{Course, PatternCell, SPAN, TexPoint, course};
pub use relief::{ReliefImage, Weathering};
pub use texel::Texel;

pub type TexelFn = fn(TexPoint) -> Texel;
