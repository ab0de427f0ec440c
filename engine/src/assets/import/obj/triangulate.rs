//! Cuts a face of any outline into triangles.

use earcut::Earcut;
use glam::Vec3;

/// Cutting a concave face can take time with the square of its corners.
const MOST_CONCAVE_CORNERS: usize = 4096;

/// Points out of a face's front, and is as long as twice its area.
pub fn area_normal(corners: &[Vec3]) -> Vec3 {
    corners[1..].windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum()
}

/// The triangles run the same way round as the face, which has at least three corners.
pub fn triangulate(corners: &[Vec3]) -> Result<Vec<[usize; 3]>, String> {
    let normal = area_normal(corners);
    let faces_back = |triangle: &[usize; 3]| area_normal(&triangle.map(|corner| corners[corner])).dot(normal) < 0.0;
    let fan = Vec::from_iter((2..corners.len()).map(|corner| [0, corner - 1, corner]));
    if !fan.iter().any(faces_back) {
        return Ok(fan);
    }
    if corners.len() > MOST_CONCAVE_CORNERS {
        return Err(format!("the limit for a concave face is {MOST_CONCAVE_CORNERS} corners"));
    }
    let Some(facing) = normal.try_normalize() else { return Ok(fan) };
    let (across, up) = facing.any_orthonormal_pair();
    let outline = corners.iter().map(|corner| [across, up].map(|axis| f64::from(axis.dot(*corner - corners[0]))));
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(outline, &[], &mut indices);
    let front_facing = |three: &[usize]| {
        let triangle = [three[0], three[1], three[2]];
        if faces_back(&triangle) { [three[0], three[2], three[1]] } else { triangle }
    };
    Ok(indices.chunks_exact(3).map(front_facing).collect())
}
