//! Damage, experience, death and respawning.

use glam::DVec3;

use super::{
    PlayerSystem, WeaponState,
    stats::{Life, PlayerStats},
};
use crate::{
    limits,
    sim::{
        collision::Body,
        definitions::{Armor, ItemKind, Pool, Power, Powerup},
        entity::EntityId,
        event::Event,
        inventory::Item,
        movement::Player,
        signal::{Damage, GameSignal, PickupSignal, PlayerSignal, PlayerStat, PortalSignal, Signal},
        tally::TallyEvent,
        time::{STEP_SECONDS, count_down},
    },
};

/// What each pool regains in a second.
const REGENERATION: [(Pool, f32); 3] = [(Pool::Mana, 12.5), (Pool::Energy, 8.33), (Pool::Stamina, 15.0)];
/// A click sooner than this after death was meant for the fight.
const DYING_SECONDS: f64 = 0.6;
const RESPAWN_IMMUNITY_SECONDS: f64 = 3.0;
/// The defense that halves damage.
const HALVING_DEFENSE: f32 = 100.0;
const LARGEST_POOL: f64 = 1e6;
const MOST_XP: f64 = 1e9;

impl PlayerSystem<'_, '_> {
    /// Armour softens an attack, and under some rules no other lands for a moment after it. The difficulty does not
    /// change the price of a rocket jump.
    pub fn take_damage(&mut self, damage: Damage) {
        let rules = &self.level.rules.combat;
        let stats = &mut self.player.stats;
        if stats.immunity > 0.0 || stats.has_power(Power::Protection) || self.player.cutscene.is_some() {
            return;
        }
        stats.immunity = rules.hit_immunity;
        let is_own = damage.attacker == Some(EntityId::Player);
        let amount = damage.amount * if is_own { 1.0 } else { rules.damage_taken.on(self.level.wiring.difficulty) };
        let defense = self.player.inventory.bonuses(&self.level.definitions).defense;
        let amount = stats.armor.absorb(amount * HALVING_DEFENSE / (HALVING_DEFENSE + defense));
        self.lose_health(amount, Some(damage.position));
    }

    /// Power-ups run down, and so does health above the usual most.
    fn wear_off(&mut self) {
        let stats = &mut self.player.stats;
        let decay = self.level.rules.combat.overheal_decay * STEP_SECONDS as f32;
        if stats.health.value > stats.health.max {
            stats.health.value = (stats.health.value - decay).max(stats.health.max);
        }
        stats.powerups.retain_mut(|active| {
            let was_long = active.left.seconds > Powerup::WARNING_SECONDS;
            let has_ended = count_down(&mut active.left.seconds);
            if was_long && active.left.seconds <= Powerup::WARNING_SECONDS {
                self.signals.sound("powerup_ending", None);
            }
            !has_ended
        });
    }

    /// A negative amount heals.
    pub(super) fn lose_health(&mut self, amount: f32, from: Option<DVec3>) {
        if !self.player.is_alive() || amount > 0.0 && self.player.cutscene.is_some() {
            return;
        }
        self.player.stats.health.add(-amount);
        if amount > 0.0 {
            self.signals.event(Event::Hurt { damage: amount, from });
            self.signals.sound("hurt", None);
        }
    }

    pub(super) fn give_xp(&mut self, amount: f64) {
        if !self.level.rules.combat.has_levels {
            return;
        }
        let stats = &mut self.player.stats;
        let level_before = stats.level;
        stats.xp = (f64::from(stats.xp) + amount).clamp(0.0, MOST_XP) as u32;
        while stats.xp >= stats.xp_needed() && stats.level < PlayerStats::TOP_LEVEL {
            stats.xp -= stats.xp_needed();
            stats.level += 1;
        }
        if stats.level > level_before {
            self.signals.event(Event::LevelUp(stats.level));
            self.signals.message(format!("You reach level {}", stats.level));
            self.signals.sound("level_up", None);
        }
    }

    pub(super) fn set_stat(&mut self, stat: PlayerStat, value: f64) {
        let stats = &mut self.player.stats;
        let pool_value = value.clamp(0.0, LARGEST_POOL) as f32;
        match stat {
            PlayerStat::Pool(Pool::Health) => {
                let loss = stats.health.value - pool_value;
                self.lose_health(loss, None);
            }
            PlayerStat::Pool(pool) => {
                let gauge = stats.gauge_mut(pool);
                gauge.add(pool_value - gauge.value);
            }
            PlayerStat::PoolSize(pool) => {
                let gauge = stats.gauge_mut(pool);
                gauge.resize(pool_value - gauge.max);
            }
            PlayerStat::Level => stats.level = (value as u32).clamp(1, PlayerStats::TOP_LEVEL),
            PlayerStat::Coins => stats.coins = (value as u32).min(limits::COINS),
            PlayerStat::Xp => {
                let gain = value - f64::from(stats.xp);
                self.give_xp(gain);
            }
        }
    }

    /// Ends a step: the player regenerates, dies or respawns. One who `is_leaving` the level does not die.
    pub fn update_life(&mut self, is_leaving: bool) {
        let stats = &mut self.player.stats;
        match &mut self.player.life {
            Life::Alive if stats.health.value > 0.0 => {
                count_down(&mut stats.immunity);
                for (pool, rate) in REGENERATION {
                    stats.gauge_mut(pool).add(rate * STEP_SECONDS as f32);
                }
                self.wear_off();
            }
            Life::Alive if !is_leaving => self.die(),
            Life::Dead { seconds_left } => {
                if count_down(seconds_left) && self.level.rules.lives.is_some() {
                    self.respawn();
                }
            }
            Life::Alive | Life::GameOver | Life::Won => {}
        }
    }

    pub(super) fn die(&mut self) {
        self.player.stats.powerups.clear();
        self.player.cutscene = None;
        self.signals.score(TallyEvent::Death);
        self.signals.event(Event::Died);
        self.signals.sound("death", None);
        let Some(lives) = self.level.rules.lives else {
            self.player.life = Life::Dead { seconds_left: DYING_SECONDS };
            return;
        };
        let stats = &mut self.player.stats;
        stats.deaths = (stats.deaths + 1).min(lives);
        if stats.deaths >= lives {
            self.player.life = Life::GameOver;
            self.signals.send(Signal::Game(GameSignal::Lose));
        } else {
            self.player.life = Life::Dead { seconds_left: self.level.respawn_seconds };
        }
    }

    /// The inventory goes back to what came into the level. Keys are the exception: a door that took one stays open,
    /// and a script that gave one may never run again.
    fn respawn(&mut self) {
        let definitions = &self.level.definitions;
        let is_key = |item: &Item| definitions.item(&item.name).is_some_and(|found| found.kind == ItemKind::Key);
        let mut restored = self.player.checkpoint.clone();
        restored.retain(|item| !is_key(item));
        restored.queued.extend(self.player.inventory.items().filter(|item| is_key(item)).cloned());
        self.signals.send(Signal::Pickups(PickupSignal::Restore));
        self.change_inventory(|inventory| *inventory = restored);
        self.signals.send(Signal::Player(PlayerSignal::FinishRespawning));
    }

    pub(super) fn finish_respawning(&mut self) {
        let player = &mut *self.player;
        let feet = self.solids.settle(player.start_feet, Body::PLAYER_SIZE);
        player.place(Player::new(self.solids.world, feet), player.start_look);
        player.life = Life::Alive;
        player.weapon = WeaponState::default();
        player.stats.armor = Armor::default();
        player.stats.immunity = RESPAWN_IMMUNITY_SECONDS;
        for pool in [Pool::Health, Pool::Mana, Pool::Stamina] {
            let gauge = player.stats.gauge_mut(pool);
            gauge.value = gauge.max;
        }
        self.signals.send(Signal::Portals(PortalSignal::PlayerRespawned));
        self.signals.event(Event::Respawned(player.start_look));
        self.signals.sound("respawn", None);
    }
}
