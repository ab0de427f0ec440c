//! Turning and mirroring an `instance`, which has no shape of its own to carry them.

use anyhow::Result;
use glam::{DMat3, DVec3, EulerRot};

use super::{put, tidy};
use crate::{
    document::{ArgId, LineWriter, Value},
    geometry::Placement,
};

/// What its `mirror` does, before it is turned.
pub const MIRROR: DVec3 = DVec3::new(-1.0, 1.0, 1.0);

/// `rigid` turns or mirrors, and does not stretch.
pub fn orient(line: &mut LineWriter, rigid: DMat3) -> Result<()> {
    let mirror = |is_on| DMat3::from_diagonal(if is_on { MIRROR } else { DVec3::ONE });
    let statement = line.statement();
    let old = statement.triple([ArgId::Yaw, ArgId::Pitch, ArgId::Roll]);
    let turned = rigid * Placement::new(DVec3::ZERO, old.x, old.y, old.z).rotation;
    let linear = turned * mirror(statement.is_on(ArgId::Mirror));
    let is_mirrored = linear.determinant() < 0.0;
    let angles = DVec3::from((linear * mirror(is_mirrored)).to_euler(EulerRot::ZXY)).map(f64::to_degrees).map(tidy);
    put(line, ArgId::Yaw, (-angles.x).rem_euclid(360.0))?;
    for (id, number) in [(ArgId::Pitch, -angles.y), (ArgId::Roll, angles.z), (ArgId::Mirror, is_mirrored.into())] {
        if number == 0.0 {
            line.unset(None, id);
        } else {
            line.set(None, id, Value::Number(number))?;
        }
    }
    Ok(())
}
