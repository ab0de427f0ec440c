//! The images that Quake's conventions make of a texture: its holes, its fullbright texels, its frames and a sky's layers.

use image::{GenericImageView, Rgba, RgbaImage};

use super::{
    textures::{TextureLibrary, TextureSource},
    wad::{FENCE_HOLE, FIRST_FULLBRIGHT},
};
use crate::limits;

pub const SKY_HOLE: u8 = 0;
/// The letters after the `+` of an animation's frames, before it is activated and after.
pub const FRAME_LETTERS: [&str; 2] = ["0123456789", "abcdefghij"];

pub struct TextureImages {
    pub colours: RgbaImage,
    /// Clear but for its fullbright texels, if it has any.
    pub fullbright: Option<RgbaImage>,
}

impl TextureImages {
    pub fn new(name: &str, source: &TextureSource) -> Self {
        let texture = match source {
            TextureSource::Wad(texture) => texture,
            TextureSource::Loose(pixels) => return Self { colours: pixels.clone(), fullbright: None },
        };
        let hole = name.starts_with('{').then_some(FENCE_HOLE);
        let colours = texture.pixels(hole);
        let is_fullbright = |index: &u8| *index >= FIRST_FULLBRIGHT && Some(*index) != hole;
        let fullbright = (!texture.has_own_palette && texture.indices.iter().any(is_fullbright)).then(|| {
            let mut bright = colours.clone();
            let lit = bright.pixels_mut().zip(&texture.indices).filter(|(_, index)| !is_fullbright(index));
            lit.for_each(|(pixel, _)| *pixel = Rgba([0; 4]));
            bright
        });
        Self { colours, fullbright }
    }

    /// Strips of the frames that a texture such as `+0name` or `+aname` is one of, and the name of the first.
    /// `None` if it has no others of its size.
    pub fn animation(&self, name: &str, library: &mut TextureLibrary) -> Option<(String, Self)> {
        let (letter, rest) = name.strip_prefix('+')?.split_at_checked(1)?;
        let letters = FRAME_LETTERS.into_iter().find(|letters| letters.contains(letter))?;
        let names: Vec<String> = letters.chars().map(|letter| format!("+{letter}{rest}")).collect();
        let frame = |name: &String| {
            let frame = Self::new(name, &library.read(name).ok()??);
            (frame.colours.dimensions() == self.colours.dimensions()).then_some(frame)
        };
        let frames: Vec<Self> = names.iter().map_while(frame).collect();
        let (width, height) = self.colours.dimensions();
        if frames.len() < 2 || height * frames.len() as u32 > limits::IMAGE_SIDE {
            return None;
        }
        let strip = |image: fn(&Self) -> Option<&RgbaImage>| {
            let texel =
                |x, y: u32| image(&frames[(y / height) as usize]).map_or(Rgba([0; 4]), |own| own[(x, y % height)]);
            RgbaImage::from_fn(width, height * frames.len() as u32, texel)
        };
        let has_fullbright = frames.iter().any(|frame| frame.fullbright.is_some());
        let fullbright = has_fullbright.then(|| strip(|frame| frame.fullbright.as_ref()));
        Some((names[0].clone(), Self { colours: strip(|frame| Some(&frame.colours)), fullbright }))
    }
}

/// The back and the front. A texture that is not twice as wide as it is high is one layer.
pub fn sky_layers(source: &TextureSource) -> (RgbaImage, Option<RgbaImage>) {
    let (solid, holed) = match source {
        TextureSource::Wad(texture) => (texture.pixels(None), texture.pixels(Some(SKY_HOLE))),
        TextureSource::Loose(pixels) => (pixels.clone(), pixels.clone()),
    };
    let (width, side) = solid.dimensions();
    if width != 2 * side {
        return (solid, None);
    }
    (solid.view(side, 0, side, side).to_image(), Some(holed.view(0, 0, side, side).to_image()))
}
