//! What furnishes a world.

pub mod keep;
pub mod plants;
pub mod works;
