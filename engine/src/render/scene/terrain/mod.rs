//! Heightmaps, in tiles that can be culled one by one.

mod tiles;

use std::{ops::Range, sync::Arc};

use glam::{DVec3, UVec2};
use rayon::prelude::*;

use super::{lights::Lights, simplify::StoredLod};
use crate::{
    camera::Frustum,
    document::LineId,
    geometry::Aabb,
    render::{
        error::RenderError,
        resources::{
            arena::Allocation,
            runs::{BatchRun, shifted},
            store::{GpuStore, TRIANGLES_A_BOX},
            vertex::Vertex,
        },
    },
    world::{Terrain, grid},
};
use tiles::{CellBlock, TILE_SIDE, block_corners, blocks, coarse_tile, covers_of, exposed_tile, index_of};

/// In cells, which have two triangles each.
const BOX_SIDE: u32 = (TRIANGLES_A_BOX as u32 / 2).isqrt();

pub struct TerrainTile {
    pub bounds: Aabb,
    pub run: BatchRun,
    pub coarse: Option<StoredLod>,
    /// The triangles that no other heightmap buries.
    pub exposed: Range<usize>,
    /// A bit for each of the terrain's `covers` that buries any of the others.
    pub buried_by: u8,
}

pub struct StoredTerrain {
    pub line: LineId,
    vertices: Allocation,
    indices: Allocation,
    pub tiles: Vec<TerrainTile>,
    /// The same triangles in smaller blocks, for depth maps.
    boxes: Vec<CellBlock>,
    terrain: Arc<Terrain>,
    /// Other heightmaps in the same place, as authors lay them to mix textures.
    pub covers: Vec<Arc<Terrain>>,
}

#[derive(Default)]
pub struct Terrains {
    pub stored: Vec<StoredTerrain>,
}

impl Terrains {
    pub fn sync(
        &mut self,
        terrains: &[(LineId, Arc<Terrain>)],
        store: &mut GpuStore,
        lights: &Lights,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        for gone in self.stored.extract_if(.., |stored| !stored.is_current(terrains)) {
            damage.push(gone.terrain.bounds());
            store.vertices.free(gone.vertices);
            store.indices.free(gone.indices);
        }
        for (line, terrain) in terrains {
            if self.stored.iter().all(|stored| stored.terrain.stamp() != terrain.stamp()) {
                damage.push(terrain.bounds());
                self.stored.push(StoredTerrain::new(*line, terrain, covers_of(terrain, terrains), store)?);
            }
        }
        for tile in self.stored.iter_mut().flat_map(|stored| &mut stored.tiles) {
            tile.run.is_lamp_lit = lights.any_lamp_reaches(tile.bounds);
        }
        Ok(())
    }
}

impl StoredTerrain {
    fn new(
        line: LineId,
        terrain: &Arc<Terrain>,
        covers: Vec<Arc<Terrain>>,
        store: &mut GpuStore,
    ) -> Result<Self, RenderError> {
        let material = store.materials.id(terrain.material())?;
        let batch = store.materials.batch_id(material);
        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), DVec3::Z, material);
        let vertices = store.vertices.store(&Vec::from_iter(grid(UVec2::ZERO, terrain.size()).map(vertex)))?;
        let tile_blocks = Vec::from_iter(blocks(terrain, TILE_SIDE));
        let reduced: Vec<_> = tile_blocks
            .par_iter()
            .map(|block| (coarse_tile(terrain, block.start, &vertices), exposed_tile(terrain, block.start, &covers)))
            .collect();

        let index = |corner| index_of(corner, terrain, &vertices);
        let mut indices = Vec::new();
        let mut tiles = Vec::new();
        for (block, (coarse, exposed)) in tile_blocks.into_iter().zip(reduced) {
            let all = append(&mut indices, block_corners(terrain, block.start, TILE_SIDE).map(index));
            tiles.push(TerrainTile {
                bounds: block.bounds,
                coarse: coarse.map(|lod| StoredLod { indices: append(&mut indices, lod.indices), error: lod.error }),
                exposed: match exposed.buried_by {
                    0 => all.clone(),
                    _ => append(&mut indices, exposed.corners.into_iter().map(index)),
                },
                buried_by: exposed.buried_by,
                run: BatchRun { batch, is_lamp_lit: true, range: all },
            });
        }
        let indices = store.indices.store(&indices)?;
        for tile in &mut tiles {
            let coarse = tile.coarse.iter_mut().map(|lod| &mut lod.indices);
            for range in coarse.chain([&mut tile.run.range, &mut tile.exposed]) {
                *range = shifted(range, indices.first);
            }
        }
        let boxes = blocks(terrain, BOX_SIDE).collect();
        Ok(Self { line, vertices, indices, tiles, boxes, terrain: terrain.clone(), covers })
    }

    /// Whether the world still has it, under the same covers.
    fn is_current(&self, terrains: &[(LineId, Arc<Terrain>)]) -> bool {
        let stamp = |terrain: &Arc<Terrain>| terrain.stamp();
        terrains.iter().any(|(_, terrain)| terrain.stamp() == self.terrain.stamp())
            && covers_of(&self.terrain, terrains).iter().map(stamp).eq(self.covers.iter().map(stamp))
    }

    /// Adds the triangles that a volume may hold.
    pub fn list_within(&self, volume: &Frustum, indices: &mut Vec<u32>) {
        if !volume.may_see(&self.terrain.bounds()) {
            return;
        }
        for block in self.boxes.iter().filter(|block| volume.may_see(&block.bounds)) {
            let corners = block_corners(&self.terrain, block.start, BOX_SIDE);
            indices.extend(corners.map(|corner| index_of(corner, &self.terrain, &self.vertices)));
        }
    }
}

/// Returns where the new indices lie.
fn append(indices: &mut Vec<u32>, new: impl IntoIterator<Item = u32>) -> Range<usize> {
    let start = indices.len();
    indices.extend(new);
    start..indices.len()
}
