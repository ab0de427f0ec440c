//! What the pointer does in a pane. A drag is a value that is updated, and then finished or cancelled.

mod brushes;
mod drag;
mod drawing;
pub mod handles;
mod navigate;
mod placing;
mod pointer;
mod selecting;
mod transforms;

use std::{collections::BTreeSet, sync::Arc};

use glam::{DVec2, DVec3};
use ozone_engine::{document::LineId, geometry::Plane};

pub use drag::{Drag, Motion};
pub use drawing::Footing;
pub use navigate::Steering;
pub use transforms::Repeatable;

use crate::edit::{catalogue::Piece, shapes::Pen};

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

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Draw,
    Rotate,
    Scale,
    Clip,
    Vertex,
    Paint,
    Place(Piece),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Keep {
    #[default]
    Behind,
    Front,
    Both,
}

/// A cut that waits to be confirmed: the plane through two points that also runs along `along`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub points: [DVec3; 2],
    pub along: DVec3,
}

impl Cut {
    pub fn plane(&self) -> Option<Plane> {
        let normal = (self.points[1] - self.points[0]).cross(self.along).try_normalize()?;
        Some(Plane::through(self.points[0], normal))
    }

    /// The planes behind which the kept parts lie.
    pub fn kept(&self, keep: Keep) -> Vec<Plane> {
        let sides = |plane: Plane| match keep {
            Keep::Behind => vec![plane],
            Keep::Front => vec![plane.flipped()],
            Keep::Both => vec![plane, plane.flipped()],
        };
        self.plane().map(sides).unwrap_or_default()
    }
}

/// What a button that is down is doing.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Hold {
    #[default]
    None,
    /// Not yet a click or a drag.
    Pressed(Pointer),
    Dragging(Box<Drag>),
    Steering(Steering),
}

#[derive(Debug, Default)]
pub struct Tools {
    pub tool: Tool,
    pub pen: Pen,
    /// Whether the pen has drawn since its operation was chosen.
    pub has_drawn: bool,
    pub cut: Option<Cut>,
    pub keep: Keep,
    pub hold: Hold,
    pub pointer: Option<Pointer>,
    /// The flying keys that are down, by their place among the ways to fly.
    pub flying: BTreeSet<usize>,
    /// What Repeat does.
    recipe: Vec<Repeatable>,
    /// What was selected after the recipe's last step.
    recipe_selection: Arc<BTreeSet<LineId>>,
}

impl Tools {
    pub fn drag(&self) -> Option<&Drag> {
        if let Hold::Dragging(drag) = &self.hold { Some(drag) } else { None }
    }

    /// Whether the pointer turns a camera, and so should be hidden and held.
    pub fn is_looking(&self) -> bool {
        matches!(&self.hold, Hold::Steering(steering) if steering.is_looking())
    }
}
