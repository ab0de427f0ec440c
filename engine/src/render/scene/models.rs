//! Models on the GPU, each stored once.

use std::{collections::hash_map::Entry, ops::Range};

use glam::{Affine3A, DMat3, DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::simplify::{Simplified, StoredLod, VertexAttributes, simplified};
use crate::{
    assets::{AlphaMode, Model, ModelPart, ModelVertex, VertexColours},
    geometry::Aabb,
    gl::GlError,
    render::resources::{
        store::{GpuStore, TRIANGLES_A_BOX},
        vertex::{FullVertex, ModelVertexFormat, SkinnedVertex, SmallVertex, to_octahedron},
    },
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
    pub format: ModelVertexFormat,
    pub indices: Range<usize>,
    /// In the model's space, one for each `TRIANGLES_A_BOX` triangles.
    pub boxes: Vec<Aabb>,
    /// In the model's space.
    pub bounds: Aabb,
    /// A rectangle around it in its plane, if it is flat.
    pub flat_outline: Option<[DVec3; 4]>,
    /// Ever fewer of its triangles.
    coarser: Vec<StoredLod>,
}

impl StoredPart {
    /// The error is in the model's units.
    pub fn coarsest_within(&self, error: f32) -> &Range<usize> {
        self.coarser.iter().rfind(|lod| lod.error < error).map_or(&self.indices, |lod| &lod.indices)
    }
}

pub struct StoredModel {
    pub lattice: Lattice,
    pub parts: Vec<StoredPart>,
}

/// They stay as long as the assets that hold them.
#[derive(Default)]
pub struct Models(FxHashMap<Stamp, StoredModel>);

impl Models {
    pub fn store(&mut self, model: &Model, store: &mut GpuStore) -> Result<&StoredModel, GlError> {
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

fn store_part(
    part: &ModelPart,
    lattice: Lattice,
    is_skinned: bool,
    store: &mut GpuStore,
) -> Result<StoredPart, GlError> {
    let small = |vertex: &ModelVertex| SmallVertex {
        position: ((vertex.position.as_dvec3() - lattice.centre) / lattice.step).round().as_i16vec3().to_array(),
        normal: to_octahedron(vertex.normal),
        uv: vertex.uv,
    };
    let skinned = |vertex: &ModelVertex| {
        let SmallVertex { position, normal, uv } = small(vertex);
        SkinnedVertex { position, normal, uv, joints: vertex.joints, weights: vertex.weights }
    };
    let full = |vertex: &ModelVertex| {
        let SmallVertex { position, normal, uv } = small(vertex);
        let ModelVertex { joints, weights, colour, emission_uv, .. } = *vertex;
        FullVertex { position, normal, joints, weights, colour, uv, emission_uv, padding: [0; 8] }
    };
    let format = if part.vertex_colours != VertexColours::None || part.emission.is_some() {
        ModelVertexFormat::Full
    } else if is_skinned {
        ModelVertexFormat::Skinned
    } else {
        ModelVertexFormat::Small
    };
    let vertices = part.vertices.iter();
    let base = match format {
        ModelVertexFormat::Small => store.vertices.store(&Vec::from_iter(vertices.map(small)))?.first,
        ModelVertexFormat::Skinned => store.vertices.store(&Vec::from_iter(vertices.map(skinned)))?.first,
        ModelVertexFormat::Full => store.vertices.store(&Vec::from_iter(vertices.map(full)))?.first,
    };
    let mut store_indices = |indices: &[u32]| {
        let first = store.indices.store(&Vec::from_iter(indices.iter().map(|index| base as u32 + index)))?.first;
        Ok::<_, GlError>(first..first + indices.len())
    };
    // How far a simpler skin strays depends on its pose, foliage is its cards, and the simplifier sees neither
    // vertex colours nor a second set of UVs.
    let has_second_uvs = part.emission.as_ref().is_some_and(|emission| emission.image.is_some())
        && part.vertices.iter().any(|vertex| vertex.emission_uv != vertex.uv);
    let can_simplify = !is_skinned
        && part.effective_alpha_mode(None) == AlphaMode::Opaque
        && part.vertex_colours == VertexColours::None
        && !has_second_uvs;
    let levels = if can_simplify { coarser_levels(part) } else { Vec::new() };
    let coarser = levels.iter().map(|lod| Ok(StoredLod { indices: store_indices(&lod.indices)?, error: lod.error }));
    let coarser = coarser.collect::<Result<_, GlError>>()?;
    let position = |index: &u32| part.vertices[*index as usize].position.as_dvec3();
    let boxes = part.indices.chunks(3 * TRIANGLES_A_BOX).map(|indices| Aabb::of(indices.iter().map(position)));
    let boxes = Vec::from_iter(boxes);
    Ok(StoredPart {
        format,
        indices: store_indices(&part.indices)?,
        bounds: Aabb::enclosing(boxes.iter().copied()),
        flat_outline: flat_outline(part),
        boxes,
        coarser,
    })
}

fn flat_outline(part: &ModelPart) -> Option<[DVec3; 4]> {
    const MOST_THICKNESS: f64 = 1e-3;
    let [a, b, c] = [0, 1, 2].map(|corner| part.vertices[part.indices[corner] as usize].position.as_dvec3());
    let normal = (b - a).cross(c - a).try_normalize()?;
    let along = (b - a).normalize();
    let axes = DMat3::from_cols(along, normal.cross(along), normal);
    let extent = Aabb::of(part.vertices.iter().map(|vertex| axes.transpose() * vertex.position.as_dvec3()));
    let Aabb { min, max } = extent;
    let corners = [min, min.with_x(max.x), max.with_z(min.z), min.with_y(max.y)];
    (extent.size().z <= MOST_THICKNESS).then(|| corners.map(|corner| axes * corner))
}

fn coarser_levels(part: &ModelPart) -> Vec<Simplified> {
    const FEW_INDICES: usize = 3 * 48;
    let positions = Vec::from_iter(part.vertices.iter().map(|vertex| vertex.position));
    let attributes = Vec::from_iter(part.vertices.iter().map(|v| VertexAttributes { normal: v.normal, uv: v.uv }));
    let halved = |indices: &[u32], error: f32| {
        if indices.len() <= FEW_INDICES {
            return None;
        }
        let half = simplified(indices, &positions, &attributes, indices.len() / 2, f32::MAX)?;
        Some(Simplified { error: error + half.error, ..half })
    };
    std::iter::successors(halved(&part.indices, 0.0), |lod| halved(&lod.indices, lod.error)).collect()
}
