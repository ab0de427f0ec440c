//! The textures that a map's faces wear. Quake tells by a texture's name what it does.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2, Vec3};
use image::{GrayImage, Luma, Rgba, RgbaImage, imageops};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::palette::{Quantiser, Shades};
use crate::{
    assets::Image,
    export::{ExportNote, ExportSummary, outline::file_stem},
    quake::{self, FENCE_HOLE, FRAME_LETTERS, SKY_HOLE, TextureRole, USUAL_SIZE, WadPalette},
    world::{Atmosphere, Flags, Material, Pass, frame_of, frames_in},
};

/// A WAD has room for 15 letters and a zero.
const LONGEST_NAME: usize = 15;
/// Quake's engines want sides that are multiples of this.
const SIDE_STEP: u32 = 16;
const LONGEST_SIDE: u32 = 2048;
const SKY_LAYER_SIDE: u32 = 128;

#[derive(Clone)]
pub struct UsedTexture {
    pub name: String,
    /// In texels.
    pub size: DVec2,
}

pub struct MapTextures {
    quantiser: Quantiser,
    atmosphere: Atmosphere,
    by_material: FxHashMap<(Material, TextureRole), UsedTexture>,
    /// Palette indices, by name.
    lumps: IndexMap<String, GrayImage>,
}

impl MapTextures {
    pub fn new(palette: WadPalette, atmosphere: Atmosphere) -> Self {
        Self {
            quantiser: Quantiser::new(palette),
            atmosphere,
            by_material: FxHashMap::default(),
            lumps: IndexMap::new(),
        }
    }

    /// One that only an editor shows, such as `clip`.
    pub fn tool(&mut self, name: &str) -> UsedTexture {
        let colour = match name {
            "clip" => [150, 70, 120],
            "trigger" => [170, 110, 30],
            "skip" => [100, 100, 100],
            _ => [50, 70, 130],
        };
        let striped = |x: u32, y: u32| {
            let [r, g, b] = colour.map(|part| if (x + y) % 32 < 16 { part } else { part / 3 * 2 });
            Luma([self.quantiser.nearest(Rgba([r, g, b, u8::MAX]), Shades::Lit)])
        };
        self.lumps.entry(name.to_owned()).or_insert_with(|| GrayImage::from_fn(USUAL_SIZE.x, USUAL_SIZE.y, striped));
        UsedTexture { name: name.to_owned(), size: USUAL_SIZE.as_dvec2() }
    }

    /// The world's sky, under a name that starts with `sky`.
    pub fn sky(&mut self, name: &str) -> UsedTexture {
        if !self.lumps.contains_key(name) {
            let layer = |image: &Image| resized(image.pixels().clone(), UVec2::splat(SKY_LAYER_SIDE));
            let (back, front) = match &self.atmosphere.sky {
                Some([back, front]) => (layer(back), self.atmosphere.is_sky_scrolling.then(|| layer(front))),
                None => (layer(&Image::new(plain(self.atmosphere.fog.colour))), None),
            };
            let texel = |x: u32, y: u32| {
                Luma([match (x.checked_sub(SKY_LAYER_SIDE), &front) {
                    (Some(x), _) => self.quantiser.nearest(back[(x, y)], Shades::Any),
                    (None, Some(front)) if is_opaque(front[(x, y)]) => {
                        self.quantiser.nearest(front[(x, y)], Shades::Cloud)
                    }
                    (None, _) => SKY_HOLE,
                }])
            };
            self.lumps.insert(name.to_owned(), GrayImage::from_fn(2 * SKY_LAYER_SIDE, SKY_LAYER_SIDE, texel));
        }
        UsedTexture { name: name.to_owned(), size: size_of(&self.lumps[name]) }
    }

    pub fn of(&mut self, material: &Material, is_liquid: bool, summary: &mut ExportSummary) -> UsedTexture {
        let role = match material.pass() {
            Some(Pass::Portal) => TextureRole::Sky,
            _ if is_liquid => TextureRole::Liquid,
            Some(Pass::Masked) => TextureRole::Fence,
            _ => TextureRole::Plain,
        };
        let key = (material.clone(), role);
        if let Some(used) = self.by_material.get(&key) {
            return used.clone();
        }
        let path = material.image.as_deref().and_then(Image::path);
        let own_name = path.map_or_else(|| "plain".into(), |path| quake::texture_name(&file_stem(path)).to_lowercase());
        let used = if role == TextureRole::Sky && !is_quake_sky(&own_name, material.image.as_ref()) {
            self.sky("sky")
        } else {
            self.add_frames(&fitting_name(&own_name, role), material, role)
        };
        if material.image.as_ref().is_some_and(|image| image.is_placeholder()) {
            summary.note(ExportNote::MissingArt, own_name);
        }
        if material.pan != Vec2::ZERO {
            summary.note(ExportNote::Simplified, format!("{} (does not pan)", used.name));
        }
        self.by_material.insert(key, used.clone());
        used
    }

    /// Returns the frame that the faces wear.
    fn add_frames(&mut self, name: &str, material: &Material, role: TextureRole) -> UsedTexture {
        let count =
            material.frames.as_ref().zip(material.image.as_ref()).map_or(1, |(strip, still)| frames_in(strip, still));
        let own_series = name.strip_prefix('+').and_then(|name| name.split_at_checked(1)).and_then(|(letter, rest)| {
            Some((FRAME_LETTERS.into_iter().find(|letters| letters.contains(letter))?, rest))
        });
        let (letters, rest) = own_series.unwrap_or((FRAME_LETTERS[0], &name[..name.len().min(LONGEST_NAME - 2)]));
        let names = match role {
            TextureRole::Plain if count > 1 => {
                letters.chars().take(count as usize).map(|letter| format!("+{letter}{rest}")).collect()
            }
            _ => vec![name.to_owned()],
        };
        let worn = names.iter().position(|other| other == name).unwrap_or_default();
        let add = |(frame, name): (u32, &String)| {
            let indices = self.indices(material, role, frame);
            UsedTexture { size: size_of(&indices), name: self.add(name, indices) }
        };
        Vec::from_iter((0..).zip(&names).map(add)).swap_remove(worn)
    }

    fn indices(&mut self, material: &Material, role: TextureRole, frame: u32) -> GrayImage {
        let (pixels, fullbright) = match &material.image {
            None => (plain(Vec3::ONE), None),
            Some(still) => {
                // An import took a missing texture to have this size.
                let size = if still.is_placeholder() { USUAL_SIZE } else { allowed_size(still.pixels()) };
                let picture = |strip: &Arc<Image>| resized(frame_of(strip, still, frame), size);
                (picture(material.frames.as_ref().unwrap_or(still)), material.fullbright.as_ref().map(picture))
            }
        };
        let is_bright = material.flags.contains(Flags::UNLIT) || material.glow != Vec3::ZERO;
        let shades = if is_bright || role == TextureRole::Sky { Shades::Any } else { Shades::Lit };
        GrayImage::from_fn(pixels.width(), pixels.height(), |x, y| {
            if let Some(bright) = fullbright.as_ref().map(|image| image[(x, y)]).filter(|texel| is_opaque(*texel)) {
                return Luma([self.quantiser.nearest(bright, Shades::Fullbright)]);
            }
            let Rgba([r, g, b, alpha]) = pixels[(x, y)];
            let colour = Vec3::from([r, g, b].map(f32::from)) * material.tint + material.glow * f32::from(u8::MAX);
            let [r, g, b] = colour.round().as_u8vec3().to_array();
            let is_hole = role == TextureRole::Fence && f32::from(alpha) < material.cutoff * f32::from(u8::MAX);
            Luma([if is_hole { FENCE_HOLE } else { self.quantiser.nearest(Rgba([r, g, b, alpha]), shades) }])
        })
    }

    /// Returns the name, with a number if another picture has it already.
    fn add(&mut self, wanted: &str, indices: GrayImage) -> String {
        let numbered = (2..).map(|number| {
            let suffix = format!("_{number}");
            format!("{}{suffix}", &wanted[..wanted.len().min(LONGEST_NAME - suffix.len())])
        });
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        let name = names.find(|name| self.lumps.get(name).is_none_or(|other| *other == indices)).unwrap_or_default();
        self.lumps.insert(name.clone(), indices);
        name
    }

    pub fn count(&self) -> usize {
        self.lumps.len()
    }

    pub fn wad(&self) -> Vec<u8> {
        quake::write_wad(self.lumps.iter().map(|(name, indices)| (name.as_str(), indices)))
    }
}

fn is_quake_sky(name: &str, image: Option<&Arc<Image>>) -> bool {
    TextureRole::of(name) == TextureRole::Sky
        && image.is_some_and(|image| image.pixels().width() == 2 * image.pixels().height())
}

/// One that a WAD can hold, and that means to Quake what the face is to us.
fn fitting_name(own: &str, role: TextureRole) -> String {
    let is_allowed = |letter: char| letter.is_ascii_graphic() && !"\"/\\;()[]}".contains(letter);
    let cut = |name: String| String::from_iter(name.chars().take(LONGEST_NAME));
    let name = cut(own.replace(|letter| !is_allowed(letter), "_"));
    if TextureRole::of(&name) == role && !name.is_empty() {
        return name.strip_prefix('!').map_or(name.clone(), |rest| format!("*{rest}"));
    }
    let prefix = match role {
        TextureRole::Liquid => "*",
        TextureRole::Fence => "{",
        TextureRole::Sky => "sky",
        TextureRole::Plain | TextureRole::Tool => "_",
    };
    cut(format!("{prefix}{name}"))
}

fn plain(colour: Vec3) -> RgbaImage {
    let texel = (colour.extend(1.0) * f32::from(u8::MAX)).round().as_u8vec4();
    RgbaImage::from_pixel(USUAL_SIZE.x, USUAL_SIZE.y, Rgba(texel.to_array()))
}

fn is_opaque(texel: Rgba<u8>) -> bool {
    texel[3] > u8::MAX / 2
}

fn size_of(indices: &GrayImage) -> DVec2 {
    UVec2::from(indices.dimensions()).as_dvec2()
}

fn allowed_size(pixels: &RgbaImage) -> UVec2 {
    UVec2::from(pixels.dimensions()).map(|side| side.next_multiple_of(SIDE_STEP).min(LONGEST_SIDE))
}

fn resized(pixels: RgbaImage, size: UVec2) -> RgbaImage {
    match UVec2::from(pixels.dimensions()) {
        own if own == size => pixels,
        own if own.cmple(size).all() => imageops::resize(&pixels, size.x, size.y, imageops::Nearest),
        _ => imageops::resize(&pixels, size.x, size.y, imageops::Triangle),
    }
}
