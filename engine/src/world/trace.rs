//! Rays against the world. Shots, sight, picking and the audit all ask here.

use std::cell::Cell;

use glam::DVec3;

use super::{Brush, Contents, Face, FaceId, ObjectId, World};
use crate::{
    document::LineId,
    geometry::{Aabb, PolygonHit, TraceRay},
};

/// The index is not walked from near to far, so a long ray is tried a stretch at a time. These are where the
/// stretches end, in units.
const STRETCHES: [f64; 4] = [12.0, 48.0, 200.0, f64::INFINITY];
/// A ray no longer than this is tried whole.
const SHORT_RAY: f64 = 256.0;

/// Which of a brush's faces a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TracedFaces {
    /// What cutters leave, which is what bodies collide with.
    Carved,
    /// What is on screen: the carved faces, less what later brushes cover in the same plane.
    Drawn,
}

/// What stops a ray. Start from one of the constants, and replace what differs.
#[derive(Clone, Copy)]
pub struct TraceFilter<'a> {
    pub faces: TracedFaces,
    /// Whether brushes and terrain stop it from behind too. Props always do.
    pub hits_back_faces: bool,
    pub brush: &'a dyn Fn(&Brush) -> bool,
    /// Asked about each point where the ray meets a face, so that it can pass through holes and glass.
    pub face: &'a dyn Fn(&Face, DVec3) -> bool,
    /// `None` passes through all of them without looking.
    pub terrain: Option<&'a dyn Fn(LineId) -> bool>,
    pub prop: Option<&'a dyn Fn(LineId) -> bool>,
    /// Whether the collision meshes of solid props stop it, whatever `prop` says.
    pub hits_solid_props: bool,
}

impl TraceFilter<'_> {
    /// What is solid and never moves, apart from clip brushes: this stops shots and sight.
    pub const SOLID: Self = Self {
        faces: TracedFaces::Carved,
        hits_back_faces: true,
        brush: &|brush| brush.is_solid() && brush.is_fixed() && brush.contents() != Contents::Clip,
        face: &|_, _| true,
        terrain: Some(&|_| true),
        prop: None,
        hits_solid_props: true,
    };

    /// What is drawn, from the side on which it is drawn.
    pub const DRAWN: Self = Self {
        faces: TracedFaces::Drawn,
        hits_back_faces: false,
        brush: &|brush| brush.is_drawn(),
        prop: Some(&|_| true),
        hits_solid_props: false,
        ..Self::SOLID
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceHit {
    /// For the wall of a hole, this is the brush that was cut, and `face` names the cutter.
    pub object: ObjectId,
    /// `None` on terrain and props.
    pub face: Option<FaceId>,
    /// In lengths of the ray's direction.
    pub distance: f64,
    pub point: DVec3,
    /// Toward the side from which the ray came.
    pub normal: DVec3,
}

/// One ray's nearest hit so far.
struct Tracer {
    ray: TraceRay,
    nearest: Cell<Option<TraceHit>>,
}

impl Tracer {
    /// What is left of the ray.
    fn remaining(&self) -> TraceRay {
        self.nearest.get().map_or(self.ray, |hit| TraceRay { reach: hit.distance, ..self.ray })
    }

    /// A tie goes to the lower id, so that the order of the search never shows.
    fn offer(&self, object: ObjectId, face: Option<FaceId>, PolygonHit { distance, normal }: PolygonHit) {
        if self.nearest.get().is_none_or(|old| (distance, object, face) < (old.distance, old.object, old.face)) {
            self.nearest.set(Some(TraceHit { object, face, distance, point: self.ray.at(distance), normal }));
        }
    }
}

impl World {
    /// The first thing along the ray that the filter lets it hit.
    pub fn trace(&self, ray: TraceRay, filter: &TraceFilter) -> Option<TraceHit> {
        let tracer = Tracer { ray: ray.within_limits(), nearest: Cell::new(None) };
        self.trace_brushes(&tracer, filter);
        let offer = |line: LineId, hit: Option<PolygonHit>| {
            if let (Some(object), Some(hit)) = (self.object_on(line), hit) {
                tracer.offer(object, None, hit);
            }
        };
        if let Some(is_wanted) = filter.terrain {
            for (line, terrain) in self.entity_lists.terrains.iter().filter(|(line, _)| is_wanted(*line)) {
                offer(*line, terrain.trace(tracer.remaining(), filter.hits_back_faces));
            }
        }
        if let Some(is_wanted) = filter.prop {
            let near = self.entity_lists.props_matching(|bounds| tracer.remaining().crosses(bounds));
            for (line, prop) in near.filter(|(line, _)| is_wanted(*line)) {
                offer(*line, prop.trace(tracer.remaining()));
            }
        }
        if filter.hits_solid_props {
            for (line, prop) in self.entity_lists.solid_props_matching(|bounds| tracer.remaining().crosses(bounds)) {
                offer(*line, prop.trace_solid(tracer.remaining()));
            }
        }
        tracer.nearest.get()
    }

    fn trace_brushes(&self, tracer: &Tracer, filter: &TraceFilter) {
        let ray = tracer.ray;
        let length = ray.direction.length();
        let ends: &[f64] = if ray.reach * length <= SHORT_RAY { &[f64::INFINITY] } else { &STRETCHES };
        let mut from = ray.origin;
        for end in ends.iter().map(|units| units / length) {
            // It draws back as hits are found.
            let to = Cell::new(ray.at(end.min(tracer.remaining().reach)));
            let is_crossed = |bounds: &Aabb| bounds.grown(TraceRay::MARGIN).touches_segment(from, to.get());
            let brushes = self.brushes_matching(is_crossed).filter(|brush| (filter.brush)(brush));
            for brush in brushes.flat_map(|brush| brush.cells_matching(is_crossed)) {
                let faces = match filter.faces {
                    TracedFaces::Carved => brush.carved(),
                    TracedFaces::Drawn => self.trimmed(brush),
                };
                for (_, face) in faces.matching(is_crossed) {
                    let hit = tracer.remaining().hit(&face.polygon, filter.hits_back_faces);
                    if let Some(hit) = hit.filter(|hit| (filter.face)(face, ray.at(hit.distance))) {
                        tracer.offer(brush.id(), Some(face.id()), hit);
                        to.set(ray.at(end.min(hit.distance)));
                    }
                }
            }
            if tracer.remaining().reach <= end {
                return;
            }
            from = ray.at(end);
        }
    }
}
