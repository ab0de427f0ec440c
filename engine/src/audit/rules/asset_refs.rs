//! Bad paths in the other worlds, their scripts and the NPC files of the data root.

use super::{AuditContext, Finding};
use crate::{
    assets::{DataRoot, Location},
    audit::source_file::SourceFile,
    document::{Value, parse_line},
    problem::Fault,
    script,
};

struct NamedPath {
    /// Counted from 1.
    line: usize,
    path: String,
}

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let world = context.world;
    let root = world.assets().root();
    if !context.options.asset_refs {
        return Vec::new();
    }
    if !root.is_data_folder() {
        let fault =
            Fault::warning("no-data-root", 0..0, "the world is in no GameData folder, so there is none to scan");
        return vec![Finding::on_world(world, fault.hint("put it in GameData/Worlds/<name>"))];
    }
    let is_this_world = |file: &Location| {
        file.folder() == root.world_folder() && world.file().file_name().is_some_and(|name| name == file.name())
    };
    let files = root.all_files(|_| true);
    let others = files.iter().filter(|file| file.is_bundled == root.disk().is_none() && !is_this_world(file));
    others.flat_map(|file| check_file(root, file)).collect()
}

fn check_file(root: &DataRoot, location: &Location) -> Vec<Finding> {
    let paths_in = if location.has_extension("ozone") {
        paths_in_world
    } else if location.has_extension("ozls") {
        paths_in_script
    } else if location.has_extension("cfg") {
        paths_in_npc_file
    } else {
        return Vec::new();
    };
    let file = match SourceFile::read(root, location) {
        Ok(file) => file,
        Err(unreadable) => return vec![*unreadable],
    };
    let mut paths = paths_in(&file);
    paths.retain(|named| !named.path.is_empty());
    // Each path once, at its first line.
    paths.sort_by(|a, b| a.path.cmp(&b.path));
    paths.dedup_by(|a, b| a.path == b.path);
    paths.iter().flat_map(|named| file.check_path(named.line, &named.path)).collect()
}

fn paths_in_world(file: &SourceFile) -> Vec<NamedPath> {
    let mut paths = Vec::new();
    for (line, text) in (1..).zip(&file.lines) {
        let Some(statement) = parse_line(text).statement else { continue };
        for field in statement.fields.iter().filter(|field| field.arg.kind.is_path()) {
            if let Value::Text(path) = field.value {
                paths.push(NamedPath { line, path: path.to_owned() });
            }
        }
    }
    paths
}

fn paths_in_script(file: &SourceFile) -> Vec<NamedPath> {
    let (definition, _) = script::parse(&file.path, &file.lines.join("\n"));
    let references = definition.iter().flat_map(|definition| definition.references());
    let paths = references.filter(|reference| reference.kind.is_path());
    paths.map(|reference| NamedPath { line: reference.line, path: reference.target.to_owned() }).collect()
}

fn paths_in_npc_file(file: &SourceFile) -> Vec<NamedPath> {
    let (pawn, _) = script::parse_pawn(&file.path, &file.lines.join("\n"));
    let entries = pawn.stats.iter().chain(pawn.variants.iter().flat_map(|attack| &attack.keys));
    let entries = entries.filter(|entry| script::is_pawn_path_key(&entry.key));
    entries.filter_map(|entry| Some(NamedPath { line: entry.line, path: entry.value.text()?.to_owned() })).collect()
}
