//! The graph of names and wires. The game, the audit, the editor and the export all read this one.

mod build;
mod graph;
mod movers;
mod names;
mod object;

pub use graph::Wiring;
pub use movers::MoverSpec;
pub use names::{NAME_ARGS, NO_NAME, NameUse, WireKind, names_in};
pub use object::{Outputs, Wire, WiredObject};
