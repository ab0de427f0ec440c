//! The player's movement among the doors and lifts, and the sounds of it.

use glam::DVec3;
use smallvec::SmallVec;

use super::PlayerSystem;
use crate::{
    geometry::Aabb,
    sim::{
        entity::NpcBody,
        input::{Buttons, Input, Mode},
        movement::Player,
        signal::{NpcSignal, PlayerNoise, Signal},
        spawn::nearest_free,
        time::STEP_SECONDS,
    },
};

const FOOTSTEP_DISTANCE: f64 = 2.8;
/// A faster runner takes longer strides.
const QUICKEST_FOOTSTEP_SECONDS: f64 = 0.3;
/// A landing at this speed is heard.
const HARD_LANDING_SPEED: f64 = 6.0;
/// No step meets a mover that is farther away than this, unless the player falls toward it.
const MOVER_REACH: f64 = 4.0;

impl PlayerSystem<'_, '_> {
    pub fn walk<'n>(&mut self, input: &Input, npcs: impl Iterator<Item = NpcBody<'n>>) {
        if !self.player.is_alive() && self.is_out_of_the_world() {
            return;
        }
        let before = self.player.movement;
        let reach = MOVER_REACH
            + before.vertical_speed.abs() * STEP_SECONDS
            + before.momentum.motion(before.orientation.up).length();
        let within = before.body.bounds().grown(reach);
        let movers = self.solids.mover_faces(within, None);
        let in_the_way = npcs.filter(|npc| npc.blocks).map(|npc| npc.bounds());
        let bodies: SmallVec<[Aabb; 16]> = in_the_way.filter(|bounds| bounds.touches(&within)).collect();
        let speed_factor = 1.0 + self.player.inventory.bonuses(&self.level.definitions).speed;
        self.player.movement.step_among(self.solids.world, input, &movers, &bodies, speed_factor);
        self.breathe();
        if input.mode == Mode::Walk {
            self.play_movement_sounds(&before, input.buttons);
        }
        if self.player.is_alive() && self.is_out_of_the_world() {
            self.signals.message("You fell out of the world");
            self.lose_health(self.player.stats.health.value, None);
            self.die();
        }
    }

    fn is_out_of_the_world(&self) -> bool {
        let movement = &self.player.movement;
        movement.mode() == Mode::Walk && !self.level.limits.contains(movement.body.centre)
    }

    fn play_movement_sounds(&mut self, before: &Player, buttons: Buttons) {
        let now = &self.player.movement;
        let is_wet = now.is_in_water_zone(self.solids.world);
        if now.ground.is_some() && !buttons.contains(Buttons::CROUCH) {
            self.player.distance_since_footstep += now.feet().distance(before.feet());
        }
        let stride = now.momentum.velocity(now.orientation.up).length() * QUICKEST_FOOTSTEP_SECONDS;
        if is_wet && !before.is_in_water_zone(self.solids.world) {
            self.signals.sound("splash", None);
        } else if before.ground.is_some() && now.vertical_speed > 0.0 && buttons.contains(Buttons::JUMP) {
            self.signals.sound("jump", None);
        } else if now.ground.is_some() && before.vertical_speed < -HARD_LANDING_SPEED {
            self.signals.sound("land", None);
        } else if self.player.distance_since_footstep >= FOOTSTEP_DISTANCE.max(stride) {
            self.player.distance_since_footstep = 0.0;
            self.signals.sound(if is_wet { "splash" } else { "step" }, None);
            if buttons.contains(Buttons::SPRINT) && now.top_speed_buttons() == Buttons::SPRINT {
                self.signals.send(Signal::Npcs(NpcSignal::Noise(PlayerNoise::Footstep)));
            }
        }
    }

    /// Puts the eye at a place, or as near to it as there is room.
    pub(super) fn teleport(&mut self, eye: DVec3) {
        let mut movement = self.player.movement;
        movement.body = nearest_free(self.solids.world, movement.body.moved(eye - movement.eye()));
        movement.set_velocity(DVec3::ZERO);
        movement.ground = None;
        self.player.place(movement, self.player.look);
    }
}
