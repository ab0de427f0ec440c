//! Where the open world is kept, and whether that has all of it.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result, ensure};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use ozone_engine::{
    assets::{Assets, DataRoot},
    document::Document,
    files, quake,
    stamp::Stamp,
    world::{WORLD_FILE, World, WorldSource},
};

use super::{
    KeepReason,
    origin::{Fingerprint, WorldOrigin},
};
use crate::{Wake, session::Session};

pub struct WorldFile {
    origin: WorldOrigin,
    /// The revision that is on disk, if any is.
    saved: Option<Stamp>,
    /// Who wrote what is on disk.
    reason_to_keep: KeepReason,
    /// The file was not there when it was last looked for.
    is_gone: bool,
    watcher: Option<RecommendedWatcher>,
    was_touched: Arc<AtomicBool>,
}

const UNTITLED: WorldSource = WorldSource::Bundled("Untitled");

fn root_of(source: Option<&WorldSource>) -> DataRoot {
    let source = source.unwrap_or(&UNTITLED);
    // A recovered world's folder may be gone.
    source.data_root().unwrap_or_else(|_| DataRoot::bundled(&source.name()))
}

fn world_of(source: Option<&WorldSource>, document: Document, root: DataRoot) -> World {
    World::new(source.unwrap_or(&UNTITLED).display_path(), document, Arc::new(Assets::new(root)))
}

impl WorldFile {
    fn with(source: Option<WorldSource>, document: Document, root: DataRoot) -> (Session, Self) {
        let known = Some(Fingerprint::of(&document.to_bytes()));
        let session = Session::new(world_of(source.as_ref(), document, root));
        let file = Self {
            origin: WorldOrigin { source, known },
            saved: Some(session.revision()),
            reason_to_keep: KeepReason::SavedOver,
            is_gone: false,
            watcher: None,
            was_touched: Arc::default(),
        };
        (session, file)
    }

    pub fn starter() -> Result<(Session, Self)> {
        Ok(Self::with(None, Document::from_bytes(include_bytes!("starter.ozone"))?, root_of(None)))
    }

    pub fn open(source: WorldSource) -> Result<(Session, Self)> {
        let (document, root) = source.load()?;
        // The editor shows the converted text, so its lines are the ones to name.
        let document = document.with_source_lines(Vec::new());
        let source = match source {
            WorldSource::File(path) => WorldSource::File(files::canonical(&path)?),
            bundled => bundled,
        };
        Ok(Self::with(Some(source), document, root))
    }

    /// A text for a world whose file cannot be read, or that has none.
    pub fn unsaved(source: Option<WorldSource>, document: Document) -> (Session, Self) {
        let root = root_of(source.as_ref());
        let (session, mut file) = Self::with(source, document, root);
        file.rewind_to(None);
        (session, file)
    }

    pub fn origin(&self) -> &WorldOrigin {
        &self.origin
    }

    pub fn source(&self) -> Option<&WorldSource> {
        self.origin.source.as_ref()
    }

    /// Where Save writes. An import has no such place yet.
    pub fn path(&self) -> Option<&Path> {
        match self.source() {
            Some(WorldSource::File(path)) if self.map_file().is_none() => Some(path),
            _ => None,
        }
    }

    /// The Quake map that the world was imported from, until it is saved.
    pub fn map_file(&self) -> Option<&Path> {
        self.source()?.map_file()
    }

    /// Whether the file is there, and the path leads to it.
    pub fn is_at(&self, path: &Path) -> bool {
        path.is_file() && files::canonical(path).is_ok_and(|path| self.path() == Some(&path))
    }

    pub fn name(&self) -> String {
        self.source().map_or("Untitled".into(), WorldSource::name)
    }

    pub fn reason_to_keep(&self) -> KeepReason {
        self.reason_to_keep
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
        self.is_gone = has_text == Some(false) && self.origin.known != Some(Fingerprint::of(&[]));
        has_text == Some(true)
    }

    /// Refuses a file that is there and is not a world.
    pub fn check_target(&self, path: &Path) -> Result<()> {
        ensure!(!quake::is_named_as_map(path), "a world is never saved as a Quake map. Choose a .ozone name");
        if path.is_file() && !self.is_at(path) {
            let is_world = has_world_extension(path) && WorldSource::File(path.to_owned()).read().is_ok();
            ensure!(is_world, "{} is not a world, so it is not replaced. Choose another name", path.display());
        }
        Ok(())
    }

    /// If this fails, the file and the session are as they were.
    pub fn save(&mut self, session: &mut Session, path: &Path) -> Result<()> {
        let bytes = session.world().document().to_bytes();
        let cannot = || format!("cannot save {}", path.display());
        unpack_imported(session.world().assets().root(), path.parent().unwrap_or(path)).with_context(cannot)?;
        files::write(path, &bytes).with_context(cannot)?;
        let path = files::canonical(path).with_context(cannot)?;
        if self.path() != Some(&path) {
            if let Some((WorldSource::Bundled(_), folder)) = self.source().zip(path.parent()) {
                unpack_companions(session.world().assets().root(), folder).with_context(cannot)?;
            }
            self.origin.source = Some(WorldSource::File(path));
            self.watcher = None;
            self.reload_art(session);
        }
        self.mark_saved(session, &bytes, KeepReason::Saved);
        Ok(())
    }

    /// Takes what another program wrote into the session, as a step that can be undone.
    pub fn load(&mut self, session: &mut Session, document: Document) {
        let bytes = document.to_bytes();
        session.replace_document("Outside change", document);
        self.mark_saved(session, &bytes, KeepReason::OutsideChange);
    }

    fn mark_saved(&mut self, session: &Session, bytes: &[u8], reason_to_keep: KeepReason) {
        self.saved = Some(session.revision());
        self.origin.known = Some(Fingerprint::of(bytes));
        self.reason_to_keep = reason_to_keep;
        if std::mem::take(&mut self.is_gone) {
            // The folder that it watched may have gone too.
            self.watcher = None;
        }
    }

    /// Looks for every image, model and script afresh.
    pub fn reload_art(&self, session: &mut Session) {
        let root = root_of(self.source());
        // If the map has gone, the session has the only copy of its images.
        if self.map_file().is_none() || root.disk().is_some() {
            let file = self.source().unwrap_or(&UNTITLED).display_path();
            session.replace_world(session.world().with_assets(file, Arc::new(Assets::new(root))));
        }
    }

    /// It is the folder that is watched, since an atomic save puts another file in the old one's place.
    pub fn watch(&mut self, wake: &Wake) -> Result<()> {
        let Some(path) = self.path().filter(|_| self.watcher.is_none()).map(PathBuf::from) else { return Ok(()) };
        let was_touched = self.was_touched.clone();
        let wake = wake.clone();
        let file = path.clone();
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

    fn bytes_on_disk(&self) -> Vec<u8> {
        self.path().and_then(|path| files::read(path).ok()).unwrap_or_default()
    }

    /// Whether the file holds a change that the user has neither loaded nor declined. If so, the world is unsaved.
    pub fn notice_outside_change(&mut self, session: &Session) -> bool {
        let bytes = self.bytes_on_disk();
        if self.origin.known == Some(Fingerprint::of(&bytes)) {
            return false;
        }
        if bytes == session.world().document().to_bytes() {
            self.mark_saved(session, &bytes, KeepReason::SavedOver);
            return false;
        }
        self.saved = None;
        true
    }

    /// Lets the next save replace what the file holds now, and returns that.
    pub fn accept_outside_change(&mut self) -> Vec<u8> {
        let bytes = self.bytes_on_disk();
        self.origin.known = Some(Fingerprint::of(&bytes));
        self.reason_to_keep = KeepReason::OutsideChange;
        bytes
    }

    /// Goes back to what an editor that crashed knew of the file, so that any later change counts as an outside one.
    pub fn rewind_to(&mut self, known: Option<Fingerprint>) {
        if self.origin.known != known {
            self.saved = None;
        }
        self.origin.known = known;
    }
}

fn has_world_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ozone"))
}

/// A typed path that names no file is the world's folder.
pub fn world_file_at(path: PathBuf) -> PathBuf {
    if path.is_file() || has_world_extension(&path) { path } else { path.join(WORLD_FILE) }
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

/// An import's images go with it. One that is there already stays, since it may have been retouched.
fn unpack_imported(root: &DataRoot, folder: &Path) -> std::io::Result<()> {
    let mut missing = root.imported().paths().filter(|path| !folder.join(path).exists());
    missing.try_for_each(|path| files::write(&folder.join(path), &root.imported().png(path)?))
}
