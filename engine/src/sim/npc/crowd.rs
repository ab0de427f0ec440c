//! Keeping apart the NPCs that do not block, by a spatial hash of where they stood as the step began.

use std::cell::Cell;

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::state::Npc;
use crate::{
    math,
    sim::{definitions::PawnType, entity::NpcId},
};

/// NPCs that are nearer to each other than this push apart, at up to this speed.
const SEPARATION_DISTANCE: f64 = 1.2;
const SEPARATION_SPEED: f64 = 4.0;
/// The push is at its strongest from half that distance in.
const SEPARATION_GAIN: f64 = 2.0;
/// Enough to push a heap apart, and it keeps the cost linear however dense the heap is.
const MOST_IN_A_CELL: usize = 8;

struct CrowdMember {
    id: NpcId,
    feet: DVec3,
}

type CrowdCells = FxHashMap<IVec2, SmallVec<[CrowdMember; MOST_IN_A_CELL]>>;

thread_local! {
    /// The last step's table, so that a step allocates nothing.
    static SPARE: Cell<CrowdCells> = Cell::default();
}

pub struct Crowd {
    cells: CrowdCells,
}

impl Drop for Crowd {
    fn drop(&mut self) {
        SPARE.set(std::mem::take(&mut self.cells));
    }
}

fn cell_of(point: DVec3) -> IVec2 {
    (point.truncate() / (2.0 * SEPARATION_DISTANCE)).floor().as_ivec2()
}

impl Crowd {
    pub fn of(npcs: &[Npc]) -> Self {
        let mut cells = SPARE.take();
        cells.clear();
        for npc in npcs.iter().filter(|npc| npc.is_alive() && !npc.shape.blocks) {
            let cell = cells.entry(cell_of(npc.feet)).or_default();
            if cell.len() < MOST_IN_A_CELL {
                cell.push(CrowdMember { id: npc.id, feet: npc.feet });
            }
        }
        Self { cells }
    }

    /// The velocity that takes an NPC away from its neighbours.
    pub fn separation(&self, npc: &Npc) -> DVec3 {
        let corner = cell_of(npc.feet - SEPARATION_DISTANCE);
        let mut push = DVec2::ZERO;
        for offset in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let Some(cell) = self.cells.get(&(corner + offset)) else { continue };
            for other in cell.as_slice() {
                let away = (npc.feet - other.feet).truncate();
                let is_level = (npc.feet.z - other.feet.z).abs() < PawnType::SIZE.z;
                if other.id != npc.id && away.length() < SEPARATION_DISTANCE && is_level {
                    // Two on the very same spot each take a direction of their own.
                    let direction = away.try_normalize().unwrap_or_else(|| math::direction(npc.id.0.into()));
                    push += direction * (1.0 - away.length() / SEPARATION_DISTANCE) * SEPARATION_GAIN;
                }
            }
        }
        push.clamp_length_max(1.0).extend(0.0) * SEPARATION_SPEED
    }
}
