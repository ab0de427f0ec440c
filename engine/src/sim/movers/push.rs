//! What a moving solid does to the bodies that stand on it or are in its way.

use glam::DVec3;

use super::solids::Solids;
use crate::{
    geometry::{Aabb, Polygon},
    sim::{
        collision::{Body, Colliders},
        entity::MoverId,
        level::Mover,
        slide::SlideMove,
    },
};

/// A body this little above a mover stands on it.
const RIDE_DISTANCE: f64 = 0.05;

/// One mover where it now stands, among the other solids.
pub struct Pusher<'s> {
    pub solids: Solids<'s>,
    pub id: MoverId,
    pub mover: &'s Mover,
    pub openness: f64,
}

impl Pusher<'_> {
    /// Only a body that touches this box can be affected by the shift.
    pub fn reach(&self, shift: DVec3) -> Aabb {
        self.mover.bounds_at(self.openness).grown(shift.length() + 2.0 * RIDE_DISTANCE)
    }

    pub fn is_ridden_by(&self, body: &Body, up: DVec3) -> bool {
        self.blocks(body, -up * RIDE_DISTANCE)
    }

    /// How far the mover's shift takes a body along. `None` if the body has no room to give way.
    pub fn push(&self, body: Body, up: DVec3, shift: DVec3) -> Option<DVec3> {
        if !self.is_ridden_by(&body, up) && !self.blocks(&body, -shift) {
            return Some(DVec3::ZERO);
        }
        let bounds = body.bounds().grown(shift.length() + RIDE_DISTANCE);
        let colliders = Colliders::new(self.solids.world, bounds).with(&self.solids.mover_faces(bounds, Some(self.id)));
        let mut pushed = SlideMove { colliders: &colliders, body, up };
        pushed.slide(shift, |_, _| false);
        let motion = pushed.body.centre - body.centre;
        (!self.blocks(&body, motion - shift)).then_some(motion)
    }

    /// Whether a body that made this motion would meet the mover.
    fn blocks(&self, body: &Body, motion: DVec3) -> bool {
        let path = body.bounds().grown(motion.length() + RIDE_DISTANCE);
        if !self.mover.bounds_at(self.openness).touches(&path) {
            return false;
        }
        let faces: Vec<Polygon> = self.mover.faces_at(self.openness).collect();
        Colliders::empty(self.solids.world).with(&faces).sweep(body, motion).is_some()
    }
}
