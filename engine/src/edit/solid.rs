//! Reshaping brushes: pulling faces, clipping, hollowing and moving vertices.

use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use glam::{DMat3, DVec3};

use super::{POSITION, face_keys::FaceKeyTable, motion::keeping_pivot, put, put_triple, tidy};
use crate::{
    document::{ArgId, Kind, LineWriter},
    geometry::{Aabb, EPSILON, Placement, Plane, Polygon, Region, Sides},
    limits,
    world::Shape,
};

/// A brush that is thinner than this has no volume.
const THINNEST: f64 = 0.001;
/// A clip that passes this near a corner leaves no sliver.
const CLIP_TOLERANCE: f64 = 0.002;
/// Cosines between normals: of faces in one plane, and of a cap and its axis.
const PARALLEL: f64 = 0.9999;
const ALONG_THE_AXIS: f64 = 0.999;
/// Weights that order a hollowed brush's walls: floor and ceiling, then front and back, then the sides.
const WALL_ORDER: DVec3 = DVec3::new(0.0, 1.0, 4.0);

/// The geometry of a brush's line, before any cut.
pub struct BrushGeometry {
    pub shape: Shape,
    pub placement: Placement,
    /// In the world.
    pub polygons: Vec<Polygon>,
}

impl BrushGeometry {
    pub fn of(line: &LineWriter) -> Option<Self> {
        let statement = Some(line.statement()).filter(|statement| statement.kind().is_brush())?;
        let (shape, placement) = Shape::placed(&statement);
        let polygons = shape.polygons().into_iter().map(|polygon| polygon.placed(&placement)).collect();
        Some(Self { shape, placement, polygons })
    }

    fn with_volume(line: &LineWriter) -> Option<Self> {
        Self::of(line).filter(|solid| solid.shape.has_volume())
    }

    pub fn corners(&self) -> Vec<DVec3> {
        corners(&self.polygons)
    }

    fn planes(&self) -> Vec<Plane> {
        self.polygons.iter().map(|polygon| polygon.plane).collect()
    }
}

/// Each corner once.
pub fn corners<'a>(polygons: impl IntoIterator<Item = &'a Polygon>) -> Vec<DVec3> {
    let mut seen = rustc_hash::FxHashSet::default();
    let points = polygons.into_iter().flat_map(|polygon| &polygon.points);
    points.filter(|point| seen.insert((**point / EPSILON).round().as_i64vec3())).copied().collect()
}

/// The corners of what lies behind all of the planes.
fn corners_behind(planes: &[Plane]) -> Vec<DVec3> {
    let reach = 4.0 * limits::COORDINATE;
    let region = Region::new(planes.iter().copied(), Aabb::around(DVec3::ZERO, DVec3::splat(reach)));
    let sheet = |plane: &Plane| {
        let (a, b) = plane.normal.any_orthonormal_pair();
        let points = [a, b, -a, -b].map(|spoke| plane.normal * plane.offset + spoke * reach);
        Polygon { plane: *plane, points: points.into_iter().collect() }
    };
    corners(&planes.iter().filter_map(|plane| region.clip(&sheet(plane), Sides::Back)).collect::<Vec<_>>())
}

/// Rewrites a brush as the `hull` of points in the world. Its operation, surfaces and comment stay.
/// `normal_map` says where the normals of its faces have gone.
pub fn make_hull(line: &mut LineWriter, points: &[DVec3], normal_map: DMat3) -> Result<()> {
    ensure!(points.len() <= limits::HULL_POINTS, "the limit for a hull is {} points", limits::HULL_POINTS);
    let polygons = Shape::Hull { points: points.iter().map(|point| point.map(tidy)).collect() }.polygons();
    ensure!(!polygons.is_empty(), "that would leave the brush without volume");

    let old = line.text();
    let statement = line.statement();
    let face_keys = FaceKeyTable::if_any(line);
    let mut text = format!("{}hull", &old[..statement.keyword_span.start]);
    corners(&polygons).iter().flat_map(DVec3::to_array).try_for_each(|number| write!(text, " {}", tidy(number)))?;
    if statement.field_of(None, ArgId::Slot).is_some() && statement.number(ArgId::Slot) >= 1.0 {
        write!(text, " texSlot={}", statement.number(ArgId::Slot))?;
    }
    let is_turn = |id: ArgId| [ArgId::Rot, ArgId::Pitch, ArgId::Roll].contains(&id);
    let keyed = statement.fields.iter().filter(|field| !field.by_position && field.face.is_none());
    for field in keyed.filter(|field| !is_turn(field.arg.id)) {
        write!(text, " {}", &old[field.span.clone()])?;
    }
    *line = LineWriter::edit(&(text + &old[statement.span.end..]))?;
    face_keys.map_or(Ok(()), |keys| keys.hand_to(line, normal_map))
}

/// Gives a brush these corners. A box stays a box if they allow it, so that the original can still read it.
fn reshape(line: &mut LineWriter, solid: &BrushGeometry, points: &[DVec3]) -> Result<()> {
    let local: Vec<DVec3> = points.iter().map(|point| solid.placement.to_local(*point)).collect();
    let bounds = Aabb::of(local.iter().copied());
    let has = |corner: &DVec3| local.iter().any(|point| point.abs_diff_eq(*corner, EPSILON));
    let stays_a_box = line.statement().kind() == Kind::Box
        && bounds.size().min_element() > THINNEST
        && bounds.corners().iter().all(has);
    keeping_pivot(line, |line| {
        if !stays_a_box {
            return make_hull(line, points, DMat3::IDENTITY);
        }
        put_triple(line, POSITION, solid.placement.to_world(bounds.centre()))?;
        put_triple(line, [ArgId::W, ArgId::D, ArgId::H], bounds.size())
    })
}

/// A copy of a brush with these corners, which stays a box if they allow it.
pub fn with_corners(line: &LineWriter, points: &[DVec3]) -> Result<LineWriter> {
    let Some(solid) = BrushGeometry::with_volume(line) else { bail!("a plane has no volume to build on") };
    let mut copy = line.clone();
    reshape(&mut copy, &solid, points)?;
    Ok(copy)
}

/// Moves the brush's face in `plane`, if it has one, outward by `distance`.
pub fn pull(line: &mut LineWriter, plane: Plane, distance: f64) -> Result<()> {
    let Some(solid) = BrushGeometry::of(line).filter(|_| distance != 0.0) else { return Ok(()) };
    let mut planes = solid.planes();
    let is_pulled =
        |own: &Plane| own.normal.dot(plane.normal) > PARALLEL && (own.offset - plane.offset).abs() < THINNEST;
    let Some(pulled) = planes.iter().position(is_pulled) else { return Ok(()) };
    let facet = solid.placement.direction_to_local(plane.normal);
    let grow = |line: &mut LineWriter, name: ArgId| {
        let size = line.statement().number(name) + distance;
        ensure!(size > 0.0, "that would leave the brush without volume");
        put(line, name, size)
    };
    let shifted = solid.placement.origin + plane.normal * distance;
    match solid.shape {
        Shape::Plane { .. } => put_triple(line, POSITION, shifted),
        Shape::Sphere { .. } => grow(line, ArgId::R),
        Shape::Cylinder { top, bottom, .. } if solid.shape.is_curved(facet) => {
            let mut radii = [(ArgId::RTop, top), (ArgId::RBot, bottom)].into_iter().filter(|(_, radius)| *radius > 0.0);
            radii.try_for_each(|(name, _)| grow(line, name))
        }
        Shape::Cylinder { .. } if facet.z > 0.0 => {
            grow(line, ArgId::H).and_then(|()| put_triple(line, POSITION, shifted))
        }
        Shape::Cylinder { .. } | Shape::Pyramid { .. } if facet.z < -ALONG_THE_AXIS => grow(line, ArgId::H),
        _ => {
            planes[pulled].offset += distance;
            reshape(line, &solid, &corners_behind(&planes))
        }
    }
}

/// The part of a brush behind a plane, if there is any. What has no volume is kept whole.
pub fn clipped(line: &LineWriter, plane: Plane) -> Result<Option<LineWriter>> {
    let mut part = line.clone();
    let Some(solid) = BrushGeometry::with_volume(line) else { return Ok(Some(part)) };
    let distances: Vec<f64> = solid.corners().iter().map(|corner| plane.distance(*corner)).collect();
    if distances.iter().all(|distance| *distance > -CLIP_TOLERANCE) {
        return Ok(None);
    }
    if distances.iter().any(|distance| *distance >= CLIP_TOLERANCE) {
        let behind: Vec<Polygon> = solid.polygons.iter().filter_map(|polygon| polygon.split(&plane).1).collect();
        reshape(&mut part, &solid, &corners(&behind))?;
    }
    Ok(Some(part))
}

/// The walls of a brush: one for each face, none overlapping. Floor and ceiling span the others.
pub fn walls(line: &LineWriter, thickness: f64) -> Result<Vec<LineWriter>> {
    let Some(solid) = BrushGeometry::with_volume(line) else { bail!("only a brush with volume can be hollowed") };
    let mut planes = solid.planes();
    let rank = |plane: &Plane| plane.normal.abs().dot(WALL_ORDER);
    planes.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let inner: Vec<Plane> = planes.iter().map(|plane| Plane { offset: plane.offset - thickness, ..*plane }).collect();
    let has_room = Aabb::of(corners_behind(&inner)).size().min_element() > THINNEST;
    ensure!(has_room, "the brush is too thin for walls of {thickness}; choose a finer grid");
    let mut walls = Vec::new();
    for (index, inside) in inner.iter().enumerate() {
        let points = corners_behind(&[&inner[..index], &planes[index..], &[inside.flipped()]].concat());
        let mut wall = line.clone();
        // Where earlier walls took all but a sliver of this one, there is nothing to add.
        walls.extend(reshape(&mut wall, &solid, &points).ok().map(|()| wall));
    }
    Ok(walls)
}

/// Moves those of a brush's corners that are among `grabbed`.
pub fn move_corners(line: &mut LineWriter, grabbed: &[DVec3], offset: DVec3) -> Result<()> {
    let Some(solid) = BrushGeometry::with_volume(line).filter(|_| offset != DVec3::ZERO) else { return Ok(()) };
    let is_grabbed = |corner: &DVec3| grabbed.iter().any(|point| point.abs_diff_eq(*corner, EPSILON));
    let (moved, mut points): (Vec<_>, Vec<_>) = solid.corners().into_iter().partition(is_grabbed);
    if moved.is_empty() {
        return Ok(());
    }
    points.extend(moved.iter().map(|corner| corner + offset));
    keeping_pivot(line, |line| make_hull(line, &points, DMat3::IDENTITY))
}
