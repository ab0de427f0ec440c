//! The leaper: a starved white hound that is mostly jaws, with red quills down its back.

use super::{
    animation::{ClipDesign, animate},
    parts::muscle,
    pose::{CreaturePose, JointPositions},
};
use crate::{
    field::smoothstep,
    models::{
        joint::Joint::*,
        mesh::Mesh,
        paints::*,
        skeleton::Skeleton,
        surface::{
            Paint::{self, Baked, BakedUnlit},
            PaintPoint,
        },
    },
    paint::{Texel, palette::*},
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.22, 1.0, -0.6],
    knee: [0.36, 0.62, -0.3],
    shoulder: [0.3, 1.08, 0.4],
    elbow: [0.52, 0.64, 0.2],
    wrist: [0.5, 0.1, 0.5],
    neck: [0.0, 1.16, 0.62],
    jaw: [0.0, 1.08, 0.82],
    tail: [0.0, 1.0, -1.25],
};

const PALE: Paint = Baked(hide);
const FLANK: Paint = Baked(|spot| {
    let ribs = stripes(spot.position.z + 0.3 * spot.position.y, 0.13) * spot.within([-0.15, 0.45], [0.6, 1.25]);
    cut(hide(spot).stained(CRIMSON, 0.4, 0.7 * ribs), 0.5 * ribs)
});
const MAW: Paint = Baked(|spot| hide(spot).stained(BLOOD, 0.35, 2.0 * spot.normal.y));
const SKULL: Paint = Baked(|spot| hide(spot).stained(BLOOD, 0.3, -2.0 * spot.normal.y - 0.4));
const QUILL: Paint = BakedUnlit(|spot| Texel::lit(BLOOD, 0.2 + 0.5 * spot.uv.y));

fn hide(spot: PaintPoint) -> Texel {
    let mud = smoothstep(0.55, 0.0, spot.position.y);
    flesh(spot, PALLOR, 0.68).stained(BRUISE, 0.4, 0.5 * spot.at.cracks(7)).stained(CRIMSON, 0.25, 0.8 * mud)
}

pub fn build(mesh: &mut Mesh) -> Skeleton {
    mesh.on(Hips).paint(PALE).limb(&[[0.0, 1.0, -0.72, 0.4, 0.36], [0.0, 1.04, -0.48, 0.38, 0.36]]);
    mesh.on(Chest).paint(FLANK).detail(1.3).limb(&[
        [0.0, 1.05, -0.5, 0.28, 0.28],
        [0.0, 1.1, -0.22, 0.3, 0.3],
        [0.0, 1.06, 0.12, 0.56, 0.64],
        [0.0, 1.08, 0.42, 0.62, 0.66],
        [0.0, 1.15, 0.66, 0.34, 0.36],
    ]);
    mesh.detail(1.0)
        .paint(QUILL)
        .row([0.0, -0.05, -0.2], 4, |mesh| mesh.horn(&[[0.0, 1.32, 0.42], [0.0, 1.58, 0.32], [0.0, 1.74, 0.1]], 0.1));
    mesh.on(Head).paint(SKULL).detail(1.6).limb(&[
        [0.0, 1.2, 0.72, 0.34, 0.3],
        [0.0, 1.22, 0.92, 0.44, 0.3],
        [0.0, 1.17, 1.14, 0.3, 0.18],
        [0.0, 1.14, 1.34, 0.2, 0.12],
    ]);
    mesh.detail(1.0).on(Jaw).paint(MAW).limb(&[[0.0, 1.02, 0.84, 0.34, 0.16], [0.0, 0.98, 1.3, 0.17, 0.08]]);
    mesh.on(Tail).paint(PALE).limb(&[[0.0, 1.04, -0.78, 0.17, 0.17], [0.0, 1.0, -1.25, 0.1, 0.1]]);
    mesh.on(TailTip).horn(&[[0.0, 1.0, -1.23], [0.0, 1.08, -1.55], [0.0, 1.32, -1.8]], 0.1);
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(RUBY).ball([0.15, 1.27, 1.06], [0.09, 0.06, 0.13]);
        mesh.paint(PALE).horn(&[[0.16, 1.3, 0.86], [0.32, 1.44, 0.72], [0.4, 1.52, 0.5]], 0.12);
        mesh.paint(IVORY)
            .row([0.025, 0.0, -0.1], 3, |mesh| mesh.horn(&[[0.07, 1.11, 1.35], [0.075, 0.95, 1.38]], 0.05));
        mesh.on(Jaw).row([0.03, 0.0, -0.11], 2, |mesh| mesh.horn(&[[0.06, 1.0, 1.29], [0.08, 1.14, 1.31]], 0.045));
        mesh.on(Chest)
            .paint(QUILL)
            .row([-0.02, -0.04, -0.22], 2, |mesh| mesh.horn(&[[0.2, 1.28, 0.36], [0.48, 1.6, 0.12]], 0.09));
        muscle(mesh.on(Arm).paint(PALE), JOINTS.shoulder, JOINTS.elbow, [0.26, 0.24, 0.13]);
        muscle(mesh.on(Forearm), JOINTS.elbow, JOINTS.wrist, [0.12, 0.125, 0.1]);
        mesh.on(Hand).paint(IVORY).row([0.08, 0.0, 0.0], 3, |mesh| {
            mesh.horn(&[[0.42, 0.1, 0.48], [0.42, 0.11, 0.66], [0.42, 0.0, 0.82]], 0.07)
        });
        muscle(mesh.on(Thigh).paint(PALE), JOINTS.hip, JOINTS.knee, [0.28, 0.32, 0.15]);
        muscle(mesh.on(Shin), JOINTS.knee, [0.38, 0.38, -0.78], [0.125, 0.125, 0.09])
            .limb(&[[0.38, 0.38, -0.78, 0.09, 0.09], [0.38, 0.06, -0.64, 0.12, 0.1]]);
        mesh.paint(IVORY).row([0.08, 0.0, 0.0], 2, |mesh| mesh.horn(&[[0.34, 0.06, -0.64], [0.34, 0.0, -0.38]], 0.08))
    });
    animate(mesh, &JOINTS, |pose| pose.set(Head, 0.15, 0.0, 0.0).set(Jaw, 0.15, 0.0, 0.0), &clips())
}

fn gallop(pose: &mut CreaturePose, angle: f32) -> &mut CreaturePose {
    for (arm, forearm, thigh, shin, lag) in
        [(Arm, Forearm, Thigh, Shin, 0.0), (RightArm, RightForearm, RightThigh, RightShin, 0.7)]
    {
        let (reach, lift) = (angle + lag).sin_cos();
        pose.turn(arm, -0.75 * reach, 0.0, 0.0).turn(forearm, -0.7 * lift.max(0.0), 0.0, 0.0);
        pose.turn(thigh, 0.65 * reach, 0.0, 0.0).turn(shin, 0.5 * (-lift).max(0.0), 0.0, 0.0);
    }
    let (stretch, rise) = angle.sin_cos();
    pose.hover().shift(0.06 * stretch - 0.04, 0.0).turn(Chest, -0.1 * rise, 0.0, 0.0).turn(Head, 0.1 * rise, 0.0, 0.0);
    pose.turn(Tail, 0.25 * rise, 0.0, 0.0).turn(TailTip, 0.3 * stretch, 0.0, 0.0).turn(Jaw, 0.2, 0.0, 0.0)
}

fn rearing(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.set(Hips, -0.85, 0.0, 0.0)
        .set_pair(Thigh, 0.6, 0.0, 0.1)
        .set_pair(Shin, 0.3, 0.0, 0.0)
        .set(Tail, 0.8, 0.0, 0.0);
    pose.set(Head, 0.6, 0.0, 0.0)
        .set(Jaw, 0.8, 0.0, 0.0)
        .set_pair(Arm, -0.9, 0.0, 0.8)
        .set_pair(Forearm, -0.5, 0.0, 0.0)
}

fn pouncing(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.hover().set(Hips, -0.12, 0.0, 0.0).set_pair(Thigh, 1.2, 0.0, 0.1).set_pair(Shin, -0.3, 0.0, 0.0);
    pose.set(Head, -0.15, 0.0, 0.0)
        .set(Jaw, 0.9, 0.0, 0.0)
        .set_pair(Arm, -1.6, 0.25, 0.0)
        .set_pair(Forearm, 0.4, 0.0, 0.0)
}

fn yelping(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.shift(0.0, -0.2)
        .set(Chest, -0.25, 0.3, 0.2)
        .set(Head, -0.5, 0.6, 0.3)
        .set(Jaw, 0.7, 0.0, 0.0)
        .set(Tail, -0.6, 0.0, 0.0)
}

fn clips() -> [ClipDesign; 6] {
    [
        ClipDesign::cycle("Idle", 1.8, |pose, angle| {
            let (sway, lag) = angle.sin_cos();
            pose.turn(Head, 0.0, 0.3 * sway, 0.0).turn(Jaw, 0.1 * (3.0 * angle).sin(), 0.0, 0.0);
            pose.turn(Tail, 0.0, 0.35 * sway, 0.0).turn(TailTip, 0.0, -0.5 * lag, 0.0)
        }),
        ClipDesign::cycle("Walk", 0.45, gallop),
        ClipDesign::attack("Attack", rearing, |pose| {
            pose.shift(0.0, 0.5)
                .set_pair(Thigh, 0.45, 0.0, 0.0)
                .set(Head, 0.1, 0.0, 0.4)
                .set(Jaw, 0.0, 0.0, 0.0)
                .set_pair(Arm, -0.9, -0.3, 0.0)
        }),
        ClipDesign::sustained(
            "Leap",
            |pose| {
                pose.shift(0.0, -0.25)
                    .set(Chest, 0.38, 0.0, 0.0)
                    .set(Head, -0.5, 0.0, 0.0)
                    .set(Jaw, 0.5, 0.0, 0.0)
                    .set(Tail, 1.3, 0.0, 0.0);
                pose.set_pair(Thigh, -0.45, 0.0, 0.25)
                    .set_pair(Shin, 0.6, 0.0, 0.0)
                    .set_pair(Arm, -0.3, 0.0, 0.9)
                    .set_pair(Forearm, -1.1, 0.0, -0.5)
            },
            pouncing,
        ),
        ClipDesign::pain(yelping),
        ClipDesign::death(
            0.8,
            [
                yelping,
                |pose| rearing(pose).set(Hips, -0.5, 0.0, 0.7),
                |pose| {
                    pose.reset()
                        .shift(-0.2, 0.0)
                        .set(Hips, 0.0, 0.3, 1.5)
                        .set(Head, -0.4, -0.3, 0.0)
                        .set(Jaw, 0.6, 0.0, 0.0)
                        .set(Tail, -0.4, 0.25, 0.0);
                    pose.set(Arm, -0.5, 0.0, -0.65)
                        .set(RightArm, 0.3, 0.0, 0.25)
                        .set(Thigh, 0.4, 0.0, -0.5)
                        .set(RightThigh, -0.2, 0.0, 0.1)
                },
            ],
        ),
    ]
}
