//! A tile of a heightmap as a quadtree, which says how well two triangles would stand for each rectangle of it.

use std::sync::Arc;

use glam::{FloatExt, U8Vec4, UVec2};

use crate::world::{TILE_SIDE, Terrain, grid};

/// Of a tile's rectangles that are larger than a cell.
const NODE_COUNT: usize = (TILE_SIDE * TILE_SIDE - 1) as usize / 3;

/// The cells between two vertices of a heightmap.
#[derive(Clone, Copy)]
pub struct CellRect {
    pub first: UVec2,
    pub last: UVec2,
}

impl CellRect {
    pub fn of_tile(terrain: &Terrain, tile: usize) -> Self {
        let [first, last] = terrain.tile_corners(tile);
        Self { first, last }
    }

    #[inline]
    pub fn size(self) -> UVec2 {
        self.last - self.first
    }

    #[inline]
    pub fn is_cell(self) -> bool {
        self.size() == UVec2::ONE
    }

    #[inline]
    pub fn middle(self) -> UVec2 {
        (self.first + self.last) / 2
    }

    /// Bits 0 and 1 pick the greater X and Y. A rectangle that is one cell wide has only two.
    #[inline]
    pub fn quarter(self, which: usize) -> Option<Self> {
        let (is_upper, middle) = (glam::BVec2::new(which & 1 != 0, which & 2 != 0), self.middle());
        let first = UVec2::select(is_upper, middle, self.first);
        let last = UVec2::select(is_upper, self.last, middle);
        first.cmplt(last).all().then_some(Self { first, last })
    }

    /// Row by row.
    pub fn vertices(self) -> impl Iterator<Item = UVec2> {
        grid(self.first, self.last + 1)
    }

    /// The place of one of its vertices among them.
    #[inline]
    pub fn place_of(self, vertex: UVec2) -> u32 {
        (vertex.y - self.first.y) * (self.last.x - self.first.x + 1) + vertex.x - self.first.x
    }

    #[inline]
    pub fn vertex_at(self, place: u32) -> UVec2 {
        let row_length = self.size().x + 1;
        self.first + UVec2::new(place % row_length, place / row_length)
    }
}

#[derive(Clone, Copy, Default)]
pub struct QuadNode {
    /// How far an edge moves if two triangles are drawn in its place. It is infinite if it has a hole.
    pub error: f32,
    pub lowest: f32,
    pub highest: f32,
    /// A bit for each of the covers that bury it together, or none if any of it is bare.
    pub buried_by: u8,
}

pub struct Quadtree {
    pub rect: CellRect,
    /// The root is first, and the others lie at [`Self::child`].
    pub nodes: Box<[QuadNode; NODE_COUNT]>,
    /// For the two triangles of each cell, the bit of a cover that buries it. It is empty without covers.
    buried_by: Vec<[u8; 2]>,
    is_painted: bool,
}

impl Quadtree {
    /// `covers` are the other heightmaps in the same place.
    pub fn new(terrain: &Terrain, tile: usize, covers: &[Arc<Terrain>]) -> Self {
        let rect = CellRect::of_tile(terrain, tile);
        let cover_of = |corners: [UVec2; 3]| {
            let triangle = corners.map(|at| terrain.vertex(at));
            covers.iter().position(|cover| cover.buries(triangle)).map_or(0, |bit| 1_u8 << bit)
        };
        let cells = grid(rect.first, if covers.is_empty() { rect.first } else { rect.last });
        let buried_by = cells.map(|cell| Terrain::cell_triangles(cell).map(cover_of)).collect();
        let mut tree = Self {
            rect,
            nodes: Box::new([QuadNode::default(); NODE_COUNT]),
            buried_by,
            is_painted: terrain.is_tile_painted(tile),
        };
        let clearances = Vec::from_iter(covers.iter().map(|cover| clearances(terrain, rect, cover)));
        tree.measure(terrain, &clearances, 0, rect);
        tree
    }

    #[inline]
    pub fn child(node: usize, quarter: usize) -> usize {
        4 * node + 1 + quarter
    }

    /// For each of a cell's triangles.
    #[inline]
    pub fn covers_of(&self, cell: UVec2) -> [u8; 2] {
        let within = cell - self.rect.first;
        self.buried_by.get((within.y * self.rect.size().x + within.x) as usize).copied().unwrap_or_default()
    }

    /// Fills in a node and those below it, and returns its `buried_by`.
    fn measure(&mut self, terrain: &Terrain, clearances: &[Vec<f32>], node: usize, rect: CellRect) -> u8 {
        let together = |a: u8, b: u8| if a == 0 || b == 0 { 0 } else { a | b };
        if rect.is_cell() {
            let [a, b] = self.covers_of(rect.first);
            return together(a, b);
        }
        let quarters = (0..4).filter_map(|which| Some((Self::child(node, which), rect.quarter(which)?)));
        let buried = quarters.map(|(child, quarter)| self.measure(terrain, clearances, child, quarter));
        let buried_by = buried.reduce(together).unwrap_or(0);

        let mut measured = QuadNode { buried_by, ..flatten(terrain, rect) };
        // Where two heightmaps cross at a small angle, a small change of height moves the line between them far.
        if clearances.iter().any(|all| self.least_clearance(all, rect) < 2.0 * measured.error) {
            let width = (terrain.position(rect.last) - terrain.position(rect.first)).max_element();
            measured.error = measured.error.max(width as f32 / 2.0);
        }
        if self.is_painted {
            measured.error = measured.error.max(paint_error(terrain, rect));
        }
        if terrain.has_holes() && grid(rect.first, rect.last).any(|cell| terrain.is_hole(cell)) {
            measured.error = f32::INFINITY;
        }
        self.nodes[node] = measured;
        buried_by
    }

    /// How near a rectangle comes to a cover, from above or below.
    fn least_clearance(&self, clearances: &[f32], rect: CellRect) -> f32 {
        let within = rect.vertices().map(|at| clearances[self.rect.place_of(at) as usize]);
        let (least, most) = within.fold((f32::MAX, f32::MIN), |(least, most), one| (least.min(one), most.max(one)));
        least.max(-most).max(0.0)
    }
}

/// How far each vertex lies above a cover. Beyond its edge that is NaN, which `min` and `max` skip.
fn clearances(terrain: &Terrain, rect: CellRect, cover: &Terrain) -> Vec<f32> {
    let above = |at| cover.height_at(terrain.position(at)).map_or(f32::NAN, |top| terrain.height(at) - top as f32);
    rect.vertices().map(above).collect()
}

/// Compares a rectangle with the two triangles between its corners.
fn flatten(terrain: &Terrain, rect: CellRect) -> QuadNode {
    let CellRect { first, last } = rect;
    let [near, right, far, left] =
        [first, last.with_y(first.y), last, first.with_y(last.y)].map(|at| terrain.height(at));
    let step = rect.size().as_vec2().recip();
    let mut node = QuadNode { error: 0.0, lowest: near, highest: near, buried_by: 0 };
    for y in first.y..last.y + 1 {
        let v = (y - first.y) as f32 * step.y;
        for (x, height) in terrain.row(y, first.x, last.x).iter().enumerate() {
            let u = x as f32 * step.x;
            let rise =
                if u >= v { (right - near) * u + (far - right) * v } else { (left - near) * v + (far - left) * u };
            node.error = node.error.max((near + rise - height).abs());
            node.lowest = node.lowest.min(*height);
            node.highest = node.highest.max(*height);
        }
    }
    node.error = node.error.max(diagonal_error(terrain, rect));
    node
}

/// The diagonal of an oblong passes between the vertices, where the ground may twist away from it.
fn diagonal_error(terrain: &Terrain, rect: CellRect) -> f32 {
    let CellRect { first, last } = rect;
    let (size, start, end) = (rect.size(), terrain.height(first), terrain.height(last));
    let steps = size.max_element();
    let error_at = |step: u32| {
        let (before, beyond) = (first + size * step / steps, size * step % steps);
        let after = before + beyond.min(UVec2::ONE);
        let ground = terrain.height(before).lerp(terrain.height(after), beyond.max_element() as f32 / steps as f32);
        (start.lerp(end, step as f32 / steps as f32) - ground).abs()
    };
    if size.x == size.y { 0.0 } else { (1..steps).map(error_at).fold(0.0, f32::max) }
}

/// How far the border between two textures moves if a rectangle is drawn as two triangles.
fn paint_error(terrain: &Terrain, rect: CellRect) -> f32 {
    /// Such a border is soft, and is mostly seen at a slant, so less of its movement shows than of a ridge's.
    const SHOWN_SHARE: f32 = 0.125;
    let CellRect { first, last } = rect;
    let shares = |at: UVec2| U8Vec4::from(terrain.shares(at)).as_vec4() / 255.0;
    let [near, right, far, left] = [first, last.with_y(first.y), last, first.with_y(last.y)].map(shares);
    let difference = |at: UVec2| {
        let along = (at - first).as_vec2() / rect.size().as_vec2();
        let side = if along.x >= along.y { right } else { left };
        let drawn = near + (side - near) * along.max_element() + (far - side) * along.min_element();
        (drawn - shares(at)).abs().max_element()
    };
    let width = (terrain.position(last) - terrain.position(first)).max_element() as f32;
    SHOWN_SHARE * width * rect.vertices().map(difference).fold(0.0, f32::max)
}
