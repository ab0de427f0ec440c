//! What the player needs and takes under the level's rules: ammunition, health, armour, power-ups and the starting kit.

use super::{PlayerState, stats::ActivePowerup};
use crate::{
    limits,
    sim::{
        definitions::{Ammo, ItemKind, ItemType},
        inventory::Item,
        level::LevelData,
    },
};

impl PlayerState {
    /// Whether getting the item would change anything.
    pub fn needs(&self, item: &ItemType, level: &LevelData) -> bool {
        let has_room_for = |ammo: &Ammo| {
            let kind = level.rules.combat.ammo_type(&ammo.kind);
            ammo.amount > 0 && kind.is_some_and(|kind| self.inventory.ammo_of(&kind.name) < kind.limit)
        };
        match &item.kind {
            ItemKind::Weapon(weapon) if self.inventory.find(&item.name).is_some() => {
                weapon.magazine.is_some() || weapon.ammo_given.as_ref().is_some_and(has_room_for)
            }
            ItemKind::Ammo(ammo) => has_room_for(ammo),
            ItemKind::Armor { armor, limit } => self.stats.armor.with(*armor, *limit) != self.stats.armor,
            ItemKind::Consumable(_) if level.rules.combat.has_backpack => true,
            _ => item.effect().is_none_or(|effect| self.stats.gains_from(effect)),
        }
    }

    /// Takes what an item gives at once, and says whether it is also to be carried.
    pub(super) fn take_supplies(&mut self, item: &ItemType, count: u32, level: &LevelData) -> bool {
        let stats = &mut self.stats;
        match (&item.kind, item.effect()) {
            (ItemKind::Weapon(weapon), _) => {
                weapon.ammo_given.iter().for_each(|ammo| self.add_ammo(ammo, count, level));
                return true;
            }
            (ItemKind::Ammo(ammo), _) => self.add_ammo(ammo, count, level),
            (ItemKind::Armor { armor, limit }, _) => {
                (0..count.min(limits::STACK)).for_each(|_| stats.armor = stats.armor.with(*armor, *limit));
            }
            (ItemKind::Powerup(powerup), _) => {
                stats.powerups.retain(|active| active.left.power != powerup.power);
                stats.powerups.push(ActivePowerup { item: item.name.clone(), left: *powerup });
            }
            (ItemKind::Coins(value), _) => {
                stats.coins = stats.coins.saturating_add(value.saturating_mul(count)).min(limits::COINS);
            }
            (ItemKind::Quest, _) => {}
            (_, Some(mut effect)) if !level.rules.combat.has_backpack => {
                effect.amount *= count as f32;
                stats.apply(effect);
            }
            _ => return true,
        }
        false
    }

    fn add_ammo(&mut self, ammo: &Ammo, count: u32, level: &LevelData) {
        let rules = &level.rules.combat;
        let Some(kind) = rules.ammo_type(&ammo.kind) else { return };
        let given = (ammo.amount as f32 * rules.ammo_given.on(level.wiring.difficulty)).round() as u32;
        let total = self.inventory.ammo_of(&kind.name).saturating_add(given.saturating_mul(count));
        self.inventory.ammo.insert(kind.name.clone(), total.min(kind.limit));
    }

    /// Exchanges the items that the rules replace, and makes up the starting kit. No hook runs.
    pub fn equip_for(&mut self, level: &LevelData) {
        let definitions = &level.definitions;
        let rules = &level.rules.combat;
        let bonuses_before = self.inventory.bonuses(definitions);
        let replacement = |name: &str| level.replacement_for(name);
        let held =
            self.inventory.held().map(|held| replacement(&held.name).map_or(&held.name, |new| &new.name).clone());
        let carried = self.inventory.items();
        let exchanged: Vec<_> = carried.filter_map(|old| Some((replacement(&old.name)?, old.count))).collect();
        self.inventory.retain(|item| replacement(&item.name).is_none());
        self.stats.change_bonuses(bonuses_before, self.inventory.bonuses(definitions));
        let bonuses_before = self.inventory.bonuses(definitions);

        let stow = |player: &mut Self, item: &ItemType, count| {
            player.inventory.add(definitions, Item { name: item.name.clone(), count, rounds: item.magazine_size() });
        };
        for &(item, count) in &exchanged {
            if self.take_supplies(item, count, level) {
                stow(self, item, count);
            }
        }
        let kit = || rules.start_items.iter().filter_map(|name| definitions.item(name));
        for item in kit() {
            if self.inventory.find(&item.name).is_none()
                && (item.weapon().is_some() || self.take_supplies(item, 1, level))
            {
                stow(self, item, 1);
            }
        }
        for kind in &rules.ammo_types {
            let amount = self.inventory.ammo_of(&kind.name).clamp(kind.start, kind.limit);
            self.inventory.ammo.insert(kind.name.clone(), amount);
        }
        self.stats.change_bonuses(bonuses_before, self.inventory.bonuses(definitions));

        let wanted = held.iter().map(String::as_str).chain(kit().rev().map(|item| item.name.as_str()));
        if let Some(index) = wanted.into_iter().find_map(|name| self.inventory.hotbar_index(name)) {
            self.inventory.selected = index;
        }
    }
}
