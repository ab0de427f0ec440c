//! What a step tells whoever presents the game.

use glam::{DVec3, Vec2, Vec3};

use super::{
    definitions::{Blood, Trail},
    tally::Tally,
};
use crate::geometry::Aabb;

/// A place on a fixed solid, where a mark can stay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolidPoint {
    pub point: DVec3,
    pub normal: DVec3,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Text for the player.
    Message(String),
    /// `path` is for `Assets::find`, and may lead to no file. A sound with no place is the player's own.
    Sound {
        path: String,
        at: Option<DVec3>,
    },
    /// A gun went off. Its projectiles are among [`super::Simulation::projectiles`].
    Shot {
        muzzle: DVec3,
        direction: DVec3,
        is_players: bool,
        /// The definition that fired it for the player.
        weapon: Option<String>,
        /// The colour of its flash, if it has one.
        flash: Option<Vec3>,
    },
    /// One pellet of a shot that landed at once, from the muzzle to where it ended.
    Hitscan {
        from: DVec3,
        to: DVec3,
        colour: Vec3,
        trail: Trail,
        is_players: bool,
    },
    /// A shot or a swing met a solid. A mark can stay only on one that `is_fixed`.
    Impact {
        at: DVec3,
        normal: DVec3,
        is_fixed: bool,
    },
    /// A mover has broken, and its pieces fall to the height of `floor`. See [`super::Simulation::mover`].
    Broke {
        mover: usize,
        bounds: Aabb,
        floor: f64,
    },
    Exploded {
        at: DVec3,
        radius: f64,
        surface: Option<SolidPoint>,
        /// It is an NPC's blow on the ground, and has no fire.
        is_slam: bool,
    },
    /// The player hurt an NPC.
    Hit {
        npc: u32,
        at: DVec3,
        damage: f32,
        is_fatal: bool,
        blood: Blood,
    },
    /// Something else than the player hurt an NPC or a corpse.
    Wounded {
        at: DVec3,
        blood: Blood,
    },
    /// An NPC or a corpse has flown to pieces, at about the velocity `push`.
    Burst {
        npc: u32,
        bounds: Aabb,
        push: DVec3,
        blood: Blood,
    },
    /// An NPC's shield stopped a hit.
    Blocked {
        at: DVec3,
        normal: DVec3,
    },
    /// The player lost health, to an attack `from` somewhere or to a script.
    Hurt {
        damage: f32,
        from: Option<DVec3>,
    },
    Collected {
        item: String,
        at: DVec3,
    },
    LevelUp(u32),
    Died,
    /// Death leads back to this moment from now on.
    Checkpoint,
    /// The level is as it was at the last checkpoint, and the count of steps too.
    Rewound,
    /// The player is back at the start or a checkpoint, and looks this way.
    Respawned(Vec2),
    /// A teleporter has sent the player somewhere, to look this way.
    Turned(Vec2),
    /// Something has appeared or vanished in a flash.
    Warped {
        feet: DVec3,
    },
    /// The last life is lost, and steps do nothing from here on.
    GameOver(Tally),
    /// A script has ended the game, and steps do nothing from here on.
    Ended {
        ending: Ending,
        tally: Tally,
        /// Of every level played, with this one.
        totals: Tally,
    },
    /// The level is over. Steps do nothing until [`super::Simulation::arrive`] or [`super::Simulation::stay`].
    Leaving {
        world: String,
        tally: Tally,
    },
    /// The player took an exit to a world that is missing, and play goes on here. A message comes with it.
    DeadEnd {
        world: String,
        tally: Tally,
    },
    /// From a script's `emit_event`.
    Emitted {
        topic: String,
        value: f64,
    },
}

/// What is shown when the game is won.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ending {
    /// Its paragraphs.
    pub epilogue: Vec<String>,
    /// Each a role and a name.
    pub credits: Vec<(String, String)>,
}
