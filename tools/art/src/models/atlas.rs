//! Paints a model's own image: packs its charts, asks each one's paint for every texel, and bakes in shade and sheen.

use std::cmp::Reverse;

use glam::{DVec3, IVec3, UVec2, Vec2, Vec3, uvec2, vec3};
use image::RgbaImage;
use rustc_hash::FxHashSet;

use super::{
    mesh::{Mesh, MeshCorner, MeshFace, Smoothing},
    surface::{Paint, PaintPoint},
};
use crate::paint::{ReliefImage, TexPoint, Texel, Weathering};

/// Texels around each chart, so that filtering does not reach the next.
const MARGIN: u32 = 1;

/// A chart's rectangle in the image, in texels.
#[derive(Clone, Copy)]
struct AtlasCell {
    start: UVec2,
    size: UVec2,
}

/// The point of the model that a texel shows.
#[derive(Clone, Copy)]
struct AtlasSample {
    /// How far inside its face it lies. Where faces overlap, the greatest counts.
    inset: f32,
    chart: usize,
    spot: PaintPoint,
}

/// Where the charts that are painted lie in the image.
pub struct Atlas {
    pub side: u32,
    /// By chart.
    cells: Vec<Option<AtlasCell>>,
}

impl Atlas {
    /// Packs the charts in rows, at the highest density that fits.
    pub fn pack(mesh: &Mesh, side: u32) -> Self {
        /// In texels to a unit.
        const HIGHEST_DENSITY: f32 = 900.0;
        const DENSITY_STEP: f32 = 0.97;
        const TRIES: i32 = 300;
        let is_painted = |chart: &usize| matches!(mesh.charts[*chart].paint, Paint::Baked(_) | Paint::BakedUnlit(_));
        let mut order: Vec<_> = (0..mesh.charts.len()).filter(is_painted).collect();
        let wanted = |chart: usize| mesh.charts[chart].size * mesh.charts[chart].detail;
        order.sort_by_key(|chart| Reverse(wanted(*chart).y.to_bits()));
        let fit = |density: f32| {
            let mut cells = vec![None; mesh.charts.len()];
            let mut shelves = Vec::<UVec2>::new();
            let mut bottom = 0;
            for &chart in &order {
                let size =
                    (wanted(chart) * density).ceil().as_uvec2().clamp(UVec2::splat(2), UVec2::splat(side - 2 * MARGIN));
                let shelf = shelves.iter().position(|next| next.x + size.x + 2 * MARGIN <= side).unwrap_or_else(|| {
                    shelves.push(uvec2(0, bottom));
                    bottom += size.y + 2 * MARGIN;
                    shelves.len() - 1
                });
                cells[chart] = Some(AtlasCell { start: shelves[shelf] + MARGIN, size });
                shelves[shelf].x += size.x + 2 * MARGIN;
            }
            (bottom <= side).then_some(cells)
        };
        Self {
            side,
            cells: (0..TRIES)
                .find_map(|step| fit(HIGHEST_DENSITY * DENSITY_STEP.powi(step)))
                .expect("some density is low enough"),
        }
    }

    /// In texels, or `None` if the face is not painted.
    pub fn texel(&self, mesh: &Mesh, face: &MeshFace, corner: &MeshCorner) -> Option<Vec2> {
        let AtlasCell { start, size } = self.cells[face.chart]?;
        Some(start.as_vec2() + corner.uv / mesh.charts[face.chart].size * size.as_vec2())
    }

    /// Row by row.
    fn rasterise(&self, mesh: &Mesh) -> Vec<Option<AtlasSample>> {
        let mut samples = vec![None; (self.side * self.side) as usize];
        for face in mesh.faces.iter().filter(|face| !face.is_mirrored) {
            let Some(AtlasCell { start, size }) = self.cells[face.chart] else { continue };
            let outline: Vec<_> = face.corners.iter().flat_map(|corner| self.texel(mesh, face, corner)).collect();
            let [least, most] = [Vec2::min, Vec2::max].map(|pick| outline.iter().copied().fold(outline[0], pick));
            let least = least.as_uvec2() - MARGIN;
            let most = (most.ceil().as_uvec2()).min(start + size) + MARGIN;
            let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
            for texel in (least.y..most.y).flat_map(|y| (least.x..most.x).map(move |x| uvec2(x, y))) {
                let point = texel.as_vec2() + 0.5;
                let insets = (0..outline.len()).map(|at| {
                    let inward = (outline[(at + 1) % outline.len()] - outline[at]).perp().normalize_or_zero();
                    inward.dot(point - outline[at]) * inward.dot(middle - outline[at]).signum()
                });
                let inset = insets.clone().fold(f32::MAX, f32::min);
                let slot = &mut samples[(texel.y * self.side + texel.x) as usize];
                if slot.is_some_and(|best: AtlasSample| best.inset >= inset) {
                    continue;
                }
                let edge = match mesh.charts[face.chart].smoothing {
                    Smoothing::Flat => inset,
                    Smoothing::Lathed => insets.step_by(2).fold(f32::MAX, f32::min),
                    Smoothing::Smooth => f32::MAX,
                };
                let [position, normal] = blend(face, &outline, point);
                let within = (point - start.as_vec2()).as_dvec2();
                let spot = PaintPoint {
                    at: TexPoint::new(within, "skin").reseeded(face.chart as i32),
                    uv: within / size.as_dvec2(),
                    position: position.as_dvec3(),
                    normal: normal.normalize_or(Vec3::Y).as_dvec3(),
                    edge: edge.max(0.0).into(),
                };
                *slot = Some(AtlasSample { inset, chart: face.chart, spot });
            }
        }
        samples
    }

    pub fn paint(&self, mesh: &Mesh) -> RgbaImage {
        let samples = self.rasterise(mesh);
        let voxels = VoxelGrid::of(mesh);
        let painter = |at: TexPoint| match samples[at.y as usize * self.side as usize + at.x as usize] {
            Some(AtlasSample { chart, spot, .. }) => match mesh.charts[chart].paint {
                Paint::Baked(paint) => shaded(paint(spot), spot.normal, voxels.openness(&spot)),
                Paint::BakedUnlit(paint) => paint(spot),
                Paint::Tiled(..) | Paint::TiledUnlit(..) => unreachable!("they have no cell"),
            },
            None => Texel::HOLE.faded(1.0),
        };
        ReliefImage::paint("skin", UVec2::splat(self.side), 1.0, painter).baked(Weathering::Clean)
    }
}

/// The position and the normal at a point of a face, from the triangle of its fan that is nearest.
fn blend(face: &MeshFace, outline: &[Vec2], point: Vec2) -> [Vec3; 2] {
    let weights = (2..outline.len()).map(|at| {
        let [a, b, c] = [0, at - 1, at].map(|corner| outline[corner] - point);
        let areas = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        (at, if areas.element_sum() == 0.0 { Vec3::X } else { areas / areas.element_sum() })
    });
    let (at, weights) =
        weights.max_by(|(_, a), (_, b)| a.min_element().total_cmp(&b.min_element())).expect("a face has three corners");
    let weights = weights.max(Vec3::ZERO) / weights.max(Vec3::ZERO).element_sum();
    let mix = |of: fn(&MeshCorner) -> Vec3| {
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

/// The voxels that a model's surface passes through, for ambient occlusion.
struct VoxelGrid {
    cubes: FxHashSet<IVec3>,
    edge: f32,
}

impl VoxelGrid {
    fn of(mesh: &Mesh) -> Self {
        /// Voxels along the model's longest side.
        const RESOLUTION: f32 = 90.0;
        let points = || mesh.faces.iter().flat_map(|face| &face.corners).map(|corner| corner.position);
        let edge =
            (points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min)).max_element() / RESOLUTION;
        let mut cubes = FxHashSet::default();
        for face in mesh.faces.iter().filter(|face| !matches!(mesh.charts[face.chart].paint, Paint::TiledUnlit(..))) {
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

    /// The fraction of short rays from the spot that meet nothing.
    fn openness(&self, spot: &PaintPoint) -> f64 {
        const RAYS: u8 = 14;
        const GOLDEN_ANGLE: f32 = 2.4;
        /// Where each ray is tested, in voxels.
        const REACHES: [f32; 5] = [1.0, 2.0, 3.2, 4.6, 6.0];
        let normal = spot.normal.as_vec3();
        let turn = 3.0 * spot.at.grain() as f32;
        let (right, up) = normal.any_orthonormal_pair();
        let start = spot.position.as_vec3() / self.edge + normal * 1.2;
        let is_open = |ray: &u8| {
            let lean = Vec2::from_angle(turn + GOLDEN_ANGLE * f32::from(*ray)) * (0.4 + 0.09 * f32::from(*ray));
            let direction = (normal + right * lean.x + up * lean.y).normalize();
            !REACHES.iter().any(|reach| self.cubes.contains(&(start + direction * reach).floor().as_ivec3()))
        };
        (0..RAYS).filter(is_open).count() as f64 / f64::from(RAYS)
    }
}
