//! Finds what is near which mover. Each body asks the index once, so an idle mover costs nothing.

use std::cell::Cell;

use glam::DVec3;
use smallvec::SmallVec;

use super::Tick;
use crate::{
    geometry::Aabb,
    sim::{
        entity::{EntityId, MoverId, NpcId},
        input::Mode,
        movers::{OPEN_DISTANCE, RESTING_HEIGHT, Rider},
    },
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contact {
    /// The mover has something to do, or the player is near.
    Awake,
    /// An NPC is near enough to open it.
    Approach,
    Npc(NpcId),
    Pickup(usize),
}

type Contacts = Vec<(MoverId, Contact)>;

thread_local! {
    /// The last step's list, so that a step allocates nothing.
    static SPARE: Cell<Contacts> = Cell::default();
}

impl Tick<'_> {
    pub(super) fn run_movers(&mut self) {
        if self.level.movers.is_empty() {
            return;
        }
        self.state.movers.begin_step(&self.level.movers);
        let mut contacts = SPARE.take();
        self.find_visitors(&mut contacts);
        for group in contacts.chunk_by(|a, b| a.0 == b.0) {
            let is_npc_near = group.iter().any(|(_, contact)| *contact == Contact::Approach);
            self.movers().sense(group[0].0, is_npc_near);
            self.dispatch();
        }
        self.find_cargo(&mut contacts);
        for group in contacts.chunk_by(|a, b| a.0 == b.0) {
            self.advance_mover(group);
        }
        SPARE.set(contacts);
    }

    fn find_visitors(&self, contacts: &mut Contacts) {
        let movers = &self.level.movers;
        let solids = self.state.solids(self.world, self.level);
        let near_player = movers.near(self.state.player.body().bounds().grown(OPEN_DISTANCE));
        contacts.clear();
        contacts.extend(self.state.movers.active().iter().copied().chain(near_player).map(|id| (id, Contact::Awake)));
        for bounds in self.state.npcs.bodies().map(|npc| npc.bounds()) {
            let doors = movers.near(bounds.grown(OPEN_DISTANCE)).filter(|id| movers[id.0].opens_for_npcs());
            let approached = doors.filter_map(|id| solids.posed(id)).filter(|door| door.approach().touches(&bounds));
            contacts.extend(approached.map(|door| (door.id, Contact::Approach)));
        }
        contacts.sort_unstable();
    }

    /// Lists the active movers, each with the NPCs and pickups that its step may reach.
    fn find_cargo(&self, contacts: &mut Contacts) {
        let (movers, states) = (&self.level.movers, &self.state.movers);
        contacts.clear();
        contacts.extend(states.active().iter().map(|id| (*id, Contact::Awake)));
        // A signal from an earlier mover may yet start any that is active.
        let reach_of = |id: MoverId| {
            let mover = &movers[id.0];
            mover.bounds_in(&states[id.0].pose(mover)).grown(mover.longest_step + RESTING_HEIGHT)
        };
        let region = Aabb::enclosing(states.active().iter().map(|id| reach_of(*id)));
        if region.is_empty() {
            return;
        }
        let npcs = self.state.npcs.all.iter().map(|npc| (npc.bounds(), Contact::Npc(npc.id)));
        let pickups = self.state.pickups.iter().enumerate();
        let pickups = pickups.map(|(index, pickup)| (Aabb::of([pickup.centre]), Contact::Pickup(index)));
        for (bounds, contact) in npcs.chain(pickups).filter(|(bounds, _)| region.touches(bounds)) {
            let near = movers.near(bounds.grown(RESTING_HEIGHT));
            let reaching =
                near.filter(|id| states.active().binary_search(id).is_ok() && reach_of(*id).touches(&bounds));
            contacts.extend(reaching.map(|id| (id, contact)));
        }
        contacts.sort_unstable();
    }

    fn advance_mover(&mut self, contacts: &[(MoverId, Contact)]) {
        let id = contacts[0].0;
        let mut riders = SmallVec::<[Rider; 4]>::new();
        let mut pickups = SmallVec::<[usize; 8]>::new();
        let is_moving = self.state.movers[id.0].phase.is_moving();
        for (_, contact) in contacts.iter().filter(|_| is_moving) {
            match *contact {
                Contact::Awake => riders.extend(self.player_as_rider()),
                Contact::Approach => {}
                Contact::Npc(npc) => riders.extend(self.npc_as_rider(npc)),
                Contact::Pickup(index) => pickups.push(index),
            }
        }
        self.movers().advance(id, &riders, &pickups);
        self.dispatch();
    }

    fn player_as_rider(&self) -> Option<Rider> {
        let player = &self.state.player.movement;
        (player.mode() != Mode::Noclip).then(|| Rider {
            entity: EntityId::Player,
            body: player.body,
            up: player.orientation.up,
            may_ride: player.ground.is_some() && !player.was_carried(),
            is_alive: self.state.player.is_alive(),
        })
    }

    fn npc_as_rider(&self, id: NpcId) -> Option<Rider> {
        let npc = self.state.npcs.get(id)?;
        let hovers = npc.is_alive() && self.level.definitions.pawn(&npc.kind)?.hover.is_some();
        (!hovers).then(|| Rider {
            entity: EntityId::Npc(id),
            body: npc.body(),
            up: DVec3::Z,
            may_ride: npc.is_on_ground && npc.carried == DVec3::ZERO,
            is_alive: npc.is_alive(),
        })
    }
}
