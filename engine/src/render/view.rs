use std::{hash::BuildHasher, sync::Arc};

use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashSet};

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
    /// The far parts of a large world may be missing, and come in later frames.
    pub loads_in_rings: bool,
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
            loads_in_rings: false,
            sketches: &[],
        }
    }

    /// For the systems that only the lit picture has.
    pub(super) fn shows(&self, system: System) -> bool {
        self.shading == Shading::Lit && self.switches.on(system)
    }

    /// How far in front of the eye a box starts and ends.
    pub(super) fn depths_of(&self, bounds: &Aabb) -> [f64; 2] {
        let forward = self.camera.forward();
        let (middle, reach) = (forward.dot(bounds.centre() - self.camera.eye), forward.abs().dot(bounds.size()) / 2.0);
        [middle - reach, middle + reach]
    }

    /// Orders boxes by the depth at which they start, and those that reach past the eye by their distance.
    pub(super) fn near_to_far(&self, bounds: &Aabb) -> u32 {
        let [depth, _] = self.depths_of(bounds);
        let is_around_eye = depth <= 0.0 && matches!(self.camera.lens, Lens::Perspective(_));
        sort_key(if is_around_eye { -1.0 / (1.0 + bounds.distance_squared(self.camera.eye)) } else { depth })
    }

    pub(super) fn by_centre(&self, bounds: &Aabb) -> u32 {
        let offset = bounds.centre() - self.camera.eye;
        sort_key(if let Lens::Perspective(_) = self.camera.lens {
            offset.length()
        } else {
            offset.dot(self.camera.forward())
        })
    }

    pub(super) fn hidden_digest(&self) -> u64 {
        // Each is mixed first, since the hash alone is linear and would give 1 and 4 the digest of 2 and 3.
        let hashes = self.hidden.into_iter().flatten().map(|line| FxBuildHasher.hash_one((line, 1)));
        hashes.fold(0, |all, hash| all.wrapping_add(hash.wrapping_mul(hash.swap_bytes())))
    }

    pub(super) fn hides(&self, line: Option<LineId>) -> bool {
        self.hidden.zip(line).is_some_and(|(hidden, line)| hidden.contains(&line))
    }
}

/// Orders as the number does.
pub(super) fn sort_key(number: f64) -> u32 {
    let bits = (number as f32).to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}
