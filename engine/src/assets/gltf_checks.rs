//! Refuses the glTF files on which the library would panic.

use gltf::{
    Accessor, Document, Gltf, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    buffer::View,
};

use super::model::check_triangle_count;
use crate::limits;

pub fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    const GLB_HEADER_BYTES: u32 = 12;
    let stated_length = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..)?.first_chunk().copied());
    if stated_length.is_some_and(|length| u32::from_le_bytes(length) < GLB_HEADER_BYTES) {
        return Err("its header gives a wrong length".into());
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    let json = document.into_json();
    let mut attributes = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
    if let Some(accessor) = attributes.find(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(format!("accessor {accessor} is missing"));
    }
    if json.images.iter().any(|i| if i.buffer_view.is_some() { i.mime_type.is_none() } else { i.uri.is_none() }) {
        return Err("an image lacks its data or its type".into());
    }
    Ok(Gltf { document: Document::from_json(json).map_err(|error| error.to_string())?, blob })
}

pub fn check_accessors(primitive: &Primitive) -> Result<(), String> {
    use DataType::{F32, U8, U16, U32};
    let expected: [(Option<Accessor>, Dimensions, &[DataType]); 4] = [
        (primitive.get(&Semantic::Positions), Dimensions::Vec3, &[F32]),
        (primitive.get(&Semantic::Normals), Dimensions::Vec3, &[F32]),
        (primitive.get(&Semantic::TexCoords(0)), Dimensions::Vec2, &[F32, U8, U16]),
        (primitive.indices(), Dimensions::Scalar, &[U8, U16, U32]),
    ];
    for (accessor, dimensions, types) in expected {
        let Some(accessor) = accessor else { continue };
        check_triangle_count(accessor.count() / 3)?;
        let is_sound = accessor.dimensions() == dimensions
            && types.contains(&accessor.data_type())
            && accessor.view().is_none_or(|view| can_hold(&view, accessor.offset(), accessor.count(), accessor.size()))
            && accessor.sparse().is_none_or(|sparse| {
                let (indices, values, count) = (sparse.indices(), sparse.values(), sparse.count());
                count <= accessor.count()
                    && can_hold(&indices.view(), indices.offset(), count, indices.index_type().size())
                    && can_hold(&values.view(), values.offset(), count, accessor.size())
            });
        if !is_sound {
            return Err(format!("accessor {} is empty, out of range or of the wrong type", accessor.index()));
        }
    }
    Ok(())
}

fn can_hold(view: &View, offset: usize, count: usize, size: usize) -> bool {
    let is_in_range = [view.offset(), view.length(), offset].iter().all(|bytes| *bytes as u64 <= limits::FILE_BYTES);
    is_in_range && count > 0 && view.stride().unwrap_or(size) >= size
}
