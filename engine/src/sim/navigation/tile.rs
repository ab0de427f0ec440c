//! One square of the navigation mesh, which Recast makes from the solids in it.

use std::{error::Error, sync::Arc};

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, ConvexVolume, HeightfieldBuilder, PolygonNavmesh, RegionId};
use smallvec::SmallVec;

use super::{Barrier, holes};
use crate::{
    geometry::Aabb,
    limits,
    sim::slide::{STEEPEST, STEEPEST_TERRAIN, STEP_HEIGHT},
    world::{EntityLists, World},
};

pub const TILE_SIZE: f64 = 32.0;
const CELL: f64 = 0.25;
/// It divides the step height exactly, so that the highest step stays climbable.
const CELL_HEIGHT: f64 = 0.125;
/// Recast counts heights in 16 bits.
const TALLEST: f64 = 60_000.0 * CELL_HEIGHT;
/// Recast needs this many cells around a tile, beyond the body's radius.
const BORDER_CELLS: u16 = 3;
const MOST_CORNERS: usize = 6;
/// Recast drops an island smaller than the first, and merges a region smaller than the second into its neighbour.
const SMALLEST_REGION_CELLS: u16 = 8;
const MERGED_REGION_CELLS: u16 = 400;
const CONTOUR_ERROR_CELLS: f32 = 1.1;
const LONGEST_EDGE_CELLS: u16 = 48;

/// What lies beyond an edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Neighbour {
    Nothing,
    Polygon(u16),
    /// The tile that is this far from its own.
    Tile(IVec2),
}

/// A convex piece of ground on which an NPC's centre may be.
pub struct NavPolygon {
    pub corners: SmallVec<[DVec3; MOST_CORNERS]>,
    /// For the edge from each corner to the next.
    pub neighbours: SmallVec<[Neighbour; MOST_CORNERS]>,
    pub centre: DVec3,
    pub bounds: Aabb,
    /// Those that it lies under.
    barriers: Vec<Barrier>,
}

impl NavPolygon {
    pub fn is_blocked(&self, is_shut: &dyn Fn(&Barrier) -> bool) -> bool {
        self.barriers.iter().any(is_shut)
    }

    pub fn edges(&self) -> impl Iterator<Item = ([DVec3; 2], Neighbour)> {
        let count = self.corners.len();
        (0..count).map(move |at| ([self.corners[at], self.corners[(at + 1) % count]], self.neighbours[at]))
    }

    /// Its height is only known to lie between those of the corners.
    pub fn nearest_point(&self, point: DVec3) -> DVec3 {
        let flat = point.truncate();
        let edges = || self.edges().map(|([a, b], _)| (a.truncate(), (b - a).truncate()));
        let side = |(start, run): (DVec2, DVec2), of: DVec2| run.perp_dot(of - start);
        let is_inside = edges().all(|edge| side(edge, flat) * side(edge, self.centre.truncate()) > 0.0);
        let on_edges = edges().map(|(start, run)| {
            start + run * ((flat - start).dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0)
        });
        let on_edge = || on_edges.min_by(|a, b| a.distance_squared(flat).total_cmp(&b.distance_squared(flat)));
        let nearest = if is_inside { flat } else { on_edge().unwrap_or(flat) };
        nearest.extend(point.z.clamp(self.bounds.min.z, self.bounds.max.z))
    }
}

struct NavTriangle {
    corners: [DVec3; 3],
    is_walkable: bool,
}

/// The triangles around a tile. Unlike a world, they can go to another thread.
pub struct TileGeometry {
    body_size: DVec3,
    bounds: Aabb,
    triangles: Vec<NavTriangle>,
    /// For its heightmaps and solid props, whose many triangles are gathered on the other thread.
    entities: Arc<EntityLists>,
    barriers: Vec<Barrier>,
}

fn radius_cells(body_size: DVec3) -> u16 {
    (body_size.x / 2.0 / CELL) as u16
}

impl TileGeometry {
    pub fn of(world: &World, tile: IVec2, body_size: DVec3, barriers_in: impl Fn(Aabb) -> Vec<Barrier>) -> Self {
        let corner = tile.as_dvec2() * TILE_SIZE;
        let border = f64::from(radius_cells(body_size) + BORDER_CELLS) * CELL;
        let depth = 4.0 * limits::COORDINATE;
        let bounds = Aabb { min: (corner - border).extend(-depth), max: (corner + TILE_SIZE + border).extend(depth) };
        let mut triangles = Vec::new();
        for brush in world.brushes_touching(bounds).filter(|brush| brush.is_solid() && brush.is_fixed()) {
            for (_, face) in brush.carved().touching(bounds) {
                let points = &face.polygon.points;
                let is_walkable = face.polygon.plane.normal.z >= STEEPEST;
                triangles.extend(
                    points[1..]
                        .windows(2)
                        .map(|pair| NavTriangle { corners: [points[0], pair[0], pair[1]], is_walkable }),
                );
            }
        }
        let barriers = barriers_in(bounds);
        Self { body_size, bounds, triangles, entities: world.entity_lists().clone(), barriers }
    }

    pub fn into_polygons(mut self) -> Vec<NavPolygon> {
        let bounds = self.bounds;
        let terrain = self.entities.terrains.iter().flat_map(|(_, terrain)| terrain.triangles_near(bounds));
        let is_gentle = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).normalize_or_zero().z.abs() >= STEEPEST_TERRAIN;
        self.triangles.extend(terrain.map(|corners| NavTriangle { corners, is_walkable: is_gentle(corners) }));
        let is_floor = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).normalize_or_zero().z.abs() >= STEEPEST;
        let of_props = self.entities.prop_triangles_near(bounds);
        self.triangles.extend(of_props.map(|corners| NavTriangle { corners, is_walkable: is_floor(corners) }));
        if self.triangles.is_empty() {
            return Vec::new();
        }
        let all = Aabb::of(self.triangles.iter().flat_map(|triangle| triangle.corners));
        // Half a cell off the grid that authors build on, so that rounding treats all their floors alike.
        self.bounds.min.z = all.min.z.floor() - 1.0 - CELL_HEIGHT / 2.0;
        self.bounds.max.z = (all.max.z + 1.0).min(self.bounds.min.z + TALLEST);
        match self.recast() {
            Ok(mesh) => self.polygons(&mesh),
            Err(error) => {
                log::warn!("NPCs find no paths around {}: {error}", self.bounds.centre().truncate());
                Vec::new()
            }
        }
    }

    /// Recast has Y up, and works from the tile's corner so that 32 bits are enough.
    fn recast(&self) -> Result<PolygonNavmesh, Box<dyn Error>> {
        let radius = radius_cells(self.body_size);
        let climb = (STEP_HEIGHT / CELL_HEIGHT) as u16;
        let height = (self.body_size.z / CELL_HEIGHT).ceil() as u16;
        let aabb = Aabb3d { min: Vec3::ZERO, max: self.bounds.size().xzy().as_vec3() };
        let mut field = HeightfieldBuilder { aabb, cell_size: CELL as f32, cell_height: CELL_HEIGHT as f32 }.build()?;
        for NavTriangle { corners, is_walkable } in &self.triangles {
            let corners: [Vec3A; 3] = corners.map(|corner| (corner - self.bounds.min).xzy().as_vec3a());
            let area = if *is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            field.rasterize_triangle(corners, area, climb)?;
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_ledge_spans(height, climb);
        field.filter_walkable_low_height_spans(height);
        let mut field = field.into_compact(height, climb)?;
        field.erode_walkable_area(radius);
        // No polygon spans two kinds of area, so each barrier's outline becomes edges of the mesh.
        for (area, barrier) in (1..AreaType::DEFAULT_WALKABLE.0).cycle().zip(&self.barriers) {
            let [min, max] = [barrier.ground.min, barrier.ground.max].map(|at| (at - self.bounds.min).as_vec3());
            let vertices = [min, min.with_x(max.x), max, min.with_y(max.y)].map(Vec3::truncate).into();
            field.mark_convex_poly_area(&ConvexVolume { vertices, min_y: min.z, max_y: max.z, area: AreaType(area) });
        }
        field.build_distance_field();
        field.build_regions(radius + BORDER_CELLS, SMALLEST_REGION_CELLS, MERGED_REGION_CELLS)?;
        let mut outlines = field.build_contours(CONTOUR_ERROR_CELLS, LONGEST_EDGE_CELLS, BuildContoursFlags::default());
        holes::join_to_outlines(&mut outlines.contours);
        Ok(outlines.into_polygon_mesh(MOST_CORNERS as u16)?)
    }

    fn polygons(&self, mesh: &PolygonNavmesh) -> Vec<NavPolygon> {
        const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];
        let origin = self.bounds.min + mesh.aabb.min.xzy().as_dvec3();
        let place =
            |at: u16| origin + mesh.vertices[usize::from(at)].xzy().as_dvec3() * DVec3::new(CELL, CELL, CELL_HEIGHT);
        let neighbour = |neighbour: &u16| match *neighbour {
            PolygonNavmesh::NO_CONNECTION => Neighbour::Nothing,
            side if side & RegionId::BORDER_REGION.bits() != 0 => Neighbour::Tile(SIDES[usize::from(side & 3)]),
            polygon => Neighbour::Polygon(polygon),
        };
        let polygons = mesh.polygons().zip(mesh.polygon_neighbors.chunks(MOST_CORNERS)).zip(&mesh.areas);
        let polygons = polygons.map(|((corners, neighbours), area)| {
            let corners: SmallVec<[DVec3; MOST_CORNERS]> = corners.map(place).collect();
            let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
            let is_over = |barrier: &Barrier| {
                *area != AreaType::DEFAULT_WALKABLE && barrier.ground.grown(CELL_HEIGHT).contains(centre)
            };
            NavPolygon {
                neighbours: neighbours.iter().map(neighbour).collect(),
                centre,
                barriers: self.barriers.iter().copied().filter(is_over).collect(),
                bounds: Aabb::of(corners.iter().copied()),
                corners,
            }
        });
        polygons.collect()
    }
}
