//! Limbs and armour that several creatures are built from. Each is for the left side.

use glam::Vec3;

use super::pose::JointPositions;
use crate::models::{
    joint::Joint::*,
    mesh::{Mesh, PathSection, Point, Smoothing},
    surface::Paint,
};

/// A limb that swells a third of the way along. `widths` are at its start, there, and at its end.
pub fn muscle(mesh: &mut Mesh, from: Point, to: Point, widths: [f32; 3]) -> &mut Mesh {
    let station = |share: f32, width: f32| {
        let place = Vec3::from(from).lerp(to.into(), share);
        [place.x, place.y, place.z, width, width * 1.08]
    };
    mesh.limb(&[station(0.0, widths[0]), station(0.36, widths[1]), station(1.0, widths[2])])
}

/// Six flat sides, with a ridge down the front.
pub fn plate<'a>(mesh: &'a mut Mesh, path: &[PathSection]) -> &'a mut Mesh {
    mesh.sweep(path, 6, Smoothing::Flat)
}

/// `girth` is the width of the thigh.
pub fn leg<'a>(
    mesh: &'a mut Mesh,
    joints: &JointPositions,
    girth: f32,
    [thigh, shin, boot]: [Paint; 3],
) -> &'a mut Mesh {
    let scaled = |widths: [f32; 3]| widths.map(|width| width * girth);
    muscle(mesh.on(Thigh).paint(thigh), joints.hip, joints.knee, scaled([0.92, 1.0, 0.7]));
    muscle(mesh.on(Shin).paint(shin), joints.knee, joints.of(Foot).into(), scaled([0.7, 0.76, 0.52]));
    let outline = [[-0.42, 0.0], [1.05, 0.0], [0.98, 0.28], [0.3, 0.62], [-0.38, 0.62]];
    mesh.on(Foot).paint(boot).slab(joints.knee[0], 0.72 * girth, &outline.map(|point| point.map(|part| part * girth)))
}

/// `girth` is the width of the upper arm.
pub fn arm<'a>(
    mesh: &'a mut Mesh,
    joints: &JointPositions,
    girth: f32,
    [upper, lower, fist]: [Paint; 3],
) -> &'a mut Mesh {
    let scaled = |widths: [f32; 3]| widths.map(|width| width * girth);
    muscle(mesh.on(Arm).paint(upper), joints.shoulder, joints.elbow, scaled([1.0, 1.0, 0.7]));
    muscle(mesh.on(Forearm).paint(lower), joints.elbow, joints.wrist, scaled([0.72, 0.88, 0.6]));
    mesh.on(Hand).paint(fist).block(joints.wrist, scaled([0.78, 0.85, 0.85]))
}

/// A dome over the shoulder, `size` across.
pub fn pauldron<'a>(mesh: &'a mut Mesh, joints: &JointPositions, size: f32) -> &'a mut Mesh {
    let [x, y, z] = joints.shoulder;
    let rings = [[0.28, -0.3, 0.75, 1.0], [0.14, 0.14, 1.0, 1.1], [-0.02, 0.44, 0.5, 0.62]];
    plate(
        mesh.on(Arm),
        &rings.map(|[out, up, wide, deep]| [x + out * size, y + up * size, z, wide * size, deep * size]),
    )
}
