//! The navigation mesh, in tiles that a thread builds ahead of need. A search that reaches a tile before it is done
//! waits for it, so a path depends on the world alone and never on timing.

mod holes;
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

pub use self::route::Route;
use self::tile::{Beyond, Ground, Patch, TILE_SIZE};
use crate::{
    geometry::Aabb,
    sim::{PawnType, level::Mover, slide::STEP_HEIGHT},
    world::World,
};

/// A patch: its tile, and its place in that.
type Key = (IVec2, u16);

/// A way from one patch into another.
#[derive(Clone, Copy)]
struct Link {
    to: Key,
    /// Of the other patch.
    centre: DVec3,
    /// The ends of the edge between them.
    gate: [DVec3; 2],
}

type Links = SmallVec<[Link; 4]>;

struct Tile {
    patches: LazyLock<Vec<Patch>, Box<dyn FnOnce() -> Vec<Patch> + Send>>,
    /// For each patch.
    links: OnceLock<Vec<Links>>,
}

/// A mover as it stands at one end of its travel.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub mover: usize,
    pub is_open_end: bool,
    /// Where an NPC's feet cannot be meanwhile.
    ground: Aabb,
}

pub struct Navigation {
    barriers: Vec<Barrier>,
    tiles: Mutex<FxHashMap<IVec2, Arc<Tile>>>,
    /// The thread ends when this goes, and skips the tiles that nobody wants any more.
    builder: OnceLock<mpsc::Sender<Weak<Tile>>>,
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
    pub fn around(movers: &[Mover]) -> Self {
        let half = PawnType::SIZE / 2.0;
        let solid = movers.iter().enumerate().filter(|(_, mover)| mover.is_solid);
        let barriers = solid.flat_map(|(at, mover)| {
            [false, true].map(|is_open_end| {
                let Aabb { min, max } = mover.bounds_at(is_open_end.into());
                let ground =
                    Aabb { min: min - half.with_z(PawnType::SIZE.z), max: max + half.with_z(-1.25 * STEP_HEIGHT) };
                Barrier { mover: at, is_open_end, ground }
            })
        });
        Self { barriers: barriers.collect(), tiles: Mutex::default(), builder: OnceLock::new() }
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
        tiles.iter().for_each(|tile| _ = LazyLock::force(&tile.patches));
    }

    fn tile(&self, world: &World, key: IVec2) -> Arc<Tile> {
        let start = || {
            let ground = Ground::of(world, key, &self.barriers);
            let tile =
                Arc::new(Tile { patches: LazyLock::new(Box::new(|| ground.into_patches())), links: OnceLock::new() });
            _ = self.builder.get_or_init(start_builder).send(Arc::downgrade(&tile));
            tile
        };
        self.tiles.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(start).clone()
    }

    fn links<'a>(&self, world: &World, key: IVec2, tile: &'a Tile) -> &'a [Links] {
        let of_patch = |patch: &Patch| {
            let mut links = Links::new();
            for (gate, beyond) in patch.edges() {
                match beyond {
                    Beyond::Nothing => {}
                    Beyond::Patch(at) => {
                        links.push(Link { to: (key, at), centre: tile.patches[usize::from(at)].centre, gate })
                    }
                    Beyond::Tile(side) => {
                        for (at, other) in (0..).zip(self.tile(world, key + side).patches.iter()) {
                            let facing = other.edges().filter(|(_, beyond)| *beyond == Beyond::Tile(-side));
                            let gates = facing.filter_map(|(edge, _)| overlap(gate, edge, usize::from(side.x != 0)));
                            links.extend(gates.map(|gate| Link { to: (key + side, at), centre: other.centre, gate }));
                        }
                    }
                }
            }
            links
        };
        tile.links.get_or_init(|| tile.patches.iter().map(of_patch).collect())
    }

    /// The free patch nearest to a point, and the nearest place on it.
    fn locate(&self, world: &World, point: DVec3, is_shut: &dyn Fn(&Barrier) -> bool) -> Option<(Key, DVec3)> {
        const REACH: f64 = 3.0;
        let mut best: Option<(f64, Key, DVec3)> = None;
        for key in tiles_between(tile_at(point - REACH), tile_at(point + REACH)) {
            for (at, patch) in (0..).zip(self.tile(world, key).patches.iter()) {
                if patch.bounds.distance_squared(point.with_z(patch.centre.z)) <= REACH * REACH
                    && !patch.is_barred(is_shut)
                {
                    let nearest = patch.nearest_point(point);
                    let distance = nearest.distance_squared(point);
                    if best.is_none_or(|(least, ..)| distance < least) {
                        best = Some((distance, (key, at), nearest));
                    }
                }
            }
        }
        best.map(|(_, key, nearest)| (key, nearest))
    }
}

fn start_builder() -> mpsc::Sender<Weak<Tile>> {
    let (sender, wanted) = mpsc::channel::<Weak<Tile>>();
    thread::spawn(|| {
        wanted.into_iter().filter_map(|tile| tile.upgrade()).for_each(|t| _ = LazyLock::force(&t.patches))
    });
    sender
}

/// The stretch that two edges on a border between tiles share, which runs along `axis`.
fn overlap(own: [DVec3; 2], other: [DVec3; 2], axis: usize) -> Option<[DVec3; 2]> {
    let (own_box, other_box) = (own[0].min(own[1])..own[0].max(own[1]), other[0].min(other[1])..other[0].max(other[1]));
    let (low, high) = (own_box.start.max(other_box.start)[axis], own_box.end.min(other_box.end)[axis]);
    let at = |[a, b]: [DVec3; 2], along: f64| a.lerp(b, (along - a[axis]) / (b[axis] - a[axis]));
    let is_level = |along| (at(own, along).z - at(other, along).z).abs() <= 1.5 * STEP_HEIGHT;
    (high > low && (is_level(low) || is_level(high))).then(|| [at(own, low), at(own, high)])
}
