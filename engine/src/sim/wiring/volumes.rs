//! Finds the bodies that are in volumes, and pushes or hurts them.

use smallvec::SmallVec;

use super::{WiringSystem, state::VolumeContact, steps_in};
use crate::{
    document::Kind,
    sim::{
        entity::{EntityId, NpcBody, PlayerBody},
        input::Mode,
        level::LevelWiring,
        signal::{BodySignal, NpcSignal, PlayerSignal, Signal},
    },
    world::{Entity, HurtVolume, PushVolume, Who, WiredObject},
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
        let (body, eye) = (player.swept_body(), player.swept_eye());
        // The eye may cross a trigger as the body leaves it, or lag above the body after a step down.
        let is_met = |volume: &WiredObject| {
            body.meets(&volume.bounds) || volume.kind == Kind::Trigger && eye.meets(&volume.bounds)
        };
        let near = wiring.player_volumes.touching(body.reach().union(&eye.reach()));
        let met = near.filter(|place| is_met(wiring.object(*place)));
        contacts.extend(met.map(|place| VolumeContact { place, body: EntityId::Player }));
    }
    if wiring.has_npc_volumes {
        for npc in npcs {
            let (body, swept) = (EntityId::Npc(npc.id), npc.swept_body());
            let near = wiring.npc_volumes.touching(swept.reach());
            let met = near.filter(|place| swept.meets(&wiring.object(*place).bounds));
            contacts.extend(met.map(|place| VolumeContact { place, body }));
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
            _ if push.is_wind => BodySignal::Wind(push.velocity),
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

    /// Each body has its own interval, so none gets through unharmed just after another.
    fn hurt(&mut self, contact: VolumeContact, hurt: &HurtVolume) {
        let (wounds, now) = (&mut self.state.wounds, self.now);
        if wounds.iter().any(|(wounded, next_step)| *wounded == contact && now < *next_step) {
            return;
        }
        wounds.retain(|(_, next_step)| now < *next_step);
        wounds.push((contact, now + steps_in(hurt.interval)));
        self.signals.send(match contact.body {
            EntityId::Player => Signal::Player(PlayerSignal::LoseHealth(hurt.damage)),
            EntityId::Npc(npc) => Signal::Npcs(NpcSignal::Harm { npc, amount: hurt.damage }),
        });
    }
}
