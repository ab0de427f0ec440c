//! The heavy: a horned knight with a mace, behind a green tower shield that it moves aside only to strike.

use std::f32::consts::FRAC_PI_3;

use glam::{Vec3, dvec2};

use super::{
    animation::{ClipDesign, animate},
    biped::*,
    parts::{arm, leg, pauldron, plate},
    pose::JointPositions,
};
use crate::{
    field::smoothstep,
    models::{
        joint::Joint::*,
        mesh::{Mesh, Smoothing, placed_at},
        paints::*,
        skeleton::Skeleton,
        surface::Paint::{self, Baked},
    },
    paint::{
        palette::*,
        shapes::{chamfered, tower},
    },
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.24, 1.25, 0.0],
    knee: [0.33, 0.7, 0.08],
    shoulder: [0.58, 2.15, 0.0],
    elbow: [0.74, 1.68, 0.05],
    wrist: [0.66, 1.55, 0.56],
    neck: [0.0, 2.3, 0.06],
    jaw: [0.0, 2.35, 0.1],
    tail: [0.0; 3],
};

const MAIL: Paint = Baked(|spot| ribbed(spot, metal(spot, STEEL, 0.3)));
const ARMOUR: Paint = Baked(|spot| panelled(spot, metal(spot, STEEL, 0.58)));
const GREEN: Paint = Baked(|spot| panelled(spot, enamel(spot, VERDIGRIS, 0.48)));
const SHIELD: Paint = Baked(|spot| {
    let from = dvec2(spot.position.x - 0.2, 1.2 - spot.position.y);
    let emblem = smoothstep(-0.6, 0.6, tower(from * 48.0)) * smoothstep(0.3, 0.5, spot.normal.z);
    let rim = smoothstep(0.1, 0.085, chamfered(from, dvec2(0.63, 1.04), 0.22));
    let gilt = emblem.max(rim);
    let scar = spot.at.cracks(5);
    let mud = smoothstep(0.9, 0.1, spot.position.y + 0.4 * spot.at.streaks(14, 3));
    let tone = 0.08 * spot.at.noise(9) + 0.2 * spot.normal.x;
    let face =
        enamel(spot, VERDIGRIS, 0.5 + tone).stained(GOLD, 0.72 + tone, gilt).raised(1.5 * gilt + spot.at.noise(7));
    face.stained(STEEL, 0.75, 0.7 * scar).raised(-scar).stained(EARTH, 0.3, 0.6 * mud + 0.3 * spot.at.patches(6, 0.25))
});

pub fn build(mesh: &mut Mesh) -> Skeleton {
    plate(mesh.on(Hips).paint(GREEN), &[[0.0, 0.98, 0.0, 0.92, 0.58], [0.0, 1.42, 0.0, 0.66, 0.48]]);
    let cuirass = [
        [0.0, 1.36, 0.0, 0.6, 0.48],
        [0.0, 1.78, 0.04, 0.94, 0.7],
        [0.0, 2.18, 0.0, 1.04, 0.68],
        [0.0, 2.36, 0.0, 0.56, 0.46],
    ];
    mesh.on(Chest).paint(ARMOUR).sweep(&cuirass, 8, Smoothing::Flat);
    plate(
        mesh.on(Head).detail(1.5),
        &[[0.0, 2.3, 0.08, 0.42, 0.42], [0.0, 2.66, 0.08, 0.4, 0.4], [0.0, 2.79, 0.06, 0.18, 0.2]],
    );
    plate(mesh.detail(1.0).paint(EMBER), &[[0.0, 2.53, 0.2, 0.33, 0.19], [0.0, 2.59, 0.2, 0.33, 0.19]]);
    mesh.bar([0.0, 2.38, 0.31], [0.0, 2.54, 0.31], [0.05; 2], [0.06; 2]);
    mesh.both_sides(|mesh| {
        mesh.on(Head)
            .paint(BRASS)
            .horn(&[[0.17, 2.6, 0.06], [0.38, 2.66, 0.06], [0.46, 2.84, 0.1], [0.4, 3.02, 0.14]], 0.13);
        leg(mesh, &JOINTS, 0.38, [MAIL, MAIL, ARMOUR]);
        plate(
            mesh.on(Shin).paint(ARMOUR),
            &[[0.33, 0.86, 0.16, 0.18, 0.18], [0.33, 0.68, 0.1, 0.36, 0.36], [0.33, 0.22, 0.01, 0.28, 0.28]],
        );
        arm(mesh, &JOINTS, 0.3, [MAIL, ARMOUR, BLACKED]);
        pauldron(mesh.paint(GREEN), &JOINTS, 0.5)
    });
    let shield = [
        [0.2, 0.16, 0.76, 0.84, 0.12],
        [0.2, 0.4, 0.76, 1.26, 0.16],
        [0.2, 2.0, 0.76, 1.26, 0.16],
        [0.2, 2.24, 0.76, 0.84, 0.12],
    ];
    plate(mesh.on(Hand).paint(SHIELD).detail(1.4), &shield).detail(1.0);
    mesh.on(RightHand).paint(WALNUT).rod([-0.66, 1.25, 0.58], [-0.66, 2.3, 0.58], 0.09);
    mesh.paint(BRASS).lathe([-0.66, 2.2, 0.58], Vec3::Y, 6, &[[0.0, 0.12], [0.1, 0.32], [0.36, 0.32], [0.56, 0.0]]);
    let spikes = (0..6_u8).map(|spike| placed_at([-0.66, 2.43, 0.58], f32::from(spike) * FRAC_PI_3, 1.0));
    mesh.paint(STEEL_PLATE).copies(spikes, |mesh| mesh.horn(&[[0.12, 0.0, 0.0], [0.32, 0.0, 0.0]], 0.13));
    animate(mesh, &JOINTS, |pose| crouch(pose, 0.15, 0.08).set(RightHand, 0.3, 0.0, 0.3), &clips())
}

fn clips() -> [ClipDesign; 6] {
    [
        ClipDesign::cycle("Idle", 3.0, breathe),
        ClipDesign::cycle("Walk", 1.0, |pose, angle| lumber(pose, angle, 0.05).turn(Arm, -0.15, 0.0, 0.0)),
        ClipDesign::attack(
            "Attack",
            |pose| {
                pose.set(Chest, -0.2, -0.3, -0.1).set(Head, 0.1, 0.3, 0.0).set(Arm, 0.1, 1.3, 0.0);
                pose.set(RightArm, -2.0, -0.3, -0.3).set(RightHand, 1.4, 0.0, 0.0)
            },
            |pose| {
                lunge(pose, 0.7)
                    .shift(0.0, 0.4)
                    .set(Chest, 0.4, 0.4, 0.0)
                    .set(Head, -0.3, -0.4, 0.0)
                    .set(Arm, -0.5, 0.9, 0.0);
                pose.set(RightArm, -1.1, 0.0, 0.0).set(RightForearm, 0.9, 0.0, 0.0).set(RightHand, 1.5, 0.0, 0.0)
            },
        ),
        ClipDesign::attack(
            "Attack2",
            |pose| {
                crouch(pose, 0.0, 0.15).set(Chest, -0.2, 0.0, 0.0).set_pair(Arm, -2.0, 0.0, 0.0);
                pose.set(Hand, 1.5, 0.0, 0.0).set(RightHand, 1.9, 0.0, 0.0)
            },
            |pose| {
                crouch(pose, 0.85, 0.35)
                    .set(Chest, 0.5, 0.0, 0.0)
                    .set(Head, -0.3, 0.0, 0.0)
                    .set_pair(Arm, -0.9, 0.0, 0.0);
                pose.set(Hand, 0.4, 0.0, 0.0).set(RightHand, 1.9, 0.0, 0.0)
            },
        ),
        ClipDesign::pain(|pose| flinch(pose).set(Arm, 0.2, 0.5, 0.15)),
        ClipDesign::death(
            1.1,
            [
                |pose| thrown_back(pose).set(Arm, 0.0, 0.8, 0.3),
                |pose| toppling(pose).set(Arm, 0.2, 0.9, 0.3),
                |pose| {
                    on_its_back(pose).set(Arm, 0.0, 1.9, 0.5).set(Forearm, 0.0, 0.0, 0.0).set(Hand, 0.0, -1.5, 0.0);
                    pose.set(RightArm, 0.0, -1.8, -0.3)
                },
            ],
        ),
    ]
}
