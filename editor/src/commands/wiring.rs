//! What the inspector asks of names and wires.

use anyhow::Result;
use ozone_engine::{
    document::{ArgId, LineId},
    world::WireKind,
};

use super::scripts;
use crate::{edit::names, session::Session, status::StatusLine};

/// Warns of the scripts that are left with a name that nothing has.
pub fn rename(session: &mut Session, status: &mut StatusLine, lines: &[LineId], arg: ArgId, name: &str) -> Result<()> {
    let old = lines.first().and_then(|line| names::listed(&session.writer(*line)?.statement(), arg).pop());
    session.rename(lines, arg, name)?;
    let wiring = session.world().wiring();
    let Some(old) = old.filter(|old| wiring.named(old).next().is_none()) else { return Ok(()) };
    match scripts::that_mention(session, &old).join(", ") {
        places if places.is_empty() => status.say(format!("Renamed {old}, and the wires that led to it")),
        places => status.warn(format!("Renamed {old}, but scripts still name it: {places}")),
    }
    Ok(())
}

pub fn add_wires(
    session: &mut Session,
    status: &mut StatusLine,
    sources: &[LineId],
    kind: WireKind,
    name: &str,
) -> Result<()> {
    let message: Vec<String> =
        session.step("Connect", |session| sources.iter().map(|line| session.add_wire(*line, kind, name)).collect())?;
    message.into_iter().take(1).for_each(|text| status.say(text));
    Ok(())
}
