//! The engine behind Ozone's programs. Data flows one way: text, document, world, and from the world into the
//! simulation, the renderer and the audit.

pub mod assets;
pub mod audit;
#[deny(clippy::disallowed_methods)]
pub mod camera;
pub mod cli;
pub mod desktop;
pub mod diagnostics;
pub mod document;
pub mod edit;
pub mod export;
pub mod files;
#[deny(clippy::disallowed_methods)]
pub mod geometry;
pub mod gl;
pub mod lighting;
pub mod limits;
pub mod logging;
pub mod math;
pub mod output;
mod paged_vec;
pub mod prefab;
pub mod problem;
pub mod quake;
#[deny(clippy::disallowed_methods)]
pub mod reach;
pub mod render;
pub mod script;
pub mod settings;
#[deny(clippy::disallowed_methods)]
pub mod sim;
pub mod stamp;
pub mod text;
#[deny(clippy::disallowed_methods)]
pub mod world;
