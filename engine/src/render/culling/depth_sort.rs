//! Orders translucent things from back to front, by the painter's algorithm.
//!
//! Distance alone is not enough: a lake's centre can be farther than a pane that lies under its surface. So wherever
//! a flat face overlaps something on the screen, a plane between the two says which is behind. What passes through
//! a face is cut by the face's plane, and drawn as two clipped fragments. Distance orders the rest.

use std::{cmp::Reverse, ops::Range};

use glam::{DMat4, DVec3, DVec4};

use super::{
    hull::{Hull, HullPool, PlaneSide, ScreenRect},
    lod::PixelWidth,
};
use crate::{
    camera::Camera,
    geometry::{Aabb, Plane},
    gl::CLIP_PLANES,
    render::view::viewpoint,
};

/// What reaches no farther than this through a plane does not cross it.
const THICKNESS: f64 = 0.01;
/// In pixels. A face that pokes no farther than this through another is not worth the calls that a cut takes.
const UNSEEN_OVERLAP: f64 = 0.25;
/// Faces that meet at a smaller angle than the one with this cosine can overlap widely without poking far.
const SHALLOW_COSINE: f64 = 0.7;
/// Each fragment draws its whole item again, which for an emitter or a model is dear.
const MOST_FRAGMENTS_OF_A_VOLUME: usize = 4;
const MOST_FRAGMENTS_OF_A_FACE: usize = 16;
/// These bound the time that a frame takes. Past them, distance alone orders the remaining pairs.
const MOST_RECT_TESTS: usize = 2_000_000;
const MOST_PLANE_TESTS: usize = 50_000;
/// Once this many overlaps have been measured, a cycle is broken wherever it closes.
const MOST_MEASURED_OVERLAPS: usize = 500;

/// An item, or what some cuts have left of it.
#[derive(Clone)]
struct Fragment<T> {
    item: T,
    /// As a sort key.
    distance: u32,
    /// Of two at one distance, the one that was added first is drawn first.
    sequence: usize,
    hull: Hull,
    /// Of a flat face. It faces the eye.
    plane: Option<Plane>,
    /// Of the sorter's `clip_planes`.
    clip_planes: Range<usize>,
    bounds: Aabb,
    rect: ScreenRect,
}

enum Overlap {
    /// Either order gives the same picture.
    None,
    FirstIsBehind,
    FirstIsInFront,
    Crossing,
}

/// One fragment must be drawn before another. The places are in order of distance, the farthest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Dependency {
    front: usize,
    back: usize,
}

#[derive(Clone, Copy)]
struct Crossing {
    /// The one that is to be cut.
    fragment: usize,
    face: usize,
}

/// A fragment that waits for those behind it to be drawn.
struct Waiting {
    fragment: usize,
    /// The first of its dependencies that has not been followed.
    next: usize,
}

#[derive(Clone, Copy)]
struct SweepEntry {
    rect: ScreenRect,
    fragment: usize,
    is_face: bool,
}

/// Its vectors keep their room from frame to frame.
pub struct DepthSorter<T> {
    viewpoint: DVec4,
    clip_from_world: DMat4,
    pixel: PixelWidth,
    eye: DVec3,
    hulls: HullPool,
    fragments: Vec<Fragment<T>>,
    clip_planes: Vec<Plane>,
    sweep: Vec<SweepEntry>,
    dependencies: Vec<Dependency>,
    crossings: Vec<Crossing>,
    is_visited: Vec<bool>,
    measured_overlaps: usize,
    waiting: Vec<Waiting>,
    order: Vec<usize>,
}

impl<T> Default for DepthSorter<T> {
    fn default() -> Self {
        Self {
            viewpoint: DVec4::W,
            clip_from_world: DMat4::IDENTITY,
            pixel: PixelWidth::default(),
            eye: DVec3::ZERO,
            hulls: HullPool::default(),
            fragments: Vec::new(),
            clip_planes: Vec::new(),
            sweep: Vec::new(),
            dependencies: Vec::new(),
            crossings: Vec::new(),
            is_visited: Vec::new(),
            measured_overlaps: 0,
            waiting: Vec::new(),
            order: Vec::new(),
        }
    }
}

impl<T: Copy> DepthSorter<T> {
    pub fn begin(&mut self, camera: &Camera, aspect: f64, rows: u32) {
        self.pixel = PixelWidth::new(camera, rows);
        self.eye = camera.eye;
        self.viewpoint = viewpoint(camera);
        self.clip_from_world = camera.clip_from_eye(aspect) * DMat4::from_translation(-camera.eye);
        self.hulls.clear();
        self.fragments.clear();
        self.clip_planes.clear();
    }

    /// Adds a convex polygon, which others are sorted against.
    pub fn add_face(&mut self, item: T, distance: u32, plane: Plane, outline: impl IntoIterator<Item = DVec3>) {
        let hull = self.hulls.add_polygon(outline);
        self.add(item, distance, hull, Some(self.facing_eye(plane)));
    }

    /// Adds a convex polygon that is sorted against faces alone.
    pub fn add_sprite(&mut self, item: T, distance: u32, outline: [DVec3; 4]) {
        let hull = self.hulls.add_polygon(outline);
        self.add(item, distance, hull, None);
    }

    /// Adds what lies within a box. It is sorted against faces alone.
    pub fn add_volume(&mut self, item: T, distance: u32, corners: [DVec3; 8]) {
        let hull = self.hulls.add_box(corners);
        self.add(item, distance, hull, None);
    }

    /// Adds what hides nothing, wherever it is drawn.
    pub fn add_unsorted(&mut self, item: T, distance: u32) {
        self.add(item, distance, Hull::default(), None);
    }

    fn add(&mut self, item: T, distance: u32, hull: Hull, plane: Option<Plane>) {
        self.fragments.push(Fragment {
            item,
            distance,
            sequence: self.fragments.len(),
            hull,
            plane,
            clip_planes: 0..0,
            bounds: Aabb::EMPTY,
            rect: ScreenRect::default(),
        });
    }

    /// Each item in its turn, with the planes that it is to be clipped by. One that was cut comes more than once.
    pub fn sort(&mut self) -> impl Iterator<Item = (T, &[Plane])> {
        self.dependencies.clear();
        self.sort_by_distance();
        if self.fragments.iter().any(|fragment| fragment.plane.is_some()) {
            (0..self.fragments.len()).for_each(|at| self.measure(at));
            self.compare_pairs();
            if !self.crossings.is_empty() {
                self.cut_crossings();
                self.sort_by_distance();
                self.compare_pairs();
            }
        }
        self.sort_topologically();
        let in_order = self.order.iter().map(|at| &self.fragments[*at]);
        in_order.map(|fragment| (fragment.item, &self.clip_planes[fragment.clip_planes.clone()]))
    }

    fn sort_by_distance(&mut self) {
        self.fragments.sort_unstable_by_key(|each| (Reverse(each.distance), each.sequence, each.clip_planes.start));
    }

    fn measure(&mut self, at: usize) {
        let fragment = &mut self.fragments[at];
        fragment.bounds = self.hulls.bounds(&fragment.hull);
        fragment.rect = self.hulls.screen_rect(&fragment.hull, &self.clip_from_world);
    }

    fn facing_eye(&self, plane: Plane) -> Plane {
        if plane.normal.extend(-plane.offset).dot(self.viewpoint) >= 0.0 { plane } else { plane.flipped() }
    }

    /// Sweeps the screen from left to right, and compares each face with all that its rectangle overlaps.
    fn compare_pairs(&mut self) {
        self.dependencies.clear();
        self.crossings.clear();
        let mut sweep = std::mem::take(&mut self.sweep);
        sweep.clear();
        for (at, fragment) in self.fragments.iter().enumerate().filter(|(_, each)| each.rect.area() > 0.0) {
            sweep.push(SweepEntry { rect: fragment.rect, fragment: at, is_face: fragment.plane.is_some() });
        }
        sweep.sort_unstable_by(|a, b| a.rect.min.x.total_cmp(&b.rect.min.x).then(a.fragment.cmp(&b.fragment)));
        let in_one_column = sweep.iter().enumerate().flat_map(|(at, left)| {
            let rest = sweep[at + 1..].iter().take_while(|right| right.rect.min.x < left.rect.max.x);
            rest.map(move |right| (left, right))
        });
        let overlapping =
            in_one_column.take(MOST_RECT_TESTS).filter(|(a, b)| (a.is_face || b.is_face) && a.rect.overlaps(&b.rect));
        for (a, b) in overlapping.take(MOST_PLANE_TESTS) {
            self.compare(a.fragment.min(b.fragment), a.fragment.max(b.fragment));
        }
        self.sweep = sweep;
    }

    fn compare(&mut self, first: usize, second: usize) {
        let [a, b] = [&self.fragments[first], &self.fragments[second]];
        match self.overlap(a, b) {
            Overlap::None => {}
            Overlap::FirstIsBehind => self.dependencies.push(Dependency { front: second, back: first }),
            Overlap::FirstIsInFront => self.dependencies.push(Dependency { front: first, back: second }),
            Overlap::Crossing => {
                // Of two faces the smaller is cut, so that a lake stays whole however many panes stand in it.
                let size = |fragment: &Fragment<T>| fragment.plane.map(|_| fragment.bounds.size().length_squared());
                let (fragment, face) = if size(a) < size(b) { (first, second) } else { (second, first) };
                self.crossings.push(Crossing { fragment, face });
            }
        }
    }

    fn overlap(&self, a: &Fragment<T>, b: &Fragment<T>) -> Overlap {
        let side =
            |of: &Fragment<T>, face: &Fragment<T>| face.plane.map(|plane| self.hulls.side(&of.hull, &plane, THICKNESS));
        let is_beside = |face: &Fragment<T>, other: &Fragment<T>| {
            face.plane.is_some() && self.hulls.is_beside(&face.hull, &other.hull, self.viewpoint)
        };
        let [a_side, b_side] = [side(a, b), side(b, a)];
        let are_coplanar_faces = a_side == Some(PlaneSide::On) && b_side == Some(PlaneSide::On);
        if are_coplanar_faces || is_beside(a, b) || is_beside(b, a) {
            return Overlap::None;
        }
        // What lies on a face, as a mark does, is drawn over it.
        match (a_side, b_side) {
            (Some(PlaneSide::Behind), _) => Overlap::FirstIsBehind,
            (_, Some(PlaneSide::Behind)) => Overlap::FirstIsInFront,
            (Some(PlaneSide::Front | PlaneSide::On), _) => Overlap::FirstIsInFront,
            (_, Some(PlaneSide::Front | PlaneSide::On)) => Overlap::FirstIsBehind,
            _ => match self.overlap_of_boxes(&a.bounds, &b.bounds) {
                Overlap::Crossing => self.overlap_but_for_a_sliver(a, b),
                apart => apart,
            },
        }
    }

    /// Orders two faces that cross, if one pokes through the other by too little to show.
    fn overlap_but_for_a_sliver(&self, a: &Fragment<T>, b: &Fragment<T>) -> Overlap {
        let Some((a_plane, b_plane)) = a.plane.zip(b.plane) else { return Overlap::Crossing };
        if a_plane.normal.dot(b_plane.normal).abs() > SHALLOW_COSINE {
            return Overlap::Crossing;
        }
        let distance = a.bounds.distance_squared(self.eye).max(b.bounds.distance_squared(self.eye)).sqrt();
        let margin = UNSEEN_OVERLAP * self.pixel.at(distance);
        match (self.hulls.side(&a.hull, &b_plane, margin), self.hulls.side(&b.hull, &a_plane, margin)) {
            (PlaneSide::Behind, _) => Overlap::FirstIsBehind,
            (_, PlaneSide::Behind) | (PlaneSide::Front, _) => Overlap::FirstIsInFront,
            (_, PlaneSide::Front) => Overlap::FirstIsBehind,
            (PlaneSide::On, _) | (_, PlaneSide::On) => Overlap::None,
            (PlaneSide::Across, PlaneSide::Across) => Overlap::Crossing,
        }
    }

    /// Orders two boxes by a plane between them, if there is one.
    fn overlap_of_boxes(&self, a: &Aabb, b: &Aabb) -> Overlap {
        for axis in 0..3 {
            let is_eye_above = |height: f64| self.viewpoint[axis] > height * self.viewpoint.w;
            if a.max[axis] <= b.min[axis] + THICKNESS {
                return if is_eye_above(a.max[axis]) { Overlap::FirstIsBehind } else { Overlap::FirstIsInFront };
            }
            if b.max[axis] <= a.min[axis] + THICKNESS {
                return if is_eye_above(b.max[axis]) { Overlap::FirstIsInFront } else { Overlap::FirstIsBehind };
            }
        }
        Overlap::Crossing
    }

    /// Replaces each fragment that crosses faces by its parts. The faces that are largest on the screen cut first.
    fn cut_crossings(&mut self) {
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.sort_unstable_by(|a, b| {
            let area = |crossing: &Crossing| self.fragments[crossing.face].rect.area();
            a.fragment.cmp(&b.fragment).then(area(b).total_cmp(&area(a))).then(a.face.cmp(&b.face))
        });
        let of_each_fragment = || crossings.chunk_by(|a, b| a.fragment == b.fragment);
        for crossings in of_each_fragment() {
            // The uncut one stays for now, since it may have others to cut.
            let whole = self.fragments[crossings[0].fragment].clone();
            let most = if whole.plane.is_some() { MOST_FRAGMENTS_OF_A_FACE } else { MOST_FRAGMENTS_OF_A_VOLUME };
            let first = self.fragments.len();
            self.fragments.push(whole);
            for crossing in crossings {
                for part in first..self.fragments.len() {
                    if self.fragments.len() - first < most {
                        self.cut(part, crossing.face);
                    }
                }
            }
        }
        for crossings in of_each_fragment().rev() {
            self.fragments.swap_remove(crossings[0].fragment);
        }
        self.crossings = crossings;
    }

    /// If the fragment crosses the face, leaves its front in its place and adds its back.
    fn cut(&mut self, at: usize, face: usize) {
        let [fragment, face] = [&self.fragments[at], &self.fragments[face]];
        let Some(plane) = face.plane else { return };
        if fragment.clip_planes.len() == CLIP_PLANES || !matches!(self.overlap(fragment, face), Overlap::Crossing) {
            return;
        }
        let whole = fragment.clone();
        let back = self.fragments.len();
        self.fragments.push(whole.clone());
        for (place, plane) in [(at, plane), (back, plane.flipped())] {
            let start = self.clip_planes.len();
            self.clip_planes.extend_from_within(whole.clip_planes.clone());
            self.clip_planes.push(plane);
            self.fragments[place].clip_planes = start..self.clip_planes.len();
            self.fragments[place].hull = self.hulls.add_clipped(&whole.hull, &plane);
            self.measure(place);
        }
    }

    /// Takes the fragments by distance, but each only after those that are behind it.
    fn sort_topologically(&mut self) {
        self.dependencies.sort_unstable();
        self.order.clear();
        self.is_visited.clear();
        self.is_visited.resize(self.fragments.len(), false);
        self.measured_overlaps = 0;
        let mut next_face = 0;
        for farthest in 0..self.fragments.len() {
            self.take_after_dependencies(farthest);
            if self.order.last().is_some_and(|last| self.fragments[*last].plane.is_some()) {
                next_face = self.take_ready_faces(next_face);
            }
        }
    }

    fn take_after_dependencies(&mut self, fragment: usize) {
        self.visit(fragment);
        while let Some(top) = self.waiting.last_mut() {
            match self.dependencies.get(top.next).copied() {
                Some(Dependency { front, back }) if front == top.fragment => {
                    top.next += 1;
                    if self.is_visited[back] && back != front {
                        self.break_cycle_through(back);
                    } else {
                        self.visit(back);
                    }
                }
                _ => {
                    self.order.push(top.fragment);
                    self.waiting.pop();
                }
            }
        }
    }

    /// If the fragment is waiting for itself, drops the dependency in that cycle whose two fragments overlap least.
    fn break_cycle_through(&mut self, fragment: usize) {
        if self.measured_overlaps >= MOST_MEASURED_OVERLAPS {
            return;
        }
        let Some(first) = self.waiting.iter().position(|waiting| waiting.fragment == fragment) else { return };
        self.measured_overlaps += self.waiting.len() - first;
        let sizes = self.waiting.iter().enumerate().skip(first).map(|(at, waiting)| {
            let Dependency { front, back } = self.dependencies[waiting.next - 1];
            let [front, back] = [&self.fragments[front], &self.fragments[back]];
            let (face, other) = if front.plane.is_some() { (front, back) } else { (back, front) };
            (at, self.hulls.overlap_size(&face.hull, &other.hull, self.viewpoint))
        });
        let Some((weakest, _)) = sizes.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        // One that leads to its own fragment keeps its place in the list, and holds nothing up.
        let dependency = &mut self.dependencies[self.waiting[weakest].next - 1];
        dependency.back = dependency.front;
        for waiting in self.waiting.drain(weakest + 1..) {
            self.is_visited[waiting.fragment] = false;
        }
    }

    /// Takes the faces from `first` on, up to one that must wait, and returns its place. Faces that follow each other
    /// can share a call, which a sprite between them would prevent.
    fn take_ready_faces(&mut self, first: usize) -> usize {
        for at in first..self.fragments.len() {
            if self.fragments[at].plane.is_some() {
                let mut own = self.dependencies[self.first_dependency(at)..].iter().take_while(|each| each.front == at);
                if !self.is_visited[at] && own.any(|dependency| !self.is_visited[dependency.back]) {
                    return at;
                }
                self.take_after_dependencies(at);
            }
        }
        self.fragments.len()
    }

    fn first_dependency(&self, fragment: usize) -> usize {
        self.dependencies.partition_point(|dependency| dependency.front < fragment)
    }

    fn visit(&mut self, fragment: usize) {
        if !std::mem::replace(&mut self.is_visited[fragment], true) {
            self.waiting.push(Waiting { fragment, next: self.first_dependency(fragment) });
        }
    }
}
