//! Finds the bodies that are in volumes, and pushes or hurts them.

use smallvec::SmallVec;

use super::{WiringSystem, state::VolumeContact, steps_in};
use crate::{
    geometry::Aabb,
    sim::{
        entity::{EntityId, NpcBody, PlayerBody},
        input::Mode,
        level::LevelWiring,
        signal::{BodySignal, NpcSignal, PlayerSignal, Signal},
    },
    world::{Entity, HurtVolume, PushVolume, Who},
};

/// A jump pad that has thrown nobody for this many steps is heard again.
const QUIET_STEPS: u64 = 10;

/// By place, and for each volume with the player first.
pub fn contacts<'n>(
    wiring: &LevelWiring,
    player: PlayerBody,
    npcs: impl Iterator<Item = NpcBody<'n>>,
) -> SmallVec<[VolumeContact; 8]> {
    let mut contacts = SmallVec::<[VolumeContact; 8]>::new();
    if player.is_alive {
        let bounds = player.bounds().union(&Aabb::of([player.movement.eye()]));
        contacts.extend(
            wiring.player_volumes.touching(bounds).map(|place| VolumeContact { place, body: EntityId::Player }),
        );
    }
    if wiring.has_npc_volumes {
        for npc in npcs {
            let body = EntityId::Npc(npc.id);
            contacts.extend(wiring.npc_volumes.touching(npc.bounds()).map(|place| VolumeContact { place, body }));
        }
    }
    contacts.sort_by_key(|contact| contact.place);
    contacts
}

impl WiringSystem<'_, '_> {
    /// A teleporter, a push or a hurting volume works on a body. Says whether the body was sent elsewhere.
    pub fn touch<'n>(&mut self, contact: VolumeContact, npcs: impl Iterator<Item = NpcBody<'n>>) -> bool {
        let VolumeContact { place, body } = contact;
        let mode = if body == EntityId::Player { self.player.movement.mode() } else { Mode::Walk };
        if !self.is_on(place) || mode == Mode::Noclip {
            return false;
        }
        match self.entity(place) {
            Some(Entity::Teleporter(teleporter)) => return self.teleport(contact, teleporter, npcs),
            Some(Entity::Push(push)) if mode == Mode::Walk => self.push(contact, push),
            Some(Entity::Hurt(hurt)) => self.hurt(contact, hurt),
            _ => {}
        }
        false
    }

    fn push(&mut self, VolumeContact { place, body }: VolumeContact, push: &PushVolume) {
        let signal = match push.who {
            _ if push.is_wind => BodySignal::Blow(push.velocity),
            Who::Npc => BodySignal::Leap(push.velocity),
            Who::All | Who::Player => BodySignal::Throw(push.velocity),
        };
        self.signals.send(Signal::Body(body, signal));
        if push.is_wind {
            return;
        }
        if !push.is_silent && push.who != Who::Npc && self.steps_since(place).is_none_or(|steps| steps > QUIET_STEPS) {
            self.signals.sound("jump_pad", Some(push.bounds.centre()));
        }
        let state = self.state.change(place);
        state.last_step = Some(self.now);
        state.is_removed = push.is_once;
    }

    fn hurt(&mut self, VolumeContact { place, body }: VolumeContact, hurt: &HurtVolume) {
        // It hurts all who are in it in the same step.
        if self.steps_since(place).is_some_and(|steps| (1..steps_in(hurt.interval)).contains(&steps)) {
            return;
        }
        self.state.change(place).last_step = Some(self.now);
        self.signals.send(match body {
            EntityId::Player => Signal::Player(PlayerSignal::LoseHealth(hurt.damage)),
            EntityId::Npc(npc) => Signal::Npcs(NpcSignal::Harm { npc, amount: hurt.damage }),
        });
    }
}
