//! Lifts and teleporters, which join parts of the mesh that no walk does.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{MeshPoint, Navigation};
use crate::{
    geometry::{Aabb, SpatialIndex},
    sim::{
        level::{Mover, MoverRole},
        slide::STEP_HEIGHT,
    },
    world::World,
};

/// A search knows of this many passages, the nearest within this distance of its start.
const MOST_PASSAGES: usize = 8;
const FARTHEST_PASSAGE: f64 = 64.0;
/// An NPC waits for a lift with its box this far from the edge, give or take as much.
const LANDING_GAP: f64 = 0.5;
const HIGHEST_LANDING: f64 = 1.25 * STEP_HEIGHT;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Conveyance {
    /// By its place among the world's teleporters.
    Teleporter(usize),
    Lift {
        mover: usize,
        from_open_end: bool,
    },
}

/// One way through a passage.
#[derive(Clone, Copy)]
pub(super) struct PassageLink {
    pub by: Conveyance,
    pub entry: MeshPoint,
    pub exit: MeshPoint,
}

enum PassageEnds {
    Teleporter {
        index: usize,
        bounds: Aabb,
        destination: DVec3,
    },
    /// Its deck at the closed end and at the open one.
    Lift {
        mover: usize,
        decks: [Aabb; 2],
    },
}

struct Passage {
    ends: PassageEnds,
    /// Where it can be entered.
    bounds: Aabb,
    links: OnceLock<Vec<PassageLink>>,
}

pub(super) struct Passages {
    all: Vec<Passage>,
    index: SpatialIndex,
}

impl Passages {
    pub fn of(world: &World, movers: &[Mover]) -> Self {
        let passage = |ends, bounds| Passage { ends, bounds, links: OnceLock::new() };
        let lists = world.entity_lists();
        // Reversed, so that the first of two with one name wins.
        let destinations: rustc_hash::FxHashMap<&str, DVec3> =
            lists.destinations.iter().rev().map(|place| (place.name.as_str(), place.feet)).collect();
        let teleporters = lists.teleporters.iter().enumerate().filter(|(_, teleporter)| teleporter.who.includes_npcs());
        let teleporters = teleporters.filter_map(|(index, teleporter)| {
            let (bounds, destination) = (teleporter.bounds, *destinations.get(teleporter.destination.as_str())?);
            Some(passage(PassageEnds::Teleporter { index, bounds, destination }, bounds))
        });
        let is_lift = |(_, mover): &(usize, &Mover)| mover.role == MoverRole::Lift && mover.is_worked_by_npcs();
        let lifts = movers.iter().enumerate().filter(is_lift).map(|(at, mover)| {
            let decks = [0.0, 1.0].map(|openness| mover.deck.placed(&mover.pose_at(openness)));
            passage(PassageEnds::Lift { mover: at, decks }, mover.sweep)
        });
        let all: Vec<Passage> = teleporters.chain(lifts).collect();
        Self { index: SpatialIndex::new(all.iter().map(|passage| passage.bounds).enumerate()), all }
    }
}

impl Navigation {
    /// The links that a search from here may take.
    pub(super) fn passages_near(
        &self,
        world: &World,
        from: DVec3,
        works: &dyn Fn(Conveyance) -> bool,
    ) -> Vec<PassageLink> {
        let Passages { all, index } = &self.passages;
        let is_working = |at: &usize| match all[*at].ends {
            PassageEnds::Teleporter { index, .. } => works(Conveyance::Teleporter(index)),
            PassageEnds::Lift { mover, .. } => {
                [false, true].into_iter().any(|from_open_end| works(Conveyance::Lift { mover, from_open_end }))
            }
        };
        let around = Aabb::around(from, DVec3::splat(FARTHEST_PASSAGE));
        let mut near: Vec<usize> = index.touching(around).filter(is_working).collect();
        near.sort_unstable_by_key(|at| (all[*at].bounds.distance_squared(from) as u64, *at));
        let nearest = near.into_iter().take(MOST_PASSAGES).map(|at| &all[at]);
        let links = nearest.flat_map(|passage| passage.links.get_or_init(|| self.find_links(world, &passage.ends)));
        links.copied().filter(|link| works(link.by)).collect()
    }

    fn find_links(&self, world: &World, ends: &PassageEnds) -> Vec<PassageLink> {
        let locate = |point| self.locate(world, point, &|_| false);
        match *ends {
            PassageEnds::Teleporter { index, bounds, destination } => {
                let reach =
                    Aabb { min: bounds.min - self.agent.size, max: bounds.max + self.agent.size.with_z(STEP_HEIGHT) };
                let entry = locate(bounds.centre().with_z(bounds.min.z)).filter(|entry| reach.contains(entry.position));
                let ends = entry.and_then(|entry| Some((entry, locate(destination)?)));
                Vec::from_iter(ends.map(|(entry, exit)| PassageLink { by: Conveyance::Teleporter(index), entry, exit }))
            }
            PassageEnds::Lift { mover, decks } => {
                let distance = LANDING_GAP + self.agent.size.x / 2.0;
                let landings = decks.map(|deck| {
                    let beside = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| {
                        let offset = side * (deck.size().truncate() / 2.0 + distance);
                        (deck.centre().truncate() + offset).extend(deck.max.z)
                    });
                    let landing = |place: DVec3| {
                        let found = locate(place)?;
                        let off = found.position - place;
                        (off.truncate().length() < LANDING_GAP && off.z.abs() <= HIGHEST_LANDING).then_some(found)
                    };
                    Vec::from_iter(beside.into_iter().filter_map(landing))
                });
                let mut links = Vec::new();
                for from_open_end in [false, true] {
                    let by = Conveyance::Lift { mover, from_open_end };
                    for entry in &landings[usize::from(from_open_end)] {
                        let exits = landings[usize::from(!from_open_end)].iter();
                        links.extend(exits.map(|exit| PassageLink { by, entry: *entry, exit: *exit }));
                    }
                }
                links
            }
        }
    }
}
