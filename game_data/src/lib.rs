//! The worlds, scripts and art in this folder, built in so that an installed program needs no data folder.

use include_dir::{Dir, DirEntry, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR");

/// The world that opens when none is named.
pub const DEFAULT_WORLD: &str = "Courtyard";

/// Paths are relative to the data root, with forward slashes and in their true letter case.
pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.get_file(path).map(|file| file.contents())
}

/// The names in a folder, each with whether it is a folder itself.
pub fn list(folder: &str) -> impl Iterator<Item = (&'static str, bool)> + use<> {
    let folder = if folder.is_empty() { Some(&FILES) } else { FILES.get_dir(folder) };
    let entries = folder.into_iter().flat_map(|folder| folder.entries()).filter(is_data);
    entries.filter_map(|entry| Some((entry.path().file_name()?.to_str()?, entry.as_dir().is_some())))
}

/// The rest is this package's own source, what cargo adds when it packs that, and what file managers leave behind.
fn is_data(entry: &&DirEntry) -> bool {
    let is_at_top = entry.path().components().count() == 1;
    let name = entry.path().file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_litter = name.starts_with('.') || ["Thumbs.db", "desktop.ini"].contains(&name);
    !is_litter && (!is_at_top || entry.as_dir().is_some() && name != "src")
}

pub fn worlds() -> impl Iterator<Item = &'static str> {
    list("Worlds").filter(|(_, is_folder)| *is_folder).map(|(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_file_manager_leaves_is_no_data() {
        let paths = ["Worlds/.DS_Store", "Textures/Thumbs.db", "Textures/._wall.png", "Textures/wall.png"];
        let kept = paths.map(|path| is_data(&&DirEntry::File(include_dir::File::new(path, &[]))));
        assert_eq!(kept, [false, false, false, true]);
    }
}
