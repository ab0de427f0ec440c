//! Brings the world up to date with changed lines, redoing only what they can affect.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Brush, Chunk, ChunkKey, Entity, Face, Scenery, Skin, World};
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
    Brush(Box<Brush>),
    Entity(Box<Entity>),
}

/// Where the world has changed so far, which decides what else must be redone.
#[derive(Default)]
struct Damage {
    /// Faces that came or went.
    polygons: Vec<Polygon>,
    /// Where solid came or went: it can bury, or lay bare, a face that lies wholly inside.
    volumes: Vec<Aabb>,
    /// Where a cut came or went: it can lay bare any face that it touches.
    cuts: Vec<Aabb>,
}

impl World {
    pub(super) fn rebuild(&mut self, lines: &[LineId]) -> Rebuilt {
        let is_most = lines.len() * 2 > self.document.lines().len() && lines.len() > 64 || self.brushes.is_empty();
        let old = self.reread(lines);
        self.stamp = Stamp::new();
        if is_most { self.rebuild_everything() } else { self.rebuild_around(lines, &old) }
    }

    /// Returns the brushes that the lines had before.
    fn reread(&mut self, lines: &[LineId]) -> Vec<Brush> {
        let read: Vec<_> = lines.par_iter().map(|line| self.read(*line)).collect();
        let slots = lines.iter().map(|line| line.0 as usize + 1).fold(self.brushes.len(), usize::max);
        self.brushes.resize_with(slots, || None);
        let (mut old, mut has_new_scenery) = (Vec::new(), false);
        for (line, (item, faults)) in lines.iter().copied().zip(read) {
            old.extend(self.brushes[line.0 as usize].take().map(|brush| *brush));
            has_new_scenery |= self.entities.remove(&line).is_some();
            self.intersects.remove(&line);
            self.faults.remove(&line);
            self.faults.extend((!faults.is_empty()).then_some((line, faults)));
            match item {
                Some(Item::Brush(brush)) => {
                    self.intersects.extend((brush.is_cutter() && brush.op() == Op::Intersect).then_some(line));
                    self.brushes[line.0 as usize] = Some(brush);
                }
                Some(Item::Entity(entity)) => {
                    self.entities.insert(line, *entity);
                    has_new_scenery = true;
                }
                None => {}
            }
        }
        if has_new_scenery {
            self.scenery = Arc::new(Scenery::of(self.entities()));
        }
        old
    }

    fn read(&self, line: LineId) -> (Option<Item>, Vec<Fault>) {
        let Some(text) = self.document.line(line).map(|line| line.text()) else { return (None, Vec::new()) };
        let parsed = parse_line(&text);
        let mut faults = parsed.faults;
        let item = parsed.statement.map(|statement| {
            if statement.kind().is_brush() || statement.kind() == Kind::Skybox {
                Brush::new(line, &statement, &self.assets, &mut faults).map(|brush| Item::Brush(Box::new(brush)))
            } else {
                Entity::new(&statement, &self.assets, &mut faults).map(|entity| Item::Entity(Box::new(entity)))
            }
        });
        let item = item.and_then(|item| item.map_err(|error| faults.push(error)).ok());
        // Each face that inherits a key reports its fault again.
        faults.sort_by_key(|fault| fault.span.start);
        faults.dedup();
        (item, faults)
    }

    fn rebuild_everything(&mut self) -> Rebuilt {
        let entry = |brush: &Brush| (brush.line().0 as usize, brush.bounds());
        self.index = SpatialIndex::new(self.brushes().map(entry));
        self.subs = SpatialIndex::new(self.brushes().filter(|brush| is_sub(brush)).map(entry));
        let added: Vec<LineId> = self.brushes().filter(|brush| brush.op() == Op::Add).map(Brush::line).collect();
        self.recarve(&added, None);
        self.retrim(&added, None);

        let mut chunks: BTreeSet<ChunkKey> = self.chunks.drain().map(|(key, _)| key).collect();
        added.iter().for_each(|line| self.join_chunk(*line));
        chunks.extend(self.chunks.keys());
        Rebuilt { brushes: added.len(), chunks }
    }

    fn rebuild_around(&mut self, lines: &[LineId], old: &[Brush]) -> Rebuilt {
        let mut chunks = BTreeSet::new();
        for brush in old.iter().filter(|brush| brush.is_drawn()) {
            let key = ChunkKey::of(brush.bounds());
            self.chunks.entry(key).and_modify(|chunk| _ = chunk.brushes.remove(&brush.line()));
            chunks.insert(key);
        }
        for line in lines {
            let brush = self.brushes[line.0 as usize].as_deref();
            self.index.set(line.0 as usize, brush.map(Brush::bounds));
            self.subs.set(line.0 as usize, brush.filter(|brush| is_sub(brush)).map(Brush::bounds));
            self.join_chunk(*line);
        }

        let (mut damage, mut to_carve) = (Damage::default(), BTreeSet::new());
        let edited: FxHashSet<LineId> = lines.iter().copied().collect();
        for brush in old.iter().chain(lines.iter().filter_map(|line| self.brush(*line))) {
            if brush.is_cutter() {
                let everywhere = Aabb::around(glam::DVec3::ZERO, glam::DVec3::INFINITY);
                let reach = if is_sub(brush) { brush.bounds().grown(Welder::REACH) } else { everywhere };
                to_carve.extend(self.brushes_touching(reach).map(Brush::line));
                damage.cuts.push(reach);
            } else if brush.op() == Op::Add {
                to_carve.insert(brush.line());
                damage.volumes.push(brush.bounds());
                damage.polygons.extend(brush.carved().faces().iter().map(|face| face.polygon.clone()));
            }
        }
        to_carve.retain(|line| self.brush(*line).is_some_and(|brush| brush.op() == Op::Add));
        self.recarve(&Vec::from_iter(to_carve.iter().copied()), Some((&edited, &mut damage)));

        let mut redone = to_carve;
        for polygon in &damage.polygons {
            let near = polygon.bounds().grown(Welder::REACH);
            let shares_plane =
                |b: &&Brush| b.carved().touching(near).any(|(_, face)| face.polygon.shares_plane(polygon));
            redone.extend(self.brushes_touching(near).filter(|b| b.is_drawn()).filter(shares_plane).map(Brush::line));
        }
        self.retrim(&Vec::from_iter(redone.iter().copied()), Some((&edited, &mut damage)));

        chunks.extend(self.damaged(&damage).filter(|brush| brush.is_drawn()).map(|brush| ChunkKey::of(brush.bounds())));
        chunks.extend(
            lines.iter().filter_map(|l| self.brush(*l)).filter(|b| b.is_drawn()).map(|b| ChunkKey::of(b.bounds())),
        );
        for key in &chunks {
            match self.chunks.get_mut(key) {
                Some(chunk) if !chunk.brushes.is_empty() => chunk.stamp = Stamp::new(),
                _ => _ = self.chunks.remove(key),
            }
        }
        Rebuilt { brushes: redone.len(), chunks }
    }

    /// The brushes whose mesh the damage can change. A crate on a floor reaches no edge of it, and so leaves it be.
    fn damaged<'a>(&'a self, damage: &'a Damage) -> impl Iterator<Item = &'a Brush> {
        let at_edges = damage.polygons.iter().map(Polygon::bounds).chain(damage.volumes.iter().copied());
        let by_edges = at_edges.map(|bounds| bounds.grown(Welder::REACH)).flat_map(|near| {
            let reaches_edge = move |face: &Face| face.polygon.edges().any(|(a, b)| Aabb::of([a, b]).touches(&near));
            self.brushes_touching(near).filter(move |brush| {
                [brush.drawn(), brush.carved()]
                    .iter()
                    .any(|skin| skin.touching(near).any(|(_, face)| reaches_edge(face)))
            })
        });
        by_edges.chain(damage.cuts.iter().flat_map(|cut| self.brushes_touching(*cut)))
    }

    fn join_chunk(&mut self, line: LineId) {
        if let Some(brush) = self.brushes[line.0 as usize].as_ref().filter(|brush| brush.is_drawn()) {
            let new = || Chunk { brushes: BTreeSet::new(), stamp: Stamp::new() };
            self.chunks.entry(ChunkKey::of(brush.bounds())).or_insert_with(new).brushes.insert(line);
        }
    }

    fn recarve(&mut self, lines: &[LineId], mut record: Option<(&FxHashSet<LineId>, &mut Damage)>) {
        let carve = |brush: &Brush| {
            let skin = self.carve(brush).map(Box::new);
            (brush.line(), self.is_sealed(brush, skin.as_deref().unwrap_or(brush.whole())), skin)
        };
        let results: Vec<_> = lines.par_iter().filter_map(|line| self.brush(*line)).map(carve).collect();
        for (line, is_sealed, skin) in results {
            let Some(brush) = &mut self.brushes[line.0 as usize] else { continue };
            if let Some((edited, damage)) = &mut record {
                damage.compare(brush.carved(), skin.as_deref().unwrap_or(brush.whole()), edited);
                damage.volumes.extend((is_sealed != brush.is_sealed).then(|| brush.bounds()));
                // What was drawn before is kept for the comparison that follows trimming.
                let before = brush.drawn().clone();
                brush.trimmed = Some(Box::new(before));
            }
            (brush.carved, brush.is_sealed) = (skin, is_sealed);
        }
    }

    fn retrim(&mut self, lines: &[LineId], mut record: Option<(&FxHashSet<LineId>, &mut Damage)>) {
        let trim = |brush: &Brush| (brush.line(), brush.is_drawn().then(|| self.trim(brush)).flatten().map(Box::new));
        let results: Vec<_> = lines.par_iter().filter_map(|line| self.brush(*line)).map(trim).collect();
        for (line, skin) in results {
            let Some(brush) = &mut self.brushes[line.0 as usize] else { continue };
            if let Some((edited, damage)) = &mut record {
                damage.compare(brush.drawn(), skin.as_deref().unwrap_or(brush.carved()), edited);
            }
            brush.trimmed = skin;
        }
    }
}

fn is_sub(brush: &Brush) -> bool {
    brush.is_cutter() && brush.op() == Op::Sub
}

impl Damage {
    /// Records the faces that only one skin has, and those that wear the surface of an edited brush.
    fn compare(&mut self, before: &Skin, after: &Skin, edited: &FxHashSet<LineId>) {
        let hasher = RandomState::new();
        let print = |face: &Face| hasher.hash_one((face.source, bytemuck::cast_slice::<_, u64>(&face.polygon.points)));
        for (skin, other) in [(before, after), (after, before)] {
            let others: FxHashSet<u64> = other.faces().iter().map(print).collect();
            let changed =
                skin.faces().iter().filter(|face| edited.contains(&face.source) || !others.contains(&print(face)));
            self.polygons.extend(changed.map(|face| face.polygon.clone()));
        }
    }
}
