//! Brings the world up to date with changed lines, redoing only what they can affect.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Brush, Chunk, ChunkKey, Contents, Face, FaceSet, GeometryCache, ObjectId, World, index::BrushIndex,
    resubdivide::OldBrushes,
};
use crate::{
    document::{LineId, Op},
    geometry::{Aabb, Polygon, SpatialIndex, Welder},
    stamp::Stamp,
};

/// An edit of up to this many lines is redone in place, however small the world.
const SMALL_EDIT: usize = 64;

/// What an edit made the world redo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rebuilt {
    /// How many brushes went through CSG again.
    pub brushes: usize,
    pub chunks: BTreeSet<ChunkKey>,
}

/// Where the world has changed so far, which decides what else must be redone.
#[derive(Default)]
struct DirtyRegion {
    /// Faces that came or went.
    polygons: Vec<Polygon>,
    /// Where solid came or went: it can bury, or lay bare, a face that lies wholly inside.
    volumes: Vec<Aabb>,
    /// Where a cut came or went: it can lay bare any face that it touches.
    cuts: Vec<Aabb>,
}

/// What CSG made of one brush.
struct Carving {
    /// `None` where it is left whole.
    faces: Option<Arc<FaceSet>>,
    is_sealed: bool,
    is_over_budget: bool,
}

impl World {
    /// `lines` are in the order of their ids.
    pub(super) fn rebuild(&mut self, lines: &[LineId]) -> Rebuilt {
        let is_new = self.brushes.is_empty();
        let is_most = lines.len() * 2 > self.document.lines().len() && lines.len() > SMALL_EDIT;
        let refused = std::mem::take(&mut self.usage.refused);
        let retried = Vec::from_iter(refused.iter().copied().filter(|line| lines.binary_search(line).is_err()));
        let old = self.reread(lines);
        self.reread(&retried);
        self.stamp = Stamp::new();
        self.trimming = Arc::new(self.clipping_budget());
        if is_new || is_most || !refused.is_empty() || self.may_pass_limits(lines) {
            self.enforce_limits();
            self.rebuild_everything(is_new)
        } else {
            let edited = Vec::from_iter(lines.iter().filter_map(|line| self.ids.find(*line)));
            self.rebuild_around(&edited, &old)
        }
    }

    fn rebuild_everything(&mut self, is_new: bool) -> Rebuilt {
        let subs = self.brushes().filter(|brush| is_sub(brush)).map(|brush| (brush.id().index(), brush.bounds()));
        let mut chunks = FxHashMap::default();
        (self.index, self.subs) = rayon::join(
            || BrushIndex::new(self.brushes().map(|brush| (brush.id(), brush.bounds()))),
            || {
                self.brushes().for_each(|brush| join_chunk(&mut chunks, brush));
                SpatialIndex::new(subs)
            },
        );
        let old = std::mem::replace(&mut self.chunks, chunks);
        let added: Vec<ObjectId> = self.brushes().filter(|brush| brush.op() == Op::Add).map(Brush::id).collect();
        // New brushes are as good as carved, unless a cutter reaches them.
        let is_cut = |brush: &Brush| self.cutters_of(brush, brush.bounds()).next().is_some();
        let to_carve: Vec<ObjectId> =
            added.par_iter().copied().filter(|id| !is_new || self.brush(*id).is_some_and(is_cut)).collect();
        self.recarve(&to_carve);
        Rebuilt { brushes: added.len(), chunks: old.keys().chain(self.chunks.keys()).copied().collect() }
    }

    fn rebuild_around(&mut self, edited: &[ObjectId], old: &[Arc<Brush>]) -> Rebuilt {
        let mut chunks = self.reindex(edited, old);

        let mut dirty = DirtyRegion::default();
        let mut to_carve = BTreeSet::new();
        for brush in old.iter().map(Arc::as_ref).chain(edited.iter().filter_map(|id| self.brush(*id))) {
            if brush.is_cutter() {
                let reach = if is_sub(brush) { brush.bounds().grown(Welder::REACH) } else { Aabb::EVERYWHERE };
                to_carve.extend(self.brushes_touching(reach).map(Brush::id));
                dirty.cuts.push(reach);
            } else if brush.op() == Op::Add {
                to_carve.insert(brush.id());
                dirty.volumes.push(brush.bounds());
                dirty.polygons.extend(brush.carved().faces().iter().map(|face| face.polygon.clone()));
            }
        }
        to_carve.retain(|id| self.brush(*id).is_some_and(|brush| brush.op() == Op::Add));

        let edited: FxHashSet<ObjectId> = edited.iter().copied().collect();
        let mut before: FxHashMap<ObjectId, Arc<Brush>> =
            to_carve.iter().filter_map(|id| Some((*id, self.brushes[id.index()].clone()?))).collect();
        self.recarve(&Vec::from_iter(to_carve));
        for old in before.values() {
            let Some(new) = self.brush(old.id()) else { continue };
            dirty.compare(old.carved(), new.carved(), &edited);
            if old.is_sealed != new.is_sealed || old.is_cut() != new.is_cut() {
                dirty.volumes.push(new.bounds());
            }
        }
        let recarved = Vec::from_iter(before.values().cloned());
        self.retrim(&mut before, &edited, &mut dirty);

        let mut old_brushes: OldBrushes = recarved.iter().map(|brush| (brush.id(), Some(&**brush))).collect();
        old_brushes.extend(edited.iter().map(|id| (*id, None)));
        old_brushes.extend(old.iter().map(|brush| (brush.id(), Some(&**brush))));
        let resubdivided = self.resubdivide(&old_brushes);
        dirty.volumes.extend(resubdivided.corners.iter().map(|corner| Aabb::of([*corner])));
        chunks.extend(resubdivided.brushes.iter().filter_map(|id| Some(ChunkKey::of(self.brush(*id)?.bounds()))));

        let changed = self.dirty_brushes(&dirty).filter(|brush| brush.is_drawn());
        chunks.extend(changed.map(|brush| ChunkKey::of(brush.bounds())));
        for key in &chunks {
            match self.chunks.get_mut(key) {
                Some(chunk) if chunk.brushes().len() > 0 => chunk.stamp = Stamp::new(),
                _ => _ = self.chunks.remove(key),
            }
        }
        Rebuilt { brushes: before.len(), chunks }
    }

    /// Takes the old brushes out of the indices and chunks, puts the new ones in, and returns those chunks.
    fn reindex(&mut self, edited: &[ObjectId], old: &[Arc<Brush>]) -> BTreeSet<ChunkKey> {
        let mut chunks = BTreeSet::new();
        for brush in old {
            self.index.remove(brush.id(), brush.bounds());
            self.subs.set(brush.id().index(), None);
            if brush.is_drawn() {
                let key = ChunkKey::of(brush.bounds());
                self.chunks.entry(key).and_modify(|chunk| chunk.remove(brush));
                chunks.insert(key);
            }
        }
        for brush in edited.iter().filter_map(|id| self.brushes[id.index()].as_deref()) {
            self.index.insert(brush.id(), brush.bounds());
            self.subs.set(brush.id().index(), is_sub(brush).then(|| brush.bounds()));
            join_chunk(&mut self.chunks, brush);
            if brush.is_drawn() {
                chunks.insert(ChunkKey::of(brush.bounds()));
            }
        }
        chunks
    }

    /// The brushes whose mesh may have changed. A crate on a floor reaches no edge of it, and so leaves it be.
    fn dirty_brushes<'a>(&'a self, dirty: &'a DirtyRegion) -> impl Iterator<Item = &'a Brush> {
        let at_edges = dirty.polygons.iter().map(Polygon::bounds).chain(dirty.volumes.iter().copied());
        let by_edges = at_edges.map(|bounds| bounds.grown(Welder::REACH)).flat_map(move |near| {
            let is_reached =
                move |brush: &&Brush| self.trimmed(brush).has_edge_in(near) || brush.carved().has_edge_in(near);
            self.brushes_touching(near).filter(is_reached)
        });
        by_edges.chain(dirty.cuts.iter().flat_map(|cut| self.brushes_touching(*cut)))
    }

    /// Also forgets how they were trimmed.
    fn recarve(&mut self, ids: &[ObjectId]) {
        let budget = self.clipping_budget();
        let carve = |brush: &Brush| {
            let result = self.carve(brush, &mut budget.meter());
            let is_over_budget = result.is_err();
            let faces = result.ok().flatten().map(Arc::new);
            Carving { is_sealed: self.is_sealed(brush, faces.as_deref()), faces, is_over_budget }
        };
        let carvings: Vec<Option<Carving>> = ids.par_iter().map(|id| self.brush(*id).map(carve)).collect();
        for (id, carving) in ids.iter().zip(carvings) {
            let (Some(brush), Some(carving)) = (&mut self.brushes[id.index()], carving) else { continue };
            let brush = Arc::make_mut(brush);
            brush.is_sealed = carving.is_sealed;
            brush.carved = carving.faces;
            brush.forget_drawn_faces();
            let line = brush.line();
            self.note_cutting(line, carving.is_over_budget);
        }
    }

    /// Trims anew the brushes in `before`, and adds to it those that share a plane with a changed face.
    fn retrim(
        &mut self,
        before: &mut FxHashMap<ObjectId, Arc<Brush>>,
        edited: &FxHashSet<ObjectId>,
        dirty: &mut DirtyRegion,
    ) {
        let mut coplanar = BTreeSet::new();
        for polygon in &dirty.polygons {
            let near = polygon.bounds().grown(Welder::REACH);
            for brush in self.brushes_touching(near).filter(|brush| brush.is_drawn()) {
                let faces = brush.carved().touching(near).filter(|(_, face)| face.polygon.shares_plane(polygon));
                coplanar.extend(faces.map(|(at, _)| (brush.id(), at)));
            }
        }
        for near in dirty.volumes.iter().map(|volume| volume.grown(Welder::REACH)) {
            for liquid in self.brushes_touching(near).filter(|brush| brush.contents() == Contents::Liquid) {
                coplanar.extend((0..liquid.carved().faces().len()).map(|at| (liquid.id(), at)));
            }
        }
        for (id, at) in coplanar {
            let Some(brush) = &mut self.brushes[id.index()] else { continue };
            // A copy of the world may have drawn what this one has not, so any part of the face may have changed.
            if before.entry(id).or_insert_with(|| brush.clone()).trimmed.get().is_none() {
                dirty.polygons.push(brush.carved().faces()[at].polygon.clone());
            }
            Arc::make_mut(brush).forget_drawn_faces();
        }
        let drawn_before = before.values().filter(|old| old.trimmed.get().is_some());
        let pairs = Vec::from_iter(drawn_before.filter_map(|old| Some((old, self.brush(old.id())?))));
        pairs.par_iter().for_each(|(_, new)| {
            GeometryCache::new(self).changed_by_trimming(new);
        });
        for (old, new) in pairs {
            dirty.compare(self.trimmed(old), self.trimmed(new), edited);
        }
    }
}

fn join_chunk(chunks: &mut FxHashMap<ChunkKey, Chunk>, brush: &Brush) {
    if brush.is_drawn() {
        chunks.entry(ChunkKey::of(brush.bounds())).or_insert_with(Chunk::new).add(brush);
    }
}

fn is_sub(brush: &Brush) -> bool {
    brush.is_cutter() && brush.op() == Op::Sub
}

impl DirtyRegion {
    /// Records the faces that only one of the sets has, and those that have the surface of an edited brush.
    fn compare(&mut self, before: &FaceSet, after: &FaceSet, edited: &FxHashSet<ObjectId>) {
        let hasher = RandomState::new();
        let hash = |face: &Face| hasher.hash_one((face.source, bytemuck::cast_slice::<_, u64>(&face.polygon.points)));
        for (set, other) in [(before, after), (after, before)] {
            let others: FxHashSet<u64> = other.faces().iter().map(hash).collect();
            let changed =
                set.faces().iter().filter(|face| edited.contains(&face.source) || !others.contains(&hash(face)));
            self.polygons.extend(changed.map(|face| face.polygon.clone()));
        }
    }
}
