//! A world as the GPU holds it. It is the same for every pane, and follows the world by its stamps.

pub mod chunks;
pub mod groups;
pub mod impostor;
mod leaf_order;
pub mod light;
pub mod lit_mesh;
pub mod mesh;
mod meshed_chunk;
pub mod models;
pub mod particle_images;
pub mod props;
mod simplify;
pub mod stored_chunk;
mod streaming;
pub mod terrain;

use std::sync::Arc;

use glam::DVec3;

use super::{
    error::RenderError,
    resources::{sampling::Sampling, store::GpuStore},
};
use crate::{
    assets::Assets,
    geometry::Aabb,
    gl::{GlError, Gpu},
    lighting::LightCache,
    limits, profile_scope,
    stamp::Stamp,
    world::World,
};
use chunks::{ChunkRequest, Chunks};
use light::{LightRequest, SceneLight};
use particle_images::ParticleImages;
use props::Props;
use terrain::Terrains;

/// An error leaves it sound, and the next [`GpuScene::sync`] goes on where the last one stopped.
pub struct GpuScene {
    /// Images and models are kept as long as the world has these.
    assets: Arc<Assets>,
    /// The world that it was made for, before any edit.
    first_world: Stamp,
    /// The world that it has caught up with.
    world: Option<Stamp>,
    pub scenery: Option<Stamp>,
    overflow: Option<MaterialOverflow>,
    /// Of all that can cast a shadow and stays put.
    pub bounds: Aabb,
    /// Where such things have come or gone since the panes were last told.
    pub damage: Vec<Aabb>,
    pub store: GpuStore,
    pub chunks: Chunks,
    pub light: SceneLight,
    pub props: Props,
    pub terrains: Terrains,
    pub particle_images: ParticleImages,
}

/// A world whose materials did not fit. Meshing it again would only find the same.
struct MaterialOverflow {
    world: Stamp,
    limit: usize,
}

impl GpuScene {
    pub fn new(
        gpu: &Gpu,
        world: &World,
        sampling: Sampling,
        light_cache: Option<Arc<LightCache>>,
    ) -> Result<Self, GlError> {
        let copy = Arc::new(world.clone());
        Ok(Self {
            assets: world.assets().clone(),
            first_world: world.stamp(),
            world: None,
            scenery: None,
            overflow: None,
            bounds: Aabb::EMPTY,
            // Panes may have depth maps of another world.
            damage: vec![Aabb::around(DVec3::ZERO, DVec3::splat(4.0 * limits::COORDINATE))],
            light: SceneLight::new(gpu, &copy, sampling, light_cache)?,
            store: GpuStore::new(gpu, sampling)?,
            chunks: Chunks::new(copy),
            props: Props::default(),
            terrains: Terrains::default(),
            particle_images: ParticleImages::default(),
        })
    }

    pub fn can_follow(&self, world: &World) -> bool {
        Arc::ptr_eq(&self.assets, world.assets())
    }

    /// Whether its tables may hold what the world has since lost.
    pub fn has_leftovers(&self, world: &World) -> bool {
        self.first_world != world.stamp()
    }

    /// Whether later frames will bring more of the world.
    pub fn is_loading(&self) -> bool {
        self.chunks.is_loading() && self.overflow.is_none()
    }

    /// Redoes what has changed in the world since the last call.
    pub fn sync(&mut self, gpu: &Gpu, world: &World, request: ChunkRequest) -> Result<(), RenderError> {
        self.overflow.take_if(|overflow| overflow.world != world.stamp());
        if let Some(overflow) = &self.overflow {
            return Err(RenderError::TooManyMaterials(overflow.limit));
        }
        let synced = self.catch_up(gpu, world, request);
        if let Err(RenderError::TooManyMaterials(limit)) = synced {
            self.overflow = Some(MaterialOverflow { world: world.stamp(), limit });
        }
        synced
    }

    /// Brings the light of what a view may see up to date. It comes after culling, and before any list is made.
    pub fn update_light(&mut self, request: &LightRequest) -> Result<(), GlError> {
        self.light.update(request, &mut self.store, &mut self.props)
    }

    /// Stores the indices that draw a chunk whole. It is left until a view is about to do so.
    pub fn index_chunk(&mut self, chunk: usize) -> Result<(), GlError> {
        self.chunks.stored[chunk].store_indices(&mut self.store)
    }

    fn catch_up(&mut self, gpu: &Gpu, world: &World, request: ChunkRequest) -> Result<(), RenderError> {
        self.chunks.include_buried(world, request.buried);
        let has_changed = self.world != Some(world.stamp());
        if !has_changed && !self.chunks.is_loading() {
            return Ok(());
        }
        profile_scope!("world.sync");
        let followed = if has_changed { self.follow(gpu, world) } else { Ok(()) };
        let loaded = followed.and_then(|()| self.chunks.load(world, request.eye, &mut self.store, &mut self.damage));
        // Also after an error, since the light must never write to vertices that have been freed.
        let chunks = self.chunks.stored.values_mut().map(|chunk| &mut chunk.lit);
        let terrains = self.terrains.lit_meshes();
        self.light.follow(world, chunks.chain(terrains).chain([&mut self.props.lit]).collect());
        loaded?;
        Ok(gpu.check()?)
    }

    fn follow(&mut self, gpu: &Gpu, world: &World) -> Result<(), RenderError> {
        // If this fails part of the way, the scene matches no world.
        self.world = None;
        self.chunks.compare(world, &mut self.store, &mut self.damage);
        let scenery = world.entity_lists();
        if self.scenery.take() != Some(scenery.stamp) {
            self.props.sync(world, &mut self.store, &mut self.damage)?;
            self.terrains.sync(world, &mut self.store, &mut self.damage)?;
            self.particle_images.sync(gpu, &scenery.emitters)?;
        }
        let chunks = world.chunks().values().map(|chunk| chunk.bounds().with_cull_margin());
        let props = scenery.props.iter().map(|(_, prop)| prop.bounds());
        let terrains = scenery.terrains.iter().map(|(_, terrain)| terrain.bounds());
        self.bounds = Aabb::enclosing(chunks.chain(props).chain(terrains).chain([Aabb::of([DVec3::ZERO])]));
        self.world = Some(world.stamp());
        self.scenery = Some(scenery.stamp);
        Ok(())
    }
}
