//! Works back from each target, and takes it to be in reach unless it is walled in, too high or too far. That is
//! coarser than a flood from the start, but holds in a world of any size.

use glam::{DVec3, IVec2};
use rustc_hash::FxHashSet;

use super::{
    course::{Aid, Explorer, HEIGHT, Opening, ReachCourse, SLIM, WIDE, spans_at},
    heightfield::{SpanField, is_in_solid},
    jump_range::JumpRange,
    lattice::ColumnLattice,
};
use crate::{geometry::Aabb, world::World};

/// A space that goes on for this far from a target is taken to be open.
const FARTHEST: f64 = 48.0;

pub struct Pockets<'a> {
    world: &'a World,
    course: &'a ReachCourse,
    field: SpanField<'a>,
    arrivals: Vec<DVec3>,
    working_aids: Vec<Aid>,
    sought: Vec<usize>,
    /// Spans that are known to join an arrival or the open.
    open: FxHashSet<usize>,
    /// Spans that are known not to, until something opens.
    sealed: FxHashSet<usize>,
    work_left: usize,
}

impl<'a> Pockets<'a> {
    pub fn new(world: &'a World, course: &'a ReachCourse, most_work: usize) -> Self {
        Self {
            world,
            course,
            field: course.heightfield(world),
            arrivals: Vec::new(),
            working_aids: Vec::new(),
            sought: (0..course.targets.len()).collect(),
            open: FxHashSet::default(),
            sealed: FxHashSet::default(),
            work_left: most_work,
        }
    }

    /// Says whether there was any left to do it.
    fn spend(&mut self) -> bool {
        self.work_left = self.work_left.saturating_sub(1);
        self.work_left > self.field.work()
    }

    /// Whether even a flying player could not get to the box.
    fn is_sealed(&mut self, bounds: Aabb) -> bool {
        for column in WIDE.touching(bounds).columns() {
            if !self.spend() {
                return false;
            }
            for span in self.field.spans_between(column, bounds.min.z - HEIGHT, bounds.max.z) {
                let feet = SLIM.point(column).extend(self.field.span(span).floor);
                let is_new = !self.sealed.contains(&span) && !is_in_solid(self.world, feet + DVec3::Z * HEIGHT / 2.0);
                if is_new && !self.fill(column, span) {
                    return false;
                }
            }
        }
        true
    }

    /// Marks all that joins a span as sealed or as open, and says whether it is sealed.
    fn fill(&mut self, origin: IVec2, first: usize) -> bool {
        let mut seen = FxHashSet::from_iter([first]);
        let mut pending = vec![(origin, first)];
        while let Some((column, id)) = pending.pop() {
            let (floor, ceiling) = (self.field.span(id).floor, self.field.span(id).ceiling);
            let is_far = SLIM.point(column - origin).length() > FARTHEST;
            if is_far || (ceiling - floor).is_infinite() || self.open.contains(&id) || !self.spend() {
                self.open.extend(seen);
                return false;
            }
            for next in ColumnLattice::NEIGHBOURS[..4].iter().map(|step| column + *step) {
                let spans = self.field.spans_between(next, floor, ceiling);
                pending.extend(spans.filter(|span| seen.insert(*span)).map(|span| (next, span)));
            }
        }
        self.sealed.extend(seen);
        true
    }
}

impl Explorer for Pockets<'_> {
    fn open(&mut self, opening: Opening) {
        self.sealed.clear();
        match opening {
            Opening::Arrival(feet) => self.arrivals.push(feet),
            Opening::ClearedObstacle(index) => self.field.set_obstacle(index, Vec::new()),
            Opening::WorkingAid(index) => self.working_aids.push(self.course.aids[index]),
        }
    }

    fn explore(&mut self) -> Option<Vec<usize>> {
        // A body that lies down fits where the heightfield has no room.
        if self.world.entity_lists().zones.iter().any(|zone| zone.physics.up.z.abs() != 1.0) {
            return None;
        }
        for feet in &self.arrivals {
            let (_, spans) = spans_at(&mut self.field, *feet);
            if spans.is_empty() {
                return None;
            }
            self.open.extend(spans);
        }
        let range = JumpRange::new(self.world, self.course, &self.arrivals, &self.working_aids);
        let (lost, found) = std::mem::take(&mut self.sought).into_iter().partition(|index| {
            let bounds = self.course.targets[*index].bounds;
            range.excludes(bounds, &mut self.work_left) || self.is_sealed(bounds)
        });
        self.sought = lost;
        Some(found)
    }
}
