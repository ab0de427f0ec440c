//! The triangles of a model that stop bodies and shots, where a world makes it solid.

use glam::{DVec3, Vec3};

use super::model_part::{AlphaMode, ModelPart, ModelVertex};
use crate::geometry::{Aabb, SpatialIndex};

#[derive(Debug)]
pub struct CollisionMesh {
    triangles: Vec<[DVec3; 3]>,
    index: SpatialIndex,
}

impl CollisionMesh {
    /// Masked and blended parts, such as leaves and glass, are left out. A model with no others, such as a fence, keeps
    /// them.
    pub(super) fn of(parts: &[ModelPart], position: impl Fn(&ModelVertex) -> Vec3) -> Self {
        let is_opaque = |part: &ModelPart| matches!(part.effective_alpha_mode(None), AlphaMode::Opaque);
        let takes_all = !parts.iter().any(is_opaque);
        let mut triangles = Vec::new();
        for part in parts.iter().filter(|part| takes_all || is_opaque(part)) {
            let corner = |index: u32| position(&part.vertices[index as usize]).as_dvec3();
            triangles.extend(part.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(corner)));
        }
        Self { index: SpatialIndex::new(triangles.iter().map(|corners| Aabb::of(*corners)).enumerate()), triangles }
    }

    /// The triangles whose bounds pass `test`. If a box passes it, any box around that one must pass too.
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = [DVec3; 3]> {
        self.index.matching(test).map(|at| self.triangles[at])
    }
}
