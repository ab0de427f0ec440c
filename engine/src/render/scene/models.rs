//! Models on the GPU, each stored once.

use std::{collections::hash_map::Entry, ops::Range, sync::Arc};

use glam::{Affine3A, DMat3, DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    impostor::{Impostor, side_toward},
    leaf_order::{leaf_orders, order_toward},
    simplify::{Simplified, coarser_levels},
};
use crate::{
    assets::{Model, ModelPart, ModelVertex, VertexColours},
    geometry::Aabb,
    gl::GlError,
    render::resources::{
        runs::shifted,
        store::{GpuStore, TRIANGLES_A_BOX},
        vertex::{FullVertex, ModelVertexFormat, SkinnedVertex, SmallVertex, to_octahedron},
    },
    stamp::Stamp,
    world::{Material, Prop},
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

/// A level of detail in the index arena.
struct StoredLod {
    indices: Range<usize>,
    error: f32,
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
    /// If it is foliage, all of its triangles from the front, for each of a few directions.
    orders: Vec<Range<usize>>,
    /// Each list of its indices is followed by a welded copy.
    has_welded_indices: bool,
}

impl StoredPart {
    /// `None` unless it is foliage. The direction is in the model's space.
    pub fn front_to_back(&self, toward_eye: DVec3) -> Option<&Range<usize>> {
        (!self.orders.is_empty()).then(|| &self.orders[order_toward(toward_eye)])
    }

    /// The error is in the model's units.
    pub fn coarsest_within(&self, error: f32) -> &Range<usize> {
        self.coarser.iter().rfind(|lod| lod.error < error).map_or(&self.indices, |lod| &lod.indices)
    }

    /// The same triangles as one of its lists, with fewer vertices, for a draw that needs no UV or normal.
    pub fn welded(&self, indices: &Range<usize>) -> Range<usize> {
        shifted(indices, if self.has_welded_indices { indices.len() } else { 0 })
    }
}

pub struct StoredModel {
    pub lattice: Lattice,
    pub parts: Vec<StoredPart>,
}

pub struct StoredImpostor {
    pub part: ModelPart,
    /// In the index arena.
    sides: Vec<Range<usize>>,
    error: f32,
}

impl StoredImpostor {
    /// Its indices for an eye in this direction, if it strays less than `error`. Both are in the model's space.
    pub fn side_within(&self, error: f32, toward_eye: DVec3) -> Option<&Range<usize>> {
        (self.error < error).then(|| side_toward(toward_eye.as_vec3()))?.map(|side| &self.sides[side])
    }

    pub fn material(&self, prop: &Prop) -> Material {
        let is_shadowless = prop.parts().all(|(_, material)| material.is_shadowless);
        Material { is_shadowless, ..Material::of_part(&self.part, None) }
    }
}

/// A model, and the image that replaces its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImpostorKey(Stamp, Option<Stamp>);

impl ImpostorKey {
    pub fn of(prop: &Prop) -> Self {
        Self(prop.model().stamp(), prop.image().map(|image| image.stamp()))
    }
}

/// They stay as long as the assets that hold them.
#[derive(Default)]
pub struct Models {
    stored: FxHashMap<Stamp, StoredModel>,
    impostors: FxHashMap<ImpostorKey, Option<Arc<StoredImpostor>>>,
}

impl Models {
    pub fn store(&mut self, model: &Model, store: &mut GpuStore) -> Result<&StoredModel, GlError> {
        match self.stored.entry(model.stamp()) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(new) => {
                let lattice = Lattice::of(model);
                let parts = model.parts().iter().zip(coarser_levels(model));
                let parts = parts.map(|(part, levels)| {
                    store_part(part, &levels, &leaf_orders(part), lattice, model.rig().is_some(), store)
                });
                Ok(new.insert(StoredModel { lattice, parts: parts.collect::<Result<_, _>>()? }))
            }
        }
    }

    /// Makes it if it is new. An impostor must suit the prop.
    pub fn impostor(&mut self, prop: &Prop, store: &mut GpuStore) -> Result<Option<Arc<StoredImpostor>>, GlError> {
        if let Some(known) = self.impostors.get(&ImpostorKey::of(prop)) {
            return Ok(known.clone());
        }
        let lattice = self.store(prop.model(), store)?.lattice;
        let stored = Impostor::of(prop).map(|Impostor { part, sides, error }| {
            let first = store_part(&part, &[], &[], lattice, false, store)?.indices.start;
            let sides = sides.iter().map(|side| shifted(side, first)).collect();
            Ok::<_, GlError>(Arc::new(StoredImpostor { part, sides, error }))
        });
        let stored = stored.transpose()?;
        self.impostors.insert(ImpostorKey::of(prop), stored.clone());
        Ok(stored)
    }

    /// It must be stored.
    pub fn get(&self, model: &Model) -> &StoredModel {
        &self.stored[&model.stamp()]
    }
}

fn store_part(
    part: &ModelPart,
    levels: &[Simplified],
    orders: &[Vec<u32>],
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
    // What is skinned is drawn into the shadow maps in every frame.
    let welded = is_skinned.then(|| welded_vertices(part));
    let mut store_indices = |indices: &[u32]| {
        let copy = welded.iter().flat_map(|welded| indices.iter().map(|index| &welded[*index as usize]));
        let all = indices.iter().chain(copy).map(|index| base as u32 + index);
        let first = store.indices.store(&Vec::from_iter(all))?.first;
        Ok::<_, GlError>(first..first + indices.len())
    };
    let coarser = levels.iter().map(|lod| Ok(StoredLod { indices: store_indices(&lod.indices)?, error: lod.error }));
    let coarser = coarser.collect::<Result<_, GlError>>()?;
    let orders = orders.iter().map(|indices| store_indices(indices)).collect::<Result<_, _>>()?;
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
        orders,
        has_welded_indices: is_skinned,
    })
}

/// For each vertex, the first that lies at the same point in every pose.
fn welded_vertices(part: &ModelPart) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    let key = |vertex: &ModelVertex| (vertex.position.to_array().map(f32::to_bits), vertex.joints, vertex.weights);
    (0..).zip(&part.vertices).map(|(at, vertex)| *firsts.entry(key(vertex)).or_insert(at)).collect()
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
