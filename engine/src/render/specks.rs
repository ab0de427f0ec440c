//! Seen whole in a flat wire view, a large world is mostly brushes of a pixel or two, hundreds to a spot. One of
//! each is enough.

use glam::{DMat3, DVec3, IVec2, UVec2};
use rustc_hash::FxHashSet;

use super::{
    Shading, View,
    mesh::{Kind, Piece},
};
use crate::{camera::Lens, diagnostics::System};

/// In pixels.
const LARGEST: u32 = 3;

pub struct Specks {
    eye: DVec3,
    pixels_from_eye: DMat3,
    centre: DVec3,
    drawn: FxHashSet<[IVec2; 2]>,
}

impl Specks {
    /// `None` for a view that must draw everything.
    pub fn of(view: &View, size: UVec2) -> Option<Self> {
        let Lens::Orthographic(height) = view.camera.lens else { return None };
        let axes = view.camera.axes;
        // Only along an axis do two corners give a box's extent in the picture.
        let is_square = [axes.x_axis, axes.y_axis].iter().all(|axis| axis.abs().max_element() == 1.0);
        (is_square && view.shading == Shading::Wire && view.switches.on(System::Lod)).then(|| Self {
            eye: view.camera.eye,
            pixels_from_eye: axes.transpose() * (f64::from(size.y) / height),
            centre: size.as_dvec2().extend(0.0) / 2.0,
            drawn: FxHashSet::default(),
        })
    }

    /// Whether a brush is tiny, and covers just the pixels of one that was asked about before.
    pub fn repeats(&mut self, piece: &Piece) -> bool {
        let pixel =
            |point: DVec3| (self.pixels_from_eye * (point - self.eye) + self.centre).truncate().floor().as_ivec2();
        let corners = [piece.bounds.min, piece.bounds.max].map(pixel);
        // Other pieces may not be drawn in wire, so they cannot stand for a brush.
        piece.kind == Kind::Brush && corners[0].chebyshev_distance(corners[1]) <= LARGEST && !self.drawn.insert(corners)
    }
}
