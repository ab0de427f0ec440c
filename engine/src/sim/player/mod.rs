//! The player: walking, health, items and weapons.

mod breath;
mod health;
mod items;
mod stats;
mod supplies;
mod switching;
mod walking;
mod weapon;

use glam::{DMat3, DVec3, Vec2};

pub use self::{
    stats::{Gauge, Life, PlayerStats},
    weapon::WeaponState,
};
use super::{
    collision::EYE_HEIGHT,
    cutscene::Cutscene,
    definitions::{ItemType, Power},
    entity::PlayerBody,
    input::{Buttons, Input},
    inventory::Inventory,
    level::LevelData,
    movement::Player,
    movers::Solids,
    orientation::Orientation,
    signal::{PlayerSignal, SignalQueue},
    slot::Slot,
    time::{ScriptedClip, count_down},
};
use crate::{camera::Pose, world::World};

#[derive(Clone, Debug, PartialEq)]
pub struct PlayerState {
    /// Where the player comes back to life.
    pub start_feet: DVec3,
    pub start_look: Vec2,
    pub movement: Player,
    /// Before the last step.
    pub previous_movement: Player,
    /// The look and the buttons of the last input.
    pub look: Vec2,
    pub buttons: Buttons,
    pub distance_since_footstep: f64,
    pub life: Life,
    pub stats: PlayerStats,
    pub weapon: WeaponState,
    pub inventory: Inventory,
    /// What the player had on entering the level.
    pub checkpoint: Inventory,
    /// The item whose `on_use` is running, until it is consumed. Between steps there is none.
    pub slot_in_use: Option<Slot>,
    pub cutscene: Option<Cutscene>,
}

impl PlayerState {
    pub fn new(world: &World, start: Pose) -> Self {
        let feet = start.eye - DVec3::Z * EYE_HEIGHT;
        let pitch = (start.pitch as f32).clamp(-Input::STEEPEST_PITCH, Input::STEEPEST_PITCH);
        let look = Vec2::new(start.yaw.rem_euclid(360.0) as f32, pitch);
        let movement = Player::new(world, feet);
        Self {
            start_feet: feet,
            start_look: look,
            movement,
            previous_movement: movement,
            look,
            buttons: Buttons::empty(),
            distance_since_footstep: 0.0,
            life: Life::Alive,
            stats: PlayerStats::new(world.assets()),
            weapon: WeaponState::default(),
            inventory: Inventory::default(),
            checkpoint: Inventory::default(),
            slot_in_use: None,
            cutscene: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.life == Life::Alive
    }

    pub fn body(&self) -> PlayerBody<'_> {
        PlayerBody { movement: &self.movement, previous: &self.previous_movement, is_alive: self.is_alive() }
    }

    /// Right, up and forward, where the crosshair is.
    pub fn aim_axes(&self) -> DMat3 {
        Orientation::view_axes(self.movement.orientation.frame, with_recoil(self.look, self.weapon.kick.current))
    }

    /// Puts the player somewhere, with no motion to draw on the way.
    pub fn place(&mut self, movement: Player, look: Vec2) {
        self.movement = movement;
        self.previous_movement = movement;
        self.look = look;
    }

    /// Starts a step. The dead can only look around.
    pub fn take_input(&mut self, input: &Input) -> StepInput {
        self.cutscene.take_if(|cutscene| count_down(&mut cutscene.seconds_left));
        let idle = Input { look: input.look, mode: input.mode, ..Input::default() };
        let input = if !self.is_alive() {
            Input { buttons: Buttons::CROUCH, ..idle }
        } else if self.cutscene.is_some() {
            idle
        } else {
            *input
        };
        let pressed = input.buttons - self.buttons;
        self.previous_movement = self.movement;
        self.look = input.look;
        self.buttons = input.buttons;
        StepInput { input, pressed }
    }
}

/// The input that counts in a step.
pub struct StepInput {
    pub input: Input,
    /// The buttons that went down in it.
    pub pressed: Buttons,
}

pub fn with_recoil(look: Vec2, kick: f32) -> Vec2 {
    look.with_y((look.y + kick).min(Input::STEEPEST_PITCH))
}

/// The player, and what its rules need besides.
pub struct PlayerSystem<'s, 'a> {
    pub player: &'s mut PlayerState,
    pub level: &'a LevelData,
    pub solids: Solids<'s>,
    /// How many more projectiles can be launched.
    pub projectile_room: usize,
    pub has_room_for_pickup: bool,
    pub signals: &'s mut SignalQueue<'a>,
}

impl<'a> PlayerSystem<'_, 'a> {
    pub fn receive(&mut self, signal: PlayerSignal<'a>) {
        match signal {
            PlayerSignal::LoseHealth(amount) if amount > 0.0 && self.player.stats.has_power(Power::Protection) => {}
            PlayerSignal::LoseHealth(amount) => self.lose_health(amount, None),
            PlayerSignal::ApplyEffect(effect) => self.player.stats.apply(effect),
            PlayerSignal::GiveXp(amount) => self.give_xp(amount),
            PlayerSignal::SetStat(stat, value) => self.set_stat(stat, value),
            PlayerSignal::GiveItem { item, count, rounds } => self.give_item(item, count, rounds),
            PlayerSignal::TakeItem(name) => self.take_item(self.player.inventory.find(name)),
            PlayerSignal::Consume(name) => {
                let in_use = self.player.slot_in_use.take();
                self.take_item(in_use.or_else(|| self.player.inventory.find(name)));
            }
            PlayerSignal::UseItem(slot) => self.use_item(slot),
            PlayerSignal::FinishUsing(item) => self.finish_using(item),
            PlayerSignal::DropItem(slot) => self.drop_item(slot),
            PlayerSignal::FinishDropping { item, rounds } => self.finish_dropping(item, rounds),
            PlayerSignal::Fire { gun, damage, weapon } => self.fire_along_view(gun, damage, weapon),
            PlayerSignal::SetCooldown(seconds) => self.player.weapon.cooldown = seconds,
            PlayerSignal::PlayClip(name) => self.player.weapon.clip = Some(ScriptedClip::new(name)),
            PlayerSignal::ShowCutscene(cutscene) => self.player.cutscene = Some(cutscene),
            PlayerSignal::Teleport { eye } => self.teleport(eye),
            PlayerSignal::FinishRespawning => self.finish_respawning(),
        }
    }

    fn held_type(&self) -> Option<&'a ItemType> {
        self.level.definitions.item(&self.player.inventory.held()?.name)
    }
}
