//! A script that names a file, a world, an NPC, an item or a mission that is missing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{AuditContext, Finding};
use crate::{
    audit::{KnownNames, source_file::SourceFile},
    script::{Definition, Reference},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let assets = context.world.assets();
    let used: FxHashSet<&str> = context.script_names().collect();
    let is_of_root = |script: &Definition| {
        assets.scripts().file_of(&script.name).is_some_and(|file| file.is_bundled == assets.root().disk().is_none())
    };
    let matters = |script: &&Definition| {
        context.options.asset_refs && is_of_root(script)
            || used.contains(&*script.name)
            || context.is_in_world_folder(&script.file)
    };
    let mut findings = Vec::new();
    let mut known_by_kind = FxHashMap::default();
    for definition in assets.scripts().all().filter(matters) {
        let location = assets.scripts().file_of(&definition.name);
        let Some(Ok(file)) = location.map(|location| SourceFile::read(assets.root(), location)) else { continue };
        for reference in definition.references() {
            let Reference { kind, target, line, .. } = reference;
            if kind.is_path() {
                findings.extend(file.check_path(line, target));
            } else if let Some(known) = known_by_kind.entry(kind).or_insert_with(|| KnownNames::of(kind, assets)) {
                findings.extend(file.finding(line, target, |span| known.fault(target, span)));
            }
        }
    }
    findings
}
