use std::{fmt, io::Cursor, sync::Arc};

use image::{ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::placeholder;
use crate::{limits, stamp::Stamp};

pub struct Image {
    stamp: Stamp,
    pixels: RgbaImage,
    least_alpha: u8,
    /// The path of the missing image that it stands in for.
    stands_for: Option<String>,
}

impl Image {
    pub fn new(pixels: RgbaImage) -> Self {
        Self {
            stamp: Stamp::new(),
            least_alpha: pixels.pixels().map(|pixel| pixel[3]).min().unwrap_or(u8::MAX),
            pixels,
            stands_for: None,
        }
    }

    pub(super) fn standing_in_for(self, path: &str) -> Self {
        Self { stands_for: Some(path.into()), ..self }
    }

    /// The cap and the side of a sky that is made of these. A whole bundled sky stands in for a missing image.
    pub(crate) fn sky(faces: [Arc<Self>; 2]) -> [Arc<Self>; 2] {
        [0, 1].map(|face| {
            faces[face].stands_for.as_ref().map_or(&faces[face], |path| &placeholder::sky(path)[face]).clone()
        })
    }

    /// `name` tells the format where the bytes do not, as with TGA.
    pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name)).map_err(|e| e.to_string())?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut sizes = Limits::default();
        (sizes.max_image_width, sizes.max_image_height) = (Some(limits::IMAGE_SIDE), Some(limits::IMAGE_SIDE));
        reader.limits(sizes);
        match reader.decode() {
            Ok(image) if image.width().min(image.height()) == 0 => Err("it has no pixels".into()),
            Ok(image) => {
                if format == ImageFormat::Jpeg && !has_jpeg_end(bytes) {
                    log::warn!("the JPEG image `{name}` is cut off, so part of it may be grey");
                }
                Ok(Self::new(image.into_rgba8()))
            }
            Err(ImageError::Limits(_)) => {
                Err(format!("the limit for an image is {} pixels a side", limits::IMAGE_SIDE))
            }
            Err(error) => Err(error.to_string()),
        }
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn pixels(&self) -> &RgbaImage {
        &self.pixels
    }

    /// Whether any texel is more than half transparent.
    pub fn has_holes(&self) -> bool {
        self.least_alpha < 128
    }

    /// Whether no texel is transparent at all.
    pub fn is_solid(&self) -> bool {
        self.least_alpha == u8::MAX
    }
}

/// The library fills in what a JPEG file lacks, and does not say so.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    // Application segments come first, and may hold a whole thumbnail.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xFF, 0xE0..=0xEF, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    memchr::memmem::rfind(rest, b"\xFF\xD9").is_some()
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.pixels.width(), self.pixels.height())
    }
}
