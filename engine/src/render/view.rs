use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{Look, Sketch, Sprite};
use crate::{
    camera::{Camera, Frustum, Lens},
    diagnostics::{Switches, System},
    document::LineId,
    geometry::Aabb,
    world::{Atmosphere, Light, Prop},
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
    pub look: Look,
    /// Views that take turns each give their own number, so that each keeps its shadow maps.
    pub pane: usize,
    /// Shows where there is no sky.
    pub background: Vec3,
    /// Brushes, props and heightmaps to leave out.
    pub hidden: Option<&'a FxHashSet<LineId>>,
    /// Quantum brushes within it are not drawn.
    pub observer: Option<Frustum>,
    /// Things that are not in the document, each where it is to be drawn in this frame.
    pub movers: &'a [Prop],
    /// What the viewer holds. Walls never cut it, and it casts no shadow.
    pub held: &'a [Prop],
    /// Point lights of the moment. The first eight count.
    pub flashes: &'a [Light],
    pub sprites: &'a [Sprite],
    /// Also tries every shader that later frames may need, so that none of them stutters. Its picture is as usual.
    pub is_rehearsal: bool,
    /// Drawn last, in this order.
    pub sketches: &'a [Arc<Sketch>],
}

impl<'a> View<'a> {
    /// In the Period profile, with nothing added to the world.
    pub fn new(camera: Camera, atmosphere: &'a Atmosphere) -> Self {
        Self {
            camera,
            atmosphere,
            seconds: 0.0,
            switches: Switches::default(),
            shading: Shading::Lit,
            look: Look::period(),
            pane: 0,
            background: Vec3::ZERO,
            hidden: None,
            observer: None,
            movers: &[],
            held: &[],
            flashes: &[],
            sprites: &[],
            is_rehearsal: false,
            sketches: &[],
        }
    }

    /// For the systems that only the lit picture has.
    pub(super) fn shows(&self, system: System) -> bool {
        self.shading == Shading::Lit && self.switches.on(system)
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
