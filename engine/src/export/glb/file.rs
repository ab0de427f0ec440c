//! The lists that a glTF file is made of.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::BinaryChunk;
use crate::{export::ExportError, limits};

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub struct GlbFile {
    /// By their keys in the file. glTF forbids an empty one.
    lists: BTreeMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    lights: Vec<Value>,
    pub chunk: BinaryChunk,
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

    /// Returns the accessor.
    pub fn attribute<const N: usize>(&mut self, items: impl Iterator<Item = [f32; N]>) -> usize {
        let accessor = self.chunk.bounded_floats(&format!("VEC{N}"), &Vec::from_iter(items));
        self.set_last_target(ARRAY_BUFFER);
        accessor
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let bytes = bytemuck::cast_slice(indices);
        let accessor = self.chunk.accessor(bytes, BinaryChunk::UNSIGNED_INT, "SCALAR", indices.len());
        self.set_last_target(ELEMENT_ARRAY_BUFFER);
        accessor
    }

    fn set_last_target(&mut self, target: u32) {
        self.chunk.views.last_mut().into_iter().for_each(|view| view["target"] = target.into());
    }

    pub fn check_size(&self) -> Result<(), ExportError> {
        if self.chunk.byte_count() > limits::EXPORT_BYTES { Err(ExportError::TooLarge) } else { Ok(()) }
    }

    pub fn finish(self) -> Result<Vec<u8>, ExportError> {
        self.check_size()?;
        let mut root = Value::from_iter(self.lists);
        root["asset"] = json!({ "version": "2.0", "generator": concat!("Ozone ", env!("CARGO_PKG_VERSION")) });
        root["scene"] = 0.into();
        if !self.extensions.is_empty() {
            root["extensionsUsed"] = self.extensions.into_iter().collect();
        }
        if !self.lights.is_empty() {
            root["extensions"]["KHR_lights_punctual"]["lights"] = self.lights.into();
        }
        self.chunk.into_file(root)
    }
}
