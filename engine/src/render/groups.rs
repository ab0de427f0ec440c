use std::ops::Range;

use crate::geometry::Aabb;

/// The bounds and the places of things that lie near each other, so that one test can cull them all.
pub type Group = (Aabb, Range<u32>);

/// Reorders the things, by halving them across their longest extent until each part is small.
pub fn grouped<T>(things: &mut [T], bounds: impl Fn(&T) -> Aabb) -> Vec<Group> {
    const FEW: usize = 96;
    let (mut groups, mut parts) = (Vec::new(), vec![(0, things)]);
    while let Some((first, part)) = parts.pop() {
        if part.len() <= FEW {
            groups.extend(
                (!part.is_empty())
                    .then(|| (Aabb::enclosing(part.iter().map(&bounds)), first..first + part.len() as u32)),
            );
            continue;
        }
        let (axis, half) =
            (Aabb::of(part.iter().map(|thing| bounds(thing).centre())).size().max_position(), part.len() / 2);
        part.select_nth_unstable_by(half, |a, b| bounds(a).centre()[axis].total_cmp(&bounds(b).centre()[axis]));
        let (lower, upper) = part.split_at_mut(half);
        parts.extend([(first, lower), (first + half as u32, upper)]);
    }
    groups
}
