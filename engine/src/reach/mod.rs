//! Where the player can get to.
//!
//! [`route`] finds one way to one goal by trying moves with the game's own [`Player::step`], so what it finds can be
//! played. An [`Explorer`] bounds all that can be reached, so what it does not find cannot be.

mod course;
mod flight;
mod flood;
mod heightfield;
mod jump_heuristic;
mod jump_range;
mod lattice;
mod move_set;
mod pockets;
mod search;
mod visited;

pub use course::{Aid, Everywhere, Explorer, Opening, ReachCourse, ReachTarget};
pub use flood::Flood;
pub use heightfield::{FreeSpan, SpanField};
pub use lattice::{ColumnLattice, ColumnRect};
pub use pockets::Pockets;

use crate::{
    geometry::Aabb,
    sim::{Input, Player},
    world::World,
};
use search::MoveSearch;

/// The steps of movement that a search may try, which take about a second.
pub const FULL_EFFORT: usize = 400_000;

/// What to press in one step, and where that leaves the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteStep {
    pub input: Input,
    pub player: Player,
}

/// The inputs that take `player` to where its body touches `goal`, if any are found within `effort` steps.
pub fn route(world: &World, player: Player, goal: Aabb, effort: usize) -> Option<Vec<RouteStep>> {
    MoveSearch::new(world, goal).run(player, effort)
}
