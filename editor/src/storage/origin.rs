//! Records which world a folder of backups or versions belongs to.

use std::{
    hash::{DefaultHasher, Hasher},
    io,
    path::Path,
};

use ozone_engine::{settings::Settings, world::WorldSource};

const FILE: &str = "origin.ini";
const SECTION: &str = "Origin";

/// A hash of a file's bytes. Another release may hash differently, which only makes recovery ask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        Self(hasher.finish())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorldOrigin {
    /// `None` for a new world. A bundled one is a copy, with no file to save to.
    pub source: Option<WorldSource>,
    /// The content of the file that the user knows of. Anything else on disk is an outside change.
    pub known: Option<Fingerprint>,
}

impl WorldOrigin {
    pub fn read(folder: &Path) -> Self {
        let (settings, _) = Settings::load(&folder.join(FILE));
        let world: String = settings.get(SECTION, "world").unwrap_or_default();
        let source = match ozone_game_data::worlds().find(|name| *name == world) {
            Some(name) => Some(WorldSource::Bundled(name)),
            None if world.is_empty() => None,
            None => Some(WorldSource::File(world.into())),
        };
        Self { source, known: settings.get(SECTION, "fingerprint").map(Fingerprint) }
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let (mut settings, _) = Settings::load(&folder.join(FILE));
        let world = match &self.source {
            Some(WorldSource::File(path)) => path.display().to_string(),
            Some(WorldSource::Bundled(name)) => (*name).to_owned(),
            None => String::new(),
        };
        settings.set(SECTION, "world", world);
        if let Some(Fingerprint(hash)) = self.known {
            settings.set(SECTION, "fingerprint", hash);
        }
        settings.save()
    }
}
