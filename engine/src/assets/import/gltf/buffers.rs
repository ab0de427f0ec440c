//! A glTF file's binary data, wherever it lies.

use std::borrow::Cow;

use base64::prelude::*;
use gltf::{
    Buffer, Document,
    buffer::{Source, View},
};

use crate::{assets::import::context::ImportContext, limits};

pub struct Buffers(Vec<Vec<u8>>);

impl Buffers {
    /// `blob` is the binary chunk of a `.glb` file.
    pub fn load(document: &Document, mut blob: Option<Vec<u8>>, context: &mut ImportContext) -> Result<Self, String> {
        let mut buffers = Vec::new();
        let mut total_bytes = 0;
        for buffer in document.buffers() {
            let data = match buffer.source() {
                Source::Bin => blob.take().ok_or("its binary chunk is missing")?,
                Source::Uri(uri) => fetch(uri, context)?,
            };
            total_bytes += data.len() as u64;
            if total_bytes > limits::FILE_BYTES {
                return Err(format!("the limit for a model's buffers is {} MiB in all", limits::FILE_BYTES >> 20));
            }
            if data.len() < buffer.length() {
                return Err(format!("buffer {} is cut off", buffer.index()));
            }
            buffers.push(data);
        }
        Ok(Self(buffers))
    }

    pub fn get(&self, buffer: Buffer) -> Option<&[u8]> {
        self.0.get(buffer.index()).map(Vec::as_slice)
    }

    pub fn view(&self, view: &View) -> Option<&[u8]> {
        self.get(view.buffer())?.get(view.offset()..)?.get(..view.length())
    }
}

/// The bytes that a `data:` URI holds, or `None` for any other.
pub fn embedded(uri: &str) -> Option<Result<Vec<u8>, String>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    Some(BASE64_STANDARD.decode(data).map_err(|error| error.to_string()))
}

pub fn path_of(uri: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}

fn fetch(uri: &str, context: &mut ImportContext) -> Result<Vec<u8>, String> {
    embedded(uri).unwrap_or_else(|| {
        let file = context.find(&path_of(uri), context.file).ok_or_else(|| format!("`{uri}` is missing"))?;
        context.store.root().read(&file).map(Cow::into_owned).map_err(|error| format!("`{uri}`: {error}"))
    })
}
