//! What a moving solid does to the bodies that stand on it or are in its way.

use glam::{DQuat, DVec3};

use super::solids::{MoverFaces, PosedMover, Solids};
use crate::{
    geometry::{Aabb, Placement},
    math,
    sim::{
        collision::{Body, Colliders, SKIN},
        entity::EntityId,
        slide::SlideMove,
    },
};

/// A body this little above a mover stands on it.
const RIDE_DISTANCE: f64 = 0.05;

/// A body near a mover.
#[derive(Clone, Copy)]
pub struct Rider {
    pub entity: EntityId,
    pub body: Body,
    pub up: DVec3,
    /// It stands on something, and no other mover has carried it in this step.
    pub may_ride: bool,
    /// A corpse is carried and pushed, but blocks nothing.
    pub is_alive: bool,
}

/// What a mover's step does to a body.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Displacement {
    pub shift: DVec3,
    /// In radians about its up.
    pub turn: f64,
}

impl<'s> PosedMover<'s> {
    fn colliders(&self, solids: &Solids<'s>, bounds: Aabb) -> Colliders<'s> {
        let faces: MoverFaces = self.mover.faces_in(self.pose, bounds).collect();
        Colliders::empty(solids.world).with(&faces)
    }

    pub(super) fn is_ridden_by(&self, solids: &Solids<'s>, body: &Body, up: DVec3) -> bool {
        let colliders = self.colliders(solids, body.bounds().grown(2.0 * RIDE_DISTANCE));
        colliders.sweep(body, -up * RIDE_DISTANCE).is_some()
    }

    pub(super) fn is_within(&self, solids: &Solids<'s>, body: &Body, distance: f64) -> bool {
        let grown = Body { half_size: body.half_size + distance, ..*body };
        self.colliders(solids, grown.bounds()).touches(&grown)
    }
}

/// One mover's step from where it stands to its next pose, among the other solids.
pub struct Pusher<'s> {
    pub solids: Solids<'s>,
    pub now: PosedMover<'s>,
    pub next: Placement,
}

impl Pusher<'_> {
    /// How far the step takes a point that is fixed to the mover.
    pub fn shift_at(&self, point: DVec3) -> DVec3 {
        if self.now.mover.track.turns() {
            self.next.to_world(self.now.pose.to_local(point)) - point
        } else {
            self.next.origin - self.now.pose.origin
        }
    }

    fn rotation(&self) -> DQuat {
        let rotation = DQuat::from_mat3(&(self.next.rotation * self.now.pose.rotation.transpose()));
        if rotation.w < 0.0 { -rotation } else { rotation }
    }

    /// `None` if the body has no room to give way.
    pub fn push(&self, Rider { body, up, may_ride, .. }: Rider) -> Option<Displacement> {
        let (solids, turns) = (&self.solids, self.now.mover.track.turns());
        let shift = self.shift_at(body.centre);
        // A box does not turn with the mover, whose face may so reach its corners by this much more.
        let slack = if turns { 2.0 * self.rotation().xyz().length() * body.half_size.length() + SKIN } else { 0.0 };
        let bounds = body.bounds().grown(shift.length() + 2.0 * (slack + RIDE_DISTANCE));
        if !self.now.bounds().touches(&bounds) {
            return Some(Displacement::default());
        }
        let before = self.now.colliders(solids, bounds);
        // One that is stuck in it already is left to walk out.
        let after = (turns && !before.touches(&body))
            .then(|| PosedMover { pose: self.next, ..self.now }.colliders(solids, bounds));
        let is_hit = |motion: DVec3| {
            before.sweep(&body, motion - shift).is_some()
                || after.as_ref().is_some_and(|after| after.touches(&body.moved(motion)))
        };
        let rides = may_ride && before.sweep(&body, -up * RIDE_DISTANCE).is_some();
        if !rides && !is_hit(DVec3::ZERO) {
            return Some(Displacement::default());
        }

        let others = Colliders::new(solids.world, bounds).with(&solids.mover_faces(bounds, Some(self.now.id)));
        let away = if turns { before.way_from_nearest(&body) } else { DVec3::ZERO };
        let extras: &[f64] = if turns { &[0.0, 0.25, 0.5, 1.0, 2.0] } else { &[0.0] };
        let mut motions = extras.iter().map(|extra| {
            let mut pushed = SlideMove { colliders: &others, body, up };
            pushed.slide(shift + away * slack * *extra, |_, _| false);
            pushed.body.centre - body.centre
        });
        let shift = motions.find(|motion| !is_hit(*motion))?;
        let rotation = if rides && turns { self.rotation() } else { DQuat::IDENTITY };
        Some(Displacement { shift, turn: 2.0 * math::atan2(rotation.xyz().dot(up), rotation.w) })
    }
}
