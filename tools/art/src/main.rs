//! Writes the bundled art. Everything is seeded, so a second run changes no byte.

mod encode;
mod field;
mod highwater;
mod hills;
mod hud;
mod models;
mod paint;
mod recipe;
mod sheet;
mod sky;
mod sounds;
mod textures;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use ozone_engine::output::{self, OutputKind};
use rayon::prelude::*;

use recipe::Recipe;

/// Generates Ozone's bundled textures, models and sounds.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The data root to write into, such as the repository's game_data
    root: PathBuf,
    /// Make only the files whose path starts with this, such as Tex/Spire
    #[arg(long, value_name = "START", default_value = "", hide_default_value = true)]
    only: String,
    /// Also write a contact sheet of the pictures to this PNG file
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { root, only, sheet } = Arguments::parse();
    let recipes = sounds::recipes()
        .chain(textures::recipes())
        .chain(sky::recipes())
        .chain(hud::recipes())
        .chain([Recipe::new("Tex/Terrain/valley.png", || encode::png(hills::valley()))])
        .chain(highwater::recipes())
        .chain(models::recipes());
    let recipes: Vec<_> = recipes.filter(|recipe| recipe.path.starts_with(&only)).collect();
    ensure!(!recipes.is_empty(), "no file's path starts with `{only}`");
    sheet.iter().try_for_each(|sheet| OutputKind::Png.check(sheet))?;
    for Recipe { path, .. } in &recipes {
        kind_of(path)?.check(&root.join(path))?;
    }
    let files = recipes.iter().par_bridge().map(|Recipe { path, make }| {
        let bytes = make().with_context(|| format!("cannot make {path}"))?;
        output::write(&root.join(path), kind_of(path)?, &bytes)?;
        Ok((path.as_str(), bytes))
    });
    let mut files = files.collect::<Result<Vec<_>>>()?;
    files.sort();
    if let Some(sheet) = sheet {
        output::write(&sheet, OutputKind::Png, &sheet::contact_sheet(&files)?)?;
    }
    Ok(())
}

fn kind_of(path: &str) -> Result<OutputKind> {
    Ok(match path.rsplit('.').next() {
        Some("png") => OutputKind::Png,
        Some("glb") => OutputKind::Glb,
        Some("obj") => OutputKind::Obj,
        Some("mtl") => OutputKind::Mtl,
        Some("wav") => OutputKind::Wav,
        Some("ogg") => OutputKind::Ogg,
        _ => bail!("{path} is of no known kind"),
    })
}
