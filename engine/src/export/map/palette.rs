//! From colours to the indices of Quake's palette.

use std::ops::Range;

use image::Rgba;
use rustc_hash::FxHashMap;

use crate::quake::{FENCE_HOLE, FIRST_FULLBRIGHT, WadPalette};

/// The colours that a texel may take.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shades {
    Lit,
    Fullbright,
    Any,
    /// In the front layer of a sky, the first is clear.
    Cloud,
}

pub struct Quantiser {
    palette: WadPalette,
    known: FxHashMap<([u8; 3], Shades), u8>,
}

impl Shades {
    fn indices(self) -> Range<u8> {
        match self {
            Self::Lit => 0..FIRST_FULLBRIGHT,
            Self::Fullbright => FIRST_FULLBRIGHT..FENCE_HOLE,
            Self::Any => 0..FENCE_HOLE,
            Self::Cloud => 1..FENCE_HOLE,
        }
    }
}

impl Quantiser {
    pub fn new(palette: WadPalette) -> Self {
        Self { palette, known: FxHashMap::default() }
    }

    pub fn nearest(&mut self, Rgba([r, g, b, _]): Rgba<u8>, shades: Shades) -> u8 {
        *self.known.entry(([r, g, b], shades)).or_insert_with(|| {
            let distance = |index: &u8| difference([r, g, b], self.palette[usize::from(*index)]);
            shades.indices().min_by_key(distance).unwrap_or_default()
        })
    }
}

/// A change of hue counts for more than one of brightness, which keeps a wall from turning blotchy.
fn difference(a: [u8; 3], b: [u8; 3]) -> i32 {
    let [r, g, b] = [0, 1, 2].map(|channel| i32::from(a[channel]) - i32::from(b[channel]));
    (3 * r + 6 * g + b).pow(2) / 25 + (r - g).pow(2) * 2 + (b - g).pow(2) * 2
}
