//! The wiring's turns in a step, and what its volumes do to bodies.

use glam::{DVec3, Vec2};
use smallvec::SmallVec;

use super::Tick;
use crate::sim::{
    entity::EntityId, event::Event, movement::Player, npc::Npc, signal::BodySignal, time::STEP_SECONDS,
    wiring::contacts,
};

/// The share of its speed that wind can give in a second. It is more than the ground takes away.
const WIND_GRIP: f64 = 8.0;

/// A velocity after one step of wind.
fn blown(velocity: DVec3, wind: DVec3) -> DVec3 {
    let direction = wind.normalize_or_zero();
    let lack = wind.length() - velocity.dot(direction);
    velocity + direction * lack.clamp(0.0, wind.length() * WIND_GRIP * STEP_SECONDS)
}

impl Tick<'_> {
    pub(super) fn start_wiring(&mut self) {
        let level = self.level;
        for place in &level.wiring.starters {
            self.wiring().start(*place);
            self.dispatch();
        }
    }

    pub(super) fn run_delayed_signals(&mut self) {
        while self.wiring().run_next_due() {
            self.dispatch();
        }
    }

    pub(super) fn run_wired_volumes(&mut self) {
        let contacts = contacts(&self.level.wiring, self.state.player.body(), self.state.npcs.bodies());
        self.wiring().follow_arrivals(&contacts);
        self.wiring().cross_triggers(&contacts);
        self.dispatch();
        let mut gone = SmallVec::<[EntityId; 4]>::new();
        for contact in contacts {
            let (mut wiring, npcs) = self.wiring_with_npcs();
            if !gone.contains(&contact.body) && wiring.touch(contact, npcs.bodies()) {
                gone.push(contact.body);
            }
            self.dispatch();
        }
    }

    pub(super) fn move_body(&mut self, body: EntityId, signal: BodySignal) {
        match body {
            EntityId::Player => self.move_player(signal),
            EntityId::Npc(id) => self.state.npcs.get_mut(id).into_iter().for_each(|npc| move_npc(npc, signal)),
        }
    }

    fn move_player(&mut self, signal: BodySignal) {
        let player = &mut self.state.player;
        match signal {
            BodySignal::Throw(velocity) | BodySignal::Leap(velocity) => player.movement.set_velocity(velocity),
            BodySignal::Impulse(impulse) => player.movement.push(impulse),
            BodySignal::Wind(wind) => player.movement.set_velocity(blown(player.movement.velocity(), wind)),
            BodySignal::Teleport { feet, yaw } => {
                let look = Vec2::new(yaw.rem_euclid(360.0) as f32, 0.0);
                let mut movement = Player::new(self.world, feet);
                movement.ground = None;
                player.place(movement, look);
                self.events.push(Event::Turned(look));
            }
        }
    }
}

fn move_npc(npc: &mut Npc, signal: BodySignal) {
    match signal {
        BodySignal::Leap(_) if !npc.is_on_ground => {}
        BodySignal::Throw(velocity) | BodySignal::Leap(velocity) => npc.set_velocity(velocity),
        BodySignal::Wind(wind) => {
            let velocity = npc.momentum.motion(DVec3::Z) / STEP_SECONDS - DVec3::Z * npc.fall_speed;
            npc.set_velocity(blown(velocity, wind));
        }
        // It is knocked back as it takes the damage, by its mass and unless its shield stops the hit.
        BodySignal::Impulse(_) => {}
        BodySignal::Teleport { feet, yaw } => npc.arrive_at(feet, yaw),
    }
}
