//! Keeps an NPC that blocks out of the player and of the others that do.

use glam::DVec3;
use smallvec::SmallVec;

use super::state::Npc;
use crate::{geometry::Aabb, math};

/// Two bodies stop this far apart.
const GAP: f64 = 0.02;
/// Bodies that overlap, as after a teleport, part at this speed.
const PARTING_SPEED: f64 = 5.0;

/// The boxes that are in an NPC's way.
#[derive(Default)]
pub struct Blockers(pub SmallVec<[Aabb; 16]>);

fn overlaps_on(axis: usize, a: &Aabb, b: &Aabb) -> bool {
    a.min[axis] < b.max[axis] && b.min[axis] < a.max[axis]
}

fn overlap(a: &Aabb, b: &Aabb) -> bool {
    (0..3).all(|axis| overlaps_on(axis, a, b))
}

impl Blockers {
    /// As much of a motion as it can make, one axis after another, so that it slides along them.
    pub fn clip(&self, mut own: Aabb, mut motion: DVec3) -> DVec3 {
        for axis in 0..3 {
            let is_in_line = |other: &&Aabb| (1..3).all(|next| overlaps_on((axis + next) % 3, &own, other));
            for other in self.0.iter().filter(is_in_line) {
                if own.max[axis] <= other.min[axis] {
                    motion[axis] = motion[axis].min((other.min[axis] - own.max[axis] - GAP).max(0.0));
                } else if other.max[axis] <= own.min[axis] {
                    motion[axis] = motion[axis].max((other.max[axis] - own.min[axis] + GAP).min(0.0));
                }
            }
            own.min[axis] += motion[axis];
            own.max[axis] += motion[axis];
        }
        motion
    }

    /// The one that a move has taken it into.
    pub fn entered(&self, before: Aabb, after: Aabb) -> Option<Aabb> {
        self.0.iter().copied().find(|other| overlap(&after, other) && !overlap(&before, other))
    }

    /// The velocity that takes it out of those that it is in, if there are any.
    pub fn parting(&self, npc: &Npc) -> Option<DVec3> {
        let own = npc.bounds();
        let sum = self
            .0
            .iter()
            .filter(|other| overlap(&own, other))
            .map(|other| away_from(npc, other))
            .reduce(|a, b| a + b)?;
        Some(sum.normalize_or_zero() * PARTING_SPEED)
    }
}

/// Level. Two on the very same spot each take a direction of their own.
pub fn away_from(npc: &Npc, other: &Aabb) -> DVec3 {
    let away = (npc.feet - other.centre()).truncate();
    if away.length() > GAP { away.normalize() } else { math::direction(npc.id.0.into()) }.extend(0.0)
}
