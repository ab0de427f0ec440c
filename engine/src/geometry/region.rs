//! Clipping polygons against convex regions.

use glam::DVec3;

use super::{Aabb, EPSILON, Plane, Polygon, polygon::Lie};

/// A polygon on a region's boundary has one side in it and one out. This says which must be in for it to count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    Back,
    Front,
    Both,
    Either,
}

/// What lies behind all of its planes.
#[derive(Clone, Debug)]
pub struct Region {
    planes: Vec<Plane>,
    bounds: Aabb,
}

impl Region {
    pub fn new(planes: impl IntoIterator<Item = Plane>, bounds: Aabb) -> Self {
        Self { planes: planes.into_iter().collect(), bounds: bounds.grown(EPSILON) }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The part of the polygon that is inside.
    pub fn clip(&self, polygon: &Polygon, sides: Sides) -> Option<Polygon> {
        self.divide(polygon, sides, |_| {})
    }

    fn divide(&self, polygon: &Polygon, sides: Sides, mut outside: impl FnMut(Polygon)) -> Option<Polygon> {
        let excludes = |plane: &Plane, polygon: &Polygon| match polygon.lie(plane) {
            Lie::On => !sides.count_as_inside(polygon, plane),
            lie => lie == Lie::Front,
        };
        if self.planes.iter().any(|plane| excludes(plane, polygon)) {
            return None;
        }
        let mut inside = polygon.clone();
        for plane in &self.planes {
            if inside.lie(plane) == Lie::Across {
                let (front, behind) = inside.split(plane);
                front.into_iter().for_each(&mut outside);
                inside = behind?;
            } else if excludes(plane, &inside) {
                return None;
            }
        }
        Some(inside)
    }
}

impl Sides {
    /// For a polygon that lies on `plane`.
    pub fn count_as_inside(self, polygon: &Polygon, plane: &Plane) -> bool {
        let back_is_inside = polygon.plane.normal.dot(plane.normal) > 0.0;
        match self {
            Self::Back => back_is_inside,
            Self::Front => !back_is_inside,
            Self::Both => false,
            Self::Either => true,
        }
    }
}

/// Past this many regions, a polygon is halved before any is cut out, which keeps the work at n log n.
const FEW_REGIONS: usize = 8;

/// The convex parts of a polygon that are outside all of the regions.
pub fn subtract(polygon: Polygon, regions: &[(&Region, Sides)]) -> Vec<Polygon> {
    let near = |polygon: &Polygon, regions: &[_]| -> Vec<(&Region, Sides)> {
        let bounds = polygon.bounds();
        regions.iter().copied().filter(|(region, _): &(&Region, Sides)| region.bounds.touches(&bounds)).collect()
    };
    let mut kept = Vec::new();
    let mut work = vec![(near(&polygon, regions), polygon)];
    'work: while let Some((regions, polygon)) = work.pop() {
        if regions.len() > FEW_REGIONS
            && let (Some(front), Some(behind)) = polygon.split(&halving_plane(&polygon, &regions))
        {
            let halves = [front, behind].map(|half| (near(&half, &regions), half));
            if halves.iter().all(|(fewer, _)| fewer.len() * 8 <= regions.len() * 7) {
                work.extend(halves);
                continue;
            }
        }
        for (done, (region, sides)) in regions.iter().enumerate() {
            let mut parts = Vec::new();
            if region.divide(&polygon, *sides, |part| parts.push(part)).is_some() {
                work.extend(parts.into_iter().map(|part| (near(&part, &regions[done + 1..]), part)));
                continue 'work;
            }
        }
        kept.push(polygon);
    }
    kept
}

/// An upright plane along the side of the middle region, across the axis on which the regions spread most.
fn halving_plane(polygon: &Polygon, regions: &[(&Region, Sides)]) -> Plane {
    let bounds = polygon.bounds();
    let starts = || regions.iter().map(|(region, _)| (region.bounds.min + EPSILON).clamp(bounds.min, bounds.max));
    let axis = Aabb::of(starts()).size().max_position();
    let mut offsets: Vec<f64> = starts().map(|start| start[axis]).collect();
    let (_, middle, _) = offsets.select_nth_unstable_by(regions.len() / 2, f64::total_cmp);
    Plane { normal: DVec3::AXES[axis], offset: *middle }
}
