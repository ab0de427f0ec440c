//! Changes to one statement's text. The editor's tools make them, and so does a prefab's instance.

pub mod alignment;
pub mod compose;
pub mod face_keys;
pub mod lock;
pub mod motion;
pub mod names;
pub(crate) mod rotation;
pub mod solid;
pub mod surface;
pub mod tile;
pub mod transform;

use anyhow::Result;
use glam::DVec3;

use crate::document::{ArgId, LineWriter};

/// The value of `uv` that aligns a texture to the world.
pub const WORLD_UV: &str = "world";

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
