//! The hotbar, the backpack and what is worn.

use super::Turn;
use crate::{
    limits,
    sim::{Buttons, HOTBAR_SLOTS, Input, Inventory, Item, ItemKind, ItemType, Order, Slot, Stock},
};

impl Inventory {
    /// Onto a stack, into the first free slot of its kind, or else into the queue. A weapon that is already here
    /// only loads that one.
    pub(super) fn stow(&mut self, stock: &Stock, item: Item) {
        let Some(kind) = stock.item(&item.name).map(|item| &item.kind) else { return };
        let unworn = self.hotbar.iter_mut().chain(&mut self.backpack).flatten().chain(&mut self.queued);
        let stack = unworn.into_iter().find(|own| own.name == item.name);
        if let Some(stack) = stack {
            let more = if matches!(kind, ItemKind::Weapon(_)) { 0 } else { item.count };
            (stack.count, stack.rounds) = ((stack.count + more).min(limits::STACK), stack.rounds.max(item.rounds));
            return;
        }
        let is_free = |slot: &Slot| self.get(*slot).is_none();
        let free = match kind {
            ItemKind::Weapon(_) | ItemKind::Consumable(_) | ItemKind::Instant(_) => Slot::hotbar().find(is_free),
            ItemKind::Worn { slot, .. } if item.count == 1 && is_free(&Slot::Equipment(*slot)) => {
                Some(Slot::Equipment(*slot))
            }
            _ => Slot::backpack().find(is_free),
        };
        let item = if matches!(kind, ItemKind::Weapon(_)) { Item { count: 1, ..item } } else { item };
        match free.and_then(|slot| self.place(slot)) {
            Some(place) => *place = Some(item),
            None => self.queued.push(item),
        }
    }

    fn swap(&mut self, stock: &Stock, a: Slot, b: Slot) {
        let suits = |item: Option<&Item>, place: Slot| match (item, place) {
            (Some(item), Slot::Equipment(at)) => {
                let kind = stock.item(&item.name).map(|item| &item.kind);
                item.count == 1 && matches!(kind, Some(ItemKind::Worn { slot, .. }) if *slot == at)
            }
            _ => Slot::all().any(|slot| slot == place),
        };
        let (first, second) = (self.get(a).cloned(), self.get(b).cloned());
        if suits(first.as_ref(), b) && suits(second.as_ref(), a) {
            for (slot, item) in [(a, second), (b, first)] {
                self.place(slot).into_iter().zip([item]).for_each(|(place, item)| *place = item);
            }
        }
    }

    /// Wears one of a stack, and stows what was worn there.
    fn wear(&mut self, stock: &Stock, from: Slot, on: Slot) {
        let item = self.take_one(from);
        let taken_off = self.place(on).and_then(|place| std::mem::replace(place, item));
        taken_off.into_iter().for_each(|item| self.stow(stock, item));
    }

    fn select_occupied(&mut self, stride: usize) {
        let slots = (1..=HOTBAR_SLOTS).map(|steps| (usize::from(self.selected) + steps * stride) % HOTBAR_SLOTS);
        if let Some(at) = slots.into_iter().find(|at| self.hotbar[*at].is_some()) {
            self.selected = at as u8;
        }
    }

    /// The names of what is in hand and of what is worn.
    fn outfit(&self) -> Vec<Option<String>> {
        let worn = self.equipment.iter().map(Option::as_ref);
        [self.held()].into_iter().chain(worn).map(|item| Some(item?.name.clone())).collect()
    }
}

impl<'a> Turn<'a> {
    pub(super) fn held_type(&self) -> Option<&'a ItemType> {
        self.layout.stock.item(&self.state.inventory.held()?.name)
    }

    /// Every change to the inventory goes through here, so that the queue, the bonuses and the hooks follow it.
    pub(super) fn rearrange<T>(&mut self, change: impl FnOnce(&mut Inventory) -> T) -> T {
        let (stock, inventory) = (&self.layout.stock, &mut self.state.inventory);
        let (before, bonuses) = (inventory.outfit(), inventory.worn(stock));
        let result = change(inventory);
        std::mem::take(&mut inventory.queued).into_iter().for_each(|item| inventory.stow(stock, item));
        self.state.hero.refit(bonuses, inventory.worn(stock));
        let after = inventory.outfit();
        if before[0] != after[0] {
            let hands = &mut self.state.hands;
            (hands.reload_left, hands.since_attack, hands.since_raised, hands.clip) = (None, None, 0.0, None);
        }
        for (old, new) in before.iter().zip(&after).filter(|(old, new)| old != new) {
            old.iter().for_each(|name| self.fire_hook(name, "item", "unequip"));
            if let Some(name) = new {
                self.sound("equip", None);
                self.fire_hook(name, "item", "equip");
            }
        }
        result
    }

    pub(super) fn handle_belongings(&mut self, input: &Input, pressed: Buttons) {
        let stock = &self.layout.stock;
        match input.order {
            Some(Order::Select(at)) if usize::from(at) < HOTBAR_SLOTS => self.rearrange(|all| all.selected = at),
            Some(Order::Next) => self.rearrange(|inventory| inventory.select_occupied(1)),
            Some(Order::Previous) => self.rearrange(|inventory| inventory.select_occupied(HOTBAR_SLOTS - 1)),
            Some(Order::Use(slot)) => self.use_item(slot),
            Some(Order::Drop(slot)) => self.drop_item(slot),
            Some(Order::Swap(a, b)) => self.rearrange(|inventory| inventory.swap(stock, a, b)),
            Some(Order::Select(_)) | None => {}
        }
        let hand = self.state.inventory.hand();
        let is_unarmed = self.held_type().is_some_and(|held| held.weapon().is_none());
        if pressed.contains(Buttons::USE) && !self.use_mover() || pressed.contains(Buttons::FIRE) && is_unarmed {
            self.use_item(hand);
        }
        if pressed.contains(Buttons::DROP) {
            self.drop_item(hand);
        }
    }

    fn use_item(&mut self, slot: Slot) {
        let stock = &self.layout.stock;
        let Some(item) = self.state.inventory.get(slot).and_then(|item| stock.item(&item.name)) else { return };
        let effect = match item.kind {
            ItemKind::Instant(effect) => Some(effect),
            ItemKind::Consumable(effect) => effect,
            _ => None,
        };
        if effect.map(|effect| *self.state.hero.gauge(effect.pool)).is_some_and(|gauge| gauge.value >= gauge.max) {
            self.tell(format!("You have no need of the {} now", item.title));
            return self.sound("denied", None);
        }
        self.using = Some(slot);
        self.fire_hook(&item.name, "item", "use");
        // A script that consumes the item has done all that it does.
        if self.using.take().is_none() {
            return;
        }
        if let Some(effect) = effect {
            self.state.hero.gauge(effect.pool).add(effect.amount);
            self.sound("pickup_health", None);
        }
        self.rearrange(|inventory| {
            let mut backpack = Slot::backpack().filter(|slot| inventory.get(*slot).is_none());
            match (&item.kind, slot) {
                _ if effect.is_some() => _ = inventory.take_one(slot),
                (_, Slot::Equipment(_)) => {
                    if let Some(free) = backpack.next() {
                        inventory.swap(stock, slot, free);
                    }
                }
                (ItemKind::Worn { slot: on, .. }, _) => inventory.wear(stock, slot, Slot::Equipment(*on)),
                (ItemKind::Weapon(_), Slot::Hotbar(at)) => inventory.selected = at,
                (ItemKind::Weapon(_), _) => inventory.swap(stock, slot, inventory.hand()),
                _ => {}
            }
        });
    }

    /// Removes the item in use, or else one that has this name.
    pub(super) fn consume(&mut self, name: &str) {
        if let Some(slot) = self.using.take().or(self.state.inventory.find(name)) {
            self.rearrange(|inventory| inventory.take_one(slot));
        }
    }
}
