//! From a Quake map to a world file with its images.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    output::{self, OutputFile, OutputKind},
    quake,
};

/// Returns what to tell the user.
pub fn write(map: &Path, world: &Path) -> Result<String> {
    ensure!(quake::is_named_as_map(map), "{}: only a .map file can be made into a world", map.display());
    let imported = quake::import(map).with_context(|| map.display().to_string())?;
    let folder = world.parent().unwrap_or(world);
    // One refusal leaves every file as it was, and the world is written only once its images are there.
    imported.images.paths().try_for_each(|path| OutputKind::Png.check(&folder.join(path)))?;
    let file = OutputFile::create(world, OutputKind::World)?;
    for path in imported.images.paths() {
        output::write(&folder.join(path), OutputKind::Png, &imported.images.png(path)?)?;
    }
    file.finish(imported.text.as_bytes())?;
    Ok(format!("{}\nWrote {} and {} images", imported.summary, world.display(), imported.images.paths().count()))
}
