//! Finished lightmaps in the user's cache folder. Nothing here is needed: whatever fails is computed again.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    sync::{LazyLock, Mutex, PoisonError},
    time::SystemTime,
};

use glam::UVec2;

use super::{digest, lightmap::Lightmap};
use crate::files;

const MOST_BYTES: u64 = 512 << 20;

macro_rules! sources {
    ($($file:literal),+) => { [$(include_bytes!($file).as_slice()),+] };
}

/// Of the code that computes light, so that no build reads what another would compute differently.
static CODE_DIGEST: LazyLock<u64> = LazyLock::new(|| {
    let files = sources!(
        "../world/light.rs",
        "bake/mod.rs",
        "bake/point.rs",
        "bake/quality.rs",
        "bake/samples.rs",
        "bake/surface.rs",
        "bake/texels.rs",
        "chart.rs",
        "detail.rs",
        "jobs.rs",
        "lamps.rs",
        "layers.rs",
        "lightmap.rs",
        "packing.rs",
        "rays/block.rs",
        "rays/builder.rs",
        "rays/bvh.rs",
        "rays/heightfield.rs",
        "rays/occluders.rs",
        "rays/placement.rs",
        "rays/sources.rs",
        "region.rs",
        "sampling.rs",
        "scene.rs",
        "shelves.rs",
        "texel.rs"
    );
    files.into_iter().fold(0, |seed, file| digest::of(file, seed))
});

pub struct LightCache {
    folder: PathBuf,
    most_bytes: u64,
    /// Since it was last pruned. It starts high, so that the first write prunes it.
    written: Mutex<u64>,
}

impl LightCache {
    /// `None` for a user without a home.
    pub fn of_user() -> Option<Self> {
        Some(Self::new(directories::BaseDirs::new()?.cache_dir().join("ozone/light"), MOST_BYTES))
    }

    pub fn new(folder: PathBuf, most_bytes: u64) -> Self {
        Self { folder, most_bytes, written: Mutex::new(most_bytes) }
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{:016x}.light", digest::of(&[key], *CODE_DIGEST)))
    }

    pub(super) fn load(&self, key: u64, size: UVec2) -> Option<Lightmap> {
        let path = self.path(key);
        let file = files::read(&path).ok()?;
        let (_, bytes) =
            file.split_first_chunk().filter(|(checksum, bytes)| **checksum == digest::of(bytes, key).to_le_bytes())?;
        // Pruning spares what was used last.
        _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        Lightmap::from_bytes(bytes, size)
    }

    pub(super) fn store(&self, key: u64, lightmap: &Lightmap) {
        if let Err(error) = self.write(key, &lightmap.to_bytes()) {
            log::debug!("light is not cached in {}: {error}", self.folder.display());
        }
    }

    fn write(&self, key: u64, bytes: &[u8]) -> io::Result<()> {
        let slack = self.most_bytes / 8;
        fs::create_dir_all(&self.folder)?;
        let checksum = digest::of(bytes, key).to_le_bytes();
        let length = (checksum.len() + bytes.len()) as u64;
        // Held to the end, so that pruning counts every file that has been accounted for.
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        *written += length;
        if *written > slack {
            *written = length;
            self.prune(self.most_bytes.saturating_sub(slack.max(length)))?;
        }
        if length > self.most_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // Unlike the user's own files, these are not worth waiting for the disk.
        let mut file = tempfile::Builder::new().suffix(".light").tempfile_in(&self.folder)?;
        file.write_all(&checksum)?;
        file.write_all(bytes)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    /// Removes the entries that were used longest ago.
    fn prune(&self, most_bytes: u64) -> io::Result<()> {
        let entries = fs::read_dir(&self.folder)?
            .flatten()
            .filter(|entry| entry.path().extension().is_some_and(|end| end == "light"));
        let mut entries: Vec<_> = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        entries.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut total = 0;
        for (metadata, path) in entries {
            total += metadata.len();
            if total > most_bytes {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}
