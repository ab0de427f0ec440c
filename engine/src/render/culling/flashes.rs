//! Finds the flashes in view, and how many of them each surface needs.
//!
//! A shader shows the first few, whether they reach it or not. They come from near to far, so what fills the screen
//! mostly needs only one or two.

use glam::{DVec3, DVec4};
use smallvec::SmallVec;

use crate::{
    geometry::Aabb,
    render::{resources::shader_constants::FLASHES, view::View},
};

struct VisibleFlash {
    /// Among the view's.
    place: usize,
    position: DVec3,
    radius: f64,
}

#[derive(Default)]
pub struct VisibleFlashes(SmallVec<[VisibleFlash; FLASHES]>);

/// A bit for each of the visible flashes.
#[derive(Clone, Copy)]
pub struct FlashSet(u32);

impl FlashSet {
    /// How many a shader must show to have all of these.
    pub fn shader_count(self) -> usize {
        self.0.checked_ilog2().map_or(0, |last| (last as usize + 1).next_power_of_two())
    }
}

impl VisibleFlashes {
    pub fn new(view: &View, may_see: impl Fn(&Aabb) -> bool) -> Self {
        let flashes = view.flashes.iter().take(FLASHES).enumerate();
        let visible = flashes.filter(|(_, flash)| flash.reach().is_none_or(|reach| may_see(&reach)));
        let visible = visible.map(|(place, flash)| VisibleFlash {
            place,
            position: flash.position,
            radius: flash.radius.unwrap_or(f64::INFINITY),
        });
        Self(visible.collect())
    }

    /// Among the view's, in the order that shaders have them in.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|flash| flash.place)
    }

    pub fn all(&self) -> FlashSet {
        self.matching(|_| true)
    }

    pub fn reaching(&self, bounds: &Aabb) -> FlashSet {
        self.matching(|flash| bounds.distance_squared(flash.position) < flash.radius * flash.radius)
    }

    /// Those of a set that also reach a plane, which is its normal and minus its offset.
    pub fn reaching_plane(&self, set: FlashSet, plane: DVec4) -> FlashSet {
        FlashSet(set.0 & self.matching(|flash| plane.dot(flash.position.extend(1.0)).abs() < flash.radius).0)
    }

    fn matching(&self, test: impl Fn(&VisibleFlash) -> bool) -> FlashSet {
        FlashSet(self.0.iter().enumerate().map(|(at, flash)| u32::from(test(flash)) << at).sum())
    }
}
