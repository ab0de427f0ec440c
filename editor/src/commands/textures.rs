//! Aligning textures by a key or a button, and taking new ones into the world's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec2;
use ozone_engine::{
    assets::{Image, TEXTURE_FOLDER},
    files,
    quake::WadImages,
};
use rayon::prelude::*;

use crate::{
    actions::{EditorAction, TextureAction},
    edit::face_texture::TextureEdit,
    status::{StatusLine, counted},
    tools::ToolContext,
    view::{ScreenAxis, ScreenDirection},
};

pub const TEXTURE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "bmp", "tga", "wad"];

/// While faces are selected, the keys that move, turn and size brushes do so to their textures.
pub fn for_faces(action: EditorAction) -> EditorAction {
    use {EditorAction::*, ScreenDirection::*};
    let edit = TextureAction::Edit;
    Texture(match action {
        Nudge(Up) => TextureAction::TurnStep(1.0),
        Nudge(Down) => TextureAction::TurnStep(-1.0),
        NudgeCopy(Up) => edit(TextureEdit::Turn(1.0)),
        NudgeCopy(Down) => edit(TextureEdit::Turn(-1.0)),
        Nudge(direction) => TextureAction::Nudge { direction, by_texel: false },
        NudgeCopy(direction) => TextureAction::Nudge { direction, by_texel: true },
        Turn { about: ScreenAxis::Up, degrees } => edit(TextureEdit::Turn(degrees)),
        TurnStep(sign) => TextureAction::TurnStep(sign),
        Scale(factor) => edit(TextureEdit::Stretch(DVec2::splat(factor))),
        Mirror(along) => edit(TextureEdit::Flip(usize::from(along != ScreenAxis::Right))),
        _ => return action,
    })
}

pub fn run(context: &mut ToolContext, action: TextureAction) -> Result<()> {
    let ToolContext { session, options, viewport, .. } = context;
    let first = session.faces_to_align().next().and_then(|face| session.face_texture(face));
    let first = first.context("select a face or a brush with flat sides")?;
    let sizes = DVec2::new(first.tile.u.length(), first.tile.v.length());
    let edit = match action {
        TextureAction::Wrap => return session.wrap_texture(&session.selection().faces.clone()),
        TextureAction::FitAsOne => return session.edit_textures(TextureEdit::Fit, true),
        TextureAction::Edit(edit) => edit,
        TextureAction::TurnStep(sign) => TextureEdit::Turn(sign * options.angle_step),
        TextureAction::Nudge { direction, by_texel } => {
            let on_screen = direction.in_camera();
            let way = first.shift_toward(DVec2::new(on_screen.x, -on_screen.z), viewport.camera.axes.x_axis);
            // A step of a whole copy would show nothing.
            let step = (options.grid / sizes).min(DVec2::splat(0.25));
            TextureEdit::Shift(way * if by_texel { first.texels.recip() } else { step })
        }
        TextureAction::Grow(axis, sign) => {
            let step = options.grid.min(sizes[axis] / if sign < 0.0 { 2.0 } else { 1.0 });
            TextureEdit::Stretch(DVec2::ONE + DVec2::AXES[axis] * sign * step / sizes[axis])
        }
    };
    // A wall of several brushes must not come apart at its seams.
    let keeps_seams = matches!(edit, TextureEdit::Turn(_) | TextureEdit::Stretch(_) | TextureEdit::Flip(_));
    session.edit_textures(edit, keeps_seams)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn holds_textures(file: &Path) -> bool {
    has_extension(file, &TEXTURE_EXTENSIONS)
}

#[derive(Default)]
pub struct AddedTextures {
    /// As the world names them.
    pub paths: Vec<String>,
    /// What could not be read, with the cause.
    faults: Vec<String>,
}

impl AddedTextures {
    /// Copies images, and the textures of WADs, into a world's folder.
    pub fn of(files: &[PathBuf], world_folder: &Path) -> Self {
        let mut added = Self::default();
        for file in files {
            if let Err(error) = added.add(file, world_folder) {
                added.faults.push(format!("{} ({error:#})", file.display()));
            }
        }
        added
    }

    pub fn report(&self, status: &mut StatusLine) {
        let count = counted(self.paths.len(), "texture");
        if self.faults.is_empty() {
            status.say(format!("Added {count}"));
        } else {
            status.report(Err(anyhow!("added {count}, but not {}", self.faults.join(", "))));
        }
    }

    fn add(&mut self, file: &Path, world_folder: &Path) -> Result<()> {
        ensure!(holds_textures(file), "it is not a PNG, JPEG, BMP, TGA or WAD file");
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|c: char| c == '"' || c == '\\' || c.is_control(), "_");
        if has_extension(file, &["wad"]) {
            let WadImages { images, faults } = WadImages::read(file).map_err(|cause| anyhow!(cause))?;
            self.faults.extend(faults);
            ensure!(!images.is_empty(), "it holds no textures");
            let encode = |(name, pixels)| Ok((name, Image::new(pixels).to_png()?));
            for (name, png) in images.into_par_iter().map(encode).collect::<Result<Vec<(String, _)>>>()? {
                let path = store(world_folder, &format!("{stem}/{name}"), "png", &png)?;
                self.paths.extend((!name.ends_with("~fullbright")).then_some(path));
            }
        } else {
            let bytes = files::read(file)?;
            Image::decode(&file.to_string_lossy(), &bytes).map_err(|cause| anyhow!(cause))?;
            let extension = file.extension().unwrap_or_default().to_string_lossy();
            self.paths.push(store(world_folder, &stem, &extension, &bytes)?);
        }
        Ok(())
    }
}

/// Another image of the same name stays, and this one gets a number.
fn store(world_folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
    let mut path = format!("{TEXTURE_FOLDER}/{stem}.{extension}");
    for number in 2.. {
        let file = world_folder.join(&path);
        if !file.exists() {
            files::write(&file, bytes).with_context(|| format!("cannot write {}", file.display()))?;
            break;
        } else if files::read(&file).is_ok_and(|own| own == bytes) {
            break;
        }
        path = format!("{TEXTURE_FOLDER}/{stem}-{number}.{extension}");
    }
    Ok(path)
}
