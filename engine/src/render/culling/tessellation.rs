//! Makes the triangles of a heightmap for one viewpoint: few where it is far or even, and none where it cannot show.
//!
//! Each tile's quadtree is split until its leaves are exact enough. A leaf then takes in the corners that finer
//! neighbours have put on its edges, so nothing cracks.

use std::ops::Range;

use glam::{DVec2, UVec2};

use crate::{
    geometry::Aabb,
    render::scene::terrain::{
        StoredTerrain, TerrainTile,
        quadtree::{CellRect, Quadtree},
    },
    world::Terrain,
};

/// What a viewpoint needs of a heightmap.
pub trait TerrainViewer {
    /// The triangles of a tile come in the order of their distance from here.
    fn position(&self) -> DVec2;

    fn may_see_tile(&self, bounds: &Aabb) -> bool;

    /// The same for a part of a tile, which may not be worth a test.
    fn may_see_part(&self, bounds: &Aabb) -> bool;

    /// The error, in units, that goes unseen anywhere in a box.
    fn tolerance(&self, bounds: &Aabb) -> f32;

    /// A bit for each of the heightmap's covers that it cannot see under.
    fn hiding_covers(&self) -> u8;
}

struct QuadLeaf {
    rect: CellRect,
    /// Of its two triangles.
    is_shown: [bool; 2],
}

/// A tile of which something shows.
pub struct TessellatedTile {
    /// Its place among the heightmap's.
    pub index: usize,
    pub bounds: Aabb,
    pub indices: Range<usize>,
    /// Whether any of its triangles spans several cells.
    pub is_coarse: bool,
}

/// It keeps its room from frame to frame.
#[derive(Default)]
pub struct Tessellator {
    leaves: Vec<QuadLeaf>,
    /// Each tile's place, and its part of `leaves`.
    tiles: Vec<(usize, Range<usize>)>,
    /// A bit for each vertex of the heightmap, set where a split has halved an edge.
    splits: Vec<u64>,
    row_length: u32,
    /// The vertices along two edges of a leaf, from their common corner on.
    legs: [Vec<UVec2>; 2],
}

impl Tessellator {
    /// Adds to `indices`, and tells `visit` of each tile.
    pub fn tessellate(
        &mut self,
        stored: &StoredTerrain,
        viewer: &impl TerrainViewer,
        indices: &mut Vec<u32>,
        mut visit: impl FnMut(TessellatedTile),
    ) {
        if !viewer.may_see_tile(&stored.bounds()) {
            return;
        }
        self.leaves.clear();
        self.splits.clear();
        self.splits.resize((stored.terrain.size().element_product() as usize).div_ceil(64), 0);
        self.row_length = stored.terrain.size().x;
        for (at, tile) in stored.tiles.iter().enumerate().filter(|(_, tile)| viewer.may_see_tile(&tile.bounds)) {
            let first = self.leaves.len();
            self.select(&stored.terrain, &tile.tree, viewer, 0, tile.tree.rect);
            self.tiles.push((at, first..self.leaves.len()));
        }
        while let Some((at, leaves)) = self.tiles.pop() {
            let (tile, first) = (&stored.tiles[at], indices.len());
            let is_coarse = self.leaves[leaves.clone()].iter().any(|leaf| !leaf.rect.is_cell());
            leaves.for_each(|leaf| self.triangulate(tile, leaf, indices));
            if indices.len() > first {
                visit(TessellatedTile { index: at, bounds: tile.bounds, indices: first..indices.len(), is_coarse });
            }
        }
    }

    /// Finds the leaves at and below a node.
    fn select(&mut self, terrain: &Terrain, tree: &Quadtree, viewer: &impl TerrainViewer, at: usize, rect: CellRect) {
        let is_hidden = |buried_by: u8| buried_by != 0 && buried_by & !viewer.hiding_covers() == 0;
        if rect.is_cell() {
            if terrain.is_hole(rect.first) {
                return;
            }
            let [a, b] = tree.covers_of(rect.first);
            return self.leaves.push(QuadLeaf { rect, is_shown: [!is_hidden(a), !is_hidden(b)] });
        }
        let node = &tree.nodes[at];
        if is_hidden(node.buried_by) {
            return;
        }
        let bounds = Aabb {
            min: terrain.position(rect.first).extend(node.lowest.into()),
            max: terrain.position(rect.last).extend(node.highest.into()),
        };
        if node.error < viewer.tolerance(&bounds) {
            return self.leaves.push(QuadLeaf { rect, is_shown: [true; 2] });
        }
        // Before the test, so that a neighbour keeps its shape as this comes into view.
        let middle = rect.middle();
        for corner in [rect.first, rect.last] {
            self.mark_split(middle.with_x(corner.x));
            self.mark_split(middle.with_y(corner.y));
        }
        if at != 0 && !viewer.may_see_part(&bounds) {
            return;
        }
        let nearest = viewer.position().cmpgt(terrain.position(middle)).bitmask() as usize;
        for step in 0..4 {
            if let Some(quarter) = rect.quarter(nearest ^ step) {
                self.select(terrain, tree, viewer, Quadtree::child(at, nearest ^ step), quarter);
            }
        }
    }

    #[inline]
    fn mark_split(&mut self, vertex: UVec2) {
        let bit = vertex.y * self.row_length + vertex.x;
        self.splits[bit as usize / 64] |= 1 << (bit % 64);
    }

    #[inline]
    fn is_split(&self, vertex: UVec2) -> bool {
        let bit = vertex.y * self.row_length + vertex.x;
        self.splits[bit as usize / 64] & 1 << (bit % 64) != 0
    }

    fn triangulate(&mut self, tile: &TerrainTile, leaf: usize, indices: &mut Vec<u32>) {
        let QuadLeaf { rect, is_shown } = self.leaves[leaf];
        let CellRect { first, last } = rect;
        let mut add = |[a, b, c]: [UVec2; 3]| {
            let index = |corner| tile.vertices.first as u32 + tile.tree.rect.place_of(corner);
            indices.extend_from_slice(&[index(a), index(b), index(c)]);
        };
        // Each starts at its right angle.
        let halves = [[last.with_y(first.y), last, first], [first.with_y(last.y), first, last]];
        for (half, _) in halves.into_iter().zip(is_shown).filter(|(_, is_shown)| *is_shown) {
            if rect.is_cell() { add(half) } else { self.stitch(half, &mut add) }
        }
    }

    /// Fills a right triangle with a strip between the vertices on its two legs.
    fn stitch(&mut self, [corner, first_end, second_end]: [UVec2; 3], add: &mut impl FnMut([UVec2; 3])) {
        for (leg, end) in [first_end, second_end].into_iter().enumerate() {
            self.legs[leg].clear();
            self.follow_edge(leg, corner, end);
        }
        let (mut first, mut second) = (&self.legs[0][..], &self.legs[1][..]);
        add([corner, first[0], second[0]]);
        let next_distance = |leg: &[UVec2]| leg.get(1).map_or(u32::MAX, |next| next.manhattan_distance(corner));
        while first.len() + second.len() > 2 {
            if next_distance(first) < next_distance(second) {
                add([first[0], first[1], second[0]]);
                first = &first[1..];
            } else {
                add([first[0], second[1], second[0]]);
                second = &second[1..];
            }
        }
    }

    fn follow_edge(&mut self, leg: usize, from: UVec2, to: UVec2) {
        let middle = (from + to) / 2;
        if from.manhattan_distance(to) > 1 && self.is_split(middle) {
            self.follow_edge(leg, from, middle);
            self.follow_edge(leg, middle, to);
        } else {
            self.legs[leg].push(to);
        }
    }
}
