//! Solves a level: follows keys, buttons, counters, lifts and teleporters in the order that a player could get to
//! them. All doubt goes in the level's favour, so what it reports is certain.

mod blame;
mod progress;
mod puzzle;

use rustc_hash::FxHashSet;

use self::{
    blame::Blame,
    progress::Progress,
    puzzle::{Puzzle, Role},
};
use super::context::AuditContext;
use crate::{
    geometry::Aabb,
    reach::{Everywhere, Explorer, Flood, Pockets},
    sim::settle,
    world::{Difficulties, Difficulty},
};

/// The work that a flood may do, which takes about a third of a second and covers the largest of Quake's levels.
const FULL_WORK: usize = 8_000_000;
/// An audit that follows edits gets a share of that, and so does the search of a level too large to flood.
const LIVE_SHARE: usize = 4;
const POCKETS_SHARE: usize = 8;
/// With more ways than this to spend its keys, a level is taken to have enough of them.
const MOST_CHOICES: usize = 20;

/// `place` is among the wiring's objects.
#[derive(Clone, PartialEq)]
pub enum Verdict {
    /// An exit or a key that no lock keeps the player from.
    Unreachable {
        place: usize,
        noun: &'static str,
    },
    Locked {
        place: usize,
        message: String,
        cause: String,
    },
}

/// How the places that the player gets to are found, from the finest way to the coarsest.
#[derive(Clone, Copy, PartialEq)]
enum SearchMethod {
    Flood,
    Pockets,
    /// Only the wiring counts.
    Everywhere,
}

pub fn solve(context: &AuditContext, difficulty: Difficulty) -> Vec<Verdict> {
    let puzzle = Puzzle::new(context, difficulty);
    let matters = |place: &usize| puzzle.mechanisms[*place].is_goal() || puzzle.has_opener(*place);
    let wanted = Vec::from_iter((0..puzzle.mechanisms.len()).filter(matters));
    // The movers' travels are those of one difficulty.
    let mut nodes = context.travels.iter().flat_map(|travel| &travel.nodes).filter_map(|id| puzzle.wiring.object(*id));
    let has_other_paths = nodes.any(|node| node.difficulties != Difficulties::ALL);
    if wanted.is_empty() || has_other_paths {
        return Vec::new();
    }
    for method in methods_for(context) {
        let mut progress = Progress::new(&puzzle, explorer(&puzzle, method), FxHashSet::default());
        if progress.play(&wanted).is_none() {
            continue;
        }
        let shortage = too_few_keys(&puzzle, &progress, method);
        let is_solved = wanted.iter().all(|place| progress.states[*place].is_done);
        let verdicts = if is_solved { Vec::new() } else { Blame::new(&puzzle, progress).verdicts() };
        return verdicts.into_iter().chain(shortage).collect();
    }
    Vec::new()
}

fn most_work(context: &AuditContext) -> usize {
    if context.options.thorough { FULL_WORK } else { FULL_WORK / LIVE_SHARE }
}

fn methods_for(context: &AuditContext) -> Vec<SearchMethod> {
    let world = context.world;
    let has_footing = world.entity_lists().start.is_some_and(|start| {
        let fall = Aabb::of([start.feet, start.feet.with_z(f64::MIN)]);
        settle(world, start.feet).has_ground || context.travels_through(fall.grown(1.0)).next().is_some()
    });
    // With a faster player any gap may be narrow enough.
    if !has_footing || context.scripts.has_speed_bonus || world.brushes().any(|brush| context.is_left_uncut(brush)) {
        vec![SearchMethod::Everywhere]
    } else if Flood::least_work(world) > most_work(context) {
        vec![SearchMethod::Pockets, SearchMethod::Everywhere]
    } else {
        vec![SearchMethod::Flood, SearchMethod::Pockets, SearchMethod::Everywhere]
    }
}

fn explorer<'a>(puzzle: &'a Puzzle<'a>, method: SearchMethod) -> Box<dyn Explorer + 'a> {
    let (world, work) = (puzzle.context.world, most_work(puzzle.context));
    match method {
        SearchMethod::Flood => Box::new(Flood::new(world, &puzzle.course, work)),
        SearchMethod::Pockets => Box::new(Pockets::new(world, &puzzle.course, work / POCKETS_SHARE)),
        SearchMethod::Everywhere => Box::new(Everywhere::new(&puzzle.course)),
    }
}

/// A lock takes its key. Where there are more locks than keys, tries each choice of the locks to spend them on.
fn too_few_keys(puzzle: &Puzzle, progress: &Progress, method: SearchMethod) -> Option<Verdict> {
    let is_done = |place: &usize| progress.states[*place].is_done;
    let is_exit = |place: &usize| matches!(puzzle.mechanisms[*place].role, Role::Exit);
    let exits = Vec::from_iter((0..puzzle.mechanisms.len()).filter(is_exit).filter(is_done));
    let mut items = Vec::from_iter(puzzle.locks.iter().filter(|_| !exits.is_empty()));
    items.sort();
    items.into_iter().find_map(|(item, locks)| {
        let count = *progress.items.get(item)? as usize;
        let mut seen = FxHashSet::default();
        let opened = locks.iter().copied().filter(is_done).filter(|lock| seen.insert(puzzle.mechanisms[*lock].group));
        let opened = Vec::from_iter(opened);
        let choices = choices_of(opened.len().checked_sub(count).filter(|short| *short > 0)?, &opened)?;
        for unopened in choices {
            let barred = unopened.iter().map(|lock| puzzle.mechanisms[*lock].group).collect();
            let mut trial = Progress::new(puzzle, explorer(puzzle, method), barred);
            trial.play(&exits)?;
            if exits.iter().any(|exit| trial.states[*exit].is_done) {
                return None;
            }
        }
        let place = *opened.last()?;
        let key = puzzle.mechanisms[place].keys()?.key.as_deref()?;
        let lines = Vec::from_iter(opened.iter().map(|lock| puzzle.line_number(*lock).to_string())).join(", ");
        Some(Verdict::Locked {
            place,
            message: format!("there are too few of `{key}` for the player to get to the exit"),
            cause: format!("the locks on lines {lines} each take one, and the player finds {count}"),
        })
    })
}

/// Every way to pick `count` of `all`. `None` if they are too many to try.
fn choices_of(count: usize, all: &[usize]) -> Option<Vec<Vec<usize>>> {
    let mut choices = vec![(Vec::new(), all)];
    for left in (0..count).rev() {
        let longer = choices.iter().flat_map(|(picked, rest): &(Vec<usize>, &[usize])| {
            (0..rest.len() - left).map(|at| ([picked.as_slice(), &[rest[at]]].concat(), &rest[at + 1..]))
        });
        choices = longer.take(MOST_CHOICES + 1).collect();
        if choices.len() > MOST_CHOICES {
            return None;
        }
    }
    Some(choices.into_iter().map(|(picked, _)| picked).collect())
}
