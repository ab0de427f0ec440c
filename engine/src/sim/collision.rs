//! Sweeps a box against the very faces that CSG leaves, so what is walked is what is seen.

use std::{cell::RefCell, ops::Range};

use glam::{DQuat, DVec3};
use parry3d_f64::{
    math::Pose,
    query::{
        details::closest_points_support_map_support_map_with_params as closest_points,
        gjk::{GJKResult, VoronoiSimplex},
    },
    shape::{Cuboid, SupportMap},
};

use crate::{
    camera::Frustum,
    geometry::{Aabb, Polygon},
    world::{Brush, World},
};

/// A body rests this far from what it touches, and is as much smaller than its nominal size. Distances are then
/// never zero, so they always come with a direction.
pub const SKIN: f64 = 0.002;
/// Only what would come nearer than this is a hit. A body that glides along a floor at `SKIN` therefore does not
/// feel the edge of the next one.
const TOO_NEAR: f64 = SKIN / 2.0;
/// A body nearer than this overlaps. It is under `TOO_NEAR`, so one that a sweep has stopped is still free.
const OVERLAP_GAP: f64 = TOO_NEAR * 0.9;
/// A factor on `TOO_NEAR`, so that rounding hides no face from a sweep.
const BROAD_PHASE_SLACK: f64 = 1.01;
/// A direction this near to a face's normal is that normal.
const FACE_COSINE: f64 = 1.0 - 1e-10;
/// A motion that closes a gap by less than this runs along the face.
const LEAST_CLOSING: f64 = 1e-11;
/// A sweep ends this near to contact, or after so many advances.
const CONVERGED: f64 = 1e-7;
const MOST_ADVANCES: usize = 32;

/// Of a player who stands, above its feet.
pub const EYE_HEIGHT: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Body {
    pub centre: DVec3,
    pub rotation: DQuat,
    pub half_size: DVec3,
}

impl Body {
    pub const PLAYER_SIZE: DVec3 = DVec3::new(1.5, 1.5, 2.8);
    pub const CROUCHED_HEIGHT: f64 = 1.6;

    pub fn upright(feet: DVec3, size: DVec3) -> Self {
        Self { centre: feet + DVec3::Z * size.z / 2.0, rotation: DQuat::IDENTITY, half_size: size / 2.0 }
    }

    pub fn moved(&self, motion: DVec3) -> Self {
        Self { centre: self.centre + motion, ..*self }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, glam::DMat3::from_quat(self.rotation).abs() * self.half_size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweepHit {
    /// How much of the motion can be made.
    pub fraction: f64,
    pub normal: DVec3,
    pub is_terrain: bool,
}

struct Obstacle<'a> {
    points: &'a [DVec3],
    normal: DVec3,
    is_terrain: bool,
}

struct GatheredFace {
    bounds: Aabb,
    /// Its corners, among those of all the faces.
    points: Range<usize>,
    normal: DVec3,
    is_terrain: bool,
}

#[derive(Default)]
struct GatheredFaces {
    faces: Vec<GatheredFace>,
    points: Vec<DVec3>,
}

thread_local! {
    /// Emptied lists that keep their capacity, so that a step allocates nothing.
    static SPARE: RefCell<Vec<GatheredFaces>> = const { RefCell::new(Vec::new()) };
}

impl SupportMap for Obstacle<'_> {
    fn local_support_point(&self, direction: DVec3) -> DVec3 {
        let farthest = self.points.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        farthest.copied().unwrap_or_default()
    }
}

impl Obstacle<'_> {
    /// The distance to the body, and the direction to it. `None` if they overlap.
    fn gap(&self, body: &Body) -> Option<(f64, DVec3)> {
        let shape = Cuboid::new(body.half_size - SKIN);
        let pose = Pose::from_parts(body.centre, body.rotation);
        let side = self.normal * self.normal.dot(body.centre - self.points[0]).signum();
        match closest_points(&pose, self, &shape, f64::MAX, &mut VoronoiSimplex::new(), Some(side)) {
            GJKResult::ClosestPoints(.., normal) => {
                // Measured along the direction itself, the gap is a true bound however GJK has rounded.
                let normal = if normal.dot(side) > FACE_COSINE { side } else { normal };
                Some((normal.dot(shape.support_point(&pose, -normal) - self.local_support_point(normal)), normal))
            }
            _ => None,
        }
    }

    /// Far cheaper than a gap, and true of most of the ground that a body passes over.
    fn keeps_off_plane(&self, body: &Body, motion: DVec3) -> bool {
        let radius = (body.rotation.inverse() * self.normal).abs().dot(body.half_size - SKIN);
        let from = self.normal.dot(body.centre - self.points[0]);
        from.abs().min((from + self.normal.dot(motion)) * from.signum()) - radius >= TOO_NEAR
    }

    /// Conservative advancement: each gap gives a plane that the body may move up to. Returns when it touches.
    fn sweep(&self, body: &Body, motion: DVec3) -> Option<(f64, SweepHit)> {
        if self.keeps_off_plane(body, motion) {
            return None;
        }
        let mut time = 0.0;
        let mut touch = None;
        for _ in 0..MOST_ADVANCES {
            let Some((gap, normal)) = self.gap(&body.moved(motion * time)) else { break };
            let closing = -motion.dot(normal);
            if closing <= LEAST_CLOSING || gap - closing * (1.0 - time) >= TOO_NEAR {
                return None;
            }
            let fraction = (time + (gap - SKIN) / closing).max(0.0);
            time += (gap - TOO_NEAR).max(0.0) / closing;
            touch = Some((time, SweepHit { fraction, normal, is_terrain: self.is_terrain }));
            if gap - TOO_NEAR < CONVERGED {
                break;
            }
        }
        touch
    }
}

/// The solid faces within a box, gathered once for all the sweeps of a step.
pub struct Colliders<'a> {
    world: &'a World,
    gathered: GatheredFaces,
}

impl Drop for Colliders<'_> {
    fn drop(&mut self) {
        self.gathered.faces.clear();
        self.gathered.points.clear();
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.gathered)));
    }
}

impl<'a> Colliders<'a> {
    pub(super) fn empty(world: &'a World) -> Self {
        Self { world, gathered: SPARE.with_borrow_mut(Vec::pop).unwrap_or_default() }
    }

    /// Moving brushes are left out, and so are quantum ones, as they are for someone who looks at them.
    pub fn new(world: &'a World, bounds: Aabb) -> Self {
        let bounds = bounds.grown(SKIN);
        let mut colliders = Self::empty(world);
        for brush in world.brushes_touching(bounds).filter(|brush| brush.is_solid() && brush.is_fixed()) {
            colliders.add(brush, bounds);
        }
        let triangles = world.entity_lists().terrains.iter().flat_map(|(_, terrain)| terrain.triangles_near(bounds));
        triangles.filter_map(Polygon::new).for_each(|polygon| colliders.add_face(&polygon, true));
        let of_props = world.entity_lists().prop_triangles_near(bounds);
        of_props.filter_map(Polygon::new).for_each(|polygon| colliders.add_face(&polygon, false));
        colliders
    }

    /// With the quantum brushes that the viewer neither looks at nor stands in.
    pub fn for_viewer(world: &'a World, bounds: Aabb, body: &Body, observed: &Frustum) -> Self {
        let mut colliders = Self::new(world, bounds);
        for brush in world.brushes_touching(bounds).filter(|brush| brush.is_solid() && brush.is_quantum()) {
            let mut alone = Self::empty(world);
            alone.add(brush, bounds);
            if !observed.may_see(&brush.bounds()) && !brush.contains(body.centre, 0.0) && !alone.touches(body) {
                colliders.add(brush, bounds);
            }
        }
        colliders
    }

    /// With the faces of things that move.
    pub fn with(mut self, faces: &[Polygon]) -> Self {
        faces.iter().for_each(|face| self.add_face(face, false));
        self
    }

    /// With the boxes of other bodies. One that `body` is already in is left out, so that it can get clear.
    pub fn with_bodies(mut self, boxes: &[Aabb], body: &Body) -> Self {
        let own = body.bounds().grown(-SKIN);
        for other in boxes.iter().filter(|other| !other.touches(&own)) {
            for (axis, normal) in DVec3::AXES.into_iter().enumerate() {
                let [across, along] = [1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * other.size());
                for corner in [other.min, other.min + normal * other.size()] {
                    self.add_points(&[corner, corner + across, corner + across + along, corner + along], normal, false);
                }
            }
        }
        self
    }

    fn add(&mut self, brush: &Brush, bounds: Aabb) {
        brush.carved().touching(bounds).for_each(|(_, face)| self.add_face(&face.polygon, false));
    }

    fn add_face(&mut self, polygon: &Polygon, is_terrain: bool) {
        self.add_points(&polygon.points, polygon.plane.normal, is_terrain);
    }

    fn add_points(&mut self, corners: &[DVec3], normal: DVec3, is_terrain: bool) {
        let GatheredFaces { faces, points } = &mut self.gathered;
        faces.push(GatheredFace {
            bounds: Aabb::of(corners.iter().copied()),
            points: points.len()..points.len() + corners.len(),
            normal,
            is_terrain,
        });
        points.extend_from_slice(corners);
    }

    fn obstacles_in(&self, within: Aabb) -> impl Iterator<Item = Obstacle<'_>> {
        let near = self.gathered.faces.iter().filter(move |face| face.bounds.touches(&within));
        near.map(|face| Obstacle {
            points: &self.gathered.points[face.points.clone()],
            normal: face.normal,
            is_terrain: face.is_terrain,
        })
    }

    /// The first thing in the way. The motion must stay within the gathered box.
    pub fn sweep(&self, body: &Body, motion: DVec3) -> Option<SweepHit> {
        let path = body.bounds().union(&body.moved(motion).bounds()).grown(TOO_NEAR * BROAD_PHASE_SLACK - SKIN);
        let hits = self.obstacles_in(path);
        // Ties go by the normal, so that the order of gathering cannot change a path.
        let order = |(time, hit): &(f64, SweepHit)| [*time, hit.fraction, hit.normal.x, hit.normal.y, hit.normal.z];
        let earliest = |a: &_, b: &_| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal);
        hits.filter_map(|obstacle| obstacle.sweep(body, motion)).min_by(earliest).map(|(_, hit)| hit)
    }

    pub fn is_free(&self, body: &Body) -> bool {
        let holds_centre =
            |brush: &Brush| brush.is_solid() && brush.is_fixed() && self.world.is_inside(brush, body.centre);
        !self.touches(body) && !self.world.brushes_touching(Aabb::of([body.centre])).any(holds_centre)
    }

    /// The direction away from the nearest face.
    pub(super) fn way_from_nearest(&self, body: &Body) -> DVec3 {
        let gaps = self.obstacles_in(Aabb::EVERYWHERE).filter_map(|obstacle| obstacle.gap(body));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec3::ZERO, |(_, direction)| direction)
    }

    pub(super) fn touches(&self, body: &Body) -> bool {
        self.obstacles_in(body.bounds()).any(|obstacle| obstacle.gap(body).is_none_or(|(gap, _)| gap < OVERLAP_GAP))
    }
}
