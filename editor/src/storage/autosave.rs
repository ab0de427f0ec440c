//! Backups of unsaved work. Each running editor has a folder of them and holds a lock in it, so a folder whose
//! lock is free is what a crash has left.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use ozone_engine::{files, stamp::Stamp, world::WorldSource};

use super::{origin::WorldOrigin, versions::entries};
use crate::session::Session;

/// The most work that a crash can cost.
pub const DELAY: Duration = Duration::from_secs(3);
const COPIES: usize = 10;
const LOCK: &str = "lock";

/// The newest copy of a world that was never saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Backup {
    pub file: PathBuf,
    pub origin: WorldOrigin,
    pub made: SystemTime,
}

impl Backup {
    pub fn remove(&self) {
        if let Some(folder) = self.file.parent() {
            remove(folder);
        }
    }

    fn is_saved(&self) -> bool {
        let Some(WorldSource::File(saved)) = &self.origin.source else { return false };
        files::read(saved).is_ok_and(|saved| files::read(&self.file).is_ok_and(|copy| copy == saved))
    }
}

/// The lock goes first, since what a crash leaves of the rest might be only the older copies.
fn remove(folder: &Path) {
    _ = fs::remove_file(folder.join(LOCK));
    _ = fs::remove_dir_all(folder);
}

pub struct Autosave {
    root: PathBuf,
    /// This editor's folder, and the lock that it holds there.
    own: Option<(PathBuf, File)>,
    copied: Option<Stamp>,
    due: Option<Instant>,
}

/// The oldest first. Whatever else is in the folder is not ours.
fn copies(folder: &Path) -> Vec<(u64, PathBuf)> {
    let number = |path: &Path| path.file_name()?.to_str()?.strip_suffix(".ozone")?.parse::<u32>().ok();
    let mut copies: Vec<_> = entries(folder).filter_map(|path| Some((number(&path)?.into(), path))).collect();
    copies.sort();
    copies
}

impl Autosave {
    pub fn new(root: PathBuf) -> Self {
        Self { root, own: None, copied: None, due: None }
    }

    /// Returns how long it is until a copy is due, if one will be.
    pub fn tick(&mut self, now: Instant, session: &Session, origin: &WorldOrigin) -> io::Result<Option<Duration>> {
        if self.copied == Some(session.revision()) {
            self.due = None;
            return Ok(None);
        }
        let due = *self.due.get_or_insert(now + DELAY);
        if now < due {
            return Ok(Some(due - now));
        }
        self.write(session, origin).map(|()| None)
    }

    pub fn write(&mut self, session: &Session, origin: &WorldOrigin) -> io::Result<()> {
        // A failure is tried again after the next edit, not in every frame.
        self.copied = Some(session.revision());
        self.due = None;
        let folder = self.own_folder()?;
        origin.write(&folder)?;
        let older = copies(&folder);
        let number = older.last().map_or(1, |(number, _)| number + 1);
        files::write(&folder.join(format!("{number}.ozone")), &session.world().document().to_bytes())?;
        for (_, path) in older.iter().rev().skip(COPIES - 1) {
            _ = fs::remove_file(path);
        }
        Ok(())
    }

    pub fn has_copies(&self) -> bool {
        self.own.is_some()
    }

    fn own_folder(&mut self) -> io::Result<PathBuf> {
        if let Some((folder, _)) = self.own.as_ref().filter(|(folder, _)| folder.join(LOCK).exists()) {
            return Ok(folder.clone());
        }
        fs::create_dir_all(&self.root)?;
        let folder = tempfile::TempDir::with_prefix_in("world-", &self.root)?.keep();
        let lock = File::create(folder.join(LOCK))?;
        lock.lock()?;
        Ok(self.own.insert((folder, lock)).0.clone())
    }

    /// Leaves the copies for the next start to offer, as a crash would.
    pub fn abandon(&mut self) {
        self.own = None;
    }

    /// Call when the work is saved, or is among the earlier versions.
    pub fn clear(&mut self) {
        self.copied = None;
        self.due = None;
        if let Some((folder, lock)) = self.own.take() {
            drop(lock);
            remove(&folder);
        }
    }

    /// The newest first.
    pub fn abandoned(&self) -> Vec<Backup> {
        let is_free = |folder: &PathBuf| File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        let mut backups: Vec<Backup> =
            entries(&self.root).filter(is_free).filter_map(|folder| newest(&folder)).collect();
        for backup in backups.extract_if(.., |backup| backup.is_saved()) {
            backup.remove();
        }
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.made));
        backups
    }
}

fn newest(folder: &Path) -> Option<Backup> {
    let is_whole = |file: &PathBuf| WorldSource::File(file.clone()).read().is_ok_and(|text| !text.lines().is_empty());
    let file = copies(folder).into_iter().map(|(_, file)| file).rfind(is_whole)?;
    Some(Backup { made: file.metadata().ok()?.modified().ok()?, file, origin: WorldOrigin::read(folder) })
}
