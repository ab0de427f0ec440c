//! Takes each signal to the system that it is for.

use glam::DVec3;

use super::Tick;
use crate::{
    geometry::Aabb,
    sim::{
        definitions::Power,
        entity::{EntityId, SpawnLimit},
        event::Event,
        player::Life,
        signal::{BodySignal, Damage, GameSignal, MissionSignal, Signal, SignalQueue},
    },
};

impl<'a> Tick<'a> {
    /// Delivers the signals that a system has just sent, and all that they cause.
    pub(super) fn dispatch(&mut self) {
        if self.signals.has_any_after(self.signals.mark()) {
            // A refused spawn is no fault of a system's: it just does not happen.
            _ = self.deliver_pending();
        }
    }

    /// Sends signals from outside the systems, and delivers them. An error is the first spawn that was refused.
    pub fn deliver_with(&mut self, send: impl FnOnce(&mut SignalQueue<'a>)) -> Result<(), SpawnLimit> {
        send(&mut self.signals);
        self.deliver_pending()
    }

    fn deliver_pending(&mut self) -> Result<(), SpawnLimit> {
        let mark = self.signals.mark();
        let mut outcome = Ok(());
        while let Some(signal) = self.signals.pop_after(mark) {
            outcome = outcome.and(self.route(signal));
        }
        outcome
    }

    fn route(&mut self, signal: Signal<'a>) -> Result<(), SpawnLimit> {
        match signal {
            Signal::Damage(damage) => self.deliver_damage(damage),
            Signal::Displace { entity: EntityId::Player, by, turn } => self.state.player.movement.carry(by, turn),
            Signal::Displace { entity: EntityId::Npc(id), by, turn } => {
                if let Some(npc) = self.state.npcs.get_mut(id) {
                    npc.carry(by, turn);
                }
            }
            Signal::Explosion(explosion) => {
                self.npcs().blast_corpses(&explosion);
                let reach = Aabb::around(explosion.centre, DVec3::splat(explosion.blast.radius));
                let (mut movers, npcs) = self.movers_with_npcs();
                movers.explode(explosion, npcs.bodies_near(reach));
            }
            Signal::Body(body, signal) => self.move_body(body, signal),
            Signal::Wiring(signal) => self.wiring().receive(signal),
            Signal::Player(signal) => self.player().receive(signal),
            Signal::Npcs(signal) => self.npcs().receive(signal)?,
            Signal::Movers(signal) => self.movers().receive(signal),
            Signal::Pickups(signal) => self.pickups().receive(signal)?,
            Signal::Launch(volley) => {
                let (mut projectiles, npcs) = self.projectiles_with_npcs();
                let in_reach = npcs.bodies_in_reach_of(&volley);
                projectiles.launch(volley, in_reach)?;
            }
            Signal::Scripts(signal) => self.scripts().receive(signal),
            Signal::Missions(signal) => self.missions().receive(signal),
            Signal::Environment(signal) => self.state.environment.receive(signal, self.files),
            Signal::Portals(signal) => self.portals().receive(signal),
            Signal::Game(signal) => self.end_game(signal),
            Signal::TallyEvent(score) => self.state.tally.count(score),
            Signal::Event(event) => self.events.push(event),
        }
        Ok(())
    }

    fn deliver_damage(&mut self, mut damage: Damage) {
        if damage.attacker == Some(EntityId::Player)
            && damage.target != EntityId::Player
            && let Some(powerup) = self.state.player.stats.powerup(Power::Damage)
        {
            damage.amount *= powerup.factor;
        }
        if damage.push != DVec3::ZERO {
            self.move_body(damage.target, BodySignal::Impulse(damage.push));
        }
        match damage.target {
            EntityId::Player => self.player().take_damage(damage),
            EntityId::Npc(id) => self.npcs().take_damage(id, damage),
        }
    }

    fn end_game(&mut self, signal: GameSignal) {
        match signal {
            GameSignal::Lose => self.events.push(Event::GameOver(self.state.tally.clone())),
            GameSignal::Win if self.state.is_halted() => {}
            // One who has just died wins too, or a last shot that lands late would leave a game that cannot end.
            GameSignal::Win => {
                self.state.player.life = Life::Won;
                self.signals.send(Signal::Missions(MissionSignal::Complete));
                self.signals.send(Signal::Game(GameSignal::ShowEnding));
            }
            GameSignal::ShowEnding => self.events.push(Event::Ended {
                ending: std::mem::take(&mut self.script_runtime.ending),
                tally: self.state.tally.clone(),
                totals: self.state.totals(),
            }),
        }
    }
}
