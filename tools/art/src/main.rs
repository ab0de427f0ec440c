//! Writes the bundled art. Everything is seeded, so a second run changes no byte.

mod built;
mod field;
mod fittings;
mod hills;
mod models;
mod natural;
mod paint;
mod palette;
mod sky;
mod sounds;
mod tree;

use std::{
    fs,
    io::Cursor,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Parser;
use image::{DynamicImage, ImageFormat};

use paint::Painter;

const TEXTURES: [(&str, Painter); 21] = [
    ("banner", fittings::banner),
    ("bark", natural::bark),
    ("brick", built::brick),
    ("cobbles", built::cobbles),
    ("crate", fittings::wooden_crate),
    ("dirt", natural::dirt),
    ("flame", natural::flame),
    ("grass", natural::grass),
    ("grate", fittings::grate),
    ("lamp", fittings::lamp),
    ("metal", fittings::metal),
    ("needles", natural::needles),
    ("planks", built::planks),
    ("plaster", built::plaster),
    ("rock", natural::rock),
    ("roof", built::roof),
    ("sand", natural::sand),
    ("stone", built::stone),
    ("tiles", built::tiles),
    ("trim", built::trim),
    ("water", natural::water),
];

/// Generates Ozone's bundled textures, models and sounds.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The data root to write into, such as the repository's game_data
    root: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { root } = Arguments::parse();
    for (name, painter) in TEXTURES {
        write_png(&root.join(format!("Tex/Base/{name}.png")), paint::texture(painter))?;
    }
    write_png(&root.join("Tex/Sky/evening_cap.png"), sky::cap())?;
    write_png(&root.join("Tex/Sky/evening_side.png"), sky::side())?;
    write_png(&root.join("Tex/Terrain/valley.png"), hills::valley())?;
    for (path, bytes) in models::all()? {
        write(&root.join("Models").join(path), &bytes)?;
    }
    for (path, bytes) in sounds::all()? {
        write(&root.join(path), &bytes)?;
    }
    write(&root.join("Models/pine.obj"), tree::pine().as_bytes())?;
    write(&root.join("Models/pine.mtl"), tree::MATERIALS.as_bytes())
}

fn png(image: impl Into<DynamicImage>) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

fn write_png(path: &Path, image: impl Into<DynamicImage>) -> Result<()> {
    write(path, &png(image)?)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(path, bytes)).with_context(|| format!("cannot write {}", path.display()))
}
