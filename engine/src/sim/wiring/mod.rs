//! The level's wiring at work. Objects fire (`outputs`) and hear (`listeners`), and volumes feel bodies (`triggers`,
//! `volumes`, `teleporters`). Nothing here looks at an object that is neither touched, signalled nor due.

mod listeners;
mod outputs;
mod shooters;
mod state;
mod teleporters;
mod triggers;
mod volumes;

use rustc_hash::FxHashSet;

use self::state::DelayedAction;
pub use self::{state::WiringState, volumes::contacts};
use super::{
    entity::{EntityId, PlayerBody},
    level::{LevelData, LevelWiring},
    movers::Solids,
    signal::{SignalQueue, WiringSignal},
    time::STEP_SECONDS,
    triggers::Triggers,
};
use crate::world::{Entity, World};

/// What signals have done in one step.
#[derive(Default)]
pub struct WiringRuntime {
    /// The places of the objects whose outputs are being delivered, each set off by the one before.
    chain: Vec<usize>,
    in_chain: FxHashSet<usize>,
    signals_heard: usize,
    warnings: usize,
}

/// The wiring, and what its rules need besides.
pub struct WiringSystem<'s, 'a> {
    pub state: &'s mut WiringState,
    pub triggers: &'s mut Triggers,
    pub runtime: &'s mut WiringRuntime,
    pub world: &'a World,
    pub level: &'a LevelData,
    pub solids: Solids<'s>,
    pub player: PlayerBody<'s>,
    /// The number of this step.
    pub now: u64,
    pub signals: &'s mut SignalQueue<'a>,
}

/// Any time at all takes a step. The longest is some nineteen days.
fn steps_in(seconds: f64) -> u64 {
    const MOST: f64 = 1e8;
    /// A script's delay has only 32 bits, so a tenth of a second is a little over six steps.
    const SLACK: f64 = 1e-3;
    (seconds / STEP_SECONDS - SLACK).ceil().clamp(1.0, MOST) as u64
}

impl<'a> WiringSystem<'_, 'a> {
    pub fn receive(&mut self, signal: WiringSignal<'a>) {
        match signal {
            WiringSignal::Fire { object, activator } => {
                if let Some(place) = self.wiring().graph.place_of(object).filter(|place| self.is_present(*place)) {
                    self.fire(place, matches!(activator, Some(EntityId::Npc(_))));
                }
            }
            WiringSignal::Send { name, delay } if delay > 0.0 => {
                self.delay(delay, DelayedAction::Send { name: name.to_owned() });
            }
            WiringSignal::Send { name, .. } => self.send(name),
            WiringSignal::Outputs { place, is_by_npc } => self.fire(place, is_by_npc),
            WiringSignal::Hear { place, name } => self.hear(place, name),
            WiringSignal::Delivered => self.leave_chain(),
            WiringSignal::Shot { place, damage } => self.shoot_trigger(place, damage),
            WiringSignal::SwitchLights(name, switch) => self.switch_lights(name, switch),
        }
    }

    /// Sets off a relay or a shooter that acts as the level starts, unless it has done so.
    pub fn start(&mut self, place: usize) {
        if std::mem::replace(&mut self.state.change(place).has_started, true) || !self.is_present(place) {
            return;
        }
        match self.entity(place) {
            Some(Entity::Relay(relay)) => self.fire_relay(place, relay),
            Some(Entity::Shooter(_)) => self.keep_shooting(place),
            _ => {}
        }
    }

    /// Carries out the next delayed signal, and says whether one was due.
    pub fn run_next_due(&mut self) -> bool {
        match self.state.take_due(self.now) {
            Some(DelayedAction::Outputs { place, is_by_npc }) => self.run_outputs(place, is_by_npc),
            Some(DelayedAction::Send { name }) => self.send(&name),
            Some(DelayedAction::Shoot { place }) => {
                self.state.change(place).is_loaded = false;
                self.keep_shooting(place);
            }
            None => return false,
        }
        true
    }

    fn wiring(&self) -> &'a LevelWiring {
        &self.level.wiring
    }

    fn entity(&self, place: usize) -> Option<&'a Entity> {
        self.world.entity(self.wiring().object(place).id)
    }

    fn is_present(&self, place: usize) -> bool {
        self.state.is_present(self.wiring(), place)
    }

    fn is_on(&self, place: usize) -> bool {
        self.state.is_on(self.wiring(), place)
    }

    /// The steps since an object last worked.
    fn steps_since(&self, place: usize) -> Option<u64> {
        self.state.of(place).last_step.map(|last| self.now.saturating_sub(last))
    }
}
