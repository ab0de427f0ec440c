//! What the open world's data root has to offer, and thumbnails of it.

use std::sync::Arc;

use anyhow::Result;
use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions, load::SizedTexture};
use glam::{UVec2, Vec3};
use image::{RgbaImage, buffer::ConvertBuffer};
use ozone_engine::{
    assets::{Assets, Location},
    audit::Catalogue,
    camera::{Camera, Pose},
    document::{Arg, Kind, Type},
    render::{Gpu, Renderer, Target, View},
    script::{DefinitionKind, ReferenceKind},
    world::{Atmosphere, Prop, World},
};
use rustc_hash::FxHashMap;

use super::pane::Cargo;
use crate::{edit::figures, session::Session};

const THUMBNAIL: u32 = 96;
/// More would make the frame in which a browser opens stutter.
const THUMBNAILS_A_FRAME: usize = 6;

#[derive(Default)]
pub struct Names {
    pub textures: Vec<String>,
    pub models: Vec<String>,
    pub sounds: Vec<String>,
    pub pawns: Vec<String>,
    pub items: Vec<String>,
    worlds: Vec<String>,
    triggers: Vec<String>,
}

impl Names {
    fn of(assets: &Assets) -> Self {
        let mut files = assets.root().all_files(|_| true);
        files.extend(assets.tileset().iter().map(|(file, _)| file.clone()));
        files.sort_by_key(|file| file.path.to_lowercase());
        files.dedup_by(|a, b| a.path == b.path);
        let with = |extensions: &[&str]| {
            let is_wanted = |file: &&Location| extensions.iter().any(|extension| file.has_extension(extension));
            files.iter().filter(is_wanted).map(Location::to_string).collect()
        };
        let known = |kind| Catalogue::of(kind, assets).map(Catalogue::into_names).unwrap_or_default();
        let triggers = assets.scripts().all().filter(|definition| definition.kind == DefinitionKind::Trigger);
        Self {
            textures: with(&["png", "jpg", "jpeg", "bmp", "tga"]),
            models: with(&["glb", "gltf", "obj"]),
            sounds: with(&["wav", "ogg", "mp3"]),
            pawns: known(ReferenceKind::Pawn),
            // The player's own numbers are defined as an item too.
            items: known(ReferenceKind::Item).into_iter().filter(|name| name != "Player").collect(),
            worlds: known(ReferenceKind::World),
            triggers: triggers.map(|definition| definition.name.clone()).collect(),
        }
    }

    /// What a field can offer.
    pub fn suggestions(&self, kind: Kind, arg: &Arg) -> &[String] {
        match (kind, arg.name, arg.kind) {
            (_, _, Type::Image) => &self.textures,
            (_, _, Type::Model) => &self.models,
            (Kind::Npc, "type", _) => &self.pawns,
            (Kind::Pickup, "type", _) | (_, "key", _) => &self.items,
            (Kind::Portal, "world", _) => &self.worlds,
            (Kind::Trigger, "def", _) => &self.triggers,
            _ => &[],
        }
    }
}

pub struct Library {
    pub names: Arc<Names>,
    gpu: Gpu,
    assets: Option<Arc<Assets>>,
    thumbnails: FxHashMap<String, TextureHandle>,
    made_this_frame: usize,
    studio: Option<(Renderer, World, Target)>,
}

impl Library {
    pub fn new(gpu: &Gpu) -> Self {
        let (names, assets, thumbnails, made_this_frame, studio) = Default::default();
        Self { names, gpu: gpu.clone(), assets, thumbnails, made_this_frame, studio }
    }

    /// Call once a frame.
    pub fn follow(&mut self, assets: &Arc<Assets>) {
        if !self.assets.as_ref().is_some_and(|own| Arc::ptr_eq(own, assets)) {
            *self = Self { names: Arc::new(Names::of(assets)), assets: Some(assets.clone()), ..Self::new(&self.gpu) };
        }
        self.made_this_frame = 0;
    }

    /// `None` until its turn comes.
    pub fn thumbnail(&mut self, ctx: &Context, session: &Session, cargo: &Cargo) -> Option<SizedTexture> {
        let (assets, key) = (session.world().assets(), format!("{cargo:?}"));
        if !self.thumbnails.contains_key(&key) {
            ctx.request_repaint();
            self.made_this_frame += 1;
            let pixels = match cargo {
                _ if self.made_this_frame > THUMBNAILS_A_FRAME => return None,
                Cargo::Piece(piece) => {
                    let figure = figures::of_piece(piece, assets, session.markers().stock());
                    figure.and_then(|figure| self.photograph(figure).ok()).unwrap_or_else(|| RgbaImage::new(1, 1))
                }
                Cargo::Texture(path) => {
                    let image = assets.image(path).asset;
                    let size = UVec2::from(image.pixels().dimensions()).as_vec2();
                    let shrink = (THUMBNAIL as f32 / size.max_element()).min(1.0);
                    let size = (size * shrink).round().as_uvec2().max(UVec2::ONE);
                    image::imageops::thumbnail(image.pixels(), size.x, size.y)
                }
            };
            let image =
                ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
            self.thumbnails.insert(key.clone(), ctx.load_texture(&key, image, TextureOptions::LINEAR));
        }
        self.thumbnails.get(&key).map(SizedTexture::from_handle)
    }

    fn photograph(&mut self, prop: Prop) -> Result<RgbaImage> {
        let (renderer, world, target) = match &mut self.studio {
            Some(studio) => studio,
            none => {
                let world = World::from_text("light directional 3 6 5 255 255 255 0.9")?;
                none.insert((Renderer::new(&self.gpu)?, world, Target::new(&self.gpu, UVec2::splat(THUMBNAIL))?))
            }
        };
        let bounds = figures::resting_bounds(&prop);
        let size = bounds.size().max_element().max(1e-3) * 1.25;
        let pose = Pose { eye: bounds.centre(), yaw: 330.0, pitch: -20.0 };
        let mut atmosphere = Atmosphere { ambient: Vec3::ONE, ..Atmosphere::default() };
        atmosphere.fog.density = 0.0;
        let view = View::new(Camera::orthographic(pose, size, size), &atmosphere);
        renderer.draw(world, &View { movers: &[prop], background: Vec3::splat(0.2), ..view }, target.canvas())?;
        let pixels = target.read().convert();
        self.gpu.aim_at_window();
        Ok(pixels)
    }
}
