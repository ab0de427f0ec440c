//! The materials of an OBJ file.

use std::{collections::hash_map::Entry, sync::Arc};

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    geometry::ObjMesh,
    syntax::{self, ObjLine},
};
use crate::{
    assets::{
        image::Image,
        import::context::ImportContext,
        model_part::{AlphaMode, Emission, ModelPart, Wrap},
        root::Location,
    },
    stamp::Stamp,
};

/// What follows `map_Kd` and its like, as in `-s 2 2 1 -clamp on wall.png`.
struct TextureMap {
    path: String,
    /// The MTL file, at whose folder the path starts.
    library: Location,
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
}

impl TextureMap {
    fn parse(mut rest: &str, library: &Location) -> Option<Self> {
        let mut map = Self {
            path: String::new(),
            library: library.clone(),
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            wrap: Wrap::Repeat,
        };
        while let Some(option) = take_word(&mut rest, |word| word.starts_with('-')) {
            // An option has one value of any kind, and then perhaps more numbers.
            let first = take_word(&mut rest, |_| true);
            let more = std::iter::from_fn(|| take_word(&mut rest, |word| word.parse::<f32>().is_ok()));
            let numbers: Vec<f32> = first.into_iter().chain(more).filter_map(|word| word.parse().ok()).collect();
            let pair = |default: f32| Vec2::from([0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(default)));
            match option {
                "-s" => map.scale = pair(1.0),
                "-o" => map.offset = pair(0.0),
                "-clamp" if first == Some("on") => map.wrap = Wrap::Clamp,
                _ => {}
            }
        }
        map.path = syntax::name(rest).to_owned();
        (!map.path.is_empty()).then_some(map)
    }

    fn image(&self, context: &mut ImportContext) -> Option<Arc<Image>> {
        context.image(&self.path, &self.library)
    }

    fn image_or_placeholder(&self, context: &mut ImportContext) -> Arc<Image> {
        self.image(context).unwrap_or_else(|| context.store.image_placeholder(&self.path))
    }
}

/// Takes the next word if it is wanted. The last word is never taken, since it is the file's name.
fn take_word<'a>(text: &mut &'a str, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
    let (word, rest) = syntax::first_word(text);
    if rest.is_empty() || !is_wanted(word) {
        return None;
    }
    *text = rest;
    Some(word)
}

/// OBJ counts V from the bottom of an image, and the engine from the top.
fn mapped(uv: Vec2, map: Option<&TextureMap>) -> Vec2 {
    let uv = map.map_or(uv, |map| uv * map.scale + map.offset);
    Vec2::new(uv.x, 1.0 - uv.y)
}

#[derive(Default)]
struct MtlMaterial {
    diffuse: Option<Vec3>,
    emitted: Option<Vec3>,
    /// From `d`.
    opacity: Option<f32>,
    /// From `Tr`.
    transparency: Option<f32>,
    diffuse_map: Option<TextureMap>,
    emission_map: Option<TextureMap>,
    opacity_map: Option<TextureMap>,
    not_drawn: Vec<&'static str>,
}

impl MtlMaterial {
    /// A value that cannot be read is skipped, since the model is still worth drawing.
    fn read(&mut self, line: &ObjLine, library: &Location) {
        let numbers = syntax::numbers(line.rest, 3).unwrap_or_default();
        let colour = match numbers[..] {
            [grey] => Some(Vec3::splat(grey)),
            [red, green, blue] => Some(Vec3::new(red, green, blue)),
            _ => None,
        };
        let map = || TextureMap::parse(line.rest, library);
        match line.keyword.to_ascii_lowercase().as_str() {
            "kd" => self.diffuse = colour.or(self.diffuse),
            "ke" => self.emitted = colour,
            "d" => self.opacity = numbers.first().copied(),
            "tr" => self.transparency = numbers.first().copied(),
            "map_kd" => self.diffuse_map = map(),
            "map_ke" => self.emission_map = map(),
            "map_d" => self.opacity_map = map(),
            "bump" | "map_bump" | "norm" | "map_kn" => self.not_drawn.push("normal maps"),
            "disp" | "map_disp" => self.not_drawn.push("displacement maps"),
            "map_ks" | "map_ns" | "map_pr" | "map_pm" | "refl" | "map_refl" => self.not_drawn.push("specular maps"),
            "decal" => self.not_drawn.push("decals"),
            _ => {}
        }
    }

    /// Exporters disagree on which way `d` and `Tr` run, and none means a whole material to be invisible.
    fn alpha(&self) -> f32 {
        let alpha = self.opacity.or(self.transparency.map(|transparency| 1.0 - transparency));
        alpha.filter(|alpha| *alpha > 0.0 && *alpha < 1.0).unwrap_or(1.0)
    }

    fn emission(&self, context: &mut ImportContext) -> Option<Emission> {
        let colour = self.emitted.map(|colour| colour.max(Vec3::ZERO)).filter(|colour| *colour != Vec3::ZERO);
        let Some(map) = &self.emission_map else {
            return colour.map(|colour| Emission { colour, image: None, wrap: [Wrap::Repeat; 2] });
        };
        Some(Emission { colour: colour.unwrap_or(Vec3::ONE), image: Some(map.image(context)?), wrap: [map.wrap; 2] })
    }
}

#[derive(Default)]
pub struct MaterialLibrary {
    materials: FxHashMap<String, MtlMaterial>,
    files: FxHashSet<Location>,
    /// By the colour image and the opacity image that each was made of.
    merged_images: FxHashMap<(Option<Stamp>, Stamp), Arc<Image>>,
}

impl MaterialLibrary {
    /// `names` follows `mtllib`: one file, perhaps with spaces in its name, or several.
    pub fn load(&mut self, names: &str, context: &mut ImportContext) {
        let whole = syntax::name(names);
        let is_list = syntax::words(names).all(|word| word.to_ascii_lowercase().ends_with(".mtl"));
        let names = if is_list && !whole.contains('#') { syntax::words(names).collect() } else { vec![whole] };
        for name in names {
            let Some(file) = context.find(name, context.file) else { continue };
            if self.files.insert(file.clone()) {
                match syntax::read_text(context.store.root(), &file) {
                    Ok(text) => self.read(&text, &file),
                    Err(cause) => context.unreadable(&format!("the materials `{name}`"), &cause.to_string()),
                }
            }
        }
    }

    fn read(&mut self, text: &str, file: &Location) {
        let mut current = None;
        for line in syntax::lines(text) {
            if line.keyword.eq_ignore_ascii_case("newmtl") {
                let entry = self.materials.entry(syntax::name(line.rest).to_owned());
                current = Some(entry.insert_entry(MtlMaterial::default()).into_mut());
            } else if let Some(material) = &mut current {
                material.read(&line, file);
            }
        }
    }

    pub fn part(&mut self, mesh: ObjMesh, context: &mut ImportContext) -> Result<ModelPart, String> {
        let ObjMesh { material: name, mut vertices, indices } = mesh;
        let plain = MtlMaterial::default();
        let material = self.materials.get(name).unwrap_or(&plain);
        // Blender and 3ds Max write these for a face without a material.
        let is_unnamed = ["", "(null)", "None", "default"].contains(&name);
        if !self.materials.contains_key(name) && !self.files.is_empty() && !is_unnamed {
            context.unreadable(&format!("the material `{name}`"), "no MTL file defines it");
        }
        material.not_drawn.iter().for_each(|feature| context.not_drawn(feature));

        let base_map = material.diffuse_map.as_ref().or(material.opacity_map.as_ref());
        for vertex in &mut vertices {
            vertex.emission_uv = mapped(vertex.uv, material.emission_map.as_ref());
            vertex.uv = mapped(vertex.uv, base_map);
        }
        let mut image = material.diffuse_map.as_ref().map(|map| map.image_or_placeholder(context));
        // Exporters write a grey `Kd` beside an image, and do not mean it to darken that.
        let colour = material.diffuse.filter(|_| image.is_none()).unwrap_or(Vec3::ONE);
        let opacity = material.opacity_map.as_ref().and_then(|map| map.image(context));
        if let Some(opacity) = opacity.as_ref().filter(|opacity| image.as_ref() != Some(opacity)) {
            let key = (image.as_ref().map(|image| image.stamp()), opacity.stamp());
            let merge = || Ok(Image::with_opacity(image.as_deref(), opacity));
            image = Some(match self.merged_images.entry(key) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => new.insert(context.store.hold(merge, Image::bytes)?).clone(),
            });
        }
        let is_blended = material.alpha() < 1.0 || opacity.is_some();
        Ok(ModelPart {
            vertices,
            indices,
            image,
            wrap: [base_map.map_or(Wrap::Repeat, |map| map.wrap); 2],
            tint: colour.extend(material.alpha()),
            alpha_mode: if is_blended { AlphaMode::Blend } else { AlphaMode::CUT_OUT },
            emission: material.emission(context),
            ..ModelPart::default()
        })
    }
}
