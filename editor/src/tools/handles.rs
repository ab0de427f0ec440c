//! The things to grab on a selection: gizmo arrows and rings, and dots for sides, vertices, lights and movers.

use std::{cmp::Ordering, f64::consts::TAU};

use glam::{DVec2, DVec3};
use ozone_engine::document::{ArgId, LineId};

use crate::view::{Viewport, distance_to_segment};

/// In points.
const GRAB_DISTANCE: f64 = 7.0;
/// A dot counts as this many points nearer than it is, so that it wins over a line through it.
const DOT_ADVANTAGE: f64 = 2.0;
const CIRCLE_SEGMENTS: u32 = 48;
/// Only this many brushes or lights get handles of their own, since more would hide the level.
pub(super) const MOST_OBJECTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandleKind {
    /// Along an axis.
    Arrow(usize),
    /// About an axis.
    Ring(usize),
    /// A side or a corner of the selection's box: -1, 0 or 1 on each axis.
    Side(DVec3),
    Vertex,
    Edge([DVec3; 2]),
    LightRadius(LineId),
    LightTarget(LineId),
    LightCone {
        line: LineId,
        cone: SpotCone,
    },
    /// The start of a new wire.
    Plug,
    /// Where the middle of a mover slides to, and how far that is.
    Travel {
        line: LineId,
        travel: DVec3,
    },
    Pivot(LineId),
    /// An end of the clip line.
    ClipPoint(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpotCone {
    Inner,
    Outer,
}

impl SpotCone {
    pub fn key(self) -> ArgId {
        match self {
            Self::Inner => ArgId::Inner,
            Self::Outer => ArgId::Outer,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub kind: HandleKind,
    pub at: DVec3,
    /// In the pane: one point for a dot, and otherwise the line that can be grabbed.
    pub path: Vec<DVec2>,
}

impl Handle {
    /// `None` behind the camera.
    pub(super) fn dot(viewport: &Viewport, kind: HandleKind, at: DVec3) -> Option<Self> {
        Self::line(viewport, kind, at, [at])
    }

    /// `None` if any of it is behind the camera.
    pub(super) fn line(
        viewport: &Viewport,
        kind: HandleKind,
        at: DVec3,
        points: impl IntoIterator<Item = DVec3>,
    ) -> Option<Self> {
        let path = points.into_iter().map(|point| viewport.project(point)).collect::<Option<_>>()?;
        Some(Self { kind, at, path })
    }

    pub(super) fn is_dot(&self) -> bool {
        self.path.len() == 1
    }

    pub(super) fn is_near(&self, at: DVec2) -> bool {
        self.distance(at) <= GRAB_DISTANCE
    }

    /// The nearer to the pointer wins. In one place a vertex wins over an edge, and then the nearer to the eye.
    pub(super) fn compare_for_grab(&self, other: &Self, viewport: &Viewport, at: DVec2) -> Ordering {
        let points_away = |handle: &Self| handle.distance(at).round() as i32;
        let is_edge = |handle: &Self| matches!(handle.kind, HandleKind::Edge(_));
        points_away(self)
            .cmp(&points_away(other))
            .then(is_edge(self).cmp(&is_edge(other)))
            .then(viewport.depth(self.at).total_cmp(&viewport.depth(other.at)))
    }

    fn distance(&self, at: DVec2) -> f64 {
        if let [dot] = self.path[..] {
            return dot.distance(at) - DOT_ADVANTAGE;
        }
        let distances = self.path.windows(2).map(|ends| distance_to_segment(at, [ends[0], ends[1]]));
        distances.fold(f64::MAX, f64::min)
    }
}

/// A circle with two spokes at right angles, as a closed line.
pub fn circle(centre: DVec3, [a, b]: [DVec3; 2]) -> impl Iterator<Item = DVec3> {
    (0..=CIRCLE_SEGMENTS).map(move |step| {
        let angle = DVec2::from_angle(TAU * f64::from(step) / f64::from(CIRCLE_SEGMENTS));
        centre + a * angle.x + b * angle.y
    })
}

/// The circle on a spot light's cone that is as far from the light as its target is.
pub struct ConeRim {
    pub centre: DVec3,
    pub radius: f64,
}

impl ConeRim {
    pub fn new(position: DVec3, target: DVec3, cosine: f64) -> Self {
        let cosine = cosine.clamp(-1.0, 1.0);
        let sine = (1.0 - cosine * cosine).sqrt();
        Self { centre: position.lerp(target, cosine), radius: position.distance(target) * sine }
    }
}
