//! Where each block stands in the world: those of chunks, heightmaps and props, and those of movers.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DAffine3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    block::Block,
    bvh::LightRay,
    sources::{BlockKey, BlockSource},
};
use crate::{
    geometry::Aabb,
    lighting::digest,
    world::{ObjectId, Prop, Terrain, World},
};

/// The owner of a block in which each primitive has its own.
pub const MANY_OWNERS: u32 = u32::MAX;

/// A block in its place.
#[derive(Clone)]
pub struct PlacedBlock {
    pub key: BlockKey,
    pub source: BlockSource,
    pub block: Arc<OnceLock<Block>>,
    pub bounds: Aabb,
    pub owner: u32,
    pub local_from_world: Option<Affine3A>,
}

impl PlacedBlock {
    pub fn placement_digest(&self) -> u64 {
        self.local_from_world.map_or(0, |transform| digest::of(&transform.to_cols_array(), 0))
    }
}

/// A part of a mover, where it is written. Light that passes it is stored apart, and shown as it opens.
pub struct LightDoor {
    pub placed: PlacedBlock,
    pub object: ObjectId,
    /// Of the whole mover. The id is made from its place, so that stored light can name it.
    pub bounds: Aabb,
    pub id: u32,
}

pub type PlacedTerrain<'a> = (ObjectId, &'a Terrain);

pub fn terrains(world: &World) -> impl Iterator<Item = PlacedTerrain<'_>> {
    world.entity_lists().terrains.iter().filter_map(|(line, terrain)| Some((world.object_on(*line)?, &**terrain)))
}

pub fn version_in<'a>(world: &'a World, (id, terrain): PlacedTerrain) -> Option<&'a Terrain> {
    world.terrain(id).map(Arc::as_ref).filter(|other| other.is_version_of(terrain))
}

pub fn tile_blocks(id: ObjectId, terrain: &Terrain) -> impl Iterator<Item = PlacedBlock> {
    (0..terrain.tile_count()).map(move |tile| tile_block(id, terrain, tile))
}

pub fn tile_block(id: ObjectId, terrain: &Terrain, tile: usize) -> PlacedBlock {
    PlacedBlock {
        key: BlockKey::Terrain(terrain.stamp(), tile),
        source: BlockSource::Terrain(id, tile),
        block: Arc::default(),
        bounds: terrain.tile_bounds(tile),
        owner: id.index() as u32,
        local_from_world: None,
    }
}

/// Distances along it are the same.
#[inline]
pub fn local_ray(placed: &PlacedBlock, ray: &LightRay) -> LightRay {
    match &placed.local_from_world {
        Some(transform) => {
            LightRay::new(transform.transform_point3(ray.origin), transform.transform_vector3(ray.direction))
        }
        None => *ray,
    }
}

/// Places blocks, and shares those whose keys are equal.
pub struct Placer<'a> {
    pub world: &'a World,
    pub blocks: FxHashMap<BlockKey, Arc<OnceLock<Block>>>,
}

impl Placer<'_> {
    fn place(&mut self, key: BlockKey, source: BlockSource, bounds: Aabb, owner: u32) -> PlacedBlock {
        let block = self.blocks.entry(key).or_default().clone();
        PlacedBlock { key, source, block, bounds, owner, local_from_world: None }
    }

    fn place_prop(&mut self, prop: &Prop, id: ObjectId) -> PlacedBlock {
        let key = BlockKey::Model { model: prop.model().stamp(), image: prop.image().map(|image| image.stamp()) };
        let placement = prop.placement();
        let world_from_local = DAffine3::from_mat3_translation(placement.rotation * prop.scale(), placement.origin);
        let placed = self.place(key, BlockSource::Model(Box::new(prop.clone())), prop.bounds(), id.index() as u32);
        PlacedBlock { local_from_world: Some(world_from_local.inverse().as_affine3a()), ..placed }
    }

    /// But for the heightmaps.
    pub fn fixed(&mut self) -> Vec<PlacedBlock> {
        let (world, mut placed) = (self.world, Vec::new());
        for (key, chunk) in world.chunks() {
            placed.push(self.place(
                BlockKey::Chunk(chunk.stamp()),
                BlockSource::Chunk(*key),
                chunk.bounds(),
                MANY_OWNERS,
            ));
        }
        let props = world.entity_lists().props.iter().filter(|(_, prop)| prop.casts_baked_shadow());
        // A prop that is written twice must not stand in its own shadow.
        let mut seen = FxHashSet::default();
        let props = props.filter_map(|(line, prop)| Some(self.place_prop(prop, world.object_on(*line)?)));
        placed.extend(props.filter(|prop| seen.insert((prop.key, prop.placement_digest()))));
        placed
    }

    pub fn doors(&mut self) -> Vec<LightDoor> {
        let world = self.world;
        let mut doors = Vec::new();
        for mover in world.wiring().movers() {
            let mut parts = Vec::new();
            for brush in mover.brushes.iter().filter_map(|id| world.brush(*id)).filter(|brush| brush.is_drawn()) {
                let Some(chunk) = world.chunk_of(brush) else { continue };
                let (id, key) = (brush.id(), BlockKey::MovingBrush(brush.id(), chunk.stamp()));
                parts.push((id, self.place(key, BlockSource::MovingBrush(id), brush.bounds(), id.index() as u32)));
            }
            for prop in mover.props.iter().filter(|prop| prop.casts_baked_shadow()) {
                parts.extend(prop.mover_id().map(|id| (id, self.place_prop(prop, id))));
            }
            let bounds = Aabb::enclosing(parts.iter().map(|(_, placed)| placed.bounds));
            let id = (digest::of(&[bounds.min, bounds.max], 0) as u32).max(1);
            doors.extend(parts.into_iter().map(|(object, placed)| LightDoor { placed, object, bounds, id }));
        }
        doors
    }
}
