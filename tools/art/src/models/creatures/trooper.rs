//! The gunner: blue armour, a wide visor, and a rifle that it holds low until it fires.

use super::{
    animation::{ClipDesign, animate},
    biped::*,
    parts::{arm, leg, pauldron, plate},
    pose::{CreaturePose, JointPositions},
};
use crate::{
    field::smoothstep,
    models::{
        joint::Joint::*,
        mesh::{Mesh, Smoothing},
        paints::*,
        skeleton::Skeleton,
        surface::Paint::{self, Baked},
    },
    paint::palette::*,
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.16, 1.15, 0.0],
    knee: [0.21, 0.65, 0.06],
    shoulder: [0.39, 1.86, 0.0],
    elbow: [0.42, 1.56, 0.2],
    wrist: [0.1, 1.62, 0.52],
    neck: [0.0, 2.0, 0.0],
    jaw: [0.0, 2.05, 0.0],
    tail: [0.0; 3],
};

const SUIT: Paint = Baked(|spot| ribbed(spot, cloth(spot, SLATE, 0.34)));
const BLUE: Paint = Baked(|spot| panelled(spot, enamel(spot, SAPPHIRE, 0.54)));
const CUIRASS: Paint = Baked(|spot| {
    let chevron = smoothstep(0.05, 0.035, (spot.position.y - 1.72 - 0.55 * spot.position.x.abs()).abs());
    panelled(spot, enamel(spot, SAPPHIRE, 0.54)).stained(HULL, 0.9, chevron)
});

pub fn build(mesh: &mut Mesh) -> Skeleton {
    mesh.on(Hips).paint(SUIT).limb(&[[0.0, 1.1, 0.0, 0.44, 0.31], [0.0, 1.24, 0.0, 0.4, 0.3]]);
    plate(mesh.paint(GUNMETAL), &[[0.0, 1.19, 0.0, 0.49, 0.35], [0.0, 1.3, 0.0, 0.46, 0.33]]);
    mesh.paint(BLUE).bar([0.0, 1.22, 0.19], [0.0, 0.96, 0.17], [0.2, 0.05], [0.11, 0.04]);
    mesh.on(Chest).paint(RUBBER).rod([0.0, 1.26, 0.0], [0.0, 1.55, 0.0], 0.34).rod(
        [0.0, 1.9, 0.0],
        [0.0, 2.08, 0.02],
        0.19,
    );
    let cuirass = [
        [0.0, 1.45, 0.01, 0.42, 0.34],
        [0.0, 1.62, 0.03, 0.6, 0.46],
        [0.0, 1.88, 0.01, 0.66, 0.44],
        [0.0, 1.99, 0.0, 0.4, 0.3],
    ];
    mesh.paint(CUIRASS).detail(1.4).sweep(&cuirass, 8, Smoothing::Flat).detail(1.0);
    mesh.paint(GUNMETAL).block([0.0, 1.72, -0.26], [0.42, 0.48, 0.14]).paint(PLASMA).bar(
        [0.0, 1.56, -0.33],
        [0.0, 1.88, -0.33],
        [0.1, 0.03],
        [0.1, 0.03],
    );
    let helmet = [
        [0.0, 2.03, 0.03, 0.26, 0.3],
        [0.0, 2.13, 0.01, 0.35, 0.37],
        [0.0, 2.29, 0.01, 0.34, 0.38],
        [0.0, 2.39, 0.0, 0.19, 0.24],
    ];
    mesh.on(Head).paint(BLUE).detail(1.5).sweep(&helmet, 8, Smoothing::Flat).detail(1.0);
    plate(mesh.paint(PLASMA), &[[0.0, 2.17, 0.13, 0.3, 0.17], [0.0, 2.25, 0.13, 0.33, 0.17]]);
    mesh.paint(SHELL).block([0.0, 2.08, 0.17], [0.15, 0.12, 0.12]);
    mesh.on(RightHand).paint(GUNMETAL).slab(
        0.0,
        0.14,
        &[[0.26, 1.62], [0.85, 1.65], [0.9, 1.79], [0.42, 1.84], [0.26, 1.78]],
    );
    mesh.paint(SHELL).block([0.0, 1.73, 1.0], [0.17, 0.17, 0.34]).paint(BLACKED).bar(
        [0.0, 1.66, 0.68],
        [0.0, 1.44, 0.74],
        [0.08, 0.13],
        [0.08, 0.12],
    );
    mesh.paint(PLASMA).rod([0.0, 1.73, 1.15], [0.0, 1.73, 1.24], 0.1).bar(
        [0.0, 1.74, 0.5],
        [0.0, 1.74, 0.8],
        [0.155, 0.04],
        [0.155, 0.04],
    );
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(SHELL).bar([0.18, 2.16, 0.0], [0.24, 2.5, -0.14], [0.05, 0.14], [0.02, 0.03]);
        leg(mesh, &JOINTS, 0.26, [SUIT, SUIT, GUNMETAL]);
        mesh.on(Thigh).paint(BLUE).bar([0.21, 1.12, 0.1], [0.23, 0.8, 0.15], [0.22, 0.12], [0.17, 0.09]);
        plate(
            mesh.on(Shin),
            &[[0.21, 0.74, 0.11, 0.14, 0.14], [0.21, 0.6, 0.07, 0.24, 0.25], [0.21, 0.18, 0.01, 0.18, 0.18]],
        );
        arm(mesh, &JOINTS, 0.19, [SUIT, BLUE, BLACKED]);
        pauldron(mesh.paint(SHELL), &JOINTS, 0.31)
    });
    animate(mesh, &JOINTS, stance, &clips())
}

fn stance(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.12, 0.06).set(Chest, 0.04, 0.5, 0.0).set(Head, 0.0, -0.5, 0.0).set_pair(Arm, 0.65, 0.0, 0.0)
}

fn aiming(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.5, 0.42).set(Chest, 0.22, 0.0, 0.0).set(Head, -0.1, 0.0, 0.15).set_pair(Arm, -0.22, 0.0, 0.0)
}

fn clips() -> [ClipDesign; 6] {
    [
        ClipDesign::cycle("Idle", 2.4, breathe),
        ClipDesign::cycle("Walk", 0.7, |pose, angle| stride(pose, angle, 0.65, 0.0)),
        ClipDesign::cycle("Strafe", 0.5, |pose, angle| {
            sidestep(pose.set(Chest, 0.0, 0.0, 0.0).set(Head, 0.0, 0.0, 0.0).set_pair(Arm, 0.3, 0.0, 0.0), angle)
        }),
        ClipDesign::attack("Attack", aiming, |pose| aiming(pose).shift(0.0, -0.1).turn(Chest, -0.16, 0.0, 0.0)),
        ClipDesign::pain(flinch),
        ClipDesign::death(0.85, FALL_WITH_GUN),
    ]
}
