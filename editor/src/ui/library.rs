//! What the open world's data root has to offer, and thumbnails of it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions, load::SizedTexture};
use glam::{DVec3, UVec2, Vec3};
use image::{RgbaImage, buffer::ConvertBuffer};
use ozone_engine::{
    assets::{Assets, Location},
    audit::KnownNames,
    camera::{Camera, Pose},
    document::{Arg, ArgId, Document, Kind, Type},
    geometry::Aabb,
    render::{Gpu, OverlayMesh, RenderTarget, Renderer, View},
    script::ReferenceKind,
    world::{Atmosphere, Prop, WORLD_FILE, World},
};
use rustc_hash::FxHashMap;

use super::{pane::BrowserItem, theme};
use crate::{
    edit::{catalogue::EntityPreset, entity_models},
    session::Session,
};

const THUMBNAIL: u32 = 96;
const SUN: &str = "light directional 3 6 5 255 255 255 0.9";
/// More would make the frame in which a browser opens stutter.
const THUMBNAILS_A_FRAME: usize = 6;

#[derive(Default)]
pub struct AssetNames {
    pub textures: Vec<String>,
    pub models: Vec<String>,
    pub sounds: Vec<String>,
    pub pawns: Vec<String>,
    pub items: Vec<String>,
    worlds: Vec<String>,
}

impl AssetNames {
    fn of(assets: &Assets) -> Self {
        let mut files = assets.root().all_files(|_| true);
        files.extend(assets.tileset().iter().map(|(file, _)| file.clone()));
        files.sort_by_key(|file| file.path.to_lowercase());
        files.dedup_by(|a, b| a.path == b.path);
        let with = |extensions: &[&str]| {
            let is_wanted = |file: &&Location| extensions.iter().any(|extension| file.has_extension(extension));
            files.iter().filter(is_wanted).map(|file| assets.root().name_in_world(file)).collect()
        };
        let mut textures: Vec<String> = with(&["png", "jpg", "jpeg", "bmp", "tga"]);
        textures.splice(..0, assets.root().imported().paths().map(str::to_owned));
        let mut seen = rustc_hash::FxHashSet::default();
        textures.retain(|path| seen.insert(path.clone()));
        let known = |kind| KnownNames::of(kind, assets).map(KnownNames::into_names).unwrap_or_default();
        Self {
            textures,
            models: with(&["glb", "gltf", "obj"]),
            sounds: with(&["wav", "ogg", "mp3"]),
            pawns: known(ReferenceKind::Pawn),
            // The player's own numbers are defined as an item too.
            items: known(ReferenceKind::Item).into_iter().filter(|name| name != "Player").collect(),
            worlds: known(ReferenceKind::World),
        }
    }

    /// What a field can offer.
    pub fn suggestions(&self, kind: Kind, arg: &Arg) -> &[String] {
        match (kind, arg.id, arg.kind) {
            (_, _, Type::Image) => &self.textures,
            (_, _, Type::Model) => &self.models,
            (Kind::Npc, ArgId::Type, _) => &self.pawns,
            (Kind::Pickup, ArgId::Type, _) | (_, ArgId::Key | ArgId::Projectile, _) => &self.items,
            (Kind::Portal, ArgId::World, _) => &self.worlds,
            (_, _, Type::Sound) => &self.sounds,
            _ => &[],
        }
    }
}

pub struct AssetLibrary {
    pub names: Arc<AssetNames>,
    gpu: Gpu,
    assets: Option<Arc<Assets>>,
    thumbnails: FxHashMap<String, TextureHandle>,
    /// By the key of its thumbnail: the world that a prefab was drawn from.
    prefab_texts: FxHashMap<String, String>,
    made_this_frame: usize,
    scene: Option<ThumbnailScene>,
}

struct ThumbnailScene {
    renderer: Renderer,
    world: World,
    target: RenderTarget,
}

impl AssetLibrary {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            names: Arc::default(),
            gpu: gpu.clone(),
            assets: None,
            thumbnails: FxHashMap::default(),
            prefab_texts: FxHashMap::default(),
            made_this_frame: 0,
            scene: None,
        }
    }

    /// Call once a frame.
    pub fn follow(&mut self, assets: &Arc<Assets>) {
        if !self.assets.as_ref().is_some_and(|own| Arc::ptr_eq(own, assets)) {
            *self =
                Self { names: Arc::new(AssetNames::of(assets)), assets: Some(assets.clone()), ..Self::new(&self.gpu) };
        }
        self.made_this_frame = 0;
    }

    /// `None` until its turn comes.
    pub fn thumbnail(&mut self, ctx: &Context, session: &Session, item: &BrowserItem) -> Option<SizedTexture> {
        let assets = session.world().assets();
        let key = format!("{item:?}");
        if let BrowserItem::Entity(preset @ EntityPreset { kind: Kind::Instance, name: Some(name) }) = item
            && (!session.is_in_gesture() || !self.prefab_texts.contains_key(&key))
        {
            let instance = preset.at(DVec3::ZERO, DVec3::Z).ok()?;
            let text = format!("{}{}\n{SUN}\n", session.text_of_blocks([name.clone()]), instance.text());
            if self.prefab_texts.insert(key.clone(), text.clone()) != Some(text) {
                self.thumbnails.remove(&key);
            }
        }
        if !self.thumbnails.contains_key(&key) {
            ctx.request_repaint();
            self.made_this_frame += 1;
            let pixels = match item {
                _ if self.made_this_frame > THUMBNAILS_A_FRAME => return None,
                BrowserItem::Entity(EntityPreset { kind: Kind::Instance, .. }) => {
                    let text = self.prefab_texts.get(&key)?.clone();
                    self.render_prefab(&text, assets).unwrap_or_else(|_| RgbaImage::new(1, 1))
                }
                BrowserItem::Entity(preset) => {
                    let model = entity_models::of_preset(preset, assets, session.markers().definitions());
                    model.and_then(|model| self.render_model(model).ok()).unwrap_or_else(|| RgbaImage::new(1, 1))
                }
                BrowserItem::Texture(path) => {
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

    fn render_model(&mut self, prop: Prop) -> Result<RgbaImage> {
        self.render(None, entity_models::resting_bounds(&prop), &[prop], &[])
    }

    /// With its cutters in outline, since they have nothing to cut here.
    fn render_prefab(&mut self, text: &str, assets: &Arc<Assets>) -> Result<RgbaImage> {
        let session =
            Session::new(World::new(WORLD_FILE.into(), Document::from_bytes(text.as_bytes())?, assets.clone()));
        let world = session.world();
        let mut outlines = OverlayMesh::default();
        for face in world.brushes().filter(|brush| brush.is_cutter()).flat_map(|brush| brush.whole().faces()) {
            outlines.outline(&face.polygon, theme::CUTTER.to_array());
        }
        let markers = || session.markers().all().filter(|marker| marker.is_scenery());
        let mut props = Vec::from_iter(markers().filter_map(|marker| marker.model.clone()));
        props.extend(world.entity_lists().dynamic_props.iter().map(|(_, prop)| prop.clone()));
        let bounds =
            Aabb::enclosing(world.brushes().map(|brush| brush.bounds()).chain(markers().map(|marker| marker.body)));
        ensure!(!bounds.is_empty(), "the prefab has nothing to show");
        self.render(Some(world), bounds, &props, &[Arc::new(outlines)])
    }

    fn render(
        &mut self,
        world: Option<&World>,
        bounds: Aabb,
        movers: &[Prop],
        overlays: &[Arc<OverlayMesh>],
    ) -> Result<RgbaImage> {
        let ThumbnailScene { renderer, world: empty, target } = match &mut self.scene {
            Some(scene) => scene,
            none => none.insert(ThumbnailScene {
                renderer: Renderer::new(&self.gpu)?,
                world: World::from_text(SUN)?,
                target: RenderTarget::new(&self.gpu, UVec2::splat(THUMBNAIL))?,
            }),
        };
        let size = (bounds.size().max_element() * 1.25).max(bounds.size().length() * 0.9).max(1e-3);
        let pose = Pose { eye: bounds.centre(), yaw: 330.0, pitch: -20.0 };
        let mut atmosphere = Atmosphere { ambient: Vec3::ONE, ..Atmosphere::default() };
        atmosphere.fog.density = 0.0;
        let view = View::new(Camera::orthographic(pose, size, size), &atmosphere);
        renderer.draw(
            world.unwrap_or(empty),
            &View { movers, overlays, background: Vec3::splat(0.2), ..view },
            target.canvas(),
        )?;
        let pixels = target.read().convert();
        self.gpu.aim_at_window();
        Ok(pixels)
    }
}
