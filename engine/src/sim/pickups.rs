//! Items that lie in the world.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{
    definitions::{ItemKind, ItemType},
    entity::{EntityId, SpawnLimit},
    event::Event,
    level::LevelData,
    player::PlayerState,
    signal::{MissionSignal, PickupSignal, PlayerSignal, Signal, SignalQueue},
    tally::TallyEvent,
    time::count_down,
};
use crate::geometry::Aabb;

pub const PICKUP_SIZE: DVec3 = DVec3::ONE;
const LONGEST_RESPAWN_SECONDS: f64 = 1e6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pickup {
    pub item: String,
    pub centre: DVec3,
    /// Zero is never.
    pub respawn_seconds: f64,
    pub is_there: bool,
    pub returns_in: f64,
    pub was_ever_taken: bool,
    /// What is in the magazine, if the player dropped it.
    #[serde(rename = "dropped")]
    pub dropped_rounds: Option<u32>,
    /// A dropped one waits until the player has stepped off it.
    pub is_armed: bool,
    /// The place of its line in the wiring, if that has more to say of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<usize>,
    /// A signal has taken it out of the game. It keeps its index, by which saves know it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_removed: bool,
    /// An NPC left it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_loot: bool,
}

impl Pickup {
    /// One that never returns.
    pub fn new(item: String, centre: DVec3) -> Self {
        Self {
            item,
            centre,
            respawn_seconds: 0.0,
            is_there: true,
            returns_in: 0.0,
            was_ever_taken: false,
            dropped_rounds: None,
            is_armed: true,
            origin: None,
            is_removed: false,
            is_loot: false,
        }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, PICKUP_SIZE / 2.0)
    }

    /// By the player or an NPC, so it is none of the level's own.
    pub fn was_dropped(&self) -> bool {
        self.dropped_rounds.is_some() || self.is_loot
    }
}

/// The pickups, and what their rules need besides.
pub struct PickupSystem<'s, 'a> {
    pub pickups: &'s mut Vec<Pickup>,
    pub level: &'a LevelData,
    /// For what it needs.
    pub player: &'s PlayerState,
    pub signals: &'s mut SignalQueue<'a>,
}

pub fn has_room(pickups: &[Pickup], level: &LevelData) -> bool {
    pickups.len() < level.most_pickups
}

impl<'a> PickupSystem<'_, 'a> {
    pub fn receive(&mut self, signal: PickupSignal) -> Result<(), SpawnLimit> {
        match signal {
            PickupSignal::Spawn { .. } | PickupSignal::Loot { .. } if !has_room(self.pickups, self.level) => {
                return Err(SpawnLimit("pickups"));
            }
            PickupSignal::Spawn { item, centre, respawn_seconds, origin } => {
                let respawn_seconds =
                    item.respawn_seconds.unwrap_or(respawn_seconds).clamp(0.0, LONGEST_RESPAWN_SECONDS);
                self.pickups.push(Pickup { respawn_seconds, origin, ..Pickup::new(item.name.clone(), centre) });
                self.signals.score(TallyEvent::PickupSpawned);
            }
            PickupSignal::Drop { item, rounds, centre } => {
                self.pickups.push(Pickup {
                    dropped_rounds: Some(rounds),
                    is_armed: false,
                    ..Pickup::new(item, centre)
                });
            }
            PickupSignal::Loot { item, centre } => {
                self.pickups.push(Pickup { is_loot: true, ..Pickup::new(item.name.clone(), centre) })
            }
            PickupSignal::Move { index, centre } => self.pickups[index].centre = centre,
            PickupSignal::Remove { origin } => {
                if let Some(pickup) = self.pickups.iter_mut().find(|pickup| pickup.origin == Some(origin)) {
                    pickup.is_removed = true;
                    pickup.is_there = false;
                    if !pickup.was_ever_taken {
                        self.signals.score(TallyEvent::PickupRemoved);
                    }
                }
            }
            PickupSignal::Restore => self.restore(),
        }
        Ok(())
    }

    /// One pickup's step. `player` is the player's box, if it is alive.
    pub fn update(&mut self, index: usize, player: Option<&Aabb>) {
        let pickup = &mut self.pickups[index];
        let is_touched = player.is_some_and(|player| pickup.bounds().touches(player));
        pickup.is_armed |= !is_touched;
        if !pickup.is_there {
            pickup.is_there = !pickup.is_removed && pickup.respawn_seconds > 0.0 && count_down(&mut pickup.returns_in);
        } else if is_touched && pickup.is_armed && self.is_wanted(&self.pickups[index]) {
            self.take(index);
        }
    }

    /// One that sets something off is taken the first time even if it is not needed, or a level could not be finished.
    fn is_wanted(&self, pickup: &Pickup) -> bool {
        let level = self.level;
        let Some(item) = level.definitions.item(&pickup.item) else { return true };
        let is_wired = pickup.origin.is_some_and(|origin| !level.wiring.object(origin).outputs.is_empty());
        !level.rules.combat.leaves_unneeded
            || !pickup.was_ever_taken && (is_wired || item.is_scripted)
            || self.player.needs(level.as_given(item), level)
    }

    fn take(&mut self, index: usize) {
        let pickup = &mut self.pickups[index];
        pickup.is_there = false;
        pickup.returns_in = pickup.respawn_seconds;
        let is_first_time = !std::mem::replace(&mut pickup.was_ever_taken, true);
        let Some(item) = self.level.definitions.item(&pickup.item) else { return };
        if is_first_time && !pickup.was_dropped() {
            self.signals.score(TallyEvent::PickupCollected);
        }
        collect(item, self.level, pickup.centre, pickup.dropped_rounds, self.signals);
        if let Some(origin) = pickup.origin.filter(|_| is_first_time) {
            self.signals.fire(self.level.wiring.object(origin).id, Some(EntityId::Player));
        }
    }

    /// Forgets what the player dropped and has taken again.
    pub fn remove_retaken(&mut self) {
        self.pickups.retain(|pickup| pickup.is_there || !pickup.was_dropped());
    }

    /// Puts back all but what the player keeps through a death.
    fn restore(&mut self) {
        let definitions = &self.level.definitions;
        let kind_of = |pickup: &Pickup| definitions.item(&pickup.item).map(|item| &item.kind);
        self.pickups.retain(|pickup| !pickup.was_dropped() || kind_of(pickup) == Some(&ItemKind::Key));
        for pickup in self.pickups.iter_mut() {
            let is_kept = matches!(kind_of(pickup), Some(ItemKind::Key | ItemKind::Coins(_) | ItemKind::Quest));
            pickup.is_there |= !is_kept && !pickup.is_removed;
        }
    }
}

/// Hands the player an item. One that the player had dropped runs no hook and counts for no objective. One
/// that the rules replace still runs its own hook and counts as itself.
pub fn collect<'a>(
    item: &'a ItemType,
    level: &'a LevelData,
    at: DVec3,
    dropped_rounds: Option<u32>,
    signals: &mut SignalQueue<'a>,
) {
    let is_new = dropped_rounds.is_none();
    let given = level.as_given(item);
    signals.event(Event::Collected { item: given.name.clone(), at });
    signals.sound_file(&given.pickup_sound, None);
    signals.message(format!("Picked up {}", given.title));
    signals.send(Signal::Player(match given.kind {
        ItemKind::Instant(effect) if is_new => PlayerSignal::ApplyEffect(effect),
        _ => PlayerSignal::GiveItem { item, count: 1, rounds: dropped_rounds },
    }));
    if is_new {
        signals.hook(&item.name, "item", "collect");
        signals.send(Signal::Missions(MissionSignal::Collected(item)));
    }
}
