//! A line's yaw, pitch and roll as one rotation. `yaw` is the argument that holds the first: `rot` or `yaw`.

use anyhow::Result;
use glam::{DMat3, DVec3, EulerRot};

use super::{put_triple, tidy};
use crate::{
    document::{ArgId, LineWriter},
    geometry::Placement,
};

/// What an instance's `mirror` does, before it is turned.
pub const INSTANCE_MIRROR: DVec3 = DVec3::new(-1.0, 1.0, 1.0);

/// From 0 up to 360.
pub fn heading(degrees: f64) -> f64 {
    tidy(degrees).rem_euclid(360.0)
}

pub fn rotation_of(line: &LineWriter, yaw: ArgId) -> DMat3 {
    let angles = line.statement().triple([yaw, ArgId::Pitch, ArgId::Roll]);
    Placement::new(DVec3::ZERO, angles.x, angles.y, angles.z).rotation
}

pub fn put_rotation(line: &mut LineWriter, yaw: ArgId, rotation: DMat3) -> Result<()> {
    if rotation_of(line, yaw).abs_diff_eq(rotation, 1e-9) {
        return Ok(());
    }
    let angles = DVec3::from(rotation.to_euler(EulerRot::ZXY)).map(f64::to_degrees);
    put_triple(line, [yaw, ArgId::Pitch, ArgId::Roll], DVec3::new(heading(-angles.x), -angles.y, angles.z))?;
    for tilt in [ArgId::Pitch, ArgId::Roll] {
        if line.statement().number(tilt) == 0.0 {
            line.unset(None, tilt);
        }
    }
    Ok(())
}

/// `rigid` turns or mirrors, and does not stretch.
pub fn orient_instance(line: &mut LineWriter, rigid: DMat3) -> Result<()> {
    let mirror = |is_on| DMat3::from_diagonal(if is_on { INSTANCE_MIRROR } else { DVec3::ONE });
    let linear = rigid * rotation_of(line, ArgId::Yaw) * mirror(line.statement().is_on(ArgId::Mirror));
    let is_mirrored = linear.determinant() < 0.0;
    put_rotation(line, ArgId::Yaw, linear * mirror(is_mirrored))?;
    if is_mirrored {
        line.set_number(ArgId::Mirror, 1.0)?;
    } else {
        line.unset(None, ArgId::Mirror);
    }
    Ok(())
}
