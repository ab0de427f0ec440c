//! The sniper: thin, in a violet cloak and a pointed hood, with one red lens and a rifle as long as itself.

use glam::Vec3;

use super::{
    animation::{ClipDesign, animate},
    biped::*,
    parts::{arm, leg, plate},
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
    hip: [0.12, 1.18, 0.0],
    knee: [0.16, 0.66, 0.05],
    shoulder: [0.28, 1.84, 0.0],
    elbow: [0.36, 1.6, 0.22],
    wrist: [0.08, 1.74, 0.52],
    neck: [0.0, 1.94, 0.02],
    jaw: [0.0, 2.0, 0.0],
    tail: [0.0; 3],
};

const WRAPS: Paint = Baked(|spot| ribbed(spot, cloth(spot, SLATE, 0.42)));
const CLOAK: Paint = Baked(|spot| {
    let pleat = (spot.uv.x * 56.0).sin();
    let hem = smoothstep(0.1, 0.08, spot.uv.y) * smoothstep(0.02, 0.04, spot.uv.y);
    cloth(spot, VIOLET, 0.45 + 0.05 * pleat).raised(1.5 * pleat).stained(BONE, 0.75, hem).stained(
        SOOT,
        0.4,
        0.35 * spot.at.patches(5, 0.25),
    )
});
const HOOD: Paint = Baked(|spot| {
    let face = cloth(spot, VIOLET, 0.5).stained(BONE, 0.75, spot.mark([0.0, 2.08], [0.145, 0.185]));
    face.stained(SOOT, 0.03, 1.5 * spot.mark([0.0, 2.075], [0.115, 0.155]))
});

pub fn build(mesh: &mut Mesh) -> Skeleton {
    mesh.on(Hips).paint(LEATHER).limb(&[[0.0, 1.14, 0.0, 0.34, 0.26], [0.0, 1.28, 0.0, 0.31, 0.24]]);
    let skirt = [[0.0, 0.36, -0.24, 0.82, 0.16], [0.0, 0.9, -0.16, 0.62, 0.24], [0.0, 1.36, -0.06, 0.4, 0.24]];
    mesh.on(Tail).paint(CLOAK).sweep(&skirt, 8, Smoothing::Smooth);
    mesh.on(Chest).paint(WRAPS).limb(&[[0.0, 1.3, 0.0, 0.29, 0.22], [0.0, 1.7, 0.01, 0.42, 0.29]]);
    let cape = [[0.0, 1.46, -0.04, 0.74, 0.4], [0.0, 1.84, -0.01, 0.7, 0.4], [0.0, 2.0, 0.0, 0.26, 0.24]];
    mesh.paint(CLOAK).sweep(&cape, 8, Smoothing::Smooth);
    mesh.paint(BRASS)
        .row([0.065, -0.035, 0.0], 4, |mesh| mesh.bar([-0.1, 1.34, 0.14], [-0.1, 1.46, 0.15], [0.04; 2], [0.025; 2]));
    let hood = [
        [0.0, 1.9, 0.04, 0.3, 0.3],
        [0.0, 2.04, 0.04, 0.35, 0.38],
        [0.0, 2.22, 0.04, 0.29, 0.38],
        [0.0, 2.38, -0.04, 0.13, 0.2],
        [0.0, 2.56, -0.2, 0.0, 0.0],
    ];
    mesh.on(Head).paint(HOOD).detail(2.0).sweep(&hood, 8, Smoothing::Smooth).detail(1.0);
    mesh.paint(BakedUnlit(|spot| Texel::lit(BLOOD, 0.6 + 0.05 * spot.at.noise(9)))).rod(
        [-0.03, 2.1, 0.2],
        [-0.03, 2.1, 0.27],
        0.11,
    );
    mesh.on(RightHand).paint(WALNUT).slab(0.0, 0.09, &[[0.2, 1.7], [0.95, 1.79], [0.95, 1.87], [0.2, 1.88]]);
    mesh.paint(STEEL_PLATE)
        .rod([0.0, 1.87, 0.5], [0.0, 1.87, 1.85], 0.06)
        .paint(BRASS)
        .block([0.0, 1.87, 1.86], [0.13, 0.09, 0.18]);
    mesh.lathe([0.0, 1.97, 0.42], Vec3::Z, 6, &[[0.0, 0.07], [0.28, 0.07], [0.4, 0.12]]);
    mesh.paint(AETHER)
        .row([0.0, 0.0, 0.15], 3, |mesh| mesh.bar([0.0, 1.87, 1.05], [0.0, 1.87, 1.12], [0.1; 2], [0.1; 2]));
    mesh.both_sides(|mesh| {
        leg(mesh, &JOINTS, 0.2, [WRAPS, LEATHER, LEATHER]);
        plate(mesh.on(Thigh).paint(CLOAK), &[[0.24, 0.6, 0.02, 0.26, 0.32], [0.12, 1.24, 0.0, 0.2, 0.26]]);
        arm(mesh, &JOINTS, 0.14, [CLOAK, WRAPS, IVORY])
    });
    animate(mesh, &JOINTS, stance, &clips())
}

fn stance(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.1, 0.04).set(Chest, 0.05, -0.5, 0.0).set(Head, 0.1, 0.5, 0.0).set_pair(Arm, 0.45, 0.0, 0.0);
    pose.set(RightHand, -1.6, -0.3, 0.0)
}

fn aiming(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose.reset(), 0.3, 0.36).set(Chest, 0.15, 0.0, 0.0).set(Head, 0.05, 0.0, 0.2).set_pair(Arm, -0.15, 0.0, 0.0);
    pose.set(Tail, 0.35, 0.0, 0.0)
}

fn clips() -> [ClipDesign; 5] {
    [
        ClipDesign::cycle("Idle", 2.8, |pose, angle| breathe(pose, angle).turn(Tail, 0.04 * angle.sin(), 0.0, 0.0)),
        ClipDesign::cycle("Walk", 0.75, |pose, angle| {
            stride(pose, angle, 0.6, 0.0).turn(Tail, 0.45, 0.15 * angle.sin(), 0.0)
        }),
        ClipDesign::keyed(
            "Attack",
            1.0,
            &[
                (0.1, aiming),
                (0.5, aiming),
                (0.55, |pose| aiming(pose).shift(0.0, -0.2).set(Chest, -0.2, 0.0, 0.0).pair(Arm, -0.15, 0.0)),
                (1.0, |pose| pose),
            ],
        ),
        ClipDesign::pain(flinch),
        ClipDesign::death(0.9, FALL_WITH_GUN),
    ]
}
