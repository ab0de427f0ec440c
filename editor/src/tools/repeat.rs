//! What Repeat does: the last duplicate, and the transforms that followed it.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Result, ensure};
use ozone_engine::document::LineId;

use crate::{edit::transform::Transform, options::EditorOptions, session::Session};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeatable {
    Duplicate,
    Transform(Transform),
}

#[derive(Debug, Default)]
pub struct RepeatHistory {
    steps: Vec<Repeatable>,
    /// What was selected after the last step.
    selection: Arc<BTreeSet<LineId>>,
}

impl RepeatHistory {
    /// A duplicate starts the history anew, and so does work on another selection.
    pub fn record(&mut self, session: &Session, step: Repeatable) {
        let selection = session.selection().selected.clone();
        let continues = self.steps.first() == Some(&Repeatable::Duplicate) && selection == self.selection;
        if step == Repeatable::Duplicate || !continues {
            self.steps.clear();
        }
        self.steps.push(step);
        self.selection = selection;
    }

    /// Does the steps to the selection as one undo step, and records them.
    pub fn perform(
        &mut self,
        session: &mut Session,
        options: &EditorOptions,
        name: &'static str,
        steps: &[Repeatable],
    ) -> Result<()> {
        apply(session, options, name, steps)?;
        for step in steps {
            self.record(session, *step);
        }
        Ok(())
    }

    pub fn repeat(&mut self, session: &mut Session, options: &EditorOptions) -> Result<()> {
        ensure!(!self.steps.is_empty(), "there is nothing to repeat: duplicate and move something first");
        apply(session, options, "Repeat", &self.steps)?;
        self.selection = session.selection().selected.clone();
        Ok(())
    }
}

fn apply(session: &mut Session, options: &EditorOptions, name: &'static str, steps: &[Repeatable]) -> Result<()> {
    session.step(name, |session| {
        for step in steps {
            match *step {
                Repeatable::Duplicate => session.duplicate(),
                Repeatable::Transform(transform) => session.change(
                    name,
                    &session.selected(),
                    options.transformer(session.world().assets(), transform),
                )?,
            }
        }
        Ok(())
    })
}
