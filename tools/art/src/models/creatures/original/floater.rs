//! One eye over a mouth, under a shell, trailing tentacles.

use glam::Vec3;

use super::clips::{CreatureGait, CreatureRig};
use crate::{
    field::smoothstep,
    models::{
        creatures::{parts::muscle, pose::JointPositions},
        joint::Joint::*,
        mesh::Mesh,
        paints::*,
        surface::{
            Paint::{self, Baked, BakedUnlit},
            PaintPoint,
        },
    },
    paint::{Texel, palette::*},
};

fn veined(spot: PaintPoint) -> Texel {
    let vein = smoothstep(1.2, 0.0, spot.at.warped(3.0, 8).cells(8, 8).inset);
    Texel {
        gloss: 0.7,
        ..flesh(spot, BRUISE, 0.5 - 0.12 * spot.normal.y).stained(CRIMSON, 0.3, 0.5 * vein).raised(0.6 * vein)
    }
}

pub fn build(mesh: &mut Mesh) -> CreatureRig {
    const FEELER: Paint = Baked(|spot| ribbed(spot, flesh(spot, BRUISE, 0.45 + 0.3 * spot.uv.y)));
    const EYE: Paint = BakedUnlit(|spot| {
        let from = glam::dvec2(spot.position.x, spot.position.y - 1.4);
        let iris = 0.95 - 4.6 * from.length() + 0.08 * (from.to_angle() * 13.0).sin();
        Texel::lit(BONE, 0.9 - 2.2 * from.length())
            .glowing(BLOOD, 0.4, spot.at.cracks(9))
            .glowing(CYAN, iris, spot.mark([0.0, 1.4], [0.13, 0.13]))
            .glowing(INDIGO, 0.05, spot.mark([0.0, 1.4], [0.03, 0.105]))
    });
    let hip = [0.16, 1.0, 0.02];
    let knee = [0.24, 0.56, -0.04];
    let shoulder = [0.38, 1.16, 0.08];
    let elbow = [0.66, 0.92, 0.14];
    mesh.on(Chest)
        .paint(Baked(|spot| cut(veined(spot), 1.3 * spot.mark([0.0, 1.08], [0.25, 0.09]))))
        .ball([0.0, 1.32, 0.0], [0.88, 0.84, 0.86]);
    mesh.paint(Baked(|spot| panelled(spot, metal(spot, INDIGO, 0.55))));
    mesh.lathe(
        [0.0, 1.5, -0.04],
        Vec3::new(0.0, 0.97, -0.24),
        6,
        &[[0.0, 0.8], [0.03, 1.04], [0.2, 0.76], [0.33, 0.3]],
    );
    mesh.on(Head)
        .paint(EYE)
        .detail(1.5)
        .lathe([0.0, 1.4, 0.33], Vec3::Z, 12, &[[0.0, 0.44], [0.09, 0.38], [0.15, 0.26], [0.18, 0.0]])
        .detail(1.0);
    mesh.paint(Baked(veined)).hoop([0.0, 1.4, 0.34], Vec3::Z, 10, 0.5, [0.13, 0.05]);
    mesh.on(Jaw).limb(&[[0.0, 1.02, 0.1, 0.42, 0.16], [0.0, 0.95, 0.36, 0.32, 0.08]]);
    mesh.on(Tail).paint(FEELER).limb(&[[0.0, 1.05, -0.2, 0.22, 0.22], [0.0, 0.66, -0.42, 0.14, 0.14]]);
    mesh.on(TailTip).horn(&[[0.0, 0.68, -0.41], [0.0, 0.42, -0.6], [0.0, 0.36, -0.9]], 0.13);
    mesh.both_sides(|mesh| {
        mesh.on(Chest).paint(ICE).bar([0.22, 1.68, 0.04], [0.42, 2.04, 0.06], [0.12; 2], [0.0; 2]).bar(
            [0.12, 1.66, -0.28],
            [0.22, 1.92, -0.56],
            [0.1; 2],
            [0.0; 2],
        );
        mesh.paint(IVORY)
            .row([0.075, 0.0, -0.022], 3, |mesh| mesh.horn(&[[0.035, 1.16, 0.39], [0.035, 1.03, 0.42]], 0.05));
        mesh.on(Jaw).row([0.07, 0.0, -0.03], 2, |mesh| mesh.horn(&[[0.06, 0.97, 0.38], [0.07, 1.08, 0.42]], 0.04));
        muscle(mesh.on(Arm).paint(FEELER), shoulder, elbow, [0.18, 0.15, 0.11]);
        mesh.on(Forearm).limb(&[[0.66, 0.92, 0.14, 0.11, 0.11], [0.68, 0.68, 0.24, 0.09, 0.09]]);
        mesh.paint(PLASMA).horn(&[[0.68, 0.7, 0.23], [0.64, 0.52, 0.36], [0.54, 0.42, 0.52]], 0.1);
        muscle(mesh.on(Thigh).paint(FEELER), hip, knee, [0.19, 0.16, 0.11]);
        mesh.on(Shin).horn(&[[0.24, 0.58, -0.04], [0.2, 0.3, 0.04], [0.26, 0.06, -0.06]], 0.11)
    });
    CreatureRig {
        joints: JointPositions {
            hip,
            knee,
            shoulder,
            elbow,
            wrist: elbow,
            neck: [0.0, 1.4, 0.1],
            jaw: [0.0, 1.04, 0.1],
            tail: [0.0, 0.66, -0.42],
        },
        gait: CreatureGait::Floating,
        windup: 0.4,
    }
}
