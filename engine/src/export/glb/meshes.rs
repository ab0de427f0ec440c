//! The triangles of brushes, terrain and models, still in our axes.

use glam::{Affine3A, DVec2, DVec3, UVec2};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::materials::MeshMaterial;
use crate::{
    assets::{ModelVertex, VertexColours},
    geometry::Welder,
    world::{Face, Material, Prop, TERRAIN_LAYERS, Terrain, World},
};

/// The triangles of one material.
pub struct MeshPrimitive {
    pub material: MeshMaterial,
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
    pub has_colours: bool,
}

impl MeshPrimitive {
    fn empty(material: &Material) -> Self {
        Self { material: material.into(), vertices: Vec::new(), indices: Vec::new(), has_colours: false }
    }
}

/// About `origin`. The welder gives neighbours the same corners, so that no crack opens between them.
pub fn of_faces(world: &World, faces: &[&Face], welder: &Welder, origin: DVec3) -> Vec<MeshPrimitive> {
    let mut primitives: IndexMap<&Material, (MeshPrimitive, FxHashMap<[u32; 8], u32>)> = IndexMap::new();
    for face in faces {
        let mapping = world.mapping(face);
        let material = &mapping.surface.material;
        let (primitive, known) =
            primitives.entry(material).or_insert_with(|| (MeshPrimitive::empty(material), FxHashMap::default()));
        // Whole copies of the image are taken off, since 32 bits would blur a UV far from the origin.
        let copies = if mapping.is_curved() { DVec2::ZERO } else { mapping.uv(face.polygon.centre()).floor() };
        let index_of = |point: DVec3| {
            let uv = (mapping.uv(point) - copies).as_vec2().map(|part| if part.is_finite() { part } else { 0.0 });
            let (position, normal) = ((point - origin).as_vec3(), mapping.normal(point).as_vec3());
            let key = [position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
            *known.entry(key).or_insert_with(|| {
                primitive.vertices.push(ModelVertex::new(position, normal, uv));
                primitive.vertices.len() as u32 - 1
            })
        };
        let fan: Vec<u32> = welder.fan(&face.polygon).into_iter().map(index_of).collect();
        let triangles = fan.windows(2).skip(1).map(|edge| [fan[0], edge[0], edge[1]]);
        primitive.indices.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten());
    }
    primitives.into_values().map(|(primitive, _)| primitive).filter(|primitive| !primitive.indices.is_empty()).collect()
}

/// A primitive for each texture. A triangle takes the one that shows most on it.
pub fn of_terrain(terrain: &Terrain, origin: DVec3) -> Vec<MeshPrimitive> {
    let size = terrain.size();
    let vertex = |at: UVec2| {
        let (position, normal) = (terrain.vertex(at) - origin, terrain.normal(at));
        ModelVertex::new(position.as_vec3(), normal.as_vec3(), terrain.uv(at).as_vec2())
    };
    let of_layer = |layer: usize| {
        let mut primitive = MeshPrimitive::empty(terrain.layer(layer)?);
        let triangles = terrain.triangles_between(UVec2::ZERO, size - 1);
        let mut indices = vec![None; size.element_product() as usize];
        for at in triangles.filter(|corners| terrain.main_layer(*corners) == layer).flatten() {
            let index = indices[(at.y * size.x + at.x) as usize].get_or_insert_with(|| {
                primitive.vertices.push(vertex(at));
                primitive.vertices.len() as u32 - 1
            });
            primitive.indices.push(*index);
        }
        (!primitive.indices.is_empty()).then_some(primitive)
    };
    (0..TERRAIN_LAYERS).filter_map(of_layer).collect()
}

/// At rest, and before it is placed.
pub fn of_prop(prop: &Prop) -> Vec<MeshPrimitive> {
    let joints: Vec<Affine3A> = prop.pose(None).collect();
    let parts = prop.parts().map(|(part, material)| {
        let emission = part.emission.as_ref().and_then(|emission| Some((emission.image.clone()?, emission.wrap)));
        MeshPrimitive {
            material: MeshMaterial { material, wrap: part.wrap, emission },
            vertices: part.vertices.iter().map(|vertex| vertex.posed(&joints)).collect(),
            indices: part.indices.clone(),
            has_colours: part.vertex_colours != VertexColours::None,
        }
    });
    parts.collect()
}
