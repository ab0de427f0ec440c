//! Writes a world in other programs' formats. It only reads the world.

mod error;
mod glb;
mod map;
mod outline;
mod summary;

use std::path::{Path, PathBuf};

pub use error::ExportError;
pub use glb::BinaryChunk;
pub use summary::{ExportNote, ExportSummary};

use crate::{
    output::{OutputFile, OutputKind},
    world::World,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExportFormat {
    /// Quake's, in Valve 220, with a WAD beside it.
    Map,
    Glb,
}

impl ExportFormat {
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        [Self::Map, Self::Glb].into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Glb => "glb",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Map => "Quake map",
            Self::Glb => "Binary glTF",
        }
    }

    /// Fails if an export would replace a file that it must not.
    pub fn check_target(self, world: &World, path: &Path) -> Result<(), ExportError> {
        if path.canonicalize().is_ok_and(|real| world.file().canonicalize().is_ok_and(|own| own == real)) {
            return Err(ExportError::IsSource(path.to_owned()));
        }
        world.assets().check_not_in_use(path)?;
        match self {
            Self::Map => OutputKind::Map.check(path).and_then(|()| OutputKind::Wad.check(&wad_beside(path)))?,
            Self::Glb => OutputKind::Glb.check(path)?,
        }
        Ok(())
    }

    /// A refusal leaves every file as it was.
    pub fn write(self, world: &World, path: &Path) -> Result<ExportSummary, ExportError> {
        self.check_target(world, path)?;
        let mut summary = ExportSummary { files: vec![path.to_owned()], ..ExportSummary::default() };
        match self {
            Self::Map => {
                let map_file = OutputFile::create(path, OutputKind::Map)?;
                let wad_file = OutputFile::create(&wad_beside(path), OutputKind::Wad)?;
                summary.files.push(wad_file.path().to_owned());
                let exported = map::export(world, wad_file.path(), &mut summary)?;
                wad_file.finish(&exported.wad)?;
                map_file.finish(exported.text.as_bytes())?;
            }
            Self::Glb => OutputFile::create(path, OutputKind::Glb)?.finish(&glb::export(world, &mut summary)?)?,
        }
        Ok(summary)
    }
}

/// A map names its WADs in quotes and between semicolons, and has no escapes for either.
fn wad_beside(map: &Path) -> PathBuf {
    let stem = map.file_stem().unwrap_or_default().to_string_lossy();
    map.with_file_name(format!("{}.wad", stem.trim().replace(|c: char| c.is_control() || "\";\\".contains(c), "_")))
}
