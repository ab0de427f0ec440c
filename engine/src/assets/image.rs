use std::{
    fmt,
    io::{self, Cursor},
    sync::OnceLock,
};

use image::{DynamicImage, ImageError, ImageFormat, ImageReader, Limits, Rgba, RgbaImage, imageops};

use crate::{limits, stamp::Stamp};

pub struct Image {
    stamp: Stamp,
    pixels: RgbaImage,
    least_alpha: u8,
    is_translucent: OnceLock<bool>,
    /// Row by row, for an image with 16 bits a channel that is small enough to be a heightmap.
    precise_greys: Option<Vec<u16>>,
    /// The path of the missing image that it stands in for.
    stands_for: Option<String>,
    /// Below the data root. It is set when a world first uses the image.
    pub(super) path: OnceLock<String>,
}

impl Image {
    pub fn new(pixels: RgbaImage) -> Self {
        Self {
            stamp: Stamp::new(),
            least_alpha: pixels.pixels().map(|pixel| pixel[3]).min().unwrap_or(u8::MAX),
            pixels,
            is_translucent: OnceLock::new(),
            precise_greys: None,
            stands_for: None,
            path: OnceLock::new(),
        }
    }

    pub(super) fn standing_in_for(self, path: &str) -> Self {
        Self { stands_for: Some(path.into()), ..self }
    }

    pub(super) fn stands_for(&self) -> Option<&str> {
        self.stands_for.as_deref()
    }

    pub fn is_placeholder(&self) -> bool {
        self.stands_for.is_some()
    }

    /// Of its file, or of the one that it stands in for. An image inside a model has none.
    pub fn path(&self) -> Option<&str> {
        self.stands_for().or(self.path.get().map(String::as_str))
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut png = Vec::new();
        self.pixels.write_to(&mut Cursor::new(&mut png), ImageFormat::Png).map_err(io::Error::other)?;
        Ok(png)
    }

    /// `colours`, or white, with another image's alpha. If that has none, its grey is taken for alpha.
    pub(super) fn with_opacity(colours: Option<&Self>, opacity: &Self) -> Self {
        let (width, height) = opacity.pixels.dimensions();
        let mut pixels = match colours {
            Some(Self { pixels, .. }) if pixels.width() >= width && pixels.height() >= height => pixels.clone(),
            Some(Self { pixels, .. }) => imageops::resize(pixels, width, height, imageops::Nearest),
            None => RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4])),
        };
        let mask = imageops::resize(&opacity.pixels, pixels.width(), pixels.height(), imageops::Nearest);
        for (pixel, Rgba([grey, _, _, alpha])) in pixels.pixels_mut().zip(mask.pixels()) {
            pixel[3] = if opacity.is_solid() { *grey } else { *alpha };
        }
        Self::new(pixels)
    }

    /// `name` tells the format where the bytes do not, as with TGA.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name)).map_err(|e| e.to_string())?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut sizes = Limits::default();
        sizes.max_image_width = Some(limits::IMAGE_SIDE);
        sizes.max_image_height = Some(limits::IMAGE_SIDE);
        reader.limits(sizes);
        match reader.decode() {
            Ok(image) if image.width().min(image.height()) == 0 => Err("it has no pixels".into()),
            Ok(image) => {
                if format == ImageFormat::Jpeg && !has_jpeg_end(bytes) {
                    log::warn!("the JPEG image `{name}` is cut off, so part of it may be grey");
                }
                Ok(Self { precise_greys: precise_greys(&image), ..Self::new(image.into_rgba8()) })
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

    /// The mean of a pixel's red, green and blue, from 0 to 1, with all the bits that its file has.
    pub fn grey(&self, x: u32, y: u32) -> f64 {
        match &self.precise_greys {
            Some(greys) => f64::from(greys[(y * self.pixels.width() + x) as usize]) / f64::from(u16::MAX),
            None => self.pixels[(x, y)].0[..3].iter().copied().map(f64::from).sum::<f64>() / 3.0 / f64::from(u8::MAX),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.pixels.len() + self.precise_greys.as_deref().map_or(0, size_of_val)
    }

    /// From 0 to 1.
    pub(super) fn least_alpha(&self) -> f32 {
        f32::from(self.least_alpha) / f32::from(u8::MAX)
    }

    /// Whether any texel is neither solid nor wholly transparent.
    pub(super) fn is_translucent(&self) -> bool {
        *self.is_translucent.get_or_init(|| self.pixels.pixels().any(|pixel| (1..u8::MAX).contains(&pixel[3])))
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

fn precise_greys(image: &DynamicImage) -> Option<Vec<u16>> {
    let has_more_than_8_bits = image.color().bytes_per_pixel() > image.color().channel_count();
    if !has_more_than_8_bits || image.width().max(image.height()) > limits::HEIGHTMAP_SIDE {
        return None;
    }
    let mean = |channels: [u16; 3]| (channels.into_iter().map(u32::from).sum::<u32>() / 3) as u16;
    Some(image.to_rgb16().pixels().map(|pixel| mean(pixel.0)).collect())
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
