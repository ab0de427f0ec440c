//! Finds the faces of visible brushes and the triangles of terrain that no pixel shows. In a level of overlapping
//! brushes they are most of the triangles, and a software rasteriser spends a third of its time on them.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, Vec3A};
use rustc_hash::FxHashSet;

use super::{
    edge_scan::centres,
    projector::{PIXEL_MARGIN, Projector, ScreenBox, side_facing, side_of_box},
    span_culler::{ScreenShape, ScreenShapes, SpanCuller},
    visibility::VisiblePiece,
};
use crate::{
    geometry::Aabb,
    profile_count, profile_scope,
    render::{
        scene::{
            GpuScene,
            mesh::{EDGE_ON_MARGIN, FaceRole, Fan, Occluder, PieceKind},
        },
        strategy::FrameParams,
    },
};

/// Of the depth buffer, with some to spare.
const DEPTH_STEP: f64 = 1.0 / (1 << 22) as f64;

#[derive(Default)]
pub struct HiddenFaces {
    culler: SpanCuller,
    is_pending: bool,
    /// Each one's first vertex, and its shape.
    fans: Vec<(u32, usize)>,
    /// The shapes of the terrain's triangles, in their order.
    triangles: Range<usize>,
    /// By shape.
    may_show: Vec<bool>,
    /// By their first vertices.
    hidden: FxHashSet<u32>,
}

impl HiddenFaces {
    /// It includes the sides of boxes that were known to be hidden before.
    pub fn contains(&self, piece: &VisiblePiece, fan: &Fan) -> bool {
        piece.is_hidden(fan) || self.hidden.contains(&fan.first)
    }

    /// By its place among those that [`Self::start`] was given.
    pub fn contains_triangle(&self, at: usize) -> bool {
        self.may_show[self.triangles.clone()].get(at) == Some(&false)
    }

    pub fn clear(&mut self) {
        self.is_pending = false;
        self.fans.clear();
        self.triangles = 0..0;
        self.may_show.clear();
        self.hidden.clear();
    }

    /// The work goes on in the background until [`Self::finish`]. A triangle that is `None` is left untested.
    pub fn start(
        &mut self,
        scene: &GpuScene,
        frame: &FrameParams,
        pieces: &[VisiblePiece],
        triangles: impl Iterator<Item = Option<[DVec3; 3]>>,
    ) {
        profile_scope!("ozone.hiddenFaces");
        {
            let mut shapes = self.culler.shapes();
            let mut builder = ShapeBuilder::new(frame, &mut shapes, &mut self.may_show);
            pieces.iter().for_each(|visible| builder.add_piece(scene, visible, &mut self.fans));
            let first = builder.may_show.len();
            triangles.for_each(|triangle| builder.add_triangle(triangle));
            self.triangles = first..self.may_show.len();
        }
        self.culler.start();
        self.is_pending = true;
    }

    pub fn finish(&mut self) {
        if !std::mem::take(&mut self.is_pending) {
            return;
        }
        profile_scope!("ozone.hiddenFaces");
        self.culler.finish(|shape| self.may_show[shape] = true);
        self.hidden.extend(self.fans.iter().filter(|(_, shape)| !self.may_show[*shape]).map(|(first, _)| first));
        let triangles = self.may_show[self.triangles.clone()].iter().filter(|may_show| !**may_show);
        profile_count!("cull.hiddenFaces", self.hidden.len() + triangles.count());
    }
}

struct ShapeBuilder<'a> {
    projector: Projector,
    /// From a plane's normal to factors for a pixel's column, its row and 1.
    to_pixels: DMat3,
    all: &'a mut ScreenShapes,
    /// By shape. So far it has those that cannot be tested.
    may_show: &'a mut Vec<bool>,
}

impl<'a> ShapeBuilder<'a> {
    fn new(frame: &FrameParams, all: &'a mut ScreenShapes, may_show: &'a mut Vec<bool>) -> Self {
        let camera = &frame.view.camera;
        all.size = frame.size;
        all.tolerance = (DEPTH_STEP / camera.near) as f32;
        all.shapes.clear();
        all.corners.clear();
        let projector = Projector::new(camera, frame.size);
        let to_centres = DMat3::from_translation(DVec2::splat(0.5));
        Self { to_pixels: (projector.projection.inverse() * to_centres).transpose(), projector, all, may_show }
    }

    /// Adds to `tested` the first vertex and the shape of each of its fans.
    fn add_piece(&mut self, scene: &GpuScene, visible: &VisiblePiece, tested: &mut Vec<(u32, usize)>) {
        let (chunk, piece) = visible.place.resolve(scene);
        let fans = &chunk.fans[piece.fans()];
        let start = match piece.cover {
            // Its sections stand for it.
            Occluder::None if piece.kind == PieceKind::SplitBrush => return,
            Occluder::None => {
                tested.extend(fans.iter().map(|fan| (fan.first, self.may_show.len())));
                return self.add_box(&piece.bounds);
            }
            Occluder::Box => None,
            Occluder::Fans(start) => Some(start),
        };
        // The pieces into which the side of a box is cut for lighting are tested as one.
        for fans in fans.chunk_by(|a, b| start.is_none() && a.plane == b.plane) {
            let plane = fans[0].plane.as_dvec4();
            let height = plane.dot(self.projector.eye.extend(1.0));
            if fans[0].role == FaceRole::Buried || height <= f64::from(EDGE_ON_MARGIN) || visible.is_hidden(&fans[0]) {
                continue;
            }
            tested.extend(fans.iter().map(|fan| (fan.first, self.may_show.len())));
            let slope = plane.truncate() / -height;
            match start {
                None => {
                    self.add_face(slope, side_of_box(&piece.bounds, side_facing(fans[0].plane.truncate())).into_iter())
                }
                Some(start) => self.add_face(slope, chunk.occluder_outline(piece, start, &fans[0])),
            }
        }
    }

    fn add_triangle(&mut self, triangle: Option<[DVec3; 3]>) {
        let Some(corners @ [a, b, c]) = triangle else { return self.add_untested(true) };
        let normal = (b - a).cross(c - a).normalize();
        let height = normal.dot(self.projector.eye - a);
        if height > f64::from(EDGE_ON_MARGIN) {
            self.add_face(normal / -height, corners.into_iter());
        } else {
            self.add_untested(height > -f64::from(EDGE_ON_MARGIN));
        }
    }

    /// `slope` is its normal over its distance along that from the eye.
    #[inline]
    fn add_face(&mut self, slope: DVec3, corners: impl DoubleEndedIterator<Item = DVec3> + Clone) {
        let first = self.all.corners.len();
        let nearest = self.projector.polygon(corners, &mut self.all.corners) as f32;
        let Some(mut from) = self.all.corners[first..].last().copied() else { return self.add_untested(false) };
        let (mut min, mut max, mut twice_area) = (from, from, 0.0);
        for to in &self.all.corners[first..] {
            (min, max) = (min.min(*to), max.max(*to));
            twice_area += to.perp_dot(std::mem::replace(&mut from, *to));
        }
        let (margin, size) = (f64::from(PIXEL_MARGIN), self.projector.size);
        let columns = centres(min.x - margin, max.x + margin, &(0..size.x));
        let rows = if columns.is_empty() { 0..0 } else { centres(min.y - margin, max.y + margin, &(0..size.y)) };
        self.may_show.push(false);
        self.all.shapes.push(ScreenShape {
            reach: ScreenBox { columns, rows, nearest },
            outline: first..self.all.corners.len(),
            nearness: Vec3A::from((self.to_pixels * slope).as_vec3()),
            // The driver's rounding decides which pixels so thin a face gets.
            is_tested_as_box: twice_area < 2.0 * (max - min).max_element(),
        });
    }

    fn add_box(&mut self, bounds: &Aabb) {
        // Or a face in the plane of one of its sides could hide it, by rounding.
        let corners = self.projector.project_box(&bounds.grown(EDGE_ON_MARGIN.into()));
        match self.projector.screen_box(&corners, PIXEL_MARGIN) {
            Some(reach) if reach.columns.is_empty() => self.add_untested(false),
            Some(reach) => self.add_reach(reach, false),
            None => self.add_untested(true),
        }
    }

    fn add_untested(&mut self, may_show: bool) {
        self.add_reach(ScreenBox { columns: 0..0, rows: 0..0, nearest: 0.0 }, may_show);
    }

    fn add_reach(&mut self, reach: ScreenBox, may_show: bool) {
        self.may_show.push(may_show);
        self.all.shapes.push(ScreenShape { reach, outline: 0..0, nearness: Vec3A::ZERO, is_tested_as_box: true });
    }
}
