//! Everything that changes during play, which is exactly what a save holds.

mod actors;
mod check;
mod hero;
mod inventory;
mod progress;
mod queries;

use glam::{DVec3, Vec2};
use serde::{Deserialize, Serialize};

pub use actors::{Activity, Motion, MoverState, Npc, Pickup, Projectile, Swing};
pub use check::check_magnitudes;
pub use hero::{Gauge, Hands, Hero, Life};
pub use inventory::{BACKPACK_SLOTS, EQUIPMENT_SLOTS, HOTBAR_SLOTS, Inventory, Item, Slot};
pub use progress::{Departure, Memory, Number, Objective, Scripting, Tally, Travel, TriggerState, WayBack};
pub use queries::{Bonuses, kicked};

use super::Player;
use crate::world::Climate;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// Since the game began, through every level.
    pub steps: u64,
    pub seed: u64,
    /// Where the player comes back to life.
    pub start_feet: DVec3,
    pub start_look: Vec2,
    pub previous: Player,
    pub player: Player,
    /// The look and the buttons of the last input.
    pub look: Vec2,
    pub held: u32,
    /// Ground covered since the last footstep.
    pub stride: f64,
    pub life: Life,
    pub hero: Hero,
    pub hands: Hands,
    pub inventory: Inventory,
    /// What the player had on entering the level.
    pub checkpoint: Inventory,
    /// By rising id.
    pub npcs: Vec<Npc>,
    pub next_npc: u32,
    pub pickups: Vec<Pickup>,
    pub projectiles: Vec<Projectile>,
    /// One for each of the level's.
    pub movers: Vec<MoverState>,
    pub triggers: Vec<TriggerState>,
    /// The sky zone around the eye, and the primary zone if it is of another kind.
    pub zones: [Option<usize>; 2],
    pub climate: Climate,
    pub music: Option<String>,
    pub scripting: Scripting,
    pub mission: Option<String>,
    pub objectives: Vec<Objective>,
    pub travel: Travel,
    pub tally: Tally,
    /// The sum of the levels that lie behind.
    #[serde(default)]
    pub earlier: Tally,
}
