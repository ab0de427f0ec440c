//! Makes the levels of detail of a model's parts.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rustc_hash::FxHashMap;

use crate::assets::{AlphaMode, Model, ModelPart, ModelVertex, VertexColours};

/// How many of an animated model's poses the simplifier sees, besides the one at rest.
const POSES: usize = 3;
/// A normal, a UV, and how far each pose moves the vertex, as a share of the model's size.
const ATTRIBUTES: usize = 5 + 3 * POSES;

/// Fewer triangles over the same vertices.
pub struct Simplified {
    pub indices: Vec<u32>,
    /// How far they stray, in the model's units.
    pub error: f32,
}

/// The vertices of a model that lie at one point.
struct SharedPoint {
    first_part: usize,
    /// Parts meet here, and a crack would open between them if it moved.
    is_between_parts: bool,
    vertex_count: usize,
}

type SharedPoints = FxHashMap<[u32; 3], SharedPoint>;

fn key_of(position: Vec3) -> [u32; 3] {
    // Adding zero makes -0 the same as 0.
    (position + 0.0).to_array().map(f32::to_bits)
}

/// For each part, ever fewer of its triangles.
pub fn coarser_levels(model: &Model) -> Vec<Vec<Simplified>> {
    let mut points = SharedPoints::default();
    for (first_part, part) in model.parts().iter().enumerate() {
        for vertex in &part.vertices {
            let new = SharedPoint { first_part, is_between_parts: false, vertex_count: 0 };
            let point = points.entry(key_of(model.rest_position(vertex))).or_insert(new);
            point.is_between_parts |= point.first_part != first_part;
            point.vertex_count += 1;
        }
    }
    model.parts().iter().map(|part| levels_of_part(model, part, &points)).collect()
}

fn levels_of_part(model: &Model, part: &ModelPart, points: &SharedPoints) -> Vec<Simplified> {
    const FEW_INDICES: usize = 3 * 24;
    // Foliage is its cards, and the simplifier sees neither vertex colours nor a second set of UVs.
    let has_second_uvs = part.emission.as_ref().is_some_and(|emission| emission.image.is_some())
        && part.vertices.iter().any(|vertex| vertex.emission_uv != vertex.uv);
    if part.indices.len() <= FEW_INDICES
        || part.effective_alpha_mode(None) != AlphaMode::Opaque
        || part.vertex_colours != VertexColours::None
        || has_second_uvs
    {
        return Vec::new();
    }
    let simplifier = Simplifier::new(model, part, points);
    let next =
        |lod: &Simplified| simplifier.halved(&lod.indices, lod.error).filter(|_| lod.indices.len() > FEW_INDICES);
    std::iter::successors(simplifier.halved(&part.indices, 0.0), next).collect()
}

struct Simplifier {
    /// At rest.
    positions: Vec<Vec3>,
    attributes: Vec<f32>,
    weights: [f32; ATTRIBUTES],
    is_locked: Vec<bool>,
    options: SimplifyOptions,
    area: f32,
}

impl Simplifier {
    fn new(model: &Model, part: &ModelPart, points: &SharedPoints) -> Self {
        /// At one point. The library's time to merge them grows with the square of their number.
        const MOST_MERGED: usize = 64;
        let poses = Vec::from_iter(model.rig().iter().flat_map(|rig| rig.poses()));
        let at_rest = |vertex: &ModelVertex| model.rest_position(vertex);
        let size = (model.bounds().size().max_element() as f32).max(f32::EPSILON);
        let mut attributes = Vec::with_capacity(ATTRIBUTES * part.vertices.len());
        for vertex in &part.vertices {
            attributes.extend(vertex.normal.to_array().into_iter().chain(vertex.uv.to_array()));
            for sample in 0..POSES {
                let pose = poses.get((2 * sample + 1) * poses.len() / (2 * POSES));
                let moved = pose.map_or(Vec3::ZERO, |pose| vertex.posed(pose).position - at_rest(vertex));
                attributes.extend((moved / size).to_array());
            }
        }
        let weights = std::array::from_fn(|attribute| match attribute {
            0..3 => 0.35,
            5.. if poses.is_empty() => 0.0,
            _ => 1.0,
        });
        let positions = Vec::from_iter(part.vertices.iter().map(at_rest));
        let points = Vec::from_iter(positions.iter().map(|position| &points[&key_of(*position)]));
        // A model with hard edges is all seams, and could lose no triangle if those had to stay.
        let mut options = SimplifyOptions::ErrorAbsolute;
        options.set(SimplifyOptions::Permissive, points.iter().all(|point| point.vertex_count <= MOST_MERGED));
        let is_locked = points.iter().map(|point| point.is_between_parts).collect();
        Self { area: area_of(&part.indices, &positions), positions, attributes, weights, is_locked, options }
    }

    /// `None` if too few can go. `error` is how far these indices stray already.
    fn halved(&self, indices: &[u32], error: f32) -> Option<Simplified> {
        /// A pole or a chain two pixels thick could vanish within a pixel's error, and that would show.
        const LEAST_AREA: f32 = 0.75;
        let vertices = VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<Vec3>(), 0).ok()?;
        let mut added_error = 0.0;
        let kept = meshopt::simplify_with_attributes_and_locks(
            indices,
            &vertices,
            &self.attributes,
            &self.weights,
            ATTRIBUTES * size_of::<f32>(),
            &self.is_locked,
            indices.len() / 2,
            f32::MAX,
            self.options,
            Some(&mut added_error),
        );
        let saves_a_quarter = kept.len() * 4 <= indices.len() * 3;
        let keeps_its_area = area_of(&kept, &self.positions) >= LEAST_AREA * self.area;
        (!kept.is_empty() && saves_a_quarter && keeps_its_area)
            .then_some(Simplified { indices: kept, error: error + added_error })
    }
}

fn area_of(indices: &[u32], positions: &[Vec3]) -> f32 {
    let corners = indices.chunks_exact(3).map(|corners| [0, 1, 2].map(|at| positions[corners[at] as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum()
}
