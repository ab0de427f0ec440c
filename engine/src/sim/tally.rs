//! The statistics of a level.

use serde::{Deserialize, Serialize};

/// How a level has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub world: String,
    pub steps: u64,
    pub kills: u32,
    pub npcs: u32,
    /// Each pickup counts once.
    pub collected: u32,
    pub pickups: u32,
    /// The player's projectiles and swings, and those that hit an NPC.
    pub shots: u32,
    pub hits: u32,
    pub deaths: u32,
    /// Of the secrets.
    #[serde(default)]
    pub discovered: u32,
    #[serde(default)]
    pub secrets: u32,
}

/// Something that a [`Tally`] counts.
#[derive(Clone, Copy, Debug)]
pub enum TallyEvent {
    NpcSpawned,
    NpcRemoved,
    Kill,
    PickupSpawned,
    PickupRemoved,
    PickupCollected,
    Shots(u32),
    Hit,
    Death,
    Secret,
}

impl Tally {
    pub(super) fn count(&mut self, score: TallyEvent) {
        match score {
            TallyEvent::NpcSpawned => self.npcs += 1,
            TallyEvent::NpcRemoved => self.npcs = self.npcs.saturating_sub(1),
            TallyEvent::PickupRemoved => self.pickups = self.pickups.saturating_sub(1),
            TallyEvent::Kill => self.kills += 1,
            TallyEvent::PickupSpawned => self.pickups += 1,
            TallyEvent::PickupCollected => self.collected += 1,
            TallyEvent::Shots(shots) => self.shots = self.shots.saturating_add(shots),
            TallyEvent::Hit => self.hits = self.hits.saturating_add(1),
            TallyEvent::Death => self.deaths += 1,
            TallyEvent::Secret => self.discovered += 1,
        }
    }

    /// Under the name of the later level.
    pub fn plus(&self, later: &Self) -> Self {
        let sum = |count: fn(&Self) -> u32| count(self).saturating_add(count(later));
        Self {
            world: later.world.clone(),
            steps: self.steps + later.steps,
            kills: sum(|tally| tally.kills),
            npcs: sum(|tally| tally.npcs),
            collected: sum(|tally| tally.collected),
            pickups: sum(|tally| tally.pickups),
            shots: sum(|tally| tally.shots),
            hits: sum(|tally| tally.hits),
            deaths: sum(|tally| tally.deaths),
            discovered: sum(|tally| tally.discovered),
            secrets: sum(|tally| tally.secrets),
        }
    }
}
