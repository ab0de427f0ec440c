//! A boss: a crowned shell of white and gold that floats about a core of light, with rays for wings.

use glam::Vec3;

use super::{
    animation::{ClipDesign, animate},
    parts::{pauldron, plate},
    pose::{CreaturePose, JointPositions},
};
use crate::{
    field::smoothstep,
    models::{
        joint::Joint::*,
        mesh::{Mesh, Point, Smoothing, placed_at},
        paints::*,
        skeleton::Skeleton,
        surface::Paint::{self, Baked, BakedUnlit},
    },
    paint::{Texel, palette::*, shapes::line},
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.3, 1.85, 0.0],
    knee: [0.0; 3],
    shoulder: [0.82, 2.9, 0.0],
    elbow: [1.06, 2.2, 0.0],
    wrist: [1.14, 1.5, 0.1],
    neck: [0.0, 3.15, 0.0],
    jaw: [0.0, 3.7, 0.0],
    tail: [0.0; 3],
};

const GILT: Paint = Baked(|spot| metal(spot, GOLD, 0.68));
/// It shines of itself, so its facets are shaded here.
const PORCELAIN: Paint = BakedUnlit(|spot| {
    let trim = smoothstep(1.5, 0.7, spot.edge);
    let facing = 0.2 * spot.normal.y + 0.16 * spot.normal.z.abs() + 0.04 * spot.at.noise(8);
    Texel::lit(HULL, 0.42 + facing - 0.15 * line(spot.edge - 4.0, 1.0)).glowing(GOLD, 0.45 + facing, trim)
});
const RAY: Paint = BakedUnlit(|spot| gem(spot, GOLD));

/// A crystal that is widest a third of the way along.
fn shard(mesh: &mut Mesh, from: Point, to: Point, [width, thickness]: [f32; 2]) -> &mut Mesh {
    let axis = Vec3::from(to) - Vec3::from(from);
    let waist = Vec3::from(from) + axis / 3.0;
    let across = axis.cross(Vec3::Z).normalize();
    let through = axis.cross(across).normalize();
    let ring =
        [across * width, through * thickness, -across * width, -through * thickness].map(|offset| waist + offset / 2.0);
    mesh.loft(&[vec![from.into(); 4], ring.into(), vec![to.into(); 4]], Smoothing::Flat, false)
}

#[expect(clippy::approx_constant, reason = "3.14 is the height of its chin")]
pub fn build(mesh: &mut Mesh) -> Skeleton {
    shard(mesh.on(Hips).paint(ICE), [0.0, 2.1, 0.0], [0.0, 0.0, 0.0], [0.62, 0.55]);
    plate(mesh.paint(GILT), &[[0.0, 1.72, 0.0, 0.8, 0.56], [0.0, 1.92, 0.0, 0.56, 0.42]]);
    mesh.on(Tail).paint(ICE).around(Vec3::Y, 6, |mesh| shard(mesh, [1.35, 1.25, 0.0], [1.35, 0.55, 0.0], [0.2, 0.2]));
    let torso = [
        [0.0, 2.0, 0.0, 0.36, 0.3],
        [0.0, 2.5, 0.0, 0.95, 0.6],
        [0.0, 2.95, 0.0, 1.3, 0.62],
        [0.0, 3.12, 0.0, 0.5, 0.36],
    ];
    plate(mesh.on(Chest).paint(PORCELAIN), &torso);
    mesh.paint(GILT).hoop([0.0, 2.62, 0.32], Vec3::Z, 8, 0.66, [0.16, 0.08]);
    mesh.paint(PLASMA).lathe([0.0, 2.62, 0.3], Vec3::Z, 8, &[[0.0, 0.52], [0.14, 0.38], [0.22, 0.0]]);
    mesh.paint(RAY).hoop([0.0, 3.3, -0.36], Vec3::Z, 14, 1.7, [0.04, 0.07]);
    plate(
        mesh.on(Head).paint(PORCELAIN).detail(1.6),
        &[[0.0, 3.14, 0.1, 0.12, 0.14], [0.0, 3.4, 0.04, 0.42, 0.42], [0.0, 3.68, 0.02, 0.44, 0.44]],
    );
    mesh.detail(1.0).on(Jaw).paint(GILT).hoop([0.0, 3.76, 0.0], Vec3::Y, 6, 0.62, [0.11, 0.05]);
    mesh.paint(RAY).around(Vec3::Y, 6, |mesh| shard(mesh, [0.29, 3.7, 0.0], [0.42, 4.25, 0.0], [0.12, 0.15]));
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(PLASMA).bar([0.03, 3.47, 0.27], [0.2, 3.54, 0.17], [0.06; 2], [0.08; 2]);
        for [x, y] in [[1.3, 4.3], [1.9, 3.7], [2.05, 2.85]] {
            shard(mesh.on(Chest).paint(ICE), [0.35, 2.8, -0.3], [x, y, -0.38], [0.3, 0.1]);
        }
        pauldron(mesh.paint(PORCELAIN), &JOINTS, 0.58);
        shard(mesh.paint(ICE), JOINTS.shoulder, JOINTS.elbow, [0.24, 0.24]);
        plate(
            mesh.on(Forearm).paint(PORCELAIN),
            &[[1.05, 2.25, 0.0, 0.1, 0.1], [1.08, 2.0, 0.03, 0.36, 0.36], [1.14, 1.52, 0.1, 0.22, 0.22]],
        );
        mesh.on(Hand).paint(PLASMA).ball([1.15, 1.34, 0.12], [0.26; 3]).paint(GILT);
        let fingers = [0.5, 2.6, 4.7].map(|yaw| placed_at([1.15, 1.5, 0.12], yaw, 1.0));
        mesh.copies(fingers, |mesh| mesh.horn(&[[0.08, 0.0, 0.0], [0.22, -0.22, 0.0], [0.12, -0.55, 0.0]], 0.09));
        mesh.on(Thigh).paint(PORCELAIN);
        shard(mesh, [0.3, 1.9, 0.0], [0.85, 0.45, 0.0], [0.36, 0.55]);
        shard(mesh, [0.14, 1.9, 0.24], [0.32, 0.6, 0.5], [0.4, 0.14]);
        shard(mesh, [0.14, 1.9, -0.24], [0.32, 0.5, -0.4], [0.4, 0.14])
    });
    animate(
        mesh,
        &JOINTS,
        |pose| pose.hover().set_pair(Arm, 0.0, 0.3, 0.12).set_pair(Forearm, -0.5, 0.0, 0.0),
        &clips(),
    )
}

/// The crown and the ring of shards turn by one of their six parts, so a loop has no jump.
fn orbit(pose: &mut CreaturePose, angle: f32) -> &mut CreaturePose {
    pose.turn(Tail, 0.0, angle / 6.0, 0.0).turn(Jaw, 0.0, -angle / 6.0, 0.0)
}

fn float(pose: &mut CreaturePose, angle: f32) -> &mut CreaturePose {
    let (rise, lag) = angle.sin_cos();
    orbit(pose, angle).shift(0.1 * rise, 0.0).pair(Arm, 0.0, -0.07 * lag).pair(Thigh, 0.0, -0.07 * lag)
}

fn pointing(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.set(Hips, 0.2, 0.0, 0.0)
        .set_pair(Arm, -1.6, -0.6, 0.0)
        .set_pair(Forearm, -0.1, 0.0, -0.35)
        .set_pair(Thigh, 0.5, 0.0, 0.0)
}

fn curled(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.set(Chest, 0.45, 0.0, 0.0).set(Head, 0.4, 0.0, 0.0).set_pair(Thigh, 0.0, 0.0, -0.25);
    pose.set_pair(Arm, -0.9, -0.7, 0.0).set_pair(Forearm, -1.5, 0.0, -0.7)
}

fn outspread(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.shift(0.25, 0.0)
        .set(Chest, -0.2, 0.0, 0.0)
        .set_pair(Arm, 0.0, 0.0, 1.3)
        .set_pair(Forearm, 0.0, 0.0, 0.1)
        .set_pair(Thigh, 0.0, 0.0, 0.9)
}

fn invoking(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.shift(0.4, 0.0).set(Head, -0.5, 0.0, 0.0).set_pair(Arm, 0.0, 0.0, 2.2).set_pair(Forearm, 0.0, 0.0, 0.7)
}

fn jolted(pose: &mut CreaturePose) -> &mut CreaturePose {
    pose.shift(0.0, -0.3)
        .set(Chest, -0.35, 0.3, 0.1)
        .set(Head, -0.4, 0.0, 0.2)
        .pair(Arm, -0.4, 0.5)
        .set(Tail, 0.3, 0.0, 0.3)
}

fn clips() -> [ClipDesign; 8] {
    [
        ClipDesign::cycle("Idle", 2.4, float),
        ClipDesign::cycle("Walk", 1.4, |pose, angle| float(pose, angle).turn(Hips, 0.18, 0.0, 0.0).pair(Arm, 0.3, 0.0)),
        ClipDesign::attack("Attack", pointing, |pose| pointing(pose).shift(0.0, -0.4).set(Hips, -0.1, 0.0, 0.0))
            .with(orbit),
        ClipDesign::attack("Attack2", curled, outspread).with(|pose, angle| orbit(pose, 6.0 * angle)),
        ClipDesign::attack("Attack3", invoking, |pose| {
            pose.shift(-0.1, 0.0)
                .set(Chest, 0.35, 0.0, 0.0)
                .set_pair(Arm, -0.7, 0.5, 0.4)
                .set_pair(Thigh, 0.0, 0.0, 0.5)
        })
        .with(orbit),
        ClipDesign::sustained("Roar", curled, |pose| outspread(pose).pair(Arm, 0.0, 0.6).set(Head, -0.5, 0.0, 0.0))
            .with(|pose, angle| orbit(pose, 6.0 * angle)),
        ClipDesign::pain(jolted),
        ClipDesign::death(
            2.2,
            [
                jolted,
                |pose| invoking(pose).set(Hips, -0.4, 0.0, 0.2).set_pair(Thigh, 0.0, 0.0, 0.9),
                |pose| {
                    pose.reset()
                        .shift(-0.12, -0.3)
                        .set(Hips, -1.55, 0.0, 0.0)
                        .set(Head, -0.2, 0.7, 0.3)
                        .set(Jaw, 0.0, 0.0, 0.6)
                        .set(Tail, 1.55, 0.0, 0.0);
                    pose.set(Arm, 0.0, 0.15, 0.9)
                        .set(RightArm, 0.1, 0.0, -0.4)
                        .set(Forearm, 0.0, 0.0, 0.8)
                        .set_pair(Thigh, 0.0, 0.0, 0.6)
                },
            ],
        ),
    ]
}
