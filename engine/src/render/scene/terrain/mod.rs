//! Heightmaps, in tiles that can be culled one by one.

mod tiles;

use std::{ops::Range, sync::Arc};

use glam::DVec3;
use rayon::prelude::*;

use super::{lit_mesh::LitMesh, simplify::StoredLod};
use crate::{
    camera::Frustum,
    document::LineId,
    geometry::Aabb,
    lighting::{Chart, LightRegion, Receivers, TerrainChart},
    render::{
        error::RenderError,
        resources::{
            arena::Allocation,
            runs::{BatchRun, shifted},
            store::{GpuStore, TRIANGLES_A_BOX},
            vertex::Vertex,
        },
    },
    world::{ObjectId, Terrain, World, grid},
};
use tiles::{CellBlock, TILE_SIDE, TileVertices, block_corners, blocks, coarse_tile, covers_of, exposed_tile};

/// In cells, which have two triangles each.
const BOX_SIDE: u32 = (TRIANGLES_A_BOX as u32 / 2).isqrt();

pub struct TerrainTile {
    pub bounds: Aabb,
    vertices: TileVertices,
    pub run: BatchRun,
    pub coarse: Option<StoredLod>,
    /// The triangles that no other heightmap buries.
    pub exposed: Range<usize>,
    /// A bit for each of the terrain's `covers` that buries any of the others.
    pub buried_by: u8,
}

pub struct StoredTerrain {
    pub line: LineId,
    pub lit: LitMesh,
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
    pub fn sync(&mut self, world: &World, store: &mut GpuStore, damage: &mut Vec<Aabb>) -> Result<(), RenderError> {
        let terrains = &world.entity_lists().terrains;
        for gone in self.stored.extract_if(.., |stored| !stored.is_current(terrains)) {
            damage.push(gone.terrain.bounds());
            store.vertices.free(gone.vertices);
            store.indices.free(gone.indices);
        }
        for (line, terrain) in terrains {
            if let Some(object) = world.object_on(*line)
                && self.stored.iter().all(|stored| stored.terrain.stamp() != terrain.stamp())
            {
                damage.push(terrain.bounds());
                self.stored.push(StoredTerrain::new(*line, object, terrain, covers_of(terrain, terrains), store)?);
            }
        }
        Ok(())
    }
}

impl StoredTerrain {
    pub fn bounds(&self) -> Aabb {
        self.terrain.bounds()
    }

    fn new(
        line: LineId,
        object: ObjectId,
        terrain: &Arc<Terrain>,
        covers: Vec<Arc<Terrain>>,
        store: &mut GpuStore,
    ) -> Result<Self, RenderError> {
        let material = store.materials.id(terrain.material())?;
        let batch = store.materials.batch_id(material);
        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), DVec3::Z, material);
        let tile_blocks = Vec::from_iter(blocks(terrain, TILE_SIDE));
        // Each tile has vertices of its own, since it has a lightmap of its own.
        let mut vertices = Vec::new();
        let mut regions = Vec::new();
        let mut tile_vertices = Vec::new();
        for CellBlock { start, .. } in &tile_blocks {
            let last = (start + TILE_SIDE).min(terrain.size() - 1);
            let first_vertex = vertices.len() as u32;
            let chart = TerrainChart { terrain: terrain.clone(), object, corners: [*start, last], first_vertex };
            regions.push(LightRegion::new(Receivers::Charts(vec![Chart::Terrain(chart)])));
            tile_vertices.push(TileVertices { start: *start, width: last.x - start.x + 1, first: first_vertex });
            vertices.extend(grid(*start, last + 1).map(vertex));
        }
        let vertices = store.vertices.store_lit(&vertices)?;
        tile_vertices.iter_mut().for_each(|tile| tile.first += vertices.first as u32);
        let reduced: Vec<_> = tile_vertices
            .par_iter()
            .map(|tile| (coarse_tile(terrain, tile), exposed_tile(terrain, tile.start, &covers)))
            .collect();

        let mut indices = Vec::new();
        let mut tiles = Vec::new();
        for ((block, own), (coarse, exposed)) in tile_blocks.into_iter().zip(tile_vertices).zip(reduced) {
            let index = |corner| own.index_of(corner);
            let all = append(&mut indices, block_corners(terrain, block.start, TILE_SIDE).map(index));
            tiles.push(TerrainTile {
                bounds: block.bounds,
                vertices: own,
                coarse: coarse.map(|lod| StoredLod { indices: append(&mut indices, lod.indices), error: lod.error }),
                exposed: match exposed.buried_by {
                    0 => all.clone(),
                    _ => append(&mut indices, exposed.corners.into_iter().map(index)),
                },
                buried_by: exposed.buried_by,
                run: BatchRun { batch, is_flashed: false, is_sunless: false, range: all },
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
        Ok(Self {
            line,
            lit: LitMesh::new(vertices.first, regions),
            vertices,
            indices,
            tiles,
            boxes,
            terrain: terrain.clone(),
            covers,
        })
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
            let (tile, tiles_a_row) = (block.start / TILE_SIDE, (self.terrain.size().x - 1).div_ceil(TILE_SIDE));
            let vertices = &self.tiles[(tile.y * tiles_a_row + tile.x) as usize].vertices;
            indices.extend(corners.map(|corner| vertices.index_of(corner)));
        }
    }
}

/// Returns where the new indices lie.
fn append(indices: &mut Vec<u32>, new: impl IntoIterator<Item = u32>) -> Range<usize> {
    let start = indices.len();
    indices.extend(new);
    start..indices.len()
}
