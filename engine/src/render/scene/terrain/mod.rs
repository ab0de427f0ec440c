//! Heightmaps, in tiles. The GPU holds only their vertices, since each view makes its own triangles.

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
use min_mipmap::MinMipmap;
use quadtree::{CellRect, Quadtree};

pub struct TerrainTile {
    pub bounds: Aabb,
    /// Row by row. Each tile has its own, since it has a lightmap of its own.
    pub vertices: Allocation,
    pub tree: Quadtree,
}

pub struct StoredTerrain {
    pub line: LineId,
    pub lit: LitMesh,
    pub batch: usize,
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
        for gone in self.stored.extract_if(.., |stored| !stored.is_current(terrains)) {
            damage.push(gone.terrain.bounds());
            gone.tiles.into_iter().for_each(|tile| store.vertices.free(tile.vertices));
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
        /// Only so many tiles' vertices wait for their upload, so that a large heightmap is never held twice.
        const TILES_AT_ONCE: usize = 128;
        let material = store.materials.id(terrain.material())?;
        let rects = Vec::from_iter(CellRect::tiles_of(terrain));
        let vertex_count: usize = rects.iter().map(|rect| (rect.size() + 1).element_product() as usize).sum();
        // With room for the brushes, since growing the arena copies it.
        store.vertices.reserve::<Vertex>(vertex_count + vertex_count / 16)?;

        let vertex = |at| Vertex::new(terrain.vertex(at), terrain.uv(at), terrain.normal(at), material);
        let build =
            |rect: &CellRect| (Vec::from_iter(rect.vertices().map(vertex)), Quadtree::new(terrain, *rect, &covers));
        let mut tiles = Vec::new();
        for rects in rects.chunks(TILES_AT_ONCE) {
            for (vertices, tree) in rects.par_iter().map(build).collect::<Vec<_>>() {
                let bounds = terrain.bounds_between(tree.rect.first, tree.rect.last);
                tiles.push(TerrainTile { bounds, vertices: store.vertices.store_lit(&vertices)?, tree });
            }
        }
        let region = |tile: &TerrainTile| {
            let (corners, first_vertex) = ([tile.tree.rect.first, tile.tree.rect.last], tile.vertices.first as u32);
            let chart = TerrainChart { terrain: terrain.clone(), object, corners, first_vertex };
            LightRegion::new(Receivers::Charts(vec![Chart::Terrain(chart)]))
        };
        Ok(Self {
            line,
            lit: LitMesh::new(0, tiles.par_iter().map(region).collect()),
            batch: store.materials.batch_id(material),
            tiles,
            lowest: MinMipmap::new(terrain),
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
}

/// Whether the eye and all of its near plane are above a heightmap, so that nothing under it can show.
pub fn is_below_eye(terrain: &Terrain, camera: &Camera) -> bool {
    let around_near_plane = Aabb::around(camera.eye, DVec3::splat(4.0 * camera.near));
    terrain.height_at(camera.eye.truncate()).is_some_and(|top| top < camera.eye.z)
        && terrain.triangles_near(around_near_plane).next().is_none()
}

/// The widest come first, since the eye is above those most often.
fn covers_of(terrain: &Terrain, all: &[(LineId, Arc<Terrain>)]) -> Vec<Arc<Terrain>> {
    const MOST: usize = 4;
    let can_cover = |other: &&Arc<Terrain>| {
        other.stamp() != terrain.stamp()
            && other.material().is_opaque()
            && other.bounds().grown(-0.01).touches(&terrain.bounds())
    };
    let mut covers = Vec::from_iter(all.iter().map(|(_, other)| other).filter(can_cover).take(MOST).cloned());
    covers.sort_by_key(|cover| std::cmp::Reverse(cover.bounds().size().truncate().element_product() as u64));
    covers
}
