//! Refuses the glTF files on which the library would panic, or leave out data in silence.

use gltf::{
    Accessor, Document, Gltf, Primitive, Semantic, Skin,
    accessor::{
        DataType::{self, F32, I8, I16, U8, U16, U32},
        Dimensions,
    },
    animation::{Channel, Property},
    buffer::View,
};

use super::model::check_triangle_count;
use crate::{limits, text::BYTE_ORDER_MARK};

pub fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    const GLB_HEADER_BYTES: u32 = 12;
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let stated_length = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..)?.first_chunk().copied());
    if stated_length.is_some_and(|length| u32::from_le_bytes(length) < GLB_HEADER_BYTES) {
        return Err("its header gives a wrong length".into());
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    let json = document.into_json();
    if let Some(extension) = json.extensions_required.first() {
        return Err(format!("it needs the extension {extension:.60}; export it without compression or extensions"));
    }
    let mut attributes = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
    if let Some(accessor) = attributes.find(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(format!("accessor {accessor} is missing"));
    }
    if json.images.iter().any(|i| if i.buffer_view.is_some() { i.mime_type.is_none() } else { i.uri.is_none() }) {
        return Err("an image lacks its data or its type".into());
    }
    let mut targets = json.animations.iter().flat_map(|animation| &animation.channels).map(|channel| &channel.target);
    if targets.any(|target| {
        target.node.value() >= json.nodes.len() || target.path == gltf::json::validation::Checked::Invalid
    }) {
        return Err("a clip moves something that is not there".into());
    }
    // The library lists every error that it finds, which can run to megabytes.
    let document = Document::from_json(json).map_err(|error| format!("{:.200}", error.to_string()))?;
    Ok(Gltf { document, blob })
}

pub fn check_accessors(primitive: &Primitive, uv_set: u32) -> Result<(), String> {
    check([
        (primitive.get(&Semantic::Positions), Dimensions::Vec3, &[F32]),
        (primitive.get(&Semantic::Normals), Dimensions::Vec3, &[F32]),
        (primitive.get(&Semantic::TexCoords(uv_set)), Dimensions::Vec2, &[F32, U8, U16]),
        (primitive.indices(), Dimensions::Scalar, &[U8, U16, U32]),
        (primitive.get(&Semantic::Joints(0)), Dimensions::Vec4, &[U8, U16]),
        (primitive.get(&Semantic::Weights(0)), Dimensions::Vec4, &[F32, U8, U16]),
    ])
}

pub fn check_skin(skin: &Skin) -> Result<(), String> {
    if skin.joints().next().is_none() {
        return Err("a skin has no joints".into());
    }
    if skin.joints().len() > limits::JOINTS {
        return Err(too_many_joints());
    }
    check([(skin.inverse_bind_matrices(), Dimensions::Mat4, &[F32])])
}

pub fn too_many_joints() -> String {
    format!("the limit for an animated model is {} joints", limits::JOINTS)
}

pub fn check_channel(channel: &Channel) -> Result<(), String> {
    let (dimensions, types): (_, &[_]) = match channel.target().property() {
        Property::Rotation => (Dimensions::Vec4, &[F32, I8, U8, I16, U16]),
        _ => (Dimensions::Vec3, &[F32]),
    };
    let sampler = channel.sampler();
    check([(Some(sampler.input()), Dimensions::Scalar, &[F32]), (Some(sampler.output()), dimensions, types)])
}

fn check<const N: usize>(expected: [(Option<Accessor>, Dimensions, &[DataType]); N]) -> Result<(), String> {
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
    let stride = view.stride().unwrap_or(size);
    is_in_range
        && count > 0
        && stride >= size
        && offset + stride * (count - 1) + size <= view.length()
        && view.offset() + view.length() <= view.buffer().length()
}
