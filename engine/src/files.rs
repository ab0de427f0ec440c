//! Reading within the size limit, and writing that leaves the old file or the new one.

use std::{
    fs,
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use crate::limits;

/// The absolute path with no links in it, as users write it. On Windows the standard library's starts with `\\?\`, and
/// so equals no path of theirs. It puts that back by itself for a long one.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    let real = fs::canonicalize(path)?;
    Ok(real.to_str().and_then(without_verbatim_prefix).map_or(real, PathBuf::from))
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.as_bytes().get(1) == Some(&b':')).then(|| rest.to_owned()),
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, limits::FILE_BYTES)
}

pub fn read_up_to(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > most_bytes {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", most_bytes >> 20)));
    }
    fs::read(path)
}

/// Starts a file, and the folders above it. Nothing replaces `path` until [`PendingFile::finish`].
pub struct PendingFile(AtomicWriteFile);

impl PendingFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Through a link, the file that it points to is the one to replace.
        let path = canonical(path).unwrap_or_else(|_| path.to_owned());
        if let Ok(existing) = fs::metadata(&path) {
            if !existing.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            if existing.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file = AtomicWriteFile::open(path)?;
        // A full disk refuses only the first byte, and whoever opens a file early wants to know now.
        file.write_all(b"\n")?;
        file.rewind()?;
        file.set_len(0)?;
        Ok(Self(file))
    }

    pub fn finish(mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)?;
        self.0.commit()
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    PendingFile::create(path)?.finish(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_are_spelt_as_users_do() {
        let plain = [r"\\?\C:\Mes cartes", r"\\?\UNC\nas\maps", r"\\?\Volume{1}\maps", "/maps"];
        let expected = [Some(r"C:\Mes cartes".into()), Some(r"\\nas\maps".into()), None, None];
        assert_eq!(plain.map(without_verbatim_prefix), expected);
    }
}
