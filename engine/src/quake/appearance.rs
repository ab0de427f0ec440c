//! From a texture to the surface keys of the faces that wear it.

use glam::{DVec2, UVec2};

use super::{
    contents::{self, BrushContents, Liquid},
    map::MapEntity,
    summary::{ImportSummary, Remark},
    texture_images::{TextureImages, sky_layers},
    textures::TextureLibrary,
    units::rounded,
};
use crate::document::{ArgId, Flags};

/// What TrenchBroom calls a face for which no texture has been chosen.
const NO_TEXTURE: &str = "__tb_empty";
/// Assumed for a texture that is missing.
pub const USUAL_SIZE: UVec2 = UVec2::splat(64);
/// Quake's ripples are twice as long and twice as high.
const WARP: f64 = 0.06;
/// The values of a `levelinfo` for a sky whose texture is missing.
const STAND_IN_SKY: &str = "0 0 0 0 0 0 0 GameData/Tex/Sky/evening_cap.png GameData/Tex/Sky/evening_side.png";

#[derive(Clone, Debug)]
pub struct TextureAppearance {
    /// In texels, as the map's offsets and scales count them.
    pub size: DVec2,
    pub flags: Flags,
    /// Each value as it is written.
    pub keys: Vec<(ArgId, String)>,
}

impl TextureAppearance {
    /// Adds the images that it needs to the library.
    pub fn new(name: &str, worldspawn: &MapEntity, library: &mut TextureLibrary, summary: &mut ImportSummary) -> Self {
        let mut appearance = Self { size: USUAL_SIZE.as_dvec2(), flags: Flags::empty(), keys: Vec::new() };
        if name == NO_TEXTURE {
            return appearance;
        }
        appearance.keys.push((ArgId::Tex, library.path_of(name)));
        let contents = BrushContents::of_texture(name);
        match library.read(name) {
            Ok(Some(source)) => {
                let may_glow = !contents::is_sky(name) && !matches!(contents, BrushContents::Liquid(_));
                appearance.add_images(name, TextureImages::new(name, &source), may_glow, library);
            }
            Ok(None) => summary.remark(Remark::MissingTexture, name),
            Err(cause) => summary.remark(Remark::Unreadable, format!("{name} ({cause})")),
        }
        if contents::is_sky(name) {
            appearance.flags |= Flags::PORTAL;
        } else if let BrushContents::Liquid(liquid) = contents {
            appearance.flags.set(Flags::UNLIT, matches!(liquid, Liquid::Lava | Liquid::Teleporter));
            appearance.keys.push((ArgId::Warp, WARP.to_string()));
            appearance.set_alpha(liquid_alpha(liquid, worldspawn));
        }
        appearance
    }

    fn add_images(&mut self, name: &str, still: TextureImages, may_glow: bool, library: &mut TextureLibrary) {
        self.size = UVec2::from(still.colours.dimensions()).as_dvec2();
        let (stem, fullbright) = match still.animation(name, library) {
            Some((first, strips)) => {
                self.keys.push((ArgId::Frames, library.add(&format!("{first}~frames"), strips.colours)));
                (first, strips.fullbright)
            }
            None => (name.to_owned(), still.fullbright),
        };
        if let Some(pixels) = fullbright.filter(|_| may_glow) {
            self.keys.push((ArgId::Fullbright, library.add(&format!("{stem}~fullbright"), pixels)));
        }
        library.add(name, still.colours);
    }

    /// Zero means opaque, as it does to Quake's engines.
    pub fn set_alpha(&mut self, alpha: f64) {
        if alpha > 0.0 && alpha < 1.0 {
            self.flags |= Flags::TRANSLUCENT;
            self.keys.retain(|(id, _)| *id != ArgId::Alpha);
            self.keys.push((ArgId::Alpha, rounded(alpha, 3).to_string()));
        }
    }
}

fn liquid_alpha(liquid: Liquid, worldspawn: &MapEntity) -> f64 {
    let alpha = |kind: &str| {
        let keys = [format!("_{kind}alpha"), format!("{kind}alpha")];
        keys.iter().find_map(|key| worldspawn.number(key)).filter(|alpha| *alpha > 0.0)
    };
    let own = match liquid {
        Liquid::Water => None,
        Liquid::Slime => alpha("slime"),
        Liquid::Lava => alpha("lava").or(Some(1.0)),
        Liquid::Teleporter => alpha("tele").or(Some(1.0)),
    };
    own.or_else(|| alpha("water")).unwrap_or(1.0)
}

/// What a `levelinfo` says of the sky. A level has one, which is that of its first face that shows any.
pub fn sky_arguments(entities: &[MapEntity], library: &mut TextureLibrary) -> Option<String> {
    let mut faces = entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
    let name = &faces.find(|face| face.is_sky())?.texture;
    let Ok(Some(source)) = library.read(name) else { return Some(STAND_IN_SKY.into()) };
    let (back, front) = sky_layers(&source);
    let back = library.add(&format!("{name}~back"), back);
    let front = front.map(|front| format!(" skyFront={}", library.add(&format!("{name}~front"), front)));
    Some(format!("skyBack={back}{}", front.unwrap_or_default()))
}
