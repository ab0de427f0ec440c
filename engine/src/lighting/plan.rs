//! Which regions are lit while they are out of sight, and how finely any region is, within a fixed budget of texels.

use super::{
    detail::{COARSEST_LEVEL, Viewer, texel_width},
    region::LightRegion,
};
use crate::geometry::{Aabb, SpatialIndex};

const TEXEL_BUDGET: f32 = 1.3e6;
/// All within this distance is lit, more coarsely if it would pass the budget.
const ALWAYS_LIT: f64 = 160.0;
/// Nothing out of sight is lit beyond this distance.
const FARTHEST: f64 = 768.0;
/// A pane that has not been drawn for this many frames has no more say.
const PANE_FRAMES: u64 = 16;

struct PaneViewer {
    pane: usize,
    viewer: Viewer,
    last_drawn: u64,
}

#[derive(Default)]
pub struct LightPlan {
    viewers: Vec<PaneViewer>,
    /// The viewers that it was made for.
    made_for: Vec<Viewer>,
    /// Added to every level.
    bias: u8,
    /// The regions to light, nearest first, each after its distance.
    regions: Vec<(f32, usize)>,
}

impl LightPlan {
    /// Returns whether the viewers have moved so far that it should be made again.
    pub fn look_from(&mut self, pane: usize, viewer: Viewer, frame: u64) -> bool {
        self.viewers.retain(|other| other.pane != pane && other.last_drawn + PANE_FRAMES > frame);
        let place = self.viewers.partition_point(|other| other.pane < pane);
        self.viewers.insert(place, PaneViewer { pane, viewer, last_drawn: frame });
        !self.viewers.iter().map(|pane| pane.viewer.rounded()).eq(self.made_for.iter().copied())
    }

    pub fn pane_count(&self) -> usize {
        self.viewers.len()
    }

    /// `finest` is the width of the finest texels.
    pub fn make<'a>(&mut self, index: &SpatialIndex, region: impl Fn(usize) -> &'a LightRegion, finest: f32) {
        self.made_for.clear();
        self.made_for.extend(self.viewers.iter().map(|pane| pane.viewer.rounded()));
        let viewers = &self.made_for;
        let distance = |id| viewers.iter().map(|viewer| viewer.distance_to(region(id))).fold(f64::MAX, f64::min) as f32;
        let is_near =
            |bounds: &Aabb| viewers.iter().any(|viewer| bounds.distance_squared(viewer.eye) <= FARTHEST * FARTHEST);
        self.regions.clear();
        self.regions.extend(index.matching(is_near).map(|id| (distance(id), id)));
        self.regions.sort_unstable_by_key(|(distance, id)| (distance.to_bits(), *id));

        let texels = |id: usize, bias: u8| {
            let level = viewers.iter().map(|viewer| viewer.level(region(id), finest)).min().unwrap_or(0);
            region(id).texel_count(texel_width(finest, level + bias))
        };
        let near = &self.regions[..self.regions.partition_point(|(distance, _)| f64::from(*distance) <= ALWAYS_LIT)];
        let near_texels = |bias| near.iter().map(|(_, id)| texels(*id, bias)).sum::<f32>();
        // Each chart has a few texels at any level, so in a dense place a coarser one may gain next to nothing.
        let allowed = TEXEL_BUDGET.max(1.25 * near_texels(COARSEST_LEVEL));
        self.bias = (0..COARSEST_LEVEL).find(|bias| near_texels(*bias) <= allowed).unwrap_or(COARSEST_LEVEL);
        let mut total = 0.0;
        let fitting = self.regions.iter().take_while(|(_, id)| {
            total += texels(*id, self.bias);
            total <= allowed
        });
        let count = fitting.count();
        self.regions.truncate(count);
    }

    pub fn regions(&self) -> impl ExactSizeIterator<Item = usize> {
        self.regions.iter().map(|(_, id)| *id)
    }

    pub fn level(&self, region: &LightRegion, finest: f32) -> u8 {
        let level = self.viewers.iter().map(|pane| pane.viewer.level(region, finest)).min().unwrap_or(0);
        (level + self.bias).min(COARSEST_LEVEL)
    }

    pub fn distance_to(&self, region: &LightRegion) -> f64 {
        self.viewers.iter().map(|pane| pane.viewer.distance_to(region)).fold(f64::MAX, f64::min)
    }
}
