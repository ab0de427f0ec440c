//! Running hooks: whose they are, the flow of control, and stopping one that runs away.

use super::Turn;
use crate::{
    limits,
    script::{Action, Condition, Definition, DefinitionKind, Statement},
    sim::state::Memory,
};

/// How deep hooks may set each other off.
const DEEPEST: usize = 16;

/// An instance of a definition. Each NPC is one, and any other definition has just one.
#[derive(Clone, Copy)]
pub(super) struct Script<'a> {
    pub definition: &'a Definition,
    pub npc: Option<usize>,
}

/// Why a block was left before its end.
enum Exit<'a> {
    Stop,
    Goto(&'a str),
    Runaway { line: usize, cause: String },
}

impl<'a> Turn<'a> {
    pub(super) fn memory(&mut self, script: Script) -> &mut Memory {
        match script.npc {
            Some(at) => &mut self.state.npcs[at].memory,
            None => {
                // An entry would copy the name on every use.
                let (memories, name) = (&mut self.state.scripting.memories, &script.definition.name);
                if !memories.contains_key(name) {
                    memories.insert(name.clone(), Memory::default());
                }
                memories.get_mut(name).expect("it is there by now")
            }
        }
    }

    /// From here on it ticks, and it keeps its variables until the level ends.
    pub(super) fn start_script(&mut self, name: &str) {
        if let Some(definition) = self.world.assets().scripts().get(name).filter(|found| !found.hooks.is_empty()) {
            self.memory(Script { definition, npc: None });
        }
    }

    /// Raises the event `owner.verb` on a definition, if there is one.
    pub(super) fn fire_hook(&mut self, name: &str, owner: &str, verb: &str) {
        self.start_script(name);
        let Some(definition) = self.world.assets().scripts().get(name) else { return };
        let is_weapon = owner == "item" && definition.kind == DefinitionKind::Weapon;
        let body = definition.event_hook(if is_weapon { "weapon" } else { owner }, verb);
        self.run_hook(Script { definition, npc: None }, body);
    }

    fn npc_script(&self, at: usize) -> Option<Script<'a>> {
        let definition = self.world.assets().scripts().get(&self.state.npcs[at].kind)?;
        (definition.kind == DefinitionKind::Pawn).then_some(Script { definition, npc: Some(at) })
    }

    pub(super) fn fire_npc_hook(&mut self, at: usize, verb: &str) {
        if let Some(script) = self.npc_script(at) {
            self.run_hook(script, script.definition.event_hook("pawn", verb));
        }
    }

    /// An item ticks only while it is carried, and an NPC while it lives.
    pub(super) fn tick_scripts(&mut self) {
        let (scripts, state) = (self.world.assets().scripts(), &*self.state);
        let is_about = |name: &&String| self.layout.stock.item(name).is_none() || state.inventory.find(name).is_some();
        let started = state.scripting.memories.keys().filter(is_about).filter_map(|name| scripts.get(name));
        let living = (0..state.npcs.len()).filter(|at| state.npcs[*at].is_alive()).filter_map(|at| self.npc_script(at));
        let all = started.map(|definition| Script { definition, npc: None }).chain(living);
        for script in
            all.filter(|script| script.definition.hook("on_tick").is_some()).collect::<smallvec::SmallVec<[_; 64]>>()
        {
            self.run_hook(script, script.definition.hook("on_tick"));
        }
    }

    fn run_hook(&mut self, script: Script<'a>, body: Option<&'a [Statement]>) {
        let Definition { name, file, .. } = script.definition;
        let Some(body) = body.filter(|_| !self.state.scripting.stopped.contains(name)) else { return };
        if self.hook_depth == 0 {
            self.statements_left = limits::SCRIPT_STATEMENTS;
        }
        self.hook_depth += 1;
        let mut outcome = self.run_block(script, body, &mut None);
        while let Err(Exit::Goto(label)) = outcome {
            outcome = self.run_block(script, body, &mut Some(label));
        }
        self.hook_depth -= 1;
        if let Err(Exit::Runaway { line, cause }) = outcome
            && self.state.scripting.stopped.insert(name.clone())
        {
            let message = format!("{}:{line}: the script `{name}` is stopped: {cause}", file.display());
            log::warn!("{message}");
            self.tell(message);
        }
    }

    fn work_of(&self, action: &Action) -> usize {
        /// Finding where a body can stand.
        const PLACING: usize = 50;
        fn comparisons(condition: &Condition) -> usize {
            match condition {
                Condition::All(parts) | Condition::Any(parts) => parts.iter().map(comparisons).sum(),
                _ => 1,
            }
        }
        match action {
            Action::If { condition, .. } => comparisons(condition),
            Action::AreaDamage { .. } => 1 + self.state.npcs.len(),
            Action::OpenDoor(_) | Action::CloseDoor(_) => 1 + self.state.movers.len(),
            Action::Teleport(_) | Action::SpawnPawn { .. } => PLACING,
            _ => 1,
        }
    }

    /// While `sought` has a label it runs nothing, and looks for that label in every branch.
    fn run_block(
        &mut self,
        script: Script<'a>,
        block: &'a [Statement],
        sought: &mut Option<&'a str>,
    ) -> Result<(), Exit<'a>> {
        for Statement { line, action } in block {
            let runaway = |cause| Exit::Runaway { line: *line, cause };
            if self.hook_depth > DEEPEST {
                return Err(runaway(format!("hooks set each other off more than {DEEPEST} deep")));
            }
            self.statements_left = (self.statements_left.checked_sub(1))
                .ok_or_else(|| runaway(format!("it ran {} statements at once", limits::SCRIPT_STATEMENTS)))?;
            self.script_work += if sought.is_some() { 1 } else { self.work_of(action) };
            if self.script_work > limits::SCRIPT_STEP_WORK {
                // The others are not to blame.
                self.script_work = 0;
                return Err(runaway(format!(
                    "scripts passed the limit of {} units of work in one step",
                    limits::SCRIPT_STEP_WORK
                )));
            }
            match action {
                Action::Label(label) => _ = sought.take_if(|sought| sought == label),
                Action::If { then, otherwise, .. } if sought.is_some() => {
                    self.run_block(script, then, sought)?;
                    if sought.is_some() {
                        self.run_block(script, otherwise, sought)?;
                    }
                }
                _ if sought.is_some() => {}
                Action::If { condition, then, otherwise } => {
                    let branch = if self.holds(script, condition) { then } else { otherwise };
                    self.run_block(script, branch, sought)?;
                }
                Action::Goto(label) => return Err(Exit::Goto(label)),
                Action::Stop => return Err(Exit::Stop),
                command => self.command(script, command).map_err(runaway)?,
            }
        }
        Ok(())
    }
}
