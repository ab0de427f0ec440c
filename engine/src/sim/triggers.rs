//! Volumes that fire as the player enters and leaves them.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{
    signal::{MoverSignal, Signal, SignalQueue},
    tally::TallyEvent,
};
use crate::world::Trigger;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TriggerState {
    pub is_inside: bool,
    pub has_fired: bool,
}

/// `eye` is the player's, if it is alive.
pub fn update<'a>(
    states: &mut [TriggerState],
    triggers: &'a [Arc<Trigger>],
    eye: Option<DVec3>,
    signals: &mut SignalQueue<'a>,
) {
    for (trigger, state) in triggers.iter().zip(states) {
        let is_inside = eye.is_some_and(|eye| trigger.bounds.contains(eye));
        let is_spent = trigger.is_once && state.has_fired;
        if is_inside && !state.is_inside && !is_spent {
            if trigger.is_secret && !state.has_fired {
                signals.score(TallyEvent::Secret);
                signals.message("You found a secret");
                signals.sound("secret", None);
            }
            state.is_inside = true;
            state.has_fired = true;
            signals.send(Signal::Movers(MoverSignal::Trigger(&trigger.def)));
            signals.hook(&trigger.def, "trigger", "enter");
        } else if !is_inside && state.is_inside {
            state.is_inside = false;
            signals.hook(&trigger.def, "trigger", "exit");
        }
    }
}
