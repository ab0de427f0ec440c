use std::ops::Range;

use crate::geometry::Aabb;

/// Things that lie near each other, so that one test can cull them all.
#[derive(Clone, Debug, PartialEq)]
pub struct CullGroup {
    pub bounds: Aabb,
    pub members: Range<u32>,
}

impl CullGroup {
    pub fn of<'a, T>(&self, things: &'a [T]) -> &'a [T] {
        &things[self.members.start as usize..self.members.end as usize]
    }
}

/// Reorders the things, by halving them across their longest extent until each part is small.
pub fn grouped<T>(things: &mut [T], bounds: impl Fn(&T) -> Aabb) -> Vec<CullGroup> {
    const MOST_MEMBERS: usize = 96;
    let mut groups = Vec::new();
    let mut parts = vec![(0, things)];
    while let Some((first, part)) = parts.pop() {
        if part.len() > MOST_MEMBERS {
            let axis = Aabb::of(part.iter().map(|thing| bounds(thing).centre())).size().max_position();
            let half = part.len() / 2;
            part.select_nth_unstable_by(half, |a, b| bounds(a).centre()[axis].total_cmp(&bounds(b).centre()[axis]));
            let (lower, upper) = part.split_at_mut(half);
            parts.extend([(first, lower), (first + half as u32, upper)]);
        } else if !part.is_empty() {
            let members = first..first + part.len() as u32;
            groups.push(CullGroup { bounds: Aabb::enclosing(part.iter().map(&bounds)), members });
        }
    }
    groups
}
