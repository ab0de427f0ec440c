//! What hurts a body: blows, shots and explosions.

use glam::{DMat3, DVec3};

use super::{definitions::Gun, entity::EntityId, event::SolidPoint};
use crate::world::Blast;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DamageKind {
    Blow,
    Shot,
    /// A shot that passes through bodies.
    Piercing,
    Blast,
}

/// A blow, a shot or a blast that has landed.
#[derive(Clone, Copy)]
pub struct Damage {
    pub target: EntityId,
    pub amount: f32,
    /// Where the client shows it: the wound on an NPC, or the place from which the player was attacked.
    pub position: DVec3,
    /// `None` for what belongs to the level, such as a barrel or a crusher.
    pub attacker: Option<EntityId>,
    /// A point on the side that it came from.
    pub from: DVec3,
    /// The change of velocity for a body of the player's weight. It is delivered first, as an impulse.
    pub push: DVec3,
    pub kind: DamageKind,
}

impl Damage {
    /// A blow from nobody, which does not push.
    pub fn new(target: EntityId, amount: f32, position: DVec3) -> Self {
        Self { target, amount, position, attacker: None, from: position, push: DVec3::ZERO, kind: DamageKind::Blow }
    }
}

/// The projectiles or the hitscans of one shot. Whoever sends it plays its sound.
pub struct Volley<'a> {
    pub gun: Gun,
    /// Of each pellet.
    pub damage: f32,
    pub from: DVec3,
    /// Right, up and forward.
    pub axes: DMat3,
    /// Where the flash shows.
    pub muzzle: DVec3,
    /// It never hits its owner. `None` is a trap, whose shots fly straight.
    pub owner: Option<EntityId>,
    /// The definition that fires it for the player.
    pub weapon: Option<&'a str>,
}

/// It hurts and pushes the bodies that it can see, and damages the movers.
#[derive(Clone, Copy)]
pub struct Explosion {
    pub centre: DVec3,
    pub blast: Blast,
    pub attacker: Option<EntityId>,
    /// It is an NPC's blow on the ground, which has no fire and leaves that NPC alone.
    pub is_slam: bool,
    /// The fixed solid against which it went off.
    pub surface: Option<SolidPoint>,
}

impl Explosion {
    pub fn new(centre: DVec3, blast: Blast, attacker: Option<EntityId>) -> Self {
        Self { centre, blast, attacker, is_slam: false, surface: None }
    }
}
