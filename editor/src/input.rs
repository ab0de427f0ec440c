//! Pointer input, as plain values that know nothing of the window.

use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Modifiers {
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub pane: usize,
    pub at: DVec2,
    pub keys: Modifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// How far the pointer goes before a press is a drag, in points.
pub const DRAG_THRESHOLD: f64 = 4.0;
