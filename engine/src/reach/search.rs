//! A best-first search over the player's moves, aimed at one goal after another.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{
    RouteStep,
    lookout::{Lookout, Prospect},
    move_set::{Footing, Gait, Move},
    places::{CELL, Cell, Place, Places},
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

/// A state of the player, and the move from an earlier one that gave it.
#[derive(Clone, Copy)]
struct Node {
    player: Player,
    footing: Footing,
    parent: Option<usize>,
    by: Move,
    steps: usize,
    /// In steps from the start.
    age: usize,
}

pub struct Search<'a> {
    world: &'a World,
    lookout: Lookout<'a>,
    goals: &'a [Aabb],
    /// A factor on the speed of a jump.
    springiness: f64,
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(u64, usize)>>,
    places: Places,
    flights: FxHashSet<(Cell, Move)>,
    /// Flights that seldom lead anywhere new, left until nothing else does.
    long_shots: Vec<(usize, Move)>,
    /// For each goal, the first node that touches it.
    arrivals: Vec<Option<usize>>,
    /// The first goal that is not reached.
    aim: usize,
    is_aided: bool,
    spent: usize,
    step_cost: usize,
}

impl<'a> Search<'a> {
    pub fn new(world: &'a World, goals: &'a [Aabb], aids: &[Aabb], springiness: f64) -> Self {
        Self {
            world,
            lookout: Lookout::new(world, &[goals, aids].concat(), springiness),
            goals,
            springiness,
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            places: Places::default(),
            flights: FxHashSet::default(),
            long_shots: Vec::new(),
            arrivals: vec![None; goals.len()],
            aim: 0,
            is_aided: false,
            spent: 0,
            step_cost: 1,
        }
    }

    /// Ends when all goals are reached, an aid is, or the effort is spent. Says whether it ran out of moves first.
    pub fn run(&mut self, starts: &[Player], effort: usize) -> bool {
        for &player in starts {
            let footing = Footing::of(self.world, &player);
            let start = Node { player, footing, parent: None, by: Move::WAIT, steps: 0, age: 0 };
            self.note_arrivals(start);
            self.offer(start);
        }
        while self.keep_aim() && !self.is_aided && self.spent < effort {
            if let Some(Reverse((_, next))) = self.open.pop() {
                self.expand(next);
            } else if let Some((from, by)) = self.long_shots.pop() {
                self.fly(from, by);
            } else {
                return true;
            }
        }
        false
    }

    pub fn goals_left(&self) -> impl Iterator<Item = usize> {
        (0..self.goals.len()).filter(|goal| self.arrivals[*goal].is_none())
    }

    pub fn route_to(&self, goal: usize) -> Option<Vec<RouteStep>> {
        let earlier = |node: &&Node| node.parent.map(|parent| &self.nodes[parent]);
        let chain: Vec<&Node> = std::iter::successors(Some(&self.nodes[self.arrivals[goal]?]), earlier).collect();
        let mut player = chain.last()?.player;
        let inputs = chain.iter().rev().flat_map(|node| (0..node.steps).map(|step| node.by.input(step)));
        let steps = inputs.map(|input| {
            player.step(self.world, &input);
            RouteStep { input, player }
        });
        Some(steps.collect())
    }

    /// Turns to the next goal once one is reached. Says whether any is left.
    fn keep_aim(&mut self) -> bool {
        let Some(passed) = self.arrivals[self.aim..].iter().position(Option::is_none) else { return false };
        if passed > 0 {
            self.aim += passed;
            self.spent += self.open.len() / FACES_TO_A_STEP;
            self.open = std::mem::take(&mut self.open).into_iter().map(|Reverse((_, id))| self.ranked(id)).collect();
        }
        true
    }

    /// Nearness counts for more than a short route, height is hard to gain, and the air is a last resort.
    fn ranked(&self, id: usize) -> Reverse<(u64, usize)> {
        let (Node { player, footing, age, .. }, goal) = (&self.nodes[id], self.goals[self.aim]);
        let (centre, flying) = (player.body.centre, if *footing == Footing::Air { 12.0 } else { 0.0 });
        let distance = goal.distance_squared(centre).sqrt() + (goal.min.z - centre.z).max(0.0);
        Reverse((((distance + flying + 0.06 * *age as f64) * 1024.0) as u64, id))
    }

    fn place(&self, player: &Player, footing: Footing) -> Place {
        let gravity = if footing == Footing::Air { self.lookout.physics(player).gravity } else { 0.0 };
        Place::of(player, footing, gravity)
    }

    fn keep(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Queues the node if its place is new, and says whether it was.
    fn offer(&mut self, node: Node) -> bool {
        let is_new = self.places.visit(self.place(&node.player, node.footing));
        if is_new && self.aim < self.goals.len() {
            let id = self.keep(node);
            self.open.push(self.ranked(id));
        }
        is_new
    }

    fn note_arrivals(&mut self, node: Node) {
        for mark in Vec::from_iter(self.lookout.marks.touching(node.player.body.bounds())) {
            match self.arrivals.get(mark) {
                None => self.is_aided = true,
                Some(_) => {
                    self.arrivals[mark] = Some(self.keep(node));
                    self.lookout.marks.set(mark, None);
                }
            }
        }
    }

    fn prospect(&mut self, player: &Player) -> Prospect {
        let (prospect, faces) = self.lookout.prospect(player);
        self.step_cost = 1 + faces / FACES_TO_A_STEP;
        prospect
    }

    fn expand(&mut self, id: usize) {
        let Node { player, footing, .. } = self.nodes[id];
        if self.places.is_bettered(self.place(&player, footing)) {
            return;
        }
        self.spent += self.step_cost;
        let mut prospect = Prospect::Plain;
        if footing == Footing::Ground {
            prospect = self.prospect(&player);
        } else if footing == Footing::Air
            && let Some(landed) = self.lookout.as_good_on_ground(&player)
            && self.prospect(&landed) != Prospect::WorthAJump
        {
            // All that it can do from here is tried from the ground.
            if self.places.is_new(self.place(&landed, Footing::Ground)) {
                self.try_move(id, Move::WAIT);
            }
            return;
        }
        for next in Move::all(footing) {
            if player.ground.is_some_and(|normal| normal.dot(next.direction(&player)) > 0.01) {
                self.long_shots.push((id, next.jumping()));
            }
            if prospect != Prospect::Plain || self.places.is_new(self.expected(&player, footing, next)) {
                self.try_move(id, next);
            }
        }
        if prospect == Prospect::WorthAJump {
            self.try_move(id, Move::HOP);
        }
    }

    /// Where a move leads if nothing is in its way. Most lead where the search has been, and need no trying.
    fn expected(&self, player: &Player, footing: Footing, next: Move) -> Place {
        let (mut moved, up, direction) = (*player, player.orientation.up, next.direction(player));
        let next_cell = direction / direction.abs().max_element().max(0.5) * CELL;
        moved.body.centre += match (footing, player.ground) {
            (Footing::Air, _) => {
                let (physics, seconds) = (self.lookout.physics(player), STRIDE as f64 * STEP_SECONDS);
                moved.vertical_speed = (player.vertical_speed - physics.gravity * seconds).max(-physics.terminal);
                (direction * player.sprint_speed() + up * (player.vertical_speed + moved.vertical_speed) / 2.0)
                    * seconds
            }
            (Footing::Ground, Some(normal)) => next_cell - up * next_cell.dot(normal) / normal.dot(up).max(0.1),
            _ => next_cell + up * next.lift() * CELL,
        };
        self.place(&moved, footing)
    }

    /// A node for the move from `from`, before its first step.
    fn begin(&self, from: usize, by: Move) -> Node {
        Node { parent: Some(from), by, steps: 0, ..self.nodes[from] }
    }

    /// Makes one more step of the node's move. Says whether the player is still in the world.
    fn advance(&mut self, node: &mut Node) -> bool {
        node.player.step(self.world, &node.by.input(node.steps));
        if node.by.gait == Gait::Jump && node.steps == 0 {
            node.player.vertical_speed *= self.springiness;
        }
        node.footing = Footing::of(self.world, &node.player);
        (node.steps, node.age) = (node.steps + 1, node.age + 1);
        self.spent += self.step_cost;
        self.note_arrivals(*node);
        !self.lookout.is_lost(&node.player)
    }

    /// Holds a move until it gives a new place, or there is no more hope of one.
    fn try_move(&mut self, from: usize, by: Move) {
        let mut node = self.begin(from, by);
        let (footing, origin) = (node.footing, self.place(&node.player, node.footing).cell);
        let mut is_sliding = false;
        while node.steps < LONGEST_MOVE {
            let before = node;
            if !self.advance(&mut node) {
                return;
            }
            let motion = node.player.body.centre - before.player.body.centre;
            let is_stuck = motion.length() < 1e-4 && node.player.vertical_speed == before.player.vertical_speed;
            if node.footing != footing && by.gait != Gait::Jump || is_stuck {
                self.offer(node);
                if footing == Footing::Ground && node.footing != footing {
                    self.offer(before);
                    let brink = self.keep(before);
                    self.fly(brink, by.jumping());
                }
                return;
            }
            let (up, headway) = (node.player.orientation.up, headway(&before.player, by, motion));
            let steps_down = footing == Footing::Ground && motion.dot(up) < -0.1;
            // It may get under what it falls past.
            let scrapes = footing == Footing::Air && node.steps == STRIDE && headway < 0.1;
            if steps_down || scrapes {
                let from = self.keep(before);
                self.long_shots.push((from, if steps_down { by.jumping() } else { by }));
            }
            is_sliding |= footing != Footing::Air && headway < 0.99;
            if node.steps >= STRIDE && self.place(&node.player, node.footing).cell != origin {
                let slides_on = is_sliding && node.steps < LONGEST_SLIDE;
                if self.offer(node) || !slides_on {
                    return;
                }
            }
        }
    }

    /// Holds a move until it lands. From cell to cell, a flight would lose some of its length.
    fn fly(&mut self, from: usize, by: Move) {
        let mut node = self.begin(from, by);
        if !self.flights.insert((self.place(&node.player, node.footing).cell, by)) {
            return;
        }
        while node.steps < LONGEST_MOVE && self.advance(&mut node) {
            if node.footing != Footing::Air || node.steps.is_multiple_of(STRIDE) {
                self.offer(node);
            }
            if node.footing != Footing::Air {
                return;
            }
        }
    }
}

/// How much of a free step in the move's direction was made.
fn headway(player: &Player, by: Move, motion: DVec3) -> f64 {
    by.heading.map_or(1.0, |_| motion.dot(by.direction(player)) / (player.sprint_speed() * STEP_SECONDS))
}
