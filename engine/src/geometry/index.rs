use parry3d_f64::{
    bounding_volume,
    partitioning::{Bvh, BvhBuildStrategy},
};

use super::Aabb;

/// A bounding volume hierarchy over boxes with small integer keys. Queries come in no useful order.
#[derive(Clone, Debug, Default)]
pub struct SpatialIndex(Bvh);

fn to_parry(bounds: Aabb) -> bounding_volume::Aabb {
    bounding_volume::Aabb::new(bounds.min, bounds.max)
}

impl SpatialIndex {
    pub fn new(boxes: impl IntoIterator<Item = (usize, Aabb)>) -> Self {
        let boxes: Vec<_> = boxes.into_iter().map(|(key, bounds)| (key, to_parry(bounds))).collect();
        if boxes.len() > 2 {
            return Self(Bvh::from_iter(BvhBuildStrategy::Binned, boxes));
        }
        // The bulk builder assumes that one or two boxes have the keys 0 and 1.
        let mut tree = Bvh::new();
        boxes.into_iter().for_each(|(key, bounds)| tree.insert(bounds, key as u32));
        Self(tree)
    }

    /// Adds, moves or removes a box.
    pub fn set(&mut self, key: usize, bounds: Option<Aabb>) {
        self.0.remove(key as u32);
        if let Some(bounds) = bounds {
            self.0.insert(to_parry(bounds), key as u32);
        }
    }

    /// The keys of boxes that pass `test`, which every box around a passing one must pass too.
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = usize> {
        self.0.leaves(move |node| test(&Aabb { min: node.mins(), max: node.maxs() })).map(|key| key as usize)
    }

    pub fn touching(&self, bounds: Aabb) -> impl Iterator<Item = usize> {
        self.matching(move |other| other.touches(&bounds))
    }
}
