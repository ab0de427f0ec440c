//! Makes the levels of detail of a mesh.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// What must stay the same across a surface, besides its place.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct VertexAttributes {
    pub normal: Vec3,
    pub uv: Vec2,
}

/// Fewer triangles over the same vertices.
pub struct Simplified {
    pub indices: Vec<u32>,
    /// How far they stray, in the mesh's units.
    pub error: f32,
}

/// A level of detail in the index arena.
pub struct StoredLod {
    pub indices: Range<usize>,
    pub error: f32,
}

/// `None` if too few can go. Open edges stay as they are,
/// so that no crack opens toward a neighbour.
pub fn simplified(
    indices: &[u32],
    positions: &[Vec3],
    attributes: &[VertexAttributes],
    fewest_indices: usize,
    most_error: f32,
) -> Option<Simplified> {
    const LEAST_AREA: f32 = 0.97;
    /// Of the normal and the UV.
    const WEIGHTS: [f32; 5] = [0.25, 0.25, 0.25, 1.0, 1.0];
    let vertices = VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0).ok()?;
    let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
    let mut error = 0.0;
    let kept = meshopt::simplify_with_attributes_and_locks(
        indices,
        &vertices,
        bytemuck::cast_slice(attributes),
        if attributes.is_empty() { &[] } else { &WEIGHTS },
        size_of::<VertexAttributes>(),
        &vec![false; positions.len()],
        fewest_indices,
        most_error,
        options,
        Some(&mut error),
    );
    // A flat card with two backs can fold away within its own plane, which the library counts as no error.
    let area = |indices: &[u32]| {
        let corners = indices.chunks_exact(3).map(|corners| [0, 1, 2].map(|at| positions[corners[at] as usize]));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f32>()
    };
    let saves_a_quarter = kept.len() * 4 <= indices.len() * 3;
    let keeps_its_area = area(&kept) >= LEAST_AREA * area(indices);
    (!kept.is_empty() && saves_a_quarter && keeps_its_area).then_some(Simplified { indices: kept, error })
}
