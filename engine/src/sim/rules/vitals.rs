//! Health, experience, death and coming back.

use glam::DVec3;

use super::{Turn, count_down};
use crate::sim::{Event, Hero, ItemKind, Life, Pool, STEP_SECONDS};

/// For each second.
const REFILLS: [(Pool, f32); 3] = [(Pool::Mana, 12.5), (Pool::Energy, 8.33), (Pool::Stamina, 15.0)];
const IMMUNITY_SECONDS: f64 = 1.0;
const RESPAWN_IMMUNITY_SECONDS: f64 = 3.0;

impl Turn<'_> {
    /// Armour softens it, and it gives a moment in which no other lands.
    pub(super) fn hurt_by_npc(&mut self, damage: f32, from: DVec3) {
        if self.state.hero.immunity == 0.0 {
            self.state.hero.immunity = IMMUNITY_SECONDS;
            let defense = self.state.inventory.worn(&self.layout.stock).defense;
            self.hurt(damage * 100.0 / (100.0 + defense), Some(from));
        }
    }

    /// A negative amount heals.
    pub(super) fn hurt(&mut self, damage: f32, from: Option<DVec3>) {
        if !self.is_alive() {
            return;
        }
        self.state.hero.health.add(-damage);
        if damage > 0.0 {
            self.events.push(Event::Hurt { damage, from });
            self.sound("hurt", None);
        }
    }

    pub(super) fn give_xp(&mut self, amount: f64) {
        let hero = &mut self.state.hero;
        let before = hero.level;
        hero.xp = (f64::from(hero.xp) + amount).clamp(0.0, 1e9) as u32;
        while hero.xp >= hero.xp_needed() && hero.level < Hero::TOP_LEVEL {
            (hero.xp, hero.level) = (hero.xp - hero.xp_needed(), hero.level + 1);
        }
        let level = hero.level;
        if level > before {
            self.events.push(Event::LevelUp(level));
            self.tell(format!("You reach level {level}"));
            self.sound("level_up", None);
        }
    }

    pub(super) fn live_or_die(&mut self) {
        let hero = &mut self.state.hero;
        match &mut self.state.life {
            Life::Alive if hero.health.value > 0.0 => {
                count_down(&mut hero.immunity);
                REFILLS.iter().for_each(|(pool, rate)| hero.gauge(*pool).add(rate * STEP_SECONDS as f32));
            }
            Life::Alive if self.state.travel.departure.is_none() => self.die(),
            Life::Dead { seconds_left } => _ = count_down(seconds_left).then(|| self.respawn()),
            _ => {}
        }
    }

    pub(super) fn die(&mut self) {
        self.state.hero.deaths = (self.state.hero.deaths + 1).min(Hero::LIVES);
        self.state.tally.deaths += 1;
        self.events.push(Event::Died);
        self.sound("death", None);
        if self.state.hero.deaths >= Hero::LIVES {
            self.state.life = Life::GameOver;
            self.events.push(Event::GameOver(self.state.tally.clone()));
        } else {
            self.state.life = Life::Dead { seconds_left: self.layout.respawn_seconds };
        }
    }

    /// The inventory goes back to what came into the level, so what was found since is put back. Keys are the
    /// exception: a door that took one stays open, and a script that gave one may never run again.
    fn respawn(&mut self) {
        let stock = &self.layout.stock;
        let kind = |name: &str| stock.item(name).map(|item| &item.kind);
        let is_key = |name: &str| kind(name) == Some(&ItemKind::Key);
        let is_kept = |name: &str| is_key(name) || matches!(kind(name), Some(ItemKind::Coins(_) | ItemKind::Quest));
        self.state.pickups.retain(|pickup| pickup.dropped.is_none() || is_key(&pickup.item));
        self.state.pickups.iter_mut().filter(|pickup| !is_kept(&pickup.item)).for_each(|pickup| pickup.is_there = true);
        let mut restored = self.state.checkpoint.clone();
        restored.retain(|item| !is_key(&item.name));
        restored.queued.extend(self.state.inventory.items().filter(|item| is_key(&item.name)).cloned());
        self.rearrange(|inventory| *inventory = restored);

        let player = self.state.standing_at(self.world, self.layout, self.state.start_feet);
        let state = &mut *self.state;
        (state.previous, state.player, state.look) = (player, player, state.start_look);
        (state.life, state.hands, state.hero.immunity) = (Life::Alive, Default::default(), RESPAWN_IMMUNITY_SECONDS);
        for gauge in [&mut state.hero.health, &mut state.hero.mana, &mut state.hero.stamina] {
            gauge.value = gauge.max;
        }
        state.travel.must_step_out = true;
        self.events.push(Event::Respawned(state.start_look));
        self.sound("respawn", None);
    }
}
