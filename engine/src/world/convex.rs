//! Splits what cutters leave of a brush into convex pieces, for exporting a map and for baking cutters.
//!
//! The uncut brush is split along the planes of its carved faces, as for a BSP tree, until no face lies inside a
//! piece. Each piece is then wholly solid or wholly cut away.

use glam::DVec3;

use super::{Brush, Face, FaceId, World};
use crate::{
    geometry::{Aabb, EPSILON, OverBudget, Plane, Polygon, WorkMeter},
    quake::THINNEST,
};

/// Map compilers take about 128 sides to a brush, those that they add for collision included.
const MOST_SIDES: usize = 64;
/// How many faces are tried as the next to split along.
const CANDIDATES: usize = 24;

#[derive(Clone)]
pub struct PieceSide {
    pub polygon: Polygon,
    /// The uncut polygon in whose plane it lies, if there is one.
    pub plane_of: Option<FaceId>,
    /// The face whose surface it has. `None` where it only meets other pieces.
    pub shows: Option<FaceId>,
}

pub type ConvexPiece = Vec<PieceSide>;

/// A piece, with the parts of the carved faces that lie in it or on its sides.
struct Cell {
    sides: ConvexPiece,
    faces: Vec<Face>,
}

/// The brush must have a volume.
pub fn pieces(world: &World, brush: &Brush, meter: &mut WorkMeter) -> Result<Vec<ConvexPiece>, OverBudget> {
    let side =
        |face: &Face| PieceSide { polygon: face.polygon.clone(), plane_of: Some(face.id()), shows: Some(face.id()) };
    let whole: ConvexPiece = brush.whole().faces().iter().map(side).collect();
    let mut solid = if brush.is_cut() { carve(world, brush, whole, meter)? } else { vec![whole] };
    let mut simple = Vec::new();
    while let Some(piece) = solid.pop() {
        match halves(&piece, meter)? {
            Some(halves) => solid.extend(halves),
            None => simple.push(piece),
        }
    }
    Ok(simple)
}

fn carve(
    world: &World,
    brush: &Brush,
    whole: ConvexPiece,
    meter: &mut WorkMeter,
) -> Result<Vec<ConvexPiece>, OverBudget> {
    let mut solid = Vec::new();
    let mut work = vec![Cell { sides: whole, faces: brush.carved().faces().to_vec() }];
    while let Some(mut cell) = work.pop() {
        meter.spend(WorkMeter::POLYGON + cell.faces.len() * (cell.sides.len() + 4 * CANDIDATES))?;
        let inner: Vec<&Face> = cell.faces.iter().filter(|face| cell.side_under(face).is_none()).collect();
        let along = match best_splitter(&inner) {
            Some(face) => Some((face.polygon.plane, Some(face.id()))),
            None if is_sliver(&cell.sides) || !world.is_inside(brush, centre(&cell.sides)) => continue,
            None => cell.assign_surfaces(world).map(|plane| (plane, None)),
        };
        let Some((plane, plane_of)) = along else {
            solid.push(cell.sides);
            continue;
        };
        match split(&cell.sides, plane, plane_of) {
            Some([front, back]) => work.extend([cell.part(front, plane.flipped()), cell.part(back, plane)]),
            // Rounding has left a face just outside the piece.
            None if plane_of.is_some() => {
                cell.faces.retain(|face| Some(face.id()) != plane_of);
                work.push(cell);
            }
            None => solid.push(cell.sides),
        }
    }
    Ok(solid)
}

impl Cell {
    /// The side on which a face lies, whichever way it looks.
    fn side_under(&self, face: &Face) -> Option<usize> {
        self.sides
            .iter()
            .position(|side| side.plane_of == Some(face.id()) || lies_on(&face.polygon, &side.polygon.plane))
    }

    /// The cell of the `sides` that are behind a plane. It keeps the faces on that plane that look out of it.
    fn part(&self, sides: ConvexPiece, plane: Plane) -> Self {
        let behind = |face: &Face| {
            let polygon = if lies_on(&face.polygon, &plane) {
                (face.polygon.plane.normal.dot(plane.normal) > 0.0).then(|| face.polygon.clone())
            } else {
                face.polygon.split(&plane).1
            };
            Some(Face { polygon: polygon?, ..*face })
        };
        Self { sides, faces: self.faces.iter().filter_map(behind).collect() }
    }

    /// Gives each side the surface of the faces on it. Where those differ, as on the floor under two rooms, it returns
    /// a plane that parts them.
    fn assign_surfaces(&mut self, world: &World) -> Option<Plane> {
        let mut shown: Vec<Option<&Face>> = vec![None; self.sides.len()];
        let mut parting = None;
        for face in &self.faces {
            let Some(side) = self.side_under(face) else { continue };
            let first = *shown[side].get_or_insert(face);
            if parting.is_none() && !look_alike(world, first, face) {
                parting = plane_between(&first.polygon, &face.polygon);
            }
        }
        for (side, face) in self.sides.iter_mut().zip(shown) {
            side.shows = face.map(Face::id);
        }
        parting
    }
}

fn lies_on(polygon: &Polygon, plane: &Plane) -> bool {
    polygon.points.iter().all(|point| plane.distance(*point).abs() <= EPSILON)
}

fn look_alike(world: &World, a: &Face, b: &Face) -> bool {
    let (first, second) = (world.mapping(a), world.mapping(b));
    let agree = |point: &DVec3| first.uv(*point).abs_diff_eq(second.uv(*point), 1e-6);
    a.id() == b.id() || first.surface.material == second.surface.material && b.polygon.points.iter().all(agree)
}

/// For two polygons of one plane that do not overlap.
fn plane_between(a: &Polygon, b: &Polygon) -> Option<Plane> {
    let edge_of = |own: &Polygon, other: &Polygon| {
        own.edge_planes().find(|edge| other.points.iter().all(|point| edge.distance(*point) >= -EPSILON))
    };
    edge_of(a, b).or_else(|| edge_of(b, a))
}

/// It cuts few other faces, has about as many on either side, and is upright if it can be.
fn best_splitter<'a>(faces: &[&'a Face]) -> Option<&'a Face> {
    let cost = |candidate: &&Face| {
        let plane = candidate.polygon.plane;
        let (mut front, mut back, mut across) = (0_usize, 0, 0);
        for face in faces {
            let distances = || face.polygon.points.iter().map(|point| plane.distance(*point));
            let (is_in_front, is_behind) = (distances().any(|d| d > EPSILON), distances().any(|d| d < -EPSILON));
            front += usize::from(is_in_front);
            back += usize::from(is_behind);
            across += usize::from(is_in_front && is_behind);
        }
        (plane.normal.abs().max_element() < 1.0, 4 * across + front.abs_diff(back))
    };
    faces.iter().copied().step_by(faces.len().div_ceil(CANDIDATES).max(1)).min_by_key(cost)
}

fn corners(piece: &[PieceSide]) -> impl Iterator<Item = DVec3> {
    piece.iter().flat_map(|side| &side.polygon.points).copied()
}

fn centre(piece: &[PieceSide]) -> DVec3 {
    corners(piece).sum::<DVec3>() / corners(piece).count() as f64
}

fn is_sliver(piece: &[PieceSide]) -> bool {
    let is_thick = |side: &PieceSide| corners(piece).any(|corner| side.polygon.plane.distance(corner) < -THINNEST);
    piece.len() < 4 || !piece.iter().all(is_thick)
}

/// The parts in front of a plane and behind it, if there are both.
fn split(piece: &[PieceSide], plane: Plane, plane_of: Option<FaceId>) -> Option<[ConvexPiece; 2]> {
    let reaches = |plane: Plane| corners(piece).any(|corner| plane.distance(corner) > EPSILON);
    if !reaches(plane) || !reaches(plane.flipped()) {
        return None;
    }
    let bounds = Aabb::of(corners(piece));
    let middle = bounds.centre() - plane.normal * plane.distance(bounds.centre());
    let (a, b) = plane.normal.any_orthonormal_pair();
    let square = Polygon { plane, points: [a, b, -a, -b].map(|way| middle + way * bounds.size().length()).into() };
    let cap = piece.iter().try_fold(square, |cap, side| cap.split(&side.polygon.plane).1)?;
    let new_side = |polygon| vec![PieceSide { polygon, plane_of, shows: None }];
    let (mut front, mut back) = (new_side(cap.flipped()), new_side(cap));
    for side in piece {
        let (before, behind) = side.polygon.split(&plane);
        front.extend(before.map(|polygon| PieceSide { polygon, ..*side }));
        back.extend(behind.map(|polygon| PieceSide { polygon, ..*side }));
    }
    Some([front, back])
}

/// Of a piece that has too many sides, if an upright cut leaves fewer to both.
fn halves(piece: &[PieceSide], meter: &mut WorkMeter) -> Result<Option<[ConvexPiece; 2]>, OverBudget> {
    if piece.len() <= MOST_SIDES {
        return Ok(None);
    }
    meter.spend(piece.len() * WorkMeter::POLYGON)?;
    let middle = centre(piece);
    let cuts = DVec3::AXES.into_iter().filter_map(|axis| split(piece, Plane::through(middle, axis), None));
    let larger = |[front, back]: &[ConvexPiece; 2]| front.len().max(back.len());
    Ok(cuts.min_by_key(larger).filter(|halves| larger(halves) < piece.len()))
}
