//! The world with its movers where they now stand: what bodies, shots and sight meet.

use glam::DVec3;
use smallvec::SmallVec;

use super::state::MoverState;
use crate::{
    geometry::{Aabb, Polygon, PolygonHit, TraceRay},
    sim::{collision::SKIN, entity::MoverId, level::Mover, navigation::Barrier, spawn::settle_body},
    world::{Activation, TraceFilter, World},
};

/// Room for the faces of three boxes.
type MoverFaces = SmallVec<[Polygon; 18]>;

#[derive(Clone, Copy)]
pub struct SolidHit {
    /// Of the way along the line.
    pub fraction: f64,
    /// Toward where the line came from.
    pub normal: DVec3,
    /// It is not a mover.
    pub is_fixed: bool,
}

#[derive(Clone, Copy)]
pub struct Solids<'s> {
    pub world: &'s World,
    movers: &'s [Mover],
    states: &'s [MoverState],
}

impl<'s> Solids<'s> {
    pub fn new(world: &'s World, movers: &'s [Mover], states: &'s [MoverState]) -> Self {
        Self { world, movers, states }
    }

    /// The solid faces of the movers that touch a box.
    pub fn mover_faces(&self, bounds: Aabb, except: Option<MoverId>) -> MoverFaces {
        let mut faces = MoverFaces::new();
        for (index, (mover, state)) in self.movers.iter().zip(self.states).enumerate() {
            let openness = state.openness.current;
            if except != Some(MoverId(index)) && mover.bounds_at(openness).touches(&bounds) {
                faces.extend(mover.faces_at(openness));
            }
        }
        faces
    }

    /// The first solid between two points.
    pub fn trace(&self, from: DVec3, to: DVec3) -> Option<SolidHit> {
        let ray = TraceRay::between(from, to);
        let fixed = self.world.trace(ray, &TraceFilter::SOLID);
        let fixed = fixed.map(|hit| SolidHit { fraction: hit.distance, normal: hit.normal, is_fixed: true });
        let faces = self.mover_faces(Aabb::of([from, to]), None);
        let moving = PolygonHit::nearest(faces.iter().filter_map(|face| ray.hit(face, true)));
        let moving = moving.filter(|hit| fixed.is_none_or(|fixed| hit.distance < fixed.fraction));
        moving.map(|hit| SolidHit { fraction: hit.distance, normal: hit.normal, is_fixed: false }).or(fixed)
    }

    pub fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.trace(from, to).is_none()
    }

    /// Where the feet of a body that is put here come to stand: by the spawn rule, or on a mover on the way down.
    pub fn settle(&self, feet: DVec3, size: DVec3) -> DVec3 {
        let settled = settle_body(self.world, feet, size).feet;
        let mut height = settled.z;
        for (mover, state) in self.movers.iter().zip(self.states) {
            let bounds = mover.bounds_at(state.openness.current);
            if mover.is_solid && bounds.touches_segment(feet, settled) {
                height = height.max(bounds.max.z + SKIN);
            }
        }
        settled.with_z(height)
    }

    /// Whether an NPC's route must go round this end of a mover's travel.
    pub fn blocks_npcs(&self, barrier: &Barrier) -> bool {
        let state = &self.states[barrier.mover];
        let will_be_open =
            self.movers[barrier.mover].opens_for_npcs(state.is_locked) || state.phase.is_open_or_opening();
        will_be_open == barrier.is_open_end
    }

    pub fn usable_mover(&self, eye: DVec3, forward: DVec3) -> Option<MoverId> {
        usable(self.movers, self.states, eye, forward)
    }
}

/// The mover that the use button would work.
pub fn usable(movers: &[Mover], states: &[MoverState], eye: DVec3, forward: DVec3) -> Option<MoverId> {
    const REACH: f64 = 4.0;
    const AIM_MARGIN: f64 = 0.25;
    let mut nearest = None;
    let mut least_distance = f64::INFINITY;
    for (index, (mover, state)) in movers.iter().zip(states).enumerate() {
        if mover.activation.contains(Activation::USE)
            && let Some(distance) = mover.bounds_at(state.openness.current).grown(AIM_MARGIN).ray_entry(eye, forward)
            && distance <= REACH
            && distance < least_distance
        {
            nearest = Some(MoverId(index));
            least_distance = distance;
        }
    }
    nearest
}
