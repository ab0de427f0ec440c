//! Fat, in a yellow blast suit and a gas mask, with a mortar for a right hand and a belt of grenades.

use glam::Vec3;

use super::{
    animation::{ClipDesign, animate},
    biped::*,
    parts::{arm, leg},
    pose::{CreaturePose, JointPositions},
};
use crate::{
    field::smoothstep,
    models::{
        joint::Joint::*,
        mesh::{Mesh, Smoothing, placed_at},
        paints::*,
        skeleton::Skeleton,
        surface::{
            Paint::{self, Baked, BakedUnlit},
            PaintPoint,
        },
    },
    paint::{
        Texel,
        palette::*,
        shapes::{line, repeated},
    },
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.27, 0.95, 0.0],
    knee: [0.36, 0.54, 0.08],
    shoulder: [0.56, 1.98, 0.0],
    elbow: [0.8, 1.58, -0.04],
    wrist: [0.84, 1.14, 0.04],
    neck: [0.0, 2.14, 0.1],
    jaw: [0.0, 2.2, 0.1],
    tail: [0.0; 3],
};

const TROUSERS: Paint = Baked(|spot| cloth(spot, EARTH, 0.4));
const YELLOW: Paint = Baked(suit);
const PAUNCH: Paint = Baked(|spot| {
    let band = smoothstep(0.13, 0.115, (spot.position.y - 1.66).abs());
    let hazard = band * stripes(spot.position.y + spot.position.x.abs(), 0.24);
    let quilting = line(repeated(spot.position.y, 0.26) * 60.0, 1.0) * (1.0 - band);
    cut(suit(spot).stained(SOOT, 0.2, hazard), 0.5 * quilting)
});

fn suit(spot: PaintPoint) -> Texel {
    cloth(spot, HAZARD, 0.52).stained(SOOT, 0.35, 0.45 * spot.at.patches(5, 0.22))
}

pub fn build(mesh: &mut Mesh) -> Skeleton {
    mesh.on(Hips).paint(TROUSERS).limb(&[[0.0, 0.92, 0.0, 0.84, 0.62], [0.0, 1.08, 0.0, 0.9, 0.7]]);
    let paunch = [
        [0.0, 0.92, 0.06, 0.7, 0.6],
        [0.0, 1.1, 0.08, 1.12, 0.98],
        [0.0, 1.42, 0.1, 1.26, 1.12],
        [0.0, 1.78, 0.05, 1.12, 0.94],
        [0.0, 2.06, 0.0, 0.94, 0.68],
        [0.0, 2.2, 0.02, 0.45, 0.4],
    ];
    mesh.on(Chest).paint(PAUNCH).detail(1.2).sweep(&paunch, 10, Smoothing::Smooth).detail(1.0);
    mesh.paint(LEATHER).sweep(&[[0.0, 1.14, 0.085, 1.18, 1.04], [0.0, 1.28, 0.095, 1.25, 1.11]], 10, Smoothing::Lathed);
    let belt = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|yaw| placed_at([0.0, 0.0, 0.04], yaw, 1.0));
    mesh.paint(RED)
        .copies(belt, |mesh| mesh.lathe([0.0, 1.08, 0.66], Vec3::Y, 5, &[[0.0, 0.15], [0.2, 0.15], [0.28, 0.06]]));
    mesh.paint(OLD_IRON).rod([0.0, 2.1, 0.1], [0.0, 2.22, 0.08], 0.56);
    mesh.on(Head).paint(RUBBER).limb(&[[0.0, 2.22, 0.14, 0.38, 0.38], [0.0, 2.42, 0.14, 0.36, 0.38]]);
    mesh.paint(Baked(|spot| enamel(spot, HAZARD, 0.55))).lathe(
        [0.0, 2.44, 0.13],
        Vec3::Y,
        8,
        &[[0.0, 0.6], [0.04, 0.42], [0.14, 0.33], [0.19, 0.12]],
    );
    mesh.paint(STEEL_PLATE).lathe(
        [0.0, 2.26, 0.3],
        Vec3::new(0.0, -0.5, 0.866),
        6,
        &[[0.0, 0.13], [0.12, 0.13], [0.12, 0.2], [0.22, 0.2]],
    );
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(BakedUnlit(|spot| glow(spot, LIME))).lathe(
            [0.095, 2.36, 0.29],
            Vec3::Z,
            6,
            &[[0.0, 0.13], [0.07, 0.11]],
        );
        mesh.on(Chest).paint(RED).lathe([0.24, 1.6, -0.42], Vec3::Y, 6, &[[0.0, 0.3], [0.72, 0.3], [0.84, 0.12]]);
        leg(mesh, &JOINTS, 0.42, [TROUSERS, YELLOW, BLACKED]);
        arm(mesh, &JOINTS, 0.33, [YELLOW, RUBBER, OLD_IRON])
    });
    let mortar = [[0.0, 0.3], [0.06, 0.48], [0.36, 0.48], [0.4, 0.3], [0.78, 0.3], [0.9, 0.42], [0.9, 0.3]];
    mesh.on(RightForearm).paint(STEEL_PLATE).lathe([-0.84, 1.36, 0.03], Vec3::NEG_Y, 8, &mortar);
    mesh.paint(EMBER).rod([-0.84, 0.47, 0.03], [-0.84, 0.45, 0.03], 0.22);
    animate(mesh, &JOINTS, stance, &clips())
}

fn stance(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.12, 0.08).set(Forearm, -0.45, 0.0, 0.0).set(RightForearm, -0.9, 0.0, 0.0)
}

fn lobbing(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.35, 0.3).set(Chest, -0.3, 0.0, -0.15).set(Head, -0.1, 0.0, 0.0).set(Arm, 0.2, 0.0, 0.8);
    pose.set(RightArm, -1.5, 0.15, 0.0).set(RightForearm, -0.7, 0.0, 0.0)
}

fn clips() -> [ClipDesign; 6] {
    [
        ClipDesign::cycle("Idle", 2.6, breathe),
        ClipDesign::cycle("Walk", 0.85, |pose, angle| lumber(pose, angle, 0.3)),
        ClipDesign::attack("Attack", lobbing, |pose| {
            lobbing(pose).shift(0.0, -0.2).turn(Chest, -0.15, -0.35, 0.0).set(RightArm, -0.8, 0.15, -0.2).set(
                RightForearm,
                -1.4,
                0.0,
                0.0,
            )
        }),
        ClipDesign::attack(
            "Attack2",
            |pose| {
                pose.set(Chest, -0.2, 0.5, 0.2)
                    .set(Head, 0.1, -0.5, 0.0)
                    .set(Arm, -2.6, 0.0, 0.2)
                    .set(Forearm, -0.7, 0.0, 0.0)
            },
            |pose| {
                lunge(pose, 0.7).shift(0.0, 0.4).set(Chest, 0.4, -0.5, 0.0).set(Head, -0.3, 0.5, 0.0);
                pose.set(Arm, -1.5, 0.1, 0.0).set(Forearm, -0.1, 0.0, 0.0)
            },
        ),
        ClipDesign::pain(flinch),
        ClipDesign::death(1.0, [thrown_back, toppling, |pose| on_its_back(pose).shift(-0.14, 0.0)]),
    ]
}
