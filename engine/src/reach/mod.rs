//! Where the player can get to, found by trying moves with the game's own [`Player::step`].

mod flood_fill;
mod jump_heuristic;
mod jump_range;
mod move_set;
mod search;
mod visited;

use glam::DVec3;

use crate::{
    geometry::Aabb,
    sim::{Input, Player},
    world::World,
};
use jump_range::JumpRange;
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
    let goals = [goal];
    let mut search = MoveSearch::new(world, &goals, &[], 1.0);
    search.run(&[player], effort);
    search.route_to(0)
}

/// What [`unreachable`] is asked.
pub struct ReachQuery<'a> {
    /// Every place where the player may be put.
    pub starts: &'a [Player],
    pub goals: &'a [Aabb],
    /// Where something other than its own movement may help the player on. Getting to one leaves nothing certain.
    pub aids: &'a [Aabb],
    pub effort: usize,
}

/// The indices of the goals that are out of reach. Those of which it cannot tell are left out.
///
/// Moves are tried from a grid of places and in eight directions, which misses what takes a finer aim. To make up
/// for that, the player who tries them is slimmer, faster and a better jumper than the real one.
pub fn unreachable(world: &World, query: &ReachQuery) -> Vec<usize> {
    /// Taken off each side of its box.
    const WIDTH_MARGIN: f64 = 0.1;
    const SPEED_FACTOR: f64 = 1.1;
    const JUMP_FACTOR: f64 = 1.03;
    const NEAR_ENOUGH: f64 = 0.3;
    let boosted = query.starts.iter().copied().map(|mut player| {
        player.body.half_size -= DVec3::new(WIDTH_MARGIN, WIDTH_MARGIN, 0.0);
        player.walk_speed *= SPEED_FACTOR;
        player
    });
    let grown = |boxes: &[Aabb]| Vec::from_iter(boxes.iter().map(|bounds| bounds.grown(NEAR_ENOUGH)));
    let starts = Vec::from_iter(boosted);
    let aids = grown(query.aids);
    let query = ReachQuery { starts: &starts, aids: &aids, ..*query };

    let range = JumpRange::new(world, &query);
    let mut effort = query.effort / 2;
    let (mut lost, sought): (Vec<usize>, Vec<usize>) = (0..query.goals.len()).partition(|index| {
        let goal = query.goals[*index];
        range.excludes(goal, &mut effort) || flood_fill::is_sealed(world, &query, goal, &mut effort)
    });
    let goals = grown(&Vec::from_iter(sought.iter().map(|index| query.goals[*index])));
    let mut search = MoveSearch::new(world, &goals, &aids, JUMP_FACTOR);
    if search.run(&starts, query.effort) {
        lost.extend(search.goals_left().map(|left| sought[left]));
        lost.sort_unstable();
    }
    lost
}
