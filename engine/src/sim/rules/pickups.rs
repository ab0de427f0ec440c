//! Items lying in the world, and getting them.

use glam::DVec3;

use super::{Turn, count_down, missions::Deed};
use crate::{
    limits,
    problem::nearest,
    sim::{Event, Item, ItemKind, ItemType, Slot, state::Pickup},
};

impl<'a> Turn<'a> {
    pub(super) fn collect_pickups(&mut self) {
        let (layout, body) = (self.layout, self.state.player.body.bounds());
        for at in 0..self.state.pickups.len() {
            let (is_alive, pickup) = (self.is_alive(), &mut self.state.pickups[at]);
            let is_touched = is_alive && pickup.bounds().touches(&body);
            pickup.is_armed |= !is_touched;
            if !pickup.is_there {
                pickup.is_there = pickup.respawn_seconds > 0.0 && count_down(&mut pickup.returns_in);
            } else if is_touched && pickup.is_armed {
                (pickup.is_there, pickup.returns_in) = (false, pickup.respawn_seconds);
                let is_new = !std::mem::replace(&mut pickup.was_ever_taken, true);
                let (Some(item), centre, dropped) = (layout.stock.item(&pickup.item), pickup.centre, pickup.dropped)
                else {
                    continue;
                };
                self.state.tally.collected += u32::from(is_new && dropped.is_none());
                self.collect(item, centre, dropped);
            }
        }
        self.state.pickups.retain(|pickup| pickup.is_there || pickup.dropped.is_none());
    }

    /// `dropped` is the magazine of one that the player had before, which counts for nothing a second time.
    fn collect(&mut self, item: &'a ItemType, at: DVec3, dropped: Option<u32>) {
        self.events.push(Event::Collected { item: item.name.clone(), at });
        self.play(&item.pickup_sound, None);
        self.tell(format!("Picked up {}", item.title));
        match item.kind {
            ItemKind::Instant(effect) if dropped.is_none() => self.state.hero.gauge(effect.pool).add(effect.amount),
            _ => self.grant(item, 1, dropped),
        }
        if dropped.is_none() {
            self.fire_hook(&item.name, "item", "collect");
            self.count_toward_objectives(Deed::Collect, &item.name);
        }
    }

    /// A gun comes with `rounds`, or else loaded.
    pub(super) fn grant(&mut self, item: &ItemType, count: u32, rounds: Option<u32>) {
        let rounds = rounds.or(item.weapon().and_then(|weapon| weapon.magazine)).unwrap_or(0);
        match item.kind {
            _ if count == 0 => {}
            ItemKind::Coins(value) => {
                self.state.hero.coins = (self.state.hero.coins + value * count).min(crate::limits::COINS)
            }
            ItemKind::Quest => {}
            _ => {
                self.start_script(&item.name);
                let holds_weapon = self.held_type().is_some_and(|held| held.weapon().is_some());
                let stock = &self.layout.stock;
                self.rearrange(|inventory| {
                    inventory.stow(stock, Item { name: item.name.clone(), count, rounds });
                    let found = inventory.find(&item.name).filter(|_| item.weapon().is_some() && !holds_weapon);
                    if let Some(Slot::Hotbar(at)) = found {
                        inventory.selected = at;
                    }
                });
            }
        }
    }

    /// Puts one of a slot's items on the ground ahead.
    pub(super) fn drop_item(&mut self, slot: Slot) {
        const THROW: f64 = 2.0;
        let is_full = self.state.pickups.len() >= self.layout.pickups.len() + limits::SPAWNED;
        let Some(item) = self.rearrange(|inventory| (!is_full).then(|| inventory.take_one(slot)).flatten()) else {
            return;
        };
        let (player, forward) = (self.state.player, self.state.aim_axes().z_axis);
        let (from, up) = (player.body.centre, player.orientation.up);
        let ahead = from + forward.reject_from_normalized(up).normalize_or_zero() * THROW;
        // What would fall out of reach or into a wall lands at the feet.
        let ground = self.cast(ahead, ahead - up * 3.0).filter(|_| self.is_clear(from, from.lerp(ahead, 1.25)));
        let centre = ground.map_or(player.feet(), |ground| ahead - up * 3.0 * ground.fraction) + up * 0.5;
        self.state.pickups.push(Pickup {
            dropped: Some(item.rounds),
            is_armed: false,
            ..Pickup::new(&item.name, centre)
        });
        self.sound("drop", None);
    }

    pub fn summon(&mut self, name: &str) -> Result<(), String> {
        const AHEAD: f64 = 6.0;
        let (stock, feet) = (&self.layout.stock, self.state.player.feet());
        if let Some(item) = stock.item(name) {
            self.collect(item, feet, None);
        } else if let Some(kind) = stock.pawn(name) {
            self.room_for("NPCs", self.state.npcs.len(), self.layout.npcs.len())?;
            let ahead = self.state.aim_axes().z_axis.with_z(0.0).normalize_or_zero() * AHEAD;
            self.spawn_npc(kind, feet + ahead, f64::from(self.state.look.x) + 180.0);
        } else {
            let known = stock.items().map(|item| item.name.as_str()).chain(stock.pawns().map(|pawn| &*pawn.name));
            let hint = nearest(name, known).map(|meant| format!(": did you mean `{meant}`?"));
            return Err(format!("there is no item or NPC `{name}`{}", hint.unwrap_or_default()));
        }
        Ok(())
    }
}
