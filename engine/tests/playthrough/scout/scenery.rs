//! What the scout expects of the movers: which stand still, and where the others will be.

use std::rc::Rc;

use glam::{DMat3, DVec3, IVec2};
use ozone_engine::{
    geometry::{Placement, Polygon},
    reach::SpanField,
    sim::{Input, MoverPhase, MoverTrack, MoverView, STEP_SECONDS, Simulation},
    world::{Activation, Motion, MoverSpec, Shape, World},
};
use rustc_hash::FxHashMap;

use super::ground::LATTICE;

/// How far it looks ahead, and how far while something follows a path.
const FORECAST_SECONDS: f64 = 12.0;
const PATH_FORECAST_SECONDS: f64 = 40.0;
const MOST_STOPS: usize = 16;
/// Shifts nearer than this are the same stop.
pub const SAME_STOP: f64 = 0.3;

/// One of the places of a mover that is not still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stop {
    pub mover: u16,
    pub index: u16,
}

/// The heights that a part of a mover takes up in a column, at one of its stops.
#[derive(Clone, Copy)]
pub struct Slab {
    pub stop: Stop,
    pub low: f64,
    pub high: f64,
}

/// The places of a mover, in the order in which it gets to them.
#[derive(Default)]
pub struct Timetable {
    pub poses: Vec<Placement>,
    /// It gets to this many by itself, and to the rest when the player starts it.
    pub unprompted: usize,
    /// It opens for a player who comes up to it, and so is no floor.
    pub gives_way: bool,
    /// It sets off as soon as the player stands on it.
    pub is_ridden: bool,
}

type Footprint = Vec<(IVec2, f64, f64)>;

pub struct Scenery<'a> {
    world: &'a World,
    /// For each mover, the pose in which the heightfield has it.
    placed: Vec<Option<Placement>>,
    /// For each mover. That of a still one is empty.
    pub timetables: Vec<Timetable>,
    slabs: FxHashMap<IVec2, Vec<Slab>>,
    footprints: FxHashMap<(usize, [i64; 6]), Rc<Footprint>>,
}

pub fn is_same_stop(a: &Placement, b: &Placement) -> bool {
    a.origin.distance(b.origin) < SAME_STOP && a.rotation.abs_diff_eq(b.rotation, 0.05)
}

/// The solid faces of each of its parts.
fn parts_of(world: &World, spec: &MoverSpec, pose: &Placement) -> Vec<Vec<Polygon>> {
    let brushes = spec.brushes.iter().filter_map(|id| world.brush(*id)).filter(|brush| brush.is_solid());
    let of_brushes = brushes.map(|brush| Vec::from_iter(brush.carved().faces().iter().map(|it| it.polygon.clone())));
    let of_props = spec.props.iter().filter(|_| spec.has_solid_props).map(|prop| {
        let middle = Placement { origin: prop.bounds().centre(), rotation: DMat3::IDENTITY };
        let faces = Shape::Box { size: prop.bounds().size(), repeats: 1.0 }.polygons();
        Vec::from_iter(faces.into_iter().map(|face| face.placed(&middle)))
    });
    of_brushes.chain(of_props).map(|faces| faces.into_iter().map(|face| face.placed(pose)).collect()).collect()
}

/// Where each mover stops or turns while the player stands still, from where it is now.
fn forecast(world: &World, game: &Simulation) -> Vec<Vec<Placement>> {
    let specs = world.wiring().movers();
    let mut stops = vec![Vec::new(); specs.len()];
    let mut motions = vec![DVec3::ZERO; specs.len()];
    game.movers().for_each(|mover| stops[mover.index].push(mover.pose));
    let runs = |mover: MoverView| {
        matches!(specs[mover.index].keys.motion, Motion::Follow { .. }) && mover.motion != MoverPhase::Closed
    };
    let mut game = game.clone();
    let mut step = 0.0;
    while step * STEP_SECONDS < FORECAST_SECONDS
        || step * STEP_SECONDS < PATH_FORECAST_SECONDS && game.movers().any(runs)
    {
        game.step(world, &Input::default());
        step += 1.0;
        for (index, stops) in stops.iter_mut().enumerate() {
            let Some(mover) = game.mover(index).filter(|_| !stops.is_empty()) else { continue };
            let motion = mover.pose.origin - mover.previous.origin;
            let before = std::mem::replace(&mut motions[index], motion);
            let has_turned = before != DVec3::ZERO && before.normalize().dot(motion.normalize_or_zero()) < 0.9;
            if has_turned && stops.len() < MOST_STOPS && !is_same_stop(&stops[stops.len() - 1], &mover.previous) {
                stops.push(mover.previous);
            }
        }
    }
    stops
}

impl<'a> Scenery<'a> {
    pub fn new(world: &'a World) -> Self {
        Self {
            world,
            placed: vec![None; world.wiring().movers().len()],
            timetables: Vec::new(),
            slabs: FxHashMap::default(),
            footprints: FxHashMap::default(),
        }
    }

    /// Puts the movers that stay still into the heightfield, and lists the stops of the others.
    pub fn survey(&mut self, game: &Simulation, field: &mut SpanField) {
        let specs = self.world.wiring().movers();
        self.timetables.clear();
        self.slabs.clear();
        for (index, poses) in forecast(self.world, game).into_iter().enumerate() {
            let mut table = Timetable { unprompted: poses.len(), poses, ..Timetable::default() };
            if let Some(mover) = game.mover(index).filter(|_| !table.poses.is_empty()) {
                self.add_prompted_stops(game, &mover, &mut table);
            }
            let still = table.poses.first().copied().filter(|_| table.poses.len() == 1);
            if std::mem::replace(&mut self.placed[index], still) != still {
                field.set_obstacle(
                    index,
                    still.map(|it| parts_of(self.world, &specs[index], &it).concat()).unwrap_or_default(),
                );
            }
            if still.is_some() {
                table.poses.clear();
            }
            for (at, pose) in table.poses.iter().enumerate() {
                let stop = Stop { mover: index as u16, index: at as u16 };
                for &(column, low, high) in self.footprint(index, pose).iter() {
                    self.slabs.entry(column).or_default().push(Slab { stop, low, high });
                }
            }
            self.timetables.push(table);
        }
    }

    /// For a door that opens as the player comes, and a lift that goes when it is ridden.
    fn add_prompted_stops(&self, game: &Simulation, mover: &MoverView, table: &mut Timetable) {
        let spec = &self.world.wiring().movers()[mover.index];
        let keys = &spec.keys;
        let is_button = self.world.wiring().object(spec.id).is_some_and(|it| !it.outputs.targets.is_empty());
        let is_free = !mover.is_locked || keys.key.as_deref().is_some_and(|key| game.inventory().find(key).is_some());
        let track = MoverTrack::of(self.world, spec);
        let (rest, far) = (track.pose_after(0.0), track.pose_after(track.trip_seconds()));
        let comes_to_rest = is_same_stop(&table.poses[table.poses.len() - 1], &rest);
        let is_ridden = keys.activation.contains(Activation::RIDE);
        let gives_way =
            keys.activation.contains(Activation::NEAR) || keys.activation.contains(Activation::TOUCH) && !is_button;
        // A lift that stays up is held there, unless the player is on it.
        let feet = game.player().feet();
        let is_under_foot = mover.bounds.grown(1.0).contains(feet);
        if !keys.motion.opens() || !is_free {
            return;
        }
        if (is_ridden || gives_way) && comes_to_rest {
            table.poses.push(far);
        } else if is_under_foot && (is_ridden || gives_way) && keys.wait.is_some() {
            table.poses.push(rest);
        }
        table.is_ridden = is_ridden;
        table.gives_way = gives_way && !is_ridden && keys.travel().z <= mover.bounds.size().z;
    }

    fn footprint(&mut self, mover: usize, pose: &Placement) -> Rc<Footprint> {
        let [a, b] = [pose.origin, pose.rotation * DVec3::ONE].map(|it| (it * 50.0).round().as_i64vec3());
        let world = self.world;
        let footprint = self.footprints.entry((mover, [a.x, a.y, a.z, b.x, b.y, b.z])).or_insert_with(|| {
            let of_part = |faces: Vec<Polygon>| {
                let mut heights = FxHashMap::<IVec2, (f64, f64)>::default();
                for face in faces {
                    LATTICE.rasterise(&face.points, LATTICE.touching(face.bounds()), |column, low, high| {
                        let known = heights.entry(column).or_insert((low, high));
                        *known = (known.0.min(low), known.1.max(high));
                    });
                }
                heights.into_iter().map(|(column, (low, high))| (column, low, high))
            };
            Rc::new(parts_of(world, &world.wiring().movers()[mover], pose).into_iter().flat_map(of_part).collect())
        });
        footprint.clone()
    }

    pub fn slabs(&self, column: IVec2) -> &[Slab] {
        self.slabs.get(&column).map_or(&[], Vec::as_slice)
    }

    pub fn pose(&self, stop: Stop) -> Placement {
        self.timetables[usize::from(stop.mover)].poses[usize::from(stop.index)]
    }
}
