//! Panes and their cameras, and what is where in them. Positions in a pane are in points from its top left corner.

pub mod cast;
mod direction;
pub mod icons;
mod pane;
mod panes;
pub mod pick;
mod ray;
mod slice;
mod viewport;

pub use direction::{ScreenAxis, ScreenDirection};
pub use pane::{COARSEST_ZOOM, EditorPane, FINEST_ZOOM, Facing, Shade};
pub use panes::{PaneLayout, Panes};
pub use ray::Ray;
pub use slice::HeightSlice;
pub use viewport::{Viewport, distance_to_segment};
