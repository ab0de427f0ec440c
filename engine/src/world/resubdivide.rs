//! Finds the faces whose subdivision an edit changes, by moving a thin wall that stands on them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Brush, Face, GeometryCache, ObjectId, World,
    subdivision::{Cuts, WallLine, may_be_wall, wall_lines},
};
use crate::geometry::{EPSILON, Polygon};

/// The brushes that an edit has replaced or carved anew, as they were before it. `None` is one that is new.
pub(super) type OldBrushes<'a> = FxHashMap<ObjectId, Option<&'a Brush>>;

#[derive(Default)]
pub(super) struct Resubdivided {
    pub brushes: BTreeSet<ObjectId>,
    /// The corners of pieces that came or went. Neighbours are welded to them.
    pub corners: Vec<DVec3>,
}

/// What the changed brushes drew on one face, and what they draw now.
#[derive(Default)]
struct WallChange {
    old: Vec<WallLine>,
    new: Vec<WallLine>,
    differs: bool,
}

impl World {
    pub(super) fn resubdivide(&mut self, old: &OldBrushes) -> Resubdivided {
        let mut changed = Resubdivided::default();
        let cache = GeometryCache::new(self);
        for ((id, at), walls) in self.wall_changes(&cache, old).into_iter().filter(|(_, walls)| walls.differs) {
            let Some(brush) = self.brush(id) else { continue };
            let polygon = &cache.trimmed(brush).faces()[at].polygon;
            let others = self.brushes_touching(polygon.bounds().grown(EPSILON));
            let others = others.filter(|other| other.id() != id && !old.contains_key(&other.id()));
            let lasting = Vec::from_iter(others.flat_map(|other| cache.wall_lines(polygon, other)));
            let [before, after] = [walls.old, walls.new].map(|walls| {
                let cuts = Cuts::new(polygon, [walls, lasting.clone()].concat());
                cuts.apply(polygon, &mut self.trimming.meter()).unwrap_or_default()
            });
            changed.brushes.insert(id);
            let [before, after] = [before, after].map(|pieces| corners_of(&pieces));
            changed
                .corners
                .extend(before.symmetric_difference(&after).map(|bits| DVec3::from(bits.map(f64::from_bits))));
        }
        for id in &changed.brushes {
            if let Some(brush) = &mut self.brushes[id.index()] {
                Arc::make_mut(brush).subdivision = OnceLock::new();
            }
        }
        changed
    }

    /// By brush, and by the place of the face among its trimmed ones.
    fn wall_changes(&self, cache: &GeometryCache, old: &OldBrushes) -> BTreeMap<(ObjectId, usize), WallChange> {
        let was_opaque = |face: &Face| {
            let source = old.get(&face.source).copied().unwrap_or_else(|| self.brush(face.source));
            source.is_some_and(|source| source.mapping(face.polygon.plane.normal).surface.material.is_opaque())
        };
        let mut changes = BTreeMap::<_, WallChange>::new();
        for (id, before) in old {
            let [before, after] = [*before, self.brush(*id)].map(|wall| wall.filter(|wall| may_be_wall(wall)));
            let mut faces = BTreeMap::new();
            for reach in [before, after].into_iter().flatten().map(|wall| wall.bounds().grown(EPSILON)) {
                let near = self.brushes_touching(reach);
                for brush in near.filter(|brush| brush.id() != *id && brush.is_drawn() && !brush.is_mover()) {
                    let lit = cache.trimmed(brush).touching(reach).filter(|(_, face)| self.material(face).is_lit());
                    faces.extend(lit.map(|(at, face)| ((brush.id(), at), &face.polygon)));
                }
            }
            for (key, polygon) in faces {
                let old_lines = before.map_or(Vec::new(), |wall| wall_lines(polygon, wall, was_opaque).collect());
                let new_lines = after.map_or(Vec::new(), |wall| cache.wall_lines(polygon, wall));
                let change = changes.entry(key).or_default();
                change.differs |= old_lines != new_lines;
                change.old.extend(old_lines);
                change.new.extend(new_lines);
            }
        }
        changes
    }
}

fn corners_of(pieces: &[Polygon]) -> FxHashSet<[u64; 3]> {
    // Adding zero turns -0 into 0.
    pieces.iter().flat_map(|piece| &piece.points).map(|point| (point + 0.0).to_array().map(f64::to_bits)).collect()
}
