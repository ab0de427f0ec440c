//! Moves a prefab out of the world, into a file that other worlds can place.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ozone_engine::{
    assets::Assets,
    document::{LineWriter, Value},
    files,
    output::OutputKind,
    prefab::{PREFAB_EXTENSION, PREFAB_FOLDER},
    world::WorldSource,
};

use super::{CANNOT_KEEP, KeepReason, Storage, StorageQuestion};
use crate::session::{Session, check_prefab_name};

struct SharedPrefab {
    name: String,
    path: PathBuf,
    text: String,
}

impl Storage {
    /// The world's own prefabs that it holds go with it. Unless `may_replace`, it asks before it changes a file.
    pub fn share_prefab(&mut self, session: &mut Session, name: &str, may_replace: bool) -> Result<()> {
        self.file.path().context("save the world first, since shared prefabs are kept in its data root")?;
        let shared = files_for(session, name)?;
        let own = &shared.first().with_context(|| format!("`{name}` is a file already"))?.path;
        let differs = |file: &&SharedPrefab| files::read(&file.path).is_ok_and(|old| old != file.text.as_bytes());
        let replaced = Vec::from_iter(shared.iter().filter(differs).map(|file| file.path.clone()));
        if !replaced.is_empty() && !may_replace {
            self.question = Some(StorageQuestion::OverwritePrefab(name.to_owned(), replaced));
            return Ok(());
        }
        for path in &replaced {
            OutputKind::World.check(path)?;
            let source = WorldSource::File(files::canonical(path)?);
            self.keep(Some(&source), &files::read(path)?, KeepReason::SavedOver).context(CANNOT_KEEP)?;
        }
        for SharedPrefab { path, text, .. } in &shared {
            files::write(path, text.as_bytes()).with_context(|| format!("cannot save {}", path.display()))?;
        }
        // The watcher would take these writes for another program's.
        self.prefabs = Default::default();
        self.file.reload_art(session);
        self.say(format!("Saved {}. This world now places that file", own.display()));
        session.step("Share the prefab", |session| shared.iter().try_for_each(|file| session.remove_prefab(&file.name)))
    }
}

fn files_for(session: &Session, name: &str) -> Result<Vec<SharedPrefab>> {
    let world = session.world();
    let root = world.assets().root().disk().context("the world has no folder")?;
    let mut shared = Vec::new();
    for prefab in session.blocks_for([name.to_owned()]) {
        let name = prefab.name.clone();
        check_prefab_name(&name)?;
        // The file that this world would take is the one to replace, unless that is bundled.
        let found = world.assets().find(&format!("{PREFAB_FOLDER}/{name}.{PREFAB_EXTENSION}"));
        let path = match found.filter(|found| !found.location.is_bundled) {
            Some(found) => world.assets().root().display_path(&found.location),
            None => root.join(PREFAB_FOLDER).join(format!("{name}.{PREFAB_EXTENSION}")),
        };
        let lines = prefab.body(world.document()).into_iter();
        let text = lines.map(|line| with_full_paths(&line, world.assets()).unwrap_or(line) + "\n").collect();
        shared.push(SharedPrefab { name, path, text });
    }
    Ok(shared)
}

/// A path that starts at this world's folder would lead nowhere in another.
fn with_full_paths(text: &str, assets: &Assets) -> Option<String> {
    let old = LineWriter::edit(text).ok()?;
    let mut line = old.clone();
    for field in old.statement().fields.iter().filter(|field| field.arg.kind.is_path()) {
        if let Value::Text(path) = field.value
            && let Some(full) = assets.find(path).map(|found| found.location.to_string()).filter(|full| full != path)
        {
            line.set(field.face, field.arg.id, Value::Text(&full)).ok()?;
        }
    }
    Some(line.text().to_owned())
}
