//! Changes that a key or a menu makes at once. Each is a function of the parts that it needs.

pub mod brushes;
pub mod placing;
pub mod prefabs;
pub mod scripts;
pub mod selection;
pub mod textures;
pub mod transforms;
pub mod wiring;
