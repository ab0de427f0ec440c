//! A contact sheet: every picture with its name.

use anyhow::Result;
use glam::dvec2;
use image::{Rgba, RgbaImage, imageops};

use crate::{encode, paint::lettering::Lettering};

const SIDE: u32 = 192;
const CAPTION: u32 = 20;
const COLUMNS: u32 = 10;

/// A small picture is repeated to fill its square, which shows its seams.
pub fn contact_sheet(files: &[(&str, Vec<u8>)]) -> Result<Vec<u8>> {
    let pictures: Vec<_> = files.iter().filter(|(path, _)| path.ends_with(".png")).collect();
    let width = SIDE + 4;
    let height = SIDE + CAPTION;
    let rows = (pictures.len() as u32).div_ceil(COLUMNS).max(1);
    let mut sheet = RgbaImage::from_pixel(COLUMNS * width, rows * height, Rgba([40, 40, 48, 255]));
    for (index, (path, bytes)) in (0..).zip(pictures) {
        let left = index % COLUMNS * width;
        let top = index / COLUMNS * height;
        let mut picture = image::load_from_memory(bytes)?;
        if picture.width() > SIDE {
            picture = picture.thumbnail(SIDE, SIDE);
        }
        let mut square = RgbaImage::new(SIDE, SIDE);
        imageops::tile(&mut square, &picture.into_rgba8());
        imageops::overlay(&mut sheet, &square, left.into(), top.into());
        let name = path.trim_start_matches("Tex/").trim_end_matches(".png");
        let name = Lettering::new(name, dejavu::sans::regular(), 14.0, SIDE as f32);
        let caption = RgbaImage::from_fn(SIDE, CAPTION, |x, y| {
            let offset = dvec2(x.into(), y.into()) + 0.5 - dvec2(SIDE.into(), CAPTION.into()) / 2.0;
            Rgba([230, 230, 230, (255.0 * name.cover(offset)) as u8])
        });
        imageops::overlay(&mut sheet, &caption, left.into(), (top + SIDE).into());
    }
    encode::png(sheet)
}
