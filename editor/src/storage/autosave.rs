//! Backups of unsaved work. Each running editor has a folder of them and holds a lock in it, so a folder whose
//! lock is free is what a crash has left.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use ozone_engine::{files, settings::Settings, stamp::Stamp, world::WorldSource};

use crate::session::Session;

/// The most work that a crash can cost.
pub const DELAY: Duration = Duration::from_secs(3);
const COPIES: usize = 10;
const LOCK: &str = "lock";
const ORIGIN: &str = "origin.ini";

/// The newest copy of a world that was never saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Backup {
    pub file: PathBuf,
    pub source: Option<WorldSource>,
    pub made: SystemTime,
}

impl Backup {
    pub fn discard(&self) {
        self.file.parent().into_iter().for_each(remove);
    }

    fn is_saved(&self) -> bool {
        let Some(WorldSource::File(saved)) = &self.source else { return false };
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
    own: Option<(PathBuf, File)>,
    copied: Option<Stamp>,
    due: Option<Instant>,
}

/// The oldest first. Whatever else is in the folder is not ours.
fn copies(folder: &Path) -> Vec<(u64, PathBuf)> {
    let number = |path: &Path| path.file_name()?.to_str()?.strip_suffix(".ozone")?.parse::<u32>().ok();
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut copies: Vec<_> = paths.filter_map(|path| Some((number(&path)?.into(), path))).collect();
    copies.sort();
    copies
}

impl Autosave {
    pub fn new(root: PathBuf) -> Self {
        Self { root, own: None, copied: None, due: None }
    }

    /// Returns how long it is until a copy is due, if one will be.
    pub fn tick(
        &mut self,
        now: Instant,
        session: &Session,
        source: Option<&WorldSource>,
    ) -> io::Result<Option<Duration>> {
        if self.copied == Some(session.revision()) {
            self.due = None;
            return Ok(None);
        }
        let due = *self.due.get_or_insert(now + DELAY);
        if now < due {
            return Ok(Some(due - now));
        }
        self.write(session, source).map(|()| None)
    }

    pub fn write(&mut self, session: &Session, source: Option<&WorldSource>) -> io::Result<()> {
        // A failure is tried again after the next edit, not in every frame.
        (self.copied, self.due) = (Some(session.revision()), None);
        let folder = self.own_folder()?;
        let (mut origin, _) = Settings::load(&folder.join(ORIGIN));
        origin.set(
            "Origin",
            "world",
            source.map_or(String::new(), |source| match source {
                WorldSource::File(path) => path.display().to_string(),
                WorldSource::Bundled(name) => (*name).to_owned(),
            }),
        );
        origin.save()?;
        let older = copies(&folder);
        let number = older.last().map_or(1, |(number, _)| number + 1);
        files::write(&folder.join(format!("{number}.ozone")), &session.world().document().to_bytes())?;
        older.iter().rev().skip(COPIES - 1).for_each(|(_, path)| _ = fs::remove_file(path));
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

    /// The work is saved, or its owner has chosen to lose it.
    pub fn clear(&mut self) {
        (self.copied, self.due) = (None, None);
        if let Some((folder, lock)) = self.own.take() {
            drop(lock);
            remove(&folder);
        }
    }

    /// The newest first.
    pub fn abandoned(&self) -> Vec<Backup> {
        let folders = self.root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_free = |folder: &PathBuf| File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        let mut backups: Vec<Backup> = folders.filter(is_free).filter_map(|folder| newest(&folder)).collect();
        backups.extract_if(.., |backup| backup.is_saved()).for_each(|backup| backup.discard());
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.made));
        backups
    }
}

fn newest(folder: &Path) -> Option<Backup> {
    let is_whole = |file: &PathBuf| WorldSource::File(file.clone()).read().is_ok_and(|text| !text.lines().is_empty());
    let file = copies(folder).into_iter().map(|(_, file)| file).rfind(is_whole)?;
    let world: String = Settings::load(&folder.join(ORIGIN)).0.get("Origin", "world").unwrap_or_default();
    let bundled = ozone_game_data::worlds().find(|name| *name == world).map(WorldSource::Bundled);
    let source = bundled.or((!world.is_empty()).then(|| WorldSource::File(world.into())));
    Some(Backup { made: file.metadata().ok()?.modified().ok()?, file, source })
}
