//! Shots: those that fly (`flight`) and those that land at once (`hitscan`).

mod flight;
mod hitscan;
mod targets;

use glam::{DVec2, DVec3};

pub use self::flight::{Ballistics, Projectile};
use super::{
    damage::Volley,
    definitions::Gun,
    entity::{EntityId, NpcBody, PlayerBody, SpawnLimit},
    event::Event,
    level::LevelData,
    movers::Solids,
    random::SeededRandom,
    signal::SignalQueue,
    tally::TallyEvent,
};
use crate::{limits, math};

/// The turn from one pellet of a round pattern to the next, which covers a disc evenly.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// The projectiles, and what their rules need besides.
pub struct ProjectileSystem<'s, 'a> {
    pub projectiles: &'s mut Vec<Projectile>,
    pub level: &'a LevelData,
    pub solids: Solids<'s>,
    pub player: PlayerBody<'s>,
    pub random: &'s mut SeededRandom,
    pub signals: &'s mut SignalQueue<'a>,
}

/// How many more can be launched.
pub fn room(projectiles: &[Projectile]) -> usize {
    limits::SPAWNED.saturating_sub(projectiles.len())
}

pub fn remove_spent(projectiles: &mut Vec<Projectile>) {
    projectiles.retain(|shot| !shot.is_spent());
}

/// Degrees rightward and upward for each pellet. Those of a cone have the first in the middle, and those of a spread
/// fan out sideways.
fn pattern(gun: &Gun, random: &mut SeededRandom) -> Vec<DVec2> {
    let last = f64::from(gun.pellets.max(1) - 1);
    let pellets = (0..gun.pellets).map(f64::from);
    if gun.cone == 0.0 {
        let fanned = |pellet: f64| {
            let sideways = if gun.pellets == 1 { random.signed() / 2.0 } else { pellet - last / 2.0 };
            DVec2::new(sideways, random.signed() / 2.0) * gun.spread
        };
        return pellets.map(fanned).collect();
    }
    let turn = random.signed() * std::f64::consts::PI;
    let placed = |pellet: f64| {
        let radius = if gun.pellets == 1 { random.signed() } else { (pellet / last).sqrt() };
        math::direction(turn + pellet * GOLDEN_ANGLE) * radius * gun.cone
    };
    pellets.map(placed).collect()
}

impl ProjectileSystem<'_, '_> {
    pub fn launch<'n>(&mut self, volley: Volley, npcs: impl Iterator<Item = NpcBody<'n>>) -> Result<(), SpawnLimit> {
        let Volley { gun, axes, muzzle, .. } = &volley;
        if !gun.fits_in(room(self.projectiles)) {
            return Err(SpawnLimit("projectiles"));
        }
        let is_players = volley.owner == Some(EntityId::Player);
        let weapon = volley.weapon.map(Into::into);
        let flash = gun.has_flash.then_some(gun.colour);
        self.signals.event(Event::Shot { muzzle: *muzzle, direction: axes.z_axis, is_players, weapon, flash });
        if is_players {
            self.signals.score(TallyEvent::Shots(gun.pellets));
        }
        let directions = pattern(gun, self.random).into_iter().map(|degrees| {
            let (sin_across, cos_across) = math::sin_cos(degrees.x.to_radians());
            let (sin_up, cos_up) = math::sin_cos(degrees.y.to_radians());
            *axes * DVec3::new(sin_across * cos_up, sin_up, cos_across * cos_up)
        });
        match gun.hitscan {
            Some(range) => self.scan(&volley, directions.map(|direction| direction * range), &npcs.collect::<Vec<_>>()),
            None => self.projectiles.extend(directions.map(|direction| Projectile::new(&volley, direction))),
        }
        Ok(())
    }
}
