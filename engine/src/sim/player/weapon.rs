//! Firing, swinging, reloading and aiming.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{PlayerSystem, StepInput};
use crate::sim::{
    definitions::{Attack, Gun, ItemType, Weapon},
    entity::{EntityId, NpcBody},
    input::Buttons,
    signal::{Damage, NpcSignal, PlayerNoise, Signal, Volley, WiringSignal},
    tally::TallyEvent,
    time::{Interpolated, STEP_SECONDS, ScriptedClip, TIMER_EPSILON, count_down, count_up},
};

/// The degrees by which one unit of recoil lifts the view.
const KICK_DEGREES: f32 = 0.5;
const HIGHEST_KICK: f32 = 20.0;
/// The share of the way that the view goes back from recoil, and toward the sights, in each step.
const KICK_EASING: f32 = 0.14;
const AIM_EASING: f32 = 0.22;
/// How far from the line of aim a swing still hits.
const SWING_WIDTH: f64 = 2.0;
/// How far inside an NPC's box a swing lands, so that a wall behind it does not count as cover.
const WOUND_DEPTH: f64 = 0.05;
/// From the click of an empty weapon until the next one can fire.
const DRY_SECONDS: f64 = 0.3;
/// Rightward, upward and forward of the eye.
const MUZZLE_OFFSET: DVec3 = DVec3::new(0.2, -0.2, 0.7);

/// What the player is doing with the held item. Times are in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WeaponState {
    pub cooldown: f64,
    pub reload_left: Option<f64>,
    pub since_attack: Option<f64>,
    pub since_raised: f64,
    /// The degrees by which recoil lifts the view.
    pub kick: Interpolated<f32>,
    /// Likewise, where it leaves the aim alone.
    #[serde(default)]
    pub view_kick: Interpolated<f32>,
    /// From 0 at the hip to 1 down the sights.
    pub aim: Interpolated<f32>,
    pub clip: Option<ScriptedClip>,
}

/// Ends exactly at the target.
fn ease(value: f32, target: f32, share: f32) -> f32 {
    const CLOSE_ENOUGH: f32 = 1e-3;
    if (target - value).abs() < CLOSE_ENOUGH { target } else { value + (target - value) * share }
}

impl WeaponState {
    /// Another item has come into the hand.
    pub(super) fn raise(&mut self) {
        self.reload_left = None;
        self.since_attack = None;
        self.since_raised = 0.0;
        self.clip = None;
    }

    fn advance(&mut self, wants_to_aim: bool) {
        let is_aiming = wants_to_aim && self.reload_left.is_none();
        self.kick.step_to(ease(self.kick.current, 0.0, KICK_EASING));
        self.view_kick.step_to(ease(self.view_kick.current, 0.0, KICK_EASING));
        self.aim.step_to(ease(self.aim.current, is_aiming.into(), AIM_EASING));
        count_up(&mut self.since_attack);
        self.since_raised += STEP_SECONDS;
        ScriptedClip::advance(&mut self.clip);
        // What is left of the step below zero goes to the next attack, so a held trigger keeps the exact rate.
        self.cooldown = if self.cooldown > TIMER_EPSILON { self.cooldown - STEP_SECONDS } else { 0.0 };
    }

    /// A factor on spread and recoil, which aiming halves.
    fn inaccuracy(&self) -> f32 {
        1.0 - self.aim.current / 2.0
    }

    fn recoil(&mut self, weapon: &Weapon, moves_aim: bool) {
        let degrees = weapon.recoil * KICK_DEGREES * self.inaccuracy();
        let kick = if moves_aim { &mut self.kick } else { &mut self.view_kick };
        kick.current = (kick.current + degrees).min(HIGHEST_KICK);
        self.cooldown += weapon.interval;
        self.since_attack = Some(0.0);
    }
}

impl<'a> PlayerSystem<'_, 'a> {
    pub fn update_weapon<'n>(&mut self, step_input: &StepInput, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let held = step_input.input.buttons;
        let pressed = step_input.pressed;
        let item = self.held_type();
        let weapon = item.and_then(ItemType::weapon);
        let has_gun = weapon.is_some_and(|weapon| matches!(weapon.attack, Attack::Gun(_)));
        self.player.weapon.advance(has_gun && held.contains(Buttons::AIM));
        let (Some(item), Some(weapon)) = (item, weapon) else { return };

        if let Some(seconds_left) = &mut self.player.weapon.reload_left {
            if !count_down(seconds_left) {
                return;
            }
            self.player.weapon.reload_left = None;
            *self.rounds() = item.magazine_size();
        }
        let is_ready = self.player.weapon.cooldown <= TIMER_EPSILON;
        let is_firing = held.contains(Buttons::FIRE) && is_ready;
        if self.ammo_lacking(item).is_some() {
            if is_firing {
                self.signals.sound("dry_fire", None);
                self.player.weapon.cooldown = DRY_SECONDS;
            }
            if is_ready {
                self.select_preferred();
            }
            return;
        }
        let rounds = *self.rounds();
        let wants_reload = pressed.contains(Buttons::RELOAD) || is_firing && rounds == 0;
        if wants_reload && rounds < item.magazine_size() {
            self.player.weapon.reload_left = Some(weapon.reload_seconds);
            self.signals.sound_file(&weapon.reload_sound, None);
            self.signals.hook(&item.name, "weapon", "reload");
        } else if is_firing {
            match weapon.attack {
                Attack::Gun(ref gun) => self.shoot(&item.name, weapon, gun),
                Attack::Melee { reach, stamina } if self.player.stats.stamina.value >= stamina => {
                    self.player.stats.stamina.add(-stamina);
                    self.swing(&item.name, weapon, reach, npcs);
                }
                Attack::Melee { .. } if pressed.contains(Buttons::FIRE) => self.signals.sound("denied", None),
                Attack::Melee { .. } => {}
            }
        }
    }

    /// In the magazine of the weapon in hand.
    fn rounds(&mut self) -> &mut u32 {
        let inventory = &mut self.player.inventory;
        &mut inventory.hotbar[usize::from(inventory.selected)].as_mut().expect("a weapon is in hand").rounds
    }

    /// An attack takes its ammunition and its time.
    fn spend(&mut self, weapon: &Weapon) {
        if let Some(cost) = &weapon.ammo
            && let Some(reserve) = self.player.inventory.reserve(&cost.kind, &self.level.rules.combat)
        {
            self.player.inventory.ammo.insert(cost.kind.clone(), reserve.saturating_sub(cost.amount));
        }
        self.player.weapon.recoil(weapon, self.level.rules.combat.recoil_moves_aim);
    }

    fn shoot(&mut self, name: &'a str, weapon: &Weapon, gun: &Gun) {
        if !gun.fits_in(self.projectile_room) {
            return;
        }
        let spread = gun.spread * f64::from(self.player.weapon.inaccuracy());
        self.fire_along_view(Gun { spread, ..gun.clone() }, weapon.damage, name);
        *self.rounds() = self.rounds().saturating_sub(1);
        self.spend(weapon);
        self.signals.sound_file(&weapon.sound, None);
        self.signals.send(Signal::Npcs(NpcSignal::Noise(PlayerNoise::Gunshot)));
        self.signals.hook(name, "weapon", "fire");
    }

    /// Shots leave the eye, so that they go where the crosshair is. Only the flash is at the muzzle.
    pub(super) fn fire_along_view(&mut self, gun: Gun, damage: f32, weapon: &'a str) {
        let from = self.player.movement.eye();
        let axes = self.player.aim_axes();
        let muzzle = from + axes * MUZZLE_OFFSET;
        self.signals.send(Signal::Launch(Volley {
            gun,
            damage,
            from,
            axes,
            muzzle,
            weapon: Some(weapon),
            owner: Some(EntityId::Player),
        }));
    }

    /// Hits the nearest NPC in reach, or else the solid ahead.
    fn swing<'n>(&mut self, name: &'a str, weapon: &Weapon, reach: f64, npcs: impl Iterator<Item = NpcBody<'n>>) {
        let eye = self.player.movement.eye();
        let aim = self.player.aim_axes().z_axis;
        // How far off the NPC is, and where the blow lands.
        let contact = |npc: &NpcBody| match weapon.swing_width {
            Some(width) => {
                let distance = npc.hitbox.grown(width).ray_entry(eye, aim)? + width;
                let inner = npc.hitbox.grown(-WOUND_DEPTH);
                (distance <= reach).then(|| (distance, (eye + aim * distance).max(inner.min).min(inner.max)))
            }
            None => {
                let offset = npc.body.centre - eye;
                let is_near = (0.0..=reach).contains(&offset.dot(aim))
                    && offset.reject_from_normalized(aim).length() <= SWING_WIDTH;
                is_near.then(|| (offset.length(), npc.body.centre))
            }
        };
        let contacts = npcs.filter_map(|npc| contact(&npc).map(|(distance, point)| (distance, point, npc.id)));
        let target =
            contacts.filter(|(_, point, _)| self.solids.is_clear(eye, *point)).min_by(|a, b| a.0.total_cmp(&b.0));

        self.spend(weapon);
        self.signals.score(TallyEvent::Shots(1));
        self.signals.sound_file(&weapon.sound, None);
        if let Some((_, point, npc)) = target {
            let blow = Damage::new(EntityId::Npc(npc), weapon.damage, point);
            let push = aim * weapon.knockback;
            weapon.hit_sound.iter().for_each(|path| self.signals.sound_file(path, Some(point)));
            self.signals.score(TallyEvent::Hit);
            self.signals.weapon_hit(name, Damage { attacker: Some(EntityId::Player), from: eye, push, ..blow });
        } else if let Some(hit) = self.solids.trace(eye, eye + aim * reach) {
            let at = eye + aim * reach * hit.fraction;
            self.signals.impact(at, hit.normal, hit.mover, weapon.damage);
            self.signals.sound("impact", Some(at));
        }
        let end = eye + aim * reach * self.solids.trace(eye, eye + aim * reach).map_or(1.0, |hit| hit.fraction);
        for place in self.level.wiring.triggers_shot(eye, end, true) {
            self.signals.send(Signal::Wiring(WiringSignal::Shot { place, damage: weapon.damage }));
        }
        self.signals.hook(name, "weapon", "swing");
    }
}
