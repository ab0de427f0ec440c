//! Turns brushes, boxes and terrain into a map's brushes.

use glam::{DVec2, DVec3, UVec2};
use rustc_hash::FxHashMap;

use super::{
    axes::PlanarUv,
    planes::{EXACT, PlanePoints, ROUNDED},
    text::{EntityText, FaceText},
    textures::{MapTextures, UsedTexture},
};
use crate::{
    export::{ExportNote, ExportSummary},
    geometry::{Aabb, OverBudget, Polygon, WorkMeter},
    quake::{THINNEST, units::UNITS},
    world::{
        Brush, Contents, Face, FaceId, Shape, Terrain, World,
        convex::{self, PieceSide},
        grid,
    },
};

/// Of the brush behind a `pln`.
const SLAB_DEPTH: f64 = 1.0 / UNITS;
/// Along each side of a heightmap. Each cell is two brushes.
const TERRAIN_CELLS: u32 = 48;
/// One of those that has a hole is divided by at most this much along each side.
const HOLE_DETAIL: u32 = 6;
/// Below a heightmap's lowest point.
const TERRAIN_DEPTH: f64 = 16.0 / UNITS;

pub struct SolidWriter<'a> {
    world: &'a World,
    meter: WorkMeter<'a>,
    pub textures: MapTextures,
}

impl<'a> SolidWriter<'a> {
    pub fn new(world: &'a World, meter: WorkMeter<'a>, textures: MapTextures) -> Self {
        Self { world, meter, textures }
    }

    pub fn add_brush(
        &mut self,
        brush: &Brush,
        to: &mut EntityText,
        summary: &mut ExportSummary,
    ) -> Result<(), OverBudget> {
        // A copy, so that the world does not keep the polygons that are made here.
        let brush = &brush.clone();
        let pieces = match brush.whole().faces() {
            [face] if !brush.shape().has_volume() => {
                let slab = |part: &Face| slab_behind(&part.polygon, face.id());
                brush.carved().faces().iter().map(slab).collect()
            }
            _ => convex::pieces(self.world, brush, &mut self.meter)?,
        };
        let world = self.world;
        let uncut = |id: FaceId| {
            let source =
                if id.brush == brush.id() { brush } else { world.brush(id.brush).expect("a cutter is a brush") };
            (source, &source.whole().faces()[id.index as usize].polygon)
        };
        // Pieces that meet in a plane must have the very same one.
        let mut planes: FxHashMap<FaceId, PlanePoints> = FxHashMap::default();
        // Where light passes into a brush, the faces between its pieces would show.
        let hides_inside = brush.is_sealed && brush.shape().has_volume();
        for piece in pieces {
            let mut faces: Vec<FaceText> = Vec::new();
            for (at, side) in piece.iter().enumerate() {
                // Rounding can fold a side of a hull into several polygons.
                if piece[..at].iter().any(|other| other.polygon.plane == side.polygon.plane) {
                    continue;
                }
                let points = match side.plane_of {
                    Some(id) => *planes.entry(id).or_insert_with(|| {
                        let (source, polygon) = uncut(id);
                        PlanePoints::of(
                            polygon,
                            if matches!(source.shape(), Shape::Hull { .. }) { ROUNDED } else { EXACT },
                        )
                    }),
                    None => PlanePoints::of(&side.polygon, EXACT),
                };
                let inner = || piece.iter().find_map(|other| other.shows).filter(|_| hides_inside);
                let shown = side.shows.or_else(inner).filter(|_| brush.is_drawn()).map(uncut);
                let shown = shown.map(|(source, polygon)| (source.mapping_of_polygon(polygon.plane.normal), polygon));
                let is_liquid = brush.contents() == Contents::Liquid;
                let (texture, uv) = match shown.filter(|(mapping, _)| mapping.surface.material.pass().is_some()) {
                    Some((mapping, polygon)) => {
                        let uv = side.shows.map(|_| PlanarUv::of(&mapping, polygon));
                        (self.textures.of(&mapping.surface.material, is_liquid, summary), uv)
                    }
                    None if is_liquid => (self.textures.tool("*waterskip"), None),
                    None if brush.contents() == Contents::Clip => (self.textures.tool("clip"), None),
                    None => (self.textures.tool("skip"), None),
                };
                let uv = uv.unwrap_or_else(|| PlanarUv::upright(&side.polygon));
                faces.push(face_text(points.facing(side.polygon.plane.normal), &texture, uv));
            }
            to.add_brush(&faces);
        }
        Ok(())
    }

    /// A triangle of ground for each brush, on whole units.
    pub fn add_terrain(&mut self, terrain: &Terrain, to: &mut EntityText, summary: &mut ExportSummary) {
        let last = terrain.size() - 1;
        let cells = last.min(UVec2::splat(TERRAIN_CELLS));
        if cells != last {
            summary.note(ExportNote::Simplified, format!("heightmap ({} by {} cells)", cells.x, cells.y));
        }
        let on_grid = |point: DVec3| (point * UNITS).round() / UNITS;
        let fine = |at: UVec2| (at * last + cells / 2) / cells;
        let vertex = |at: UVec2| on_grid(terrain.vertex(at));
        let floor = on_grid(terrain.bounds().min).z - TERRAIN_DEPTH;
        let anchor = terrain.vertex(UVec2::ZERO);
        let repeats = terrain.uv(last) / (terrain.vertex(last) - anchor).truncate();
        let from_above = PlanarUv { gradients: [DVec3::X * repeats.x, DVec3::Y * repeats.y], anchor, uv: DVec2::ZERO };
        let squares = grid(UVec2::ZERO, cells).flat_map(|cell| without_holes(terrain, [fine(cell), fine(cell + 1)]));
        let triangles = |[first, last]: [UVec2; 2]| {
            Terrain::cell_triangles(UVec2::ZERO).map(|corners| corners.map(|corner| first + corner * (last - first)))
        };
        for corners in squares.flat_map(triangles) {
            let material = terrain.layer(terrain.main_layer(corners)).unwrap_or(terrain.material());
            let texture = self.textures.of(material, false, summary);
            let Some(top) = Polygon::new(corners.map(vertex)).filter(|top| top.plane.normal.z > 0.0) else { continue };
            let text_of = |side: Polygon| {
                let uv = if from_above.spans(&side) { from_above } else { PlanarUv::upright(&side) };
                face_text(PlanePoints::of(&side, EXACT), &texture, uv)
            };
            // Over a cave or a cellar, the ground is only a crust.
            let under = top.bounds().grown(-THINNEST);
            let is_hollow =
                self.world.brushes_touching(Aabb { min: under.min.with_z(floor), ..under }).next().is_some();
            let lower = |corner: DVec3| corner.with_z(if is_hollow { corner.z - TERRAIN_DEPTH } else { floor });
            to.add_brush(&Vec::from_iter(prism(top, lower).map(text_of)));
        }
    }
}

/// The squares, each by its first and last vertex, that cover what has no holes of this one.
fn without_holes(terrain: &Terrain, [first, last]: [UVec2; 2]) -> Vec<[UVec2; 2]> {
    let is_whole = |[first, last]: &[UVec2; 2]| !grid(*first, *last).any(|cell| terrain.is_hole(cell));
    let parts = if is_whole(&[first, last]) { UVec2::ONE } else { (last - first).min(UVec2::splat(HOLE_DETAIL)) };
    let corner = |part: UVec2| first + part * (last - first) / parts;
    grid(UVec2::ZERO, parts).map(|part| [corner(part), corner(part + 1)]).filter(is_whole).collect()
}

pub fn add_box(bounds: Aabb, texture: &UsedTexture, to: &mut EntityText) {
    let Aabb { min, max } = Aabb { max: bounds.max.max(bounds.min + SLAB_DEPTH), ..bounds };
    let top = [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)].map(|(x, y)| DVec3::new(x, y, max.z));
    let sides = Polygon::new(top).into_iter().flat_map(|top| prism(top, |corner| corner.with_z(min.z)));
    let text_of = |side: Polygon| face_text(PlanePoints::of(&side, EXACT), texture, PlanarUv::upright(&side));
    to.add_brush(&Vec::from_iter(sides.map(text_of)));
}

fn face_text(points: PlanePoints, texture: &UsedTexture, uv: PlanarUv) -> FaceText {
    FaceText { points, texture: texture.name.clone(), axes: uv.axes(texture.size) }
}

/// The top comes first. `lower` says where each of its corners is at the bottom.
fn prism(top: Polygon, lower: impl Fn(DVec3) -> DVec3) -> impl Iterator<Item = Polygon> {
    let long_edges = top.edges().filter(|(from, to)| from.distance(*to) > THINNEST);
    let walls = Vec::from_iter(long_edges.filter_map(|(from, to)| Polygon::new([to, from, lower(from), lower(to)])));
    let bottom = Polygon::new(top.points.iter().rev().copied().map(lower));
    [top].into_iter().chain(walls).chain(bottom)
}

fn slab_behind(front: &Polygon, id: FaceId) -> Vec<PieceSide> {
    let sides = prism(front.clone(), |corner| corner - front.plane.normal * SLAB_DEPTH).enumerate();
    let side = |(at, polygon)| PieceSide { polygon, plane_of: (at == 0).then_some(id), shows: (at == 0).then_some(id) };
    sides.map(side).collect()
}
