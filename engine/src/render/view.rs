use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::Sketch;
use crate::{
    camera::{Camera, Frustum, Lens},
    diagnostics::Switches,
    document::LineId,
    geometry::Aabb,
    world::{Atmosphere, Prop},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// The game's picture.
    #[default]
    Lit,
    /// Textures without lights, fog or sky.
    Unlit,
    Wire,
}

/// What to draw of a world, and from where.
#[derive(Clone)]
pub struct View<'a> {
    pub camera: Camera,
    pub atmosphere: &'a Atmosphere,
    /// Drives flicker and panning.
    pub seconds: f64,
    pub switches: Switches,
    pub shading: Shading,
    /// Shows where there is no sky.
    pub background: Vec3,
    /// Brushes, props and heightmaps to leave out.
    pub hidden: Option<&'a FxHashSet<LineId>>,
    /// Quantum brushes within it are not drawn.
    pub observer: Option<Frustum>,
    /// Things that are not in the document, each where it is to be drawn in this frame.
    pub movers: &'a [Prop],
    /// Drawn last, in this order.
    pub sketches: &'a [Arc<Sketch>],
}

impl<'a> View<'a> {
    pub fn new(camera: Camera, atmosphere: &'a Atmosphere) -> Self {
        let (seconds, switches, shading, background, hidden, observer, movers, sketches) = Default::default();
        Self { camera, atmosphere, seconds, switches, shading, background, hidden, observer, movers, sketches }
    }

    /// Rises with the distance to the nearest point of a box.
    pub(super) fn distance_to(&self, bounds: &Aabb) -> f64 {
        let Camera { eye, lens, .. } = self.camera;
        match lens {
            Lens::Perspective(_) => bounds.distance_squared(eye),
            Lens::Orthographic(_) => {
                let forward = self.camera.forward();
                forward.dot(bounds.centre() - eye) - forward.abs().dot(bounds.size()) / 2.0
            }
        }
    }

    pub(super) fn hides(&self, line: Option<LineId>) -> bool {
        self.hidden.zip(line).is_some_and(|(hidden, line)| hidden.contains(&line))
    }
}
