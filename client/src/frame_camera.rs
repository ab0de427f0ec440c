//! Where a frame is seen from.

use glam::{DMat3, EulerRot, Vec2};
use ozone_engine::{
    camera::{Camera, Pose},
    sim::start_of,
    world::{Atmosphere, World},
};

use crate::{
    config::{Config, table},
    game::Game,
};

/// How the view sinks and rolls at death. Angles are in radians.
const FALL_SECONDS: f64 = 0.7;
const FALL_DEPTH: f64 = 0.9;
const FALL_ROLL: f64 = 0.7;
const BOB_HEIGHT: f64 = 0.035;
/// How it shakes when the player is hurt.
const SHAKE_ROLL: f64 = 0.035;
const SHAKE_SECONDS: f64 = 0.35;
const SHAKE_RATE: f64 = 30.0;

pub struct FrameCamera {
    pub camera: Camera,
    pub atmosphere: Atmosphere,
    /// How far the frame is between the last two steps.
    pub fraction: f64,
    /// Only the player's has a view model.
    pub is_players: bool,
    /// The time of wind, water and fire, where that is not the game's.
    pub seconds: Option<f64>,
}

impl FrameCamera {
    pub fn of_player(game: &Game, fraction: f64, config: &Config) -> Self {
        let atmosphere = game.simulation.atmosphere(&game.world);
        if let Some(pose) = game.simulation.cutscene() {
            let camera = Camera::perspective(pose, config.get(table::FOV));
            return Self { camera, atmosphere, fraction, is_players: false, seconds: None };
        }
        let mut camera = game.camera(fraction, config.get(table::FOV));
        let feedback = &game.feedback;
        let now = game.seconds();
        let fallen = feedback.death.map_or(0.0, |death| 1.0 - death.left(now, FALL_SECONDS).powi(2));
        let mut rise = -FALL_DEPTH * fallen - game.view_motion.dip(fraction) * config.get(table::DIP);
        let mut roll = FALL_ROLL * fallen + game.view_motion.roll(fraction) * config.get(table::LEAN);
        if config.is_on(table::HEAD_BOB) {
            rise += BOB_HEIGHT * game.view_motion.bob(fraction).y;
            if let Some(hurt) = feedback.hurt {
                roll += SHAKE_ROLL
                    * config.get(table::KICK)
                    * hurt.left(now, SHAKE_SECONDS)
                    * ((now - hurt.time) * SHAKE_RATE).cos();
            }
        }
        camera.eye += game.simulation.camera(fraction, Vec2::ZERO, 1.0).axes.y_axis * rise;
        let kick = game.simulation.view_kick(fraction) * config.get(table::KICK);
        camera.axes *= DMat3::from_rotation_x(-kick.to_radians());
        let shake = feedback.shake(now) * config.get(table::KICK);
        camera.axes *= DMat3::from_euler(EulerRot::XYZ, shake.x, shake.y, shake.z + roll);
        Self { camera, atmosphere, fraction, is_players: true, seconds: None }
    }

    pub fn free(world: &World, pose: Pose, config: &Config) -> Self {
        let camera = Camera::perspective(pose, config.get(table::FOV));
        Self { camera, atmosphere: world.atmosphere_at(camera.eye), fraction: 1.0, is_players: false, seconds: None }
    }

    /// It looks slowly about from the vista, or else from the world's start.
    pub fn of_title(world: &World, vista: Option<Pose>, seconds: f64, config: &Config) -> Self {
        let pose = vista.unwrap_or(Pose { pitch: 8.0, ..start_of(world) });
        let pose = Pose { yaw: pose.yaw + 8.0 * (seconds * 0.2).sin(), ..pose };
        Self { seconds: Some(seconds), ..Self::free(world, pose, config) }
    }
}
