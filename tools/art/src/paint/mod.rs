//! Pictures are painted a texel at a time, as colour and height. Light, shadow and grime are then baked from the heights.

pub mod lettering;
pub mod palette;
mod pattern;
mod relief;
pub mod shapes;
mod texel;

pub use pattern::{At, Piece, SPAN};
pub use relief::{Canvas, Finish};
pub use texel::Texel;

pub type Painter = fn(At) -> Texel;
