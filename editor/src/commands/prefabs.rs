//! What the Prefab menu does, and how a new instance meets the surface that it is put on.

use anyhow::{Context, Result};
use glam::DVec3;
use ozone_engine::document::LineId;

use crate::{
    edit::transform::Transform,
    options::{EditorOptions, Flag},
    session::Session,
    status::StatusLine,
    tools::SnappedPoint,
    view::{Ray, cast},
};

/// A floor is sought this far in front of a wall.
const WALL_CLEARANCE: f64 = 0.25;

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

/// On a wall, an instance with nothing below its origin, such as a doorway, comes down to the floor.
pub fn settle(session: &mut Session, line: LineId, wall: SnappedPoint) -> Result<()> {
    let stands = session.bounds(line).is_some_and(|bounds| bounds.min.z > wall.point.z - 1e-3);
    let has_brush = session.with_placed(line).any(|part| session.world().brush(part).is_some());
    if wall.normal.z != 0.0 || !stands || !has_brush {
        return Ok(());
    }
    let down = Ray { origin: wall.point + wall.normal * WALL_CLEARANCE, direction: DVec3::NEG_Z };
    let floor = cast::surface(session, down, &|other| !session.is_selected(other) && session.is_ground(other));
    let drop = DVec3::Z * floor.map_or(0.0, |floor| floor.point.z - wall.point.z);
    session.change("Place", &[line], |_, line| Transform::Move(drop).apply(line))
}
