//! A zone or trigger without a script is normal, unless an unused script beside the world has nearly its name.

use rustc_hash::FxHashSet;

use super::{Finding, Subject};
use crate::{
    document::Kind,
    problem::{Fault, nearest},
    script::DefinitionKind,
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let scripts = subject.world.assets().scripts();
    let used: FxHashSet<&str> = subject.script_names().collect();
    let of_volumes = scripts.all().filter(|own| matches!(own.kind, DefinitionKind::SkyZone | DefinitionKind::Trigger));
    let names = of_volumes.filter(|definition| subject.owns(&definition.file)).map(|own| own.name.as_str());
    let unused: Vec<&str> = names.filter(|name| !used.contains(name)).collect();

    let zones = subject.all(&[Kind::Zone]).map(|zone| (zone, "name"));
    let volumes = zones.chain(subject.all(&[Kind::Trigger]).map(|trigger| (trigger, "def")));
    let findings = volumes.filter_map(|(volume, argument)| {
        let name = Some(volume.statement.text(argument)).filter(|name| scripts.get(name).is_none())?;
        let meant = nearest(name, unused.iter().copied())?;
        let message = format!("no script is named `{name}`, and nothing runs `{meant}`");
        let fault = Fault::warning("misnamed-script", volume.statement.span_of(argument), message);
        Some(volume.finding(fault.suggest(name, [meant])).fixed_by_respelling())
    });
    findings.collect()
}
