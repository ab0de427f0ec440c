//! A chunk's mesh with its regions of light, ready to be stored. It needs no GL.

use std::sync::{Arc, OnceLock};

use super::mesh::ChunkMesh;
use crate::{
    lighting::{LightRegion, Receivers},
    world::{ChunkKey, World},
};

pub struct MeshedChunk {
    pub mesh: ChunkMesh,
    pub regions: Vec<LightRegion>,
    has_buried: bool,
}

impl MeshedChunk {
    pub fn new(world: &World, key: ChunkKey, has_buried: bool) -> Self {
        let mesh = ChunkMesh::new(world, &world.chunks()[&key], has_buried);
        Self { regions: mesh.charts(world).into_iter().map(LightRegion::new).collect(), mesh, has_buried }
    }

    /// Drops its charts, which take more room than its mesh. If it is ever lit, `world` gives them again.
    pub fn defer_charts(&mut self, world: &Arc<World>, key: ChunkKey) {
        let (charts, has_buried) = (Arc::new(OnceLock::new()), self.has_buried);
        let defer = |(at, region): (usize, LightRegion)| {
            let (world, charts) = (world.clone(), charts.clone());
            region.deferred(move || {
                let mesh = || ChunkMesh::new(&world, &world.chunks()[&key], has_buried);
                let all: &Vec<Arc<Receivers>> =
                    charts.get_or_init(|| mesh().charts(&world).into_iter().map(Arc::new).collect());
                all[at].clone()
            })
        };
        self.regions = std::mem::take(&mut self.regions).into_iter().enumerate().map(defer).collect();
    }
}
