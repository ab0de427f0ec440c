//! A spatial hash of the NPCs, so that no body or shot has to look at them all.

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::state::Npc;
use crate::geometry::Aabb;

const CELL_SIZE: f64 = 4.0;
/// It covers an NPC's motion since the grid was filled, and the margin that shots have.
const SLACK: f64 = 1.0;

/// Indices into the list of NPCs, which rise.
pub type NearNpcs = SmallVec<[u32; 32]>;

#[derive(Clone, Copy, Debug)]
struct GridEntry {
    centre: DVec2,
    half_width: f64,
    /// The one before it in its cell.
    earlier: Option<u32>,
}

/// It is filled anew in each step, and so is no part of a save.
#[derive(Clone, Debug, Default)]
pub struct NpcGrid {
    last_in_cell: FxHashMap<IVec2, u32>,
    entries: Vec<GridEntry>,
    largest_half_width: f64,
}

impl PartialEq for NpcGrid {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn cell_of(point: DVec2) -> IVec2 {
    (point / CELL_SIZE).floor().as_ivec2()
}

impl NpcGrid {
    pub fn fill(&mut self, npcs: &[Npc]) {
        self.last_in_cell.clear();
        self.entries.clear();
        self.largest_half_width = 0.0;
        npcs.iter().for_each(|npc| self.push(npc));
    }

    /// Adds the next of the list.
    pub fn push(&mut self, npc: &Npc) {
        let centre = npc.feet.truncate();
        let half_width = npc.shape.size.x * npc.shape.hitbox_scale / 2.0 + SLACK;
        let earlier = self.last_in_cell.insert(cell_of(centre), self.entries.len() as u32);
        self.entries.push(GridEntry { centre, half_width, earlier });
        self.largest_half_width = self.largest_half_width.max(half_width);
    }

    /// All that touch a box, and some more. It stops at `most`, which keeps the cost of a heap linear.
    pub fn near(&self, bounds: Aabb, most: usize) -> NearNpcs {
        let mut found = NearNpcs::new();
        self.gather(bounds, most, &mut found);
        found.sort_unstable();
        found
    }

    /// All that a line crosses, and some more.
    pub fn along(&self, from: DVec3, to: DVec3) -> NearNpcs {
        let pieces = (from.distance(to) / (2.0 * CELL_SIZE)).ceil().clamp(1.0, self.entries.len().max(1) as f64);
        let mut found = NearNpcs::new();
        for piece in 0..pieces as u32 {
            let ends = [piece, piece + 1].map(|end| from.lerp(to, f64::from(end) / pieces));
            self.gather(Aabb::of(ends), usize::MAX, &mut found);
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn gather(&self, bounds: Aabb, most: usize, found: &mut NearNpcs) {
        let (min, max) = (bounds.min.truncate(), bounds.max.truncate());
        let is_near = |index: &u32| {
            let GridEntry { centre, half_width, .. } = self.entries[*index as usize];
            (min - centre).max(centre - max).max_element() <= half_width
        };
        let (low, high) = (cell_of(min - self.largest_half_width), cell_of(max + self.largest_half_width));
        let cell_count = (high.as_dvec2() - low.as_dvec2() + 1.0).element_product();
        if cell_count > self.entries.len() as f64 {
            return found.extend((0..self.entries.len() as u32).filter(is_near).take(most));
        }
        let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        let members = cells.flat_map(|cell| {
            let last = self.last_in_cell.get(&cell).copied();
            std::iter::successors(last, |index| self.entries[*index as usize].earlier)
        });
        found.extend(members.filter(is_near).take(most));
    }
}
