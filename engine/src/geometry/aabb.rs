use std::ops::Range;

use glam::{BVec3, DMat3, DVec3, Vec3Swizzles};

use super::placement::Placement;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
    pub const EVERYWHERE: Self = Self { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self { min: point, max: point }))
    }

    pub fn around(centre: DVec3, half_size: DVec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    pub fn enclosing(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, |all, one| all.union(&one))
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Holds the box once that is turned and moved.
    pub fn placed(&self, placement: &Placement) -> Self {
        if placement.rotation == DMat3::IDENTITY {
            return Self { min: self.min + placement.origin, max: self.max + placement.origin };
        }
        Self::around(placement.to_world(self.centre()), placement.rotation.abs() * self.size() / 2.0)
    }

    /// With the margin that frustum culling allows for: a unit and 2% of the largest extent.
    pub fn with_cull_margin(&self) -> Self {
        self.grown(1.0 + 0.02 * self.size().max_element())
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    #[inline]
    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn volume(&self) -> f64 {
        self.size().element_product()
    }

    /// Boxes that only touch count.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    #[inline]
    pub fn encloses(&self, other: &Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    #[inline]
    pub fn distance_squared(&self, point: DVec3) -> f64 {
        point.distance_squared(point.max(self.min).min(self.max))
    }

    /// Bits 0, 1 and 2 of a corner's index pick the greater X, Y and Z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    #[inline]
    pub fn touches_segment(&self, from: DVec3, to: DVec3) -> bool {
        // A separating axis is one of the box's, or square to one of those and to the segment.
        let run = to - from;
        let half = self.size() / 2.0;
        let reach = || half.yzx() * run.zxy().abs() + half.zxy() * run.yzx().abs();
        self.touches(&Self { min: from.min(to), max: from.max(to) })
            && run.cross(self.centre() - from).abs().cmple(reach()).all()
    }

    /// How far along a ray it is first inside the box, in lengths of `direction`.
    pub fn ray_entry(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        self.ray_span(origin, direction).map(|span| span.start)
    }

    /// From where a ray enters the box to where it leaves, in lengths of `direction`.
    pub fn ray_span(&self, origin: DVec3, direction: DVec3) -> Option<Range<f64>> {
        let mut entry = 0.0_f64;
        let mut exit = f64::INFINITY;
        for axis in 0..3 {
            let (low, high) = (self.min[axis] - origin[axis], self.max[axis] - origin[axis]);
            if direction[axis] != 0.0 {
                let (a, b) = (low / direction[axis], high / direction[axis]);
                entry = entry.max(a.min(b));
                exit = exit.min(a.max(b));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (entry <= exit).then_some(entry..exit)
    }
}
