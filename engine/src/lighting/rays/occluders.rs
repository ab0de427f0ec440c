//! Everything in a world that stops light, as blocks under one hierarchy, and the questions that light asks of it.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{
    block::{AreaLight, Block, Primitive},
    bvh::{Bvh, LightRay},
    placement::{
        LightDoor, MANY_OWNERS, PlacedBlock, PlacedTerrain, Placer, local_ray, terrains, tile_block, tile_blocks,
        version_in,
    },
    sources::{BlockSource, is_fitting},
};
use crate::{
    geometry::Aabb,
    lighting::{digest, layers::DoorSet},
    paged_vec::PagedVec,
    world::{Brush, ChunkKey, Material, ObjectId, Pass, Surface, Terrain, World},
};

/// A prop no larger than this casts no shadow from a lamp within its bounds.
const PROP_FITTING: f64 = 5.0;

/// Where a ray ends.
pub enum RayEnd {
    Nothing,
    /// On a face that shows the sky.
    Sky {
        distance: f32,
    },
    /// `normal` is on the ray's side.
    Surface {
        distance: f32,
        normal: Vec3,
        albedo: Vec3,
        emission: Vec3,
        is_back: bool,
    },
}

/// What lies between two points that are next to each other on a surface.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Clear,
    Blocked,
    /// The first point is behind a face, as under terrain or inside a prop, and the second is not.
    FromUnderCover,
}

pub struct Occluders {
    /// A copy, whose geometry is the real one's.
    world: Arc<World>,
    /// The tiles of the heightmaps come first.
    placed: PagedVec<PlacedBlock>,
    bvh: Bvh,
    doors: Vec<LightDoor>,
    door_bvh: Bvh,
    /// The divided brushes that stop light. No block has their inside.
    divided: Vec<ObjectId>,
    divided_bvh: Bvh,
    /// Without any, whatever a ray toward the sky meets stops it, and there is no need to find the nearest.
    has_sky_faces: OnceLock<bool>,
}

impl Occluders {
    pub fn new(world: &Arc<World>) -> Self {
        let mut placer = Placer { world, blocks: FxHashMap::default() };
        let tiles = terrains(world).flat_map(|(id, terrain)| tile_blocks(id, terrain));
        let placed = PagedVec::from_iter(tiles.chain(placer.fixed()));
        let bvh = Bvh::new(placed.iter().map(|placed| placed.bounds));
        Self::indexed(world.clone(), placed, bvh, placer.doors())
    }

    fn indexed(world: Arc<World>, placed: PagedVec<PlacedBlock>, bvh: Bvh, doors: Vec<LightDoor>) -> Self {
        let door_bvh = Bvh::new(doors.iter().map(|door| door.placed.bounds));
        let divided = divided_solids(&world);
        let divided_bvh = Bvh::new(divided.iter().map(|brush| brush.bounds()));
        let divided = divided.into_iter().map(Brush::id).collect();
        Self { world, placed, bvh, doors, door_bvh, divided, divided_bvh, has_sky_faces: OnceLock::new() }
    }

    /// Those of the edited world, which share all the blocks that they can, and where they differ. `None` if nowhere.
    pub fn after_edit(&self, world: &World) -> Option<(Self, Vec<Aabb>)> {
        let mut placer =
            Placer { world, blocks: self.all_but_tiles().map(|placed| (placed.key, placed.block.clone())).collect() };
        let (placed, doors) = (placer.fixed(), placer.doors());
        let identity = |placed: &PlacedBlock| (placed.key, placed.owner, placed.placement_digest());
        let before: Vec<&PlacedBlock> = self.all_but_tiles().collect();
        let after: Vec<&PlacedBlock> = placed.iter().chain(doors.iter().map(|door| &door.placed)).collect();
        let mut damage = Vec::new();
        for (these, others) in [(&before, &after), (&after, &before)] {
            let others: FxHashSet<_> = others.iter().map(|other| identity(other)).collect();
            damage.extend(these.iter().filter(|one| !others.contains(&identity(one))).map(|one| one.bounds));
        }
        // A part that comes or goes changes the id of its whole mover.
        let ids: FxHashSet<_> = self.doors.iter().map(|door| (door.object, door.id)).collect();
        damage
            .extend(doors.iter().filter(|door| !ids.contains(&(door.object, door.id))).map(|door| door.placed.bounds));

        // With the same blocks in the same order, only tiles have changed, and the hierarchy need only fit them again.
        let is_same_terrain = |(old, new): (PlacedTerrain, PlacedTerrain)| old.0 == new.0 && old.1.is_version_of(new.1);
        let has_same_order = before.iter().map(|one| identity(one)).eq(after.iter().map(|one| identity(one)))
            && terrains(&self.world).count() == terrains(world).count()
            && terrains(&self.world).zip(terrains(world)).all(is_same_terrain);
        let new_tiles = self.tiles_to_replace(world, &mut damage);
        if damage.is_empty() {
            return None;
        }
        let (mut all, replaced) = self.with_tiles_replaced(world, &new_tiles);
        let bvh = if has_same_order {
            self.bvh.refitted(|at| replaced.binary_search(&at).is_ok().then(|| all[at].bounds))
        } else {
            all = self.tiles_in_order_of(world, &all).into_iter().chain(placed).collect();
            Bvh::new(all.iter().map(|placed| placed.bounds))
        };
        Some((Self::indexed(Arc::new(world.without_text()), all, bvh, doors), damage))
    }

    /// For each heightmap of the edited world, the tiles that stop or bounce light differently. A new one has none.
    /// Adds them to `damage`, and the heightmaps that are new or gone.
    fn tiles_to_replace(&self, world: &World, damage: &mut Vec<Aabb>) -> Vec<Vec<usize>> {
        let gone = terrains(&self.world).filter(|old| version_in(world, *old).is_none());
        damage.extend(gone.map(|(_, old)| old.bounds()));
        let changed_tiles = |(id, new): PlacedTerrain| {
            let Some(old) = version_in(&self.world, (id, new)) else {
                damage.push(new.bounds());
                return Vec::new();
            };
            let matters =
                |tile: &usize| new.is_tile_reshaped(old, *tile) || new.tile_material(*tile) != old.tile_material(*tile);
            let tiles = Vec::from_iter(new.tiles_changed_since(old).filter(matters));
            damage.extend(tiles.iter().map(|tile| new.tile_bounds(*tile).union(&old.tile_bounds(*tile))));
            tiles
        };
        terrains(world).map(changed_tiles).collect()
    }

    /// Its blocks in their old order, and the places of those that are new.
    fn with_tiles_replaced(&self, world: &World, to_replace: &[Vec<usize>]) -> (PagedVec<PlacedBlock>, Vec<usize>) {
        let mut all = self.placed.clone();
        let mut replaced = Vec::new();
        for ((id, terrain), tiles) in terrains(world).zip(to_replace) {
            let first = self.first_tile_of(id);
            for tile in tiles {
                all[first + tile] = tile_block(id, terrain, *tile);
                replaced.push(first + tile);
            }
        }
        (all, replaced)
    }

    fn first_tile_of(&self, id: ObjectId) -> usize {
        terrains(&self.world).take_while(|(other, _)| *other != id).map(|(_, other)| other.tile_count()).sum()
    }

    /// The edited world's tiles. Those of heightmaps that it had before come from `kept`, which has the old order.
    fn tiles_in_order_of(&self, world: &World, kept: &PagedVec<PlacedBlock>) -> Vec<PlacedBlock> {
        let mut all = Vec::with_capacity(kept.len());
        for (id, terrain) in terrains(world) {
            if version_in(&self.world, (id, terrain)).is_some() {
                let first = self.first_tile_of(id);
                all.extend((first..first + terrain.tile_count()).map(|at| kept[at].clone()));
            } else {
                all.extend(tile_blocks(id, terrain));
            }
        }
        all
    }

    fn all_but_tiles(&self) -> impl Iterator<Item = &PlacedBlock> {
        let tiles: usize = terrains(&self.world).map(|(_, terrain)| terrain.tile_count()).sum();
        (tiles..self.placed.len()).map(|at| &self.placed[at]).chain(self.doors.iter().map(|door| &door.placed))
    }

    /// As it stops light. Its paint may be out of date.
    pub fn terrain(&self, id: ObjectId) -> Option<&Terrain> {
        self.world.terrain(id).map(Arc::as_ref)
    }

    /// Each part of a mover, with the mover's id in a [`DoorSet`] and its bounds.
    pub fn doors(&self) -> impl Iterator<Item = (ObjectId, u32, Aabb)> {
        self.doors.iter().map(|door| (door.object, door.id, door.bounds))
    }

    #[inline]
    fn block<'a>(&self, placed: &'a PlacedBlock) -> &'a Block {
        placed.block.get_or_init(|| placed.source.build(&self.world))
    }

    #[inline]
    fn trace_block<const NEAREST: bool>(
        &self,
        placed: &PlacedBlock,
        ray: &LightRay,
        reach: &mut f32,
        ignored: &[u32],
    ) -> Option<Primitive> {
        if placed.owner == MANY_OWNERS {
            self.block(placed).trace::<NEAREST>(ray, reach, |owner| ignored.is_empty() || !ignored.contains(&owner))
        } else if ignored.contains(&placed.owner) {
            None
        } else {
            self.block(placed).trace::<NEAREST>(&local_ray(placed, ray), reach, |_| true)
        }
    }

    /// `None` if something stops the ray within `reach`, and otherwise the doors that it passes. Here and below,
    /// `ignored` holds the indices of objects that do not count.
    pub fn passage(&self, ray: &LightRay, mut reach: f32, ignored: &[u32]) -> Option<DoorSet> {
        let visit = &mut |at: usize, _, reach: &mut f32| {
            self.trace_block::<false>(&self.placed[at], ray, reach, ignored).is_some()
        };
        if self.bvh.trace::<false>(ray, &mut reach, visit) { None } else { self.doors_on(ray, reach, ignored) }
    }

    /// As [`Self::passage`], for a ray that must reach the sky or a face that shows it.
    pub fn passage_to_sky(&self, ray: &LightRay, ignored: &[u32]) -> Option<DoorSet> {
        let shows_sky = |surface: &Surface| surface.material.pass() == Some(Pass::Portal);
        if !*self.has_sky_faces.get_or_init(|| self.world.brushes().flat_map(Brush::surfaces).any(shows_sky)) {
            return self.passage(ray, f32::MAX, ignored);
        }
        match self.nearest(ray, f32::MAX, ignored) {
            None => self.doors_on(ray, f32::MAX, ignored),
            Some((distance, placed, primitive)) if self.block(placed).material(&primitive).is_sky => {
                self.doors_on(ray, distance, ignored)
            }
            Some(_) => None,
        }
    }

    /// `None` if there are more than a set holds.
    #[inline]
    pub fn doors_on(&self, ray: &LightRay, mut reach: f32, ignored: &[u32]) -> Option<DoorSet> {
        let mut doors = Some(DoorSet::NONE);
        self.door_bvh.trace::<false>(ray, &mut reach, &mut |at, _, reach| {
            let door = &self.doors[at];
            if self.trace_block::<false>(&door.placed, ray, &mut { *reach }, ignored).is_some() {
                doors = doors.and_then(|doors| doors.with(door.id));
            }
            doors.is_none()
        });
        doors
    }

    #[inline]
    fn nearest(&self, ray: &LightRay, mut reach: f32, ignored: &[u32]) -> Option<(f32, &PlacedBlock, Primitive)> {
        let mut found = None;
        self.bvh.trace::<true>(ray, &mut reach, &mut |at, _, reach| {
            let placed = &self.placed[at];
            if let Some(primitive) = self.trace_block::<true>(placed, ray, reach, ignored) {
                found = Some((placed, primitive));
            }
            false
        });
        found.map(|(placed, primitive)| (reach, placed, primitive))
    }

    /// How far the ray goes, up to `reach`. Doors do not count.
    pub fn clearance(&self, ray: &LightRay, reach: f32, ignored: &[u32]) -> f32 {
        self.nearest(ray, reach, ignored).map_or(reach, |(distance, ..)| distance)
    }

    /// As [`Self::clearance`], with doors as they stand when shut.
    pub fn clearance_with_doors(&self, ray: &LightRay, reach: f32, ignored: &[u32]) -> f32 {
        let mut reach = self.clearance(ray, reach, ignored);
        self.door_bvh.trace::<true>(ray, &mut reach, &mut |at, _, reach| {
            self.trace_block::<true>(&self.doors[at].placed, ray, reach, ignored);
            false
        });
        reach
    }

    /// Doors do not count.
    pub fn end_of(&self, ray: &LightRay, reach: f32, ignored: &[u32]) -> RayEnd {
        let Some((distance, placed, primitive)) = self.nearest(ray, reach, ignored) else { return RayEnd::Nothing };
        let material = self.block(placed).material(&primitive);
        if material.is_sky {
            return RayEnd::Sky { distance };
        }
        let (normal, is_back) = primitive.side(&local_ray(placed, ray), distance);
        let normal = placed.local_from_world.map_or(normal, |transform| transform.matrix3.transpose() * normal);
        RayEnd::Surface {
            distance,
            normal: normal.normalize_or_zero() * if is_back { -1.0 } else { 1.0 },
            albedo: material.albedo,
            emission: material.emission,
            is_back: is_back && !material.is_two_sided,
        }
    }

    pub fn link(&self, from: Vec3, to: Vec3, ignored: &[u32]) -> Link {
        let ray = LightRay::new(from, to - from);
        let Some((distance, placed, primitive)) = self.nearest(&ray, 1.0, ignored) else {
            let is_open = self.doors_on(&ray, 1.0, ignored) == Some(DoorSet::NONE);
            return if is_open { Link::Clear } else { Link::Blocked };
        };
        let material = self.block(placed).material(&primitive);
        let is_cover = !material.is_two_sided && material.mask.is_none();
        if is_cover && primitive.side(&local_ray(placed, &ray), distance).1 {
            Link::FromUnderCover
        } else {
            Link::Blocked
        }
    }

    /// Whether the point is inside an opaque brush. `direction` is any in which a surface is likely to be near.
    pub fn is_in_solid(&self, point: Vec3, direction: Vec3, ignored: &[u32]) -> bool {
        let mut is_inside = false;
        self.bvh.touching(point, point, &mut |at| {
            let placed = &self.placed[at];
            if placed.owner == MANY_OWNERS && !is_inside {
                is_inside = self.block(placed).find_volume(point, direction, |volume| !ignored.contains(&volume.owner));
            }
        });
        is_inside || self.divided_around(point).iter().any(|brush| !ignored.contains(&(brush.id().index() as u32)))
    }

    /// The divided brushes that a point is inside.
    fn divided_around(&self, point: Vec3) -> SmallVec<[&Brush; 2]> {
        let mut around = SmallVec::new();
        if !self.divided.is_empty() {
            self.divided_bvh.touching(point, point, &mut |at| {
                let brush = self.world.brush(self.divided[at]);
                around.extend(brush.filter(|brush| self.world.is_inside(brush, point.as_dvec3())));
            });
        }
        around
    }

    pub fn is_in_door(&self, point: Vec3, direction: Vec3) -> bool {
        let mut is_inside = false;
        self.door_bvh.touching(point, point, &mut |at| {
            let placed = &self.doors[at].placed;
            let local = local_ray(placed, &LightRay::new(point, direction));
            is_inside |= self.block(placed).find_volume(local.origin, local.direction, |_| true);
        });
        is_inside
    }

    /// The objects that a lamp at this point is set in, and shines out of.
    pub fn fittings_at(&self, point: Vec3) -> SmallVec<[u32; 2]> {
        let mut fittings = SmallVec::new();
        let mut visit = |placed: &PlacedBlock| {
            if let BlockSource::Model(_) = placed.source {
                fittings.extend((placed.bounds.size().max_element() <= PROP_FITTING).then_some(placed.owner));
            } else {
                self.block(placed).find_volume(point, Vec3::new(0.36, 0.48, 0.8), |volume| {
                    fittings.extend(volume.is_fitting.then_some(volume.owner));
                    false
                });
            }
        };
        self.bvh.touching(point, point, &mut |at| visit(&self.placed[at]));
        self.door_bvh.touching(point, point, &mut |at| visit(&self.doors[at].placed));
        let divided = self.divided_around(point).into_iter().filter(|brush| is_fitting(brush));
        fittings.extend(divided.map(|brush| brush.id().index() as u32));
        fittings
    }

    /// Offers the primitives that touch a box, doors included. A prop is offered as its bounds.
    pub fn primitives_in(&self, min: Vec3, max: Vec3, ignored: &[u32], visit: &mut impl FnMut(&Primitive)) {
        let mut offer = |placed: &PlacedBlock| {
            if ignored.contains(&placed.owner) {
                return;
            }
            if placed.local_from_world.is_some() {
                return visit(&Primitive::around(placed.bounds));
            }
            self.block(placed).primitives_in(min, max, visit);
        };
        self.bvh.touching(min, max, &mut |at| offer(&self.placed[at]));
        self.door_bvh.touching(min, max, &mut |at| offer(&self.doors[at].placed));
    }

    /// The opaque heightmaps that pass through or over a box, but for the `ignored`.
    pub fn terrains_across(&self, min: Vec3, max: Vec3, ignored: &[u32]) -> SmallVec<[&Terrain; 4]> {
        let mut terrains = SmallVec::<[&Terrain; 4]>::new();
        self.bvh.touching(min, max.with_z(f32::MAX), &mut |at| {
            if let PlacedBlock { source: BlockSource::Terrain(id, _), owner, .. } = &self.placed[at]
                && let Some(terrain) = self.terrain(*id)
                && terrain.material().is_opaque()
                && !ignored.contains(owner)
                && terrains.iter().all(|known| known.stamp() != terrain.stamp())
            {
                terrains.push(terrain);
            }
        });
        terrains
    }

    /// Offers the area lights that may reach a point.
    pub fn area_lights_at(&self, point: Vec3, visit: &mut impl FnMut(&AreaLight)) {
        self.bvh.touching(point - AreaLight::FARTHEST, point + AreaLight::FARTHEST, &mut |at| {
            let placed = &self.placed[at];
            if placed.owner == MANY_OWNERS {
                let block = self.block(placed);
                block.area_light_bvh.touching(point, point, &mut |at| visit(&block.area_lights[at]));
            }
        });
    }

    /// Of everything whose bounds pass `test`, whatever its order and ids. Also says whether any of that glows.
    pub fn digest(&self, test: &impl Fn(&Aabb) -> bool) -> (u64, bool) {
        let mut sum = 0_u64;
        let mut glows = false;
        let mut add = |placed: &PlacedBlock, seed: u64| {
            let block = self.block(placed);
            if placed.owner != MANY_OWNERS {
                sum = sum.wrapping_add(digest::of(&[block.digest, placed.placement_digest()], seed));
                return;
            }
            block.bvh.matching(test, &mut |at| {
                let primitive = &block.primitives[at];
                sum = sum.wrapping_add(block.primitive_digest(primitive));
                glows |= block.material(primitive).emission != Vec3::ZERO;
            });
            for light in block.area_lights.iter().filter(|light| test(&Aabb::of([light.position.as_dvec3()]))) {
                sum = sum.wrapping_add(digest::of(&[light.position, light.normal, light.radiance * light.area], 0));
                glows = true;
            }
        };
        self.bvh.matching(test, &mut |at| add(&self.placed[at], 0));
        self.door_bvh.matching(test, &mut |at| add(&self.doors[at].placed, self.doors[at].id.into()));
        (sum, glows)
    }
}

fn divided_solids(world: &World) -> Vec<&Brush> {
    let ids = FxHashSet::from_iter(world.chunks().keys().filter_map(|key| match key {
        ChunkKey::Cell(brush, _) => Some(*brush),
        ChunkKey::Grid { .. } => None,
    }));
    let stops_light = |material: &Material| match material.pass() {
        Some(Pass::Opaque) => material.casts_shadow(),
        pass => pass == Some(Pass::Portal),
    };
    let brushes = ids.into_iter().filter_map(|id| world.brush(id));
    brushes.filter(|brush| brush.surfaces().all(|surface| stops_light(&surface.material))).collect()
}
