//! Refuses the glTF files on which the library would panic, or leave out data in silence.

use gltf::{
    Accessor, Document, Gltf, Primitive, Semantic, Skin,
    accessor::{
        DataType::{self, F32, I8, I16, U8, U16, U32},
        Dimensions::{self, Mat4, Scalar, Vec2, Vec3, Vec4},
    },
    animation::{Channel, Property},
    buffer::View,
    json::{self, validation::Checked},
};

use super::extensions;
use crate::{assets::model::check_triangle_count, limits};

/// How many sets of four joints a vertex is read with.
pub const JOINT_SETS: u32 = 4;

pub fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    const GLB_HEADER_BYTES: u32 = 12;
    let stated_length = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..)?.first_chunk().copied());
    if stated_length.is_some_and(|length| u32::from_le_bytes(length) < GLB_HEADER_BYTES) {
        return Err("its header gives a wrong length".into());
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    let mut json = document.into_json();
    if let Some(extension) = json.extensions_required.drain(..).find(|name| !extensions::is_readable_with(name)) {
        return Err(format!("it needs the extension {extension:.60}; export it without compression or extensions"));
    }
    let mut attributes = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
    if let Some(accessor) = attributes.find(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(format!("accessor {accessor} is missing"));
    }
    let is_complete =
        |image: &json::Image| if image.buffer_view.is_some() { image.mime_type.is_some() } else { image.uri.is_some() };
    if !json.images.iter().all(is_complete) {
        return Err("an image lacks its data or its type".into());
    }
    let mut targets = json.animations.iter().flat_map(|animation| &animation.channels).map(|channel| &channel.target);
    if targets.any(|target| target.node.value() >= json.nodes.len() || target.path == Checked::Invalid) {
        return Err("a clip moves something that is not there".into());
    }
    // The library lists every error that it finds, which can run to megabytes.
    let document = Document::from_json(json).map_err(|error| format!("{:.200}", error.to_string()))?;
    Ok(Gltf { document, blob })
}

/// Floats, or whole numbers that stand for 0 to 1.
const FRACTIONS: &[DataType] = &[F32, U8, U16];

pub fn check_primitive(primitive: &Primitive, uv_sets: [u32; 2]) -> Result<(), String> {
    check(primitive.get(&Semantic::Positions), &[Vec3], &[F32])?;
    check(primitive.get(&Semantic::Normals), &[Vec3], &[F32])?;
    check(primitive.get(&Semantic::Colors(0)), &[Vec3, Vec4], FRACTIONS)?;
    for set in uv_sets {
        check(primitive.get(&Semantic::TexCoords(set)), &[Vec2], FRACTIONS)?;
    }
    for set in 0..JOINT_SETS {
        check(primitive.get(&Semantic::Joints(set)), &[Vec4], &[U8, U16])?;
        check(primitive.get(&Semantic::Weights(set)), &[Vec4], FRACTIONS)?;
    }
    check(primitive.indices(), &[Scalar], &[U8, U16, U32])
}

pub fn check_morph_targets(primitive: &Primitive) -> Result<(), String> {
    let mut accessors =
        primitive.morph_targets().flat_map(|target| [target.positions(), target.normals(), target.tangents()]);
    accessors.try_for_each(|accessor| check(accessor, &[Vec3], &[F32]))
}

pub fn check_skin(skin: &Skin) -> Result<(), String> {
    if skin.joints().next().is_none() {
        return Err("a skin has no joints".into());
    }
    if skin.joints().len() > limits::JOINTS {
        return Err(too_many_joints());
    }
    check(skin.inverse_bind_matrices(), &[Mat4], &[F32])
}

pub fn too_many_joints() -> String {
    format!("the limit for an animated model is {} joints", limits::JOINTS)
}

pub fn check_channel(channel: &Channel) -> Result<(), String> {
    let sampler = channel.sampler();
    check(Some(sampler.input()), &[Scalar], &[F32])?;
    match channel.target().property() {
        Property::Rotation => check(Some(sampler.output()), &[Vec4], &[F32, I8, U8, I16, U16]),
        _ => check(Some(sampler.output()), &[Vec3], &[F32]),
    }
}

fn check(accessor: Option<Accessor>, dimensions: &[Dimensions], types: &[DataType]) -> Result<(), String> {
    let Some(accessor) = accessor else { return Ok(()) };
    check_triangle_count(accessor.count() / 3)?;
    let is_sound = dimensions.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type())
        && accessor.view().is_none_or(|view| can_hold(&view, accessor.offset(), accessor.count(), accessor.size()))
        && accessor.sparse().is_none_or(|sparse| {
            let indices = sparse.indices();
            let values = sparse.values();
            sparse.count() <= accessor.count()
                && can_hold(&indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && can_hold(&values.view(), values.offset(), sparse.count(), accessor.size())
        });
    if !is_sound {
        return Err(format!("accessor {} is empty, out of range or of the wrong type", accessor.index()));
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
