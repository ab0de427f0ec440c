//! Turns lines into the world's objects. Nothing downstream of this reads a statement.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Brush, Entity, EntityEntry, EntityLists, ObjectId, World, surface::SurfaceCache, wiring::WiredObject};
use crate::{
    document::{Kind, LineId, Op, parse_line},
    problem::Fault,
};

/// Lines are read a batch at a time, so that the list of results never takes much room.
const LINES_PER_BATCH: usize = 1 << 14;

enum LineContent {
    Nothing,
    Brush(Arc<Brush>),
    Entity(Box<Entity>),
    /// It counts toward a limit, so it is read in its turn, when it is known how much room the others leave.
    Deferred,
    /// They leave none.
    Refused,
}

struct ReadLine {
    content: LineContent,
    wired: Option<Arc<WiredObject>>,
    faults: Vec<Fault>,
}

impl World {
    /// Replaces the objects of these lines, and returns the brushes that they had before.
    pub(super) fn reread(&mut self, lines: &[LineId]) -> Vec<Arc<Brush>> {
        self.ids.assign(lines);
        self.brushes.grow_to(self.ids.count());
        let mut old_brushes = Vec::new();
        let mut have_entities_changed = false;
        for line in lines {
            let id = self.id_of(*line);
            if let Some(brush) = self.brushes[id.index()].take() {
                self.usage.remove(&brush);
                self.intersects.remove(&id);
                old_brushes.push(brush);
            }
            if self.wired.remove(&id).is_some() {
                self.wiring.take();
            }
            if let Some(entry) = self.entities.remove(&id) {
                self.usage.remove_entity(&entry.entity);
                have_entities_changed = true;
            }
        }
        for batch in lines.chunks(LINES_PER_BATCH) {
            let results: Vec<ReadLine> =
                batch.par_iter().map_init(SurfaceCache::default, |known, line| self.read(*line, Some(known))).collect();
            for (line, mut read) in batch.iter().copied().zip(results) {
                if matches!(read.content, LineContent::Deferred) {
                    read = self.read(line, None);
                }
                have_entities_changed |= matches!(read.content, LineContent::Entity(_));
                self.store(line, read);
            }
        }
        if have_entities_changed {
            self.entity_lists = Arc::new(EntityLists::of(self.entities()));
            self.patch_terrains();
            self.wiring.take();
        }
        old_brushes
    }

    fn id_of(&self, line: LineId) -> ObjectId {
        self.ids.find(line).expect("a line is given its id before it is read")
    }

    fn store(&mut self, line: LineId, ReadLine { content, wired, faults }: ReadLine) {
        let id = self.id_of(line);
        if let Some(wired) = wired {
            self.wired.insert(id, wired);
            self.wiring.take();
        }
        if faults.is_empty() {
            self.faults.remove(&line);
        } else {
            self.faults.insert(line, faults);
        }
        match content {
            LineContent::Brush(brush) => {
                if brush.is_cutter() && brush.op() == Op::Intersect {
                    self.intersects.insert(id);
                }
                self.usage.add(&brush);
                self.brushes[id.index()] = Some(brush);
            }
            LineContent::Entity(entity) => {
                self.usage.add_entity(&entity);
                self.entities.insert(id, EntityEntry { line, entity: *entity });
            }
            LineContent::Refused => {
                self.usage.refused.insert(line);
            }
            LineContent::Nothing | LineContent::Deferred => {}
        }
    }

    /// `known` is given while lines are read in parallel, and not when a deferred one has its turn.
    fn read(&self, line: LineId, known: Option<&mut SurfaceCache>) -> ReadLine {
        let placed = self.document.line(line).filter(|_| !self.prefabs.is_in_block(line));
        let text = placed.map(|line| line.text()).unwrap_or_default();
        let parsed = parse_line(&text);
        let mut faults = parsed.faults;
        let id = self.id_of(line);
        let content =
            parsed.statement.as_ref().map_or(Ok(LineContent::Nothing), |statement| match (statement.kind(), known) {
                (Kind::Prefab | Kind::End | Kind::Instance, _) => Ok(LineContent::Nothing),
                (kind, Some(known)) if kind.is_brush() || kind == Kind::Skybox => {
                    let brush = Brush::new(id, line, &text, statement, &self.assets, known, &mut faults)?;
                    Ok(LineContent::Brush(Arc::new(brush)))
                }
                (Kind::Heightmap | Kind::TerrainPatch | Kind::WindZone, Some(_)) => Ok(LineContent::Deferred),
                (_, None) if let Err(fault) = self.check_room(statement) => {
                    faults.push(fault);
                    Ok(LineContent::Refused)
                }
                _ => Ok(LineContent::Entity(Box::new(Entity::new(id, statement, &self.assets, &mut faults)?))),
            });
        let content = content.unwrap_or_else(|error: Fault| {
            faults.push(error);
            LineContent::Nothing
        });
        let bounds = match &content {
            LineContent::Brush(brush) => Some(brush.bounds()),
            LineContent::Entity(entity) => entity.bounds(),
            _ => None,
        };
        let wired =
            parsed.statement.as_ref().zip(bounds).and_then(|(statement, bounds)| {
                WiredObject::new(id, line, statement, bounds, &mut faults).map(Arc::new)
            });
        // Each face that inherits a key reports its fault again.
        faults.sort_by_key(|fault| fault.span.start);
        faults.dedup();
        ReadLine { content, wired, faults }
    }
}
