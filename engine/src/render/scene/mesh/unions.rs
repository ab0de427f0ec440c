use glam::{DVec2, DVec3};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{FaceRole, Fan};
use crate::{
    geometry::{Points, Polygon, Welder, merge_coplanar},
    world::{FaceMapping, GeometryCache},
};

/// A union keeps the corners on its outline, so it takes four faces around one corner to save a triangle.
const FEWEST_TILES: usize = 4;

/// A flat opaque face that meets another brush along an edge.
pub struct MergeCandidate<'a> {
    pub polygon: &'a Polygon,
    pub mapping: FaceMapping<'a>,
    pub fan: usize,
    pub material: u16,
    /// Welded.
    pub points: Points,
}

/// Joins tiles whose texture runs on from one to the next, where that makes fewer triangles. Returns each union's
/// fan, with a tile that has its material and mapping.
pub fn unions<'t, 'a>(
    near: &GeometryCache,
    tiles: &'t [MergeCandidate<'a>],
    fans: &mut [Fan],
) -> Vec<(&'t MergeCandidate<'a>, Points)> {
    let rounded = |number: f64| (number * 65_536.0).round() as i64;
    let mut by_plane: IndexMap<_, Vec<&MergeCandidate>, FxBuildHasher> = IndexMap::default();
    for tile in tiles {
        let plane = tile.polygon.plane.normal.extend(tile.polygon.plane.offset);
        by_plane.entry((tile.material, plane.to_array().map(rounded))).or_default().push(tile);
    }
    let mut unions = Vec::new();
    for coplanar in by_plane.into_values().filter(|coplanar| coplanar.len() >= FEWEST_TILES) {
        let Polygon { plane, points } = coplanar[0].polygon;
        let (origin, (across, along)) = (points[0], plane.normal.any_orthonormal_pair());
        let mut by_mapping: IndexMap<_, Vec<&MergeCandidate>, FxBuildHasher> = IndexMap::default();
        for tile in coplanar {
            let uv = |offset: DVec3| tile.mapping.uv(origin + offset);
            let phase = uv(DVec3::ZERO).to_array().map(|uv| rounded(uv).rem_euclid(rounded(1.0)));
            let slopes = [across, along].map(|step| DVec2::to_array(&(uv(step * 64.0) - uv(DVec3::ZERO))).map(rounded));
            by_mapping.entry((phase, slopes)).or_default().push(tile);
        }
        let mut groups = Vec::from_iter(by_mapping.into_values().rev());
        while let Some(group) = groups.pop() {
            if group.len() < FEWEST_TILES {
                continue;
            }
            let merged = merge_coplanar(group.iter().map(|tile| tile.polygon.clone()).collect());
            if merged.len() == group.len() {
                continue;
            }
            // A union has one lightmap, so it must end where a face would be cut.
            let material = &group[0].mapping.surface.material;
            if let Some(cut) = merged.iter().find_map(|polygon| near.first_cut(polygon, material)) {
                let (front, behind): (Vec<_>, Vec<_>) =
                    group.into_iter().partition(|tile| cut.distance(tile.polygon.centre()) > 0.0);
                if !front.is_empty() && !behind.is_empty() {
                    groups.extend([front, behind]);
                }
                continue;
            }
            let welder = Welder::new(group.iter().flat_map(|tile| &tile.points).copied().collect());
            let merged: Vec<Points> = merged.iter().map(|polygon| welder.fan(polygon)).collect();
            // Welding can shrink a sliver to a point.
            let before: usize = group.iter().map(|tile| tile.points.len().saturating_sub(2)).sum();
            if merged.iter().map(|fan| fan.len().saturating_sub(2)).sum::<usize>() < before {
                group.iter().for_each(|tile| fans[tile.fan].role = FaceRole::Merged);
                unions.extend(merged.into_iter().map(|fan| (group[0], fan)));
            }
        }
    }
    unions
}
