//! The glTF extensions that are drawn, and what becomes of the others. The library's types leave all of them out.

use glam::{Affine2, Vec2};
use gltf::Glb;
use serde::{Deserialize, de::IgnoredAny};

use crate::assets::import::context::ImportContext;

const DRAWN: [&str; 4] = [
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
];

/// These only tune highlights, hold data about the file, or offer another form of what the file has anyway.
const HARMLESS: [&str; 10] = [
    "KHR_materials_specular",
    "KHR_materials_ior",
    "KHR_materials_variants",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_texture_basisu",
    "EXT_texture_webp",
    "MSFT_texture_dds",
];

/// Whether a file that requires the extension can still be read. Blender marks even its lights as required.
pub fn is_readable_with(required: &str) -> bool {
    DRAWN.contains(&required)
        || required.starts_with("KHR_materials_")
        || ["KHR_lights_punctual", "EXT_mesh_gpu_instancing"].contains(&required)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Extensions {
    extensions_used: Vec<String>,
    materials: Vec<MaterialJson>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MaterialJson {
    pub pbr_metallic_roughness: BaseColour,
    pub emissive_texture: Option<TextureReference>,
    pub extensions: MaterialExtensions,
}

#[derive(Clone, Default, Deserialize)]
pub struct BaseColour {
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    pub factor: Option<[f32; 4]>,
    #[serde(rename = "baseColorTexture", alias = "diffuseTexture")]
    pub texture: Option<TextureReference>,
}

#[derive(Clone, Default, Deserialize)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emissive_strength: Option<EmissiveStrength>,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<BaseColour>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct EmissiveStrength {
    #[serde(rename = "emissiveStrength")]
    pub factor: Option<f32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureReference {
    pub index: usize,
    tex_coord: u32,
    extensions: TextureExtensions,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct TextureExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: TextureTransform,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: Vec2,
    rotation: f32,
    scale: Option<Vec2>,
    tex_coord: Option<u32>,
}

impl TextureReference {
    pub fn uv_set(&self) -> u32 {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    pub fn uv_transform(&self) -> Affine2 {
        let TextureTransform { offset, rotation, scale, .. } = self.extensions.transform;
        // The rotation is counter-clockwise on the image, where V runs down.
        Affine2::from_scale_angle_translation(scale.unwrap_or(Vec2::ONE), -rotation, offset)
    }
}

impl Extensions {
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        let json = if file.starts_with(b"glTF") {
            Glb::from_slice(file).map_err(|e| e.to_string())?.json
        } else {
            file.into()
        };
        serde_json::from_slice(&json).map_err(|error| format!("{:.200}", error.to_string()))
    }

    /// `None` is glTF's default material.
    pub fn material(&self, index: Option<usize>) -> MaterialJson {
        index.and_then(|index| self.materials.get(index)).cloned().unwrap_or_default()
    }

    pub fn report_not_drawn(&self, context: &mut ImportContext) {
        for name in self.extensions_used.iter().map(String::as_str) {
            if name == "KHR_lights_punctual" {
                context.not_drawn("lights");
            } else if !DRAWN.contains(&name) && !HARMLESS.contains(&name) {
                context.not_drawn(name);
            }
        }
    }
}
