//! What was wrong when the world, its art and its scripts were read.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{AuditContext, Finding};
use crate::{prefab::PREFAB_EXTENSION, problem::Problem};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let world = context.world;
    let scripts = world.assets().scripts();
    let named = context.script_names().flat_map(|name| [scripts.get(name), scripts.pawn_file(name)]);
    let used: FxHashSet<&Path> = named.flatten().map(|definition| &*definition.file).collect();
    let findings = world.problems().into_iter().filter_map(|problem| {
        let Problem { file, line, .. } = &problem;
        if file == world.file() && world.document().is_imported() {
            return Some(problem.into());
        }
        if file == world.file() {
            let line = world.document().line_numbered(*line);
            return Some(Finding { line, problem, fix: None }.fixed_by_respelling());
        }
        // A broken script that the world has nothing to do with does not stop it being played.
        let is_prefab = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(PREFAB_EXTENSION));
        (is_prefab || context.options.asset_refs || used.contains(&**file) || context.is_in_world_folder(file))
            .then(|| problem.into())
    });
    findings.collect()
}
