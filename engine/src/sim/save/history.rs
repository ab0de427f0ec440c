//! What must have happened in a level, judged from its state and its scripts.

use rustc_hash::FxHashSet;

use crate::{
    script::{Definition, ScriptAction, ScriptStatement},
    sim::{
        level::{LevelData, Mover},
        missions::{ObjectiveKind, counts_toward},
        state::GameState,
        triggers::TriggerState,
    },
    world::World,
};

/// In all of its hooks and branches.
pub fn actions_of(definition: &Definition) -> Vec<&ScriptAction> {
    let mut actions = Vec::new();
    for hook in &definition.hooks {
        ScriptStatement::walk(&hook.body, &mut |statement| actions.push(&statement.action));
    }
    actions
}

/// How much of a new objective was done before it existed. What is dead or taken cannot be had again.
pub fn already_done(world: &World, level: &LevelData, state: &GameState, objective: &str) -> u32 {
    let counts = |kind, name: &str| counts_toward(world.assets(), objective, kind, name);
    let taken = state.pickups.iter().filter(|pickup| pickup.was_ever_taken);
    let collected = taken.filter(|pickup| counts(ObjectiveKind::Collect, &pickup.item)).count();
    let placed = level.npcs.iter().filter(|npc| counts(ObjectiveKind::Kill, &npc.kind)).count();
    let living = state.npcs.bodies().filter(|npc| counts(ObjectiveKind::Kill, npc.kind)).count();
    (collected + placed.saturating_sub(living)) as u32
}

pub struct History<'a> {
    fired_triggers: FxHashSet<&'a str>,
    /// By the scripts of fired triggers and complete objectives, and not shut by one of them.
    opened_doors: FxHashSet<&'a str>,
    /// The items that were taken and are now neither carried nor lying about.
    spent_items: FxHashSet<String>,
    /// By the same scripts.
    pub spawned_npcs: usize,
}

impl<'a> History<'a> {
    /// `triggers` has a state for each of the level's.
    pub fn of(world: &'a World, level: &'a LevelData, state: &GameState, triggers: &[TriggerState]) -> Self {
        let fired = level.triggers.iter().zip(triggers).filter(|(_, state)| state.has_fired);
        let fired_triggers: FxHashSet<&str> = fired.map(|(trigger, _)| trigger.def.as_str()).collect();
        let complete = state.mission.objectives.iter().filter(|objective| objective.is_complete);
        let scripts = world.assets().scripts();
        let finished = fired_triggers.iter().filter_map(|name| scripts.get(name));
        let finished = finished.chain(complete.filter_map(|objective| scripts.get(&objective.id)));

        let mut opened_doors = FxHashSet::default();
        let mut shut_doors = FxHashSet::default();
        let mut spawned_npcs = 0;
        for action in finished.flat_map(actions_of) {
            match action {
                ScriptAction::OpenDoor(name) => _ = opened_doors.insert(name.as_str()),
                ScriptAction::CloseDoor(name) => _ = shut_doors.insert(name.as_str()),
                ScriptAction::SpawnPawn { .. } => spawned_npcs += 1,
                _ => {}
            }
        }
        opened_doors.retain(|name| !shut_doors.contains(name));

        let taken = state.pickups.iter().filter(|pickup| pickup.was_ever_taken);
        let mut spent_items: FxHashSet<String> = taken.map(|pickup| pickup.item.to_lowercase()).collect();
        let lying = state.pickups.iter().filter(|pickup| pickup.is_there).map(|pickup| &pickup.item);
        for name in lying.chain(state.player.inventory.items().map(|item| &item.name)) {
            spent_items.remove(&name.to_lowercase());
        }
        Self { fired_triggers, opened_doors, spent_items, spawned_npcs }
    }

    /// Whether a trigger or a script has told it to open.
    pub fn has_opened(&self, mover: &Mover) -> bool {
        let name = mover.keys.name.as_str();
        let is_triggered = mover.keys.key.is_none() && self.fired_triggers.contains(name);
        !name.is_empty() && (is_triggered || self.opened_doors.contains(name))
    }

    pub fn has_spent_key_of(&self, mover: &Mover) -> bool {
        mover.keys.key.as_ref().is_some_and(|key| self.spent_items.contains(&key.to_lowercase()))
    }
}
