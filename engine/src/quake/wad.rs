//! Texture archives: Quake's WAD2 and Half-Life's WAD3.

use bytes::Bytes;
use image::{GrayImage, RgbaImage};

use crate::{limits, output::WAD_MARK, text};

pub type WadPalette = [[u8; 3]; 256];

/// Light leaves this colour and all later ones alone.
pub const FIRST_FULLBRIGHT: u8 = 224;
pub const FENCE_HOLE: u8 = 255;

const WAD2_TEXTURE: u8 = 0x44;
const ENTRY_BYTES: usize = 32;
const NAME_BYTES: usize = 16;

/// One texture of an archive, not yet decoded.
pub struct WadLump {
    /// In lower case.
    pub name: String,
    /// From its start to the end of the archive, since tools disagree on the size that an entry states.
    bytes: Bytes,
    is_compressed: bool,
    has_own_palette: bool,
}

/// The largest mip level of a texture.
pub struct MipTexture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top.
    pub indices: Bytes,
    pub palette: WadPalette,
    /// As in a WAD3, which has no fullbright colours.
    pub has_own_palette: bool,
}

fn integer_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

pub fn palette(bytes: &[u8]) -> Option<WadPalette> {
    bytes.as_chunks().0.first_chunk().copied()
}

pub fn lumps(archive: &Bytes) -> Result<Vec<WadLump>, &'static str> {
    let (texture_type, has_own_palette) = match archive.first_chunk() {
        Some(b"WAD2") => (WAD2_TEXTURE, false),
        Some(b"WAD3") => (0x43, true),
        _ => return Err("it is not a WAD2 or WAD3 file"),
    };
    let directory = || archive.get(integer_at(archive, 8)?..)?.get(..integer_at(archive, 4)?.checked_mul(ENTRY_BYTES)?);
    let entries = directory().ok_or("it is cut off")?.chunks_exact(ENTRY_BYTES);
    let lump = |entry: &[u8]| {
        let name = entry[ENTRY_BYTES - NAME_BYTES..].split(|byte| *byte == 0).next().unwrap_or_default();
        WadLump {
            name: text::letters(name).to_ascii_lowercase(),
            bytes: archive.slice(integer_at(entry, 0).unwrap_or_default().min(archive.len())..),
            is_compressed: entry[13] != 0,
            has_own_palette,
        }
    };
    Ok(entries.filter(|entry| entry[12] == texture_type).map(lump).collect())
}

/// A WAD2 of palette indices. Names must be shorter than 16 bytes, and sides multiples of 8.
pub fn write_wad<'a>(textures: impl ExactSizeIterator<Item = (&'a str, &'a GrayImage)>) -> Vec<u8> {
    const MIP_STEPS: [u32; 4] = [1, 2, 4, 8];
    const LUMP_HEADER_BYTES: usize = NAME_BYTES + 24;
    let integer = |number: usize| (number as u32).to_le_bytes();
    let mut archive = [b"WAD2", &integer(textures.len())[..], &integer(0), WAD_MARK].concat();
    let mut directory = Vec::new();
    for (name, indices) in textures {
        let name = Vec::from_iter(name.bytes().chain([0; NAME_BYTES]).take(NAME_BYTES));
        let (width, height) = indices.dimensions();
        let mut header = [&name[..], &width.to_le_bytes(), &height.to_le_bytes()].concat();
        let mut mips = Vec::new();
        for step in MIP_STEPS {
            header.extend(integer(LUMP_HEADER_BYTES + mips.len()));
            let rows = indices.rows().step_by(step as usize);
            mips.extend(rows.flat_map(|row| row.step_by(step as usize).map(|index| index[0])));
        }
        let size = integer(header.len() + mips.len());
        directory.extend([&integer(archive.len())[..], &size, &size, &[WAD2_TEXTURE, 0, 0, 0], &name].concat());
        archive.extend([header, mips].concat());
    }
    let directory_start = integer(archive.len());
    archive[8..12].copy_from_slice(&directory_start);
    archive.extend(directory);
    archive
}

impl WadLump {
    pub fn decode(&self, shared_palette: &WadPalette) -> Result<MipTexture, &'static str> {
        const CUT_OFF: &str = "it is cut off";
        if self.is_compressed {
            return Err("it is compressed");
        }
        let header = |field: usize| integer_at(&self.bytes, NAME_BYTES + 4 * field).ok_or(CUT_OFF);
        let (width, height) = (header(0)?, header(1)?);
        if width.min(height) == 0 || width.max(height) > limits::IMAGE_SIDE as usize {
            return Err("its size is zero or past the limit for an image");
        }
        let indices = self.bytes.get(header(2)?..).and_then(|rest| rest.get(..width * height)).ok_or(CUT_OFF)?;
        let own_palette = || {
            // It follows the smallest mip level and a count of two bytes.
            let start = header(5)? + (width / 8) * (height / 8) + 2;
            self.bytes.get(start..).and_then(palette).ok_or(CUT_OFF)
        };
        Ok(MipTexture {
            width: width as u32,
            height: height as u32,
            indices: self.bytes.slice_ref(indices),
            palette: if self.has_own_palette { own_palette()? } else { *shared_palette },
            has_own_palette: self.has_own_palette,
        })
    }
}

impl MipTexture {
    /// Texels of the `clear` index become holes.
    pub fn pixels(&self, clear: Option<u8>) -> RgbaImage {
        let mut colours = self.palette.map(|[r, g, b]| [r, g, b, u8::MAX]);
        if let Some(index) = clear {
            colours[usize::from(index)] = [0; 4];
        }
        let texels: Vec<[u8; 4]> = self.indices.iter().map(|index| colours[usize::from(*index)]).collect();
        RgbaImage::from_raw(self.width, self.height, texels.into_flattened()).expect("there is an index for each texel")
    }
}
