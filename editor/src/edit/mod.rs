//! What the tools do to lines of text. Nothing here knows of the session, panes or pointers.

pub mod catalogue;
pub mod entity_models;
pub mod face_texture;
pub mod naming;
pub mod shapes;
pub mod texture_swap;
pub mod uv_drag;
pub mod volumes;
pub mod wrap;

use glam::DVec3;
pub use ozone_engine::edit::*;
use ozone_engine::geometry::Aabb;

/// For a readout, such as `3 × 5 × 2`.
pub fn format_vector(vector: DVec3, separator: &str) -> String {
    vector.to_array().map(|number| rounded::<3>(number).to_string()).join(separator)
}

/// `wanted` if it is free, and otherwise its stem with the first number that is.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut name = wanted.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{stem}{number}");
    }
    name
}

/// Reads a number as people type it, with a point or a comma.
pub fn typed_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

/// From a box's centre toward each of its sides, edges and corners: -1, 0 or 1 on each axis.
pub fn around_a_box() -> impl Iterator<Item = DVec3> {
    let all = (0..27).map(|index| glam::IVec3::new(index % 3, index / 3 % 3, index / 9).as_dvec3() - 1.0);
    all.filter(|direction| *direction != DVec3::ZERO)
}

pub fn box_edges(bounds: Aabb) -> impl Iterator<Item = (DVec3, DVec3)> {
    let corners = bounds.corners();
    let pairs = (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, corner | bit)));
    pairs.filter(|(from, to)| from != to).map(move |(from, to)| (corners[from], corners[to]))
}
