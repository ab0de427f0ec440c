//! Finds where boxes and faces lie on the screen, in pixels.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, UVec2, Vec3, Vec4};

use super::edge_scan::{EdgeScanner, centres};
use crate::{camera::Camera, geometry::Aabb};

/// In pixels, for the driver's rounding.
pub const PIXEL_MARGIN: f32 = 0.1;

/// The pixels that something could touch, and its least depth.
pub struct ScreenBox {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    pub nearest: f32,
}

/// The four corners of a box's bottom, and those of its top.
pub struct ProjectedBox {
    across: [Vec4; 2],
    up: [Vec4; 2],
    depths: [Vec4; 2],
}

impl ProjectedBox {
    /// As a flat box.
    #[inline(always)]
    pub fn side(&self, side: usize) -> Self {
        let of_side = |[bottom, top]: [Vec4; 2]| {
            let all = [bottom.to_array(), top.to_array()];
            [Vec4::from_array(SIDES[side].map(|(corner, _)| all[corner / 4][corner % 4])); 2]
        };
        Self { across: of_side(self.across), up: of_side(self.up), depths: of_side(self.depths) }
    }
}

#[derive(Default)]
pub struct Projector {
    pub size: UVec2,
    pub eye: DVec3,
    /// From an offset from the eye to pixels times depth, and depth.
    pub projection: DMat3,
    near: f64,
}

impl Projector {
    /// For a perspective camera.
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let (half, forward) = (size.as_dvec2() / 2.0, camera.forward());
        let focal = half.y / camera.axes.y_axis.dot(camera.unproject(1.0, DVec2::Y, 1.0) - camera.eye);
        let rows =
            [camera.axes.x_axis * focal + forward * half.x, camera.axes.y_axis * focal + forward * half.y, forward];
        let projection = DMat3::from_cols(rows[0], rows[1], rows[2]).transpose();
        Self { size, eye: camera.eye, projection, near: camera.near }
    }

    #[inline]
    pub fn project_box(&self, bounds: &Aabb) -> ProjectedBox {
        let corner = (self.projection * (bounds.min - self.eye)).as_vec3();
        let [x, y, z] = [0, 1, 2].map(|axis| (self.projection.col(axis) * bounds.size()[axis]).as_vec3());
        let [across, up, depths] = [0, 1, 2].map(|part| {
            let bottom = corner[part] + Vec4::new(0.0, x[part], y[part], x[part] + y[part]);
            [bottom, bottom + z[part]]
        });
        let in_pixels = |[bottom, top]: [Vec4; 2]| [bottom / depths[0], top / depths[1]];
        ProjectedBox { across: in_pixels(across), up: in_pixels(up), depths }
    }

    /// It is grown by `margin` pixels. `None` if the near plane may cut it.
    #[inline]
    pub fn screen_box(&self, corners: &ProjectedBox, margin: f32) -> Option<ScreenBox> {
        let nearest = corners.depths[0].min(corners.depths[1]).min_element();
        if nearest < self.near as f32 {
            return None;
        }
        let span = |[bottom, top]: [Vec4; 2], count| {
            let start = bottom.min(top).min_element() - margin;
            let end = bottom.max(top).max_element() + margin;
            centres(start.into(), end.into(), &(0..count))
        };
        Some(ScreenBox { columns: span(corners.across, self.size.x), rows: span(corners.up, self.size.y), nearest })
    }

    /// Scans a box's silhouette, unless the near plane may cut it.
    pub fn scan_silhouette(&self, bounds: &Aabb, scanner: &mut EdgeScanner) -> bool {
        let mut pixels = [DVec2::ZERO; 8];
        for (pixel, corner) in pixels.iter_mut().zip(bounds.corners()) {
            let corner = self.projection * (corner - self.eye);
            if corner.z < self.near {
                return false;
            }
            *pixel = corner.truncate() / corner.z;
        }
        let is_front = front_sides(bounds, self.eye);
        scanner.begin();
        for (side, _) in SIDES.iter().zip(is_front).filter(|(_, is_front)| *is_front) {
            for (at, (corner, _)) in side.iter().enumerate().filter(|(_, (_, beyond))| !is_front[*beyond]) {
                scanner.add_edge(pixels[*corner], pixels[side[(at + 1) % 4].0]);
            }
        }
        true
    }

    /// Adds to `outline` the corners of what lies beyond the near plane. Returns its least depth.
    #[inline]
    pub fn polygon(&self, points: impl DoubleEndedIterator<Item = DVec3> + Clone, outline: &mut Vec<DVec2>) -> f64 {
        let points = points.map(|point| self.projection * (point - self.eye));
        let mut nearest = f64::INFINITY;
        let Some(mut from) = points.clone().next_back() else { return nearest };
        for to in points {
            if (from.z < self.near) != (to.z < self.near) {
                outline.push(from.lerp(to, (self.near - from.z) / (to.z - from.z)).truncate() / self.near);
            }
            if to.z >= self.near {
                outline.push(to.truncate() / to.z);
            }
            nearest = if to.z < nearest { to.z } else { nearest };
            from = to;
        }
        nearest.max(self.near)
    }
}

/// The corners of each side of a box, -X first, and the side beyond the edge that starts at each.
const SIDES: [[(usize, usize); 4]; 6] = [
    [(0, 2), (4, 5), (6, 3), (2, 4)],
    [(1, 4), (3, 3), (7, 5), (5, 2)],
    [(0, 4), (1, 1), (5, 5), (4, 0)],
    [(2, 0), (6, 5), (7, 1), (3, 4)],
    [(0, 0), (2, 3), (3, 1), (1, 2)],
    [(4, 2), (5, 1), (7, 3), (6, 0)],
];

/// Whether each side of a box is turned toward the eye.
pub fn front_sides(bounds: &Aabb, eye: DVec3) -> [bool; 6] {
    let (below, above) = (eye.cmplt(bounds.min), eye.cmpgt(bounds.max));
    [below.x, above.x, below.y, above.y, below.z, above.z]
}

/// The side of a box that has this normal.
pub fn side_facing(normal: Vec3) -> usize {
    // Each axis gives an odd number, with the side's sign.
    let signed = normal.dot(Vec3::new(1.0, 3.0, 5.0));
    (signed.abs() + 0.5) as usize - usize::from(signed < 0.0)
}

pub fn side_of_box(bounds: &Aabb, side: usize) -> [DVec3; 4] {
    let corners = bounds.corners();
    SIDES[side].map(|(corner, _)| corners[corner])
}
