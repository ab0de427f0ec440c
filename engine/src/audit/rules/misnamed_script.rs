//! A zone or trigger without a script is normal, unless an unused script beside the world has nearly its name.

use rustc_hash::FxHashSet;

use super::{AuditContext, Finding, SourceLine};
use crate::{
    document::{ArgId, Kind},
    problem::{Fault, nearest},
    script::{Definition, DefinitionKind},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let scripts = context.world.assets().scripts();
    let used: FxHashSet<&str> = context.script_names().collect();
    let is_unused = |script: &&Definition| {
        matches!(script.kind, DefinitionKind::SkyZone | DefinitionKind::Trigger)
            && context.is_in_world_folder(&script.file)
            && !used.contains(&*script.name)
    };
    let unused: Vec<&str> = scripts.all().filter(is_unused).map(|script| script.name.as_str()).collect();
    let finding = |volume: &SourceLine, argument: ArgId| {
        let name = Some(volume.statement.text(argument)).filter(|name| scripts.get(name).is_none())?;
        let meant = nearest(name, unused.iter().copied())?;
        let message = format!("no script is named `{name}`, and nothing runs `{meant}`");
        let fault = Fault::warning("misnamed-script", volume.statement.span_of(argument), message);
        Some(volume.finding(fault.suggest(name, [meant])).fixed_by_respelling())
    };

    // A trigger starts the movers of its name, which is job enough.
    let movers: FxHashSet<&str> = context.level.movers.iter().map(|mover| mover.keys.name.as_str()).collect();
    let triggers = context.all(&[Kind::Trigger]).filter(|trigger| !movers.contains(trigger.statement.text(ArgId::Def)));
    let of_zones = context.all(&[Kind::Zone]).filter_map(|zone| finding(zone, ArgId::Name));
    of_zones.chain(triggers.filter_map(|trigger| finding(trigger, ArgId::Def))).collect()
}
