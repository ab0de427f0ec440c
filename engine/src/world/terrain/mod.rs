//! Heightmaps: an image, the patches that change it, and the ground that they make together.

mod build;
mod patch;
mod tile;

use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2};
use rustc_hash::FxHashMap;

use super::Material;
use crate::{
    assets::Image,
    document::{ArgId, LineId},
    geometry::{Aabb, Plane, Polygon, PolygonHit, TraceRay},
    paged_vec::PagedVec,
    stamp::Stamp,
};
pub use patch::{PatchSample, TILE_SIDE, TerrainPatch};
use tile::HeightTile;
pub use tile::{TERRAIN_LAYERS, main_layer_of, shares_of};

/// The arguments that name a heightmap's textures.
pub const LAYER_KEYS: [ArgId; TERRAIN_LAYERS] = [ArgId::Texture, ArgId::Texture2, ArgId::Texture3, ArgId::Texture4];

/// By their places. Heightmaps with the same `edits` share one table.
type PatchLines = Arc<FxHashMap<UVec2, (LineId, Arc<TerrainPatch>)>>;

pub(super) struct PatchesByName<'a>(FxHashMap<&'a str, PatchLines>);

impl<'a> PatchesByName<'a> {
    /// Of two in one place, the later counts.
    pub fn of(patches: &'a [(LineId, Arc<TerrainPatch>)]) -> Self {
        let mut named = FxHashMap::<&str, FxHashMap<_, _>>::default();
        for (line, patch) in patches.iter().filter(|(_, patch)| !patch.name.is_empty()) {
            named.entry(&patch.name).or_default().insert(patch.place, (*line, patch.clone()));
        }
        Self(named.into_iter().map(|(name, lines)| (name, Arc::new(lines))).collect())
    }

    /// `None` if the heightmap has just those patches already.
    pub fn applied_to(&self, terrain: &Terrain) -> Option<Terrain> {
        terrain.with_patches(&self.0.get(terrain.edits()).cloned().unwrap_or_default())
    }
}

/// A heightmap: a vertex for each pixel, and two triangles for each cell between them.
#[derive(Clone, Debug)]
pub struct Terrain {
    stamp: Stamp,
    /// The same for all versions that differ only in their patches.
    source: Stamp,
    material: Material,
    painted_materials: [Option<Material>; TERRAIN_LAYERS - 1],
    /// `None` for one that starts flat.
    image: Option<Arc<Image>>,
    /// The height of black, and how far white lies above it.
    floor: f64,
    full_height: f64,
    edits: String,
    patches: PatchLines,
    /// Vertices along X and Y, at least two of each.
    size: UVec2,
    tile_counts: UVec2,
    /// Row by row.
    tiles: PagedVec<Arc<HeightTile>>,
    /// For each tile that has holes, a flat box around them.
    holes: Vec<(usize, Aabb)>,
    origin: DVec2,
    cell: DVec2,
    /// The size of one copy of its texture.
    repeat: DVec2,
    bounds: Aabb,
}

impl Terrain {
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Whether the two differ in nothing but their patches.
    pub fn is_version_of(&self, other: &Self) -> bool {
        self.source == other.source
    }

    /// The name that its patches give, or nothing.
    pub fn edits(&self) -> &str {
        &self.edits
    }

    pub fn patch(&self, place: UVec2) -> Option<(LineId, &TerrainPatch)> {
        self.patches.get(&place).map(|(line, patch)| (*line, &**patch))
    }

    /// Whether any of its patches paints one of the textures after the first.
    pub fn has_paint(&self, layer: usize) -> bool {
        self.patches.values().any(|(_, patch)| patch.paints(layer))
    }

    /// Whether its image could not be read, so that its size is not the one that its patches were made for.
    pub fn lacks_image(&self) -> bool {
        self.image.as_ref().is_some_and(|image| image.is_placeholder())
    }

    /// One of the textures that can be painted. The first is [`Self::material`].
    pub fn layer(&self, layer: usize) -> Option<&Material> {
        if layer == 0 { Some(&self.material) } else { self.painted_materials[layer - 1].as_ref() }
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

    /// Where a point lies among the vertices.
    pub fn grid_place(&self, point: DVec2) -> DVec2 {
        (point - self.origin) / self.cell
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    #[inline]
    fn tile_index(&self, place: UVec2) -> usize {
        (place.y * self.tile_counts.x + place.x) as usize
    }

    /// Its first and its last vertex.
    pub fn tile_corners(&self, tile: usize) -> [UVec2; 2] {
        let first = UVec2::new(tile as u32 % self.tile_counts.x, tile as u32 / self.tile_counts.x) * TILE_SIDE;
        [first, (first + TILE_SIDE).min(self.size - 1)]
    }

    pub fn tile_bounds(&self, tile: usize) -> Aabb {
        self.box_of(self.tile_corners(tile), self.tiles[tile].lowest, self.tiles[tile].highest)
    }

    pub fn is_tile_painted(&self, tile: usize) -> bool {
        !self.tiles[tile].paint.is_empty()
    }

    /// The one that shows most there.
    pub fn tile_material(&self, tile: usize) -> &Material {
        self.layer(self.tiles[tile].main_layer).unwrap_or(&self.material)
    }

    /// The tiles that differ from those of another version.
    pub fn tiles_changed_since<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = usize> + 'a {
        self.tiles.unshared(&old.tiles).filter(|tile| !Arc::ptr_eq(&self.tiles[*tile], &old.tiles[*tile]))
    }

    /// Whether a tile differs from that of another version in more than its paint.
    pub fn is_tile_reshaped(&self, old: &Self, tile: usize) -> bool {
        let (new, old) = (&self.tiles[tile], &old.tiles[tile]);
        new.heights != old.heights || new.holes != old.holes
    }

    /// The tile that has a vertex, and the vertex's place from that tile's first.
    #[inline]
    fn tile_at(&self, at: UVec2) -> (&HeightTile, UVec2) {
        let place = (at / TILE_SIDE).min(self.tile_counts - 1);
        (&self.tiles[self.tile_index(place)], at - place * TILE_SIDE)
    }

    #[inline]
    pub fn height(&self, at: UVec2) -> f32 {
        let (tile, within) = self.tile_at(at);
        tile.heights[HeightTile::place_of(within)]
    }

    /// The heights from one vertex of a row to another of the same tile.
    #[inline]
    pub fn row(&self, y: u32, first: u32, last: u32) -> &[f32] {
        let (tile, within) = self.tile_at(UVec2::new(first, y));
        &tile.heights[HeightTile::place_of(within)..][..=(last - first) as usize]
    }

    /// How much shows of each texture at a vertex, out of 255.
    #[inline]
    pub fn shares(&self, at: UVec2) -> [u8; TERRAIN_LAYERS] {
        let (tile, within) = self.tile_at(at);
        shares_of(tile.paint.get(HeightTile::paint_place_of(within)).copied().unwrap_or_default())
    }

    /// The texture that shows most on a triangle.
    pub fn main_layer(&self, corners: [UVec2; 3]) -> usize {
        let shares = corners.map(|at| self.shares(at));
        main_layer_of(std::array::from_fn(|layer| shares.iter().map(|shares| u16::from(shares[layer])).sum::<u16>()))
    }

    #[inline]
    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    #[inline]
    pub fn is_hole(&self, cell: UVec2) -> bool {
        self.has_holes() && {
            let (tile, within) = self.tile_at(cell);
            tile.is_hole(within)
        }
    }

    /// Boxes that together lie around all its holes, seen from above. Their heights mean nothing.
    pub fn hole_bounds(&self) -> impl Iterator<Item = Aabb> {
        self.holes.iter().map(|(_, bounds)| *bounds)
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
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for y in first.y..=last.y {
            for column in first.x / TILE_SIDE..=last.x / TILE_SIDE {
                let start = column * TILE_SIDE;
                for height in self.row(y, start.max(first.x), last.x.min(start + TILE_SIDE - 1)) {
                    low = low.min(*height);
                    high = high.max(*height);
                }
            }
        }
        self.box_of([first, last], low, high)
    }

    fn box_of(&self, [first, last]: [UVec2; 2], low: f32, high: f32) -> Aabb {
        Aabb { min: self.position(first).extend(low.into()), max: self.position(last).extend(high.into()) }
    }

    pub fn uv(&self, at: UVec2) -> DVec2 {
        self.cell * at.as_dvec2() / self.repeat
    }

    /// The vertices of a cell's two triangles, which face up.
    pub fn cell_triangles(cell: UVec2) -> [[UVec2; 3]; 2] {
        [[cell, cell + UVec2::X, cell + UVec2::ONE], [cell, cell + UVec2::ONE, cell + UVec2::Y]]
    }

    /// The vertices of the triangles between two vertices, but for the holes.
    pub fn triangles_between(&self, first: UVec2, last: UVec2) -> impl Iterator<Item = [UVec2; 3]> {
        grid(first, last).filter(|cell| !self.is_hole(*cell)).flat_map(Self::cell_triangles)
    }

    /// The triangles that may touch a box.
    pub fn triangles_near(&self, bounds: Aabb) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles_of_cells_near(bounds, false)
    }

    fn triangles_of_cells_near(&self, bounds: Aabb, fills_holes: bool) -> impl Iterator<Item = [DVec3; 3]> {
        let cell_of = |point: DVec3| self.grid_place(point.truncate()).as_uvec2().min(self.size - 2);
        let end = if bounds.touches(&self.bounds) { cell_of(bounds.max) + 1 } else { UVec2::ZERO };
        let cells = grid(cell_of(bounds.min), end).filter(move |cell| fills_holes || !self.is_hole(*cell));
        let triangles = cells.flat_map(Self::cell_triangles);
        triangles.map(|corners| corners.map(|at| self.vertex(at))).filter(move |t| Aabb::of(*t).touches(&bounds))
    }

    /// Where a ray first meets it.
    pub fn trace(&self, ray: TraceRay, hits_back_faces: bool) -> Option<PolygonHit> {
        self.trace_cells(ray, hits_back_faces, false)
    }

    /// Where a ray would first meet it from above if it had no holes.
    pub fn trace_uncut(&self, ray: TraceRay) -> Option<PolygonHit> {
        self.trace_cells(ray, false, true)
    }

    fn trace_cells(&self, ray: TraceRay, hits_back_faces: bool, fills_holes: bool) -> Option<PolygonHit> {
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
            let triangles = self.triangles_of_cells_near(bounds, fills_holes).filter_map(Polygon::new);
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

    /// The height of the drawn surface, or `None` beyond its edge and in a hole.
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        let is_in_hole = self.has_holes() && self.is_hole(self.grid_place(point).as_uvec2().min(self.size - 2));
        if is_in_hole { None } else { self.uncut_height_at(point) }
    }

    /// The same as if it had no holes.
    pub fn uncut_height_at(&self, point: DVec2) -> Option<f64> {
        let along = self.grid_place(point);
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
