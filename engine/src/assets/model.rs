use std::sync::OnceLock;

use glam::{Affine3A, DVec3, Mat3, Vec3};

use super::{
    collision_mesh::CollisionMesh,
    model_part::{ModelPart, ModelVertex},
    rig::Rig,
};
use crate::{geometry::Aabb, limits, problem::Fault, stamp::Stamp};

/// In file axes, with Z up.
#[derive(Debug)]
pub struct Model {
    stamp: Stamp,
    parts: Vec<ModelPart>,
    rig: Option<Rig>,
    bounds: Aabb,
    warnings: Vec<Fault>,
    collision_mesh: OnceLock<CollisionMesh>,
}

impl Model {
    /// Takes parts as model files hold them: Y up, counter-clockwise.
    pub fn from_y_up(mut parts: Vec<ModelPart>) -> Result<Self, String> {
        parts.retain(|part| part.indices.len() >= 3);
        if parts.is_empty() {
            return Err("it has no triangles".into());
        }
        check_triangle_count(parts.iter().map(|part| part.indices.len() / 3).sum())?;
        parts.iter_mut().try_for_each(ModelPart::convert_from_y_up)?;
        let bounds = Aabb::of(parts.iter().flat_map(|part| &part.vertices).map(|vertex| vertex.position.as_dvec3()));
        Ok(Self {
            stamp: Stamp::new(),
            parts,
            rig: None,
            bounds,
            warnings: Vec::new(),
            collision_mesh: OnceLock::new(),
        })
    }

    pub(super) fn with_y_up_rig(self, mut rig: Rig) -> Result<Self, String> {
        let swap = Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y));
        let poses = rig.clips.iter_mut().flat_map(|clip| &mut clip.poses).chain([&mut rig.rest]);
        poses.flatten().for_each(|joint| *joint = swap * *joint * swap);
        if !rig.poses().flatten().all(Affine3A::is_finite) {
            return Err("a joint is not finite".into());
        }
        Ok(Self { bounds: self.bounds_in_every_pose(&rig), rig: Some(rig), ..self })
    }

    /// A vertex lies between the places where each of its joints would put it, so it is enough to pose, for each
    /// joint, the box of the vertices that it moves.
    fn bounds_in_every_pose(&self, rig: &Rig) -> Aabb {
        let mut joint_bounds = vec![Aabb::EMPTY; rig.rest.len()];
        for vertex in self.parts.iter().flat_map(|part| &part.vertices) {
            for (joint, _) in vertex.joints.into_iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0) {
                let bounds = &mut joint_bounds[usize::from(joint)];
                *bounds = bounds.union(&Aabb::of([vertex.position.as_dvec3()]));
            }
        }
        let joints = rig.poses().flat_map(|pose| pose.iter().zip(&joint_bounds));
        let corners = joints.filter(|(_, bounds)| !bounds.is_empty()).flat_map(|(joint, bounds)| {
            bounds.corners().map(|corner| joint.transform_point3(corner.as_vec3()).as_dvec3())
        });
        Aabb::of(corners)
    }

    pub(super) fn with_warnings(self, warnings: Vec<Fault>) -> Self {
        Self { warnings, ..self }
    }

    /// It must have no rig.
    pub(super) fn scaled(mut self, scale: f32) -> Self {
        self.parts.iter_mut().flat_map(|part| &mut part.vertices).for_each(|vertex| vertex.position *= scale);
        Self { bounds: Aabb::of(self.bounds.corners().map(|corner| corner * f64::from(scale))), ..self }
    }

    pub(super) fn is_within_limits(&self) -> bool {
        Aabb::around(DVec3::ZERO, DVec3::splat(limits::MODEL_COORDINATE)).encloses(&self.bounds)
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn parts(&self) -> &[ModelPart] {
        &self.parts
    }

    /// Where a vertex is drawn while no clip plays. A rig may hold it far from where it is stored.
    pub fn rest_position(&self, vertex: &ModelVertex) -> Vec3 {
        self.rig.as_ref().map_or(vertex.position, |rig| vertex.posed(&rig.rest).position)
    }

    pub fn collision_mesh(&self) -> &CollisionMesh {
        self.collision_mesh.get_or_init(|| CollisionMesh::of(&self.parts, |vertex| self.rest_position(vertex)))
    }

    pub fn rig(&self) -> Option<&Rig> {
        self.rig.as_ref()
    }

    /// They hold every pose.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// What its file has that is not drawn, and the files that it names in vain. Their spans are empty.
    pub(super) fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    /// Without its images.
    pub(super) fn bytes(&self) -> usize {
        let parts = self.parts.iter().map(|part| size_of_val(&part.vertices[..]) + size_of_val(&part.indices[..]));
        let poses = self.rig.iter().flat_map(Rig::poses).map(|pose| size_of_val(&pose[..]));
        parts.chain(poses).sum()
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }
}

pub(super) fn check_triangle_count(count: usize) -> Result<(), String> {
    if count > limits::MODEL_TRIANGLES {
        return Err(format!("the limit for a model is {} triangles", limits::MODEL_TRIANGLES));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn a_rigged_model_collides_where_its_rest_pose_puts_it() {
        let vertices = Vec3::AXES.map(|axis| ModelVertex::new(axis * 100.0, Vec3::Y, Vec2::ZERO));
        let part = ModelPart { vertices: vertices.into(), indices: vec![0, 1, 2], ..ModelPart::default() };
        let rig = Rig { rest: vec![Affine3A::from_scale(Vec3::splat(0.25))], clips: Vec::new() };
        let model = Model::from_y_up(vec![part]).unwrap().with_y_up_rig(rig).unwrap();
        let triangles = Vec::from_iter(model.collision_mesh().matching(|_| true));
        assert_eq!(triangles, [DVec3::AXES.map(|axis| axis * 25.0)]);
    }
}
