//! Text as a mask that painters can carve or gild.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use glam::DVec2;
use image::{GrayImage, Luma, imageops};

/// A line of text about the point (0, 0).
pub struct Lettering(GrayImage);

impl Lettering {
    /// At most `height` tall, and smaller if that would be wider than `width`.
    pub fn new(text: &str, font: &[u8], height: f32, width: f32) -> Self {
        let font = FontRef::try_from_slice(font).expect("the fonts are built in");
        let length = |size: f32| text.chars().map(|c| font.as_scaled(size).h_advance(font.glyph_id(c))).sum::<f32>();
        let size = height.min(height * width / length(height));
        let mut mask = GrayImage::new(width as u32 + 8, 2 * height as u32);
        let mut pen = point((mask.width() as f32 - length(size)) / 2.0, (height + 0.31 * size).round());
        for id in text.chars().map(|letter| font.glyph_id(letter)) {
            if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(size, pen)) {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    let texel = &mut mask[(corner.x as u32 + x, corner.y as u32 + y)];
                    *texel = Luma([texel[0].max((255.0 * cover) as u8)]);
                });
            }
            pen.x += font.as_scaled(size).h_advance(id);
        }
        Self(mask)
    }

    /// From 0 off the letters to 1 on them.
    pub fn cover(&self, offset: DVec2) -> f64 {
        let at = offset.as_vec2() + glam::UVec2::from(self.0.dimensions()).as_vec2() / 2.0 - 0.5;
        imageops::interpolate_bilinear(&self.0, at.x, at.y).map_or(0.0, |texel| f64::from(texel[0]) / 255.0)
    }
}
