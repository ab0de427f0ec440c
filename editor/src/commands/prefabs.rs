//! What the Prefab menu does.

use anyhow::{Context, Result};

use crate::{
    options::{EditorOptions, Flag},
    session::Session,
    status::StatusLine,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PrefabAction {
    Make,
    Open,
    Close,
    SelectInstances,
    MakeUnique,
    Unlink,
}

impl PrefabAction {
    pub fn is_enabled(self, session: &Session) -> bool {
        match self {
            Self::Make => session.has_selection(),
            Self::Close => session.open_instance().is_some(),
            _ => session.has_selected_instance(),
        }
    }
}

pub fn run(
    session: &mut Session,
    options: &mut EditorOptions,
    status: &mut StatusLine,
    action: PrefabAction,
) -> Result<()> {
    match action {
        PrefabAction::Make => {
            let name = session.make_prefab(|point| options.snapped(point))?;
            options.set(Flag::Inspector, true);
            status.say(format!("Made the prefab {name}. Its copies stay linked, and a double click edits them all"));
        }
        PrefabAction::Open => session.open(*session.selected_instances().first().context("select an instance")?)?,
        PrefabAction::Close => session.close(),
        PrefabAction::SelectInstances => select_instances(session, &session.selected_prefab()?.name),
        PrefabAction::MakeUnique => {
            status.say(format!("The selection now has a prefab of its own, {}", session.make_unique()?))
        }
        PrefabAction::Unlink => {
            session.unlink()?;
            status.say("Unlinked. The parts no longer follow the prefab");
        }
    }
    Ok(())
}

/// Those within other instances are left out.
pub fn select_instances(session: &mut Session, prefab: &str) {
    let mut lines = session.instances_of(prefab);
    lines.retain(|line| session.owner(*line) == Some(*line) && session.is_selectable(*line));
    session.select(lines);
}
