//! What each trigger has felt. The wiring has their rules.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TriggerState {
    pub is_inside: bool,
    pub has_fired: bool,
}

/// One state for each of the level's triggers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Triggers {
    states: Vec<TriggerState>,
    /// Those that have a body inside, so that a step need not look at the rest.
    entered: Vec<usize>,
}

impl Triggers {
    pub fn entered(&self) -> &[usize] {
        &self.entered
    }

    pub fn set_inside(&mut self, index: usize, is_inside: bool) {
        self.states[index].is_inside = is_inside;
        match self.entered.binary_search(&index) {
            Ok(at) if !is_inside => _ = self.entered.remove(at),
            Err(at) if is_inside => self.entered.insert(at, index),
            _ => {}
        }
    }

    pub fn set_fired(&mut self, index: usize) {
        self.states[index].has_fired = true;
    }
}

impl std::ops::Deref for Triggers {
    type Target = [TriggerState];

    fn deref(&self) -> &[TriggerState] {
        &self.states
    }
}

impl FromIterator<TriggerState> for Triggers {
    fn from_iter<I: IntoIterator<Item = TriggerState>>(states: I) -> Self {
        let states = Vec::from_iter(states);
        let entered = (0..states.len()).filter(|index| states[*index].is_inside).collect();
        Self { states, entered }
    }
}
