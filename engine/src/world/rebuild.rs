//! Brings the world up to date with changed lines, redoing only what they can affect.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, RandomState},
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Brush, Chunk, ChunkKey, Entity, Face, GeometryCache, EntityLists, FaceSet, World, index::BrushIndex, surface::SurfaceCache,
};
use crate::{
    document::{Kind, LineId, Op, parse_line},
    geometry::{Aabb, Polygon, SpatialIndex, Welder},
    problem::Fault,
    stamp::Stamp,
};

/// What an edit made the world redo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rebuilt {
    /// How many brushes went through CSG again.
    pub brushes: usize,
    pub chunks: BTreeSet<ChunkKey>,
}

enum Item {
    Brush(Arc<Brush>),
    Entity(Box<Entity>),
    /// Left to be read in its turn, when it is known how much room the others leave.
    Waiting,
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

impl World {
    /// `lines` are in the order of their ids.
    pub(super) fn rebuild(&mut self, lines: &[LineId]) -> Rebuilt {
        let is_new = self.brushes.is_empty();
        let is_most = lines.len() * 2 > self.document.lines().len() && lines.len() > 64 || is_new;
        let retried =
            Vec::from_iter(self.usage.refused.iter().copied().filter(|line| lines.binary_search(line).is_err()));
        let had_refused = !std::mem::take(&mut self.usage.refused).is_empty();
        let old = self.reread(lines);
        self.reread(&retried);
        (self.stamp, self.trimming) = (Stamp::new(), Arc::new(self.clipping_budget()));
        if is_most || had_refused || self.may_pass_limits(lines) {
            self.enforce_limits();
            self.rebuild_everything(is_new)
        } else {
            self.rebuild_around(lines, &old)
        }
    }

    /// Returns the brushes that the lines had before.
    fn reread(&mut self, lines: &[LineId]) -> Vec<Arc<Brush>> {
        let slots = lines.iter().map(|line| line.0 as usize + 1).fold(self.brushes.len(), usize::max);
        self.brushes.resize_with(slots, || None);
        let (mut old, mut has_new_entities) = (Vec::new(), false);
        for line in lines {
            old.extend(self.brushes[line.0 as usize].take().inspect(|brush| self.usage.remove(brush)));
            has_new_entities |= self.entities.remove(line).inspect(|entity| self.usage.remove_entity(entity)).is_some();
        }
        // A batch at a time, so that the list of what was read never takes much room.
        for batch in lines.chunks(1 << 14) {
            let read: Vec<_> =
                batch.par_iter().map_init(SurfaceCache::default, |known, line| self.read(*line, Some(known))).collect();
            for (line, read) in batch.iter().copied().zip(read) {
                let (item, faults) = if let (Some(Item::Waiting), _) = read { self.read(line, None) } else { read };
                self.intersects.remove(&line);
                self.faults.remove(&line);
                self.faults.extend((!faults.is_empty()).then_some((line, faults)));
                match item {
                    Some(Item::Brush(brush)) => {
                        self.intersects.extend((brush.is_cutter() && brush.op() == Op::Intersect).then_some(line));
                        self.usage.add(&brush);
                        self.brushes[line.0 as usize] = Some(brush);
                    }
                    Some(Item::Entity(entity)) => {
                        self.usage.add_entity(&entity);
                        self.entities.insert(line, *entity);
                        has_new_entities = true;
                    }
                    Some(Item::Waiting) => _ = self.usage.refused.insert(line),
                    None => {}
                }
            }
        }
        if has_new_entities {
            self.entity_lists = Arc::new(EntityLists::of(self.entities()));
        }
        old
    }

    /// `known` is given where lines are read at once.
    fn read(&self, line: LineId, known: Option<&mut SurfaceCache>) -> (Option<Item>, Vec<Fault>) {
        let Some(text) = self.document.line(line).map(|line| line.text()) else { return (None, Vec::new()) };
        let parsed = parse_line(&text);
        let mut faults = parsed.faults;
        let item = parsed.statement.map(|statement| match (statement.kind(), known) {
            (kind, Some(known)) if kind.is_brush() || kind == Kind::Skybox => {
                Brush::new((line, &text), &statement, &self.assets, known, &mut faults)
                    .map(|brush| Item::Brush(Arc::new(brush)))
            }
            (Kind::Heightmap | Kind::WindZone, Some(_)) => Ok(Item::Waiting),
            (_, None) if let Err(fault) = self.check_room(&statement) => {
                faults.push(fault);
                Ok(Item::Waiting)
            }
            _ => Entity::new(&statement, &self.assets, &mut faults).map(|entity| Item::Entity(Box::new(entity))),
        });
        let item = item.and_then(|item| item.map_err(|error| faults.push(error)).ok());
        // Each face that inherits a key reports its fault again.
        faults.sort_by_key(|fault| fault.span.start);
        faults.dedup();
        (item, faults)
    }

    fn rebuild_everything(&mut self, is_new: bool) -> Rebuilt {
        let subs = self.brushes().filter(|brush| is_sub(brush)).map(|brush| (brush.line().0 as usize, brush.bounds()));
        let mut chunks = FxHashMap::default();
        (self.index, self.subs) = rayon::join(
            || BrushIndex::new(self.brushes().map(|brush| (brush.line(), brush.bounds()))),
            || {
                self.brushes().for_each(|brush| join_chunk(&mut chunks, brush));
                SpatialIndex::new(subs)
            },
        );
        let old = std::mem::replace(&mut self.chunks, chunks);
        let added: Vec<LineId> = self.brushes().filter(|brush| brush.op() == Op::Add).map(Brush::line).collect();
        // New brushes are as good as carved, unless a cutter reaches them.
        let is_cut = |line: &LineId| self.brush(*line).is_some_and(|b| self.cutters_of(b, b.bounds()).next().is_some());
        self.recarve(&added.par_iter().copied().filter(|line| !is_new || is_cut(line)).collect::<Vec<_>>());
        Rebuilt { brushes: added.len(), chunks: old.keys().chain(self.chunks.keys()).copied().collect() }
    }

    fn rebuild_around(&mut self, lines: &[LineId], old: &[Arc<Brush>]) -> Rebuilt {
        let mut chunks = BTreeSet::new();
        for brush in old {
            self.index.remove(brush.line(), brush.bounds());
            self.subs.set(brush.line().0 as usize, None);
            if brush.is_drawn() {
                let key = ChunkKey::of(brush.bounds());
                self.chunks.entry(key).and_modify(|chunk| chunk.remove(brush));
                chunks.insert(key);
            }
        }
        for brush in lines.iter().filter_map(|line| self.brushes[line.0 as usize].as_deref()) {
            self.index.insert(brush.line(), brush.bounds());
            self.subs.set(brush.line().0 as usize, is_sub(brush).then(|| brush.bounds()));
            join_chunk(&mut self.chunks, brush);
        }

        let (mut dirty, mut to_carve) = (DirtyRegion::default(), BTreeSet::new());
        let edited: FxHashSet<LineId> = lines.iter().copied().collect();
        for brush in old.iter().map(Arc::as_ref).chain(lines.iter().filter_map(|line| self.brush(*line))) {
            if brush.is_cutter() {
                let reach = if is_sub(brush) { brush.bounds().grown(Welder::REACH) } else { Aabb::EVERYWHERE };
                to_carve.extend(self.brushes_touching(reach).map(Brush::line));
                dirty.cuts.push(reach);
            } else if brush.op() == Op::Add {
                to_carve.insert(brush.line());
                dirty.volumes.push(brush.bounds());
                dirty.polygons.extend(brush.carved().faces().iter().map(|face| face.polygon.clone()));
            }
        }
        to_carve.retain(|line| self.brush(*line).is_some_and(|brush| brush.op() == Op::Add));
        let mut before: FxHashMap<_, _> = to_carve.iter().filter_map(|line| self.shared(*line)).collect();
        self.recarve(&Vec::from_iter(to_carve));
        for (old, new) in before.values().filter_map(|old| Some((old, self.brush(old.line())?))) {
            dirty.compare(old.carved(), new.carved(), &edited);
            dirty.volumes.extend((old.is_sealed != new.is_sealed).then(|| new.bounds()));
        }
        self.retrim(&mut before, &edited, &mut dirty);

        chunks.extend(self.dirty_brushes(&dirty).filter(|brush| brush.is_drawn()).map(|brush| ChunkKey::of(brush.bounds())));
        chunks.extend(
            lines.iter().filter_map(|l| self.brush(*l)).filter(|b| b.is_drawn()).map(|b| ChunkKey::of(b.bounds())),
        );
        for key in &chunks {
            match self.chunks.get_mut(key) {
                Some(chunk) if chunk.brushes().len() > 0 => chunk.stamp = Stamp::new(),
                _ => _ = self.chunks.remove(key),
            }
        }
        Rebuilt { brushes: before.len(), chunks }
    }

    /// The brushes whose mesh the dirty region can change. A crate on a floor reaches no edge of it, and so leaves it be.
    fn dirty_brushes<'a>(&'a self, dirty: &'a DirtyRegion) -> impl Iterator<Item = &'a Brush> {
        let at_edges = dirty.polygons.iter().map(Polygon::bounds).chain(dirty.volumes.iter().copied());
        let by_edges = at_edges.map(|bounds| bounds.grown(Welder::REACH)).flat_map(move |near| {
            let is_reached =
                move |brush: &&Brush| self.drawn(brush).has_edge_in(near) || brush.carved().has_edge_in(near);
            self.brushes_touching(near).filter(is_reached)
        });
        by_edges.chain(dirty.cuts.iter().flat_map(|cut| self.brushes_touching(*cut)))
    }

    fn shared(&self, line: LineId) -> Option<(LineId, Arc<Brush>)> {
        Some((line, self.brushes[line.0 as usize].clone()?))
    }

    /// Also forgets how they were trimmed.
    fn recarve(&mut self, lines: &[LineId]) {
        let budget = self.clipping_budget();
        let carve = |brush: &Brush| {
            let carved = self.carve(brush, &mut budget.meter());
            let (is_given_up, faces) = (carved.is_err(), carved.ok().flatten().map(Arc::new));
            (is_given_up, (self.is_sealed(brush, faces.as_deref()), faces))
        };
        let results: Vec<_> = lines.par_iter().map(|line| self.brush(*line).map(carve)).collect();
        for (line, result) in lines.iter().zip(results) {
            if let Some((brush, (is_given_up, carved))) =
                self.brushes[line.0 as usize].as_mut().map(Arc::make_mut).zip(result)
            {
                ((brush.is_sealed, brush.carved), brush.trimmed) = (carved, OnceLock::new());
                self.note_cutting(*line, is_given_up);
            }
        }
    }

    /// Trims anew the brushes in `before`, and adds to it those that share a plane with the dirty region.
    fn retrim(&mut self, before: &mut FxHashMap<LineId, Arc<Brush>>, edited: &FxHashSet<LineId>, dirty: &mut DirtyRegion) {
        let mut flush = BTreeSet::new();
        for polygon in &dirty.polygons {
            let near = polygon.bounds().grown(Welder::REACH);
            for brush in self.brushes_touching(near).filter(|brush| brush.is_drawn()) {
                let faces = brush.carved().touching(near).filter(|(_, face)| face.polygon.shares_plane(polygon));
                flush.extend(faces.map(|(at, _)| (brush.line(), at)));
            }
        }
        for (line, at) in flush {
            let Some(brush) = &mut self.brushes[line.0 as usize] else { continue };
            // A copy of the world may have drawn what this one has not, so any part of the face may have changed.
            if before.entry(line).or_insert_with(|| brush.clone()).trimmed.get().is_none() {
                dirty.polygons.push(brush.carved().faces()[at].polygon.clone());
            }
            Arc::make_mut(brush).trimmed = OnceLock::new();
        }
        let known =
            Vec::from_iter(before.values().filter_map(|old| Some((old, old.trimmed.get()?, self.brush(old.line())?))));
        known.par_iter().for_each(|(.., new)| _ = GeometryCache::new(self).trimmed(new));
        for (old, trimmed, new) in known {
            dirty.compare(trimmed.as_deref().unwrap_or(old.carved()), self.drawn(new), edited);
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
    /// Records the faces that only one faces has, and those that wear the surface of an edited brush.
    fn compare(&mut self, before: &FaceSet, after: &FaceSet, edited: &FxHashSet<LineId>) {
        let hasher = RandomState::new();
        let print = |face: &Face| hasher.hash_one((face.source, bytemuck::cast_slice::<_, u64>(&face.polygon.points)));
        for (faces, other) in [(before, after), (after, before)] {
            let others: FxHashSet<u64> = other.faces().iter().map(print).collect();
            let changed =
                faces.faces().iter().filter(|face| edited.contains(&face.source) || !others.contains(&print(face)));
            self.polygons.extend(changed.map(|face| face.polygon.clone()));
        }
    }
}
