//! The state as a save writes it. Released saves have these keys, so they stay however the systems are arranged.

use glam::{DVec3, Vec2};
use serde::{Deserialize, Serialize};

use super::GameState;
use crate::{
    sim::{
        cutscene::Cutscene,
        entity::NpcId,
        environment::EnvironmentState,
        input::Buttons,
        inventory::Inventory,
        missions::{MissionState, Objective},
        movement::Player,
        movers::MoverState,
        npc::{Npc, Npcs},
        pickups::Pickup,
        player::{Life, PlayerState, PlayerStats, WeaponState},
        portals::PortalState,
        projectiles::Projectile,
        random::SeededRandom,
        scripts::ScriptState,
        tally::Tally,
        triggers::TriggerState,
        wiring::WiringState,
    },
    world::AtmosphereState,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedState {
    steps: u64,
    seed: SeededRandom,
    start_feet: DVec3,
    start_look: Vec2,
    previous: Player,
    player: Player,
    look: Vec2,
    held: u32,
    stride: f64,
    life: Life,
    hero: PlayerStats,
    hands: WeaponState,
    inventory: Inventory,
    checkpoint: Inventory,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cutscene: Option<Cutscene>,
    npcs: Vec<Npc>,
    next_npc: NpcId,
    pickups: Vec<Pickup>,
    projectiles: Vec<Projectile>,
    movers: Vec<MoverState>,
    triggers: Vec<TriggerState>,
    zones: [Option<usize>; 2],
    climate: AtmosphereState,
    music: Option<String>,
    #[serde(default, skip_serializing_if = "WiringState::is_untouched")]
    wiring: WiringState,
    scripting: ScriptState,
    mission: Option<String>,
    objectives: Vec<Objective>,
    travel: PortalState,
    tally: Tally,
    #[serde(default)]
    earlier: Tally,
}

impl From<GameState> for SavedState {
    fn from(state: GameState) -> Self {
        Self {
            steps: state.steps,
            seed: state.random,
            start_feet: state.player.start_feet,
            start_look: state.player.start_look,
            previous: state.player.previous_movement,
            player: state.player.movement,
            look: state.player.look,
            held: state.player.buttons.bits(),
            stride: state.player.distance_since_footstep,
            life: state.player.life,
            hero: state.player.stats,
            hands: state.player.weapon,
            inventory: state.player.inventory,
            checkpoint: state.player.checkpoint,
            cutscene: state.player.cutscene,
            npcs: state.npcs.all,
            next_npc: state.npcs.next_id,
            pickups: state.pickups,
            projectiles: state.projectiles,
            movers: state.movers.to_vec(),
            triggers: state.triggers.to_vec(),
            zones: [state.environment.sky_zone, state.environment.body_zone],
            climate: state.environment.atmosphere,
            music: state.environment.music,
            wiring: state.wiring,
            scripting: state.scripts,
            mission: state.mission.current,
            objectives: state.mission.objectives,
            travel: state.portals,
            tally: state.tally,
            earlier: state.earlier_tally,
        }
    }
}

impl From<SavedState> for GameState {
    fn from(saved: SavedState) -> Self {
        let [sky_zone, body_zone] = saved.zones;
        Self {
            steps: saved.steps,
            random: saved.seed,
            player: PlayerState {
                start_feet: saved.start_feet,
                start_look: saved.start_look,
                movement: saved.player,
                previous_movement: saved.previous,
                look: saved.look,
                buttons: Buttons::from_bits_retain(saved.held),
                distance_since_footstep: saved.stride,
                life: saved.life,
                stats: saved.hero,
                weapon: saved.hands,
                inventory: saved.inventory,
                checkpoint: saved.checkpoint,
                slot_in_use: None,
                cutscene: saved.cutscene,
            },
            npcs: Npcs::new(saved.npcs, saved.next_npc),
            pickups: saved.pickups,
            projectiles: saved.projectiles,
            movers: saved.movers.into_iter().collect(),
            triggers: saved.triggers.into_iter().collect(),
            wiring: saved.wiring,
            environment: EnvironmentState { sky_zone, body_zone, atmosphere: saved.climate, music: saved.music },
            scripts: saved.scripting,
            mission: MissionState { current: saved.mission, objectives: saved.objectives },
            portals: saved.travel,
            tally: saved.tally,
            earlier_tally: saved.earlier,
        }
    }
}
