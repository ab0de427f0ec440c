//! Traps that shoot.

use glam::{DMat3, DVec3};

use super::{WiringSystem, state::DelayedAction, steps_in};
use crate::{
    sim::{
        definitions::{Attack, Gun},
        signal::{Signal, Volley},
    },
    world::{Entity, Shooter},
};

const SHOT_SECONDS: f64 = 6.0;

impl WiringSystem<'_, '_> {
    /// A shooter that repeats and is on shoots now and puts its next shot in the queue, unless one is there.
    pub(super) fn keep_shooting(&mut self, place: usize) {
        if let Some(Entity::Shooter(shooter)) = self.entity(place)
            && let Some(seconds) = shooter.repeat
            && self.is_on(place)
            && !std::mem::replace(&mut self.state.change(place).is_loaded, true)
        {
            self.state.schedule(self.now + steps_in(seconds), DelayedAction::Shoot { place });
            self.shoot(shooter);
        }
    }

    pub(super) fn shoot(&mut self, shooter: &Shooter) {
        let weapon = shooter.projectile.as_ref().and_then(|name| self.level.definitions.item(name)?.weapon());
        let gun = match weapon.map(|weapon| &weapon.attack) {
            Some(Attack::Gun(gun)) => gun.clone(),
            _ => Gun::default(),
        };
        let forward = shooter.direction;
        let right = DVec3::Z.cross(forward).normalize_or(DVec3::Y);
        self.signals.send(Signal::Launch(Volley {
            gun: Gun { speed: shooter.speed, lifetime: SHOT_SECONDS, ..gun },
            damage: shooter.damage,
            from: shooter.position,
            axes: DMat3::from_cols(right, forward.cross(right), forward),
            muzzle: shooter.position,
            weapon: None,
            owner: None,
        }));
        self.signals.sound("npc_shot", Some(shooter.position));
    }
}
