//! Opening, saving and quitting, and the questions and copies that keep them from losing work.

mod autosave;
mod export;
mod file;
mod folder_watcher;
mod origin;
mod question;
mod shared_prefabs;
mod versions;

use std::{
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use ozone_engine::{
    assets::Scripts,
    export::ExportFormat,
    files,
    prefab::{is_prefab_file, prefab_folders},
    world::WorldSource,
};

use autosave::Autosave;
pub use autosave::Backup;
use export::ExportJob;
pub use file::WorldFile;
use folder_watcher::FolderWatcher;
pub use question::{Answer, CloseIntent, PathPurpose, StorageQuestion};
use versions::VersionStore;
pub use versions::{KeepReason, KeptVersion};

use crate::{Wake, session::Session};

const RESTORE_STEP: &str = "Restore";
const RESTORED: &str = "Restored. It is not saved yet, and Undo takes it back";
const CANNOT_KEEP: &str = "cannot keep a copy among the earlier versions";

/// What has happened, for the rest of the editor to follow.
pub enum StorageEvent {
    /// The session is of another world.
    Opened {
        previous: Option<WorldSource>,
    },
    Saved(PathBuf),
    Quit,
    ScriptsReloaded,
    TexturesChosen(PathBuf),
    PrefabsReloaded,
    Info(String),
    /// A failure that stopped nothing.
    Warning(anyhow::Error),
}

pub struct Storage {
    pub file: WorldFile,
    /// While there is one, nothing else can be done.
    pub question: Option<StorageQuestion>,
    /// Both are `None` in a benchmark or a shot, which leave nothing behind.
    autosave: Option<Autosave>,
    versions: Option<VersionStore>,
    export: Option<ExportJob>,
    scripts: FolderWatcher,
    prefabs: FolderWatcher,
    events: Vec<StorageEvent>,
    wake: Wake,
}

impl Storage {
    pub fn new(file: WorldFile, wake: Wake) -> Self {
        Self {
            file,
            question: None,
            autosave: None,
            versions: None,
            export: None,
            scripts: FolderWatcher::default(),
            prefabs: FolderWatcher::default(),
            events: Vec::new(),
            wake,
        }
    }

    /// From now on, backups and versions are kept in this folder. Offers what a crash has left.
    pub fn enable_persistence(&mut self, folder: &Path) {
        self.versions = Some(VersionStore::new(folder.join("versions")));
        let abandoned = self.autosave.insert(Autosave::new(folder.join("autosave"))).abandoned();
        self.question = (!abandoned.is_empty()).then_some(StorageQuestion::Recover(abandoned));
    }

    pub fn take_events(&mut self) -> Vec<StorageEvent> {
        std::mem::take(&mut self.events)
    }

    /// Asks first if the world is not saved.
    pub fn request_close(&mut self, session: &mut Session, intent: CloseIntent) {
        self.file.look_for_text();
        if self.file.is_saved(session) {
            let result = self.carry_out(session, intent);
            self.fail_on(result);
        } else {
            self.question = Some(StorageQuestion::Unsaved(intent));
        }
    }

    /// It asks nothing.
    pub fn open(&mut self, session: &mut Session, source: WorldSource) -> Result<()> {
        self.switch_to(session, WorldFile::open(source)?);
        if self.file.map_file().is_some() {
            self.say("Imported. The log lists what had no equivalent; saving asks where to put the world");
        } else if self.file.path().is_none() {
            self.say(format!("This is a copy of the bundled world {}; saving asks where to put it", self.file.name()));
        }
        Ok(())
    }

    pub fn save(&mut self, session: &mut Session) {
        let result = self.save_then(session, None);
        self.fail_on(result);
    }

    pub fn offer_versions(&mut self) {
        let mut versions = self.versions.as_ref().map(VersionStore::list).unwrap_or_default();
        versions.sort_by_key(|version| version.source.as_ref() != self.file.source());
        self.question = Some(StorageQuestion::Versions(versions));
    }

    pub fn answer(&mut self, session: &mut Session, answer: Answer) {
        let Some(question) = self.question.take() else { return };
        let result = self.follow_answer(session, question, answer);
        self.fail_on(result);
    }

    /// Looks for outside changes and makes backups. Returns how soon it wants to be called again, if at all.
    pub fn tick(&mut self, session: &mut Session, now: Instant) -> Option<Duration> {
        if self.question.is_none()
            && let Some(result) = self.export.as_ref().and_then(ExportJob::poll)
        {
            self.export = None;
            self.say(if result.is_ok() { "Exported" } else { "Nothing was exported" });
            let shown = result.map(|summary| self.question = Some(StorageQuestion::Exported(summary)));
            self.fail_on(shown);
        }
        if self.question.is_none() && self.file.take_touched() && self.file.look_for_text() {
            let had_edits = self.file.has_edits(session);
            if self.file.notice_outside_change(session) {
                self.question = Some(StorageQuestion::ChangedOutside);
                if !had_edits {
                    self.answer(session, Answer::Yes);
                }
            }
        }
        self.follow_scripts(session);
        self.follow_prefabs(session);
        let autosave = self.autosave.as_mut()?;
        if self.file.is_saved(session) {
            autosave.clear();
            return None;
        }
        let due = autosave.tick(now, session, self.file.origin());
        due.unwrap_or_else(|error| {
            self.warn(anyhow!(error).context("autosave failed"));
            None
        })
    }

    fn follow_prefabs(&mut self, session: &mut Session) {
        if let Err(error) = self.prefabs.follow(&prefab_folders(session.world().assets()), is_prefab_file, &self.wake) {
            self.warn(error.context("a changed prefab will show only after File > Reload art and scripts"));
        }
        if self.prefabs.take_touched() {
            self.file.reload_art(session);
            self.events.push(StorageEvent::PrefabsReloaded);
        }
    }

    fn follow_scripts(&mut self, session: &mut Session) {
        let assets = session.world().assets();
        if let Err(error) = self.scripts.follow(assets.scripts().folders(), Scripts::is_script, &self.wake) {
            self.warn(error.context("a changed script will show only after File > Reload art and scripts"));
        }
        if self.scripts.take_touched() {
            self.file.reload_art(session);
            self.events.push(StorageEvent::ScriptsReloaded);
        }
    }

    fn follow_answer(&mut self, session: &mut Session, question: StorageQuestion, answer: Answer) -> Result<()> {
        match (question, answer) {
            (StorageQuestion::Unsaved(intent), Answer::Yes) => self.save_then(session, Some(intent))?,
            (StorageQuestion::Unsaved(intent), Answer::No) => self.discard_then(session, intent)?,
            (StorageQuestion::ChangedOutside, Answer::Yes) => self.load_outside_change(session)?,
            (StorageQuestion::ChangedOutside, Answer::No) => self.decline_outside_change(),
            (StorageQuestion::Recover(backups), Answer::Yes) => self.recover(session, &backups[0])?,
            (StorageQuestion::Recover(mut backups), Answer::No) => {
                self.discard_backup(&backups.remove(0))?;
                self.question = (!backups.is_empty()).then_some(StorageQuestion::Recover(backups));
            }
            (StorageQuestion::Path(PathPurpose::Open), Answer::Typed(path) | Answer::Chosen(path)) => {
                let source = WorldSource::find(&path, session.world().assets().root().disk())?;
                self.request_close(session, CloseIntent::Open(source));
            }
            (StorageQuestion::Path(PathPurpose::Textures), Answer::Typed(path) | Answer::Chosen(path)) => {
                self.events.push(StorageEvent::TexturesChosen(path));
            }
            (StorageQuestion::Path(PathPurpose::Save(then)), Answer::Typed(path)) => {
                let path = file::world_file_at(path);
                self.file.check_target(&path)?;
                if path.exists() && !self.file.is_at(&path) {
                    self.question = Some(StorageQuestion::Overwrite(path, then));
                } else {
                    self.save_to(session, &path, then)?;
                }
            }
            (StorageQuestion::Path(PathPurpose::Save(then)), Answer::Chosen(path))
            | (StorageQuestion::Overwrite(path, then), Answer::Yes) => self.save_to(session, &path, then)?,
            (StorageQuestion::Path(PathPurpose::Export(format)), Answer::Typed(path)) => {
                self.offer_export(session, format, &path, false)?;
            }
            (StorageQuestion::Path(PathPurpose::Export(format)), Answer::Chosen(path))
            | (StorageQuestion::OverwriteExport(path, format), Answer::Yes) => {
                self.offer_export(session, format, &path, true)?
            }
            (StorageQuestion::OverwritePrefab(name, _), Answer::Yes) => self.share_prefab(session, &name, true)?,
            (StorageQuestion::Versions(_), Answer::Restore(version))
                if version.source.as_ref() == self.file.source() =>
            {
                self.restore(session, &version)?;
            }
            (StorageQuestion::Versions(_), Answer::Restore(version)) => {
                self.request_close(session, CloseIntent::Restore(version))
            }
            _ => {}
        }
        Ok(())
    }

    /// `may_replace` holds for that very path, and not for one that has to be completed.
    fn offer_export(&mut self, session: &Session, format: ExportFormat, given: &Path, may_replace: bool) -> Result<()> {
        ensure!(self.export.is_none(), "another export is still running");
        let path = export::file_at(given.to_owned(), format, &self.file.name());
        format.check_target(session.world(), &path)?;
        if path.exists() && !(may_replace && path == given) {
            self.question = Some(StorageQuestion::OverwriteExport(path, format));
        } else {
            self.say(format!("Exporting {}…", path.display()));
            self.export = Some(ExportJob::start(session.world().clone(), format, path, self.wake.clone()));
        }
        Ok(())
    }

    fn carry_out(&mut self, session: &mut Session, intent: CloseIntent) -> Result<()> {
        match intent {
            CloseIntent::New => self.switch_to(session, WorldFile::starter()?),
            CloseIntent::Open(source) => self.open(session, source)?,
            CloseIntent::Restore(version) => {
                self.open_with_copy(session, version.source, &version.file, RESTORE_STEP)?;
                self.say(RESTORED);
            }
            CloseIntent::Quit => {
                self.export.take().map(ExportJob::wait).transpose()?;
                if let Some(mut autosave) = self.autosave.take() {
                    autosave.clear();
                }
                self.events.push(StorageEvent::Quit);
            }
        }
        Ok(())
    }

    fn switch_to(&mut self, session: &mut Session, (new_session, file): (Session, WorldFile)) {
        self.events.push(StorageEvent::Opened { previous: self.file.source().cloned() });
        *session = new_session;
        self.file = file;
        self.start_from_file();
    }

    /// Call when the world is as its file has it.
    fn start_from_file(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.clear();
        }
        if let Err(error) = self.file.watch(&self.wake) {
            self.warn(error.context("outside changes will show only when you save"));
        }
    }

    fn save_then(&mut self, session: &mut Session, then: Option<CloseIntent>) -> Result<()> {
        match self.file.path().map(PathBuf::from) {
            Some(path) => self.save_to(session, &path, then)?,
            None => self.question = Some(StorageQuestion::Path(PathPurpose::Save(then))),
        }
        Ok(())
    }

    fn save_to(&mut self, session: &mut Session, path: &Path, then: Option<CloseIntent>) -> Result<()> {
        self.file.check_target(path)?;
        // Not every file system tells of changes.
        if self.file.is_at(path) && self.file.notice_outside_change(session) {
            self.question = Some(StorageQuestion::ChangedOutside);
            return Ok(());
        }
        if !self.file.is_at(path) || self.file.has_edits(session) {
            self.keep_before_saving_over(path)?;
        }
        if let Some(autosave) = self.autosave.as_mut().filter(|autosave| autosave.has_copies()) {
            // Otherwise a crash just after the save would offer an older backup. A failure must not stop the save.
            _ = autosave.write(session, self.file.origin());
        }
        self.file.save(session, path)?;
        self.events.extend(self.file.path().map(|path| StorageEvent::Saved(path.to_owned())));
        self.say(format!("Saved {}", path.display()));
        self.start_from_file();
        self.keep_session(session, KeepReason::Saved);
        then.map_or(Ok(()), |intent| self.carry_out(session, intent))
    }

    /// Fails if the file's text would be lost for good.
    fn keep_before_saving_over(&mut self, path: &Path) -> Result<()> {
        let is_own = self.file.is_at(path);
        let reason = if is_own { self.file.reason_to_keep() } else { KeepReason::SavedOver };
        if !path.is_file() || reason == KeepReason::Saved {
            return Ok(());
        }
        let keep = || self.keep(Some(&WorldSource::File(files::canonical(path)?)), &files::read(path)?, reason);
        match keep() {
            // The file is as it was opened, so Undo leads back to it.
            Err(error) if is_own && reason == KeepReason::SavedOver => log::warn!("{CANNOT_KEEP}: {error}"),
            kept => kept.with_context(|| format!("cannot save {}: no copy of it can be kept", path.display()))?,
        }
        Ok(())
    }

    fn discard_then(&mut self, session: &mut Session, intent: CloseIntent) -> Result<()> {
        if !self.keep_session(session, KeepReason::Unsaved)
            && let Some(autosave) = &mut self.autosave
        {
            autosave.abandon();
        }
        self.carry_out(session, intent)
    }

    fn load_outside_change(&mut self, session: &mut Session) -> Result<()> {
        let Some(source) = self.file.source() else { return Ok(()) };
        let document = source.read()?;
        self.say("Loaded the change that another program made. Undo takes it back");
        self.keep_session(session, KeepReason::BeforeOutsideChange);
        self.file.load(session, document);
        self.start_from_file();
        Ok(())
    }

    fn decline_outside_change(&mut self) {
        let bytes = self.file.accept_outside_change();
        match self.keep(self.file.source(), &bytes, KeepReason::OutsideChange) {
            Ok(()) => self.say("Kept your edits. The other program's text is in File > Earlier versions"),
            Err(error) => self.warn(anyhow!(error).context(CANNOT_KEEP)),
        }
    }

    fn recover(&mut self, session: &mut Session, backup: &Backup) -> Result<()> {
        self.open_with_copy(session, backup.origin.source.clone(), &backup.file, "Recovery")?;
        self.file.rewind_to(backup.origin.known);
        self.say("Recovered. It is not saved yet");
        if self.file.look_for_text() && self.file.notice_outside_change(session) {
            self.question = Some(StorageQuestion::ChangedOutside);
        }
        if let Some(autosave) = &mut self.autosave {
            autosave.write(session, self.file.origin()).context("cannot back up the recovered world")?;
            backup.remove();
        }
        Ok(())
    }

    fn discard_backup(&self, backup: &Backup) -> Result<()> {
        let keep = || self.keep(backup.origin.source.as_ref(), &files::read(&backup.file)?, KeepReason::Unsaved);
        keep().context(CANNOT_KEEP)?;
        backup.remove();
        Ok(())
    }

    /// Opens a world, and puts a copy's text in its place as a step that can be undone.
    fn open_with_copy(
        &mut self,
        session: &mut Session,
        source: Option<WorldSource>,
        copy: &Path,
        step: &'static str,
    ) -> Result<()> {
        let document = WorldSource::File(copy.to_owned()).read()?;
        match source.clone().map(WorldFile::open) {
            Some(Ok(opened)) => {
                self.switch_to(session, opened);
                session.replace_document(step, document);
            }
            _ => self.switch_to(session, WorldFile::unsaved(source, document)),
        }
        Ok(())
    }

    fn restore(&mut self, session: &mut Session, version: &KeptVersion) -> Result<()> {
        let document = WorldSource::File(version.file.clone()).read()?;
        self.say(RESTORED);
        if !self.file.is_saved(session) {
            self.keep_session(session, KeepReason::Unsaved);
        }
        session.replace_document(RESTORE_STEP, document);
        Ok(())
    }

    fn keep(&self, source: Option<&WorldSource>, bytes: &[u8], reason: KeepReason) -> io::Result<()> {
        self.versions.as_ref().map_or(Ok(()), |versions| versions.keep(source, bytes, reason))
    }

    /// Keeps the open world's text. Returns whether it could, and warns if not.
    fn keep_session(&mut self, session: &Session, reason: KeepReason) -> bool {
        let kept = self.keep(self.file.source(), &session.world().document().to_bytes(), reason);
        kept.map_err(|error| self.warn(anyhow!(error).context(CANNOT_KEEP))).is_ok()
    }

    fn say(&mut self, text: impl Into<String>) {
        self.events.push(StorageEvent::Info(text.into()));
    }

    fn warn(&mut self, error: anyhow::Error) {
        self.events.push(StorageEvent::Warning(error));
    }

    fn fail_on(&mut self, result: Result<()>) {
        if let Err(error) = result {
            log::error!("{error:#}");
            self.question = Some(StorageQuestion::Failure(format!("{error:#}")));
        }
    }
}
