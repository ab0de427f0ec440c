//! The surfaces that get lightmaps, and where their texels lie.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, UVec2, Vec3};
use smallvec::SmallVec;

use super::digest;
use crate::{
    geometry::{Aabb, Plane},
    world::{ObjectId, Terrain, grid},
};

/// No chart has more texels than this along a side. A larger face gets larger texels.
const LONGEST_SIDE: f64 = 255.0;
/// The points where indirect light is gathered lie this many texels apart.
const GATHER_STEP: u32 = 4;

/// Vertices that lie one after the other in the renderer's mesh.
#[derive(Clone, Debug)]
pub struct VertexRun {
    pub first: u32,
    pub points: SmallVec<[Vec3; 4]>,
}

/// A flat convex face.
#[derive(Clone, Debug)]
pub struct FaceChart {
    pub plane: Plane,
    /// Its own vertices, and then those of any faces that it stands for.
    pub runs: SmallVec<[VertexRun; 1]>,
    /// On a curved brush, the shading normal at each of its own vertices.
    pub normals: Box<[Vec3]>,
    /// On a coarser level of detail, the full brush. The face lies inside that, and must not be in its shadow.
    pub stands_for: Option<ObjectId>,
}

/// A rectangle of a heightmap. Its vertices lie in the renderer's mesh row by row.
#[derive(Clone, Debug)]
pub struct TerrainChart {
    pub terrain: Arc<Terrain>,
    pub object: ObjectId,
    /// Its first and last vertex in the heightmap.
    pub corners: [UVec2; 2],
    pub first_vertex: u32,
}

#[derive(Clone, Debug)]
pub enum Chart {
    Face(FaceChart),
    Terrain(TerrainChart),
}

impl FaceChart {
    /// Without the centre that a welded fan may start at.
    pub fn outline(&self) -> &[Vec3] {
        match &self.runs[0].points[..] {
            [_, outline @ .., last] if outline.first() == Some(last) => outline,
            outline => outline,
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let outline = self.outline();
        outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
    }
}

impl Chart {
    pub fn for_each_vertex(&self, mut visit: impl FnMut(u32, DVec3)) {
        match self {
            Self::Face(face) => {
                for run in &face.runs {
                    (run.first..).zip(&run.points).for_each(|(vertex, point)| visit(vertex, point.as_dvec3()));
                }
            }
            Self::Terrain(TerrainChart { terrain, corners: [first, last], first_vertex, .. }) => {
                (*first_vertex..)
                    .zip(grid(*first, last + 1))
                    .for_each(|(vertex, at)| visit(vertex, terrain.vertex(at)));
            }
        }
    }

    pub fn bounds(&self) -> Aabb {
        let mut bounds = Aabb::EMPTY;
        self.for_each_vertex(|_, point| bounds = bounds.union(&Aabb { min: point, max: point }));
        bounds
    }

    /// Of its shape, and not of where its vertices are stored.
    pub fn digest(&self, seed: u64) -> u64 {
        match self {
            Self::Face(face) => {
                let seed = digest::of(&face.normals, seed.wrapping_add(face.stands_for.is_some().into()));
                digest::of(face.outline(), seed)
            }
            Self::Terrain(_) => {
                let mut points = Vec::new();
                self.for_each_vertex(|_, point| points.push(point));
                digest::of(&points, seed)
            }
        }
    }

    /// The index of the object that it must not find in its own way.
    pub fn own_object(&self) -> Option<u32> {
        match self {
            Self::Face(face) => face.stands_for.map(|id| id.index() as u32),
            Self::Terrain(terrain) => Some(terrain.object.index() as u32),
        }
    }

    /// The directions along which its texels run. A flat face's are the world's, so that faces in one plane share
    /// their samples and show no seam.
    fn axes(&self) -> [DVec3; 2] {
        let Self::Face(face) = self else { return [DVec3::X, DVec3::Y] };
        let normal = face.plane.normal;
        if face.normals.is_empty() {
            // The weights settle ties in one way, whatever the rounding.
            let main = (normal.abs() * DVec3::new(1.0, 1.01, 1.02)).max_position();
            return [DVec3::AXES[(main + 1) % 3], DVec3::AXES[(main + 2) % 3]];
        }
        // A facet's texels end on its edges, where the next facet's start.
        let along_edges = face.edges().filter_map(|(from, to)| (to - from).as_dvec3().try_normalize());
        let frames = along_edges.take(8).map(|along| [along, normal.cross(along).normalize_or_zero()]);
        let area =
            |axes: &[DVec3; 2]| axes.map(|axis| self.span(axis)).map(|(low, high)| high - low).iter().product::<f64>();
        frames.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_else(|| normal.any_orthonormal_pair().into())
    }

    fn span(&self, axis: DVec3) -> (f64, f64) {
        match self {
            Self::Face(face) => {
                let along = face.outline().iter().map(|point| axis.dot(point.as_dvec3()));
                along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
            }
            Self::Terrain(chart) => chart.corners.map(|at| axis.dot(chart.terrain.vertex(at))).into(),
        }
    }

    /// How far it reaches along its two axes.
    pub fn extent(&self) -> DVec2 {
        DVec2::from(self.axes().map(|axis| self.span(axis)).map(|(low, high)| high - low))
    }
}

/// Where the texels lie along one axis.
#[derive(Clone, Copy, Debug)]
pub struct GridAxis {
    direction: DVec3,
    /// `direction.dot(point)` at the first texel.
    start: f64,
    pub step: f64,
    pub count: u32,
    /// Indirect light is gathered at `gather_start + n * gather_step`, counting in texels.
    pub gather_start: f64,
    pub gather_step: f64,
}

impl GridAxis {
    fn new(direction: DVec3, (low, high): (f64, f64), mut texel: f64, is_fitted: bool) -> Self {
        /// A corner this near a texel is on it.
        const SLACK: f64 = 1e-3;
        let length = (high - low).max(1e-3);
        while length / texel > LONGEST_SIDE - 2.0 {
            texel *= 2.0;
        }
        let is_fitted = is_fitted || length <= texel;
        let (start, step, cells) = if is_fitted {
            let cells = (length / texel - SLACK).ceil().max(1.0);
            (low, length / cells, cells)
        } else {
            let first = (low / texel + SLACK).floor();
            (first * texel, texel, ((high / texel - SLACK).ceil() - first).max(1.0))
        };
        let coarse = f64::from(GATHER_STEP);
        let (gather_start, gather_step) = if is_fitted || cells <= coarse {
            (0.0, cells / (cells / coarse).ceil())
        } else {
            (-(start / texel).round().rem_euclid(coarse), coarse)
        };
        Self { direction, start, step, count: cells as u32 + 1, gather_start, gather_step }
    }

    /// In texels.
    pub fn coordinate(&self, point: DVec3) -> f64 {
        (self.direction.dot(point) - self.start) / self.step
    }

    /// How many texels a box's half size spans.
    pub fn reach(&self, half_size: DVec3) -> f64 {
        self.direction.abs().dot(half_size) / self.step
    }
}

/// A chart's texels. Each is the light at a point, and the outermost lie on or beyond the chart's edges.
#[derive(Clone, Copy, Debug)]
pub struct TexelGrid {
    pub axes: [GridAxis; 2],
}

impl TexelGrid {
    pub fn new(chart: &Chart, texel: f64) -> Self {
        let is_fitted = !matches!(chart, Chart::Face(face) if face.normals.is_empty());
        Self { axes: chart.axes().map(|axis| GridAxis::new(axis, chart.span(axis), texel, is_fitted)) }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.axes[0].count, self.axes[1].count)
    }

    pub fn coordinate(&self, point: DVec3) -> DVec2 {
        DVec2::new(self.axes[0].coordinate(point), self.axes[1].coordinate(point))
    }

    /// The same place in another grid of the same chart.
    pub fn coordinate_in(&self, other: &Self, at: DVec2) -> DVec2 {
        let along = |axis: usize| {
            (self.axes[axis].start + at[axis] * self.axes[axis].step - other.axes[axis].start) / other.axes[axis].step
        };
        DVec2::new(along(0), along(1))
    }

    /// The point of a plane at the first texel, and the steps to the next along each axis.
    pub fn on_plane(&self, plane: &Plane) -> (DVec3, [DVec3; 2]) {
        let [u, v] = &self.axes;
        let to_world = DMat3::from_cols(u.direction, v.direction, plane.normal).transpose().inverse();
        (to_world * DVec3::new(u.start, v.start, plane.offset), [to_world.x_axis * u.step, to_world.y_axis * v.step])
    }
}
