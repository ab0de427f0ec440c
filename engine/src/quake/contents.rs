//! What a brush is made of, which its textures' names or Quake 2's flags say.

use super::map::{MapBrush, MapFace};

/// Quake 2's content flags.
const LAVA: u32 = 0x8;
const SLIME: u32 = 0x10;
const WATER: u32 = 0x20;
const MIST: u32 = 0x40;
const PLAYER_CLIP: u32 = 0x1_0000;
const ORIGIN: u32 = 0x100_0000;
/// Its surface flags.
const SKY: u32 = 0x4;
const TRANS_33: u32 = 0x10;
const TRANS_66: u32 = 0x20;
const NO_DRAW: u32 = 0x80;
const HINT: u32 = 0x100;

/// The sky that an export puts around an open level, for the map compiler alone.
pub const SEAL_TEXTURE: &str = "sky_seal";

/// What a texture's name makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureRole {
    Plain,
    Fence,
    Liquid,
    Sky,
    /// It is never drawn.
    Tool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BrushContents {
    Solid,
    /// Drawn and not solid.
    Mist,
    Liquid(Liquid),
    Clip,
    /// It only guides a map compiler.
    CompilerHint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Liquid {
    Water,
    Slime,
    Lava,
    Teleporter,
}

/// Quake 2 and 3 keep their textures in folders.
fn base_name(texture: &str) -> &str {
    texture.rsplit('/').next().unwrap_or(texture)
}

pub fn is_sky(texture: &str) -> bool {
    base_name(texture).starts_with("sky") || texture.starts_with("skies/")
}

fn is_undrawn(texture: &str) -> bool {
    let name = base_name(texture);
    ["skip", "null", "bevel", "caulk", "nodraw"].contains(&name) || name.starts_with('*') && name.ends_with("skip")
}

impl TextureRole {
    /// `texture` is in lower case.
    pub fn of(texture: &str) -> Self {
        match BrushContents::of_texture(texture) {
            _ if is_undrawn(texture) => Self::Tool,
            BrushContents::Clip | BrushContents::CompilerHint => Self::Tool,
            BrushContents::Liquid(_) => Self::Liquid,
            _ if is_sky(texture) => Self::Sky,
            _ if texture.starts_with('{') => Self::Fence,
            _ => Self::Plain,
        }
    }
}

impl BrushContents {
    /// The first face that says anything decides.
    pub fn of(brush: &MapBrush) -> Self {
        brush.faces.iter().map(Self::of_face).find(|contents| *contents != Self::Solid).unwrap_or(Self::Solid)
    }

    pub fn of_texture(texture: &str) -> Self {
        match base_name(texture) {
            "clip" | "playerclip" | "full_clip" | "fullclip" | "weapclip" => Self::Clip,
            SEAL_TEXTURE => Self::CompilerHint,
            "hint" | "hintskip" | "origin" | "areaportal" | "clusterportal" | "lightgrid" => Self::CompilerHint,
            name => match name.strip_prefix(['*', '!']) {
                Some(liquid) if liquid.starts_with("lava") => Self::Liquid(Liquid::Lava),
                Some(liquid) if liquid.starts_with("slime") => Self::Liquid(Liquid::Slime),
                Some(liquid) if liquid.starts_with("tele") => Self::Liquid(Liquid::Teleporter),
                Some(_) => Self::Liquid(Liquid::Water),
                None => Self::Solid,
            },
        }
    }

    fn of_face(face: &MapFace) -> Self {
        let has = |flag| face.contents & flag != 0;
        match () {
            () if has(ORIGIN) || face.surface & HINT != 0 => Self::CompilerHint,
            () if has(PLAYER_CLIP) => Self::Clip,
            () if has(LAVA) => Self::Liquid(Liquid::Lava),
            () if has(SLIME) => Self::Liquid(Liquid::Slime),
            () if has(WATER) => Self::Liquid(Liquid::Water),
            () if has(MIST) => Self::Mist,
            () => Self::of_texture(&face.texture),
        }
    }
}

impl MapFace<'_> {
    pub fn is_sky(&self) -> bool {
        is_sky(&self.texture) || self.surface & SKY != 0 && !is_undrawn(&self.texture)
    }

    /// Quake 2 flags its sky as undrawn too.
    pub fn is_drawn(&self) -> bool {
        self.is_sky() || self.surface & NO_DRAW == 0 && !is_undrawn(&self.texture)
    }

    pub fn alpha(&self) -> Option<f64> {
        [(TRANS_33, 0.33), (TRANS_66, 0.66)].into_iter().find(|(flag, _)| self.surface & flag != 0).map(|(_, a)| a)
    }
}
