//! Paints a model's own image: packs its charts, asks each one's paint for every texel, and bakes in shade and sheen.

use std::cmp::Reverse;

use glam::{DVec2, DVec3, IVec3, UVec2, Vec2, Vec3, uvec2, vec3};
use image::RgbaImage;
use rustc_hash::FxHashSet;

use super::mesh::{Corner, Face, Mesh, Paint, Shading};
use crate::paint::{At, Canvas, Finish, Texel};

/// Texels around each chart, so that filtering does not reach the next.
const MARGIN: u32 = 1;

/// What a paint knows about the texel that it colours.
#[derive(Clone, Copy)]
pub struct Spot {
    /// In texels from its chart's corner.
    pub at: At,
    /// From 0 to 1 around and along its chart.
    pub share: DVec2,
    pub place: DVec3,
    pub normal: DVec3,
    /// Texels to the nearest sharp edge.
    pub edge: f64,
}

/// Where the charts that are painted lie in the image.
pub struct Atlas {
    pub side: u32,
    /// By chart: its corner and its size, in texels.
    cells: Vec<Option<[UVec2; 2]>>,
}

impl Atlas {
    /// On shelves, as large as will fit.
    pub fn pack(mesh: &Mesh, side: u32) -> Self {
        let is_painted = |chart: &usize| matches!(mesh.charts[*chart].paint, Paint::Skin(_) | Paint::Glow(_));
        let mut order: Vec<_> = (0..mesh.charts.len()).filter(is_painted).collect();
        let wanted = |chart: usize| mesh.charts[chart].size * mesh.charts[chart].detail;
        order.sort_by_key(|chart| Reverse(wanted(*chart).y.to_bits()));
        let fit = |density: f32| {
            let (mut cells, mut shelves) = (vec![None; mesh.charts.len()], Vec::<UVec2>::new());
            let mut bottom = 0;
            for &chart in &order {
                let size =
                    (wanted(chart) * density).ceil().as_uvec2().clamp(UVec2::splat(2), UVec2::splat(side - 2 * MARGIN));
                let shelf = shelves.iter().position(|next| next.x + size.x + 2 * MARGIN <= side).unwrap_or_else(|| {
                    shelves.push(uvec2(0, bottom));
                    bottom += size.y + 2 * MARGIN;
                    shelves.len() - 1
                });
                cells[chart] = Some([shelves[shelf] + MARGIN, size]);
                shelves[shelf].x += size.x + 2 * MARGIN;
            }
            (bottom <= side).then_some(cells)
        };
        Self {
            side,
            cells: (0..300).find_map(|step| fit(900.0 * 0.97f32.powi(step))).expect("some density is low enough"),
        }
    }

    /// In texels, or `None` if the face is not painted.
    pub fn texel(&self, mesh: &Mesh, face: &Face, corner: &Corner) -> Option<Vec2> {
        let [start, size] = self.cells[face.chart]?;
        Some(start.as_vec2() + corner.uv / mesh.charts[face.chart].size * size.as_vec2())
    }

    /// For each texel: how far inside its face it is, that face's chart, and the spot.
    fn survey(&self, mesh: &Mesh) -> Vec<Option<(f32, usize, Spot)>> {
        let mut spots = vec![None; (self.side * self.side) as usize];
        for face in mesh.faces.iter().filter(|face| !face.is_mirrored) {
            let Some([start, size]) = self.cells[face.chart] else { continue };
            let outline: Vec<_> = face.corners.iter().flat_map(|corner| self.texel(mesh, face, corner)).collect();
            let [least, most] = [Vec2::min, Vec2::max].map(|pick| outline.iter().copied().fold(outline[0], pick));
            let (least, most) = ((least.as_uvec2() - MARGIN), (most.ceil().as_uvec2()).min(start + size) + MARGIN);
            let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
            for texel in (least.y..most.y).flat_map(|y| (least.x..most.x).map(move |x| uvec2(x, y))) {
                let point = texel.as_vec2() + 0.5;
                let insets = (0..outline.len()).map(|at| {
                    let inward = (outline[(at + 1) % outline.len()] - outline[at]).perp().normalize_or_zero();
                    inward.dot(point - outline[at]) * inward.dot(middle - outline[at]).signum()
                });
                let (inset, slot) =
                    (insets.clone().fold(f32::MAX, f32::min), &mut spots[(texel.y * self.side + texel.x) as usize]);
                if slot.is_some_and(|(best, _, _)| best >= inset) {
                    continue;
                }
                let edge = match mesh.charts[face.chart].shading {
                    Shading::Flat => inset,
                    Shading::Turned => insets.step_by(2).fold(f32::MAX, f32::min),
                    Shading::Smooth => f32::MAX,
                };
                let ([place, normal], within) = (blend(face, &outline, point), (point - start.as_vec2()).as_dvec2());
                let at = At::new(within, "skin").other(face.chart as i32);
                let (place, normal) = (place.as_dvec3(), normal.normalize_or(Vec3::Y).as_dvec3());
                *slot = Some((
                    inset,
                    face.chart,
                    Spot { at, share: within / size.as_dvec2(), place, normal, edge: edge.max(0.0).into() },
                ));
            }
        }
        spots
    }

    pub fn paint(&self, mesh: &Mesh) -> RgbaImage {
        let (spots, solid) = (self.survey(mesh), Solid::of(mesh));
        let painter = |at: At| match spots[at.y as usize * self.side as usize + at.x as usize] {
            Some((_, chart, spot)) => match mesh.charts[chart].paint {
                Paint::Skin(paint) => shaded(paint(spot), spot.normal, solid.openness(&spot)),
                Paint::Glow(paint) => paint(spot),
                Paint::Tiled(..) | Paint::Lit(..) => unreachable!("they have no cell"),
            },
            None => Texel::HOLE.faded(1.0),
        };
        Canvas::paint("skin", UVec2::splat(self.side), 1.0, painter).baked(Finish::Clean)
    }
}

/// The position and the normal at a point of a face, from the triangle of its fan that is nearest.
fn blend(face: &Face, outline: &[Vec2], point: Vec2) -> [Vec3; 2] {
    let weights = (2..outline.len()).map(|at| {
        let [a, b, c] = [0, at - 1, at].map(|corner| outline[corner] - point);
        let areas = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        (at, if areas.element_sum() == 0.0 { Vec3::X } else { areas / areas.element_sum() })
    });
    let (at, weights) =
        weights.max_by(|a, b| a.1.min_element().total_cmp(&b.1.min_element())).expect("a face has three corners");
    let weights = weights.max(Vec3::ZERO) / weights.max(Vec3::ZERO).element_sum();
    let mix = |of: fn(&Corner) -> Vec3| {
        [0, at - 1, at].iter().zip(weights.to_array()).map(|(corner, weight)| of(&face.corners[*corner]) * weight).sum()
    };
    [mix(|corner| corner.position), mix(|corner| corner.normal)]
}

/// Lit from above as in a studio, so that a model keeps its form in the flattest light.
fn shaded(texel: Texel, normal: DVec3, openness: f64) -> Texel {
    let sheen =
        (1.0 - 3.0 * (normal.y - 0.62).abs()).max(0.0).powi(2) - 0.4 * (1.0 - 4.0 * (normal.y + 0.3).abs()).max(0.0);
    let light = (1.06 + 0.17 * normal.y + 0.45 * texel.gloss * sheen) * (0.42 + 0.58 * openness);
    texel.shaded(light)
}

/// The cubes of a grid that a model's surface passes through.
struct Solid {
    cubes: FxHashSet<IVec3>,
    edge: f32,
}

impl Solid {
    fn of(mesh: &Mesh) -> Self {
        let points = || mesh.faces.iter().flat_map(|face| &face.corners).map(|corner| corner.position);
        let edge = (points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min)).max_element() / 90.0;
        let mut cubes = FxHashSet::default();
        for face in mesh.faces.iter().filter(|face| !matches!(mesh.charts[face.chart].paint, Paint::Lit(..))) {
            for pair in face.corners[1..].windows(2) {
                let [a, b, c] = [face.corners[0], pair[0], pair[1]].map(|corner| corner.position / edge);
                let steps = (1.5 * a.distance(b).max(a.distance(c))).ceil() as u16 + 1;
                let shares = (0..=steps)
                    .flat_map(|u| (0..=steps - u).map(move |v| Vec2::new(u.into(), v.into()) / f32::from(steps)));
                cubes.extend(shares.map(|share| (a + (b - a) * share.x + (c - a) * share.y).floor().as_ivec3()));
            }
        }
        Self { cubes, edge }
    }

    /// The share of short rays from the spot that meet nothing.
    fn openness(&self, spot: &Spot) -> f64 {
        let (normal, turn) = (spot.normal.as_vec3(), 3.0 * spot.at.grain() as f32);
        let ((right, up), start) = (normal.any_orthonormal_pair(), spot.place.as_vec3() / self.edge + normal * 1.2);
        let is_open = |ray: &u8| {
            let lean = Vec2::from_angle(turn + 2.4 * f32::from(*ray)) * (0.4 + 0.09 * f32::from(*ray));
            let direction = (normal + right * lean.x + up * lean.y).normalize();
            ![1.0, 2.0, 3.2, 4.6, 6.0]
                .iter()
                .any(|reach| self.cubes.contains(&(start + direction * reach).floor().as_ivec3()))
        };
        (0..14).filter(is_open).count() as f64 / 14.0
    }
}
