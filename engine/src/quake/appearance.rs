//! From a texture to the surface keys of the faces that wear it.

use glam::{DVec2, UVec2};

use super::{
    contents::{self, BrushContents},
    map::MapEntity,
    summary::{ImportSummary, Remark},
    textures::{TextureLibrary, TextureSource},
    units::rounded,
};
use crate::document::{ArgId, Flags};

/// What TrenchBroom calls a face for which no texture has been chosen.
const NO_TEXTURE: &str = "__tb_empty";
/// Assumed for a texture that is missing.
const USUAL_SIZE: UVec2 = UVec2::splat(64);
const FENCE_HOLE: u8 = 255;

#[derive(Clone, Debug)]
pub struct Appearance {
    /// In texels, as the map's offsets and scales count them.
    pub size: DVec2,
    pub flags: Flags,
    /// Each value as it is written.
    pub keys: Vec<(ArgId, String)>,
}

impl Appearance {
    /// Adds the images that it needs to the library.
    pub fn new(name: &str, worldspawn: &MapEntity, library: &mut TextureLibrary, summary: &mut ImportSummary) -> Self {
        let mut appearance = Self { size: USUAL_SIZE.as_dvec2(), flags: Flags::empty(), keys: Vec::new() };
        if name == NO_TEXTURE {
            return appearance;
        }
        appearance.keys.push((ArgId::Tex, library.path_of(name)));
        match library.read(name) {
            Ok(Some(source)) => {
                let pixels = match source {
                    TextureSource::Wad(texture) => texture.pixels(name.starts_with('{').then_some(FENCE_HOLE)),
                    TextureSource::Loose(pixels) => pixels,
                };
                appearance.size = UVec2::from(pixels.dimensions()).as_dvec2();
                library.add(name, pixels);
            }
            Ok(None) => summary.remark(Remark::MissingTexture, name),
            Err(cause) => summary.remark(Remark::Unreadable, format!("{name} ({cause})")),
        }
        if contents::is_sky(name) {
            appearance.flags |= Flags::PORTAL;
        } else if let BrushContents::Liquid(_) = BrushContents::of_texture(name) {
            appearance.flags |= Flags::UNLIT;
            appearance.set_alpha(worldspawn.number("_wateralpha").unwrap_or(1.0));
        }
        appearance
    }

    /// Zero means opaque, as it does to Quake's engines.
    pub fn set_alpha(&mut self, alpha: f64) {
        if alpha > 0.0 && alpha < 1.0 {
            self.flags |= Flags::TRANSLUCENT;
            self.keys.retain(|(id, _)| *id != ArgId::Alpha);
            self.keys.push((ArgId::Alpha, rounded(alpha, 3).to_string()));
        }
    }
}
