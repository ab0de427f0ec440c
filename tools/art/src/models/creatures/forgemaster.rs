//! A boss: an iron giant with chimneys on its back, a furnace in its chest and a hammer that is still hot.

use glam::Vec3;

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
        surface::{
            Paint::{self, Baked, BakedUnlit},
            PaintPoint,
        },
    },
    paint::{Texel, palette::*, shapes::line},
    textures::ironwork,
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.5, 1.95, 0.0],
    knee: [0.68, 1.1, 0.16],
    shoulder: [1.15, 3.8, 0.0],
    elbow: [1.5, 2.9, -0.05],
    wrist: [1.5, 2.5, 0.85],
    neck: [0.0, 4.1, 0.35],
    jaw: [0.0, 4.25, 0.35],
    tail: [0.0; 3],
};

const PLATES: Paint = Baked(|spot| riveted(spot, ironwork::iron(spot.at, 0.64, 0.0)));
const RUSTED: Paint = Baked(|spot| riveted(spot, enamel(spot, RUST, 0.7)));
const PISTON: Paint = Baked(|spot| ribbed(spot, metal(spot, IRON, 0.46)));
const BOILER: Paint = Baked(|spot| {
    let scorch = spot.mark([0.0, 3.35], [0.85, 0.95]);
    riveted(spot, ironwork::iron(spot.at, 0.62, 0.0)).stained(FIRE, 0.25, 0.4 * scorch)
});
const FLAMES: Paint = BakedUnlit(|spot| Texel::lit(FIRE, 0.68 + 0.3 * spot.at.noise(12)));
const SLAG: Paint = BakedUnlit(|spot| {
    let seam = smoothstep(1.6, 0.0, spot.at.warped(2.0, 8).cells(14, 14).inset);
    Texel::lit(FIRE, 0.15 + 0.6 * seam)
});

fn riveted(spot: PaintPoint, texel: Texel) -> Texel {
    let rivet = line(spot.edge - 2.5, 1.2) * stripes(spot.at.x + spot.at.y, 5.0);
    cut(texel, 0.5 * line(spot.edge - 5.0, 1.0)).raised(rivet).stained(IRON, 0.85, 0.6 * rivet)
}

pub fn build(mesh: &mut Mesh) -> Skeleton {
    plate(
        mesh.on(Hips).paint(PLATES),
        &[[0.0, 1.65, 0.0, 0.9, 0.8], [0.0, 2.0, 0.0, 1.45, 1.0], [0.0, 2.25, 0.0, 1.3, 0.95]],
    );
    mesh.paint(RUSTED).bar([0.0, 2.15, 0.58], [0.0, 1.15, 0.62], [0.8, 0.08], [0.5, 0.06]);
    mesh.on(Chest).paint(SLAG).rod([0.0, 2.2, 0.0], [0.0, 2.5, 0.0], 0.95);
    let boiler = [
        [0.0, 2.4, 0.0, 1.25, 1.05],
        [0.0, 2.95, 0.05, 1.85, 1.5],
        [0.0, 3.85, 0.02, 2.15, 1.55],
        [0.0, 4.25, -0.05, 1.3, 1.0],
    ];
    mesh.paint(BOILER).sweep(&boiler, 8, Smoothing::Flat);
    mesh.paint(BRASS).hoop([0.0, 3.3, 0.82], Vec3::Z, 8, 1.25, [0.26, 0.14]);
    mesh.paint(FLAMES).rod([0.0, 3.3, 0.78], [0.0, 3.3, 0.86], 1.0);
    mesh.paint(BLACKED)
        .row([0.24, 0.0, 0.0], 3, |mesh| mesh.bar([-0.24, 2.8, 0.92], [-0.24, 3.8, 0.92], [0.08; 2], [0.08; 2]));
    plate(
        mesh.on(Head).paint(PLATES).detail(1.5),
        &[[0.0, 4.25, 0.42, 0.68, 0.68], [0.0, 4.62, 0.45, 0.74, 0.72], [0.0, 4.82, 0.38, 0.4, 0.44]],
    );
    mesh.detail(1.0).paint(FLAMES).block([0.0, 4.2, 0.55], [0.5, 0.24, 0.46]);
    plate(mesh.on(Jaw).paint(RUSTED), &[[0.0, 3.98, 0.58, 0.5, 0.56], [0.0, 4.22, 0.54, 0.8, 0.74]]);
    mesh.both_sides(|mesh| {
        mesh.on(Jaw)
            .paint(STEEL_PLATE)
            .row([0.17, 0.0, -0.1], 2, |mesh| mesh.horn(&[[0.1, 4.2, 0.87], [0.1, 4.42, 0.9]], 0.11));
        mesh.on(Head).paint(FLAMES).bar([0.06, 4.48, 0.83], [0.3, 4.56, 0.69], [0.09; 2], [0.11; 2]);
        mesh.on(Chest).paint(RUSTED).lathe(
            [0.62, 3.7, -0.5],
            Vec3::new(0.14, 0.99, 0.0),
            6,
            &[[0.0, 0.42], [1.15, 0.36], [1.2, 0.52], [1.42, 0.52]],
        );
        mesh.paint(FLAMES).horn(&[[0.81, 5.08, -0.5], [0.85, 5.3, -0.5], [0.82, 5.6, -0.56]], 0.34);
        leg(mesh, &JOINTS, 0.76, [PISTON, PISTON, PLATES]);
        plate(
            mesh.on(Shin).paint(RUSTED),
            &[[0.68, 1.42, 0.34, 0.34, 0.3], [0.68, 1.08, 0.2, 0.74, 0.72], [0.68, 0.4, 0.04, 0.66, 0.62]],
        );
        arm(mesh, &JOINTS, 0.66, [PISTON, PISTON, PLATES]);
        plate(
            mesh.on(Forearm).paint(PLATES),
            &[[1.5, 2.92, -0.1, 0.5, 0.5], [1.5, 2.78, 0.22, 0.76, 0.74], [1.5, 2.62, 0.58, 0.68, 0.66]],
        );
        pauldron(mesh.paint(RUSTED), &JOINTS, 1.0)
            .paint(STEEL_PLATE)
            .horn(&[[1.45, 4.0, 0.0], [1.8, 4.25, 0.0], [1.88, 4.65, 0.0]], 0.26)
    });
    mesh.on(RightHand).paint(PISTON).rod([-1.5, 1.8, 0.88], [-1.5, 4.3, 0.88], 0.2);
    mesh.paint(PLATES).block([-1.5, 4.4, 0.88], [0.8, 0.85, 1.1]);
    mesh.paint(SLAG).row([0.0, 0.0, 1.36], 2, |mesh| mesh.block([-1.5, 4.4, 0.2], [0.92, 0.97, 0.32]));
    animate(
        mesh,
        &JOINTS,
        |pose| {
            crouch(pose, 0.15, 0.08)
                .set(Forearm, 0.5, 0.0, 0.0)
                .set(RightForearm, 0.5, 0.0, 0.0)
                .set(RightHand, 0.75, 0.0, 0.1)
        },
        &clips(),
    )
}

fn baring_furnace(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.3, 0.25).set(Chest, -0.35, 0.0, 0.0).set(Head, -0.1, 0.0, 0.0).set(Jaw, 0.4, 0.0, 0.0);
    pose.set_pair(Arm, -0.8, 1.4, 0.0).set_pair(Forearm, 0.7, 0.0, 0.0).set(RightHand, 0.6, 0.0, 0.0)
}

fn head_down(pose: &mut CreaturePose) -> &mut CreaturePose {
    lunge(pose, 0.9).set(Chest, 0.85, 0.0, 0.0).set(Head, -0.55, 0.0, 0.0).set_pair(Arm, 0.5, 0.0, 0.45)
}

fn clips() -> [ClipDesign; 8] {
    [
        ClipDesign::cycle("Idle", 3.2, breathe),
        ClipDesign::cycle("Walk", 1.3, |pose, angle| lumber(pose, angle, 0.22)),
        ClipDesign::attack(
            "Attack",
            |pose| {
                lunge(pose, 0.25).set(Chest, -0.3, -0.3, -0.15).set(Head, 0.2, 0.3, 0.0).set(Arm, -0.6, 0.5, 0.5);
                pose.set(RightArm, -2.2, 0.0, 0.0).set(RightHand, 1.5, 0.0, 0.0)
            },
            |pose| {
                lunge(pose, 0.95)
                    .shift(0.0, 0.4)
                    .set(Chest, 0.7, 0.4, 0.0)
                    .set(Head, -0.5, -0.3, 0.0)
                    .set(Arm, 0.4, 0.0, 0.4);
                pose.set(RightArm, -1.0, 0.0, 0.0).set(RightForearm, 0.7, 0.0, 0.0).set(RightHand, 1.35, 0.0, 0.0)
            },
        ),
        ClipDesign::attack("Attack2", baring_furnace, |pose| {
            lunge(baring_furnace(pose), 0.5).shift(0.0, 0.4).set(Chest, 0.1, 0.0, 0.0).set_pair(Arm, 0.5, 1.2, 0.3)
        }),
        ClipDesign::attack("Attack3", head_down, |pose| {
            head_down(pose).shift(0.0, 0.4).set(Chest, 0.5, -0.6, 0.0).set(Arm, -1.2, 0.0, 0.3)
        }),
        ClipDesign::sustained(
            "Roar",
            |pose| {
                crouch(pose, 0.55, 0.2)
                    .set(Chest, 0.5, 0.0, 0.0)
                    .set(Head, 0.3, 0.0, 0.0)
                    .set_pair(Arm, -0.3, -0.4, 0.0)
            },
            |pose| {
                baring_furnace(pose)
                    .set(Head, -0.5, 0.0, 0.0)
                    .set(Jaw, 0.7, 0.0, 0.0)
                    .set_pair(Arm, -1.7, 1.1, 0.0)
                    .set_pair(Forearm, 0.0, 0.0, 0.0)
                    .set(RightHand, 1.5, 0.0, 0.0)
            },
        )
        .with(|pose, angle| pose.turn(Head, 0.0, 0.12 * (5.0 * angle).sin(), 0.0)),
        ClipDesign::pain(flinch),
        ClipDesign::death(
            2.2,
            [thrown_back, kneeling, |pose| {
                on_its_face(pose)
                    .shift(-0.3, 0.0)
                    .set_pair(Thigh, -0.15, 0.0, 0.25)
                    .set_pair(Arm, 0.0, 1.2, 0.3)
                    .set(Forearm, 0.0, 0.0, 0.0)
            }],
        ),
    ]
}
