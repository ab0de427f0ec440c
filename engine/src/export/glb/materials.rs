//! Our materials as glTF's, with each image stored once.

use std::{collections::hash_map::Entry, sync::Arc};

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::file::GlbFile;
use crate::{
    assets::{GAMMA, Image, Wrap},
    export::{ExportError, outline::file_stem},
    stamp::Stamp,
    world::{Flags, Material, Pass, frame_of},
};

const NEAREST: u32 = 9728;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;

/// With what only a model's part can add to it.
#[derive(Clone)]
pub struct MeshMaterial {
    pub material: Material,
    pub wrap: [Wrap; 2],
    /// It is read with the second set of UVs.
    pub emission: Option<(Arc<Image>, [Wrap; 2])>,
}

impl From<&Material> for MeshMaterial {
    fn from(material: &Material) -> Self {
        Self { material: material.clone(), wrap: [Wrap::Repeat; 2], emission: None }
    }
}

/// An image, and how it repeats.
type TextureKey = (Stamp, [Wrap; 2]);

/// The indices of what is in the file already.
#[derive(Default)]
pub struct GlbMaterials {
    materials: FxHashMap<(Material, [Wrap; 2], Option<TextureKey>), usize>,
    textures: FxHashMap<TextureKey, usize>,
    samplers: FxHashMap<[Wrap; 2], usize>,
    images: FxHashMap<Stamp, usize>,
}

impl GlbMaterials {
    /// `owner` names a material whose image has no name.
    pub fn index(&mut self, file: &mut GlbFile, used: &MeshMaterial, owner: &str) -> Result<usize, ExportError> {
        let MeshMaterial { material, wrap, emission } = used;
        let key = (material.clone(), *wrap, emission.as_ref().map(|(image, wrap)| (image.stamp(), *wrap)));
        if let Some(index) = self.materials.get(&key) {
            return Ok(*index);
        }
        let colour = material.tint.powf(GAMMA).extend(material.alpha).to_array().map(|part| part.clamp(0.0, 1.0));
        let mut entry = json!({
            "name": material.image.as_deref().and_then(name_of).unwrap_or_else(|| owner.to_owned()),
            "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0 },
            "doubleSided": material.flags.contains(Flags::TWO_SIDED),
        });
        if let Some(image) = &material.image {
            entry["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": self.texture(file, image, *wrap)? });
        }
        match material.pass() {
            Some(Pass::Blended) => entry["alphaMode"] = "BLEND".into(),
            Some(Pass::Masked) => {
                entry["alphaMode"] = "MASK".into();
                entry["alphaCutoff"] = material.cutoff.into();
            }
            _ => {}
        }
        if material.glow != Vec3::ZERO {
            set_emission(file, &mut entry, material.glow);
            if let Some((image, wrap)) = emission {
                entry["emissiveTexture"] = json!({ "index": self.texture(file, image, *wrap)?, "texCoord": 1 });
            }
        } else if material.flags.contains(Flags::UNLIT) {
            file.extend(&mut entry, "KHR_materials_unlit", json!({}));
        } else if let Some((strip, still)) = material.fullbright.as_ref().zip(material.image.as_ref()) {
            set_emission(file, &mut entry, Vec3::ONE);
            entry["emissiveTexture"] = json!({ "index": self.texture(file, &emission_of(strip, still), *wrap)? });
        }
        Ok(*self.materials.entry(key).or_insert(file.add("materials", entry)))
    }

    fn texture(&mut self, file: &mut GlbFile, image: &Image, wrap: [Wrap; 2]) -> Result<usize, ExportError> {
        let source = match self.images.entry(image.stamp()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                let mut entry = json!({ "bufferView": file.chunk.view(&image.to_png()?), "mimeType": "image/png" });
                if let Some(name) = name_of(image) {
                    entry["name"] = name.into();
                }
                *slot.insert(file.add("images", entry))
            }
        };
        let sampler = *self.samplers.entry(wrap).or_insert_with(|| {
            let [s, t] = wrap.map(wrap_mode);
            file.add(
                "samplers",
                json!({ "magFilter": NEAREST, "minFilter": NEAREST_MIPMAP_LINEAR, "wrapS": s, "wrapT": t }),
            )
        });
        let texture = json!({ "source": source, "sampler": sampler });
        Ok(*self.textures.entry((image.stamp(), wrap)).or_insert_with(|| file.add("textures", texture)))
    }
}

fn name_of(image: &Image) -> Option<String> {
    image.path().map(file_stem)
}

/// glTF ignores the alpha of an emission, so what is clear must be black.
fn emission_of(fullbright: &Image, still: &Image) -> Image {
    let mut pixels = frame_of(fullbright, still, 0);
    for texel in pixels.pixels_mut() {
        let alpha = u16::from(texel[3]);
        texel.0 = texel.0.map(|part| (u16::from(part) * alpha / 255) as u8);
        texel[3] = u8::MAX;
    }
    Image::new(pixels)
}

fn wrap_mode(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Repeat => 10497,
        Wrap::Clamp => 33071,
        Wrap::Mirror => 33648,
    }
}

fn set_emission(file: &mut GlbFile, entry: &mut Value, glow: Vec3) {
    let light = glow.max(Vec3::ZERO).powf(GAMMA).min(Vec3::MAX);
    let strength = light.max_element().max(1.0);
    entry["emissiveFactor"] = json!((light / strength).to_array());
    if strength > 1.0 {
        file.extend(entry, "KHR_materials_emissive_strength", json!({ "emissiveStrength": strength }));
    }
}
