//! The rusher: bare-chested and daubed in red, with a skull for a mask and a hook in each hand.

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
    paint::{Texel, palette::*},
};

const JOINTS: JointPositions = JointPositions {
    hip: [0.16, 1.12, 0.0],
    knee: [0.23, 0.64, 0.08],
    shoulder: [0.42, 1.86, 0.03],
    elbow: [0.55, 1.44, -0.02],
    wrist: [0.58, 1.02, 0.06],
    neck: [0.0, 1.98, 0.08],
    jaw: [0.0, 2.06, 0.12],
    tail: [0.0; 3],
};

const SKIN: Paint = Baked(|spot| flesh(spot, HIDE, 0.62));
const DAUBED: Paint = Baked(|spot| flesh(spot, HIDE, 0.62).stained(BLOOD, 0.42, stripes(spot.position.y, 0.2)));
const SCARLET: Paint = Baked(|spot| cloth(spot, BLOOD, 0.4).stained(SOOT, 0.3, 0.4 * spot.at.patches(5, 0.25)));
const WRAPPED: Paint =
    Baked(|spot| cut(cloth(spot, BONE, 0.5), 0.5 * stripes(spot.position.y + 0.4 * spot.position.z, 0.09)));
const TORSO: Paint = Baked(|spot| {
    let breast = spot.mark([0.16, 1.74], [0.16, 0.13]);
    let belly = spot.mark([0.06, 1.4], [0.06, 0.2]) * (1.0 - stripes(spot.position.y, 0.11));
    let cross = smoothstep(0.06, 0.045, (spot.position.x.abs() - 0.7 * (spot.position.y - 1.55).abs()).abs());
    let skin = flesh(spot, HIDE, 0.56 + 0.1 * breast + 0.08 * belly).raised(3.0 * breast + 1.5 * belly);
    skin.stained(BLOOD, 0.38, 0.9 * cross)
});
const MASK: Paint = Baked(|spot| {
    let hollows = spot.mark([0.065, 2.19], [0.055, 0.045]).max(spot.mark([0.0, 2.11], [0.02, 0.035]));
    let teeth = spot.mark([0.0, 2.02], [0.1, 0.045]) * stripes(spot.position.x, 0.035);
    cut(Texel::new(BONE, 0.85 + 0.08 * spot.at.noise(9), 0.0), 1.3 * hollows + teeth)
});
const HOOK: Paint = Baked(|spot| metal(spot, STEEL, 0.8).stained(BLOOD, 0.3, smoothstep(0.7, 0.95, spot.uv.y)));

pub fn build(mesh: &mut Mesh) -> Skeleton {
    mesh.on(Hips).paint(SCARLET).limb(&[[0.0, 1.04, 0.0, 0.46, 0.32], [0.0, 1.2, 0.0, 0.4, 0.29]]);
    mesh.bar([0.0, 1.18, 0.17], [0.0, 0.62, 0.22], [0.26, 0.02], [0.14, 0.02]);
    plate(mesh.paint(LEATHER), &[[0.0, 1.15, 0.0, 0.47, 0.33], [0.0, 1.27, 0.0, 0.43, 0.31]]);
    mesh.on(Chest).paint(TORSO).detail(1.4).limb(&[
        [0.0, 1.24, 0.0, 0.36, 0.26],
        [0.0, 1.44, 0.01, 0.4, 0.29],
        [0.0, 1.68, 0.04, 0.64, 0.41],
        [0.0, 1.88, 0.02, 0.7, 0.36],
    ]);
    mesh.detail(1.0).on(Head).paint(SCARLET).limb(&[
        [0.0, 1.96, 0.05, 0.34, 0.3],
        [0.0, 2.1, 0.08, 0.26, 0.28],
        [0.0, 2.26, 0.09, 0.26, 0.3],
    ]);
    mesh.slab(0.0, 0.06, &[[0.2, 2.3], [0.16, 2.52], [-0.08, 2.54], [-0.26, 2.32], [-0.06, 2.16]]);
    plate(
        mesh.paint(MASK).detail(2.5),
        &[[0.0, 1.97, 0.22, 0.13, 0.1], [0.0, 2.14, 0.2, 0.27, 0.16], [0.0, 2.3, 0.19, 0.24, 0.13]],
    );
    mesh.detail(1.0).both_sides(|mesh| {
        mesh.on(Head).paint(EMBER).ball([0.065, 2.19, 0.255], [0.06, 0.045, 0.04]);
        leg(mesh, &JOINTS, 0.27, [SCARLET, WRAPPED, LEATHER]);
        arm(mesh, &JOINTS, 0.21, [SKIN, DAUBED, LEATHER]);
        let hook = [
            [0.58, 1.12, 0.06, 0.06, 0.06],
            [0.6, 0.68, 0.1, 0.06, 0.06],
            [0.65, 0.44, 0.14, 0.09, 0.1],
            [0.57, 0.26, 0.03, 0.1, 0.13],
            [0.43, 0.26, -0.14, 0.09, 0.12],
            [0.34, 0.42, -0.24, 0.06, 0.08],
            [0.35, 0.64, -0.24, 0.0, 0.0],
        ];
        mesh.paint(HOOK).sweep(&hook, 4, Smoothing::Flat)
    });
    pauldron(mesh.paint(OLD_IRON), &JOINTS, 0.3).paint(IVORY);
    mesh.row([0.0, 0.0, 0.14], 2, |mesh| {
        mesh.horn(&[[0.48, 1.94, -0.04], [0.62, 2.08, -0.04], [0.64, 2.26, -0.04]], 0.08)
    });
    animate(mesh, &JOINTS, stance, &clips())
}

fn stance(pose: &mut CreaturePose) -> &mut CreaturePose {
    crouch(pose, 0.3, 0.14).set(Chest, 0.3, 0.0, 0.0).set(Head, -0.3, 0.0, 0.0);
    pose.set_pair(Arm, -0.2, 0.3, 0.25).set_pair(Forearm, -0.9, 0.0, 0.0)
}

fn clips() -> [ClipDesign; 6] {
    [
        ClipDesign::cycle("Idle", 1.8, breathe),
        ClipDesign::cycle("Walk", 0.55, |pose, angle| {
            stride(pose, angle, 0.85, 0.7).shift(0.1 * angle.sin().powi(2), 0.0)
        }),
        ClipDesign::attack(
            "Attack",
            |pose| {
                lunge(pose, 0.3).set(Chest, -0.25, 0.0, 0.0).set(Head, 0.1, 0.0, 0.0);
                pose.set_pair(Arm, -2.5, 0.0, 0.55).set_pair(Forearm, -0.45, 0.0, -0.2)
            },
            |pose| {
                lunge(pose, 0.9).shift(0.0, 0.45).set(Chest, 0.6, 0.0, 0.0).set(Head, -0.5, 0.0, 0.0);
                pose.set_pair(Arm, -1.5, -0.3, 0.0).set_pair(Forearm, -0.15, 0.0, 0.0)
            },
        ),
        ClipDesign::attack(
            "Attack2",
            |pose| {
                lunge(pose, 0.5).set(Chest, -0.3, -0.6, -0.15).set(Head, 0.0, 0.6, 0.0).set(Arm, -1.6, 0.6, 0.0);
                pose.set(Forearm, -0.1, 0.0, 0.0).set(RightArm, -2.9, 0.0, -0.5).set(RightForearm, -0.6, 0.0, 0.0)
            },
            |pose| {
                lunge(pose, 0.8)
                    .shift(0.0, 0.25)
                    .set(Chest, 0.45, 0.5, 0.0)
                    .set(Head, -0.4, -0.5, 0.0)
                    .set(Arm, 0.5, 0.0, 0.4);
                pose.set(RightArm, -1.9, -0.4, 0.0).set(RightForearm, 0.0, 0.0, 0.0)
            },
        ),
        ClipDesign::pain(flinch),
        ClipDesign::death(0.9, FALL_FORWARD),
    ]
}
