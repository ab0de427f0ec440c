//! The lists that a glTF file is made of, and its binary chunk.

use std::collections::{BTreeMap, BTreeSet};

use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use crate::{export::ExportError, limits};

const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub struct GlbFile {
    /// By their keys in the file. glTF forbids an empty one.
    lists: BTreeMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    lights: Vec<Value>,
    bytes: Vec<u8>,
}

impl GlbFile {
    /// Returns the item's index.
    pub fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    pub fn count(&self, list: &str) -> usize {
        self.lists.get(list).map_or(0, Vec::len)
    }

    pub fn extend(&mut self, item: &mut Value, extension: &'static str, content: Value) {
        self.extensions.insert(extension);
        item["extensions"][extension] = content;
    }

    pub fn attach_light(&mut self, node: &mut Value, light: Value) {
        self.extend(node, "KHR_lights_punctual", json!({ "light": self.lights.len() }));
        self.lights.push(light);
    }

    pub fn light_count(&self) -> usize {
        self.lights.len()
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// Returns the accessor, which has the bounds that glTF asks of positions.
    pub fn attribute<const N: usize>(&mut self, items: impl Iterator<Item = [f32; N]>) -> usize {
        let items: Vec<[f32; N]> = items.collect();
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|at| items.iter().map(|item| item[at]).reduce(pick)).collect()
        };
        let accessor = json!({
            "bufferView": self.view(bytemuck::cast_slice(items.as_flattened()), Some(ARRAY_BUFFER)),
            "componentType": FLOAT,
            "type": format!("VEC{N}"),
            "count": items.len(),
            "min": bound(f32::min),
            "max": bound(f32::max),
        });
        self.add("accessors", accessor)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(bytemuck::cast_slice(indices), Some(ELEMENT_ARRAY_BUFFER));
        let accessor =
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() });
        self.add("accessors", accessor)
    }

    pub fn check_size(&self) -> Result<(), ExportError> {
        if self.bytes.len() > limits::EXPORT_BYTES { Err(ExportError::TooLarge) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Vec<u8>, ExportError> {
        self.check_size()?;
        if !self.bytes.is_empty() {
            self.add("buffers", json!({ "byteLength": self.bytes.len() }));
        }
        let mut root = Value::from_iter(self.lists);
        root["asset"] = json!({ "version": "2.0", "generator": concat!("Ozone ", env!("CARGO_PKG_VERSION")) });
        root["scene"] = 0.into();
        if !self.extensions.is_empty() {
            root["extensionsUsed"] = self.extensions.into_iter().collect();
        }
        if !self.lights.is_empty() {
            root["extensions"]["KHR_lights_punctual"]["lights"] = self.lights.into();
        }
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let bin = (!self.bytes.is_empty()).then(|| self.bytes.into());
        Glb { header, json: root.to_string().into_bytes().into(), bin }.to_vec().map_err(|_| ExportError::TooLarge)
    }
}
