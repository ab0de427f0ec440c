//! Writes a mesh, and its skeleton and clips if it has them, as binary glTF.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::{
    clips::{CLIPS, Joint, Rig},
    mesh::Mesh,
};

const KEYS: u8 = 20;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const NEAREST: u32 = 9728;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }));
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, shape: &str, items: impl Iterator<Item = [f32; N]>) -> usize {
        // Rounded, so that the last bit of a machine's sine does not show in the file.
        let items: Vec<_> = items.map(|item| item.map(|value| (value * 8192.0).round() / 8192.0 + 0.0)).collect();
        let bytes: Vec<u8> = items.iter().flatten().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.accessor(&bytes, FLOAT, shape, items.len());
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            self.accessors[index][key] = (0..N).map(|at| items.iter().map(|item| item[at]).reduce(pick)).collect();
        }
        index
    }
}

pub fn write(mesh: &Mesh, rig: Option<&Rig>, atlas: &[u8]) -> Vec<u8> {
    let (mut buffer, vertices) = (Buffer::default(), || mesh.vertices.iter());
    let indices: Vec<u8> = mesh.indices.iter().flat_map(|index| index.to_le_bytes()).collect();
    let mut file = json!({
        "asset": { "version": "2.0", "generator": "ozone-art" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{
            "attributes": {
                "POSITION": buffer.floats("VEC3", vertices().map(|vertex| vertex.position.into())),
                "NORMAL": buffer.floats("VEC3", vertices().map(|vertex| vertex.normal.into())),
                "TEXCOORD_0": buffer.floats("VEC2", vertices().map(|vertex| vertex.uv.into())),
            },
            "indices": buffer.accessor(&indices, UNSIGNED_SHORT, "SCALAR", mesh.indices.len()),
            "material": 0,
        }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "magFilter": NEAREST }],
        "images": [{ "bufferView": buffer.view(atlas), "mimeType": "image/png" }],
    });
    if let Some(rig) = rig {
        add_skin(&mut file, &mut buffer, mesh, rig);
        file["animations"] = animations(&mut buffer, rig);
    }
    file["buffers"] = json!([{ "byteLength": buffer.bytes.len() }]);
    (file["bufferViews"], file["accessors"]) = (buffer.views.into(), buffer.accessors.into());
    // Cargo may build serde_json to keep keys in the order given, or not.
    file.sort_all_objects();

    let mut text = file.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + buffer.bytes.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(buffer.bytes.len()), b"BIN\0", &buffer.bytes].concat()
}

/// The mesh is node 0.
fn node_of(joint: Joint) -> usize {
    joint as usize + 1
}

fn add_skin(file: &mut Value, buffer: &mut Buffer, mesh: &Mesh, rig: &Rig) {
    let joints: Vec<u8> = mesh.vertices.iter().flat_map(|vertex| [vertex.joint as u8, 0, 0, 0]).collect();
    let attributes = &mut file["meshes"][0]["primitives"][0]["attributes"];
    attributes["JOINTS_0"] = buffer.accessor(&joints, UNSIGNED_BYTE, "VEC4", mesh.vertices.len()).into();
    attributes["WEIGHTS_0"] = buffer.floats("VEC4", mesh.vertices.iter().map(|_| [1.0, 0.0, 0.0, 0.0])).into();

    let nodes = Joint::ALL.map(|joint| {
        let offset = rig.place_of(joint) - joint.parent().map_or(Vec3::ZERO, |parent| rig.place_of(parent));
        let mut node = json!({ "name": format!("{joint:?}"), "translation": offset.to_array() });
        let children: Vec<_> =
            Joint::ALL.into_iter().filter(|child| child.parent() == Some(joint)).map(node_of).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        node
    });
    file["nodes"] = [json!({ "mesh": 0, "skin": 0 })].into_iter().chain(nodes).collect();
    file["scenes"][0]["nodes"] = json!([0, node_of(Joint::Hips)]);
    let unbind = Joint::ALL.into_iter().map(|joint| Mat4::from_translation(-rig.place_of(joint)).to_cols_array());
    file["skins"] =
        json!([{ "joints": Joint::ALL.map(node_of), "inverseBindMatrices": buffer.floats("MAT4", unbind) }]);
}

fn animations(buffer: &mut Buffer, rig: &Rig) -> Value {
    let shares = || (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
    let animations = CLIPS.map(|clip @ (name, seconds, _)| {
        let seconds = if name == "Attack" { seconds * rig.windup } else { seconds };
        let (times, poses) = (buffer.floats("SCALAR", shares().map(|share| [share * seconds])), || {
            shares().map(|share| rig.pose(clip, share))
        });
        let places = buffer.floats("VEC3", poses().map(|pose| (rig.place_of(Joint::Hips) + pose.shift).into()));
        let turns = Joint::ALL
            .map(|joint| (joint, "rotation", buffer.floats("VEC4", poses().map(|pose| pose.rotation(joint).into()))));
        let tracks = turns.into_iter().chain([(Joint::Hips, "translation", places)]).enumerate();
        let (channels, samplers): (Vec<_>, Vec<_>) = tracks
            .map(|(index, (joint, path, values))| {
                let channel = json!({ "sampler": index, "target": { "node": node_of(joint), "path": path } });
                (channel, json!({ "input": times, "output": values }))
            })
            .unzip();
        json!({ "name": name, "channels": channels, "samplers": samplers })
    });
    json!(animations)
}
