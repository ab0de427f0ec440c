//! Models on the GPU, each stored once.

use std::{collections::hash_map::Entry, ops::Range};

use glam::{Affine3A, DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    store::{Store, TRIANGLES_A_BOX},
    vertex::{SkinnedVertex, SmallVertex, to_octahedron},
};
use crate::{
    assets::{Model, ModelPart, ModelVertex},
    geometry::Aabb,
    gl::GlError,
    stamp::Stamp,
};

/// The points that a model's vertices are rounded to.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub centre: DVec3,
    pub step: f64,
}

impl Lattice {
    fn of(model: &Model) -> Self {
        let bounds = Aabb::of(model.parts().iter().flat_map(|part| &part.vertices).map(|v| v.position.as_dvec3()));
        Self { centre: bounds.centre(), step: (bounds.size().max_element() / 2.0 / f64::from(i16::MAX)).max(1e-12) }
    }

    /// The rows of a joint's matrix as it acts on lattice points.
    pub fn joint_rows(&self, joint: Affine3A) -> [Vec4; 3] {
        let centre = self.centre.as_vec3();
        let (rows, shift): (_, Vec3) =
            (joint.matrix3.transpose(), (joint.transform_point3(centre) - centre) / self.step as f32);
        [0, 1, 2].map(|axis| rows.col(axis).extend(shift[axis]))
    }
}

pub struct StoredPart {
    pub indices: Range<usize>,
    /// In the model's space, one for each `TRIANGLES_A_BOX` triangles.
    pub boxes: Vec<Aabb>,
}

pub struct StoredModel {
    pub lattice: Lattice,
    pub parts: Vec<StoredPart>,
}

/// They stay as long as the assets that hold them.
#[derive(Default)]
pub struct Models(FxHashMap<Stamp, StoredModel>);

impl Models {
    pub fn store(&mut self, model: &Model, store: &mut Store) -> Result<&StoredModel, GlError> {
        match self.0.entry(model.stamp()) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(new) => {
                let lattice = Lattice::of(model);
                let parts = model.parts().iter().map(|part| store_part(part, lattice, model.rig().is_some(), store));
                Ok(new.insert(StoredModel { lattice, parts: parts.collect::<Result<_, _>>()? }))
            }
        }
    }

    /// It must be stored.
    pub fn get(&self, model: &Model) -> &StoredModel {
        &self.0[&model.stamp()]
    }
}

fn store_part(part: &ModelPart, lattice: Lattice, is_skinned: bool, store: &mut Store) -> Result<StoredPart, GlError> {
    let small = |vertex: &ModelVertex| SmallVertex {
        position: ((vertex.position.as_dvec3() - lattice.centre) / lattice.step).round().as_i16vec3().to_array(),
        normal: to_octahedron(vertex.normal),
        uv: vertex.uv,
    };
    let skinned = |vertex: &ModelVertex| {
        let SmallVertex { position, normal, uv } = small(vertex);
        SkinnedVertex { position, normal, uv, joints: vertex.joints, weights: vertex.weights }
    };
    let base = if is_skinned {
        store.vertices.store_vertices(&Vec::from_iter(part.vertices.iter().map(skinned)))?.first
    } else {
        store.vertices.store_vertices(&Vec::from_iter(part.vertices.iter().map(small)))?.first
    };
    let first = store.indices.store(&Vec::from_iter(part.indices.iter().map(|index| base as u32 + index)))?.first;
    let position = |index: &u32| part.vertices[*index as usize].position.as_dvec3();
    let boxes = part.indices.chunks(3 * TRIANGLES_A_BOX).map(|indices| Aabb::of(indices.iter().map(position)));
    Ok(StoredPart { indices: first..first + part.indices.len(), boxes: boxes.collect() })
}
