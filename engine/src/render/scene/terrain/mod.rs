//! Heightmaps, in tiles. The GPU holds only their vertices, since each view makes its own triangles.

mod layers;
pub mod min_mipmap;
pub mod quadtree;

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::lit_mesh::LitMesh;
use crate::{
    camera::Camera,
    document::LineId,
    geometry::Aabb,
    lighting::{Chart, LightRegion, Receivers, TerrainChart},
    render::{
        error::RenderError,
        resources::{arena::Allocation, store::GpuStore, vertex::Vertex},
    },
    world::{ObjectId, Terrain, World},
};
use layers::TerrainMaterials;
pub use layers::TileLayers;
use min_mipmap::MinMipmap;
use quadtree::{CellRect, Quadtree};

pub struct TerrainTile {
    pub bounds: Aabb,
    /// Row by row. Each tile has its own, since it has a lightmap of its own.
    pub vertices: Allocation,
    pub tree: Quadtree,
    pub layers: TileLayers,
    pub lit: LitMesh,
}

pub struct StoredTerrain {
    pub line: LineId,
    object: ObjectId,
    pub materials: TerrainMaterials,
    pub tiles: Vec<TerrainTile>,
    pub lowest: MinMipmap,
    pub terrain: Arc<Terrain>,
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
        for gone in self.stored.extract_if(.., |stored| !stored.can_follow(terrains)) {
            damage.push(gone.terrain.bounds());
            gone.tiles.into_iter().for_each(|tile| store.vertices.free(tile.vertices));
        }
        for (line, terrain) in terrains {
            let Some(object) = world.object_on(*line) else { continue };
            let covers = covers_of(terrain, terrains);
            match self.stored.iter_mut().find(|stored| stored.terrain.is_version_of(terrain)) {
                Some(stored) => stored.follow(terrain, covers, store, damage)?,
                None => {
                    damage.push(terrain.bounds());
                    self.stored.push(StoredTerrain::new(*line, object, terrain, covers, store)?);
                }
            }
        }
        Ok(())
    }

    pub fn lit_meshes(&mut self) -> impl Iterator<Item = &mut LitMesh> {
        self.stored.iter_mut().flat_map(|stored| &mut stored.tiles).map(|tile| &mut tile.lit)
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
        let materials = TerrainMaterials::new(terrain, &mut store.materials)?;
        let all = Vec::from_iter(0..terrain.tile_count());
        let vertices = |tile: &usize| (CellRect::of_tile(terrain, *tile).size() + 1).element_product() as usize;
        let vertex_count: usize = all.iter().map(vertices).sum();
        // With room for the brushes, since growing the arena copies it.
        store.vertices.reserve::<Vertex>(vertex_count + vertex_count / 16)?;
        let lowest = MinMipmap::new(terrain);
        let mut stored = Self { line, object, materials, tiles: Vec::new(), lowest, terrain: terrain.clone(), covers };
        stored.store_tiles(terrain, &all, store)?;
        Ok(stored)
    }

    /// Redoes the tiles that differ in another version of it, or of its covers.
    fn follow(
        &mut self,
        terrain: &Arc<Terrain>,
        covers: Vec<Arc<Terrain>>,
        store: &mut GpuStore,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        let old_covers = std::mem::replace(&mut self.covers, covers);
        for (new, old) in self.covers.iter().zip(&old_covers) {
            let changed = Aabb::enclosing(new.tiles_changed_since(old).map(|tile| new.tile_bounds(tile)));
            let column = Aabb { min: changed.min.with_z(f64::MIN), max: changed.max.with_z(f64::MAX) };
            for (at, tile) in self.tiles.iter_mut().enumerate().filter(|(_, tile)| tile.bounds.touches(&column)) {
                tile.tree = Quadtree::new(terrain, at, &self.covers);
            }
        }
        let changed = Vec::from_iter(terrain.tiles_changed_since(&self.terrain));
        for tile in changed.iter().copied().filter(|tile| terrain.is_tile_reshaped(&self.terrain, *tile)) {
            damage.push(terrain.tile_bounds(tile).union(&self.tiles[tile].bounds));
            self.lowest.update(terrain, terrain.tile_corners(tile));
        }
        self.store_tiles(terrain, &changed, store)?;
        self.terrain = terrain.clone();
        Ok(())
    }

    /// Replaces these tiles, or adds them if they come after the last.
    fn store_tiles(&mut self, terrain: &Arc<Terrain>, all: &[usize], store: &mut GpuStore) -> Result<(), RenderError> {
        /// Only so many tiles' vertices wait for their upload, so that a large heightmap is never held twice.
        const TILES_AT_ONCE: usize = 128;
        let (object, plain) = (self.object, self.materials.unpainted);
        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), terrain.normal(at), plain);
        for tiles in all.chunks(TILES_AT_ONCE) {
            let build = |tile: &usize| {
                let vertices = Vec::from_iter(CellRect::of_tile(terrain, *tile).vertices().map(vertex));
                let corners = terrain.tile_corners(*tile);
                let chart = TerrainChart { terrain: terrain.clone(), object, corners, first_vertex: 0 };
                let region = LightRegion::new(Receivers::Charts(vec![Chart::Terrain(chart)]));
                (*tile, vertices, Quadtree::new(terrain, *tile, &self.covers), region)
            };
            for (at, mut vertices, tree, region) in tiles.par_iter().map(build).collect::<Vec<_>>() {
                let layers = self.materials.paint(terrain, at, &mut vertices, &mut store.materials)?;
                let vertices = store.vertices.store_lit(&vertices)?;
                let lit = LitMesh::new(vertices.first, vec![region]);
                let tile = TerrainTile { bounds: terrain.tile_bounds(at), vertices, tree, layers, lit };
                match self.tiles.get_mut(at) {
                    Some(old) => store.vertices.free(std::mem::replace(old, tile).vertices),
                    None => self.tiles.push(tile),
                }
            }
        }
        Ok(())
    }

    /// Whether the world still has a version of it, under versions of the same covers.
    fn can_follow(&self, terrains: &[(LineId, Arc<Terrain>)]) -> bool {
        terrains.iter().find(|(_, terrain)| terrain.is_version_of(&self.terrain)).is_some_and(|(_, terrain)| {
            let covers = covers_of(terrain, terrains);
            covers.len() == self.covers.len() && covers.iter().zip(&self.covers).all(|(a, b)| a.is_version_of(b))
        })
    }
}

/// Whether the eye and all of its near plane are above a heightmap, so that nothing under it can show.
pub fn is_below_eye(terrain: &Terrain, camera: &Camera) -> bool {
    let around_near_plane = Aabb::around(camera.eye, DVec3::splat(4.0 * camera.near));
    terrain.height_at(camera.eye.truncate()).is_some_and(|top| top < camera.eye.z)
        && terrain.triangles_near(around_near_plane).next().is_none()
}

/// The widest come first, since the eye is above those most often. One with holes hides nothing for sure.
fn covers_of(terrain: &Terrain, all: &[(LineId, Arc<Terrain>)]) -> Vec<Arc<Terrain>> {
    const MOST: usize = 4;
    let can_cover = |other: &&Arc<Terrain>| {
        other.stamp() != terrain.stamp()
            && other.material().is_opaque()
            && !other.has_holes()
            && other.bounds().grown(-0.01).touches(&terrain.bounds())
    };
    let mut covers = Vec::from_iter(all.iter().map(|(_, other)| other).filter(can_cover).take(MOST).cloned());
    covers.sort_by_key(|cover| std::cmp::Reverse(cover.bounds().size().truncate().element_product() as u64));
    covers
}
