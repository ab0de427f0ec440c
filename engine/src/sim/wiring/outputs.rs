//! What happens when an object fires, and what keeps a loop of signals from running for ever.

use super::{WiringSystem, state::DelayedAction, steps_in};
use crate::{
    document::Kind,
    limits,
    script::DefinitionKind,
    sim::signal::{MissionSignal, Signal, WiringSignal},
};

/// A longer loop is named by this many of its objects.
const MOST_NAMED: usize = 12;

impl WiringSystem<'_, '_> {
    pub(super) fn fire(&mut self, place: usize, is_by_npc: bool) {
        let outputs = &self.wiring().object(place).outputs;
        if outputs.is_empty() {
            return;
        }
        if outputs.delay > 0.0 {
            self.delay(outputs.delay, DelayedAction::Outputs { place, is_by_npc });
        } else {
            self.run_outputs(place, is_by_npc);
        }
    }

    pub(super) fn delay(&mut self, seconds: f64, action: DelayedAction) {
        if self.state.queue.len() < limits::DELAYED_SIGNALS {
            self.state.schedule(self.now + steps_in(seconds), action);
        } else {
            let limit = limits::DELAYED_SIGNALS;
            self.warn(None, format!("more than {limit} signals wait for their delay, so the rest are dropped"));
        }
    }

    pub(super) fn run_outputs(&mut self, place: usize, is_by_npc: bool) {
        if !self.runtime.in_chain.insert(place) {
            return self.name_loop(place);
        }
        self.runtime.chain.push(place);
        let wiring = self.wiring();
        let object = wiring.object(place);
        let outputs = &object.outputs;
        if let Some(message) = outputs.message.as_ref().filter(|_| !is_by_npc) {
            self.signals.message(message);
        }
        if let Some(sound) = &outputs.sound {
            let is_everywhere = matches!(object.kind, Kind::Trigger | Kind::Objective) && !is_by_npc;
            self.signals.sound_file(sound, (!is_everywhere).then(|| object.bounds.centre()));
        }
        for name in &outputs.removes {
            let places = wiring.graph.places_named(name);
            if self.has_room_for(places.len()) {
                places.iter().for_each(|place| self.remove(*place));
            }
        }
        outputs.targets.iter().for_each(|name| self.send(name));
        self.signals.send(Signal::Wiring(WiringSignal::Delivered));
    }

    pub(super) fn leave_chain(&mut self) {
        if let Some(place) = self.runtime.chain.pop() {
            self.runtime.in_chain.remove(&place);
        }
    }

    /// Signals each object of this name in its turn, and then the script.
    pub(super) fn send(&mut self, name: &str) {
        let places = self.wiring().graph.places_named(name);
        if !self.has_room_for(places.len()) {
            return;
        }
        for &place in places {
            // The object's copy of the name outlives a script's delayed one.
            if let Some(name) = self.wiring().object(place).names.iter().find(|own| *own == name) {
                self.signals.send(Signal::Wiring(WiringSignal::Hear { place, name }));
            }
        }
        let Some(script) = self.world.assets().scripts().get(name) else { return };
        if script.kind == DefinitionKind::Objective {
            self.signals.send(Signal::Missions(MissionSignal::StartObjective(&script.name)));
            self.signals.send(Signal::Missions(MissionSignal::AddProgress { objective: &script.name }));
        }
        if script.hook("on_signal").is_some() {
            self.signals.hook(&script.name, "wire", "signal");
        }
    }

    /// Counts a signal to this many objects against the step's limit.
    fn has_room_for(&mut self, objects: usize) -> bool {
        let had_room = self.runtime.signals_heard <= limits::STEP_SIGNALS;
        self.runtime.signals_heard += objects.max(1);
        let has_room = self.runtime.signals_heard <= limits::STEP_SIGNALS;
        if had_room && !has_room {
            let limit = limits::STEP_SIGNALS;
            let first = self.runtime.chain.first().copied();
            self.warn(first, format!("more than {limit} signals were sent in one step, so the rest are dropped"));
        }
        has_room
    }

    fn name_loop(&mut self, repeated: usize) {
        let members = self.runtime.chain.iter().rev().take(MOST_NAMED);
        let length = members.clone().position(|place| *place == repeated).map(|last| last + 1);
        let describe = |place: &usize| {
            let object = self.wiring().object(*place);
            format!("{} (line {})", object.name().unwrap_or(object.kind.schema().keyword), self.line_number(*place))
        };
        let mut names = vec![describe(&repeated)];
        names.extend(members.take(length.unwrap_or(MOST_NAMED)).map(describe));
        if length.is_none() {
            names.extend(["...".to_owned(), describe(&repeated)]);
        }
        names.reverse();
        self.warn(Some(repeated), format!("a loop of signals with no delay is stopped: {}", names.join(" -> ")));
    }

    fn line_number(&self, place: usize) -> usize {
        self.world.document().line_number(self.wiring().object(place).line)
    }

    /// Tells the log and the player of a fault in the wiring, once.
    pub(super) fn warn(&mut self, place: Option<usize>, cause: String) {
        /// A dense tangle holds more loops than anyone could read.
        const MOST_IN_A_STEP: usize = 4;
        self.runtime.warnings += 1;
        if self.runtime.warnings > MOST_IN_A_STEP {
            return;
        }
        let line = place.map(|place| format!(":{}", self.line_number(place))).unwrap_or_default();
        if self.level.warn_once(format!("{}{line}: {cause}", self.world.file().display())) {
            self.signals.message(format!("Wiring: {cause}"));
        }
    }
}
