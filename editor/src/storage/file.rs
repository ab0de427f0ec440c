//! Where the open world is kept, and whether that has all of it.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use ozone_engine::{
    assets::{Assets, DataRoot},
    document::Document,
    files,
    stamp::Stamp,
    world::{World, WorldSource},
};

use crate::{Wake, session::Session};

pub struct WorldFile {
    /// `None` for a new world. A bundled one is a copy, with no file to save to.
    pub source: Option<WorldSource>,
    /// `None` if no state of the session is on disk.
    saved: Option<Stamp>,
    /// What the file held when it was last read or written.
    on_disk: Vec<u8>,
    /// The file was not there when it was last looked for.
    is_gone: bool,
    watcher: Option<RecommendedWatcher>,
    was_touched: Arc<AtomicBool>,
}

fn world_of(source: Option<&WorldSource>, document: Document) -> World {
    let source = source.unwrap_or(&WorldSource::Bundled("Untitled"));
    // A recovered world's folder may be gone.
    let root = source.data_root().unwrap_or_else(|_| DataRoot::bundled(&source.name()));
    World::new(source.display_path(), document, Arc::new(Assets::new(root)))
}

impl WorldFile {
    fn with(source: Option<WorldSource>, document: Document) -> (Session, Self) {
        let on_disk = document.to_bytes();
        let session = Session::new(world_of(source.as_ref(), document));
        let file = Self {
            source,
            saved: Some(session.revision()),
            on_disk,
            is_gone: false,
            watcher: None,
            was_touched: Arc::default(),
        };
        (session, file)
    }

    pub fn starter() -> Result<(Session, Self)> {
        Ok(Self::with(None, Document::from_bytes(include_bytes!("starter.ozone"))?))
    }

    pub fn open(source: WorldSource) -> Result<(Session, Self)> {
        let document = source.read()?;
        let source = match source {
            WorldSource::File(path) => WorldSource::File(path.canonicalize()?),
            bundled => bundled,
        };
        Ok(Self::with(Some(source), document))
    }

    /// It counts as unsaved.
    pub fn recover(backup: &Path, source: Option<WorldSource>) -> Result<(Session, Self)> {
        let (session, mut file) = Self::with(source, WorldSource::File(backup.to_owned()).read()?);
        file.on_disk = file.path().and_then(|path| files::read(path).ok()).unwrap_or_default();
        file.saved = None;
        Ok((session, file))
    }

    pub fn path(&self) -> Option<&Path> {
        if let Some(WorldSource::File(path)) = &self.source { Some(path) } else { None }
    }

    pub fn name(&self) -> String {
        self.source.as_ref().map_or("Untitled".into(), WorldSource::name)
    }

    pub fn is_saved(&self, session: &Session) -> bool {
        !self.has_edits(session) && !self.is_gone
    }

    pub fn has_edits(&self, session: &Session) -> bool {
        self.saved != Some(session.revision())
    }

    /// Says whether the file is there with anything in it. If not, the world is unsaved until it comes back, as it
    /// does after a moment when some programs write it.
    pub fn look_for_text(&mut self) -> bool {
        let has_text = self.path().map(|path| path.metadata().is_ok_and(|metadata| metadata.len() > 0));
        self.is_gone = has_text == Some(false) && !self.on_disk.is_empty();
        has_text == Some(true)
    }

    /// If this fails, the file and the session are as they were.
    pub fn save(&mut self, session: &mut Session, path: &Path) -> Result<()> {
        let (bytes, cannot) = (session.world().document().to_bytes(), || format!("cannot save {}", path.display()));
        files::write(path, &bytes).with_context(cannot)?;
        let path = path.canonicalize().with_context(cannot)?;
        if self.path() != Some(&path) {
            if let Some((WorldSource::Bundled(_), folder)) = self.source.as_ref().zip(path.parent()) {
                unpack_companions(session.world().assets().root(), folder).with_context(cannot)?;
            }
            (self.source, self.watcher) = (Some(WorldSource::File(path)), None);
            self.reload_art(session);
        }
        (self.saved, self.on_disk) = (Some(session.revision()), bytes);
        if std::mem::take(&mut self.is_gone) {
            // The folder that it watched may have gone too.
            self.watcher = None;
        }
        Ok(())
    }

    /// Looks for every image, model and script afresh.
    pub fn reload_art(&self, session: &mut Session) {
        session.rehome(world_of(self.source.as_ref(), session.world().document().clone()));
    }

    /// It is the folder that is watched, since an atomic save puts another file in the old one's place.
    pub fn watch(&mut self, wake: &Wake) -> Result<()> {
        let Some(path) = self.path().filter(|_| self.watcher.is_none()).map(PathBuf::from) else { return Ok(()) };
        let (was_touched, wake, file) = (self.was_touched.clone(), wake.clone(), path.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&file)) {
                was_touched.store(true, Ordering::Relaxed);
                wake();
            }
        })?;
        watcher.watch(path.parent().unwrap_or(&path), RecursiveMode::NonRecursive)?;
        self.watcher = Some(watcher);
        Ok(())
    }

    pub fn take_touched(&self) -> bool {
        self.was_touched.swap(false, Ordering::Relaxed)
    }

    /// Whether someone else has changed or removed the file since this was last asked. If so, the world is unsaved.
    pub fn take_outside_change(&mut self) -> bool {
        let now = self.path().map(|path| files::read(path).unwrap_or_default());
        let Some(now) = now.filter(|now| *now != self.on_disk) else { return false };
        (self.on_disk, self.saved) = (now, None);
        true
    }
}

/// A bundled world's scripts and art go with its copy. Nothing that is there already is replaced.
fn unpack_companions(root: &DataRoot, folder: &Path) -> std::io::Result<()> {
    let own = format!("{}/", root.world_folder());
    for file in root.all_files(|_| true).into_iter().filter(|file| !file.has_extension("ozone")) {
        if let Some(path) = file.path.strip_prefix(&own).map(|below| folder.join(below)).filter(|path| !path.exists()) {
            files::write(&path, &root.read(&file)?)?;
        }
    }
    Ok(())
}
