//! Where the player can get to, found by trying moves with the game's own [`Player::step`].

mod lookout;
mod move_set;
mod places;
mod pocket;
mod range;
mod search;

use glam::DVec3;

use crate::{
    geometry::Aabb,
    sim::{Input, Player},
    world::World,
};
use range::Range;
use search::Search;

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
    let mut search = Search::new(world, &goals, &[], 1.0);
    search.run(&[player], effort);
    search.route_to(0)
}

/// What [`unreachable`] is asked.
pub struct Question<'a> {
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
pub fn unreachable(world: &World, question: &Question) -> Vec<usize> {
    const SLIMMER: f64 = 0.1;
    const FASTER: f64 = 1.1;
    const SPRINGIER: f64 = 1.03;
    const NEAR_ENOUGH: f64 = 0.3;
    let gifted = question.starts.iter().copied().map(|mut player| {
        player.body.half_size -= DVec3::new(SLIMMER, SLIMMER, 0.0);
        player.walk_speed *= FASTER;
        player
    });
    let grown = |boxes: &[Aabb]| Vec::from_iter(boxes.iter().map(|bounds| bounds.grown(NEAR_ENOUGH)));
    let (starts, aids) = (Vec::from_iter(gifted), grown(question.aids));
    let question = Question { starts: &starts, aids: &aids, ..*question };

    let (range, mut effort) = (Range::new(world, &question), question.effort / 2);
    let (mut lost, sought): (Vec<usize>, Vec<usize>) = (0..question.goals.len()).partition(|index| {
        let goal = question.goals[*index];
        range.excludes(goal, &mut effort) || pocket::is_sealed(world, &question, goal, &mut effort)
    });
    let goals = grown(&Vec::from_iter(sought.iter().map(|index| question.goals[*index])));
    let mut search = Search::new(world, &goals, &aids, SPRINGIER);
    if search.run(&starts, question.effort) {
        lost.extend(search.goals_left().map(|left| sought[left]));
        lost.sort_unstable();
    }
    lost
}
