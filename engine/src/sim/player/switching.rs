//! Choosing what is in hand.

use super::PlayerSystem;
use crate::sim::{
    definitions::{Ammo, ItemType},
    slot::{HOTBAR_SLOTS, Slot},
};

impl<'a> PlayerSystem<'_, 'a> {
    fn type_in(&self, index: u8) -> Option<&'a ItemType> {
        self.level.definitions.item(&self.player.inventory.get(Slot::Hotbar(index))?.name)
    }

    /// What a weapon takes for one attack, if the player does not have that much.
    pub(super) fn ammo_lacking(&self, item: &'a ItemType) -> Option<&'a Ammo> {
        let cost = item.weapon()?.ammo.as_ref()?;
        let reserve = self.player.inventory.reserve(&cost.kind, &self.level.rules.combat)?;
        (reserve < cost.amount).then_some(cost)
    }

    fn is_usable(&self, index: u8) -> bool {
        self.type_in(index).is_some_and(|item| self.ammo_lacking(item).is_none())
    }

    /// With a backpack, an empty slot can be chosen too, to put something there.
    pub(super) fn select(&mut self, index: u8) {
        let item = self.type_in(index);
        if let Some((item, ammo)) = item.and_then(|item| Some((item, self.ammo_lacking(item)?))) {
            self.signals.message(format!("No {} for the {}", ammo.kind, item.title));
            self.signals.sound("dry_fire", None);
        } else if item.is_some() || self.level.rules.combat.has_backpack && usize::from(index) < HOTBAR_SLOTS {
            self.change_inventory(|inventory| inventory.selected = index);
        }
    }

    /// Goes round the hotbar, `stride` slots at a time, to the next thing that can be used.
    pub(super) fn select_next(&mut self, stride: usize) {
        let selected = usize::from(self.player.inventory.selected);
        let mut slots = (1..=HOTBAR_SLOTS).map(|steps| ((selected + steps * stride) % HOTBAR_SLOTS) as u8);
        if let Some(index) = slots.find(|index| self.is_usable(*index)) {
            self.select(index);
        }
    }

    /// In place of a weapon that has run dry.
    pub(super) fn select_preferred(&mut self) {
        let usable = (0..HOTBAR_SLOTS as u8).filter(|index| self.is_usable(*index));
        let ranked = usable.filter_map(|index| Some((self.type_in(index)?.weapon()?.preference, index)));
        if let Some((_, index)) = ranked.max() {
            self.select(index);
        }
    }
}
