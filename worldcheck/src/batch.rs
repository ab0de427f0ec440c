//! From the paths that were given to a report for each world.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    thread,
};

use ozone_engine::{
    audit::{self, AuditOptions, AuditReport},
    problem::{Fault, Severity},
    quake::MapError,
    world::{OpenError, WorldSource},
};

pub struct WorldReport {
    pub file: PathBuf,
    pub report: AuditReport,
}

pub fn count(checked: &[WorldReport], severity: Severity) -> usize {
    checked.iter().map(|world| world.report.count(severity)).sum()
}

/// Each world once, in the order given, and by name within a folder.
pub fn worlds(paths: &[PathBuf]) -> anyhow::Result<Vec<WorldSource>> {
    let mut worlds = Vec::new();
    for path in paths {
        if path.is_dir() {
            worlds.extend(WorldSource::files_under(path)?.into_iter().map(WorldSource::File));
        } else {
            worlds.push(WorldSource::find(path, None)?);
        }
    }
    let mut seen = HashSet::new();
    worlds.retain(|world| seen.insert(real_path(&world.display_path())));
    Ok(worlds)
}

fn real_path(file: &Path) -> PathBuf {
    fs::canonicalize(file).unwrap_or_else(|_| file.to_owned())
}

/// What several worlds share, such as a script, is reported with the first of them.
pub fn check(worlds: &[WorldSource], options: &AuditOptions) -> Vec<WorldReport> {
    let world_files: HashSet<PathBuf> = worlds.iter().map(|world| real_path(&world.display_path())).collect();
    let mut scanned_roots = HashSet::new();
    let mut reported = HashSet::new();
    let check_one = |source: &WorldSource| {
        let file = source.display_path();
        let mut report = match source.open() {
            Ok(world) => {
                let root = world.assets().root().disk().map(Path::to_owned);
                let asset_refs = options.asset_refs && scanned_roots.insert(root);
                let report = audit::run(&world, &AuditOptions { asset_refs, ..options.clone() });
                // Freeing a large world takes time that nothing needs to wait for.
                thread::spawn(move || drop(world));
                report
            }
            Err(error) => refusal(&file, error),
        };
        report.findings.retain(|audit::Finding { problem, .. }| {
            let is_own = *problem.file == *file;
            let is_of_a_world = world_files.contains(&*problem.file);
            is_own || !is_of_a_world && reported.insert(problem.to_string())
        });
        WorldReport { file, report }
    };
    worlds.iter().map(check_one).collect()
}

fn refusal(file: &Path, error: OpenError) -> AuditReport {
    let mut line = 1;
    let cause = match error {
        OpenError::BadMap { cause: MapError::Syntax(syntax), .. } => {
            line = syntax.line as usize;
            syntax.cause
        }
        OpenError::BadMap { cause, .. } => cause.to_string(),
        OpenError::Unreadable { cause, .. } => cause.to_string(),
        OpenError::Refused { cause, .. } => cause.to_string(),
        OpenError::NotFound { .. } => error.to_string(),
    };
    let fault = Fault::error("unreadable-world", 0..0, format!("the file cannot be read: {cause}"));
    AuditReport { findings: vec![fault.at(&file.into(), line, "").into()], ..AuditReport::default() }
}
