//! A copy of another layer of a cascade, with some props drawn over it. Only the tiles in which something has changed
//! are copied and drawn again.

use super::tile_set::TileSet;
use crate::gl::Rect;

#[derive(Clone, Copy)]
pub struct Caster {
    /// Its place among the scene's props.
    pub prop: usize,
    /// It changes whenever its shadow does.
    pub digest: u64,
    /// In the endless grid.
    pub footprint: Rect,
}

#[derive(Default)]
pub struct CasterLayer {
    /// This frame's casters and the last one's, each in the order of their digests.
    casters: Vec<Caster>,
    previous: Vec<Caster>,
}

impl CasterLayer {
    /// Takes this frame's casters in the order of their digests, and adds to `stale` where one has come or gone.
    pub fn update(&mut self, casters: impl Iterator<Item = Caster>, stale: &mut TileSet) {
        std::mem::swap(&mut self.casters, &mut self.previous);
        self.casters.clear();
        self.casters.extend(casters);
        debug_assert!(self.casters.is_sorted_by_key(|caster| caster.digest));
        for (these, others) in [(&self.casters, &self.previous), (&self.previous, &self.casters)] {
            let is_new = |caster: &&Caster| others.binary_search_by_key(&caster.digest, |it| it.digest).is_err();
            these.iter().filter(is_new).for_each(|caster| stale.insert(caster.footprint));
        }
    }

    pub fn touching(&self, tiles: &TileSet) -> impl Iterator<Item = &Caster> {
        self.casters.iter().filter(|caster| tiles.touches(caster.footprint))
    }
}
