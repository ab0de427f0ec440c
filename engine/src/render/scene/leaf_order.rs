//! Foliage is many layers deep. Drawn from the front, most of its pixels fail the depth test before they are shaded,
//! so its triangles are kept in an order for each of a few directions.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::assets::{AlphaMode, ModelPart};

/// Toward the eye: the bearings in eighths of a turn, and then from above.
const DIRECTIONS: [Vec3; 9] = [
    Vec3::new(1.0, 0.0, 0.0),
    Vec3::new(0.707, 0.707, 0.0),
    Vec3::new(0.0, 1.0, 0.0),
    Vec3::new(-0.707, 0.707, 0.0),
    Vec3::new(-1.0, 0.0, 0.0),
    Vec3::new(-0.707, -0.707, 0.0),
    Vec3::new(0.0, -1.0, 0.0),
    Vec3::new(0.707, -0.707, 0.0),
    Vec3::new(0.0, 0.0, 1.0),
];

/// A part's indices for each direction, or none if it is not foliage.
pub fn leaf_orders(part: &ModelPart) -> Vec<Vec<u32>> {
    const TRIANGLES: Range<usize> = 48..100_000;
    let is_masked = matches!(part.effective_alpha_mode(None), AlphaMode::Mask { .. });
    if !is_masked || !TRIANGLES.contains(&(part.indices.len() / 3)) {
        return Vec::new();
    }
    let sorted = |direction: &Vec3| {
        let nearness = |corners: &[u32; 3]| {
            corners.iter().map(|at| direction.dot(part.vertices[*at as usize].position)).sum::<f32>()
        };
        let mut triangles =
            Vec::from_iter(part.indices.as_chunks().0.iter().map(|corners| (nearness(corners), *corners)));
        triangles.sort_by(|a, b| b.0.total_cmp(&a.0));
        triangles.into_iter().flat_map(|(_, corners)| corners).collect()
    };
    DIRECTIONS.iter().map(sorted).collect()
}

/// Which of the orders suits a direction in the model's space.
pub fn order_toward(eye: DVec3) -> usize {
    let likeness = DIRECTIONS.map(|direction| direction.dot(eye.as_vec3()));
    (0..likeness.len()).max_by(|a, b| likeness[*a].total_cmp(&likeness[*b])).unwrap_or(0)
}
