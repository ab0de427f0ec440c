//! Recast joins the outline of a hole to that of its region, and rerecast leaves that step out. It then refuses the
//! whole tile, for the sake of one thin pillar.

use glam::{IVec2, Vec3Swizzles};
use rerecast::Contour;

fn corners(contour: &Contour) -> Vec<IVec2> {
    contour.vertices.iter().map(|(vertex, _)| vertex.xz().as_ivec2()).collect()
}

fn edges(corners: &[IVec2]) -> impl Iterator<Item = [IVec2; 2]> {
    (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
}

/// Negative if `point` is on the side of the line where an outline has its ground.
fn side([from, to]: [IVec2; 2], point: IVec2) -> i32 {
    (to - from).perp_dot(point - from).signum()
}

fn cross(a: [IVec2; 2], b: [IVec2; 2]) -> bool {
    side(a, b[0]) * side(a, b[1]) < 0 && side(b, a[0]) * side(b, a[1]) <= 0 && !b.contains(&a[0]) && !b.contains(&a[1])
}

/// Whether the way from a corner to `point` starts out over ground.
fn leads_inward(corners: &[IVec2], at: usize, point: IVec2) -> bool {
    let [before, corner, after] = [corners.len() - 1, 0, 1].map(|step| corners[(at + step) % corners.len()]);
    let [is_past, is_short] = [[before, corner], [corner, after]].map(|edge| side(edge, point) < 0);
    if side([before, corner], after) <= 0 { is_past && is_short } else { is_past || is_short }
}

/// Cuts a slit from each hole to the outline around it.
pub fn join_to_outlines(contours: &mut Vec<Contour>) {
    let is_hole = |contour: &mut Contour| edges(&corners(contour)).map(|[a, b]| a.perp_dot(b)).sum::<i32>() > 0;
    let mut holes: Vec<Contour> = contours.extract_if(.., is_hole).collect();
    // From the left, so that no hole is hidden from the outline by those that are still to come.
    holes.sort_by_key(|hole| std::cmp::Reverse(corners(hole).iter().map(|corner| corner.x).min()));
    while let Some(hole) = holes.pop() {
        let Some(outline) = contours.iter_mut().find(|outline| outline.region == hole.region) else { continue };
        let outer = corners(outline);
        let inner = corners(&hole);
        let others: Vec<_> = holes.iter().filter(|other| other.region == hole.region).map(corners).collect();
        let walls: Vec<_> = others.iter().chain([&outer, &inner]).flat_map(|corners| edges(corners)).collect();
        let mut slits: Vec<_> = (0..outer.len()).flat_map(|from| (0..inner.len()).map(move |to| (from, to))).collect();
        slits.sort_by_key(|(from, to)| outer[*from].distance_squared(inner[*to]));
        let slit = slits.into_iter().find(|&(from, to)| {
            leads_inward(&outer, from, inner[to])
                && leads_inward(&inner, to, outer[from])
                && !walls
                    .iter()
                    .any(|wall| cross(*wall, [outer[from], inner[to]]) || cross([outer[from], inner[to]], *wall))
        });
        if let Some((from, to)) = slit {
            let outer = &outline.vertices;
            let inner = &hole.vertices;
            outline.vertices = [&outer[..=from], &inner[to..], &inner[..=to], &outer[from..]].concat();
        }
    }
}
