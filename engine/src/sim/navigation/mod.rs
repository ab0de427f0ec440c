//! The navigation mesh, in tiles that a thread builds ahead of need. A search that reaches a tile before it is done
//! waits for it, so a path depends on the world alone and never on timing.

mod holes;
mod meshes;
mod passages;
mod route;
mod tile;

use std::{
    fmt,
    sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak, mpsc},
    thread,
};

use glam::{DVec3, IVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::{
    meshes::NavAgent,
    passages::Passages,
    tile::{NavPolygon, Neighbour, TILE_SIZE, TileGeometry},
};
pub use self::{
    meshes::NavMeshes,
    passages::Conveyance,
    route::{Route, RouteCrossing, RouteRules},
};
use crate::{
    geometry::{Aabb, SpatialIndex},
    sim::{
        level::{Mover, MoverRole},
        slide::STEP_HEIGHT,
    },
    world::{ObjectId, World},
};

/// Edges of two tiles whose heights differ by more than this do not join.
const HIGHEST_SEAM: f64 = 1.5 * STEP_HEIGHT;
/// An NPC whose feet are less than this below a mover's top can get onto it.
const CLIMBABLE_TOP: f64 = 1.25 * STEP_HEIGHT;
/// A walkway that is flush with the top of a hurting volume is safe, though the mesh's heights are rounded.
const HAZARD_RIM: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PolygonRef {
    tile: IVec2,
    index: u16,
}

/// The place on the mesh that is nearest to a point.
#[derive(Clone, Copy)]
struct MeshPoint {
    polygon: PolygonRef,
    position: DVec3,
    distance_squared: f64,
}

/// A way from one polygon into another.
#[derive(Clone, Copy)]
struct NavLink {
    to: PolygonRef,
    /// Of the other polygon.
    centre: DVec3,
    /// The ends of the edge between them.
    portal: [DVec3; 2],
}

type NavLinks = SmallVec<[NavLink; 4]>;

struct NavTile {
    polygons: LazyLock<Vec<NavPolygon>, Box<dyn FnOnce() -> Vec<NavPolygon> + Send>>,
    /// For each polygon.
    links: OnceLock<Vec<NavLinks>>,
}

#[derive(Clone, Copy)]
pub enum BarrierCause {
    /// A mover as it stands at one end of its travel.
    Mover { index: usize, is_open_end: bool },
    /// A volume that hurts.
    Hazard(ObjectId),
}

/// What may shut a part of the mesh.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub cause: BarrierCause,
    /// Where an NPC's feet cannot be meanwhile.
    ground: Aabb,
}

pub struct Navigation {
    agent: NavAgent,
    barriers: Vec<Barrier>,
    barrier_index: SpatialIndex,
    passages: Passages,
    tiles: Mutex<FxHashMap<IVec2, Arc<NavTile>>>,
    /// The thread ends when this goes, and skips the tiles that nobody wants any more.
    builder: OnceLock<mpsc::Sender<Weak<NavTile>>>,
}

impl fmt::Debug for Navigation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Navigation").finish_non_exhaustive()
    }
}

fn tile_at(point: DVec3) -> IVec2 {
    (point.truncate() / TILE_SIZE).floor().as_ivec2()
}

fn tiles_between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

impl Navigation {
    fn of(world: &World, movers: &[Mover], agent: NavAgent) -> Self {
        let half = agent.size / 2.0;
        let mut barriers = Vec::new();
        for (at, mover) in movers.iter().enumerate() {
            let mut add = |is_open_end: bool, bounds: Aabb| {
                let Aabb { min, max } = bounds.placed(&mover.pose_at(is_open_end.into()));
                let ground = Aabb { min: min - half.with_z(agent.size.z), max: max + half.with_z(-CLIMBABLE_TOP) };
                barriers.push(Barrier { cause: BarrierCause::Mover { index: at, is_open_end }, ground });
            };
            let solid = mover.parts.iter().filter(|part| part.is_solid()).map(|part| part.bounds);
            match mover.role {
                MoverRole::Runner | MoverRole::Button => {}
                MoverRole::Still => solid.for_each(|bounds| add(false, bounds)),
                MoverRole::Door | MoverRole::Lift => {
                    if let Some(bounds) = solid.reduce(|a, b| a.union(&b)) {
                        add(false, bounds);
                        add(true, bounds);
                    }
                }
            }
        }
        for hurt in world.entity_lists().hurts.iter().filter(|_| agent.avoids_hazards) {
            let Aabb { min, max } = hurt.bounds;
            let ground = Aabb { min: min - half.with_z(agent.size.z), max: max + half.with_z(-HAZARD_RIM) };
            barriers.push(Barrier { cause: BarrierCause::Hazard(hurt.id), ground });
        }
        Self {
            agent,
            barrier_index: SpatialIndex::new(barriers.iter().map(|barrier| barrier.ground).enumerate()),
            barriers,
            passages: Passages::of(world, movers),
            tiles: Mutex::default(),
            builder: OnceLock::new(),
        }
    }

    /// In order.
    fn barriers_in(&self, bounds: Aabb) -> Vec<Barrier> {
        let mut near: Vec<usize> = self.barrier_index.touching(bounds).collect();
        near.sort_unstable();
        near.into_iter().map(|at| self.barriers[at]).collect()
    }

    /// Starts on the tiles around these places, the nearest first.
    pub fn prepare(&self, world: &World, places: impl IntoIterator<Item = DVec3>) {
        let centres: indexmap::IndexSet<IVec2> = places.into_iter().map(tile_at).collect();
        self.start_tiles(world, centres.iter().copied());
    }

    /// The same for one place. It allocates nothing where the tiles are there already.
    pub fn prepare_around(&self, world: &World, place: DVec3) {
        self.start_tiles(world, std::iter::once(tile_at(place)));
    }

    fn start_tiles(&self, world: &World, centres: impl Iterator<Item = IVec2> + Clone) {
        /// A search for a goal that is out of reach strays about this many tiles.
        const RINGS: i32 = 4;
        for ring in 0..=RINGS {
            for centre in centres.clone() {
                tiles_between(centre - ring, centre + ring).for_each(|key| _ = self.tile(world, key));
            }
        }
    }

    pub fn has_begun(&self) -> bool {
        self.builder.get().is_some()
    }

    /// Waits until all the tiles that have been started are done.
    pub fn finish(&self) {
        let tiles: Vec<_> = self.tiles.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect();
        tiles.iter().for_each(|tile| _ = LazyLock::force(&tile.polygons));
    }

    fn tile(&self, world: &World, key: IVec2) -> Arc<NavTile> {
        let start = || {
            let ground = TileGeometry::of(world, key, self.agent.size, |bounds| self.barriers_in(bounds));
            let tile = Arc::new(NavTile {
                polygons: LazyLock::new(Box::new(|| ground.into_polygons())),
                links: OnceLock::new(),
            });
            _ = self.builder.get_or_init(start_builder).send(Arc::downgrade(&tile));
            tile
        };
        self.tiles.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(start).clone()
    }

    fn links<'a>(&self, world: &World, key: IVec2, tile: &'a NavTile) -> &'a [NavLinks] {
        let of_polygon = |polygon: &NavPolygon| {
            let mut links = NavLinks::new();
            for (portal, neighbour) in polygon.edges() {
                match neighbour {
                    Neighbour::Nothing => {}
                    Neighbour::Polygon(at) => links.push(NavLink {
                        to: PolygonRef { tile: key, index: at },
                        centre: tile.polygons[usize::from(at)].centre,
                        portal,
                    }),
                    Neighbour::Tile(side) => {
                        for (at, other) in (0..).zip(self.tile(world, key + side).polygons.iter()) {
                            let facing = other.edges().filter(|(_, neighbour)| *neighbour == Neighbour::Tile(-side));
                            let portals =
                                facing.filter_map(|(edge, _)| overlap(portal, edge, usize::from(side.x != 0)));
                            links.extend(portals.map(|portal| NavLink {
                                to: PolygonRef { tile: key + side, index: at },
                                centre: other.centre,
                                portal,
                            }));
                        }
                    }
                }
            }
            links
        };
        tile.links.get_or_init(|| tile.polygons.iter().map(of_polygon).collect())
    }

    /// The nearest place on a polygon that is not blocked.
    fn locate(&self, world: &World, point: DVec3, is_shut: &dyn Fn(&Barrier) -> bool) -> Option<MeshPoint> {
        let reach = 2.5 + self.agent.size.x / 2.0;
        let mut best: Option<MeshPoint> = None;
        for key in tiles_between(tile_at(point - reach), tile_at(point + reach)) {
            for (at, polygon) in (0..).zip(self.tile(world, key).polygons.iter()) {
                if polygon.bounds.distance_squared(point.with_z(polygon.centre.z)) <= reach * reach
                    && !polygon.is_blocked(is_shut)
                {
                    let nearest = polygon.nearest_point(point);
                    let distance_squared = nearest.distance_squared(point);
                    if best.is_none_or(|best| distance_squared < best.distance_squared) {
                        best = Some(MeshPoint {
                            polygon: PolygonRef { tile: key, index: at },
                            position: nearest,
                            distance_squared,
                        });
                    }
                }
            }
        }
        best
    }
}

fn start_builder() -> mpsc::Sender<Weak<NavTile>> {
    let (sender, wanted) = mpsc::channel::<Weak<NavTile>>();
    thread::spawn(|| {
        for tile in wanted.into_iter().filter_map(|tile| tile.upgrade()) {
            LazyLock::force(&tile.polygons);
        }
    });
    sender
}

/// The stretch that two edges on a border between tiles share, which runs along `axis`.
fn overlap(own: [DVec3; 2], other: [DVec3; 2], axis: usize) -> Option<[DVec3; 2]> {
    let low = own[0][axis].min(own[1][axis]).max(other[0][axis].min(other[1][axis]));
    let high = own[0][axis].max(own[1][axis]).min(other[0][axis].max(other[1][axis]));
    let at = |[a, b]: [DVec3; 2], along: f64| a.lerp(b, (along - a[axis]) / (b[axis] - a[axis]));
    let is_level = |along| (at(own, along).z - at(other, along).z).abs() <= HIGHEST_SEAM;
    (high > low && (is_level(low) || is_level(high))).then(|| [at(own, low), at(own, high)])
}
