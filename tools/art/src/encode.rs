//! Pictures as the bytes of files.

use std::io::Cursor;

use anyhow::Result;
use color_quant::NeuQuant;
use image::{DynamicImage, ImageFormat, RgbaImage};

pub fn png(image: impl Into<DynamicImage>) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

/// With at most `colours`, which suits the look and takes a third of the room.
pub fn paletted_png(image: &RgbaImage, colours: usize) -> Result<Vec<u8>> {
    let sampling = (image.len() >> 18).clamp(1, 30) as i32;
    let palette = NeuQuant::new(sampling, colours, image);
    // The palette's alphas are only close, and the engine treats an image by whether they are exact.
    let is_solid = image.pixels().all(|p| p[3] == 255);
    let is_cut_out = image.pixels().all(|p| p[3] % 255 == 0);
    let exact = |alpha: u8| {
        if alpha > 250 || is_cut_out && alpha > 127 {
            255
        } else if alpha < 5 || is_cut_out {
            0
        } else {
            alpha
        }
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_compression(png::Compression::High);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_palette(palette.color_map_rgb());
    if !is_solid {
        encoder.set_trns(Vec::from_iter(palette.color_map_alpha().into_iter().map(exact)));
    }
    let indices: Vec<u8> = image.pixels().map(|pixel| palette.index_of(&pixel.0) as u8).collect();
    encoder.write_header()?.write_image_data(&indices)?;
    Ok(bytes)
}
