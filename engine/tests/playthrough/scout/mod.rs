//! A player that finds its own way through a level, and fights what it meets.
//!
//! It goes to the nearest thing that may open the way, works it, and looks again. Each way is planned on a
//! heightfield and then played in the real game. If that fails, the game is put back and another way is planned.

mod errands;
mod ground;
mod paths;
mod pilot;
mod scenery;

use glam::DVec3;
use ozone_engine::{
    geometry::SpatialIndex,
    sim::{Input, Life, Simulation},
    world::{Difficulty, ObjectId, World},
};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::pilot::is_ending;
use self::{
    errands::{Deed, Errand, errands},
    ground::{Footing, Ground},
    paths::{Ban, Paths, Waypoint},
    pilot::{Pilot, Upset},
};

use crate::skirmish::Skirmish;

const DIFFICULTY: Difficulty = Difficulty::Normal;
/// Half an hour of play.
const MOST_STEPS: usize = 30 * 60 * 60;
const MOST_PLANS: usize = 200;
/// It does nothing more often than this, and tries no more ways to one errand.
const MOST_VISITS: u32 = 3;
const MOST_FAILURES: u32 = 12;
/// After so many failures it lets the movers come to rest before it plans again.
const FAILURES_BEFORE_A_PAUSE: u32 = 3;

/// The game after an errand, to which it can go back.
#[derive(Clone)]
struct Checkpoint<'a> {
    pilot: Pilot<'a>,
    visits: FxHashMap<ObjectId, u32>,
    /// Of the ways tried from here. An errand that has led to a dead end has the most.
    failures: FxHashMap<ObjectId, u32>,
    /// The strides that a mover has spoilt from here.
    passing_bans: FxHashSet<Ban>,
    has_paused: bool,
    last: Option<ObjectId>,
}

struct Plan {
    errand: Errand,
    aim: DVec3,
    way: Vec<Waypoint>,
}

/// The input that takes a new game to an exit, or else where it gave up.
pub fn find_exit(world: &World) -> Result<Vec<Input>, String> {
    let mut pilot =
        Pilot { world, game: Simulation::new(world, None), inputs: Vec::new(), skirmish: Skirmish::default() };
    pilot.land().map_err(|upset| format!("{upset:?} at the start"))?;
    let mut ground = Ground::new(world);
    let mut bans = FxHashSet::default();
    let mut history = vec![Checkpoint::new(pilot, FxHashMap::default(), None)];
    let mut is_surveyed = false;
    for attempt in 0..MOST_PLANS {
        let now = history.last_mut().ok_or("every errand leads to a dead end")?;
        if !std::mem::replace(&mut is_surveyed, true) {
            ground.survey(&now.pilot.game);
        }
        let all_bans = bans.union(&now.passing_bans).copied().collect();
        let plan = now
            .plan(&mut ground, &all_bans)
            .filter(|_| now.has_paused || now.passing_bans.len() < FAILURES_BEFORE_A_PAUSE as usize);
        let Some(Plan { errand, aim, way }) = plan else {
            is_surveyed = false;
            if std::mem::replace(&mut now.has_paused, true) || now.pilot.pause(10.0).is_err() {
                println!("a dead end at {:.1}", now.pilot.feet());
                let last = history.pop().and_then(|dead_end| dead_end.last);
                history.last_mut().zip(last).map(|(before, errand)| before.failures.insert(errand, MOST_FAILURES));
            } else {
                now.passing_bans.clear();
            }
            continue;
        };

        let mut pilot = now.pilot.clone();
        pilot.skirmish.fighter.random.seed(attempt as u64);
        let outcome = pilot
            .follow(&way, &ground.scenery)
            .and_then(|()| pilot.carry_out(&errand, aim).map_err(|upset| (way.len(), upset)));
        let line = world.line_of(errand.object).map_or(0, |line| world.document().line_number(line));
        println!(
            "{:6} {:?} line {line} at {:.1}: {outcome:?} at {:.1}, {:.0} health",
            pilot.inputs.len(),
            errand.deed,
            aim,
            pilot.feet(),
            pilot.game.player_stats().health.value
        );
        match outcome {
            Err((_, Upset::Finished)) => return Ok(pilot.inputs),
            // Driven off its way, it plans again from where it is.
            Err((_, Upset::Beaten)) if pilot.game.life() == Life::Alive && pilot.land().is_ok() => {
                *now.failures.entry(errand.object).or_default() += 1;
                let visits = now.visits.clone();
                history.push(Checkpoint::new(pilot, visits, None));
                is_surveyed = false;
            }
            Err((_, Upset::Beaten)) => *now.failures.entry(errand.object).or_default() += MOST_FAILURES / 3,
            Err((at, upset)) if upset != Upset::Teleported || at + 2 < way.len() || pilot.land().is_err() => {
                *now.failures.entry(errand.object).or_default() += if at < way.len() { 1 } else { MOST_FAILURES };
                if let Some([from, to]) = way.get(at - 1..=at) {
                    println!(
                        "       {:?} from {:.1} {:?} to {:.1} {:?}",
                        to.by,
                        from.stance.feet(),
                        from.stance.footing,
                        to.stance.feet(),
                        to.stance.footing
                    );
                    if let Footing::Deck(stop) = to.stance.footing
                        && let Some(mover) = pilot.game.mover(stop.mover.into())
                    {
                        println!("       which is {:?}, with its top at {:.1}", mover.motion, mover.bounds.max.z);
                    }
                    let is_by_a_mover =
                        |it: &Waypoint| it.stance.is_contested || matches!(it.stance.footing, Footing::Deck(_));
                    match upset {
                        Upset::Missed(stop) => now.passing_bans.insert(Ban::Boarding(stop)),
                        _ if is_by_a_mover(from) || is_by_a_mover(to) => {
                            now.passing_bans.insert(Ban::of(&from.stance, to))
                        }
                        _ => bans.insert(Ban::of(&from.stance, to)),
                    };
                }
            }
            _ => {
                let mut visits = now.visits.clone();
                *visits.entry(errand.object).or_default() += 1;
                history.push(Checkpoint::new(pilot, visits, Some(errand.object)));
                is_surveyed = false;
            }
        }
    }
    Err(format!("{MOST_PLANS} plans have not got it to an exit"))
}

impl<'a> Checkpoint<'a> {
    fn new(pilot: Pilot<'a>, visits: FxHashMap<ObjectId, u32>, last: Option<ObjectId>) -> Self {
        Self {
            pilot,
            visits,
            failures: FxHashMap::default(),
            passing_bans: FxHashSet::default(),
            has_paused: false,
            last,
        }
    }

    /// The lowest is done first. `None` if it is not worth doing.
    fn rank(&self, errand: &Errand) -> Option<u32> {
        let visits = self.visits.get(&errand.object).copied().unwrap_or(0);
        let is_left = visits < if errand.repeats { MOST_VISITS } else { 1 };
        let has_hope = self.failures.get(&errand.object).is_none_or(|failures| *failures < MOST_FAILURES);
        (is_left && has_hope).then_some(2 * visits + u32::from(errand.is_long_shot))
    }

    fn plan(&self, ground: &mut Ground, bans: &FxHashSet<Ban>) -> Option<Plan> {
        let game = &self.pilot.game;
        let errands = errands(self.pilot.world, game).into_iter().filter_map(|it| Some((self.rank(&it)?, it)));
        let errands = Vec::from_iter(errands);
        let mut sought = SpatialIndex::new(errands.iter().map(|(_, errand)| errand.range()).enumerate());
        let start = ground.stance_under(self.pilot.feet(), Some(game))?;
        let mut paths = Paths::new(ground, bans, game.player(), start);
        let mut best: Option<(usize, usize, DVec3)> = None;
        while best.is_none_or(|(index, ..)| errands[index].0 > 0)
            && let Some(node) = paths.next_node()
        {
            let stance = paths.waypoint(node).stance;
            let span = paths.ground.field.span(stance.span);
            let (low, high) = match stance.footing {
                Footing::Water => (span.floor, stance.height),
                Footing::None => (stance.height, stance.height),
                _ => (stance.height, (stance.height + 0.8 * paths.jump_height().min(3.0)).min(span.ceiling)),
            };
            let body = stance.body(low, high.max(paths.entry_height(node)));
            for index in Vec::from_iter(sought.touching(body.grown(0.5))) {
                let (rank, errand) = &errands[index];
                // No stance is inside a mover, so the last of the way to one is a lunge.
                let is_solid = paths.ground.world.wiring().mover_of(errand.object).is_some();
                let is_near = errand.deed != Deed::Touch || is_solid || errand.bounds.touches(&body);
                if best.is_some_and(|(best, ..)| errands[best].0 <= *rank) {
                    sought.set(index, None);
                } else if is_near && let Some(aim) = errand.aim_from(paths.ground, &stance) {
                    best = Some((index, node, aim));
                }
            }
        }
        best.map(|(index, node, aim)| Plan { errand: errands[index].1, aim, way: paths.way_to(node) })
    }
}
