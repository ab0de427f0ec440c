//! Turning, flipping, justifying and fitting the texture of one face.

use glam::{DMat3, DVec2, DVec3};
use ozone_engine::{
    document::{Op, upright_axes},
    geometry::Polygon,
    world::{Brush, Shape, UvProjection},
};

use super::{FLOOR_NORMAL_Z, tile::TextureTile};

/// The sine of the angle within which two lines are parallel.
const PARALLEL: f64 = 1e-3;
/// Assumed for a face without an image.
const USUAL_TEXELS: DVec2 = DVec2::splat(64.0);

/// Axis 0 is the image's width, and 1 its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureEdit {
    /// In copies of the image.
    Shift(DVec2),
    /// Degrees counter-clockwise.
    Turn(f64),
    Stretch(DVec2),
    Flip(usize),
    /// Puts the image's start (0), middle (0.5) or end (1) at the face's.
    Justify(usize, f64),
    Centre,
    Fit,
    /// Once along this axis, keeping its proportions.
    FitAlong(usize),
    /// To the nearest whole number of copies each way.
    WholeCopies,
    Copies(usize, f64),
    NextEdge,
}

#[derive(Clone, Debug)]
pub struct FaceTexture {
    /// It faces its viewer, so a cutter's faces inward.
    pub polygon: Polygon,
    pub tile: TextureTile,
    /// The image's size.
    pub texels: DVec2,
    /// It is a box's wall that has been left as the format lays it.
    is_upside_down: bool,
}

impl FaceTexture {
    /// A texture that its keys draw out into lines counts as upright.
    pub fn of(brush: &Brush, outward: &Polygon) -> Self {
        let polygon = if brush.op() == Op::Sub { outward.flipped() } else { outward.clone() };
        let mapping = brush.mapping_of_polygon(outward.plane.normal);
        let image = mapping.surface.material.image.as_deref();
        let texels = image.map_or(USUAL_TEXELS, |image| glam::UVec2::from(image.pixels().dimensions()).as_dvec2());
        let [right, down] = upright_axes(polygon.plane.normal);
        let upright = TextureTile { origin: polygon.centre(), u: right, v: down * texels.y / texels.x };
        let uv = mapping.surface.uv;
        let is_upside_down = matches!(brush.shape(), Shape::Box { .. })
            && uv.projection == UvProjection::Local
            && uv.scale == DVec2::ONE
            && mapping.facet.z.abs() < FLOOR_NORMAL_Z;
        Self { tile: TextureTile::of(brush, outward).unwrap_or(upright), polygon, texels, is_upside_down }
    }

    pub fn normal(&self) -> DVec3 {
        self.polygon.plane.normal
    }

    /// How many copies of the image the face spans.
    pub fn copies(&self) -> DVec2 {
        let [low, high] = uv_bounds(self.tile, &self.polygon.points);
        high - low
    }

    /// The texture after an edit, which treats `outline` as the face's corners.
    pub fn edited(&self, edit: TextureEdit, outline: &[DVec3]) -> TextureTile {
        let tile = self.tile;
        let [low, high] = uv_bounds(tile, outline);
        let middle = low.midpoint(high);
        let corner = tile.copy_at(tile.point(low));
        let laid = |start: DVec2, size: DVec2| TextureTile {
            origin: tile.point(start),
            u: tile.u * size.x,
            v: tile.v * size.y,
        };
        let fitted = |size: DVec2| match self.is_upside_down {
            true => laid(low.with_y(high.y), size.with_y(-size.y)),
            false => laid(low, size),
        };
        let along = |axis: usize, chosen: DVec2, other: DVec2| other + (chosen - other) * DVec2::AXES[axis];
        match edit {
            TextureEdit::Shift(by) => laid(by, DVec2::ONE),
            // A quarter turn about a corner of the image keeps its edges on the grid.
            TextureEdit::Turn(degrees) if degrees % 90.0 == 0.0 => self.turned(corner.origin, degrees.to_radians()),
            TextureEdit::Turn(degrees) => self.turned(centre_of(outline), degrees.to_radians()),
            TextureEdit::Stretch(by) => TextureTile { u: tile.u * by.x, v: tile.v * by.y, ..corner },
            TextureEdit::Flip(axis) => laid(along(axis, low + high, DVec2::ZERO), along(axis, -DVec2::ONE, DVec2::ONE)),
            TextureEdit::Justify(axis, share) => {
                laid(along(axis, low.lerp(high, share) - share, DVec2::ZERO), DVec2::ONE)
            }
            TextureEdit::Centre => laid(middle - 0.5, DVec2::ONE),
            TextureEdit::Fit => fitted(high - low),
            TextureEdit::FitAlong(axis) => fitted(DVec2::splat((high - low)[axis])),
            TextureEdit::WholeCopies => laid(low, (high - low) / (high - low).round().max(DVec2::ONE)),
            TextureEdit::Copies(axis, count) => {
                laid(along(axis, low, DVec2::ZERO), along(axis, (high - low) / count, DVec2::ONE))
            }
            TextureEdit::NextEdge => self.along_edge(self.next_edge()),
        }
    }

    /// Counter-clockwise as the face is seen.
    pub fn turned(&self, pivot: DVec3, radians: f64) -> TextureTile {
        self.tile.turned_about(pivot, DMat3::from_axis_angle(self.normal(), -radians))
    }

    /// The texture at its present size, running along an edge and the right way up.
    pub fn along_edge(&self, (from, to): (DVec3, DVec3)) -> TextureTile {
        let [right, down] = upright_axes(self.normal());
        let is_backward = (to - from).dot(right + down * PARALLEL) < 0.0;
        let (start, end) = if is_backward { (to, from) } else { (from, to) };
        let along = (end - start).normalize();
        let width = self.tile.u.length();
        let height = self.tile.v.reject_from(self.tile.u).length();
        TextureTile { origin: start, u: along * width, v: self.normal().cross(along) * height }
    }

    /// Slopes come first, then level edges, and among equals the longest and the highest.
    fn ranked_edges(&self) -> Vec<(DVec3, DVec3)> {
        let [right, down] = upright_axes(self.normal());
        let rank = |(from, to): &(DVec3, DVec3)| {
            let way = to - from;
            let length = (way.length() * 1e3).round();
            (is_parallel(way, down), is_parallel(way, right), -length as i64, ((from + to).dot(down) * 1e3) as i64)
        };
        let mut edges = Vec::from_iter(self.polygon.edges());
        edges.sort_by_key(rank);
        edges
    }

    pub fn first_edge(&self) -> (DVec3, DVec3) {
        self.ranked_edges()[0]
    }

    /// A level texture goes to a slope at once, even if it happens to begin at a level edge.
    fn next_edge(&self) -> (DVec3, DVec3) {
        let right = upright_axes(self.normal())[0];
        let mut edges = self.ranked_edges();
        if !is_parallel(edges[0].1 - edges[0].0, right) {
            edges.sort_by_key(|(from, to)| is_parallel(to - from, right));
        }
        let is_shown = |edge: &(DVec3, DVec3)| self.along_edge(*edge).distance(&self.tile, &self.polygon) < PARALLEL;
        let next = edges.iter().rposition(is_shown).map_or(0, |current| current + 1);
        edges[next % edges.len()]
    }

    /// The shift by one copy along whichever axis of the texture runs most nearly in a
    /// direction on the screen, where x is to the right and y down. `camera_right` says how a floor is seen.
    pub fn shift_toward(&self, direction: DVec2, camera_right: DVec3) -> DVec2 {
        let normal = self.normal();
        let is_level = normal.z.abs() > FLOOR_NORMAL_Z;
        let right = if is_level { camera_right.reject_from(normal) } else { upright_axes(normal)[0] };
        let way = right * direction.x + normal.cross(right) * direction.y;
        let likeness = DVec2::new(self.tile.u.normalize().dot(way), self.tile.v.normalize().dot(way));
        DVec2::AXES[likeness.abs().max_position()] * likeness.signum()
    }
}

pub fn is_parallel(a: DVec3, b: DVec3) -> bool {
    a.normalize().cross(b.normalize()).length() < PARALLEL
}

fn centre_of(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

fn uv_bounds(tile: TextureTile, points: &[DVec3]) -> [DVec2; 2] {
    let uvs = || points.iter().map(|point| tile.uv(*point));
    [uvs().fold(DVec2::MAX, DVec2::min), uvs().fold(DVec2::MIN, DVec2::max)]
}
