//! Where a frame is seen from.

use glam::{DMat3, Vec2};
use ozone_engine::{
    camera::{Camera, Pose},
    sim::start_of,
    world::{Atmosphere, World},
};

use crate::{
    config::{Config, table},
    game::Game,
};

pub struct Eye {
    pub camera: Camera,
    pub atmosphere: Atmosphere,
    /// How far the frame is between the last two steps.
    pub fraction: f64,
    /// Only the player's has a view model.
    pub is_players: bool,
    /// The time of wind, water and fire, where that is not the game's.
    pub seconds: Option<f64>,
}

impl Eye {
    pub fn of_player(game: &Game, fraction: f64, config: &Config) -> Self {
        let (mut camera, feedback, now) =
            (game.camera(fraction, config.get(table::FOV)), &game.feedback, game.seconds());
        let fallen = feedback.death.map_or(0.0, |death| 1.0 - death.left(now, 0.7).powi(2));
        let (mut rise, mut roll) = (-0.9 * fallen, 0.7 * fallen);
        if config.is_on(table::HEAD_BOB) {
            rise += 0.035 * feedback.bob(fraction).y;
            roll += feedback.hurt.map_or(0.0, |hurt| 0.035 * hurt.left(now, 0.35) * ((now - hurt.1) * 30.0).cos());
        }
        camera.eye += game.simulation.camera(fraction, Vec2::ZERO, 1.0).axes.y_axis * rise;
        camera.axes *= DMat3::from_rotation_z(roll);
        Self { camera, atmosphere: game.simulation.atmosphere(&game.world), fraction, is_players: true, seconds: None }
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
