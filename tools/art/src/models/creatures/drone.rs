//! The flier: a white pod with one red eye, between two jets that it spreads before it fires.

use glam::Vec3;

use super::{
    animation::{ClipDesign, animate},
    pose::{CreaturePose, JointPositions},
};
use crate::{
    field::smoothstep,
    models::{
        joint::Joint::*,
        mesh::{Mesh, Smoothing},
        paints::*,
        skeleton::Skeleton,
        surface::Paint::{self, Baked, BakedUnlit},
    },
    paint::{Texel, palette::*},
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.14, 0.55, 0.0],
    knee: [0.0; 3],
    shoulder: [0.26, 0.72, 0.0],
    elbow: [0.58, 0.72, 0.0],
    wrist: [0.0; 3],
    neck: [0.0, 0.66, 0.1],
    jaw: [0.0; 3],
    tail: [0.0; 3],
};

const STRIPED: Paint = Baked(|spot| {
    let stripe = smoothstep(0.08, 0.065, spot.position.x.abs())
        .max(spot.within([-0.3, 0.3], [0.86, 0.96]) * f64::from(spot.position.x > 0.4));
    panelled(spot, metal(spot, HULL, 0.8)).stained(FIRE, 0.42, stripe)
});
const LENS: Paint = BakedUnlit(|spot| Texel::lit(BLOOD, 1.0 - 4.0 * spot.position.x.hypot(spot.position.y - 0.66)));

pub fn build(mesh: &mut Mesh) -> Skeleton {
    let pod = [
        [0.0, 0.7, -0.52, 0.2, 0.18],
        [0.0, 0.68, -0.22, 0.6, 0.54],
        [0.0, 0.66, 0.16, 0.66, 0.6],
        [0.0, 0.66, 0.36, 0.46, 0.44],
    ];
    mesh.on(Chest).paint(STRIPED).sweep(&pod, 8, Smoothing::Flat);
    mesh.slab(0.0, 0.05, &[[0.05, 0.92], [-0.3, 1.2], [-0.5, 1.2], [-0.42, 0.76]]);
    mesh.on(Head).paint(BLACKED).hoop([0.0, 0.66, 0.38], Vec3::Z, 8, 0.42, [0.14, 0.05]);
    mesh.paint(LENS)
        .detail(1.5)
        .lathe([0.0, 0.66, 0.37], Vec3::Z, 8, &[[0.0, 0.33], [0.08, 0.24], [0.12, 0.0]])
        .detail(1.0);
    mesh.both_sides(|mesh| {
        mesh.on(Arm).paint(GUNMETAL).block([0.42, 0.72, 0.0], [0.34, 0.09, 0.24]);
        mesh.on(Forearm).paint(STRIPED).lathe(
            [0.6, 0.5, 0.0],
            Vec3::Y,
            6,
            &[[0.0, 0.2], [0.1, 0.3], [0.42, 0.3], [0.56, 0.12]],
        );
        mesh.paint(PLASMA).horn(&[[0.6, 0.51, 0.0], [0.6, 0.36, 0.0], [0.6, 0.12, 0.0]], 0.16);
        mesh.on(Thigh).paint(GUNMETAL).bar([0.14, 0.48, 0.0], [0.17, 0.22, 0.06], [0.07, 0.12], [0.07, 0.1]);
        mesh.paint(COPPER).lathe(
            [0.17, 0.2, -0.08],
            Vec3::Z,
            6,
            &[[0.0, 0.13], [0.3, 0.13], [0.32, 0.07], [0.56, 0.07]],
        );
        mesh.paint(EMBER).bar([0.17, 0.2, 0.48], [0.17, 0.2, 0.54], [0.07; 2], [0.05; 2])
    });
    animate(mesh, &JOINTS, CreaturePose::hover, &clips())
}

fn bob(pose: &mut CreaturePose, angle: f32) -> &mut CreaturePose {
    let (rise, roll) = angle.sin_cos();
    pose.shift(0.05 * rise, 0.0).turn(Hips, 0.0, 0.0, 0.07 * roll).pair(Arm, 0.0, 0.08 * roll)
}

fn spread(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.set_pair(Arm, 0.0, 0.0, 0.7).set_pair(Forearm, 0.0, 0.0, 1.3).set_pair(Thigh, 0.0, 0.0, 0.7)
}

fn knocked(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.shift(0.05, -0.2).set(Hips, -0.5, 0.4, 0.55).set(Arm, 0.5, 0.0, 0.5)
}

fn clips() -> [ClipDesign; 5] {
    [
        ClipDesign::cycle("Idle", 1.8, bob),
        ClipDesign::cycle("Walk", 1.0, |pose, angle| {
            bob(pose, angle).turn(Hips, 0.2, 0.0, 0.0).pair(Forearm, 0.55, 0.0)
        }),
        ClipDesign::attack("Attack", spread, |pose| spread(pose).shift(0.0, -0.25).set(Hips, -0.25, 0.0, 0.0)),
        ClipDesign::pain(knocked),
        ClipDesign::death(
            0.8,
            [
                knocked,
                |pose| pose.set(Hips, 0.6, 2.4, -0.6),
                |pose| {
                    pose.reset().shift(-0.06, 0.0).set(Hips, 0.3, 3.8, 0.3).set_pair(Thigh, -0.6, 0.0, 1.3);
                    pose.set(Arm, 0.0, 0.4, -0.8).set(RightArm, 0.0, 0.0, -0.1).set_pair(Forearm, 1.3, 0.0, 0.0)
                },
            ],
        ),
    ]
}
