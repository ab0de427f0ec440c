//! The binary chunk of a glTF file, with the views and accessors that describe it.

use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use crate::export::ExportError;

#[derive(Default)]
pub struct BinaryChunk {
    bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl BinaryChunk {
    pub const UNSIGNED_BYTE: u32 = 5121;
    pub const SHORT: u32 = 5122;
    pub const UNSIGNED_SHORT: u32 = 5123;
    pub const UNSIGNED_INT: u32 = 5125;
    pub const FLOAT: u32 = 5126;

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    /// Returns the view's index.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// Gives it a view of its own, and returns the accessor's index.
    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }));
        self.accessors.len() - 1
    }

    pub fn floats<const N: usize>(&mut self, shape: &str, items: &[[f32; N]]) -> usize {
        self.accessor(bytemuck::cast_slice(items.as_flattened()), Self::FLOAT, shape, items.len())
    }

    /// With the bounds that glTF asks of positions and of times.
    pub fn bounded_floats<const N: usize>(&mut self, shape: &str, items: &[[f32; N]]) -> usize {
        let index = self.floats(shape, items);
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            self.accessors[index][key] = (0..N).map(|at| items.iter().map(|item| item[at]).reduce(pick)).collect();
        }
        index
    }

    /// The whole file. `root` has all of its JSON but what describes this chunk.
    pub fn into_file(self, mut root: Value) -> Result<Vec<u8>, ExportError> {
        let buffers = Vec::from_iter((!self.bytes.is_empty()).then(|| json!({ "byteLength": self.bytes.len() })));
        for (key, list) in [("buffers", buffers), ("bufferViews", self.views), ("accessors", self.accessors)] {
            // glTF forbids an empty list.
            if !list.is_empty() {
                root[key] = list.into();
            }
        }
        // Cargo may build serde_json to keep keys in the order given, or not.
        root.sort_all_objects();
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let bin = (!self.bytes.is_empty()).then(|| self.bytes.into());
        Glb { header, json: root.to_string().into_bytes().into(), bin }.to_vec().map_err(|_| ExportError::TooLarge)
    }
}
