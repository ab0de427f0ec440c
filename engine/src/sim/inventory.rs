//! What the player carries: the hotbar, the backpack and what is worn.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    definitions::{CombatRules, DefinitionRegistry, ItemKind, ItemType},
    slot::{BACKPACK_SLOTS, EQUIPMENT_SLOTS, HOTBAR_SLOTS, Slot},
};
use crate::limits;

/// The sum of what is worn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bonuses {
    pub defense: f32,
    pub health: f32,
    pub mana: f32,
    pub speed: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// For `DefinitionRegistry::item`.
    pub name: String,
    /// How many are stacked here.
    pub count: u32,
    /// In a gun's magazine.
    pub rounds: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub hotbar: [Option<Item>; HOTBAR_SLOTS],
    pub backpack: [Option<Item>; BACKPACK_SLOTS],
    pub equipment: [Option<Item>; EQUIPMENT_SLOTS.len()],
    /// What found no room. Each takes the next slot that comes free.
    pub queued: Vec<Item>,
    /// The hotbar slot in hand.
    pub selected: u8,
    /// The one that was in hand before it.
    #[serde(default)]
    pub last_selected: u8,
    /// By kind.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ammo: BTreeMap<String, u32>,
}

impl Inventory {
    pub fn get(&self, slot: Slot) -> Option<&Item> {
        let (slots, at): (&[_], _) = match slot {
            Slot::Hotbar(at) => (&self.hotbar, at),
            Slot::Backpack(at) => (&self.backpack, at),
            Slot::Equipment(at) => (&self.equipment, at),
        };
        slots.get(usize::from(at))?.as_ref()
    }

    /// `None` for a slot that does not exist.
    pub(super) fn slot_mut(&mut self, slot: Slot) -> Option<&mut Option<Item>> {
        match slot {
            Slot::Hotbar(at) => self.hotbar.get_mut(usize::from(at)),
            Slot::Backpack(at) => self.backpack.get_mut(usize::from(at)),
            Slot::Equipment(at) => self.equipment.get_mut(usize::from(at)),
        }
    }

    pub fn hand(&self) -> Slot {
        Slot::Hotbar(self.selected)
    }

    pub fn held(&self) -> Option<&Item> {
        self.get(self.hand())
    }

    /// The first slot that has this item, in any letter case.
    pub fn find(&self, name: &str) -> Option<Slot> {
        Slot::all().find(|slot| self.get(*slot).is_some_and(|item| item.name.eq_ignore_ascii_case(name)))
    }

    pub(super) fn hotbar_index(&self, name: &str) -> Option<u8> {
        if let Slot::Hotbar(index) = self.find(name)? { Some(index) } else { None }
    }

    pub fn ammo_of(&self, kind: &str) -> u32 {
        self.ammo.get(kind).copied().unwrap_or(0)
    }

    /// `None` for a kind that never runs out under these rules.
    pub(super) fn reserve(&self, kind: &str, rules: &CombatRules) -> Option<u32> {
        rules.ammo_type(kind).map(|_| self.ammo_of(kind))
    }

    /// The queued ones too.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.hotbar.iter().chain(&self.backpack).chain(&self.equipment).flatten().chain(&self.queued)
    }

    /// Removes the items that are not defined, and the rounds that no longer fit their magazine.
    pub(super) fn fit_to(&mut self, definitions: &DefinitionRegistry) {
        self.retain(|item| definitions.item(&item.name).is_some());
        let slots = self.hotbar.iter_mut().chain(&mut self.backpack).chain(&mut self.equipment);
        for item in slots.flatten().chain(&mut self.queued) {
            item.rounds = item.rounds.min(definitions.item(&item.name).map_or(0, ItemType::magazine_size));
        }
    }

    /// One off the slot's stack.
    pub(super) fn take_one(&mut self, slot: Slot) -> Option<Item> {
        let place = self.slot_mut(slot)?;
        let stack = place.as_mut()?;
        stack.count -= 1;
        let one = Item { count: 1, ..stack.clone() };
        place.take_if(|stack| stack.count == 0);
        Some(one)
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&Item) -> bool) {
        self.queued.retain(&keeps);
        for place in self.hotbar.iter_mut().chain(&mut self.backpack).chain(&mut self.equipment) {
            place.take_if(|item| !keeps(item));
        }
    }

    pub(super) fn bonuses(&self, definitions: &DefinitionRegistry) -> Bonuses {
        let mut sum = Bonuses::default();
        for item in self.equipment.iter().flatten().filter_map(|item| definitions.item(&item.name)) {
            if let ItemKind::Worn { defense, health, mana, speed, .. } = item.kind {
                sum.defense += defense;
                sum.health += health;
                sum.mana += mana;
                sum.speed += speed;
            }
        }
        sum
    }

    /// Puts an item on its stack, in the first free slot of its kind, or else in the queue. A second weapon of a kind
    /// only loads the first. One with a slot of its own moves what is there, unless the slot is that one's too.
    pub(super) fn add(&mut self, definitions: &DefinitionRegistry, mut item: Item) {
        let Some(kind) = definitions.item(&item.name).map(|item| &item.kind) else { return };
        let is_weapon = matches!(kind, ItemKind::Weapon(_));
        let mut unworn = self.hotbar.iter_mut().chain(&mut self.backpack).flatten().chain(&mut self.queued);
        if let Some(stack) = unworn.find(|own| own.name == item.name) {
            let more = if is_weapon { 0 } else { item.count };
            stack.count = (stack.count + more).min(limits::STACK);
            stack.rounds = stack.rounds.max(item.rounds);
            return;
        }
        let own_slot = |item: &Item| definitions.item(&item.name)?.weapon()?.slot;
        if let Some(index) = own_slot(&item)
            && self.hotbar[usize::from(index)].as_ref().and_then(own_slot) != Some(index)
        {
            let displaced = self.hotbar[usize::from(index)].replace(Item { count: 1, ..item });
            return displaced.into_iter().for_each(|displaced| self.add(definitions, displaced));
        }
        let is_free = |slot: &Slot| self.get(*slot).is_none();
        let free = match kind {
            ItemKind::Weapon(_) | ItemKind::Consumable(_) | ItemKind::Instant(_) => Slot::hotbar().find(is_free),
            ItemKind::Worn { slot, .. } if item.count == 1 && is_free(&Slot::Equipment(*slot)) => {
                Some(Slot::Equipment(*slot))
            }
            _ => Slot::backpack().find(is_free),
        };
        if is_weapon {
            item.count = 1;
        }
        match free.and_then(|slot| self.slot_mut(slot)) {
            Some(place) => *place = Some(item),
            None => self.queued.push(item),
        }
    }

    /// Gives the queued items the slots that have come free.
    pub(super) fn drain_queue(&mut self, definitions: &DefinitionRegistry) {
        for item in std::mem::take(&mut self.queued) {
            self.add(definitions, item);
        }
    }

    /// Returns what was there.
    fn replace(&mut self, slot: Slot, item: Option<Item>) -> Option<Item> {
        std::mem::replace(self.slot_mut(slot)?, item)
    }

    /// Does nothing unless each slot can hold what the other has.
    pub(super) fn swap(&mut self, definitions: &DefinitionRegistry, a: Slot, b: Slot) {
        let fits = |item: Option<&Item>, place: Slot| match (item, place) {
            (Some(item), Slot::Equipment(index)) => {
                let kind = definitions.item(&item.name).map(|item| &item.kind);
                item.count == 1 && matches!(kind, Some(ItemKind::Worn { slot, .. }) if *slot == index)
            }
            _ => Slot::all().any(|slot| slot == place),
        };
        if fits(self.get(a), b) && fits(self.get(b), a) {
            let from_a = self.replace(a, self.get(b).cloned());
            self.replace(b, from_a);
        }
    }

    /// Wears one of a stack, and puts away what was worn there.
    pub(super) fn wear(&mut self, definitions: &DefinitionRegistry, from: Slot, on: Slot) {
        let item = self.take_one(from);
        if let Some(taken_off) = self.replace(on, item) {
            self.add(definitions, taken_off);
        }
    }
}
