//! Air under water, and drowning.

use super::PlayerSystem;
use crate::sim::{definitions::Power, input::Mode, time::STEP_SECONDS};

/// Drowning takes this much health in its first second, as much more in each further one, and no more than the most.
const DROWNING_DAMAGE: f64 = 3.0;
const MOST_DROWNING_DAMAGE: f64 = 15.0;

impl PlayerSystem<'_, '_> {
    pub(super) fn breathe(&mut self) {
        let Some(breath) = self.level.rules.breath else { return };
        let is_alive = self.player.is_alive();
        let has_air = [Power::Breath, Power::Protection].into_iter().any(|power| self.player.stats.has_power(power));
        let movement = &mut self.player.movement;
        let before = movement.seconds_submerged;
        if !is_alive || has_air || movement.mode() != Mode::Walk || !self.solids.world.is_water_at(movement.eye()) {
            movement.seconds_submerged = 0.0;
            if is_alive && before > breath / 2.0 {
                self.signals.sound("gasp", None);
            }
            return;
        }
        movement.seconds_submerged += STEP_SECONDS;
        let drowning = (movement.seconds_submerged - breath).ceil();
        if drowning >= 1.0 && drowning > (before - breath).ceil() {
            self.signals.sound("drown", None);
            self.lose_health((drowning * DROWNING_DAMAGE).min(MOST_DROWNING_DAMAGE) as f32, None);
        }
    }
}
