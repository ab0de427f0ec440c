//! Reads the vertices and triangles of a glTF primitive.

use std::cmp::Reverse;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::{Primitive, Semantic, mesh::Mode};

use super::{buffers::Buffers, checks, extensions::TextureReference, material::PartBuilder};
use crate::assets::{import::context::ImportContext, model_part::ModelVertex};

/// How a node shows its mesh.
pub struct MeshInstance<'a> {
    /// Applied to the vertices as they are read.
    pub transform: Mat4,
    pub is_mirrored: bool,
    /// The model's number for each joint of the node's skin. Empty in a model without a rig.
    pub joints: Vec<u8>,
    pub morph_weights: &'a [f32],
}

/// Adds a primitive to a part. Returns the work that it took, in triangles, to be counted against the limit.
pub fn append(
    primitive: &Primitive,
    instance: &MeshInstance,
    buffers: &Buffers,
    builder: &mut PartBuilder,
    context: &mut ImportContext,
) -> Result<usize, String> {
    checks::check_primitive(primitive, [builder.base_texture.uv_set(), builder.emission_texture.uv_set()])?;
    let mut vertices = read_vertices(primitive, buffers, builder)?;
    morph(&mut vertices, primitive, instance.morph_weights, buffers)?;
    read_joints(&mut vertices, primitive, &instance.joints, buffers);
    let normal_transform = Mat3::from_mat4(instance.transform).inverse().transpose();
    for vertex in &mut vertices {
        vertex.position = instance.transform.transform_point3(vertex.position);
        vertex.normal = normal_transform * vertex.normal;
    }

    let indices = read_indices(primitive, vertices.len(), buffers)?;
    let mut triangles = triangles(primitive.mode(), &indices).unwrap_or_else(|| {
        context.not_drawn("points and lines");
        Vec::new()
    });
    if instance.is_mirrored {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let work = triangles.len().max(indices.len().max(vertices.len()).div_ceil(3));
    let first = builder.part.vertices.len() as u32;
    builder.part.indices.extend(triangles.iter().flatten().map(|index| first + index));
    builder.part.vertices.extend(vertices);
    Ok(work)
}

fn read_vertices(primitive: &Primitive, buffers: &Buffers, builder: &PartBuilder) -> Result<Vec<ModelVertex>, String> {
    let reader = primitive.reader(|buffer| buffers.get(buffer));
    let uvs_for = |texture: &TextureReference| {
        let transform = texture.uv_transform();
        let uvs = reader.read_tex_coords(texture.uv_set()).into_iter().flat_map(|uvs| uvs.into_f32());
        uvs.map(move |uv| transform.transform_point2(Vec2::from(uv)))
    };
    let positions = reader.read_positions().ok_or("its vertices are cut off")?;
    let mut normals = reader.read_normals().into_iter().flatten().map(Vec3::from);
    let mut uvs = uvs_for(&builder.base_texture);
    let mut emission_uvs = uvs_for(&builder.emission_texture);
    let colours = reader.read_colors(0).filter(|_| builder.uses_vertex_colours);
    let mut colours = colours.into_iter().flat_map(|colours| colours.into_rgba_f32()).map(Vec4::from);
    let vertex = |position: [f32; 3]| {
        let plain =
            ModelVertex::new(position.into(), normals.next().unwrap_or_default(), uvs.next().unwrap_or_default());
        let coloured = colours.next().map_or(plain, |colour| plain.with_linear_colour(colour));
        ModelVertex { emission_uv: emission_uvs.next().unwrap_or_default(), ..coloured }
    };
    Ok(positions.map(vertex).collect())
}

/// Applies the morph targets at the weights that the file gives them.
fn morph(
    vertices: &mut [ModelVertex],
    primitive: &Primitive,
    weights: &[f32],
    buffers: &Buffers,
) -> Result<(), String> {
    /// Each is a pass over all the vertices, and any number of them can share their data.
    const MOST_TARGETS: usize = 256;
    if weights.iter().all(|weight| *weight == 0.0) {
        return Ok(());
    }
    if weights.len() > MOST_TARGETS {
        return Err(format!("the limit for a mesh is {MOST_TARGETS} morph targets"));
    }
    checks::check_morph_targets(primitive)?;
    let reader = primitive.reader(|buffer| buffers.get(buffer));
    for ((positions, normals, _), weight) in reader.read_morph_targets().zip(weights) {
        for (vertex, offset) in vertices.iter_mut().zip(positions.into_iter().flatten()) {
            vertex.position += Vec3::from(offset) * *weight;
        }
        for (vertex, offset) in vertices.iter_mut().zip(normals.into_iter().flatten()) {
            vertex.normal += Vec3::from(offset) * *weight;
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct JointWeight {
    joint: u8,
    weight: u8,
}

/// A vertex with more than four joints keeps the four that move it most.
fn read_joints(vertices: &mut [ModelVertex], primitive: &Primitive, numbers: &[u8], buffers: &Buffers) {
    let Some(first) = numbers.first().copied() else { return };
    let number = |joint: u16| numbers.get(usize::from(joint)).copied().unwrap_or(first);
    let reader = primitive.reader(|buffer| buffers.get(buffer));
    vertices.iter_mut().for_each(|vertex| vertex.weights = [0; 4]);
    for set in (0..checks::JOINT_SETS).take_while(|set| primitive.get(&Semantic::Joints(*set)).is_some()) {
        let joints = reader.read_joints(set).into_iter().flat_map(|joints| joints.into_u16());
        let weights = reader.read_weights(set).into_iter().flat_map(|weights| weights.into_u8());
        for (vertex, (joints, weights)) in vertices.iter_mut().zip(joints.zip(weights)) {
            let mut influences: [JointWeight; 8] = std::array::from_fn(|slot| match slot.checked_sub(4) {
                None => JointWeight { joint: vertex.joints[slot], weight: vertex.weights[slot] },
                Some(slot) => JointWeight { joint: number(joints[slot]), weight: weights[slot] },
            });
            influences.sort_by_key(|influence| Reverse(influence.weight));
            vertex.joints = std::array::from_fn(|slot| influences[slot].joint);
            vertex.weights = std::array::from_fn(|slot| influences[slot].weight);
        }
    }
    for vertex in vertices.iter_mut().filter(|vertex| vertex.weights == [0; 4]) {
        vertex.joints = [first; 4];
        vertex.weights = [u8::MAX, 0, 0, 0];
    }
}

fn read_indices(primitive: &Primitive, vertex_count: usize, buffers: &Buffers) -> Result<Vec<u32>, String> {
    if primitive.indices().is_none() {
        return Ok((0..vertex_count as u32).collect());
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer));
    let indices: Vec<u32> = reader.read_indices().ok_or("its triangles are cut off")?.into_u32().collect();
    if indices.iter().any(|index| *index as usize >= vertex_count) {
        return Err("a triangle names a vertex that it does not have".into());
    }
    Ok(indices)
}

/// `None` for points and lines.
fn triangles(mode: Mode, indices: &[u32]) -> Option<Vec<[u32; 3]>> {
    // Every other triangle of a strip runs the other way round.
    let of_strip = |(at, three): (usize, &[u32])| [three[0], three[1 + at % 2], three[2 - at % 2]];
    match mode {
        Mode::Triangles => Some(indices.chunks_exact(3).map(|three| [three[0], three[1], three[2]]).collect()),
        Mode::TriangleStrip => Some(indices.windows(3).enumerate().map(of_strip).collect()),
        Mode::TriangleFan => Some(indices.windows(2).skip(1).map(|edge| [indices[0], edge[0], edge[1]]).collect()),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => None,
    }
}
