use std::sync::Arc;

use glam::{Affine3A, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use rustc_hash::FxHashMap;

use super::{Assets, Image, Location, Rig, gltf_model, obj_model};
use crate::{geometry::Aabb, limits, stamp::Stamp};

#[derive(Clone, Copy, Debug)]
pub struct ModelVertex {
    pub position: Vec3,
    /// Zero where the file gives none.
    pub normal: Vec3,
    pub uv: Vec2,
    /// The joints that move it, and how much each does. They count only in a model with a rig.
    pub joints: [u8; 4],
    pub weights: [u8; 4],
}

impl ModelVertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, joints: [0; 4], weights: [255, 0, 0, 0] }
    }
}

/// The triangles of one material.
#[derive(Debug)]
pub struct ModelPart {
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
    pub image: Option<Arc<Image>>,
    pub tint: Vec4,
    pub is_two_sided: bool,
    pub is_unlit: bool,
}

/// In file axes, with Z up.
#[derive(Debug)]
pub struct Model {
    stamp: Stamp,
    parts: Vec<ModelPart>,
    rig: Option<Rig>,
    bounds: Aabb,
}

impl Model {
    pub(super) fn read(assets: &Assets, file: &Location) -> Result<Self, String> {
        if !["glb", "gltf", "obj"].iter().any(|extension| file.has_extension(extension)) {
            return Err("a model must be .glb, .gltf or .obj".into());
        }
        let (parts, rig) = if file.has_extension("obj") {
            (obj_model::read(assets, file)?, None)
        } else {
            gltf_model::read(assets, file, &assets.root.read(file).map_err(|error| error.to_string())?)?
        };
        let model = rig.into_iter().try_fold(Self::from_y_up(parts)?, Self::with_y_up_rig)?;
        let is_within = Aabb::around(DVec3::ZERO, DVec3::splat(limits::MODEL_COORDINATE)).encloses(&model.bounds);
        is_within
            .then_some(model)
            .ok_or_else(|| format!("the limit for a model's coordinates is {}", limits::MODEL_COORDINATE))
    }

    fn with_y_up_rig(self, mut rig: Rig) -> Result<Self, String> {
        let swap = Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y));
        let poses = rig.clips.iter_mut().flat_map(|clip| &mut clip.poses).chain([&mut rig.rest]);
        poses.flatten().for_each(|joint| *joint = swap * *joint * swap);
        if !rig.poses().flatten().all(Affine3A::is_finite) {
            return Err("a joint is not finite".into());
        }
        // A vertex lies between where its joints would each put it.
        let mut moved = vec![Aabb::EMPTY; rig.rest.len()];
        for vertex in self.parts.iter().flat_map(|part| &part.vertices) {
            for (joint, _) in vertex.joints.into_iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0) {
                moved[usize::from(joint)] = moved[usize::from(joint)].union(&Aabb::of([vertex.position.as_dvec3()]));
            }
        }
        let posed = rig.poses().flat_map(|pose| pose.iter().zip(&moved)).filter(|(_, bounds)| !bounds.is_empty());
        let corners =
            posed.flat_map(|(joint, bounds)| bounds.corners().map(|c| joint.transform_point3(c.as_vec3()).as_dvec3()));
        Ok(Self { bounds: Aabb::of(corners), rig: Some(rig), ..self })
    }

    /// Takes parts as model files hold them: Y up, counter-clockwise.
    pub fn from_y_up(mut parts: Vec<ModelPart>) -> Result<Self, String> {
        parts.retain(|part| part.indices.len() >= 3);
        check_triangle_count(parts.iter().map(|part| part.indices.len() / 3).sum())?;
        for part in &mut parts {
            part.indices.truncate(part.indices.len() / 3 * 3);
            if part.indices.iter().any(|index| *index as usize >= part.vertices.len()) {
                return Err("a triangle names a vertex that it does not have".into());
            }
            if !part.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()) {
                return Err("a vertex is not finite".into());
            }
            if !part.tint.is_finite() {
                return Err("a colour is not finite".into());
            }
            part.tint = part.tint.max(Vec4::ZERO);
            for vertex in &mut part.vertices {
                (vertex.position, vertex.normal) = (vertex.position.xzy(), vertex.normal.xzy().normalize_or_zero());
            }
            // Swapping two axes is a reflection, which turns each triangle over.
            part.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
            part.fill_in_normals();
            part.drop_unused_vertices();
        }
        let bounds = Aabb::of(parts.iter().flat_map(|part| &part.vertices).map(|vertex| vertex.position.as_dvec3()));
        if parts.is_empty() {
            Err("it has no triangles".into())
        } else {
            Ok(Self { stamp: Stamp::new(), parts, rig: None, bounds })
        }
    }

    /// It must have no rig.
    pub(super) fn scaled(mut self, scale: f32) -> Self {
        self.parts.iter_mut().flat_map(|part| &mut part.vertices).for_each(|vertex| vertex.position *= scale);
        Self { bounds: Aabb::of(self.bounds.corners().map(|corner| corner * f64::from(scale))), ..self }
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn parts(&self) -> &[ModelPart] {
        &self.parts
    }

    pub fn rig(&self) -> Option<&Rig> {
        self.rig.as_ref()
    }

    /// They hold every pose.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Without its images.
    pub(super) fn bytes(&self) -> usize {
        let parts = self.parts.iter().map(|part| size_of_val(&part.vertices[..]) + size_of_val(&part.indices[..]));
        parts.chain(self.rig.iter().flat_map(Rig::poses).map(|pose| size_of_val(&pose[..]))).sum()
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }
}

pub(super) fn check_triangle_count(count: usize) -> Result<(), String> {
    let past = || format!("the limit for a model is {} triangles", limits::MODEL_TRIANGLES);
    (count <= limits::MODEL_TRIANGLES).then_some(()).ok_or_else(past)
}

impl ModelPart {
    /// A triangle without normals is shaded flat, as glTF prescribes.
    fn fill_in_normals(&mut self) {
        for triangle in self.indices.chunks_exact_mut(3) {
            let corners = [0, 1, 2].map(|corner| self.vertices[triangle[corner] as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            for (index, corner) in triangle.iter_mut().zip(corners).filter(|(_, corner)| corner.normal == Vec3::ZERO) {
                *index = self.vertices.len() as u32;
                self.vertices.push(ModelVertex { normal: (b - a).cross(c - a).normalize_or(Vec3::Z), ..corner });
            }
        }
    }

    fn drop_unused_vertices(&mut self) {
        let (all, mut moved) = (std::mem::take(&mut self.vertices), FxHashMap::default());
        for index in &mut self.indices {
            *index = *moved.entry(*index).or_insert_with(|| {
                self.vertices.push(all[*index as usize]);
                self.vertices.len() as u32 - 1
            });
        }
    }
}
