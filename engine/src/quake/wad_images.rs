//! All the textures of a WAD as images, for a world that takes them up without a map.

use std::path::Path;

use bytes::Bytes;
use image::RgbaImage;

use super::{
    texture_images::TextureImages,
    textures::{TextureSource, file_stem, palette_near},
    wad,
};
use crate::{files, limits};

#[derive(Default)]
pub struct WadImages {
    /// Each with the name of its file, less `.png`. Fullbright texels are an image of their own, as in an import.
    pub images: Vec<(String, RgbaImage)>,
    /// The textures that cannot be read, each with the cause.
    pub faults: Vec<String>,
}

impl WadImages {
    pub fn read(file: &Path) -> Result<Self, String> {
        let archive = Bytes::from(files::read(file).map_err(|error| error.to_string())?);
        let palette = palette_near(file);
        let mut all = Self::default();
        let mut bytes = 0;
        for lump in wad::lumps(&archive)? {
            let texture = match lump.decode(&palette) {
                Ok(texture) => TextureSource::Wad(Box::new(texture)),
                Err(cause) => {
                    all.faults.push(format!("{} ({cause})", lump.name));
                    continue;
                }
            };
            let TextureImages { colours, fullbright } = TextureImages::new(&lump.name, &texture);
            bytes += colours.len();
            if bytes > limits::ART_BYTES {
                return Err(format!("the limit for a world's images is {} GiB unpacked", limits::ART_BYTES >> 30));
            }
            let stem = file_stem(&lump.name);
            let glows = !lump.name.starts_with('*') && !lump.name.starts_with("sky");
            all.images.extend(fullbright.filter(|_| glows).map(|pixels| (format!("{stem}~fullbright"), pixels)));
            all.images.push((stem, colours));
        }
        Ok(all)
    }
}
