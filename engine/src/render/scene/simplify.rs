//! Makes the levels of detail of a model's parts.

use glam::{Affine3A, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rustc_hash::FxHashSet;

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

/// Ever fewer of a part's triangles.
pub fn coarser_levels(model: &Model, part: &ModelPart) -> Vec<Simplified> {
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
    let simplifier = Simplifier::new(model, part);
    let next =
        |lod: &Simplified| simplifier.halved(&lod.indices, lod.error).filter(|_| lod.indices.len() > FEW_INDICES);
    std::iter::successors(simplifier.halved(&part.indices, 0.0), next).collect()
}

struct Simplifier {
    /// At rest.
    positions: Vec<Vec3>,
    attributes: Vec<f32>,
    /// Where it meets another part, so that no crack opens between them.
    is_locked: Vec<bool>,
    area: f32,
}

impl Simplifier {
    fn new(model: &Model, part: &ModelPart) -> Self {
        let poses = Vec::from_iter(model.rig().iter().flat_map(|rig| rig.poses()));
        let at_rest = |vertex: &ModelVertex| model.rig().map_or(vertex.position, |rig| posed(vertex, &rig.rest));
        let size = (model.bounds().size().max_element() as f32).max(f32::EPSILON);
        let mut attributes = Vec::with_capacity(ATTRIBUTES * part.vertices.len());
        for vertex in &part.vertices {
            attributes.extend(vertex.normal.to_array().into_iter().chain(vertex.uv.to_array()));
            for sample in 0..POSES {
                let pose = poses.get((2 * sample + 1) * poses.len() / (2 * POSES));
                let moved = pose.map_or(Vec3::ZERO, |pose| posed(vertex, pose) - at_rest(vertex));
                attributes.extend((moved / size).to_array());
            }
        }
        let bits = |vertex: &ModelVertex| vertex.position.to_array().map(f32::to_bits);
        let others = model.parts().iter().filter(|other| !std::ptr::eq(*other, part));
        let shared = FxHashSet::from_iter(others.flat_map(|other| &other.vertices).map(bits));
        let positions = Vec::from_iter(part.vertices.iter().map(at_rest));
        Self {
            area: area_of(&part.indices, &positions),
            positions,
            attributes,
            is_locked: part.vertices.iter().map(|vertex| shared.contains(&bits(vertex))).collect(),
        }
    }

    /// `None` if too few can go. `error` is how far these indices stray already.
    fn halved(&self, indices: &[u32], error: f32) -> Option<Simplified> {
        /// A pole or a chain two pixels thick could vanish within a pixel's error, and that would show.
        const LEAST_AREA: f32 = 0.75;
        let weights: [f32; ATTRIBUTES] = std::array::from_fn(|attribute| match attribute {
            0..3 => 0.5,
            _ => 2.0,
        });
        let vertices = VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<Vec3>(), 0).ok()?;
        // A model with hard edges is all seams, and could lose no triangle if those had to stay.
        let options = SimplifyOptions::Permissive | SimplifyOptions::ErrorAbsolute;
        let mut added_error = 0.0;
        let kept = meshopt::simplify_with_attributes_and_locks(
            indices,
            &vertices,
            &self.attributes,
            &weights,
            ATTRIBUTES * size_of::<f32>(),
            &self.is_locked,
            indices.len() / 2,
            f32::MAX,
            options,
            Some(&mut added_error),
        );
        let saves_a_quarter = kept.len() * 4 <= indices.len() * 3;
        let keeps_its_area = area_of(&kept, &self.positions) >= LEAST_AREA * self.area;
        (!kept.is_empty() && saves_a_quarter && keeps_its_area)
            .then_some(Simplified { indices: kept, error: error + added_error })
    }
}

fn posed(vertex: &ModelVertex, joints: &[Affine3A]) -> Vec3 {
    let influences = vertex.joints.into_iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0);
    let weighted = influences.map(|(joint, weight)| {
        joints[usize::from(joint)].transform_point3(vertex.position).extend(1.0) * f32::from(weight)
    });
    let sum: glam::Vec4 = weighted.sum();
    sum.truncate() / sum.w.max(1.0)
}

fn area_of(indices: &[u32], positions: &[Vec3]) -> f32 {
    let corners = indices.chunks_exact(3).map(|corners| [0, 1, 2].map(|at| positions[corners[at] as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum()
}
