//! How a level was entered. Entering it again the same way gives the same state, which is what Restart does.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2};
use serde::{Deserialize, Serialize};

use super::{
    collision::Body,
    definitions::DefinitionRegistry,
    entity::MoverId,
    input::Buttons,
    inventory::{Bonuses, Inventory},
    level::LevelData,
    level_files::LevelFiles,
    movement::Player,
    player::PlayerStats,
    portals::ReturnPortal,
    random::SeededRandom,
    signal::{MoverSignal, NpcSignal, PickupSignal, Signal},
    state::GameState,
    tally::Tally,
    tick::Tick,
};
use crate::{
    camera::Pose,
    world::{AtmosphereState, Difficulty, World},
};

/// How long after an arrival no portal works.
const PORTAL_COOLDOWN_SECONDS: f64 = 3.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LevelEntry {
    /// `None` is the world's own.
    pub start: Option<Pose>,
    /// `None` in a new game.
    pub carried: Option<Carried>,
    /// `None` unless the player came from another level.
    pub arrival: Option<Arrival>,
    #[serde(default, skip_serializing_if = "Difficulty::is_normal")]
    pub difficulty: Difficulty,
}

/// What passes from one level to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    pub steps: u64,
    pub seed: SeededRandom,
    /// The buttons that were down.
    pub held: u32,
    #[serde(rename = "hero")]
    pub stats: PlayerStats,
    pub inventory: Inventory,
    /// What the equipment has added to the player's pools. The next level may define it otherwise.
    pub worn: Bonuses,
    pub world_flags: BTreeMap<String, i32>,
    pub earlier: Tally,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    /// `None` is the level's start, with the look that it has.
    pub feet: Option<DVec3>,
    pub look: Vec2,
    /// Where the portal that `bidir` leaves leads to.
    pub way_back: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub world: String,
    pub feet: DVec3,
}

impl Carried {
    pub fn of(state: &GameState, definitions: &DefinitionRegistry) -> Self {
        let player = &state.player;
        Self {
            steps: state.steps,
            seed: state.random,
            held: player.buttons.bits(),
            stats: player.stats.clone(),
            inventory: player.inventory.clone(),
            worn: player.inventory.bonuses(definitions),
            world_flags: state.scripts.world_flags.clone(),
            earlier: state.earlier_tally.clone(),
        }
    }

    /// An item that only the world before defines stays behind.
    fn apply(&self, state: &mut GameState, definitions: &DefinitionRegistry) {
        state.steps = self.steps;
        state.random = self.seed;
        state.earlier_tally = self.earlier.clone();
        state.scripts.world_flags = self.world_flags.clone();
        let player = &mut state.player;
        player.buttons = Buttons::from_bits_retain(self.held);
        player.inventory = self.inventory.clone();
        player.inventory.fit_to(definitions);
        player.stats = self.stats.clone();
        player.stats.powerups.clear();
        player.stats.change_bonuses(self.worn, player.inventory.bonuses(definitions));
        player.stats.health.value = player.stats.health.max;
    }
}

impl Arrival {
    fn apply(&self, state: &mut GameState, world: &World, level: &LevelData) {
        if let Some(feet) = self.feet {
            spawn_player(state, world, level, feet, self.look);
        }
        state.portals.cooldown = PORTAL_COOLDOWN_SECONDS;
        state.portals.must_step_out = true;
        state.portals.return_portal = self.way_back.as_ref().map(|origin| ReturnPortal {
            at: state.player.movement.feet(),
            is_armed: false,
            world: origin.world.clone(),
            feet: origin.feet,
        });
    }
}

impl LevelEntry {
    /// Into the level that `before` has departed for.
    pub fn following(before: &GameState, its_level: &LevelData) -> Self {
        let carried = Carried { earlier: before.totals(), ..Carried::of(before, &its_level.definitions) };
        let origin = Origin { world: before.tally.world.clone(), feet: before.player.movement.feet() };
        let arrival = before.portals.departure.as_ref().map(|departure| Arrival {
            feet: departure.feet,
            look: departure.yaw.map_or(before.player.look, |yaw| Vec2::new(yaw.rem_euclid(360.0) as f32, 0.0)),
            way_back: departure.is_two_way.then_some(origin),
        });
        let difficulty = its_level.wiring.difficulty;
        Self { start: None, carried: Some(carried), arrival: Some(arrival.unwrap_or_default()), difficulty }
    }

    /// The state before the level's first step. `start` is its own, or else the world's.
    pub fn first_state(&self, world: &World, level: &LevelData, start: Pose) -> GameState {
        let mut state = GameState::new(world, level, start);
        remove_absent_movers(&mut state, world, level);
        let feet = state.player.start_feet;
        let look = state.player.start_look;
        spawn_player(&mut state, world, level, feet, look);
        spawn_entities(&mut state, world, level);
        if let Some(carried) = &self.carried {
            carried.apply(&mut state, &level.definitions);
        }
        state.player.equip_for(level);
        state.player.checkpoint = state.player.inventory.clone();
        if let Some(arrival) = &self.arrival {
            arrival.apply(&mut state, world, level);
        }
        state
    }
}

/// Puts the player into the level as if from outside it.
pub fn place_player(state: &mut GameState, world: &World, player: Player, look: Vec2) {
    state.player.place(player, look);
    state.environment.atmosphere = AtmosphereState::arriving_at(world, player.eye());
}

fn spawn_player(state: &mut GameState, world: &World, level: &LevelData, feet: DVec3, look: Vec2) {
    let feet = state.solids(world, level).settle(feet, Body::PLAYER_SIZE);
    place_player(state, world, Player::new(world, feet), look);
}

/// Those that the difficulty leaves out.
fn remove_absent_movers(state: &mut GameState, world: &World, level: &LevelData) {
    let movers = level.wiring.graph.movers().iter().enumerate();
    let absent = movers.filter(|(_, mover)| !level.wiring.includes(mover.id));
    let files = LevelFiles::default();
    // Only a spawn can be refused.
    _ = Tick::new(world, level, &files, state).deliver_with(|signals| {
        absent.for_each(|(index, _)| signals.send(Signal::Movers(MoverSignal::Remove(MoverId(index)))));
    });
}

fn spawn_entities(state: &mut GameState, world: &World, level: &LevelData) {
    let warn = |id, noun: &str, name: &str| {
        let line = world.line_of(id).map_or(1, |line| world.document().line_number(line));
        log::warn!("{}:{line}: there is no {noun} `{name}`", world.file().display());
    };
    // A spawn runs no script, so it needs no files.
    let files = LevelFiles::default();
    let outcome = Tick::new(world, level, &files, state).deliver_with(|signals| {
        for npc in &level.npcs {
            let origin = level.wiring.origin_of(npc.id);
            match level.definitions.pawn(&npc.kind) {
                Some(kind) => {
                    signals.send(Signal::Npcs(NpcSignal::Spawn { kind, feet: npc.feet, yaw: npc.yaw, origin }))
                }
                None => warn(npc.id, "NPC", &npc.kind),
            }
        }
        for pickup in &level.pickups {
            let centre = pickup.position;
            let respawn_seconds = pickup.respawn_seconds;
            let origin = level.wiring.origin_of(pickup.id);
            match level.definitions.item(&pickup.item) {
                Some(item) => {
                    signals.send(Signal::Pickups(PickupSignal::Spawn { item, centre, respawn_seconds, origin }))
                }
                None => warn(pickup.id, "item", &pickup.item),
            }
        }
    });
    outcome.expect("the limit counts only what is spawned beyond the level's own");
}
