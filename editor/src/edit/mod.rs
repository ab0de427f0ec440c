//! What the tools do to lines of text. Nothing here knows of the session, panes or pointers.

pub mod catalogue;
pub mod entity_models;
pub mod motion;
pub mod names;
pub mod shapes;
pub mod solid;
pub mod surface;
pub mod transform;

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, LineWriter},
    geometry::Aabb,
};

/// The value of `uv` that aligns a texture to the world.
const WORLD_UV: &str = "world";

pub const Y_AXIS: usize = 1;
pub const Z_AXIS: usize = 2;
/// A surface whose normal points up by more than this is a floor.
pub const FLOOR_NORMAL_Z: f64 = 0.5;

pub const POSITION: [ArgId; 3] = [ArgId::X, ArgId::Y, ArgId::Z];
pub const TARGET: [ArgId; 3] = [ArgId::Tx, ArgId::Ty, ArgId::Tz];
pub const DIRECTION: [ArgId; 3] = [ArgId::Dx, ArgId::Dy, ArgId::Dz];
pub const VELOCITY: [ArgId; 3] = [ArgId::Vx, ArgId::Vy, ArgId::Vz];
pub const CORNERS: [[ArgId; 3]; 2] = [[ArgId::X1, ArgId::Y1, ArgId::Z1], [ArgId::X2, ArgId::Y2, ArgId::Z2]];

/// Rounds away the noise of arithmetic, so that 0.1 + 0.2 is written as 0.3.
pub fn tidy(number: f64) -> f64 {
    rounded::<6>(number)
}

/// Never a negative zero.
pub fn rounded<const DECIMALS: u32>(number: f64) -> f64 {
    let scale = f64::from(10_u32.pow(DECIMALS));
    (number * scale).round() / scale + 0.0
}

/// For a readout, such as `3 × 5 × 2`.
pub fn format_vector(vector: DVec3, separator: &str) -> String {
    vector.to_array().map(|number| rounded::<3>(number).to_string()).join(separator)
}

/// Writes a computed number, unless the line means that already: untouched values keep their spelling.
pub fn put(line: &mut LineWriter, name: ArgId, number: f64) -> Result<()> {
    if tidy(line.statement().number(name)) != tidy(number) {
        line.set_number(name, tidy(number))?;
    }
    Ok(())
}

pub fn put_triple(line: &mut LineWriter, names: [ArgId; 3], vector: DVec3) -> Result<()> {
    names.into_iter().zip(vector.to_array()).try_for_each(|(name, number)| put(line, name, number))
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
