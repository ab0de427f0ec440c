//! One of a swarm: a beetle with a sac of green acid. It has few triangles, since there are many of it.

use super::{
    animation::{ClipDesign, animate},
    parts::plate,
    pose::{CreaturePose, JointPositions},
};
use crate::{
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
    hip: [0.14, 0.28, -0.06],
    knee: [0.16, 0.26, 0.04],
    shoulder: [0.14, 0.26, 0.14],
    elbow: [0.0; 3],
    wrist: [0.0; 3],
    neck: [0.0, 0.28, 0.2],
    jaw: [0.0, 0.24, 0.32],
    tail: [0.0; 3],
};

const CHITIN: Paint = Baked(|spot| metal(spot, RUST, 0.5 + 0.12 * stripes(spot.position.z, 0.1)));
const SAC: Paint = BakedUnlit(|spot| {
    let band = stripes(spot.position.z - 0.5 * spot.position.y, 0.15);
    Texel::lit(LIME, 0.52 + 0.2 * spot.normal.y + 0.1 * spot.at.noise(12)).glowing(PINE, 0.15, 0.9 * band * band)
});

pub fn build(mesh: &mut Mesh) -> Skeleton {
    plate(
        mesh.on(Chest).paint(CHITIN),
        &[[0.0, 0.34, -0.12, 0.44, 0.32], [0.0, 0.34, 0.08, 0.46, 0.32], [0.0, 0.29, 0.24, 0.26, 0.18]],
    );
    let sac = [
        [0.0, 0.34, -0.06, 0.26, 0.22],
        [0.0, 0.42, -0.22, 0.5, 0.44],
        [0.0, 0.46, -0.42, 0.42, 0.38],
        [0.0, 0.5, -0.6, 0.0, 0.0],
    ];
    mesh.on(Tail).paint(SAC).sweep(&sac, 7, Smoothing::Smooth);
    plate(mesh.on(Head).paint(CHITIN), &[[0.0, 0.27, 0.2, 0.26, 0.18], [0.0, 0.25, 0.38, 0.17, 0.1]]);
    mesh.horn(&[[0.0, 0.32, 0.28], [0.0, 0.44, 0.4], [0.0, 0.6, 0.38]], 0.08);
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(BakedUnlit(|spot| glow(spot, LIME))).bar(
            [0.07, 0.3, 0.3],
            [0.08, 0.3, 0.39],
            [0.07; 2],
            [0.04; 2],
        );
        mesh.on(Jaw).paint(IVORY).horn(&[[0.07, 0.22, 0.34], [0.15, 0.2, 0.47], [0.03, 0.19, 0.6]], 0.06);
        // The middle legs hang from the knee joints.
        for (joint, root, reach) in [(Arm, 0.14, 0.26), (Shin, 0.04, 0.0), (Thigh, -0.06, -0.28)] {
            mesh.on(joint)
                .paint(CHITIN)
                .horn(&[[0.16, 0.26, root], [0.37, 0.38, root + 0.55 * reach], [0.48, 0.0, root + reach]], 0.085);
        }
        mesh
    });
    animate(mesh, &JOINTS, |pose| pose, &clips())
}

/// Three legs step together.
fn scuttle(pose: &mut CreaturePose, angle: f32) -> &mut CreaturePose {
    let (swing, lift) = angle.sin_cos();
    for (front, middle, back, side) in [(Arm, Shin, Thigh, 1.0), (RightArm, RightShin, RightThigh, -1.0)] {
        let [outer, inner] = [side * lift, -side * lift].map(|lift: f32| 0.35 * side * lift.max(0.0));
        pose.turn(front, 0.0, -0.4 * swing, outer).turn(back, 0.0, -0.4 * swing, outer).turn(
            middle,
            0.0,
            0.8 * swing,
            inner - outer,
        );
    }
    pose.hover().turn(Tail, 0.0, 0.15 * swing, 0.0)
}

fn rearing(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.set(Chest, -0.8, 0.0, 0.0)
        .set(Tail, 1.1, 0.0, 0.0)
        .set_pair(Arm, -0.5, 0.0, 0.9)
        .set(Jaw, 0.5, 0.0, 0.0)
        .shift(0.0, -0.1)
}

fn clips() -> [ClipDesign; 6] {
    [
        ClipDesign::cycle("Idle", 1.0, |pose, angle| {
            pose.turn(Tail, 0.1 * angle.sin(), 0.0, 0.0).turn(Head, 0.0, 0.25 * angle.cos(), 0.0)
        }),
        ClipDesign::cycle("Walk", 0.25, scuttle),
        ClipDesign::attack("Attack", rearing, |pose| {
            pose.shift(0.0, 0.25).set(Chest, 0.12, 0.0, 0.0).set(Jaw, -0.3, 0.0, 0.0)
        }),
        ClipDesign::sustained(
            "Leap",
            |pose| pose.shift(0.0, -0.12).set(Tail, 1.2, 0.0, 0.0).pair(Arm, 0.0, 0.4).pair(Thigh, 0.0, 0.4),
            |pose| {
                pose.hover()
                    .set(Hips, -0.45, 0.0, 0.0)
                    .set_pair(Arm, -0.6, -0.4, 0.7)
                    .set_pair(Thigh, 0.4, 0.4, 0.4)
                    .set(Jaw, 0.5, 0.0, 0.0)
            },
        ),
        ClipDesign::pain(|pose| pose.shift(0.06, -0.12).set(Hips, -0.4, 0.3, 0.4).pair(Arm, 0.0, 0.6)),
        ClipDesign::death(
            0.6,
            [
                rearing,
                |pose| pose.shift(0.35, -0.15).set(Hips, 0.0, 0.0, 1.8),
                |pose| {
                    pose.shift(-0.04, -0.2)
                        .set(Hips, 0.0, 0.4, 3.0)
                        .set(Tail, -0.35, 0.0, 0.0)
                        .pair(Arm, 0.0, -0.7)
                        .pair(Thigh, 0.0, -0.6)
                },
            ],
        ),
    ]
}
