//! Firing, swinging, reloading and aiming.

use glam::DVec3;

use super::{INSTANT, Turn, count_down, count_up, projectiles::Volley, run_clip};
use crate::sim::{Attack, Buttons, Event, Gun, Input, ItemType, STEP_SECONDS, Weapon};

/// The degrees by which one unit of recoil lifts the view.
const KICK_DEGREES: f32 = 0.5;
const HIGHEST_KICK: f32 = 20.0;
/// The share of the way that the view goes back from recoil, and toward the sights, in each step.
const KICK_EASING: f32 = 0.14;
const AIM_EASING: f32 = 0.22;
/// How far from the line of aim a swing still hits.
const SWING_WIDTH: f64 = 2.0;

/// Ends exactly at the target.
fn ease(value: f32, target: f32, share: f32) -> f32 {
    if (target - value).abs() < 1e-3 { target } else { value + (target - value) * share }
}

impl<'a> Turn<'a> {
    pub(super) fn wield(&mut self, input: &Input, pressed: Buttons) {
        let armed = self.held_type().and_then(|item| Some((item, item.weapon()?)));
        let hands = &mut self.state.hands;
        let has_gun = armed.is_some_and(|(_, weapon)| matches!(weapon.attack, Attack::Gun(_)));
        let is_aiming = has_gun && input.buttons.contains(Buttons::AIM) && hands.reload_left.is_none();
        hands.kick = [hands.kick[1], ease(hands.kick[1], 0.0, KICK_EASING)];
        hands.aim = [hands.aim[1], ease(hands.aim[1], is_aiming.into(), AIM_EASING)];
        count_up(hands.since_attack.iter_mut().chain([&mut hands.since_raised]));
        run_clip(&mut hands.clip);
        // What is left of the step below zero goes to the next attack, so a held trigger keeps the exact rate.
        hands.cooldown = if hands.cooldown > INSTANT { hands.cooldown - STEP_SECONDS } else { 0.0 };
        let Some((item, weapon)) = armed else { return };

        if hands.reload_left.take_if(count_down).is_some() {
            *self.rounds() = weapon.magazine.unwrap_or(0);
        }
        if self.state.hands.reload_left.is_some() {
            return;
        }
        let is_firing = input.buttons.contains(Buttons::FIRE) && self.state.hands.cooldown <= INSTANT;
        let rounds = *self.rounds();
        let wants_reload = pressed.contains(Buttons::RELOAD) || is_firing && rounds == 0;
        if wants_reload && weapon.magazine.is_some_and(|magazine| rounds < magazine) {
            self.state.hands.reload_left = Some(weapon.reload_seconds);
            self.play(&weapon.reload_sound, None);
            self.fire_hook(&item.name, "weapon", "reload");
        } else if is_firing {
            match weapon.attack {
                Attack::Gun(ref gun) => self.shoot(item, weapon, gun),
                Attack::Melee { stamina, .. } if self.state.hero.stamina.value < stamina => {
                    pressed.contains(Buttons::FIRE).then(|| self.sound("denied", None));
                }
                Attack::Melee { reach, stamina } => {
                    self.state.hero.stamina.add(-stamina);
                    self.swing(item, weapon, reach);
                }
            }
        }
    }

    fn rounds(&mut self) -> &mut u32 {
        let inventory = &mut self.state.inventory;
        &mut inventory.hotbar[usize::from(inventory.selected)].as_mut().expect("a weapon is in hand").rounds
    }

    /// What is left of spread and recoil when aiming.
    fn unsteadiness(&self) -> f32 {
        1.0 - self.state.hands.aim[1] / 2.0
    }

    fn follow_through(&mut self, weapon: &Weapon) {
        let kick = weapon.recoil * KICK_DEGREES * self.unsteadiness();
        let hands = &mut self.state.hands;
        hands.cooldown += weapon.interval;
        (hands.kick[1], hands.since_attack) = ((hands.kick[1] + kick).min(HIGHEST_KICK), Some(0.0));
        self.play(&weapon.sound, None);
    }

    fn shoot(&mut self, item: &ItemType, weapon: &Weapon, gun: &Gun) {
        let gun = Gun { spread: gun.spread * f64::from(self.unsteadiness()), ..*gun };
        if self.fire_along_view(&gun, weapon.damage, &item.name).is_ok() {
            *self.rounds() = self.rounds().saturating_sub(1);
            self.follow_through(weapon);
            self.rouse_npcs(|kind| kind.hearing_range);
            self.fire_hook(&item.name, "weapon", "fire");
        }
    }

    /// Shots leave the eye, so that they go where the crosshair is. Only the flash is at the muzzle.
    pub(super) fn fire_along_view(&mut self, gun: &Gun, damage: f32, weapon: &str) -> Result<(), String> {
        const MUZZLE: DVec3 = DVec3::new(0.2, -0.2, 0.7);
        let (from, axes) = (self.state.player.eye(), self.state.aim_axes());
        self.launch(Volley { gun, damage, from, axes, weapon: Some(weapon) })?;
        self.state.tally.shots = self.state.tally.shots.saturating_add(gun.pellets);
        self.events.push(Event::Shot { muzzle: from + axes * MUZZLE, direction: axes.z_axis, is_players: true });
        Ok(())
    }

    fn swing(&mut self, item: &ItemType, weapon: &Weapon, reach: f64) {
        let (eye, aim) = (self.state.player.eye(), self.state.aim_axes().z_axis);
        let living = self.state.npcs.iter().enumerate().filter(|(_, npc)| npc.is_alive());
        let within = living.map(|(at, npc)| (at, npc.centre())).filter(|(_, centre)| {
            let offset = centre - eye;
            (0.0..=reach).contains(&offset.dot(aim)) && offset.reject_from_normalized(aim).length() <= SWING_WIDTH
        });
        let open = within.filter(|(_, centre)| self.is_clear(eye, *centre));
        let target = open.min_by(|(_, a), (_, b)| a.distance(eye).total_cmp(&b.distance(eye)));
        self.state.tally.shots += 1;
        self.follow_through(weapon);
        if let Some((at, centre)) = target {
            self.strike_npc(at, weapon.damage, centre, &item.name);
        } else if let Some(strike) = self.cast(eye, eye + aim * reach) {
            self.impact(eye + aim * reach * strike.fraction, strike);
        }
        self.fire_hook(&item.name, "weapon", "swing");
    }
}
