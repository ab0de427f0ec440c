//! What a drag in the UV view does to a face's texture.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

use super::{face_texture::FaceTexture, tile::TextureTile};

/// A turn or a slant this near an edge's direction takes it, in radians.
const SNAP_ANGLE: f64 = 0.06;
/// Of the size that a copy had.
const SMALLEST_STRETCH: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UvHandle {
    Body,
    /// The side of the copy at which the coordinate along `axis` is `at`, 0 or 1.
    Side {
        axis: usize,
        at: f64,
    },
    Corner(DVec2),
}

impl UvHandle {
    pub fn all() -> impl Iterator<Item = Self> {
        let sides = [0, 1].into_iter().flat_map(|axis| [0.0, 1.0].map(|at| Self::Side { axis, at }));
        sides.chain([DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(Self::Corner))
    }

    pub fn uv(self) -> DVec2 {
        match self {
            Self::Body => DVec2::splat(0.5),
            Self::Side { axis, at } => DVec2::splat(0.5) + DVec2::AXES[axis] * (at - 0.5),
            Self::Corner(uv) => uv,
        }
    }
}

#[derive(Clone, Debug)]
pub struct UvDrag {
    /// As it was at the start. Its tile is the copy that has the handles.
    pub face: FaceTexture,
    pub handle: UvHandle,
    pub from: DVec3,
}

impl UvDrag {
    /// The texture with the pointer at `to`. It snaps to corners within `reach`, and not at all if that is zero. With
    /// `slants`, a side slides along itself.
    pub fn tile(&self, to: DVec3, reach: f64, slants: bool) -> TextureTile {
        let tile = self.face.tile;
        let travel = tile.uv_along(to - self.from);
        let reaches = DVec2::from(tile.gradients().map(|gradient| gradient.length() * reach));
        let corners = || self.face.polygon.points.iter().map(|point| tile.uv(*point));
        match self.handle {
            UvHandle::Body => {
                let shift = [0, 1].map(|axis| {
                    let meetings = corners().map(|uv| uv[axis] + (travel[axis] - uv[axis]).round());
                    let texels = self.face.texels[axis];
                    nearest(travel[axis], meetings, reaches[axis]).unwrap_or((travel[axis] * texels).round() / texels)
                });
                TextureTile { origin: tile.point(shift.into()), ..tile }
            }
            UvHandle::Side { axis, at } => {
                let mut edges = [tile.u, tile.v];
                let old = edges[axis];
                let outward = 2.0 * at - 1.0;
                if slants {
                    edges[axis] = self.slanted(old, edges[1 - axis], travel[1 - axis] * outward, reach > 0.0);
                } else {
                    let place = at + travel[axis];
                    let place = nearest(place, corners().map(|uv| uv[axis]), reaches[axis]).unwrap_or(place);
                    edges[axis] *= (1.0 + (place - at) * outward).max(SMALLEST_STRETCH);
                }
                TextureTile { origin: tile.origin + (old - edges[axis]) * (1.0 - at), u: edges[0], v: edges[1] }
            }
            UvHandle::Corner(_) => {
                let pivot = tile.point(UvHandle::Body.uv());
                let angle = self.angle(self.from - pivot, to - pivot);
                let to_edges = self.face.polygon.edges().map(|(a, b)| self.angle(tile.u, b - a));
                let squared = to_edges.map(|edge| edge + ((angle - edge) / FRAC_PI_2).round() * FRAC_PI_2);
                let snapped = nearest(angle, squared, SNAP_ANGLE).filter(|_| reach > 0.0);
                self.face.turned(pivot, snapped.unwrap_or(angle.to_degrees().round().to_radians()))
            }
        }
    }

    /// Counter-clockwise as the face is seen.
    fn angle(&self, from: DVec3, to: DVec3) -> f64 {
        (-from.cross(to).dot(self.face.normal())).atan2(from.dot(to))
    }

    fn slanted(&self, edge: DVec3, along: DVec3, amount: f64, snaps: bool) -> DVec3 {
        let free = edge + along * amount;
        let across = self.face.normal().cross(along);
        let ways = self.face.polygon.edges().map(|(a, b)| (b - a) * edge.dot(across) / (b - a).dot(across));
        ways.filter(|way| snaps && way.is_finite()).find(|way| way.angle_between(free) < SNAP_ANGLE).unwrap_or(free)
    }
}

fn nearest(value: f64, targets: impl Iterator<Item = f64>, reach: f64) -> Option<f64> {
    let gap = |target: &f64| (target - value).abs();
    targets.filter(|target| gap(target) < reach).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}
