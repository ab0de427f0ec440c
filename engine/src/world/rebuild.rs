//! Brings the world up to date with changed lines, redoing only what they can affect.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Brush, Chunk, ChunkKey, Contents, Face, FaceSet, GeometryCache, ObjectId, World,
    brush::Division,
    cells::{CellKey, changed_cells},
    index::BrushIndex,
    resubdivide::{ChangedCells, OldBrushes},
};
use crate::{
    document::{LineId, Op},
    geometry::{Aabb, Polygon, SpatialIndex, Welder, WorkBudget},
    stamp::Stamp,
};

/// An edit of up to this many lines is redone in place, however small the world.
const SMALL_EDIT: usize = 64;

/// What an edit made the world redo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rebuilt {
    /// How many brushes, or cells of divided ones, went through CSG again.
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
    division: Option<Box<Division>>,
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
                self.brushes().flat_map(Brush::cells).for_each(|cell| _ = join_chunk(&mut chunks, cell));
                SpatialIndex::new(subs)
            },
        );
        let old = std::mem::replace(&mut self.chunks, chunks);
        let added: Vec<ObjectId> = self.brushes().filter(|brush| brush.op() == Op::Add).map(Brush::id).collect();
        // New brushes are as good as carved, unless a cutter reaches them.
        let is_cut =
            |brush: &Brush| self.cutters_of(brush, brush.bounds()).next().is_some() || self.is_much_crossed(brush);
        let to_carve: Vec<ObjectId> =
            added.par_iter().copied().filter(|id| !is_new || self.brush(*id).is_some_and(is_cut)).collect();
        self.recarve(&to_carve, &[Aabb::EVERYWHERE]);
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
                dirty.add_faces(self, brush);
            }
        }
        to_carve.retain(|id| self.brush(*id).is_some_and(|brush| brush.op() == Op::Add));

        let edited: FxHashSet<ObjectId> = edited.iter().copied().collect();
        let recarved = Vec::from_iter(to_carve.iter().filter_map(|id| self.brushes[id.index()].clone()));
        chunks.extend(self.recarve(&Vec::from_iter(to_carve), &dirty.cuts));
        let (mut before, mut changed) = (FxHashMap::default(), ChangedCells::default());
        for old in &recarved {
            let Some(new) = &self.brushes[old.id().index()] else { continue };
            if old.is_sealed != new.is_sealed || old.is_cut() != new.is_cut() {
                dirty.volumes.push(new.bounds());
            }
            if old.is_divided() != new.is_divided() {
                [old, new].into_iter().for_each(|brush| dirty.add_faces(self, brush));
                continue;
            }
            let cells = changed_cells(old, new);
            if new.is_divided() {
                changed.insert(new.id(), cells.iter().flatten().flatten().map(|cell| cell.bounds()).collect());
            }
            for change in cells {
                if let [Some(old), Some(new)] = change {
                    dirty.compare(old.carved(), new.carved(), &edited);
                    before.insert(old.cell_key(), old.clone());
                } else {
                    let faces = change.into_iter().flatten().flat_map(|cell| cell.carved().iter());
                    dirty.polygons.extend(faces.map(|face| face.polygon.clone()));
                }
            }
        }
        self.retrim(&mut before, &edited, &mut dirty);

        let mut old_brushes: OldBrushes = recarved.iter().map(|brush| (brush.id(), Some(&**brush))).collect();
        old_brushes.extend(edited.iter().map(|id| (*id, None)));
        old_brushes.extend(old.iter().map(|brush| (brush.id(), Some(&**brush))));
        let resubdivided = self.resubdivide(&old_brushes, &changed);
        dirty.volumes.extend(resubdivided.corners.iter().map(|corner| Aabb::of([*corner])));
        chunks.extend(resubdivided.cells.iter().filter_map(|key| Some(ChunkKey::of_cell(self.cell(*key)?))));

        self.add_dirty_chunks(&dirty, &mut chunks);
        for key in &chunks {
            if let Some(chunk) = self.chunks.get_mut(key) {
                chunk.stamp = Stamp::new();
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
            chunks.extend(brush.cells().filter_map(|cell| leave_chunk(&mut self.chunks, cell)));
        }
        for brush in edited.iter().filter_map(|id| self.brushes[id.index()].as_deref()) {
            self.index.insert(brush.id(), brush.bounds());
            self.subs.set(brush.id().index(), is_sub(brush).then(|| brush.bounds()));
            chunks.extend(join_chunk(&mut self.chunks, brush));
        }
        chunks
    }

    /// Adds those whose mesh may have changed. A crate on a floor reaches no edge of it, and so leaves it be.
    fn add_dirty_chunks(&self, dirty: &DirtyRegion, chunks: &mut BTreeSet<ChunkKey>) {
        let drawn_in = |bounds: Aabb| self.cells_touching(bounds).filter(|cell| cell.is_drawn());
        chunks.extend(dirty.cuts.iter().flat_map(|cut| drawn_in(*cut)).map(ChunkKey::of_cell));
        let at_edges = dirty.polygons.iter().map(Polygon::bounds).chain(dirty.volumes.iter().copied());
        for near in at_edges.map(|bounds| bounds.grown(Welder::REACH)) {
            for cell in drawn_in(near) {
                let key = ChunkKey::of_cell(cell);
                if !chunks.contains(&key) && (self.trimmed(cell).has_edge_in(near) || cell.carved().has_edge_in(near)) {
                    chunks.insert(key);
                }
            }
        }
    }

    /// Also forgets how they were trimmed. Of a divided brush it redoes the cells that `cuts` reach, and returns the
    /// chunks that this changes.
    fn recarve(&mut self, ids: &[ObjectId], cuts: &[Aabb]) -> BTreeSet<ChunkKey> {
        let budget = self.clipping_budget();
        let carve = |id: &ObjectId| Some(self.carving_of(self.brush(*id)?, cuts, &budget));
        let carvings: Vec<Option<Carving>> = ids.par_iter().map(carve).collect();
        let mut chunks = BTreeSet::new();
        for (id, carving) in ids.iter().zip(carvings) {
            let (Some(slot), Some(carving)) = (&mut self.brushes[id.index()], carving) else { continue };
            let old = (slot.is_divided() || carving.division.is_some()).then(|| slot.clone());
            let brush = Arc::make_mut(slot);
            brush.is_sealed = carving.is_sealed;
            brush.carved = carving.faces;
            brush.division = carving.division;
            brush.forget_drawn_faces();
            let line = brush.line();
            if let Some(old) = &old {
                let cells = changed_cells(old, slot);
                chunks.extend(cells.iter().filter_map(|[old, _]| leave_chunk(&mut self.chunks, (*old)?)));
                chunks.extend(cells.iter().filter_map(|[_, new]| join_chunk(&mut self.chunks, (*new)?)));
            }
            self.note_cutting(line, carving.is_over_budget);
        }
        chunks
    }

    fn carving_of(&self, brush: &Brush, cuts: &[Aabb], budget: &WorkBudget) -> Carving {
        let result = match self.divide(brush, cuts, budget) {
            Ok(Some(divided)) => {
                let Brush { carved: faces, division, is_sealed, .. } = Arc::unwrap_or_clone(divided);
                return Carving { faces, division, is_sealed, is_over_budget: false };
            }
            Ok(None) => self.carve(brush, &mut budget.meter()),
            Err(over) => Err(over),
        };
        let is_over_budget = result.is_err();
        let faces = result.ok().flatten().map(Arc::new);
        Carving { is_sealed: self.is_sealed(brush, faces.as_deref()), faces, division: None, is_over_budget }
    }

    /// Trims anew the cells in `before`, and adds to it those that share a plane with a changed face.
    fn retrim(
        &mut self,
        before: &mut FxHashMap<CellKey, Arc<Brush>>,
        edited: &FxHashSet<ObjectId>,
        dirty: &mut DirtyRegion,
    ) {
        let mut coplanar = BTreeSet::new();
        for polygon in &dirty.polygons {
            let near = polygon.bounds().grown(Welder::REACH);
            for cell in self.cells_touching(near).filter(|cell| cell.is_drawn()) {
                let faces = cell.carved().touching(near).filter(|(_, face)| face.polygon.shares_plane(polygon));
                coplanar.extend(faces.map(|(at, _)| (cell.cell_key(), at)));
            }
        }
        for near in dirty.volumes.iter().map(|volume| volume.grown(Welder::REACH)) {
            for liquid in self.cells_touching(near).filter(|brush| brush.contents() == Contents::Liquid) {
                coplanar.extend((0..liquid.carved().len()).map(|at| (liquid.cell_key(), at)));
            }
        }
        for (key, at) in coplanar {
            let Some(cell) = self.cell(key) else { continue };
            // A copy of the world may have drawn what this one has not, so any part of the face may have changed.
            if before.entry(key).or_insert_with(|| cell.clone()).trimmed.get().is_none() {
                dirty.polygons.push(cell.carved().faces()[at].polygon.clone());
            }
            if let Some(cell) = self.cell_mut(key) {
                cell.forget_drawn_faces();
            }
        }
        let drawn_before = before.iter().filter(|(_, old)| old.trimmed.get().is_some());
        let pairs = Vec::from_iter(drawn_before.filter_map(|(key, old)| Some((old, self.cell(*key)?))));
        pairs.par_iter().for_each(|(_, new)| {
            GeometryCache::new(self).changed_by_trimming(new);
        });
        for (old, new) in pairs {
            dirty.compare(self.trimmed(old), self.trimmed(new), edited);
        }
    }
}

/// `None` for a cell that shows nothing.
fn chunk_key(cell: &Brush) -> Option<ChunkKey> {
    (cell.is_drawn() && !cell.bounds().is_empty()).then(|| ChunkKey::of_cell(cell))
}

fn join_chunk(chunks: &mut FxHashMap<ChunkKey, Chunk>, cell: &Brush) -> Option<ChunkKey> {
    chunk_key(cell).inspect(|key| chunks.entry(*key).or_insert_with(Chunk::new).add(cell))
}

fn leave_chunk(chunks: &mut FxHashMap<ChunkKey, Chunk>, cell: &Brush) -> Option<ChunkKey> {
    let key = chunk_key(cell)?;
    let chunk = chunks.get_mut(&key)?;
    chunk.remove(cell);
    if chunk.brushes().len() == 0 {
        chunks.remove(&key);
    }
    Some(key)
}

fn is_sub(brush: &Brush) -> bool {
    brush.is_cutter() && brush.op() == Op::Sub
}

impl DirtyRegion {
    /// For a brush that comes or goes with all its cells, so that its faces matter only where other brushes are.
    fn add_faces(&mut self, world: &World, brush: &Brush) {
        let is_other = |other: &Brush| other.is_drawn() && other.id() != brush.id();
        let meets_others = |cell: &Brush| world.brushes_touching(cell.bounds().grown(Welder::REACH)).any(is_other);
        let cells = brush.cells().filter(|cell| !cell.is_divided() || meets_others(cell));
        self.polygons.extend(cells.flat_map(|cell| cell.carved().faces()).map(|face| face.polygon.clone()));
    }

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
