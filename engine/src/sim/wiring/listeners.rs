//! What each kind of object does when it is signalled or removed.

use super::WiringSystem;
use crate::{
    script::LightSwitch,
    sim::{
        entity::MoverId,
        event::Event,
        signal::{MoverSignal, NpcSignal, PickupSignal, Signal},
        tally::TallyEvent,
    },
    world::{Entity, NpcSpawn, PickupSpawn, Relay, WiredObjective},
};

impl<'a> WiringSystem<'_, 'a> {
    pub(super) fn hear(&mut self, place: usize, name: &'a str) {
        if !self.is_present(place) {
            return;
        }
        if let Some(mover) = self.mover_at(place) {
            return self.signals.send(Signal::Movers(MoverSignal::Signal(mover, name)));
        }
        let object = self.wiring().object(place);
        match self.entity(place) {
            Some(Entity::Relay(relay)) => self.count_for_relay(place, relay),
            Some(Entity::Objective(objective)) => self.count_for_objective(place, objective),
            Some(Entity::Npc(npc)) => self.wake_npc(place, npc),
            Some(Entity::Pickup(pickup)) => self.reveal_pickup(place, pickup),
            Some(Entity::Trigger(trigger)) if object.starts_on => self.fire_trigger(place, trigger, false),
            Some(Entity::Teleporter(_)) if object.waits && self.is_on(place) => {
                self.state.change(place).last_step = Some(self.now);
            }
            Some(Entity::Shooter(shooter)) if shooter.repeat.is_none() && self.is_on(place) => self.shoot(shooter),
            Some(Entity::Shooter(_)) => {
                self.toggle(place);
                self.keep_shooting(place);
            }
            Some(Entity::Portal(_)) => self.state.change(place).is_switched = !object.starts_on,
            Some(Entity::Light(_) | Entity::Emitter(_) | Entity::Sound(_)) => self.toggle(place),
            Some(Entity::Trigger(_) | Entity::Teleporter(_) | Entity::Push(_) | Entity::Hurt(_)) => self.toggle(place),
            _ => {}
        }
    }

    pub(super) fn remove(&mut self, place: usize) {
        if !self.is_present(place) {
            return;
        }
        self.state.change(place).is_removed = true;
        match (self.mover_at(place), self.entity(place)) {
            (Some(mover), _) => self.signals.send(Signal::Movers(MoverSignal::Remove(mover))),
            (_, Some(Entity::Npc(_))) => self.signals.send(Signal::Npcs(NpcSignal::Remove { origin: place })),
            (_, Some(Entity::Pickup(_))) => self.signals.send(Signal::Pickups(PickupSignal::Remove { origin: place })),
            _ => {}
        }
    }

    pub(super) fn switch_lights(&mut self, name: &str, switch: LightSwitch) {
        for &place in self.wiring().graph.places_named(name) {
            if let Some(Entity::Light(light)) = self.entity(place) {
                let state = self.state.change(place);
                state.is_switched = match switch {
                    LightSwitch::On => !light.is_on,
                    LightSwitch::Off => light.is_on,
                    LightSwitch::Toggle => !state.is_switched,
                };
            }
        }
    }

    /// The mover that an object is. A part is none.
    fn mover_at(&self, place: usize) -> Option<MoverId> {
        self.wiring().graph.mover_rooted_at(self.wiring().object(place).id).map(MoverId)
    }

    fn toggle(&mut self, place: usize) {
        self.state.change(place).is_switched ^= true;
    }

    /// Whether this is the signal that an object has waited for.
    fn appears(&mut self, place: usize) -> bool {
        self.wiring().object(place).waits && !std::mem::replace(&mut self.state.change(place).has_appeared, true)
    }

    fn count_for_relay(&mut self, place: usize, relay: &Relay) {
        let state = self.state.change(place);
        if relay.is_once && state.has_fired {
            return;
        }
        state.count += 1;
        let left = relay.count.saturating_sub(state.count);
        if left == 0 {
            state.count = 0;
        }
        if relay.count > 1 && !relay.is_silent {
            self.signals.message(if left == 0 { "Sequence complete".into() } else { format!("{left} more to go") });
        }
        if left == 0 {
            self.fire_relay(place, relay);
        }
    }

    pub(super) fn fire_relay(&mut self, place: usize, relay: &Relay) {
        let is_first_time = !std::mem::replace(&mut self.state.change(place).has_fired, true);
        if relay.is_secret && is_first_time {
            self.announce_secret();
        }
        if relay.is_checkpoint && is_first_time {
            self.signals.event(Event::Checkpoint);
        }
        self.fire(place, false);
    }

    pub(super) fn announce_secret(&mut self) {
        self.signals.score(TallyEvent::Secret);
        self.signals.message("You found a secret");
        self.signals.sound("secret", None);
    }

    fn count_for_objective(&mut self, place: usize, objective: &WiredObjective) {
        if self.appears(place) {
            return self.signals.message(format!("New objective: {}", objective.title));
        }
        let state = self.state.change(place);
        if state.has_fired {
            return;
        }
        state.count += 1;
        if state.count >= objective.count {
            state.has_fired = true;
            self.signals.message(format!("Objective complete: {}", objective.title));
            self.signals.sound("objective", None);
            self.fire(place, false);
        }
    }

    fn wake_npc(&mut self, place: usize, npc: &NpcSpawn) {
        if !self.appears(place) {
            return self.signals.send(Signal::Npcs(NpcSignal::Wake { origin: place }));
        }
        let Some(kind) = self.level.definitions.pawn(&npc.kind) else {
            return self.warn(Some(place), format!("there is no NPC `{}`", npc.kind));
        };
        self.signals.send(Signal::Npcs(NpcSignal::Spawn { kind, feet: npc.feet, yaw: npc.yaw, origin: Some(place) }));
        self.flash(npc.feet);
        if !npc.is_deaf {
            self.signals.send(Signal::Npcs(NpcSignal::Wake { origin: place }));
        }
    }

    fn reveal_pickup(&mut self, place: usize, pickup: &PickupSpawn) {
        if !self.appears(place) {
            return;
        }
        let Some(item) = self.level.definitions.item(&pickup.item) else {
            return self.warn(Some(place), format!("there is no item `{}`", pickup.item));
        };
        let PickupSpawn { position: centre, respawn_seconds, .. } = *pickup;
        self.signals.send(Signal::Pickups(PickupSignal::Spawn { item, centre, respawn_seconds, origin: Some(place) }));
        self.flash(centre.with_z(centre.z - 1.0));
    }
}
