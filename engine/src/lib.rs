//! The engine behind Ozone's programs. Data flows one way: text, document, world, and from the world into the
//! simulation, the renderer and the audit.

pub mod diagnostics;

pub mod files;

pub mod limits;

pub mod logging;

pub mod problem;

pub mod script;

pub mod settings;
