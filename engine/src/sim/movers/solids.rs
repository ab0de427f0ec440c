//! The world with its movers where they now stand: what bodies, shots and sight meet.

use glam::DVec3;
use smallvec::SmallVec;

use super::state::MoverState;
use crate::{
    geometry::{Aabb, Placement, Polygon, PolygonHit, TraceRay},
    sim::{
        collision::SKIN,
        entity::MoverId,
        level::{Mover, MoverList, MoverRole},
        slide::STEP_HEIGHT,
        spawn::settle_body,
    },
    world::{Activation, TraceFilter, World},
};

/// How near a body comes before a door opens for it.
pub const OPEN_DISTANCE: f64 = 2.5;
/// How far from the eye the use button reaches, and by how much its aim may miss.
pub const USE_DISTANCE: f64 = 4.0;
pub const AIM_MARGIN: f64 = 0.25;

/// Room for the faces of three boxes.
pub type MoverFaces = SmallVec<[Polygon; 18]>;

#[derive(Clone, Copy)]
pub struct SolidHit {
    /// Of the way along the line.
    pub fraction: f64,
    /// Toward where the line came from.
    pub normal: DVec3,
    /// `None` is the fixed world.
    pub mover: Option<MoverId>,
}

/// A mover that is in the game, where it now stands.
#[derive(Clone, Copy)]
pub struct PosedMover<'s> {
    pub id: MoverId,
    pub mover: &'s Mover,
    pub state: &'s MoverState,
    pub pose: Placement,
}

impl PosedMover<'_> {
    pub fn bounds(&self) -> Aabb {
        self.mover.bounds_in(&self.pose)
    }

    /// A body that touches this box is near it. A door stays open for one that is where it would close.
    pub fn approach(&self) -> Aabb {
        if self.mover.role == MoverRole::Runner { self.bounds() } else { self.mover.bounds_at(0.0) }
            .grown(OPEN_DISTANCE)
    }
}

#[derive(Clone, Copy)]
pub struct Solids<'s> {
    pub world: &'s World,
    movers: &'s MoverList,
    states: &'s [MoverState],
}

impl<'s> Solids<'s> {
    pub fn new(world: &'s World, movers: &'s MoverList, states: &'s [MoverState]) -> Self {
        Self { world, movers, states }
    }

    /// `None` if it has been removed.
    pub fn posed(self, id: MoverId) -> Option<PosedMover<'s>> {
        let (mover, state) = (self.movers.get(id.0)?, &self.states[id.0]);
        (!state.is_removed).then(|| PosedMover { id, mover, state, pose: state.pose(mover) })
    }

    pub fn movers_touching(self, bounds: Aabb) -> impl Iterator<Item = PosedMover<'s>> {
        let near = self.movers.near(bounds).filter_map(move |id| self.posed(id));
        near.filter(move |posed| posed.bounds().touches(&bounds))
    }

    /// Whether a mover can ever have been in a box.
    pub fn is_swept(&self, bounds: Aabb) -> bool {
        self.movers.near(bounds).next().is_some()
    }

    /// The solid faces of movers that touch a box.
    pub fn mover_faces(&self, bounds: Aabb, except: Option<MoverId>) -> MoverFaces {
        let bounds = bounds.grown(SKIN);
        let others = self.movers_touching(bounds).filter(|posed| Some(posed.id) != except);
        others.flat_map(|posed| posed.mover.faces_in(posed.pose, bounds)).collect()
    }

    /// Whether a point is inside a mover.
    pub fn is_in_mover(&self, point: DVec3) -> bool {
        let holds = |posed: PosedMover| posed.mover.parts.iter().any(|part| part.holds(posed.pose.to_local(point)));
        self.movers_touching(Aabb::of([point])).any(holds)
    }

    /// The first solid between two points. A mover that is flush with the fixed world is met first.
    pub fn trace(&self, from: DVec3, to: DVec3) -> Option<SolidHit> {
        self.first_solid(from, to, true)
    }

    /// The mover whose top holds up a point. One that is around the point does not, nor one flush with the floor.
    pub(super) fn mover_under(&self, point: DVec3, depth: f64) -> Option<MoverId> {
        self.first_solid(point, point - DVec3::Z * depth, false)?.mover
    }

    fn first_solid(&self, from: DVec3, to: DVec3, favours_movers: bool) -> Option<SolidHit> {
        /// Hits nearer to each other than this share of the line are flush.
        const TIE: f64 = 1e-9;
        let head_start = if favours_movers { TIE } else { -TIE };
        let ray = TraceRay::between(from, to);
        let fixed = self.world.trace(ray, &TraceFilter::SOLID);
        let mut nearest = fixed.map(|hit| SolidHit { fraction: hit.distance, normal: hit.normal, mover: None });
        let crossed = self.movers.matching(|sweep| sweep.grown(TraceRay::MARGIN).touches_segment(from, to));
        for posed in crossed.filter_map(|id| self.posed(id)) {
            if let Some(PolygonHit { distance, normal }) = posed.mover.trace(&posed.pose, ray, favours_movers)
                && nearest.is_none_or(|hit| match hit.mover {
                    Some(other) => (distance, posed.id) < (hit.fraction, other),
                    None => distance - head_start < hit.fraction,
                })
            {
                nearest = Some(SolidHit { fraction: distance, normal, mover: Some(posed.id) });
            }
        }
        nearest
    }

    pub fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.trace(from, to).is_none()
    }

    /// Whether nothing else hides a point of a mover, which may lie flush with a wall.
    pub(super) fn sees_mover(&self, from: DVec3, point: DVec3, id: MoverId) -> bool {
        const FLUSH: f64 = 0.01;
        self.trace(from, point.move_towards(from, FLUSH)).is_none_or(|hit| hit.mover == Some(id))
    }

    /// Where the feet of a body that is put here come to stand: by the spawn rule, or on a mover on the way down.
    pub fn settle(&self, feet: DVec3, size: DVec3) -> DVec3 {
        let settled = settle_body(self.world, feet, size).feet;
        let fall = TraceRay::between(feet + DVec3::Z * STEP_HEIGHT, feet.with_z(settled.z.min(feet.z) - SKIN));
        let mut height = settled.z;
        for PosedMover { mover, pose, .. } in self.movers_touching(Aabb::of([fall.origin, fall.at(1.0)])) {
            let around = mover.parts.iter().filter(|part| part.holds(pose.to_local(fall.origin)));
            let below = mover.trace(&pose, fall, false).map(|hit| fall.at(hit.distance).z);
            let tops = around.map(|part| part.bounds.placed(&pose).max.z).chain(below);
            height = tops.fold(height, |height, top| height.max(top + SKIN));
        }
        settled.with_z(height)
    }

    /// Whether an NPC's route must go round this end of a mover's travel.
    pub fn blocks_npcs(&self, index: usize, is_open_end: bool, works_doors: bool) -> bool {
        let (mover, state) = (&self.movers[index], &self.states[index]);
        if state.is_removed || mover.role == MoverRole::Still {
            return !state.is_removed;
        }
        let opens = mover.opens_for_npcs() || works_doors && mover.role == MoverRole::Door && mover.is_worked_by_npcs();
        is_open_end == (opens && state.is_free() || state.phase.is_open_or_opening())
    }

    /// The mover that the use button would work: the nearest that is aimed at, in reach and in sight.
    pub fn usable_mover(&self, eye: DVec3, forward: DVec3) -> Option<MoverId> {
        let is_usable =
            |posed: &PosedMover| posed.mover.starts_on(Activation::USE) && posed.state.heeds_use(posed.mover);
        let distance_to = |PosedMover { id, mover, pose, .. }: PosedMover| {
            let (origin, direction) = (pose.to_local(eye), pose.direction_to_local(forward));
            let aims = mover.parts.iter().flat_map(|part| [(part.bounds, 0.0), (part.bounds, AIM_MARGIN)]);
            let seen = aims.filter_map(|(bounds, margin)| {
                let distance =
                    bounds.grown(margin).ray_entry(origin, direction).filter(|entry| *entry <= USE_DISTANCE)?;
                let point = (origin + direction * distance).clamp(bounds.min, bounds.max);
                self.sees_mover(eye, pose.to_world(point), id).then_some(distance)
            });
            Some((seen.reduce(f64::min)?, id))
        };
        let near = self.movers_touching(Aabb::of([eye, eye + forward * USE_DISTANCE]).grown(AIM_MARGIN));
        let aimed = near.filter(is_usable).filter_map(distance_to);
        aimed.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, id)| id)
    }
}
