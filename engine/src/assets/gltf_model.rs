use std::{borrow::Cow, sync::Arc};

use base64::prelude::*;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::{Primitive, buffer, image::Source, mesh::Mode};
use indexmap::{IndexMap, map::Entry};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Assets, Image, Location, ModelPart, ModelVertex, Rig, gltf_checks, gltf_rig::Joints, model::check_triangle_count,
};
use crate::limits;

pub fn read(assets: &Assets, file: &Location, bytes: &[u8]) -> Result<(Vec<ModelPart>, Option<Rig>), String> {
    let gltf = gltf_checks::parse(bytes)?;
    let mut reader = Reader { assets, file, buffers: Vec::new(), images: FxHashMap::default() };
    let mut held = 0;
    for buffer in gltf.buffers() {
        let data = match buffer.source() {
            buffer::Source::Bin => gltf.blob.as_deref().map(Cow::Borrowed).ok_or("its binary chunk is missing")?,
            buffer::Source::Uri(uri) => reader.fetch(uri)?,
        };
        held += data.len() as u64;
        if held > limits::FILE_BYTES {
            return Err(format!("the limit for a model's buffers is {} MiB in all", limits::FILE_BYTES >> 20));
        }
        if data.len() < buffer.length() {
            return Err(format!("buffer {} is cut off", buffer.index()));
        }
        reader.buffers.push(data);
    }

    let scene = gltf.default_scene().or_else(|| gltf.scenes().next()).ok_or("it has no scene")?;
    let mut nodes: Vec<_> = scene.nodes().map(|node| (node, None, Mat4::IDENTITY)).collect();
    let mut joints = (gltf.animations().len() + gltf.skins().len() > 0).then(Joints::default);
    let mut order = Vec::new();
    let (mut seen, mut triangles) = (FxHashSet::default(), 0);
    let mut parts: IndexMap<Option<usize>, ModelPart> = IndexMap::new();
    while let Some((node, parent, above)) = nodes.pop() {
        if !seen.insert(node.index()) {
            return Err("a node has two parents".into());
        }
        order.push((node.index(), parent));
        let transform = above * Mat4::from_cols_array_2d(&node.transform().matrix());
        nodes.extend(node.children().map(|child| (child, Some(node.index()), transform)));
        // A skinned mesh is placed by its joints, not by its node.
        let transform = if node.skin().is_some() { Mat4::IDENTITY } else { transform };
        let numbers =
            joints.as_mut().filter(|_| node.mesh().is_some()).map(|j| j.of(&node, transform, &reader.buffers));
        let numbers = numbers.transpose()?.unwrap_or_default();
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            let material = primitive.material();
            let part = match parts.entry(material.index()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(reader.empty_part(&material)),
            };
            triangles += reader.append(&primitive, transform, &numbers, part)?;
            check_triangle_count(triangles)?;
        }
    }
    let rig = joints.map(|joints| joints.rig(&gltf, &order, &reader.buffers)).transpose()?;
    Ok((parts.into_values().collect(), rig))
}

struct Reader<'a> {
    assets: &'a Assets,
    file: &'a Location,
    buffers: Vec<Cow<'a, [u8]>>,
    images: FxHashMap<usize, Arc<Image>>,
}

/// What is drawn of a material.
struct Paint<'a> {
    texture: Option<gltf::texture::Info<'a>>,
    factor: Vec4,
    is_unlit: bool,
}

impl<'a> Paint<'a> {
    fn of(material: &gltf::Material<'a>) -> Self {
        let colour = material.pbr_metallic_roughness();
        let (base, emitted) = (Vec4::from(colour.base_color_factor()), Vec3::from(material.emissive_factor()));
        // A black material shows only what it emits, as a flame does.
        if base.truncate() == Vec3::ZERO && emitted != Vec3::ZERO {
            Self { texture: material.emissive_texture(), factor: emitted.extend(base.w), is_unlit: true }
        } else {
            Self { texture: colour.base_color_texture(), factor: base, is_unlit: false }
        }
    }
}

fn decoded(uri: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}

impl<'a> Reader<'a> {
    fn fetch(&self, uri: &str) -> Result<Cow<'a, [u8]>, String> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|uri| uri.split_once(";base64,")) {
            return BASE64_STANDARD.decode(data).map(Cow::Owned).map_err(|error| error.to_string());
        }
        let found =
            self.assets.root.find(&decoded(uri), self.file.folder()).ok_or_else(|| format!("`{uri}` is missing"))?;
        self.assets.root.read(&found.location).map_err(|error| format!("`{uri}`: {error}"))
    }

    fn image(&mut self, image: &gltf::Image) -> Arc<Image> {
        if let Some(known) = self.images.get(&image.index()) {
            return known.clone();
        }
        let decode = |bytes: &[u8]| self.assets.decode_image("", bytes);
        let loaded = match image.source() {
            Source::Uri { uri, .. } if uri.starts_with("data:") => self.fetch(uri).and_then(|bytes| decode(&bytes)),
            Source::Uri { uri, .. } => Ok(self.assets.image_beside(self.file, &decoded(uri))),
            Source::View { view, .. } => {
                let bytes =
                    self.buffers[view.buffer().index()].get(view.offset()..).and_then(|b| b.get(..view.length()));
                bytes.map_or(Err("it is cut off".into()), decode)
            }
        };
        let loaded = loaded.unwrap_or_else(|cause| {
            log::warn!("{}: its image {} cannot be read: {cause}", self.file, image.index());
            self.assets.image_placeholder(self.file.name())
        });
        self.images.insert(image.index(), loaded.clone());
        loaded
    }

    fn empty_part(&mut self, material: &gltf::Material) -> ModelPart {
        let Paint { texture, factor, is_unlit } = Paint::of(material);
        let image = texture.map(|info| self.image(&info.texture().source()));
        // The factor is linear, and tints are in the same space as texels.
        let factor = factor.max(Vec4::ZERO);
        let tint = factor.truncate().powf(1.0 / 2.2).extend(factor.w);
        ModelPart {
            vertices: Vec::new(),
            indices: Vec::new(),
            image,
            tint,
            is_two_sided: material.double_sided(),
            is_unlit,
        }
    }

    /// Returns how many triangles it added, or how many its vertices or indices would make if that is more.
    fn append(
        &self,
        primitive: &Primitive,
        transform: Mat4,
        numbers: &[u8],
        part: &mut ModelPart,
    ) -> Result<usize, String> {
        let uv_set = Paint::of(&primitive.material()).texture.map_or(0, |texture| texture.tex_coord());
        gltf_checks::check_accessors(primitive, uv_set)?;
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(|data| &data[..]));
        let positions = reader.read_positions().ok_or("its vertices are cut off")?;
        let mut normals = reader.read_normals().into_iter().flatten();
        let mut uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
        let mut joints = reader.read_joints(0).into_iter().flat_map(|joints| joints.into_u16());
        let mut weights = reader.read_weights(0).into_iter().flat_map(|weights| weights.into_u8());
        let number = |joint: u16| numbers.get(usize::from(joint)).or(numbers.first()).copied().unwrap_or(0);
        let normal_transform = Mat3::from_mat4(transform).inverse().transpose();
        let (base, count) = (part.vertices.len() as u32, positions.len() as u32);
        part.vertices.extend(positions.map(|position| ModelVertex {
            position: transform.transform_point3(position.into()),
            normal: normal_transform * normals.next().map_or(Vec3::ZERO, Vec3::from),
            uv: uvs.next().map_or(Vec2::ZERO, Vec2::from),
            joints: joints.next().unwrap_or_default().map(number),
            weights: weights.next().filter(|weights| *weights != [0; 4]).unwrap_or([255, 0, 0, 0]),
        }));

        let order: Vec<u32> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or("its triangles are cut off")?.into_u32().collect(),
            None => (0..count).collect(),
        };
        if order.iter().any(|index| *index >= count) {
            return Err("a triangle names a vertex that it does not have".into());
        }
        let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
            Mode::Triangles => order.chunks_exact(3).map(|t| [t[0], t[1], t[2]]).collect(),
            Mode::TriangleStrip => {
                order.windows(3).enumerate().map(|(i, t)| [t[0], t[1 + i % 2], t[2 - i % 2]]).collect()
            }
            Mode::TriangleFan => order.windows(2).skip(1).map(|edge| [order[0], edge[0], edge[1]]).collect(),
            _ => Vec::new(),
        };
        if transform.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        part.indices.extend(triangles.iter().flatten().map(|index| index + base));
        Ok(triangles.len().max(order.len().max(count as usize).div_ceil(3)))
    }
}
