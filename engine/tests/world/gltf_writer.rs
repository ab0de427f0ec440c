//! Writes small glTF files for tests.

use std::fmt;

use base64::prelude::*;
use serde_json::{Value, json};

pub struct GltfWriter {
    pub json: Value,
}

impl GltfWriter {
    /// A square from -1 to 1 that faces glTF's +Z. Its corners run as text does, from the top left, where UV is zero.
    pub fn square(material: Value) -> Self {
        let mut file = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "scenes": [{"nodes": [0]}],
                "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {}, "material": 0}]}],
                "materials": [material],
                "textures": [], "images": [], "samplers": [], "accessors": [], "bufferViews": [], "buffers": [],
            }),
        };
        file.attribute("POSITION", &[[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0]]);
        file.attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
        let indices = file.accessor(&[0, 2, 1, 1, 2, 3], json!({"componentType": 5121, "count": 6, "type": "SCALAR"}));
        file.primitive()["indices"] = indices.into();
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes));
        let buffer = self.push("buffers", json!({"byteLength": bytes.len(), "uri": uri}));
        accessor["bufferView"] = self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()})).into();
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let kind = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        let [min, max] = [vec![-9; N], vec![9; N]];
        let accessor = json!({"componentType": 5126, "count": items.len(), "type": kind, "min": min, "max": max});
        self.accessor(bytemuck::cast_slice(items.as_flattened()), accessor)
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, items: &[[f32; N]]) -> &mut Self {
        let accessor = self.floats(items);
        self.primitive()["attributes"][name] = accessor.into();
        self
    }

    pub fn texture(&mut self, uri: &str, sampler: Value) -> &mut Self {
        let source = self.push("images", json!({"uri": uri}));
        let sampler = self.push("samplers", sampler);
        self.push("textures", json!({"source": source, "sampler": sampler}));
        self
    }

    /// One clip, which changes a property of the first node.
    pub fn animate<const N: usize>(&mut self, path: &str, interpolation: &str, times: &[f32], values: &[[f32; N]]) {
        let input = self.floats(times.as_chunks::<1>().0);
        let output = self.floats(values);
        self.json["animations"] = json!([{
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
        }]);
    }
}

impl fmt::Display for GltfWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.json.fmt(f)
    }
}
