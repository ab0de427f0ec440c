//! The identity of brushes, entities and faces. It is apart from lines, which are only where objects come from.

use crate::document::LineId;

/// Names a brush or an entity for as long as its world is open, through edits, moves and undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u32);

impl ObjectId {
    /// For a brush that is in no world.
    pub(super) const DETACHED: Self = Self(u32::MAX);

    /// Ids are dense and start at 0, so that they can index a list.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names one polygon of a brush's uncut shape, and so every piece that CSG leaves of it. It lasts while that brush
/// is unchanged, whatever happens around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FaceId {
    /// For the wall of a hole, this is the cutter.
    pub brush: ObjectId,
    /// Among the brush's `whole` faces.
    pub index: u32,
}

/// Where a brush stands in CSG: a cutter applies to the brushes that come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CsgOrder {
    pub(super) line_position: Option<usize>,
    /// Decides between brushes whose lines are gone.
    pub(super) object: ObjectId,
}

/// What an object is looked up by: its id, or the line that makes it.
#[derive(Clone, Copy, Debug)]
pub enum ObjectRef {
    Id(ObjectId),
    Line(LineId),
}

impl From<ObjectId> for ObjectRef {
    fn from(id: ObjectId) -> Self {
        Self::Id(id)
    }
}

impl From<LineId> for ObjectRef {
    fn from(line: LineId) -> Self {
        Self::Line(line)
    }
}

/// The only place that knows which line has which id. A line makes at most one object, since an instance is expanded
/// into lines. It keeps its id while it is removed or unreadable, so that undo brings the same object back.
#[derive(Clone, Default)]
pub(super) struct ObjectIds {
    count: usize,
}

impl ObjectIds {
    /// Gives ids to these lines and all older ones. Two worlds of one document agree on them.
    pub fn assign(&mut self, lines: &[LineId]) {
        self.count = lines.iter().map(|line| line.index() + 1).fold(self.count, usize::max);
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn find(&self, object: impl Into<ObjectRef>) -> Option<ObjectId> {
        match object.into() {
            ObjectRef::Id(id) => Some(id),
            ObjectRef::Line(line) => (line.index() < self.count).then_some(ObjectId(line.index() as u32)),
        }
    }
}
