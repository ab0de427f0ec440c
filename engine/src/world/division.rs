//! Divides a much-cut brush into cells that are carved apart, so that an edit redoes only those near it.
//!
//! The cells are the leaves of a k-d tree, whose shape depends on the world as it is and not on the edits that led
//! there. A small cutter's walls all go to one cell. The brush's own faces and the walls of large cutters are split.
//!
//! A floor or a lake that runs through a cave is divided too, though the cutters do not apply to it. Their walls
//! decide how it is subdivided and welded.

use std::{borrow::Cow, cmp::Reverse, sync::Arc};

use glam::DVec3;

use super::{
    Brush, FaceSet, Shape, World,
    brush::Division,
    cell_space::{CellSpace, CellSplit},
    csg::CutterShare,
};
use crate::{
    document::Op,
    geometry::{Aabb, EPSILON, OverBudget, WorkBudget, WorkMeter},
    limits,
};

/// A brush with up to this many cutters is carved in one piece.
const FEW_CUTTERS: usize = 256;
/// A cell is split while more cutters than this fit in it.
const CUTTERS_A_CELL: usize = 32;
const SMALL_CUTTER: f64 = 32.0;

/// One brush's way through CSG.
struct Divider<'a> {
    world: &'a World,
    brush: &'a Brush,
    budget: &'a WorkBudget,
}

impl World {
    fn has_many_cutters(&self, brush: &Brush) -> bool {
        brush.is_fixed() && self.cutters_crowding(brush, brush.bounds()).nth(FEW_CUTTERS).is_some()
    }

    /// For a brush with no cutters of its own. It spares the search for the many that are small.
    pub(super) fn is_much_crossed(&self, brush: &Brush) -> bool {
        is_crossable(brush) && self.has_many_cutters(brush)
    }

    /// The bounds of the cutters within `space` that reach into a brush, and apply to it or cross its outside.
    fn cutters_crowding<'a>(&'a self, brush: &'a Brush, space: Aabb) -> impl Iterator<Item = Aabb> {
        let (inner, outer) = (brush.bounds().grown(-EPSILON), brush.bounds().grown(EPSILON));
        let is_crossable = is_crossable(brush);
        let is_within = move |cutter: &Aabb| cutter.touches(&inner) && cutter.touches(&space);
        let crosses = move |cutter: &Aabb| is_crossable && is_within(cutter) && !outer.encloses(cutter);
        let crossing = self.subs.matching(crosses).filter_map(|key| self.brushes[key].as_deref()).map(Brush::bounds);
        let own = self.cutters_of(brush, space).map(Brush::bounds);
        crossing.chain(own.filter(move |cutter| is_within(cutter) && !crosses(cutter)))
    }

    /// `None` for a brush that is carved in one piece. It keeps the cells that it has and that none of `cuts` reaches.
    pub(super) fn divide(
        &self,
        brush: &Brush,
        cuts: &[Aabb],
        budget: &WorkBudget,
    ) -> Result<Option<Arc<Brush>>, OverBudget> {
        let (divider, space) = (Divider { world: self, brush, budget }, CellSpace::whole(brush.bounds()));
        if !self.has_many_cutters(brush) || divider.split_of(&space, &mut budget.meter())?.is_none() {
            return Ok(None);
        }
        // The cells share these polygons.
        brush.whole();
        let divided = divider.carve(&space, Some(brush), cuts)?;
        // What was kept counts too, or edits could make a world that does not open.
        if budget.allows(work_of(&divided)) { Ok(Some(divided)) } else { Err(OverBudget) }
    }
}

impl Divider<'_> {
    fn carve(&self, space: &CellSpace, old: Option<&Brush>, cuts: &[Aabb]) -> Result<Arc<Brush>, OverBudget> {
        let mut meter = self.budget.meter();
        let Some(split) = self.split_of(space, &mut meter)? else { return self.carve_cell(space, meter) };
        meter.finish()?;
        let old_halves = old.and_then(|old| old.division.as_ref()?.halves.as_ref()).filter(|(old, _)| *old == split);
        let carve_half = |is_upper: bool| {
            let space = space.half(split, is_upper);
            let Some((_, old_halves)) = old_halves else { return self.carve(&space, None, &[]) };
            let old = &old_halves[usize::from(is_upper)];
            let cuts = Vec::from_iter(cuts.iter().copied().filter(|cut| cut.touches(&reach_of(old))));
            if cuts.is_empty() {
                return Ok(old.clone());
            }
            let new = self.carve(&space, Some(old), &cuts)?;
            let is_plain = |cell: &Brush| cell.halves().is_none() && !cell.is_cut() && reach_of(cell) == space.bounds;
            Ok(if is_plain(old) && is_plain(&new) { old.clone() } else { new })
        };
        let (lower, upper) = rayon::join(|| carve_half(false), || carve_half(true));
        let (lower, upper) = (lower?, upper?);
        let faces = FaceSet::joined([&lower, &upper].map(|half| half.cell_faces().clone()));
        let is_sealed = lower.is_sealed && upper.is_sealed;
        let division = Division {
            cell: space.id,
            reach: reach_of(&lower).union(&reach_of(&upper)),
            is_cut: lower.is_cut() || upper.is_cut(),
            work: work_of(&lower) + work_of(&upper),
            halves: Some((split, [lower, upper])),
        };
        Ok(Arc::new(self.brush.as_cell(faces, is_sealed, division)))
    }

    /// Across the longest axis along which many cutters are spread.
    fn split_of(&self, space: &CellSpace, meter: &mut WorkMeter) -> Result<Option<CellSplit>, OverBudget> {
        let cutters = || self.world.cutters_crowding(self.brush, space.bounds);
        let first = Vec::from_iter(cutters().take(FEW_CUTTERS + 1));
        if first.len() <= CUTTERS_A_CELL {
            return Ok(None);
        }
        let size = space.bounds.size();
        // Which of many come first depends on the edits that built the index, and must not show.
        let spread = if first.len() > FEW_CUTTERS { size } else { Aabb::of(first.iter().map(Aabb::centre)).size() };
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|axis| Reverse((spread[*axis] > size[*axis] / 4.0, size[*axis].to_bits())));
        for axis in axes {
            let Some(split) = space.split_across(axis) else { continue };
            let mut looked_at = 0;
            let mut fitting = cutters().inspect(|_| looked_at += 1).filter(|cutter| cutter.size()[axis] <= size[axis]);
            let is_crowded = fitting.nth(CUTTERS_A_CELL).is_some();
            drop(fitting);
            meter.spend(WorkMeter::LOOKUP * looked_at)?;
            if is_crowded {
                return Ok(Some(split));
            }
        }
        Ok(None)
    }

    fn carve_cell(&self, space: &CellSpace, mut meter: WorkMeter) -> Result<Arc<Brush>, OverBudget> {
        let (world, brush) = (self.world, self.brush);
        let within_brush = |point: DVec3| point.clamp(brush.bounds().min, brush.bounds().max);
        let share_of = |cutter: &Brush| match cutter.bounds() {
            bounds if cutter.op() == Op::Intersect || bounds.size().max_element() > SMALL_CUTTER => {
                CutterShare::Clipped
            }
            bounds if space.holds(within_brush(bounds.centre())) => CutterShare::All,
            _ => CutterShare::None,
        };
        let own = world.cutters_of(brush, space.bounds).filter(|cutter| share_of(cutter) == CutterShare::All);
        let reach = Aabb::enclosing(own.map(Brush::bounds)).union(&space.bounds);
        let reach = Aabb::of([reach.min, reach.max].map(within_brush));
        let cutters = Vec::from_iter(world.cutters_of(brush, reach).map(without_keeping_polygons));
        let cutters = cutters.iter().map(|cutter| (cutter.as_ref(), share_of(cutter))).collect();
        let faces = FaceSet::new(world.carved_faces(brush, cutters, space, &mut meter)?);
        let is_sealed = world.is_sealed(brush, Some(&faces));
        let is_cut = faces.faces() != world.carved_faces(brush, Vec::new(), space, &mut meter)?;
        let division = Division { cell: space.id, reach, is_cut, work: meter.finish()?, halves: None };
        Ok(Arc::new(brush.as_cell(faces, is_sealed, division)))
    }
}

fn is_crossable(brush: &Brush) -> bool {
    brush.bounds().size().max_element() > SMALL_CUTTER
        && brush.is_drawn()
        && !matches!(brush.shape(), Shape::Skybox { .. })
}

/// The polygons of all the cutters would take about as much room as the faces that they leave.
fn without_keeping_polygons(cutter: &Brush) -> Cow<'_, Brush> {
    let is_quickly_made = cutter.shape().corner_count() <= 4 * limits::PLAIN_FACES
        && cutter.bounds().size().max_element() <= SMALL_CUTTER;
    if is_quickly_made && !cutter.has_polygons() { Cow::Owned(cutter.clone()) } else { Cow::Borrowed(cutter) }
}

fn reach_of(cell: &Brush) -> Aabb {
    cell.division.as_ref().map_or(Aabb::EVERYWHERE, |division| division.reach)
}

fn work_of(cell: &Brush) -> usize {
    cell.division.as_ref().map_or(0, |division| division.work)
}
