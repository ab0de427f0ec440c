//! Getting, using, arranging and dropping items.

use glam::DVec3;

use super::PlayerSystem;
use crate::sim::{
    definitions::{ItemKind, ItemType},
    input::{Buttons, InventoryCommand},
    inventory::{Inventory, Item},
    signal::{MoverSignal, PickupSignal, PlayerSignal, ScriptSignal, Signal},
    slot::{HOTBAR_SLOTS, Slot},
};

/// How far ahead a dropped item lands, and how far below the player's centre it may.
const DROP_DISTANCE: f64 = 2.0;
const DROP_DEPTH: f64 = 3.0;
/// The way must be clear for this many times the distance, so that the item is not in a wall.
const DROP_CLEARANCE: f64 = 1.25;
/// Of its centre above the ground.
const DROP_HEIGHT: f64 = 0.5;

/// The names of what is in hand, and then of what is worn.
fn equipped_names(inventory: &Inventory) -> Vec<Option<String>> {
    let worn = inventory.equipment.iter().map(Option::as_ref);
    [inventory.held()].into_iter().chain(worn).map(|item| Some(item?.name.clone())).collect()
}

impl<'a> PlayerSystem<'_, 'a> {
    pub fn run_inventory_command(&mut self, command: InventoryCommand) {
        let definitions = &self.level.definitions;
        match command {
            InventoryCommand::Select(index) => self.select(index),
            InventoryCommand::Next => self.select_next(1),
            InventoryCommand::Previous => self.select_next(HOTBAR_SLOTS - 1),
            InventoryCommand::Last => self.select(self.player.inventory.last_selected),
            InventoryCommand::Swap(..) if !self.level.rules.combat.has_backpack => {}
            InventoryCommand::Use(slot) => self.use_item(slot),
            InventoryCommand::Drop(slot) => self.drop_item(slot),
            InventoryCommand::Swap(a, b) => self.change_inventory(|inventory| inventory.swap(definitions, a, b)),
        }
    }

    /// The use and drop buttons, and the fire button with an item that is no weapon.
    pub fn press_item_buttons(&mut self, pressed: Buttons) {
        let hand = self.player.inventory.hand();
        let mut uses_item =
            pressed.contains(Buttons::FIRE) && self.held_type().is_some_and(|held| held.weapon().is_none());
        if pressed.contains(Buttons::USE) {
            match self.solids.usable_mover(self.player.movement.eye(), self.player.aim_axes().z_axis) {
                Some(mover) => self.signals.send(Signal::Movers(MoverSignal::Use(mover))),
                None => uses_item = true,
            }
        }
        if uses_item {
            self.signals.send(Signal::Player(PlayerSignal::UseItem(hand)));
        }
        if pressed.contains(Buttons::DROP) {
            self.signals.send(Signal::Player(PlayerSignal::DropItem(hand)));
        }
    }

    /// Every change to the inventory goes through here, so that the queue, the bonuses and the hooks follow it.
    pub(super) fn change_inventory<T>(&mut self, change: impl FnOnce(&mut Inventory) -> T) -> T {
        let definitions = &self.level.definitions;
        let inventory = &mut self.player.inventory;
        let before = equipped_names(inventory);
        let bonuses_before = inventory.bonuses(definitions);
        let selected = inventory.selected;
        let result = change(inventory);
        if inventory.selected != selected {
            inventory.last_selected = selected;
        }
        inventory.drain_queue(definitions);
        self.player.stats.change_bonuses(bonuses_before, inventory.bonuses(definitions));

        let after = equipped_names(inventory);
        let has_changed_hand = before[0] != after[0];
        if has_changed_hand {
            self.player.weapon.raise();
        }
        for (old, new) in before.into_iter().zip(after).filter(|(old, new)| old != new) {
            if let Some(name) = old {
                self.signals.hook(name, "item", "unequip");
            }
            if let Some(name) = new {
                self.signals.sound("equip", None);
                self.signals.hook(name, "item", "equip");
            }
        }
        result
    }

    pub(super) fn give_item(&mut self, item: &'a ItemType, count: u32, rounds: Option<u32>) {
        let item = self.level.as_given(item);
        // A weapon that the player had dropped brings no more ammunition.
        let supplies = if rounds.is_some() && item.weapon().is_some() { 0 } else { count };
        if count == 0 || !self.player.take_supplies(item, supplies, self.level) {
            return;
        }
        self.signals.send(Signal::Scripts(ScriptSignal::Start(&item.name)));
        let definitions = &self.level.definitions;
        let rounds = rounds.unwrap_or(item.magazine_size());
        let is_unarmed = self.held_type().and_then(ItemType::weapon).is_none();
        let is_new = self.player.inventory.find(&item.name).is_none();
        let takes_it_in_hand =
            item.weapon().is_some() && (is_unarmed || is_new && self.level.rules.combat.switches_on_pickup);
        self.change_inventory(|inventory| {
            inventory.add(definitions, Item { name: item.name.clone(), count, rounds });
            if takes_it_in_hand && let Some(index) = inventory.hotbar_index(&item.name) {
                inventory.selected = index;
            }
        });
    }

    pub(super) fn take_item(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot {
            self.change_inventory(|inventory| inventory.take_one(slot));
        }
    }

    /// Runs the item's `on_use`, and then [`Self::finish_using`].
    pub(super) fn use_item(&mut self, slot: Slot) {
        let Some(item) = self.player.inventory.get(slot).and_then(|item| self.level.definitions.item(&item.name))
        else {
            return;
        };
        if item.effect().is_some_and(|effect| !self.player.stats.gains_from(effect)) {
            self.signals.message(format!("You have no need of the {} now", item.title));
            self.signals.sound("denied", None);
            return;
        }
        self.player.slot_in_use = Some(slot);
        self.signals.hook(&item.name, "item", "use");
        self.signals.send(Signal::Player(PlayerSignal::FinishUsing(item)));
    }

    pub(super) fn finish_using(&mut self, item: &ItemType) {
        // A script that consumes the item has done all that it does.
        let Some(slot) = self.player.slot_in_use.take() else { return };
        if let Some(effect) = item.effect() {
            self.player.stats.apply(effect);
            self.signals.sound("pickup_health", None);
            return self.take_item(Some(slot));
        }
        let definitions = &self.level.definitions;
        self.change_inventory(|inventory| match (&item.kind, slot) {
            (_, Slot::Equipment(_)) => {
                if let Some(free) = Slot::backpack().find(|slot| inventory.get(*slot).is_none()) {
                    inventory.swap(definitions, slot, free);
                }
            }
            (ItemKind::Worn { slot: on, .. }, _) => inventory.wear(definitions, slot, Slot::Equipment(*on)),
            (ItemKind::Weapon(_), Slot::Hotbar(index)) => inventory.selected = index,
            (ItemKind::Weapon(_), _) => inventory.swap(definitions, slot, inventory.hand()),
            _ => {}
        });
    }

    /// Puts one of a slot's items on the ground ahead.
    pub(super) fn drop_item(&mut self, slot: Slot) {
        if !self.has_room_for_pickup || !self.level.rules.combat.has_backpack {
            return;
        }
        let Some(item) = self.change_inventory(|inventory| inventory.take_one(slot)) else { return };
        self.signals.send(Signal::Player(PlayerSignal::FinishDropping { item: item.name, rounds: item.rounds }));
    }

    pub(super) fn finish_dropping(&mut self, item: String, rounds: u32) {
        let centre = self.drop_position();
        self.signals.send(Signal::Pickups(PickupSignal::Drop { item, rounds, centre }));
        self.signals.sound("drop", None);
    }

    /// What would fall out of reach or into a wall lands at the feet.
    fn drop_position(&self) -> DVec3 {
        let movement = &self.player.movement;
        let from = movement.body.centre;
        let up = movement.orientation.up;
        let forward = self.player.aim_axes().z_axis.reject_from_normalized(up).normalize_or_zero();
        let ahead = from + forward * DROP_DISTANCE;
        let ground = match self.solids.trace(ahead, ahead - up * DROP_DEPTH) {
            Some(hit) if self.solids.is_clear(from, from.lerp(ahead, DROP_CLEARANCE)) => {
                ahead - up * DROP_DEPTH * hit.fraction
            }
            _ => movement.feet(),
        };
        ground + up * DROP_HEIGHT
    }
}
