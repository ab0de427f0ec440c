//! Volumes that fire as bodies enter them, or as they are shot.

use smallvec::SmallVec;

use super::{WiringSystem, state::VolumeContact, steps_in};
use crate::{
    sim::{
        entity::EntityId,
        event::Event,
        signal::{MoverSignal, Signal, WiringSignal},
    },
    world::{Entity, Trigger},
};

impl<'a> WiringSystem<'_, 'a> {
    /// Runs, in file order, the triggers that have a body in them or have just lost their last.
    pub fn cross_triggers(&mut self, contacts: &[VolumeContact]) {
        let triggers = &self.wiring().triggers;
        let touched = contacts.iter().filter_map(|contact| triggers.binary_search(&contact.place).ok());
        let mut indices: SmallVec<[usize; 8]> = touched.chain(self.triggers.entered().iter().copied()).collect();
        indices.sort_unstable();
        indices.dedup();
        for index in indices {
            let place = triggers[index];
            let trigger = &*self.level.triggers[index];
            match self.first_felt(place, trigger, contacts) {
                Some(body) => self.occupy(index, trigger, body),
                None if self.triggers[index].is_inside => {
                    self.triggers.set_inside(index, false);
                    self.signals.hook(&trigger.def, "trigger", "exit");
                }
                None => {}
            }
        }
    }

    /// The player comes before any NPC.
    fn first_felt(&self, place: usize, trigger: &Trigger, contacts: &[VolumeContact]) -> Option<EntityId> {
        let is_felt = |body: &EntityId| {
            *body != EntityId::Player || !trigger.feels_eye || self.player.swept_eye().meets(&trigger.bounds)
        };
        let own = contacts[contacts.partition_point(|contact| contact.place < place)..].iter();
        let mut bodies = own.take_while(|contact| contact.place == place).map(|contact| contact.body);
        bodies.find(is_felt).filter(|_| self.is_on(place))
    }

    fn occupy(&mut self, index: usize, trigger: &'a Trigger, body: EntityId) {
        let place = self.wiring().triggers[index];
        let is_new = !self.triggers[index].is_inside;
        if (is_new || trigger.repeat.is_some()) && self.is_ready(place, trigger) {
            self.triggers.set_inside(index, true);
            self.fire_trigger(place, trigger, body != EntityId::Player);
        }
    }

    pub(super) fn shoot_trigger(&mut self, place: usize, damage: f32) {
        let Some(Entity::Trigger(trigger)) = self.entity(place) else { return };
        if !self.is_on(place) || !self.is_ready(place, trigger) {
            return;
        }
        let state = self.state.change(place);
        state.damage += damage.max(0.0);
        if trigger.health.is_some_and(|health| state.damage >= health) {
            state.damage = 0.0;
            self.fire_trigger(place, trigger, false);
        }
    }

    fn index_of(&self, place: usize) -> usize {
        self.wiring().triggers.partition_point(|other| *other < place)
    }

    fn is_ready(&self, place: usize, trigger: &Trigger) -> bool {
        let is_spent = trigger.is_once && self.triggers[self.index_of(place)].has_fired;
        let rest = trigger.repeat.map(steps_in).zip(self.steps_since(place));
        !is_spent && rest.is_none_or(|(needed, had)| had >= needed)
    }

    pub(super) fn fire_trigger(&mut self, place: usize, trigger: &'a Trigger, is_by_npc: bool) {
        if !self.is_ready(place, trigger) {
            return;
        }
        let index = self.index_of(place);
        if trigger.is_secret && !self.triggers[index].has_fired {
            self.announce_secret();
        }
        if trigger.is_checkpoint && !self.triggers[index].has_fired {
            self.signals.event(Event::Checkpoint);
        }
        self.triggers.set_fired(index);
        if trigger.repeat.is_some() {
            self.state.change(place).last_step = Some(self.now);
        }
        if !trigger.def.is_empty() {
            self.signals.send(Signal::Movers(MoverSignal::Trigger(&trigger.def)));
            self.signals.hook(&trigger.def, "trigger", "enter");
        }
        // Its outputs wait their turn, or the next trigger would seem to be part of their chain.
        self.signals.send(Signal::Wiring(WiringSignal::Outputs { place, is_by_npc }));
    }
}
