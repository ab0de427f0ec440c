//! Runs scripts. A script reads the game through its [`ScriptHost`], and changes it only by signals.

mod commands;
mod expressions;
mod interpreter;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    entity::{NpcId, SpawnLimit},
    inventory::Item,
    level::LevelData,
    level_files::LevelFiles,
    signal::{PlayerStat, ScriptSignal, Signal},
    variables::{Locals, ScriptNumber},
};
use crate::{
    assets::Scripts,
    script::{Definition, DefinitionKind},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptState {
    /// By definition. One that is here has started, and ticks.
    #[serde(rename = "memories")]
    pub started: BTreeMap<String, Locals>,
    pub world_flags: BTreeMap<String, i32>,
    /// The definitions that ran away.
    pub stopped: BTreeSet<String>,
}

impl ScriptState {
    fn locals(&mut self, definition: &str) -> &mut Locals {
        // `entry` would copy the name on every use.
        if !self.started.contains_key(definition) {
            self.started.insert(definition.to_owned(), Locals::default());
        }
        self.started.get_mut(definition).expect("it is there by now")
    }
}

/// What scripts have done in one step.
#[derive(Default)]
pub struct ScriptRuntime {
    /// How many hooks are running, one inside another, and the statements that they may still run.
    hook_depth: usize,
    statements_left: usize,
    /// Of all scripts together.
    work: usize,
    /// What they have written for it so far.
    pub ending: super::event::Ending,
}

/// How many there are of the things that make a script's command costly.
pub struct EntityCounts {
    pub npcs: usize,
    pub movers: usize,
}

/// All that scripts get from the game. A signal can run another hook before it returns, so the interpreter also asks
/// here for its own state, and holds on to none of it.
pub trait ScriptHost<'a> {
    fn state(&mut self) -> &mut ScriptState;
    fn runtime(&mut self) -> &mut ScriptRuntime;
    fn npc_locals(&mut self, npc: NpcId) -> Option<&mut Locals>;

    fn player_stat(&self, stat: PlayerStat) -> ScriptNumber;
    fn held_item(&self) -> Option<&Item>;
    /// `None` if it has not started.
    /// Armour, a kind of ammunition, or the seconds left of a power.
    fn supply(&self, name: &str) -> Option<ScriptNumber>;
    fn objective_progress(&self, id: &str) -> Option<u32>;
    fn entity_counts(&self) -> EntityCounts;
    /// In this step so far.
    fn event_count(&self) -> usize;

    /// Delivers a signal and all that it causes, so that the next statement sees its effect.
    fn deliver(&mut self, signal: Signal<'a>) -> Result<(), SpawnLimit>;
}

/// An instance of a definition. Each NPC is one, and any other definition has just one.
#[derive(Clone, Copy)]
pub struct ScriptInstance<'a> {
    definition: &'a Definition,
    npc: Option<NpcId>,
}

impl<'a> ScriptInstance<'a> {
    pub fn of(definition: &'a Definition) -> Self {
        Self { definition, npc: None }
    }

    /// `None` if its kind has no script.
    pub fn of_npc(scripts: &'a Scripts, npc: NpcId, kind: &str) -> Option<Self> {
        let definition = scripts.get(kind).filter(|found| found.kind == DefinitionKind::Pawn)?;
        Some(Self { definition, npc: Some(npc) })
    }

    pub fn ticks(&self) -> bool {
        self.definition.hook("on_tick").is_some()
    }
}

/// The scripts, and what they need besides.
pub struct ScriptSystem<'s, 'a> {
    pub scripts: &'a Scripts,
    pub level: &'a LevelData,
    pub files: &'a LevelFiles,
    pub host: &'s mut dyn ScriptHost<'a>,
}

impl<'a> ScriptSystem<'_, 'a> {
    pub fn receive(&mut self, signal: ScriptSignal) {
        match signal {
            ScriptSignal::Start(name) => _ = self.start(name),
            ScriptSignal::Hook { definition, owner, verb } => {
                let Some(definition) = self.start(&definition) else { return };
                let owner = if owner == "item" && definition.kind == DefinitionKind::Weapon { "weapon" } else { owner };
                if let Some(body) = definition.event_hook(owner, verb) {
                    self.run_hook(ScriptInstance::of(definition), body);
                }
            }
            ScriptSignal::NpcHook { npc, kind, verb } => {
                if let Some(instance) = ScriptInstance::of_npc(self.scripts, npc, &kind.name)
                    && let Some(body) = instance.definition.event_hook("pawn", verb)
                {
                    self.run_hook(instance, body);
                }
            }
            ScriptSignal::ClearWorldFlags => self.host.state().world_flags.clear(),
        }
    }

    pub fn tick(&mut self, instance: ScriptInstance<'a>) {
        if let Some(body) = instance.definition.hook("on_tick") {
            self.run_hook(instance, body);
        }
    }

    /// Returns the definition, if there is one and it has hooks.
    fn start(&mut self, name: &str) -> Option<&'a Definition> {
        let definition = self.scripts.get(name).filter(|found| !found.hooks.is_empty())?;
        self.host.state().locals(name);
        Some(definition)
    }

    fn locals(&mut self, instance: ScriptInstance) -> &mut Locals {
        match instance.npc {
            Some(npc) => self.host.npc_locals(npc).expect("no corpse is removed while a hook runs"),
            None => self.host.state().locals(&instance.definition.name),
        }
    }
}
