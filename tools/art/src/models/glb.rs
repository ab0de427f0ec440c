//! Writes a mesh, and its skeleton and clips if it has them, as binary glTF.

use anyhow::Result;
use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use ozone_engine::export::BinaryChunk;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{
    atlas::Atlas,
    mesh::{Mesh, MeshCorner, MeshFace, Smoothing},
    skeleton::{Bone, KeyedClip, Skeleton},
    surface::Paint,
};
use crate::encode;

const ATLAS_COLOURS: usize = 96;

/// So that the last bit of a machine's sine does not show in the file.
fn rounded(value: f32) -> f32 {
    const STEPS: f32 = 8192.0;
    // Adding zero turns -0 into 0.
    (value * STEPS).round() / STEPS + 0.0
}

fn all_rounded<const N: usize>(items: impl Iterator<Item = [f32; N]>) -> Vec<[f32; N]> {
    items.map(|item| item.map(rounded)).collect()
}

/// As normalised shorts, which take half the room of floats. Returns the accessor.
fn add_rotations(buffer: &mut BinaryChunk, items: impl ExactSizeIterator<Item = Quat>) -> usize {
    let count = items.len();
    let shorts = items.flat_map(|item| item.to_array()).map(|value| (rounded(value) * f32::from(i16::MAX)) as i16);
    let index = buffer.accessor(&Vec::from_iter(shorts.flat_map(i16::to_le_bytes)), BinaryChunk::SHORT, "VEC4", count);
    buffer.accessors[index]["normalized"] = true.into();
    index
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GlbMaterial {
    /// Below `Tex`. `None` is the model's own image.
    texture: Option<&'static str>,
    is_unlit: bool,
}

fn material_of(paint: Paint) -> GlbMaterial {
    match paint {
        Paint::Baked(_) => GlbMaterial { texture: None, is_unlit: false },
        Paint::BakedUnlit(_) => GlbMaterial { texture: None, is_unlit: true },
        Paint::Tiled(texture, _) => GlbMaterial { texture: Some(texture), is_unlit: false },
        Paint::TiledUnlit(texture, _) => GlbMaterial { texture: Some(texture), is_unlit: true },
    }
}

fn uv(mesh: &Mesh, atlas: &Atlas, face: &MeshFace, corner: &MeshCorner) -> Vec2 {
    let chart = &mesh.charts[face.chart];
    let (Paint::Tiled(_, span) | Paint::TiledUnlit(_, span)) = chart.paint else {
        return atlas.texel(mesh, face, corner).unwrap_or_default() / atlas.side as f32;
    };
    if chart.smoothing == Smoothing::Flat {
        let along = [corner.position.zy(), corner.position.xz(), corner.position.xy()];
        return along[corner.normal.abs().max_position()] * Vec2::new(1.0, -1.0) / span;
    }
    // A whole number of copies around leaves no seam.
    corner.uv * Vec2::new((chart.size.x / span).round().max(1.0) / chart.size.x, 1.0 / span)
}

fn primitive(buffer: &mut BinaryChunk, mesh: &Mesh, atlas: &Atlas, material: GlbMaterial, is_skinned: bool) -> Value {
    let mut vertices = Vec::new();
    let mut known = FxHashMap::default();
    let mut indices = Vec::new();
    for face in mesh.faces.iter().filter(|face| material_of(mesh.charts[face.chart].paint) == material) {
        for triangle in face.corners[1..].windows(2).map(|pair| [face.corners[0], pair[0], pair[1]]) {
            let [a, b, c] = triangle.map(|corner| corner.position);
            for corner in triangle.into_iter().filter(|_| (b - a).cross(c - a).length() > 1e-8) {
                let corner = MeshCorner { uv: uv(mesh, atlas, face, &corner), ..corner };
                let key = [corner.position, corner.normal, corner.uv.extend(face.bone as f32)];
                let index = known
                    .entry(key.map(|part| part.to_array().map(|value| rounded(value).to_bits())))
                    .or_insert_with(|| {
                        vertices.push((corner, face.bone as u8));
                        vertices.len() as u16 - 1
                    });
                indices.extend(index.to_le_bytes());
            }
        }
    }
    let corners = || vertices.iter().map(|(corner, _)| corner);
    let mut attributes = json!({
        "POSITION": buffer.bounded_floats("VEC3", &all_rounded(corners().map(|corner| corner.position.into()))),
        "NORMAL": buffer.floats("VEC3", &all_rounded(corners().map(|corner| corner.normal.into()))),
        "TEXCOORD_0": buffer.floats("VEC2", &all_rounded(corners().map(|corner| corner.uv.into()))),
    });
    if is_skinned {
        let bones: Vec<u8> = vertices.iter().flat_map(|(_, bone)| [*bone, 0, 0, 0]).collect();
        attributes["JOINTS_0"] = buffer.accessor(&bones, BinaryChunk::UNSIGNED_BYTE, "VEC4", vertices.len()).into();
        let weights =
            buffer.accessor(&[255, 0, 0, 0].repeat(vertices.len()), BinaryChunk::UNSIGNED_BYTE, "VEC4", vertices.len());
        buffer.accessors[weights]["normalized"] = true.into();
        attributes["WEIGHTS_0"] = weights.into();
    }
    let indices = buffer.accessor(&indices, BinaryChunk::UNSIGNED_SHORT, "SCALAR", indices.len() / 2);
    json!({ "attributes": attributes, "indices": indices })
}

/// `path` is where the file will lie below the data root, and `side` the size of its own image.
pub fn write(path: &str, mesh: &Mesh, side: u32, skeleton: Option<&Skeleton>) -> Result<Vec<u8>> {
    let mut buffer = BinaryChunk::default();
    let atlas = Atlas::pack(mesh, side);
    let mut materials: Vec<_> = mesh.charts.iter().map(|chart| material_of(chart.paint)).collect();
    materials.sort();
    materials.dedup();
    let mut images = Vec::new();
    let mut materials_json = Vec::new();
    let mut primitives = Vec::new();
    for (index, material @ GlbMaterial { texture, is_unlit }) in materials.iter().copied().enumerate() {
        if index == 0 || materials[index - 1].texture != texture {
            images.push(match texture {
                Some(texture) => json!({ "uri": format!("{}Tex/{texture}.png", "../".repeat(path.matches('/').count())) }),
                None => json!({ "bufferView": buffer.view(&encode::paletted_png(&atlas.paint(mesh), ATLAS_COLOURS)?), "mimeType": "image/png" }),
            });
        }
        let image = json!({ "index": images.len() - 1 });
        materials_json.push(if is_unlit {
            json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] }, "emissiveTexture": image, "emissiveFactor": [1, 1, 1] })
        } else {
            json!({ "pbrMetallicRoughness": { "baseColorTexture": image, "metallicFactor": 0 }, "alphaMode": "MASK" })
        });
        primitives.push(primitive(&mut buffer, mesh, &atlas, material, skeleton.is_some()));
        primitives[index]["material"] = index.into();
    }
    let mut file = json!({
        "asset": { "version": "2.0", "generator": "ozone-art" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "materials": materials_json,
        "textures": Vec::from_iter((0..images.len()).map(|source| json!({ "source": source }))),
        "images": images,
    });
    if let Some(skeleton) = skeleton {
        add_skin(&mut file, &mut buffer, &skeleton.bones);
        file["animations"] =
            skeleton.clips.iter().map(|clip| animation(&mut buffer, clip, skeleton.bones[0].position)).collect();
    }
    Ok(buffer.into_file(file)?)
}

/// The mesh is node 0, and the bones follow.
fn add_skin(file: &mut Value, buffer: &mut BinaryChunk, bones: &[Bone]) {
    let nodes = bones.iter().enumerate().map(|(index, bone)| {
        let offset = bone.position - bone.parent.map_or(Vec3::ZERO, |parent| bones[parent].position);
        let mut node = json!({ "name": bone.name, "translation": offset.to_array() });
        let children: Vec<_> = (1..=bones.len()).filter(|node| bones[node - 1].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        node
    });
    file["nodes"] = [json!({ "mesh": 0, "skin": 0 })].into_iter().chain(nodes).collect();
    file["scenes"][0]["nodes"] = json!([0, 1]);
    let unbind = bones.iter().map(|bone| Mat4::from_translation(-bone.position).to_cols_array());
    let unbind = buffer.floats("MAT4", &all_rounded(unbind));
    file["skins"] = json!([{ "joints": Vec::from_iter(1..=bones.len()), "inverseBindMatrices": unbind }]);
}

fn animation(buffer: &mut BinaryChunk, KeyedClip { name, seconds, keys }: &KeyedClip, root: Vec3) -> Value {
    let times = (0..keys.len()).map(|key| [seconds * key as f32 / (keys.len() - 1) as f32]);
    let times = buffer.bounded_floats("SCALAR", &all_rounded(times));
    let translations = buffer.floats("VEC3", &all_rounded(keys.iter().map(|key| (root + key.root_offset).into())));
    let mut channels = Vec::new();
    let mut samplers = Vec::new();
    let mut add_channel = |bone: usize, path: &str, values: usize| {
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": bone + 1, "path": path } }));
        samplers.push(json!({ "input": times, "output": values }));
    };
    for bone in 0..keys[0].rotations.len() {
        let rotations = keys.iter().map(|key| key.rotations[bone]);
        if rotations.clone().any(|rotation| rotation != Quat::IDENTITY) {
            add_channel(bone, "rotation", add_rotations(buffer, rotations));
        }
    }
    add_channel(0, "translation", translations);
    json!({ "name": name, "channels": channels, "samplers": samplers })
}
