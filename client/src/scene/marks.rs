//! Draws the marks on the world's surfaces.

use glam::Vec3;
use ozone_engine::sim::WeaponStyle;

use super::{
    SceneBuilder,
    pictures::{Picture, SheetCell},
};
use crate::{
    marks::{MARK_SECONDS, Mark, MarkKind},
    random::seeded,
};

/// How far a mark lies off its surface.
const LIFT: f64 = 0.006;
/// One that looks smaller than this share of its distance is left out.
const SMALLEST: f64 = 0.005;

impl SceneBuilder<'_> {
    pub(super) fn marks(&mut self) {
        for mark in self.game.feedback.marks.newest_first() {
            let (centre, size) = (mark.projector.centre, mark.projector.size);
            let is_hidden = matches!(mark.kind, MarkKind::Blood(_)) && !self.shows_gore();
            if is_hidden || size < SMALLEST * centre.distance(self.camera.eye) {
                continue;
            }
            let age = self.now - mark.time;
            let alpha = ((MARK_SECONDS - age) / 5.0).min(1.0);
            let pick = seeded(centre, mark.time).f64();
            let (picture, glow, cooling) = match mark.kind {
                MarkKind::Hole => (SheetCell::hole(pick).lit(Vec3::ONE, alpha), Vec3::ZERO, 0.0),
                MarkKind::Gash => (SheetCell::GASH.lit(Vec3::ONE, alpha), Vec3::ZERO, 0.0),
                MarkKind::Burn(colour) => (SheetCell::BURN.lit(Vec3::ONE, alpha), colour * 2.5 + 0.3, 2.5),
                MarkKind::Scorch => {
                    (SheetCell::SCORCH.unlit(Vec3::ONE, alpha * 0.9), WeaponStyle::FLAME.powf(2.0), 1.2)
                }
                MarkKind::Blood(colour) => (SheetCell::splat(pick).lit(colour, alpha), Vec3::ZERO, 0.0),
            };
            self.mark(mark, picture, LIFT);
            if age < cooling {
                self.mark(mark, SheetCell::GLOW.shining(glow, 1.0 - age / cooling), 3.0 * LIFT);
            }
        }
    }

    fn mark(&mut self, Mark { projector, pieces, .. }: &Mark, picture: Picture, lift: f64) {
        let lit_at = projector.centre + projector.axes.z_axis * 0.3;
        let eye = self.camera.eye;
        for piece in pieces.iter().filter(|piece| piece.plane.distance(eye) > 0.0) {
            let last = piece.points.len() - 1;
            // A fan of quads, of which the last may be a triangle.
            for second in (1..last).step_by(2) {
                let points = [0, second, last.min(second + 2), second + 1].map(|corner| piece.points[corner]);
                let corners = points.map(|point| point + piece.plane.normal * lift);
                self.quad(picture, corners, points.map(|point| projector.place_of(point)), lit_at);
            }
        }
    }
}
