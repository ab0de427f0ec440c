//! Finds the faces whose subdivision an edit changes, by moving a thin wall that stands on them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Brush, Face, GeometryCache, ObjectId, World,
    cells::CellKey,
    subdivision::{Cuts, THICKEST_WALL, WallLine, may_be_wall, wall_lines},
};
use crate::geometry::{Aabb, EPSILON, Polygon};

/// The brushes that an edit has replaced or carved anew, as they were before it. `None` is one that is new.
pub(super) type OldBrushes<'a> = FxHashMap<ObjectId, Option<&'a Brush>>;

/// For each of those that was divided and still is, the bounds of the cells that came or went.
pub(super) type ChangedCells = FxHashMap<ObjectId, Vec<Aabb>>;

#[derive(Default)]
pub(super) struct Resubdivided {
    pub cells: BTreeSet<CellKey>,
    /// The corners of pieces that came or went. Neighbours are welded to them.
    pub corners: Vec<DVec3>,
}

/// What the changed brushes drew on one face, and what they draw now.
#[derive(Default)]
struct WallChange {
    brushes: BTreeSet<ObjectId>,
    old: Vec<WallLine>,
    new: Vec<WallLine>,
    differs: bool,
}

impl World {
    pub(super) fn resubdivide(&mut self, old: &OldBrushes, cells: &ChangedCells) -> Resubdivided {
        let mut changed = Resubdivided::default();
        let cache = GeometryCache::new(self);
        for ((key, at), walls) in self.wall_changes(&cache, old, cells).into_iter().filter(|(_, walls)| walls.differs) {
            let Some(brush) = self.cell(key) else { continue };
            let polygon = &cache.trimmed(brush).faces()[at].polygon;
            let others = self.brushes_touching(polygon.bounds().grown(EPSILON));
            let others = others.filter(|other| other.id() != brush.id() && !walls.brushes.contains(&other.id()));
            let lasting = Vec::from_iter(others.flat_map(|other| cache.wall_lines(polygon, other)));
            let [before, after] = [walls.old, walls.new].map(|walls| {
                let cuts = Cuts::new(polygon, [walls, lasting.clone()].concat());
                cuts.apply(polygon, &mut self.trimming.meter()).unwrap_or_default()
            });
            changed.cells.insert(key);
            let [before, after] = [before, after].map(|pieces| corners_of(&pieces));
            changed
                .corners
                .extend(before.symmetric_difference(&after).map(|bits| DVec3::from(bits.map(f64::from_bits))));
        }
        for key in &changed.cells {
            if let Some(cell) = self.cell_mut(*key) {
                cell.subdivision = OnceLock::new();
            }
        }
        changed
    }

    /// By cell, and by the place of the face among its trimmed ones.
    fn wall_changes(
        &self,
        cache: &GeometryCache,
        old: &OldBrushes,
        cells: &ChangedCells,
    ) -> BTreeMap<(CellKey, usize), WallChange> {
        let was_opaque = |face: &Face| {
            let source = old.get(&face.source).copied().unwrap_or_else(|| self.brush(face.source));
            source.is_some_and(|source| source.mapping(face.polygon.plane.normal).surface.material.is_opaque())
        };
        let mut changes = BTreeMap::<_, WallChange>::new();
        for (id, before) in old {
            let [before, after] = [*before, self.brush(*id)].map(|wall| wall.filter(|wall| may_be_wall(wall)));
            let mut faces = BTreeMap::new();
            for reach in wall_reaches([before, after], cells.get(id)).into_iter().map(|reach| reach.grown(EPSILON)) {
                let near = self.cells_touching(reach);
                for brush in near.filter(|brush| brush.id() != *id && brush.is_drawn() && !brush.is_mover()) {
                    let lit = cache.trimmed(brush).touching(reach).filter(|(_, face)| self.material(face).is_lit());
                    faces.extend(lit.map(|(at, face)| ((brush.cell_key(), at), &face.polygon)));
                }
            }
            for (key, polygon) in faces {
                let old_lines = before.map_or(Vec::new(), |wall| wall_lines(polygon, wall, was_opaque).collect());
                let new_lines = after.map_or(Vec::new(), |wall| cache.wall_lines(polygon, wall));
                let change = changes.entry(key).or_default();
                change.brushes.insert(*id);
                change.differs |= old_lines != new_lines;
                change.old.extend(old_lines);
                change.new.extend(new_lines);
            }
        }
        changes
    }
}

/// Around the sides of a brush whose lines may have changed. A side's line depends on how far away the other side is.
fn wall_reaches(versions: [Option<&Brush>; 2], changed_cells: Option<&Vec<Aabb>>) -> Vec<Aabb> {
    let ([_, Some(wall)], Some(changed)) = (versions, changed_cells) else {
        return versions.into_iter().flatten().map(Brush::bounds).collect();
    };
    let around = changed.iter().map(|cell| cell.grown(THICKEST_WALL + 2.0 * EPSILON));
    let near = around.flat_map(|around| wall.cells_matching(move |cell| cell.touches(&around)));
    let near = BTreeMap::from_iter(near.map(|cell| (cell.cell_id(), cell.bounds())));
    changed.iter().copied().chain(near.into_values()).collect()
}

fn corners_of(pieces: &[Polygon]) -> FxHashSet<[u64; 3]> {
    // Adding zero turns -0 into 0.
    pieces.iter().flat_map(|piece| &piece.points).map(|point| (point + 0.0).to_array().map(f64::to_bits)).collect()
}
