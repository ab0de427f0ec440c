//! Builds a model from lofts: surfaces that are stretched over a row of rings.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{joint::Joint, paints::STEEL_PLATE, surface::Paint};

/// As a fraction of a slab's least size.
const BEVEL: f32 = 0.16;

pub type Point = [f32; 3];
/// A point on a path, then the width along X and the thickness there.
pub type PathSection = [f32; 5];

#[derive(Clone, Copy, PartialEq)]
pub enum Smoothing {
    Flat,
    /// Smooth around, with a crease at each ring.
    Lathed,
    Smooth,
}

#[derive(Clone, Copy)]
pub struct MeshCorner {
    pub position: Vec3,
    pub normal: Vec3,
    /// In the units of the model, from its chart's corner.
    pub uv: Vec2,
}

#[derive(Clone)]
pub struct MeshFace {
    pub corners: Vec<MeshCorner>,
    pub chart: usize,
    pub bone: usize,
    /// A mirror image wears the paint of its original.
    pub is_mirrored: bool,
}

/// Faces that are unwrapped in one piece.
pub struct AtlasChart {
    pub paint: Paint,
    pub smoothing: Smoothing,
    pub size: Vec2,
    /// Its share of texels, compared with other charts of its size.
    pub detail: f32,
}

pub struct Mesh {
    pub faces: Vec<MeshFace>,
    pub charts: Vec<AtlasChart>,
    paint: Paint,
    bone: usize,
    detail: f32,
}

impl Mesh {
    pub fn new() -> Self {
        Self { faces: Vec::new(), charts: Vec::new(), paint: STEEL_PLATE, bone: 0, detail: 1.0 }
    }

    pub fn paint(&mut self, paint: Paint) -> &mut Self {
        self.paint = paint;
        self
    }

    pub fn detail(&mut self, detail: f32) -> &mut Self {
        self.detail = detail;
        self
    }

    pub fn on(&mut self, bone: impl Into<usize>) -> &mut Self {
        self.bone = bone.into();
        self
    }

    fn take(&mut self, build: impl FnOnce(&mut Self) -> &mut Self) -> Vec<MeshFace> {
        let first = self.faces.len();
        build(self).faces.split_off(first)
    }

    /// Builds the left side as given, and the right as its mirror image.
    pub fn both_sides(&mut self, build: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        for face in self.take(build) {
            let flipped =
                face.corners.iter().rev().map(|corner| corner.moved(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))));
            let bone = Joint::ALL[face.bone].opposite().into();
            let mirrored = MeshFace { corners: flipped.collect(), bone, is_mirrored: true, ..face };
            self.faces.extend([face, mirrored]);
        }
        self
    }

    /// Builds once, and stands a copy at each place. The copies share their paint.
    pub fn copies(
        &mut self,
        places: impl IntoIterator<Item = Affine3A>,
        build: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let faces = self.take(build);
        for (index, place) in places.into_iter().enumerate() {
            self.faces.extend(faces.iter().map(|face| MeshFace {
                corners: face.corners.iter().map(|corner| corner.moved(place)).collect(),
                is_mirrored: face.is_mirrored || index > 0,
                ..*face
            }));
        }
        self
    }

    /// Copies that are evenly spaced about an axis through the origin.
    pub fn around(&mut self, axis: Vec3, count: u8, build: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.copies(
            (0..count).map(|copy| Affine3A::from_axis_angle(axis, TAU * f32::from(copy) / f32::from(count))),
            build,
        )
    }

    /// Copies in a row.
    pub fn row(&mut self, step: Point, count: u8, build: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.copies((0..count).map(|copy| Affine3A::from_translation(Vec3::from(step) * f32::from(copy))), build)
    }

    /// A box with bevelled edges.
    pub fn block(&mut self, [x, y, z]: Point, [width, height, depth]: Point) -> &mut Self {
        let outline = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        self.slab(x, width, &outline.map(|[along, up]| [z + along * depth, y + up * height]))
    }

    /// A convex outline of Z and Y, as seen from the side, that is `width` thick about `x` and has bevelled edges.
    pub fn slab(&mut self, x: f32, width: f32, outline: &[[f32; 2]]) -> &mut Self {
        let mut outline: Vec<_> = outline.iter().map(|point| Vec2::from(*point)).collect();
        if (outline[1] - outline[0]).perp_dot(outline[2] - outline[1]) > 0.0 {
            outline.reverse();
        }
        let [least, most] = [Vec2::min, Vec2::max].map(|pick| outline.iter().copied().fold(outline[0], pick));
        let middle = least.midpoint(most);
        let size = most - least;
        let bevel = BEVEL * width.min(size.min_element());
        let ring = |x: f32, inset: f32| {
            outline
                .iter()
                .map(|point| (middle + (point - middle) * (1.0 - 2.0 * inset / size)).extend(x).zyx())
                .collect()
        };
        let left = x + width / 2.0;
        let right = x - width / 2.0;
        let rings = [ring(right, bevel), ring(right + bevel, 0.0), ring(left - bevel, 0.0), ring(left, bevel)];
        // On something so thin a bevel would cost triangles and not be seen.
        if bevel < 0.012 * size.max_element().max(width).max(0.25) {
            return self.loft(&[ring(right, 0.0), ring(left, 0.0)], Smoothing::Flat, true);
        }
        self.loft(&rings, Smoothing::Flat, true)
    }

    /// Four-sided, with its width along X and its thickness at each end.
    pub fn bar(&mut self, from: Point, to: Point, from_size: [f32; 2], to_size: [f32; 2]) -> &mut Self {
        let station = |[x, y, z]: Point, [width, thickness]: [f32; 2]| [x, y, z, width, thickness];
        self.sweep(&[station(from, from_size), station(to, to_size)], 4, Smoothing::Flat)
    }

    pub fn rod(&mut self, from: Point, to: Point, diameter: f32) -> &mut Self {
        let axis = Vec3::from(to) - Vec3::from(from);
        self.lathe(from, axis.normalize(), 8, &[[0.0, diameter], [axis.length(), diameter]])
    }

    /// Each pair is a distance along the axis and the diameter there. Six sides or fewer are left sharp.
    pub fn lathe(&mut self, from: Point, axis: Vec3, sides: usize, profile: &[[f32; 2]]) -> &mut Self {
        let across = Vec3::X.reject_from(axis).normalize_or(Vec3::Z);
        let rings = profile
            .iter()
            .map(|[along, width]| ring(Vec3::from(from) + axis * along, axis, across, Vec2::splat(*width), sides));
        let is_closed = profile.first() == profile.last();
        self.loft(&rings.collect::<Vec<_>>(), if sides > 6 { Smoothing::Lathed } else { Smoothing::Flat }, !is_closed)
    }

    /// A ring of square section about an axis.
    pub fn hoop(
        &mut self,
        middle: Point,
        axis: Vec3,
        sides: usize,
        diameter: f32,
        [long, thick]: [f32; 2],
    ) -> &mut Self {
        let inner = diameter - 2.0 * thick;
        let half = long / 2.0;
        self.lathe(
            middle,
            axis,
            sides,
            &[[-half, inner], [-half, diameter], [half, diameter], [half, inner], [-half, inner]],
        )
    }

    /// Smooth, and rounded off at both ends.
    pub fn limb(&mut self, path: &[PathSection]) -> &mut Self {
        let beyond = |end: PathSection, before: PathSection| {
            let place = Vec3::from_slice(&end);
            let size = vec2(end[3], end[4]);
            let tip = place + (place - Vec3::from_slice(&before)).normalize() * 0.32 * size.min_element();
            [tip.x, tip.y, tip.z, 0.5 * size.x, 0.5 * size.y]
        };
        let last = path.len() - 1;
        let is_thin = path.iter().all(|station| station[3] < 0.13);
        let stations = [&[beyond(path[0], path[1])], path, &[beyond(path[last], path[last - 1])]].concat();
        self.sweep(&stations, if is_thin { 6 } else { 8 }, Smoothing::Smooth)
    }

    /// It tapers to a point.
    pub fn horn(&mut self, path: &[Point], width: f32) -> &mut Self {
        let stations = path.iter().enumerate().map(|(at, &[x, y, z])| {
            let size = width * (1.0 - at as f32 / (path.len() - 1) as f32).powf(0.7);
            [x, y, z, size, size]
        });
        self.sweep(&stations.collect::<Vec<_>>(), 4, Smoothing::Smooth)
    }

    pub fn ball(&mut self, [x, y, z]: Point, [width, height, depth]: Point) -> &mut Self {
        let steps: u8 = if width.max(height) < 0.1 { 3 } else { 5 };
        let stations = (0..=steps).map(|step| {
            let (girth, rise) = (PI * f32::from(step) / f32::from(steps)).sin_cos();
            [x, y - rise * height / 2.0, z, width * girth.max(0.0), depth * girth.max(0.0)]
        });
        self.sweep(&stations.collect::<Vec<_>>(), 2 * usize::from(steps), Smoothing::Smooth)
    }

    pub fn sweep(&mut self, path: &[PathSection], sides: usize, smoothing: Smoothing) -> &mut Self {
        let place = |at: usize| Vec3::from_slice(&path[at.min(path.len() - 1)]);
        let mut across = Vec3::X;
        let rings = path.iter().enumerate().map(|(at, station)| {
            let heading = |from: usize, to: usize| (place(to) - place(from)).normalize_or_zero();
            let axis = (heading(at.saturating_sub(1), at) + heading(at, at + 1)).normalize();
            across = across.reject_from(axis).normalize_or(Vec3::Z);
            ring(place(at), axis, across, vec2(station[3], station[4]), sides)
        });
        self.loft(&rings.collect::<Vec<_>>(), smoothing, true)
    }

    /// Rings run counter-clockwise about the way from the first to the last.
    pub fn loft(&mut self, rings: &[Vec<Vec3>], smoothing: Smoothing, has_caps: bool) -> &mut Self {
        let sides = rings[0].len();
        let last = rings.len() - 1;
        let point = |ring: usize, side: usize| rings[ring][side % sides];
        let us = offsets(sides, |side| {
            (0..=last).map(|ring| point(ring, side).distance(point(ring, side + 1))).fold(0.0, f32::max)
        });
        let vs = offsets(last, |ring| {
            (0..sides).map(|side| point(ring, side).distance(point(ring + 1, side))).fold(0.0, f32::max)
        });
        let chart = self.chart(smoothing, vec2(us[sides], vs[last]));
        for (band, side) in (0..last).flat_map(|band| (0..sides).map(move |side| (band, side))) {
            let places = [(band, side), (band, side + 1), (band + 1, side + 1), (band + 1, side)];
            let [a, b, c, d] = places.map(|(ring, side)| point(ring, side));
            let flat = (c - a).cross(d - b).normalize_or(Vec3::Y);
            let corners = places.map(|(ring, side)| {
                let (from, to) = if smoothing == Smoothing::Smooth {
                    (ring.saturating_sub(1), last.min(ring + 1))
                } else {
                    (band, band + 1)
                };
                let around = [from, to].map(|ring| point(ring, side + 1) - point(ring, side + sides - 1));
                let curved = (around[0] + around[1]).cross(point(to, side) - point(from, side)).normalize_or(flat);
                MeshCorner {
                    position: point(ring, side),
                    normal: if smoothing == Smoothing::Flat { flat } else { curved },
                    uv: vec2(us[side], vs[ring]),
                }
            });
            self.face(chart, corners.into());
        }
        if has_caps {
            self.cap(rings[0].iter().rev().copied().collect(), smoothing);
            self.cap(rings[last].clone(), smoothing);
        }
        self
    }

    fn cap(&mut self, outline: Vec<Vec3>, smoothing: Smoothing) {
        let area: Vec3 = outline.windows(2).map(|edge| (edge[0] - outline[0]).cross(edge[1] - outline[0])).sum();
        if area.length() < 1e-6 {
            return;
        }
        let normal = area.normalize();
        let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let flat = |point: &Vec3| vec2(point.dot(right), point.dot(right.cross(normal)));
        let [least, most] = [Vec2::min, Vec2::max].map(|pick| outline.iter().map(flat).fold(flat(&outline[0]), pick));
        let chart = self.chart(if smoothing == Smoothing::Smooth { smoothing } else { Smoothing::Flat }, most - least);
        self.face(
            chart,
            outline.iter().map(|point| MeshCorner { position: *point, normal, uv: flat(point) - least }).collect(),
        );
    }

    /// A strip of one whole picture that is seen from both sides, with the picture's foot at the start of the `spine`.
    /// `facing` gives the normal at each point, which lets a clump of cards be lit as one body.
    pub fn card(&mut self, spine: &[Vec3], half_width: Vec3, facing: impl Fn(Vec3) -> Vec3) -> &mut Self {
        let chart = self.chart(Smoothing::Smooth, Vec2::ONE);
        let corner = |(at, side): (usize, f32)| {
            let position = spine[at] + half_width * side;
            // A little short of the edges, past which the picture repeats.
            let uv = vec2(0.5 + 0.49 * side, 0.985 - 0.97 * at as f32 / (spine.len() - 1) as f32);
            MeshCorner { position, normal: facing(position).normalize(), uv }
        };
        for at in 0..spine.len() - 1 {
            let corners = [(at, -1.0), (at, 1.0), (at + 1, 1.0), (at + 1, -1.0)].map(corner);
            self.face(chart, corners.into());
            self.face(chart, corners.into_iter().rev().collect());
        }
        self
    }

    fn chart(&mut self, smoothing: Smoothing, size: Vec2) -> usize {
        self.charts.push(AtlasChart { paint: self.paint, smoothing, size, detail: self.detail });
        self.charts.len() - 1
    }

    fn face(&mut self, chart: usize, corners: Vec<MeshCorner>) {
        self.faces.push(MeshFace { corners, chart, bone: self.bone, is_mirrored: false });
    }
}

impl MeshCorner {
    fn moved(&self, by: Affine3A) -> Self {
        Self {
            position: by.transform_point3(self.position),
            normal: by.transform_vector3(self.normal).normalize(),
            ..*self
        }
    }
}

/// A place for a copy: turned by `yaw` about the upright.
pub fn placed_at(place: Point, yaw: f32, scale: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(yaw), place.into())
}

/// `size` is across the flats.
fn ring(middle: Vec3, axis: Vec3, across: Vec3, size: Vec2, sides: usize) -> Vec<Vec3> {
    let half_side = PI / sides as f32;
    let corner = |side: usize| Vec2::from_angle(half_side * (2 * side + 1) as f32) * size / 2.0 / half_side.cos();
    (0..sides).map(corner).map(|offset| middle + across * offset.x + axis.cross(across) * offset.y).collect()
}

/// Where each of `count` lengths starts if they are laid end to end, and where the last one ends.
fn offsets(count: usize, length: impl Fn(usize) -> f32) -> Vec<f32> {
    (0..=count).map(|end| (0..end).map(&length).sum()).collect()
}
