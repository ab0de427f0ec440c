//! A script that names a file, a world, an NPC, an item or a mission that is missing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, Subject};
use crate::{
    audit::{catalogue::Catalogue, other_file::OtherFile},
    script::Definition,
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let assets = subject.world.assets();
    let used: FxHashSet<&str> = subject.script_names().collect();
    let is_of_root = |script: &Definition| {
        assets.scripts().file_of(&script.name).is_some_and(|file| file.is_bundled == assets.root().disk().is_none())
    };
    let matters = |script: &&Definition| {
        subject.options.asset_refs && is_of_root(script) || used.contains(&*script.name) || subject.owns(&script.file)
    };
    let (mut findings, mut catalogues) = (Vec::new(), FxHashMap::default());
    for definition in assets.scripts().all().filter(matters) {
        let location = assets.scripts().file_of(&definition.name);
        let Some(Ok(file)) = location.map(|location| OtherFile::read(assets.root(), location)) else { continue };
        for reference in definition.references() {
            let (kind, target, line) = (reference.kind, reference.target, reference.line);
            if kind.is_path() {
                findings.extend(file.check_path(line, target));
            } else if let Some(catalogue) = catalogues.entry(kind).or_insert_with(|| Catalogue::of(kind, assets)) {
                findings.extend(file.finding(line, target, |span| catalogue.fault(target, span)));
            }
        }
    }
    findings
}
