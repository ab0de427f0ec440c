//! The heights at which a body has room in each column of a lattice, worked out in tiles as they are asked for.
//!
//! A body can move between neighbouring columns at any height that spans of both hold. Only faces block, so the
//! inside of a thick solid has spans too, but none of those joins a span outside.

use std::ops::Range;

use glam::{DVec3, IVec2};
use rustc_hash::FxHashMap;

use super::lattice::{ColumnLattice, ColumnRect};
use crate::{
    geometry::{Aabb, Polygon, SpatialIndex},
    sim::SweepHit,
    world::{Brush, World},
};

/// Columns along a tile's side.
const TILE: i32 = 16;
const TILE_COLUMNS: usize = (TILE * TILE) as usize;
/// Heights nearer than this are those of one surface.
const FLUSH: f64 = 0.02;

/// The heights between which the feet can be. Either may be infinite.
#[derive(Clone, Debug)]
pub struct FreeSpan {
    pub floor: f64,
    pub ceiling: f64,
    /// The floor is not too steep to stand on.
    pub is_ground: bool,
    ledges: Range<u32>,
}

/// Ground beside a column, and above the floor of its span.
#[derive(Clone, Copy, Debug)]
pub struct Ledge {
    pub low: f64,
    pub high: f64,
}

/// The heights that one face takes up in one column.
#[derive(Clone, Copy)]
struct FaceSlice {
    low: f64,
    high: f64,
    is_ground: bool,
}

#[derive(Clone, Default)]
struct ColumnFaces {
    slices: Vec<FaceSlice>,
    ledges: Vec<Ledge>,
}

pub struct SpanField<'a> {
    world: &'a World,
    lattice: ColumnLattice,
    body_height: f64,
    /// The wider columns in which ledges are looked for, if they are.
    ledge_lattice: Option<ColumnLattice>,
    /// The faces of solids besides the world's fixed ones.
    obstacles: Vec<Vec<Polygon>>,
    obstacle_index: SpatialIndex,
    /// For each column of a tile its first span, and then the end of the last.
    tiles: FxHashMap<IVec2, Box<[u32; TILE_COLUMNS + 1]>>,
    /// It only grows, so a span's number is never given to another.
    spans: Vec<FreeSpan>,
    ledges: Vec<Ledge>,
    scratch: Vec<ColumnFaces>,
    work: usize,
}

fn tile_of(column: IVec2) -> IVec2 {
    IVec2::new(column.x.div_euclid(TILE), column.y.div_euclid(TILE))
}

fn index_in_tile(column: IVec2) -> usize {
    (column.y.rem_euclid(TILE) * TILE + column.x.rem_euclid(TILE)) as usize
}

fn bounds_of(faces: &[Polygon]) -> Aabb {
    Aabb::enclosing(faces.iter().map(Polygon::bounds))
}

impl<'a> SpanField<'a> {
    pub fn new(world: &'a World, lattice: ColumnLattice, body_height: f64, obstacles: Vec<Vec<Polygon>>) -> Self {
        let solid = obstacles.iter().enumerate().filter(|(_, faces)| !faces.is_empty());
        Self {
            world,
            lattice,
            body_height,
            ledge_lattice: None,
            obstacle_index: SpatialIndex::new(solid.map(|(index, faces)| (index, bounds_of(faces)))),
            obstacles,
            tiles: FxHashMap::default(),
            spans: Vec::new(),
            ledges: Vec::new(),
            scratch: vec![ColumnFaces::default(); TILE_COLUMNS],
            work: 0,
        }
    }

    /// Also lists the ground within `half_width` of each column's middle.
    pub fn with_ledges(self, half_width: f64) -> Self {
        Self { ledge_lattice: Some(ColumnLattice { half_width, ..self.lattice }), ..self }
    }

    /// How many times a face has been put into a column.
    pub fn work(&self) -> usize {
        self.work
    }

    /// The numbers of a column's spans, from the bottom up.
    pub fn column(&mut self, column: IVec2) -> Range<usize> {
        self.known_column(column).unwrap_or_else(|| {
            self.build(tile_of(column));
            self.known_column(column).unwrap_or_default()
        })
    }

    /// `None` if nothing has asked for its tile yet.
    pub fn known_column(&self, column: IVec2) -> Option<Range<usize>> {
        let (firsts, index) = (self.tiles.get(&tile_of(column))?, index_in_tile(column));
        Some(firsts[index] as usize..firsts[index + 1] as usize)
    }

    pub fn span(&self, id: usize) -> &FreeSpan {
        &self.spans[id]
    }

    pub fn ledges(&self, id: usize) -> &[Ledge] {
        let ledges = &self.spans[id].ledges;
        &self.ledges[ledges.start as usize..ledges.end as usize]
    }

    /// The spans of a column that hold some height from `low` to `high`.
    pub fn spans_between(&mut self, column: IVec2, low: f64, high: f64) -> Range<usize> {
        let mut spans = self.column(column);
        while !spans.is_empty() && self.spans[spans.start].ceiling < low {
            spans.start += 1;
        }
        while !spans.is_empty() && self.spans[spans.end - 1].floor > high {
            spans.end -= 1;
        }
        spans
    }

    pub fn obstacle(&self, index: usize) -> &[Polygon] {
        &self.obstacles[index]
    }

    pub fn obstacle_faces(&self, near: Aabb) -> impl Iterator<Item = &Polygon> {
        self.obstacle_index.touching(near).flat_map(|index| &self.obstacles[index])
    }

    /// The columns, in known tiles, that get new spans if something within this box changes.
    pub fn tiles_touching(&self, bounds: Aabb) -> Vec<ColumnRect> {
        let columns = self.ledge_lattice.unwrap_or(self.lattice).touching(bounds);
        let tiles = ColumnRect { min: tile_of(columns.min), max: tile_of(columns.max) };
        let count = (tiles.max - tiles.min + 1).as_dvec2().element_product();
        let mut known: Vec<IVec2> = if count < self.tiles.len() as f64 {
            tiles.columns().filter(|tile| self.tiles.contains_key(tile)).collect()
        } else {
            self.tiles.keys().copied().filter(|tile| tiles.contains(*tile)).collect()
        };
        known.sort_by_key(|tile| tile.to_array());
        known.into_iter().map(|tile| ColumnRect { min: tile * TILE, max: tile * TILE + (TILE - 1) }).collect()
    }

    /// Puts an obstacle elsewhere. With no faces it is gone.
    pub fn set_obstacle(&mut self, index: usize, faces: Vec<Polygon>) {
        let new_bounds = (!faces.is_empty()).then(|| bounds_of(&faces));
        let old_faces = std::mem::replace(&mut self.obstacles[index], faces);
        let old_bounds = (!old_faces.is_empty()).then(|| bounds_of(&old_faces));
        if old_bounds.is_some() || new_bounds.is_some() {
            self.obstacle_index.set(index, new_bounds);
        }
        for bounds in old_bounds.into_iter().chain(new_bounds) {
            for rect in self.tiles_touching(bounds) {
                self.tiles.remove(&tile_of(rect.min));
            }
        }
    }

    fn build(&mut self, tile: IVec2) {
        let rect = ColumnRect { min: tile * TILE, max: tile * TILE + (TILE - 1) };
        let mut columns = std::mem::take(&mut self.scratch);
        self.work += self.gather(rect, &mut columns) + TILE_COLUMNS;
        let mut firsts = Box::new([0; TILE_COLUMNS + 1]);
        for (index, column) in columns.iter_mut().enumerate() {
            firsts[index] = self.spans.len() as u32;
            self.add_spans(column);
            column.slices.clear();
            column.ledges.clear();
        }
        firsts[TILE_COLUMNS] = self.spans.len() as u32;
        self.tiles.insert(tile, firsts);
        self.scratch = columns;
    }

    /// Puts every solid face into the columns of a tile. Returns the work that took.
    fn gather(&self, rect: ColumnRect, columns: &mut [ColumnFaces]) -> usize {
        let bounds = self.ledge_lattice.unwrap_or(self.lattice).bounds(rect, f64::MIN, f64::MAX);
        let mut work = 0;
        let mut add = |points: &[DVec3], normal: DVec3, is_terrain: bool| {
            let is_ground = SweepHit { fraction: 0.0, normal, is_terrain }.is_ground(DVec3::Z);
            work += 1 + self.lattice.rasterise(points, rect, |column, low, high| {
                columns[index_in_tile(column)].slices.push(FaceSlice { low, high, is_ground });
            });
            if let Some(wider) = self.ledge_lattice.filter(|_| is_ground && (is_terrain || self.is_exposed(points))) {
                work += wider.rasterise(points, rect, |column, low, high| {
                    columns[index_in_tile(column)].ledges.push(Ledge { low, high });
                });
            }
        };
        let solids = self.world.brushes_touching(bounds).filter(|brush| is_fixed_solid(brush));
        let fixed = solids.flat_map(|brush| brush.carved().touching(bounds)).map(|(_, face)| &face.polygon);
        for polygon in fixed.chain(self.obstacle_faces(bounds)) {
            add(&polygon.points, polygon.plane.normal, false);
        }
        for (_, terrain) in &self.world.entity_lists().terrains {
            for [a, b, c] in terrain.triangles_near(bounds) {
                add(&[a, b, c], (b - a).cross(c - a).normalize_or_zero().abs(), true);
            }
        }
        for [a, b, c] in self.world.entity_lists().prop_triangles_near(bounds) {
            add(&[a, b, c], (b - a).cross(c - a).normalize_or_zero().abs(), false);
        }
        work
    }

    /// The seam between two brushes of one wall is no ledge.
    fn is_exposed(&self, points: &[DVec3]) -> bool {
        let centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let edge_middles = points.iter().zip(points.iter().cycle().skip(1)).map(|(from, to)| from.midpoint(*to));
        let rim = edge_middles.chain(points.iter().copied()).map(|point| point.move_towards(centre, FLUSH));
        [centre].into_iter().chain(rim).any(|point| !is_in_solid(self.world, point + DVec3::Z * FLUSH))
    }

    fn add_spans(&mut self, column: &mut ColumnFaces) {
        column.slices.sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
        let (mut floor, mut is_ground) = (f64::NEG_INFINITY, false);
        for slice in &column.slices {
            let ceiling = slice.low - self.body_height;
            if ceiling >= floor {
                self.add_span(floor, ceiling, is_ground, &column.ledges);
            }
            if slice.high > floor + FLUSH {
                is_ground = slice.is_ground;
            } else if slice.high > floor - FLUSH {
                is_ground |= slice.is_ground;
            }
            floor = floor.max(slice.high);
        }
        self.add_span(floor, f64::INFINITY, is_ground, &column.ledges);
    }

    fn add_span(&mut self, floor: f64, ceiling: f64, is_ground: bool, ledges: &[Ledge]) {
        let first = self.ledges.len() as u32;
        self.ledges.extend(ledges.iter().filter(|ledge| ledge.high > floor + FLUSH && ledge.low <= ceiling));
        self.spans.push(FreeSpan { floor, ceiling, is_ground, ledges: first..self.ledges.len() as u32 });
    }
}

fn is_fixed_solid(brush: &Brush) -> bool {
    brush.is_solid() && brush.is_fixed()
}

pub(super) fn is_in_solid(world: &World, point: DVec3) -> bool {
    world.brushes_touching(Aabb::of([point])).any(|brush| is_fixed_solid(brush) && world.is_inside(brush, point))
}
