//! The flow of control in a hook, and stopping one that runs away.

use super::{ScriptInstance, ScriptSystem};
use crate::{
    limits,
    script::{Condition, Definition, ScriptAction, ScriptStatement},
    sim::{event::Event, signal::Signal},
};

/// How deep hooks may set each other off.
const DEEPEST: usize = 16;
/// The units of work in finding where a body can stand.
const PLACING_WORK: usize = 50;

/// Why a block was left before its end.
enum BlockExit<'a> {
    Stop,
    Goto(&'a str),
    Runaway { line: usize, cause: String },
}

fn comparisons_in(condition: &Condition) -> usize {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => parts.iter().map(comparisons_in).sum(),
        Condition::Compare(..) | Condition::Never => 1,
    }
}

impl<'a> ScriptSystem<'_, 'a> {
    pub(super) fn run_hook(&mut self, instance: ScriptInstance<'a>, body: &'a [ScriptStatement]) {
        let Definition { name, file, .. } = instance.definition;
        if self.host.state().stopped.contains(name) {
            return;
        }
        let runtime = self.host.runtime();
        if runtime.hook_depth == 0 {
            runtime.statements_left = limits::SCRIPT_STATEMENTS;
        }
        runtime.hook_depth += 1;
        let mut outcome = self.run_block(instance, body, &mut None);
        while let Err(BlockExit::Goto(label)) = outcome {
            outcome = self.run_block(instance, body, &mut Some(label));
        }
        self.host.runtime().hook_depth -= 1;

        if let Err(BlockExit::Runaway { line, cause }) = outcome
            && self.host.state().stopped.insert(name.clone())
        {
            let message = format!("{}:{line}: the script `{name}` is stopped: {cause}", file.display());
            log::warn!("{message}");
            // Only a spawn can be refused.
            _ = self.host.deliver(Signal::Event(Event::Message(message)));
        }
    }

    /// While `sought` has a label it runs nothing, and looks for that label in every branch.
    fn run_block(
        &mut self,
        instance: ScriptInstance<'a>,
        block: &'a [ScriptStatement],
        sought: &mut Option<&'a str>,
    ) -> Result<(), BlockExit<'a>> {
        for ScriptStatement { line, action } in block {
            let runaway = |cause| BlockExit::Runaway { line: *line, cause };
            let work = if sought.is_some() { 1 } else { self.work_of(action) };
            self.charge(work).map_err(runaway)?;
            match action {
                ScriptAction::Label(label) if *sought == Some(label.as_str()) => *sought = None,
                ScriptAction::Label(_) => {}
                ScriptAction::If { then, otherwise, .. } if sought.is_some() => {
                    self.run_block(instance, then, sought)?;
                    if sought.is_some() {
                        self.run_block(instance, otherwise, sought)?;
                    }
                }
                _ if sought.is_some() => {}
                ScriptAction::If { condition, then, otherwise } => {
                    let branch = if self.holds(instance, condition) { then } else { otherwise };
                    self.run_block(instance, branch, sought)?;
                }
                ScriptAction::Goto(label) => return Err(BlockExit::Goto(label)),
                ScriptAction::Stop => return Err(BlockExit::Stop),
                command => self.run_command(instance, command).map_err(runaway)?,
            }
        }
        Ok(())
    }

    fn work_of(&self, action: &ScriptAction) -> usize {
        match action {
            ScriptAction::If { condition, .. } => comparisons_in(condition),
            ScriptAction::AreaDamage { .. } => 1 + self.host.entity_counts().npcs,
            ScriptAction::OpenDoor(_) | ScriptAction::CloseDoor(_) => 1 + self.host.entity_counts().movers,
            ScriptAction::Teleport(_) | ScriptAction::SpawnPawn { .. } => PLACING_WORK,
            _ => 1,
        }
    }

    /// Counts a statement against the limits. An error is the limit that it passes.
    fn charge(&mut self, work: usize) -> Result<(), String> {
        let runtime = self.host.runtime();
        if runtime.hook_depth > DEEPEST {
            return Err(format!("hooks set each other off more than {DEEPEST} deep"));
        }
        if runtime.statements_left == 0 {
            return Err(format!("it ran {} statements at once", limits::SCRIPT_STATEMENTS));
        }
        runtime.statements_left -= 1;
        runtime.work += work;
        if runtime.work > limits::SCRIPT_STEP_WORK {
            // The other scripts are not to blame.
            runtime.work = 0;
            return Err(format!("scripts passed the limit of {} units of work in one step", limits::SCRIPT_STEP_WORK));
        }
        Ok(())
    }
}
