//! Clipping polygons against convex regions.

use std::{borrow::Cow, fmt, sync::Arc};

use glam::DVec3;

use super::{
    Aabb, EPSILON, OverBudget, Plane, Polygon, Sides, SpatialIndex, WorkMeter,
    polygon::{NEARLY_PARALLEL, PolygonSide},
};

/// What lies behind all of its planes. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Region {
    planes: Arc<[Plane]>,
    bounds: Aabb,
    facets: Option<Arc<Facets>>,
}

/// Where each plane bounds a region of many, so that a small polygon is tested against few of them.
struct Facets {
    index: SpatialIndex,
    inner_point: DVec3,
}

impl fmt::Debug for Facets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Facets about {}", self.inner_point)
    }
}

impl Region {
    const FEW_PLANES: usize = 64;

    pub fn new(planes: impl IntoIterator<Item = Plane>, bounds: Aabb) -> Self {
        Self { planes: planes.into_iter().collect(), bounds: bounds.grown(EPSILON), facets: None }
    }

    /// The inside of a closed convex surface.
    pub fn within<'a>(sides: impl ExactSizeIterator<Item = &'a Polygon> + Clone) -> Self {
        let facets = || Facets {
            index: SpatialIndex::new(sides.clone().map(|side| side.bounds().grown(2.0 * EPSILON)).enumerate()),
            inner_point: sides.clone().map(Polygon::centre).sum::<DVec3>() / sides.len() as f64,
        };
        let plain =
            Self::new(sides.clone().map(|side| side.plane), Aabb::enclosing(sides.clone().map(Polygon::bounds)));
        Self { facets: (sides.len() > Self::FEW_PLANES).then(|| Arc::new(facets())), ..plain }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The part of the polygon that is inside.
    pub fn clip(&self, polygon: &Polygon, sides: Sides) -> Option<Polygon> {
        self.divide(polygon, sides, &mut 0, |_| {})
    }

    /// As [`Self::clip`], where that may be done any number of times.
    pub fn clip_with(
        &self,
        polygon: &Polygon,
        sides: Sides,
        meter: &mut WorkMeter,
    ) -> Result<Option<Polygon>, OverBudget> {
        let mut tests = 0;
        let inside = self.divide(polygon, sides, &mut tests, |_| {});
        meter.spend(tests).map(|()| inside)
    }

    /// Whether all of the polygon is inside.
    pub fn encloses(&self, polygon: &Polygon, sides: Sides) -> bool {
        self.planes_near(polygon).iter().all(|plane| polygon.is_behind(plane, sides)) && !self.is_far_outside(polygon)
    }

    /// If any of the polygon is inside, it can leave only through these.
    fn planes_near(&self, polygon: &Polygon) -> Cow<'_, [Plane]> {
        let Some(facets) = &self.facets else { return Cow::Borrowed(&self.planes) };
        let mut near: Vec<usize> = facets.index.touching(polygon.bounds()).collect();
        near.sort_unstable();
        near.into_iter().map(|at| self.planes[at]).collect()
    }

    /// For a polygon behind all its near planes, which is either wholly inside or wholly outside.
    fn is_far_outside(&self, polygon: &Polygon) -> bool {
        self.facets.as_ref().is_some_and(|facets| {
            let centre = polygon.centre();
            let mut on_the_way = facets.index.matching(|bounds| bounds.touches_segment(facets.inner_point, centre));
            on_the_way.any(|at| self.planes[at].distance(centre) > EPSILON)
        })
    }

    fn divide(
        &self,
        polygon: &Polygon,
        sides: Sides,
        tests: &mut usize,
        mut outside: impl FnMut(Polygon),
    ) -> Option<Polygon> {
        // A long wall can stray from a plane that is flush with it where they meet. So nearly parallel planes come
        // last, and judge only the part that the others leave.
        let is_parallel = |plane: &&Plane| plane.normal.dot(polygon.plane.normal).abs() > NEARLY_PARALLEL;
        let excludes = |plane: &Plane, polygon: &Polygon| match polygon.classify(plane) {
            PolygonSide::On => !sides.count_as_inside(polygon, plane),
            side => side == PolygonSide::Front,
        };
        let may_be_flush = |plane: &Plane| {
            is_parallel(&plane)
                && sides.count_as_inside(polygon, plane)
                && polygon.points.iter().any(|point| plane.distance(*point) <= EPSILON)
        };
        let planes = self.planes_near(polygon);
        // Finding a plane among the facets costs more than testing it.
        *tests += planes.len() * (polygon.points.len() + if self.facets.is_some() { WorkMeter::LOOKUP } else { 0 });
        if planes.iter().any(|plane| excludes(plane, polygon) && !may_be_flush(plane)) {
            return None;
        }
        let mut inside = polygon.clone();
        for plane in planes.iter().filter(|plane| !is_parallel(plane)).chain(planes.iter().filter(is_parallel)) {
            *tests += inside.points.len();
            if inside.classify(plane) == PolygonSide::Across {
                *tests += WorkMeter::POLYGON;
                let (front, behind) = inside.split(plane);
                front.into_iter().for_each(&mut outside);
                inside = behind?;
            } else if excludes(plane, &inside) {
                return None;
            }
        }
        (!self.is_far_outside(&inside)).then_some(inside)
    }
}

/// Past this many regions, a polygon is halved before any is cut out, which keeps the work at n log n.
const FEW_REGIONS: usize = 8;

/// The convex parts of a polygon that are outside all of the regions.
pub fn subtract(
    polygon: Polygon,
    regions: &[(&Region, Sides)],
    meter: &mut WorkMeter,
) -> Result<Vec<Polygon>, OverBudget> {
    let near = |polygon: &Polygon, regions: &[_]| -> Vec<(&Region, Sides)> {
        let bounds = polygon.bounds();
        regions.iter().copied().filter(|(region, _): &(&Region, Sides)| region.bounds.touches(&bounds)).collect()
    };
    let mut kept = Vec::new();
    let mut work = vec![(near(&polygon, regions), polygon)];
    'work: while let Some((regions, polygon)) = work.pop() {
        meter.spend(WorkMeter::POLYGON + WorkMeter::BOUNDS * regions.len())?;
        if regions.len() > FEW_REGIONS
            && let (Some(front), Some(behind)) = polygon.split(&halving_plane(&polygon, &regions))
        {
            let halves = [front, behind].map(|half| (near(&half, &regions), half));
            // Halving pays only if each half is rid of an eighth of the regions.
            if halves.iter().all(|(fewer, _)| fewer.len() * 8 <= regions.len() * 7) {
                work.extend(halves);
                continue;
            }
        }
        for (done, (region, sides)) in regions.iter().enumerate() {
            let mut parts = Vec::new();
            let mut tests = 0;
            let is_cut = region.divide(&polygon, *sides, &mut tests, |part| parts.push(part)).is_some();
            meter.spend(tests + parts.len() * (regions.len() - done))?;
            if is_cut {
                work.extend(parts.into_iter().map(|part| (near(&part, &regions[done + 1..]), part)));
                continue 'work;
            }
        }
        meter.spend(if kept.is_empty() { 0 } else { WorkMeter::FACE })?;
        kept.push(polygon);
    }
    Ok(kept)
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
