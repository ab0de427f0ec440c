//! What a game adds to its world's picture in one frame.

mod actors;
mod blasts;
mod effects;
mod held;
mod marks;
mod model_resolver;
mod muzzle;
mod npcs;
mod particles;
mod pictures;
mod shots;
mod wreckage;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};
use ozone_engine::{
    assets::{Image, Model},
    camera::Camera,
    diagnostics::{Switches, System},
    geometry::Placement,
    profile_scope,
    render::{Sprite, SpriteShape},
    sim::ClipPlayback,
    world::{Light, ObjectId, Prop, SwitchName},
};

pub use self::model_resolver::ModelResolver;
use self::pictures::PictureBudget;
use crate::{
    config::{Config, table},
    frame_camera::FrameCamera,
    game::Game,
};

#[derive(Default)]
pub struct DynamicScene {
    pub movers: Vec<Prop>,
    pub removed_movers: Vec<ObjectId>,
    pub held: Vec<Prop>,
    pub flashes: Vec<Light>,
    pub sprites: Vec<Sprite>,
    pub sprite_sheet: Option<Arc<Image>>,
    pub light_switches: Vec<(SwitchName, bool)>,
}

struct SceneBuilder<'a> {
    scene: &'a mut DynamicScene,
    game: &'a Game,
    config: &'a Config,
    resolver: &'a ModelResolver,
    camera: Camera,
    now: f64,
    /// How far the frame is between the last two steps.
    fraction: f64,
    budget: PictureBudget,
    /// Half the width and the height of a wide view, one unit from the eye.
    half_view: DVec2,
}

impl DynamicScene {
    pub fn refill(
        &mut self,
        game: &Game,
        viewpoint: &FrameCamera,
        config: &Config,
        resolver: &ModelResolver,
        switches: Switches,
    ) {
        profile_scope!("frame.scene");
        self.movers.clear();
        self.removed_movers.clear();
        self.held.clear();
        self.flashes.clear();
        self.sprites.clear();
        self.light_switches.clear();
        self.light_switches.extend(game.simulation.light_switches());
        let camera = viewpoint.camera;
        let now = game.seconds();
        let fraction = viewpoint.fraction;
        let half_view = DVec2::new(16.0 / 9.0, 1.0) * (config.get(table::FOV) / 2.0).to_radians().tan();
        let budget = PictureBudget::FULL;
        let mut builder =
            SceneBuilder { scene: self, game, config, resolver, camera, now, fraction, budget, half_view };
        builder.doors();
        if switches.on(System::Pawns) {
            builder.npcs();
            builder.gibs();
            builder.pickups();
        }
        if !switches.on(System::Fx) {
            builder.scene.flashes.clear();
            return builder.scene.sprites.clear();
        }
        builder.scene.sprite_sheet = Some(game.world.assets().image(pictures::SHEET).asset);
        builder.marks();
        builder.budget = PictureBudget::FULL;
        if switches.on(System::Portals) {
            builder.portals();
        }
        // What the player must see comes first, and smoke last, in case the budget runs out.
        builder.projectiles();
        if viewpoint.is_players {
            builder.held();
        }
        builder.shot_lines();
        builder.blasts();
        builder.bursts();
        builder.wrecks();
        builder.trails();
        builder.blast_smoke();
        // Only the first few count.
        builder.scene.flashes.sort_by_key(|light| light.position.distance_squared(camera.eye) as u64);
    }
}

impl SceneBuilder<'_> {
    fn shows_gore(&self) -> bool {
        self.config.is_on(table::GORE)
    }

    /// 1 for the right hand, and -1 for the left.
    fn hand_side(&self) -> f64 {
        if self.config.is_on(table::HAND) { -1.0 } else { 1.0 }
    }

    fn prop(&self, model: Arc<Model>, texture: Option<&str>, placement: Placement, scale: f64) -> Prop {
        let image = texture.map(|path| self.game.world.assets().image(path));
        Prop::new(model, image.filter(|image| !image.is_placeholder()).map(|image| image.asset), placement, scale)
    }

    fn shine(&mut self, shape: SpriteShape, colour: Vec3, alpha: f64, falloff: f32) {
        self.scene.sprites.push(Sprite { shape, colour: colour.extend(alpha as f32), is_additive: true, falloff });
    }

    fn glow(&mut self, centre: DVec3, size: f64, colour: Vec3, alpha: f64) {
        self.shine(SpriteShape::Billboard { centre, size }, colour, alpha, 2.0);
    }
}

fn playing(prop: Prop, clip: Option<ClipPlayback>) -> Prop {
    match clip {
        Some(ClipPlayback { name, seconds, loops }) => prop.playing(name, seconds, loops),
        None => prop,
    }
}
