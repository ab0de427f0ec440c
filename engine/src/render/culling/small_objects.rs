//! Small-object culling. Seen whole in a flat wire view, a large world is mostly brushes of a pixel or two, hundreds
//! to a spot. One of each is enough.

use glam::{DMat3, DVec3, IVec2};
use rustc_hash::FxHashSet;

use crate::{
    camera::Lens,
    render::{
        scene::mesh::{MeshPiece, PieceKind},
        strategy::FrameParams,
    },
};

/// In pixels.
const LARGEST: u32 = 3;

pub struct SmallObjectFilter {
    eye: DVec3,
    pixels_from_eye: DMat3,
    centre: DVec3,
    drawn: FxHashSet<[IVec2; 2]>,
}

impl SmallObjectFilter {
    /// `None` for a view that must draw everything.
    pub fn of(frame: &FrameParams) -> Option<Self> {
        let FrameParams { view, size, .. } = *frame;
        let Lens::Orthographic(height) = view.camera.lens else { return None };
        let axes = view.camera.axes;
        // Only along an axis do two corners give a box's extent in the picture.
        let is_square = [axes.x_axis, axes.y_axis].iter().all(|axis| axis.abs().max_element() == 1.0);
        (is_square && frame.strategy.culls_small_objects).then(|| Self {
            eye: view.camera.eye,
            pixels_from_eye: axes.transpose() * (f64::from(size.y) / height),
            centre: size.as_dvec2().extend(0.0) / 2.0,
            drawn: FxHashSet::default(),
        })
    }

    /// Whether a brush is tiny, and covers just the pixels of one that was asked about before.
    pub fn is_repeat(&mut self, piece: &MeshPiece) -> bool {
        let pixel =
            |point: DVec3| (self.pixels_from_eye * (point - self.eye) + self.centre).truncate().floor().as_ivec2();
        let corners = [piece.bounds.min, piece.bounds.max].map(pixel);
        // Other pieces may not be drawn in wire, so they cannot stand for a brush.
        piece.kind == PieceKind::Brush
            && corners[0].chebyshev_distance(corners[1]) <= LARGEST
            && !self.drawn.insert(corners)
    }
}
