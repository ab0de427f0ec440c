//! Cuts lit faces into pieces that each suit one lightmap: none is huge, and none runs on under a thin wall, where
//! texels would carry light from one side to the other.

use glam::DVec3;

use super::{Brush, Face, Shape};
use crate::geometry::{Aabb, EPSILON, OverBudget, Plane, Polygon, TraceRay, WorkMeter};

pub(super) const THICKEST_WALL: f64 = 2.0;
const SHORTEST_WALL: f64 = 2.0;
/// A wall's least length over its thickness. What is stockier is a post or a crate.
const WALL_SLENDERNESS: f64 = 1.5;
/// The same for one that is lower than it is thick, and so may be a doorstep.
const KERB_SLENDERNESS: f64 = 2.0;
/// The sine of the least angle between a wall and the face that it stands on.
const FLATTEST_WALL: f64 = 0.1;
/// No wall cuts off a piece narrower than this.
const NARROWEST_PIECE: f64 = 0.01;

const LONGEST_FACE: f64 = 96.0;
const GRID_PITCH: f64 = 64.0;
const MOST_CELLS_ALONG: f64 = 128.0;
/// A grid line this near the end of a face is not worth a cut.
const GRID_MARGIN: f64 = 1.0;

/// The line on a face that runs under the middle of a thin wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WallLine {
    ends: [DVec3; 2],
    /// Through the line, square to the face.
    plane: Plane,
}

/// False for a brush that has no thin wall in it, as far as that shows without its polygons.
pub(super) fn may_be_wall(brush: &Brush) -> bool {
    let is_thick_box = matches!(brush.shape(), Shape::Box { size, .. } if size.min_element() > THICKEST_WALL + EPSILON);
    let is_skybox = matches!(brush.shape(), Shape::Skybox { .. });
    let is_long = brush.bounds().size().length() >= SHORTEST_WALL - EPSILON;
    brush.is_drawn() && !brush.is_quantum() && is_long && !is_skybox && (!is_thick_box || brush.is_cut())
}

/// The lines that a brush's thin opaque walls draw across a polygon.
pub(super) fn wall_lines<'a>(
    polygon: &'a Polygon,
    brush: &'a Brush,
    is_opaque: impl Fn(&Face) -> bool + 'a,
) -> impl Iterator<Item = WallLine> + 'a {
    brush
        .carved()
        .touching(polygon.bounds().grown(EPSILON))
        .filter_map(move |(_, side)| WallLine::new(polygon, brush, &side.polygon).filter(|_| is_opaque(side)))
}

impl WallLine {
    /// `side` is one of the brush's carved faces.
    fn new(polygon: &Polygon, brush: &Brush, side: &Polygon) -> Option<Self> {
        /// How far above the polygon the wall's thickness is measured.
        const LIFT: f64 = 0.01;
        let along = side.plane.normal.cross(polygon.plane.normal);
        if along.length() < FLATTEST_WALL {
            return None;
        }
        let along = along.normalize();
        let outward = polygon.plane.normal.cross(along);

        let above = side.split(&polygon.plane).0?;
        let section = above.points.iter().copied().filter(|point| polygon.plane.distance(*point) <= EPSILON);
        let by_place = |a: &DVec3, b: &DVec3| along.dot(*a).total_cmp(&along.dot(*b));
        let ends = [section.clone().min_by(by_place)?, section.max_by(by_place)?];
        if ends[0].distance(ends[1]) < SHORTEST_WALL - EPSILON {
            return None;
        }

        let probe = ends[0].midpoint(ends[1]).move_towards(above.centre(), LIFT);
        let thickness = if brush.shape().has_volume() { thickness_at(brush, probe, -outward)? } else { 0.0 };
        let ends = ends.map(|end| end - outward * thickness / 2.0);
        let line = Self { ends, plane: Plane::through(ends[0], outward) };
        let is_low = above.points.iter().all(|point| polygon.plane.distance(*point) < thickness);
        let slenderness = if is_low { KERB_SLENDERNESS } else { WALL_SLENDERNESS };
        (line.length_on(polygon) >= SHORTEST_WALL.max(slenderness * thickness) - EPSILON).then_some(line)
    }

    /// How much of it lies on the polygon, or zero if it would cut nothing off.
    fn length_on(&self, polygon: &Polygon) -> f64 {
        let reaches =
            |sign: f64| polygon.points.iter().any(|point| sign * self.plane.distance(*point) > NARROWEST_PIECE);
        if !reaches(1.0) || !reaches(-1.0) {
            return 0.0;
        }
        let mut inside = 0.0_f64..1.0_f64;
        for edge in polygon.edge_planes() {
            let [from, to] = self.ends.map(|end| edge.distance(end));
            if from > 0.0 && to > 0.0 {
                return 0.0;
            } else if from > 0.0 {
                inside.start = inside.start.max(from / (from - to));
            } else if to > 0.0 {
                inside.end = inside.end.min(from / (from - to));
            }
        }
        (inside.end - inside.start).max(0.0) * self.ends[0].distance(self.ends[1])
    }

    fn centre(&self) -> DVec3 {
        self.ends[0].midpoint(self.ends[1])
    }
}

/// How far it is through a brush from a point on its surface, unless that is too far for a thin wall.
fn thickness_at(brush: &Brush, origin: DVec3, inward: DVec3) -> Option<f64> {
    let ray = TraceRay { origin, direction: inward, reach: THICKEST_WALL + EPSILON };
    let near = brush.carved().touching(Aabb::of([origin, ray.at(ray.reach)]).grown(EPSILON));
    let exits = near.map(|(_, face)| &face.polygon).filter(|polygon| polygon.plane.normal.dot(inward) > 0.0);
    exits.filter_map(|polygon| Some(ray.hit(polygon, true)?.distance)).reduce(f64::min)
}

/// The cuts that are still to be made in a polygon.
pub(super) struct Cuts {
    /// Of the grid, for a part of a huge face.
    pitch: Option<f64>,
    walls: Vec<WallLine>,
}

impl Cuts {
    pub fn may_need_grid(bounds: Aabb) -> bool {
        bounds.size().max_element() > LONGEST_FACE
    }

    pub fn new(polygon: &Polygon, mut walls: Vec<WallLine>) -> Self {
        let length = polygon.bounds().size().max_element();
        let mut pitch = GRID_PITCH;
        // A face that starts within a cell reaches into one more.
        while length / pitch > MOST_CELLS_ALONG - 1.0 {
            pitch *= 2.0;
        }
        // The order in which walls are found depends on the edits that built the index, and must not show.
        let key = |wall: &WallLine| [wall.ends[0], wall.ends[1], wall.plane.normal].map(|vector| vector.to_array());
        walls.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        Self { pitch: (length > LONGEST_FACE).then_some(pitch), walls }
    }

    /// The grid's middle line, or else the middle wall, so that the work on both sides is about even.
    pub fn first(&self, polygon: &Polygon) -> Option<Plane> {
        self.pitch.and_then(|pitch| middle_grid_line(polygon, pitch)).or_else(|| {
            let axis = Aabb::of(self.walls.iter().map(WallLine::centre)).size().max_position();
            let mut walls = Vec::from_iter(&self.walls);
            walls.sort_by(|a, b| a.centre()[axis].total_cmp(&b.centre()[axis]));
            walls.get(walls.len() / 2).map(|wall| wall.plane)
        })
    }

    pub fn apply(self, polygon: &Polygon, meter: &mut WorkMeter) -> Result<Vec<Polygon>, OverBudget> {
        let mut pieces = Vec::new();
        let mut work = vec![(polygon.clone(), self)];
        while let Some((polygon, cuts)) = work.pop() {
            let Some((Some(front), Some(behind))) = cuts.first(&polygon).map(|plane| polygon.split(&plane)) else {
                pieces.push(polygon);
                continue;
            };
            meter.spend(WorkMeter::FACE + WorkMeter::POLYGON * cuts.walls.len())?;
            for half in [front, behind] {
                let walls = cuts.walls.iter().copied().filter(|wall| wall.length_on(&half) > NARROWEST_PIECE).collect();
                work.push((half, Self { pitch: cuts.pitch, walls }));
            }
        }
        Ok(pieces)
    }
}

/// The grid lies on the two axes along which the polygon spreads most. A narrow strip is only cut across.
fn middle_grid_line(polygon: &Polygon, pitch: f64) -> Option<Plane> {
    let bounds = polygon.bounds();
    let facing = polygon.plane.normal.abs().max_position();
    let is_wide = |axis: usize| bounds.size()[axis] > pitch / 4.0;
    (0..3).filter(|axis| *axis != facing && is_wide(*axis)).find_map(|axis| {
        let first = ((bounds.min[axis] + GRID_MARGIN) / pitch).ceil();
        let last = ((bounds.max[axis] - GRID_MARGIN) / pitch).floor();
        (first <= last).then(|| Plane { normal: DVec3::AXES[axis], offset: ((first + last) / 2.0).floor() * pitch })
    })
}
