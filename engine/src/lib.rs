//! The engine behind Ozone's programs. Data flows one way: text, document, world, and from the world into the
//! simulation, the renderer and the audit.

pub mod assets;
pub mod audit;
pub mod camera;
pub mod cli;
pub mod diagnostics;
pub mod document;
pub mod files;
pub mod geometry;
pub mod gl;
pub mod lighting;
pub mod limits;
pub mod logging;
pub mod math;
pub mod output;
pub mod problem;
pub mod reach;
pub mod render;
pub mod script;
pub mod settings;
pub mod sim;
pub mod stamp;
pub mod text;
pub mod world;
