//! Earlier versions of worlds: a copy of every text that the editor saves, replaces or discards.
//!
//! Each world has a folder, with a file named `MILLISECONDS-REASON.ozone` for each version.

use std::{
    cmp::Reverse,
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use ozone_engine::{files, world::WorldSource};

use super::origin::WorldOrigin;

/// The limits hold for each reason apart, so that frequent saves cannot push out a rarer version.
const MOST_VERSIONS: usize = 50;
const MOST_BYTES: u64 = 256 << 20;
/// This many stay whatever their size.
const FEWEST_VERSIONS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeepReason {
    Saved,
    SavedOver,
    OutsideChange,
    BeforeOutsideChange,
    Unsaved,
}

impl KeepReason {
    const ALL: [Self; 5] =
        [Self::Saved, Self::SavedOver, Self::OutsideChange, Self::BeforeOutsideChange, Self::Unsaved];

    /// Its part of a file's name.
    fn keyword(self) -> &'static str {
        match self {
            Self::Saved => "saved",
            Self::SavedOver => "saved-over",
            Self::OutsideChange => "outside-change",
            Self::BeforeOutsideChange => "before-outside-change",
            Self::Unsaved => "unsaved",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Saved => "As it was saved",
            Self::SavedOver => "Before it was saved over",
            Self::OutsideChange => "As another program wrote it",
            Self::BeforeOutsideChange => "Before the outside change",
            Self::Unsaved => "Edits that were not saved",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeptVersion {
    pub file: PathBuf,
    /// The world that it is a version of.
    pub source: Option<WorldSource>,
    pub reason: KeepReason,
    pub kept_at: SystemTime,
    size: u64,
}

impl KeptVersion {
    /// `None` for a file that is not a version.
    fn of(file: PathBuf, source: Option<&WorldSource>) -> Option<Self> {
        let (millis, keyword) = file.file_name()?.to_str()?.strip_suffix(".ozone")?.split_once('-')?;
        let reason = KeepReason::ALL.into_iter().find(|reason| reason.keyword() == keyword)?;
        let kept_at = UNIX_EPOCH.checked_add(Duration::from_millis(millis.parse().ok()?))?;
        let size = file.metadata().ok()?.len();
        Some(Self { file, source: source.cloned(), reason, kept_at, size })
    }

    fn holds(&self, bytes: &[u8]) -> bool {
        self.size == bytes.len() as u64 && files::read(&self.file).is_ok_and(|own| own == bytes)
    }
}

pub struct VersionStore {
    root: PathBuf,
}

impl VersionStore {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    /// The versions of every world, the newest first.
    pub fn list(&self) -> Vec<KeptVersion> {
        let mut versions: Vec<_> = entries(&self.root).flat_map(|folder| versions_in(&folder)).collect();
        versions.sort_by_key(|version| Reverse(version.kept_at));
        versions
    }

    /// A text that is kept already only gets the new time and reason.
    pub fn keep(&self, source: Option<&WorldSource>, bytes: &[u8], reason: KeepReason) -> io::Result<()> {
        let folder = self.folder_of(source)?;
        let older = versions_in(&folder);
        // The order must hold within one millisecond, and when the clock is set back.
        let after_newest = older.first().map_or(UNIX_EPOCH, |newest| newest.kept_at + Duration::from_millis(1));
        let millis = SystemTime::now().max(after_newest).duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let file = folder.join(format!("{millis}-{}.ozone", reason.keyword()));
        match older.iter().find(|version| version.holds(bytes)) {
            // Otherwise it would come under the limit of the commonest reason.
            Some(same) if reason == KeepReason::Saved && same.reason != reason => files::write(&file, bytes)?,
            Some(same) => fs::rename(&same.file, file)?,
            None => files::write(&file, bytes)?,
        }
        prune(&folder, reason);
        Ok(())
    }

    fn folder_of(&self, source: Option<&WorldSource>) -> io::Result<PathBuf> {
        let is_own = |folder: &PathBuf| folder.is_dir() && WorldOrigin::read(folder).source.as_ref() == source;
        if let Some(folder) = entries(&self.root).find(is_own) {
            return Ok(folder);
        }
        fs::create_dir_all(&self.root)?;
        let folder = tempfile::TempDir::with_prefix_in("world-", &self.root)?;
        WorldOrigin { source: source.cloned(), known: None }.write(folder.path())?;
        Ok(folder.keep())
    }
}

/// The paths in a folder, or none if it cannot be read.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The newest first.
fn versions_in(folder: &Path) -> Vec<KeptVersion> {
    let source = WorldOrigin::read(folder).source;
    let mut versions: Vec<_> = entries(folder).filter_map(|file| KeptVersion::of(file, source.as_ref())).collect();
    versions.sort_by_key(|version| Reverse(version.kept_at));
    versions
}

fn prune(folder: &Path, reason: KeepReason) {
    let mut bytes = 0;
    for (index, version) in versions_in(folder).iter().filter(|version| version.reason == reason).enumerate() {
        bytes += version.size;
        if index >= MOST_VERSIONS || (index >= FEWEST_VERSIONS && bytes > MOST_BYTES) {
            _ = fs::remove_file(&version.file);
        }
    }
}
