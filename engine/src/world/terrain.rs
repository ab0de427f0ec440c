use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2, Vec3};

use super::{Material, uv::aspect_of};
use crate::{
    assets::{Assets, Image},
    document::{ArgId, Statement},
    geometry::{Aabb, Plane, Polygon, PolygonHit, TraceRay},
    limits,
    problem::Fault,
    stamp::Stamp,
};

const SMALLEST_SIZE: f64 = 0.01;
/// How wide one copy of the texture is at a scale of 1.
const TEXTURE_WIDTH: f64 = 8.0;

/// A heightmap: a vertex for each pixel, and two triangles for each cell between them.
#[derive(Debug)]
pub struct Terrain {
    stamp: Stamp,
    material: Material,
    /// Vertices along X and Y, at least two of each.
    size: UVec2,
    heights: Vec<f32>,
    origin: DVec2,
    cell: DVec2,
    /// The size of one copy of its texture.
    repeat: DVec2,
    bounds: Aabb,
}

impl Terrain {
    pub(super) fn new(
        statement: &Statement,
        texture: Option<Arc<Image>>,
        assets: &Assets,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let scale = statement.number(ArgId::Scale);
        let centre = statement.position();
        let extent = statement.triple([ArgId::SizeX, ArgId::SizeY, ArgId::Height]) * scale;
        let refuse = |rule, message: String| Err(Fault::error(rule, statement.span.clone(), message));
        if scale <= 0.0 || extent.truncate().min_element() < SMALLEST_SIZE {
            return refuse("bad-value", "a heightmap's scale and sizes must be above zero".into());
        }
        if extent.abs().max_element() > limits::COORDINATE {
            return refuse("limit", format!("the limit for a heightmap's scaled size is {}", limits::COORDINATE));
        }
        let loaded = assets.image(statement.text(ArgId::Image));
        let is_flat = loaded.is_placeholder();
        let image = loaded.report(statement.span_of(ArgId::Image), faults);
        let pixels = UVec2::from(image.pixels().dimensions());
        if pixels.max_element() > limits::HEIGHTMAP_SIDE {
            return refuse("limit", format!("the limit for a heightmap is {} pixels a side", limits::HEIGHTMAP_SIDE));
        }

        let size = if is_flat { UVec2::splat(2) } else { pixels.max(UVec2::splat(2)) };
        let height = |at: UVec2| {
            let pixel = at.min(pixels - 1);
            let grey = if is_flat { 0.0 } else { image.grey(pixel.x, pixel.y) };
            (centre.z + grey * extent.z) as f32
        };
        let mut heights = Vec::with_capacity(size.element_product() as usize);
        grid(UVec2::ZERO, size).for_each(|at| heights.push(height(at)));
        let aspect = texture.as_deref().map_or(1.0, aspect_of);
        let mut terrain = Self {
            stamp: Stamp::new(),
            material: Material::plain(texture, Vec3::ONE),
            size,
            heights,
            origin: (centre - extent / 2.0).truncate(),
            cell: extent.truncate() / (size - 1).as_dvec2(),
            repeat: TEXTURE_WIDTH * scale / DVec2::new(1.0, aspect),
            bounds: Aabb::EMPTY,
        };
        terrain.bounds = terrain.bounds_between(UVec2::ZERO, size - 1);
        Ok(terrain)
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn material(&self) -> &Material {
        &self.material
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// How many vertices it has along X and Y.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn cell_size(&self) -> DVec2 {
        self.cell
    }

    #[inline]
    pub fn position(&self, at: UVec2) -> DVec2 {
        self.origin + self.cell * at.as_dvec2()
    }

    #[inline]
    pub fn height(&self, at: UVec2) -> f32 {
        self.heights[(at.y * self.size.x + at.x) as usize]
    }

    /// The heights from one vertex of a row to another.
    #[inline]
    pub fn row(&self, y: u32, first: u32, last: u32) -> &[f32] {
        let start = (y * self.size.x) as usize;
        &self.heights[start + first as usize..start + last as usize + 1]
    }

    #[inline]
    pub fn vertex(&self, at: UVec2) -> DVec3 {
        self.position(at).extend(self.height(at).into())
    }

    /// Of the ground as if it were smooth.
    #[inline]
    pub fn normal(&self, at: UVec2) -> DVec3 {
        let across = |step: UVec2| self.vertex((at + step).min(self.size - 1)) - self.vertex(at.saturating_sub(step));
        across(UVec2::X).cross(across(UVec2::Y)).normalize_or(DVec3::Z)
    }

    /// Of the cells between two vertices.
    pub fn bounds_between(&self, first: UVec2, last: UVec2) -> Aabb {
        let heights = (first.y..=last.y).flat_map(|y| self.row(y, first.x, last.x));
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(*at), high.max(*at)));
        Aabb { min: self.position(first).extend(low.into()), max: self.position(last).extend(high.into()) }
    }

    pub fn uv(&self, at: UVec2) -> DVec2 {
        self.cell * at.as_dvec2() / self.repeat
    }

    /// The vertices of a cell's two triangles, which face up.
    pub fn cell_triangles(cell: UVec2) -> [[UVec2; 3]; 2] {
        [[cell, cell + UVec2::X, cell + UVec2::ONE], [cell, cell + UVec2::ONE, cell + UVec2::Y]]
    }

    /// The triangles that may touch a box.
    pub fn triangles_near(&self, bounds: Aabb) -> impl Iterator<Item = [DVec3; 3]> {
        let cell_of = |point: DVec3| ((point.truncate() - self.origin) / self.cell).as_uvec2().min(self.size - 2);
        let end = if bounds.touches(&self.bounds) { cell_of(bounds.max) + 1 } else { UVec2::ZERO };
        let triangles = grid(cell_of(bounds.min), end).flat_map(Self::cell_triangles);
        triangles.map(|corners| corners.map(|at| self.vertex(at))).filter(move |t| Aabb::of(*t).touches(&bounds))
    }

    /// Where a ray first meets it.
    pub fn trace(&self, ray: TraceRay, hits_back_faces: bool) -> Option<PolygonHit> {
        /// A long ray's own box would hold most of the heightmap, so it is tried in pieces.
        const CELLS_PER_PIECE: f64 = 2.0;
        const MARGIN: f64 = 1e-3;
        let inside = self.bounds.grown(MARGIN).ray_span(ray.origin, ray.direction)?;
        let length = inside.end.min(ray.reach) - inside.start;
        if length < 0.0 || !length.is_finite() {
            return None;
        }
        let cells = (ray.direction.truncate() * length / self.cell).abs().max_element();
        let pieces = (cells / CELLS_PER_PIECE).ceil().max(1.0);
        (0..pieces as u32).find_map(|piece| {
            let [start, end] = [piece, piece + 1].map(|at| inside.start + length * f64::from(at) / pieces);
            let bounds = Aabb::of([ray.at(start), ray.at(end)]).grown(MARGIN);
            // A hit beyond this piece might lie behind one that only the next piece finds.
            let ray = if f64::from(piece + 1) < pieces { TraceRay { reach: end, ..ray } } else { ray };
            let triangles = self.triangles_near(bounds).filter_map(Polygon::new);
            PolygonHit::nearest(triangles.filter_map(|triangle| ray.hit(&triangle, hits_back_faces)))
        })
    }

    /// Whether all of a triangle lies within its edges, and well below its surface.
    pub fn buries(&self, triangle: [DVec3; 3]) -> bool {
        /// More than a depth buffer can confuse, a few hundred units away.
        const DEPTH: f64 = 0.05;
        if !triangle.iter().all(|corner| self.height_at(corner.truncate()).is_some_and(|top| corner.z < top - DEPTH)) {
            return false;
        }
        let (Some(below), bounds) = (Polygon::new(triangle), Aabb::of(triangle)) else { return false };
        let column = Aabb { min: bounds.min.with_z(f64::MIN), max: bounds.max + DVec3::Z * DEPTH };
        self.triangles_near(column).filter_map(Polygon::new).all(|above| {
            let wall =
                |(from, to): (DVec3, DVec3)| Plane::through(from, (to - from).cross(DVec3::Z).normalize_or_zero());
            let part = above.edges().map(wall).try_fold(below.clone(), |part, wall| part.split(&wall).1);
            part.is_none_or(|part| {
                part.points.iter().all(|point| above.plane.distance(*point) < -DEPTH * above.plane.normal.z)
            })
        })
    }

    /// The height of the drawn surface, or `None` beyond its edge.
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        let along = (point - self.origin) / self.cell;
        if along.min_element() < 0.0 || along.cmpgt((self.size - 1).as_dvec2()).any() {
            return None;
        }
        let cell = along.as_uvec2().min(self.size - 2);
        let within = along - cell.as_dvec2();
        let side = if within.x >= within.y { UVec2::X } else { UVec2::Y };
        let [near, middle, far] = [UVec2::ZERO, side, UVec2::ONE].map(|corner| self.vertex(cell + corner).z);
        Some(near + (middle - near) * within.max_element() + (far - middle) * within.min_element())
    }
}

/// Row by row, from `start` up to but not including `end`.
pub fn grid(start: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| UVec2::new(x, y)))
}
