//! Everything that changes during play, which is exactly what a save holds. Each system owns one field.

mod check;
mod format;

use serde::{Deserialize, Serialize};

pub use self::check::check_magnitudes;
use self::format::SavedState;
use super::{
    environment::EnvironmentState,
    level::LevelData,
    missions::MissionState,
    movers::{MoverState, MoverStates, Solids},
    npc::Npcs,
    pickups::Pickup,
    player::PlayerState,
    portals::PortalState,
    projectiles::Projectile,
    random::SeededRandom,
    scripts::ScriptState,
    tally::Tally,
    triggers::{TriggerState, Triggers},
    wiring::WiringState,
};
use crate::{camera::Pose, world::World};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedState", into = "SavedState")]
pub struct GameState {
    /// Since the game began, through every level.
    pub steps: u64,
    pub random: SeededRandom,
    pub player: PlayerState,
    pub npcs: Npcs,
    pub pickups: Vec<Pickup>,
    pub projectiles: Vec<Projectile>,
    /// These two have one for each of the level's.
    pub movers: MoverStates,
    pub triggers: Triggers,
    pub wiring: WiringState,
    pub environment: EnvironmentState,
    pub scripts: ScriptState,
    pub mission: MissionState,
    pub portals: PortalState,
    pub tally: Tally,
    /// The sum of the levels that lie behind.
    pub earlier_tally: Tally,
}

impl GameState {
    /// With nobody in the level but the player.
    pub fn new(world: &World, level: &LevelData, start: Pose) -> Self {
        let secrets = level.wiring.secrets.len() as u32;
        Self {
            steps: 0,
            random: SeededRandom::default(),
            player: PlayerState::new(world, start),
            npcs: Npcs::default(),
            pickups: Vec::new(),
            projectiles: Vec::new(),
            movers: level.movers.iter().map(MoverState::first).collect(),
            triggers: level.triggers.iter().map(|_| TriggerState::default()).collect(),
            wiring: WiringState::default(),
            environment: EnvironmentState::default(),
            scripts: ScriptState::default(),
            mission: MissionState::default(),
            portals: PortalState::default(),
            tally: Tally { world: level.name.clone(), secrets, ..Tally::default() },
            earlier_tally: Tally::default(),
        }
    }

    /// The places in the wiring of the lines that its NPCs and pickups remember.
    pub fn origins(&self) -> impl Iterator<Item = usize> {
        let of_npcs = self.npcs.all.iter().filter_map(|npc| npc.origin);
        of_npcs.chain(self.pickups.iter().filter_map(|pickup| pickup.origin))
    }

    /// Of every level played, with this one.
    pub fn totals(&self) -> Tally {
        self.earlier_tally.plus(&self.tally)
    }

    /// Steps do nothing once the game is over, or while it waits for the next level.
    pub fn is_halted(&self) -> bool {
        self.player.life.is_final() || self.portals.departure.is_some()
    }

    pub fn solids<'s>(&'s self, world: &'s World, level: &'s LevelData) -> Solids<'s> {
        Solids::new(world, &level.movers, &self.movers)
    }
}
