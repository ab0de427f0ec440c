//! Levels of detail: how much error goes unseen at a distance, and meshes with no more than some error.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec2, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Shading, View};
use crate::{diagnostics::System, geometry::Aabb};

/// In pixels. An edge that moves by a share of a pixel changes that share of the pixels along it, so this is far
/// below one.
const UNSEEN: f64 = 0.125;

#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    at_the_eye: f64,
    per_depth: f64,
}

impl Tolerance {
    pub fn new(view: &View, size: UVec2) -> Self {
        let is_on = view.switches.on(System::Lod) && view.switches.on(System::Batching);
        if !is_on || view.shading == Shading::Wire || view.look.has_vertex_snap {
            return Self::default();
        }
        let step = DVec2::Y * (2.0 * UNSEEN / f64::from(size.y));
        let at =
            |depth| view.camera.unproject(1.0, step, depth).distance(view.camera.unproject(1.0, DVec2::ZERO, depth));
        Self { at_the_eye: at(0.0), per_depth: at(1.0) - at(0.0) }
    }

    /// The error, in units, that goes unseen anywhere in a box.
    pub fn within(&self, view: &View, bounds: &Aabb) -> f32 {
        (self.at_the_eye + self.per_depth * view.depths_of(bounds)[0].max(0.0)) as f32
    }
}

/// What must stay the same across a surface, besides its place.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Finish {
    pub normal: Vec3,
    pub uv: Vec2,
}

/// Fewer triangles over the same vertices, and their error; `None` if too few can go. Open edges stay as they are,
/// so that no crack opens toward a neighbour.
pub fn simplified(
    indices: &[u32],
    positions: &[Vec3],
    finishes: &[Finish],
    fewest_indices: usize,
    most_error: f32,
) -> Option<(Vec<u32>, f32)> {
    const WEIGHTS: [f32; 5] = [0.25, 0.25, 0.25, 1.0, 1.0];
    let vertices = VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0).ok()?;
    let (options, mut error) = (SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute, 0.0);
    let kept = meshopt::simplify_with_attributes_and_locks(
        indices,
        &vertices,
        bytemuck::cast_slice(finishes),
        if finishes.is_empty() { &[] } else { &WEIGHTS },
        size_of::<Finish>(),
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
    (!kept.is_empty() && kept.len() * 4 <= indices.len() * 3 && area(&kept) >= 0.97 * area(indices))
        .then_some((kept, error))
}
