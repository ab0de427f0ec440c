//! Finds the faces of visible brushes that no pixel shows. In a level of overlapping brushes they are most of the
//! triangles, and a software rasteriser spends a third of its time on them.

use glam::{DVec3, DVec4, Vec3A};
use rustc_hash::FxHashSet;

use super::{
    scan::{ScanConverter, side_of_box},
    span_buffer::SpanBuffer,
};
use crate::{
    profile_count, profile_scope,
    render::{
        scene::{
            mesh::{EDGE_ON_MARGIN, FaceRole, Fan, MeshPiece, Occluder},
            stored_chunk::StoredChunk,
        },
        strategy::FrameParams,
    },
};

/// With more in view they are small, and drawing them costs less than testing their faces.
const MOST_PIECES: usize = 1000;
/// Of the depth buffer, with some to spare.
const DEPTH_STEP: f64 = 1.0 / (1 << 22) as f64;
/// What testing one row of a face costs, and what setting up a triangle does, as numbers of hidden pixels.
const ROW_COST: usize = 10;
const TRIANGLE_COST: usize = 350;
/// After a view in which the test has cost more than it saved, it is left out for this many.
const VIEWS_OF_REST: usize = 30;

struct TestedFan {
    first_vertex: u32,
    /// In the span buffer.
    face: u32,
    /// Of drawing it, in hidden pixels.
    cost: usize,
}

#[derive(Default)]
pub struct HiddenFaces {
    scan: ScanConverter,
    spans: SpanBuffer,
    rows_tested: usize,
    views_to_rest: usize,
    tested: Vec<TestedFan>,
    /// By their first vertices.
    hidden: FxHashSet<u32>,
}

impl HiddenFaces {
    pub fn contains(&self, fan: &Fan) -> bool {
        self.hidden.contains(&fan.first)
    }

    pub fn clear(&mut self) {
        self.hidden.clear();
    }

    pub fn find<'a>(
        &mut self,
        frame: &FrameParams,
        pieces: impl ExactSizeIterator<Item = (&'a StoredChunk, &'a MeshPiece)>,
    ) {
        self.views_to_rest = self.views_to_rest.saturating_sub(1);
        if self.views_to_rest > 0 || pieces.len() > MOST_PIECES {
            return;
        }
        profile_scope!("ozone.hiddenFaces");
        let camera = &frame.view.camera;
        self.scan.aim(camera, frame.size);
        self.spans.clear(frame.size, (DEPTH_STEP / camera.near) as f32);
        self.tested.clear();
        let from_pixels = self.scan.projection.inverse().transpose();
        for (chunk, piece) in pieces {
            // The pieces into which the side of a box is cut for lighting are tested as one.
            let is_one_face = |a: &Fan, b: &Fan| piece.cover == Occluder::Box && a.plane == b.plane;
            for fans in chunk.fans[piece.fans()].chunk_by(is_one_face) {
                let plane = fans[0].plane.as_dvec4();
                let height = plane.dot(camera.eye.extend(1.0));
                if fans[0].role == FaceRole::Buried || height <= f64::from(EDGE_ON_MARGIN) {
                    continue;
                }
                let nearness = from_pixels * plane.truncate() / -height;
                let added = match piece.cover {
                    Occluder::None => None,
                    Occluder::Box => self.add(nearness, side_of_box(&piece.bounds, side_facing(plane)).into_iter()),
                    Occluder::Fans(start) => self.add(nearness, chunk.occluder_outline(piece, start, &fans[0])),
                };
                let Some((face, pixels)) = added else { continue };
                self.tested.extend(fans.iter().map(|fan| {
                    let cost = pixels / fans.len() + TRIANGLE_COST * fan.triangles().count();
                    TestedFan { first_vertex: fan.first, face, cost }
                }));
            }
        }

        let may_show = self.spans.finish();
        self.tested.retain(|fan| !may_show[fan.face as usize]);
        self.hidden.extend(self.tested.iter().map(|fan| fan.first_vertex));
        profile_count!("cull.hiddenFaces", self.hidden.len());
        let saved: usize = self.tested.iter().map(|fan| fan.cost).sum();
        if saved < ROW_COST * std::mem::take(&mut self.rows_tested) {
            self.views_to_rest = VIEWS_OF_REST;
        }
    }

    /// Returns its number and its area, unless it is so thin that the driver's rounding decides which pixels it gets.
    fn add(
        &mut self,
        nearness: DVec3,
        outline: impl DoubleEndedIterator<Item = DVec3> + Clone,
    ) -> Option<(u32, usize)> {
        let at_centres = nearness.with_z(nearness.dot(DVec3::new(0.5, 0.5, 1.0)));
        let face = self.spans.add_face(Vec3A::from(at_centres.as_vec3()));
        let (mut pixels, mut hint) = (0, 0);
        let rows = self.scan.polygon(outline);
        self.rows_tested += rows.len();
        for row in rows.clone() {
            let columns = self.scan.columns(row);
            if !columns.is_empty() {
                pixels += columns.len();
                self.spans.insert(face, row, columns, &mut hint);
            }
        }
        (pixels > rows.len() && rows.len() > 1).then_some((face, pixels))
    }
}

/// As a box's sides are numbered.
fn side_facing(plane: DVec4) -> usize {
    let axis = plane.truncate().abs().max_position();
    2 * axis + usize::from(plane[axis] > 0.0)
}
