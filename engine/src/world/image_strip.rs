//! Images that hold several frames, one below the other.

use std::{ops::Range, sync::Arc};

use image::{RgbaImage, imageops};

use crate::{
    assets::{Assets, Image},
    limits,
    problem::Fault,
};

/// How many frames of the size of `still` a strip holds.
pub fn frames_in(strip: &Image, still: &Image) -> u32 {
    strip.pixels().height() / still.pixels().height()
}

/// The strip loops.
pub fn frame_of(strip: &Image, still: &Image, frame: u32) -> RgbaImage {
    let (width, height) = still.pixels().dimensions();
    imageops::crop_imm(strip.pixels(), 0, frame % frames_in(strip, still) * height, width, height).to_image()
}

/// `None`, with a warning, unless it is a whole number of frames of the size of `still`.
pub(super) fn read_strip(
    (path, span): &(&str, Range<usize>),
    still: Option<&Image>,
    assets: &Assets,
    faults: &mut Vec<Fault>,
) -> Option<Arc<Image>> {
    let loaded = assets.image(path);
    let is_missing = loaded.is_placeholder();
    let strip = loaded.report(span.clone(), faults);
    if is_missing {
        return None;
    }
    let fits = |still: &Image| {
        strip.pixels().width() == still.pixels().width()
            && strip.pixels().height().is_multiple_of(still.pixels().height())
            && frames_in(&strip, still) <= limits::FRAMES
    };
    if !still.is_some_and(fits) {
        let message = format!("`{path}` is not 1 to {} frames of the size of the face's image", limits::FRAMES);
        faults.push(Fault::warning("bad-value", span.clone(), message).hint("stack the frames from top to bottom"));
        return None;
    }
    Some(strip)
}
