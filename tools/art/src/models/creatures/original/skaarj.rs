//! A lizard with a tail, a crest and two blades on each wrist.

use super::clips::{CreatureGait, CreatureRig};
use crate::{
    field::smoothstep,
    models::{
        creatures::{parts::muscle, pose::JointPositions},
        joint::Joint::*,
        mesh::{Mesh, Smoothing},
        paints::*,
        surface::{
            Paint::{self, Baked},
            PaintPoint,
        },
    },
    paint::{Texel, palette::*},
};

fn scaly(spot: PaintPoint) -> Texel {
    let scale = spot.at.cells(26, 26);
    let band = smoothstep(0.1, 0.4, spot.at.perlin(3, 9)) * smoothstep(0.4, -0.3, spot.normal.z - spot.normal.y);
    Texel {
        gloss: 0.5,
        ..flesh(spot, SCALES, 0.56 + 0.06 * scale.at.random(0) - 0.26 * band)
            .raised(0.6 * smoothstep(0.0, 2.0, scale.inset))
    }
}

pub fn build(mesh: &mut Mesh) -> CreatureRig {
    const BELLY: Paint = Baked(|spot| {
        let plates = spot.mark([0.0, 1.25], [0.16, 0.36]);
        cut(
            scaly(spot).stained(SAND, 0.66, plates),
            plates * 0.5 * smoothstep(0.6, 1.0, stripes(spot.position.y, 0.07)),
        )
    });
    const BRONZE: Paint = Baked(|spot| panelled(spot, metal(spot, GOLD, 0.4)));
    let hip = [0.16, 1.0, -0.06];
    let knee = [0.25, 0.64, 0.22];
    let shoulder = [0.34, 1.54, 0.14];
    let elbow = [0.5, 1.22, 0.0];
    let tail = [0.0, 0.68, -0.72];
    mesh.on(Hips).paint(BRONZE).sweep(
        &[[0.0, 0.94, -0.05, 0.42, 0.33], [0.0, 1.07, -0.04, 0.34, 0.29]],
        8,
        Smoothing::Flat,
    );
    mesh.paint(Baked(|spot| cloth(spot, CRIMSON, 0.42))).bar(
        [0.0, 0.98, 0.12],
        [0.0, 0.58, 0.15],
        [0.2, 0.02],
        [0.09, 0.02],
    );
    mesh.on(Tail).paint(Baked(scaly)).limb(&[
        [0.0, 0.98, -0.12, 0.26, 0.26],
        [0.0, 0.8, -0.42, 0.19, 0.2],
        [0.0, 0.68, -0.72, 0.13, 0.14],
    ]);
    mesh.on(TailTip).limb(&[
        [0.0, 0.68, -0.72, 0.125, 0.13],
        [0.0, 0.68, -1.0, 0.08, 0.09],
        [0.0, 0.82, -1.24, 0.04, 0.04],
    ]);
    mesh.paint(IVORY).horn(&[[0.0, 0.8, -1.22], [0.0, 1.02, -1.36]], 0.06);
    mesh.on(Chest).paint(BELLY).limb(&[
        [0.0, 1.04, -0.04, 0.29, 0.25],
        [0.0, 1.2, 0.0, 0.31, 0.26],
        [0.0, 1.4, 0.09, 0.54, 0.4],
        [0.0, 1.54, 0.14, 0.58, 0.36],
    ]);
    mesh.paint(Baked(scaly)).limb(&[[0.0, 1.58, 0.14, 0.24, 0.22], [0.0, 1.74, 0.29, 0.17, 0.18]]);
    mesh.paint(IVORY).row([0.0, 0.14, 0.035], 4, |mesh| mesh.horn(&[[0.0, 1.18, -0.12], [0.0, 1.29, -0.3]], 0.07));
    mesh.on(Head).paint(Baked(|spot| cut(scaly(spot), spot.mark([0.025, 1.775], [0.012, 0.012])))).detail(1.7);
    mesh.limb(&[
        [0.0, 1.8, 0.24, 0.2, 0.19],
        [0.0, 1.8, 0.37, 0.235, 0.2],
        [0.0, 1.775, 0.48, 0.15, 0.11],
        [0.0, 1.76, 0.61, 0.11, 0.07],
    ])
    .detail(1.0);
    mesh.on(Jaw).paint(Baked(|spot| scaly(spot).stained(CRIMSON, 0.5, 2.0 * spot.normal.y)));
    mesh.limb(&[[0.0, 1.7, 0.32, 0.18, 0.1], [0.0, 1.68, 0.58, 0.085, 0.04]]);
    mesh.on(Head).paint(RED).horn(&[[0.0, 1.86, 0.38], [0.0, 2.0, 0.26], [0.0, 2.08, 0.04]], 0.08);
    mesh.both_sides(|mesh| {
        mesh.on(Head)
            .horn(&[[0.06, 1.85, 0.32], [0.14, 1.94, 0.18], [0.2, 1.97, -0.02]], 0.07)
            .horn(&[[0.09, 1.78, 0.28], [0.19, 1.8, 0.16], [0.26, 1.78, 0.0]], 0.06);
        mesh.paint(EMBER).ball([0.08, 1.835, 0.445], [0.055, 0.036, 0.07]);
        mesh.paint(IVORY)
            .row([0.008, 0.0, -0.05], 3, |mesh| mesh.horn(&[[0.042, 1.74, 0.61], [0.044, 1.67, 0.615]], 0.024));
        mesh.on(Arm).paint(BRONZE).sweep(
            &[[0.44, 1.48, 0.13, 0.2, 0.28], [0.38, 1.6, 0.14, 0.25, 0.3], [0.33, 1.68, 0.14, 0.12, 0.17]],
            6,
            Smoothing::Flat,
        );
        muscle(mesh.paint(Baked(scaly)), shoulder, elbow, [0.17, 0.19, 0.12]);
        muscle(mesh.on(Forearm), elbow, [0.5, 0.97, 0.34], [0.12, 0.14, 0.11]);
        mesh.paint(BRONZE).sweep(&[[0.5, 1.16, 0.08, 0.16, 0.17], [0.5, 1.02, 0.27, 0.17, 0.17]], 6, Smoothing::Flat);
        mesh.paint(Baked(|spot| metal(spot, STEEL, 0.8))).row([0.09, 0.0, 0.0], 2, |mesh| {
            mesh.sweep(
                &[[0.455, 1.1, 0.27, 0.02, 0.06], [0.455, 0.96, 0.56, 0.02, 0.085], [0.455, 0.72, 0.78, 0.0, 0.0]],
                4,
                Smoothing::Flat,
            )
        });
        muscle(mesh.on(Thigh).paint(Baked(scaly)), hip, knee, [0.22, 0.26, 0.14]);
        muscle(mesh.on(Shin), knee, [0.25, 0.3, -0.14], [0.14, 0.15, 0.08])
            .limb(&[[0.25, 0.3, -0.14, 0.085, 0.09], [0.25, 0.05, 0.02, 0.125, 0.09]]);
        mesh.paint(IVORY)
            .horn(&[[0.21, 0.06, 0.03], [0.18, 0.06, 0.17], [0.17, 0.0, 0.28]], 0.07)
            .horn(&[[0.29, 0.06, 0.03], [0.33, 0.06, 0.16], [0.35, 0.0, 0.26]], 0.07)
    });
    CreatureRig {
        joints: JointPositions {
            hip,
            knee,
            shoulder,
            elbow,
            wrist: elbow,
            neck: [0.0, 1.7, 0.25],
            jaw: [0.0, 1.73, 0.32],
            tail,
        },
        gait: CreatureGait::Prowling,
        windup: 0.4,
    }
}
