//! Makes a heightmap's tiles from its image and its patches.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2, Vec3};
use rayon::prelude::*;

use super::{
    LAYER_KEYS, PatchLines, Terrain, grid,
    patch::{FULL_HEIGHT, PatchSample, TILE_SIDE},
    tile::{HeightTile, PADDED_SIDE, TERRAIN_LAYERS, main_layer_of, shares_of},
};
use crate::{
    assets::Assets,
    document::{ArgId, Statement},
    geometry::Aabb,
    limits,
    paged_vec::PagedVec,
    problem::Fault,
    stamp::Stamp,
    world::{Material, uv::aspect_of},
};

const SMALLEST_SIZE: f64 = 0.01;
/// How wide one copy of the texture is at a scale of 1.
const TEXTURE_WIDTH: f64 = 8.0;

impl Terrain {
    /// As its image has it. The world then applies its patches.
    pub(in crate::world) fn new(
        statement: &Statement,
        assets: &Assets,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let layers = LAYER_KEYS.map(|key| {
            let image = statement.given_text(key).map(|path| assets.image(path));
            image.map(|image| Material::plain(Some(image.report(statement.span_of(key), faults)), Vec3::ONE))
        });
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
        let image = cells_of(statement).is_none().then(|| assets.image(statement.text(ArgId::Image)));
        let image = image.map(|image| image.report(statement.span_of(ArgId::Image), faults));
        let size = Self::size_in(statement, assets);
        if size.max_element() > limits::HEIGHTMAP_SIDE {
            return refuse("limit", format!("the limit for a heightmap is {} pixels a side", limits::HEIGHTMAP_SIDE));
        }

        let [first, others @ ..] = layers;
        let material = first.unwrap_or_else(|| Material::plain(None, Vec3::ONE));
        let aspect = material.image.as_deref().map_or(1.0, aspect_of);
        let mut terrain = Self {
            stamp: Stamp::new(),
            source: Stamp::new(),
            material,
            painted_materials: others,
            image,
            floor: centre.z,
            full_height: extent.z,
            edits: statement.text(ArgId::Edits).to_owned(),
            patches: PatchLines::default(),
            size,
            tile_counts: (size - 1 + TILE_SIDE - 1) / TILE_SIDE,
            tiles: PagedVec::default(),
            holes: Vec::new(),
            origin: (centre - extent / 2.0).truncate(),
            cell: extent.truncate() / (size - 1).as_dvec2(),
            repeat: TEXTURE_WIDTH * scale / DVec2::new(1.0, aspect),
            bounds: Aabb::EMPTY,
        };
        let tiles = (0..terrain.tile_counts.element_product() as usize).into_par_iter();
        let tiles: Vec<_> = tiles.map(|tile| Arc::new(terrain.build_tile(tile))).collect();
        terrain.tiles = tiles.into_iter().collect();
        terrain.find_bounds();
        Ok(terrain)
    }

    /// How many vertices a statement asks for along X and Y.
    pub(in crate::world) fn size_in(statement: &Statement, assets: &Assets) -> UVec2 {
        let pixels = || match assets.image(statement.text(ArgId::Image)) {
            image if image.is_placeholder() => UVec2::ZERO,
            image => image.asset.pixels().dimensions().into(),
        };
        cells_of(statement).map_or_else(pixels, |cells| cells.saturating_add(UVec2::ONE)).max(UVec2::splat(2))
    }

    /// The version that has these patches, unless this one does.
    pub(super) fn with_patches(&self, patches: &PatchLines) -> Option<Self> {
        let mut changed = Vec::new();
        for (these, others) in [(patches, &self.patches), (&self.patches, patches)] {
            let differing = these
                .iter()
                .filter(|(place, (_, patch))| others.get(place).is_none_or(|(_, other)| !Arc::ptr_eq(patch, other)));
            changed.extend(differing.map(|(place, _)| *place));
        }
        if changed.is_empty() {
            return None;
        }
        let around = |place: UVec2| grid(place.saturating_sub(UVec2::ONE), (place + 2).min(self.tile_counts));
        let mut reached = Vec::from_iter(changed.into_iter().flat_map(around).map(|place| self.tile_index(place)));
        reached.sort_unstable();
        reached.dedup();

        let mut terrain = Self { stamp: Stamp::new(), patches: patches.clone(), ..self.clone() };
        let rebuilt: Vec<HeightTile> = reached.par_iter().map(|tile| terrain.build_tile(*tile)).collect();
        let mut may_shrink = false;
        for (at, tile) in reached.into_iter().zip(rebuilt).filter(|(at, tile)| *self.tiles[*at] != *tile) {
            terrain.tiles[at] = Arc::new(tile);
            let (old, new) = (self.tile_bounds(at), terrain.tile_bounds(at));
            may_shrink |= old.min.z == self.bounds.min.z && new.min.z > old.min.z;
            may_shrink |= old.max.z == self.bounds.max.z && new.max.z < old.max.z;
            terrain.bounds = terrain.bounds.union(&new);
            if terrain.tiles[at].holes != self.tiles[at].holes {
                terrain.find_holes(at);
            }
        }
        if may_shrink {
            terrain.find_bounds();
        }
        Some(terrain)
    }

    /// Offsets are shares of its `height`, so they do nothing where that is zero.
    pub fn can_be_sculpted(&self) -> bool {
        self.full_height != 0.0
    }

    /// The height that a vertex has with an offset.
    pub fn height_with(&self, at: UVec2, offset: i32) -> f64 {
        const FARTHEST: f64 = 2.0 * limits::COORDINATE;
        (self.floor + (self.grey(at) + f64::from(offset) / FULL_HEIGHT) * self.full_height).clamp(-FARTHEST, FARTHEST)
    }

    /// The offset that puts a vertex at a height.
    pub fn offset_for(&self, at: UVec2, height: f64) -> i32 {
        (((height - self.floor) / self.full_height - self.grey(at)) * FULL_HEIGHT).round() as i32
    }

    fn grey(&self, at: UVec2) -> f64 {
        self.image.as_ref().filter(|image| !image.is_placeholder()).map_or(0.0, |image| {
            let pixel = at.min(UVec2::from(image.pixels().dimensions()) - 1);
            image.grey(pixel.x, pixel.y)
        })
    }

    fn build_tile(&self, index: usize) -> HeightTile {
        let [first, last] = self.tile_corners(index);
        let first_patch = first.saturating_sub(UVec2::ONE) / TILE_SIDE;
        let patches = Vec::from_iter(grid(first_patch, first_patch + 3).map(|place| self.patches.get(&place)));
        let sample = |at: UVec2| {
            let place = at / TILE_SIDE - first_patch;
            patches[(place.y * 3 + place.x) as usize].map_or(PatchSample::default(), |(_, patch)| patch.sample(at))
        };
        let heights = std::array::from_fn(|place| {
            let padded = UVec2::new(place as u32 % PADDED_SIDE, place as u32 / PADDED_SIDE);
            let at = (first + padded).saturating_add_signed(IVec2::NEG_ONE).min(self.size - 1);
            self.height_with(at, sample(at).offset) as f32
        });
        let own = || grid(first, last + 1).map(|at| heights[HeightTile::place_of(at - first)]);
        let (lowest, highest) = (own().fold(f32::MAX, f32::min), own().fold(f32::MIN, f32::max));
        let mut tile =
            HeightTile { heights, lowest, highest, holes: Default::default(), paint: Vec::new(), main_layer: 0 };
        if patches.iter().all(Option::is_none) {
            return tile;
        }

        for cell in grid(first, last).filter(|cell| sample(*cell).is_hole) {
            tile.holes[(cell.y - first.y) as usize] |= 1 << (cell.x - first.x);
        }
        // Paint stays in the patch while its texture is taken off the heightmap, and does not show.
        let has_texture = self.painted_materials.each_ref().map(Option::is_some);
        let shown = |at: UVec2| {
            let paint = sample(at.min(last)).paint;
            std::array::from_fn(|layer| if has_texture[layer] { paint[layer] } else { 0 })
        };
        let paint = Vec::from_iter(grid(first, first + TILE_SIDE + 1).map(shown));
        if paint.iter().any(|paint| *paint != [0; 3]) {
            let total = |layer: usize| paint.iter().map(|paint| u32::from(shares_of(*paint)[layer])).sum::<u32>();
            tile.main_layer = main_layer_of::<u32>(std::array::from_fn::<_, TERRAIN_LAYERS, _>(total));
            tile.paint = paint;
        }
        tile
    }

    fn find_holes(&mut self, tile: usize) {
        let [first, last] = self.tile_corners(tile);
        let corners =
            grid(first, last).filter(|cell| self.tiles[tile].is_hole(cell - first)).flat_map(|cell| [cell, cell + 1]);
        let bounds = Aabb::of(corners.map(|at| self.position(at).extend(0.0)));
        self.holes.retain(|(other, _)| *other != tile);
        self.holes.extend((!bounds.is_empty()).then_some((tile, bounds)));
    }

    fn find_bounds(&mut self) {
        let widen = |(low, high): (f32, f32), tile: &Arc<HeightTile>| (low.min(tile.lowest), high.max(tile.highest));
        let (low, high) = self.tiles.iter().fold((f32::MAX, f32::MIN), widen);
        self.bounds = self.box_of([UVec2::ZERO, self.size - 1], low, high);
    }
}

/// The cells of a heightmap that has no image. One number serves for both axes.
fn cells_of(statement: &Statement) -> Option<UVec2> {
    let cells = statement.vector(ArgId::Cells).truncate().as_uvec2();
    let is_given = statement.has(ArgId::Cells) && statement.text(ArgId::Image).is_empty();
    is_given.then(|| if cells.y == 0 { UVec2::splat(cells.x) } else { cells })
}
