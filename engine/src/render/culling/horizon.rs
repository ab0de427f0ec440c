//! Horizon culling: what terrain hides. For each bearing and distance from the eye it keeps the steepest line of sight
//! that has surely gone underground by then.
//!
//! Bearings and distances are measured on a diamond, where `|x| + |y|` is the distance. So nothing needs a root or an
//! angle, and the part of a ring between two bearings is straight.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use super::lod::LodTolerance;
use crate::{
    geometry::Aabb,
    render::{
        scene::{
            GpuScene,
            terrain::{is_below_eye, min_mipmap::MinMipmap},
        },
        strategy::FrameParams,
    },
    world::Terrain,
};

const SECTORS: i32 = 256;
const NEAREST_RING: f32 = 4.0;
/// Eight to each doubling of the distance, up to 1,024.
const RINGS: usize = 65;
/// Without these bits of its mantissa, a float counts in eighths of a doubling.
const RING_SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - 3;

#[derive(Default)]
pub struct Horizon {
    eye: DVec3,
    /// By ring, and then by sector. It is empty if no terrain hides anything.
    slopes: Vec<f32>,
}

impl Horizon {
    pub fn find(&mut self, scene: &GpuScene, frame: &FrameParams) {
        let camera = &frame.view.camera;
        self.eye = camera.eye;
        self.slopes.clear();
        if !frame.strategy.culls_occluded {
            return;
        }
        // From anywhere else one can look in under its edge, and through its back.
        let occluders = scene.terrains.stored.iter().filter(|stored| {
            stored.terrain.material().is_opaque()
                && !frame.view.hides(Some(stored.line))
                && is_below_eye(&stored.terrain, camera)
        });
        let tolerance = LodTolerance::new(frame);
        for stored in occluders {
            if self.slopes.is_empty() {
                // Nothing shows in the sectors that are out of view.
                self.slopes.resize(RINGS * SECTORS as usize, f32::MAX);
                for sector in sectors_in_view(frame) {
                    (0..RINGS).for_each(|ring| self.slopes[place(ring, sector)] = f32::MIN);
                }
            }
            let holes = self.nearest_holes(&stored.terrain);
            for sector in sectors_in_view(frame) {
                self.raise(sector, &stored.lowest, holes[place(0, sector)], &tolerance);
            }
        }
    }

    /// For each sector, how far off its first hole may be. A line of sight that goes in there runs on underground.
    fn nearest_holes(&self, terrain: &Terrain) -> [f64; SECTORS as usize] {
        let mut distances = [f64::INFINITY; SECTORS as usize];
        for hole in terrain.hole_bounds() {
            let (min, max) = ((hole.min - self.eye).truncate(), (hole.max - self.eye).truncate());
            let nearest = min.max(-max).max(DVec2::ZERO).element_sum();
            let corners = [min, max, min.with_x(max.x), min.with_y(max.y)];
            for sector in if nearest < 1.0 { 0..=SECTORS - 1 } else { sectors_of(corners) } {
                distances[place(0, sector)] = nearest.min(distances[place(0, sector)]);
            }
        }
        distances
    }

    fn raise(&mut self, sector: i32, ground: &MinMipmap, reach: f64, tolerance: &LodTolerance) {
        /// For what the depth buffer cannot tell apart.
        const MARGIN: f64 = 0.05;
        const RELATIVE_MARGIN: f64 = 0.001;
        let (centre, from, to) = (self.eye.truncate(), direction_of(sector), direction_of(sector + 1));
        let mut steepest = f32::MIN;
        for ring in 0..RINGS {
            let radius = f64::from(f32::from_bits(NEAREST_RING.to_bits() + ((ring as u32) << RING_SHIFT)));
            if radius < reach
                && let Some(lowest) = ground.lowest_between(centre + from * radius, centre + to * radius)
            {
                let rise = f64::from(lowest) - self.eye.z;
                // A stitched leaf may lie twice its error below the true ground.
                let margin = MARGIN + RELATIVE_MARGIN * radius + 2.0 * tolerance.for_meshes_at(radius + rise.abs());
                steepest = steepest.max(((rise - margin) / radius) as f32);
            }
            let slope = &mut self.slopes[place(ring, sector)];
            *slope = slope.max(steepest);
        }
    }

    pub fn hides(&self, bounds: &Aabb) -> bool {
        if self.slopes.is_empty() {
            return false;
        }
        let (min, max) = ((bounds.min - self.eye).truncate(), (bounds.max - self.eye).truncate());
        let nearest = min.max(-max).max(DVec2::ZERO).element_sum();
        if nearest < f64::from(NEAREST_RING) {
            return false;
        }
        let ring = ((((nearest as f32).to_bits() - NEAREST_RING.to_bits()) >> RING_SHIFT) as usize).min(RINGS - 1);
        let rise = bounds.max.z - self.eye.z;
        let slope = (rise / if rise > 0.0 { nearest } else { max.max(-min).element_sum() }) as f32;
        let is_below = |sector| slope < self.slopes[place(ring, sector)];
        // Most boxes show, which their first corner tells.
        is_below(bearing_of(min) as i32) && sectors_of([min, max, min.with_x(max.x), min.with_y(max.y)]).all(is_below)
    }
}

#[inline]
fn place(ring: usize, sector: i32) -> usize {
    ring * SECTORS as usize + sector.rem_euclid(SECTORS) as usize
}

/// In sectors, from -Y by way of +X.
#[inline]
fn bearing_of(offset: DVec2) -> f64 {
    let y = offset.y / offset.abs().element_sum();
    (if offset.x >= 0.0 { 1.0 + y } else { 3.0 - y }) * f64::from(SECTORS / 4)
}

/// Where a sector starts, at a distance of 1.
fn direction_of(sector: i32) -> DVec2 {
    let quarters = f64::from(sector.rem_euclid(SECTORS)) / f64::from(SECTORS / 4);
    let (side, y) = if quarters <= 2.0 { (1.0, quarters - 1.0) } else { (-1.0, 3.0 - quarters) };
    DVec2::new(side * (1.0 - y.abs()), y)
}

/// The points must lie within half a turn. The sectors may run past the last, or start before the first.
#[inline]
fn sectors_of(offsets: [DVec2; 4]) -> RangeInclusive<i32> {
    let (first, whole) = (bearing_of(offsets[0]), f64::from(SECTORS));
    let (mut least, mut most) = (first, first);
    for offset in &offsets[1..] {
        let mut bearing = bearing_of(*offset);
        if (bearing - first).abs() > whole / 2.0 {
            bearing -= whole.copysign(bearing - first);
        }
        least = least.min(bearing);
        most = most.max(bearing);
    }
    (least + whole) as i32 - SECTORS..=most as i32
}

fn sectors_in_view(frame: &FrameParams) -> RangeInclusive<i32> {
    let camera = &frame.view.camera;
    let [.., a, b, c, d] = camera.corners(frame.aspect).map(|corner| (corner - camera.eye).truncate());
    let ahead = camera.forward().truncate();
    if [a, b, c, d].iter().all(|corner| corner.dot(ahead) > 1.0) { sectors_of([a, b, c, d]) } else { 0..=SECTORS - 1 }
}
