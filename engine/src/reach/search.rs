//! A best-first search over the player's moves, toward one goal.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{
    RouteStep,
    jump_heuristic::{JumpHeuristic, JumpRating},
    move_set::{Gait, Medium, Move},
    visited::{CELL, SearchKey, StateCell, VisitedSet},
};
use crate::{
    geometry::Aabb,
    sim::{Player, STEP_SECONDS},
    world::World,
};

/// The steps between one choice and the next, in which a sprint covers about a cell.
const STRIDE: usize = 6;
/// A move that slides along a wall goes on for this long, and so finds the openings in it.
const LONGEST_SLIDE: usize = 3 * STRIDE;
/// For a move that is slow to leave its cell, and for a flight.
const LONGEST_MOVE: usize = 600;
/// A step among so many faces costs as much as two in the open.
const FACES_TO_A_STEP: usize = 16;

/// A node's cost is its distance to the goal, plus these for being in the air and for each step of its route.
const COST_OF_AIR: f64 = 12.0;
const COST_OF_A_STEP: f64 = 0.06;
/// Costs are whole numbers, in these parts of a unit.
const COST_SCALE: f64 = 1024.0;

/// Ground whose normal leans toward a move by more than this leads downhill.
const DOWNHILL_COSINE: f64 = 0.01;
/// A step that moves the player less than this is stuck.
const LEAST_MOTION: f64 = 1e-4;
const LEAST_STEP_DOWN: f64 = 0.1;
/// Below these shares of a free step, a move is blocked, or slides along something.
const BLOCKED_HEADWAY: f64 = 0.1;
const FREE_HEADWAY: f64 = 0.99;

/// The cheapest comes first, and of equals the oldest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpenEntry {
    cost: u64,
    node: usize,
}

/// A state of the player, and the move from an earlier one that gave it.
#[derive(Clone, Copy)]
struct MoveNode {
    player: Player,
    medium: Medium,
    parent: Option<usize>,
    by: Move,
    steps: usize,
    /// In steps from the start.
    age: usize,
}

pub struct MoveSearch<'a> {
    world: &'a World,
    heuristic: JumpHeuristic<'a>,
    goal: Aabb,
    nodes: Vec<MoveNode>,
    open: BinaryHeap<Reverse<OpenEntry>>,
    visited: VisitedSet,
    flights: FxHashSet<(StateCell, Move)>,
    /// Flights that seldom lead anywhere new, left until nothing else does.
    deferred_flights: Vec<(usize, Move)>,
    /// The first node that touches the goal.
    arrival: Option<usize>,
    spent: usize,
    step_cost: usize,
}

impl<'a> MoveSearch<'a> {
    pub fn new(world: &'a World, goal: Aabb) -> Self {
        Self {
            world,
            heuristic: JumpHeuristic::new(world, goal),
            goal,
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            visited: VisitedSet::default(),
            flights: FxHashSet::default(),
            deferred_flights: Vec::new(),
            arrival: None,
            spent: 0,
            step_cost: 1,
        }
    }

    /// Ends when the goal is reached, the effort is spent, or no move is left.
    pub fn run(mut self, player: Player, effort: usize) -> Option<Vec<RouteStep>> {
        let medium = Medium::of(self.world, &player);
        let start = MoveNode { player, medium, parent: None, by: Move::WAIT, steps: 0, age: 0 };
        self.note_arrival(start);
        self.enqueue(start);
        while self.arrival.is_none() && self.spent < effort {
            if let Some(Reverse(OpenEntry { node: next, .. })) = self.open.pop() {
                self.expand(next);
            } else {
                let (from, by) = self.deferred_flights.pop()?;
                self.fly(from, by);
            }
        }
        self.route_to(self.arrival?)
    }

    fn route_to(&self, last: usize) -> Option<Vec<RouteStep>> {
        let earlier = |node: &&MoveNode| node.parent.map(|parent| &self.nodes[parent]);
        let chain: Vec<&MoveNode> = std::iter::successors(Some(&self.nodes[last]), earlier).collect();
        let mut player = chain.last()?.player;
        let inputs = chain.iter().rev().flat_map(|node| (0..node.steps).map(|step| node.by.input(step, &node.player)));
        let steps = inputs.map(|input| {
            player.step(self.world, &input);
            RouteStep { input, player }
        });
        Some(steps.collect())
    }

    /// Nearness counts for more than a short route, height is hard to gain, and the air is a last resort.
    fn open_entry(&self, id: usize) -> Reverse<OpenEntry> {
        let MoveNode { player, medium, age, .. } = &self.nodes[id];
        let goal = self.goal;
        let centre = player.body.centre;
        let flying = if *medium == Medium::Air { COST_OF_AIR } else { 0.0 };
        let distance = goal.distance_squared(centre).sqrt() + (goal.min.z - centre.z).max(0.0);
        let cost = distance + flying + COST_OF_A_STEP * *age as f64;
        Reverse(OpenEntry { cost: (cost * COST_SCALE) as u64, node: id })
    }

    fn key(&self, player: &Player, medium: Medium) -> SearchKey {
        let gravity = if medium == Medium::Air { self.heuristic.physics(player).gravity } else { 0.0 };
        SearchKey::of(player, medium, gravity)
    }

    fn store(&mut self, node: MoveNode) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Queues the node if its place is new, and says whether it was.
    fn enqueue(&mut self, node: MoveNode) -> bool {
        let is_new = self.visited.visit(self.key(&node.player, node.medium));
        if is_new {
            let id = self.store(node);
            self.open.push(self.open_entry(id));
        }
        is_new
    }

    fn note_arrival(&mut self, node: MoveNode) {
        if self.arrival.is_none() && self.goal.touches(&node.player.body.bounds()) {
            self.arrival = Some(self.store(node));
        }
    }

    fn rate(&mut self, player: &Player) -> JumpRating {
        let (rating, faces) = self.heuristic.rate(player);
        self.step_cost = 1 + faces / FACES_TO_A_STEP;
        rating
    }

    fn expand(&mut self, id: usize) {
        let MoveNode { player, medium, .. } = self.nodes[id];
        if self.visited.is_dominated(self.key(&player, medium)) {
            return;
        }
        self.spent += self.step_cost;
        let mut rating = JumpRating::Plain;
        if medium == Medium::Ground {
            rating = self.rate(&player);
        } else if medium == Medium::Air
            && let Some(landed) = self.heuristic.as_good_on_ground(&player)
            && self.rate(&landed) != JumpRating::WorthAJump
        {
            // All that it can do from here is tried from the ground.
            if self.visited.is_new(self.key(&landed, Medium::Ground)) {
                self.try_move(id, Move::WAIT);
            }
            return;
        }
        for next in Move::all(medium) {
            if player.ground.is_some_and(|normal| normal.dot(next.direction(&player)) > DOWNHILL_COSINE) {
                self.deferred_flights.push((id, next.jumping()));
            }
            if rating != JumpRating::Plain || self.visited.is_new(self.expected(&player, medium, next)) {
                self.try_move(id, next);
            }
        }
        if rating == JumpRating::WorthAJump {
            self.try_move(id, Move::HOP);
        }
    }

    /// Where a move leads if nothing is in its way. Most lead where the search has been, and need no trying.
    fn expected(&self, player: &Player, medium: Medium, next: Move) -> SearchKey {
        // Both keep a divisor away from zero.
        const LEAST_COMPONENT: f64 = 0.5;
        const LEAST_GROUND_COSINE: f64 = 0.1;
        let mut moved = *player;
        let up = player.orientation.up;
        let direction = next.direction(player);
        let next_cell = direction / direction.abs().max_element().max(LEAST_COMPONENT) * CELL;
        moved.body.centre += match (medium, player.ground) {
            (Medium::Air, _) => {
                let physics = self.heuristic.physics(player);
                let seconds = STRIDE as f64 * STEP_SECONDS;
                moved.vertical_speed = (player.vertical_speed - physics.gravity * seconds).max(-physics.terminal);
                (direction * player.top_speed() + up * (player.vertical_speed + moved.vertical_speed) / 2.0) * seconds
            }
            (Medium::Ground, Some(normal)) => {
                next_cell - up * next_cell.dot(normal) / normal.dot(up).max(LEAST_GROUND_COSINE)
            }
            _ => next_cell + up * next.lift() * CELL,
        };
        self.key(&moved, medium)
    }

    /// A node for the move from `from`, before its first step.
    fn begin(&self, from: usize, by: Move) -> MoveNode {
        MoveNode { parent: Some(from), by, steps: 0, ..self.nodes[from] }
    }

    /// Makes one more step of the node's move. Says whether the player is still in the world.
    fn advance(&mut self, node: &mut MoveNode) -> bool {
        node.player.step(self.world, &node.by.input(node.steps, &node.player));
        node.medium = Medium::of(self.world, &node.player);
        node.steps += 1;
        node.age += 1;
        self.spent += self.step_cost;
        self.note_arrival(*node);
        !self.heuristic.is_lost(&node.player)
    }

    /// Holds a move until it gives a new place, or there is no more hope of one.
    fn try_move(&mut self, from: usize, by: Move) {
        let mut node = self.begin(from, by);
        let medium = node.medium;
        let origin = self.key(&node.player, node.medium).cell;
        let mut is_sliding = false;
        while node.steps < LONGEST_MOVE {
            let before = node;
            if !self.advance(&mut node) {
                return;
            }
            let motion = node.player.body.centre - before.player.body.centre;
            let is_stuck = motion.length() < LEAST_MOTION && node.player.vertical_speed == before.player.vertical_speed;
            if node.medium != medium && by.gait != Gait::Jump || is_stuck {
                self.enqueue(node);
                if medium == Medium::Ground && node.medium != medium {
                    self.enqueue(before);
                    let edge = self.store(before);
                    self.fly(edge, by.jumping());
                }
                return;
            }
            let up = node.player.orientation.up;
            let headway = headway(&before.player, by, motion);
            let steps_down = medium == Medium::Ground && motion.dot(up) < -LEAST_STEP_DOWN;
            // It may get under what it falls past.
            let scrapes = medium == Medium::Air && node.steps == STRIDE && headway < BLOCKED_HEADWAY;
            if steps_down || scrapes {
                let from = self.store(before);
                self.deferred_flights.push((from, if steps_down { by.jumping() } else { by }));
            }
            is_sliding |= medium != Medium::Air && headway < FREE_HEADWAY;
            if node.steps >= STRIDE && self.key(&node.player, node.medium).cell != origin {
                let slides_on = is_sliding && node.steps < LONGEST_SLIDE;
                if self.enqueue(node) || !slides_on {
                    return;
                }
            }
        }
    }

    /// Holds a move until it lands. From cell to cell, a flight would lose some of its length.
    fn fly(&mut self, from: usize, by: Move) {
        let mut node = self.begin(from, by);
        if !self.flights.insert((self.key(&node.player, node.medium).cell, by)) {
            return;
        }
        while node.steps < LONGEST_MOVE && self.advance(&mut node) {
            if node.medium != Medium::Air || node.steps.is_multiple_of(STRIDE) {
                self.enqueue(node);
            }
            if node.medium != Medium::Air {
                return;
            }
        }
    }
}

/// How much of a free step in the move's direction was made.
fn headway(player: &Player, by: Move, motion: DVec3) -> f64 {
    by.heading.map_or(1.0, |_| motion.dot(by.direction(player)) / (player.top_speed() * STEP_SECONDS))
}
