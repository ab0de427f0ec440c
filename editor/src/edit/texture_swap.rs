//! What changes with a face's image.

use anyhow::Result;
use glam::{DVec2, UVec2};
use ozone_engine::{
    assets::{Assets, TEXTURE_FOLDER},
    document::{LineWriter, WORLD_UV_SIZE},
    quake::units::UNITS,
};

use super::surface::{FaceAttributes, change_attributes};

/// A texture from a WAD brings its fullbright texels and frames. In place of another such, it keeps the size of a
/// texel, as it would in Quake.
pub struct TextureSwap<'a> {
    assets: &'a Assets,
    texture: &'a str,
    fullbright: String,
    frames: String,
}

impl<'a> TextureSwap<'a> {
    pub fn to(texture: &'a str, assets: &'a Assets) -> Self {
        let companion = |suffix: &str| {
            let path = texture.strip_suffix(".png").map(|stem| format!("{stem}~{suffix}.png"));
            path.filter(|path| assets.find(path).is_some()).unwrap_or_default()
        };
        Self { assets, texture, fullbright: companion("fullbright"), frames: companion("frames") }
    }

    /// Changes all but the image's name.
    pub fn prepare(&self, attributes: &mut FaceAttributes) {
        let is_flat = attributes.is_world_aligned || attributes.has_axes();
        if is_flat && is_of_a_wad(self.texture) && is_of_a_wad(&attributes.texture) {
            let ratio = self.size(&attributes.texture) / self.size(self.texture);
            attributes.scale *= ratio.x;
            attributes.offset *= ratio;
        }
        attributes.fullbright.clone_from(&self.fullbright);
        attributes.frames.clone_from(&self.frames);
    }

    pub fn apply(&self, attributes: &mut FaceAttributes) {
        if attributes.texture != self.texture {
            self.prepare(attributes);
            self.texture.clone_into(&mut attributes.texture);
        }
    }

    /// A new brush with a WAD's texture has Quake's texels, so that it matches the level around it.
    pub fn prepare_new_brush(&self, brush: &mut LineWriter) -> Result<()> {
        if !is_of_a_wad(self.texture) {
            return Ok(());
        }
        change_attributes(brush, None, &[], &|attributes| {
            self.prepare(attributes);
            attributes.scale = DVec2::splat(WORLD_UV_SIZE * UNITS / self.size(self.texture).x);
        })
    }

    fn size(&self, path: &str) -> DVec2 {
        UVec2::from(self.assets.image(path).asset.pixels().dimensions()).as_dvec2()
    }
}

/// An imported map and a dropped WAD each get a folder among the world's own textures.
fn is_of_a_wad(path: &str) -> bool {
    path.split('/').next() == Some(TEXTURE_FOLDER) && path.split('/').count() == 3
}

/// Whether an image is a part of an imported texture, such as its fullbright texels, and so is not offered by itself.
pub fn is_companion(path: &str) -> bool {
    path.rsplit_once('~')
        .is_some_and(|(_, end)| ["fullbright.png", "frames.png", "back.png", "front.png"].contains(&end))
}
