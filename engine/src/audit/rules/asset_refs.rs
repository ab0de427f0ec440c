//! Bad paths in the other worlds, their scripts and the NPC files of the data root.

use super::{Finding, Subject};
use crate::{
    assets::{DataRoot, Location},
    audit::other_file::OtherFile,
    document::{Value, parse_line},
    problem::Fault,
    script,
};

const PAWN_PATH_KEYS: [&str; 5] = ["sprite_path", "scream_path", "model_path", "model_texture", "animfile"];

/// Gives the paths in a file, each with its line, counted from 1.
type PathReader = fn(&OtherFile) -> Vec<(usize, String)>;

const READERS: [(&str, PathReader); 3] = [("ozone", in_world), ("ozls", in_script), ("cfg", in_pawn)];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (world, root) = (subject.world, subject.world.assets().root());
    if !subject.options.asset_refs {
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
    let Some((_, paths)) = READERS.iter().find(|(extension, _)| location.has_extension(extension)) else {
        return Vec::new();
    };
    match OtherFile::read(root, location) {
        Ok(file) => {
            let mut paths = paths(&file);
            // Each path once, at its first line.
            paths.sort_by(|(_, a), (_, b)| a.cmp(b));
            paths.dedup_by(|(_, a), (_, b)| a == b);
            let named = paths.iter().filter(|(_, path)| !path.is_empty());
            named.flat_map(|(line, path)| file.check_path(*line, path)).collect()
        }
        Err(unreadable) => vec![*unreadable],
    }
}

fn in_world(file: &OtherFile) -> Vec<(usize, String)> {
    let statements = (1..).zip(&file.lines).filter_map(|(line, text)| Some((line, parse_line(text).statement?)));
    let fields = statements.flat_map(|(line, statement)| statement.fields.into_iter().map(move |field| (line, field)));
    let paths = fields.filter_map(|(line, field)| match field.value {
        Value::Text(path) if field.arg.kind.is_path() => Some((line, path.to_owned())),
        _ => None,
    });
    paths.collect()
}

fn in_script(file: &OtherFile) -> Vec<(usize, String)> {
    let (definition, _) = script::parse(&file.path, &file.lines.join("\n"));
    let references = definition.iter().flat_map(|definition| definition.references());
    references.filter(|reference| reference.kind.is_path()).map(|path| (path.line, path.target.to_owned())).collect()
}

fn in_pawn(file: &OtherFile) -> Vec<(usize, String)> {
    let (pawn, _) = script::parse_pawn(&file.path, &file.lines.join("\n"));
    let paths = pawn.stats.iter().filter(|entry| PAWN_PATH_KEYS.contains(&&*entry.key));
    paths.filter_map(|entry| Some((entry.line, entry.value.text()?.to_owned()))).collect()
}
