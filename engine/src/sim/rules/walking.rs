//! The player's movement among the doors and lifts, and the sounds of it.

use glam::DVec3;

use super::Turn;
use crate::{
    sim::{Buttons, Input, Mode, Player, STEP_SECONDS, spawn::nearest_free},
    world::ZoneKind,
};

/// The ground covered from one footstep to the next.
const STRIDE: f64 = 2.8;
const HARD_LANDING: f64 = 6.0;

impl Turn<'_> {
    pub(super) fn walk(&mut self, input: &Input) {
        let before = self.state.player;
        if !self.is_alive() && self.is_out_of_the_world() {
            return;
        }
        let reach = 4.0 + before.vertical_speed.abs() * STEP_SECONDS;
        let movers = self.mover_faces(before.body.bounds().grown(reach), None);
        let haste = 1.0 + self.state.inventory.worn(&self.layout.stock).speed;
        self.state.player.step_among(self.world, input, &movers, haste);
        if input.mode == Mode::Walk {
            self.make_noise(&before, input);
        }
        if self.is_alive() && self.is_out_of_the_world() {
            self.tell("You fell out of the world");
            self.hurt(self.state.hero.health.value, None);
            self.die();
        }
    }

    fn is_out_of_the_world(&self) -> bool {
        self.state.player.mode() == Mode::Walk && !self.layout.limits.contains(self.state.player.body.centre)
    }

    fn make_noise(&mut self, before: &Player, input: &Input) {
        let now = self.state.player;
        let is_in_water = |player: &Player| player.primary_zone(self.world).is_some_and(|z| z.kind == ZoneKind::Water);
        let (was_wet, is_wet) = (is_in_water(before), is_in_water(&now));
        if now.ground.is_some() && !input.buttons.contains(Buttons::CROUCH) {
            self.state.stride += now.feet().distance(before.feet());
        }
        if is_wet && !was_wet {
            self.sound("splash", None);
        } else if before.ground.is_some() && now.vertical_speed > 0.0 && input.buttons.contains(Buttons::JUMP) {
            self.sound("jump", None);
        } else if now.ground.is_some() && before.vertical_speed < -HARD_LANDING {
            self.sound("land", None);
        } else if self.state.stride >= STRIDE {
            self.state.stride = 0.0;
            self.sound(if is_wet { "splash" } else { "step" }, None);
            if input.buttons.contains(Buttons::SPRINT) {
                self.rouse_npcs(|kind| kind.aggro_range);
            }
        }
    }

    /// Puts the eye at a place, or as near to it as there is room.
    pub(super) fn teleport(&mut self, eye: DVec3) {
        let player = &mut self.state.player;
        player.body = nearest_free(self.world, player.body.moved(eye - player.eye()));
        (player.vertical_speed, player.ground) = (0.0, None);
        self.state.previous = *player;
    }
}
