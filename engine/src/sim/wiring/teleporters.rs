//! Sending a body to a destination, and finding room for it there.

use glam::DVec3;

use super::{WiringSystem, state::VolumeContact};
use crate::{
    geometry::Aabb,
    math,
    sim::{
        collision::{Body, Colliders},
        entity::{EntityId, NpcBody},
        event::Event,
        signal::{BodySignal, Signal},
        slide::STEP_HEIGHT,
        spawn::nearest_free,
    },
    world::{Destination, Entity, Teleporter},
};

/// For how many steps a signal opens a teleporter that waits.
const OPEN_STEPS: u64 = 12;
/// A traveller whose destination is taken tries this many rings around it.
const RINGS: u32 = 3;
const RING_WIDTH: f64 = 1.75;
/// Ground this far below still counts for a place beside the destination.
const LONGEST_DROP: f64 = 4.0;

impl<'a> WiringSystem<'_, 'a> {
    /// Forgets the arrivals that have stepped out.
    pub fn follow_arrivals(&mut self, contacts: &[VolumeContact]) {
        self.state.arrivals.retain(|arrival| contacts.contains(arrival));
    }

    fn is_open(&self, place: usize) -> bool {
        let is_signalled = || self.steps_since(place).is_some_and(|steps| steps <= OPEN_STEPS);
        self.is_on(place) && (!self.wiring().object(place).waits || is_signalled())
    }

    fn destination(&self, teleporter: &Teleporter) -> Option<&'a Destination> {
        let places = self.wiring().graph.places_named(&teleporter.destination).iter();
        places.filter(|place| self.is_present(**place)).find_map(|place| match self.entity(*place) {
            Some(Entity::Destination(destination)) => Some(&**destination),
            _ => None,
        })
    }

    /// Says whether the body went.
    pub(super) fn teleport<'n>(
        &mut self,
        contact: VolumeContact,
        teleporter: &Teleporter,
        npcs: impl Iterator<Item = NpcBody<'n>>,
    ) -> bool {
        if !self.is_open(contact.place) || self.state.arrivals.contains(&contact) {
            return false;
        }
        let Some(destination) = self.destination(teleporter) else { return false };
        let player = self.player.is_alive.then(|| (EntityId::Player, self.player.bounds()));
        let mut bodies = Vec::from_iter(npcs.map(|npc| (EntityId::Npc(npc.id), npc.bounds())).chain(player));
        let Some(own) = bodies.iter().position(|(body, _)| *body == contact.body) else { return false };
        let (_, from) = bodies.swap_remove(own);

        let (size, volumes) = match contact.body {
            EntityId::Player => (Body::PLAYER_SIZE, &self.wiring().player_volumes),
            EntityId::Npc(_) => (from.size(), &self.wiring().npc_volumes),
        };
        let is_taken = |bounds: Aabb| bodies.iter().any(|(_, other)| other.touches(&bounds));
        let arrived = self.room_near(Body::upright(destination.feet, size), is_taken);
        let feet = arrived.centre - DVec3::Z * size.z / 2.0;
        for place in volumes.touching(arrived.bounds()) {
            if matches!(self.entity(place), Some(Entity::Teleporter(_))) && self.is_open(place) {
                self.state.arrivals.push(VolumeContact { place, ..contact });
            }
        }
        self.signals.send(Signal::Body(contact.body, BodySignal::Teleport { feet, yaw: destination.yaw }));
        if !teleporter.is_silent {
            self.flash(from.centre().with_z(from.min.z));
            self.flash(feet);
        }
        self.signals.fire(teleporter.id, Some(contact.body));
        true
    }

    /// Where it is wanted, or else the nearest place in plain view of that which nobody has taken.
    fn room_near(&self, wanted: Body, is_taken: impl Fn(Aabb) -> bool) -> Body {
        let colliders = |bounds| Colliders::new(self.world, bounds).with(&self.solids.mover_faces(bounds, None));
        let is_free = |body: &Body| colliders(body.bounds()).is_free(body);
        let first = nearest_free(self.world, wanted);
        if is_free(&first) && !is_taken(first.bounds()) {
            return first;
        }
        let has_ground = |body: &Body| {
            let drop = DVec3::NEG_Z * LONGEST_DROP;
            colliders(body.bounds().union(&body.moved(drop).bounds())).sweep(body, drop).is_some()
        };
        let is_over_ground = has_ground(&first);
        // From inside a mover, nothing is in plain view.
        let is_in_view = |body: &Body| !is_free(&first) || self.solids.is_clear(first.centre, body.centre);
        let around = (1..=RINGS).flat_map(|ring| (0..8 * ring).map(move |spot| (f64::from(ring), f64::from(spot))));
        let shifts = around.map(|(ring, spot)| math::direction((45.0 * spot / ring).to_radians()) * ring * RING_WIDTH);
        let mut places = shifts.flat_map(|shift| [0.0, STEP_HEIGHT].map(|rise| first.moved(shift.extend(rise))));
        let fits = |body: &Body| {
            !is_taken(body.bounds()) && is_free(body) && is_in_view(body) && (!is_over_ground || has_ground(body))
        };
        // With no room at all, bodies overlap and then part by themselves.
        places.find(fits).unwrap_or(first)
    }

    /// Something has come or gone here.
    pub(super) fn flash(&mut self, feet: DVec3) {
        self.signals.event(Event::Warped { feet });
        self.signals.sound("teleport", Some(feet + DVec3::Z));
    }
}
