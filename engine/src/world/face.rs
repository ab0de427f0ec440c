use std::sync::{Arc, OnceLock};

use either::Either;
use smallvec::SmallVec;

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

/// The faces of one brush, indexed when there are many. Those of a divided brush stay with its cells.
pub struct FaceSet {
    faces: Box<[Face]>,
    lookup: Option<Box<FaceLookup>>,
}

enum FaceLookup {
    /// Made when it is first searched.
    Index(OnceLock<SpatialIndex>),
    Halves(FaceHalves),
}

struct FaceHalves {
    /// Each with its bounds.
    sets: [(Arc<FaceSet>, Aabb); 2],
    len: usize,
    all: OnceLock<Box<[Face]>>,
}

impl FaceSet {
    const FEW_FACES: usize = 32;

    pub(super) fn new(faces: Vec<Face>) -> Self {
        let index = || Box::new(FaceLookup::Index(OnceLock::new()));
        Self { lookup: (faces.len() > Self::FEW_FACES).then(index), faces: faces.into() }
    }

    pub(super) fn joined(sets: [Arc<Self>; 2]) -> Self {
        let len = sets[0].len() + sets[1].len();
        let sets = sets.map(|set| (set.clone(), set.bounds()));
        let halves = FaceHalves { sets, len, all: OnceLock::new() };
        Self { faces: Box::default(), lookup: Some(Box::new(FaceLookup::Halves(halves))) }
    }

    #[inline]
    fn halves(&self) -> Option<&FaceHalves> {
        match self.lookup.as_deref()? {
            FaceLookup::Halves(halves) => Some(halves),
            FaceLookup::Index(_) => None,
        }
    }

    /// For a divided brush this keeps a copy of them all, which [`Self::iter`] does not.
    #[inline]
    pub fn faces(&self) -> &[Face] {
        self.halves().map_or(&self.faces, |halves| halves.all.get_or_init(|| self.iter().cloned().collect()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Face> {
        self.leaves(|_| true).flat_map(|(_, leaf)| &leaf.faces)
    }

    pub fn len(&self) -> usize {
        self.halves().map_or(self.faces.len(), |halves| halves.len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn bounds(&self) -> Aabb {
        match self.halves() {
            Some(halves) => Aabb::enclosing(halves.sets.iter().map(|(_, bounds)| *bounds)),
            None => Aabb::enclosing(self.faces.iter().map(|face| face.polygon.bounds())),
        }
    }

    /// The faces whose bounds pass `test`, which every box around a passing one must pass too.
    #[inline]
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool + Copy) -> impl Iterator<Item = (usize, &Face)> {
        if self.halves().is_none() {
            return Either::Left(self.own_matching(test));
        }
        // `flat_map` would be twice the size, which the common case would pay for.
        let mut leaves = self.leaves(test).map(move |(first, leaf)| (first, leaf.own_matching(test)));
        let mut current = leaves.next();
        Either::Right(std::iter::from_fn(move || {
            loop {
                let (first, faces) = current.as_mut()?;
                if let Some((at, face)) = faces.next() {
                    return Some((*first + at, face));
                }
                current = leaves.next();
            }
        }))
    }

    #[inline]
    fn own_matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = (usize, &Face)> {
        let Some(FaceLookup::Index(index)) = self.lookup.as_deref() else {
            return Either::Right(self.faces.iter().enumerate().filter(move |(_, face)| test(&face.polygon.bounds())));
        };
        let bounds = || self.faces.iter().map(|face| face.polygon.bounds());
        let index = index.get_or_init(|| SpatialIndex::new(bounds().enumerate()));
        Either::Left(index.matching(test).map(|at| (at, &self.faces[at])))
    }

    /// The sets that have faces of their own, in order, each with the place of its first.
    fn leaves(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = (usize, &Self)> {
        let (mut whole, mut rest) = (Some((0, self)), SmallVec::<[_; 8]>::new());
        std::iter::from_fn(move || {
            loop {
                let (first, set) = whole.take().or_else(|| rest.pop())?;
                let Some(FaceHalves { sets: [lower, upper], .. }) = set.halves() else { return Some((first, set)) };
                for (first, (half, bounds)) in [(first + lower.0.len(), upper), (first, lower)] {
                    if !half.is_empty() && test(bounds) {
                        rest.push((first, &**half));
                    }
                }
            }
        })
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
    pub(super) faces: Arc<FaceSet>,
    /// Where the pieces of each trimmed face start, and where the last ones end. A divided brush leaves that to its
    /// cells.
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
        Self { faces: Arc::new(FaceSet::new(faces)), starts: starts.into() }
    }

    pub(super) fn joined(halves: [Arc<FaceSet>; 2]) -> Self {
        Self { faces: Arc::new(FaceSet::joined(halves)), starts: Box::default() }
    }

    pub fn faces(&self) -> &FaceSet {
        &self.faces
    }

    /// Of a cell's trimmed face at this place.
    pub fn pieces_of(&self, at: usize) -> &[Face] {
        &self.faces.faces()[self.starts[at]..self.starts[at + 1]]
    }
}
