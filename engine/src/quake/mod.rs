//! Turns a Quake `.map` file into OZONE text and images, so that nothing downstream knows of Quake. It also
//! holds what the export shares with the import.

mod alignment;
pub mod angles;
mod appearance;
mod brush_line;
mod brushes;
mod classes;
mod contents;
mod convert;
mod devices;
mod groups;
mod level_light;
mod lights;
mod map;
mod movers;
mod names;
mod parser;
mod physics;
mod scanner;
mod search;
mod sections;
mod solid;
pub mod spawnflags;
mod statement;
mod summary;
mod surface_lights;
mod texture_images;
mod textures;
pub mod units;
mod wad;
mod wad_images;
mod zones;

use std::{io, path::Path};

pub use appearance::USUAL_SIZE;
pub use classes::{ClassRow, FIRST_WEAPON};
pub use contents::{SEAL_TEXTURE, TextureRole};
pub use devices::{ARRIVAL_HEIGHT, PUSH_FACTOR, USUAL_REPEAT, trap_shot};
pub use level_light::{BOUNCE, DOME_ON_A_FLOOR};
pub use lights::{FALLOFF_SCALE, FULL_LIGHT, STYLES};
pub use movers::{USUAL_CRUSH, extent_along, least_corner};
pub use physics::MapPhysics;
pub use scanner::MapSyntaxError;
pub use sections::kept_keys;
pub use solid::THINNEST;
pub use summary::{BrushCounts, ImportSummary, Remark};
pub use texture_images::{FRAME_LETTERS, SKY_HOLE};
pub use textures::{palette_near, texture_name};
pub use wad::{FENCE_HOLE, FIRST_FULLBRIGHT, WadPalette, write_wad};
pub use wad_images::WadImages;

use crate::{
    assets::ImportedImages,
    files,
    text::{self, NotText},
};

#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error(transparent)]
    Syntax(#[from] MapSyntaxError),
    #[error("it is a compiled level (BSP), which no longer has its brushes; open the .map file that it was made from")]
    Compiled,
}

pub struct ImportedMap {
    pub text: String,
    /// For each line of `text`, the line of the map from which it comes.
    pub source_lines: Vec<u32>,
    pub images: ImportedImages,
    pub summary: ImportSummary,
}

/// A `.bsp` counts, so that it is refused for what it is.
pub fn is_named_as_map(file: &Path) -> bool {
    file.extension().is_some_and(|extension| ["map", "bsp"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub fn import(file: &Path) -> Result<ImportedMap, MapError> {
    const BSP_SIGNATURES: [&[u8]; 7] = [b"\x1d\0\0\0", b"\x1e\0\0\0", b"BSP2", b"2PSB", b"IBSP", b"QBSP", b"VBSP"];
    let bytes = files::read(file)?;
    if BSP_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return Err(MapError::Compiled);
    }
    let text = text::decode(&bytes)?;
    let mut entities = parser::parse(&text)?;
    names::respell_names(&mut entities);
    Ok(convert::convert(&entities, &files::canonical(file)?))
}
