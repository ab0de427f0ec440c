//! Finds the file that a world names, inside its data root or among the bundled files.

use std::{
    borrow::Cow,
    collections::VecDeque,
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::imported::ImportedImages;
use crate::{files, profile_count, text};

/// Beside a world file. An import puts its images below it.
pub const TEXTURE_FOLDER: &str = "Tex";

/// A file or folder that exists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub is_bundled: bool,
    /// From the data root, with forward slashes, in its true letter case.
    pub path: String,
}

impl Location {
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    /// `extension` is without its dot.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    fn join(&self, name: &str) -> Self {
        let path = if self.path.is_empty() { name.to_owned() } else { format!("{}/{name}", self.path) };
        Self { is_bundled: self.is_bundled, path }
    }
}

/// As a world would name it.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GameData/{}", self.path)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub location: Location,
    /// The path was written in another letter case than the file has.
    pub is_miscased: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FolderEntry {
    name: String,
    is_folder: bool,
}

/// Where a path ends.
struct PathEnd {
    found: Found,
    is_folder: bool,
}

#[derive(Debug, Default)]
struct Listing {
    /// Sorted by name.
    entries: Vec<FolderEntry>,
    /// The first entry for each [`folded`] name.
    by_folded_name: FxHashMap<String, usize>,
}

/// macOS stores `é` as two characters, where other systems and most editors write one.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

#[derive(Debug)]
pub struct DataRoot {
    /// `None` for a bundled world.
    disk: Option<PathBuf>,
    /// Whether the root is a `GameData` folder rather than just where the world file lies.
    is_data_folder: bool,
    world_folder: String,
    /// They count as files in the world's folder, and hide any that have their paths.
    imported: ImportedImages,
    listings: Mutex<FxHashMap<Location, Arc<Listing>>>,
}

fn is_data_folder_name(name: &str) -> bool {
    ["GameData", "game_data"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The rest of a path that starts in a folder.
fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

pub fn is_absolute(written: &str) -> bool {
    written.starts_with(['/', '\\']) || written.as_bytes().get(1) == Some(&b':')
}

impl DataRoot {
    /// For a world whose file is in `folder`.
    pub fn above(folder: &Path) -> io::Result<Self> {
        let folder = files::canonical(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })?;
        let is_root = |path: &&Path| path.file_name().is_some_and(|name| is_data_folder_name(&name.to_string_lossy()));
        let data_folder = folder.ancestors().find(is_root);
        let root = data_folder.unwrap_or(&folder);
        let below: Vec<_> = folder.iter().skip(root.iter().count()).map(|name| name.to_string_lossy()).collect();
        Ok(Self {
            disk: Some(root.to_owned()),
            is_data_folder: data_folder.is_some(),
            world_folder: below.join("/"),
            imported: ImportedImages::default(),
            listings: Mutex::default(),
        })
    }

    /// For the bundled world of this name, or for one that has no file yet.
    pub fn bundled(world: &str) -> Self {
        Self {
            disk: None,
            is_data_folder: true,
            world_folder: format!("Worlds/{world}"),
            imported: ImportedImages::default(),
            listings: Mutex::default(),
        }
    }

    pub fn with_imported(self, imported: ImportedImages) -> Self {
        Self { imported, listings: Mutex::default(), ..self }
    }

    pub fn imported(&self) -> &ImportedImages {
        &self.imported
    }

    /// The path of an imported image from the world's folder, if that is what the file is.
    pub(super) fn imported_path<'a>(&self, file: &'a Location) -> Option<&'a str> {
        below(&self.world_folder, &file.path).filter(|path| !file.is_bundled && self.imported.get(path).is_some())
    }

    /// What imported images add to a folder.
    fn imported_entries(&self, folder: &Location) -> Vec<FolderEntry> {
        let world_folder = Location { is_bundled: false, path: self.world_folder.clone() };
        let entry = |path: &str| {
            let file = world_folder.join(path);
            let mut names = below(&folder.path, &file.path).filter(|_| !folder.is_bundled)?.split('/');
            Some(FolderEntry { name: names.next()?.to_owned(), is_folder: names.next().is_some() })
        };
        self.imported.paths().filter_map(entry).collect()
    }

    /// A world's own texture is named from its folder, so that the two can move together.
    pub fn name_in_world(&self, file: &Location) -> String {
        let own = below(&self.world_folder, &file.path).filter(|path| below(TEXTURE_FOLDER, path).is_some());
        own.filter(|_| !file.is_bundled).map_or_else(|| file.to_string(), str::to_owned)
    }

    pub fn disk(&self) -> Option<&Path> {
        self.disk.as_deref()
    }

    pub fn is_data_folder(&self) -> bool {
        self.is_data_folder
    }

    /// From the root.
    pub fn world_folder(&self) -> &str {
        &self.world_folder
    }

    /// Looks for a path as it is written in a file that lies in `folder`.
    pub fn find(&self, written: &str, folder: &str) -> Option<Found> {
        let parts: Vec<&str> = written.split(['/', '\\']).collect();
        let last_data_folder = parts.iter().rposition(|part| is_data_folder_name(part));
        let from_root = match (last_data_folder, parts.iter().position(|part| *part != ".")) {
            (Some(at), _) if is_absolute(written) => &parts[at + 1..],
            _ if is_absolute(written) => return self.find_own_absolute(written),
            (_, Some(at)) if is_data_folder_name(parts[at]) => &parts[at + 1..],
            _ => &parts[..],
        };
        let from_folder: Vec<&str> = folder.split('/').chain(parts.iter().copied()).collect();
        let candidates =
            if from_root.len() < parts.len() { [from_root, &from_folder] } else { [&from_folder, from_root] };
        let file_in =
            |store: Location| candidates.iter().find_map(|parts| self.walk(&store, parts).filter(|end| !end.is_folder));
        self.stores().find_map(file_in).map(|end| end.found)
    }

    /// An absolute path that happens to lead into the root.
    fn find_own_absolute(&self, written: &str) -> Option<Found> {
        let below = Path::new(written).strip_prefix(self.disk.as_ref()?).ok()?.to_str()?;
        self.find(&format!("GameData/{below}"), "")
    }

    /// The files directly in a folder, sorted bytewise: those on disk or, if it is not there, the bundled ones.
    pub fn files_in(&self, folder: &str) -> Vec<Location> {
        let parts: Vec<&str> = folder.split('/').collect();
        let Some(PathEnd { found, .. }) = self.stores().find_map(|store| self.walk(&store, &parts)) else {
            return Vec::new();
        };
        let listing = self.list(&found.location);
        listing.entries.iter().filter(|entry| !entry.is_folder).map(|entry| found.location.join(&entry.name)).collect()
    }

    /// Every file of the root and then every bundled one, leaving out the folders that `enter` refuses.
    pub fn all_files(&self, enter: impl Fn(&Location) -> bool) -> Vec<Location> {
        let mut files = Vec::new();
        let mut seen = FxHashSet::default();
        // Links can make a loop of folders.
        let mut is_new =
            |folder: &Location| folder.is_bundled || self.real_path(folder).is_ok_and(|path| seen.insert(path));
        for store in self.stores() {
            // Any folder can hold a world file, the home folder too, and what lies below it is not ours to search,
            // apart from its textures.
            let descends = store.is_bundled || self.is_data_folder;
            let mut folders = VecDeque::from([store]);
            while let Some(folder) = folders.pop_front() {
                let listing = if is_new(&folder) { self.list(&folder) } else { Arc::default() };
                for FolderEntry { name, is_folder } in &listing.entries {
                    let entry = folder.join(name);
                    if !is_folder {
                        files.push(entry);
                    } else if (descends || entry.path.split('/').next() == Some(TEXTURE_FOLDER)) && enter(&entry) {
                        folders.push_back(entry);
                    }
                }
            }
        }
        files
    }

    pub fn read(&self, location: &Location) -> io::Result<Cow<'static, [u8]>> {
        if location.is_bundled {
            return ozone_game_data::file(&location.path).map(Cow::Borrowed).ok_or(io::ErrorKind::NotFound.into());
        }
        if let Some(path) = self.imported_path(location) {
            return self.imported.png(path).map(Cow::Owned);
        }
        files::read(&self.real_path(location)?).map(Cow::Owned)
    }

    pub fn read_text(&self, location: &Location) -> io::Result<String> {
        Ok(text::decode(&self.read(location)?).map_err(io::Error::other)?.into_owned())
    }

    /// The name to show for a file.
    pub fn display_path(&self, location: &Location) -> PathBuf {
        match &self.disk {
            Some(root) if !location.is_bundled => root.join(location.path.replace('/', std::path::MAIN_SEPARATOR_STR)),
            _ => location.to_string().into(),
        }
    }

    pub(crate) fn real_path(&self, location: &Location) -> io::Result<PathBuf> {
        profile_count!("tex.stat");
        let path = files::canonical(&self.display_path(location))?;
        let is_inside = self.disk.as_ref().is_some_and(|root| path.starts_with(root));
        if is_inside { Ok(path) } else { Err(io::Error::other("it is a link that leads out of the data root")) }
    }

    /// The top folder on disk, if there is one, and then that of the bundled files.
    fn stores(&self) -> impl Iterator<Item = Location> + use<> {
        let on_disk = self.disk.is_some().then_some(false);
        on_disk.into_iter().chain([true]).map(|is_bundled| Location { is_bundled, path: String::new() })
    }

    /// Follows `parts` down from the root.
    fn walk(&self, store: &Location, parts: &[&str]) -> Option<PathEnd> {
        let mut names = Vec::new();
        for part in parts {
            match *part {
                "" | "." => {}
                ".." => _ = names.pop()?,
                name => names.push(name),
            }
        }
        let mut end = PathEnd { found: Found { location: store.clone(), is_miscased: false }, is_folder: true };
        for part in names {
            let listing = self.list(&end.found.location);
            let exact = listing.entries.binary_search_by(|entry| entry.name.as_str().cmp(part)).ok();
            let entry = &listing.entries[exact.or_else(|| listing.by_folded_name.get(&folded(part)).copied())?];
            end.found.is_miscased |= exact.is_none() && entry.name.nfc().ne(part.nfc());
            end.found.location = end.found.location.join(&entry.name);
            end.is_folder = entry.is_folder;
        }
        Some(end)
    }

    fn list(&self, folder: &Location) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let mut entries: Vec<FolderEntry> = if folder.is_bundled {
                ozone_game_data::list(&folder.path)
                    .map(|(name, is_folder)| FolderEntry { name: name.to_owned(), is_folder })
                    .collect()
            } else {
                let entries = self.real_path(folder).and_then(fs::read_dir).into_iter().flatten().flatten();
                entries
                    .filter_map(|entry| {
                        Some(FolderEntry {
                            name: entry.file_name().into_string().ok()?,
                            is_folder: entry.path().is_dir(),
                        })
                    })
                    .collect()
            };
            entries.extend(self.imported_entries(folder));
            entries.sort_unstable();
            entries.dedup();
            let by_folded_name =
                entries.iter().enumerate().rev().map(|(at, entry)| (folded(&entry.name), at)).collect();
            Arc::new(Listing { entries, by_folded_name })
        };
        listings.entry(folder.clone()).or_insert_with(read).clone()
    }
}
