use either::Either;

use super::{FaceId, ObjectId};
use crate::geometry::{Aabb, Polygon, SpatialIndex};

#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub polygon: Polygon,
    /// The brush whose surface it has: its own, or the cutter that made it.
    pub source: ObjectId,
    /// Which of that brush's uncut polygons it is a piece of.
    pub index: u32,
}

impl Face {
    pub fn id(&self) -> FaceId {
        FaceId { brush: self.source, index: self.index }
    }

    pub(super) fn piece(&self, polygon: Polygon) -> Self {
        Self { polygon, source: self.source, index: self.index }
    }
}

/// The faces of one brush, indexed when there are many.
#[derive(Clone)]
pub struct FaceSet {
    faces: Box<[Face]>,
    index: Option<Box<SpatialIndex>>,
}

impl FaceSet {
    const FEW_FACES: usize = 32;

    pub(super) fn new(faces: Vec<Face>) -> Self {
        let index = || Box::new(SpatialIndex::new(faces.iter().map(|face| face.polygon.bounds()).enumerate()));
        Self { index: (faces.len() > Self::FEW_FACES).then(index), faces: faces.into() }
    }

    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    /// The faces whose bounds pass `test`, which every box around a passing one must pass too.
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = (usize, &Face)> {
        match &self.index {
            Some(index) => Either::Left(index.matching(test).map(|at| (at, &self.faces[at]))),
            None => Either::Right(self.faces.iter().enumerate().filter(move |(_, face)| test(&face.polygon.bounds()))),
        }
    }

    pub fn touching(&self, bounds: Aabb) -> impl Iterator<Item = (usize, &Face)> {
        self.matching(move |other| other.touches(&bounds))
    }

    pub fn has_edge_in(&self, bounds: Aabb) -> bool {
        self.touching(bounds).any(|(_, face)| face.polygon.edges().any(|(from, to)| bounds.touches_segment(from, to)))
    }
}

/// The pieces into which a brush's trimmed faces are cut for lighting.
pub struct Subdivision {
    faces: FaceSet,
    /// Where the pieces of each trimmed face start, and where the last ones end.
    starts: Box<[usize]>,
}

impl Subdivision {
    pub(super) fn new(pieces: Vec<Vec<Face>>) -> Self {
        let mut starts = vec![0];
        let mut faces = Vec::new();
        for pieces in pieces {
            faces.extend(pieces);
            starts.push(faces.len());
        }
        Self { faces: FaceSet::new(faces), starts: starts.into() }
    }

    pub fn faces(&self) -> &FaceSet {
        &self.faces
    }

    /// Of the trimmed face at this place.
    pub fn pieces_of(&self, at: usize) -> &[Face] {
        &self.faces.faces()[self.starts[at]..self.starts[at + 1]]
    }
}
