//! The limits on a world as a whole: how much geometry it has, and how many brushes lie on one spot.

use std::{collections::BTreeSet, hash::BuildHasher, ops::Range};

use foldhash::quality::FixedState;
use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

use super::{Brush, Entity, World, cell_space::roundest};
use crate::{
    document::{Kind, LineId, Statement},
    geometry::{Aabb, WorkBudget},
    limits,
    problem::Fault,
};

/// How much of each limit the world uses.
#[derive(Clone, Default)]
pub(super) struct Usage {
    brushes: usize,
    faces: usize,
    /// Only those of brushes that have more than [`limits::PLAIN_FACES`].
    fine_faces: usize,
    /// Up to [`limits::PLAIN_FACES`] of each cutter.
    cutter_faces: usize,
    heightmaps: usize,
    heightmap_pixels: usize,
    terrain_patches: usize,
    wind_zones: usize,
    /// Lines that are left out for what others hold, and so are tried again after every edit.
    pub refused: BTreeSet<LineId>,
}

impl Usage {
    pub fn add(&mut self, brush: &Brush) {
        self.count(brush, |total, more| *total += more);
    }

    pub fn remove(&mut self, brush: &Brush) {
        self.count(brush, |total, fewer| *total -= fewer);
    }

    fn count(&mut self, brush: &Brush, change: impl Fn(&mut usize, usize)) {
        let faces = brush.shape().corner_count() / 4;
        change(&mut self.brushes, 1);
        change(&mut self.faces, faces);
        change(&mut self.cutter_faces, if brush.is_cutter() { faces.min(limits::PLAIN_FACES) } else { 0 });
        change(&mut self.fine_faces, if faces > limits::PLAIN_FACES { faces } else { 0 });
    }

    pub fn add_entity(&mut self, entity: &Entity) {
        self.count_entity(entity, |total, more| *total += more);
    }

    pub fn remove_entity(&mut self, entity: &Entity) {
        self.count_entity(entity, |total, fewer| *total -= fewer);
    }

    fn count_entity(&mut self, entity: &Entity, change: impl Fn(&mut usize, usize)) {
        match entity {
            Entity::Wind(_) => change(&mut self.wind_zones, 1),
            Entity::TerrainPatch(_) => change(&mut self.terrain_patches, 1),
            Entity::Terrain(terrain) => {
                change(&mut self.heightmaps, 1);
                change(&mut self.heightmap_pixels, terrain.size().element_product() as usize);
            }
            _ => {}
        }
    }

    fn passed_limit(&self) -> Option<String> {
        use limits::{FACES, FINE_FACES, PLAIN_FACES};
        if self.fine_faces > FINE_FACES {
            Some(format!("the limit for brushes of over {PLAIN_FACES} faces is {FINE_FACES} faces in all"))
        } else {
            (self.faces > FACES).then(|| format!("the limit for a world's brushes is {FACES} faces in all"))
        }
    }
}

const SPOTS_A_UNIT: f64 = 4096.0;

/// The point within the bounds whose coordinates end in the most binary zeros. Boxes that have the same spot overlap
/// there, and boxes that overlap have few spots between them, so counting spots finds piles without comparing pairs.
fn spot(bounds: Aabb) -> I64Vec3 {
    let along = |axis: usize| {
        let [low, high] = [bounds.min[axis], bounds.max[axis]].map(|end| end * SPOTS_A_UNIT);
        // Those that only touch must not share their border.
        let outside = low.floor() as i64;
        let last = high.ceil() as i64 - 1;
        if last <= outside { outside } else { roundest(outside, last) }
    };
    I64Vec3::from_array([0, 1, 2].map(along))
}

fn point_of(spot: I64Vec3) -> DVec3 {
    spot.as_dvec3() / SPOTS_A_UNIT
}

impl World {
    /// For working out cuts, or what brushes hide of each other.
    pub(crate) fn clipping_budget(&self) -> WorkBudget {
        let Usage { brushes, cutter_faces, .. } = self.usage;
        WorkBudget::new(limits::CLIPPING + limits::CLIPPING_A_BRUSH * brushes + limits::CLIPPING_A_FACE * cutter_faces)
    }

    /// Whether these lines, which are read but not yet indexed, may have brought the world past a limit.
    pub(super) fn may_pass_limits(&self, lines: &[LineId]) -> bool {
        let mut piles = FxHashMap::<I64Vec3, usize>::default();
        let overflows = |brush: &Brush| {
            let at = spot(brush.bounds());
            let around = Aabb::of([point_of(at)]).grown(SPOTS_A_UNIT.recip());
            let others = || self.brushes_touching(around).filter(|other| spot(other.bounds()) == at).count();
            let count = piles.entry(at).or_insert_with(others);
            *count += 1;
            *count > limits::PILE
        };
        self.usage.passed_limit().is_some() || lines.iter().filter_map(|line| self.brush(*line)).any(overflows)
    }

    /// Leaves out, in file order, each brush that passes a limit.
    pub(super) fn enforce_limits(&mut self) {
        const BRUSHES_PER_BUCKET: usize = 16;
        // Most worlds have no pile, and a count by hash alone shows that for less than a map would cost.
        let mut counts = vec![0_u32; self.usage.brushes / BRUSHES_PER_BUCKET + 1];
        let is_crowded = self.brushes().any(|brush| {
            let place = FixedState::default().hash_one(spot(brush.bounds())) as usize % counts.len();
            counts[place] += 1;
            counts[place] as usize > limits::PILE
        });
        if !is_crowded && self.usage.passed_limit().is_none() {
            return;
        }
        let mut admitted = Usage::default();
        let mut piles = FxHashMap::<I64Vec3, usize>::default();
        for line in Vec::from_iter(self.document.lines().iter().map(|line| line.id())) {
            let Some(brush) = self.ids.find(line).and_then(|id| self.brushes[id.index()].clone()) else { continue };
            let at = spot(brush.bounds());
            let pile = piles.entry(at).or_default();
            admitted.add(&brush);
            let piled = || {
                let DVec3 { x, y, z } = point_of(at);
                format!("the limit for brushes on one spot is {}, and as many lie at {x} {y} {z}", limits::PILE)
            };
            let Some(message) = (*pile == limits::PILE).then(piled).or_else(|| admitted.passed_limit()) else {
                *pile += 1;
                continue;
            };
            admitted.remove(&brush);
            self.usage.remove(&brush);
            self.usage.refused.insert(line);
            self.intersects.remove(&brush.id());
            self.brushes[brush.id().index()] = None;
            self.faults.insert(line, vec![Fault::error("limit", self.whole_line(line), message)]);
        }
    }

    /// For a heightmap, a patch or a wind zone that is about to be read.
    pub(super) fn check_room(&self, statement: &Statement) -> Result<(), Fault> {
        let within = |count: usize, limit: usize, what: &str| {
            let message = || format!("the limit for a world is {limit} {what}");
            (count <= limit).then_some(()).ok_or_else(|| Fault::error("limit", statement.span.clone(), message()))
        };
        if statement.kind() == Kind::WindZone {
            return within(self.usage.wind_zones + 1, limits::WIND_ZONES, "wind zones");
        }
        if statement.kind() == Kind::TerrainPatch {
            return within(self.usage.terrain_patches + 1, limits::TERRAIN_PATCHES, "patches of terrain");
        }
        within(self.usage.heightmaps + 1, limits::HEIGHTMAPS, "heightmaps")?;
        let pixels = super::Terrain::size_in(statement, &self.assets).as_u64vec2().element_product() as usize;
        within(self.usage.heightmap_pixels.saturating_add(pixels), limits::HEIGHTMAP_PIXELS, "pixels of heightmaps")
    }

    /// Says of a brush whether it has been left uncut for want of [`Self::clipping_budget`].
    pub(super) fn note_cutting(&mut self, line: LineId, is_over_budget: bool) {
        const MESSAGE: &str = "cutting this brush passes the limit on the work of CSG, so it is left uncut";
        if let Some(faults) = self.faults.get_mut(&line) {
            faults.retain(|fault| fault.message != MESSAGE);
        }
        if is_over_budget {
            let fault = Fault::error("limit", self.whole_line(line), MESSAGE);
            self.faults.entry(line).or_default().push(fault.hint("use fewer or simpler cutters where they cross"));
        }
    }

    fn whole_line(&self, line: LineId) -> Range<usize> {
        0..self.document.line(line).map_or(0, |line| line.text().len())
    }
}
