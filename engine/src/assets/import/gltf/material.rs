//! Reads a glTF material into a part that has no triangles yet.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use gltf::{Document, Material, image::Source, material, texture::WrappingMode};
use rustc_hash::FxHashMap;

use super::{
    buffers::{self, Buffers},
    extensions::{Extensions, TextureReference},
};
use crate::assets::{
    image::Image,
    import::context::ImportContext,
    model_part::{AlphaMode, Emission, GAMMA, ModelPart, Wrap},
};

/// A part, and how its material wants vertices read.
pub struct PartBuilder {
    pub part: ModelPart,
    pub base_texture: TextureReference,
    pub emission_texture: TextureReference,
    pub uses_vertex_colours: bool,
}

#[derive(Default)]
struct SampledImage {
    image: Option<Arc<Image>>,
    wrap: [Wrap; 2],
}

pub struct MaterialReader<'a> {
    document: &'a Document,
    buffers: &'a Buffers,
    extensions: &'a Extensions,
    images: FxHashMap<usize, Arc<Image>>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(document: &'a Document, buffers: &'a Buffers, extensions: &'a Extensions) -> Self {
        Self { document, buffers, extensions, images: FxHashMap::default() }
    }

    pub fn read(&mut self, material: &Material, context: &mut ImportContext) -> PartBuilder {
        let json = self.extensions.material(material.index());
        let base = json.extensions.specular_glossiness.unwrap_or(json.pbr_metallic_roughness);
        let base_factor = base.factor.map_or(Vec4::ONE, Vec4::from);
        let is_unlit = json.extensions.unlit.is_some();
        let strength = json.extensions.emissive_strength.and_then(|strength| strength.factor).unwrap_or(1.0);
        let emitted = if is_unlit { Vec3::ZERO } else { to_tint(Vec3::from(material.emissive_factor()) * strength) };
        if !is_unlit {
            report_maps(material, context);
        }

        let mut part = ModelPart {
            tint: to_tint(base_factor.truncate()).extend(base_factor.w),
            alpha_mode: alpha_mode(material),
            is_two_sided: material.double_sided(),
            is_unlit,
            ..ModelPart::default()
        };
        let mut base_texture = base.texture;
        let mut emission_texture = None;
        // A black material shows only what it emits, as a flame does. The holes in that image are cut out.
        let only_emits = base_factor.truncate() == Vec3::ZERO && base.texture.is_none() && emitted != Vec3::ZERO;
        if only_emits {
            base_texture = json.emissive_texture;
            part.tint = emitted.extend(base_factor.w);
            part.is_unlit = true;
            if part.alpha_mode == AlphaMode::Opaque {
                part.tint.w = 1.0;
                part.alpha_mode = AlphaMode::CUT_OUT;
            }
        } else if emitted != Vec3::ZERO {
            emission_texture = json.emissive_texture;
            let SampledImage { image, wrap } = self.texture(emission_texture, context);
            part.emission = Some(Emission { colour: emitted, image, wrap });
        }
        let SampledImage { image, wrap } = self.texture(base_texture, context);
        PartBuilder {
            part: ModelPart { image, wrap, ..part },
            base_texture: base_texture.unwrap_or_default(),
            emission_texture: emission_texture.or(base_texture).unwrap_or_default(),
            uses_vertex_colours: !only_emits,
        }
    }

    fn texture(&mut self, reference: Option<TextureReference>, context: &mut ImportContext) -> SampledImage {
        let Some(texture) = reference.and_then(|reference| self.document.textures().nth(reference.index)) else {
            return SampledImage::default();
        };
        let wrap = [texture.sampler().wrap_s(), texture.sampler().wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
        });
        let source = texture.source();
        let image = self.images.entry(source.index()).or_insert_with(|| read_image(&source, self.buffers, context));
        SampledImage { image: Some(image.clone()), wrap }
    }
}

/// glTF's factors are linear, and tints are in the same space as texels.
fn to_tint(linear: Vec3) -> Vec3 {
    linear.max(Vec3::ZERO).powf(1.0 / GAMMA)
}

fn alpha_mode(material: &Material) -> AlphaMode {
    match material.alpha_mode() {
        material::AlphaMode::Opaque => AlphaMode::Opaque,
        material::AlphaMode::Mask => {
            material.alpha_cutoff().map_or(AlphaMode::CUT_OUT, |cutoff| AlphaMode::Mask { cutoff })
        }
        material::AlphaMode::Blend => AlphaMode::Blend,
    }
}

/// Every material has a metallic and a roughness factor, so those alone get no warning.
fn report_maps(material: &Material, context: &mut ImportContext) {
    if material.normal_texture().is_some_and(|map| map.scale() != 0.0) {
        context.not_drawn("normal maps");
    }
    if material.occlusion_texture().is_some_and(|map| map.strength() != 0.0) {
        context.not_drawn("occlusion maps");
    }
    if material.pbr_metallic_roughness().metallic_roughness_texture().is_some() {
        context.not_drawn("metallic and roughness maps");
    }
}

/// The image, or its placeholder.
fn read_image(image: &gltf::Image, buffers: &Buffers, context: &mut ImportContext) -> Arc<Image> {
    let store = context.store;
    let decoded = match image.source() {
        Source::View { view, .. } => {
            buffers.view(&view).ok_or("it is cut off".into()).and_then(|bytes| store.decode_image("", bytes))
        }
        Source::Uri { uri, .. } => match buffers::embedded(uri) {
            Some(bytes) => bytes.and_then(|bytes| store.decode_image("", &bytes)),
            None => {
                let path = buffers::path_of(uri);
                return context.image(&path, context.file).unwrap_or_else(|| store.image_placeholder(&path));
            }
        },
    };
    decoded.unwrap_or_else(|cause| {
        context.unreadable(&format!("image {}", image.index()), &cause);
        store.image_placeholder(context.file.name())
    })
}
