//! A map's textures: where they come from, and the images that the world gets for them.

use std::{path::Path, sync::Arc};

use bytes::Bytes;
use image::RgbaImage;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    map::MapEntity,
    search::NearbyFiles,
    summary::{ImportSummary, Remark},
    wad::{self, MipTexture, WadLump, WadPalette},
};
use crate::{
    assets::{Image, ImportedImages, TEXTURE_FOLDER},
    files, limits,
};

const IMAGE_EXTENSIONS: [&str; 5] = ["png", "tga", "jpg", "jpeg", "bmp"];

/// What some file system forbids in a name, or a world file would have to quote. `#` is kept for `*`.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'.')
    .add(b'/')
    .add(b':')
    .add(b'<')
    .add(b'=')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'|');

/// A liquid's `*` becomes `#`, as Quake's engines spell it in the names of files.
pub(super) fn file_stem(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string().replace('*', "#")
}

/// The name of the texture that an imported image was made from, given its file's name without `.png`.
pub fn texture_name(file_stem: &str) -> String {
    percent_decode_str(&file_stem.replace('#', "*")).decode_utf8_lossy().into_owned()
}

/// `None` if there is no such file, and `Some(None)` if it is of no use.
fn own_palette(nearby: &mut NearbyFiles) -> Option<Option<WadPalette>> {
    let file = nearby.find(&["palette.lmp".into(), "gfx/palette.lmp".into()])?;
    Some(files::read(&file).ok().and_then(|bytes| wad::palette(&bytes)))
}

/// The one with which a map in the same folder as `file` would be read.
pub fn palette_near(file: &Path) -> WadPalette {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    own_palette(&mut NearbyFiles::new(&file)).flatten().unwrap_or(quake_util::QUAKE_PALETTE)
}

pub enum TextureSource {
    Wad(Box<MipTexture>),
    Loose(RgbaImage),
}

pub struct TextureLibrary {
    nearby: NearbyFiles,
    lumps: FxHashMap<String, WadLump>,
    palette: WadPalette,
    /// Where loose images may lie, below the map's folder or one above it.
    image_folders: Vec<String>,
    /// Of the archives and images that have been read.
    bytes_held: usize,
    /// From the world's folder. Each map has its own, so that several can be converted side by side.
    folder: String,
    images: ImportedImages,
}

impl TextureLibrary {
    pub fn new(map: &Path, worldspawn: &MapEntity, summary: &mut ImportSummary) -> Self {
        let list = |key| worldspawn.text(key).unwrap_or_default().split(';').map(str::trim).filter(|p| !p.is_empty());
        let image_folders = ["textures", "."].into_iter().chain(list("_tb_textures").take(limits::WADS));
        let mut library = Self {
            nearby: NearbyFiles::new(map),
            lumps: FxHashMap::default(),
            palette: quake_util::QUAKE_PALETTE,
            image_folders: image_folders.map(|folder| folder.replace('\\', "/")).collect(),
            bytes_held: 0,
            folder: format!("{TEXTURE_FOLDER}/{}", file_stem(&map.file_stem().unwrap_or_default().to_string_lossy())),
            images: ImportedImages::default(),
        };
        match own_palette(&mut library.nearby) {
            Some(Some(palette)) => library.palette = palette,
            Some(None) => summary.remark(Remark::Unreadable, "palette.lmp (it lacks its 256 colours)"),
            None => {}
        }
        let mut seen = FxHashSet::default();
        for (count, written) in list("wad").chain(list("_wad")).enumerate() {
            let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
            if count == limits::WADS {
                summary.remark(Remark::Unreadable, format!("{name} and later WADs (the limit is {count})"));
                break;
            }
            match library.nearby.find_wad(written).map(|file| (seen.insert(file.clone()), file)) {
                None => summary.remark(Remark::MissingWad, name),
                Some((true, file)) if let Err(cause) = library.read_wad(&file) => {
                    summary.remark(Remark::Unreadable, format!("{name} ({cause})"));
                }
                Some(_) => {}
            }
        }
        library
    }

    /// A later archive's texture replaces an earlier one's of the same name.
    fn read_wad(&mut self, file: &Path) -> Result<(), String> {
        self.hold(0)?;
        let archive = Bytes::from(files::read(file).map_err(|error| error.to_string())?);
        let lumps = wad::lumps(&archive)?;
        self.hold(archive.len())?;
        self.lumps.extend(lumps.into_iter().map(|lump| (lump.name.clone(), lump)));
        Ok(())
    }

    fn hold(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes_held += bytes;
        if self.bytes_held > limits::ART_BYTES {
            return Err(format!("the limit for a world's images is {} GiB unpacked", limits::ART_BYTES >> 30));
        }
        Ok(())
    }

    /// From the WADs, or else from a loose image. `name` is in lower case.
    pub fn read(&mut self, name: &str) -> Result<Option<TextureSource>, String> {
        self.hold(0)?;
        if let Some(lump) = self.lumps.get(name) {
            let texture = lump.decode(&self.palette)?;
            self.hold(4 * texture.indices.len())?;
            return Ok(Some(TextureSource::Wad(Box::new(texture))));
        }
        let stem = name.replace('*', "#").replace('\\', "/");
        let stem = &stem;
        let in_folder = |folder| IMAGE_EXTENSIONS.map(|extension| format!("{folder}/{stem}.{extension}"));
        let paths: Vec<String> = self.image_folders.iter().flat_map(in_folder).collect();
        let Some(file) = self.nearby.find(&paths) else { return Ok(None) };
        let bytes = files::read(&file).map_err(|error| error.to_string())?;
        let pixels = Image::decode(&file.to_string_lossy(), &bytes)?.pixels().clone();
        self.hold(pixels.len())?;
        Ok(Some(TextureSource::Loose(pixels)))
    }

    /// How the world names the image of a texture, whether or not it has one.
    pub fn path_of(&self, name: &str) -> String {
        format!("{}/{}.png", self.folder, file_stem(name))
    }

    /// Gives the world an image, and returns its path.
    pub fn add(&mut self, name: &str, pixels: RgbaImage) -> String {
        let path = self.path_of(name);
        self.images.insert(path.clone(), Arc::new(Image::new(pixels)));
        path
    }

    pub fn into_images(self) -> ImportedImages {
        self.images
    }
}
