use std::sync::Arc;

use glam::DVec3;

use super::{
    RenderError,
    chunks::{Chunks, Demand},
    lights::Lights,
    props::Props,
    store::Store,
    terrain::Terrains,
};
use crate::{
    assets::Assets,
    geometry::Aabb,
    gl::{Filter, GlError, Gpu},
    limits, profile_scope,
    stamp::Stamp,
    world::World,
};

/// A world as the GPU holds it.
pub struct Scene {
    /// Images and models are kept as long as the world has these.
    pub assets: Arc<Assets>,
    world: Option<Stamp>,
    pub scenery: Option<Stamp>,
    /// Of all that can cast a shadow and stays put.
    pub bounds: Aabb,
    /// Where such things have come or gone since the shadow maps last heard.
    pub damage: Vec<Aabb>,
    pub store: Store,
    pub chunks: Chunks,
    pub lights: Lights,
    pub props: Props,
    pub terrains: Terrains,
}

impl Scene {
    pub fn new(gpu: &Gpu, world: &World, filter: Filter) -> Result<Self, GlError> {
        Ok(Self {
            assets: world.assets().clone(),
            world: None,
            scenery: None,
            bounds: Aabb::EMPTY,
            // Maps may be left from another world.
            damage: vec![Aabb::around(DVec3::ZERO, DVec3::splat(4.0 * limits::COORDINATE))],
            store: Store::new(gpu, filter)?,
            chunks: Chunks::new(world),
            lights: Lights::new(gpu, &world.scenery().lights)?,
            props: Props::new(gpu)?,
            terrains: Terrains::new(gpu)?,
        })
    }

    /// Redoes what has changed in the world since the last call.
    pub fn sync(&mut self, gpu: &Gpu, world: &World, demand: Demand) -> Result<(), RenderError> {
        self.chunks.include_buried(world, demand.buried);
        let has_changed = self.world != Some(world.stamp());
        if !has_changed && !self.chunks.is_loading() {
            return Ok(());
        }
        profile_scope!("world.sync");
        if has_changed {
            self.follow(gpu, world)?;
        }
        self.chunks.load(world, demand.eye, &mut self.store, &mut self.damage)?;
        Ok(gpu.check()?)
    }

    fn follow(&mut self, gpu: &Gpu, world: &World) -> Result<(), RenderError> {
        self.chunks.compare(world, &mut self.store, &mut self.damage);
        let scenery = world.scenery();
        if self.scenery != Some(scenery.stamp) {
            if !self.lights.are(&scenery.lights) {
                self.lights = Lights::new(gpu, &scenery.lights)?;
            }
            self.props.sync(&scenery.props, &mut self.store, &self.lights, &mut self.damage)?;
            self.terrains.sync(&scenery.terrains, &mut self.store, &self.lights, &mut self.damage)?;
        }
        let chunks = world.chunks().values().map(|chunk| chunk.bounds().with_cull_margin());
        let (props, terrains) =
            (scenery.props.iter().map(|(_, p)| p.bounds()), scenery.terrains.iter().map(|(_, t)| t.bounds()));
        self.bounds = Aabb::enclosing(chunks.chain(props).chain(terrains).chain([Aabb::of([DVec3::ZERO])]));
        (self.world, self.scenery) = (Some(world.stamp()), Some(scenery.stamp));
        Ok(())
    }
}
