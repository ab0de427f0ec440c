//! The game's rules, at a fixed 60 Hz. It takes input and returns events, and the same input gives the same result.
//!
//! Each system owns its part of the state, and asks the others for things by sending a `Signal`. `tick` runs them in
//! order. `docs/architecture.md` has the map.

// What the systems share.
mod acceleration;
mod collision;
mod crouch;
mod cutscene;
mod damage;
mod definitions;
mod entity;
mod event;
mod input;
mod inventory;
mod ladder;
pub(crate) mod level;
mod level_files;
mod momentum;
mod movement;
mod navigation;
mod orientation;
mod random;
mod signal;
mod slide;
mod slot;
mod sounds;
mod spawn;
mod tally;
mod time;
mod variables;

// The systems.
mod environment;
mod missions;
mod movers;
mod npc;
mod pickups;
mod player;
mod portals;
mod projectiles;
mod scripts;
mod triggers;
mod wiring;

// The game as a whole.
mod campaign;
mod checkpoints;
mod clock;
mod entry;
mod npc_views;
mod recording;
mod save;
mod simulation;
mod state;
mod supply_views;
mod tick;
mod views;

pub use campaign::{Campaign, CampaignLevel};
pub use clock::Clock;
pub use collision::{Body, Colliders, EYE_HEIGHT, SKIN, SweepHit};
pub use definitions::{
    Ammo, AmmoType, Armor, Attack, Blood, CombatRules, DefinitionRegistry, FlashShape, Gun, ItemEffect, ItemKind,
    ItemType, ModelRef, MovementStyle, PawnAttack, PawnAttackKind, PawnShape, PawnType, Pool, Power, Powerup, Rules,
    Trail, ViewModel, Weapon, WeaponStyle,
};
pub use event::{Ending, Event, SolidPoint};
pub use input::{Buttons, Input, InventoryCommand, Mode};
pub use inventory::{Inventory, Item};
pub use level::{MoverTrack, Speaker};
pub use missions::Objective;
pub use movement::Player;
pub use movers::MoverPhase;
pub(crate) use movers::{AIM_MARGIN, OPEN_DISTANCE, RESTING_HEIGHT, TOUCH_DISTANCE, USE_DISTANCE};
pub use npc::Activity;
pub use npc_views::{AimLine, BossView, NpcView};
pub(crate) use pickups::PICKUP_SIZE;
pub use player::{Gauge, Life, PlayerStats};
pub use projectiles::{Ballistics, Projectile};
pub use recording::{Recording, RecordingError, Replay};
pub use save::{Fit, Restored, Save, SaveError};
pub use simulation::Simulation;
pub use slide::STEP_HEIGHT;
pub use slot::{BACKPACK_SLOTS, EQUIPMENT_SLOTS, HOTBAR_SLOTS, Slot};
pub use sounds::SOUNDS;
pub use spawn::{Settled, settle, settle_body, start_of};
pub use supply_views::{AmmoView, PowerupView};
pub use tally::Tally;
pub use time::STEP_SECONDS;
pub use views::{Ambience, ClipPlayback, HeldView, Magazine, MoverView, ObjectiveView, PickupView, UsePrompt};
